//! Takes the faults of a piece of work out one at a time, until it and the solution agree.

use std::collections::HashSet;
use std::rc::Rc;

use super::attempts::{self, Counting};
use super::checkpoints::{Reference, Standing};
use super::edits::{self, Edit, Slip};
use super::known::Known;
use super::matching::candidates;
use super::repair::{Mend, Repair};
use super::task::Task;
use super::trace::{Answer, Site, Trace, most_work_of_edit};
use crate::evaluate::{Chunk, Lanes};

const MOST_FAULTS: usize = 10;
/// In nodes run: this much, and this many runs of the solution on one chunk.
const LEAST_BUDGET: u64 = 30_000_000;
const BUDGET_RUNS: u64 = 3000;
/// Where a known mistake explains everything, an edit serves only to find its line.
const LINE_ONLY_COST: i32 = 20;

#[derive(Clone)]
pub(super) struct Fault {
    pub step: usize,
    /// The stage, and the line of its text.
    pub place: Option<(usize, u32)>,
    /// What mends it, if a small edit does.
    pub edit: Option<Edit>,
    /// The checkpoints that the edit has made right.
    pub mended: Vec<String>,
    /// The variant that it is.
    pub mistake: Option<usize>,
}

#[derive(Clone)]
pub(super) struct Diagnosis<'t> {
    pub task: &'t Task,
    pub chunks: &'t [Chunk],
    /// With the edits found so far.
    pub work: Trace,
    pub candidates: Vec<Site>,
    /// With the known mistakes found so far, and the values carried forward.
    pub reference: Reference,
    pub standing: Standing,
    pub faults: Vec<Fault>,
    /// The checkpoints that have been right at any time.
    pub ever_right: HashSet<String>,
    pub adopted: Vec<usize>,
    /// By checkpoint, for each chunk.
    pub carried: Vec<(String, Vec<Vec<Lanes>>)>,
    /// Those of them that stand for a missing step, as 0 or 1 by a guess.
    pub guessed: Vec<String>,
    /// For each step, whether it is still the starter's.
    is_untouched: Vec<bool>,
    /// The work's own versions of checkpoints that no edit has mended, each with its key.
    pub pairs: Vec<(Site, String)>,
    /// The reference's free constants.
    pub constants: Vec<f32>,
    pub has_run_out: bool,
    /// Several variants explain all of the work.
    pub is_ambiguous: bool,
}

impl<'t> Diagnosis<'t> {
    pub fn new(task: &'t Task, work: &Rc<Answer>, chunks: &'t [Chunk]) -> Diagnosis<'t> {
        let (reference, mut work) = (
            task.reference(&task.solution, chunks),
            Trace::new(work, chunks),
        );
        work.most_work = most_work_of_edit(work.longest_run().max(reference.trace.longest_run()));
        let candidates = candidates(&work.answer);
        let standing = reference.standing(&work, &candidates);
        let (faults, adopted, carried) = Default::default();
        let mut diagnosis = Diagnosis {
            task,
            chunks,
            work,
            candidates,
            reference,
            standing,
            faults,
            ever_right: HashSet::new(),
            adopted,
            carried,
            guessed: Vec::new(),
            is_untouched: Vec::new(),
            pairs: Vec::new(),
            constants: task.exercise.own_constants(),
            has_run_out: false,
            is_ambiguous: false,
        };
        diagnosis.choose_whole_variant();
        diagnosis.update();
        diagnosis.is_untouched = diagnosis.untouched_steps();
        diagnosis
    }

    pub fn is_closed(&self) -> bool {
        self.reference.outputs_are_met(&self.standing)
    }

    /// Takes a small edit wherever one makes a value right.
    pub fn run(&mut self) {
        let task = self.task;
        // An edit that mends the starter's own fault would make a slip of a step that is not done.
        if self.leave_out(self.is_untouched.clone()) {
            self.update();
        }
        let mut repair = self.repair();
        while !self.is_closed() && self.faults.len() < MOST_FAULTS {
            let known = self.likeliest_variant();
            self.is_ambiguous |=
                self.faults.is_empty() && known.as_ref().is_some_and(|known| known.has_rivals);
            let explains_all = known
                .as_ref()
                .is_some_and(|known| known.reference.outputs_are_met(&known.standing));
            let is_accepted = known
                .as_ref()
                .is_some_and(|known| task.exercise.variants[known.index].is_accepted());
            let most_cost = if is_accepted {
                0
            } else if explains_all && known.as_ref().is_some_and(|known| !known.hides_more) {
                LINE_ONLY_COST
            } else {
                i32::MAX
            };
            let mend = repair.search(
                &self.work,
                &self.reference,
                &self.candidates,
                &self.standing,
                most_cost,
            );
            let closes = |mend: &Mend| self.reference.outputs_are_met(&mend.standing);
            let undoes = |mend: &Mend, known: &Known| {
                known.roots.iter().all(|at| mend.gained.contains(at)) && !known.roots.is_empty()
            };
            // A mistake that hides later values is mended rather than copied, to show their faults.
            let mend = mend.filter(|mend| {
                !explains_all
                    || closes(mend)
                    || known.as_ref().is_some_and(|known| {
                        known.unmet > 0 && undoes(mend, known)
                            || known.hides_more
                                && known
                                    .roots
                                    .first()
                                    .is_some_and(|root| mend.gained.contains(root))
                    })
            });
            // Dropping a factor may only lay bare a value that the student has folded into a later one.
            let is_sure = |mend: &Mend| {
                !mend.gained.is_empty() && (mend.edit.slip != Slip::Extra || closes(mend))
            };
            match (mend, known) {
                (Some(mend), known) if is_sure(&mend) => {
                    // The last fault is a known mistake only if that gives all of the work's outputs.
                    let is_same = |known: &Known| {
                        known.has_its_values && undoes(&mend, known) && !closes(&mend)
                    };
                    // Work that goes wrong before a mistake does only happens to draw its picture.
                    let is_later = |known: &Known| {
                        let first = mend.gained.iter().find(|at| mend.standing.is_met[**at]);
                        let steps = known.roots.iter().map(|root| self.step_of(*root));
                        known.unmet > 0
                            && steps
                                .min()
                                .zip(first)
                                .is_some_and(|(step, first)| step > self.step_of(*first))
                    };
                    let named =
                        known.filter(|known| (explains_all || is_same(known)) && !is_later(known));
                    self.mend(&repair, mend, named);
                }
                (_, Some(known)) => self.adopt(known),
                _ if self.leave_out_missing_steps() => {}
                (Some(mend), None) if !mend.gained.is_empty() => self.mend(&repair, mend, None),
                _ if self.carry_forward() => {}
                (Some(nearer), None) => self.mend(&repair, nearer, None),
                (None, None) => break,
            }
            self.update();
        }
        self.has_run_out = repair.has_run_out;
        self.drop_needless_mistakes();
        if self.is_closed() {
            self.drop_needless_edits(&repair);
        }
    }

    /// Whether one fault may have hidden a value that is folded into a later one, so that an edit or a
    /// known mistake has done no more than lay it bare.
    pub fn may_blame_right_code(&self) -> bool {
        let has_several =
            self.faults.len() > 1 || !self.faults.is_empty() && self.attempts().contains(&None);
        let is_known = self.faults.iter().all(|fault| fault.mistake.is_some());
        has_several && !is_known || !self.is_closed()
    }

    /// Takes an edit only for the last fault, and the work's own values for those before.
    pub fn run_without_early_edits(&mut self) {
        while !self.is_closed() && self.faults.len() < MOST_FAULTS {
            let goes_on = self.leave_out_missing_steps()
                || self.leave_out_steps_without_effect()
                || self.carry_forward()
                || self.mend_last_fault();
            if !goes_on {
                return;
            }
            self.update();
        }
    }

    fn mend_last_fault(&mut self) -> bool {
        if self.has_run_out {
            return false;
        }
        let (mut repair, reference) = (self.repair(), &self.reference);
        let mend = repair.search(
            &self.work,
            reference,
            &self.candidates,
            &self.standing,
            LINE_ONLY_COST,
        );
        let closing = mend.filter(|mend| reference.outputs_are_met(&mend.standing));
        closing.map(|mend| self.mend(&repair, mend, None)).is_some()
    }

    /// Whether it has each step's ingredients, and lines of its own that lead to an output.
    pub fn attempts_every_step(&self) -> bool {
        let work = &self.work.answer;
        let is_new = |site: Site| {
            let is_students = |line| self.task.starter_line(work, site.stage, line).is_none();
            work.is_live(site) && work.own_line(site).is_some_and(is_students)
        };
        work.sites().any(is_new) && !self.attempts().contains(&None)
    }

    fn repair(&self) -> Repair {
        let (task, answer) = (self.task, &self.work.answer);
        let is_given = |stage, line| task.starter_line(answer, stage, line) == Some(true);
        let edits = match self.is_closed() {
            true => Vec::new(),
            false => edits::list(answer, &task.numbers, &is_given),
        };
        let budget = LEAST_BUDGET + BUDGET_RUNS * self.reference.trace.longest_run();
        Repair::new(&self.work, edits, budget)
    }

    fn leave_out_missing_steps(&mut self) -> bool {
        self.leave_out(self.attempts().iter().map(Option::is_none).collect())
    }

    pub fn step_of(&self, checkpoint: usize) -> usize {
        let owner = self
            .task
            .owners
            .get(&self.reference.checkpoints[checkpoint].key);
        owner.copied().unwrap_or(self.task.steps.len() - 1)
    }

    /// Whether the step's value has been right. One that is carried forward does not count.
    pub fn is_right(&self, step: usize) -> bool {
        self.task.steps[step]
            .keys
            .iter()
            .all(|key| self.ever_right.contains(key))
    }

    /// For each step, none if it is not attempted, and else the node that best shows that it is.
    pub fn attempts(&self) -> Vec<Option<Option<Site>>> {
        let written = self.attempts_by(Counting::AsWritten);
        // What the right steps leave over by the other counting would pass for the missing ones.
        let steps = &self.task.steps;
        if (0..steps.len()).any(|step| steps[step].share > 0.0 && self.is_plainly_right(step)) {
            return written;
        }
        let both = written.into_iter().zip(self.attempts_by(Counting::AsRun));
        both.map(|(written, run)| written.or(run)).collect()
    }

    fn is_plainly_right(&self, step: usize) -> bool {
        let is_mended = |fault: &Fault| fault.step != step || fault.edit.is_some();
        self.is_right(step) && self.faults.iter().all(is_mended)
    }

    fn attempts_by(&self, counting: Counting) -> Vec<Option<Option<Site>>> {
        let (steps, answer, starter) = (&self.task.steps, &self.work.answer, &self.task.starter);
        let mut left = attempts::ingredients(answer, answer.sites(), counting);
        let needed = |step: usize| &steps[step].ingredients[counting as usize];
        if !Rc::ptr_eq(starter, &self.task.solution) {
            let is_stand_in = |of: &Answer, site: Site| {
                let line = of.own_line(site).filter(|_| of.is_live(site));
                line.is_some_and(|line| self.task.starter_line(of, site.stage, line) == Some(false))
            };
            // What a stand-in's function does inside has gone with the call.
            let has_gone = counting == Counting::AsRun
                && !answer.sites().any(|site| is_stand_in(answer, site));
            let kept = starter
                .sites()
                .filter(|site| !(has_gone && is_stand_in(starter, *site)));
            attempts::remove(&mut left, &attempts::ingredients(starter, kept, counting));
        }
        (0..steps.len())
            .filter(|step| self.is_plainly_right(*step))
            .for_each(|step| attempts::remove_counted(&mut left, needed(step)));
        // Work that puts right values on screen has tried to put them together.
        let has_begun = (0..steps.len()).any(|step| steps[step].share > 0.0 && self.is_right(step));
        let is_sum = |step: usize| step + 1 == steps.len() && steps.len() > 3 && has_begun;
        let attempt = |step: usize| {
            if self.is_untouched[step] {
                None
            } else if self.is_plainly_right(step) {
                Some(None)
            } else {
                attempts::take(&mut left, needed(step)).or(is_sum(step).then_some(None))
            }
        };
        (0..steps.len()).map(attempt).collect()
    }

    fn update(&mut self) {
        self.standing = self.reference.standing(&self.work, &self.candidates);
        if !self.is_closed() {
            self.choose_constants();
            self.revise_guesses();
        }
        let is_carried = |key: &String| self.carried.iter().any(|(carried, _)| carried == key);
        let right = self
            .reference
            .checkpoints
            .iter()
            .zip(&self.standing.is_right)
            .filter(|(_, is_right)| **is_right);
        self.ever_right.extend(
            right
                .map(|(checkpoint, _)| checkpoint.key.clone())
                .filter(|key| !is_carried(key)),
        );
    }

    fn mend(
        &mut self,
        repair: &Repair,
        Mend {
            edit,
            gained,
            standing,
        }: Mend,
        known: Option<Known>,
    ) {
        // The fault is in the first value that the edit brings out. Those before may be folded into it.
        let brought_out = gained.iter().find(|at| standing.is_met[**at]);
        let open = self.reference.open(&self.standing);
        let first = (known.as_ref().and_then(|known| known.roots.first()))
            .or(brought_out)
            .or(open.first())
            .copied();
        let mistake = known.map(|known| known.index);
        let step = first.map_or(self.task.steps.len() - 1, |at| self.step_of(at));
        repair.apply(&mut self.work, &edit);
        self.work.run_all(edit.site.stage);
        self.faults.push(Fault {
            step,
            place: Some((edit.site.stage, edit.line)),
            edit: Some(edit),
            mended: (gained
                .iter()
                .map(|at| self.reference.checkpoints[*at].key.clone()))
            .collect(),
            mistake,
        });
    }

    /// An edit that only made some value look like the solution's is no fault.
    fn drop_needless_edits(&mut self, repair: &Repair) {
        for at in (0..self.faults.len())
            .rev()
            .filter(|_| self.faults.len() > 1)
            .collect::<Vec<_>>()
        {
            if self.faults[at].edit.is_none() {
                continue;
            }
            let mut without = self.work.clone();
            without.patches.fill(Default::default());
            let others = self
                .faults
                .iter()
                .enumerate()
                .filter(|(other, _)| *other != at);
            others
                .filter_map(|(_, fault)| fault.edit.as_ref())
                .for_each(|edit| _ = repair.apply(&mut without, edit));
            without.run_all(0);
            let standing = self.reference.standing(&without, &self.candidates);
            if self.reference.outputs_are_met(&standing)
                && standing.closeness >= self.standing.closeness - 0.5
                && self
                    .faults
                    .iter()
                    .all(|fault| fault.edit.is_some() || fault.mistake.is_some())
            {
                for key in self.faults.remove(at).mended {
                    if !self
                        .reference
                        .find(&key)
                        .is_some_and(|at| standing.is_right[at])
                    {
                        self.ever_right.remove(&key);
                    }
                }
                (self.work, self.standing) = (without, standing);
            }
        }
    }
}
