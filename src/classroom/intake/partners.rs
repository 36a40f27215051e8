//! Keeps the stages of one program together, though one of them has another starter's name.

use std::collections::BTreeSet;

use super::files::File;
use super::routing::{Evidence, Named, Route, Target};
use crate::shader::outline::Outline;
use crate::shader::{Stage, text};

/// The routes of the neighbours that a file with a starter's name links with, where the file is a
/// stage that the neighbour's exercise gives.
pub fn routes<'a>(
    &Named { file, by_name, .. }: &Named,
    folder: &[Named<'a>],
    targets: &[Target],
) -> Vec<Route<'a>> {
    let Some(named) = by_name.filter(|route| route.evidence == Evidence::StarterName) else {
        return Vec::new();
    };
    // Every pass has these two stages, so one that the student does not write is given.
    let is_given = |file: &File, route: Route| {
        let mut homes = targets
            .iter()
            .filter(|target| target.name == route.exercise);
        let stage = Stage::of(&file.source)
            .filter(|stage| matches!(stage, Stage::Vertex | Stage::Fragment));
        stage.is_some_and(|stage| homes.any(|target| !target.writes(stage)))
    };
    let others = folder
        .iter()
        .filter(|other| !std::ptr::eq(other.file, file));
    let routes = others.filter_map(|other| {
        let route = other.found?;
        // Where each could be the other's given stage, nothing tells which exercise is meant.
        let fits = is_given(file, route)
            && !is_given(other.file, named)
            && (feeds(other.file, file) || feeds(file, other.file));
        fits.then_some(Route {
            rival: None,
            ..route
        })
    });
    routes.collect()
}

/// Whether more than a starter's name speaks for the file's being the work that this name says.
pub fn is_confirmed(named: &Named, folder: &[Named]) -> bool {
    let agrees = |route: Route| {
        named
            .by_name
            .is_some_and(|own| own.exercise == route.exercise)
    };
    let mut others = folder
        .iter()
        .filter(|other| !std::ptr::eq(other.file, named.file));
    named
        .found
        .is_some_and(|route| agrees(route) && route.evidence == Evidence::Folder)
        || others.any(|other| other.by_name.is_some_and(agrees))
}

/// Whether `later` is a later stage, and reads only what `earlier` writes.
fn feeds(earlier: &File, later: &File) -> bool {
    let [from, to] = [earlier, later].map(|file| Stage::of(&file.source));
    let [writer, reader] = [earlier, later].map(|file| text::code(&file.source.text()));
    let (writer, reader) = (Outline::of(&writer), Outline::of(&reader));
    let outputs: BTreeSet<_> = writer.with("out").map(|output| output.name).collect();
    let inputs: BTreeSet<_> = reader.with("in").map(|input| input.name).collect();
    from.is_some() && from < to && !inputs.is_empty() && inputs.is_subset(&outputs)
}
