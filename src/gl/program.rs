//! A linked program, and what it takes as input.

use std::ops::RangeFrom;
use std::rc::Rc;

use glam::{Mat3, Mat4};
use glow::HasContext;

use super::Gl;
use super::linker::Linked;
use super::mesh::Buffer;

pub struct Program {
    gl: Gl,
    /// All stages as one, or else the vertex and the fragment stage apart.
    parts: Vec<Rc<Linked>>,
    /// Names and locations.
    pub attributes: Vec<(String, u32)>,
    /// Those outside blocks. Each element of an array is one, under the array's name.
    pub uniforms: Vec<(Slot, Location)>,
    pub blocks: Vec<Block>,
    /// How often the geometry stage runs for each triangle, if there is one.
    pub geometry_invocations: Option<usize>,
}

pub struct Location(glow::Program, glow::UniformLocation);

pub struct Slot {
    pub name: String,
    pub shape: Shape,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Shape {
    Floats(usize),
    /// Booleans too.
    Ints(usize),
    Uint,
    /// Square, with this many columns.
    Matrix(usize),
    /// Each has a texture unit of its own, since two kinds of sampler may not share one.
    Sampler {
        unit: u32,
    },
}

pub struct Block {
    pub name: String,
    pub size_bytes: usize,
    /// With their offsets in bytes. Matrix columns are 16 bytes apart.
    pub members: Vec<(Slot, usize)>,
    buffer: Buffer,
}

impl Program {
    /// `stages` pairs each `glow::*_SHADER` with its source. The error is the driver's log.
    pub fn new(gl: &Gl, stages: &[(u32, &str)], feedback: Option<&str>) -> Result<Program, String> {
        let raw = &gl.0;
        let capture = |id| {
            if let Some(varying) = feedback {
                // SAFETY: the program is live.
                unsafe {
                    raw.transform_feedback_varyings(id, &[varying], glow::INTERLEAVED_ATTRIBS)
                }
            }
        };
        let mut program = Program::of(gl, vec![gl.link(stages, capture)?])?;
        if stages
            .iter()
            .any(|(kind, _)| *kind == glow::GEOMETRY_SHADER)
        {
            let id = program.parts[0].id;
            // SAFETY: the program is linked.
            let ask =
                || unsafe { raw.get_program_parameter_i32(id, glow::GEOMETRY_SHADER_INVOCATIONS) };
            let asked = (raw.version().major >= 4).then(ask);
            program.geometry_invocations = Some(asked.unwrap_or(1).max(1) as usize);
        }
        Ok(program)
    }

    /// Shares its vertex stage, and so that stage's uniforms, with every program that has the same.
    /// None if the driver cannot link the two apart.
    pub fn apart(gl: &Gl, vertex: &str, fragment: &str) -> Option<Program> {
        Program::of(gl, gl.link_apart(vertex, fragment)?.into()).ok()
    }

    fn of(gl: &Gl, parts: Vec<Rc<Linked>>) -> Result<Program, String> {
        let mut program = Program {
            gl: gl.clone(),
            parts: parts.clone(),
            attributes: attributes(&gl.0, &parts[0]),
            uniforms: Vec::new(),
            blocks: Vec::new(),
            geometry_invocations: None,
        };
        let mut units = 0..;
        for part in parts {
            program.reflect(part.id, &mut units)?;
        }
        Ok(program)
    }

    /// Draws use it until another is bound, or a uniform is set.
    pub fn bind(&self) {
        // SAFETY: the parts are live, and two were linked apart.
        unsafe {
            match (&self.parts[..], &self.gl.1.separable) {
                ([vertex, fragment], Some(separable)) => {
                    self.gl.0.use_program(None);
                    separable.set(Some([vertex.id, fragment.id]));
                }
                _ => self.gl.0.use_program(Some(self.parts[0].id)),
            }
        }
    }

    /// Sets one of its uniforms. A vector is taken from the first column.
    pub fn set(&self, (slot, Location(part, location)): &(Slot, Location), value: &Mat4) {
        let (raw, at) = (&self.gl.0, Some(location));
        let floats = value.x_axis.to_array();
        let ints = floats.map(|float| float.round() as i32);
        // SAFETY: each call matches the type that the driver reported.
        unsafe {
            raw.use_program(Some(*part));
            match slot.shape {
                Shape::Floats(1) => raw.uniform_1_f32(at, floats[0]),
                Shape::Floats(2) => raw.uniform_2_f32_slice(at, &floats[..2]),
                Shape::Floats(3) => raw.uniform_3_f32_slice(at, &floats[..3]),
                Shape::Floats(_) => raw.uniform_4_f32_slice(at, &floats),
                Shape::Ints(1) => raw.uniform_1_i32(at, ints[0]),
                Shape::Ints(2) => raw.uniform_2_i32_slice(at, &ints[..2]),
                Shape::Ints(3) => raw.uniform_3_i32_slice(at, &ints[..3]),
                Shape::Ints(_) => raw.uniform_4_i32_slice(at, &ints),
                Shape::Uint => raw.uniform_1_u32(at, ints[0] as u32),
                Shape::Matrix(3) => raw.uniform_matrix_3_f32_slice(
                    at,
                    false,
                    &Mat3::from_mat4(*value).to_cols_array(),
                ),
                Shape::Matrix(_) => {
                    raw.uniform_matrix_4_f32_slice(at, false, &value.to_cols_array())
                }
                Shape::Sampler { .. } => {}
            }
        }
    }

    /// `bytes` must be at least as long as the block.
    pub fn fill_block(&self, index: usize, bytes: &[u8]) {
        let block = &self.blocks[index];
        assert!(bytes.len() >= block.size_bytes);
        block.buffer.fill(glow::UNIFORM_BUFFER, bytes);
        // SAFETY: the buffer is live.
        unsafe {
            self.gl
                .0
                .bind_buffer_base(glow::UNIFORM_BUFFER, index as u32, Some(block.buffer.id))
        }
    }

    fn reflect(&mut self, id: glow::Program, units: &mut RangeFrom<u32>) -> Result<(), String> {
        let (raw, first_block) = (&self.gl.0, self.blocks.len());
        // SAFETY: the program is linked, and every index comes from the driver's own counts.
        unsafe {
            raw.use_program(Some(id));
            for index in 0..raw.get_program_parameter_i32(id, glow::ACTIVE_UNIFORM_BLOCKS) as u32 {
                raw.uniform_block_binding(id, index, self.blocks.len() as u32);
                self.blocks.push(Block {
                    name: raw.get_active_uniform_block_name(id, index),
                    size_bytes: raw.get_active_uniform_block_parameter_i32(
                        id,
                        index,
                        glow::UNIFORM_BLOCK_DATA_SIZE,
                    ) as usize,
                    members: Vec::new(),
                    buffer: Buffer::new(&self.gl, glow::UNIFORM_BUFFER, &[])
                        .map_err(|e| e.to_string())?,
                });
            }
            for index in 0..raw.get_active_uniforms(id) {
                let Some(uniform) = raw.get_active_uniform(id, index) else {
                    continue;
                };
                let ask = |key| raw.get_active_uniforms_parameter(id, &[index], key)[0];
                let name = uniform.name.trim_end_matches("[0]");
                for element in 0..uniform.size {
                    let Some(shape) = shape_of(uniform.utype, units) else {
                        continue;
                    };
                    let slot = Slot {
                        name: name.to_owned(),
                        shape,
                    };
                    let path = if element == 0 {
                        name.to_owned()
                    } else {
                        format!("{name}[{element}]")
                    };
                    if let Ok(block) = usize::try_from(ask(glow::UNIFORM_BLOCK_INDEX)) {
                        let offset =
                            ask(glow::UNIFORM_OFFSET) + element * ask(glow::UNIFORM_ARRAY_STRIDE);
                        self.blocks[first_block + block]
                            .members
                            .push((slot, offset as usize));
                    } else if let Some(location) = raw.get_uniform_location(id, &path) {
                        if let Shape::Sampler { unit } = shape {
                            raw.uniform_1_i32(Some(&location), unit as i32);
                        }
                        self.uniforms.push((slot, Location(id, location)));
                    }
                }
            }
        }
        Ok(())
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        // SAFETY: this names no object. A part that is in use would linger.
        unsafe {
            self.gl.0.use_program(None);
            if let Some(separable) = &self.gl.1.separable {
                separable.set(None);
            }
        }
    }
}

fn attributes(raw: &glow::Context, &Linked { id, .. }: &Linked) -> Vec<(String, u32)> {
    // SAFETY: the program is linked, and every index comes from the driver's own count.
    unsafe {
        let attribute = |index| {
            let name = raw.get_active_attribute(id, index)?.name;
            raw.get_attrib_location(id, &name).map(|at| (name, at))
        };
        (0..raw.get_active_attributes(id))
            .filter_map(attribute)
            .collect()
    }
}

fn shape_of(ty: u32, units: &mut RangeFrom<u32>) -> Option<Shape> {
    let samplers = [
        glow::SAMPLER_1D..=glow::SAMPLER_2D_RECT_SHADOW,
        glow::SAMPLER_1D_ARRAY..=glow::SAMPLER_CUBE_SHADOW,
        glow::INT_SAMPLER_1D..=glow::UNSIGNED_INT_SAMPLER_BUFFER,
        glow::SAMPLER_2D_MULTISAMPLE..=glow::UNSIGNED_INT_SAMPLER_2D_MULTISAMPLE_ARRAY,
    ];
    Some(match ty {
        glow::FLOAT => Shape::Floats(1),
        glow::FLOAT_VEC2..=glow::FLOAT_VEC4 => Shape::Floats((2 + ty - glow::FLOAT_VEC2) as usize),
        glow::INT | glow::BOOL => Shape::Ints(1),
        glow::INT_VEC2..=glow::INT_VEC4 => Shape::Ints((2 + ty - glow::INT_VEC2) as usize),
        glow::UNSIGNED_INT => Shape::Uint,
        glow::FLOAT_MAT3 => Shape::Matrix(3),
        glow::FLOAT_MAT4 => Shape::Matrix(4),
        _ if samplers.iter().any(|range| range.contains(&ty)) => Shape::Sampler {
            unit: units.next()?,
        },
        _ => return None,
    })
}
