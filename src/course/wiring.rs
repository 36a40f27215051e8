//! What the passes of a Shadertoy project are, and what each of their channels reads.

use serde::{Deserialize, Serialize};

use crate::scene::{Filter, Generated, TextureKind, Wrap};

/// The passes in the order in which they run. The last draws the picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Wiring(pub Vec<WiredPass>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WiredPass {
    /// Such as `Buffer A`.
    pub name: String,
    pub kind: PassKind,
    /// The names of its files, in the order in which they are joined.
    pub files: Vec<String>,
    pub channels: [Channel; 4],
}

/// In the order in which they run.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum PassKind {
    Buffer,
    Cube,
    Image,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Channel {
    pub input: Input,
    /// None where nothing states it. It is flat then, unless the code compiles only with a cube.
    pub kind: Option<TextureKind>,
    /// Without these, each kind of input has its usual ones.
    pub filter: Option<Filter>,
    pub wrap: Option<Wrap>,
    pub has_mipmaps: bool,
    pub is_flipped: bool,
    pub is_srgb: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// The buffer of the channel's letter or the cube pass, if there is one, and else a stand-in.
    #[default]
    Unwired,
    Nothing,
    /// By its name.
    Pass(String),
    /// The path of one, or those of a cube's six faces.
    Images(Vec<String>),
    Generated(Generated),
    /// A built-in picture, sky or volume.
    StandIn,
}

impl WiredPass {
    pub fn new(name: &str, kind: PassKind, file: &str) -> WiredPass {
        WiredPass {
            name: name.to_owned(),
            kind,
            files: vec![file.to_owned()],
            channels: Default::default(),
        }
    }
}

impl Wiring {
    /// The index of the pass that [has this name](is_pass_named).
    pub fn find(&self, name: &str) -> Option<usize> {
        self.0
            .iter()
            .position(|pass| is_pass_named(&pass.name, name))
    }

    pub fn reads_keyboard(&self) -> bool {
        let mut channels = self.0.iter().flat_map(|pass| &pass.channels);
        channels.any(|channel| matches!(channel.input, Input::Generated(Generated::Keyboard(_))))
    }
}

impl Channel {
    /// The sampler stays, and the kind does unless the input has one.
    pub fn read(&mut self, input: Input) {
        if matches!(&input, Input::Images(faces) if faces.len() == 6) {
            self.kind = Some(TextureKind::Cube);
        }
        self.input = input;
    }
}

/// A buffer's letter names it too, and letter case and spaces do not count.
pub fn is_pass_named(pass: &str, name: &str) -> bool {
    let plain = |name: &str| name.replace([' ', '_', '-'], "").to_lowercase();
    [plain(name), format!("buffer{}", plain(name))].contains(&plain(pass))
}
