//! Edits that add what may have been left out around a value.

use super::list::Lister;
use super::{Slip, Term};
use crate::evaluate::Function::*;
use crate::evaluate::Shape;

impl Lister<'_> {
    pub(super) fn matrix_forms(&mut self, depth: i32) {
        let (inverse, transposed) = (Term::apply(Inverse, [Term::Itself]), |term| {
            Term::Transposed(Box::new(term))
        });
        for form in [
            transposed(Term::Itself),
            transposed(inverse.clone()),
            inverse,
        ] {
            self.offer(Slip::Matrix, 12 + depth / 2, form);
        }
        for name in self
            .names
            .clone()
            .into_iter()
            .filter(|name| name.shape == self.node.shape)
        {
            let (ours, theirs) = (Box::new(Term::Itself), Box::new(name.term));
            self.offer(
                Slip::Missing,
                16 + depth - name.discount,
                Term::Product(theirs.clone(), ours.clone()),
            );
            self.offer(
                Slip::Missing,
                17 + depth - name.discount,
                Term::Product(ours, theirs),
            );
        }
    }

    /// `depth` adds to each cost: of the places that mend a picture alike, the one that names the value
    /// is the one to show.
    pub(super) fn wrappings(&mut self, depth: i32) {
        let (node, len, it) = (self.node, self.node.result.len, || Term::Itself);
        let with = |function, number| Term::apply(function, [it(), Term::float(number)]);
        let rare = if len > 1 { 4 } else { 0 };
        let is_cosine = node.function() == Some(Dot);
        let mut all = vec![
            (Slip::Sign, 11, Term::apply(Negate, [it()])),
            (
                Slip::Range,
                if is_cosine { 7 } else { 14 + rare },
                with(Max, 0.0),
            ),
            (
                Slip::Range,
                15 + rare,
                Term::apply(Clamp, [it(), Term::float(0.0), Term::float(1.0)]),
            ),
            (Slip::Range, 14 + rare, with(Min, 1.0)),
            (Slip::Range, 15 + rare, Term::apply(Abs, [it()])),
            (
                Slip::Missing,
                16 + rare,
                Term::apply(Subtract, [Term::float(1.0), it()]),
            ),
            (
                Slip::Missing,
                17,
                Term::apply(Fma, [it(), Term::float(2.0), Term::float(-1.0)]),
            ),
            (
                Slip::Missing,
                18,
                Term::apply(Fma, [it(), Term::float(0.5), Term::float(0.5)]),
            ),
            (
                Slip::Missing,
                19 + rare,
                Term::apply(Multiply, [it(), it()]),
            ),
            (Slip::Missing, 20 + rare, Term::apply(Sqrt, [it()])),
        ];
        if len == 1 {
            all.extend(
                [(Radians, 18), (Sin, 22), (Cos, 22), (Acos, 22), (Exp, 24)]
                    .map(|(function, cost)| (Slip::Missing, cost, Term::apply(function, [it()]))),
            );
            all.push((
                Slip::Missing,
                22,
                Term::apply(Divide, [Term::float(1.0), it()]),
            ));
        } else {
            all.extend(
                (node.function() != Some(Normalize))
                    .then(|| (Slip::Length, 9, Term::apply(Normalize, [it()]))),
            );
            let flip = |axis: u32| {
                Term::Number(
                    (0..len)
                        .map(|at| if at == axis { -1.0 } else { 1.0 })
                        .collect(),
                    Shape::FLOAT,
                )
            };
            all.extend(
                (0..len.min(3))
                    .map(|axis| (Slip::Sign, 21, Term::apply(Multiply, [it(), flip(axis)]))),
            );
            all.extend((len == 3).then(|| (Slip::Component, 20, it().swizzled([0, 2, 1]))));
        }
        for &number in self.numbers.floats.iter().filter(|_| depth < 4) {
            all.extend(
                [(Multiply, 19), (Add, 20), (Divide, 22), (Pow, 23)]
                    .map(|(function, cost)| (Slip::Missing, cost, with(function, number))),
            );
        }
        for name in &self.names {
            let term = match (name.shape, name.len) {
                (Shape::FLOAT, other) if other == 1 || other == len => name.term.clone(),
                (Shape::FLOAT, 4) if len == 3 => name.term.clone().swizzled(0..3),
                (Shape::FLOAT, 3) if len == 2 => {
                    all.push((
                        Slip::Missing,
                        19,
                        Term::apply(Divide, [it(), name.term.clone().swizzled([2])]),
                    ));
                    continue;
                }
                (Shape::Matrix { rows }, _) if len > 2 && rows >= len => {
                    let matrix = if rows == len {
                        name.term.clone()
                    } else {
                        name.term.clone().swizzled([0, 1, 2, 4, 5, 6, 8, 9, 10])
                    };
                    all.push((
                        Slip::Missing,
                        17 - name.discount,
                        Term::Product(Box::new(matrix), Box::new(it())),
                    ));
                    continue;
                }
                _ => continue,
            };
            for (function, cost) in [(Multiply, 18), (Add, 20), (Subtract, 19), (Divide, 24)] {
                all.push((
                    Slip::Missing,
                    cost - name.discount,
                    Term::apply(function, [it(), term.clone()]),
                ));
            }
        }
        all.into_iter()
            .for_each(|(slip, cost, term)| self.offer(slip, cost + depth, term));
    }
}
