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

/// Makes the file's folder too. It replaces only a picture of ours.
pub fn save_png(path: &Path, image: &RgbImage, stamp: Option<&Stamp>) -> Result<()> {
    let png = encode_image(image, stamp, png::Compression::Balanced)?;
    files::ensure_replaceable(path, |there| {
        is_ours(there) || stamp.is_none() && is_bare_like(there, &png)
    })?;
    files::write(path, &png)
}

fn is_ours(png: &[u8]) -> bool {
    let reader = png::Decoder::new(Cursor::new(png)).read_info();
    reader.is_ok_and(|reader| {
        reader
            .info()
            .utf8_text
            .iter()
            .any(|chunk| chunk.keyword == KEYWORD)
    })
}

/// Format 1's comparisons and probes are not signed. They have this header, and then only pixels.
fn is_bare_like(there: &[u8], ours: &[u8]) -> bool {
    const HEADER: usize = 33;
    there.starts_with(&ours[..HEADER]) && there.get(HEADER + 4..HEADER + 8) == Some(b"IDAT")
}

pub(super) fn encode_image(
    image: &RgbImage,
    stamp: Option<&Stamp>,
    compression: png::Compression,
) -> Result<Vec<u8>> {
    encode_png(image.dimensions().into(), image, |encoder| {
        encoder.set_color(png::ColorType::Rgb);
        encoder.set_compression(compression);
        // Without a stamp, the empty chunk still signs the picture.
        let text = stamp.map(serde_json::to_string).transpose()?;
        Ok(encoder.add_itxt_chunk(KEYWORD.to_owned(), text.unwrap_or_default())?)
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
