//! A run of sums and products as a flat list, so that an edit can change how its operands bind.

use super::EditCost;
use super::list::List;
use crate::shader::syntax::{ExprId, UNARY};

/// Longer runs have too many ways to be bracketed.
pub(super) const MAX_LINKS: usize = 10;

/// One operand in a run of `+ - * /` without brackets, which is how its author sees it.
#[derive(Clone)]
pub(super) struct Link {
    /// What stands before it: nothing, for the first.
    pub operator: &'static str,
    pub text: String,
    pub id: ExprId,
}

pub(super) fn joined(chain: &[Link]) -> String {
    let rest = chain[1..]
        .iter()
        .map(|link| format!(" {} {}", link.operator, link.text));
    chain[0].text.clone() + &rest.collect::<String>()
}

pub(super) fn adds(link: &Link) -> bool {
    matches!(link.operator, "+" | "-")
}

impl List<'_, '_> {
    pub(super) fn chain(&self, id: ExprId) -> Vec<Link> {
        let expr = self.expr(id);
        let Some(operator) = ["+", "-", "*", "/"]
            .into_iter()
            .find(|known| expr.is_arithmetic() && *known == expr.word)
        else {
            return vec![Link {
                operator: "",
                text: self.bound(id, UNARY),
                id,
            }];
        };
        let mut right = self.chain(expr.operands[1]);
        right[0].operator = operator;
        [self.chain(expr.operands[0]), right].concat()
    }

    pub(super) fn offer_chain(
        &mut self,
        id: ExprId,
        blamed: ExprId,
        chain: &[Link],
        price: EditCost,
    ) {
        self.offer_at(self.expr(blamed).span.start, id, joined(chain), price, None);
    }
}
