//! What a manifest says of a texture, and of a target that a pass fills.

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::{Blend, Files};
use crate::scene::{Filter, Generated, Image, Sampler, TextureKind, Wrap};

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct TextureFile {
    /// For each level, one image, or the six faces of a cube.
    pub levels: Vec<Vec<String>>,
    /// In place of those.
    pub generated: Option<Generated>,
    pub kind: TextureKind,
    /// Its top row is at v = 0, where the exercise has it at v = 1.
    pub is_flipped: bool,
    pub makes_mipmaps: bool,
    pub format: TextureFormat,
    pub filter: Filter,
    pub wrap: Wrap,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TextureFormat {
    #[default]
    Byte,
    Float,
    Srgb,
}

#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct Target {
    pub name: String,
    pub format: TargetFormat,
    /// Its border is also what the target is cleared to.
    pub sampler: Sampler,
    pub blend: Option<Blend>,
}

/// How a uniform reads a target.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct TargetRead {
    pub name: String,
    /// As the frame before has left it.
    pub is_previous: bool,
    /// These two replace the target's own.
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    pub has_mipmaps: bool,
    /// It is a column of six faces.
    pub is_cube: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum TargetFormat {
    #[default]
    Rgba32f,
    Rgba16f,
    Rgba8,
    R32f,
}

#[derive(Deserialize)]
#[serde(untagged, expecting = "expected a path, or the paths of six faces")]
pub(super) enum Images {
    One(String),
    Faces(Vec<String>),
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`mipmaps` takes true, or a list of the further levels' images"
)]
pub(super) enum Mipmaps {
    Made(bool),
    Given(Vec<Images>),
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct TargetTable {
    name: String,
    #[serde(default)]
    format: TargetFormat,
    filter: Option<Filter>,
    wrap: Option<Wrap>,
    #[serde(default)]
    clear: [f32; 4],
    blend: Option<Blend>,
}

impl TextureFile {
    /// Bilinear and repeating.
    pub(super) fn new(
        first: Images,
        kind: TextureKind,
        mipmaps: Option<Mipmaps>,
    ) -> Result<TextureFile, String> {
        let is_cube = kind == TextureKind::Cube;
        let makes_mipmaps = matches!(mipmaps, Some(Mipmaps::Made(true)));
        let further = match mipmaps {
            Some(Mipmaps::Given(levels)) => levels,
            _ => Vec::new(),
        };
        let paths = |images| match images {
            Images::One(path) => Ok(vec![path]),
            Images::Faces(paths) if is_cube && paths.len() == 6 => Ok(paths),
            Images::Faces(_) if is_cube => {
                Err("a cube takes one image or six: +x, -x, +y, -y, +z, -z")
            }
            Images::Faces(_) => {
                Err("a texture takes one image for each level; a cube map is written `cube`")
            }
        };
        Ok(TextureFile {
            levels: [first]
                .into_iter()
                .chain(further)
                .map(paths)
                .collect::<Result<_, _>>()?,
            generated: None,
            kind,
            is_flipped: false,
            makes_mipmaps,
            format: TextureFormat::Byte,
            filter: Filter::Linear,
            wrap: Wrap::Repeat,
        })
    }

    pub fn paths(&self) -> impl Iterator<Item = &String> {
        self.levels.iter().flatten()
    }

    pub fn has_mipmaps(&self) -> bool {
        self.makes_mipmaps || self.levels.len() > 1
    }
}

impl Files {
    /// That of the first level, or of one of its faces or slices. It is an error if the images do not fit together.
    pub fn texture_size(&self, texture: &TextureFile) -> Result<[u32; 2]> {
        let mut first = texture.generated.as_ref().map(Generated::size);
        for (level, paths) in texture.levels.iter().enumerate() {
            for path in paths {
                let (shown, [width, height]) = (self.describe(path), self.image_size(path)?);
                let size = match (texture.kind, paths.len()) {
                    (TextureKind::Flat, _) => [width, height],
                    (TextureKind::Volume, _) if height % width == 0 => [width; 2],
                    (TextureKind::Volume, _) => bail!(
                        "{shown} is {width}x{height}, and a volume is a column of square slices"
                    ),
                    (_, 6) if width == height => [width, height],
                    (_, 6) => bail!("{shown} is {width}x{height}, and a cube's face is square"),
                    _ if width == 6 * height => [height; 2],
                    _ if width == 2 * height => [(width / 4).max(1); 2],
                    _ => bail!(
                        "{shown} is {width}x{height}: one image of a cube is a 6:1 row of faces, or a 2:1 panorama"
                    ),
                };
                let whole: [u32; 2] = *first.get_or_insert(size);
                let [across, down] = whole.map(|side| side.checked_shr(level as u32).unwrap_or(0));
                ensure!(
                    across.max(down) > 0,
                    "{shown} comes after the level of one texel"
                );
                let [across, down] = [across.max(1), down.max(1)];
                ensure!(
                    size == [across, down],
                    "{shown} gives {}x{} texels, and level {level} needs {across}x{down}",
                    size[0],
                    size[1]
                );
            }
        }
        first.context("it has no image")
    }

    fn image_size(&self, path: &str) -> Result<[u32; 2]> {
        // Every draw asks.
        static KNOWN: Mutex<BTreeMap<String, [u32; 2]>> = Mutex::new(BTreeMap::new());
        let (mut known, shown) = (
            KNOWN.lock().unwrap_or_else(PoisonError::into_inner),
            self.describe(path),
        );
        if !known.contains_key(&shown) {
            let size = Image::size(&self.read(path)?)
                .with_context(|| format!("cannot load the image {shown}"))?;
            known.insert(shown.clone(), size);
        }
        Ok(known[&shown])
    }
}

impl Target {
    /// Floats, unfiltered, and zero outside.
    pub fn named(name: &str) -> Target {
        Target {
            name: name.to_owned(),
            format: TargetFormat::Rgba32f,
            sampler: Sampler {
                filter: Filter::Nearest,
                wrap: [Wrap::Border; 2],
                border: [0.0; 4],
            },
            blend: None,
        }
    }
}

impl TryFrom<toml::Value> for Target {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Target, String> {
        if let Some(name) = value.as_str() {
            return Ok(Target::named(name));
        }
        let table: TargetTable = value
            .try_into()
            .map_err(|error: toml::de::Error| error.message().to_owned())?;
        let mut target = Target::named(&table.name);
        (target.format, target.blend) = (table.format, table.blend);
        target.sampler = Sampler {
            filter: table.filter.unwrap_or(target.sampler.filter),
            wrap: table.wrap.map_or(target.sampler.wrap, |wrap| [wrap; 2]),
            border: table.clear,
        };
        Ok(target)
    }
}
