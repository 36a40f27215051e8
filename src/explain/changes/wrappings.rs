//! Changes that add a call or a step around a value.

use super::Slip;
use super::list::List;
use crate::shader::syntax::{Access, ExprId, ExprKind, Type, hole};

/// What may be missing around a float or a vector, with the slip and the cost.
const WRAPPINGS: [(&str, Slip, i32); 12] = [
    ("max(#, 0.0)", Slip::Range, 14),
    ("clamp(#, 0.0, 1.0)", Slip::Range, 15),
    ("min(#, 1.0)", Slip::Range, 16),
    ("abs(#)", Slip::Range, 14),
    ("1.0 - #", Slip::Missing, 16),
    ("2.0 * # - 1.0", Slip::Missing, 19),
    ("0.5 * # + 0.5", Slip::Missing, 20),
    ("# * #", Slip::Missing, 20),
    ("sqrt(#)", Slip::Missing, 20),
    ("radians(#)", Slip::Missing, 19),
    ("1.0 / #", Slip::Missing, 23),
    ("exp(#)", Slip::Missing, 27),
];

/// What may be missing around a scalar alone.
const ANGLES: [&str; 4] = ["sin(#)", "cos(#)", "acos(#)", "asin(#)"];

impl List<'_, '_> {
    pub(super) fn wrap(&mut self, id: ExprId) {
        let (expr, tight) = (self.expr(id), self.tight(id));
        // Of the places that mend a picture alike, the one that names the value is the one to show.
        let depth = match expr.form {
            _ if expr.destination.is_some() => 0,
            ExprKind::Variable(_) | ExprKind::Member | ExprKind::Swizzle | ExprKind::Index => 4,
            _ => 2,
        };
        if expr.ty.is_matrix() {
            for template in ["transpose(#)", "inverse(#)", "transpose(inverse(#))"] {
                self.offer(
                    id,
                    template.replace('#', &hole(id)),
                    Slip::Matrix.costs(12 + depth / 2),
                );
            }
            return;
        }
        if expr.value.is_some() {
            return self.offer(
                id,
                format!("radians({})", hole(id)),
                Slip::Missing.costs(16),
            );
        }
        if expr.ty.rows > 1 && expr.word != "normalize" {
            self.offer(
                id,
                format!("normalize({})", hole(id)),
                Slip::Length.costs(9 + depth),
            );
        }
        if expr.word == "dot" {
            self.offer(id, format!("max({}, 0.0)", hole(id)), Slip::Range.costs(9));
        }
        let scalar = ANGLES
            .iter()
            .filter(|_| expr.ty == Type::FLOAT)
            .map(|template| (*template, Slip::Missing, 23));
        for (template, slip, cost) in WRAPPINGS.into_iter().chain(scalar) {
            // Most of these are done to scalars.
            let rare =
                if expr.ty.rows > 1 && !template.contains("- 1.0") && !template.contains("0.5") {
                    4
                } else {
                    0
                };
            self.offer(
                id,
                template.replace('#', &tight),
                slip.costs(cost + depth + rare),
            );
        }
        let fitting = self.callable(id).filter(|function| {
            function.parameters == [(expr.ty, Access::Read)] && function.returns == expr.ty
        });
        for function in fitting.collect::<Vec<_>>() {
            let own = function.at.is_some_and(|at| self.tree.is_own(at));
            self.offer(
                id,
                format!("{}({})", function.name, hole(id)),
                Slip::Missing.costs(if own { 16 } else { 28 } + depth),
            );
        }
    }
}
