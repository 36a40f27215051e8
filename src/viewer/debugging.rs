//! The pinned pixel's values: what has been asked of the debugger, and its last answer.

use std::sync::Arc;

use super::events::EventSender;
use super::tasks::{Revision, Workers};
use crate::explain::{PixelQuestion, PixelValues};
use crate::grade::{Clues, FrameSpec};
use crate::shader::Submission;

#[derive(Default)]
pub struct Debugging {
    /// With the number of the revision that was marked.
    pub clues: Option<(u64, Clues)>,
    pub answer: Option<Answer>,
    asked: Option<Asked>,
    is_waiting: bool,
}

#[derive(Clone, PartialEq)]
pub struct Asked {
    pub revision: u64,
    spec: FrameSpec,
    pub pixel: Option<[u32; 2]>,
    has_clues: bool,
}

pub struct Answer {
    pub asked: Asked,
    pub work: Arc<Submission>,
    /// The error is a sentence for the student.
    pub values: Result<Arc<PixelValues>, String>,
}

impl Debugging {
    /// Without a pixel, the worker gets ready for a click.
    pub fn ask(
        &mut self,
        (workers, sender): (&Workers, &EventSender),
        revision: &Revision,
        spec: &FrameSpec,
        pixel: Option<[u32; 2]>,
    ) {
        let clues = self
            .clues
            .as_ref()
            .filter(|(marked, _)| *marked == revision.number);
        let corrections = clues.map_or(&[][..], |(_, clues)| &clues.corrections);
        let asked = Asked {
            revision: revision.number,
            spec: spec.clone(),
            pixel,
            has_clues: !corrections.is_empty(),
        };
        // A newer task would stop the one that is getting ready for this very picture.
        let builds_on =
            |last: &Asked| self.is_waiting && (last.revision, &last.spec) == (asked.revision, spec);
        if self
            .asked
            .as_ref()
            .is_some_and(|last| *last == asked || builds_on(last))
        {
            return;
        }
        let question = PixelQuestion {
            spec: spec.clone(),
            pixel,
            corrections: corrections.to_vec(),
        };
        workers.debug(sender, revision.clone(), asked.clone(), question);
        (self.asked, self.is_waiting) = (Some(asked), true);
    }

    /// Whether it is the answer to the last question.
    pub fn hear(&mut self, answer: Answer) -> bool {
        let is_wanted = self.asked.as_ref() == Some(&answer.asked);
        if is_wanted {
            (self.answer, self.is_waiting) = (Some(answer), false);
        }
        is_wanted
    }

    pub fn is_waiting(&self) -> bool {
        self.is_waiting
    }

    /// With the files that their lines refer to.
    pub fn values(&self) -> Option<(&Arc<PixelValues>, &Arc<Submission>)> {
        let answer = self
            .answer
            .as_ref()
            .filter(|answer| answer.asked.pixel.is_some())?;
        Some((answer.values.as_ref().ok()?, &answer.work))
    }
}
