//! Collects a shader's changes. Rules offer templates freely, and only well-typed ones are kept.

use std::collections::HashSet;

use super::names::Names;
use super::{Change, EditCost, Free, Patch, Slip};
use crate::shader::syntax::{
    Access, Base, Expr, ExprId, ExprKind, FREE_VALUE, StatementKind, Timing, Tree, Type, UNARY,
    hole,
};

/// A shader with more changes than this is too large to search, and its later lines are left out.
const MAX_CHANGES: usize = 40_000;

/// Every change to the student's own lines, cheapest first.
pub fn changes(tree: &Tree) -> Vec<Change> {
    let names = Names::of(tree);
    let mut list = List {
        tree,
        names: &names,
        changes: Vec::new(),
        seen: HashSet::new(),
    };
    for (id, expr) in tree.exprs.iter().enumerate() {
        if !tree.is_own(expr.span.start) || list.changes.len() > MAX_CHANGES {
            continue;
        }
        list.constant(id);
        if expr.timing != Timing::Constant {
            list.names(id);
            list.components(id);
            list.arithmetic(id);
            list.calls(id);
            list.control(id);
        }
    }
    list.statements();
    list.name_loop_bounds();
    list.changes.sort_by_key(|change| change.price.cost);
    list.changes
}

pub(super) struct List<'l, 'a> {
    pub tree: &'l Tree<'a>,
    pub names: &'l Names,
    pub changes: Vec<Change>,
    seen: HashSet<(ExprId, String)>,
}

impl<'l> List<'l, '_> {
    pub fn expr(&self, id: ExprId) -> &'l Expr {
        &self.tree.exprs[id]
    }

    /// A hole for an expression, in brackets if it binds less tightly than `least`.
    pub fn bound(&self, id: ExprId, least: u8) -> String {
        if self.expr(id).precedence() < least {
            format!("({})", hole(id))
        } else {
            hole(id)
        }
    }

    /// A hole that any operator can take.
    pub fn tight(&self, id: ExprId) -> String {
        self.bound(id, UNARY + 1)
    }

    pub fn offer(&mut self, id: ExprId, template: String, price: EditCost) {
        self.offer_at(self.expr(id).span.start, id, template, price, None);
    }

    pub fn offer_at(
        &mut self,
        at: usize,
        id: ExprId,
        template: String,
        price: EditCost,
        free: Option<Free>,
    ) {
        if let Some(site) = self
            .place(id, template)
            .filter(|site| self.seen.insert(site.clone()))
        {
            self.changes.push(Change {
                price,
                at,
                patches: vec![Patch::Value(site.0, site.1)],
                free,
            });
        }
    }

    /// One change made of several templates, none of which may alter a type.
    pub fn offer_together(&mut self, templates: Vec<(ExprId, String)>, price: EditCost) {
        let at = self.expr(templates[0].0).span.start;
        let patch = |(id, template)| {
            let (site, template) = self.place(id, template)?;
            (site == id).then_some(Patch::Value(id, template))
        };
        if let Some(patches) = templates.into_iter().map(patch).collect() {
            self.changes.push(Change {
                price,
                at,
                patches,
                free: None,
            });
        }
    }

    /// Widens a template until it stands for a value that is read, and keeps that value's type.
    fn place(&self, mut id: ExprId, mut template: String) -> Option<(ExprId, String)> {
        loop {
            let (old, parent) = (self.expr(id), self.tree.parent(id));
            let new = self
                .tree
                .read_template(&template, old.span.start)
                .filter(|new| new.ty.is_known())?;
            let is_operand = parent.is_some_and(|parent| match parent.form {
                ExprKind::Unary | ExprKind::Binary | ExprKind::Ternary => true,
                _ => parent.is_part() && parent.operands[0] == id,
            });
            let joins_sign = template.starts_with('-')
                && self.tree.checked.text[..old.span.start].ends_with('-');
            let needed = parent.map_or(0, |parent| {
                parent.precedence() + u8::from(parent.operands[0] != id)
            });
            if is_operand && new.precedence() < old.precedence().min(needed) || joins_sign {
                template = format!("({template})");
            }
            let converts = parent.is_none()
                && old
                    .destination
                    .is_some_and(|wanted| new.ty.converts_to(wanted));
            if old.access == Access::Read
                && old.ty.name().is_some()
                && (new.ty == old.ty || converts)
            {
                return Some((id, template));
            }
            // The type of a choice or of an element does not show a wrong condition or index.
            let is_selector = parent.is_some_and(|parent| match parent.form {
                ExprKind::Ternary => parent.operands[0] == id,
                ExprKind::Index => parent.operands[0] != id,
                _ => false,
            });
            let wider = old.parent.filter(|_| !is_selector)?;
            if old.access != Access::Read
                && matches!(self.expr(wider).form, ExprKind::Call(_) | ExprKind::Builtin)
            {
                return None;
            }
            template = self.tree.splice(wider, &mut |child| {
                if child == id {
                    template.clone()
                } else {
                    hole(child)
                }
            });
            id = wider;
        }
    }

    fn constant(&mut self, id: ExprId) {
        let (expr, parent) = (self.expr(id), self.tree.parent(id));
        let Some(written) = expr.value.filter(|_| expr.form == ExprKind::Literal) else {
            return;
        };
        if let Some(indexed) = parent.filter(|parent| parent.form == ExprKind::Index) {
            let places = self.tree.places(indexed).unwrap_or(0);
            for step in 1..places.min(6) {
                let other = (written as u32 + step) % places;
                self.offer(
                    id,
                    other.to_string(),
                    Slip::Component.costs(11).mutant_if(step == 1),
                );
            }
            return;
        }
        let taken_as = parent
            .map(|parent| parent.ty)
            .or(expr.destination)
            .unwrap_or(expr.ty);
        let as_float = expr.ty == Type::FLOAT || taken_as.base == Base::Float;
        let offered = self.changes.len();
        for whole in [false, true].into_iter().filter(|whole| *whole || as_float) {
            let template = if whole {
                format!("int({FREE_VALUE})")
            } else {
                FREE_VALUE.to_owned()
            };
            if self.changes.len() == offered {
                let price = Slip::Constant.costs(10).mutant_if(true);
                self.offer_at(
                    expr.span.start,
                    id,
                    template,
                    price,
                    Some(Free { written, whole }),
                );
            }
        }
    }

    /// A number or a comparison in a loop's header is one of its bounds.
    fn name_loop_bounds(&mut self) {
        let statements = &self.tree.statements;
        for statement in statements
            .iter()
            .filter(|statement| statement.shape == StatementKind::Loop)
        {
            let body = statement
                .children
                .last()
                .map_or(0, |&body| statements[body].span.start);
            for change in self
                .changes
                .iter_mut()
                .filter(|change| (statement.span.start..body).contains(&change.at))
            {
                if matches!(
                    change.price.slip,
                    Slip::Constant | Slip::Condition | Slip::Assignment
                ) {
                    change.price.slip = Slip::LoopBounds;
                }
            }
        }
    }
}
