//! Reads the forms in which a manifest writes a uniform.

use std::collections::BTreeMap;

use glam::{Mat4, Vec3};
use serde::Deserialize;

use super::texture::{Images, Mipmaps};
use super::{Setting, Space, TargetRead, TextureFile, TextureFormat, Uniform};
use crate::scene::{Filter, TextureKind, Wrap};

/// Each key that says what a uniform is, with the keys that may stand beside it.
const KINDS: [(&str, &[&str]); 13] = [
    ("value", &["jitter"]),
    ("color", &["jitter"]),
    ("point", &["in", "jitter"]),
    ("direction", &["in", "unit", "jitter"]),
    ("texture", &["format", "filter", "wrap", "mipmaps"]),
    ("cube", &["format", "filter", "mipmaps"]),
    ("volume", &["format", "filter", "wrap"]),
    ("target", &["filter", "wrap", "mipmaps"]),
    ("previous", &["filter", "wrap", "mipmaps"]),
    ("size_of", &[]),
    ("matrix", &["camera"]),
    ("array", &[]),
    ("struct", &[]),
];

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Table {
    value: Option<Setting>,
    color: Option<Setting>,
    point: Option<Vec3>,
    direction: Option<Vec3>,
    texture: Option<Images>,
    cube: Option<Images>,
    volume: Option<Images>,
    target: Option<String>,
    previous: Option<String>,
    size_of: Option<String>,
    matrix: Option<Matrix>,
    array: Option<Vec<Uniform>>,
    #[serde(rename = "struct")]
    members: Option<BTreeMap<String, Uniform>>,
    #[serde(rename = "in")]
    space: Option<Space>,
    unit: Option<bool>,
    jitter: Option<f32>,
    format: Option<TextureFormat>,
    filter: Option<Filter>,
    wrap: Option<Wrap>,
    mipmaps: Option<Mipmaps>,
    camera: Option<String>,
}

#[derive(Deserialize)]
#[serde(
    untagged,
    expecting = "`matrix` takes a name such as `clip_from_model`, or three or four columns"
)]
enum Matrix {
    Named(String),
    Four([[f32; 4]; 4]),
    Three([[f32; 3]; 3]),
}

impl TryFrom<toml::Value> for Uniform {
    type Error = String;

    fn try_from(value: toml::Value) -> Result<Uniform, String> {
        let written = match value {
            toml::Value::String(name) => return from_name(&name),
            toml::Value::Table(table) => table,
            number => toml::Table::from_iter([("value".to_owned(), number)]),
        };
        let table: Table = written
            .clone()
            .try_into()
            .map_err(|error: toml::de::Error| error.message().to_owned())?;
        let kinds: Vec<_> = KINDS
            .iter()
            .filter(|(kind, _)| written.contains_key(*kind))
            .collect();
        let [(kind, options)] = kinds[..] else {
            return Err(format!(
                "expected one of {}",
                KINDS.map(|(kind, _)| kind).join(", ")
            ));
        };
        // Format 1 lets these three stand beside any kind.
        let fits = |key: &str| {
            key == *kind || options.contains(&key) || ["jitter", "unit", "format"].contains(&key)
        };
        match written.keys().find(|key| !fits(key)) {
            Some(key) if key != "in" => Err(format!("`{key}` does not go with `{kind}`")),
            None if table.space != Some(Space::Clip) => from_table(table),
            _ => Err("`in` takes model, world or view, for a point or a direction".to_owned()),
        }
    }
}

/// Takes arrays and structs apart, into entries named by path such as `lights[2].color`.
pub(super) fn by_path(uniforms: BTreeMap<String, Uniform>) -> BTreeMap<String, Uniform> {
    let entries = |(name, uniform): (String, Uniform)| match uniform {
        Uniform::Parts(parts) => by_path(
            parts
                .into_iter()
                .map(|(path, part)| (format!("{name}{path}"), part))
                .collect(),
        ),
        whole => [(name, whole)].into(),
    };
    uniforms.into_iter().flat_map(entries).collect()
}

fn from_name(name: &str) -> Result<Uniform, String> {
    let space = |word: &str| toml::Value::from(word).try_into::<Space>().ok();
    let placed = || match name.split('_').collect::<Vec<_>>()[..] {
        ["eye", "in", word] if word != "clip" => Some(Uniform::Eye(space(word)?)),
        ref words @ ([to, "from", from] | ["normal", to, "from", from]) => Some(Uniform::Matrix {
            to: space(to)?,
            from: space(from)?,
            for_normals: words.len() == 4,
            camera: None,
        }),
        _ => None,
    };
    Ok(match name {
        "time" => Uniform::Time,
        "frame" => Uniform::Frame,
        "resolution" => Uniform::Resolution,
        "material_color" => Uniform::MaterialColor,
        "material_texture" => Uniform::MaterialTexture,
        _ => placed().ok_or(format!(
            "the harness supplies no `{name}`; it has such as `clip_from_model`, `eye_in_world` and `time`"
        ))?,
    })
}

fn from_table(table: Table) -> Result<Uniform, String> {
    let numbers = |setting: Setting, least: usize| match setting.numbers() {
        numbers if (least..=4).contains(&numbers.len()) => Ok(numbers.to_vec()),
        _ => Err(format!(
            "expected {least} to 4 numbers; a longer list is written {{ array = [...] }}"
        )),
    };
    let (space, unit) = (table.space.unwrap_or_default(), table.unit.unwrap_or(false));
    let jitter = |default| table.jitter.unwrap_or(default);
    let kind = match (&table.cube, &table.volume) {
        (Some(_), _) => TextureKind::Cube,
        (_, Some(_)) => TextureKind::Volume,
        _ => TextureKind::Flat,
    };
    let is_previous = table.previous.is_some();
    Ok(if let Some(value) = table.value {
        Uniform::Value {
            numbers: numbers(value, 1)?,
            jitter: jitter(0.0),
        }
    } else if let Some(color) = table.color {
        Uniform::Color {
            numbers: numbers(color, 3)?,
            jitter: jitter(0.05),
        }
    } else if let Some(in_world) = table.point {
        Uniform::Point {
            in_world,
            space,
            jitter: jitter(0.1),
        }
    } else if let Some(in_world) = table.direction {
        Uniform::Direction {
            in_world,
            space,
            jitter: jitter(0.05),
            unit,
        }
    } else if let Some(first) = table.texture.or(table.cube).or(table.volume) {
        let plain = TextureFile::new(first, kind, table.mipmaps)?;
        let is_hdr = plain.levels[0][0].to_lowercase().ends_with(".hdr");
        Uniform::Texture(TextureFile {
            format: table.format.unwrap_or(if is_hdr {
                TextureFormat::Float
            } else {
                plain.format
            }),
            filter: table.filter.unwrap_or(plain.filter),
            wrap: table.wrap.unwrap_or(plain.wrap),
            ..plain
        })
    } else if let Some(name) = table.target.or(table.previous) {
        if matches!(table.mipmaps, Some(Mipmaps::Given(_))) {
            return Err("a target's `mipmaps` takes true".to_owned());
        }
        Uniform::Target(TargetRead {
            name,
            is_previous,
            filter: table.filter,
            wrap: table.wrap,
            has_mipmaps: matches!(table.mipmaps, Some(Mipmaps::Made(true))),
            is_cube: false,
        })
    } else if let Some(name) = table.size_of {
        Uniform::SizeOf(name)
    } else if let Some(written) = table.matrix {
        matrix(written, table.camera)?
    } else {
        let elements = table
            .array
            .into_iter()
            .flatten()
            .enumerate()
            .map(|(at, element)| (format!("[{at}]"), element));
        let members = table
            .members
            .into_iter()
            .flatten()
            .map(|(name, member)| (format!(".{name}"), member));
        Uniform::Parts(elements.chain(members).collect())
    })
}

fn matrix(written: Matrix, camera: Option<String>) -> Result<Uniform, String> {
    match written {
        Matrix::Named(name) => match from_name(&name)? {
            Uniform::Matrix {
                to,
                from,
                for_normals,
                ..
            } => Ok(Uniform::Matrix {
                to,
                from,
                for_normals,
                camera,
            }),
            _ => Err(format!("`{name}` is no matrix")),
        },
        _ if camera.is_some() => Err("a matrix of numbers has no `camera`".to_owned()),
        Matrix::Four(columns) => Ok(Uniform::FixedMatrix(Mat4::from_cols_array_2d(&columns))),
        Matrix::Three(columns) => Ok(Uniform::FixedMatrix(Mat4::from_mat3(
            glam::Mat3::from_cols_array_2d(&columns),
        ))),
    }
}
