//! The small edits of a solution's text. Rules offer templates freely, and only well-typed ones are kept.

use std::collections::BTreeSet;

use super::names::Names;
use crate::shader::syntax::{
    Access, Base, ExprId, ExprKind, Timing, Tree, Type, hole, hole_number,
};
use crate::shader::{Edits, StageText, lexer};

/// The stage once for each edit of its own lines, in the order of the text.
pub(super) fn edited_copies(tree: &Tree) -> Vec<StageText> {
    let (names, mut found) = (Names::of(tree), BTreeSet::new());
    for (id, expr) in tree
        .exprs
        .iter()
        .enumerate()
        .filter(|(_, expr)| tree.is_own(expr.span.start))
    {
        let mut placed = Vec::from_iter(
            numbers(tree, id)
                .into_iter()
                .find_map(|number| place(tree, id, number)),
        );
        if expr.timing != Timing::Constant {
            let templates = names
                .others(tree, id)
                .into_iter()
                .chain(opposite(tree, id))
                .chain(unwrapped(tree, id));
            placed.extend(templates.filter_map(|template| place(tree, id, template)));
        }
        found.extend(
            placed
                .into_iter()
                .map(|(id, template)| (tree.exprs[id].span.start, id, template)),
        );
    }
    let copy = |(_, id, template): (usize, ExprId, String)| {
        let (mut holes, mut edits) = (Edits::default(), Edits::default());
        for token in lexer::tokens(&template) {
            if let Some(part) = hole_number(token.text) {
                holes.replace(
                    token.span(),
                    tree.text(&tree.exprs[part].span).replace('\n', " "),
                );
            }
        }
        edits.replace(tree.exprs[id].span.clone(), holes.apply(&template));
        tree.checked.edited(edits.apply(&tree.checked.text), "")
    };
    found.into_iter().map(copy).collect()
}

/// The next index, or a tenth more, or the least step that a zero or a whole number can take. The
/// first that fits is meant.
fn numbers(tree: &Tree, id: ExprId) -> Vec<String> {
    let (expr, parent) = (&tree.exprs[id], tree.parent(id));
    let Some(written) = expr.value.filter(|_| expr.kind == ExprKind::Literal) else {
        return Vec::new();
    };
    if let Some(indexed) = parent.filter(|parent| parent.kind == ExprKind::Index) {
        let places = tree.places(indexed).filter(|places| *places > 1);
        return Vec::from_iter(places.map(|places| ((written as u32 + 1) % places).to_string()));
    }
    let taken_as = parent
        .map(|parent| parent.ty)
        .or(expr.destination)
        .unwrap_or(expr.ty);
    let more = if written == 0.0 {
        0.1
    } else {
        format!("{:.5e}", 1.1 * written).parse().unwrap_or(written)
    };
    let float = (expr.ty == Type::FLOAT || taken_as.base == Base::Float)
        .then(|| format!("{:?}", more as f32));
    float
        .into_iter()
        .chain([format!(
            "{:.0}",
            written + (written / 10.0).round().max(1.0)
        )])
        .collect()
}

/// With the opposite operator.
fn opposite(tree: &Tree, id: ExprId) -> Option<String> {
    const PAIRS: [[&str; 2]; 9] = [
        ["+", "-"],
        ["*", "/"],
        ["<", ">"],
        ["<=", ">="],
        ["==", "!="],
        ["&&", "||"],
        ["+=", "-="],
        ["*=", "/="],
        ["++", "--"],
    ];
    let expr = &tree.exprs[id];
    let pair = PAIRS.iter().find(|pair| pair.contains(&&*expr.word))?;
    let other = pair[usize::from(pair[0] == expr.word)];
    let bound = |part: ExprId| match other == "&&"
        && tree.exprs[part].precedence() < expr.precedence() + 2
    {
        true => format!("({})", hole(part)),
        false => hole(part),
    };
    match (expr.kind, &expr.operands[..]) {
        (ExprKind::Binary | ExprKind::Assign, &[left, right]) => {
            Some(format!("{} {other} {}", bound(left), bound(right)))
        }
        (ExprKind::Increment, _) => Some(tree.splice(id, &mut hole).replace(&expr.word, other)),
        _ => None,
    }
}

/// What a `normalize`, a `clamp`, or a `min` or `max` with a number is called on.
fn unwrapped(tree: &Tree, id: ExprId) -> Vec<String> {
    let call = &tree.exprs[id];
    let is_number = |id: &ExprId| tree.exprs[*id].value.is_some();
    let is_bound = |id: &ExprId| {
        is_number(id)
            || tree.exprs[*id].kind == ExprKind::Constructor
                && tree.exprs[*id].operands.iter().all(is_number)
    };
    let is_kept = |argument: &&ExprId| match &*call.word {
        "normalize" => true,
        "clamp" => **argument == call.operands[0] && !is_bound(argument),
        "min" | "max" => call.operands.iter().any(is_bound) && !is_bound(argument),
        _ => false,
    };
    let arguments = call
        .operands
        .iter()
        .filter(|argument| call.kind == ExprKind::Builtin && call.ty == tree.exprs[**argument].ty);
    arguments
        .filter(is_kept)
        .map(|argument| hole(*argument))
        .collect()
}

/// Widens a template until it stands for a value that is read, and keeps that value's type.
fn place(tree: &Tree, mut id: ExprId, mut template: String) -> Option<(ExprId, String)> {
    loop {
        let (old, parent) = (&tree.exprs[id], tree.parent(id));
        let new = tree
            .read_template(&template, old.span.start)
            .filter(|new| new.ty.is_known())?;
        let is_operand = parent.is_some_and(|parent| match parent.kind {
            ExprKind::Unary | ExprKind::Binary | ExprKind::Ternary => true,
            _ => parent.is_part() && parent.operands[0] == id,
        });
        let joins_sign =
            template.starts_with('-') && tree.checked.text[..old.span.start].ends_with('-');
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
        if old.access == Access::Read && old.ty.name().is_some() && (new.ty == old.ty || converts) {
            return Some((id, template));
        }
        // The type of a choice or of an element does not show a wrong condition or index.
        let is_selector = parent.is_some_and(|parent| match parent.kind {
            ExprKind::Ternary => parent.operands[0] == id,
            ExprKind::Index => parent.operands[0] != id,
            _ => false,
        });
        let wider = old.parent.filter(|_| !is_selector)?;
        if old.access != Access::Read
            && matches!(
                tree.exprs[wider].kind,
                ExprKind::Call(_) | ExprKind::Builtin
            )
        {
            return None;
        }
        template = tree.splice(wider, &mut |child| {
            if child == id {
                template.clone()
            } else {
                hole(child)
            }
        });
        id = wider;
    }
}
