//! The pixel that is pinned in the window, for an editor to show the values of.

use std::path::PathBuf;

use anyhow::Result;
use serde::{Deserialize, Serialize};

use super::{STATE, Workspace};
use crate::course::Setup;
use crate::files;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Pin {
    pub exercise: String,
    pub setup: Setup,
    pub size: [u32; 2],
    /// From the top left.
    pub pixel: [u32; 2],
}

impl Workspace {
    /// A file that cannot be read pins nothing: it holds no work, and the next click writes it again.
    pub fn pin(&self) -> Option<Pin> {
        let pin: Pin = serde_json::from_slice(&std::fs::read(self.pin_path()).ok()?).ok()?;
        Some(pin).filter(|pin| (0..2).all(|axis| pin.pixel[axis] < pin.size[axis]))
    }

    pub fn set_pin(&self, pin: Option<&Pin>) -> Result<()> {
        files::replace(&self.pin_path(), &serde_json::to_vec(&pin)?)
    }

    fn pin_path(&self) -> PathBuf {
        self.root.join(STATE).join("pin.json")
    }
}
