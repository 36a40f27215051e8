//! Marks how each expression is used: whether it is written, and whether it must be constant.

use super::nodes::{Access, Expr, ExprKind, Symbols, Timing, VariableId};

pub(super) fn mark(exprs: &mut [Expr], symbols: &Symbols, in_layouts: &[VariableId]) {
    for &variable in in_layouts {
        pin(exprs, symbols, variable);
    }
    // An expression comes after its operands, and after the constants that it names.
    for id in (0..exprs.len()).rev() {
        let Expr { kind, timing, .. } = exprs[id];
        for (place, operand) in exprs[id].operands.clone().into_iter().enumerate() {
            exprs[operand].access = access(&exprs[id], place, symbols);
            let is_offset =
                kind == ExprKind::Builtin && exprs[id].word.contains("Offset") && place >= 2;
            exprs[operand].timing = if is_offset { Timing::Constant } else { timing };
        }
        if let (ExprKind::Variable(variable), Timing::Constant) = (kind, timing) {
            pin(exprs, symbols, variable);
        }
    }
}

/// A constant that has to stay one keeps its `const`, and so do those declared with it.
fn pin(exprs: &mut [Expr], symbols: &Symbols, variable: VariableId) {
    let keyword = &symbols.variables[variable].keyword;
    let sharing = symbols
        .variables
        .iter()
        .filter(|other| keyword.is_some() && other.keyword == *keyword);
    for initializer in sharing.filter_map(|other| other.initializer) {
        exprs[initializer].timing = Timing::Constant;
    }
}

fn access(parent: &Expr, place: usize, symbols: &Symbols) -> Access {
    match (parent.kind, place) {
        (ExprKind::Assign, 0) if parent.word == "=" => Access::Write,
        (ExprKind::Assign | ExprKind::Increment, 0) => Access::Modify,
        (ExprKind::Group | ExprKind::Member | ExprKind::Swizzle | ExprKind::Index, 0) => {
            parent.access
        }
        (ExprKind::Call(function), _) => symbols.functions[function].parameters[place].1,
        (ExprKind::Builtin, 1) if matches!(&*parent.word, "modf" | "frexp") => Access::Write,
        (ExprKind::Builtin, 2..)
            if matches!(
                &*parent.word,
                "uaddCarry" | "usubBorrow" | "umulExtended" | "imulExtended"
            ) =>
        {
            Access::Write
        }
        _ => Access::Read,
    }
}
