//! Finds where a probe goes for a line.

use crate::shader::syntax::{Statement, StatementId, StatementKind, Tree};

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Place {
    Before(StatementId),
    After(StatementId),
    /// Inside a block's opening or closing brace.
    Start(StatementId),
    End(StatementId),
}

pub(super) fn place(tree: &Tree, line: usize) -> Option<Place> {
    let statements = &tree.statements;
    let covers =
        |start: usize, end: usize| (tree.line(start)..=tree.line(end.max(1) - 1)).contains(&line);
    let starts_loop = |id: StatementId| {
        statements[id].parent.is_some_and(|outer| {
            statements[outer].kind == StatementKind::Loop
                && statements[outer].children.last() != Some(&id)
        })
    };
    let simple = (0..statements.len()).rev().find(|&id| {
        let Statement {
            children,
            span,
            kind,
            ..
        } = &statements[id];
        children.is_empty()
            && *kind != StatementKind::Block
            && !starts_loop(id)
            && covers(span.start, span.end)
    });
    if let Some(id) = simple {
        return around(tree, id, line);
    }
    // The body whose header, or whose `else`, is on the line.
    let headed = (0..statements.len())
        .filter(|&id| !starts_loop(id))
        .filter(|&id| {
            let Statement {
                span, parent, kind, ..
            } = &statements[id];
            let header = match parent.map(|outer| &statements[outer]) {
                None => tree
                    .symbols
                    .functions
                    .iter()
                    .find(|function| function.body == Some(id))
                    .and_then(|function| function.at),
                Some(outer) if outer.kind == StatementKind::Block => {
                    (*kind == StatementKind::Block).then_some(span.start)
                }
                Some(outer) if outer.kind == StatementKind::If && outer.children[0] != id => {
                    let end = statements[outer.children[0]].span.end;
                    tree.checked.text[end..]
                        .find("else")
                        .map(|offset| end + offset)
                }
                Some(outer) => (outer.kind != StatementKind::Switch).then_some(outer.span.start),
            };
            header.is_some_and(|start| covers(start, span.start + 1))
        });
    if let Some(body) = headed.max_by_key(|&id| statements[id].span.start) {
        return Some(if statements[body].kind == StatementKind::Block {
            Place::Start(body)
        } else {
            Place::Before(body)
        });
    }
    if let Some(switch) = statements
        .iter()
        .position(|s| s.kind == StatementKind::Switch && tree.line(s.span.start) == line)
    {
        return Some(Place::Before(switch));
    }
    let closed = statements
        .iter()
        .position(|s| s.kind == StatementKind::Block && tree.line(s.span.end - 1) == line)?;
    Some(match statements[closed].children.last() {
        Some(&last) if statements[last].kind == StatementKind::Jump => Place::Before(last),
        _ => Place::End(closed),
    })
}

/// The place for a statement without parts. An `if` on one line counts as one statement.
fn around(tree: &Tree, simple: StatementId, line: usize) -> Option<Place> {
    let statements = &tree.statements;
    if statements[simple].parent.is_none() {
        // A global has its value by the time `main` starts.
        return tree
            .symbols
            .functions
            .iter()
            .filter(|f| f.name == "main")
            .find_map(|main| main.body)
            .map(Place::Start);
    }
    let outward = std::iter::successors(Some(simple), |&id| statements[id].parent);
    let on_line = outward.take_while(|&id| {
        let Statement { span, kind, .. } = &statements[id];
        id == simple
            || matches!(kind, StatementKind::If | StatementKind::Block)
                && tree.line(span.start) == line
                && tree.line(span.end - 1) == line
    });
    let whole = on_line
        .filter(|&id| statements[id].kind == StatementKind::If)
        .last()
        .unwrap_or(simple);
    let jumps = statements
        .iter()
        .any(|s| s.kind == StatementKind::Jump && statements[whole].span.contains(&s.span.start));
    Some(if jumps {
        Place::Before(whole)
    } else {
        Place::After(whole)
    })
}

pub(super) fn no_statement(tree: &Tree, line: usize) -> String {
    let origins = &tree.checked.origins;
    let starts = tree
        .statements
        .iter()
        .filter(|statement| statement.parent.is_some())
        .map(|statement| tree.line(statement.span.start));
    let nearest = starts
        .filter(|&other| origins[other].file == origins[line].file)
        .min_by_key(|other| other.abs_diff(line));
    let advice = nearest
        .map(|other| format!("; the nearest is at line {}", origins[other].line))
        .unwrap_or_default();
    format!(
        "{}:{} has no statement{advice}",
        origins[line].file, origins[line].line
    )
}
