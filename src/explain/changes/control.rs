//! Changes to conditions, assignments, jumps and the way a geometry stage emits.

use super::list::List;
use super::{Change, EditCost, Patch, Slip};
use crate::shader::Stage;
use crate::shader::syntax::{
    Access, ExprId, ExprKind, StatementId, StatementKind, Tree, Type, hole,
};

impl List<'_, '_> {
    pub fn control(&mut self, id: ExprId) {
        let expr = self.expr(id);
        match (expr.form, &expr.operands[..]) {
            (ExprKind::Binary, &[left, right]) if expr.ty == Type::BOOL => {
                self.comparison(id, left, right)
            }
            (ExprKind::Unary, &[operand]) if expr.word == "!" => {
                self.offer(id, hole(operand), Slip::Condition.costs(11))
            }
            (ExprKind::Assign, &[target, value]) => self.assignment(id, target, value),
            (ExprKind::Increment, &[target]) => {
                let text = self.tree.splice(id, &mut hole);
                let opposite = if expr.word == "++" { "--" } else { "++" };
                self.offer(
                    id,
                    text.replace(&expr.word, opposite),
                    Slip::Assignment.costs(12).mutant_if(true),
                );
                if expr.parent.is_some() {
                    let (target, word) = (hole(target), &expr.word);
                    let moved = if text.starts_with(word) {
                        format!("{target}{word}")
                    } else {
                        format!("{word}{target}")
                    };
                    self.offer(id, moved, Slip::Order.costs(14));
                }
            }
            (ExprKind::Ternary, &[condition, ..])
                if self.expr(condition).form == ExprKind::Binary =>
            {
                self.offer(
                    condition,
                    format!("!({})", hole(condition)),
                    Slip::Order.costs(13),
                );
            }
            _ if expr.ty == Type::BOOL
                && expr.form != ExprKind::Group
                && expr.access == Access::Read =>
            {
                self.offer(
                    id,
                    format!("!{}", self.tight(id)),
                    Slip::Condition.costs(12),
                );
            }
            _ => {}
        }
    }

    fn comparison(&mut self, id: ExprId, left: ExprId, right: ExprId) {
        // The reverse comes first.
        let others = match &*self.expr(id).word {
            "<" => "> <= >= !=",
            ">" => "< >= <= !=",
            "<=" => ">= < > ==",
            ">=" => "<= > < ==",
            "==" => "!= <= >= < >",
            "!=" => "== < >",
            "&&" => "||",
            _ => "&&",
        };
        for (rank, operator) in others.split(' ').enumerate() {
            let least = if operator == "&&" {
                self.expr(id).precedence() + 2
            } else {
                0
            };
            let template = format!(
                "{} {operator} {}",
                self.bound(left, least),
                self.bound(right, least)
            );
            // Counting one too far or one short is the commonest slip with whole numbers.
            let cost = match rank {
                1 if self.expr(left).ty == Type::INT => 8,
                0 | 1 => 10,
                _ => 14,
            };
            let price = Slip::Condition.costs(cost).mutant_if(rank == 0);
            self.offer(id, template, price);
        }
        for kept in [left, right]
            .into_iter()
            .filter(|&kept| self.tree.exprs[kept].ty == Type::BOOL)
        {
            self.offer(id, hole(kept), Slip::Condition.costs(18));
        }
    }

    fn assignment(&mut self, id: ExprId, target: ExprId, value: ExprId) {
        let written = &*self.expr(id).word;
        for operator in ["=", "+=", "-=", "*=", "/="]
            .into_iter()
            .filter(|other| *other != written)
        {
            let opposite = matches!(
                (written, operator),
                ("+=", "-=") | ("-=", "+=") | ("*=", "/=") | ("/=", "*=")
            );
            let cost = match operator {
                _ if opposite => 10,
                "/=" => 20,
                "=" | "+=" => 11,
                _ => 13,
            };
            let price = Slip::Assignment.costs(cost).mutant_if(opposite);
            self.offer(
                id,
                format!("{} {operator} {}", hole(target), hole(value)),
                price,
            );
        }
        self.offer(id, hole(target), Slip::Extra.costs(20));
    }

    pub fn statements(&mut self) {
        let tree = self.tree;
        for (id, statement) in tree
            .statements
            .iter()
            .enumerate()
            .filter(|(_, s)| tree.is_own(s.span.start))
        {
            let parent = statement.parent.map(|parent| &tree.statements[parent]);
            let mut offer = |patch: Patch, price: EditCost| {
                let at = if matches!(patch, Patch::After(..)) {
                    statement.span.end - 1
                } else {
                    statement.span.start
                };
                self.changes.push(Change {
                    price,
                    at,
                    patches: vec![patch],
                    free: None,
                });
            };
            let in_loop = is_in_loop(tree, id);
            let calls = statement
                .exprs
                .first()
                .is_some_and(|&expr| tree.exprs[expr].ty == Type::VOID);
            match tree
                .text(&statement.span)
                .split(|c: char| !c.is_alphabetic())
                .next()
            {
                Some("break") if in_loop => {
                    offer(Patch::Instead(id, "continue;"), Slip::Flow.costs(11))
                }
                Some("continue" | "return") if in_loop => {
                    offer(Patch::Instead(id, "break;"), Slip::Flow.costs(11))
                }
                Some("EndPrimitive") => offer(
                    Patch::Instead(id, "EmitVertex();"),
                    Slip::Emission.costs(16),
                ),
                _ => {}
            }
            if calls || statement.shape == StatementKind::Jump && statement.exprs.is_empty() {
                offer(Patch::Instead(id, ";"), Slip::Extra.costs(17));
            }
            let Some(block) = parent.filter(|parent| {
                parent.shape == StatementKind::Block && statement.shape != StatementKind::Jump
            }) else {
                continue;
            };
            let is_last = block.children.last() == Some(&id);
            if is_last
                && block
                    .parent
                    .is_some_and(|outer| tree.statements[outer].shape == StatementKind::If)
            {
                let in_void = tree.symbols.functions.iter().any(|function| {
                    function.returns == Type::VOID
                        && function.body.is_some_and(|body| {
                            tree.statements[body].span.contains(&block.span.start)
                        })
                });
                if in_loop {
                    offer(Patch::After(id, "break;"), Slip::Flow.costs(16));
                } else if in_void {
                    offer(Patch::After(id, "return;"), Slip::Flow.costs(18));
                }
            }
            if tree.checked.stage == Stage::Geometry
                && (calls || is_last || statement.shape == StatementKind::Loop)
            {
                offer(
                    Patch::After(id, "EndPrimitive();"),
                    Slip::Emission.costs(17),
                );
                offer(Patch::After(id, "EmitVertex();"), Slip::Emission.costs(19));
            }
        }
        for (key, others) in [("max_vertices", &[32][..]), ("invocations", &[1, 2, 3, 4])] {
            let Some((written, span)) = tree.layout_number(key) else {
                continue;
            };
            for other in others.iter().filter(|other| **other != written) {
                let patches = vec![Patch::Text(span.clone(), other.to_string())];
                self.changes.push(Change {
                    price: Slip::Emission.costs(10),
                    at: span.start,
                    patches,
                    free: None,
                });
            }
        }
    }
}

fn is_in_loop(tree: &Tree, id: StatementId) -> bool {
    let mut around = std::iter::successors(tree.statements[id].parent, |&outer| {
        tree.statements[outer].parent
    });
    around.any(|outer| tree.statements[outer].shape == StatementKind::Loop)
}
