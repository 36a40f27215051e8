//! Reads the value of an expression at a line, in every invocation of a stage.

mod drawing;
mod picture;
mod place;
mod reading;
mod record;

use anyhow::{Context, Error, Result};
use serde::{Deserialize, Serialize};

use crate::course::Exercise;
use crate::grade::{FrameSpec, Grader};
use crate::render::{History, LoweredPasses, read_stages};
use crate::shader::syntax::Tree;
use crate::shader::{CheckedStage, Stage, Submission, base_name};
use drawing::Prober;

use crate::verdict::{Failure, WorkResult, unless_failed};
pub use reading::Reading;
use reading::{Invocation, size_of_type, summary, visits};
use record::{COUNT, LAST_VISIT, probed};

/// Each iteration that is listed costs a draw.
const MAX_ITERATIONS: usize = 1024;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Question {
    pub file: String,
    pub line: u32,
    /// Its index. Without one, the last that has the line.
    pub pass: Option<usize>,
    pub expression: String,
    pub spec: FrameSpec,
    /// From the top left.
    pub pixel: Option<[u32; 2]>,
    /// How many iterations to list, and how many vertices.
    pub rows: usize,
}

/// A fault in the question is no fault of the work, and so is the program's error.
pub fn probe(
    grader: &mut Grader,
    exercise: &Exercise,
    submission: &Submission,
    question: &Question,
) -> WorkResult<Reading> {
    grader
        .answers
        .renderer
        .load(exercise, &question.spec.setup, question.spec.size)?;
    // An endless loop is reported as in a check, and soon.
    let (_, plain) = grader.build(exercise, submission)?;
    grader.draw(
        exercise,
        &plain,
        &FrameSpec {
            size: [32; 2],
            setup: question.spec.setup.first_frame(),
        },
    )?;
    let (FrameSpec { setup, size }, mut history) = (&question.spec, History::default());
    grader.stop_clock();
    grader
        .answers
        .renderer
        .catch_up(&mut history, exercise, &plain, setup, *size)?;
    grader.start_clock(exercise);
    let read = |pass| {
        Ok((
            pass,
            read_stages(exercise, pass, submission, &question.expression)?,
        ))
    };
    let is_asked = |pass: &usize| {
        question
            .pass
            .map_or(exercise.passes[*pass].is_students(), |asked| asked == *pass)
    };
    let passes: Vec<_> = unless_failed(
        (0..exercise.passes.len())
            .filter(is_asked)
            .map(read)
            .collect(),
    )?
    .with_context(|| format!("the macros in `{}` cannot be expanded", question.expression))?;
    let all: Vec<_> = passes.iter().flat_map(|(_, stages)| stages).collect();
    let (located, line) = locate(&all, question).map_err(Error::msg)?;
    let place = |checked: &CheckedStage| {
        let tree =
            Tree::parse(checked).ok_or("this shader is too long or too deeply nested to probe")?;
        if question.pixel.is_some() && checked.stage != Stage::Fragment {
            return Err(format!(
                "that line is in the {} stage, which has no pixels; leave out --pixel",
                checked.stage.name()
            ));
        }
        probed(&tree, line)
    };
    let (checked, report) = place(located).map_err(Error::msg)?;
    let holds = |(_, stages): &&(usize, Vec<CheckedStage>)| {
        stages.iter().any(|stage| std::ptr::eq(stage, located))
    };
    let (pass, stages) = passes
        .iter()
        .find(holds)
        .context("no pass has that stage")?;
    let mut through: Vec<_> = stages
        .iter()
        .filter(|earlier| earlier.stage < checked.stage)
        .cloned()
        .collect();
    grader.start_clock(exercise);
    through.push(
        report
            .added_to(&checked)
            .compile()
            .map_err(Failure::compile)?,
    );
    let mut prober = Prober::new(
        grader,
        exercise,
        &LoweredPasses::reporting(exercise, submission, *pass, &through)?,
        history,
    )?;
    Ok(prober.read(checked.stage, question)?)
}

/// The last stage that holds the line, and the line's place in its text.
fn locate<'u>(
    stages: &[&'u CheckedStage],
    question: &Question,
) -> Result<(&'u CheckedStage, usize), String> {
    let asked = question.file.replace('\\', "/");
    let mut files: Vec<_> = stages
        .iter()
        .flat_map(|checked| {
            checked
                .origins
                .iter()
                .map(|origin| &*origin.file)
                .chain([&*checked.name])
        })
        .collect();
    files.sort_unstable();
    files.dedup();
    let by_path = files
        .iter()
        .filter(|file| asked == **file || asked.ends_with(&format!("/{file}")))
        .max_by_key(|file| file.len());
    let Some(&file) = by_path.or_else(|| {
        files.iter().find(|file| {
            [base_name(file), file.trim_end_matches(".glsl")].contains(&base_name(&asked))
        })
    }) else {
        return Err(format!(
            "`{}` is not among the shaders, which are {}",
            question.file,
            files.join(", ")
        ));
    };
    let holds = |checked: &'u CheckedStage| {
        Some((
            checked,
            checked
                .origins
                .iter()
                .position(|o| *o.file == *file && o.line == question.line)?,
        ))
    };
    stages.iter().copied().rev().find_map(holds).ok_or_else(|| {
        let origins = stages.iter().flat_map(|checked| checked.origins.iter());
        match origins
            .filter(|origin| *origin.file == *file)
            .map(|origin| origin.line)
            .max()
        {
            Some(last) => format!("{file} has no line {}; its last is {last}", question.line),
            None => format!("{file} is compiled SPIR-V, which has no lines; probe its source"),
        }
    })
}

impl Prober<'_> {
    fn read(&mut self, stage: Stage, question: &Question) -> Result<Reading> {
        let spec = &question.spec;
        let mut draw = |wanted: f32, pixel| self.draw(spec, wanted, pixel);
        let (counts, last) = (draw(COUNT, None)?, draw(LAST_VISIT, None)?);
        let mut reading = summary(&counts, &last, stage, &spec.setup.view);
        let size = size_of_type(&reading.ty);
        let times = |index: usize| visits(&counts.values[index]).unwrap_or(0);
        let most = question.rows.min(MAX_ITERATIONS);

        if let Some([x, y]) = question.pixel {
            let y = spec.size[1] - 1 - y;
            let index = (y * spec.size[0] + x) as usize;
            reading.visits = times(index);
            reading.value = (reading.visits > 0).then(|| last.values[index][..size].to_vec());
            for visit in 0..reading.visits.min(most) {
                reading
                    .iterations
                    .push(draw(visit as f32, Some([x, y]))?.values[0][..size].to_vec());
            }
        }
        if stage == Stage::Fragment {
            reading.picture = picture::paint(&counts, &last, size, reading.scale);
            return Ok(reading);
        }
        let listed = (0..counts.values.len())
            .filter(|&index| times(index) > 0)
            .take(question.rows);
        reading.vertices = listed
            .map(|index| Invocation {
                index,
                values: Vec::new(),
            })
            .collect();
        for visit in 0..reading
            .vertices
            .iter()
            .map(|row| times(row.index))
            .max()
            .unwrap_or(0)
            .min(MAX_ITERATIONS)
        {
            let values = draw(visit as f32, None)?.values;
            for row in reading
                .vertices
                .iter_mut()
                .filter(|row| visit < times(row.index))
            {
                row.values.push(values[row.index][..size].to_vec());
            }
        }
        Ok(reading)
    }
}
