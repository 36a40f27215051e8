//! The teacher's own marks and comments, in a file that grading reads and never rewrites.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use super::intake::Student;
use super::report::{Column, Mark, Report};
use crate::files;
use crate::shader::text::decode;
use crate::verdict::{nearest, round_points};

pub const FILE: &str = "overrides.toml";
const FORMAT: i64 = 1;
const BLANK: &str = include_str!("overrides.toml");

pub struct Overrides {
    late_penalty: f64,
    /// From the widest to the narrowest, so that the narrowest has the last word.
    rules: Vec<Rule>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Document {
    #[serde(rename = "format")]
    _format: i64,
    #[serde(default)]
    late_penalty: f64,
    #[serde(default, rename = "override")]
    entries: Vec<Spanned<Entry>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Entry {
    student: Option<String>,
    group: Option<String>,
    mistake: Option<String>,
    exercise: Option<String>,
    points: Option<f64>,
    comment: Option<String>,
    late: Option<bool>,
}

struct Rule {
    line: usize,
    who: Who,
    entry: Entry,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Who {
    Mistake(String),
    Group(String),
    Student(String),
}

impl Overrides {
    /// Reads the file in `out`, after writing one that explains itself if there is none.
    pub fn open(out: &Path, exercises: &[Column]) -> Result<Overrides> {
        let path = out.join(FILE);
        if !path.exists() {
            files::replace(&path, BLANK.as_bytes())?;
        }
        let bytes = std::fs::read(&path).with_context(|| format!("cannot read {}", path.display()));
        Overrides::parse(&decode(&bytes?), exercises).with_context(|| path.display().to_string())
    }

    fn parse(text: &str, exercises: &[Column]) -> Result<Overrides> {
        let table: toml::Table = toml::from_str(text)?;
        match table.get("format").and_then(toml::Value::as_integer) {
            Some(FORMAT) => {}
            Some(other) => bail!("this is format {other}, and this shadergym reads {FORMAT}"),
            None => bail!("the file must start with `format = {FORMAT}`"),
        }
        let Document {
            late_penalty,
            entries,
            ..
        } = toml::from_str(text)?;
        ensure!(
            (0.0..=100.0).contains(&late_penalty),
            "late_penalty is {late_penalty}, and must be a percentage from 0 to 100"
        );
        let mut rules: Vec<Rule> = Vec::new();
        for entry in entries {
            let line = text[..entry.span().start].matches('\n').count() + 1;
            let rule = Rule::new(line, entry.into_inner(), exercises);
            let rule = rule.with_context(|| format!("the override at line {line}"))?;
            if let Some(other) = rules.iter().find(|other| other.contradicts(&rule)) {
                bail!(
                    "the overrides at lines {} and {line} both set the same mark",
                    other.line
                );
            }
            rules.push(rule);
        }
        rules.sort_by(|a, b| a.who.cmp(&b.who));
        Ok(Overrides {
            late_penalty,
            rules,
        })
    }

    /// An override that matches nobody becomes one of the report's notes.
    pub fn apply(&self, report: &mut Report) {
        for rule in &self.rules {
            if !report
                .marks()
                .any(|(student, mark)| rule.matches(student, mark))
            {
                report.notes.push(rule.unmatched(report));
            }
        }
        for sheet in &mut report.sheets {
            for (index, mark) in sheet.marks.iter_mut().enumerate() {
                let rules = self
                    .rules
                    .iter()
                    .filter(|rule| rule.matches(&sheet.student, mark));
                self.adjust(mark, &rules.collect::<Vec<_>>(), index == 0);
            }
        }
    }

    fn adjust(&self, mark: &mut Mark, rules: &[&Rule], first_exercise: bool) {
        let mut reasons = Vec::new();
        let mut is_final = false;
        for Rule { who, entry, .. } in rules {
            let personal = matches!(who, Who::Student(_));
            // A comment on a student's work as a whole is made once.
            let here = first_exercise || !personal || entry.exercise.is_some();
            mark.comments.extend(
                entry
                    .comment
                    .clone()
                    .filter(|text| here && !text.is_empty()),
            );
            mark.late = entry.late.unwrap_or(mark.late);
            if let Some(points) = entry.points {
                let graded = mark.graded_points;
                reasons = vec![format!(
                    "The teacher set the mark; the pictures earned {graded}."
                )];
                mark.verdict.points = round_points(points);
                mark.verdict.review = false;
                is_final = personal;
            }
        }
        let (penalty, before) = (self.late_penalty, mark.verdict.points);
        if mark.late && !is_final && penalty > 0.0 && before > 0.0 {
            mark.verdict.points = round_points(before * (1.0 - penalty / 100.0));
            reasons.push(format!("{penalty}% was taken off {before} for lateness."));
        }
        mark.adjustment = (!reasons.is_empty()).then(|| reasons.join(" "));
    }
}

impl Rule {
    fn new(line: usize, mut entry: Entry, exercises: &[Column]) -> Result<Rule> {
        let who = match (
            entry.student.take(),
            entry.group.take(),
            entry.mistake.take(),
        ) {
            (Some(student), None, None) => Who::Student(student),
            (None, Some(group), None) => Who::Group(group),
            (None, None, Some(mistake)) => Who::Mistake(mistake),
            _ => bail!("it needs exactly one of `student`, `group` and `mistake`"),
        };
        if let Some(points) = entry.points {
            ensure!(
                points >= 0.0 && points.is_finite(),
                "{points} is not a mark"
            );
            let name = match (&entry.exercise, exercises) {
                (Some(name), _) => name.clone(),
                (None, [only]) => only.name.clone(),
                (None, _) => bail!("`points` needs an `exercise`, as several are graded"),
            };
            if let Some(Column { max_points, .. }) = exercises.iter().find(|e| e.name == name) {
                ensure!(
                    points <= *max_points,
                    "{points} is over the {max_points} points of {name}"
                );
            }
            entry.exercise = Some(name);
        }
        Ok(Rule { line, who, entry })
    }

    fn contradicts(&self, other: &Rule) -> bool {
        let (a, b) = (&self.entry, &other.entry);
        self.who == other.who && a.exercise == b.exercise && a.points.and(b.points).is_some()
    }

    fn matches(&self, student: &Student, mark: &Mark) -> bool {
        let exercise = self.entry.exercise.as_ref();
        exercise.is_none_or(|name| *name == mark.verdict.exercise)
            && match &self.who {
                Who::Student(id) => *id == student.id,
                Who::Group(id) => mark.group.as_ref() == Some(id),
                // Credit meant for one mistake is too much for work that makes two.
                Who::Mistake(name) if self.entry.points.is_some() => {
                    mark.verdict.mistakes().eq([name.as_str()])
                }
                Who::Mistake(name) => mark.verdict.mistakes().any(|made| made == name),
            }
    }

    fn unmatched(&self, report: &Report) -> String {
        let marks = || report.marks().map(|(_, mark)| mark);
        let exercises = || {
            report
                .exercises
                .iter()
                .map(|exercise| exercise.name.as_str())
        };
        let (name, known): (_, Vec<_>) = match (&self.entry.exercise, &self.who) {
            (Some(name), _) if exercises().all(|e| e != name) => (name, exercises().collect()),
            (_, Who::Student(id)) => (id, report.marks().map(|(s, _)| s.id.as_str()).collect()),
            (_, Who::Group(id)) => (id, marks().filter_map(|m| m.group.as_deref()).collect()),
            (_, Who::Mistake(name)) => (name, marks().flat_map(|m| m.verdict.mistakes()).collect()),
        };
        let near = nearest(name, known).filter(|near| near != name);
        let near = near
            .map(|near| format!("; did you mean `{near}`?"))
            .unwrap_or_default();
        format!(
            "{FILE}:{}: `{name}` matches no mark, so this override did nothing{near}",
            self.line
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_faulty_file_names_its_cause() {
        let column = |name: &str| Column {
            name: name.into(),
            title: String::new(),
            max_points: 10.0,
        };
        let parse = |text: &str| Overrides::parse(text, &[column("a"), column("b")]);
        assert!(parse(BLANK).is_ok_and(|blank| blank.rules.is_empty()));
        let entry = |keys: &str| format!("format = 1\n[[override]]\nstudent = 'jo'\n{keys}\n");
        let twice =
            "exercise = 'a'\npoints = 1\n[[override]]\nstudent = 'jo'\nexercise = 'a'\npoints = 2";
        for (text, cause) in [
            (String::new(), "must start with `format = 1`"),
            ("format = 2\nnew_key = 1".into(), "this is format 2"),
            ("format = 1\nlate_penalty = 110".into(), "from 0 to 100"),
            (entry("point = 1"), "unknown field `point`"),
            (entry("points = 1"), "line 2: `points` needs an `exercise`"),
            (entry("points = nan"), "NaN is not a mark"),
            (
                entry("exercise = 'a'\npoints = 85"),
                "85 is over the 10 points of a",
            ),
            (entry("group = 'x'"), "exactly one of"),
            (entry(twice), "lines 2 and 6"),
        ] {
            let error = format!("{:#}", parse(&text).err().expect(cause));
            assert!(error.contains(cause), "{error}");
        }
    }
}
