//! The limits that docs/shaders.md states. Past one, the input is refused and the limit named.

use std::time::Duration;

pub const SHADER_BYTES: usize = 1 << 20;
/// One stage with its includes and macros expanded.
pub const EXPANDED_BYTES: usize = 4 << 20;
pub const INCLUDE_DEPTH: usize = 16;
pub const INCLUDED_FILES: usize = 256;
/// Mesa takes 14 s to compile a local array of 10,000 floats.
pub const ARRAY_LENGTH: u64 = 4096;
/// The SPIR-V instructions of `main` once every call is inlined, as drivers do.
pub const INLINED_INSTRUCTIONS: u64 = 4_000_000;
/// Passes through all loops of one invocation: half of what llvmpipe runs before it silently stops.
pub const LOOP_BUDGET: u32 = 32_768;

/// The colour targets of one pass: all that a driver must have.
pub const TARGETS: u32 = 8;

pub const INSTANCES: u32 = 4096;
/// Those that one picture replays, where a pass reads the frame before.
pub const FRAMES: u32 = 100_000;
/// A Shadertoy export, and its passes.
pub const EXPORT_BYTES: usize = 16 << 20;
pub const PROJECT_PASSES: usize = 12;

pub const MESH_BYTES: u64 = 256 << 20;
pub const IMAGE_SIDE: u32 = 8192;

/// The least time that a submission gets. It also gets `DEADLINE_FACTOR` times the reference's.
pub const DEADLINE: Duration = Duration::from_secs(20);
pub const DEADLINE_FACTOR: u32 = 10;
/// With the parent process, a worker fits the 768 MB of Gradescope's default box.
pub const WORKER_BYTES: u64 = 600 << 20;

/// All the archives of one student together, unpacked.
pub const ARCHIVE_BYTES: u64 = 4 << 30;
pub const ARCHIVE_ENTRIES: usize = 100_000;
pub const ARCHIVE_DEPTH: usize = 3;
/// One student's shaders together, and their screenshots together.
pub const HAND_IN_BYTES: u64 = 128 << 20;
/// The choices of files that are graded for one student and one exercise.
pub const CANDIDATES: usize = 16;
