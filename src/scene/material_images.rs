//! Decodes each texture of a model once, and turns one that cannot be had into a warning.

use std::collections::HashMap;
use std::sync::Arc;

use anyhow::{Result, ensure};

use super::Image;
use crate::verdict::limits::MESH_BYTES;

/// Decoded bytes after which no more textures are read: small files can hold huge images.
const DECODED_BYTES: u64 = 2 * MESH_BYTES;

#[derive(Default)]
pub(super) struct MaterialImages {
    by_name: HashMap<String, Option<Arc<Image>>>,
    decoded_bytes: u64,
}

impl MaterialImages {
    /// The image that warnings call `name`. `read` runs only the first time it is asked for.
    pub(super) fn get(
        &mut self,
        name: &str,
        read: impl FnOnce() -> Result<Vec<u8>>,
        warnings: &mut Vec<String>,
    ) -> Option<Arc<Image>> {
        if let Some(known) = self.by_name.get(name) {
            return known.clone();
        }
        let image = self
            .decode(read)
            .map_err(|cause| warnings.push(format!("the texture {name:?} is left out: {cause:#}")))
            .ok();
        self.by_name.insert(name.to_owned(), image.clone());
        image
    }

    fn decode(&mut self, read: impl FnOnce() -> Result<Vec<u8>>) -> Result<Arc<Image>> {
        ensure!(
            self.decoded_bytes < DECODED_BYTES,
            "the textures before it fill the limit of {} MiB",
            DECODED_BYTES >> 20
        );
        let image = Image::decode(&read()?)?;
        self.decoded_bytes += image.pixels.as_bytes().len() as u64;
        Ok(Arc::new(image))
    }
}
