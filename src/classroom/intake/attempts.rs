//! Tells which files are attempts at one and the same file, and which attempt is the latest.

use super::files::File;
use super::names::{self, FileKind};
use super::words;

/// Copying or unpacking a folder stamps its files within this many seconds of each other.
const SAME_MOMENT: i64 = 60;

/// What all the attempts at one file have in common.
pub fn identity(file: &File) -> (u64, Vec<String>) {
    let part = |part: &str| {
        let (first, number) = names::original(part);
        // `task-2` is no copy of `task-1`, but Canvas calls a second `hw.zip` `hw-1.zip`.
        let is_upload = file.upload.number > 0 && names::kind(part) == FileKind::Archive;
        let is_task = number > 0 && !part.contains('(') && words::says_task(names::stem(&first));
        match () {
            _ if words::is_attempt(names::owner(part)) => part.replace(char::is_numeric, ""),
            _ if is_task && !is_upload => part.to_owned(),
            _ => first,
        }
    };
    let parts = file.source.name.split('/').map(part);
    (file.upload.question, parts.collect())
}

/// The latest file and how that is known, or several where nothing tells.
pub fn latest<'a>(files: &[&'a File]) -> (Vec<&'a File>, &'static str) {
    type Step = (fn(&File) -> Vec<i64>, i64, &'static str);
    let numbers = |file: &File| {
        let numbers = names::copy_numbers(&file.source.name);
        numbers.into_iter().map(i64::from).collect()
    };
    let steps: [Step; 3] = [
        (|f| vec![f.upload.number as i64], 0, "was uploaded last"),
        (|f| vec![f.modified], SAME_MOMENT, "was saved last"),
        (numbers, 0, "has the highest number"),
    ];
    let mut left = files.to_vec();
    for (rank, slack, why) in steps {
        let mut best = left.iter().map(|file| rank(file)).max().unwrap_or_default();
        best.iter_mut().for_each(|number| *number -= slack);
        left.retain(|file| rank(file) >= best);
        if left.len() == 1 {
            return (left, why);
        }
    }
    (left, "is as late as any")
}
