//! Turns a file's bytes into lines of code, keeping every line number and column.

/// Stands for a character that GLSL does not have, so that glslang refuses it at its column.
pub const STRAY: char = '@';

/// The text as its author sees it, with every kind of line ending made `\n`.
pub fn decode(bytes: &[u8]) -> String {
    let (text, _, _) = encoding_rs::UTF_8.decode(bytes);
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// Code without comments or line continuations. Only the quoted text of a directive is not ASCII.
pub fn code(text: &str) -> String {
    code_with(text, false)
}

/// With `continues_comments`, a `//` comment that ends in `\` takes in the next line too.
pub fn code_with(text: &str, continues_comments: bool) -> String {
    let mut out = String::with_capacity(text.len());
    // Line ends that a continuation or a comment inside a directive took out, put back after it.
    let mut owed_lines = 0;
    let mut in_directive = false;
    let mut chars = text.chars().peekable();
    while let Some(c) = chars.next() {
        match (c, chars.peek()) {
            ('/', Some('/')) => {
                while let Some(c) = chars.next_if(|&c| c != '\n') {
                    if c == '\\' && continues_comments && chars.next_if_eq(&'\n').is_some() {
                        owed_lines += 1;
                    }
                }
            }
            ('/', Some('*')) => {
                let opening = out.len();
                chars.next();
                out.push_str("  ");
                loop {
                    match chars.next() {
                        Some('*') if chars.next_if_eq(&'/').is_some() => break out.push_str("  "),
                        Some('\n') if in_directive => owed_lines += 1,
                        Some('\n') => out.push('\n'),
                        Some(_) => out.push(' '),
                        None => {
                            out.truncate(opening);
                            return out + "/*";
                        }
                    }
                }
            }
            ('\\', Some('\n')) => {
                chars.next();
                owed_lines += 1;
            }
            ('\n', _) => {
                out.extend(std::iter::repeat_n('\n', 1 + owed_lines));
                (owed_lines, in_directive) = (0, false);
            }
            ('"', _) if in_directive => {
                out.push(c);
                out.extend(std::iter::from_fn(|| {
                    chars.next_if(|c| !matches!(c, '"' | '\n' | '\0'))
                }));
                out.extend(chars.next_if_eq(&'"'));
            }
            _ if c.is_ascii_graphic() => {
                in_directive |= c == '#';
                out.push(c);
            }
            _ if is_blank(c) => out.push(' '),
            _ => out.push(STRAY),
        }
    }
    out
}

/// Spaces of any width, as pasting from a page brings them, and what ends a C string or a DOS file.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\0' | '\u{1a}' | '\u{200b}'..='\u{200d}' | '\u{feff}')
}

/// The name and the rest of a preprocessor line.
pub fn directive(line: &str) -> Option<(&str, &str)> {
    let line = line.trim_start().strip_prefix('#')?.trim_start();
    let end = line.find(|c: char| !c.is_ascii_alphabetic());
    let (name, rest) = line.split_at(end.unwrap_or(line.len()));
    Some((name, rest.trim()))
}

/// The path that an `#include` line names, or a `#pragma include` as some live editors have it.
pub fn included(line: &str) -> Option<&str> {
    let rest = match directive(line)? {
        ("include", rest) => rest,
        ("pragma", rest) => rest.strip_prefix("include")?.trim_start(),
        _ => return None,
    };
    Some(rest.trim_end_matches(';').trim_matches(['"', '<', '>']))
}

/// The byte at which the line of this index starts.
pub(super) fn line_start(text: &str, index: usize) -> Option<usize> {
    let starts = text.match_indices('\n').map(|(at, _)| at + 1);
    std::iter::once(0).chain(starts).nth(index)
}

/// Where the lines of an older text are in a newer one. Lines count from 1.
pub struct LineMap {
    /// How many are the same at the start.
    head: u32,
    /// The first of those that are the same up to the end, in the older text and in the newer.
    tail: [u32; 2],
}

impl LineMap {
    pub fn between(old: &str, new: &str) -> LineMap {
        let [old, new] = [old, new].map(|text| text.lines().collect::<Vec<_>>());
        let head = old.iter().zip(&new).take_while(|(a, b)| a == b).count();
        let same = old[head..]
            .iter()
            .rev()
            .zip(new[head..].iter().rev())
            .take_while(|(a, b)| a == b)
            .count();
        LineMap {
            head: head as u32,
            tail: [old.len(), new.len()].map(|count| (count - same) as u32 + 1),
        }
    }

    /// None for a line among the changed ones.
    pub fn of(&self, line: u32) -> Option<u32> {
        let [old, new] = self.tail;
        if line <= self.head {
            Some(line)
        } else {
            line.checked_sub(old).map(|past| new + past)
        }
    }
}
