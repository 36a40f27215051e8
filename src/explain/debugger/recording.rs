//! Writes down what one lane of one invocation does, and finds where two such records part.

use super::listing::{Listing, Watch};
use super::values::{LineValues, Loop};
use crate::evaluate::{Bound, Lanes, Patches, Run, int};
use crate::shader::spirv::Scalar;

/// In nodes run. It is more than a shader can take within its loop budget, unless its loops are long too.
const MOST_WORK: u64 = 1 << 22;
/// From this time on, each value keeps only its last visit.
const LAST_TIME: u32 = 40_000;

pub(super) struct Recording {
    pub lines: Vec<LineValues>,
    pub loops: Vec<Loop>,
    pub events: Vec<Event>,
    time: u32,
    line: Option<usize>,
    /// The loops that it is in: each one's span, and when its iteration began, if that is not over.
    open: Vec<(usize, Option<u32>)>,
}

/// One visit of one value.
#[derive(Clone, Copy)]
pub(super) struct Event {
    node: usize,
    pub time: u32,
    pub line: usize,
    pub series: usize,
    pub visit: usize,
    pub variable: Option<usize>,
}

/// For each stage, its invocations in order.
pub(super) fn record(
    bound: &Bound,
    listings: &[Listing],
    run: &mut Run,
    patches: &[Patches],
    lane: usize,
) -> Vec<Vec<Recording>> {
    let mut all: Vec<Vec<Recording>> = listings.iter().map(|_| Vec::new()).collect();
    bound.run(
        run,
        0..listings.len(),
        patches,
        MOST_WORK,
        Some(&mut |stage, node, machine, mask| {
            if machine.work == 1 {
                all[stage].push(Recording::new(&listings[stage], &machine.cells, lane));
            }
            if let Some(recording) = all[stage].last_mut().filter(|_| mask >> lane & 1 == 1) {
                recording.hear(&listings[stage], node, &machine.cells, lane);
            }
        }),
    );
    // The first runs last.
    all.iter_mut().for_each(|invocations| invocations.reverse());
    all
}

impl Recording {
    fn new(listing: &Listing, cells: &[Lanes], lane: usize) -> Recording {
        let mut recording = Recording {
            lines: listing.lines.clone(),
            loops: listing.loops.clone(),
            events: Vec::new(),
            time: 0,
            line: None,
            open: Vec::new(),
        };
        listing
            .inputs
            .iter()
            .for_each(|watch| recording.read(watch, usize::MAX, cells, lane));
        recording
    }

    pub fn value(&self, event: Event) -> &[f64] {
        self.lines[event.line].values[event.series].at(event.visit)
    }

    /// The first event whose value is not that of the other record, with that value. Past a
    /// different turn in the code, nothing can be compared.
    pub fn first_unlike<'a>(
        &self,
        right: &'a Recording,
        tolerance: f64,
    ) -> Option<(Event, &'a [f64])> {
        let pairs = self
            .events
            .iter()
            .zip(&right.events)
            .take_while(|(own, other)| (own.line, own.series) == (other.line, other.series));
        pairs
            .map(|(own, other)| (*own, right.value(*other)))
            .find(|(own, expected)| differ(self.value(*own), expected, tolerance))
    }

    fn hear(&mut self, listing: &Listing, node: usize, cells: &[Lanes], lane: usize) {
        if self.time < LAST_TIME {
            self.follow_loops(listing, node);
        }
        if let Some(line) = listing.line_of[node].filter(|line| self.line != Some(*line)) {
            self.line = Some(line);
            self.enter(line);
        }
        if let Some(watch) = &listing.watches[node] {
            self.read(watch, node, cells, lane);
        }
        if self.time < LAST_TIME {
            self.prolong_iterations(listing, node);
        }
    }

    fn enter(&mut self, line: usize) {
        let times = &mut self.lines[line].times;
        if self.time < LAST_TIME || times.is_empty() {
            self.time += 1;
            times.push(self.time);
        }
    }

    fn follow_loops(&mut self, listing: &Listing, node: usize) {
        while self
            .open
            .last()
            .is_some_and(|(span, _)| !listing.spans[*span].nodes.contains(&node))
        {
            self.open.pop();
        }
        if let Some(span) = listing
            .spans
            .iter()
            .position(|span| span.nodes.start == node)
        {
            self.open.retain(|(other, _)| *other != span);
            self.open.push((span, Some(self.time + 1)));
            self.line = None;
        }
    }

    /// The iterations that the node is in have lasted until now.
    fn prolong_iterations(&mut self, listing: &Listing, node: usize) {
        for (span, began) in &mut self.open {
            let span = &listing.spans[*span];
            began.take_if(|_| node >= span.body.end);
            let iterations = &mut self.loops[span.of].iterations;
            match (*began, iterations.last_mut()) {
                (Some(began), Some([first, last])) if *first == began => *last = self.time,
                (Some(began), _) if node >= span.body.start => iterations.push([began, self.time]),
                _ => {}
            }
        }
    }

    fn read(&mut self, watch: &Watch, node: usize, cells: &[Lanes], lane: usize) {
        if self.line != Some(watch.line) {
            self.enter(watch.line);
        }
        // A swizzle is stored one component at a time, and `a && b` branches twice.
        let goes_on = |last: &Event| {
            (last.line, last.series) == (watch.line, watch.series) && last.node < node
        };
        let series = &mut self.lines[watch.line].values[watch.series];
        if self.events.last().is_some_and(goes_on)
            || self.time >= LAST_TIME && series.times.last() >= Some(&LAST_TIME)
        {
            series.numbers.truncate(series.numbers.len() - series.len);
        } else {
            self.time += 1;
            let event = Event {
                node,
                time: self.time,
                line: watch.line,
                series: watch.series,
                visit: series.times.len(),
                variable: watch.variable,
            };
            series.times.push(self.time);
            self.events.push(event);
        }
        let number = |(cell, scalar): (&Lanes, &Scalar)| match scalar {
            Scalar::Int => f64::from(int(cell[lane])),
            Scalar::Uint => f64::from(cell[lane].to_bits()),
            _ => f64::from(cell[lane]),
        };
        series.numbers.extend(
            cells[watch.cells.range()]
                .iter()
                .zip(&watch.scalars)
                .map(number),
        );
    }
}

/// `tolerance` is a share of the expected value's size.
pub(super) fn differ(found: &[f64], expected: &[f64], tolerance: f64) -> bool {
    let size = expected
        .iter()
        .fold(0.0, |most, value| value.abs().max(most));
    let is_same = |(a, b): (&f64, &f64)| {
        a == b || (a - b).abs() <= tolerance * size + 1e-7 || a.is_nan() && b.is_nan()
    };
    !found.iter().zip(expected).all(is_same)
}
