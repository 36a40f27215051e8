//! One oracle for each exercise, written from its task and not from its solution.
//!
//! `n`, `l` and `v` are the unit normal and the unit directions to the light and the eye. `h` is
//! the half vector, `r` is `l` mirrored about `n`, and `<a,b>` is the dot product clamped at zero.

pub mod baked_lighting;
pub mod blinn_phong;
pub mod bloom;
pub mod bump_mapping;
pub mod cook_torrance;
pub mod debug_lighting;
pub mod derivative_normals;
pub mod displacement_search;
pub mod environment_map;
pub mod first_shader;
pub mod gs_explode;
pub mod gs_extrude;
pub mod gs_subdivide;
pub mod horizon_ssao;
pub mod image_based_lighting;
pub mod inverse_square;
pub mod light_falloff;
pub mod lovr_phong;
pub mod parallax_mapping;
pub mod phong_lab;
pub mod reaction_diffusion;
pub mod relief_mapping;
pub mod screen_space_reflections;
pub mod sdf_cylinder;
pub mod sdf_deform;
pub mod sdf_raymarch;
pub mod sdf_union;
pub mod self_shadow;
pub mod shadow_map;
pub mod silhouette;
pub mod soft_shadows;
pub mod spot_light;
pub mod tessellated_sphere;
pub mod transparency;
pub mod vertex_displacement;
pub mod view_normals;
pub mod volume_clouds;
