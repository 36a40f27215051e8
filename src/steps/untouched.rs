//! Finds the steps that are still as the starter has them, which their ingredients cannot show.

use std::cell::LazyCell;
use std::rc::Rc;

use super::checkpoints::{Goal, Reference};
use super::diagnosis::Diagnosis;
use super::trace::{Site, Trace};

impl Diagnosis<'_> {
    /// For each step, whether it is wrong with the starter's very value. That counts where the task is
    /// to mend what is there, and in a stage that has not been begun. Elsewhere a slip may give that value.
    pub(super) fn untouched_steps(&self) -> Vec<bool> {
        let (task, steps) = (self.task, &self.task.steps);
        let starter = LazyCell::new(|| Trace::new(&task.starter, self.chunks));
        let is_untouched = |step: usize| {
            let only_mends = steps[..=step]
                .iter()
                .all(|step| step.share == 0.0 || step.ingredients[0].is_empty());
            let is_kept = |key: &String| {
                self.reference.find(key).is_some_and(|at| {
                    let sites = &self.reference.checkpoints[at].sites;
                    (only_mends || sites.iter().all(|site| !self.has_begun(site.stage)))
                        && self.is_as_in(&starter, at)
                })
            };
            !Rc::ptr_eq(&task.starter, &task.solution)
                && steps[step].share > 0.0
                && !self.is_right(step)
                && steps[step].keys.iter().all(is_kept)
        };
        (0..steps.len()).map(is_untouched).collect()
    }

    /// False if the stage has no line of the student's own, and some that must go.
    fn has_begun(&self, stage: usize) -> bool {
        let answer = &self.work.answer;
        let lines: Vec<_> = (answer.sites())
            .filter(|site| site.stage == stage && answer.is_live(*site))
            .filter_map(|site| answer.own_line(site))
            .map(|line| self.task.starter_line(answer, stage, line))
            .collect();
        lines.contains(&None) || !lines.contains(&Some(false))
    }

    fn is_as_in(&self, starter: &Trace, at: usize) -> bool {
        let (checkpoint, mut chunks) = (&self.reference.checkpoints[at], 0..self.chunks.len());
        if let Goal::Output(output, _) = &checkpoint.goal {
            return chunks.all(|chunk| {
                let [theirs, ours] = [starter, &self.work].map(|trace| output.read(trace, chunk));
                output.agreement(&theirs, &ours).1 == 0
            });
        }
        let site = |trace: &Trace| -> Option<Site> {
            let mut sites = Reference::sites(&trace.answer).into_iter();
            Some(sites.find(|(key, _)| *key == checkpoint.key)?.1)
        };
        let is_same = |(a, b): (&f32, &f32)| a == b || a.is_nan() && b.is_nan();
        (site(starter).zip(site(&self.work))).is_some_and(|(theirs, ours)| {
            chunks.all(|chunk| {
                let (theirs, ours) = (starter.value(theirs, chunk), self.work.value(ours, chunk));
                (theirs.0.iter().flatten().zip(ours.0.iter().flatten())).all(is_same)
            })
        })
    }
}
