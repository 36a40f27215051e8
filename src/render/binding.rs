//! Gives a program its uniforms and textures for one draw.

use std::rc::Rc;

use anyhow::Result;

use super::assets::{Assets, Part, sampling};
use super::inputs::{Source, UniformInput};
use super::pipeline::LinkedProgram;
use super::plan::{DrawPlan, TextureSource, Value};
use super::renderer::Progress;
use crate::gl::{Numbers, SamplerObject, Sampling, Texture};

enum Bound<'a> {
    Nothing,
    Loaded(Rc<Texture>),
    Lent(&'a Texture, Option<Rc<SamplerObject>>),
}

/// Every sampler is bound on every draw, so none can read what an earlier submission left.
pub(super) fn bind(
    assets: &mut Assets,
    frame: &Progress,
    program: &LinkedProgram,
    draw: &DrawPlan,
    part: &Part,
) -> Result<()> {
    // Uploading a texture binds it, so all are loaded before any is bound.
    let mut textures = Vec::new();
    for uniform @ (input, location) in &program.uniforms {
        if input.ty.is_some() {
            input
                .words(draw, part.color)
                .inspect(|words| program.set(uniform, words));
            continue;
        }
        // Two kinds of sampler may not share a unit, so each has its own.
        program
            .program
            .set(location, Numbers::Ints(&[textures.len() as i32]));
        textures.push(texture(assets, frame, input, draw, part)?);
    }
    for (unit, texture) in (0..).zip(&textures) {
        // The sampler may be of another kind than its texture.
        assets.blacks.iter().for_each(|black| black.bind(unit));
        match texture {
            Bound::Nothing => {}
            Bound::Loaded(texture) => texture.bind(unit),
            Bound::Lent(texture, sampler) => {
                texture.bind(unit);
                sampler.iter().for_each(|sampler| sampler.bind(unit));
            }
        }
    }
    program.program.bind();
    Ok(())
}

fn texture<'a>(
    assets: &mut Assets,
    frame: &'a Progress,
    input: &UniformInput,
    draw: &DrawPlan,
    part: &Part,
) -> Result<Bound<'a>> {
    let source = match (&input.source, &frame.control) {
        (Source::Named(name), _) if let Some(Value::Texture(source)) = draw.values.get(name) => {
            source
        }
        (Source::Control, Some(control)) => return Ok(Bound::Lent(control, None)),
        _ => return Ok(Bound::Nothing),
    };
    Ok(match *source {
        TextureSource::Image(ref image) => Bound::Loaded(assets.texture(frame.plan.files, image)?),
        TextureSource::Material => {
            Bound::Loaded(part.texture.as_ref().unwrap_or(&assets.white).clone())
        }
        TextureSource::Target(read) => {
            let target = frame.target_of(&read);
            let texture = match read.color {
                Some(index) => target.sampled(index, read.is_cube, read.has_mipmaps)?,
                None => &target.depth,
            };
            let sampling = Sampling {
                has_mipmaps: read.has_mipmaps,
                compares: input.compares && read.color.is_none(),
                ..sampling(read.sampler)
            };
            Bound::Lent(texture, Some(assets.sampler(sampling)?))
        }
    })
}
