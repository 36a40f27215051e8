//! The seed of an output folder: drawn once, and used by every regrade.

use std::path::Path;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use crate::files;

pub const FILE: &str = "seed.json";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
struct Stored {
    format: u32,
    seed: u64,
}

/// It is stored before any work starts.
pub fn settle(out: &Path, asked: Option<u64>) -> Result<u64> {
    let path = out.join(FILE);
    let seed = match asked {
        Some(seed) => seed,
        None if path.exists() => {
            return read(&path).with_context(|| {
                format!(
                    "cannot read {}; pass --seed, as results.json has it",
                    path.display()
                )
            });
        }
        // Seed 0 draws the views that students see.
        None => fastrand::u32(1..).into(),
    };
    files::replace(
        &path,
        &serde_json::to_vec(&Stored {
            format: FORMAT,
            seed,
        })?,
    )?;
    Ok(seed)
}

pub fn is_stored(out: &Path) -> bool {
    read(&out.join(FILE)).is_ok()
}

fn read(path: &Path) -> Result<u64> {
    let Stored { format, seed } = serde_json::from_slice(&std::fs::read(path)?)?;
    ensure!(
        format == FORMAT,
        "it has format {format}, and this shadergym reads {FORMAT}"
    );
    Ok(seed)
}
