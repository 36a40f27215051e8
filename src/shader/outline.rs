//! The functions and global declarations of a shader, found from its tokens alone.
//!
//! It serves the edits of text that come before compiling, and says nothing of what a shader means.
//! It accepts any text, valid or not.

use std::ops::Range;

use super::lexer::{Token, closing, join, split, text_at, tokens};

pub struct Outline<'a> {
    pub tokens: Vec<Token<'a>>,
    /// Definitions, without prototypes.
    pub functions: Vec<Function<'a>>,
    pub globals: Vec<Global<'a>>,
}

/// Places are indices into the outline's tokens.
pub struct Function<'a> {
    pub name: &'a str,
    pub at: usize,
    /// The parameters' types.
    pub signature: Vec<&'a str>,
    /// With both braces.
    pub body: Range<usize>,
}

/// One name of a global declaration, a struct or an interface block.
#[derive(Clone)]
pub struct Global<'a> {
    /// For a block, the block's name and not the instance's.
    pub name: &'a str,
    pub at: usize,
    /// Empty for a struct or a block.
    pub ty: &'a str,
    /// `[3]` or `[]`, else empty.
    pub array: String,
    /// `in`, `uniform`, `flat` and the like.
    pub qualifiers: Vec<&'a str>,

    /// The whole declaration, which other names may share.
    pub statement: Range<usize>,
}

const QUALIFIERS: &str = "in out inout uniform buffer shared const flat smooth noperspective \
    centroid sample patch invariant precise lowp mediump highp readonly writeonly coherent \
    volatile restrict";

impl<'a> Outline<'a> {
    pub fn of(text: &'a str) -> Outline<'a> {
        let mut outline = Outline {
            tokens: tokens(text),
            functions: Vec::new(),
            globals: Vec::new(),
        };
        let (mut start, mut index) = (0, 0);
        while index < outline.tokens.len() {
            let end = closing(&outline.tokens, index) + 1;
            let text = outline.text(index);
            if text == "(" && outline.text(end) == "{" && index > start {
                let body = end..closing(&outline.tokens, end) + 1;
                outline.add_function(index..end, body.clone());
                (start, index) = (body.end, body.end);
                continue;
            }
            if text == ";" {
                outline.add_declaration(start..end);
                start = end;
            }
            index = end;
        }
        outline
    }

    pub fn text(&self, index: usize) -> &'a str {
        text_at(&self.tokens, index)
    }

    /// The bytes that a run of tokens covers.
    pub fn span(&self, tokens: &Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end()
    }

    pub fn with(&self, qualifier: &'static str) -> impl Iterator<Item = &Global<'a>> {
        self.globals.iter().filter(move |g| g.has(qualifier))
    }

    pub fn function(&self, name: &str) -> Option<&Function<'a>> {
        self.functions.iter().find(|function| function.name == name)
    }

    /// The places where `name` stands by itself: not as a member, nor in a layout.
    pub fn mentions(&self, name: &str) -> Vec<usize> {
        let mut found = Vec::new();
        let mut index = 0;
        while index < self.tokens.len() {
            let before = |back: usize| self.text(index.wrapping_sub(back));
            let holds_members = self.text(index) == "{"
                && (before(1) == "struct"
                    || matches!(before(2), "struct" | "in" | "out" | "uniform" | "buffer"));
            if holds_members || before(1) == "layout" {
                index = closing(&self.tokens, index);
            } else if self.text(index) == name && before(1) != "." {
                found.push(index);
            }
            index += 1;
        }
        found
    }

    fn add_function(&mut self, brackets: Range<usize>, body: Range<usize>) {
        let parameters = split(&self.tokens, brackets.start + 1..brackets.end - 1, ",");
        let type_of = |run: Range<usize>| run.map(|at| self.text(at)).find(|t| !is_qualifier(t));
        let types = parameters.into_iter().filter_map(type_of);
        self.functions.push(Function {
            name: self.text(brackets.start - 1),
            at: brackets.start - 1,
            signature: types.filter(|ty| *ty != "void").collect(),
            body,
        });
    }

    fn add_declaration(&mut self, statement: Range<usize>) {
        let mut qualifiers = Vec::new();
        let (mut at, end) = (statement.start, statement.end - 1);
        while self.text(at) == "layout" || is_qualifier(self.text(at)) {
            if self.text(at) == "layout" {
                at = closing(&self.tokens, at + 1).max(at);
            } else {
                qualifiers.push(self.text(at));
            }
            at += 1;
        }
        if at + 1 >= end || self.text(at) == "precision" {
            return;
        }
        at += usize::from(self.text(at) == "struct");
        let mut global = Global {
            name: self.text(at),
            at,
            ty: "",
            array: String::new(),
            qualifiers,

            statement,
        };
        if self.text(at + 1) == "{" {
            return self.globals.push(global);
        }
        global.ty = self.text(at);
        let (type_array, first) = self.brackets_from(at + 1, end);
        for run in split(&self.tokens, first..end, ",") {
            if !run.is_empty() && self.text(run.start + 1) != "(" {
                let (array, _) = self.brackets_from(run.start + 1, run.end);
                self.globals.push(Global {
                    name: self.text(run.start),
                    at: run.start,
                    array: array + &type_array,

                    ..global.clone()
                });
            }
        }
    }

    /// The text of the square brackets that start at `start`, and the place after them.
    fn brackets_from(&self, start: usize, end: usize) -> (String, usize) {
        let mut at = start;
        while at < end && self.text(at) == "[" {
            at = (closing(&self.tokens, at) + 1).min(end);
        }
        (join(&self.tokens[start..at]), at)
    }
}

impl Global<'_> {
    pub fn has(&self, qualifier: &str) -> bool {
        self.qualifiers.contains(&qualifier)
    }
}

pub(super) fn is_qualifier(word: &str) -> bool {
    QUALIFIERS.split(' ').any(|qualifier| qualifier == word)
}
