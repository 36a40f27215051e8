//! One student's page. It is made from their own sheet and records, and sees nobody else's.

use anyhow::Result;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use minijinja::{Value, context};

use super::Pages;
use crate::classroom::cache::{Cache, Record};
use crate::classroom::report::{Column, Mark, StudentMarks};
use crate::shader::SourceFile;
use crate::verdict::{Finding, Part, round_points};

/// Past this many lines of a file, only those with a finding are shown.
const LISTED_LINES: usize = 2000;

impl Pages {
    pub fn student(
        &self,
        sheet: &StudentMarks,
        exercises: &[Column],
        cache: &Cache,
    ) -> Result<String> {
        let sections = exercises.iter().zip(&sheet.marks);
        let sections = sections.map(|(exercise, mark)| section(exercise, mark, cache));
        let max_points = exercises.iter().map(|exercise| exercise.max_points).sum();
        let values = context! {
            name => sheet.student.name,
            points => sheet.points(),
            max_points => round_points(max_points),
            sections => sections.collect::<Result<Vec<_>>>()?,
        };
        self.render("student.html", values)
    }
}

fn section(exercise: &Column, mark: &Mark, cache: &Cache) -> Result<Value> {
    let record = cache.record_of(mark)?;
    let verdict = &mark.verdict;
    let parts = verdict
        .parts
        .iter()
        .map(|part| view(part, record.as_ref(), cache));
    let sources = record.iter().flat_map(|record| &record.sources);
    let files = sources.map(|file| listing(file, &verdict.findings));
    Ok(context! {
        exercise,
        verdict,
        comments => mark.comments,
        appearance => mark.appearance,
        adjustment => mark.adjustment,
        parts => parts.collect::<Result<Vec<_>>>()?,
        files => Value::from_iter(files),
    })
}

fn view(part: &Part, record: Option<&Record>, cache: &Cache) -> Result<Value> {
    let mut views = record.iter().flat_map(|record| &record.views);
    let Some(view) = views.find(|view| view.name == part.name) else {
        return Ok(context!(part));
    };
    let address = |id: &str| -> Result<Value> {
        let mut address = "data:image/png;base64,".to_owned();
        BASE64_STANDARD.encode_string(cache.picture(id)?, &mut address);
        Ok(Value::from_safe_string(address))
    };
    let against = |index: usize| {
        view.against
            .as_ref()
            .map(|ids| address(&ids[index]))
            .transpose()
    };
    Ok(context! {
        part,
        yours => address(&view.yours)?,
        reference => against(0)?,
        difference => against(1)?,
    })
}

fn listing(file: &SourceFile, findings: &[Finding]) -> Value {
    let text = file.text();
    let here = findings
        .iter()
        .filter(|f| f.file.as_ref() == Some(&file.name));
    let here: Vec<_> = here.collect();
    let lines = (1u32..).zip(text.lines()).filter_map(|(number, text)| {
        let findings: Vec<_> = here.iter().filter(|f| f.line == Some(number)).collect();
        let shown = number as usize <= LISTED_LINES || !findings.is_empty();
        shown.then(|| context!(number, text, findings))
    });
    context! {
        name => file.name,
        lines => Value::from_iter(lines),
        cut => text.lines().count() > LISTED_LINES,
    }
}
