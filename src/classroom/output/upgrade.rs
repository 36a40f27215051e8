//! A folder without state.json does not say whether its outputs were edited, so they are all kept.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::page_names::file_stem;
use super::{GRADEBOOKS, PAGES, PICTURES, REPORTS, names_in, seed};
use crate::classroom::earlier;

const KEPT: &str = "before-upgrade";

/// Whether `grade` has written to this folder, which has no state.json.
pub fn is_needed(out: &Path) -> bool {
    seed::is_stored(out) || earlier::read(out).is_some()
}

/// Moves the earlier outputs into a folder of their own, and says so.
pub fn set_aside(out: &Path) -> Result<Option<String>> {
    let mut names: Vec<_> = REPORTS
        .iter()
        .chain(&GRADEBOOKS)
        .map(|name| name.to_string())
        .collect();
    for mark in earlier::read(out).unwrap_or_default().into_values() {
        let page = mark.page.filter(|page| is_among_pages(page));
        names.push(page.unwrap_or_else(|| format!("{PAGES}/{}.html", file_stem(&mark.student))));
    }
    let is_picture = |name: &String| {
        ["-theirs.png", "-reference.png", "-difference.png"]
            .iter()
            .any(|end| name.ends_with(end))
    };
    names.extend(names_in(out, PICTURES).into_iter().filter(is_picture));
    names.sort();
    names.dedup();
    names.retain(|name| out.join(name).exists());

    let numbered = (2..).map(|number| format!("{KEPT}-{number}"));
    let mut folders = [KEPT.to_owned()].into_iter().chain(numbered);
    let folder = folders
        .find(|name| !out.join(name).exists())
        .unwrap_or_default();
    for name in &names {
        let (from, to) = (out.join(name), out.join(&folder).join(name));
        let moved =
            fs::create_dir_all(to.parent().unwrap_or(out)).and_then(|()| fs::rename(&from, &to));
        moved.with_context(|| format!("cannot move {} to {}", from.display(), to.display()))?;
    }
    Ok((!names.is_empty()).then(|| {
        format!("students' pages have new names. The last run's files are in {folder}/: delete it, unless you edited them")
    }))
}

fn is_among_pages(page: &str) -> bool {
    Path::new(page).parent() == Some(Path::new(PAGES))
}
