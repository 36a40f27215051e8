//! Images in memory, read as a GPU reads them.

use glam::Vec4;

pub struct Texture {
    pub size: [u32; 2],
    /// The row at v = 0 first.
    pub texels: Vec<[f32; 4]>,
    /// Unfiltered, and zero outside. Otherwise bilinear and repeating.
    pub is_target: bool,
}

impl Texture {
    pub fn plain(color: [f32; 4]) -> Texture {
        Texture {
            size: [1, 1],
            texels: vec![color],
            is_target: false,
        }
    }

    /// `x` and `y` are in texels.
    pub fn sample(&self, x: f32, y: f32) -> [f32; 4] {
        if self.is_target {
            return self.fetch(floor(x), floor(y));
        }
        let (left, bottom) = (floor(x - 0.5), floor(y - 0.5));
        let (across, up) = (x - 0.5 - left as f32, y - 0.5 - bottom as f32);
        let [width, height] = self.size.map(|side| side as i32);
        let (left, bottom) = (left.rem_euclid(width), bottom.rem_euclid(height));
        let after = |at: i32, side: i32| if at + 1 == side { 0 } else { at + 1 };
        let texel = |x: i32, y: i32| Vec4::from(self.texels[(y * width + x) as usize]);
        let row = |y: i32| texel(left, y).lerp(texel(after(left, width), y), across);
        row(bottom).lerp(row(after(bottom, height)), up).into()
    }

    pub fn fetch(&self, x: i32, y: i32) -> [f32; 4] {
        match self.holds(x, y) {
            true => self.texels[y as usize * self.size[0] as usize + x as usize],
            false => [0.0; 4],
        }
    }

    pub fn holds(&self, x: i32, y: i32) -> bool {
        (x as u32) < self.size[0] && (y as u32) < self.size[1]
    }
}

/// Without SSE 4.1, `f32::floor` is a call.
fn floor(value: f32) -> i32 {
    let whole = value as i32;
    whole.saturating_sub(i32::from(value < whole as f32))
}
