//! Reads glTF 2 through gltf's JSON types, with node transforms baked into the vertices.
//!
//! gltf's validator and its readers panic on indices and lengths that are out of range, and refuse
//! a file for faults in parts that are never drawn. So each reference is checked where it is used.

mod accessor;
mod buffers;
mod material;
mod nodes;
mod primitive;
#[cfg(test)]
mod tests;

use std::collections::HashMap;

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;
use gltf::json::root::Get;
use gltf::json::{Index, Root, Value, deserialize};

use self::buffers::Buffers;
use self::material::Surface;
use self::nodes::Instance;
use super::Model;
use super::material_images::MaterialImages;
use super::model::{Placement, Sibling};
use crate::verdict::limits::MESH_BYTES;

/// Instancing lets a small file stand for any number of triangles, so its size is no limit.
const TRIANGLES: u64 = MESH_BYTES / 64;

/// The starts of the names of extensions that leave the shape readable.
const HARMLESS_EXTENSIONS: [&str; 7] = [
    "KHR_mesh_quantization",
    "KHR_materials_",
    "KHR_lights_",
    "KHR_texture_",
    "EXT_lights_",
    "EXT_texture_",
    "MSFT_texture_",
];

pub(super) fn read(
    json: &str,
    binary: Option<&[u8]>,
    sibling: Sibling,
    placement: Placement,
) -> Result<Model> {
    let (root, mut translations) = parse(json)?;
    let root = &root;
    if placement == Placement::AsWritten {
        translations.clear();
    }
    refuse_extensions(root)?;
    let buffers = Buffers::new(root, binary, sibling);
    let mut warnings = Vec::new();
    let mut instances = nodes::instances(root, &translations, &buffers, &mut warnings)?;
    if let Some(first) = instances
        .first()
        .filter(|_| placement == Placement::NearOrigin)
    {
        let origin = first.world_from_mesh.w_axis.with_w(0.0);
        instances
            .iter_mut()
            .for_each(|instance| instance.world_from_mesh.w_axis -= origin);
    }
    refuse_too_many_triangles(root, &instances)?;

    let mut textures = MaterialImages::default();
    let mut parts = Vec::new();
    let mut part_of_material = HashMap::new();
    let mut not_triangles = 0;
    for instance in &instances {
        for primitive in &get(root, instance.mesh, "mesh")?.primitives {
            if primitive::triangle_count(root, primitive) == 0 {
                not_triangles += 1;
                continue;
            }
            let surface = Surface::of(root, primitive.material)?;
            let material = primitive.material.map(|index| index.value());
            let part = *part_of_material.entry(material).or_insert_with(|| {
                parts.push(surface.part(&buffers, &mut textures, &mut warnings));
                parts.len() - 1
            });
            let (transform, part) = (instance.world_from_mesh, &mut parts[part]);
            primitive::append(&buffers, primitive, &surface, transform, part)
                .with_context(|| format!("mesh {}", instance.mesh))?;
        }
    }
    if not_triangles > 0 {
        warnings.push(format!(
            "points, lines and empty primitives are left out ({not_triangles})"
        ));
    }
    Ok(Model { parts, warnings })
}

/// With each node's translation, of which gltf keeps only a float's digits.
fn parse(json: &str) -> Result<(Root, Vec<Option<DVec3>>)> {
    let json = json.trim_end_matches('\0');
    let mut tree: Value = deserialize::from_str(json).context("it is not valid JSON")?;
    match tree["asset"]["version"].as_str() {
        Some(version) if version.starts_with('2') => {}
        Some(version) => bail!("it is glTF {version:?}; export it as glTF 2.0"),
        None => bail!("it is JSON, but not glTF: it has no asset.version"),
    }
    // An empty scene has no `nodes`, which gltf insists on.
    let scenes = tree.get_mut("scenes").and_then(Value::as_array_mut);
    let scenes = scenes.into_iter().flatten();
    for scene in scenes.filter_map(Value::as_object_mut) {
        scene.entry("nodes").or_insert(Value::Array(Vec::new()));
    }
    let translation = |node: &Value| {
        let along = |axis: usize| {
            node["matrix"][12 + axis]
                .as_f64()
                .or(node["translation"][axis].as_f64())
        };
        Some(DVec3::new(along(0)?, along(1)?, along(2)?))
    };
    let translations = tree["nodes"]
        .as_array()
        .into_iter()
        .flatten()
        .map(translation)
        .collect();
    make_integers(&mut tree);
    let root = deserialize::from_value(tree).map_err(|cause| {
        // Only reading the text gives a line, but that may stop at a fault that was mended above.
        let with_line = deserialize::from_str::<Root>(json).err();
        let is_same = |other: &gltf::json::Error| other.to_string().starts_with(&cause.to_string());
        with_line.filter(is_same).unwrap_or(cause)
    });
    Ok((root.context("it is not valid glTF")?, translations))
}

/// The standard lets an index or a count be written as `3.0`, which gltf refuses.
fn make_integers(tree: &mut Value) {
    match tree {
        Value::Array(items) => items.iter_mut().for_each(make_integers),
        Value::Object(members) => members.values_mut().for_each(make_integers),
        _ => {
            if let Some(number) = tree.as_f64().filter(|&n| n == f64::from(n as u32)) {
                *tree = Value::from(number as u32);
            }
        }
    }
}

fn refuse_extensions(root: &Root) -> Result<()> {
    // Compression is optional only if the file also holds the plain data.
    let mut accessors = root.accessors.iter();
    let lacks_data = accessors.any(|a| a.buffer_view.is_none() && a.sparse.is_none());
    let used = root.extensions_used.iter();
    let needed = used.filter(|name| lacks_data && name.contains("draco"));
    for name in root.extensions_required.iter().chain(needed) {
        for (mark, method) in [("draco", "Draco"), ("meshopt", "meshopt")] {
            ensure!(
                !name.contains(mark),
                "it is compressed with {method} ({name:?}); export it without compression"
            );
        }
        ensure!(
            HARMLESS_EXTENSIONS.iter().any(|s| name.starts_with(s)),
            "it needs the glTF extension {name:?}; export it without"
        );
    }
    Ok(())
}

fn refuse_too_many_triangles(root: &Root, instances: &[Instance]) -> Result<()> {
    let mut total: u64 = 0;
    for instance in instances {
        for primitive in &get(root, instance.mesh, "mesh")?.primitives {
            // An empty primitive takes time too.
            total = total.saturating_add(primitive::triangle_count(root, primitive).max(1));
            ensure!(
                total <= TRIANGLES,
                "with every instance drawn it is over the limit of {TRIANGLES} triangles"
            );
        }
    }
    Ok(())
}

/// Follows a reference to the kind of object that messages call `kind`.
fn get<'a, T>(root: &'a Root, index: Index<T>, kind: &str) -> Result<&'a T>
where
    Root: Get<T>,
{
    let found = root.get(index);
    found.with_context(|| format!("there is no {kind} {index}"))
}
