//! Turns macros that name a number into constants, so that a change can be made at their line.

use crate::shader::syntax::Type;
use crate::shader::{SourceFile, Submission, lexer, text};

/// The result need not compile: `#if` may test such a macro, or a variable may share its name.
pub fn with_named_constants(submission: &Submission) -> Submission {
    let mut named = submission.clone();
    for file in named.files_mut().filter(|file| !file.is_spirv()) {
        let source = file.text();
        let code = text::code(&source);
        let tested = |name: &str| {
            code.lines()
                .any(|line| line.contains("#if") && line.contains(name))
        };
        let line = |(written, code): (&str, &str)| match constant(code)
            .filter(|(name, _)| !tested(name))
        {
            // What follows keeps any comment that the line opens.
            Some((_, declaration)) => {
                declaration + written.find("/*").map_or("", |at| &written[at..])
            }
            None => written.to_owned(),
        };
        let lines: Vec<_> = source.lines().zip(code.lines()).map(line).collect();
        *file = SourceFile::new(&file.name, lines.join("\n"));
    }
    named
}

/// The name that a line defines and its declaration, if the macro is a number or a vector of them.
fn constant(line: &str) -> Option<(&str, String)> {
    let rest = line
        .trim_start()
        .strip_prefix('#')?
        .trim_start()
        .strip_prefix("define")?;
    let (name, body) = rest
        .trim()
        .split_once(char::is_whitespace)
        .filter(|(name, _)| !name.contains('('))?;
    let tokens = lexer::tokens(body);
    let first = tokens.first()?.text;
    let is_vector = Type::named(first).is_some_and(|ty| ty.size().is_some());
    let rest = &tokens[usize::from(is_vector)..];
    // Unbracketed arithmetic binds to what surrounds each use, which a constant would not.
    let is_whole =
        rest.len() <= 2 || rest[0].text == "(" && lexer::closing(rest, 0) == rest.len() - 1;
    let numbers: Vec<_> = rest.iter().filter(|token| token.is_number()).collect();
    if !is_whole || numbers.is_empty() || rest.iter().any(|token| token.is_word()) {
        return None;
    }
    let is_float = |text: &str| !text.starts_with("0x") && text.contains(['.', 'e', 'f']);
    let written: Vec<_> = numbers
        .iter()
        .map(|number| number.text.to_lowercase())
        .collect();
    let ty = if is_vector {
        first
    } else if written.iter().any(|text| is_float(text)) {
        "float"
    } else if written.iter().any(|text| text.ends_with('u')) {
        "uint"
    } else {
        "int"
    };
    Some((name, format!("const {ty} {name} = {};", body.trim())))
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_constant_has_the_type_of_its_numbers() {
        for (body, ty) in [
            ("16", "int"),
            ("0xEF", "int"),
            ("4u", "uint"),
            ("1E3", "float"),
            ("(1 / 2.0)", "float"),
            ("vec2(1)", "vec2"),
        ] {
            let declared = super::constant(&format!("#define N {body}")).unwrap().1;
            assert_eq!(declared, format!("const {ty} N = {body};"));
        }
    }
}
