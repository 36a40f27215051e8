//! Reads overrides.toml, which is the teacher's: grading never rewrites it.

use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use toml::Spanned;

use crate::classroom::report::Column;
use crate::files;
use crate::shader::text::decode;

pub const FILE: &str = "overrides.toml";
const FORMAT: i64 = 1;
const BLANK: &str = include_str!("blank.toml");

pub struct Overrides {
    /// In a form that entries can be added to.
    pub text: String,
    pub(super) late_penalty: f64,
    /// From the widest to the narrowest, so that the narrowest has the last word.
    pub(super) rules: Vec<Rule>,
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
pub(super) struct Entry {
    student: Option<String>,
    group: Option<String>,
    mistake: Option<String>,
    pub exercise: Option<String>,
    pub points: Option<f64>,
    pub comment: Option<String>,
    pub late: Option<bool>,
    /// The `work` in results.json that a student's entry was written for.
    pub work: Option<String>,
    #[serde(default)]
    pub reviewed: bool,
}

pub(super) struct Rule {
    pub line: usize,
    pub who: Who,
    pub entry: Entry,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Who {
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
            text: extensible(text, &table),
            late_penalty,
            rules,
        })
    }
}

/// `text`, unless its entries are in an inline array, which TOML lets nothing be added to.
fn extensible(text: &str, table: &toml::Table) -> String {
    if format!("{text}\n[[override]]")
        .parse::<toml::Table>()
        .is_ok()
    {
        return text.to_owned();
    }
    let mut table = table.clone();
    table.retain(|_, value| value.as_array().is_none_or(|entries| !entries.is_empty()));
    let quoted: String = text.lines().map(|line| format!("# {line}\n")).collect();
    format!("{quoted}\n{table}")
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
        ensure!(
            entry.work.is_none() || matches!(who, Who::Student(_)),
            "`work` goes with `student`"
        );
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

    /// A review comes after whatever it looked at, and replaces its points.
    fn contradicts(&self, later: &Rule) -> bool {
        let (a, b) = (&self.entry, &later.entry);
        !b.reviewed
            && self.who == later.who
            && a.exercise == b.exercise
            && a.points.and(b.points).is_some()
    }

    pub fn student(&self) -> Option<&String> {
        match &self.who {
            Who::Student(id) => Some(id),
            _ => None,
        }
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
            (
                "format = 1\n[[override]]\ngroup = 'x'\nwork = 'y'".into(),
                "`work` goes with `student`",
            ),
        ] {
            let error = format!("{:#}", parse(&text).err().expect(cause));
            assert!(error.contains(cause), "{error}");
        }
    }

    #[test]
    fn entries_can_be_added_to_a_file_of_any_form() {
        for (text, entries) in [
            (BLANK, 0),
            ("format = 1\noverride = []", 0),
            (
                "format = 1 # ours\noverride = [{ student = 'jo', late = true }]",
                1,
            ),
        ] {
            let kept = Overrides::parse(text, &[]).unwrap().text;
            assert!(text.lines().all(|line| kept.contains(line)), "{kept}");
            let longer = Overrides::parse(&format!("{kept}\n[[override]]\nstudent = 'al'"), &[]);
            assert_eq!(longer.unwrap().rules.len(), entries + 1);
        }
    }
}
