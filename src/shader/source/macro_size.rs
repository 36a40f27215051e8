//! Measures what macros expand to, and stops at the limit, which glslang cannot be made to do.
//!
//! Only the size is taken from here. The text that is compiled is glslang's.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;

use crate::shader::{lexer, text};
use crate::verdict::limits::EXPANDED_BYTES;

/// Macros that expand to nothing still take time, so tokens on the way are counted too.
const MOST_STEPS: usize = 3 * EXPANDED_BYTES;
/// Calls of macros inside the arguments of others. Deeper ones are not measured.
const MOST_DEPTH: usize = 200;
const MARKER: &str = "sg_reached";

#[derive(Clone, Copy)]
enum Piece<'a> {
    Token {
        text: &'a str,
        /// With a space before it, if it was written with one.
        bytes: usize,
        /// The macro that it names, as a place in `Expander::macros`.
        name: Option<usize>,
    },
    /// The end of a macro's body, after which that macro may expand again.
    End(usize),
}

struct Macro<'a> {
    parameters: Option<Vec<&'a str>>,
    body: Vec<Piece<'a>>,
}

#[derive(Default)]
struct Expander<'a> {
    /// Every name that a `#define` anywhere has.
    names: HashMap<&'a str, usize>,
    macros: Vec<Option<Rc<Macro<'a>>>>,
    open: Vec<bool>,
    bytes: usize,
    steps: usize,
}

/// The index of the line near which the limit is passed. `preprocess` runs glslang on a text.
pub(super) fn excess(lines: &[&str], preprocess: &dyn Fn(&str) -> Option<String>) -> Option<usize> {
    let directives: Vec<_> = lines.iter().map(|line| text::directive(line)).collect();
    let mut expander = Expander::default();
    for (_, rest) in directives
        .iter()
        .flatten()
        .filter(|(name, _)| *name == "define")
    {
        let count = expander.names.len();
        expander.names.entry(first_word(rest)).or_insert(count);
    }
    if expander.names.is_empty() {
        return None;
    }
    // glslang says which lines are reached, and would itself expand the macros in a condition.
    let is_condition = |at: usize| matches!(directives[at], Some(("if" | "elif", _)));
    let is_directive = |at: usize| directives[at].is_some();
    let reached = if directives
        .iter()
        .flatten()
        .any(|(name, _)| name.starts_with("if"))
    {
        let everywhere = expander.measure(lines, &is_directive, &is_condition);
        if everywhere.is_some() {
            return everywhere;
        }
        Some(reached_lines(lines, preprocess)?)
    } else {
        None
    };
    let is_reached = |at: usize| reached.as_ref().is_none_or(|reached| reached.contains(&at));
    expander.measure(lines, &is_reached, &|_| false)
}

/// Preprocesses the directives alone, each with a marker after it.
fn reached_lines(
    lines: &[&str],
    preprocess: &dyn Fn(&str) -> Option<String>,
) -> Option<HashSet<usize>> {
    let mut marked = format!("{MARKER} 0\n");
    for (at, line) in lines.iter().enumerate() {
        match text::directive(line) {
            Some(("error", _)) | None => {}
            Some(_) => marked += &format!("{line}\n{MARKER} {at}\n"),
        }
    }
    let output = preprocess(&marked)?;
    let numbers = output
        .lines()
        .filter_map(|line| line.trim().strip_prefix(MARKER));
    let mut reached: HashSet<usize> = numbers.filter_map(|n| n.trim().parse().ok()).collect();
    for (at, line) in lines.iter().enumerate().skip(1) {
        if text::directive(line).is_none() && reached.contains(&(at - 1)) {
            reached.insert(at);
        }
    }
    Some(reached)
}

fn first_word(text: &str) -> &str {
    let is_other = |c: char| !c.is_ascii_alphanumeric() && c != '_';
    text.split(is_other).next().unwrap_or_default()
}

impl<'a> Expander<'a> {
    /// Goes through the lines that `counts`, and expands code and the directives that `expands`.
    fn measure(
        &mut self,
        lines: &[&'a str],
        counts: &dyn Fn(usize) -> bool,
        expands: &dyn Fn(usize) -> bool,
    ) -> Option<usize> {
        self.macros = vec![None; self.names.len()];
        self.open = vec![false; self.names.len()];
        (self.bytes, self.steps) = (0, 0);
        // A call of a macro may run over several lines, so code waits for its brackets to close.
        let (mut code, mut brackets) = (Vec::new(), 0);
        for (at, line) in lines.iter().enumerate().filter(|(at, _)| counts(*at)) {
            match text::directive(line) {
                Some(("define", rest)) => self.define(rest),
                Some(("undef", rest)) => {
                    if let Some(&name) = self.names.get(first_word(rest)) {
                        self.macros[name] = None;
                    }
                }
                Some((_, rest)) if expands(at) => code.extend(self.pieces(rest)),
                Some(_) => {}
                None => {
                    code.extend(self.pieces(line));
                    brackets +=
                        line.matches('(').count() as isize - line.matches(')').count() as isize;
                }
            }
            if (brackets <= 0 || at + 1 == lines.len())
                && self.expand(std::mem::take(&mut code), 0).is_none()
            {
                return Some(at);
            }
        }
        None
    }

    fn pieces(&self, text: &'a str) -> Vec<Piece<'a>> {
        let piece = |token: lexer::Token<'a>| Piece::Token {
            text: token.text,
            bytes: token.text.len()
                + usize::from(token.start == 0 || text[..token.start].ends_with(' ')),
            name: self.names.get(token.text).copied(),
        };
        // The lexer would take the rest of a line after `##` for a directive.
        if text.contains('#') {
            return text.split('#').flat_map(|part| self.pieces(part)).collect();
        }
        lexer::tokens(text).into_iter().map(piece).collect()
    }

    fn define(&mut self, rest: &'a str) {
        let name = first_word(rest);
        let after = &rest[name.len()..];
        let (parameters, body) = match after.strip_prefix('(').and_then(|a| a.split_once(')')) {
            Some((list, body)) => (Some(list.split(',').map(str::trim).collect()), body),
            None => (None, after),
        };
        let body = self.pieces(body.trim());
        self.macros[self.names[name]] = Some(Rc::new(Macro { parameters, body }));
    }

    /// None once a limit is passed. At depth 0 the result is only counted.
    fn expand(&mut self, mut pending: Vec<Piece<'a>>, depth: usize) -> Option<Vec<Piece<'a>>> {
        pending.reverse();
        let (mut result, mut result_bytes) = (Vec::new(), 0);
        while let Some(piece) = pending.pop() {
            let (bytes, name) = match piece {
                Piece::End(name) => {
                    self.open[name] = false;
                    continue;
                }
                Piece::Token { bytes, name, .. } => (bytes, name),
            };
            let called = name.filter(|name| !self.open[*name] && depth < MOST_DEPTH);
            if let Some((name, found)) = called.and_then(|n| Some((n, self.macros[n].clone()?)))
                && let Some(arguments) = self.take_arguments(&found, &mut pending)
            {
                let expand = |argument| self.expand(argument, depth + 1);
                let arguments: Vec<_> = arguments.into_iter().map(expand).collect::<Option<_>>()?;
                self.open[name] = true;
                pending.push(Piece::End(name));
                self.substitute(&found, &arguments, &mut pending)?;
            } else if depth == 0 {
                self.bytes += bytes;
            } else {
                result_bytes += bytes;
                result.push(piece);
            }
            if self.bytes + result_bytes > EXPANDED_BYTES {
                return None;
            }
        }
        Some(result)
    }

    fn substitute(
        &mut self,
        found: &Macro<'a>,
        arguments: &[Vec<Piece<'a>>],
        pending: &mut Vec<Piece<'a>>,
    ) -> Option<()> {
        for piece in found.body.iter().rev() {
            let is_it = |name: &&str| matches!(piece, Piece::Token { text, .. } if text == name);
            let place = found.parameters.iter().flatten().position(is_it);
            let argument = place.and_then(|place| arguments.get(place));
            let pieces = argument.map_or(std::slice::from_ref(piece), Vec::as_slice);
            self.steps += pieces.len().max(1);
            if self.steps > MOST_STEPS {
                return None;
            }
            pending.extend(pieces.iter().rev());
        }
        Some(())
    }

    /// None if the macro has parameters, and no bracket follows its name.
    fn take_arguments(
        &mut self,
        found: &Macro,
        pending: &mut Vec<Piece<'a>>,
    ) -> Option<Vec<Vec<Piece<'a>>>> {
        if found.parameters.is_none() {
            return Some(Vec::new());
        }
        let next = pending
            .iter()
            .rfind(|piece| matches!(piece, Piece::Token { .. }));
        if !matches!(next, Some(Piece::Token { text: "(", .. })) {
            return None;
        }
        let (mut arguments, mut brackets) = (Vec::<Vec<_>>::new(), 0);
        while let Some(piece) = pending.pop() {
            let text = match piece {
                Piece::Token { text, .. } => text,
                Piece::End(name) => {
                    self.open[name] = false;
                    continue;
                }
            };
            brackets += i32::from(text == "(") - i32::from(text == ")");
            match (text, brackets) {
                (_, 0) => break,
                ("(" | ",", 1) => arguments.push(Vec::new()),
                _ => arguments.last_mut()?.push(piece),
            }
        }
        Some(arguments)
    }
}
