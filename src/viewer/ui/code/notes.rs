//! What stands beside and under each line of the code: its values, and its findings.

use egui::Color32;
use egui::text::LayoutJob;

use crate::explain::{Moment, PixelValues, Shown};
use crate::render::encode_srgb;
use crate::shader::text::LineMap;
use crate::verdict::printable;
use crate::viewer::open_exercise::OpenExercise;
use crate::viewer::ui::{highlight, markdown, results, theme};

const MOST_FINDINGS_OF_LINE: usize = 2;

#[derive(Clone, Default)]
pub struct LineNotes {
    pub is_dimmed: bool,
    /// The line is marked in this colour.
    pub mark: Option<Color32>,
    pub values: LayoutJob,
    /// What a value should be, and findings.
    pub under: Vec<LayoutJob>,
}

/// Notes about an older text stay with the lines that have not changed since.
pub struct Notes<'a> {
    text: &'a str,
    pub lines: Vec<LineNotes>,
}

impl Notes<'_> {
    pub fn new(text: &str) -> Notes<'_> {
        Notes {
            text,
            lines: vec![LineNotes::default(); text.split('\n').count()],
        }
    }

    /// `source` is the text that the values are of.
    pub fn add_values(
        &mut self,
        file: &str,
        source: &str,
        (values, run): (&PixelValues, usize),
        moment: Option<Moment>,
        is_linear: bool,
    ) {
        let map = LineMap::between(source, self.text);
        for (index, line) in values.runs[run]
            .lines
            .iter()
            .enumerate()
            .filter(|(_, line)| line.file == file)
        {
            let Some(notes) = self.at(&map, line.line) else {
                continue;
            };
            let shown = values.shown(run, index, moment);
            notes.is_dimmed = shown.is_none();
            for shown in shown.into_iter().flatten() {
                let (own, expected) = shown.texts();
                let color = if expected.is_some() {
                    theme::BAD
                } else {
                    theme::VALUE
                };
                append(
                    &mut notes.values,
                    &own,
                    color,
                    swatch(&shown, shown.value, is_linear),
                );
                if let Some((text, value)) = expected.zip(shown.expected) {
                    let mut job = LayoutJob::default();
                    append(
                        &mut job,
                        "The first wrong value. It should be",
                        theme::BRIGHT,
                        None,
                    );
                    append(
                        &mut job,
                        &text,
                        theme::GOOD,
                        swatch(&shown, value, is_linear),
                    );
                    notes.under.push(job);
                    notes.mark = Some(theme::BAD);
                }
            }
        }
    }

    pub fn add_findings(&mut self, file: &str, open: &OpenExercise) {
        let (findings, work) = open.findings();
        let map = LineMap::between(
            &work.file(file).map(|file| file.text()).unwrap_or_default(),
            self.text,
        );
        for finding in findings
            .iter()
            .filter(|finding| finding.file.as_deref() == Some(file))
        {
            if let Some(notes) = finding
                .line
                .and_then(|line| self.at(&map, line))
                .filter(|notes| notes.under.len() <= MOST_FINDINGS_OF_LINE)
            {
                let color = results::color_of(open, finding);
                let mut job = markdown::with_code(&printable(&finding.message), color);
                (job.sections.iter_mut())
                    .for_each(|part| part.format.font_id.size = theme::SMALL_SIZE);
                notes.under.push(job);
                notes.mark.get_or_insert(color);
            }
        }
    }

    fn at(&mut self, map: &LineMap, line: u32) -> Option<&mut LineNotes> {
        self.lines.get_mut((map.of(line)? as usize).checked_sub(1)?)
    }
}

fn append(job: &mut LayoutJob, text: &str, color: Color32, swatch: Option<Color32>) {
    let gap = if job.is_empty() { 0.0 } else { 10.0 };
    job.append(text, gap, highlight::format(color));
    if let Some(swatch) = swatch {
        job.append("██", 5.0, highlight::format(swatch));
    }
}

/// As the screen would show it.
fn swatch(shown: &Shown, value: &[f64], is_linear: bool) -> Option<Color32> {
    let byte = |at: usize| {
        let channel = value[at].clamp(0.0, 1.0) as f32;
        (255.0
            * if is_linear {
                encode_srgb(channel)
            } else {
                channel
            })
        .round() as u8
    };
    shown
        .is_color()
        .then(|| Color32::from_rgb(byte(0), byte(1), byte(2)))
}
