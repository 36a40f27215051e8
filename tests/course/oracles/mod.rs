//! Checks each model answer against a picture computed on the CPU, in `f64`, from its formulas.
//!
//! Grading compares a student with the solution, so it cannot notice a wrong solution or a wrong
//! harness. The oracles can, because they share no code with either: they read the manifests,
//! meshes and textures themselves, cast rays, and see the program only through its command line.
//!
//! The course is read from the current folder. `SHADERGYM_BIN` names another binary to test.

mod binary;
mod camera;
mod compare;
mod cube;
mod exercises;
mod field;
mod glb;
mod manifest;
mod materials;
mod mesh;
mod obj;
mod probes;
mod pyramid;
mod raycast;
mod relief;
mod scene;
mod settings;
mod shadows;
mod studio;
mod terms;
mod terrain;
mod texture;

macro_rules! oracles {
    ($($module:ident,)*) => {
        const MODULES: &[&str] = &[$(stringify!($module)),*];
        $(
            #[test]
            fn $module() {
                let name = stringify!($module).replace('_', "-");
                compare::assert_agreement(&name, exercises::$module::ORACLE);
            }
        )*
    };
}

oracles! {
    first_shader,
    blinn_phong,
    light_falloff,
    silhouette,
    view_normals,
    phong_lab,
    debug_lighting,
    spot_light,
    baked_lighting,
    lovr_phong,
    derivative_normals,
    self_shadow,
    parallax_mapping,
    displacement_search,
    relief_mapping,
    horizon_ssao,
    bloom,
    screen_space_reflections,
    sdf_cylinder,
    sdf_deform,
    sdf_union,
    sdf_raymarch,
    gs_explode,
    gs_subdivide,
    gs_extrude,
    inverse_square,
    bump_mapping,
    vertex_displacement,
    environment_map,
    shadow_map,
    soft_shadows,
    cook_torrance,
    image_based_lighting,
    tessellated_sphere,
    reaction_diffusion,
    volume_clouds,
    transparency,
}

#[test]
fn every_exercise_has_an_oracle() {
    let covered: Vec<_> = MODULES.iter().map(|name| name.replace('_', "-")).collect();
    let chapters = manifest::Course::read().chapter;
    for name in chapters.iter().flat_map(|chapter| &chapter.exercises) {
        assert!(covered.contains(name), "{name} has no oracle");
    }
}
