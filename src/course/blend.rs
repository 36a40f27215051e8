//! How a pass's colour is combined with what its target holds.

use serde::Deserialize;

/// The factors of the new colour and of the old one, and then those of their alphas.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(try_from = "Vec<Factor>")]
pub struct Blend(pub [Factor; 4]);

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Factor {
    Zero,
    One,
    SrcColor,
    OneMinusSrcColor,
    SrcAlpha,
    OneMinusSrcAlpha,
    DstColor,
    OneMinusDstColor,
    DstAlpha,
    OneMinusDstAlpha,
}

impl TryFrom<Vec<Factor>> for Blend {
    type Error = &'static str;

    fn try_from(factors: Vec<Factor>) -> Result<Blend, Self::Error> {
        match factors[..] {
            [new, old] => Ok(Blend([new, old, new, old])),
            [new, old, new_alpha, old_alpha] => Ok(Blend([new, old, new_alpha, old_alpha])),
            _ => Err(
                "`blend` takes the factors of the new colour and of the old one, and perhaps two more for alpha",
            ),
        }
    }
}
