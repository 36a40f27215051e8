//! Changes that pick other components of a vector.

use super::Slip;
use super::list::List;
use crate::shader::syntax::{Access, Expr, ExprId, ExprKind, SWIZZLES, components};

impl List<'_, '_> {
    pub fn components(&mut self, id: ExprId) {
        let expr = self.expr(id);
        let (ExprKind::Swizzle, Some(picked)) = (expr.form, components(&expr.word)) else {
            return self.add_swizzle(id);
        };
        let base = self.tight(expr.operands[0]);
        let size = usize::from(self.expr(expr.operands[0]).ty.rows);
        let alphabet = SWIZZLES
            .iter()
            .find(|set| set.contains(&expr.word[..1]))
            .unwrap_or(&SWIZZLES[0]);
        let mut others: Vec<(Vec<u8>, i32)> = Vec::new();
        for place in 0..picked.len() {
            for component in 0..size as u8 {
                let mut other = picked.clone();
                other[place] = component;
                if let Some(held) = picked.iter().position(|held| *held == component) {
                    others.push((other.clone(), 19));
                    other[held] = picked[place];
                }
                others.push((other, 12));
            }
        }
        for length in 1..=size {
            // Leading components in order, as in `.rgb`, are what people most often mean.
            others.insert(
                0,
                (
                    (0..length as u8).collect(),
                    if length == picked.len() { 10 } else { 14 },
                ),
            );
            others.push((vec![length as u8 - 1], 18));
        }
        for turn in 1..picked.len() {
            others.push(([&picked[turn..], &picked[..turn]].concat(), 15));
        }
        others.sort_by_key(|other| other.1);
        for (other, cost) in others.into_iter().filter(|(other, _)| *other != picked) {
            let repeats = (1..other.len()).any(|place| other[..place].contains(&other[place]));
            if !repeats || expr.access == Access::Read {
                let letters: String = other
                    .iter()
                    .map(|&index| char::from(alphabet.as_bytes()[usize::from(index)]))
                    .collect();
                self.offer(id, format!("{base}.{letters}"), Slip::Component.costs(cost));
            }
        }
    }

    /// A swizzle that was left out, as in `length(p)` for `length(p.xy)`.
    fn add_swizzle(&mut self, id: ExprId) {
        let (expr, parent) = (self.expr(id), self.tree.parent(id));
        if !expr.ty.is_float() || expr.access != Access::Read || parent.is_some_and(Expr::is_part) {
            return;
        }
        let is_name = matches!(expr.form, ExprKind::Variable(_) | ExprKind::Member);
        let is_argument =
            parent.is_some_and(|p| matches!(p.form, ExprKind::Builtin | ExprKind::Call(_)));
        // Fewer components suit few places, so they cost little to try. Another order suits all.
        let (fewer, reordered) = match expr.ty.rows {
            2 => ("", "yx"),
            3 if is_name => ("xy xz yz", "xzy zyx yxz yzx zxy"),
            3 => ("xy xz yz", ""),
            4 => ("xyz xy", ""),
            _ => return,
        };
        let turned = if is_argument { 21 } else { 24 };
        for (swizzles, cost) in [(fewer, 13), (reordered, turned)] {
            for letters in swizzles.split_whitespace() {
                let template = format!("{}.{letters}", self.tight(id));
                self.offer(id, template, Slip::Component.costs(cost));
            }
        }
    }
}
