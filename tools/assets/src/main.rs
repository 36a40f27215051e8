//! Writes the meshes and textures in `assets/`: all of them, or the families named as arguments.

mod atlas;
mod bake;
mod cloud;
mod cottage;
mod courtyard;
mod figure;
mod finishes;
mod glb;
mod globe;
mod isosurface;
mod masonry;
mod mesh;
mod noise;
mod obj;
mod outdoors;
mod primitives;
mod rays;
mod room;
mod sdf;
mod shapes;
mod simplify;
mod sky;
mod surfaces;
mod terrain;
mod texture;

use anyhow::{Context, Result, bail};
use std::{fs, path::Path};

/// Paths under `assets/`, each with its contents.
type Files = Vec<(String, Vec<u8>)>;
type Generator = fn() -> Result<Files>;

const FAMILIES: &[(&str, Generator)] = &[
    ("primitives", primitives::files),
    ("figure", figure::files),
    ("courtyard", courtyard::files),
    ("masonry", masonry::files),
    ("terrain", terrain::files),
    ("globe", globe::files),
    ("room", room::files),
    ("outdoors", outdoors::files),
    ("cottage", cottage::files),
    ("sky", sky::files),
    ("surfaces", surfaces::files),
    ("cloud", cloud::files),
];

fn main() -> Result<()> {
    let wanted: Vec<String> = std::env::args().skip(1).collect();
    let known: Vec<&str> = FAMILIES.iter().map(|(name, _)| *name).collect();
    if let Some(name) = wanted.iter().find(|name| !known.contains(&name.as_str())) {
        bail!(
            "no asset family is called `{name}`; choose from {}",
            known.join(", ")
        );
    }
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../assets");
    for folder in ["meshes", "textures"].map(|name| root.join(name)) {
        fs::create_dir_all(&folder)
            .with_context(|| format!("cannot create {}", folder.display()))?;
    }
    for (name, generate) in FAMILIES {
        if wanted.is_empty() || wanted.iter().any(|wanted| wanted == name) {
            for (path, bytes) in generate()? {
                fs::write(root.join(&path), &bytes)
                    .with_context(|| format!("cannot write assets/{path}"))?;
                println!("assets/{path} ({} kB)", bytes.len().div_ceil(1000));
            }
        }
    }
    Ok(())
}
