//! Stages that are linked apart draw what a linked pair draws.

use std::path::Path;
use std::sync::Arc;

use super::{LoweredPasses, Pipeline, Renderer};
use crate::course::{Course, Exercise};
use crate::files;
use crate::gl::{Headless, Program};
use crate::shader::{Slot, SourceFile, Stage, Submission};

const VERTEX: &str = "#version 330 core
    uniform mat4 toClip;
    in vec4 sPos; in vec3 sNormal;
    out vec3 position; out vec3 normal;
    void main() { position = sPos.xyz; normal = sNormal; gl_Position = toClip * sPos; }";

/// One that gives the vertex stage, and asks for the fragment stage.
fn exercise_in(folder: &Path) -> Arc<Exercise> {
    let course = "format = 1
        title = 'Pairs'
        chapter = [{ title = 'Pairs', exercises = ['pair'] }]";
    let manifest = "title = 'Pair'
        pass = [{ vertex = 'given.vert', fragment = 'starter/a.frag' }]
        attributes = { sPos = 'position', sNormal = 'normal' }
        uniforms = { toClip = 'clip_from_model' }
        object = [{ name = 'pebble', mesh = 'assets/meshes/pebble.obj' }]
        view = [{ name = 'front', points = 1, eye = [0.5, 1, 4] }]";
    let fragment = "out vec4 color; void main() { color = vec4(1.0); }";
    for (name, text) in [
        ("course.toml", course),
        ("pair/exercise.toml", manifest),
        ("pair/given.vert", VERTEX),
        ("pair/starter/a.frag", fragment),
        ("pair/solution/a.frag", fragment),
    ] {
        files::write(&folder.join(name), text.as_bytes()).unwrap();
    }
    let course = Course::open(Some(folder)).unwrap();
    course.exercise("pair").unwrap()
}

fn with_fragment(declarations: &str, color: &str) -> Submission {
    let text = format!(
        "#version 330 core\n{declarations}\nout vec4 color;\nvoid main() {{ color = vec4({color}, 1.0); }}"
    );
    Submission {
        slots: [(
            Slot {
                pass: 0,
                stage: Stage::Fragment,
                part: 0,
            },
            SourceFile::new("a.frag", &*text),
        )]
        .into(),
        includes: Vec::new(),
    }
}

#[test]
fn stages_linked_apart_draw_what_a_pair_draws() {
    let context = Headless::new().unwrap();
    let mut renderer = Renderer::new(&context.gl).unwrap();
    let folder = tempfile::tempdir().unwrap();
    let exercise = exercise_in(folder.path());
    let submissions = [
        with_fragment("in vec3 normal; in vec3 position;", "normal + position"),
        with_fragment("flat in vec3 normal;", "normal"),
        with_fragment("noperspective centroid in vec3 position;", "position"),
        with_fragment("uniform mat4 toClip;", "toClip[3].xyz"),
        with_fragment("", "gl_FragCoord.zzz"),
        with_fragment("uniform mat3 toClip;", "toClip[0]"),
        with_fragment("uniform Block { mat4 toClip; };", "toClip[0].xyz"),
        with_fragment("in vec3 unwritten;", "0.0, 0.0, 0.0"),
    ];
    for (number, submission) in submissions.iter().enumerate() {
        let apart = LoweredPasses::of(&exercise, submission).unwrap();
        let mut together = apart.clone();
        let [vertex, fragment] = together.passes[0]
            .program
            .glsl
            .separable
            .take()
            .expect("a plain pair");
        assert!(Program::separable(&context.gl, &vertex, &fragment).is_some());
        let pipelines = [apart, together].map(|p| Pipeline::new(&context.gl, &p).unwrap());
        for setup in exercise.setups(1) {
            let [apart, together] = pipelines.each_ref().map(|pipeline| {
                let picture = renderer.picture(&exercise, pipeline, &setup, [96; 2]);
                picture.unwrap().color.values
            });
            let errors = apart.as_flattened().iter().zip(together.as_flattened());
            assert!(apart.iter().any(|pixel| pixel[3] == 1.0));
            assert!(
                errors.into_iter().all(|(a, b)| (a - b).abs() < 1e-4),
                "{number}"
            );
        }
    }
}

#[test]
fn a_students_own_vertex_stage_is_linked_with_its_fragment_stage() {
    let folder = tempfile::tempdir().unwrap();
    let exercise = exercise_in(folder.path());
    let mut own = exercise.solution().unwrap();
    own.slots.insert(
        exercise.slot(Stage::Vertex),
        SourceFile::new("own.vert", VERTEX),
    );
    let lowered = LoweredPasses::of(&exercise, &own).unwrap();
    assert_eq!(lowered.passes[0].program.glsl.separable, None);
}
