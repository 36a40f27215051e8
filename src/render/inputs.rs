//! Which of an exercise's streams and values each input of a stage reads.

use glam::Vec4;
use serde::{Deserialize, Serialize};

use super::plan::{DrawPlan, Value};
use crate::course::{Exercise, Stream};
use crate::shader::spirv::{DataType, Numeric, Scalar, UniformLeaf, Variable};
use crate::shader::{CONTROL_SAMPLER, CheckedStage, Stage, uniform_name, unmangle};

/// The inputs of one program that something supplies, and all of its samplers.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Inputs {
    /// By location.
    pub attributes: Vec<(u32, Stream)>,
    pub uniforms: Vec<UniformInput>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct UniformInput {
    /// The driver's name for it.
    pub path: String,
    /// A sampler has none.
    pub ty: Option<Numeric>,
    /// It is a shadow sampler.
    pub compares: bool,
    pub source: Source,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Source {
    /// One of the exercise's uniforms, converted to the declared type.
    Named(String),
    /// For each component, the bits that a numbered block has at its offset.
    Block(Vec<Option<BlockWord>>),
    /// The texels that an inspection hands to its stage.
    Control,
    /// It reads as zero, or keeps the value that it is declared with.
    Nothing,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct BlockWord {
    uniform: String,
    component: u32,
    is_int: bool,
}

impl Source {
    pub fn name(&self) -> Option<&str> {
        match self {
            Source::Named(name) => Some(name),
            _ => None,
        }
    }
}

impl Inputs {
    pub(super) fn of(exercise: &Exercise, stages: &[CheckedStage]) -> Inputs {
        let mut inputs = Inputs::default();
        for stage in stages {
            if stage.stage == Stage::Vertex {
                let stream = |(location, input): (u32, &Variable)| {
                    Some((
                        location,
                        exercise.stream(&unmangle(&input.name), Some(location))?,
                    ))
                };
                inputs
                    .attributes
                    .extend(stage.interface.attributes().into_iter().filter_map(stream));
            }
            for (place, uniform) in stage
                .interface
                .uniforms
                .iter()
                .enumerate()
                .filter(|(_, u)| u.is_used)
            {
                for leaf in stage.module.uniform_leaves(uniform) {
                    let input = UniformInput::new(exercise, stage, place, &leaf);
                    if leaf.is_used && input.source != Source::Nothing || input.ty.is_none() {
                        inputs.uniforms.push(input);
                    }
                }
            }
        }
        inputs
    }
}

/// Whether the stage's uniforms go by binding number, and not by name.
pub(super) fn goes_by_number(exercise: &Exercise, stage: &CheckedStage) -> bool {
    !exercise.bindings.is_empty() && stage.is_numbered()
}

impl UniformInput {
    /// `leaf` is part of the uniform at this `place` in the stage's interface.
    pub fn new(
        exercise: &Exercise,
        stage: &CheckedStage,
        place: usize,
        leaf: &UniformLeaf,
    ) -> UniformInput {
        let uniform = &stage.interface.uniforms[place];
        let ty = match leaf.ty {
            DataType::Numeric(numeric) => Some(numeric),
            _ => None,
        };
        let source = match uniform.binding.filter(|_| goes_by_number(exercise, stage)) {
            _ if uniform.name == CONTROL_SAMPLER => Some(Source::Control),
            Some((set, number)) => exercise
                .bindings
                .get(&number)
                .filter(|_| set == 0)
                .and_then(|binding| {
                    let Some(ty) = ty else {
                        return Some(Source::Named(binding.members.first()?.name.clone()));
                    };
                    let word = |[column, row]: [u32; 2]| {
                        let (member, component) = binding
                            .at(leaf.offset + column * leaf.strides[0] + row * leaf.strides[1])?;
                        Some(BlockWord {
                            uniform: member.name.clone(),
                            component,
                            is_int: member.ty == "int",
                        })
                    };
                    Some(Source::Block(components(ty).map(word).collect()))
                }),
            None => {
                // An array whose elements the exercise does not name gets one value for all.
                let paths = [&leaf.name, leaf.member()]
                    .map(|name| [format!("{name}{}", leaf.index), name.to_owned()]);
                let mut names = paths.iter().flatten().map(|name| unmangle(name));
                names
                    .find(|name| exercise.uniform(name).is_some())
                    .map(Source::Named)
            }
        };
        UniformInput {
            path: uniform_name(stage.stage, place) + &leaf.path,
            ty,
            compares: matches!(&leaf.ty, DataType::Sampler(name) if name.ends_with("Shadow")),
            source: source.unwrap_or(Source::Nothing),
        }
    }

    /// The bits of each component in one draw, column by column. None if nothing gives it numbers.
    pub fn words(&self, draw: &DrawPlan, material: Vec4) -> Option<Vec<u32>> {
        let number = |name: &str, index: u32| match draw.values.get(name)? {
            Value::Numbers(numbers) => Some(numbers[index as usize]),
            Value::MaterialColor => Some(
                material
                    .to_array()
                    .get(index as usize)
                    .copied()
                    .unwrap_or(0.0),
            ),
            Value::Texture(_) => None,
        };
        let bits = |number: f32, is_int| {
            if is_int {
                number.round() as i32 as u32
            } else {
                number.to_bits()
            }
        };
        let ty = self.ty?;
        match &self.source {
            Source::Named(name) => {
                let word = |[column, row]: [u32; 2]| {
                    Some(bits(
                        number(name, 4 * column + row)?,
                        ty.scalar != Scalar::Float,
                    ))
                };
                components(ty).map(word).collect()
            }
            Source::Block(words) => {
                let word = |word: &BlockWord| {
                    Some(bits(number(&word.uniform, word.component)?, word.is_int))
                };
                Some(
                    words
                        .iter()
                        .map(|each| each.as_ref().and_then(word).unwrap_or(0))
                        .collect(),
                )
            }
            Source::Control | Source::Nothing => None,
        }
    }
}

/// The column and the row of each.
fn components(ty: Numeric) -> impl Iterator<Item = [u32; 2]> {
    (0..ty.columns).flat_map(move |column| (0..ty.rows).map(move |row| [column, row]))
}
