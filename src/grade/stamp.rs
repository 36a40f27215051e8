//! PNG files, and the stamp by which a screenshot says what it shows.

use std::io::Cursor;
use std::path::Path;

use anyhow::Result;
use image::RgbImage;
use serde::{Deserialize, Serialize};

use crate::course::{Exercise, Setup};
use crate::files;

const KEYWORD: &str = "shadergym";
const FORMAT: u32 = 1;

/// What a screenshot shows, kept in its PNG as JSON.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Stamp {
    format: u32,
    pub exercise: String,
    pub setup: Setup,
}

impl Stamp {
    pub fn new(exercise: &Exercise, setup: &Setup) -> Stamp {
        Stamp {
            format: FORMAT,
            exercise: exercise.name.clone(),
            setup: setup.clone(),
        }
    }

    pub(super) fn is_from_a_later_release(&self) -> bool {
        self.format > FORMAT
    }

    pub fn read(png: &[u8]) -> Option<Stamp> {
        let reader = png::Decoder::new(Cursor::new(png)).read_info().ok()?;
        let chunk = reader
            .info()
            .utf8_text
            .iter()
            .find(|chunk| chunk.keyword == KEYWORD)?;
        serde_json::from_str(&chunk.get_text().ok()?).ok()
    }
}

/// Makes the file's folder too.
pub fn save_png(path: &Path, image: &RgbImage, stamp: Option<&Stamp>) -> Result<()> {
    files::write(
        path,
        &encode_image(image, stamp, png::Compression::Balanced)?,
    )
}

pub(super) fn encode_image(
    image: &RgbImage,
    stamp: Option<&Stamp>,
    compression: png::Compression,
) -> Result<Vec<u8>> {
    encode_png(image.dimensions().into(), image, |encoder| {
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(compression);
        if let Some(stamp) = stamp {
            encoder.add_itxt_chunk(KEYWORD.to_owned(), serde_json::to_string(stamp)?)?;
        }
        Ok(())
    })
}

/// `describe` says what `data` holds.
pub(super) fn encode_png(
    [width, height]: [u32; 2],
    data: &[u8],
    describe: impl FnOnce(&mut png::Encoder<&mut Vec<u8>>) -> Result<()>,
) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, width, height);
    describe(&mut encoder)?;
    encoder.write_header()?.write_image_data(data)?;
    Ok(bytes)
}
