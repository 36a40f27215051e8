//! A typed syntax tree of a checked stage, for the tools that explain and mutate shaders.
//!
//! Marks never depend on it. What it cannot type is `Type::UNKNOWN`, and tools leave that alone.

mod builtins;
mod cursor;
mod declarations;
mod expressions;
mod nodes;
mod statements;
mod terms;
#[cfg(test)]
mod tests;
mod types;
mod usage;

use std::ops::Range;

use super::{CheckedStage, Origin};
use cursor::Cursor;
use expressions::Expressions;
pub use nodes::*;
use statements::Parser;
pub use types::{Base, Type};

/// In a template, this and an expression's number stand for that expression.
const HOLE: &str = "sg_e";

/// Exercises draw triangles.
const INPUT_VERTICES: u32 = 3;
/// Names are looked up one by one, and no exercise comes near this size.
const MAX_BYTES: usize = 200_000;

pub struct Tree<'a> {
    pub checked: &'a CheckedStage,
    pub exprs: Vec<Expr>,
    /// Children come before their parents.
    pub statements: Vec<Statement>,
    pub symbols: Symbols,
    line_starts: Vec<usize>,
}

pub fn hole(expr: ExprId) -> String {
    format!("{HOLE}{expr}")
}

pub fn hole_number(word: &str) -> Option<ExprId> {
    word.strip_prefix(HOLE)?.parse().ok()
}

impl<'a> Tree<'a> {
    /// Gives nothing for a shader that is too long or too deeply nested.
    pub fn parse(checked: &'a CheckedStage) -> Option<Tree<'a>> {
        if checked.text.len() > MAX_BYTES {
            return None;
        }
        let supplied = format!("{} {}", builtins::VARIABLES, checked.prelude);
        let mut symbols = read(&supplied, Symbols::default())?.symbols;
        for variable in &mut symbols.variables {
            (variable.at, variable.initializer, variable.keyword) = (None, None, None);
            variable.scope.start = 0;
        }
        symbols
            .variables
            .retain(|variable| variable.scope.end == usize::MAX);
        symbols
            .functions
            .iter_mut()
            .for_each(|function| (function.at, function.body) = (None, None));

        let Parser {
            mut exprs,
            statements,
            symbols,
            in_layouts,
            ..
        } = read(&checked.text, symbols)?;
        usage::mark(&mut exprs, &symbols, &in_layouts);
        let breaks = checked.text.match_indices('\n').map(|(at, _)| at + 1);
        Some(Tree {
            checked,
            exprs,
            statements,
            symbols,
            line_starts: [0].into_iter().chain(breaks).collect(),
        })
    }

    pub fn text(&self, span: &Range<usize>) -> &'a str {
        &self.checked.text[span.clone()]
    }

    /// The line of the stage's text that holds a byte, from 0.
    pub fn line(&self, offset: usize) -> usize {
        self.line_starts.partition_point(|start| *start <= offset) - 1
    }

    pub fn origin(&self, offset: usize) -> Option<&'a Origin> {
        self.checked.origins.get(self.line(offset))
    }

    /// Whether the student wrote this byte. All of a binary is theirs.
    pub fn is_own(&self, offset: usize) -> bool {
        self.origin(offset).is_none_or(|origin| origin.own)
    }

    pub fn parent(&self, id: ExprId) -> Option<&Expr> {
        self.exprs[id].parent.map(|parent| &self.exprs[parent])
    }

    /// An expression and those that hold it, from the inside out.
    pub fn ancestry(&self, id: ExprId) -> impl Iterator<Item = ExprId> {
        std::iter::successors(Some(id), |&id| self.exprs[id].parent)
    }

    /// The variable that an expression is, or is a part of.
    pub fn variable_of(&self, id: ExprId) -> Option<VariableId> {
        match &self.exprs[id] {
            Expr {
                kind: ExprKind::Variable(variable),
                ..
            } => Some(*variable),
            expr if expr.is_part() || expr.kind == ExprKind::Group => {
                self.variable_of(expr.operands[0])
            }
            _ => None,
        }
    }

    /// How many places an `Index` expression may reach, if that is known and the index may vary.
    pub fn places(&self, indexing: &Expr) -> Option<u32> {
        let indexed = indexing.operands[0];
        let is_input = self
            .variable_of(indexed)
            .is_some_and(|id| self.symbols.variables[id].storage == Storage::Input);
        let places = match self.exprs[indexed].ty.element().1 {
            0 if is_input && self.checked.stage.reads_triangles() => INPUT_VERTICES,
            places => places,
        };
        // A sampler's index has to stay a constant.
        (places > 0 && indexing.ty.is_known() && indexing.ty.base != Base::Sampler2D)
            .then_some(places)
    }

    /// The variables that can be named at a byte.
    pub fn visible(&self, at: usize) -> impl Iterator<Item = (VariableId, &Variable)> {
        let all = self.symbols.variables.iter().enumerate();
        all.filter(move |(id, v)| {
            v.scope.contains(&at) && self.symbols.variable(&v.name, at) == Some(*id)
        })
    }

    /// The outermost expression of `template`, if it were written at a byte of the text.
    pub fn read_template(&self, template: &str, at: usize) -> Option<Expr> {
        let (mut cursor, mut exprs) = (Cursor::new(template), Vec::new());
        let setting = Some((at, &self.exprs[..]));
        Expressions {
            cursor: &mut cursor,
            symbols: &self.symbols,
            exprs: &mut exprs,
            setting,
        }
        .expression()?;
        exprs.pop().filter(|_| cursor.peek(0).is_empty())
    }

    /// An expression's text on one line, with new text for each operand.
    pub fn splice(&self, id: ExprId, operand: &mut dyn FnMut(ExprId) -> String) -> String {
        let expr = &self.exprs[id];
        let (mut text, mut copied) = (String::new(), expr.span.start);
        for &child in &expr.operands {
            text += self.text(&(copied..self.exprs[child].span.start));
            text += &operand(child);
            copied = self.exprs[child].span.end;
        }
        (text + self.text(&(copied..expr.span.end))).replace('\n', " ")
    }
}

fn read(text: &str, symbols: Symbols) -> Option<Parser<'_>> {
    let mut parser = Parser {
        cursor: Cursor::new(text),
        symbols,
        exprs: Vec::new(),
        statements: Vec::new(),
        in_layouts: Vec::new(),
        returns: Type::VOID,
    };
    parser.globals().map(|()| parser)
}
