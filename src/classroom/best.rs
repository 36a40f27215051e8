//! Of the choices of files that were graded, keeps the one that is worth most to the student.

use anyhow::{Context, Result};

use super::cache::{Cache, Record};
use super::groups::Groups;
use super::intake::Student;
use super::marking::{Trials, Tried};
use super::overrides::Overrides;
use super::report::Mark;
use crate::verdict::{Finding, Kind, listed};

pub struct Chooser<'a> {
    pub cache: &'a Cache,
    pub overrides: &'a Overrides,
    pub groups: &'a mut Groups,
}

impl Chooser<'_> {
    /// Call it in the roster's order, so that groups do not depend on what finished first.
    pub fn marks(
        &mut self,
        sheet: usize,
        student: &Student,
        own: Vec<Trials>,
    ) -> Result<Vec<Mark>> {
        let mut marks = Vec::new();
        for (exercise, Trials { tried, .. }) in own.into_iter().enumerate() {
            let (mut mark, record) = self.best(student, tried)?;
            mark.group = record.and_then(|record| self.groups.join(sheet, exercise, &record));
            marks.push(mark);
        }
        Ok(marks)
    }

    /// The likelier wins a tie.
    fn best(&self, student: &Student, mut tried: Vec<Tried>) -> Result<(Mark, Option<Record>)> {
        let has_choice = tried.len() > 1;
        let mut best: Option<(usize, _, Option<Record>)> = None;
        for (index, Tried { mark, .. }) in tried.iter_mut().enumerate() {
            let record = self.cache.record_of(mark)?;
            if let Some(record) = &record {
                fill(mark, record);
                mark.group = has_choice.then(|| self.groups.find(record)).flatten();
            }
            let worth = (
                self.overrides.worth(student, mark),
                mark.graded_points,
                mark.verdict.passed(),
            );
            if best.as_ref().is_none_or(|(_, most, _)| worth > *most) {
                best = Some((index, worth, record));
            }
        }
        let (index, _, record) = best.context("no choice of files was tried")?;
        let beaten = tried[..index]
            .first()
            .filter(|first| !first.paths.is_empty());
        let note = note(&tried[index], beaten);
        let mut mark = tried.swap_remove(index).mark;
        mark.verdict
            .findings
            .extend(note.map(|note| Finding::new(Kind::Intake, note)));
        Ok((mark, record))
    }
}

fn fill(mark: &mut Mark, record: &Record) {
    (mark.graded_points, mark.seconds) = (record.verdict.points, record.seconds);
    mark.appearance = record.appearance.clone();
    mark.pictures = record.worst_pictures();
    let pending = std::mem::replace(&mut mark.verdict, record.verdict.clone());
    mark.verdict.findings.extend(pending.findings);
}

fn note(chosen: &Tried, likeliest: Option<&Tried>) -> Option<String> {
    let others =
        (!chosen.left_out.is_empty()).then(|| format!(", not {}", listed(&chosen.left_out)));
    let beaten = likeliest.map(|first| {
        format!(
            "; {} earned {}",
            listed(&first.paths),
            first.mark.graded_points
        )
    });
    others.as_ref().or(beaten.as_ref())?;
    let verb = if chosen.paths.len() == 1 { "is" } else { "are" };
    Some(format!(
        "{} {verb} graded{}: no other choice of files earns more{}",
        listed(&chosen.paths),
        others.unwrap_or_default(),
        beaten.unwrap_or_default()
    ))
}
