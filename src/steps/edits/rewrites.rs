//! Edits of an expression: its operator, order, brackets and components, and parts too few or too many.

use super::list::Lister;
use super::{Slip, Term};
use crate::evaluate::Function::{self, *};
use crate::evaluate::{Node, Operation, Shape, VariableKind, cell};

/// Functions that are mistaken for each other.
const FAMILIES: [(&[Function], Slip, i32); 14] = [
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
    (&[Add, Min, Max], Slip::Operator, 18),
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
            self.regroupings(function);
        }
        match &node.operation {
            Operation::Apply(_) | Operation::MatrixProduct { .. } | Operation::Sample(_) => {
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
                            [Term::Itself, Term::Number(vec![cell(step)], Shape::INT)],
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
            Length if self.source(0).result.len > 2 => {
                let len = self.source(0).result.len;
                for dropped in 0..len {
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

    /// Another operator in a run of them, after which the operands bind differently.
    fn regroupings(&mut self, outer: Function) {
        let Some(inner) = self
            .source(0)
            .function()
            .filter(|inner| ARITHMETIC.contains(inner) && ARITHMETIC.contains(&outer))
        else {
            return;
        };
        let ([a, b], c) = (
            [0, 1].map(|at| Term::Operand(vec![0, at])),
            Term::operand(1),
        );
        let is_sum = |function: Function| matches!(function, Add | Subtract);
        match (is_sum(inner), is_sum(outer)) {
            // `a + b * c` for `a + b + c`, and for `a * b * c`.
            (true, true) => self.offer(
                Slip::Operator,
                12,
                Term::apply(inner, [a.clone(), Term::apply(Multiply, [b.clone(), c])]),
            ),
            (false, false) => self.offer(
                Slip::Operator,
                12,
                Term::apply(Add, [a.clone(), Term::apply(outer, [b.clone(), c])]),
            ),
            _ => {}
        }
        // `a + d * (e + c)` for `a + d * e + c`.
        if is_sum(inner)
            && is_sum(outer)
            && self.program.nodes[self.source(0).sources[1]].function() == Some(Multiply)
        {
            let [d, e] = [0, 1].map(|at| Term::Operand(vec![0, 1, at]));
            let sum = Term::apply(outer, [e, Term::operand(1)]);
            let whole = Term::apply(inner, [a.clone(), Term::apply(Multiply, [d, sum])]);
            self.offer(Slip::Brackets, 12, whole);
        }
        // `a + (b + c) * d` for `a + b + c * d`.
        if let Some(product @ (Multiply | Divide)) = self
            .source(1)
            .function()
            .filter(|_| is_sum(inner) && is_sum(outer))
        {
            let [c, d] = [0, 1].map(|at| Term::Operand(vec![1, at]));
            self.offer(
                Slip::Brackets,
                12,
                Term::apply(
                    inner,
                    [a, Term::apply(product, [Term::apply(outer, [b, c]), d])],
                ),
            );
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
}
