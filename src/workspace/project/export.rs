//! A project as Shadertoy's site or its API exports it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::Deserialize;
use serde_json::Value;

use super::inputs::{NOISE_SIDE, extension, images};
use super::{Tab, Tabs};
use crate::course::{Channel, Input, PassKind};
use crate::scene::{Filter, Generated, Keys, TextureKind, Wrap};
use crate::shader::{SourceFile, base_name, text};
use crate::verdict::limits::EXPORT_BYTES;
use crate::workspace::{folder_of, read_limited};

/// The site's and the API's ids of Buffer A to D.
const BUFFERS: [[&str; 2]; 4] = [
    ["4dXGR8", "257"],
    ["XsXGR8", "258"],
    ["4sXGR8", "259"],
    ["XdfGR8", "260"],
];
/// The sides of the site's noise textures, and how their files' names start.
const NOISES: [(u32, &[&str]); 4] = [
    (NOISE_SIDE, &["f735bee5", "0c7bf5fe", "tex16", "tex12"]),
    (64, &["3083c722", "0a405623", "tex11", "tex10"]),
    (1024, &["cb49c003"]),
    (8, &["85a6d686", "tex15"]),
];

#[derive(Deserialize)]
struct RenderPass {
    #[serde(rename = "type")]
    kind: Option<String>,
    name: Option<String>,
    code: String,
    inputs: Option<Vec<Value>>,
    outputs: Option<Vec<Value>>,
}

pub fn is_export(path: &Path) -> bool {
    extension(path) == "json"
}

pub(super) fn read(path: &Path) -> Result<Tabs> {
    let bytes = read_limited(path, EXPORT_BYTES)?.bytes;
    ensure!(
        bytes.len() <= EXPORT_BYTES,
        "it is over the limit of {} MiB",
        EXPORT_BYTES >> 20
    );
    let whole: Value =
        serde_json::from_str(&text::decode(&bytes)).context("it is not valid JSON")?;
    let passes = Vec::<RenderPass>::deserialize(passes_in(&whole)?)
        .context("its `renderpass` is not a list of passes")?;

    let mut tabs = Tabs::default();
    let mut drawn: Vec<(String, PassKind, &RenderPass)> = Vec::new();
    for pass in &passes {
        let (name, kind) = match pass.kind.as_deref().unwrap_or("image") {
            "image" => ("Image".to_owned(), PassKind::Image),
            "cubemap" => ("Cube A".to_owned(), PassKind::Cube),
            "buffer" => (
                pass.buffer_name(
                    drawn
                        .iter()
                        .filter(|(_, kind, _)| *kind == PassKind::Buffer)
                        .count(),
                ),
                PassKind::Buffer,
            ),
            "common" => {
                tabs.common = Some(SourceFile::new("Common.glsl", pass.code.clone()));
                continue;
            }
            "sound" => {
                tabs.skipped.push(
                    pass.name
                        .clone()
                        .filter(|name| !name.is_empty())
                        .unwrap_or("Sound".to_owned()),
                );
                continue;
            }
            other => bail!("a pass has the unknown type `{other}`"),
        };
        ensure!(
            drawn.iter().all(|(other, ..)| *other != name),
            "it has two passes called {name}"
        );
        drawn.push((name, kind, pass));
    }
    ensure!(
        drawn.iter().any(|(_, kind, _)| *kind == PassKind::Image),
        "it has no Image pass"
    );
    drawn.sort_by(|a, b| a.0.cmp(&b.0));

    for (name, kind, pass) in &drawn {
        let mut tab = Tab::new(
            name,
            *kind,
            SourceFile::new(format!("{name}.glsl"), pass.code.clone()),
        );
        for channel in &mut tab.pass.channels {
            (channel.input, channel.kind) = (Input::Nothing, Some(TextureKind::Flat));
        }
        for input in pass.inputs.iter().flatten() {
            let at = word(input, &["channel"])
                .parse()
                .ok()
                .filter(|at: &usize| *at < 4);
            let at =
                at.with_context(|| format!("an input of {name} has no `channel` from 0 to 3"))?;
            let writer = drawn
                .iter()
                .find(|(name, kind, other)| other.is_read_by(name, *kind, input));
            (tab.pass.channels[at], tab.missing[at]) =
                channel(input, writer.map(|(name, ..)| name), folder_of(path));
        }
        tabs.passes.push(tab);
    }
    Ok(tabs)
}

fn passes_in(value: &Value) -> Result<&Value> {
    match (
        value.as_array().map(Vec::as_slice),
        value.get("Shader").or(value.get("shaders")),
    ) {
        (Some([only]), _) | (_, Some(only)) => passes_in(only),
        (Some(all), _) => bail!(
            "it holds {} shaders, and we run one at a time; export the one that you want",
            all.len()
        ),
        _ if let Some(error) = value["Error"].as_str() => {
            bail!("it holds only Shadertoy's answer `{error}`")
        }
        _ => value
            .get("renderpass")
            .context("it has no `renderpass`, so it is no Shadertoy export"),
    }
}

impl RenderPass {
    fn id(&self) -> Option<String> {
        Some(word(self.outputs.as_ref()?.first()?, &["id"]))
    }

    /// Older exports have names such as `Buf A`, or none.
    fn buffer_name(&self, earlier: usize) -> String {
        let by_id = self
            .id()
            .and_then(|id| BUFFERS.iter().position(|ids| ids.contains(&id.as_str())));
        let by_name = || {
            [" A", " B", " C", " D"]
                .iter()
                .position(|end| self.name.as_ref().is_some_and(|name| name.ends_with(end)))
        };
        format!(
            "Buffer {}",
            char::from(b'A' + (by_id.or_else(by_name).unwrap_or(earlier) % 26) as u8)
        )
    }

    fn is_read_by(&self, name: &str, kind: PassKind, input: &Value) -> bool {
        let (id, file) = (word(input, &["id"]), word(input, &["filepath", "src"]));
        let by_letter = |(letter, (at, ids)): (char, (usize, &[&str; 2]))| {
            name.ends_with(letter)
                && (ids.contains(&id.as_str()) || file.contains(&format!("buffer0{at}")))
        };
        match (kind, word(input, &["type", "ctype"]).as_str()) {
            (PassKind::Buffer, "buffer") => {
                self.id().as_ref() == Some(&id)
                    || ('A'..).zip(BUFFERS.iter().enumerate()).any(by_letter)
            }
            (PassKind::Cube, "cubemap") => self.id() == Some(id) || file.contains("cubemap00"),
            _ => false,
        }
    }
}

/// With what it stands for, if it is a stand-in.
fn channel(input: &Value, writer: Option<&String>, folder: &Path) -> (Channel, Option<String>) {
    let (ty, file) = (
        word(input, &["type", "ctype"]),
        word(input, &["filepath", "src"]),
    );
    let name = base_name(&file);
    let noise = NOISES
        .iter()
        .find(|(_, starts)| starts.iter().any(|start| name.starts_with(start)));
    let (source, missing) = match (writer, ty.as_str()) {
        (Some(name), _) => (Input::Pass(name.clone()), None),
        (_, "buffer") => (Input::Nothing, None),
        (_, "keyboard") => (Input::Generated(Generated::Keyboard(Keys::default())), None),
        (_, "music" | "musicstream" | "mic") => (Input::Generated(Generated::Sound), Some("sound")),
        (_, "texture" | "cubemap") if let Some(own) = downloaded(name, ty == "cubemap", folder) => {
            (own, None)
        }
        (_, "texture") if let Some((side, _)) = noise => {
            (Input::Generated(Generated::Noise(*side)), Some("noise"))
        }
        (_, "cubemap") => (Input::StandIn, Some("a cube map")),
        (_, "volume") => (Input::StandIn, Some("a volume")),
        (_, "video" | "webcam") => (Input::StandIn, Some("a video")),
        _ => (Input::StandIn, Some("a texture")),
    };
    let sampler = |key| word(&input["sampler"], &[key]);
    let is_image = matches!(ty.as_str(), "texture" | "video" | "webcam")
        && !matches!(source, Input::Generated(_));
    let channel = Channel {
        input: source,
        kind: Some(match ty.as_str() {
            "cubemap" => TextureKind::Cube,
            "volume" => TextureKind::Volume,
            _ => TextureKind::Flat,
        }),
        filter: Some(if sampler("filter") == "nearest" {
            Filter::Nearest
        } else {
            Filter::Linear
        }),
        wrap: Some(if sampler("wrap") == "clamp" {
            Wrap::Clamp
        } else {
            Wrap::Repeat
        }),
        has_mipmaps: sampler("filter") == "mipmap",
        is_flipped: is_image && sampler("vflip") == "false",
        is_srgb: is_image && sampler("srgb") == "true",
    };
    (channel, missing.map(str::to_owned))
}

/// The site's own file, where someone has saved it with the export. A cube's further faces end in `_1` to `_5`.
fn downloaded(name: &str, is_cube: bool, folder: &Path) -> Option<Input> {
    let (stem, ending) = name.rsplit_once('.')?;
    let names = (0..if is_cube { 6 } else { 1 }).map(|face| {
        if face == 0 {
            name.to_owned()
        } else {
            format!("{stem}_{face}.{ending}")
        }
    });
    let within = |below: &str| {
        images(
            names
                .clone()
                .map(|name| PathBuf::from_iter([folder, below.as_ref(), name.as_ref()])),
        )
    };
    ["", "media", "media/a"].into_iter().find_map(within)
}

/// The first of these keys that has a value, as text: exports write numbers and booleans both ways.
fn word(object: &Value, keys: &[&str]) -> String {
    match keys
        .iter()
        .map(|key| &object[*key])
        .find(|value| !value.is_null())
    {
        Some(Value::String(text)) => text.clone(),
        other => other.map(Value::to_string).unwrap_or_default(),
    }
}
