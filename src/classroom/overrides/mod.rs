//! Puts the teacher's own marks and comments, and the late penalty, on the graded marks.

mod binding;
mod file;

use super::intake::Student;
use super::report::{Mark, Report};
use crate::verdict::{count, nearest, round_points};
use file::{Rule, Who};

pub use binding::{Binding, Bindings};
pub use file::{FILE, Overrides};

impl Overrides {
    /// An override that matches nobody, or was written for other work, becomes one of the notes.
    pub fn apply(&self, report: &mut Report, mut bindings: Bindings) {
        bindings.keep_only(&self.rules);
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
                let rules = self.matching(&sheet.student, mark);
                // A comment on a student's work as a whole is made once.
                let is_here = |rule: &&&Rule| {
                    index == 0 || rule.student().is_none() || rule.entry.exercise.is_some()
                };
                let comments = rules
                    .iter()
                    .filter(is_here)
                    .filter_map(|rule| rule.entry.comment.clone());
                mark.comments
                    .extend(comments.filter(|text| !text.is_empty()));
                report
                    .notes
                    .extend(self.adjust(mark, &rules, &mut bindings));
            }
        }
    }

    /// What a mark comes to, unless the student has one of their own.
    pub fn worth(&self, student: &Student, mark: &Mark) -> f64 {
        self.shared(mark, &self.matching(student, mark)).0
    }

    /// Canvas takes its own late policy off imported marks too.
    pub fn late_policy_note(&self, report: &Report) -> Option<String> {
        let late = report.marks().filter(|(_, mark)| mark.late).count();
        (self.late_penalty > 0.0 && late > 0).then(|| {
            format!(
                "late_penalty takes {}% off {}. If the course has a late policy in Canvas, Canvas deducts again: use only one of the two",
                self.late_penalty,
                count(late, "late hand-in")
            )
        })
    }

    fn matching(&self, student: &Student, mark: &Mark) -> Vec<&Rule> {
        self.rules
            .iter()
            .filter(|rule| rule.matches(student, mark))
            .collect()
    }

    /// The points after the entries for groups and mistakes and the late penalty, with the reasons.
    fn shared(&self, mark: &Mark, rules: &[&Rule]) -> (f64, Vec<String>) {
        let shared = rules.iter().filter(|rule| rule.student().is_none());
        let set = shared.filter_map(|rule| rule.entry.points).next_back();
        let mut reasons = Vec::from_iter(set.map(|_| set_by_teacher(mark)));
        let (mut points, penalty) = (
            set.map_or(mark.graded_points, round_points),
            self.late_penalty,
        );
        if is_late(mark, rules) && penalty > 0.0 && points > 0.0 {
            reasons.push(format!("{penalty}% was taken off {points} for lateness."));
            points = round_points(points * (1.0 - penalty / 100.0));
        }
        (points, reasons)
    }

    /// Returns a note if the student's own mark was given for other work.
    fn adjust(&self, mark: &mut Mark, rules: &[&Rule], bindings: &mut Bindings) -> Option<String> {
        let (mut points, mut reasons) = self.shared(mark, rules);
        mark.late = is_late(mark, rules);
        let mut note = None;
        let own = rules
            .iter()
            .rev()
            .find_map(|rule| Some((rule, rule.student()?, round_points(rule.entry.points?))));
        if let Some((rule, student, set)) = own {
            mark.outdated = !bindings.is_current(rule, mark);
            if mark.outdated {
                reasons.push(format!("The teacher gave earlier work {set}, and this comes to {points}: the higher counts."));
                note = Some(format!(
                    "{FILE}:{}: the {set} for {student} in {} was given for work that has since changed and now comes to {points}. \
                     The higher counts until you remove the entry, change its points, or confirm it with work = \"{}\"",
                    rule.line, mark.verdict.exercise, mark.work
                ));
                points = points.max(set);
            } else {
                (points, reasons) = (set, vec![set_by_teacher(mark)]);
            }
        }
        let deciding = rules
            .iter()
            .filter(|rule| rule.entry.reviewed || rule.entry.points.is_some());
        let current = deciding
            .filter(|rule| bindings.is_current(rule, mark))
            .count();
        mark.reviewed = current > 0 && !mark.outdated;
        mark.verdict.review &= !mark.reviewed;
        mark.verdict.points = points;
        mark.adjustment = (!reasons.is_empty()).then(|| reasons.join(" "));
        note
    }
}

fn is_late(mark: &Mark, rules: &[&Rule]) -> bool {
    rules
        .iter()
        .rev()
        .find_map(|rule| rule.entry.late)
        .unwrap_or(mark.late)
}

fn set_by_teacher(mark: &Mark) -> String {
    format!(
        "The teacher set the mark; the work earned {}.",
        mark.graded_points
    )
}

impl Rule {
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
