//! The teacher's page: everyone's marks, their spread, the commonest mistakes and the groups.

use std::collections::BTreeMap;

use anyhow::Result;
use minijinja::{Value, context};

use super::{Pages, Queue};
use crate::classroom::changes::Change;
use crate::classroom::groups::Group;
use crate::classroom::output::picture;
use crate::classroom::report::{Mark, Report, StudentMarks};
use crate::verdict::{Kind, Outcome, round_points};

const BANDS: usize = 10;
const COMMONEST: usize = 12;

impl Pages {
    pub fn teacher(
        &self,
        report: &Report,
        groups: &[Group],
        changes: &[Change],
        queue: &Queue,
    ) -> Result<String> {
        let mut totals: Vec<_> = report.sheets.iter().map(StudentMarks::points).collect();
        totals.sort_by(f64::total_cmp);
        let count = totals.len();
        let with = |outcome| {
            report
                .marks()
                .filter(|(_, m)| m.verdict.outcome == outcome)
                .count()
        };
        let values = context! {
            title => report.title,
            seed => report.seed,
            renderer => report.renderer,
            version => env!("CARGO_PKG_VERSION"),
            exercises => report.exercises,
            max_points => report.max_points(),
            mean => round_points(totals.iter().sum::<f64>() / count as f64),
            median => round_points((totals[(count - 1) / 2] + totals[count / 2]) / 2.0),
            passed => with(Outcome::Pass),
            missing => with(Outcome::Missing),
            review => report.marks().filter(|(_, mark)| mark.verdict.review).count(),
            bands => bands(&totals, report.max_points()),
            mistakes => mistakes(report),
            steps => super::steps::by_step(report),
            groups => Value::from_iter(groups.iter().map(|group| card(group, report))),
            rows => Value::from_iter(report.sheets.iter().map(row)),
            notes => report.notes,
            changes,
            queue => Value::from_safe_string(queue.json()?),
        };
        self.render("teacher.html", values)
    }
}

fn link(StudentMarks { student, page, .. }: &StudentMarks) -> Value {
    context!(id => student.id, name => student.name, page => Value::from_safe_string(page.clone()))
}

fn row(sheet: &StudentMarks) -> Value {
    let cell = |mark: &Mark| context!(points => mark.verdict.points, verdict => mark.verdict.outcome.name());
    let mistakes = sheet.marks.iter().flat_map(|mark| {
        let unlisted =
            mark.verdict.outcome == Outcome::Fail && mark.verdict.mistakes().next().is_none();
        let undefined = mark.verdict.has(Kind::Undefined);
        let more = [(unlisted, "unlisted"), (undefined, "undefined behaviour")];
        mark.verdict
            .mistakes()
            .chain(more.into_iter().filter_map(|(is, word)| is.then_some(word)))
    });
    context! {
        student => link(sheet),
        marks => Value::from_iter(sheet.marks.iter().map(cell)),
        points => sheet.points(),
        flags => sheet.flags(),
        mistakes => Value::from_iter(mistakes),
        notes => Value::from_iter(sheet.marks.iter().flat_map(Mark::intake_notes)),
    }
}

/// Tenths of the maximum, and full marks on their own.
fn bands(totals: &[f64], max_points: f64) -> Value {
    let mut counts = [0; BANDS + 1];
    for total in totals {
        counts[(round_points(total / max_points * 1000.0) as usize * BANDS / 1000).min(BANDS)] += 1;
    }
    let tallest = counts.into_iter().fold(1, usize::max);
    let band = |(index, count): (usize, usize)| context!(from => index * 100 / BANDS, count, height => count * 100 / tallest);
    counts.into_iter().enumerate().map(band).collect()
}

fn mistakes(report: &Report) -> Value {
    let mut tally: BTreeMap<(&str, &str), (usize, &str)> = BTreeMap::new();
    for (_, Mark { verdict, .. }) in report.marks() {
        let known = (verdict.findings.iter())
            .filter_map(|finding| Some((finding.mistake.as_deref()?, finding.message.as_str())));
        let mut made: Vec<_> = known.collect();
        let other = match verdict.outcome {
            Outcome::Fail => Some(("unlisted", "The picture matches no known mistake.")),
            Outcome::CompileError => Some(("compile-error", "The shader does not compile.")),
            Outcome::Timeout if verdict.has(Kind::EndlessLoop) => {
                Some(("endless-loop", "A loop does not end."))
            }
            Outcome::Timeout => Some(("timeout", "Compiling or drawing takes too long.")),
            Outcome::Crash => Some(("crash", "The shader brings the compiler or driver down.")),
            Outcome::Pass | Outcome::Missing => None,
        };
        made.extend(other.filter(|_| made.is_empty()));
        for (name, message) in made {
            tally
                .entry((&verdict.exercise, name))
                .or_insert((0, message))
                .0 += 1;
        }
    }
    let mut tally: Vec<_> = tally.into_iter().collect();
    tally.sort_by_key(|(_, (count, _))| std::cmp::Reverse(*count));
    let most = tally.first().map_or(1, |(_, (count, _))| *count);
    let shown = tally.into_iter().take(COMMONEST);
    let line = |((exercise, name), (count, message)): ((&str, &str), (usize, &str))| context!(exercise, name, count, message, width => count * 100 / most);
    shown.map(line).collect()
}

fn card(group: &Group, report: &Report) -> Value {
    let sheets = || group.members.iter().map(|index| &report.sheets[*index]);
    let marks = || sheets().map(|sheet| &sheet.marks[group.exercise]);
    let first = &report.sheets[group.members[0]].marks[group.exercise];
    let known = first
        .verdict
        .findings
        .iter()
        .filter(|finding| finding.mistake.is_some());
    let shared = |text: &&String| marks().all(|mark| mark.comments.contains(text));
    let points = || marks().map(|mark| mark.verdict.points);
    context! {
        id => group.id,
        exercise => first.verdict.exercise,
        least => points().fold(f64::INFINITY, f64::min),
        most => points().fold(0.0, f64::max),
        max_points => first.verdict.max_points,
        review => marks().any(|mark| mark.verdict.review),
        known => known.collect::<Vec<_>>(),
        comments => first.comments.iter().filter(shared).collect::<Vec<_>>(),
        members => Value::from_iter(sheets().map(link)),
        pictures => Value::from_iter(["theirs", "reference", "difference"].iter().zip(&first.pictures).map(|(which, id)| {
            context!(which, path => picture(id))
        })),
    }
}
