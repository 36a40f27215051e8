//! Parses expressions, and gives each its type.

use super::cursor::{Cursor, MAX_DEPTH};
use super::nodes::{Access, Expr, ExprId, ExprKind, Symbols, Timing, binary_precedence};
use super::types::{Base, Type};

pub(super) struct Expressions<'p, 'a> {
    pub cursor: &'p mut Cursor<'a>,
    pub symbols: &'p Symbols,
    pub exprs: &'p mut Vec<Expr>,
    /// For a template: the byte whose names are in scope, and the expressions that holes stand for.
    pub setting: Option<(usize, &'p [Expr])>,
}

impl Expressions<'_, '_> {
    pub fn expression(&mut self) -> Option<ExprId> {
        let start = self.cursor.start();
        let mut left = self.assignment()?;
        while self.cursor.eat(",") {
            let right = self.assignment()?;
            left = self.add(
                ExprKind::Comma,
                ",",
                vec![left, right],
                start,
                self.exprs[right].ty,
            )?;
        }
        Some(left)
    }

    pub fn assignment(&mut self) -> Option<ExprId> {
        self.cursor.descend()?;
        let start = self.cursor.start();
        let mut left = self.binary(0)?;
        let operator = self.cursor.peek(0);
        if self.cursor.eat("?") {
            let yes = self.expression()?;
            self.cursor.expect(":")?;
            let no = self.assignment()?;
            let ty = self.exprs[yes].ty.common(self.exprs[no].ty);
            left = self.add(ExprKind::Ternary, "?", vec![left, yes, no], start, ty)?;
        } else if let Some(combining) = operator.strip_suffix('=') {
            self.cursor.take();
            let right = self.assignment()?;
            let (target, given) = (self.exprs[left].ty, self.exprs[right].ty);
            let stored = if combining.is_empty() {
                given
            } else {
                Type::binary(combining, target, given)
            };
            let ty = if stored.converts_to(target) {
                target
            } else {
                Type::UNKNOWN
            };
            self.exprs[right].destination = Some(target);
            left = self.add(ExprKind::Assign, operator, vec![left, right], start, ty)?;
        }
        self.cursor.depth -= 1;
        Some(left)
    }

    fn binary(&mut self, least: u8) -> Option<ExprId> {
        let start = self.cursor.start();
        let mut left = self.unary()?;
        while let Some(level) =
            binary_precedence(self.cursor.peek(0)).filter(|level| *level >= least)
        {
            let operator = self.cursor.take()?.text;
            let right = self.binary(level + 1)?;
            let (a, b) = (&self.exprs[left], &self.exprs[right]);
            let ty = Type::binary(operator, a.ty, b.ty);
            let value = a
                .value
                .zip(b.value)
                .and_then(|(a, b)| fold(operator, a, b, ty));
            left = self.add(ExprKind::Binary, operator, vec![left, right], start, ty)?;
            self.exprs[left].value = value;
        }
        Some(left)
    }

    fn unary(&mut self) -> Option<ExprId> {
        let (start, operator) = (self.cursor.start(), self.cursor.peek(0));
        let kind = match operator {
            "+" | "-" | "!" | "~" => ExprKind::Unary,
            "++" | "--" => ExprKind::Increment,
            _ => return self.postfix(),
        };
        self.cursor.take();
        self.cursor.descend()?;
        let operand = self.unary()?;
        self.cursor.depth -= 1;
        let Expr { ty, value, .. } = self.exprs[operand];
        let valid = if operator == "!" {
            ty == Type::BOOL
        } else {
            ty.is_numeric()
        };
        let id = self.add(
            kind,
            operator,
            vec![operand],
            start,
            if valid { ty } else { Type::UNKNOWN },
        )?;
        self.exprs[id].value = value.filter(|_| operator == "-").map(|value| -value);
        Some(id)
    }

    fn postfix(&mut self) -> Option<ExprId> {
        let start = self.cursor.start();
        let mut base = self.primary()?;
        loop {
            let (ty, next) = (self.exprs[base].ty, self.cursor.peek(0));
            base = if self.cursor.eat("[") {
                let index = self.expression()?;
                self.cursor.expect("]")?;
                let whole = matches!(self.exprs[index].ty.base, Base::Int | Base::Uint);
                let (element, places) = ty.element();
                let is_outside = |at: f64| at < 0.0 || places > 0 && at >= places.into();
                let is_valid = whole && !self.exprs[index].value.is_some_and(is_outside);
                let element = if is_valid { element } else { Type::UNKNOWN };
                self.add(ExprKind::Index, "[", vec![base, index], start, element)?
            } else if self.cursor.eat(".") {
                let name = self.cursor.take()?.text;
                let (kind, ty) = self.member(ty, name)?;
                self.add(kind, name, vec![base], start, ty)?
            } else if self.cursor.eat("++") || self.cursor.eat("--") {
                self.add(ExprKind::Increment, next, vec![base], start, ty)?
            } else {
                return Some(base);
            };
        }
    }

    fn member(&mut self, of: Type, name: &str) -> Option<(ExprKind, Type)> {
        if self.cursor.eat("(") {
            return self
                .cursor
                .expect(")")
                .map(|()| (ExprKind::Length, Type::INT));
        }
        Some(match of.base {
            Base::Struct(number) => {
                let member = self.symbols.structs[number]
                    .1
                    .iter()
                    .find(|member| member.0 == name);
                (
                    ExprKind::Member,
                    member.map_or(Type::UNKNOWN, |member| member.1),
                )
            }
            Base::Unknown => (ExprKind::Member, Type::UNKNOWN),
            // Only late versions swizzle a scalar.
            _ if of.rows == 1 && self.setting.is_some() => (ExprKind::Swizzle, Type::UNKNOWN),
            _ => (ExprKind::Swizzle, of.swizzled(name)),
        })
    }

    pub fn add(
        &mut self,
        kind: ExprKind,
        word: &str,
        operands: Vec<ExprId>,
        start: usize,
        ty: Type,
    ) -> Option<ExprId> {
        let id = self.exprs.len();
        let height = operands
            .iter()
            .map(|&operand| self.exprs[operand].height + 1)
            .max()
            .unwrap_or(0);
        operands
            .iter()
            .for_each(|&operand| self.exprs[operand].parent = Some(id));
        self.exprs.push(Expr {
            kind,
            word: word.to_owned(),
            operands,
            span: start..self.cursor.end(),
            ty,
            value: None,
            parent: None,
            access: Access::Read,
            timing: Timing::Runtime,
            destination: None,
            height,
        });
        (height <= MAX_DEPTH).then_some(id)
    }
}

fn fold(operator: &str, a: f64, b: f64, ty: Type) -> Option<f64> {
    match operator {
        "+" => Some(a + b),
        "-" => Some(a - b),
        "*" => Some(a * b),
        "/" if ty == Type::FLOAT => Some(a / b),
        "/" => Some((a / b).trunc()),
        _ => None,
    }
}
