//! What a channel reads, from the words of a directive or of `--set`.

use std::path::Path;

use anyhow::{Context, Result};

use crate::course::{Input, is_pass_named};
use crate::scene::{Generated, Keys};

pub(super) const FORMS: &str =
    "an image's path, a buffer's name, `self`, `keyboard`, `noise` or `none`";
pub(super) const NOISE_SIDE: u32 = 256;
/// What `{}` stands for in the name of a cube's faces.
const FACES: [[&str; 6]; 4] = [
    ["px", "nx", "py", "ny", "pz", "nz"],
    ["posx", "negx", "posy", "negy", "posz", "negz"],
    ["e", "w", "u", "d", "n", "s"],
    ["east", "west", "up", "down", "north", "south"],
];

/// The input, and what it stands for if it is a stand-in. `own` is the reader's name among the `passes`.
pub(super) fn named(
    text: &str,
    folder: &Path,
    passes: &[String],
    own: &str,
) -> Result<(Input, Option<String>)> {
    let stand_in = |input, what: &str| Ok((input, Some(what.to_owned())));
    let path = text.strip_prefix("file://").unwrap_or(text);
    let input = match (text, extension(Path::new(path)).as_str()) {
        ("self", _) => Input::Pass(own.to_owned()),
        ("keyboard", _) => Input::Generated(Generated::Keyboard(Keys::default())),
        ("noise", _) => Input::Generated(Generated::Noise(NOISE_SIDE)),
        ("none", _) => Input::Nothing,
        _ if let Some(pass) = passes.iter().find(|pass| is_pass_named(pass, text)) => {
            Input::Pass(pass.clone())
        }
        (_, "mp3" | "ogg" | "wav" | "flac") => {
            return stand_in(Input::Generated(Generated::Sound), "sound");
        }
        (_, "mp4" | "webm" | "ogv" | "mov") => return stand_in(Input::StandIn, "a video"),
        _ if path.contains("://") => return stand_in(Input::StandIn, "an image on the web"),
        _ => {
            let faces =
                |names: &[&str; 6]| images(names.map(|face| folder.join(path.replace("{}", face))));
            let found = images([folder.join(path)]).or_else(|| FACES.iter().find_map(faces));
            found.with_context(|| format!("{path} does not exist; a channel takes {FORMS}"))?
        }
    };
    Ok((input, None))
}

/// None unless all of them exist.
pub(super) fn images(paths: impl IntoIterator<Item = std::path::PathBuf>) -> Option<Input> {
    let absolute = |path: std::path::PathBuf| {
        Some(
            std::path::absolute(path)
                .ok()
                .filter(|path| path.is_file())?
                .display()
                .to_string(),
        )
    };
    paths
        .into_iter()
        .map(absolute)
        .collect::<Option<_>>()
        .map(Input::Images)
}

pub(super) fn extension(path: &Path) -> String {
    path.extension()
        .unwrap_or_default()
        .to_string_lossy()
        .to_lowercase()
}
