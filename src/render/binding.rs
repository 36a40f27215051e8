//! Gives a program its uniforms and textures for one draw.

use std::rc::Rc;

use anyhow::Result;

use super::assets::{Assets, Part};
use super::inputs::{Source, UniformInput};
use super::pipeline::LinkedProgram;
use super::plan::{DrawPlan, TextureSource, Value};
use super::renderer::Progress;
use crate::gl::{Numbers, Texture};

enum Bound<'a> {
    Loaded(Rc<Texture>),
    Lent(&'a Texture),
    /// With whether the sampler compares.
    Depth(&'a Texture, bool),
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
        assets.black_cube.bind(unit);
        match texture {
            Bound::Loaded(texture) => {
                assets.black.bind(unit);
                texture.bind(unit);
            }
            Bound::Lent(texture) => texture.bind(unit),
            Bound::Depth(texture, compares) => texture.bind_depth(unit, *compares),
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
        (Source::Control, Some(control)) => return Ok(Bound::Lent(control)),
        _ => return Ok(Bound::Loaded(assets.black.clone())),
    };
    Ok(match *source {
        TextureSource::Image(ref image) => Bound::Loaded(assets.texture(frame.plan.files, image)?),
        TextureSource::Material => {
            Bound::Loaded(part.texture.as_ref().unwrap_or(&assets.white).clone())
        }
        TextureSource::Target {
            pass,
            color: Some(index),
        } => Bound::Lent(&frame.targets[pass].colors[index]),
        TextureSource::Target { pass, color: None } => {
            Bound::Depth(&frame.targets[pass].depth, input.compares)
        }
    })
}
