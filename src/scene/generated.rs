//! Textures that come from no file: Shadertoy's keyboard, and stand-ins for its noise and its sound.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::{Level, Texels, TextureKind};

/// In Shadertoy's noise, green and alpha repeat red and blue from this far away, and many shaders
/// make solid noise of that.
const NOISE_SHIFT: [u32; 2] = [37, 17];
const SOUND_SAMPLES: u32 = 512;

#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Generated {
    /// With this many texels a side.
    Noise(u32),
    /// A spectrum, and over it a waveform.
    Sound,
    Keyboard(Keys),
    Black,
}

/// Each key by its code in a browser.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Keys {
    pub down: BTreeSet<u8>,
    /// Since the frame before.
    pub pressed: BTreeSet<u8>,
    /// Pressed an odd number of times.
    pub toggled: BTreeSet<u8>,
}

impl Generated {
    pub fn size(&self) -> [u32; 2] {
        match self {
            Generated::Noise(side) => [*side; 2],
            Generated::Sound => [SOUND_SAMPLES, 2],
            Generated::Keyboard(_) => [256, 3],
            Generated::Black => [1, 1],
        }
    }

    pub fn level(&self, kind: TextureKind) -> Level {
        let size @ [width, height] = self.size();
        let layers = [1, 6, width][kind as usize];
        let texel = |at: u32| self.texel([at % width, at / width % height, at / width / height]);
        Level {
            size,
            texels: Texels::Bytes((0..width * height * layers).map(texel).collect()),
        }
    }

    fn texel(&self, [x, y, z]: [u32; 3]) -> [u8; 4] {
        let red = |value: f32| [(255.0 * value) as u8, 0, 0, 255];
        match self {
            &Generated::Noise(side) => {
                let random = |[x, y]: [u32; 2]| {
                    let mut random =
                        fastrand::Rng::with_seed(((z * side + y % side) * side + x % side).into());
                    [random.u8(..), random.u8(..)]
                };
                let [red, blue] = random([x, y]);
                let [green, alpha] = random([x + 256 - NOISE_SHIFT[0], y + 256 - NOISE_SHIFT[1]]);
                [red, green, blue, alpha]
            }
            Generated::Black => red(0.0),
            Generated::Sound => {
                let along = x as f32 / SOUND_SAMPLES as f32;
                red(match y {
                    0 => (0.75 + 0.15 * (90.0 * along).sin()) * (-2.0 * along).exp(),
                    _ => 0.5 + 0.2 * (25.0 * along).sin() + 0.08 * (113.0 * along).sin(),
                })
            }
            Generated::Keyboard(keys) => {
                let row = [&keys.down, &keys.pressed, &keys.toggled][y as usize];
                red(row.contains(&(x as u8)).into())
            }
        }
    }
}

impl Keys {
    pub fn is_empty(&self) -> bool {
        *self == Keys::default()
    }

    pub fn press(&mut self, code: u8) {
        if self.down.insert(code) && self.pressed.insert(code) && !self.toggled.remove(&code) {
            self.toggled.insert(code);
        }
    }
}
