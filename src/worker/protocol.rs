//! The messages between a worker and its parent: MessagePack over standard input and output.

use std::io::{Read, Write};

use anyhow::Result;
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use crate::course::Wiring;
use crate::explain::{Effort, PixelQuestion, Question};
use crate::grade::{Choices, Detail, FrameSpec, Phase, ViewPixel};
use crate::shader::{SourceFile, Submission};
use crate::verdict::Failure;

/// The exit status of a worker that passed its memory cap.
pub(super) const OUT_OF_MEMORY: i32 = 86;

/// The exercise that a request is about.
#[derive(Serialize, Deserialize)]
pub(super) enum Subject {
    Named(String),
    Project(Wiring),
}

/// The parent first sends `Options`, then each of these with its subject.
#[derive(Serialize, Deserialize)]
pub(super) enum Request {
    Mark {
        submission: Submission,
        seed: u64,
        detail: Detail,
        by_steps: bool,
    },
    MarkImages {
        images: Vec<SourceFile>,
        view: Option<String>,
        seed: u64,
        assessed: bool,
    },
    Draw {
        submission: Submission,
        specs: Vec<FrameSpec>,
    },
    Trial {
        submission: Submission,
        spec: FrameSpec,
    },
    Reference {
        choices: Choices,
        spec: FrameSpec,
    },
    Sanitize {
        submission: Submission,
        specs: Vec<FrameSpec>,
        effort: Effort,
        first: Vec<ViewPixel>,
    },
    Steps {
        seed: u64,
    },

    Probe {
        submission: Submission,
        question: Box<Question>,
    },
    Debug {
        submission: Submission,
        question: Box<PixelQuestion>,
    },
    Compile {
        submission: Submission,
    },
    Mutants,
    ChannelKinds {
        submission: Submission,
    },
    PackView {
        spec: FrameSpec,
    },
}

#[derive(Serialize, Deserialize)]
pub(super) enum Reply {
    Phase(Phase),
    /// The encoded result, which for `Options` is the renderer's name.
    Done {
        result: Result<ByteBuf, Failure>,
        resident_bytes: u64,
    },
    /// The program's own failure.
    Error(String),
}

pub(super) fn encode(value: &impl Serialize) -> Result<ByteBuf> {
    Ok(rmp_serde::to_vec_named(value)?.into())
}

pub(super) fn decode<T: DeserializeOwned>(bytes: &[u8]) -> Result<T> {
    Ok(rmp_serde::from_slice(bytes)?)
}

pub(super) fn send(pipe: &mut impl Write, message: &impl Serialize) -> Result<()> {
    pipe.write_all(&encode(message)?)?;
    Ok(pipe.flush()?)
}

/// None once the other side is gone.
pub(super) fn receive<T: DeserializeOwned>(pipe: &mut impl Read) -> Option<T> {
    rmp_serde::from_read(pipe).ok()
}
