//! Runs the binary in throwaway folders. Each test binary uses its own part of this.
#![allow(dead_code)]

use std::path::{Path, PathBuf};
use std::process::Command;

use image::RgbImage;
use serde_json::Value;

/// An empty folder that commands run in, without a display.
pub struct Sandbox(tempfile::TempDir);

/// A finished command.
#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub out: String,
    pub err: String,
}

/// `SHADERGYM_BIN` lets the test binaries be carried to another machine.
pub fn binary() -> PathBuf {
    std::env::var_os("SHADERGYM_BIN").map_or(env!("CARGO_BIN_EXE_shadergym").into(), PathBuf::from)
}

/// A path in the repository, which is the folder that tests start in.
pub fn repository(path: &str) -> PathBuf {
    std::path::absolute(path).unwrap()
}

pub fn repository_text(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap()
}

/// The files of a built-in exercise's solution, each with its name, and with these edits.
#[track_caller]
pub fn solution_with(exercise: &str, edits: &[(&str, &str)]) -> Vec<(String, String)> {
    let entries = repository(&format!("exercises/{exercise}/solution"))
        .read_dir()
        .unwrap();
    let file = |entry: std::fs::DirEntry| {
        (
            entry.file_name().into_string().unwrap(),
            std::fs::read_to_string(entry.path()).unwrap(),
        )
    };
    let mut files: Vec<_> = entries.map(Result::unwrap).map(file).collect();
    for (find, replace) in edits {
        let (_, text) = files
            .iter_mut()
            .find(|(_, text)| text.contains(find))
            .expect(find);
        *text = edited(text, find, replace);
    }
    files
}

/// `text` with its one `find` replaced.
#[track_caller]
pub fn edited(text: &str, find: &str, replace: &str) -> String {
    assert_eq!(text.matches(find).count(), 1, "`{find}` in:\n{text}");
    text.replace(find, replace)
}

/// The number of the one line that holds `needle`.
#[track_caller]
pub fn line_of(text: &str, needle: &str) -> u64 {
    let lines: Vec<_> = (1..)
        .zip(text.lines())
        .filter(|(_, line)| line.contains(needle))
        .collect();
    assert_eq!(lines.len(), 1, "`{needle}` in:\n{text}");
    lines[0].0
}

/// A verdict's findings of one kind.
pub fn findings<'a>(verdict: &'a Value, kind: &str) -> Vec<&'a Value> {
    let all = verdict["findings"].as_array().unwrap();
    all.iter()
        .filter(|finding| finding["kind"] == kind)
        .collect()
}

impl Sandbox {
    pub fn new() -> Sandbox {
        Sandbox(tempfile::tempdir().unwrap())
    }

    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, bytes: impl AsRef<[u8]>) {
        let path = self.path(path);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.path(path)).unwrap()
    }

    #[track_caller]
    pub fn image(&self, path: &str) -> RgbImage {
        image::open(self.path(path)).unwrap().into_rgb8()
    }

    /// `line` is split as a shell would split it.
    pub fn command(&self, line: &str) -> Command {
        let mut command = Command::new(binary());
        command
            .args(shlex::split(line).unwrap())
            .current_dir(self.0.path());
        command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, line: &str) -> Run {
        Run::of(&mut self.command(line))
    }

    pub fn run_in(&self, folder: &str, line: &str) -> Run {
        Run::of(self.command(line).current_dir(self.path(folder)))
    }

    /// Writes `files`, checks them, and gives the verdict, whose exit status must agree with it.
    #[track_caller]
    pub fn check<B: AsRef<[u8]>>(&self, exercise: &str, files: &[(&str, B)]) -> Value {
        let mut command = self.command(&format!("check {exercise} --json"));
        for (name, bytes) in files {
            self.write(name, bytes);
            command.arg(name);
        }
        let run = Run::of(&mut command);
        let verdict = run.json();
        assert_eq!(run.code, i32::from(verdict["verdict"] != "pass"), "{run:?}");
        verdict
    }

    /// The verdict on a built-in exercise's solution with these edits.
    #[track_caller]
    pub fn check_edited(&self, exercise: &str, more: &str, edits: &[(&str, &str)]) -> Value {
        let files = solution_with(exercise, edits);
        let files: Vec<_> = files
            .iter()
            .map(|(name, text)| (name.as_str(), text))
            .collect();
        self.check(&format!("{exercise} {more}"), &files)
    }
}

impl Run {
    pub fn of(command: &mut Command) -> Run {
        let output = command.output().unwrap();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        let run = Run {
            code: output.status.code().unwrap_or(-1),
            out: text(&output.stdout),
            err: text(&output.stderr),
        };
        assert!(!run.err.contains("panicked"), "{run:?}");
        run
    }

    #[track_caller]
    pub fn exits(self, code: i32) -> Run {
        assert_eq!(self.code, code, "\n{}\n{}", self.out, self.err);
        self
    }

    /// On either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Run {
        assert!(
            self.out.contains(text) || self.err.contains(text),
            "no `{text}` in:\n{}\n{}",
            self.out,
            self.err
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }
}
