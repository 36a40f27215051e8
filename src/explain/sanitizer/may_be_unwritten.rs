//! Decides which variables could be read before they are written.

use crate::shader::Stage;
use crate::shader::syntax::{Access, ExprId, ExprKind, Storage, Tree, Variable, VariableId};

pub(super) fn needs_watching(tree: &Tree, id: VariableId) -> bool {
    let variable = &tree.symbols.variables[id];
    let starts_unwritten = match variable.storage {
        Storage::Output => true,
        // Compilers leave parts of their own temporaries unwritten on purpose.
        _ if tree.checked.origins.is_empty() || variable.at.is_none() => false,
        Storage::Local | Storage::Global => variable.initializer.is_none(),
        storage => storage == Storage::Parameter(Access::Write),
    };
    let mentions =
        || (0..tree.exprs.len()).filter(|&expr| tree.exprs[expr].form == ExprKind::Variable(id));
    starts_unwritten
        && variable.ty.is_known()
        && variable.at.is_none_or(|at| tree.is_own(at))
        && mentions().all(|expr| tree.is_own(tree.exprs[expr].span.start))
        && !(variable.name == "gl_Position"
            && tree.checked.text.contains("gl_PerVertex")
            && mentions().next().is_none())
        && !is_written_first(tree, variable, &mentions().collect::<Vec<_>>())
}

/// Whether `main` plainly writes all of an output before anything else can touch it. Most vertex
/// stages then have no sites, and need no draw.
fn is_written_first(tree: &Tree, variable: &Variable, mentions: &[ExprId]) -> bool {
    let main = tree
        .symbols
        .functions
        .iter()
        .filter(|function| function.name == "main")
        .find_map(|main| main.body);
    let (Some(main), Some(&first)) = (main, mentions.first()) else {
        return false;
    };
    let Some(store) = tree.exprs[first]
        .parent
        .filter(|&store| tree.exprs[store].word == "=")
    else {
        return false;
    };
    let main = &tree.statements[main];
    variable.storage == Storage::Output
        && tree.checked.stage != Stage::Geometry
        && tree.exprs[first].access == Access::Write
        && main
            .children
            .iter()
            .any(|&child| tree.statements[child].exprs == [store])
        && mentions[1..]
            .iter()
            .all(|&later| later > store && main.span.contains(&tree.exprs[later].span.start))
        && !tree
            .text(&(main.span.start..tree.exprs[store].span.start))
            .contains("return")
}
