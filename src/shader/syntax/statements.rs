//! Parses statements, and keeps track of their scopes.

use super::cursor::Cursor;
use super::expressions::Expressions;
use super::nodes::{
    Expr, ExprId, Statement, StatementId, StatementKind, Symbols, Timing, VariableId,
};
use super::types::Type;

pub(super) struct Parser<'a> {
    pub cursor: Cursor<'a>,
    pub symbols: Symbols,
    pub exprs: Vec<Expr>,
    pub statements: Vec<Statement>,
    /// The constants that a `layout` names.
    pub in_layouts: Vec<VariableId>,
    /// What the function being read returns.
    pub returns: Type,
}

impl<'a> Parser<'a> {
    pub fn expressions(&mut self) -> Expressions<'_, 'a> {
        let Parser {
            cursor,
            symbols,
            exprs,
            ..
        } = self;
        Expressions {
            cursor,
            symbols,
            exprs,
            setting: None,
        }
    }

    pub fn statement(&mut self) -> Option<StatementId> {
        self.cursor.descend()?;
        let (start, outer) = (self.cursor.start(), self.symbols.variables.len());
        let mut children = Vec::new();
        let kind = self.parts(&mut children)?;
        if kind != StatementKind::Declaration {
            self.close_scope(outer);
        }
        self.cursor.depth -= 1;
        Some(self.add(kind, start, children))
    }

    pub fn add(
        &mut self,
        kind: StatementKind,
        start: usize,
        children: Vec<StatementId>,
    ) -> StatementId {
        let id = self.statements.len();
        children
            .iter()
            .for_each(|&child| self.statements[child].parent = Some(id));
        self.statements.push(Statement {
            kind,
            span: start..self.cursor.end(),
            parent: None,
            children,
        });
        id
    }

    /// Ends the scopes of all but the first `kept` variables.
    pub fn close_scope(&mut self, kept: usize) {
        for variable in &mut self.symbols.variables[kept..] {
            variable.scope.end = variable.scope.end.min(self.cursor.end());
        }
    }

    fn parts(&mut self, children: &mut Vec<StatementId>) -> Option<StatementKind> {
        let keyword = self.cursor.peek(0);
        let known = "{ if for while do switch case default return break continue discard";
        if !known.split(' ').any(|word| word == keyword) {
            if self.starts_declaration() {
                self.declaration(false)?;
                return Some(StatementKind::Declaration);
            }
            self.clause(";")?;
            return Some(StatementKind::Expression);
        }
        self.cursor.take();
        Some(match keyword {
            "{" => {
                while !self.cursor.eat("}") {
                    children.push(self.statement()?);
                }
                StatementKind::Block
            }
            "if" | "while" | "switch" => {
                self.cursor.expect("(")?;
                self.clause(")")?;
                children.push(self.statement()?);
                if keyword == "if" && self.cursor.eat("else") {
                    children.push(self.statement()?);
                }
                match keyword {
                    "if" => StatementKind::If,
                    "while" => StatementKind::Loop,
                    _ => StatementKind::Switch,
                }
            }
            "for" => {
                self.cursor.expect("(")?;
                children.push(self.statement()?);
                self.clause(";")?;
                self.clause(")")?;
                children.push(self.statement()?);
                StatementKind::Loop
            }
            "do" => {
                children.push(self.statement()?);
                self.cursor.expect("while")?;
                self.cursor.expect("(")?;
                self.clause(")")?;
                self.cursor.expect(";")?;
                StatementKind::Loop
            }
            "case" | "default" => {
                if let Some(label) = self.clause(":")? {
                    self.exprs[label].timing = Timing::Constant;
                }
                StatementKind::Label
            }
            _ => {
                if let Some(result) = self.clause(";")? {
                    self.exprs[result].destination = Some(self.returns);
                }
                StatementKind::Jump
            }
        })
    }

    /// An expression that may be left out, and the token that ends it.
    fn clause(&mut self, end: &str) -> Option<Option<ExprId>> {
        if self.cursor.eat(end) {
            return Some(None);
        }
        let expr = if self.cursor.peek(0) == "bool" && self.cursor.peek(2) == "=" {
            self.declared_condition()?
        } else {
            self.expressions().expression()?
        };
        self.cursor.expect(end).map(|()| Some(expr))
    }

    /// Two words in a row, or a type with brackets and then a word, can only start a declaration.
    fn starts_declaration(&self) -> bool {
        let mut after = 1;
        while self.cursor.peek(after) == "[" {
            while !matches!(self.cursor.peek(after), "]" | "") {
                after += 1;
            }
            after += 1;
        }
        self.cursor.peek(0) == "struct" || self.cursor.is_word(0) && self.cursor.is_word(after)
    }
}
