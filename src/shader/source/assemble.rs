//! Joins a stage's file, its hosts and their includes into one text that knows each line's origin.

use std::collections::HashMap;
use std::sync::Arc;

use include_dir::{Dir, include_dir};

use super::{Context, Dialect};
use crate::shader::submission::resolve;
use crate::shader::{SourceFile, other_tools, text};
use crate::verdict::limits::{EXPANDED_BYTES, INCLUDE_DEPTH, INCLUDED_FILES, SHADER_BYTES};

static LIBRARY: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders/lib");

/// Extensions for directives that glslang never sees.
const INCLUDE_EXTENSIONS: [&str; 3] = [
    "GL_GOOGLE_include_directive",
    "GL_GOOGLE_cpp_style_line_directive",
    "GL_ARB_shading_language_include",
];

/// Where a line of assembled text comes from.
#[derive(Clone, Debug, PartialEq)]
pub struct Origin {
    pub file: Arc<str>,
    /// From 1.
    pub line: u32,
    /// False in a host and what it includes.
    pub own: bool,
    /// The line as its author wrote it.
    pub source: String,
}

pub(super) struct Assembly {
    pub lines: Vec<String>,
    pub origins: Vec<Origin>,
    /// For each line, how many hosts lie around its file.
    pub layers: Vec<usize>,
    /// What the stage's own `#version` says.
    pub version: Option<Dialect>,
    /// That, or else what its host or the lack of one implies.
    pub dialect: Dialect,
    hosts: usize,
    /// What the `#error` at each of these indices into `lines` stands for.
    pub faults: HashMap<usize, String>,
    bytes: usize,
    open: Vec<String>,
    once: Vec<String>,
}

/// A fault becomes an `#error` line, so that it only counts where the preprocessor reaches it.
pub(super) fn assemble(file: &SourceFile, context: &Context, as_shadertoy: bool) -> Assembly {
    let shadertoy = as_shadertoy.then(|| context.shadertoy.host());
    let layers: Vec<_> = shadertoy.iter().chain(context.host).chain([file]).collect();
    let version = context
        .before
        .iter()
        .map(|(file, _)| file)
        .chain([file])
        .find_map(stated_version);
    let implied = match context.host {
        Some(host) => stated_version(host).unwrap_or(Dialect::BASE),
        None if as_shadertoy => Dialect::SHADERTOY,
        None => Dialect::FIRST,
    };
    let mut assembly = Assembly {
        lines: Vec::new(),
        origins: Vec::new(),
        layers: Vec::new(),
        version,
        dialect: version.unwrap_or(implied),
        hosts: layers.len() - 1,
        faults: HashMap::new(),
        bytes: 0,
        open: Vec::new(),
        once: Vec::new(),
    };
    assembly.add_layers(&layers, context);
    assembly
}

/// One of the files that any shader may include.
pub fn library_file(path: &str) -> Option<SourceFile> {
    let name = path
        .trim_start_matches("shaders/")
        .trim_start_matches("lib/");
    LIBRARY
        .get_file(name)
        .map(|file| SourceFile::new(format!("lib/{name}"), file.contents()))
}

fn stated_version(file: &SourceFile) -> Option<Dialect> {
    let code = text::code(&file.text());
    let mut directives = code.lines().filter_map(text::directive);
    Dialect::parse(directives.find(|(name, _)| *name == "version")?.1)
}

impl Assembly {
    pub fn is_hosted(&self) -> bool {
        self.hosts > 0
    }

    /// The outermost first. The last is the stage's own file, which its earlier files go before.
    fn add_layers(&mut self, layers: &[&SourceFile], context: &Context) {
        for (file, own) in context.before.iter().filter(|_| layers.len() == 1) {
            self.add(file, &[], *own, context);
            self.once.push(file.name.clone());
        }
        self.add(
            layers[0],
            &layers[1..],
            layers.len() == 1 && context.is_own,
            context,
        );
    }

    /// `inner` holds the files that `#pragma student` stands for, outermost first.
    fn add(&mut self, file: &SourceFile, inner: &[&SourceFile], own: bool, context: &Context) {
        let name: Arc<str> = file.name.as_str().into();
        let source = file.text();
        self.open.push(file.name.clone());
        let code = text::code_with(&source, self.dialect.continues_comments());
        for ((line, code), source) in (1..).zip(code.lines()).zip(source.lines()) {
            let origin = Origin {
                file: name.clone(),
                line,
                own,
                source: source.to_owned(),
            };
            let kept = match text::directive(code) {
                Some(("version", rest)) if own => self.set_version(rest),
                // A project's wiring is read before it is compiled.
                Some(("version" | "line" | "iChannel", _)) => Ok(""),
                Some((name, _)) if let Some(refusal) = other_tools::refusal(name) => Err(refusal),
                Some(("extension", rest))
                    if INCLUDE_EXTENSIONS.iter().any(|name| rest.starts_with(name)) =>
                {
                    Ok("")
                }
                // Drivers lack many that glslang knows, and that matters only if one is used.
                Some(("extension", _)) => Ok(&*code.replace("require", "enable")),
                Some(("pragma", "student")) if !inner.is_empty() => {
                    self.add_layers(inner, context);
                    Ok("")
                }
                Some(("pragma", "once")) => {
                    self.once.push(file.name.clone());
                    Ok("")
                }
                _ if let Some(path) = text::included(code) => {
                    self.include(file, path, inner, own, context)
                }
                _ if code.ends_with("/*") => Err("this comment is never closed".to_owned()),
                _ => Ok(code),
            };
            self.bytes += source.len() + 1;
            self.origins.push(origin);
            self.layers.push(self.hosts - inner.len());
            let kept = kept.unwrap_or_else(|fault| {
                self.faults.insert(self.lines.len(), fault);
                // A bare `#error` would be reported on the next line.
                "#error fault"
            });
            self.lines.push(kept.to_owned());
        }
        self.open.pop();
    }

    fn set_version(&mut self, rest: &str) -> Result<&'static str, String> {
        let stated = Dialect::parse(rest)
            .ok_or_else(|| format!("there is no GLSL version `{rest}`; write #version 330 core"))?;
        // It may come from a file that the stage includes.
        if self.version.is_none() {
            (self.version, self.dialect) = (Some(stated), stated);
        }
        Ok("")
    }

    fn include(
        &mut self,
        from: &SourceFile,
        path: &str,
        inner: &[&SourceFile],
        own: bool,
        context: &Context,
    ) -> Result<&'static str, String> {
        let nearby = if own {
            context.includes
        } else {
            context.host_includes
        };
        let beside = resolve(&from.name, path).and_then(|p| nearby.iter().find(|f| f.name == p));
        let library = library_file(path);
        if nearby.len() > INCLUDED_FILES {
            return Err(format!(
                "the shader includes over the limit of {INCLUDED_FILES} files"
            ));
        }
        let Some(file) = beside.or(library.as_ref()) else {
            return Err(format!(
                "cannot include `{path}`: it is neither among your files nor in the library"
            ));
        };
        // An include guard empties the second copy, so only a third shows a true circle.
        if self.open.iter().filter(|open| **open == file.name).count() >= 2 {
            Err(format!("`{path}` includes itself"))
        } else if self.open.len() - (self.hosts - inner.len()) > INCLUDE_DEPTH {
            Err(format!(
                "includes nest deeper than the limit of {INCLUDE_DEPTH}"
            ))
        } else if file.bytes.len() > SHADER_BYTES {
            Err(format!(
                "`{path}` is over the limit of {} MiB",
                SHADER_BYTES >> 20
            ))
        } else if self.bytes + file.bytes.len() > EXPANDED_BYTES {
            Err(format!(
                "includes add up to over the limit of {} MiB",
                EXPANDED_BYTES >> 20
            ))
        } else {
            if !self.once.contains(&file.name) {
                self.add(file, inner, own && beside.is_some(), context);
            }
            Ok("")
        }
    }
}
