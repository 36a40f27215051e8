//! Edits a shader so that it records an expression at one place.

use super::place::{Place, no_statement, place};
use crate::shader::syntax::{Statement, StatementKind, Tree};
use crate::shader::{CONTROL_SAMPLER, Edits, Report, StageText, lexer, unmangle};
use crate::verdict::nearest;

/// The types that can be probed. A count reports the expression's place in this list.
pub(super) const TYPES: [&str; 16] = [
    "float", "vec2", "vec3", "vec4", "int", "ivec2", "ivec3", "ivec4", "uint", "uvec2", "uvec3",
    "uvec4", "bool", "bvec2", "bvec3", "bvec4",
];

/// A count's first number is this plus the number of visits. No background is so bright.
pub(super) const COUNT_BASE: f32 = 1000.0;

/// What a draw's control texel starts with, if not the number of a visit from 0.
pub(super) const LAST_VISIT: f32 = -1.0;

pub(super) const COUNT: f32 = -2.0;

/// `line` counts lines of the stage's text from 0. The error is a sentence for the user.
pub(super) fn probed(tree: &Tree, line: usize) -> Result<(StageText, Report), String> {
    let expression = tree.checked.expression.trim().trim_end_matches(';');
    let place = place(tree, line).ok_or_else(|| no_statement(tree, line))?;
    let (Place::Before(id) | Place::After(id) | Place::Start(id) | Place::End(id)) = place;
    let Statement { span, parent, .. } = &tree.statements[id];
    let at = match place {
        Place::Before(_) => span.start,
        Place::After(_) => span.end,
        Place::Start(_) => span.start + 1,
        Place::End(_) => span.end - 1,
    };
    check_expression(tree, expression, at)?;

    let mut edits = Edits::default();
    let is_lone = matches!(place, Place::Before(_) | Place::After(_))
        && parent.is_some_and(|parent| tree.statements[parent].kind != StatementKind::Block);
    edits.insert(span.start, if is_lone { "{ " } else { "" });
    edits.insert(at, format!(" sg_probe(({expression})); "));
    edits.insert(span.end, if is_lone { " }" } else { "" });
    if matches!(place, Place::Before(_)) {
        // A fragment that is probed on its way to being discarded has to stay to be seen.
        for token in lexer::tokens(tree.text(span))
            .iter()
            .filter(|token| token.text == "discard")
        {
            edits.replace(
                span.start + token.start..span.start + token.end(),
                "sg_closed = true",
            );
        }
    }
    let checked = tree
        .checked
        .edited(edits.apply(&tree.checked.text), &recorder());
    checked.compile().map_err(|findings| {
        let cause = findings
            .first()
            .map(|finding| finding.message.replace("sg_probe", "probe"))
            .unwrap_or_default();
        format!(
            "`{}` is not a scalar or vector expression at that line: {cause}",
            unmangle(expression)
        )
    })?;
    let report = Report {
        before: format!("sg_wanted = int(texelFetch({CONTROL_SAMPLER}, ivec2(0), 0).x);"),
        value: format!(
            "sg_wanted == int({COUNT:?}) ? vec4({COUNT_BASE:?} + float(sg_visits), sg_type, 0.0, 1.0) : sg_seen"
        ),
    };
    Ok((checked, report))
}

fn recorder() -> String {
    let overload = |(number, ty): (usize, &&str)| {
        format!(
            "void sg_probe({ty} v) {{ sg_record(vec4(v{}), {number}.0); }} ",
            ", 0.0".repeat(3 - number % 4)
        )
    };
    "int sg_wanted = 0; int sg_visits = 0; float sg_type = 0.0; vec4 sg_seen = vec4(0.0); bool sg_closed = false; \
     void sg_record(vec4 value, float ty) { if (!sg_closed) { \
       if (sg_wanted < 0 || sg_wanted == sg_visits) sg_seen = value; \
       sg_type = ty; ++sg_visits; } } "
        .to_owned()
        + &TYPES.iter().enumerate().map(overload).collect::<String>()
}

fn check_expression(tree: &Tree, expression: &str, at: usize) -> Result<(), String> {
    let (tokens, shown) = (lexer::tokens(expression), unmangle(expression));
    let writes = |text: &str| {
        matches!(text, "++" | "--")
            || text.ends_with('=') && !matches!(text, "==" | "!=" | "<=" | ">=")
    };
    if tokens.iter().any(|token| writes(token.text)) {
        return Err(format!(
            "`{shown}` changes a variable, and a probe may only read"
        ));
    }
    let Some(read) = tree.read_template(expression, at) else {
        return Err(format!("`{shown}` is not one GLSL expression"));
    };
    if read.ty.is_matrix() || read.ty.array.is_some() {
        return Err(format!(
            "`{shown}` is not a scalar or a vector; probe one part of it, such as `{shown}[0]`"
        ));
    }
    for (place, token) in tokens
        .iter()
        .enumerate()
        .filter(|(_, token)| token.is_word())
    {
        let stands_alone = lexer::text_at(&tokens, place.wrapping_sub(1)) != "."
            && !matches!(lexer::text_at(&tokens, place + 1), "(" | "[");
        let is_known = matches!(token.text, "true" | "false")
            || token.text.starts_with("gl_")
            || tree.symbols.variable(token.text, at).is_some();
        if stands_alone && !is_known {
            let name = unmangle(token.text);
            let declared = tree
                .symbols
                .variables
                .iter()
                .filter(|variable| variable.name == token.text);
            let elsewhere = declared
                .filter_map(|variable| tree.origin(variable.at?))
                .find(|origin| origin.own);
            let visible = tree
                .visible(at)
                .filter(|(_, variable)| variable.at.is_some());
            return Err(
                match (
                    elsewhere,
                    nearest(&name, visible.map(|(_, variable)| &*variable.name)),
                ) {
                    (Some(origin), _) => format!(
                        "`{name}` is not in scope at that line; it is declared at line {}",
                        origin.line
                    ),
                    (_, Some(other)) => format!(
                        "there is no `{name}` at that line; did you mean `{}`?",
                        unmangle(other)
                    ),
                    _ => format!("there is no `{name}` at that line"),
                },
            );
        }
    }
    Ok(())
}
