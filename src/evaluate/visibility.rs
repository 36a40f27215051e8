//! Which point of which triangle each pixel of each view shows.
//!
//! It is worked out here and not asked of the driver, which cannot say which of a geometry stage's
//! triangles it drew, nor where a quad's other pixels lie in that triangle's plane.

use glam::{DMat3, DVec3, Vec4};

use super::scene::Item;
use super::{Bound, Chunk, LANES, Lanes, Point, Scene, tessellation};
use crate::render::pixel_in;
use crate::shader::Stage;

/// For a stage that places vertices. Marking has drawn it within its loop budget already.
const MOST_WORK: u64 = 1 << 22;

pub struct Visibility {
    size: [u32; 2],
    own_size: [u32; 2],
    uses: u32,
    /// For each view and pixel from the bottom left, one more than its place in `triangles`.
    pixels: Vec<Vec<u32>>,
    triangles: Vec<Placed>,
}

struct Placed {
    /// Without its weights and its pixel.
    point: Point,
    clip: [Vec4; 3],
}

impl Scene {
    /// Every vertex of an item, as the first corner of a point.
    pub fn vertices(&self, item: usize) -> impl Iterator<Item = Point> {
        let count = self.items[item].part().vertices.len() as u32;
        (0..count).map(move |vertex| Point {
            item,
            corners: [vertex; 3],
            ..Point::default()
        })
    }

    pub fn triangles(&self, item: usize) -> impl Iterator<Item = Point> {
        let corners = self.items[item].part().indices.as_chunks().0;
        (0..).zip(corners).map(move |(triangle, &corners)| Point {
            item,
            corners,
            triangle,
            ..Point::default()
        })
    }
}

impl Bound {
    /// Every triangle that tessellation makes of an item.
    pub fn tessellated(&self, item: usize) -> Vec<Point> {
        let (mut run, mut points) = (self.start(Chunk::default()), Vec::new());
        for (chunk, count) in Point::chunks(self.scene.triangles(item)) {
            self.reuse(&mut run, chunk);
            self.run(
                &mut run,
                0..self.pass.find(Stage::Evaluation).unwrap_or(0),
                &[],
                MOST_WORK,
                None,
            );
            for (lane, point) in chunk.iter().enumerate().take(count) {
                let [a, b, c, inner] = self.levels(&run, lane);
                points.extend(
                    tessellation::triangles([a, b, c], inner)
                        .into_iter()
                        .map(|in_patch| Point { in_patch, ..*point }),
                );
            }
        }
        points
    }
}

impl Point {
    /// Each with how many of its lanes are not mere padding.
    pub fn chunks(mut points: impl Iterator<Item = Point>) -> impl Iterator<Item = (Chunk, usize)> {
        std::iter::from_fn(move || {
            let (mut chunk, mut count) = ([points.next()?; LANES], 1);
            for (lane, point) in chunk[1..].iter_mut().zip(&mut points) {
                (*lane, count) = (point, count + 1);
            }
            Some((chunk, count))
        })
    }
}

impl Visibility {
    pub fn of(bound: &Bound, views: usize) -> Visibility {
        let (scene, stages) = (&bound.scene, &bound.pass.stages);
        let area = (scene.size[0] * scene.size[1]) as usize;
        let mut seen = Visibility {
            size: scene.size,
            own_size: scene.own_size,
            uses: scene.uses,
            pixels: vec![vec![0; area]; views],
            triangles: Vec::new(),
        };
        let last = stages
            .iter()
            .rposition(|stage| stage.checked.stage != Stage::Fragment)
            .unwrap_or(0);
        let Some(position) = stages[last].position.filter(|_| !scene.items.is_empty()) else {
            return seen;
        };
        let mut depths = vec![vec![1.0_f32; area]; views];
        for item in scene.items.iter().filter(|item| item.instance == 0) {
            if let Some(first) = &item.targets.depths {
                for (at, depth) in (0..).zip(&mut depths[item.view]) {
                    let [x, y] = pixel_in(
                        scene.own_size,
                        [at % scene.size[0], at / scene.size[0]],
                        scene.size,
                    );
                    *depth = 2.0 * first.levels[0].texel(0, x, y).x - 1.0;
                }
            }
        }
        let mut run = bound.start(Chunk::default());
        let clip = |cells: &[Lanes], lane: usize| {
            Vec4::from_array(std::array::from_fn(|axis| cells[axis][lane]))
        };
        for (item, each) in scene.items.iter().enumerate() {
            let mut draw = |placed| {
                seen.draw(
                    placed,
                    each,
                    scene.depth_test.then_some(&mut depths[each.view]),
                )
            };
            if last == 0 {
                let (program, mut placed) = (&stages[0].program, Vec::new());
                for (chunk, count) in Point::chunks(scene.vertices(item)) {
                    bound.reuse(&mut run, chunk);
                    bound.run_vertices(&mut run, MOST_WORK, None);
                    let cells =
                        run.machines[0].value(&program.nodes[program.results[position]], false);
                    placed.extend((0..count).map(|lane| clip(cells, lane)));
                }
                scene.triangles(item).for_each(|point| {
                    draw(Placed {
                        point,
                        clip: point.corners.map(|vertex| placed[vertex as usize]),
                    })
                });
                continue;
            }
            let cells = stages[last].output_cells(position);
            if stages[last].checked.stage == Stage::Evaluation {
                for (chunk, count) in Point::chunks(bound.tessellated(item).into_iter()) {
                    bound.reuse(&mut run, chunk);
                    bound.run(&mut run, 0..last + 1, &[], MOST_WORK, None);
                    for (lane, &point) in chunk.iter().enumerate().take(count) {
                        let clip = run.corners[last]
                            .each_ref()
                            .map(|corner| clip(&corner[cells.clone()], lane));
                        draw(Placed { point, clip });
                    }
                }
                continue;
            }
            for (chunk, count) in Point::chunks(scene.triangles(item)) {
                bound.reuse(&mut run, chunk);
                bound.run(&mut run, 0..last + 1, &[], MOST_WORK, None);
                for (lane, point) in chunk.iter().enumerate().take(count) {
                    for (emitted, triangle) in bound
                        .triangles(&run, last, lane, &[])
                        .into_iter()
                        .enumerate()
                    {
                        let corner = |at: usize| {
                            clip(&run.machines[last].emitted[at].1[cells.clone()], lane)
                        };
                        draw(Placed {
                            point: Point { emitted, ..*point },
                            clip: triangle.map(corner),
                        });
                    }
                }
            }
        }
        seen
    }

    /// `pixel` counts from the bottom left.
    pub fn point(&self, view: usize, pixel: [u32; 2]) -> Option<Point> {
        self.point_in_plane_of(view, pixel, pixel_in(self.own_size, pixel, self.size))
    }

    /// The 2x2 quad that holds a pixel, all in the plane of that pixel's triangle, and the pixel's lane.
    pub fn quad(&self, view: usize, pixel: [u32; 2]) -> Option<([Point; 4], usize)> {
        let [x, y] = pixel_in(self.own_size, pixel, self.size);
        let at = |lane: u32| {
            self.point_in_plane_of(view, pixel, [x & !1 | lane & 1, y & !1 | lane >> 1])
        };
        Some((
            [at(0)?, at(1)?, at(2)?, at(3)?],
            (x % 2 + y % 2 * 2) as usize,
        ))
    }

    /// The first pixel is the frame's, and the second the pass's own.
    fn point_in_plane_of(&self, view: usize, [x, y]: [u32; 2], pixel: [u32; 2]) -> Option<Point> {
        let number = self.pixels[view][(y * self.size[0] + x) as usize].checked_sub(1)?;
        let Placed { point, clip } = &self.triangles[number as usize];
        let corners = corner_matrix(clip);
        let shares = corners.inverse() * centre(pixel, self.own_size);
        let of = |axis: usize| DVec3::from_array(clip.map(|corner| corner[axis].into()));
        Some(Point {
            weights: (shares / shares.element_sum()).as_vec3().into(),
            screen_weights: (shares * of(3)).as_vec3().into(),
            frag_coord: [
                pixel[0] as f32 + 0.5,
                pixel[1] as f32 + 0.5,
                0.5 + 0.5 * shares.dot(of(2)) as f32,
                shares.element_sum() as f32,
            ],
            faces_front: corners.determinant() > 0.0,
            ..*point
        })
    }

    /// Each corner's share of a pixel is found without dividing by w, so nothing needs clipping.
    fn draw(&mut self, placed: Placed, item: &Item, mut depths: Option<&mut Vec<f32>>) {
        let [a, b, c] = placed.clip;
        let span = |axis: usize| {
            let side = self.size[axis] as f32;
            if a.w.min(b.w).min(c.w) <= 0.0 {
                return if a.w.max(b.w).max(c.w) > 0.0 {
                    0..self.size[axis]
                } else {
                    0..0
                };
            }
            let [a, b, c] =
                [a, b, c].map(|corner| (corner[axis] / corner.w + 1.0) * side / 2.0 + 0.5);
            a.min(b).min(c) as u32..(a.max(b).max(c) as u32).min(self.size[axis])
        };
        let (columns, rows) = (span(0), span(1));
        if columns.is_empty() || rows.is_empty() {
            return;
        }
        let (inverse, z) = (
            corner_matrix(&placed.clip).inverse(),
            DVec3::new(a.z.into(), b.z.into(), c.z.into()),
        );
        let (number, mut is_seen) = (self.triangles.len() as u32 + 1, false);
        for y in rows.filter(|y| y / 2 % self.uses == item.used) {
            for x in columns.clone() {
                let (shares, at) = (
                    inverse * centre([x, y], self.size),
                    (y * self.size[0] + x) as usize,
                );
                let depth = shares.dot(z) as f32;
                if shares.cmpge(DVec3::ZERO).all()
                    && depth.abs() <= 1.0
                    && depths.as_ref().is_none_or(|depths| depth < depths[at])
                {
                    depths.iter_mut().for_each(|depths| depths[at] = depth);
                    (self.pixels[item.view][at], is_seen) = (number, true);
                }
            }
        }
        self.triangles.extend(is_seen.then_some(placed));
    }
}

fn corner_matrix(clip: &[Vec4; 3]) -> DMat3 {
    let [a, b, c] =
        clip.map(|corner| DVec3::new(corner.x.into(), corner.y.into(), corner.w.into()));
    DMat3::from_cols(a, b, c)
}

/// In normalised device coordinates, with w = 1.
fn centre(pixel: [u32; 2], size: [u32; 2]) -> DVec3 {
    let along = |axis: usize| (2.0 * f64::from(pixel[axis]) + 1.0) / f64::from(size[axis]) - 1.0;
    DVec3::new(along(0), along(1), 1.0)
}
