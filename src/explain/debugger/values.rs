//! Every value of one pixel, as plain data, and which of them show at a chosen iteration.

use serde::{Deserialize, Serialize};

use crate::shader::{SourceFile, Stage};

const DIGITS: usize = 4;
const MOST_DIGITS: usize = 8;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PixelValues {
    /// In the order of the pipeline. There are none where nothing is drawn, or should be.
    pub runs: Vec<StageRun>,
    /// The files among them that are the course's.
    pub given: Vec<SourceFile>,
    pub first_wrong: Option<WrongValue>,
    /// The work draws nothing there, so the triangle is the one that the solution draws.
    pub is_missed: bool,
}

/// One invocation. Its times count from 0, and say only what came before what.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StageRun {
    /// Its index.
    pub pass: usize,
    pub stage: Stage,
    /// From 0: the corner of the triangle, or the number of a geometry stage's invocation.
    pub invocation: usize,
    /// Those that have code or a value.
    pub lines: Vec<LineValues>,
    /// Those that ran.
    pub loops: Vec<Loop>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct LineValues {
    pub file: String,
    pub line: u32,
    pub times: Vec<u32>,
    pub values: Vec<Series>,
}

/// What one name has held after each time that a line ran.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Series {
    pub name: String,
    /// Empty for a struct or an array.
    pub ty: String,
    pub len: usize,
    pub times: Vec<u32>,
    /// `len` for each time.
    pub numbers: Vec<f64>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Loop {
    pub file: String,
    pub line: u32,
    /// The first and the last time of each, through every time that the loop was entered.
    pub iterations: Vec<[u32; 2]>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct WrongValue {
    /// Indices into the runs, that one's lines, and that one's values.
    pub run: usize,
    pub line: usize,
    pub series: usize,
    pub visit: usize,
    pub expected: Vec<f64>,
}

/// A value as it stands beside its line.
pub struct Shown<'a> {
    pub series: &'a Series,
    pub value: &'a [f64],
    /// Only the first wrong value has one.
    pub expected: Option<&'a [f64]>,
}

/// A loop, and the index of one of its iterations.
pub type Moment<'a> = (&'a Loop, usize);

impl PixelValues {
    /// The indices of the runs that have a line of this file.
    pub fn runs_of(&self, file: &str) -> Vec<usize> {
        (0..self.runs.len())
            .filter(|run| self.runs[*run].lines.iter().any(|line| line.file == file))
            .collect()
    }

    /// That with the first wrong value, or else the first of the file's last pass.
    pub fn main_run_of(&self, file: &str) -> Option<usize> {
        let all = self.runs_of(file);
        let wrong = self
            .first_wrong
            .as_ref()
            .map(|wrong| wrong.run)
            .filter(|run| all.contains(run));
        wrong.or(all.into_iter().rfind(|run| self.runs[*run].invocation == 0))
    }

    /// Tells a run from the file's others.
    pub fn label(&self, run: usize, file: &str) -> String {
        let (own, others) = (&self.runs[run], self.runs_of(file));
        let differs = |is_other: &dyn Fn(&StageRun) -> bool| {
            others.iter().any(|other| is_other(&self.runs[*other]))
        };
        let noun = if own.stage == Stage::Geometry {
            "invocation"
        } else {
            "corner"
        };
        let parts = [
            differs(&|other| other.pass != own.pass).then(|| format!("pass {}", own.pass + 1)),
            differs(&|other| other.stage != own.stage).then(|| own.stage.name().to_owned()),
            differs(&|other| other.stage == own.stage && other.invocation != own.invocation)
                .then(|| format!("{noun} {}", own.invocation + 1)),
        ];
        parts.into_iter().flatten().collect::<Vec<_>>().join(", ")
    }

    pub fn wrong_line(&self) -> Option<&LineValues> {
        self.first_wrong
            .as_ref()
            .map(|wrong| &self.runs[wrong.run].lines[wrong.line])
    }

    /// When the first wrong value came about.
    pub fn wrong_time(&self) -> Option<u32> {
        let wrong = self.first_wrong.as_ref()?;
        Some(self.wrong_line()?.values[wrong.series].times[wrong.visit])
    }

    /// The values of the line of this index, or none if it did not run. Without a moment they are
    /// its last, but the wrong one is as it first went wrong.
    pub fn shown(&self, run: usize, line: usize, moment: Option<Moment>) -> Option<Vec<Shown<'_>>> {
        let own = &self.runs[run].lines[line];
        let ran_in = |[first, last]: &[u32; 2]| {
            own.times
                .get(own.times.partition_point(|time| time < first))
                .is_some_and(|time| time <= last)
        };
        let is_left_out =
            |(of, at): Moment| !ran_in(&of.iterations[at]) && of.iterations.iter().any(ran_in);
        if own.times.is_empty() || moment.is_some_and(is_left_out) {
            return None;
        }
        let wrong = self
            .first_wrong
            .as_ref()
            .filter(|wrong| (wrong.run, wrong.line) == (run, line));
        let shown = own
            .values
            .iter()
            .enumerate()
            .filter(|(_, series)| !series.times.is_empty())
            .map(|(number, series)| {
                let [start, end] = moment.map_or([0, u32::MAX], |(of, at)| of.iterations[at]);
                let last = series.last_until(end).unwrap_or(0);
                let wrong = wrong.filter(|wrong| {
                    wrong.series == number
                        && (wrong.visit == last
                            || (start..=end).contains(&series.times[wrong.visit]))
                });
                Shown {
                    series,
                    value: series.at(wrong.map_or(last, |wrong| wrong.visit)),
                    expected: wrong.map(|wrong| &wrong.expected[..]),
                }
            });
        Some(shown.collect())
    }
}

impl Series {
    pub fn at(&self, visit: usize) -> &[f64] {
        &self.numbers[visit * self.len..][..self.len]
    }

    /// Its last value in each iteration, where it has one.
    pub fn over(&self, of: &Loop) -> Vec<Option<&[f64]>> {
        let within = |[first, last]: &[u32; 2]| {
            self.last_until(*last)
                .filter(|visit| self.times[*visit] >= *first)
        };
        of.iterations
            .iter()
            .map(|span| within(span).map(|visit| self.at(visit)))
            .collect()
    }

    pub fn text_of(&self, value: &[f64]) -> String {
        text(&self.ty, value, DIGITS)
    }

    fn last_until(&self, end: u32) -> Option<usize> {
        self.times
            .partition_point(|time| *time <= end)
            .checked_sub(1)
    }
}

impl Shown<'_> {
    /// `name = value`, and what it should be, both with digits enough to differ.
    pub fn texts(&self) -> (String, Option<String>) {
        let with = |value, digits| text(&self.series.ty, value, digits);
        let differ = |digits: &usize| {
            self.expected
                .is_none_or(|expected| with(expected, *digits) != with(self.value, *digits))
        };
        let digits = (DIGITS..MOST_DIGITS).find(differ).unwrap_or(MOST_DIGITS);
        let own = match &*self.series.name {
            "" => with(self.value, digits),
            "return" => format!("returns {}", with(self.value, digits)),
            name => format!("{name} = {}", with(self.value, digits)),
        };
        (own, self.expected.map(|expected| with(expected, digits)))
    }

    /// GLSL has no type for colours, so this goes by the numbers and the name.
    pub fn is_color(&self) -> bool {
        const GEOMETRY: [&str; 10] = [
            "pos", "point", "dir", "norm", "eye", "coord", "tangent", "ray", "origin", "uv",
        ];
        let name = self.series.name.to_lowercase();
        let is_unit = || (self.value[..3].iter().map(|x| x * x).sum::<f64>() - 1.0).abs() < 0.01;
        matches!(&*self.series.ty, "vec3" | "vec4")
            && (name.contains("col")
                || name.len() > 1
                    && !GEOMETRY.iter().any(|word| name.contains(word))
                    && !self.series.name.starts_with("to")
                    && !is_unit()
                    && self.value.iter().all(|x| *x >= 0.0))
    }
}

impl std::fmt::Display for Shown<'_> {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (own, expected) = self.texts();
        write!(out, "{own}")?;
        expected
            .iter()
            .try_for_each(|expected| write!(out, ", and should be {expected}"))
    }
}

fn text(ty: &str, value: &[f64], digits: usize) -> String {
    let number = |value: &f64| {
        let rounded: f64 = format!("{value:.*e}", digits - 1).parse().unwrap_or(*value);
        match () {
            _ if ty.starts_with('b') => (*value != 0.0).to_string(),
            _ if ty.starts_with(['i', 'u']) => value.to_string(),
            _ if rounded == 0.0 || (1e-4..1e7).contains(&rounded.abs()) => {
                (rounded + 0.0).to_string()
            }
            _ => format!("{rounded:e}"),
        }
    };
    match value {
        [only] => number(only),
        _ => format!(
            "({})",
            value.iter().map(number).collect::<Vec<_>>().join(", ")
        ),
    }
}
