//! Reads MTL files through tobj, for each material's diffuse colour, opacity and diffuse map.

use std::collections::{HashMap, HashSet};

use anyhow::Result;
use glam::{Vec2, Vec3};

use super::tidy::{lines, quote, statement, words};
use crate::scene::material_images::MaterialImages;
use crate::scene::model::Sibling;
use crate::scene::{Part, Wrap, format};

/// The materials of all the MTL files that a model names.
pub(super) struct Library<'a> {
    /// By name, each with the folder of its file.
    materials: HashMap<String, (tobj::Material, String)>,
    is_whole: bool,
    textures: MaterialImages,
    sibling: Sibling<'a>,
}

impl<'a> Library<'a> {
    /// `statements` holds what follows each `mtllib`.
    pub(super) fn read(
        statements: &[String],
        sibling: Sibling<'a>,
        warnings: &mut Vec<String>,
    ) -> Self {
        let mut library = Library {
            materials: HashMap::new(),
            is_whole: true,
            textures: MaterialImages::default(),
            sibling,
        };
        let mut seen = HashSet::new();
        let files = statements.iter().flat_map(|rest| library_names(rest));
        for file in files.filter(|file| seen.insert(file.clone())) {
            if let Err(cause) = library.add(&file, warnings) {
                library.is_whole = false;
                warnings.push(format!("the materials in {file:?} are left out: {cause:#}"));
            }
        }
        library
    }

    fn add(&mut self, file: &str, warnings: &mut Vec<String>) -> Result<()> {
        let bytes = (self.sibling)(file)?;
        let text = tidy(&format::text(&bytes), file, warnings);
        let folder = &file[..file.rfind('/').map_or(0, |slash| slash + 1)];
        for material in tobj::load_mtl_buf(&mut text.as_bytes())?.0 {
            // A `#` may start a comment, or be part of a name such as "Material #25".
            let entry = (material, folder.to_owned());
            let short = uncommented(&entry.0.name).to_owned();
            self.materials.entry(short).or_insert_with(|| entry.clone());
            self.materials.insert(entry.0.name.clone(), entry);
        }
        Ok(())
    }

    /// Gives `part` the colour and texture of the material `name`.
    pub(super) fn apply(&mut self, name: &str, part: &mut Part, warnings: &mut Vec<String>) {
        let found = self.materials.get(name);
        let Some((material, folder)) = found.or_else(|| self.materials.get(uncommented(name)))
        else {
            // Blender writes the last two for faces without a material.
            if self.is_whole && !matches!(uncommented(name), "" | "None" | "(null)") {
                warnings.push(format!("no MTL file defines the material {name:?}"));
            }
            return;
        };
        let mut diffuse = material.diffuse.map_or(Vec3::ONE, Vec3::from);
        if let Some(map) = material.diffuse_texture.as_deref().map(Map::parse) {
            let is_absolute = map.file.starts_with('/') || map.file.contains(':');
            let file = format!("{}{}", if is_absolute { "" } else { folder }, map.file);
            part.texture = self.textures.get(&file, || (self.sibling)(&file), warnings);
            if map.clamps {
                part.sampler.sampler.wrap = [Wrap::Clamp; 2];
            }
            for vertex in &mut part.vertices {
                vertex.uv = (Vec2::from(vertex.uv) * map.scale + map.offset).into();
            }
            // Maya writes black for a colour that a map replaces.
            if diffuse == Vec3::ZERO {
                diffuse = Vec3::ONE;
            }
        }
        part.color = diffuse.extend(material.dissolve.unwrap_or(1.0));
    }
}

/// Keeps only the statements that are used. tobj gives up on a whole file for one line that it
/// cannot read, and panics on a colour of fewer than three numbers.
fn tidy(text: &str, file: &str, warnings: &mut Vec<String>) -> String {
    let mut kept = String::new();
    let mut first_unread = None;
    for (line, number) in lines(text).zip(1..) {
        let (keyword, rest) = statement(line);
        let numbers = words(rest).filter(|&word| word != "-halo");
        let numbers = numbers.map_while(|word| word.replace(',', ".").parse().ok());
        let numbers: Vec<f32> = numbers.collect();
        kept += &match (keyword.to_lowercase().as_str(), numbers.as_slice()) {
            ("newmtl", _) if rest.is_empty() => "newmtl (null)\n".to_owned(),
            ("newmtl", _) => format!("newmtl {rest}\n"),
            ("map_kd", _) if !rest.is_empty() => format!("map_Kd {rest}\n"),
            ("kd", [grey]) => format!("Kd {grey} {grey} {grey}\n"),
            ("kd", [red, green, blue, ..]) => format!("Kd {red} {green} {blue}\n"),
            ("d", [opacity, ..]) => format!("d {opacity}\n"),
            ("kd" | "d", _) => {
                first_unread.get_or_insert(number);
                continue;
            }
            _ => continue,
        };
    }
    if let Some(number) = first_unread {
        let line = quote(text, number);
        warnings.push(format!("{file:?}, {line}: this colour cannot be read"));
    }
    kept
}

/// A `map_Kd` statement, whose options tobj leaves in the file's name.
struct Map {
    file: String,
    scale: Vec2,
    offset: Vec2,
    clamps: bool,
}

impl Map {
    fn parse(mut rest: &str) -> Map {
        let (mut scale, mut offset, mut clamps) = (Vec2::ONE, Vec2::ZERO, false);
        loop {
            let (option, mut after) = statement(rest);
            match option {
                "-s" | "-o" | "-t" | "-mm" => {
                    for axis in 0..3 {
                        let (word, further) = statement(after);
                        let Ok(number) = word.parse() else { break };
                        match option {
                            "-s" if axis < 2 => scale[axis] = number,
                            "-o" if axis < 2 => offset[axis] = number,
                            _ => {}
                        }
                        after = further;
                    }
                }
                "-clamp" => (clamps, after) = (statement(after).0 == "on", statement(after).1),
                "-blendu" | "-blendv" | "-bm" | "-boost" | "-cc" | "-colorspace" | "-imfchan"
                | "-texres" | "-type" => after = statement(after).1,
                _ => break,
            }
            rest = after;
        }
        Map {
            file: file_name(before_comment(rest)),
            scale,
            offset,
            clamps,
        }
    }
}

/// The standard parts names by spaces, but exporters also write one name that has spaces.
fn library_names(rest: &str) -> Vec<String> {
    let mut names = Vec::new();
    let mut name = String::new();
    for word in before_comment(rest).split_inclusive(char::is_whitespace) {
        name += word;
        if file_name(word).to_lowercase().ends_with(".mtl") {
            names.push(file_name(&std::mem::take(&mut name)));
        }
    }
    names.extend(Some(file_name(&name)).filter(|last| !last.is_empty()));
    names
}

fn file_name(written: &str) -> String {
    let name = written.trim().trim_matches('"');
    name.replace("\\\\", "/").replace('\\', "/")
}

/// A `#` before the extension is part of a file's name, as in "Map #1.png".
fn before_comment(rest: &str) -> &str {
    let stem = rest.find('.').unwrap_or(0);
    &rest[..stem + uncommented(&rest[stem..]).len()]
}

fn uncommented(name: &str) -> &str {
    let mut hashes = name.match_indices('#').map(|(at, _)| &name[..at]);
    let before = hashes.find(|before| before.ends_with(char::is_whitespace));
    before.unwrap_or(name).trim_end()
}
