//! Changes that put one variable in place of another.

use std::collections::HashMap;

use super::list::List;
use super::{Free, Slip};
use crate::shader::syntax::{
    Access, Base, ExprId, ExprKind, FREE_VALUE, Storage, Timing, Tree, Type, Variable, VariableId,
};

/// How a shader uses its names.
pub(super) struct Names {
    /// By the text of a variable or of `variable.member`, with that variable.
    reads: HashMap<(VariableId, String), usize>,
    first_write: HashMap<VariableId, usize>,
}

/// A variable, or a member of one, that could stand at some place.
#[derive(Clone)]
pub(super) struct Name {
    pub text: String,
    pub ty: Type,
    pub variable: VariableId,
    /// The student declared it and never reads it, so it was probably meant to be somewhere.
    pub idle: bool,
    /// A host declares it, and the student's lines do not mention it.
    pub foreign: bool,
}

impl Names {
    pub fn of(tree: &Tree) -> Names {
        let mut names = Names {
            reads: HashMap::new(),
            first_write: HashMap::new(),
        };
        for (id, expr) in tree
            .exprs
            .iter()
            .enumerate()
            .filter(|(_, expr)| tree.is_own(expr.span.start))
        {
            let Some(variable) = tree.variable_of(id) else {
                continue;
            };
            if expr.access != Access::Write {
                *names
                    .reads
                    .entry((variable, tree.text(&expr.span).to_owned()))
                    .or_default() += 1;
            }
            if expr.access != Access::Read {
                let end = tree
                    .ancestry(id)
                    .last()
                    .map_or(0, |whole| tree.exprs[whole].span.end);
                names.first_write.entry(variable).or_insert(end);
            }
        }
        names
    }
}

impl List<'_, '_> {
    /// The names that hold a value where an expression stands.
    pub fn in_reach(&self, id: ExprId) -> Vec<Name> {
        let (expr, tree) = (self.expr(id), self.tree);
        let mut found = Vec::new();
        for (number, variable) in tree.visible(expr.span.start) {
            let own = variable.at.is_some_and(|at| tree.is_own(at));
            let supplied = matches!(variable.storage, Storage::Uniform | Storage::Input);
            let is_set = supplied
                || variable.initializer.is_some()
                || matches!(
                    variable.storage,
                    Storage::Parameter(Access::Read | Access::Modify)
                )
                || self
                    .names
                    .first_write
                    .get(&number)
                    // A function may run after a later one has written a global.
                    .is_some_and(|at| {
                        *at <= expr.span.start || variable.storage == Storage::Global
                    });
            let usable = match (expr.access, expr.timing) {
                (Access::Read, Timing::Runtime) => is_set,
                (Access::Read, _) => variable.keyword.is_some(),
                _ => !supplied && variable.keyword.is_none(),
            };
            for (text, ty) in self.parts(variable).into_iter().filter(|_| usable) {
                let unread = !self.names.reads.contains_key(&(number, text.clone()));
                if own || !unread || supplied && variable.at.is_some() {
                    let idle = own && unread && variable.storage != Storage::Output;
                    found.push(Name {
                        text,
                        ty,
                        variable: number,
                        idle,
                        foreign: !own && unread,
                    });
                }
            }
        }
        found
    }

    fn parts(&self, variable: &Variable) -> Vec<(String, Type)> {
        let mut parts = vec![(variable.name.clone(), variable.ty)];
        if let (Base::Struct(number), None) = (variable.ty.base, variable.ty.array) {
            let members = self.tree.symbols.structs[number].1.iter();
            parts.extend(members.map(|(member, ty)| (format!("{}.{member}", variable.name), *ty)));
        }
        parts
    }

    pub fn names(&mut self, id: ExprId) {
        let expr = self.expr(id);
        let written = self.tree.text(&expr.span);
        let is_name = matches!(expr.form, ExprKind::Variable(_) | ExprKind::Member);
        let is_number = |id: ExprId| self.expr(id).value.is_some();
        let is_fixed = expr.form == ExprKind::Literal
            || expr.form == ExprKind::Constructor
                && expr.operands.iter().all(|&operand| is_number(operand));
        if !is_name && expr.access != Access::Read
            || expr.form == ExprKind::Group
            || expr.ty == Type::VOID
        {
            return;
        }
        for name in self
            .in_reach(id)
            .into_iter()
            .filter(|name| name.text != written)
        {
            let value = self
                .tree
                .read_template(&name.text, expr.span.start)
                .and_then(|read| read.value);
            if value.is_some() && value == expr.value {
                continue;
            }
            let same_type = name.ty == expr.ty;
            let alike = strsim::jaro_winkler(&name.text, written) > 0.8;
            let cost = match (is_name, same_type, name.idle) {
                (true, true, true) => 8,
                (true, true, false) => 16 - 2 * i32::from(alike),
                (true, false, true) => 15,
                (false, true, true) => 14 - 5 * i32::from(is_fixed),
                (false, true, false) if is_fixed => 22,
                (false, true, false) if expr.is_part() => 19,
                (false, true, false) if self.is_call(id) => 25,
                (true, false, false) if name.ty.base == expr.ty.base => 27,
                _ => continue,
            } + 5 * i32::from(name.foreign);
            let price = Slip::Variable.costs(cost);
            if is_name && same_type {
                self.offer_throughout(id, &name.text, cost);
            }
            // Reading an output back is seldom a slip, and after `EmitVertex` it is undefined.
            let is_output = self.tree.symbols.variables[name.variable].storage == Storage::Output;
            let is_mutant = is_name && same_type && !name.foreign && !is_output;
            self.offer(id, name.text, price.mutant_if(is_mutant));
        }
        if is_name && expr.ty == Type::FLOAT && expr.access == Access::Read {
            let free = Free {
                written: expr.value.unwrap_or(1.0),
                whole: false,
            };
            self.offer_at(
                expr.span.start,
                id,
                FREE_VALUE.to_owned(),
                Slip::Variable.costs(25),
                Some(free),
            );
        }
    }

    fn is_call(&self, id: ExprId) -> bool {
        matches!(self.expr(id).form, ExprKind::Call(_) | ExprKind::Builtin)
    }

    /// Replaces a name wherever one whole expression reads it, as in `v.xy / v.z`.
    fn offer_throughout(&mut self, id: ExprId, other: &str, cost: i32) {
        let tree = self.tree;
        let Some(whole) = tree.ancestry(id).last() else {
            return;
        };
        let same = |&other: &ExprId| {
            tree.text(&tree.exprs[other].span) == tree.text(&tree.exprs[id].span)
                && tree.exprs[other].access == Access::Read
        };
        let inside = (0..whole)
            .rev()
            .take_while(|&part| tree.exprs[part].span.start >= tree.exprs[whole].span.start);
        let places: Vec<_> = inside.filter(same).collect();
        if places.len() > 1 && places[0] == id {
            let templates = places
                .into_iter()
                .map(|place| (place, other.to_owned()))
                .collect();
            self.offer_together(templates, Slip::Variable.costs(cost + 1));
        }
    }
}
