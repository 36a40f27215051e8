//! Decodes PNG, JPEG and Radiance HDR images, within the size limit.

use std::io::Cursor;

use anyhow::{Context, Result, bail, ensure};
use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader};

use super::format::refuse_lfs_pointer;
use crate::verdict::limits::IMAGE_SIDE;

const DAMAGED: &str = "the image is damaged";

/// An image with the channels, depth and values that its file stores.
#[derive(Clone, Debug)]
pub struct Image {
    /// The top row comes first.
    pub pixels: DynamicImage,
}

impl Image {
    pub fn decode(bytes: &[u8]) -> Result<Image> {
        let pixels = DynamicImage::from_decoder(Image::decoder(bytes)?).context(DAMAGED)?;
        Ok(Image { pixels })
    }

    pub fn size(bytes: &[u8]) -> Result<[u32; 2]> {
        Ok(Image::decoder(bytes)?.dimensions().into())
    }

    /// Takes the format from the content, since files are often renamed without being converted.
    fn decoder(bytes: &[u8]) -> Result<impl ImageDecoder> {
        refuse_lfs_pointer(bytes)?;
        let format = match image::guess_format(bytes) {
            Ok(format @ (ImageFormat::Png | ImageFormat::Jpeg | ImageFormat::Hdr)) => format,
            Ok(other) => bail!("the image is {other:?}; save it as PNG or JPEG"),
            Err(_) => bail!("it is not a PNG or JPEG image"),
        };
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let decoder = reader.into_decoder().context(DAMAGED)?;
        let (width, height) = decoder.dimensions();
        ensure!(
            width.max(height) <= IMAGE_SIDE,
            "the image is {width}x{height}, over the limit of {IMAGE_SIDE} pixels on a side"
        );
        Ok(decoder)
    }
}
