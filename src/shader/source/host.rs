//! Keeps a host's names apart from those that the student's file declares again.

use std::collections::BTreeSet;

use crate::shader::Edits;
use crate::shader::outline::{Global, Outline};
use crate::shader::stage_text::SEPARATED;

/// `is_own` tells whether a byte of `text` belongs to the student's side.
pub(super) fn separate(text: &str, is_own: &dyn Fn(usize) -> bool) -> String {
    let outline = Outline::of(text);
    let own = |at: usize| is_own(outline.tokens[at].start);
    let (functions, host_functions): (Vec<_>, Vec<_>) =
        outline.functions.iter().partition(|f| own(f.at));
    let (globals, host_globals): (Vec<_>, Vec<_>) = outline.globals.iter().partition(|g| own(g.at));
    let host_global = |name: &str| host_globals.iter().find(|global| global.name == name);
    let host_calls = |name: &str| {
        (outline.mentions(name).into_iter()).any(|at| !own(at) && outline.text(at + 1) == "(")
    };
    let is_same_varying = |global: &Global| {
        let is_alike =
            |way| global.has(way) && host_global(global.name).is_some_and(|g| g.has(way));
        is_alike("in") || is_alike("out")
    };

    // Each name, and whether it is the student's side that gives it up.
    let mut renamed = BTreeSet::new();
    for function in &functions {
        let mut namesakes = host_functions.iter().filter(|f| f.name == function.name);
        if namesakes.any(|f| f.signature == function.signature)
            || host_global(function.name).is_some()
        {
            // The host's `main` has to stay the entry point.
            renamed.insert((function.name, function.name == "main"));
        }
    }
    let mut edits = Edits::default();
    for statement in globals.chunk_by(|a, b| a.statement == b.statement) {
        if statement.iter().any(|global| is_same_varying(global)) {
            let kept = statement.iter().filter(|global| !is_same_varying(global));
            let declare =
                |g: &&Global| format!("{} {} {}{};", g.qualifiers.join(" "), g.ty, g.name, g.array);
            edits.replace(
                outline.span(&statement[0].statement),
                kept.map(declare).collect::<String>(),
            );
        }
        for global in statement.iter().filter(|global| !is_same_varying(global)) {
            let name = global.name;
            if host_global(name).is_some() || host_functions.iter().any(|f| f.name == name) {
                renamed.insert((name, name == "main"));
            } else if host_calls(name) {
                // It would hide a built-in function from the rest of the host.
                renamed.insert((name, true));
            }
        }
    }
    for (name, renames_own) in renamed {
        for at in outline
            .mentions(name)
            .into_iter()
            .filter(|at| own(*at) == renames_own)
        {
            edits.insert(outline.tokens[at].start, SEPARATED);
        }
    }
    edits.apply(text)
}
