//! The shader stages, and telling which one a file is from its name or its content.

use serde::{Deserialize, Serialize};

use super::{SourceFile, lexer, spirv, text};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Stage {
    Vertex,
    /// The two stages of tessellation.
    Control,
    Evaluation,
    Geometry,
    Fragment,
}

impl Stage {
    pub const ALL: [Stage; 5] = [
        Stage::Vertex,
        Stage::Control,
        Stage::Evaluation,
        Stage::Geometry,
        Stage::Fragment,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Stage::Vertex => "vertex",
            Stage::Control => "control",
            Stage::Evaluation => "evaluation",
            Stage::Geometry => "geometry",
            Stage::Fragment => "fragment",
        }
    }

    /// Whether its inputs are arrays, with an element for each vertex of a triangle.
    pub fn reads_triangles(self) -> bool {
        matches!(self, Stage::Control | Stage::Evaluation | Stage::Geometry)
    }

    /// The usual extension comes first.
    pub fn extensions(self) -> &'static [&'static str] {
        match self {
            Stage::Vertex => &["vert", "vs", "vsh", "vertex", "glslv", "vp", "vertexshader"],
            Stage::Control => &["tesc", "tcs"],
            Stage::Evaluation => &["tese", "tes"],
            Stage::Geometry => &["geom", "gs", "gsh", "geometry", "glslg", "geo"],
            Stage::Fragment => &[
                "frag",
                "fs",
                "fsh",
                "fragment",
                "glslf",
                "fp",
                "fragmentshader",
            ],
        }
    }

    /// A binary's own word, else the extension, else what only one stage may contain, else the
    /// name. Content goes before the name because `convert.glsl` and `geometry.txt` say little.
    pub fn of(file: &SourceFile) -> Option<Stage> {
        if spirv::is_binary(&file.bytes) {
            let named =
                || Stage::from_extension(&file.name).or_else(|| Stage::from_name(&file.name));
            return spirv::stage_of(&file.bytes).or_else(named);
        }
        (Stage::from_extension(&file.name))
            .or_else(|| Stage::from_content(&file.text()))
            .or_else(|| Stage::from_name(&file.name))
    }

    /// Any extension counts, the last one first, as in `a.frag.txt`.
    pub fn from_extension(name: &str) -> Option<Stage> {
        let name = base_name(name).to_lowercase();
        let (_, extensions) = name.split_once('.')?;
        extensions.rsplit('.').find_map(Stage::from_word)
    }

    fn from_word(word: &str) -> Option<Stage> {
        let known = |stage: &Stage| stage.extensions().contains(&word);
        Stage::ALL.into_iter().find(known)
    }

    fn from_content(source: &str) -> Option<Stage> {
        let code = text::code(source);
        let tokens = lexer::tokens(&code);
        let has = |words: &str| tokens.iter().any(|t| words.split(' ').any(|w| w == t.text));
        let defines = |result, name| {
            let header = [result, name, "("];
            tokens
                .windows(3)
                .any(|run| run.iter().map(|t| t.text).eq(header))
        };
        let in_layout = |word| {
            (0..tokens.len())
                .filter(|&at| tokens[at].text == "layout")
                .any(|at| {
                    tokens[at..=lexer::closing(&tokens, at + 1).max(at)]
                        .iter()
                        .any(|token| token.text == word)
                })
        };
        if has("gl_out") || in_layout("vertices") {
            return Some(Stage::Control);
        }
        if has("gl_TessCoord") {
            return Some(Stage::Evaluation);
        }
        if has("EmitVertex EndPrimitive gl_in") || in_layout("max_vertices") {
            return Some(Stage::Geometry);
        }
        let vertex = has("gl_Position attribute") || defines("vec4", "position");
        let fragment = has("gl_FragColor gl_FragData gl_FragCoord gl_FrontFacing discard")
            || has("dFdx dFdy fwidth outColor")
            || defines("void", "mainImage")
            || defines("vec4", "color");
        match (vertex, fragment) {
            // A vertex stage may well call a varying `outColor`.
            (true, _) if has("gl_Position") && !has("gl_FragColor") => Some(Stage::Vertex),
            (true, true) => None,
            (true, false) => Some(Stage::Vertex),
            (false, true) => Some(Stage::Fragment),
            // A whole stage that places no vertex can only be a fragment stage.
            (false, false) => (defines("void", "main") && has("out")).then_some(Stage::Fragment),
        }
    }

    fn from_name(name: &str) -> Option<Stage> {
        let mut spaced = String::new();
        let mut after_lower = false;
        for c in base_name(name).chars() {
            if c.is_uppercase() && after_lower {
                spaced.push(' ');
            }
            spaced.extend(c.to_lowercase());
            after_lower = c.is_lowercase();
        }
        let mut named = spaced
            .split(|c: char| !c.is_alphabetic())
            .filter_map(Stage::from_word);
        let first = named.next()?;
        named.all(|stage| stage == first).then_some(first)
    }
}

/// A path's last part, whichever slash it is written with.
pub fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}
