//! Changes to sums and products: signs, operators, order, brackets, and terms too many.

use super::Slip;
use super::chain::{Link, MAX_LINKS, adds, joined};
use super::list::List;
use crate::shader::syntax::{Access, Base, ExprId, ExprKind, hole};

impl List<'_, '_> {
    pub fn arithmetic(&mut self, id: ExprId) {
        let (expr, parent) = (self.expr(id), self.tree.parent(id));
        if !expr.ty.is_numeric()
            || expr.access != Access::Read
            || matches!(expr.form, ExprKind::Assign | ExprKind::Increment)
        {
            return;
        }
        if expr.is_arithmetic() {
            self.operator(id);
        } else if expr.form == ExprKind::Unary {
            self.offer(id, hole(expr.operands[0]), Slip::Sign.costs(10));
        }
        if parent.is_some_and(|parent| parent.is_arithmetic() || parent.form == ExprKind::Unary) {
            return;
        }
        let chain = self.chain(id);
        if chain.len() <= MAX_LINKS {
            self.regroup(id, &chain);
            self.move_call_brackets(id, &chain);
            self.shorten(id, &chain);
            self.lengthen(id, &chain);
        }
    }

    fn operator(&mut self, id: ExprId) {
        let expr = self.expr(id);
        let [left, right] = expr.operands[..] else {
            return;
        };
        let (a, b, at) = (hole(left), hole(right), self.expr(right).span.start);
        let (opposite, slip) = match &*expr.word {
            "+" => ("-", Slip::Sign),
            "-" => ("+", Slip::Sign),
            "*" => ("/", Slip::Operator),
            _ => ("*", Slip::Operator),
        };
        self.offer_at(
            at,
            id,
            format!("{a} {opposite} {b}"),
            slip.costs(11).mutant_if(true),
            None,
        );
        let has_matrix = self.expr(left).ty.is_matrix() && self.expr(right).ty.rows > 1
            || self.expr(right).ty.is_matrix() && self.expr(left).ty.rows > 1;
        if matches!(&*expr.word, "-" | "/") || has_matrix {
            let swapped = format!(
                "{b} {} {}",
                expr.word,
                self.bound(left, expr.precedence() + 1)
            );
            self.offer_at(at, id, swapped, Slip::Order.costs(9), None);
        }
        if expr.word == "/" && expr.ty.base == Base::Int {
            self.offer(
                id,
                format!("float({a}) / {b}"),
                Slip::IntegerDivision.costs(7),
            );
        }
        let functions = match &*expr.word {
            "*" => &["dot", "cross", "pow"][..],
            "+" if expr.ty.rows == 1 => &["min", "max"],
            _ => &[],
        };
        if self.expr(left).ty == self.expr(right).ty {
            for function in functions {
                self.offer_at(
                    at,
                    id,
                    format!("{function}({a}, {b})"),
                    Slip::Operator.costs(21),
                    None,
                );
            }
        }
    }

    /// Edits after which the operands bind differently.
    fn regroup(&mut self, id: ExprId, chain: &[Link]) {
        for place in 1..chain.len() {
            let others = if adds(&chain[place]) {
                [("*", 14), ("/", 21)]
            } else {
                [("+", 14), ("-", 20)]
            };
            for (operator, cost) in others {
                let mut other = chain.to_vec();
                other[place].operator = operator;
                self.offer_chain(id, chain[place].id, &other, Slip::Operator.costs(cost));
            }
        }
        self.reorder_links(id, chain);
        self.add_brackets(id, chain, 12);
        for (place, link) in chain.iter().enumerate() {
            let group = self.expr(link.id);
            if group.form == ExprKind::Group
                && self.expr(group.operands[0]).is_arithmetic()
                && chain.len() > 1
            {
                let mut inner = self.chain(group.operands[0]);
                inner[0].operator = link.operator;
                let opened = [&chain[..place], &inner, &chain[place + 1..]].concat();
                self.offer_chain(id, link.id, &opened, Slip::Brackets.costs(14));
                if opened.len() <= MAX_LINKS {
                    self.add_brackets(id, &opened, 19);
                    // Brackets in a product change nothing, so its order can cross them.
                    if opened[1..].iter().all(|link| link.operator == "*") {
                        self.reorder_links(id, &opened);
                    }
                }
            }
        }
    }

    fn reorder_links(&mut self, id: ExprId, chain: &[Link]) {
        for place in 1..chain.len() {
            for earlier in 0..place {
                let between = &chain[earlier..=place];
                let matters = between.iter().any(|link| {
                    !matches!(link.operator, "" | "*") || self.expr(link.id).ty.is_matrix()
                });
                let mut other = chain.to_vec();
                (other[earlier].text, other[place].text) =
                    (chain[place].text.clone(), chain[earlier].text.clone());
                if matters && chain.len() > 2 {
                    let is_product = between.iter().all(|link| self.expr(link.id).ty.is_matrix());
                    self.offer_chain(
                        id,
                        chain[place].id,
                        &other,
                        Slip::Order.costs(if is_product { 10 } else { 20 }),
                    );
                }
            }
        }
        if chain.len() > 2 && chain.iter().any(|link| self.expr(link.id).ty.is_matrix()) {
            let reversed = chain.iter().zip(chain.iter().rev());
            let other: Vec<_> = reversed
                .map(|(link, from)| Link {
                    text: from.text.clone(),
                    ..link.clone()
                })
                .collect();
            self.offer_chain(id, id, &other, Slip::Order.costs(11));
        }
    }

    fn add_brackets(&mut self, id: ExprId, chain: &[Link], cost: i32) {
        for first in 0..chain.len() {
            for last in first + 1..chain.len() {
                let (before, after) = (
                    chain[first].operator,
                    chain.get(last + 1).map_or("", |link| link.operator),
                );
                let holds_sum = chain[first + 1..=last].iter().any(adds);
                if before == "/"
                    || holds_sum && (matches!(before, "*" | "-") || matches!(after, "*" | "/"))
                {
                    let mut other = chain.to_vec();
                    other[first].text.insert(0, '(');
                    other[last].text.push(')');
                    self.offer_chain(id, chain[first].id, &other, Slip::Brackets.costs(cost));
                }
            }
        }
    }

    /// Moves operands into or out of a call's first argument, as from `sin(t) - z` to `sin(t - z)`.
    fn move_call_brackets(&mut self, id: ExprId, chain: &[Link]) {
        for (place, link) in chain.iter().enumerate() {
            let call = self.expr(link.id);
            let (ExprKind::Builtin, Some(&first)) = (call.form, call.operands.first()) else {
                continue;
            };
            let tree = self.tree;
            let around = |inside: &[Link]| {
                tree.splice(link.id, &mut |child| {
                    if child == first {
                        joined(inside)
                    } else {
                        hole(child)
                    }
                })
            };
            let inner = self.chain(first);
            let mut others = Vec::new();
            for end in (place + 2..=chain.len()).take(3) {
                let text = around(&[&inner, &chain[place + 1..end]].concat());
                others.push(
                    [
                        &chain[..place],
                        &[Link {
                            text,
                            ..link.clone()
                        }],
                        &chain[end..],
                    ]
                    .concat(),
                );
            }
            if place > 0 {
                let mut inside = [&chain[place - 1..place], &inner].concat();
                inside[1].operator = link.operator;
                let moved = Link {
                    text: around(&inside),
                    ..chain[place - 1].clone()
                };
                others.push([&chain[..place - 1], &[moved], &chain[place + 1..]].concat());
            }
            for kept in 1..inner.len().min(MAX_LINKS) {
                let shorter = Link {
                    text: around(&inner[..kept]),
                    ..link.clone()
                };
                others.push(
                    [
                        &chain[..place],
                        &[shorter],
                        &inner[kept..],
                        &chain[place + 1..],
                    ]
                    .concat(),
                );
                let mut before = inner[..kept].to_vec();
                before[0].operator = link.operator;
                let shorter = Link {
                    text: around(&inner[kept..]),
                    ..inner[kept].clone()
                };
                others.push([&chain[..place], &before, &[shorter], &chain[place + 1..]].concat());
            }
            for other in others {
                self.offer_chain(id, link.id, &other, Slip::Brackets.costs(18));
            }
        }
    }

    fn shorten(&mut self, id: ExprId, chain: &[Link]) {
        for first in 0..chain.len() {
            let term_end = (first + 1..chain.len())
                .find(|&next| adds(&chain[next]))
                .unwrap_or(chain.len());
            let starts_term = first == 0 || adds(&chain[first]);
            for end in [first + 1, if starts_term { term_end } else { first + 1 }] {
                let mut other = [&chain[..first], &chain[end..]].concat();
                if starts_term && end < term_end {
                    other[first].operator = chain[first].operator;
                }
                if !other.is_empty() {
                    self.offer_chain(id, chain[first].id, &other, Slip::Extra.costs(16));
                }
            }
        }
    }
}
