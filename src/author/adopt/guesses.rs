//! Guesses from its name and type what an input of a shader is meant to hold.

/// What a manifest binds a uniform to.
pub(super) struct Guess {
    pub value: String,
    /// For the lesson. None if the name says nothing, and the value is only a stand-in.
    pub meaning: Option<String>,
    /// Its values in the further views.
    pub others: Vec<String>,
}

const POINTS: [[f32; 3]; 4] = [
    [2.0, 3.0, 3.5],
    [-3.0, 1.5, 2.0],
    [1.5, -1.0, -3.0],
    [-1.0, 3.5, -2.0],
];
const COLORS: [[f32; 3]; 4] = [
    [0.85, 0.5, 0.3],
    [0.35, 0.6, 0.85],
    [0.5, 0.75, 0.4],
    [0.75, 0.7, 0.6],
];
const LIGHTS: [[f32; 3]; 4] = [
    [0.95, 0.9, 0.8],
    [0.7, 0.8, 0.95],
    [0.9, 0.75, 0.65],
    [0.8, 0.9, 0.75],
];

/// Parts of names, with a likely value and what it is.
const NUMBERS: [(&str, f32, &str); 10] = [
    (
        "shin gloss exponent power",
        32.0,
        "the highlight's exponent",
    ),
    ("rough", 0.45, "the roughness"),
    ("metal", 0.4, "how metallic the surface is"),
    ("quadratic", 0.03, "the falloff's quadratic term"),
    ("linear", 0.09, "the falloff's linear term"),
    ("constant", 1.0, "the falloff's constant term"),
    ("gamma", 2.2, "the screen's gamma"),
    ("ambient =ka", 0.15, "the strength of the ambient term"),
    ("spec diffuse =kd =ks", 0.6, "the strength of a term"),
    (
        "intensity exposure opacity alpha occlusion =ao",
        0.9,
        "a factor",
    ),
];
const IMAGES: [(&str, &str, &str); 4] = [
    ("normal", "brick-normal", "a normal map, in tangent space"),
    ("height bump disp", "brick-height", "a height map"),
    ("spec gloss rough", "brick-gloss", "a gloss map"),
    ("", "brick-color", "a colour map"),
];
const STREAMS: [(&str, &str); 6] = [
    ("bitan binorm =bit", "binormal"),
    ("tan", "tangent"),
    ("nor nrm =n", "normal"),
    ("uv tex coord =st", "uv"),
    ("col", "color"),
    ("pos vert point", "position"),
];

/// In lower case, without punctuation or the prefix that says its kind.
fn folded(name: &str) -> String {
    let is_prefix = |(first, second): (char, char)| {
        "uavs".contains(first) && (second == '_' || second.is_uppercase())
    };
    let name = if name
        .chars()
        .next()
        .zip(name.chars().nth(1))
        .is_some_and(is_prefix)
    {
        &name[1..]
    } else {
        name
    };
    name.to_lowercase()
        .replace(|c: char| !c.is_alphanumeric(), "")
}

/// Whether the name holds one of the parts, or is one that starts with `=`.
fn has(name: &str, parts: &str) -> bool {
    parts.split(' ').any(|part| {
        part.strip_prefix('=')
            .map_or(name.contains(part), |whole| name == whole)
    })
}

pub(super) fn stream(name: &str) -> Option<&'static str> {
    STREAMS
        .iter()
        .find(|(parts, _)| has(&folded(name), parts))
        .map(|(_, stream)| *stream)
}

/// The spaces that a matrix leads to and from.
fn matrix(name: &str) -> Option<(&'static str, &'static str)> {
    let name = folded(name).replace("matrix", "").replace("mat", "");
    let is_short = name.len() <= 3 && name.chars().all(|letter| "mvp".contains(letter));
    let says = |parts: &str, letter: char| {
        if is_short {
            name.contains(letter)
        } else {
            has(&name, parts)
        }
    };
    let steps = [
        says("model world object mvp", 'm'),
        says("view camera mvp", 'v'),
        says("proj persp mvp", 'p'),
    ];
    let (first, last) = (
        steps.iter().position(|step| *step)?,
        steps.iter().rposition(|step| *step)?,
    );
    let spaces = ["model", "world", "view", "clip"];
    let pair = (spaces[last + 1], spaces[first]);
    (!has(&name, "light shadow normal")).then_some(if has(&name, "inv") {
        (pair.1, pair.0)
    } else {
        pair
    })
}

/// The space that shaders with these matrices most likely light in.
pub(super) fn space(matrices: &[&str]) -> &'static str {
    let reached: Vec<_> = matrices.iter().filter_map(|name| matrix(name)).collect();
    let found = ["world", "view"]
        .into_iter()
        .find(|space| reached.contains(&(space, "model")));
    found.unwrap_or(if matrices.is_empty() {
        "world"
    } else {
        "model"
    })
}

/// `number` counts the uniforms before it, so that no two get one value.
pub(super) fn uniform(path: &str, ty: &str, space: &str, number: usize) -> Guess {
    let (whole, name) = (
        folded(path),
        folded(path.rsplit('.').next().unwrap_or(path)),
    );
    let fixed = |value: String, meaning: &str| Guess {
        value,
        meaning: Some(meaning.to_owned()),
        others: Vec::new(),
    };
    let named = |value: &str, meaning: &str| fixed(format!("\"{value}\""), meaning);
    let varied =
        |form: &dyn Fn(String) -> String, values: &dyn Fn(usize) -> String, meaning: &str| Guess {
            others: vec![values(number + 1), values(number + 2)],
            ..fixed(form(values(number)), meaning)
        };
    let list = |values: [f32; 3], scale: f32| {
        format!(
            "{:?}",
            values.map(|value| (100.0 * scale * value).round() / 100.0)
        )
    };
    let is_vector = matches!(ty, "vec3" | "vec4");
    match ty {
        "mat3" | "mat4" if has(&name, "normal invtr inversetranspose =nmat") => named(
            &format!("normal_{space}_from_model"),
            &format!("takes normals from model to {space} space"),
        ),
        "mat3" | "mat4"
            if let Some((to, from)) = matrix(path.rsplit('.').next().unwrap_or(path)) =>
        {
            named(
                &format!("{to}_from_{from}"),
                &format!("from {from} to {to} space"),
            )
        }
        "samplerCube" => fixed(
            "{ cube = \"assets/textures/sky.png\" }".to_owned(),
            "the surroundings",
        ),
        "sampler2D"
            if let Some((_, image, meaning)) = IMAGES
                .iter()
                .find(|(parts, ..)| has(&name, parts))
                .filter(|_| !has(&name, "shadow depth")) =>
        {
            fixed(
                format!("{{ texture = \"assets/textures/{image}.png\" }}"),
                meaning,
            )
        }
        "float" if has(&name, "time seconds =t") => named("time", "seconds"),
        "vec2" | "vec3" if has(&name, "resolution viewport screensize") => {
            named("resolution", "the frame's size in pixels")
        }
        _ if is_vector
            && has(&name, "eye cam view")
            && !has(&name, "dir")
            && !has(&whole, "light") =>
        {
            named(
                &format!("eye_in_{space}"),
                &format!("the eye, in {space} space"),
            )
        }
        _ if is_vector && has(&name, "dir") && !has(&name, "eye cam view") => varied(
            &|value| format!("{{ direction = {value}, in = \"{space}\", unit = true }}"),
            &|at| list(POINTS[(at - number) % 4], 1.0),
            &format!("a unit direction in {space} space, toward the light"),
        ),
        _ if is_vector && has(&name, "pos") => {
            let light = path
                .chars()
                .filter_map(|letter| letter.to_digit(10))
                .sum::<u32>() as usize;
            varied(
                &|value| format!("{{ point = {value}, in = \"{space}\" }}"),
                &|at| list(POINTS[(at - number + light) % 4], 1.0),
                &format!("a point in {space} space"),
            )
        }
        _ if is_vector
            && has(
                &name,
                "col albedo diffuse spec ambient intensity tint emiss =ka =kd =ks",
            ) =>
        {
            let (colors, scale) = (
                if has(&whole, "light spec =ks") {
                    LIGHTS
                } else {
                    COLORS
                },
                if has(&name, "ambient emiss =ka") {
                    0.25
                } else {
                    1.0
                },
            );
            varied(
                &|value| format!("{{ color = {value} }}"),
                &|at| list(colors[at % 4], scale),
                "a colour",
            )
        }
        "float"
            if let Some((_, value, meaning)) =
                NUMBERS.iter().find(|(parts, ..)| has(&name, parts)) =>
        {
            varied(
                &|value| value,
                &|at| {
                    format!(
                        "{:?}",
                        (1000.0 * value * [1.0, 0.6, 1.4][at - number]).round() / 1000.0
                    )
                },
                meaning,
            )
        }
        _ => Guess {
            value: stand_in(ty),
            meaning: None,
            others: Vec::new(),
        },
    }
}

fn stand_in(ty: &str) -> String {
    let one = if ty.starts_with("vec") || ty == "float" {
        "0.5"
    } else {
        "1"
    };
    match ty.chars().last().and_then(|last| last.to_digit(10)) {
        _ if ty.contains("sampler") => {
            "{ texture = \"assets/textures/brick-height.png\" }".to_owned()
        }
        _ if ty.contains("mat") => {
            "{ matrix = [[1, 0, 0, 0], [0, 1, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]] }".to_owned()
        }
        Some(count) => format!("[{}]", vec![one; count as usize].join(", ")),
        None if ty == "bool" => "true".to_owned(),
        None => one.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn common_names_are_recognised() {
        for (name, ty, expected) in [
            ("uMVP", "mat4", "clip_from_model"),
            ("u_view_projection", "mat4", "clip_from_world"),
            ("modelViewMatrix", "mat4", "view_from_model"),
            ("P", "mat4", "clip_from_view"),
            ("u_ModelInvTr", "mat3", "normal_world_from_model"),
            ("viewPos", "vec3", "eye_in_world"),
            ("lights[1].position", "vec3", "point"),
            ("material.specular", "sampler2D", "gloss"),
            ("material.shininess", "float", "32"),
        ] {
            let guess = uniform(name, ty, "world", 0);
            assert!(
                guess.value.contains(expected) && guess.meaning.is_some(),
                "{name}: {}",
                guess.value
            );
        }
        assert!(
            ["lightSpaceMatrix", "bones"]
                .iter()
                .all(|name| uniform(name, "mat4", "world", 0).meaning.is_none())
        );
        assert_eq!(
            ["aBitangent", "aTexCoords", "vs_Nor", "weights"].map(stream),
            [Some("binormal"), Some("uv"), Some("normal"), None]
        );
    }
}
