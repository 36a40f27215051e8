//! The `#iChannel0 "..."` lines with which a file says what its channels read, as VS Code's Shader Toy has them.

use std::path::Path;

use anyhow::{Context, Result, bail};

use super::{Tab, channel_of, folder, inputs};
use crate::course::{Input, PassKind};
use crate::scene::{Filter, TextureKind, Wrap};
use crate::shader::{SourceFile, text};
use crate::verdict::limits::{PROJECT_PASSES, SHADER_BYTES};
use crate::workspace::read_limited;

/// A shader that a line names becomes a buffer, which runs before the pass that reads it.
pub(super) fn follow(tabs: &mut Vec<Tab>, folder: &Path) -> Result<()> {
    let mut waiting: Vec<_> = tabs.iter().map(|tab| tab.file.clone()).collect();
    while let Some(file) = waiting.pop().filter(|_| tabs.len() <= PROJECT_PASSES) {
        for (number, line) in (1..).zip(text::code(&file.text()).lines()) {
            if let Some(("iChannel", rest)) = text::directive(line) {
                let added = apply(tabs, &file.name, rest, folder);
                waiting.extend(added.with_context(|| format!("{}:{number}", file.name))?);
            }
        }
    }
    Ok(())
}

/// `rest` follows `#iChannel`. Gives the file of a pass that it has added.
fn apply(tabs: &mut Vec<Tab>, file: &str, rest: &str, folder: &Path) -> Result<Option<SourceFile>> {
    let mut parts = rest.split('"').map(str::trim);
    let (head, value) = parts
        .next()
        .zip(parts.next())
        .context("write it as `#iChannel0 \"file://image.png\"`")?;
    let (number, key) = head.split_once("::").unwrap_or((head, ""));
    let (_, at) = channel_of(&format!("iChannel{number}"))
        .context("the channels are iChannel0 to iChannel3")?;
    let own = tabs
        .iter()
        .position(|tab| tab.file.name == file)
        .context("no pass has this file")?;
    let names: Vec<_> = tabs.iter().map(|tab| tab.pass.name.clone()).collect();
    let path = value
        .strip_prefix("file://")
        .unwrap_or(value)
        .trim_start_matches("./");
    let known = tabs.iter().position(|tab| tab.file.name == path);
    let channel = &mut tabs[own].pass.channels[at];
    match (key, value) {
        ("", _) if let Some(known) = known => channel.read(Input::Pass(names[known].clone())),
        ("", _) if folder::is_shader(Path::new(path)) => {
            channel.read(Input::Pass(path.to_owned()));
            let added =
                SourceFile::new(path, read_limited(&folder.join(path), SHADER_BYTES)?.bytes);
            tabs.insert(own, Tab::new(path, PassKind::Buffer, added.clone()));
            return Ok(Some(added));
        }
        ("", _) => {
            let (input, missing) = inputs::named(value, folder, &names, &names[own])?;
            channel.read(input);
            tabs[own].missing[at] = missing;
        }
        ("WrapMode", "Repeat") => channel.wrap = Some(Wrap::Repeat),
        ("WrapMode", "Clamp") => channel.wrap = Some(Wrap::Clamp),
        ("WrapMode", "Mirror") => channel.wrap = Some(Wrap::Mirror),
        ("MinFilter" | "MagFilter", _)
            if value.starts_with("Nearest") || value.starts_with("Linear") =>
        {
            channel.filter = Some(if value.starts_with("Nearest") {
                Filter::Nearest
            } else {
                Filter::Linear
            });
            channel.has_mipmaps |= value.contains("MipMap");
        }
        ("Type", "Texture2D") => channel.kind = Some(TextureKind::Flat),
        ("Type", "CubeMap") => channel.kind = Some(TextureKind::Cube),
        ("Type", "Volume") => channel.kind = Some(TextureKind::Volume),
        _ => bail!(
            "a channel has no {key} \"{value}\"; it has a WrapMode (Repeat, Clamp, Mirror), a MinFilter or MagFilter \
             (Nearest, Linear, LinearMipMapLinear) and a Type (Texture2D, CubeMap, Volume)"
        ),
    }
    Ok(None)
}
