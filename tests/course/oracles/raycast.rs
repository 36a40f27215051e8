//! Finds the nearest triangle behind a place on the screen.

use glam::{DMat3, DVec2, DVec3};

use super::camera::{Camera, FAR, NEAR};
use super::compare::{Painter, Shade};
use super::mesh::{self, Part, Triangle, Vertex};
use super::scene::{Instance, Scene, Space};

/// The side of a bin in pixels.
const BIN: f64 = 4.0;

/// A scene's triangles, sorted into the bins of the screen that each may cover.
pub struct Caster<'a> {
    scene: &'a Scene<'a>,
    faces: Vec<Face<'a>>,
    bins: Vec<Vec<usize>>,
}

/// What a ray finds. `triangle` and `vertex` are in model space.
pub struct Hit<'a> {
    pub scene: &'a Scene<'a>,
    pub instance: &'a Instance,
    pub part: &'a Part,
    pub triangle: Triangle,
    pub vertex: Vertex,
}

struct Face<'a> {
    instance: &'a Instance,
    part: &'a Part,
    triangle: Triangle,
    /// Writes a view-space ray as a sum of the corners. The ray hits where no weight is negative,
    /// and the weights add up to one over the depth.
    weights_from_view: DMat3,
}

impl<'a> Caster<'a> {
    pub fn new(scene: &'a Scene) -> Caster<'a> {
        Caster::reshaped(scene, |_, triangle| vec![triangle])
    }

    /// `reshape` stands for a vertex or geometry stage that changes triangles in model space.
    pub fn reshaped(
        scene: &'a Scene,
        reshape: impl Fn(&Instance, Triangle) -> Vec<Triangle>,
    ) -> Caster<'a> {
        let mut caster = Caster {
            scene,
            faces: Vec::new(),
            bins: vec![Vec::new(); bins_per_side(&scene.camera).pow(2)],
        };
        for instance in &scene.instances {
            let view_from_model = instance.model_to(Space::View);
            for part in &instance.parts {
                for triangle in part.triangles.iter().flat_map(|&t| reshape(instance, t)) {
                    let [a, b, c] = triangle.map(|v| view_from_model.transform_point3(v.position));
                    let face = Face {
                        instance,
                        part,
                        triangle,
                        weights_from_view: DMat3::from_cols(a, b, c).inverse(),
                    };
                    caster.add(face, [a, b, c]);
                }
            }
        }
        caster
    }

    pub fn cast(&self, place: DVec2) -> Option<Hit<'a>> {
        let camera = &self.scene.camera;
        let ray = camera.view_ray(place);
        let [column, row] = bin(camera, place);
        let (mut nearest, mut least_depth) = (None, FAR);
        for &index in &self.bins[row * bins_per_side(camera) + column] {
            let face = &self.faces[index];
            let weights = face.weights_from_view * ray;
            let depth = weights.element_sum().recip();
            if weights.min_element() >= 0.0 && (NEAR..least_depth).contains(&depth) {
                (nearest, least_depth) = (Some((face, weights * depth)), depth);
            }
        }
        nearest.map(|(face, weights)| Hit {
            scene: self.scene,
            instance: face.instance,
            part: face.part,
            triangle: face.triangle,
            vertex: mesh::interpolate(&face.triangle, weights),
        })
    }

    /// The picture in which `shade` stands for the fragment stage.
    pub fn painter<S: Into<Shade> + 'a>(self, shade: impl Fn(&Hit) -> S + 'a) -> Painter<'a> {
        let background = Shade::Backdrop(self.scene.exercise.background);
        Box::new(move |place| {
            self.cast(place)
                .map_or(background, |hit| shade(&hit).into())
        })
    }

    fn add(&mut self, face: Face<'a>, corners: [DVec3; 3]) {
        let camera = &self.scene.camera;
        let (low, high) = screen_bounds(camera, corners);
        if high.min_element() < 0.0 || low.max_element() > camera.size {
            return;
        }
        let ([left, bottom], [right, top]) = (bin(camera, low), bin(camera, high));
        for row in bottom..=top {
            for column in left..=right {
                self.bins[row * bins_per_side(camera) + column].push(self.faces.len());
            }
        }
        self.faces.push(face);
    }
}

impl Hit<'_> {
    pub fn position(&self, space: Space) -> DVec3 {
        self.instance
            .model_to(space)
            .transform_point3(self.vertex.position)
    }

    /// The unit normal.
    pub fn normal(&self, space: Space) -> DVec3 {
        (self.instance.normals_to(space) * self.vertex.normal).normalize()
    }

    /// The unit direction to the eye.
    pub fn to_eye(&self, space: Space) -> DVec3 {
        (self.instance.eye(space) - self.position(space)).normalize()
    }

    /// The whole way to the point that a uniform gives.
    pub fn way_to(&self, uniform: &str, space: Space) -> DVec3 {
        self.instance.placed(uniform, space) - self.position(space)
    }

    /// The direction that a uniform gives, made unit.
    pub fn direction(&self, uniform: &str, space: Space) -> DVec3 {
        self.instance.placed(uniform, space).normalize()
    }
}

/// The box around the part of a view-space triangle that lies beyond the near plane.
fn screen_bounds(camera: &Camera, [a, b, c]: [DVec3; 3]) -> (DVec2, DVec2) {
    let is_beyond = |point: &DVec3| point.z <= -NEAR;
    let edges = [(a, b), (b, c), (c, a)].into_iter();
    let cut = edges.filter(|(from, to)| is_beyond(from) != is_beyond(to));
    let cuts = cut.map(|(from, to)| from.lerp(to, (-NEAR - from.z) / (to.z - from.z)));
    let outline = [a, b, c].into_iter().filter(is_beyond).chain(cuts);
    let empty = (DVec2::INFINITY, DVec2::NEG_INFINITY);
    let places = outline.map(|point| camera.project(point));
    places.fold(empty, |(low, high), place| {
        (low.min(place), high.max(place))
    })
}

fn bins_per_side(camera: &Camera) -> usize {
    (camera.size / BIN) as usize + 1
}

fn bin(camera: &Camera, place: DVec2) -> [usize; 2] {
    place
        .to_array()
        .map(|along| (along.clamp(0.0, camera.size) / BIN) as usize)
}
