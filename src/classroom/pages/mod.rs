//! Static pages, and JUnit's XML, from templates that escape every value they are given.

mod queue;
mod steps;
mod student;
mod teacher;

use anyhow::Result;
use minijinja::{Environment, Error, Output, State, UndefinedBehavior, Value, context};

use super::report::{Mark, Report};

pub use queue::Queue;

const TEMPLATES: [(&str, &str); 10] = [
    ("base.html", include_str!("templates/base.html")),
    ("base.css", include_str!("templates/base.css")),
    ("prose.html", include_str!("templates/prose.html")),
    ("student.html", include_str!("templates/student.html")),
    ("student.css", include_str!("templates/student.css")),
    ("teacher.html", include_str!("templates/teacher.html")),
    ("teacher.css", include_str!("templates/teacher.css")),
    ("review.html", include_str!("templates/review.html")),
    ("review.css", include_str!("templates/review.css")),
    ("junit.xml", include_str!("templates/junit.xml")),
];

const STUDENT_SCRIPT: &str = include_str!("scripts/wipe.js");
const TEACHER_SCRIPT: &str = concat!(
    include_str!("scripts/elements.js"),
    include_str!("scripts/table.js"),
    include_str!("scripts/decisions.js"),
    include_str!("scripts/work.js"),
    include_str!("scripts/review.js"),
);

pub struct Pages {
    templates: Environment<'static>,
}

impl Pages {
    pub fn new() -> Result<Pages> {
        let mut templates = Environment::new();
        templates.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        templates.set_trim_blocks(true);
        templates.set_lstrip_blocks(true);
        templates.set_formatter(format);
        templates.add_filter("num", |number: f64| number.to_string());
        templates.add_filter("quoted", |text: &str| toml::Value::from(text).to_string());
        for (name, script) in [
            ("student_script", STUDENT_SCRIPT),
            ("teacher_script", TEACHER_SCRIPT),
        ] {
            templates.add_global(name, Value::from_safe_string(script.to_owned()));
        }
        for (name, source) in TEMPLATES {
            templates.add_template(name, source)?;
        }
        Ok(Pages { templates })
    }

    /// A suite for each exercise, with a case for each student.
    pub fn junit(&self, report: &Report) -> Result<String> {
        let suites = report.exercises.iter().enumerate().map(|(index, exercise)| {
            let case = |student: &str, mark: &Mark| {
                let (verdict, text) = (mark.verdict.outcome.name(), mark.feedback());
                context!(student, verdict, text, seconds => format!("{:.3}", mark.seconds))
            };
            let cases = report.sheets.iter().map(|s| case(&s.student.id, &s.marks[index]));
            let failed = report.sheets.iter().filter(|s| !s.marks[index].verdict.passed());
            context!(name => exercise.name, failures => failed.count(), cases => Value::from_iter(cases))
        });
        self.render("junit.xml", context!(suites => Value::from_iter(suites)))
    }

    fn render(&self, template: &str, values: Value) -> Result<String> {
        Ok(self.templates.get_template(template)?.render(values)?)
    }
}

/// Escaping cannot save characters that XML forbids, or that turn the text around them backwards.
fn format(out: &mut Output, state: &State, value: &Value) -> Result<(), Error> {
    let unfit = |c: char| {
        c.is_control() && c != '\n' && c != '\t'
            || matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
    };
    match value
        .as_str()
        .filter(|text| !value.is_safe() && text.contains(unfit))
    {
        Some(text) => {
            minijinja::escape_formatter(out, state, &text.replace(unfit, "\u{fffd}").into())
        }
        None => minijinja::escape_formatter(out, state, value),
    }
}
