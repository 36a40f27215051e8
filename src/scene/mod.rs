//! What is drawn: models, images and the camera, as plain data that knows nothing of OpenGL.

mod bounds;
mod camera;
mod files;
#[cfg(test)]
mod fixtures;
mod format;
mod generated;
mod gltf;
mod image;
mod material_images;
mod model;
mod normals;
mod obj;
mod projection;
#[cfg(test)]
mod properties;
mod shapes;
mod sharing;
mod tangents;
#[cfg(test)]
mod tests;
mod texture;

pub use self::image::Image;
pub use bounds::Bounds;
pub use camera::Camera;
pub use generated::{Generated, Keys};
pub use model::{Model, Part, PartSampler, Vertex};
pub use texture::{
    Filter, Level, Sampler, Texels, TextureData, TextureKind, Wrap, cube_direction, cube_face,
    cube_place,
};
