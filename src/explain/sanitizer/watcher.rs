//! Hears of each node that one stage runs, and counts the invocations that trip each fault.

use std::collections::BTreeMap;

use super::Invocation;
use super::operands::Operands;
use super::unwritten::Unwritten;
use crate::course::Exercise;
use crate::evaluate::{Machine, Mask, Pass, PassStage, lanes_of};
use crate::shader::Stage;
use crate::verdict::{Finding, Kind, count};

const FINDINGS_PER_STAGE: usize = 8;

/// One undefined thing that some lanes have just done.
pub(super) struct Fault {
    /// Of the stage's text, with the word on it to point at.
    pub line: u32,
    pub word: String,
    /// Faults with the same key are one finding.
    pub key: String,
    pub message: String,
    pub help: &'static str,
}

/// The faults of a stage so far. Each is described only when it is first seen.
#[derive(Default)]
pub(super) struct Faults {
    /// By node, and a number for each thing that can go wrong there.
    places: BTreeMap<(usize, usize), usize>,
    tallies: Vec<Tally>,
}

struct Tally {
    fault: Fault,
    /// Of the chunk that is running.
    lanes: Mask,
    /// By view: how many invocations, and the place of one.
    views: BTreeMap<usize, (usize, [u32; 2])>,
}

pub(super) struct Watcher<'p> {
    pub stage: usize,
    own: &'p PassStage,
    operands: Operands<'p>,
    unwritten: Unwritten<'p>,
    faults: Faults,
}

impl Faults {
    /// `describe` is given one of the lanes.
    pub fn add(
        &mut self,
        place: (usize, usize),
        lanes: Mask,
        describe: impl FnOnce(usize) -> Fault,
    ) {
        let Some(lane) = lanes_of(lanes).next() else {
            return;
        };
        let at = *self.places.entry(place).or_insert_with(|| {
            let fault = describe(lane);
            self.tallies
                .iter()
                .position(|tally| tally.fault.key == fault.key)
                .unwrap_or_else(|| {
                    self.tallies.push(Tally {
                        fault,
                        lanes: 0,
                        views: BTreeMap::new(),
                    });
                    self.tallies.len() - 1
                })
        });
        self.tallies[at].lanes |= lanes;
    }
}

impl<'p> Watcher<'p> {
    /// `targets` is how many the pass fills.
    pub fn new(pass: &'p Pass, stage: usize, targets: u32) -> Watcher<'p> {
        let own = &pass.stages[stage];
        Watcher {
            stage,
            own,
            operands: Operands::new(own),
            unwritten: Unwritten::new(own, pass.stages.get(stage + 1), targets),
            faults: Faults::default(),
        }
    }

    pub fn see(&mut self, node: usize, machine: &Machine, mask: Mask) {
        self.operands.see(node, machine, mask, &mut self.faults);
        self.unwritten.see(node, machine, mask, &mut self.faults);
    }

    /// Ends a chunk.
    pub fn count(&mut self, lanes: &[Invocation]) {
        for tally in &mut self.faults.tallies {
            for lane in lanes_of(std::mem::take(&mut tally.lanes))
                .map(|lane| &lanes[lane])
                .filter(|lane| !lane.is_helper)
            {
                tally.views.entry(lane.view).or_insert((0, lane.place)).0 += 1;
            }
        }
    }

    /// `watched` is the share of all invocations that were counted. A host's lines are left out.
    pub fn findings(mut self, exercise: &Exercise, watched: f64) -> Vec<Finding> {
        let checked = &self.own.checked;
        self.faults.tallies.sort_by_key(|tally| tally.fault.line);
        let finding = |Tally { fault, views, .. }: &Tally| {
            let (view, (seen, [x, y])) = views.iter().rev().max_by_key(|(_, (seen, _))| *seen)?;
            let (about, number) = if watched < 1.0 {
                ("about ", (*seen as f64 / watched).round() as usize)
            } else {
                ("", *seen)
            };
            let (reach, example) = match (checked.stage, number) {
                (Stage::Fragment, _) => (count(number, "pixel"), format!("{x},{y}")),
                (Stage::Control | Stage::Evaluation | Stage::Geometry, _) => {
                    (count(number, "triangle"), format!("number {x}"))
                }
                (Stage::Vertex, 1) => ("1 vertex".to_owned(), format!("number {x}")),
                (Stage::Vertex, _) => (format!("{number} vertices"), format!("number {x}")),
            };
            let (message, view) = (&fault.message, &exercise.views[*view].name);
            let message = format!(
                "{message}; this touches {about}{reach} of the view `{view}`, such as {example}"
            );
            let line = checked.line(fault.line);
            let at =
                checked.offset_near(fault.line, |word| word == fault.word && line.contains(word));
            let is_own =
                checked.origins.is_empty() || checked.origin(at).is_some_and(|origin| origin.own);
            is_own.then(|| {
                checked
                    .finding(Kind::Undefined, at, message)
                    .with_help(fault.help)
            })
        };
        self.faults
            .tallies
            .iter()
            .filter_map(finding)
            .take(FINDINGS_PER_STAGE)
            .collect()
    }
}
