//! Tells from a project's code which of its channels are cube maps, where nothing states their kinds.

use crate::course::{Exercise, Wiring};
use crate::render::read_stages;
use crate::scene::TextureKind;
use crate::shader::Submission;

/// The project's wiring, with the fewest cubes under which each pass compiles.
pub fn with_channel_kinds(exercise: &Exercise, work: &Submission) -> Option<Wiring> {
    let mut wiring = exercise.wiring.clone()?;
    for pass in 0..wiring.0.len() {
        let Err(error) = read_stages(exercise, pass, work, "") else {
            continue;
        };
        if !error.to_string().contains("takes these arguments") {
            continue;
        }
        let is_open = |at: &usize| wiring.0[pass].channels[*at].kind.is_none();
        let mut choices: Vec<_> = (1..16_u8)
            .filter(|cubes| {
                (0..4)
                    .filter(|at| cubes >> at & 1 == 1)
                    .all(|at| is_open(&at))
            })
            .collect();
        choices.sort_by_key(|cubes| cubes.count_ones());
        let with = |cubes: u8| {
            let mut wiring = wiring.clone();
            for at in (0..4).filter(|at| cubes >> at & 1 == 1) {
                wiring.0[pass].channels[at].kind = Some(TextureKind::Cube);
            }
            wiring
        };
        let compiles = |wiring: &Wiring| {
            Exercise::wired(wiring)
                .is_ok_and(|exercise| read_stages(&exercise, pass, work, "").is_ok())
        };
        wiring = choices
            .into_iter()
            .map(with)
            .find(compiles)
            .unwrap_or(wiring.clone());
    }
    Some(wiring)
}
