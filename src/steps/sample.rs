//! Chooses the points at which two answers are compared.

use crate::evaluate::{Chunk, LANES, Point, Visibility};

const CHUNKS: usize = 16;
const WRONG_CHUNKS: usize = 7;
const BRIGHT_CHUNKS: usize = 3;
/// Points that prove unfit are dropped, so this many more chunks are drawn.
const SPARE_CHUNKS: usize = 3;

/// One view as the driver drew it. Pixels count from the bottom left.
pub struct Pixels<'a> {
    /// Those that the work has wrong.
    pub wrong: Vec<[u32; 2]>,
    /// The brightest of the reference, since highlights are small and much goes wrong in them.
    pub bright: &'a [[u32; 2]],
    pub drawn: &'a [[u32; 2]],
    /// The colour of the reference, and that of the work, as the comparator has them.
    pub colors: Box<dyn Fn([u32; 2]) -> [[f32; 3]; 2] + 'a>,
}

/// The wrong pixels come first. With a `group` of 4, each pixel brings the rest of its quad.
pub(super) fn choose(visibility: &Visibility, views: &[Pixels], group: usize) -> Vec<Chunk> {
    // A fixed seed, so that the same work always gets the same mark.
    let mut random = fastrand::Rng::with_seed(1);
    let mut points = Vec::new();
    for (kind, chunks) in [WRONG_CHUNKS, BRIGHT_CHUNKS, usize::MAX]
        .into_iter()
        .enumerate()
    {
        let until = (points.len() / LANES)
            .saturating_add(chunks)
            .min(CHUNKS + SPARE_CHUNKS);
        let pixels_of = |view: usize| {
            [
                &views[view].wrong[..],
                views[view].bright,
                views[view].drawn,
            ][kind]
        };
        let open: Vec<_> = (0..views.len())
            .filter(|&view| !pixels_of(view).is_empty())
            .collect();
        for &view in open.iter().cycle().take(8 * CHUNKS * LANES) {
            let pixel = pixels_of(view)[random.u32(..pixels_of(view).len() as u32) as usize];
            match group {
                _ if points.len() >= until * LANES => break,
                1 => points.extend(visibility.point(view, pixel)),
                _ => points.extend(
                    visibility
                        .quad(view, pixel)
                        .into_iter()
                        .flat_map(|(quad, _)| quad),
                ),
            }
        }
    }
    points.as_chunks().0.to_vec()
}

/// Without the groups that have an unfit lane.
pub(super) fn without(chunks: &[Chunk], group: usize, is_unfit: &[bool]) -> Vec<Chunk> {
    let groups = chunks
        .as_flattened()
        .chunks(group)
        .zip(is_unfit.chunks(group));
    let points: Vec<Point> = groups
        .filter(|(_, unfit)| !unfit.contains(&true))
        .flat_map(|(points, _)| points)
        .copied()
        .collect();
    points.as_chunks().0.iter().take(CHUNKS).copied().collect()
}
