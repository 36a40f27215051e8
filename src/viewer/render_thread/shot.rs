//! Saves a picture as a screenshot, under a name that no file has.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Context, Result};
use egui::ColorImage;
use image::{Rgb, RgbImage};

use super::{Channel, Mode, Picture};
use crate::course::Exercise;
use crate::grade::{Stamp, save_png};

pub struct Shot {
    pub folder: PathBuf,
    /// The share of the width that the left side of a split takes.
    pub split: f32,
    /// A probe's picture, if that covers the one requested.
    pub probed: Option<Arc<ColorImage>>,
}

impl Shot {
    /// Only the student's own colours get a stamp, since nothing else is theirs to have graded.
    pub fn save(&self, exercise: &Exercise, picture: &Picture) -> Result<PathBuf> {
        let request = &picture.request;
        let left =
            (self.probed.as_ref().or(picture.front())).context("there is no picture to save")?;
        let right = (picture.reference.as_ref())
            .filter(|_| request.mode == Mode::Split && self.probed.is_none())
            .map_or(left, |layer| &layer.image);
        let [width, height] = left.resolution().map(|side| side as u32);
        let image = RgbImage::from_fn(width, height, |x, y| {
            let is_left = (x as f32) < self.split * width as f32;
            let color = if is_left { left } else { right }[(x as usize, y as usize)];
            Rgb([color.r(), color.g(), color.b()])
        });
        let setup = &request.spec.setup;
        let (label, stamp) = match (request.mode, request.channel) {
            _ if self.probed.is_some() => ("probe".to_owned(), None),
            (Mode::Mine, Channel::Color) => (setup.view.clone(), Some(Stamp::new(exercise, setup))),
            (mode, Channel::Color) => (mode.name().to_lowercase(), None),
            (_, channel) => {
                let name = channel.name(exercise).to_lowercase();
                (name.replace(|c: char| !c.is_alphanumeric(), "-"), None)
            }
        };
        let numbered = |number: u32| self.folder.join(format!("{label}-{number}.png"));
        let free = (1..).map(numbered).find(|p| p.symlink_metadata().is_err());
        let path = free.context("every name is taken")?;
        save_png(&path, &image, stamp.as_ref())?;
        Ok(path)
    }
}
