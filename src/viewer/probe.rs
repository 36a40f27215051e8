//! The line and expression that the student is probing, and the worker's answer.

use std::sync::Arc;

use egui::ColorImage;

use super::events::EventSender;
use super::tasks::{Revision, Workers};
use crate::explain::{Question, Reading};
use crate::grade::FrameSpec;

/// Iterations of a loop, or vertices.
const ROWS: usize = 64;

#[derive(Default)]
pub struct Probe {
    /// A name in the submission.
    pub file: String,
    pub line: Option<u32>,
    pub expression: String,
    asked: Option<Asked>,
    answer: Option<(Asked, Answer)>,
}

/// A question about one revision.
pub type Asked = (u64, Question);
/// With its picture, which only a fragment stage has. The error is a sentence for the student.
pub type Answer = Result<(Reading, Option<Arc<ColorImage>>), String>;

impl Probe {
    /// Asks the worker, unless that very question has been asked.
    pub fn ask(
        &mut self,
        (workers, sender): (&Workers, &EventSender),
        revision: &Revision,
        spec: &FrameSpec,
        pixel: Option<[u32; 2]>,
    ) {
        let Some(line) = self.line.filter(|_| !self.expression.trim().is_empty()) else {
            return;
        };
        let question = Question {
            file: self.file.clone(),
            line,
            pass: None,
            expression: self.expression.clone(),
            spec: spec.clone(),
            pixel,
            rows: ROWS,
        };
        let asked = Some((revision.number, question.clone()));
        if self.asked != asked {
            self.asked = asked;
            workers.probe(sender, revision.clone(), question);
        }
    }

    pub fn hear(&mut self, asked: Asked, answer: Answer) {
        if self.asked.as_ref() == Some(&asked) {
            self.answer = Some((asked, answer));
        }
    }

    /// The last answer, if it is about the line and the expression that are chosen now.
    pub fn answer(&self) -> Option<(&Question, &Answer)> {
        let ((_, question), answer) = self.answer.as_ref()?;
        let chosen = (&self.file, self.line, &self.expression);
        ((&question.file, Some(question.line), &question.expression) == chosen)
            .then_some((question, answer))
    }

    /// The values as colours, if they were read at this setup and size.
    pub fn picture(&self, spec: &FrameSpec) -> Option<&Arc<ColorImage>> {
        let (question, answer) = self.answer()?;
        answer
            .as_ref()
            .ok()?
            .1
            .as_ref()
            .filter(|_| question.spec == *spec)
    }
}
