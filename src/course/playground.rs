//! Turns a project's wiring into passes and uniforms of the playground, as a manifest would have them.

use anyhow::{Context, Result};

use super::texture::Images;
use super::{
    Channel, CourseManifest, Exercise, Files, Input, PLAYGROUND, Pass, PassKind, StageFile, Target,
    TargetFormat, TargetRead, TextureFile, TextureFormat, Uniform, Wiring,
};
use crate::scene::{Filter, Generated, TextureKind, Wrap};
use crate::shader::Stage;

/// As on Shadertoy, where code that keeps data in a cube relies on it.
const CUBE_SIDE: u32 = 1024;
const VOLUME_SIDE: u32 = 32;
const SKY: &str = "assets/textures/sky.png";
/// Most simulations show nothing in their first frame.
const SIMULATED_SECONDS: f32 = 0.5;

impl Exercise {
    /// With one pass, and no project.
    pub fn playground() -> Result<Exercise> {
        Exercise::load(
            PLAYGROUND,
            "",
            Files::of_playground(),
            &CourseManifest::default(),
        )
    }

    /// The playground, as it runs a project.
    pub fn wired(wiring: &Wiring) -> Result<Exercise> {
        let mut exercise = Exercise::playground()?;
        let plain = exercise.passes.remove(0);
        let with_fragment = |files| {
            let mut pass = plain.clone();
            pass.stages.insert(Stage::Fragment, files);
            pass
        };
        for (number, wired) in wiring.0.iter().enumerate() {
            let own = |name: &String| StageFile::Students {
                name: name.clone(),
                hand_in: Vec::new(),
            };
            let mut pass = with_fragment(wired.files.iter().map(own).collect());
            for (at, channel) in wired.channels.iter().enumerate() {
                let uniform = exercise.channel(wiring, number, at, channel);
                let uniform = uniform.with_context(|| format!("iChannel{at} of {}", wired.name))?;
                pass.uniforms.insert(format!("iChannel{at}"), uniform);
            }
            pass.targets.push(Target::named(&wired.name));
            if wired.kind == PassKind::Cube {
                (pass.size, pass.targets[0].format) =
                    (Some([CUBE_SIDE, 6 * CUBE_SIDE]), TargetFormat::Rgba16f);
                let numbers = vec![CUBE_SIDE as f32, CUBE_SIDE as f32, 1.0];
                pass.uniforms.insert(
                    "iResolution".to_owned(),
                    Uniform::Value {
                        numbers,
                        jitter: 0.0,
                    },
                );
            }
            exercise.passes.push(pass);
        }
        let image = wiring.0.last().context("the project has no pass")?;
        if exercise.fed_back_passes() == exercise.passes.len() {
            // No pass can read the picture, so it is drawn into a target and copied.
            let mut copy: Pass = with_fragment(vec![StageFile::Given("copy.frag".to_owned())]);
            let read = TargetRead {
                name: image.name.clone(),
                ..TargetRead::default()
            };
            copy.uniforms
                .insert("iChannel0".to_owned(), Uniform::Target(read));
            exercise.passes.push(copy);
        }
        if let Some(last) = exercise.passes.last_mut() {
            last.targets.clear();
        }
        if exercise.has_feedback() {
            exercise.views[0].time = SIMULATED_SECONDS;
        }
        Ok(Exercise {
            wiring: Some(wiring.clone()),
            ..exercise
        })
    }

    /// The channel of the number `at`, in the pass of the index `reader`.
    fn channel(
        &self,
        wiring: &Wiring,
        reader: usize,
        at: usize,
        channel: &Channel,
    ) -> Result<Uniform> {
        let kind = channel.kind.unwrap_or(TextureKind::Flat);
        let writer = match &channel.input {
            Input::Pass(name) => wiring.find(name),
            Input::Unwired if kind == TextureKind::Flat => wiring.find(["A", "B", "C", "D"][at]),
            Input::Unwired if kind == TextureKind::Cube => {
                wiring.0.iter().position(|pass| pass.kind == PassKind::Cube)
            }
            _ => None,
        };
        if let Some(writer) = writer {
            return Ok(Uniform::Target(TargetRead {
                name: wiring.0[writer].name.clone(),
                is_previous: writer >= reader,
                filter: channel.filter.or(Some(Filter::Linear)),
                wrap: channel.wrap.or(Some(Wrap::Clamp)),
                has_mipmaps: channel.has_mipmaps,
                is_cube: wiring.0[writer].kind == PassKind::Cube,
            }));
        }
        let mut texture = TextureFile::new(Images::One(SKY.to_owned()), kind, None)
            .map_err(anyhow::Error::msg)?;
        let generated = match (&channel.input, kind) {
            (Input::Images(paths), _) => {
                texture.levels = vec![paths.clone()];
                None
            }
            (Input::Generated(generated), _) => Some(generated.clone()),
            (Input::Nothing | Input::Pass(_), _) => Some(Generated::Black),
            (_, TextureKind::Volume) => Some(Generated::Noise(VOLUME_SIDE)),
            (_, TextureKind::Flat)
                if let Some(Uniform::Texture(own)) = self.uniform(&format!("iChannel{at}")) =>
            {
                texture.levels = own.levels.clone();
                None
            }
            _ => None,
        };
        let is_hdr = texture
            .paths()
            .any(|path| path.to_lowercase().ends_with(".hdr"));
        let texture = TextureFile {
            levels: if generated.is_some() {
                Vec::new()
            } else {
                texture.levels
            },
            generated,
            is_flipped: channel.is_flipped,
            makes_mipmaps: channel.has_mipmaps && kind != TextureKind::Volume,
            format: match (is_hdr, channel.is_srgb) {
                (true, _) => TextureFormat::Float,
                (_, true) => TextureFormat::Srgb,
                _ => TextureFormat::Byte,
            },
            filter: channel.filter.unwrap_or(texture.filter),
            wrap: channel.wrap.unwrap_or(texture.wrap),
            kind,
        };
        self.files.texture_size(&texture)?;
        Ok(Uniform::Texture(texture))
    }
}
