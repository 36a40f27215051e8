//! Stand-ins for `texture2D`, `shadow2DProjLod` and the rest of their family, with every overload.

use crate::shader::Stage;

/// The part of the name that says what is sampled, the types of a coordinate without and with
/// `Proj`, and the type of a gradient.
const SHAPES: [(&str, &str, &[&str], &str); 8] = [
    ("texture1D", "float", &["vec2", "vec4"], "float"),
    ("texture2DRect", "vec2", &["vec3", "vec4"], "vec2"),
    ("texture2D", "vec2", &["vec3", "vec4"], "vec2"),
    ("texture3D", "vec3", &["vec4"], "vec3"),
    ("textureCube", "vec3", &[], "vec3"),
    ("shadow1D", "vec3", &["vec4"], "float"),
    ("shadow2DRect", "vec3", &["vec4"], "vec2"),
    ("shadow2D", "vec3", &["vec4"], "vec2"),
];

/// The definitions of the function, with `$` for its name, if `name` is one of the family.
pub(super) fn stand_in(name: &str, stage: Stage) -> Option<String> {
    let &(shape, plain, projected, gradient) = SHAPES.iter().find(|s| name.starts_with(s.0))?;
    let rest = &name[shape.len()..];
    let variant = rest.trim_end_matches("ARB").trim_end_matches("EXT");
    let (coordinates, level) = match variant.strip_prefix("Proj") {
        Some(level) => (projected, level),
        None => (&[plain][..], variant),
    };
    let has_levels = !shape.ends_with("Rect");
    let gradients = format!(", {gradient} x, {gradient} y");
    let extras = match level {
        "" if !has_levels => vec![("", "")],
        // Only a fragment stage has a level to bias.
        "" if stage == Stage::Fragment => vec![("", ""), (", float bias", ", bias")],
        "" => vec![("", ""), (", float bias", "")],
        "Lod" if has_levels => vec![(", float lod", ", lod")],
        "Grad" => vec![(gradients.as_str(), ", x, y")],
        _ => return None,
    };
    let (sampler, result, open, close) = match shape.strip_prefix("shadow") {
        Some(size) if rest.ends_with("EXT") => (format!("sampler{size}Shadow"), "float", "", ""),
        Some(size) => (
            format!("sampler{size}Shadow"),
            "vec4",
            "vec4(vec3(",
            "), 1.0)",
        ),
        None => (shape.replace("texture", "sampler"), "vec4", "", ""),
    };
    let mut code = String::new();
    for coordinate in coordinates {
        for (parameters, arguments) in &extras {
            code += &format!(
                "{result} $({sampler} s, {coordinate} p{parameters}) \
                 {{ return {open}texture{variant}(s, p{arguments}){close}; }} "
            );
        }
    }
    Some(code).filter(|code| !code.is_empty())
}
