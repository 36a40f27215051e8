//! Indexed triangles on the GPU: drawing them, or capturing what a stage makes of them.

use anyhow::{Error, Result};
use glow::HasContext;

use super::Gl;

/// Every OpenGL 3.3 driver has this many.
const ATTRIBUTE_LOCATIONS: u32 = 16;

pub struct Mesh {
    gl: Gl,
    array: glow::VertexArray,
    vertices: Buffer,
    _indices: Buffer,
    stride: usize,
    vertex_count: usize,
    index_count: usize,
}

/// Floats of each vertex, and the location that they go to.
#[derive(Clone, Copy)]
pub struct Attribute {
    pub location: u32,
    pub offset_bytes: usize,
    pub components: usize,
}

/// What a program that ends before the fragment stage feeds back.
#[derive(Clone, Copy, PartialEq)]
pub enum Capture {
    Vertices,
    /// The points that it makes of triangles or patches.
    Points,
    /// The first end of each line.
    Lines,
}

pub(super) struct Buffer {
    gl: Gl,
    pub id: glow::Buffer,
}

impl Mesh {
    pub fn new<V: bytemuck::Pod>(gl: &Gl, vertices: &[V], indices: &[u32]) -> Result<Mesh> {
        assert!(
            indices
                .iter()
                .all(|&index| (index as usize) < vertices.len())
        );
        // SAFETY: the mesh frees the array, which takes the index buffer while it is bound.
        let array = unsafe {
            let array = gl.0.create_vertex_array().map_err(Error::msg)?;
            gl.0.bind_vertex_array(Some(array));
            array
        };
        let mesh = Mesh {
            gl: gl.clone(),
            array,
            vertices: Buffer::new(gl, glow::ARRAY_BUFFER, bytemuck::cast_slice(vertices))?,
            _indices: Buffer::new(
                gl,
                glow::ELEMENT_ARRAY_BUFFER,
                bytemuck::cast_slice(indices),
            )?,
            stride: size_of::<V>(),
            vertex_count: vertices.len(),
            index_count: indices.len(),
        };
        gl.check("uploading a mesh")?;
        Ok(mesh)
    }

    /// A program that tessellates takes each triangle as a patch.
    pub fn draw(&self, attributes: &[Attribute], as_patches: bool, instances: u32) {
        self.bind(attributes);
        let mode = if as_patches {
            glow::PATCHES
        } else {
            glow::TRIANGLES
        };
        // SAFETY: every index is in range.
        unsafe {
            self.gl.0.draw_elements_instanced(
                mode,
                self.index_count as i32,
                glow::UNSIGNED_INT,
                0,
                instances as i32,
            )
        }
    }

    /// Captures the one `vec4` that a program feeds back.
    pub fn capture(
        &self,
        attributes: &[Attribute],
        as_patches: bool,
        instances: u32,
        what: Capture,
    ) -> Result<Vec<[f32; 4]>> {
        let (raw, kind) = (&self.gl.0, glow::TRANSFORM_FEEDBACK_BUFFER);
        let (mode, ends) = if what == Capture::Lines {
            (glow::LINES, 2)
        } else {
            (glow::POINTS, 1)
        };
        // SAFETY: the driver stops writing at the buffer's end.
        let feed = |buffer: &Buffer| unsafe {
            raw.bind_buffer_base(kind, 0, Some(buffer.id));
            raw.enable(glow::RASTERIZER_DISCARD);
            raw.begin_transform_feedback(mode);
            if what == Capture::Vertices {
                self.bind(attributes);
                raw.draw_arrays_instanced(
                    glow::POINTS,
                    0,
                    self.vertex_count as i32,
                    instances as i32,
                );
            } else {
                self.draw(attributes, as_patches, instances);
            }
            raw.end_transform_feedback();
            raw.disable(glow::RASTERIZER_DISCARD);
        };
        let count = match what {
            Capture::Vertices => self.vertex_count * instances as usize,
            _ => self.gl.query(glow::PRIMITIVES_GENERATED, || {
                Buffer::new(&self.gl, kind, &[0; 32]).map(|spare| feed(&spare))
            })? as usize,
        };
        let mut values = vec![[0.0_f32; 4]; ends * count];
        if count > 0 {
            let buffer = Buffer::new(&self.gl, kind, bytemuck::cast_slice(&values))?;
            feed(&buffer);
            // SAFETY: `values` is as long as the buffer.
            unsafe { raw.get_buffer_sub_data(kind, 0, bytemuck::cast_slice_mut(&mut values)) }
        }
        Ok(values.into_iter().step_by(ends).collect())
    }

    fn bind(&self, attributes: &[Attribute]) {
        let raw = &self.gl.0;
        // SAFETY: each attribute is checked to lie within a vertex.
        unsafe {
            raw.bind_vertex_array(Some(self.array));
            raw.bind_buffer(glow::ARRAY_BUFFER, Some(self.vertices.id));
            (0..ATTRIBUTE_LOCATIONS).for_each(|location| raw.disable_vertex_attrib_array(location));
            for &Attribute {
                location,
                offset_bytes,
                components,
            } in attributes
            {
                assert!(offset_bytes + 4 * components <= self.stride);
                raw.enable_vertex_attrib_array(location);
                raw.vertex_attrib_pointer_f32(
                    location,
                    components as i32,
                    glow::FLOAT,
                    false,
                    self.stride as i32,
                    offset_bytes as i32,
                );
            }
        }
    }
}

impl Drop for Mesh {
    fn drop(&mut self) {
        // SAFETY: nothing else owns it.
        unsafe { self.gl.0.delete_vertex_array(self.array) }
    }
}

impl Buffer {
    /// Leaves it bound as `kind`.
    pub fn new(gl: &Gl, kind: u32, bytes: &[u8]) -> Result<Buffer> {
        // SAFETY: the buffer frees itself.
        unsafe {
            let id = gl.0.create_buffer().map_err(Error::msg)?;
            gl.0.bind_buffer(kind, Some(id));
            gl.0.buffer_data_u8_slice(kind, bytes, glow::STATIC_DRAW);
            Ok(Buffer { gl: gl.clone(), id })
        }
    }
}

impl Drop for Buffer {
    fn drop(&mut self) {
        // SAFETY: nothing else owns it.
        unsafe { self.gl.0.delete_buffer(self.id) }
    }
}
