//! Catches values that are read before they are written.
//!
//! Each variable without an initializer has a shadow: a mask of the components written so far. An
//! array, a matrix or a struct counts as written once any part is, so doubt never raises a warning.

use std::collections::BTreeSet;

use super::may_be_unwritten::needs_watching;
use super::sites::Sites;

use crate::shader::syntax::{
    Access, ExprId, ExprKind, StatementKind, Storage, Tree, Variable, VariableId, components,
};
use crate::shader::{CheckedStage, Edits, Stage};

const ALL: u8 = 0b1111;
/// Alpha is not graded, and many shaders leave it out.
const RGB: u8 = 0b0111;

pub(super) struct Shadows<'s, 'a> {
    tree: &'s Tree<'a>,
    watched: BTreeSet<VariableId>,
    /// The watched outputs that something after this stage reads.
    needed: Vec<VariableId>,
    color: Option<VariableId>,
}

fn shadow(variable: VariableId) -> String {
    format!("sg_written{variable}")
}

impl<'s, 'a> Shadows<'s, 'a> {
    pub fn of(tree: &'s Tree<'a>, next: Option<&CheckedStage>) -> Self {
        let interface = &tree.checked.interface;
        let variables = &tree.symbols.variables;
        let color = interface
            .color_outputs()
            .first()
            .map(|(_, output)| *output)
            .filter(|_| tree.checked.stage == Stage::Fragment);
        let color = color.and_then(|output| {
            variables
                .iter()
                .position(|v| v.name == output.name && v.storage == Storage::Output)
        });
        let watched: BTreeSet<_> = (0..variables.len())
            .filter(|&id| needs_watching(tree, id))
            .collect();
        let is_needed = |&id: &VariableId| match (&*variables[id].name, variables[id].storage) {
            ("gl_Position", Storage::Output) => {
                next.is_some_and(|next| next.stage == Stage::Fragment)
            }
            (name, Storage::Output) if next.is_some() => {
                // Only a strip's provoking vertices need a flat output.
                let is_flat = |at: usize| {
                    interface.outputs[at]
                        .interpolation
                        .contains(&rspirv::spirv::Decoration::Flat)
                };
                let inputs = next
                    .iter()
                    .flat_map(|next| &next.interface.inputs)
                    .filter(|input| input.is_used);
                inputs
                    .filter_map(|input| crate::shader::writer_of(input, interface))
                    .any(|at| interface.outputs[at].name == name && !is_flat(at))
            }
            _ => color == Some(id),
        };
        Shadows {
            tree,
            needed: watched.iter().copied().filter(is_needed).collect(),
            watched,
            color,
        }
    }

    pub fn declarations(&self) -> String {
        self.watched
            .iter()
            .map(|&id| format!("int {} = 0; ", shadow(id)))
            .collect()
    }

    /// A local starts unwritten each time round a loop, and an `out` parameter at each call.
    pub fn reset_at_declarations(&self, edits: &mut Edits) {
        let statements = &self.tree.statements;
        for &id in &self.watched {
            let variable = &self.tree.symbols.variables[id];
            let Some(at) = variable.at else { continue };
            let place = match variable.storage {
                Storage::Local => (statements
                    .iter()
                    .find(|statement| statement.span.contains(&at)))
                .filter(|declaration| {
                    declaration
                        .parent
                        .is_some_and(|parent| statements[parent].shape == StatementKind::Block)
                })
                .map(|declaration| declaration.span.start),
                Storage::Parameter(_) => (statements
                    .iter()
                    .find(|s| s.parent.is_none() && s.span.end == variable.scope.end))
                .filter(|body| body.shape == StatementKind::Block)
                .map(|body| body.span.start + 1),
                _ => None,
            };
            place
                .into_iter()
                .for_each(|place| edits.insert(place, format!(" {} = 0; ", shadow(id))));
        }
    }

    /// `text` is the expression's. This adds the tests and marks that its reads and writes need.
    pub fn follow(&self, id: ExprId, text: String, sites: &mut Sites) -> String {
        let (tree, expr) = (self.tree, &self.tree.exprs[id]);
        let continues = tree.parent(id).is_some_and(|parent| {
            (parent.is_part() || matches!(parent.form, ExprKind::Group | ExprKind::Length))
                && parent.operands[0] == id
        });
        let (mut before, mut marks) = (Vec::new(), Vec::new());
        if expr.access == Access::Read && !continues {
            before.extend(self.check_read(id, sites));
        }
        let stores = matches!(expr.form, ExprKind::Assign | ExprKind::Increment);
        for &operand in expr
            .operands
            .iter()
            .filter(|_| !expr.is_part() && expr.form != ExprKind::Group)
        {
            let access = tree.exprs[operand].access;
            if access == Access::Modify && stores {
                before.extend(self.check_read(operand, sites));
            }
            if let Some((variable, mask)) = self.path(operand).filter(|_| access != Access::Read) {
                marks.push(format!("{} |= {}", shadow(variable), mask.unwrap_or(ALL)));
            }
        }
        if before.is_empty() && marks.is_empty() {
            return text;
        }
        // Where the value is used it has to come last, and marking early only ever hides a fault.
        let is_statement = tree
            .statements
            .iter()
            .any(|s| s.shape == StatementKind::Expression && s.exprs == [id]);
        let parts = if is_statement {
            [before, vec![text], marks]
        } else {
            [before, marks, vec![text]]
        };
        format!("({})", parts.concat().join(", "))
    }

    /// The watched variable that an expression is part of, and its components if they are known.
    fn path(&self, id: ExprId) -> Option<(VariableId, Option<u8>)> {
        let variable = self
            .tree
            .variable_of(id)
            .filter(|variable| self.watched.contains(variable))?;
        let expr = &self.tree.exprs[id];
        let operand = |place: usize| &self.tree.exprs[expr.operands[place]];
        let size = self.tree.symbols.variables[variable].ty.size();
        let mask = size.and_then(|size| match expr.form {
            ExprKind::Variable(_) => Some((1 << size) - 1),
            _ if operand(0).form != ExprKind::Variable(variable) => None,
            ExprKind::Swizzle => Some(
                components(&expr.word)?
                    .iter()
                    .fold(0, |mask, index| mask | 1 << index),
            ),
            ExprKind::Index => 1u8.checked_shl(operand(1).value? as u32),
            _ => None,
        });
        Some((variable, mask))
    }

    fn check_read(&self, id: ExprId, sites: &mut Sites) -> Option<String> {
        let (variable, mut mask) = self.path(id)?;
        let expr = &self.tree.exprs[id];
        let stored_in = self
            .tree
            .parent(id)
            .filter(|parent| parent.form == ExprKind::Assign)
            .map(|parent| parent.operands[0]);
        let is_color = [Some(id), stored_in]
            .into_iter()
            .flatten()
            .any(|id| self.color.is_some() && self.tree.variable_of(id) == self.color);
        if mask == Some(ALL)
            && self.tree.checked.stage == Stage::Fragment
            && (is_color || expr.destination.is_some())
        {
            mask = Some(RGB);
        }
        let message = format!(
            "`{}` is read before it is written",
            self.tree.text(&expr.span)
        );
        let help = "a variable does not start at zero on every GPU, so give it a value first";
        let check = sites.check(expr.span.start, &lacks(variable, mask), message, help);
        // Later reads of the same value are the same fault.
        Some(format!(
            "{check}, {} |= {}",
            shadow(variable),
            mask.unwrap_or(ALL)
        ))
    }

    /// Statements for the end of `main`.
    pub fn check_outputs(&self, sites: &mut Sites) -> String {
        let main = self
            .tree
            .symbols
            .functions
            .iter()
            .find(|function| function.name == "main");
        let outputs = self
            .needed
            .iter()
            .filter(|_| self.tree.checked.stage != Stage::Geometry);
        let check = |&id: &VariableId| {
            let Variable { name, at, .. } = &self.tree.symbols.variables[id];
            let message =
                format!("the output `{name}` is read after this stage, but is not written");
            let at = at.or(main.and_then(|main| main.at)).unwrap_or(0);
            sites.check(
                at,
                &self.is_unset(id),
                message,
                "set it on every path through `main`",
            ) + ";"
        };
        outputs.map(check).collect()
    }

    /// Statements for an `EmitVertex`, after which every output is unwritten again.
    pub fn check_vertex(&self, at: usize, sites: &mut Sites) -> String {
        let check = |&id: &VariableId| {
            let message = format!(
                "the output `{}` is not written for this vertex",
                self.tree.symbols.variables[id].name
            );
            let help =
                "EmitVertex leaves every output undefined, so set each of them before each call";
            format!(
                "{}; {} = 0; ",
                sites.check(at, &self.is_unset(id), message, help),
                shadow(id)
            )
        };
        self.needed.iter().map(check).collect()
    }

    fn is_unset(&self, id: VariableId) -> String {
        let variable = &self.tree.symbols.variables[id];
        let mask = match variable.ty.size() {
            Some(size) if self.color == Some(id) => Some(RGB & ((1 << size) - 1)),
            _ => (variable.name == "gl_Position").then_some(ALL),
        };
        lacks(id, mask)
    }
}

/// GLSL that is true if any of `mask` is unwritten, or without a mask, if all of the variable is.
fn lacks(variable: VariableId, mask: Option<u8>) -> String {
    match mask {
        Some(mask) => format!("({} & {mask}) != {mask}", shadow(variable)),
        None => format!("{} == 0", shadow(variable)),
    }
}
