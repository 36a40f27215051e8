//! Builds one shader that holds many changes, of which each invocation makes the one it is told to.
//!
//! A changed expression is still worked out once as written. On the way it leaves the values that
//! its templates need in variables named after their holes, so no template repeats a call or a loop.

use std::collections::{BTreeMap, BTreeSet};

use super::{Change, Patch, fill};
use crate::shader::syntax::{Access, ExprId, ExprKind, Timing, Tree, hole};
use crate::shader::{Edits, StageText};

/// An `int`: the place in the list of the change to make, from 1.
pub const PICK: &str = "sg_pick";
/// Each choice of a chain nests in the one before, and llvmpipe has room for 80 levels in all.
const LONGEST_CHAIN: usize = 16;

/// `declarations` must give `PICK` and `FREE_VALUE` their values.
pub fn switched(tree: &Tree, changes: &[&Change], declarations: &str) -> StageText {
    let mut switch = Switch {
        tree,
        choices: BTreeMap::new(),
        kept: BTreeSet::new(),
    };
    let mut edits = Edits::default();
    let mut before = Vec::new();
    for (change, pick) in changes.iter().zip(1..) {
        for patch in &change.patches {
            match patch {
                Patch::Value(id, template) => switch.add(*id, pick, template),
                Patch::Instead(id, text) => {
                    before.push((
                        tree.statements[*id].span.start,
                        format!("if ({PICK} == {pick}) {{ {text} }} else "),
                    ));
                }
                Patch::After(id, text) => {
                    edits.insert(
                        tree.statements[*id].span.end,
                        format!(" if ({PICK} == {pick}) {{ {text} }} "),
                    );
                }
                Patch::Text(..) => {}
            }
        }
    }
    before
        .into_iter()
        .for_each(|(at, text)| edits.insert(at, text));
    tree.rewrite(&mut edits, &mut |id| switch.text(id));
    for variable in &tree.symbols.variables {
        let is_free = variable
            .initializer
            .is_some_and(|id| tree.exprs[id].timing == Timing::MarkedConst);
        if let Some(keyword) = variable
            .keyword
            .clone()
            .filter(|keyword| is_free && tree.is_own(keyword.start))
        {
            edits.replace(keyword, "");
        }
    }
    let declare = |&id: &ExprId| Some(format!("{} {};", tree.exprs[id].ty.name()?, hole(id)));
    let variables: String = switch.kept.iter().filter_map(declare).collect();
    tree.checked.edited(
        edits.apply(&tree.checked.text),
        &format!("{declarations} {variables}"),
    )
}

/// The text whose pick it is, else `otherwise`. `choices` are in the order of their picks.
fn chosen(choices: &[(usize, String)], otherwise: &str) -> String {
    if choices.len() <= LONGEST_CHAIN {
        let choice = |(pick, text): &(usize, String)| format!("{PICK} == {pick} ? ({text}) : ");
        return choices.iter().map(choice).collect::<String>() + otherwise;
    }
    let middle = choices.len() / 2;
    let (last, halves) = (choices[middle - 1].0, choices.split_at(middle));
    let [low, high] = [halves.0, halves.1].map(|half| chosen(half, otherwise));
    format!("{PICK} <= {last} ? ({low}) : ({high})")
}

struct Switch<'s, 'a> {
    tree: &'s Tree<'a>,
    /// For each changed expression, the picks and their texts.
    choices: BTreeMap<ExprId, Vec<(usize, String)>>,
    /// The expressions whose values are kept.
    kept: BTreeSet<ExprId>,
}

impl Switch<'_, '_> {
    fn add(&mut self, site: ExprId, pick: usize, template: &str) {
        let expr = &self.tree.exprs[site];
        match expr.form {
            ExprKind::Assign => self.kept.insert(expr.operands[1]),
            ExprKind::Increment => false,
            _ => self.kept.insert(site),
        };
        let text = fill(template, &mut |id| {
            if self.can_keep(id, site) {
                self.kept.insert(id);
                return hole(id);
            }
            self.tree.text(&self.tree.exprs[id].span).replace('\n', " ")
        });
        self.choices.entry(site).or_default().push((pick, text));
    }

    /// Whether `id` is a value worth keeping that is always worked out on the way to `site`.
    fn can_keep(&self, id: ExprId, site: ExprId) -> bool {
        let (tree, expr) = (self.tree, &self.tree.exprs[id]);
        let is_skippable = |part: ExprId| {
            tree.parent(part).is_some_and(|parent| {
                parent.operands[0] != part
                    && (parent.form == ExprKind::Ternary || matches!(&*parent.word, "&&" | "||"))
            })
        };
        let mut path = tree.ancestry(id).take_while(|&part| part != site);
        tree.ancestry(id).any(|part| part == site)
            && !path.any(|part| is_skippable(part) || tree.exprs[part].access != Access::Read)
            && !matches!(expr.form, ExprKind::Literal | ExprKind::Variable(_))
            && expr.timing != Timing::Constant
            && expr.ty.name().is_some()
    }

    fn text(&self, id: ExprId) -> String {
        let (expr, name) = (&self.tree.exprs[id], hole(id));
        let choices = self.choices.get(&id);
        let choose = |otherwise: &str| chosen(choices.map_or(&[], Vec::as_slice), otherwise);
        // A change may send an index anywhere, and a driver need not survive that.
        let places = (expr.form == ExprKind::Index)
            .then(|| self.tree.places(expr))
            .flatten();
        let operand = |operand: ExprId| match places.filter(|_| operand != expr.operands[0]) {
            Some(places) => format!("clamp(int(({})), 0, {})", self.text(operand), places - 1),
            None => self.text(operand),
        };
        let written = || self.tree.splice(id, &mut |id| operand(id));
        let value = match (expr.form, choices) {
            (ExprKind::Assign, Some(_)) => {
                let (target, value) = (expr.operands[0], expr.operands[1]);
                let stored = format!("({} {} {})", self.text(target), expr.word, hole(value));
                format!(
                    "({} = {}, {})",
                    hole(value),
                    self.text(value),
                    choose(&stored)
                )
            }
            (ExprKind::Increment, Some(_)) => format!("({})", choose(&written())),
            (_, Some(_)) => return format!("({name} = {}, {})", written(), choose(&name)),
            (_, None) => written(),
        };
        if self.kept.contains(&id) {
            format!("({name} = ({value}))")
        } else {
            value
        }
    }
}
