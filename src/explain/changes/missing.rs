//! Changes that add what may have been left out of a sum or a product.

use super::chain::{Link, adds, joined};
use super::list::List;
use super::{Free, Slip};
use crate::shader::syntax::{Base, Expr, ExprId, ExprKind, FREE_VALUE, Type};

impl List<'_, '_> {
    /// Adds a sign, a factor or a term.
    pub(super) fn lengthen(&mut self, id: ExprId, chain: &[Link]) {
        let (expr, whole) = (self.expr(id), joined(chain));
        let is_index = self
            .tree
            .parent(id)
            .is_some_and(|parent| parent.form == ExprKind::Index);
        // A slip is more often in a statement's result than in some argument of it.
        let depth = i32::from(expr.destination.is_none());
        if self.expr(chain[0].id).form != ExprKind::Unary && expr.value != Some(0.0) && !is_index {
            self.offer(id, format!("-{whole}"), Slip::Sign.costs(13 + depth));
        }
        if chain.iter().any(adds) {
            self.offer(id, format!("-({whole})"), Slip::Sign.costs(15 + depth));
        }
        if expr.form == ExprKind::Literal
            || self
                .tree
                .parent(id)
                .is_some_and(|parent| parent.is_part() && parent.operands[0] == id)
        {
            return;
        }
        let open = |list: &mut Self, template: String, written: f64, whole: bool, cost: i32| {
            list.offer_at(
                expr.span.start,
                id,
                template,
                Slip::Missing.costs(cost + depth),
                Some(Free { written, whole }),
            );
        };
        if expr.ty == Type::INT {
            return open(self, format!("{whole} + int({FREE_VALUE})"), 0.0, true, 19);
        }
        open(self, format!("{whole} + {FREE_VALUE}"), 0.0, false, 21);
        let ends: Vec<_> = (0..chain.len())
            .filter(|&place| chain.get(place + 1).is_none_or(adds))
            .collect();
        // The text before and after each place for a factor, and what that place adds to the cost.
        let mut places: Vec<(String, String, i32)> = Vec::new();
        for &end in &ends {
            let before = joined(&chain[..=end]);
            let after = whole[before.len()..].to_owned();
            // A factor is lost from a product more easily than from a value that stands alone.
            places.push((before, after, i32::from(end == 0 || adds(&chain[end]))));
        }
        if ends.len() > 1 {
            places.push((format!("({whole})"), String::new(), 1));
        }
        for (before, after, extra) in &places {
            open(
                self,
                format!("{before} * {FREE_VALUE}{after}"),
                1.0,
                false,
                19 + extra,
            );
        }
        for (operand, cost) in self.operands(id) {
            let price = |extra: i32| Slip::Missing.costs(cost + depth + extra);
            self.offer(id, format!("{whole} + {operand}"), price(0));
            self.offer(id, format!("{whole} - {operand}"), price(1));
            for (before, after, extra) in &places {
                self.offer(id, format!("{before} * {operand}{after}"), price(extra - 1));
                self.offer(id, format!("{before} / {operand}{after}"), price(*extra));
            }
        }
        self.transform(id, chain);
    }

    /// What may have been left out of a sum or a product, each with its cost.
    fn operands(&self, id: ExprId) -> Vec<(String, i32)> {
        let expr = self.expr(id);
        let mut operands = Vec::new();
        for name in self
            .in_reach(id)
            .into_iter()
            .filter(|name| name.ty.size().is_some() && !name.foreign)
        {
            let mentions = |part: &Expr| {
                part.form == ExprKind::Variable(name.variable)
                    && expr.span.contains(&part.span.start)
            };
            let is_near = self.tree.exprs[..=id].iter().any(mentions);
            let cost = match name.idle {
                true => 11,
                // One term of a sum may lack a factor that another has.
                false if is_near && matches!(&*expr.word, "+" | "-") => 21,
                false => 26,
            };
            if name.ty.rows == 1 || name.ty.rows == expr.ty.rows {
                operands.push((name.text.clone(), cost));
            } else if name.ty.rows > expr.ty.rows && expr.ty.rows > 1 {
                operands.push((
                    format!("{}.{}", name.text, &"xyz"[..expr.ty.rows.into()]),
                    cost,
                ));
            }
            if name.ty.rows > 2 {
                let last = &"xyzw"[usize::from(name.ty.rows) - 1..][..1];
                operands.push((
                    format!("{}.{last}", name.text),
                    if is_near { 19 } else { cost + 4 },
                ));
            }
        }
        operands
    }

    /// Adds a matrix that was left out.
    fn transform(&mut self, id: ExprId, chain: &[Link]) {
        let ty = self.expr(id).ty;
        for name in self
            .in_reach(id)
            .into_iter()
            .filter(|name| name.ty.is_matrix() && ty.rows > 1)
        {
            let price =
                Slip::Missing.costs(if name.idle { 11 } else { 19 } + 3 * i32::from(name.foreign));
            let (matrix, whole) = (&name.text, self.tight(id));
            if name.ty.columns == 4 && ty == Type::vector(Base::Float, 3) {
                self.offer(id, format!("mat3({matrix}) * {whole}"), price);
                self.offer(id, format!("({matrix} * vec4({whole}, 1.0)).xyz"), price);
            } else if chain.iter().any(adds) {
                self.offer(id, format!("{matrix} * {whole}"), price);
            } else {
                for place in 0..chain.len() {
                    let mut other = chain.to_vec();
                    other[place].text.insert_str(0, &format!("{matrix} * "));
                    self.offer_chain(id, id, &other, price);
                }
                if ty.is_matrix() {
                    self.offer(id, format!("{} * {matrix}", joined(chain)), price);
                }
            }
        }
    }
}
