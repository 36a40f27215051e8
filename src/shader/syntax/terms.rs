//! Parses what operators act on: numbers, names, brackets and calls.

use super::expressions::Expressions;
use super::nodes::{ExprId, ExprKind};
use super::types::{Base, Type};
use super::{builtins, hole_number};

impl Expressions<'_, '_> {
    pub(super) fn primary(&mut self) -> Option<ExprId> {
        let token = self.cursor.take()?;
        let (word, start) = (token.text, token.start);
        let (kind, operands, ty, value) = match word {
            "(" => {
                let inner = self.expression()?;
                self.cursor.expect(")")?;
                (
                    ExprKind::Group,
                    vec![inner],
                    self.exprs[inner].ty,
                    self.exprs[inner].value,
                )
            }
            "{" => (ExprKind::List, self.list("}")?, Type::UNKNOWN, None),
            "true" | "false" => (ExprKind::Literal, Vec::new(), Type::BOOL, None),
            _ if token.is_number() => {
                let (ty, value) = number(word);
                (ExprKind::Literal, Vec::new(), ty, value)
            }
            _ if !token.is_word() => return None,
            _ => {
                let variable = self
                    .symbols
                    .variable(word, self.setting.map_or(start, |s| s.0));
                let hole = self
                    .setting
                    .and_then(|(_, holes)| holes.get(hole_number(word)?));
                match (variable, hole) {
                    (_, Some(hole)) => (ExprKind::Name, Vec::new(), hole.ty, hole.value),
                    (Some(id), _) if self.cursor.peek(0) != "(" => {
                        let variable = &self.symbols.variables[id];
                        (
                            ExprKind::Variable(id),
                            Vec::new(),
                            variable.ty,
                            variable.value,
                        )
                    }
                    // A variable hides the function of its name, which a template may not know.
                    (Some(_), _) if self.setting.is_some() => return None,
                    _ => return self.call_or_name(word, start),
                }
            }
        };
        let id = self.add(kind, word, operands, start, ty)?;
        self.exprs[id].value = value;
        Some(id)
    }

    fn call_or_name(&mut self, name: &str, start: usize) -> Option<ExprId> {
        let own = self
            .symbols
            .structs
            .iter()
            .rposition(|(known, _)| known == name);
        let made = Type::named(name).or(own.map(|number| Type::vector(Base::Struct(number), 1)));
        let mut is_array = false;
        while made.is_some() && self.cursor.eat("[") {
            while self.cursor.take()?.text != "]" {}
            is_array = true;
        }
        if !self.cursor.eat("(") {
            return self.add(ExprKind::Name, name, Vec::new(), start, Type::UNKNOWN);
        }
        let operands = self.list(")")?;
        let types: Vec<_> = operands.iter().map(|&id| self.exprs[id].ty).collect();
        let (kind, ty) = match (made, self.overload(name, &types, start)) {
            (Some(ty), _) if is_array => (ExprKind::Constructor, ty.array_of(types.len() as u32)),
            // Only a template can be wrong: the shader itself has been checked.
            (Some(ty), _) if self.setting.is_none() || builtins::constructs(ty, &types) => {
                (ExprKind::Constructor, ty)
            }
            (Some(_), _) => (ExprKind::Constructor, Type::UNKNOWN),
            (None, Some(number)) => (
                ExprKind::Call(number),
                self.symbols.functions[number].returns,
            ),
            (None, None) => (ExprKind::Builtin, builtins::call(name, &types)),
        };
        self.add(kind, name, operands, start, ty)
    }

    fn overload(&self, name: &str, given: &[Type], start: usize) -> Option<usize> {
        let here = self.setting.map_or(start, |setting| setting.0);
        let find = |fits: &dyn Fn(Type, Type) -> bool| {
            self.symbols.functions.iter().rposition(|function| {
                function.name == name
                    && function.at.is_none_or(|at| at < here)
                    && function.parameters.len() == given.len()
                    && given
                        .iter()
                        .zip(&function.parameters)
                        .all(|(a, b)| fits(*a, b.0))
            })
        };
        let unsure = |a: Type, b: Type| !a.is_known() || a.array.and(b.array).is_some();
        (find(&|a, b| a == b))
            .or_else(|| find(&|a, b| a.converts_to(b) || self.setting.is_none() && unsure(a, b)))
    }

    fn list(&mut self, close: &str) -> Option<Vec<ExprId>> {
        let mut items = Vec::new();
        self.cursor.eat("void");
        while !self.cursor.eat(close) {
            items.push(self.assignment()?);
            self.cursor.eat(",");
        }
        Some(items)
    }
}

fn number(word: &str) -> (Type, Option<f64>) {
    let word = word.to_ascii_lowercase();
    let digits = word.trim_end_matches('u');
    let whole = |digits, radix| {
        let ty = Type::vector(
            if word.ends_with('u') {
                Base::Uint
            } else {
                Base::Int
            },
            1,
        );
        (ty, u32::from_str_radix(digits, radix).ok().map(f64::from))
    };
    match digits.strip_prefix("0x") {
        Some(hex) => whole(hex, 16),
        None if word.ends_with("lf") => (Type::UNKNOWN, None),
        None if word.contains(['.', 'e', 'f']) => {
            (Type::FLOAT, word.trim_end_matches('f').parse().ok())
        }
        None => whole(digits, if word.starts_with('0') { 8 } else { 10 }),
    }
}
