//! Reads the course's GLB files: triangles under node transforms, with their base colours.

use std::path::Path;

use glam::{DMat4, DVec2, DVec3, Mat4, Vec3};
use gltf::{Gltf, Node, Primitive};

use super::mesh::{Part, Vertex};
use super::texture::Texture;

pub fn read(path: &Path) -> Vec<Part> {
    let file = Gltf::open(path).unwrap_or_else(|cause| panic!("{}: {cause}", path.display()));
    let blob = file.blob.as_deref().expect("a GLB file holds its buffer");
    let scene = file.default_scene().or_else(|| file.scenes().next());
    let roots = scene.expect("a GLB file has a scene").nodes();
    roots
        .flat_map(|root| parts(&root, DMat4::IDENTITY, blob))
        .collect()
}

fn parts(node: &Node, model_from_parent: DMat4, blob: &[u8]) -> Vec<Part> {
    let parent_from_node = Mat4::from_cols_array_2d(&node.transform().matrix()).as_dmat4();
    let model_from_node = model_from_parent * parent_from_node;
    let own = node.mesh().into_iter().flat_map(|mesh| mesh.primitives());
    let own = own.map(|primitive| part(&primitive, model_from_node, blob));
    let below = node
        .children()
        .flat_map(|child| parts(&child, model_from_node, blob));
    own.chain(below).collect()
}

fn part(primitive: &Primitive, model_from_node: DMat4, blob: &[u8]) -> Part {
    assert_eq!(primitive.mode(), gltf::mesh::Mode::Triangles);
    let reader = primitive.reader(|_| Some(blob));
    let wide = |triple| Vec3::from(triple).as_dvec3();
    let positions = reader.read_positions().expect("a primitive has positions");
    let mut normals = reader.read_normals().into_iter().flatten();
    let mut uvs = reader
        .read_tex_coords(0)
        .into_iter()
        .flat_map(|uvs| uvs.into_f32());
    let mut colors = reader
        .read_colors(0)
        .into_iter()
        .flat_map(|rgb| rgb.into_rgb_f32());

    let normal_matrix = model_from_node.inverse().transpose();
    let vertex = |position| {
        let [u, v_from_top] = uvs.next().unwrap_or_default().map(f64::from);
        Vertex {
            position: model_from_node.transform_point3(wide(position)),
            normal: normal_matrix.transform_vector3(normals.next().map_or(DVec3::ZERO, wide)),
            tangent: DVec3::ZERO,
            uv: DVec2::new(u, 1.0 - v_from_top),
            color: colors.next().map_or(DVec3::ONE, wide),
        }
    };
    let vertices: Vec<_> = positions.map(vertex).collect();
    let corners = match reader.read_indices() {
        Some(indices) => indices.into_u32().map(|i| vertices[i as usize]).collect(),
        None => vertices,
    };

    let material = primitive.material().pbr_metallic_roughness();
    let texture = material.base_color_texture();
    Part {
        triangles: corners.as_chunks().0.to_vec(),
        color: Vec3::from_slice(&material.base_color_factor()).as_dvec3(),
        texture: texture.map(|info| embedded(&info.texture().source(), blob)),
    }
}

fn embedded(image: &gltf::Image, blob: &[u8]) -> Texture {
    let gltf::image::Source::View { view, .. } = image.source() else {
        panic!("a GLB file holds its images");
    };
    let bytes = &blob[view.offset()..][..view.length()];
    Texture::new(
        image::load_from_memory(bytes).expect("a valid image"),
        false,
    )
}
