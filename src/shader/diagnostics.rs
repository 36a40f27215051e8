//! Turns glslang's log into findings at the student's lines, with help for the usual errors.

use std::collections::HashMap;

use super::lexer::{self, Token, text_at};
use super::outline::Outline;
use super::stage_text::PRELUDE_LINE;
use super::text::{self, line_start};
use super::{Origin, Stage, StageText, unmangle};
use crate::verdict::{Finding, Kind, nearest};

/// Later errors mostly follow from the first few.
const SHOWN: usize = 8;

const RESERVED: &str = "half sample input output filter active common partition class union enum \
    template this goto inline static extern external interface long short double fixed unsigned \
    cast namespace using patch buffer shared smooth flat precision public volatile resource packed \
    default switch case layout uniform varying attribute in out inout const";

const BUILT_INS: &str = "normalize length distance dot cross reflect refract clamp mix smoothstep \
    pow exp sqrt inversesqrt max min abs sin cos tan asin acos atan floor fract transpose inverse \
    texture textureLod dFdx dFdy EmitVertex EndPrimitive gl_Position gl_FragCoord";

/// One line of the log.
struct Entry<'a> {
    /// Both from 1. Link errors have none.
    place: Option<(usize, usize)>,
    token: &'a str,
    reason: &'a str,
}

pub(super) fn findings(source: &StageText, log: &str) -> Vec<Finding> {
    let outline = Outline::of(&source.text);
    let mut findings: Vec<Finding> = Vec::new();
    for entry in entries(log) {
        let finding = describe(source, &outline, &entry);
        // One slip gives several errors on its line, and the first names the cause.
        if !findings
            .iter()
            .any(|f| (&f.file, f.line) == (&finding.file, finding.line))
        {
            findings.push(finding);
        }
    }
    if findings.is_empty() {
        findings.push(Finding::new(Kind::Compile, log.trim()).in_file(&source.name));
    }
    findings.truncate(SHOWN);
    findings
}

/// `faults` holds the meaning of the `#error` lines that the assembly made.
pub(super) fn preprocessor_findings(
    source: &StageText,
    log: &str,
    faults: &HashMap<usize, String>,
) -> Vec<Finding> {
    let fault = entries(log).find_map(|entry| {
        let line = entry.place?.0.checked_sub(1)?;
        Some(source.finding(
            Kind::Compile,
            line_start(&source.text, line)?,
            faults.get(&line)?,
        ))
    });
    fault.map_or_else(|| findings(source, log), |finding| vec![finding])
}

/// Whether an error under OpenGL's rules shows that the file was written for Vulkan's.
pub(super) fn is_about_vulkan(error: &Finding) -> bool {
    let signs = ["Vulkan", "SPIR-V", "gl_VertexIndex", "gl_InstanceIndex"];
    signs.iter().any(|sign| error.message.contains(sign))
}

/// Whether an error may come from a name that a later version took for a keyword.
pub(super) fn is_about_a_keyword(error: &Finding) -> bool {
    error.message.contains("reserved word") || error.message.contains("syntax error")
}

/// The column in the written line of the token at `offset`, if the line has no macro.
pub(super) fn column(text: &str, offset: usize, origin: &Origin) -> Option<u32> {
    let start = text[..offset].rfind('\n').map_or(0, |at| at + 1);
    let expanded = lexer::tokens(text[start..].lines().next()?);
    let index = expanded
        .iter()
        .position(|token| start + token.end() > offset)?;
    let code = text::code(&origin.source);
    let written = lexer::tokens(&code);
    let token = if written.len() == expanded.len() {
        written.get(index)
    } else {
        written
            .iter()
            .find(|token| token.text == expanded[index].text)
    };
    token.map(|token| token.start as u32 + 1)
}

fn entries(log: &str) -> impl Iterator<Item = Entry<'_>> {
    let errors = log.lines().filter_map(|line| line.strip_prefix("ERROR: "));
    let noise = ["compilation errors", "compilation terminated"];
    let errors = errors.filter(move |line| !noise.iter().any(|words| line.contains(words)));
    errors.map(|line| {
        let mut fields = line.splitn(4, ':');
        let mut number = || fields.next()?.trim().parse::<usize>().ok();
        let place = number().and_then(|_| Some((number()?, number()?)));
        let message = place.and(fields.next()).unwrap_or(line).trim();
        let quoted = message
            .strip_prefix('\'')
            .and_then(|rest| rest.split_once("' :"));
        let (token, reason) = quoted.unwrap_or(("", message));
        Entry {
            place,
            token,
            reason: reason.trim(),
        }
    })
}

fn describe(source: &StageText, outline: &Outline, entry: &Entry) -> Finding {
    let Some(mut at) = locate(source, &outline.tokens, entry) else {
        return unplaced(source, outline, entry);
    };
    let Entry { token, reason, .. } = *entry;
    let tokens = &outline.tokens;
    let here = tokens[at];
    let origin = source.origin(here.start);
    let reserved = |word: &str| RESERVED.split_whitespace().any(|reserved| reserved == word);
    let syntax = reason.starts_with("syntax error");
    let before = text_at(tokens, at.wrapping_sub(1));
    let on_new_line = at > 0 && source.text[tokens[at - 1].end()..here.start].contains('\n');
    let after_value = at > 0 && (tokens[at - 1].is_word() || tokens[at - 1].is_number())
        || matches!(before, ")" | "]" | "++" | "--");

    let (message, help) = if here.text.starts_with(text::STRAY) {
        let stray = origin.and_then(|o| o.source.chars().find(|c| !c.is_ascii()));
        let message = format!("`{}` is not a GLSL character", stray.unwrap_or(text::STRAY));
        (
            message,
            Some("text pasted from a document often has look-alikes: type it again".into()),
        )
    } else if syntax && on_new_line && after_value && (here.is_word() || here.text == "}") {
        at -= 1;
        (
            format!("expected `;` after `{before}`"),
            Some("a semicolon is missing at the end of this line".into()),
        )
    } else if reason.contains("Reserved word") || syntax && reserved(here.text) {
        let word = here.text;
        (
            format!("`{word}` is a reserved word"),
            Some(format!("choose another name, such as `{word}Value`")),
        )
    } else if reason.contains("swizzle too long") {
        let help = "a dot picks up to four of `xyzw` or `rgba`; the dot product is `dot(a, b)`";
        (format!("a vector has no `.{token}`"), Some(help.into()))
    } else if reason.contains("must be sized by a redeclaration or layout qualifier")
        && source.stage == Stage::Geometry
    {
        (
            "a geometry stage's inputs have no size yet at this line".to_owned(),
            Some("move `layout(triangles) in;` up, above every function".into()),
        )
    } else if let Some(help) = super::instead_of(before).filter(|_| syntax) {
        at -= 1;
        (format!("`{before}` is not declared"), Some(help))
    } else if reason.contains("undeclared identifier") {
        (
            format!("`{token}` is not declared"),
            suggestion(token, tokens, at),
        )
    } else if reason.contains("no matching overloaded function") {
        if origin.is_some_and(|origin| !origin.own) {
            (
                format!("the file does not define `{token}` as the exercise calls it"),
                Some("the starter shows its parameters".into()),
            )
        } else {
            let known = BUILT_INS.split_whitespace().any(|name| name == token)
                || outline.function(token).is_some();
            let help = if known {
                Some("check the number of arguments, and that vectors have the same size".into())
            } else {
                suggestion(token, tokens, at)
            };
            (format!("no function `{token}` takes these arguments"), help)
        }
    } else {
        let reason = plain_types(reason);
        let help = type_help(&reason);
        let message = match token {
            _ if syntax && reason.contains("end of file") => {
                "the file ends early: a `}` is missing".into()
            }
            _ if syntax => format!("syntax error at `{}`", here.text),
            "" | "=" | "assign" => reason,
            _ => format!("`{token}`: {reason}"),
        };
        (message, help)
    };
    let mut finding = source.finding(Kind::Compile, tokens[at].start, message);
    finding.help = help.as_deref().map(unmangle);
    finding
}

/// The token that an entry is about: the one that it quotes, else the one at its column.
fn locate(source: &StageText, tokens: &[Token], entry: &Entry) -> Option<usize> {
    let (line, column) = entry.place.filter(|(line, _)| *line < PRELUDE_LINE)?;
    let Some(start) = line_start(&source.text, line.checked_sub(1)?) else {
        return tokens.len().checked_sub(1);
    };
    let end = source.text[start..]
        .find('\n')
        .map_or(source.text.len(), |at| start + at);
    let offset = start + column.saturating_sub(1);
    let on_line = || (0..tokens.len()).filter(|&at| (start..end).contains(&tokens[at].start));
    let quoted = on_line().filter(|&at| tokens[at].text == entry.token);
    (quoted.min_by_key(|&at| tokens[at].start.abs_diff(offset)))
        .or_else(|| on_line().find(|&at| tokens[at].end() > offset))
        .or_else(|| on_line().next_back())
        .or_else(|| {
            entry
                .reason
                .contains("end of file")
                .then(|| tokens.len().checked_sub(1))?
        })
}

/// An error on a directive's line, or from the linker, which knows no lines.
fn unplaced(source: &StageText, outline: &Outline, entry: &Entry) -> Finding {
    let reason = entry
        .reason
        .split_once("stage: ")
        .map_or(entry.reason, |(_, rest)| rest);
    let message = format!("{} {}", entry.token, reason);
    let line = entry
        .place
        .and_then(|(line, _)| line_start(&source.text, line.checked_sub(1)?));
    let calls_itself = outline.functions.iter().find_map(|function| {
        let is_call =
            |&at: &usize| outline.text(at) == function.name && outline.text(at + 1) == "(";
        function.body.clone().find(is_call)
    });
    match (line, calls_itself) {
        (Some(offset), _) => source.finding(Kind::Compile, offset, message.trim()),
        (_, Some(at)) if reason.contains("Recursion") => source.finding(
            Kind::Compile,
            outline.tokens[at].start,
            "GLSL does not allow recursion",
        ),
        _ if reason.contains("Missing entry point") => {
            Finding::new(Kind::Compile, "there is no `void main()`").in_file(&source.name)
        }
        _ => Finding::new(Kind::Compile, unmangle(message.trim())).in_file(&source.name),
    }
}

fn suggestion(name: &str, tokens: &[Token], at: usize) -> Option<String> {
    let declared = tokens[..at]
        .windows(2)
        .filter(|p| (p[0].is_word() || p[0].text == ",") && p[1].is_word());
    let names = declared
        .map(|pair| pair[1].text)
        .chain(BUILT_INS.split_whitespace());
    let names = names.filter(|other| *other != name && !other.starts_with("sg_"));
    super::instead_of(name)
        .or_else(|| nearest(name, names).map(|other| format!("did you mean `{other}`?")))
}

/// Writes `' temp highp 3-component vector of float'` as `vec3`.
fn plain_types(reason: &str) -> String {
    let pieces = reason.split('\'').enumerate().map(|(index, piece)| {
        let words: Vec<_> = piece.split_whitespace().collect();
        let named = match words[..] {
            _ if index % 2 == 0 => return piece.to_owned(),
            _ if piece.contains("array") || piece.contains('{') => piece.trim().to_owned(),
            [.., size, "vector", "of", base] => {
                format!("{}vec{}", base[..1].replace('f', ""), &size[..1])
            }
            [.., size, "matrix", "of", _] if size[..1] == size[2..] => format!("mat{}", &size[..1]),
            [.., size, "matrix", "of", _] => format!("mat{}", size.to_lowercase()),
            [.., last] => last.to_owned(),
            [] => String::new(),
        };
        format!("`{named}`")
    });
    let words: String = pieces.collect();
    let words = words.split_whitespace().collect::<Vec<_>>().join(" ");
    words.replace(" (or there is no acceptable conversion)", "")
}

fn type_help(reason: &str) -> Option<String> {
    let has = |ty: &str| reason.contains(&format!("`{ty}`"));
    let help = if reason.contains("no operation `^`") {
        "`^` is no power in GLSL: write `pow(base, exponent)`"
    } else if reason.contains("from `vec3` to `vec4`") {
        "add the fourth component: `vec4(v, 1.0)` for a point or a colour, 0.0 for a direction"
    } else if has("vec3") && has("vec4") {
        "a vec4 is not a vec3: take three components with `.xyz` or `.rgb`"
    } else if has("vec3") && has("mat4") {
        "a mat4 needs a vec4: `vec4(v, 1.0)` for a point, `vec4(v, 0.0)` for a direction"
    } else if reason.contains("from `float` to `vec") {
        "make a vector of the number with a constructor, such as `vec3(x)`"
    } else if reason.contains("from `float` to `int`") {
        "convert it with `int(x)`, or declare the variable as a float"
    } else {
        return None;
    };
    Some(help.to_owned())
}
