//! Edits of a number that is written out.

use std::collections::HashSet;

use super::list::Lister;
use super::{Slip, Term};
use crate::evaluate::{Operation, Shape, cell, int};
use crate::shader::spirv::Scalar;
use crate::steps::trace::Answer;

/// The numbers that the solution uses.
pub struct Numbers {
    pub floats: Vec<f32>,
    pub ints: Vec<i32>,
}

impl Numbers {
    pub fn of(solution: &Answer) -> Numbers {
        let mut numbers = Numbers {
            floats: Vec::new(),
            ints: Vec::new(),
        };
        for site in solution
            .sites()
            .filter(|site| solution.is_own_line(site.stage, solution.node(*site).line))
        {
            match (&solution.node(site).operation, solution.node(site).shape) {
                (Operation::Constant(values), Shape::FLOAT) => numbers
                    .floats
                    .extend(values.iter().map(|value| value.abs())),
                (Operation::Constant(values), Shape::INT) => {
                    numbers.ints.extend(values.iter().map(|value| int(*value)))
                }
                _ => {}
            }
        }
        numbers.floats.sort_by(f32::total_cmp);
        numbers.floats.dedup();
        numbers.floats.retain(|number| ![0.0, 1.0].contains(number));
        numbers.ints.sort_unstable();
        numbers.ints.dedup();
        numbers
    }
}

impl Lister<'_> {
    pub(super) fn numbers(&mut self) {
        let (Operation::Constant(values), shape) = (&self.node.operation, self.node.shape) else {
            return;
        };
        let is_even = values
            .iter()
            .all(|value| value.to_bits() == values[0].to_bits());
        let places = is_even.then_some(None).into_iter().chain(
            (0..values.len())
                .filter(|_| (2..=4).contains(&values.len()))
                .map(Some),
        );
        for place in places {
            let old = values[place.unwrap_or(0)];
            let news: Vec<(f32, i32)> = match shape {
                Shape::BOOL => vec![(1.0 - old, 12)],
                Shape::Vector(Scalar::Int | Scalar::Uint) => {
                    let near = [1, -1, 2, -2]
                        .map(|step| (cell(int(old).wrapping_add(step)), 8 + 2 * step.abs()));
                    let far = [
                        (cell(int(old).wrapping_mul(10)), 13),
                        (cell(int(old).wrapping_mul(2)), 14),
                        (cell(int(old) / 2), 15),
                        (cell(0), 13),
                    ];
                    near.into_iter()
                        .chain(self.numbers.ints.iter().map(|number| (cell(*number), 10)))
                        .chain(far)
                        .collect()
                }
                _ => {
                    // A number that the solution has too is seldom the wrong one.
                    let trust = 2 * i32::from(
                        self.numbers.floats.contains(&old.abs())
                            && ![0.0, 1.0].contains(&old.abs()),
                    );
                    let stated = self
                        .numbers
                        .floats
                        .iter()
                        .map(|number| (number.copysign(old), 10));
                    let simple = [
                        (0.0, 10),
                        (1.0, 10),
                        (-old, 11),
                        (0.5, 13),
                        (2.0, 13),
                        (old * 10.0, 13),
                        (old / 10.0, 13),
                        (old * 2.0, 14),
                        (old / 2.0, 14),
                        (old.recip(), 15),
                        (old.to_radians(), 14),
                        (1.0 - old, 17),
                    ];
                    stated
                        .chain(simple)
                        .map(|(number, cost)| (number, cost + trust))
                        .collect()
                }
            };
            let mut tried = HashSet::from([old.to_bits()]);
            for (new, cost) in news
                .into_iter()
                .filter(|(new, _)| tried.insert(new.to_bits()))
            {
                let changed = (0..values.len()).map(|at| {
                    if place.is_none_or(|place| place == at) {
                        new
                    } else {
                        values[at]
                    }
                });
                self.offer(
                    Slip::Constant,
                    cost + i32::from(is_even && place.is_some()),
                    Term::Number(changed.collect(), shape),
                );
            }
        }
        for (a, b) in (0..values.len().min(4))
            .flat_map(|b| (0..b).map(move |a| (a, b)))
            .filter(|(a, b)| values[*a] != values[*b])
        {
            let mut swapped = values.clone();
            swapped.swap(a, b);
            self.offer(Slip::Order, 13, Term::Number(swapped, shape));
        }
    }
}
