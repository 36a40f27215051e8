//! Finds the lines where undefined behaviour is born, with their operands and their reach.

mod operands;
mod rules;
mod unwritten;
mod watcher;

use std::rc::Rc;

use serde::{Deserialize, Serialize};

use crate::course::{Exercise, Setup};
use crate::evaluate::{Bound, Chunk, LANES, Pass, Point, Visibility};
use crate::grade::{FrameSpec, Grader, ViewPixel};
use crate::render::read_stages;
use crate::shader::{Stage, Submission};
use crate::verdict::{Finding, WorkResult};
use watcher::Watcher;

/// For one invocation of a shader that has been drawn within its loop budget.
const MOST_WORK: u64 = 1 << 21;
/// It is a prime, so that steps of it visit every pixel once, all over the frame.
const SCATTER: usize = 1_000_003;

/// How many invocations are watched: those that fit a number of nodes run, in each stage.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub enum Effort {
    Quick = 40_000,
    Thorough = 4_000_000,
}

/// One lane's worth of a stage: where it runs, and what a finding calls that place.
#[derive(Clone, Copy)]
struct Invocation {
    point: Point,
    view: usize,
    /// A pixel from the top left, or a number and 0.
    place: [u32; 2],
    /// It is there only for its neighbours' derivatives, or as padding.
    is_helper: bool,
}

/// The warnings about a submission that draws, in the order of the pipeline and then of the text.
/// `specs` has one for each view. The pixels of `first` are watched whatever the effort.
pub fn sanitize(
    grader: &mut Grader,
    exercise: &Exercise,
    submission: &Submission,
    specs: Vec<FrameSpec>,
    effort: Effort,
    first: &[ViewPixel],
) -> WorkResult<Vec<Finding>> {
    let mut findings = Vec::<Finding>::new();
    // What a simulation does wrong as it starts is carried into every later frame.
    let starts = specs.iter().map(|spec| FrameSpec {
        setup: Setup {
            time: 0.0,
            ..spec.setup.clone()
        },
        size: spec.size,
    });
    let starts = exercise.has_feedback().then(|| starts.collect());
    for (specs, first) in [(Some(specs), first), (starts, &[])] {
        let Some(specs) = specs else { continue };
        let earlier = findings.len();
        for pass in exercise.student_passes() {
            for finding in sanitize_pass(grader, exercise, submission, pass, &specs, effort, first)?
            {
                let is_told = |told: &Finding| {
                    (&told.file, told.line, told.column)
                        == (&finding.file, finding.line, finding.column)
                };
                if !findings[..earlier].iter().any(is_told) && !findings.contains(&finding) {
                    findings.push(finding);
                }
            }
        }
    }
    Ok(findings)
}

fn sanitize_pass(
    grader: &mut Grader,
    exercise: &Exercise,
    submission: &Submission,
    pass: usize,
    specs: &[FrameSpec],
    effort: Effort,
    first: &[ViewPixel],
) -> WorkResult<Vec<Finding>> {
    grader.start_clock(exercise);
    let stages = read_stages(exercise, pass, submission, "")?;
    grader.stop_clock();
    let Ok(joined) = Pass::new(exercise, &stages) else {
        return Ok(Vec::new());
    };
    let is_students = |stage: Stage| {
        submission
            .slots
            .keys()
            .any(|slot| (slot.pass, slot.stage) == (pass, stage))
            || exercise.passes[pass].asks_for(stage)
    };
    let (scene, solutions) = grader.scene(exercise, submission, pass, specs)?;
    let bound = Bound::new(Rc::new(joined), scene)?;
    let mut findings = Vec::new();
    for (number, checked) in stages
        .iter()
        .enumerate()
        .filter(|(_, checked)| is_students(checked.stage))
    {
        let mut watcher = Watcher::new(
            &bound.pass,
            number,
            exercise.passes[pass]
                .targets
                .len()
                .max(usize::from(exercise.passes[pass].draws_picture())) as u32,
        );
        let watched = if checked.stage == Stage::Fragment {
            let is_placed_alike = !stages[..number]
                .iter()
                .any(|earlier| is_students(earlier.stage));
            let own = || Rc::new(Visibility::of(&bound, exercise.views.len()));
            let seen = solutions
                .clone()
                .filter(|_| is_placed_alike)
                .unwrap_or_else(own);
            watch_pixels(
                &bound,
                &mut watcher,
                &seen,
                exercise.views.len(),
                effort,
                first,
            )
        } else {
            watch_vertices(&bound, &mut watcher, checked.stage, effort)
        };
        findings.extend(watcher.findings(exercise, watched));
    }
    Ok(findings)
}

/// Gives the share of all invocations that was watched.
fn watch_pixels(
    bound: &Bound,
    watcher: &mut Watcher,
    seen: &Visibility,
    views: usize,
    effort: Effort,
    first: &[ViewPixel],
) -> f64 {
    let [width, height] = bound.scene.size;
    let all = views * (width * height) as usize;
    let pixel = |index: usize| {
        (
            index % views,
            [
                (index / views) as u32 % width,
                (index / views) as u32 / width,
            ],
        )
    };
    let mut visited = 0;
    let scattered = (0..all)
        .inspect(|_| visited += 1)
        .map(|step| pixel(step * SCATTER % all));
    let pixels = first
        .iter()
        .copied()
        .chain(scattered.filter(|pixel| !first.contains(pixel)));
    let has_derivatives = bound.pass.has_derivatives;
    let invocations = pixels.flat_map(|(view, pixel @ [x, y])| {
        let at = move |point, is_helper| Invocation {
            point,
            view,
            place: [x, height - 1 - y],
            is_helper,
        };
        let quad = has_derivatives
            .then(|| seen.quad(view, pixel))
            .flatten()
            .into_iter();
        let quad =
            quad.flat_map(move |(quad, own)| (0..4).map(move |lane| at(quad[lane], lane != own)));
        quad.chain(
            (!has_derivatives)
                .then(|| seen.point(view, pixel))
                .flatten()
                .map(|point| at(point, false)),
        )
    });
    watch(bound, watcher, invocations, effort as u64, 4 * first.len());
    visited.max(1) as f64 / all as f64
}

/// The same for a stage before the fragment stage.
fn watch_vertices(bound: &Bound, watcher: &mut Watcher, stage: Stage, effort: Effort) -> f64 {
    let (scene, mut all) = (&bound.scene, Vec::<Invocation>::new());
    for (item, each) in scene.items.iter().enumerate() {
        let points: Vec<_> = match stage {
            Stage::Vertex => scene.vertices(item).collect(),
            Stage::Evaluation => bound.tessellated(item),
            _ => scene.triangles(item).collect(),
        };
        let start = all
            .last()
            .filter(|last| last.view == each.view)
            .map_or(0, |last| last.place[0] + 1);
        all.extend((start..).zip(points).map(|(number, point)| Invocation {
            point,
            view: each.view,
            place: [number, 0],
            is_helper: false,
        }));
    }
    let mut visited = 0;
    let scattered = (0..all.len())
        .inspect(|_| visited += 1)
        .map(|step| all[step * SCATTER % all.len()]);
    watch(bound, watcher, scattered, effort as u64, 0);
    visited.max(1) as f64 / all.len().max(1) as f64
}

/// Runs at least `least` invocations, and then more until the work is done.
fn watch(
    bound: &Bound,
    watcher: &mut Watcher,
    mut invocations: impl Iterator<Item = Invocation>,
    most_work: u64,
    least: usize,
) {
    let (mut run, stage) = (bound.start(Chunk::default()), watcher.stage);
    let (mut work, mut done) = (0, 0);
    while (work < most_work || done < least.max(8 * LANES))
        && let Some(first) = invocations.next()
    {
        let mut lanes = [Invocation {
            is_helper: true,
            ..first
        }; LANES];
        lanes[0] = first;
        lanes[1..]
            .iter_mut()
            .zip(&mut invocations)
            .for_each(|(lane, next)| *lane = next);
        bound.reuse(&mut run, lanes.map(|lane| lane.point));
        if stage == 0 {
            bound.run_vertices(
                &mut run,
                MOST_WORK,
                Some(&mut |node, machine, mask| watcher.see(node, machine, mask)),
            );
        } else {
            bound.run(&mut run, 0..stage, &[], MOST_WORK, None);
            bound.run(
                &mut run,
                stage..stage + 1,
                &[],
                MOST_WORK,
                Some(&mut |_, node, machine, mask| watcher.see(node, machine, mask)),
            );
        }
        watcher.count(&lanes);
        (work, done) = (work + run.machines[stage].work, done + LANES);
    }
}
