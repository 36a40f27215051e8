//! The constants of a solution that are the student's choice, and writing other values for them.

use std::ops::Range;

use anyhow::{Context, Result, bail};
use serde::Deserialize;

use super::Exercise;
use crate::shader::lexer::{text_at, tokens};
use crate::shader::{SourceFile, Submission, text};

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct FreeConstant {
    /// What students see.
    pub name: String,
    /// Its name in the solution. A pack has none.
    #[serde(default)]
    pub constant: String,
    /// For each component.
    pub range: [f32; 2],
    /// Its components in the solution. Only a pack's manifest states them.
    #[serde(default)]
    pub value: Vec<f32>,
}

/// How a picture that estimates something from samples is compared.
#[derive(Clone, Copy, Debug, Deserialize)]
#[serde(deny_unknown_fields, default)]
pub struct Estimate {
    /// The side of the square that pixels are averaged over.
    pub scale: u32,
    /// How far such an average may be off, from 0 to 1.
    pub tolerance: f32,
    /// The factor by which the free constants may seem smaller or larger from place to place.
    pub slack: f32,
}

impl FreeConstant {
    /// Within this, a value outside `range` is still taken as meant for the constant.
    pub fn wide_range(&self) -> [f32; 2] {
        let [low, high] = self.range;
        [
            if low > 0.0 { low / 4.0 } else { low * 4.0 },
            if high > 0.0 { high * 4.0 } else { high / 4.0 },
        ]
    }
}

impl Default for Estimate {
    fn default() -> Estimate {
        Estimate {
            scale: 9,
            tolerance: 0.08,
            slack: 1.4,
        }
    }
}

/// Where a constant's value is written.
struct Declaration {
    /// The number of the file, and bytes of its text without comments.
    file: usize,
    span: Range<usize>,
    values: Vec<f32>,
}

impl Exercise {
    /// Whether a mistake's credit is a share of all the points, and not of the failed views alone.
    /// An estimate's sizes can be fitted to any one view, so a view that passes proves nothing.
    pub fn credit_is_of_all_points(&self) -> bool {
        self.estimate.is_some()
    }

    /// The components of all free constants in turn, as the solution has them.
    pub fn own_constants(&self) -> Vec<f32> {
        self.free
            .iter()
            .flat_map(|free| free.value.clone())
            .collect()
    }

    /// The range of each of those.
    pub fn constant_ranges(&self) -> Vec<[f32; 2]> {
        self.free
            .iter()
            .flat_map(|free| vec![free.range; free.value.len()])
            .collect()
    }

    /// Each constant with its share of `components`.
    pub fn split_constants<'a>(
        &'a self,
        mut components: &'a [f32],
    ) -> impl Iterator<Item = (&'a FreeConstant, &'a [f32])> {
        self.free
            .iter()
            .map_while(move |free| Some((free, components.split_off(..free.value.len())?)))
    }

    /// One of the course's answers with other values. A constant that a variant has edited keeps its own.
    pub fn with_constants(&self, mut answer: Submission, components: &[f32]) -> Submission {
        for (free, values) in self.split_constants(components) {
            let Some(found) = declaration(&answer, &free.constant)
                .ok()
                .filter(|found| found.values == free.value)
            else {
                continue;
            };
            let numbers: Vec<_> = values.iter().map(|value| format!("{value:?}")).collect();
            let written = match &numbers[..] {
                [one] => one.clone(),
                many => format!("vec{}({})", many.len(), many.join(", ")),
            };
            if let Some(file) = answer.files_mut().nth(found.file) {
                let mut code = text::code(&file.text());
                code.replace_range(found.span, &written);
                *file = SourceFile::new(&file.name, code);
            }
        }
        answer
    }
}

/// The components that a solution gives a constant.
pub(super) fn value_in(solution: &Submission, constant: &str) -> Result<Vec<f32>> {
    Ok(declaration(solution, constant)?.values)
}

/// `float NAME = 1.0;`, the same for a vector, or `#define NAME 1.0`.
fn declaration(answer: &Submission, constant: &str) -> Result<Declaration> {
    let mut found = Vec::new();
    for (file, source) in answer.files().enumerate() {
        let code = text::code(&source.text());
        let tokens = tokens(&code);
        for at in (1..tokens.len()).filter(|at| tokens[*at].text == constant) {
            let (start, ends) = match (tokens[at - 1].text, text_at(&tokens, at + 1)) {
                ("define", _) => (tokens[at].end(), '\n'),
                ("float" | "vec2" | "vec3" | "vec4", "=") => (tokens[at + 1].end(), ';'),
                _ => continue,
            };
            let written = code[start..].split(ends).next().unwrap_or_default();
            let start = start + written.len() - written.trim_start().len();
            let is_float = tokens[at - 1].text != "define" || written.contains('.');
            let values = numbers(written.trim()).filter(|_| is_float).with_context(|| {
                format!("`{constant}` must be written as a float such as 1.0, or a vector of numbers")
            })?;
            found.push(Declaration {
                file,
                span: start..start + written.trim().len(),
                values,
            });
        }
    }
    match found.pop() {
        Some(only) if found.is_empty() => Ok(only),
        Some(_) => bail!("the solution declares `{constant}` more than once"),
        None => bail!("the solution declares no float or vector `{constant}`"),
    }
}

fn numbers(written: &str) -> Option<Vec<f32>> {
    let number = |text: &str| text.trim().trim_end_matches('f').parse().ok();
    let Some((size, inner)) = written
        .strip_prefix("vec")
        .and_then(|rest| rest.split_once('('))
    else {
        return Some(vec![number(written)?]);
    };
    let size: usize = size.trim().parse().ok()?;
    let values: Vec<f32> = inner
        .strip_suffix(')')?
        .split(',')
        .map(number)
        .collect::<Option<_>>()?;
    match values[..] {
        [one] => Some(vec![one; size]),
        _ => (values.len() == size).then_some(values),
    }
}
