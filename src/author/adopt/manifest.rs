//! Writes the manifest and the lesson for the inputs that some stages declare.

use anyhow::{Context, Result};

use super::guesses;
use crate::course::is_standard;
use crate::shader::{CheckedStage, Stage, unmangle};

const SCENE: &str = include_str!("../../../shaders/adopted/scene.toml");
const LESSON: &str = include_str!("../../../shaders/adopted/README.md");
/// The name, the camera and the objects of each view.
const VIEWS: [(&str, &str, &str); 3] = [
    ("front", "points = 4\neye = [0.8, 1.3, 3.6]", "[\"knot\"]"),
    (
        "ball",
        "points = 3\neye = [-2.4, 0.9, 2.6]\ntarget = [0.3, 0, -0.2]\nroll = 12\ntime = 1.3",
        "[\"ball\"]",
    ),
    (
        "back-lit",
        "points = 3\neye = [3.4, 1.6, 2.2]\ntarget = [0, -0.3, 0]\ntime = 2.9",
        "[\"knot\", \"floor\"]",
    ),
];

pub(super) struct Written {
    pub manifest: String,
    pub lesson: String,
    /// For a fragment stage that comes alone and has inputs.
    pub vertex: Option<String>,
    pub unknown: Vec<String>,
}

#[derive(Default)]
struct Tables {
    attributes: String,
    uniforms: String,
    /// The entries of `set` in each further view.
    sets: [Vec<String>; 2],
    /// Of the lesson's table.
    rows: String,
    unknown: Vec<String>,
}

/// `stages` come in pipeline order, and end with the fragment stage.
pub(super) fn write(name: &str, stages: &[CheckedStage]) -> Result<Written> {
    let mut tables = Tables::default();
    let is_alone = stages.len() == 1;
    let inputs: Vec<_> = stages[0]
        .interface
        .inputs
        .iter()
        .filter(|input| input.is_used)
        .map(|input| (unmangle(&input.name), input.ty.to_string()))
        .collect();
    let is_place =
        |(name, ty): &(String, String)| ty == "vec2" && guesses::stream(name) == Some("uv");
    let is_screen = is_alone && inputs.iter().all(is_place);
    let mut pass: String = stages
        .iter()
        .map(|stage| {
            format!(
                "{} = {}\n",
                stage.stage.name(),
                toml::Value::from(format!("starter/{}", stage.name))
            )
        })
        .collect();
    let vertex = (is_alone && !(is_screen && inputs.iter().all(|(name, _)| name == "uv")))
        .then(|| tables.give_vertex_stage(&inputs, is_screen))
        .transpose()?;
    if stages[0].stage == Stage::Vertex {
        (inputs.iter()).for_each(|(name, ty)| tables.add_attribute(name, ty));
    }
    if vertex.is_some() {
        pass.insert_str(0, "vertex = \"given.vert\"\n");
    }
    pass.extend(is_screen.then_some("draw = \"screen\"\n"));
    tables.add_uniforms(stages);

    let Tables {
        attributes,
        uniforms,
        sets,
        rows,
        unknown,
    } = tables;
    let mut manifest = format!(
        "# Every key is described in shadergym's docs/manifest.md. Each TODO is yours to settle.\ntitle = \"{name}\"\n\n\
         # A file under starter/ is the student's. Only the fragment stage has been emptied there.\n[[pass]]\n{pass}\n\
         [attributes]\n{attributes}\n[uniforms]\n{uniforms}"
    );
    manifest += if is_screen { "" } else { SCENE };
    for ((view, camera, objects), set) in VIEWS
        .into_iter()
        .zip([&Vec::new()].into_iter().chain(&sets))
    {
        manifest += &format!(
            "\n[[view]]\nname = \"{}\"\n{camera}\n",
            if is_screen {
                view.replace("ball", "later").replace("back-lit", "last")
            } else {
                view.to_owned()
            }
        );
        manifest.extend((!is_screen).then(|| format!("objects = {objects}\n")));
        manifest.extend((!set.is_empty()).then(|| format!("set = {{ {} }}\n", set.join(", "))));
    }
    let files: Vec<_> = stages
        .iter()
        .map(|stage| format!("`{}`", stage.name))
        .collect();
    let lesson = LESSON
        .replace("{name}", name)
        .replace("{files}", &files.join(", "))
        .replace("{rows}", &rows);
    Ok(Written {
        manifest,
        lesson,
        vertex,
        unknown,
    })
}

impl Tables {
    fn add_attribute(&mut self, name: &str, ty: &str) {
        if is_standard(name) {
            return;
        }
        let stream = guesses::stream(name);
        let is_direction =
            ty == "vec4" && matches!(stream, Some("normal" | "tangent" | "binormal"));
        let (value, ending) = (
            stream.unwrap_or("position"),
            if is_direction { "_direction" } else { "" },
        );
        let entry = self.entry(
            name,
            ty,
            &format!("\"{value}{ending}\""),
            stream.map(|stream| format!("the vertex's {stream}")),
        );
        self.attributes += &entry;
    }

    fn add_uniforms(&mut self, stages: &[CheckedStage]) {
        let mut leaves: Vec<(String, String)> = Vec::new();
        for stage in stages {
            let unset = stage
                .interface
                .uniforms
                .iter()
                .filter(|uniform| uniform.is_used && !uniform.has_default);
            for leaf in unset
                .flat_map(|uniform| stage.module.uniform_leaves(uniform))
                .filter(|leaf| !is_standard(&unmangle(&leaf.name)))
            {
                let path = unmangle(&leaf.name) + &leaf.index;
                leaves.extend(
                    leaves
                        .iter()
                        .all(|(known, _)| *known != path)
                        .then(|| (path, leaf.ty.to_string())),
                );
            }
        }
        let matrices: Vec<_> = leaves
            .iter()
            .filter(|(_, ty)| ty.starts_with("mat"))
            .map(|(path, _)| path.as_str())
            .collect();
        let space = guesses::space(&matrices);
        for (number, (path, ty)) in leaves.iter().enumerate() {
            let guess = guesses::uniform(path, ty, space, number);
            for (set, value) in self.sets.iter_mut().zip(guess.others) {
                set.push(format!("{} = {value}", key(path)));
            }
            let entry = self.entry(path, ty, &guess.value, guess.meaning);
            self.uniforms += &entry;
        }
    }

    /// One that writes each input in world space, and places objects or fills the screen.
    fn give_vertex_stage(
        &mut self,
        inputs: &[(String, String)],
        is_screen: bool,
    ) -> Result<String> {
        let (mut declarations, mut body) = (String::new(), String::new());
        for (name, ty) in inputs {
            let stream = guesses::stream(name).with_context(|| {
                format!("nothing says what the input `{name}` holds: name the vertex stage too")
            })?;
            let value = match stream {
                "position" => "worldFromModel * vec4(at_position, 1.0)".to_owned(),
                "uv" => "vec4(at_uv.xy, 0.0, 1.0)".to_owned(),
                "color" => "vec4(at_color, 1.0)".to_owned(),
                direction => format!("normalize(worldFromModel * vec4(at_{direction}, 0.0))"),
            };
            declarations += &format!("out {ty} {name};\n");
            body += &format!("    {name} = {ty}({value});\n");
            self.rows += &format!(
                "| `{name}` | `{ty}` | the {stream}; points and directions are in world space |\n"
            );
        }
        let streams = ["position", "normal", "tangent", "binormal", "uv", "color"]
            .into_iter()
            .filter(|stream| *stream == "position" || body.contains(&format!("at_{stream}")));
        let attributes: String = streams
            .inspect(|stream| self.attributes += &format!("at_{stream} = \"{stream}\"\n"))
            .map(|stream| format!("in vec3 at_{stream};\n"))
            .collect();
        if is_screen {
            return Ok(format!(
                "#version 330 core\n\n{attributes}\n{declarations}\n\
                 void main() {{\n{body}    gl_Position = vec4(2.0 * at_position.xy - 1.0, 0.0, 1.0);\n}}\n"
            ));
        }
        self.uniforms +=
            "worldFromModel = \"world_from_model\"\nclipFromModel = \"clip_from_model\"\n";
        Ok(format!(
            "#version 330 core\n\nuniform mat4 worldFromModel;\nuniform mat4 clipFromModel;\n\n{attributes}\n{declarations}\n\
             void main() {{\n{body}    gl_Position = clipFromModel * vec4(at_position, 1.0);\n}}\n"
        ))
    }

    /// The manifest's line. It also adds the lesson's row.
    fn entry(&mut self, name: &str, ty: &str, value: &str, meaning: Option<String>) -> String {
        self.rows += &format!(
            "| `{name}` | `{ty}` | {} |\n",
            meaning.as_deref().unwrap_or("TODO")
        );
        self.unknown
            .extend(meaning.is_none().then(|| name.to_owned()));
        let remark = if meaning.is_none() {
            format!(
                " # TODO: a stand-in for this {ty}; vary it in the views, or a hard-coded one passes"
            )
        } else {
            String::new()
        };
        format!("{} = {value}{remark}\n", key(name))
    }
}

fn key(path: &str) -> String {
    if path.contains(['.', '[']) {
        format!("\"{path}\"")
    } else {
        path.to_owned()
    }
}
