//! `grade` and `autograder`, and what their tests share.

mod browser;
mod choices;
mod gradebooks;
mod gradescope;
mod intake;
mod layouts;
mod output;
mod pages;
mod regrading;
mod review;
mod safety;

use std::io::{Cursor, Write};

use serde_json::Value;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::samples::LIGHT;
use crate::support::{Sandbox, edited, findings, repository};

/// The entries of `marks/results.json`.
#[derive(Debug, PartialEq)]
struct Results(Vec<Value>);

impl Results {
    fn read(sandbox: &Sandbox) -> Results {
        Results(serde_json::from_str(&sandbox.read("marks/results.json")).unwrap())
    }

    /// The first mark of a student.
    #[track_caller]
    fn of(&self, student: &str) -> &Value {
        let found = self.0.iter().find(|entry| entry["student"] == student);
        found.unwrap_or_else(|| panic!("no {student} among {:?}", self.verdicts()))
    }

    fn points(&self) -> Vec<f64> {
        self.0
            .iter()
            .map(|entry| entry["points"].as_f64().unwrap())
            .collect()
    }

    /// The path of a student's page in the sandbox.
    #[track_caller]
    fn page(&self, student: &str) -> String {
        format!("marks/{}", text(&self.of(student)["page"]))
    }

    /// `student verdict` for each entry.
    fn verdicts(&self) -> Vec<String> {
        let line =
            |entry: &Value| format!("{} {}", text(&entry["student"]), text(&entry["verdict"]));
        self.0.iter().map(line).collect()
    }

    #[track_caller]
    fn assert_note(&self, student: &str, words: &str) {
        let notes = findings(self.of(student), "intake");
        let found = notes
            .iter()
            .any(|note| text(&note["message"]).contains(words));
        assert!(found, "no `{words}` in {notes:#?}");
    }
}

fn text(value: &Value) -> &str {
    value.as_str().unwrap()
}

/// Grades into `marks`.
#[track_caller]
fn grade(sandbox: &Sandbox, arguments: &str) -> Results {
    sandbox
        .run(&format!("grade {arguments} --out marks"))
        .exits(0);
    Results::read(sandbox)
}

/// A sandbox with these files under `class`.
fn class<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Sandbox {
    let sandbox = Sandbox::new();
    for (name, bytes) in files {
        sandbox.write(&format!("class/{name}"), bytes);
    }
    sandbox
}

fn zipped<B: AsRef<[u8]>>(files: &[(&str, B)]) -> Vec<u8> {
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, bytes) in files {
        zip.start_file(*name, SimpleFileOptions::default()).unwrap();
        zip.write_all(bytes.as_ref()).unwrap();
    }
    zip.finish().unwrap().into_inner()
}

fn table(csv: &str, delimiter: u8) -> Vec<Vec<String>> {
    let mut reader = csv::ReaderBuilder::new();
    let reader = reader
        .has_headers(false)
        .delimiter(delimiter)
        .from_reader(csv.as_bytes());
    reader.into_deserialize().map(Result::unwrap).collect()
}

/// Makes the known mistake `distance-to-eye`, which earns 8.2 of 10.
fn fades_to_eye() -> String {
    edited(LIGHT, "distance(lightPosition,", "distance(camPos,")
}

/// Too dark in green, by a function that the evaluator lacks, so that its mark is unsure.
fn unsure() -> String {
    let tint = "shine, 1.0); outColor.g *= unpackUnorm2x16(uint(32768.0 + fade)).x;";
    edited(LIGHT, "shine, 1.0);", tint).replace("330", "410")
}

/// Gets its result without a draw, where only the choice of file is at stake.
const BROKEN: &str = "out vec4 outColor;\nvoid main() { outColor = 1.0 }\n";

/// The sample class, graded with its gradebook.
fn graded_samples() -> (Sandbox, Results) {
    let sandbox = Sandbox::new();
    let mut command = sandbox.command("grade --out marks --gradebook");
    command.args(["samples/canvas-gradebook.csv", "samples/class"].map(repository));
    crate::support::Run::of(&mut command)
        .exits(0)
        .says("13 students")
        .says("`14, Sample`");
    let results = Results::read(&sandbox);
    (sandbox, results)
}
