//! The pictures that show a student where their frame is wrong.

use std::rc::{Rc, Weak};

use anyhow::Result;
use image::{GenericImage, Rgb, RgbImage};
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::stamp::encode_image;
use super::{Compared, Difference, Frame};
use crate::scene::Image;

const GAP: u32 = 4;

/// PNG files of one view.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Comparison {
    pub view: String,
    pub yours: ByteBuf,
    /// The reference and the [`Difference`], unless the view is right.
    pub against: Option<[ByteBuf; 2]>,
    /// See [`PixelMask::densest`](super::PixelMask::densest).
    pub around: Option<[u32; 2]>,
}

impl Comparison {
    /// Yours, the reference and the difference, from left to right. A right view has none.
    pub fn side_by_side(&self) -> Result<Option<RgbImage>> {
        let Some([reference, difference]) = &self.against else {
            return Ok(None);
        };
        let mut sheet = RgbImage::default();
        for (place, bytes) in (0..).zip([&self.yours, reference, difference]) {
            let panel = Image::decode(bytes)?.pixels.into_rgb8();
            if place == 0 {
                sheet = RgbImage::from_pixel(
                    3 * panel.width() + 2 * GAP,
                    panel.height(),
                    Rgb([255; 3]),
                );
            }
            sheet.copy_from(&panel, place * (panel.width() + GAP), 0)?;
        }
        Ok(Some(sheet))
    }
}

/// Makes comparisons, and encodes each reference once for as long as its frame lives.
#[derive(Default)]
pub(super) struct Pictures {
    references: Vec<(Weak<Frame>, ByteBuf)>,
}

impl Pictures {
    pub fn of(&mut self, view: &Compared, is_right: bool) -> Result<Comparison> {
        let mut against = None;
        if !is_right {
            let difference = Difference::new(&view.yours, &view.reference, &view.wrong);
            against = Some([
                self.reference(&view.reference)?,
                difference.encode()?.into(),
            ]);
        }
        Ok(Comparison {
            view: view.spec.setup.view.clone(),
            yours: encode(&view.yours.to_image())?,
            against,
            around: view.wrong.densest().filter(|_| !is_right),
        })
    }

    fn reference(&mut self, frame: &Rc<Frame>) -> Result<ByteBuf> {
        let key = Rc::downgrade(frame);
        if let Some((_, png)) = self.references.iter().find(|(known, _)| known.ptr_eq(&key)) {
            return Ok(png.clone());
        }
        let png = encode(&frame.to_image())?;
        self.references
            .retain(|(known, _)| known.strong_count() > 0);
        self.references.push((key, png.clone()));
        Ok(png)
    }
}

fn encode(image: &RgbImage) -> Result<ByteBuf> {
    Ok(encode_image(image, None, png::Compression::Fastest)?.into())
}
