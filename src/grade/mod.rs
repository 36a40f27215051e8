//! Frames in, a verdict out. docs/grading.md explains the rules.

mod answers;
mod appearance;
mod compare;
mod compared;
mod credit;
mod difference;
mod distance;
mod frame;
mod grader;
mod marks;
mod merit;
mod mistakes;
mod pack_frames;
mod packer;
mod pictures;
mod screenshot;
mod signature;
mod stamp;
mod store;
mod tasks;

pub use answers::{Answer, FrameSpec};
pub use appearance::appearance;
pub use compare::{PixelMask, TOLERANCE_STEPS};
pub use compared::Compared;
pub use difference::Difference;
pub use frame::Frame;
pub use grader::{Detail, Grader, Phase};
pub use marks::{Marked, unmarked};
pub use pack_frames::pack_path;
pub use pictures::Comparison;
pub use signature::Signature;
use stamp::encode_png;
pub use stamp::{Stamp, save_png};
pub use tasks::ViewPixel;
