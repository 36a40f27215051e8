//! A linked program, and setting its uniforms.

use std::rc::Rc;

use glow::HasContext;

use super::Gl;
use super::linker::Linked;

pub struct Program {
    gl: Gl,
    /// All stages as one, or else the vertex and the fragment stage apart.
    parts: Vec<Rc<Linked>>,
}

pub struct Location(glow::Program, glow::UniformLocation);

/// The value of a uniform. Each has one to four components, or a matrix's columns in turn.
pub enum Numbers<'a> {
    Floats(&'a [f32]),
    /// Booleans and samplers too.
    Ints(&'a [i32]),
    Uints(&'a [u32]),
    Matrix {
        columns: usize,
        floats: &'a [f32],
    },
}

impl Program {
    /// `stages` pairs each `glow::*_SHADER` with its source, which gets the driver's `#version`.
    /// `captured` names an output for transform feedback. The error is the driver's log.
    pub fn new(gl: &Gl, stages: &[(u32, &str)], captured: Option<&str>) -> Result<Program, String> {
        let capture = |id| {
            if let Some(output) = captured {
                // SAFETY: the program is live.
                unsafe {
                    gl.0.transform_feedback_varyings(id, &[output], glow::INTERLEAVED_ATTRIBS)
                }
            }
        };
        let parts = vec![gl.link(stages, capture)?];
        Ok(Program {
            gl: gl.clone(),
            parts,
        })
    }

    /// Shares its vertex stage, and so that stage's uniforms, with every program that has the same.
    /// None if the driver cannot link the two on their own.
    pub fn separable(gl: &Gl, vertex: &str, fragment: &str) -> Option<Program> {
        let parts = gl.link_separately(vertex, fragment)?.into();
        Some(Program {
            gl: gl.clone(),
            parts,
        })
    }

    /// None if the driver found no use for it.
    pub fn location(&self, name: &str) -> Option<Location> {
        // SAFETY: the parts are linked.
        let find = |part: &Rc<Linked>| unsafe { self.gl.0.get_uniform_location(part.id, name) };
        self.parts
            .iter()
            .find_map(|part| Some(Location(part.id, find(part)?)))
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

    pub fn set(&self, Location(part, location): &Location, numbers: Numbers) {
        use Numbers::{Floats, Ints, Matrix, Uints};
        let (raw, at) = (&self.gl.0, Some(location));
        // SAFETY: each call gets as many numbers as it reads.
        unsafe {
            raw.use_program(Some(*part));
            match numbers {
                Floats(v @ [_]) => raw.uniform_1_f32_slice(at, v),
                Floats(v @ [_, _]) => raw.uniform_2_f32_slice(at, v),
                Floats(v @ [_, _, _]) => raw.uniform_3_f32_slice(at, v),
                Floats(v @ [_, _, _, _]) => raw.uniform_4_f32_slice(at, v),
                Ints(v @ [_]) => raw.uniform_1_i32_slice(at, v),
                Ints(v @ [_, _]) => raw.uniform_2_i32_slice(at, v),
                Ints(v @ [_, _, _]) => raw.uniform_3_i32_slice(at, v),
                Ints(v @ [_, _, _, _]) => raw.uniform_4_i32_slice(at, v),
                Uints(v @ [_]) => raw.uniform_1_u32_slice(at, v),
                Uints(v @ [_, _]) => raw.uniform_2_u32_slice(at, v),
                Uints(v @ [_, _, _]) => raw.uniform_3_u32_slice(at, v),
                Uints(v @ [_, _, _, _]) => raw.uniform_4_u32_slice(at, v),
                Matrix { columns, floats: v } => match (columns, v.len() / columns) {
                    (2, 2) => raw.uniform_matrix_2_f32_slice(at, false, v),
                    (2, 3) => raw.uniform_matrix_2x3_f32_slice(at, false, v),
                    (2, 4) => raw.uniform_matrix_2x4_f32_slice(at, false, v),
                    (3, 2) => raw.uniform_matrix_3x2_f32_slice(at, false, v),
                    (3, 3) => raw.uniform_matrix_3_f32_slice(at, false, v),
                    (3, 4) => raw.uniform_matrix_3x4_f32_slice(at, false, v),
                    (4, 2) => raw.uniform_matrix_4x2_f32_slice(at, false, v),
                    (4, 3) => raw.uniform_matrix_4x3_f32_slice(at, false, v),
                    (4, 4) => raw.uniform_matrix_4_f32_slice(at, false, v),
                    _ => {}
                },
                _ => {}
            }
        }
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
