//! A picture of whole numbers, stored as what a guess from its neighbours misses.

use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::grade::Frame;

/// Stands for a number that does not fit a byte, whose two bytes follow.
const LONG: u8 = 255;

/// Red, green, blue and a frame's flags, the top row first.
#[derive(Clone, Serialize, Deserialize)]
#[serde(into = "Stored", try_from = "Stored")]
pub(super) struct Planes {
    pub size: [u32; 2],
    pub values: Vec<[i16; 4]>,
}

/// One channel after another. Red and blue also take this many sixteenths of green's miss as their guess.
#[derive(Serialize, Deserialize)]
struct Stored {
    size: [u32; 2],
    shares: [i32; 4],
    misses: ByteBuf,
}

/// Green goes first.
const ORDER: [usize; 4] = [1, 0, 2, 3];

impl Planes {
    pub fn of(frame: &Frame) -> Planes {
        let channels = |texel: &u32| [0, 10, 20, 30].map(|shift| (texel >> shift & 1023) as i16);
        Planes {
            size: frame.size,
            values: frame.texels.iter().map(channels).collect(),
        }
    }

    pub fn to_frame(&self) -> Frame {
        let texel = |value: &[i16; 4]| {
            (0..4)
                .map(|at| (value[at] as u32 & 1023) << (10 * at))
                .sum()
        };
        Frame {
            size: self.size,
            texels: self.values.iter().map(texel).collect(),
        }
    }

    pub fn plus(&self, other: &Planes) -> Planes {
        self.joined(other, i16::wrapping_add)
    }

    pub fn minus(&self, other: &Planes) -> Planes {
        self.joined(other, i16::wrapping_sub)
    }

    fn joined(&self, other: &Planes, join: fn(i16, i16) -> i16) -> Planes {
        let pairs = self.values.iter().zip(&other.values);
        Planes {
            size: self.size,
            values: pairs
                .map(|(a, b)| [0, 1, 2, 3].map(|at| join(a[at], b[at])))
                .collect(),
        }
    }

    /// The median of the left neighbour, the upper one, and the plane through them and their corner.
    fn guess(&self, index: usize, channel: usize) -> i16 {
        let width = self.size[0] as usize;
        let at = |back: usize| {
            index
                .checked_sub(back)
                .map_or(0, |index| self.values[index][channel])
        };
        let (left, above) = (at(1), at(width));
        left.wrapping_add(above)
            .wrapping_sub(at(width + 1))
            .clamp(left.min(above), left.max(above))
    }
}

fn share_of(miss: i16, sixteenths: i32) -> i16 {
    ((i32::from(miss) * sixteenths + 8) >> 4) as i16
}

impl From<Planes> for Stored {
    fn from(planes: Planes) -> Stored {
        let missed = |channel: usize| -> Vec<i16> {
            (0..planes.values.len())
                .map(|index| {
                    planes.values[index][channel].wrapping_sub(planes.guess(index, channel))
                })
                .collect()
        };
        let (green, mut shares, mut bytes) = (missed(1), [0; 4], Vec::new());
        for channel in ORDER {
            let own = missed(channel);
            let left = |share: i32| {
                own.iter()
                    .zip(&green)
                    .map(move |(own, green)| own.wrapping_sub(share_of(*green, share)))
            };
            let bits = |share: &i32| {
                left(*share)
                    .map(|miss| (u32::from(miss.unsigned_abs()).pow(2) + 1).ilog2())
                    .sum::<u32>()
            };
            if channel.is_multiple_of(2) {
                shares[channel] = (0..=24).step_by(2).min_by_key(bits).unwrap_or(0);
            }
            for miss in left(shares[channel]) {
                match (miss << 1 ^ miss >> 15) as u16 {
                    short @ ..255 => bytes.push(short as u8),
                    long => bytes.extend([LONG, long as u8, (long >> 8) as u8]),
                }
            }
        }
        Stored {
            size: planes.size,
            shares,
            misses: bytes.into(),
        }
    }
}

impl TryFrom<Stored> for Planes {
    type Error = &'static str;

    fn try_from(
        Stored {
            size,
            shares,
            misses,
        }: Stored,
    ) -> Result<Planes, &'static str> {
        let count = (size[0] as usize * size[1] as usize).min(misses.len());
        let (mut planes, mut green) = (
            Planes {
                size,
                values: vec![[0; 4]; count],
            },
            vec![0; count],
        );
        let mut bytes = misses.iter().copied();
        let mut next = || match bytes.next()? {
            LONG => Some(u16::from_le_bytes([bytes.next()?, bytes.next()?])),
            short => Some(short.into()),
        };
        for channel in ORDER {
            for (index, green) in green.iter_mut().enumerate() {
                let folded = next().ok_or("a picture is cut short")?;
                let miss = ((folded >> 1) as i16 ^ -((folded & 1) as i16))
                    .wrapping_add(share_of(*green, shares[channel]));
                *green = if channel == 1 { miss } else { *green };
                planes.values[index][channel] = miss.wrapping_add(planes.guess(index, channel));
            }
        }
        Ok(planes)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn any_numbers_come_back() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut value = |at: i16| {
            [
                at,
                at * 2 + random.i16(-1..2),
                random.i16(-30_000..30_000),
                at % 4,
            ]
        };
        let planes = Planes {
            size: [20, 15],
            values: (0..300).map(&mut value).collect(),
        };
        assert_eq!(
            Planes::try_from(Stored::from(planes.clone()))
                .unwrap()
                .values,
            planes.values
        );
    }
}
