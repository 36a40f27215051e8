//! Parses declarations of variables, structs, interface blocks and functions.

use std::ops::Range;

use super::nodes::{Access, ExprId, Function, StatementKind, Storage, Timing, Variable};
use super::statements::Parser;
use super::types::{Base, Type};
use crate::shader::lexer::Token;
use crate::shader::outline::is_qualifier;

#[derive(Default)]
struct Qualifiers<'a> {
    words: Vec<&'a str>,
    constant: Option<Range<usize>>,
}

impl<'a> Parser<'a> {
    /// Reads the whole text.
    pub fn globals(&mut self) -> Option<()> {
        while !self.cursor.peek(0).is_empty() {
            let (start, functions) = (self.cursor.start(), self.symbols.functions.len());
            self.declaration(true)?;
            if functions == self.symbols.functions.len() {
                self.add(StatementKind::Declaration, start, Vec::new());
            }
        }
        Some(())
    }

    pub fn declaration(&mut self, global: bool) -> Option<()> {
        let start = self.cursor.start();
        if self.cursor.eat("precision") {
            while self.cursor.take()?.text != ";" {}
            return Some(());
        }
        let qualifiers = self.qualifiers()?;
        let has = |word| qualifiers.words.contains(&word);
        let storage = match global {
            false => Storage::Local,
            true if has("uniform") || has("buffer") => Storage::Uniform,
            true if has("in") => Storage::Input,
            true if has("out") => Storage::Output,
            true => Storage::Global,
        };
        if self.cursor.eat(";") {
            return Some(());
        }
        let is_block = self.cursor.peek(0) != "struct" && self.cursor.peek(1) == "{";
        let base = self.type_name()?;
        if let (true, ";", Base::Struct(number)) = (is_block, self.cursor.peek(0), base.base) {
            for (name, ty) in self.symbols.structs[number].1.clone() {
                self.declare(Token { text: &name, start }, ty, storage);
            }
        }
        while !self.cursor.eat(";") {
            let name = self.cursor.take()?;
            if self.cursor.eat("(") {
                return self.function(name.text, base, start);
            }
            let mut ty = self.brackets(base)?;
            let initializer = if self.cursor.eat("=") {
                Some(self.expressions().assignment()?)
            } else {
                None
            };
            let mut value = None;
            if let Some(id) = initializer {
                let expr = &mut self.exprs[id];
                if ty.array == Some(0) {
                    ty.array = expr.ty.array.or(Some(expr.operands.len() as u32));
                }
                expr.destination = Some(ty);
                if qualifiers.constant.is_some() {
                    (expr.timing, value) = (Timing::MarkedConst, expr.value);
                } else if storage == Storage::Uniform {
                    expr.timing = Timing::Constant;
                }
            }
            let variable = self.declare(name, ty, storage);
            (variable.initializer, variable.value) = (initializer, value);
            variable.keyword.clone_from(&qualifiers.constant);
            self.cursor.eat(",");
        }
        Some(())
    }

    /// The `bool going = ...` that a loop may have as its condition.
    pub fn declared_condition(&mut self) -> Option<ExprId> {
        let (_, name, _) = (self.cursor.take(), self.cursor.take()?, self.cursor.take());
        let condition = self.expressions().assignment()?;
        self.declare(name, Type::BOOL, Storage::Local).initializer = Some(condition);
        Some(condition)
    }

    fn declare(&mut self, name: Token, ty: Type, storage: Storage) -> &mut Variable {
        self.symbols.variables.push_mut(Variable {
            name: name.text.to_owned(),
            ty,
            storage,
            at: Some(name.start),
            scope: self.cursor.end()..usize::MAX,
            initializer: None,
            keyword: None,
            value: None,
        })
    }

    fn function(&mut self, name: &str, returns: Type, start: usize) -> Option<()> {
        let outer = self.symbols.variables.len();
        let mut parameters = Vec::new();
        self.cursor.eat("void");
        while !self.cursor.eat(")") {
            let words = self.qualifiers()?.words;
            let access = match (words.contains(&"out"), words.contains(&"inout")) {
                (true, _) if !words.contains(&"in") => Access::Write,
                (false, false) => Access::Read,
                _ => Access::Modify,
            };
            let mut ty = self.type_name()?;
            if self.cursor.is_word(0) {
                let name = self.cursor.take()?;
                ty = self.brackets(ty)?;
                self.declare(name, ty, Storage::Parameter(access));
            }
            parameters.push((ty, access));
            self.cursor.eat(",");
        }
        let number = self.symbols.functions.len();
        let name = name.to_owned();
        self.symbols.functions.push(Function {
            name,
            returns,
            parameters,
            at: Some(start),
            body: None,
        });
        if !self.cursor.eat(";") {
            self.returns = returns;
            self.symbols.functions[number].body = Some(self.statement()?);
        }
        self.close_scope(outer);
        Some(())
    }

    fn qualifiers(&mut self) -> Option<Qualifiers<'a>> {
        let mut found = Qualifiers::default();
        loop {
            if self.cursor.eat("layout") {
                let mut open = 0;
                loop {
                    let token = self.cursor.take()?;
                    self.in_layouts
                        .extend(self.symbols.variable(token.text, token.start));
                    open += i32::from(token.text == "(") - i32::from(token.text == ")");
                    if open <= 0 {
                        break;
                    }
                }
            } else if is_qualifier(self.cursor.peek(0)) {
                let token = self.cursor.take()?;
                found.constant = found
                    .constant
                    .or((token.text == "const").then(|| token.span()));
                found.words.push(token.text);
            } else {
                return Some(found);
            }
        }
    }

    /// A type's name, or a struct or block with its members, and any brackets after it.
    fn type_name(&mut self) -> Option<Type> {
        self.cursor.eat("struct");
        let name = if self.cursor.is_word(0) {
            self.cursor.take()?.text
        } else {
            ""
        };
        if self.cursor.eat("{") {
            self.cursor.descend()?;
            let mut members = Vec::new();
            while !self.cursor.eat("}") {
                self.qualifiers()?;
                let base = self.type_name()?;
                while !self.cursor.eat(";") {
                    let member = self.cursor.take()?.text.to_owned();
                    members.push((member, self.brackets(base)?));
                    self.cursor.eat(",");
                }
            }
            self.cursor.depth -= 1;
            self.symbols.structs.push((name.to_owned(), members));
        } else if name.is_empty() {
            return None;
        }
        let own = self
            .symbols
            .structs
            .iter()
            .rposition(|(known, _)| known == name);
        let own = own.map(|number| Type::vector(Base::Struct(number), 1));
        self.brackets(Type::named(name).or(own).unwrap_or(Type::UNKNOWN))
    }

    fn brackets(&mut self, mut ty: Type) -> Option<Type> {
        while self.cursor.eat("[") {
            let mut length = 0.0;
            if !self.cursor.eat("]") {
                let id = self.expressions().expression()?;
                self.exprs[id].timing = Timing::Constant;
                length = self.exprs[id].value.unwrap_or(0.0);
                self.cursor.expect("]")?;
            }
            ty = ty.array_of(length as u32);
        }
        Some(ty)
    }
}
