//! Changes to calls: another function, arguments in another order, a call dropped.

use super::Slip;
use super::list::List;
use crate::shader::syntax::{Access, Base, Expr, ExprId, ExprKind, Function, hole};

/// Functions that are taken for each other.
const SIBLINGS: [&str; 14] = [
    "sin cos tan",
    "asin acos atan",
    "sin asin",
    "cos acos",
    "min max",
    "dFdx dFdy fwidth",
    "dFdxFine dFdyFine fwidthFine",
    "dFdxCoarse dFdyCoarse fwidthCoarse",
    "exp exp2 log log2",
    "sqrt inversesqrt",
    "floor ceil round fract",
    "radians degrees",
    "transpose inverse",
    "clamp smoothstep mix",
];

/// A call, what may have been meant with `#` and `%` for its arguments, and the cost.
const REPHRASINGS: [(&str, &str, i32); 10] = [
    ("length", "dot(#, #)", 15),
    ("distance", "dot(# - %, # - %)", 17),
    ("dot", "distance(#, %)", 19),
    ("dot", "cross(#, %)", 17),
    ("cross", "dot(#, %)", 17),
    ("dot", "# * %", 21),
    ("pow", "# * %", 21),
    ("abs", "max(#, 0.0)", 10),
    ("abs", "clamp(#, 0.0, 1.0)", 13),
    ("any", "all(#)", 13),
];

impl<'l, 'a> List<'l, 'a> {
    pub fn calls(&mut self, id: ExprId) {
        let expr = self.expr(id);
        if matches!(
            expr.form,
            ExprKind::Builtin | ExprKind::Call(_) | ExprKind::Constructor
        ) {
            self.reorder(id);
            if expr.form != ExprKind::Constructor {
                self.rename(id);
                self.unwrap(id);
            }
        }
        let is_value = !matches!(
            expr.form,
            ExprKind::Assign | ExprKind::Increment | ExprKind::Comma
        );
        let is_bracketed = self
            .tree
            .parent(id)
            .is_some_and(|parent| parent.form == ExprKind::Group);
        if is_value && !is_bracketed && expr.access == Access::Read && expr.ty.base == Base::Float {
            self.wrap(id);
        }
    }

    /// The functions that are complete before an expression, so that calling one is no recursion.
    pub(super) fn callable(&self, id: ExprId) -> impl Iterator<Item = &'l Function> + use<'l, 'a> {
        let (tree, at) = (self.tree, self.expr(id).span.start);
        let ends_before = move |body: usize| tree.statements[body].span.end <= at;
        tree.symbols
            .functions
            .iter()
            .filter(move |function| function.body.is_some_and(ends_before))
    }

    fn reorder(&mut self, id: ExprId) {
        let call = self.expr(id);
        if matches!(&*call.word, "dot" | "min" | "max" | "distance")
            && call.form == ExprKind::Builtin
        {
            return;
        }
        let arguments = &call.operands[..call.operands.len().min(9)];
        for (place, &second) in arguments.iter().enumerate() {
            for &first in &arguments[..place] {
                let swap = |child| {
                    hole(if child == first {
                        second
                    } else if child == second {
                        first
                    } else {
                        child
                    })
                };
                // Two names are mixed up more easily than two longer expressions.
                let are_names = [first, second]
                    .iter()
                    .all(|&id| self.tree.variable_of(id).is_some());
                let is_list = call.form == ExprKind::Constructor;
                let price = Slip::Order.costs(10 + i32::from(!are_names) + i32::from(is_list));
                if matches!(call.form, ExprKind::Call(_)) {
                    // The call itself is made once, since it may be slow or have effects.
                    self.offer_together(vec![(first, hole(second)), (second, hole(first))], price);
                } else if self.tree.text(&self.expr(first).span)
                    != self.tree.text(&self.expr(second).span)
                {
                    self.offer(id, self.tree.splice(id, &mut |child| swap(child)), price);
                }
            }
        }
        if let (ExprKind::Builtin | ExprKind::Constructor, &[a, b, c]) = (call.form, arguments) {
            for turned in [[b, c, a], [c, a, b]] {
                self.offer(
                    id,
                    format!("{}({})", call.word, turned.map(hole).join(", ")),
                    Slip::Order.costs(if call.form == ExprKind::Builtin {
                        13
                    } else {
                        16
                    }),
                );
            }
        }
        if call.form == ExprKind::Constructor && call.ty.is_matrix() && arguments.len() == 1 {
            self.offer(
                id,
                format!("mat4(mat3({}))", hole(arguments[0])),
                Slip::Matrix.costs(22),
            );
        }
    }

    fn rename(&mut self, id: ExprId) {
        let call = self.expr(id);
        let arguments = call
            .operands
            .iter()
            .map(|&argument| hole(argument))
            .collect::<Vec<_>>()
            .join(", ");
        let families = SIBLINGS
            .iter()
            .filter(|family| family.split(' ').any(|name| name == call.word));
        let mut others: Vec<_> = families
            .flat_map(|family| family.split(' '))
            .map(|name| (name, 10))
            .collect();
        if let ExprKind::Call(called) = call.form {
            let parameters = &self.tree.symbols.functions[called].parameters;
            let same = self
                .callable(id)
                .filter(|function| function.parameters == *parameters);
            others.extend(same.map(|function| (&*function.name, 13)));
        }
        for (name, cost) in others.into_iter().filter(|(name, _)| *name != call.word) {
            self.offer(
                id,
                format!("{name}({arguments})"),
                Slip::Function.costs(cost),
            );
            if call.form == ExprKind::Builtin {
                self.exchange_throughout(id, name);
            }
        }
        for (_, template, cost) in REPHRASINGS.iter().filter(|(name, ..)| *name == call.word) {
            let argument = |place: usize| {
                call.operands
                    .get(place)
                    .map(|&id| self.tight(id))
                    .unwrap_or_default()
            };
            let template = template
                .replace('#', &argument(0))
                .replace('%', &argument(1));
            self.offer(id, template, Slip::Function.costs(*cost));
        }
    }

    /// Exchanges two functions wherever one whole expression calls them, as in a rotation.
    fn exchange_throughout(&mut self, id: ExprId, other: &str) {
        let (tree, own) = (self.tree, &*self.expr(id).word);
        let whole = tree.ancestry(id).last();
        let exchanged = |(place, call): (ExprId, &Expr)| {
            let name = [(own, other), (other, own)]
                .into_iter()
                .find(|(from, _)| call.word == *from)?
                .1;
            let arguments: Vec<_> = call.operands.iter().copied().map(hole).collect();
            (call.form == ExprKind::Builtin && tree.ancestry(place).last() == whole)
                .then(|| (place, format!("{name}({})", arguments.join(", "))))
        };
        let templates: Vec<_> = tree
            .exprs
            .iter()
            .enumerate()
            .filter_map(exchanged)
            .collect();
        if templates.len() > 1 && templates[0].0 == id {
            self.offer_together(templates, Slip::Function.costs(13));
        }
    }

    fn unwrap(&mut self, id: ExprId) {
        let call = self.expr(id);
        let is_bound = |&argument: &ExprId| {
            let argument = self.expr(argument);
            argument.value.is_some()
                || argument.form == ExprKind::Constructor
                    && argument
                        .operands
                        .iter()
                        .all(|&id| self.expr(id).value.is_some())
        };
        let has_bound = call.operands.iter().any(is_bound);
        let kept: Vec<_> = call
            .operands
            .iter()
            .filter(|id| !is_bound(id) || call.operands.len() == 1)
            .copied()
            .collect();
        for argument in kept
            .into_iter()
            .filter(|&argument| call.ty == self.tree.exprs[argument].ty)
        {
            let price = match &*call.word {
                "normalize" => Slip::Length.costs(13).mutant_if(true),
                "clamp" | "min" | "max" => {
                    let clamps = if call.word == "clamp" {
                        argument == call.operands[0]
                    } else {
                        has_bound
                    };
                    Slip::Extra.costs(16).mutant_if(clamps)
                }
                "transpose" | "inverse" => Slip::Matrix.costs(11),
                _ => Slip::Extra.costs(15),
            };
            self.offer(id, hole(argument), price);
        }
    }
}
