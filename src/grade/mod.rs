//! Frames in, a verdict out. docs/grading.md explains the rules.

mod answers;
mod appearance;
mod compare;
mod compared;
mod difference;
mod frame;
mod grader;
mod likeness;
mod marks;
mod mistakes;
mod packer;
mod pictures;
mod screenshot;
mod signature;
mod stamp;
mod store;

pub use answers::{Answer, Sheet, pack_path};
pub use appearance::appearance;
pub use compare::{TOLERANCE_STEPS, Wrong};
pub use compared::Compared;
pub use difference::Difference;
pub use frame::Frame;
pub use grader::{Depth, Grader, Phase};
pub use marks::{Marked, unmarked};
pub use pictures::Comparison;
pub use signature::Signature;
use stamp::encode_png;
pub use stamp::{Stamp, save_png};
