//! A number of steps that is the student's choice, and the exercise as it is with another such number.

use std::ops::Range;

use anyhow::{Context, Result};
use serde::Deserialize;

use super::Exercise;
use super::misuse::{Under, require};
use crate::shader::lexer::{text_at, tokens};
use crate::shader::{SourceFile, Submission, text};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Count {
    /// What students see.
    pub name: String,
    /// Its name in the solution.
    pub constant: String,
    pub range: [u32; 2],
    /// As the solution is written, and as this exercise has it.
    #[serde(skip)]
    pub written: u32,
    #[serde(skip)]
    pub value: u32,
}

impl Count {
    pub fn allows(&self, value: u32) -> bool {
        (self.range[0]..=self.range[1]).contains(&value)
    }

    pub(super) fn checked(&self, exercise: &Exercise) -> Result<Count> {
        let found = declaration(&exercise.written_solution()?, &self.constant);
        let missing = || format!("the solution has no `int {} = N;`", self.constant);
        let (_, _, written) = found.with_context(missing).under("constant")?;
        require(
            self.range[0] > 0 && self.allows(written),
            "range",
            format!("`range` must be over 0, and hold the solution's own value, {written}"),
        )?;
        Ok(Count {
            written,
            value: written,
            ..self.clone()
        })
    }
}

impl Exercise {
    /// Its answers have that count. It has another name, as what is kept of an exercise goes by that.
    pub fn with_count(&self, value: u32) -> Exercise {
        Exercise {
            name: format!("{} with {value} steps", self.name),
            count: self.count.clone().map(|count| Count { value, ..count }),
            ..self.clone()
        }
    }

    /// Without what [`Exercise::with_count`] adds.
    pub fn name_in_course(&self) -> &str {
        self.name.split(' ').next().unwrap_or_default()
    }

    /// A count that a variant has edited stays.
    pub(super) fn with_own_count(&self, mut answer: Submission) -> Submission {
        if let Some(count) = self
            .count
            .as_ref()
            .filter(|count| count.value != count.written)
            && let Some((at, span, written)) = declaration(&answer, &count.constant)
            && written == count.written
            && let Some(file) = answer.files_mut().nth(at)
        {
            let mut code = text::code(&file.text());
            code.replace_range(span, &count.value.to_string());
            *file = SourceFile::new(&file.name, code);
        }
        answer
    }
}

/// The number of the file, the bytes of its text without comments that hold the value, and that value.
fn declaration(answer: &Submission, constant: &str) -> Option<(usize, Range<usize>, u32)> {
    answer.files().enumerate().find_map(|(number, file)| {
        let code = text::code(&file.text());
        let tokens = tokens(&code);
        let declares = |at: &usize| {
            [0, 1, 2, 4].map(|step| text_at(&tokens, at + step)) == ["int", constant, "=", ";"]
        };
        let value = tokens[(0..tokens.len()).find(declares)? + 3];
        Some((number, value.span(), value.text.parse().ok()?))
    })
}
