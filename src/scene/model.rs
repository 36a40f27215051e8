//! A model as the renderer takes it: triangles by material, with every vertex stream filled in.

use std::path::Path;
use std::sync::Arc;

use anyhow::{Context, Result, ensure};
use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec3, Vec4};

use super::format::{self, Format};
use super::{Image, Sampler, files, gltf, normals, obj, projection, tangents};

/// A file with a thousand missing textures says nothing new after the first few.
const WARNINGS_SHOWN: usize = 20;

/// Triangles that are ready to draw. Every number in them is finite.
#[derive(Clone, Debug)]
pub struct Model {
    /// One for each material, in the order of first use.
    pub parts: Vec<Part>,
    /// What the file asks for and the model lacks, such as a missing texture.
    pub warnings: Vec<String>,
}

/// The triangles of one material, in the file's order.
#[derive(Clone, Debug)]
pub struct Part {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub color: Vec4,
    pub texture: Option<Arc<Image>>,
    pub sampler: PartSampler,
}

/// How a file asks for a part's texture to be read.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PartSampler {
    pub sampler: Sampler,
    pub has_mipmaps: bool,
}

impl PartSampler {
    pub const PLAIN: PartSampler = PartSampler {
        sampler: Sampler::SMOOTH,
        has_mipmaps: false,
    };
}

/// Floats have too few digits for a small model far from the origin.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Placement {
    AsWritten,
    /// Moved there while its numbers still have all their digits.
    NearOrigin,
}

/// One vertex, laid out as it is uploaded. The three directions are orthonormal.
#[repr(C)]
#[derive(Clone, Copy, Debug, PartialEq, Pod, Zeroable)]
pub struct Vertex {
    pub position: [f32; 3],
    pub normal: [f32; 3],
    /// Along +u.
    pub tangent: [f32; 3],
    /// Along +v.
    pub binormal: [f32; 3],
    /// From the bottom left of the image.
    pub uv: [f32; 2],
    pub color: [f32; 4],
}

/// Reads a file that the model names.
pub(super) type Sibling<'a> = &'a dyn Fn(&str) -> Result<Vec<u8>>;

impl Model {
    /// Reads OBJ, glTF or GLB, told apart by content. `sibling` reads a file that the model
    /// names, relative to the model's folder and with forward slashes.
    pub fn parse(bytes: &[u8], sibling: &dyn Fn(&str) -> Result<Vec<u8>>) -> Result<Model> {
        Model::read(bytes, sibling, Placement::AsWritten)
    }

    fn read(bytes: &[u8], sibling: Sibling, placement: Placement) -> Result<Model> {
        let sibling = &|name: &str| {
            let bytes = sibling(name)?;
            format::refuse_lfs_pointer(&bytes)?;
            Ok(bytes)
        };
        let model = match format::detect(bytes)? {
            Format::Obj(text) => obj::read(&text, sibling, placement)?,
            Format::Gltf { json, binary } => {
                gltf::read(&json, binary.as_deref(), sibling, placement)?
            }
        };
        model.complete()
    }

    /// Reads a user's file, and looks near it for the files that it names. It keeps its shape, and not its place.
    pub fn open(path: &Path) -> Result<Model> {
        let folder = path.parent().unwrap_or(Path::new(""));
        files::read(path)
            .and_then(|bytes| {
                Model::read(
                    &bytes,
                    &|name| files::read_near(folder, name),
                    Placement::NearOrigin,
                )
            })
            .with_context(|| format!("cannot load the model {}", path.display()))
    }

    /// Checks what a parser read, and makes up the streams that the file left out.
    fn complete(mut self) -> Result<Model> {
        self.parts.retain(|part| !part.indices.is_empty());
        let mut causes = vec!["it has no triangles"];
        causes.extend(self.warnings.iter().take(3).map(String::as_str));
        ensure!(!self.parts.is_empty(), "{}", causes.join("; "));

        for part in &mut self.parts {
            if !part.color.is_finite() {
                part.color = Vec4::ONE;
            }
            for vertex in &mut part.vertices {
                ensure!(
                    vertex.point().is_finite(),
                    "a position is NaN or infinite: {:?}",
                    vertex.position
                );
                if !Vec4::from(vertex.color).is_finite() {
                    vertex.color = [1.0; 4];
                }
            }
        }
        let has_area = |part: &Part| part.triangles().any(|t| part.cross(t) != DVec3::ZERO);
        ensure!(
            self.parts.iter().any(has_area),
            "it has no triangles with any area"
        );

        normals::complete(&mut self.parts);
        projection::complete(&mut self.parts);
        self.parts.iter_mut().for_each(tangents::complete);

        if self.warnings.len() > WARNINGS_SHOWN {
            let more = self.warnings.drain(WARNINGS_SHOWN..).count();
            self.warnings.push(format!("and {more} more"));
        }
        Ok(self)
    }
}

impl Part {
    /// White, untextured and without triangles.
    pub(super) fn empty() -> Part {
        Part {
            vertices: Vec::new(),
            indices: Vec::new(),
            color: Vec4::ONE,
            texture: None,
            sampler: PartSampler::PLAIN,
        }
    }

    pub(super) fn triangles(&self) -> impl Iterator<Item = [usize; 3]> {
        let (triangles, _) = self.indices.as_chunks();
        triangles.iter().map(|t| t.map(|index| index as usize))
    }

    /// A triangle's normal, as long as twice its area.
    pub(super) fn cross(&self, triangle: [usize; 3]) -> DVec3 {
        let [a, b, c] = triangle.map(|index| self.vertices[index].point());
        (b - a).cross(c - a)
    }
}

impl Vertex {
    /// A vertex of which nothing is known. A parser leaves NaN in the streams that a file lacks.
    pub(super) const UNKNOWN: Vertex = Vertex {
        position: [f32::NAN; 3],
        normal: [f32::NAN; 3],
        tangent: [f32::NAN; 3],
        binormal: [f32::NAN; 3],
        uv: [f32::NAN; 2],
        color: [f32::NAN; 4],
    };

    /// The position in `f64`, where products of tiny or huge `f32`s neither vanish nor overflow.
    pub(super) fn point(&self) -> DVec3 {
        Vec3::from(self.position).as_dvec3()
    }

    pub(super) fn facing(&self) -> DVec3 {
        Vec3::from(self.normal).as_dvec3()
    }
}
