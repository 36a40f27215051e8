//! Edits of an expression: its operator, order, brackets and components, and parts too few or too many.

use super::list::Lister;
use super::{Slip, Term};
use crate::evaluate::Function::{self, *};
use crate::evaluate::{Node, Operation, Shape, VariableKind};

/// Functions that are mistaken for each other.
const FAMILIES: [(&[Function], Slip, i32); 13] = [
    (&[Add, Subtract], Slip::Sign, 10),
    (&[Add, Subtract, Multiply, Divide], Slip::Operator, 12),
    (
        &[IntAdd, IntSubtract, IntMultiply, IntDivide, IntMod],
        Slip::Operator,
        12,
    ),
    (
        &[Less, LessOrEqual, Greater, GreaterOrEqual, Equal, NotEqual],
        Slip::Condition,
        11,
    ),
    (
        &[
            IntLess,
            IntLessOrEqual,
            IntGreater,
            IntGreaterOrEqual,
            IntEqual,
            IntNotEqual,
        ],
        Slip::Condition,
        9,
    ),
    (&[And, Or], Slip::Condition, 11),
    (&[Min, Max], Slip::Function, 11),
    (&[Sin, Cos, Tan, Asin, Acos, Atan], Slip::Function, 12),
    (
        &[Exp, Exp2, Log, Log2, Sqrt, InverseSqrt],
        Slip::Function,
        13,
    ),
    (
        &[Floor, Ceil, Round, Fract, Abs, Sign, Radians, Degrees],
        Slip::Function,
        13,
    ),
    (&[DFdx, DFdy, Fwidth], Slip::Function, 11),
    (&[Dot, Distance], Slip::Function, 15),
    (&[Pow, Multiply], Slip::Function, 19),
];
const ARITHMETIC: [Function; 4] = [Add, Subtract, Multiply, Divide];

impl Lister<'_> {
    pub(super) fn rewrites(&mut self) {
        let node = self.node;
        if let Some(function) = node.function() {
            self.siblings(function);
            self.brackets(function);
        }
        match &node.operation {
            Operation::Apply(_) | Operation::MatrixProduct { .. } | Operation::Sample { .. } => {
                self.order_and_extras()
            }
            Operation::Pick(picks) => self.components(picks),
            _ => {}
        }
        // An operand that is a number or a name is also wrapped where its operator is.
        let is_argument = |user: &Node| {
            user.place().is_some_and(|place| {
                self.program.variables[place.variable].kind == VariableKind::Temporary
            })
        };
        let depth = match (&node.operation, self.user) {
            (Operation::Constant(_), _) => return,
            (_, Some(user))
                if matches!(user.operation, Operation::Store(_)) && !is_argument(user) =>
            {
                0
            }
            (Operation::Load(_), _) => 4,
            _ => 2,
        };
        match node.shape {
            Shape::FLOAT if node.result.len > 0 => self.wrappings(depth),
            Shape::Matrix { .. } => self.matrix_forms(depth),
            Shape::INT if node.result.len == 1 => {
                for step in [1, -1] {
                    self.offer(
                        Slip::Missing,
                        15 + depth,
                        Term::apply(
                            IntAdd,
                            [
                                Term::Itself,
                                Term::Number(vec![crate::evaluate::cell(step)], Shape::INT),
                            ],
                        ),
                    );
                }
            }
            _ => {}
        }
    }

    fn operands(&self) -> Vec<Term> {
        (0..self.node.sources.len()).map(Term::operand).collect()
    }

    fn source(&self, at: usize) -> &Node {
        &self.program.nodes[self.node.sources[at]]
    }

    fn siblings(&mut self, function: Function) {
        let mut offered = vec![function];
        for (family, slip, cost) in FAMILIES
            .into_iter()
            .filter(|(family, ..)| family.contains(&function))
        {
            for other in family
                .iter()
                .filter(|other| !offered.contains(other))
                .copied()
                .collect::<Vec<_>>()
            {
                offered.push(other);
                self.offer(slip, cost, Term::Apply(other, self.operands()));
            }
        }
        let [a, b, c] = [0, 1, 2].map(Term::operand);
        match function {
            SmoothStep => {
                let ramp = Term::apply(
                    Divide,
                    [
                        Term::apply(Subtract, [c.clone(), a.clone()]),
                        Term::apply(Subtract, [b.clone(), a.clone()]),
                    ],
                );
                self.offer(
                    Slip::Function,
                    14,
                    Term::apply(Clamp, [ramp, Term::float(0.0), Term::float(1.0)]),
                );
                self.offer(Slip::Function, 15, Term::apply(Step, [a, c]));
            }
            Abs => self.offer(Slip::Function, 11, Term::apply(Max, [a, Term::float(0.0)])),
            Max => self.offer(Slip::Function, 15, Term::apply(Abs, [a])),
            // The whole numbers' fraction is lost before they become a float.
            ToFloat if self.source(0).function() == Some(IntDivide) => {
                self.offer(
                    Slip::Operator,
                    9,
                    Term::Apply(
                        Divide,
                        [0, 1]
                            .map(|at| Term::apply(ToFloat, [Term::Operand(vec![0, at])]))
                            .into(),
                    ),
                );
            }
            Length | Normalize if self.source(0).result.len > 2 => {
                let len = self.source(0).result.len;
                for dropped in (0..len).filter(|_| function == Length) {
                    self.offer(
                        Slip::Component,
                        15,
                        Term::apply(
                            Length,
                            [a.clone().swizzled((0..len).filter(|at| *at != dropped))],
                        ),
                    );
                }
            }
            // The mean of two unit vectors is not unit.
            Multiply | Divide if self.node.result.len > 1 => {
                self.offer(Slip::Length, 14, Term::apply(Normalize, [a]))
            }
            _ => {}
        }
    }

    fn order_and_extras(&mut self) {
        let (node, operands) = (self.node, self.operands());
        let commutes = matches!(
            node.function(),
            Some(Add | Multiply | Dot | Min | Max | Distance | And | Or | IntAdd | IntMultiply)
        );
        for (a, b) in (0..operands.len())
            .flat_map(|b| (0..b).map(move |a| (a, b)))
            .filter(|_| !commutes)
        {
            if self.source(a).shape == self.source(b).shape
                || matches!(node.operation, Operation::MatrixProduct { .. })
            {
                let mut swapped = operands.clone();
                swapped.swap(a, b);
                self.offer(Slip::Order, 10, Term::Again(swapped));
            }
        }
        for (at, operand) in operands.iter().enumerate() {
            let is_sign = node.function() == Some(Negate);
            self.offer(
                if is_sign { Slip::Sign } else { Slip::Extra },
                if is_sign { 9 } else { 13 + at as i32 / 2 },
                operand.clone(),
            );
        }
        if let Operation::MatrixProduct { .. } = node.operation {
            let product = |left, right| Term::Product(Box::new(left), Box::new(right));
            let [(a, b), (c, d)] =
                [0, 1].map(|at| (Term::Operand(vec![at, 0]), Term::Operand(vec![at, 1])));
            let is_product = [0, 1]
                .map(|at| matches!(self.source(at).operation, Operation::MatrixProduct { .. }));
            if is_product[1] {
                self.offer(Slip::Order, 11, product(c, product(operands[0].clone(), d)));
            }
            if is_product[0] {
                self.offer(Slip::Order, 13, product(a, product(operands[1].clone(), b)));
            }
        }
    }

    /// `(a . b) * c` for `a . (b * c)` and the like, and an operation moved across a function.
    fn brackets(&mut self, outer: Function) {
        for side in 0..self.node.sources.len().min(2) {
            let Some(inner) = self.source(side).function() else {
                continue;
            };
            let inners: Vec<_> = (0..self.source(side).sources.len())
                .map(|at| Term::Operand(vec![side, at]))
                .collect();
            let both_arithmetic = ARITHMETIC.contains(&outer) && ARITHMETIC.contains(&inner);
            if !ARITHMETIC.contains(&outer) && !ARITHMETIC.contains(&inner) {
                continue;
            }
            // The outer operation takes one operand of the inner one, which then takes that result.
            for at in 0..inners.len().min(2) {
                let (mut moved, mut operands) = (inners.clone(), self.operands());
                operands[side] = inners[at].clone();
                moved[at] = Term::Apply(outer, operands);
                let is_adjacent = at + side == 1;
                self.offer(
                    Slip::Brackets,
                    if both_arithmetic && is_adjacent {
                        11
                    } else {
                        15
                    },
                    Term::Apply(inner, moved),
                );
            }
            // `a + b + c / 3` for `(a + b + c) / 3` is the case above. This is `x * a + b + c`.
            if both_arithmetic
                && let Some(deeper) = self.program.nodes[self.source(side).sources[0]]
                    .function()
                    .filter(|deeper| ARITHMETIC.contains(deeper))
                && side == 0
            {
                let rest = Term::apply(
                    outer,
                    [
                        Term::apply(inner, [Term::Operand(vec![0, 0, 1]), inners[1].clone()]),
                        Term::operand(1),
                    ],
                );
                self.offer(
                    Slip::Brackets,
                    14,
                    Term::apply(deeper, [Term::Operand(vec![0, 0, 0]), rest]),
                );
            }
        }
    }

    fn components(&mut self, picks: &[(usize, u32)]) {
        let (operands, len) = (self.operands(), picks.len());
        if len > 4 {
            // A transpose too many.
            return self.offer(Slip::Matrix, 11, Term::operand(0));
        }
        let is_swizzle = self
            .node
            .sources
            .iter()
            .all(|source| *source == self.node.sources[0]);
        let width = self.source(0).result.len.min(4);
        if is_swizzle && width > 1 {
            let is_plain = |order: &[u32]| {
                order
                    .iter()
                    .zip(0..)
                    .all(|(component, at)| *component == at)
            };
            for number in 0..width.pow(len as u32) {
                let order: Vec<_> = (0..len as u32)
                    .map(|at| number / width.pow(at) % width)
                    .collect();
                let changed = order
                    .iter()
                    .zip(picks)
                    .filter(|(new, (_, old))| *new != old)
                    .count();
                let is_distinct = (0..len).all(|at| !order[..at].contains(&order[at]));
                if changed == 1 || changed == 2 && is_distinct || changed > 0 && is_plain(&order) {
                    self.offer(
                        Slip::Component,
                        if is_plain(&order) {
                            10
                        } else if is_distinct {
                            12
                        } else {
                            16
                        },
                        Term::operand(0).swizzled(order),
                    );
                }
            }
        } else {
            for (a, b) in (0..len)
                .flat_map(|b| (0..b).map(move |a| (a, b)))
                .filter(|(a, b)| picks[*a] != picks[*b])
            {
                let mut swapped = picks.to_vec();
                swapped.swap(a, b);
                self.offer(Slip::Order, 12, Term::Pick(operands.clone(), swapped));
            }
        }
    }

    fn matrix_forms(&mut self, depth: i32) {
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

    /// Of the places that mend a picture alike, the one that names the value is the one to show.
    fn wrappings(&mut self, depth: i32) {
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
