//! A picture for any values of the free constants, as a weighted sum of stored ones.
//!
//! It is the picture with every constant at its first node, plus what moving one constant to another
//! node adds, plus what moving two adds beyond that. A constant that only scales a term needs two nodes.

use std::collections::HashMap;
use std::f32::consts::PI;

use anyhow::Result;
use glam::Vec3;
use serde::{Deserialize, Serialize};

use super::planes::Planes;
use crate::course::Exercise;
use crate::fit::{place_in, value_in};

/// For a smooth dependence, such as on an exponent from 8 to 512, these leave under half a level of 255.
const SMOOTH_NODES: usize = 9;
/// An estimate has edges that move, so it is joined by straight lines between nodes this far apart.
const ESTIMATE_RATIO: f32 = 1.8;
/// Of the stored numbers to 1, for an exact picture and for an estimate.
const UNITS: [f32; 2] = [1020.0, 128.0];

/// The colours of the whole frame, unclamped and the top row first, for some constants.
pub(super) type Draw<'a> = &'a mut dyn FnMut(&[f32]) -> Result<Vec<Vec3>>;

#[derive(Clone, Serialize, Deserialize)]
pub(super) struct Axis {
    range: [f32; 2],
    nodes: Vec<f32>,
    is_smooth: bool,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Table {
    axes: Vec<Axis>,
    /// The width of the frame.
    width: u32,
    terms: Vec<Term>,
}

#[derive(Serialize, Deserialize)]
struct Term {
    /// The constants that it moves, each with its node.
    moves: Vec<(usize, usize)>,
    /// The side of the square of pixels that share a value, and the number that stands for 1.
    cell: u32,
    unit: f32,
    planes: Planes,
}

pub(super) fn axes(exercise: &Exercise, draw: Draw) -> Result<Vec<Axis>> {
    let mut axes = Vec::new();
    for (at, range @ [low, high]) in exercise.constant_ranges().into_iter().enumerate() {
        if let Some(estimate) = exercise.estimate {
            let range = [low / estimate.slack, high * estimate.slack];
            let steps = (range[1] / range[0]).log(ESTIMATE_RATIO).ceil();
            axes.push(Axis {
                range,
                nodes: (0..=steps as usize)
                    .map(|step| value_in(range, step as f32 / steps))
                    .collect(),
                is_smooth: false,
            });
            continue;
        }
        let mut with = |value: f32| {
            let mut constants = exercise.own_constants();
            constants[at] = value;
            draw(&constants)
        };
        let far = if high.abs() > low.abs() { high } else { low };
        let (none, half, all) = (with(0.0)?, with(far / 2.0)?, with(far)?);
        let is_linear = (0..all.len()).all(|at| {
            (none[at] + all[at] - 2.0 * half[at])
                .abs()
                .cmplt(Vec3::splat(1e-3))
                .all()
        });
        // Chebyshev's nodes, from the top down.
        let node = |step: usize| {
            value_in(
                range,
                0.5 + 0.5 * (PI * step as f32 / (SMOOTH_NODES - 1) as f32).cos(),
            )
        };
        axes.push(Axis {
            range,
            nodes: if is_linear {
                vec![0.0, far]
            } else {
                (0..SMOOTH_NODES).map(node).collect()
            },
            is_smooth: !is_linear,
        });
    }
    Ok(axes)
}

impl Axis {
    /// One for each node.
    fn weights(&self, value: f32) -> Vec<f32> {
        let place = |value: f32| {
            if self.nodes.len() == 2 {
                value
            } else {
                place_in(self.range, value)
            }
        };
        let (places, here): (Vec<_>, _) = (
            self.nodes.iter().map(|node| place(*node)).collect(),
            place(value),
        );
        let weight = |own: &f32| match self.is_smooth || places.len() == 2 {
            true => places
                .iter()
                .filter(|other| *other != own)
                .map(|other| (here - other) / (own - other))
                .product(),
            false => (1.0 - (here.clamp(0.0, 1.0) - own).abs() / places[1]).max(0.0),
        };
        places.iter().map(weight).collect()
    }
}

impl Table {
    pub fn new(exercise: &Exercise, axes: &[Axis], draw: Draw) -> Result<Table> {
        let cell = exercise
            .estimate
            .map_or(1, |estimate| (estimate.scale / 2).max(1));
        let (side, unit) = (
            exercise.size,
            UNITS[usize::from(exercise.estimate.is_some())],
        );
        // An estimate's cells leave out the detail that does not depend on its sizes.
        let own = draw(&exercise.own_constants())?;
        let mut drawn = HashMap::new();
        let mut at = |moves: &[(usize, usize)]| -> Result<Vec<Vec3>> {
            if !drawn.contains_key(moves) {
                let mut constants: Vec<_> = axes.iter().map(|axis| axis.nodes[0]).collect();
                moves
                    .iter()
                    .for_each(|&(axis, node)| constants[axis] = axes[axis].nodes[node]);
                drawn.insert(moves.to_vec(), in_cells(&draw(&constants)?, side, cell));
            }
            Ok(drawn[moves].clone())
        };
        let mut table = Table {
            axes: axes.to_vec(),
            width: side,
            terms: Vec::new(),
        };
        let (base, coarse) = (at(&[])?, in_cells(&own, side, cell));
        let detailed = (0..own.len()).map(|index| {
            own[index] + base[cell_of(index, side, cell)] - coarse[cell_of(index, side, cell)]
        });
        table.add(Vec::new(), 1, UNITS[0], detailed.collect());
        let moves_of = |axis: usize| (1..axes[axis].nodes.len()).map(move |node| (axis, node));
        for first in 0..axes.len() {
            for one in moves_of(first) {
                table.add(
                    vec![one],
                    cell,
                    unit,
                    at(&[one])?
                        .iter()
                        .zip(&base)
                        .map(|(moved, base)| moved - base)
                        .collect(),
                );
            }
            for second in 0..first {
                let pairs =
                    moves_of(first).flat_map(|one| moves_of(second).map(move |other| (one, other)));
                // Two that do not meet at their farthest nodes are taken to meet nowhere.
                for (tried, (one, other)) in pairs.rev().enumerate() {
                    let (both, a, b) = (at(&[one, other])?, at(&[one])?, at(&[other])?);
                    let beyond = (0..base.len())
                        .map(|index| both[index] - a[index] - b[index] + base[index]);
                    if !table.add(vec![one, other], cell, unit, beyond.collect()) && tried == 0 {
                        break;
                    }
                }
            }
        }
        Ok(table)
    }

    /// Gives the colour at a place in the frame.
    pub fn at(&self, constants: &[f32]) -> impl Fn(usize) -> Vec3 + use<'_> {
        let weights: Vec<_> = self
            .axes
            .iter()
            .zip(constants)
            .map(|(axis, value)| axis.weights(*value))
            .collect();
        let weight = |&(axis, node): &(usize, usize)| {
            weights
                .get(axis)
                .and_then(|weights| weights.get(node))
                .copied()
                .unwrap_or(0.0)
        };
        let terms = self.terms.iter().map(|term| {
            (
                term,
                term.moves.iter().map(weight).product::<f32>() / term.unit,
            )
        });
        let terms: Vec<_> = terms.filter(|(_, weight)| *weight != 0.0).collect();
        move |index| {
            let part = |&(term, weight): &(&Term, f32)| {
                let [red, green, blue, _] = term
                    .planes
                    .values
                    .get(cell_of(index, self.width, term.cell))
                    .copied()
                    .unwrap_or_default();
                weight * Vec3::new(red.into(), green.into(), blue.into())
            };
            terms.iter().map(part).sum()
        }
    }

    /// False if it is zero everywhere, and so is left out.
    fn add(&mut self, moves: Vec<(usize, usize)>, cell: u32, unit: f32, colors: Vec<Vec3>) -> bool {
        let values: Vec<_> = colors
            .iter()
            .map(|color| {
                (*color * unit)
                    .round()
                    .extend(0.0)
                    .to_array()
                    .map(|value| value as i16)
            })
            .collect();
        let matters = values.iter().any(|value| *value != [0; 4]);
        let planes = Planes {
            size: [self.width.div_ceil(cell); 2],
            values,
        };
        self.terms.extend(matters.then_some(Term {
            moves,
            cell,
            unit,
            planes,
        }));
        matters
    }
}

#[inline]
fn cell_of(index: usize, side: u32, cell: u32) -> usize {
    match cell {
        0 | 1 => index,
        _ => {
            (index as u32 / side / cell * side.div_ceil(cell) + index as u32 % side / cell) as usize
        }
    }
}

/// The mean of each.
fn in_cells(colors: &[Vec3], side: u32, cell: u32) -> Vec<Vec3> {
    let mut sums = vec![(Vec3::ZERO, 0.0); side.div_ceil(cell).pow(2) as usize];
    for (index, color) in colors.iter().enumerate() {
        let (sum, count) = &mut sums[cell_of(index, side, cell)];
        (*sum, *count) = (*sum + color, *count + 1.0);
    }
    sums.into_iter().map(|(sum, count)| sum / count).collect()
}
