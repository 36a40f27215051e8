//! Tells a wrong attempt at a step from none, by whether the work has the step's ingredients.
//!
//! Values cannot tell these apart, since neither has the right one.

use std::collections::{BTreeMap, HashSet};

use super::trace::{Answer, Site};
use crate::evaluate::{Function, Operation, Shape, VariableKind};

/// Of the weight of a step's ingredients.
const ATTEMPTED_SHARE: f32 = 0.4;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Ingredient {
    /// A uniform, a texture, a vertex stream or a varying.
    Input(String),
    /// Functions that can stand in for each other count as one.
    Function(Function),
    /// A function of a host or of the library.
    Call(String),
    MatrixProduct,
    Loop,
    Emit,
    Number(u32),
}

/// How often each occurs, with a node that has it.
pub(super) type Ingredients = BTreeMap<Ingredient, (usize, Site)>;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Counting {
    AsWritten,
    /// A given function counts as its body, and a loop's body twice. So work may spell out what
    /// the solution calls, or loop over what it repeats.
    AsRun,
}

pub(super) const COUNTINGS: [Counting; 2] = [Counting::AsWritten, Counting::AsRun];

/// Those of some live nodes. An instruction counts once however often it is inlined, unless it emits.
pub(super) fn ingredients(
    answer: &Answer,
    sites: impl Iterator<Item = Site>,
    counting: Counting,
) -> Ingredients {
    let (mut found, mut seen, mut calls) = (Ingredients::new(), HashSet::new(), HashSet::new());
    for site in sites.filter(|site| answer.is_live(*site)) {
        let (Some(line), node) = (answer.own_line(site), answer.node(site)) else {
            continue;
        };
        let is_emit = node.operation == Operation::Emit;
        let is_called = node.frame > 0 && !answer.is_own_line(site.stage, node.line);
        let ingredient = if is_called && counting == Counting::AsWritten {
            let function = &answer.program(site.stage).frames[node.frame].function;
            calls
                .insert((site.stage, function, line))
                .then(|| Ingredient::Call(function.clone()))
        } else {
            ingredient(answer, site)
                .filter(|_| seen.insert((site.stage, node.origin, line)) || is_emit)
        };
        if let Some(ingredient) = ingredient {
            let is_counted = ingredient.is_counted();
            let entry = found.entry(ingredient).or_insert((0, site));
            let times =
                1 + usize::from(counting == Counting::AsRun && is_in_own_loop(answer, site));
            *entry = (if is_counted { entry.0 + times } else { 1 }, site);
        }
    }
    found
}

fn is_in_own_loop(answer: &Answer, site: Site) -> bool {
    let program = answer.program(site.stage);
    let mut around = program.loops.iter().filter(|run| run.contains(&site.node));
    around.any(|run| answer.is_own_line(site.stage, program.nodes[run.end - 1].line))
}

fn ingredient(answer: &Answer, site: Site) -> Option<Ingredient> {
    let (stage, node) = (&answer.bound.pass.stages[site.stage], answer.node(site));
    Some(match &node.operation {
        Operation::Load(place) => match &stage.program.variables[place.variable] {
            variable
                if variable.kind == VariableKind::Input
                    && site.stage > 0
                    && !answer.is_students[site.stage - 1] =>
            {
                Ingredient::Input(variable.name.clone())
            }
            _ => Ingredient::Input(stage.supplied_name(place.cells)?),
        },
        Operation::Constant(values)
            if node.shape == Shape::FLOAT
                && !answer.free.contains(&Some(site))
                && answer.is_own_line(site.stage, node.line) =>
        {
            Ingredient::Number(
                values
                    .iter()
                    .map(|value| value.abs())
                    .find(|value| ![0.0, 1.0].contains(value))?
                    .to_bits(),
            )
        }
        Operation::MatrixProduct { .. } => Ingredient::MatrixProduct,
        Operation::Branch { .. } if stage.program.is_loop_test(node) => Ingredient::Loop,
        Operation::Emit => Ingredient::Emit,
        Operation::Apply(function) => Ingredient::Function(match function {
            Function::Pow | Function::Exp | Function::Exp2 => Function::Pow,
            Function::Sin | Function::Cos | Function::Tan => Function::Sin,
            Function::Acos | Function::Asin | Function::Atan | Function::Atan2 => Function::Acos,
            Function::DFdx | Function::DFdy | Function::Fwidth => Function::DFdx,
            Function::Length | Function::Distance | Function::Sqrt => Function::Length,
            Function::Less
            | Function::LessOrEqual
            | Function::Greater
            | Function::GreaterOrEqual
            | Function::Step
            | Function::SmoothStep => Function::Less,
            Function::Min | Function::Max | Function::Clamp => Function::Max,
            Function::Dot
            | Function::Cross
            | Function::Reflect
            | Function::Normalize
            | Function::Inverse
            | Function::Divide => *function,
            _ => return None,
        }),
        _ => return None,
    })
}

impl Ingredient {
    /// An input or a number is either there or not.
    pub fn is_counted(&self) -> bool {
        !matches!(self, Ingredient::Input(_) | Ingredient::Number(_))
    }

    fn weight(&self) -> f32 {
        match self {
            Ingredient::Function(Function::Max | Function::Normalize | Function::Divide) => 0.25,
            Ingredient::Function(Function::Dot | Function::Length)
            | Ingredient::MatrixProduct
            | Ingredient::Number(_) => 0.5,
            _ => 1.0,
        }
    }
}

/// Takes out of `left` what it has of `needed`. If that is enough for an attempt, gives the node
/// with the most telling ingredient. A step that needs nothing counts as attempted, at no node.
pub(super) fn take(left: &mut Ingredients, needed: &Ingredients) -> Option<Option<Site>> {
    let (mut wanted, mut found, mut best) = (0.0, 0.0, None::<(f32, Site)>);
    for (ingredient, (count, _)) in needed {
        // A second of a kind says less than the first.
        let weight = |count: usize| ingredient.weight() * (count as f32).sqrt();
        wanted += weight(*count);
        if let Some((has, site)) = left.get(ingredient).filter(|(has, _)| *has > 0) {
            found += weight(*count.min(has));
            let telling = ingredient.weight()
                + if matches!(ingredient, Ingredient::Function(_)) {
                    0.1
                } else {
                    0.0
                };
            best = best
                .filter(|(most, _)| *most >= telling)
                .or(Some((telling, *site)));
        }
    }
    let is_attempted = found >= ATTEMPTED_SHARE * wanted;
    if is_attempted {
        remove_counted(left, needed);
    }
    is_attempted.then_some(best.map(|(_, site)| site))
}

pub(super) fn remove_counted(left: &mut Ingredients, used: &Ingredients) {
    remove(
        left,
        &used
            .iter()
            .filter(|(ingredient, _)| ingredient.is_counted())
            .map(|(ingredient, count)| (ingredient.clone(), *count))
            .collect(),
    );
}

pub(super) fn remove(left: &mut Ingredients, used: &Ingredients) {
    for (ingredient, (count, _)) in used {
        left.entry(ingredient.clone())
            .and_modify(|(has, _)| *has = has.saturating_sub(*count));
    }
    left.retain(|_, (has, _)| *has > 0);
}
