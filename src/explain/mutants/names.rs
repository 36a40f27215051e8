//! The variables that could stand in place of another.

use std::collections::{HashMap, HashSet};

use crate::shader::syntax::{Access, Base, ExprId, ExprKind, Storage, Timing, Tree, VariableId};

/// How a shader's own lines use their names.
#[derive(Default)]
pub(super) struct Names {
    /// The text of a variable or of `variable.member`, with that variable.
    read: HashSet<(VariableId, String)>,
    first_write: HashMap<VariableId, usize>,
}

impl Names {
    pub fn of(tree: &Tree) -> Names {
        let mut names = Names::default();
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
                names
                    .read
                    .insert((variable, tree.text(&expr.span).to_owned()));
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

    /// Those of its type that hold another value where a name stands. An output is left out, since
    /// it is undefined after `EmitVertex`, and so is what only a host mentions.
    pub fn others(&self, tree: &Tree, id: ExprId) -> Vec<String> {
        let (expr, mut found) = (&tree.exprs[id], Vec::new());
        if !matches!(expr.kind, ExprKind::Variable(_) | ExprKind::Member) {
            return found;
        }
        for (number, variable) in tree.visible(expr.span.start) {
            let is_supplied = matches!(variable.storage, Storage::Uniform | Storage::Input);
            // A function may run after a later one has written a global.
            let is_written =
                |at: &usize| *at <= expr.span.start || variable.storage == Storage::Global;
            let is_set = is_supplied
                || variable.initializer.is_some()
                || matches!(
                    variable.storage,
                    Storage::Parameter(Access::Read | Access::Modify)
                )
                || self.first_write.get(&number).is_some_and(is_written);
            let is_usable = match (expr.access, expr.timing) {
                (Access::Read, Timing::Runtime) => is_set,
                (Access::Read, _) => variable.keyword.is_some(),
                _ => !is_supplied && variable.keyword.is_none(),
            };
            let mut parts = vec![(variable.name.clone(), variable.ty)];
            if let (Base::Struct(number), None) = (variable.ty.base, variable.ty.array) {
                let members = tree.symbols.structs[number].1.iter();
                parts.extend(
                    members.map(|(member, ty)| (format!("{}.{member}", variable.name), *ty)),
                );
            }
            for (text, ty) in parts
                .into_iter()
                .filter(|_| is_usable && variable.storage != Storage::Output)
            {
                let is_known = variable.at.is_some_and(|at| tree.is_own(at))
                    || self.read.contains(&(number, text.clone()));
                let value = tree
                    .read_template(&text, expr.span.start)
                    .and_then(|read| read.value);
                let is_other =
                    text != tree.text(&expr.span) && (value.is_none() || value != expr.value);
                found.extend((is_known && is_other && ty == expr.ty).then_some(text));
            }
        }
        found
    }
}
