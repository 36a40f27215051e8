//! Searches for the small edit of a student's program that makes the most of it right.

use std::collections::HashMap;

use super::checkpoints::{Checkpoint, Goal, Reference, Standing};
use super::edits::{Change, Edit, Slip, Term};
use super::matching::Expected;
use super::trace::{Site, Trace};
use crate::evaluate::{LANES, Lanes, Operation, Shape, VariableKind, lanes_of};
use crate::shader::spirv::Id;

/// An edit is tried on the first of these chunks, and goes on only while it does well.
const MOST_WRONG_CHUNKS: usize = 3;
/// After one that mends a part, edits up to this much dearer may still mend more.
const RIVAL_COST: i32 = 5;
/// An edit that makes no checkpoint right must be this natural, and mend this share of the wrong lanes.
const NEARER_COST: i32 = 17;
const NEARER_SHARE: f32 = 0.25;
/// A line that stores a right value could undo a later slip too, but is not where it is.
const SETTLED_COST: i32 = 6;
/// In nodes run.
const SEARCH_FOR_ONE: u64 = 400_000;
const FITTED_COST: i32 = 15;
const FITTING_STEPS: usize = 6;

pub(super) struct Repair {
    edits: Vec<Edit>,
    /// The nodes that are copies of one instruction, by its stage and origin.
    copies: HashMap<(usize, (Id, u32)), Vec<usize>>,
    /// In nodes run. Counting work, not time, gives the same mark on a busy machine.
    work_left: u64,
    work_per_search: u64,
    /// A search has ended before its last edit.
    pub has_run_out: bool,
}

#[derive(Clone)]
pub(super) struct Mend {
    pub edit: Edit,
    /// The checkpoints that it makes right. With none, it only brings the outputs nearer.
    pub gained: Vec<usize>,
    pub standing: Standing,
}

/// What an edit is held against.
struct Test<'a> {
    reference: &'a Reference,
    candidates: &'a [Site],
    before: &'a Standing,
    open: Vec<usize>,
    wrong_chunks: Vec<WrongChunk>,
}

/// A chunk, with the open checkpoints that the work misses there and how far each output agrees.
struct WrongChunk {
    chunk: usize,
    missed: Vec<(usize, f32)>,
}

impl Repair {
    pub fn new(work: &Trace, edits: Vec<Edit>, budget: u64) -> Repair {
        let mut copies: HashMap<_, Vec<_>> = HashMap::new();
        for site in work.answer.sites() {
            copies
                .entry((site.stage, work.answer.node(site).origin))
                .or_default()
                .push(site.node);
        }
        Repair {
            edits,
            copies,
            work_left: budget,
            work_per_search: budget / 3,
            has_run_out: false,
        }
    }

    /// False if it does not fit with the edits that the work has already. It runs nothing.
    pub fn apply(&self, work: &mut Trace, edit: &Edit) -> bool {
        let copies = &self.copies[&(edit.site.stage, work.answer.node(edit.site).origin)];
        edit.apply(&work.answer, copies, &mut work.patches[edit.site.stage])
    }

    /// The best edit up to `most_cost`. The work is left as it was.
    pub fn search(
        &mut self,
        work: &Trace,
        reference: &Reference,
        candidates: &[Site],
        before: &Standing,
        most_cost: i32,
    ) -> Option<Mend> {
        let mut test = Test {
            reference,
            candidates,
            before,
            open: reference.open(before),
            wrong_chunks: Vec::new(),
        };
        test.wrong_chunks = test.wrong_chunks(work);
        let (mut trial, mut best) = (
            Trial {
                trace: work.clone(),
                stale: vec![usize::MAX; work.runs.len()],
                spent: 0,
            },
            None::<Mend>,
        );
        let allowed = self.work_left.min(self.work_per_search);
        let settled = settled_lines(work, reference);
        let cost = |edit: &Edit| {
            edit.cost + SETTLED_COST * i32::from(settled.contains(&(edit.site.stage, edit.line)))
        };
        // A later error can cancel an earlier one. The edit at the slip spoils no value that was right.
        let cost_of = |mend: &Mend| {
            let is_spoilt = |at: usize| {
                before.is_met[at] && !mend.standing.is_met[at] && reference.checkpoints[at].varies
            };
            cost(&mend.edit) + SETTLED_COST * i32::from((0..before.is_met.len()).any(is_spoilt))
        };
        let rank = |mend: &Mend| {
            let closeness = match mend.gained.is_empty() {
                true => mend.standing.closeness as i32,
                false => {
                    (mend.standing.closeness / 2.0).round() as i32
                        * i32::from(reference.outputs_are_met(&mend.standing))
                }
            };
            (mend.gained.len(), closeness, -cost_of(mend))
        };
        let mut fitted = None;
        let mut listed = self.edits.iter().peekable();
        loop {
            if fitted.is_none() && listed.peek().is_none_or(|edit| edit.cost >= FITTED_COST) {
                fitted = Some(self.fitted(&mut trial, work, &test));
            }
            let Some(edit) = fitted
                .as_mut()
                .and_then(Vec::pop)
                .or_else(|| listed.next().cloned())
            else {
                break;
            };
            let is_outdone = best
                .as_ref()
                .filter(|best| !best.gained.is_empty())
                .is_some_and(|best| {
                    edit.cost
                        > cost_of(best)
                            + if reference.outputs_are_met(&best.standing) {
                                0
                            } else {
                                RIVAL_COST
                            }
                });
            // One dear edit that mends everything is likelier than several cheap ones.
            let is_closed = best
                .as_ref()
                .is_some_and(|best| reference.outputs_are_met(&best.standing));
            if is_outdone && (is_closed || trial.spent > SEARCH_FOR_ONE) || edit.cost > most_cost {
                break;
            }
            if trial.spent > allowed {
                self.has_run_out |= best.is_none();
                break;
            }
            if let Some(mend) = self
                .try_edit(&mut trial, work, &test, edit)
                .filter(|mend| !is_outdone || reference.outputs_are_met(&mend.standing))
                .filter(|mend| best.as_ref().is_none_or(|best| rank(mend) > rank(best)))
            {
                best = Some(mend);
            }
        }
        self.work_left = self.work_left.saturating_sub(trial.spent);
        best
    }

    fn try_edit(&self, trial: &mut Trial, work: &Trace, test: &Test, edit: Edit) -> Option<Mend> {
        self.start(trial, work, &edit)?;
        let mut passes = |wrong: &WrongChunk| {
            trial.run(wrong.chunk, edit.site.stage);
            test.passes(&trial.trace, wrong, &edit)
        };
        let (first, others) = test.wrong_chunks.split_first()?;
        if !passes(first) || !others.is_empty() && !others.iter().any(passes) {
            return None;
        }
        (0..work.runs.len()).for_each(|chunk| trial.run(chunk, edit.site.stage));
        let (reference, before) = (test.reference, test.before);
        let standing = reference.standing(&trial.trace, test.candidates);
        let has_lost = (0..before.is_right.len()).any(|at| {
            before.is_right[at] && !standing.is_right[at] && reference.checkpoints[at].varies
        });
        let mut gained: Vec<_> = test
            .open
            .iter()
            .copied()
            .filter(|at| standing.is_right[*at])
            .collect();
        // Any value at all can be made a copy of a uniform.
        if gained.iter().all(|at| reference.is_uniform(*at)) {
            gained.clear();
        }
        let wrong_lanes = reference.output_lanes() - before.closeness;
        let is_nearer = edit.cost <= NEARER_COST
            && standing.closeness - before.closeness >= (NEARER_SHARE * wrong_lanes).max(5.0);
        (!has_lost && (is_nearer || !gained.is_empty())).then_some(Mend {
            edit,
            gained,
            standing,
        })
    }

    fn start(&self, trial: &mut Trial, work: &Trace, edit: &Edit) -> Option<()> {
        trial.trace.patches.clone_from(&work.patches);
        self.apply(&mut trial.trace, edit).then_some(())
    }

    /// For each number, a value for it that secant steps find toward some open checkpoint.
    fn fitted(&self, trial: &mut Trial, work: &Trace, test: &Test) -> Vec<Edit> {
        let Some(wrong) = test.wrong_chunks.first() else {
            return Vec::new();
        };
        let goals: Vec<_> = wrong
            .missed
            .iter()
            .filter_map(|(at, _)| test.reference.checkpoints[*at].as_value(&test.reference.trace))
            .collect();
        let mut numbers: Vec<_> = self
            .edits
            .iter()
            .filter(|edit| edit.slip == Slip::Constant)
            .collect();
        numbers.sort_by_key(|edit| (work.answer.number(edit.site), edit.cost));
        numbers.dedup_by_key(|edit| edit.site);
        let fit = |edit: &Edit| {
            let node = work.answer.node(edit.site);
            let Operation::Constant(values) = &node.operation else {
                return None;
            };
            let written = Some(values[0]).filter(|first| {
                node.shape == Shape::FLOAT && values.iter().all(|value| value == first)
            })?;
            let with = |number: f32| Edit {
                cost: FITTED_COST.max(edit.cost + 5),
                change: Change::Value(Term::float(number)),
                ..edit.clone()
            };
            let mut run = |number: f32| {
                self.start(trial, work, &with(number))?;
                trial.run(wrong.chunk, edit.site.stage);
                Some(
                    test.candidates
                        .iter()
                        .map(|site| trial.trace.value(*site, wrong.chunk).0[0])
                        .collect::<Vec<_>>(),
                )
            };
            let (mut last, mut next) = ((written, run(written)?), 1.1 * written + 0.01);
            let mut pair = None;
            for _ in 0..FITTING_STEPS {
                let now = (next, run(next)?);
                let step = |(goal, site): (usize, usize)| {
                    secant(
                        &goals[goal],
                        wrong.chunk,
                        (last.0, last.1[site]),
                        (now.0, now.1[site]),
                    )
                };
                let pairs = (0..goals.len())
                    .flat_map(|goal| (0..last.1.len()).map(move |site| (goal, site)));
                let steadiest = || {
                    pairs
                        .filter_map(|pair| Some((step(pair)?.1, pair)))
                        .min_by(|a, b| a.0.total_cmp(&b.0))
                        .filter(|(spread, _)| *spread < 0.4)
                };
                pair = pair.or_else(|| Some(steadiest()?.1));
                let Some((estimate, _)) = step(pair?) else {
                    break;
                };
                (last, next) = (now, estimate);
            }
            Some(with(next))
        };
        numbers.into_iter().filter_map(fit).collect()
    }
}

/// Those that store a value of the solution, each with its stage.
fn settled_lines(work: &Trace, reference: &Reference) -> Vec<(usize, u32)> {
    let answer = &work.answer;
    let is_met = |site: &Site| {
        let (node, program) = (answer.node(*site), answer.program(site.stage));
        let Operation::Store(place) = &node.operation else {
            return false;
        };
        let value = Site {
            node: node.sources[0],
            ..*site
        };
        let has_it = |checkpoint: &Checkpoint| matches!(&checkpoint.goal, Goal::Value(expected) if expected.is_met_by(work, value));
        program.variables[place.variable].kind != VariableKind::Argument
            && reference.checkpoints.iter().any(has_it)
    };
    answer
        .sites()
        .filter(is_met)
        .map(|site| (site.stage, answer.node(site).line))
        .collect()
}

/// The median of the lanes' estimates, and how far they scatter as a share of the step.
fn secant(
    goal: &Expected,
    chunk: usize,
    (a, at_a): (f32, Lanes),
    (b, at_b): (f32, Lanes),
) -> Option<(f32, f32)> {
    if at_a == at_b {
        return None;
    }
    let (wanted, mask) = goal.centre(chunk);
    let estimate =
        |lane: usize| b + (wanted[lane] - at_b[lane]) * (b - a) / (at_b[lane] - at_a[lane]);
    let mut estimates: Vec<_> = lanes_of(mask)
        .map(estimate)
        .filter(|estimate| estimate.is_finite())
        .collect();
    estimates.sort_by(f32::total_cmp);
    let count = Some(estimates.len()).filter(|count| *count >= LANES / 2)?;
    let median = estimates[count / 2];
    Some((
        median,
        (estimates[count * 3 / 4] - estimates[count / 4]) / (median - a).abs().max(1e-9),
    ))
}

/// A copy of the work to make edits in.
struct Trial {
    trace: Trace,
    /// For each chunk, the first stage that an earlier edit has left its values in.
    stale: Vec<usize>,
    spent: u64,
}

impl Trial {
    fn run(&mut self, chunk: usize, edited: usize) {
        let first = std::mem::replace(&mut self.stale[chunk], edited).min(edited);
        self.spent += self.trace.run(chunk, first);
    }
}

impl Test<'_> {
    /// The chunks that show the most, and the earliest, of what is wrong.
    fn wrong_chunks(&self, work: &Trace) -> Vec<WrongChunk> {
        let wrong = |chunk: usize| {
            let missed = |at: &usize| match &self.reference.checkpoints[*at].goal {
                Goal::Value(expected) => {
                    let fits = |site: &Site| expected.fits_chunk(chunk, work.value(*site, chunk));
                    (expected.centre(chunk).1.count_ones() > 1 && !self.candidates.iter().any(fits))
                        .then_some((*at, 0.0))
                }
                Goal::Output(output, handed) => {
                    let (agreed, _) = output.agreement(&handed[chunk], &output.read(work, chunk));
                    (agreed < LANES as f32).then_some((*at, agreed))
                }
            };
            WrongChunk {
                chunk,
                missed: self.open.iter().filter_map(missed).collect(),
            }
        };
        let mut wrong_chunks: Vec<_> = (0..work.runs.len())
            .map(wrong)
            .filter(|wrong| !wrong.missed.is_empty())
            .collect();
        let worth = |wrong: &WrongChunk| {
            wrong
                .missed
                .iter()
                .map(|(_, agreed)| 2.0 - agreed / LANES as f32)
                .sum::<f32>()
        };
        wrong_chunks.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        wrong_chunks.truncate(MOST_WRONG_CHUNKS);
        wrong_chunks
    }

    fn passes(&self, trial: &Trace, wrong: &WrongChunk, edit: &Edit) -> bool {
        let answer = &trial.answer;
        let may_change = |site: &&Site| {
            (site.stage, site.node) >= (edit.site.stage, edit.site.node) || !site.first
        };
        let fits = |site: &Site| {
            let value = trial.value(*site, wrong.chunk);
            wrong.missed.iter().any(|(at, _)| matches!(&self.reference.checkpoints[*at].goal, Goal::Value(expected) if expected.fits_chunk(wrong.chunk, value)))
        };
        let is_nearer = |(at, before): &(usize, f32)| match &self.reference.checkpoints[*at].goal {
            Goal::Output(output, handed) => {
                let share = if edit.cost <= NEARER_COST {
                    NEARER_SHARE
                } else {
                    0.7
                };
                output
                    .agreement(&handed[wrong.chunk], &output.read(trial, wrong.chunk))
                    .0
                    - before
                    >= share * (LANES as f32 - before)
            }
            Goal::Value(_) => false,
        };
        // The dead ones come last, and no edit is made for their sake.
        self.candidates
            .iter()
            .take_while(|site| answer.is_live(**site))
            .filter(may_change)
            .any(fits)
            || wrong.missed.iter().any(is_nearer)
    }
}
