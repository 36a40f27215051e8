//! Rewrites older GLSL, ES and Vulkan's specialization constants in the words of core GLSL.

use std::collections::BTreeSet;

use super::{Dialect, legacy_textures};
use crate::shader::lexer::{Token, closing, text_at, tokens};
use crate::shader::outline::is_qualifier;
use crate::shader::stage_text::RENAMED;
use crate::shader::{Edits, Stage, StageText};
use crate::verdict::{Finding, Kind};

const STAND_INS: &str = include_str!("../../../shaders/legacy.txt");

/// Names that a shader may declare for itself under the version that took them.
const LATER_NAMES: [(u32, &str); 9] = [
    (
        120,
        "transpose outerProduct centroid invariant lowp mediump highp precision mat2x2 mat2x3 mat2x4 \
         mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4",
    ),
    (
        130,
        "round roundEven trunc sinh cosh tanh asinh acosh atanh modf isnan isinf texture textureSize \
         textureLod textureProj textureGrad textureOffset texelFetch flat smooth noperspective uint \
         uvec2 uvec3 uvec4 common partition active filter superp case image1D image2D image3D \
         imageCube imageBuffer sampler1DArray sampler2DArray samplerBuffer samplerCubeShadow",
    ),
    (140, "inverse layout"),
    (150, "determinant"),
    (
        330,
        "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat",
    ),
    (
        400,
        "sample patch subroutine precise fma frexp ldexp bitCount bitfieldExtract bitfieldInsert \
         bitfieldReverse findLSB findMSB packUnorm2x16 unpackUnorm2x16 packUnorm4x8 unpackUnorm4x8 \
         packSnorm4x8 unpackSnorm4x8 textureGather dmat2 dmat3 dmat4",
    ),
    (
        420,
        "resource coherent restrict readonly writeonly atomic_uint packHalf2x16 unpackHalf2x16 \
         packSnorm2x16 unpackSnorm2x16",
    ),
    (430, "buffer shared"),
    // Vulkan's types.
    (u32::MAX, "sampler samplerShadow"),
];

/// Names that start with `sg_` are kept for the program, so a shader's own get a prefix.
pub(super) fn escape_our_prefix(text: &str) -> String {
    let mut edits = Edits::default();
    for token in tokens(text).iter().filter(|t| t.text.starts_with("sg_")) {
        edits.insert(token.start, RENAMED);
    }
    edits.apply(text)
}

/// One token for one, with the stand-ins' declarations as the prelude.
pub(super) fn modernize(source: &StageText, dialect: Dialect) -> StageText {
    let (tokens, stage) = (tokens(&source.text), source.stage);
    let declared = declared_names(&tokens);
    let stand_in = |name: &str| {
        listed_stand_in(name, stage).or_else(|| legacy_textures::stand_in(name, stage))
    };
    let (mut renamed, prelude) = stand_ins(&tokens, &stand_in);
    let taken_later = LATER_NAMES
        .iter()
        .filter(|(since, _)| dialect.desktop_version() < *since);
    let taken_later = taken_later.flat_map(|(_, names)| names.split_whitespace());
    renamed.extend(taken_later.filter(|name| declared.contains(name)));

    let mut edits = Edits::default();
    let mut layout_end = 0;
    for (at, token) in tokens.iter().enumerate() {
        let replacement = match (token.text, stage) {
            ("layout", _) if !renamed.contains("layout") => {
                layout_end = closing(&tokens, at + 1).max(at);
                // Nothing here specializes a constant, so it keeps the value that it is given.
                if text_at(&tokens, at + 2) == "constant_id" {
                    edits.replace(token.start..tokens[layout_end].end(), "");
                }
                continue;
            }
            ("shared", _) if at < layout_end => continue,
            ("varying", _) if matches!(text_at(&tokens, at + 1), "in" | "out") => "",
            ("attribute", Stage::Vertex) | ("varying", Stage::Fragment) => "in",
            ("varying", Stage::Vertex) => "out",
            ("gl_FragDepthEXT", _) => "gl_FragDepth",
            // The fixed pipeline passed gl_FrontColor on under another name.
            ("gl_Color", Stage::Fragment) => &format!("{RENAMED}gl_FrontColor"),
            (name, _) if renamed.contains(name) => &format!("{RENAMED}{name}"),
            _ => continue,
        };
        edits.replace(token.span(), replacement);
    }
    source.edited(edits.apply(&source.text), &prelude)
}

/// glslang takes `uint` and its vectors for types even in versions where they are plain names.
pub(super) fn rename_unsigned(source: &StageText, dialect: Dialect) -> StageText {
    let (tokens, mut edits) = (tokens(&source.text), Edits::default());
    let declared = declared_names(&tokens);
    let is_name = |word: &str| {
        matches!(word, "uint" | "uvec2" | "uvec3" | "uvec4") && declared.contains(word)
    };
    for token in tokens
        .iter()
        .filter(|token| dialect.desktop_version() < 130 && is_name(token.text))
    {
        edits.insert(token.start, RENAMED);
    }
    source.edited(edits.apply(&source.text), "")
}

/// Replaces `texture2D` and its like, and nothing else. Each call gets a finding.
pub(super) fn replace_textures(source: &StageText) -> (StageText, Vec<Finding>) {
    let tokens = tokens(&source.text);
    let (renamed, prelude) = stand_ins(&tokens, &|name| {
        legacy_textures::stand_in(name, source.stage)
    });
    let mut edits = Edits::default();
    for token in tokens.iter().filter(|token| renamed.contains(token.text)) {
        edits.insert(token.start, RENAMED);
    }
    let is_call = |pair: &&[Token]| {
        renamed.contains(pair[0].text)
            && pair[1].text == "("
            && prelude.contains(&format!("{RENAMED}{}(", pair[0].text))
    };
    let finding = |pair: &[Token]| {
        source.finding(
            Kind::Compile,
            pair[0].start,
            format!(
                "`{}` has been removed, in favour of `texture` and its like",
                pair[0].text
            ),
        )
    };
    let calls = tokens.windows(2).filter(is_call).map(finding).collect();
    (source.edited(edits.apply(&source.text), &prelude), calls)
}

/// The names in use that have a stand-in, and the declarations of those that the shader lacks.
fn stand_ins<'a>(
    tokens: &[Token<'a>],
    stand_in: &dyn Fn(&str) -> Option<String>,
) -> (BTreeSet<&'a str>, String) {
    let is_used =
        |at: &usize| tokens[*at].text.starts_with("gl_") || text_at(tokens, at + 1) == "(";
    let used: BTreeSet<_> = (0..tokens.len())
        .filter(is_used)
        .map(|at| tokens[at].text)
        .collect();
    let (mut renamed, mut prelude) = (BTreeSet::new(), String::new());
    for (name, code) in used
        .into_iter()
        .filter_map(|name| Some((name, stand_in(name)?)))
    {
        renamed.insert(name);
        // A variable may hide a function in one scope only, so there both are kept.
        let is_own = |run: &[Token]| {
            run[1].text == name
                && is_type(&run[0])
                && (name.starts_with("gl_") || run[2].text == "(")
        };
        if !tokens.windows(3).any(is_own) {
            prelude += &code.replace('$', &format!("{RENAMED}{name}"));
        }
    }
    (renamed, prelude)
}

/// The declarations that shaders/legacy.txt has for a name.
fn listed_stand_in(name: &str, stage: Stage) -> Option<String> {
    STAND_INS.lines().find_map(|line| {
        let (stages, rest) = line.split_once(' ')?;
        let (listed, code) = rest.trim_start().split_once(' ')?;
        (listed == name && (stages == "any" || stages == stage.name()))
            .then(|| format!("{} ", code.trim()))
    })
}

/// The words that stand where only a new name can: after a type, or later in a list of names.
fn declared_names<'a>(tokens: &[Token<'a>]) -> BTreeSet<&'a str> {
    let (mut names, mut at) = (BTreeSet::new(), 1);
    while at < tokens.len() {
        let (before, after) = (&tokens[at - 1], text_at(tokens, at + 1));
        let is_listed = before.text == "," && matches!(after, "=" | "," | ";" | "[");
        if tokens[at].is_word() && (is_type(before) || is_listed) {
            names.insert(tokens[at].text);
        }
        let opens_layout = before.text == "layout" && tokens[at].text == "(";
        at = 1 + if opens_layout {
            closing(tokens, at)
        } else {
            at
        };
    }
    names
}

/// Whether a token can be the end of a type, given that a word follows it.
fn is_type(token: &Token) -> bool {
    let others = [
        "return",
        "else",
        "do",
        "case",
        "attribute",
        "varying",
        "precision",
        "subroutine",
    ];
    token.text == "]"
        || token.is_word() && !is_qualifier(token.text) && !others.contains(&token.text)
}
