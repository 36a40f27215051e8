//! The names that an exercise supplies to one of the student's files, for hover and completion.

use anyhow::Result;
use lsp_types::{CompletionItem, CompletionItemKind, Documentation, MarkupContent, MarkupKind};
use serde_json::{Value, json};

use super::places::Word;
use crate::course::{Exercise, Space, Stream, Uniform};
use crate::shader::outline::Outline;
use crate::shader::{Slot, SourceFile, Stage, base_name, library_file, text};

pub struct Supplied {
    name: String,
    /// As GLSL has it.
    declaration: String,
    /// Markdown.
    meaning: String,
    kind: CompletionItemKind,
}

pub fn to(exercise: &Exercise, file: &str) -> Result<Vec<Supplied>> {
    let own = exercise
        .student_files()
        .into_iter()
        .find(|own| own.name == file);
    let slot = own.map_or(exercise.slot(Stage::Fragment), |own| own.slot);
    let (pass, starter) = (&exercise.passes[slot.pass], exercise.starter()?);
    let host = pass
        .hosts
        .get(&slot.stage)
        .map(|path| exercise.given(path))
        .transpose()?;
    let starter = starter
        .slots
        .get(&slot)
        .map(|file| text::code(&file.text()))
        .unwrap_or_default();
    let mut all = Vec::new();
    let variable = |name: &str, declaration: String, meaning: String| Supplied {
        name: name.to_owned(),
        declaration,
        meaning,
        kind: CompletionItemKind::VARIABLE,
    };

    let is_shadertoys = |text: &str| text.contains("mainImage");
    let has_standard = exercise.is_playground()
        || is_shadertoys(&starter)
        || host.iter().any(|(host, _)| is_shadertoys(&host.text()));
    for (path, uniform) in exercise.all_uniforms().filter(|(name, _)| {
        exercise.uniforms.contains_key(*name) || has_standard && name.starts_with('i')
    }) {
        let name = path.split(['[', '.']).next().unwrap_or(path);
        let meaning = if name == path {
            describe(uniform)
        } else {
            "An array or a struct.".to_owned()
        };
        all.push(variable(
            name,
            format!("uniform {} {path}", uniform.types()[0]),
            meaning,
        ));
    }
    for (name, stream) in exercise
        .attributes
        .iter()
        .filter(|(name, _)| slot.stage == Stage::Vertex && name.parse::<u32>().is_err())
    {
        let ty = if matches!(stream, Stream::Uv) {
            "vec2"
        } else {
            "vec3"
        };
        all.push(variable(
            name,
            format!("in {ty} {name}"),
            format!(
                "The mesh's {}, in model space.",
                format!("{stream:?}")
                    .replace("Direction", "")
                    .to_lowercase()
            ),
        ));
    }
    let earlier = pass
        .stages
        .range(..slot.stage)
        .next_back()
        .and_then(|(stage, files)| {
            pass.given(Slot {
                stage: *stage,
                part: files.len() - 1,
                ..slot
            })
        });
    let earlier = earlier
        .map(|path| exercise.files.text(path).map(|text| text::code(&text)))
        .transpose()?
        .unwrap_or_default();
    for global in Outline::of(&earlier)
        .globals
        .iter()
        .filter(|global| !global.ty.is_empty() && (global.has("out") || global.has("varying")))
    {
        all.push(variable(
            global.name,
            format!("in {} {}", global.ty, global.name),
            "From the stage before.".to_owned(),
        ));
    }
    // The starter's own declaration is the one that the student sees.
    for global in Outline::of(&starter).globals.iter().filter(|global| {
        !global.ty.is_empty() && !global.qualifiers.is_empty() && !global.has("const")
    }) {
        let declaration = format!(
            "{} {} {}{}",
            global.qualifiers.join(" "),
            global.ty,
            global.name,
            global.array.replace(' ', "")
        );
        match all.iter_mut().find(|known| known.name == global.name) {
            Some(known) => known.declaration = declaration,
            None => all.push(variable(global.name, declaration, String::new())),
        }
    }
    if let Some((host, includes)) = &host {
        let library = host
            .included()
            .into_iter()
            .filter_map(|name| library_file(base_name(&name)));
        library
            .chain(includes.clone())
            .chain([host.clone()])
            .for_each(|file| all.extend(functions(&file)));
    }
    let lesson = exercise.lesson().unwrap_or_default();
    let mut seen = std::collections::HashSet::new();
    all.retain(|each| seen.insert(each.name.clone()));
    for each in &mut all {
        let taught = in_lesson(&lesson, &each.name).unwrap_or_default();
        each.meaning = format!("{}\n\n{taught}", each.meaning).trim().to_owned();
    }
    Ok(all)
}

pub fn hover(all: &[Supplied], word: Option<Word>) -> Value {
    let found =
        word.and_then(|word| Some((all.iter().find(|each| each.name == word.text)?, word.range)));
    found.map_or(Value::Null, |(each, range)| {
        let text = format!("```glsl\n{}\n```\n{}", each.declaration, each.meaning);
        json!({"contents": markdown(text), "range": range})
    })
}

pub fn completions(all: &[Supplied]) -> Value {
    let item = |each: &Supplied| CompletionItem {
        label: each.name.clone(),
        kind: Some(each.kind),
        detail: Some(each.declaration.clone()),
        documentation: Some(Documentation::MarkupContent(markdown(each.meaning.clone()))),
        ..CompletionItem::default()
    };
    json!(all.iter().map(item).collect::<Vec<_>>())
}

fn markdown(value: String) -> MarkupContent {
    MarkupContent {
        kind: MarkupKind::Markdown,
        value,
    }
}

/// Those before the student's file, each with the comment over it. Names that start with `host` or `sg_` are the host's own.
fn functions(file: &SourceFile) -> Vec<Supplied> {
    let source = file.text();
    let code = text::code(&source);
    let code = code.split("#pragma student").next().unwrap_or_default();
    let (outline, lines) = (Outline::of(code), source.lines().collect::<Vec<_>>());
    let offered = outline.functions.iter().filter(|function| {
        !["host", "sg_", "main"]
            .iter()
            .any(|start| function.name.starts_with(start))
    });
    let supplied = offered.map(|function| {
        let span = outline.span(&(function.at.saturating_sub(1)..function.body.start));
        let above = &lines[..code[..span.start].matches('\n').count()];
        let mut comment: Vec<_> = above
            .iter()
            .rev()
            .map_while(|line| line.trim().strip_prefix("//"))
            .map(str::trim)
            .collect();
        comment.reverse();
        let declaration = code[span].split_whitespace().collect::<Vec<_>>().join(" ");
        Supplied {
            name: function.name.to_owned(),
            declaration,
            meaning: comment.join(" "),
            kind: CompletionItemKind::FUNCTION,
        }
    });
    supplied.collect()
}

/// The row of a lesson's table that starts with the name, without a column of types.
fn in_lesson(lesson: &str, name: &str) -> Option<String> {
    let mut headings = Vec::new();
    for line in lesson.lines() {
        let cells: Vec<_> = line
            .strip_prefix('|')
            .into_iter()
            .flat_map(|row| row.split('|'))
            .map(str::trim)
            .collect();
        if cells.is_empty() || headings.is_empty() {
            headings = cells;
        } else if cells[0]
            .split('`')
            .skip(1)
            .step_by(2)
            .any(|code| code.split([' ', '(', '[', ',']).any(|word| word == name))
        {
            let told = headings
                .iter()
                .zip(cells)
                .skip(1)
                .filter(|(heading, cell)| **heading != "type" && !cell.is_empty());
            return Some(
                told.map(|(heading, cell)| {
                    if *heading == "space" {
                        format!("In {cell} space")
                    } else {
                        cell.to_owned()
                    }
                })
                .collect::<Vec<_>>()
                .join(": "),
            );
        }
    }
    None
}

fn describe(uniform: &Uniform) -> String {
    let space = |space: &Space| format!("{space:?} space").to_lowercase();
    match uniform {
        Uniform::Color { .. } | Uniform::MaterialColor => "A colour.".to_owned(),
        Uniform::Point { space: own, .. } => format!("A point, in {}.", space(own)),
        Uniform::Direction {
            space: own, unit, ..
        } => format!(
            "A direction, {}of unit length, in {}.",
            if *unit { "" } else { "not " },
            space(own)
        ),
        Uniform::Eye(own) => format!("The camera's position, in {}.", space(own)),
        Uniform::Matrix {
            to,
            from,
            for_normals,
            camera,
        } => format!(
            "Takes {} from {} to {}{}.",
            if *for_normals { "normals" } else { "points" },
            space(from),
            space(to),
            camera
                .as_ref()
                .map_or(String::new(), |name| format!(" of the camera `{name}`"))
        ),
        Uniform::Target(read) if read.is_previous => {
            format!("The target `{}`, as the frame before left it.", read.name)
        }
        Uniform::Target(_) => "What an earlier pass has drawn.".to_owned(),
        Uniform::SizeOf(other) => format!("The size of `{other}`, in texels."),
        Uniform::Time => "The time, in seconds.".to_owned(),
        Uniform::Frame => "The number of the frame, from 0.".to_owned(),
        Uniform::Resolution => "The size of the frame, in pixels.".to_owned(),
        _ => String::new(),
    }
}
