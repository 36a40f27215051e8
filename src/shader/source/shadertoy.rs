//! Shadertoy's inputs: the host around `mainImage`, and the same names for a lone shader with its own `main`.

use serde::Serialize;

use crate::shader::SourceFile;
use crate::shader::outline::Outline;

const HOST: &str = include_str!("../../../shaders/hosts/shadertoy.frag");
const IMAGE_CALL: &str = "mainImage(sg_pixel, gl_FragCoord.xy);";
const CUBE_CALL: &str = include_str!("../../../shaders/hosts/shadertoy-cube.glsl");

/// What a pass offers to a file that is written for Shadertoy.
#[derive(Clone, Copy, Serialize)]
pub struct Shadertoy {
    /// The type of each channel's sampler.
    pub channels: [&'static str; 4],
    /// It draws the faces of a cube.
    pub is_cube: bool,
    /// It is in the playground, where a shader with its own `main` need not declare the inputs either.
    pub is_lone: bool,
}

impl Shadertoy {
    pub const PLAIN: Shadertoy = Shadertoy {
        channels: ["sampler2D"; 4],
        is_cube: false,
        is_lone: false,
    };

    /// The function that the host calls.
    pub(super) fn entry(self) -> &'static str {
        if self.is_cube {
            "mainCubemap"
        } else {
            "mainImage"
        }
    }

    pub(super) fn host(self) -> SourceFile {
        let mut text = HOST.replace(
            IMAGE_CALL,
            if self.is_cube { CUBE_CALL } else { IMAGE_CALL },
        );
        for (at, ty) in self.channels.iter().enumerate() {
            text = text.replace(
                &format!("sampler2D iChannel{at}"),
                &format!("{ty} iChannel{at}"),
            );
        }
        SourceFile::new("shadertoy.frag", text)
    }

    /// Those of the inputs that `text` uses and does not declare. `precision` goes before each type.
    pub(super) fn missing_declarations(self, text: &str, precision: &str) -> String {
        let (outline, host) = (
            Outline::of(text),
            self.host().text() + "uniform float iGlobalTime;",
        );
        let is_missing = |declared: &&str| {
            let name = declared.split([' ', '[', ';']).nth(1).unwrap_or_default();
            outline.globals.iter().all(|global| global.name != name)
                && !outline.mentions(name).is_empty()
        };
        let all = host
            .lines()
            .filter_map(|line| line.strip_prefix("uniform "));
        all.filter(is_missing)
            .map(|declared| format!("uniform {precision} {declared} "))
            .collect()
    }
}
