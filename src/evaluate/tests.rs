//! Holds the evaluator against the driver.

use std::rc::Rc;

use super::{Bound, Chunk, LANES, Pass, Resources, Scene, Visibility};
use crate::course::{Course, Exercise, PLAYGROUND};
use crate::gl::Headless;
use crate::render::{History, Pipeline, Renderer, pixel_in, read_stages};
use crate::shader::{SourceFile, Stage, Submission};

const SIDE: u32 = 48;
const MOST_WORK: u64 = 1 << 22;

fn small(exercise: &Exercise) -> Exercise {
    let mut exercise = exercise.clone();
    exercise.size = SIDE;
    exercise
}

/// Of the pixels of the first view where the evaluator has a number, the share that the driver
/// draws otherwise. Where GLSL leaves a result undefined, the evaluator gives NaN.
fn disagreement(
    renderer: &mut Renderer,
    exercise: &Exercise,
    work: &Submission,
    resources: &Rc<Resources>,
) -> f64 {
    let setups = &exercise.setups(1)[..1];
    let (_, pipeline) = Pipeline::build(&renderer.gl, exercise, work).unwrap();
    let mut history = History::default();
    renderer
        .draw_within_budget(&mut history, exercise, &pipeline, &setups[0], [SIDE; 2])
        .unwrap();
    let drawn = history.latest[exercise.last_student_pass()].read(0);
    let scene = Scene::new(
        renderer,
        exercise,
        work,
        &[exercise.last_student_pass()],
        setups,
        [SIDE; 2],
        resources.clone(),
    )
    .unwrap();
    let pass = Pass::new(
        exercise,
        &read_stages(exercise, scene.pass, work, "").unwrap(),
    )
    .unwrap();
    let bound = Bound::new(Rc::new(pass), Rc::new(scene)).unwrap();
    let (seen, last) = (Visibility::of(&bound, 1), bound.pass.stages.len() - 1);
    let (program, mut run) = (
        &bound.pass.stages[last].program,
        bound.start(Chunk::default()),
    );
    let (mut compared, mut differing) = (0, 0);
    for index in (0..SIDE * SIDE).step_by(7) {
        let pixel = [index % SIDE, index / SIDE];
        let Some((quad, lane)) = seen.quad(0, pixel) else {
            continue;
        };
        bound.reuse(
            &mut run,
            std::array::from_fn::<_, LANES, _>(|lane| quad[lane % 4]),
        );
        assert!(bound.run(&mut run, 0..last + 1, &[], MOST_WORK, None));
        let output = run.machines[last].value(&program.nodes[program.results[0]], false);
        let color = &output[..output.len().min(3)];
        if run.machines[last].discarded >> lane & 1 == 0
            && color.iter().all(|channel| channel[lane].is_finite())
        {
            let [x, y] = pixel_in(drawn.size, pixel, [SIDE; 2]);
            let mut pairs = color
                .iter()
                .zip(drawn.values[(y * drawn.size[0] + x) as usize]);
            let is_off = pairs.any(|(ours, theirs)| {
                (ours[lane] - theirs).abs() > 3.0 / 255.0 * theirs.abs().max(1.0)
            });
            (compared, differing) = (compared + 1, differing + u32::from(is_off));
        }
    }
    // One pixel along an edge may fall either way.
    f64::from(differing.saturating_sub(1)) / f64::from(compared.max(1))
}

#[test]
fn it_agrees_with_the_driver_on_every_answer_to_the_odd_exercises() {
    agrees_on_every_other_exercise(0);
}

#[test]
fn it_agrees_with_the_driver_on_every_answer_to_the_even_exercises() {
    agrees_on_every_other_exercise(1);
}

fn agrees_on_every_other_exercise(first: usize) {
    let context = Headless::new().unwrap();
    let (mut renderer, mut faults) = (Renderer::new(&context.gl).unwrap(), Vec::new());
    for exercise in Course::open(None)
        .unwrap()
        .exercises()
        .unwrap()
        .into_iter()
        .skip(first)
        .step_by(2)
    {
        let (exercise, resources) = (small(&exercise), Rc::default());
        let mut answers = exercise.rewrites().unwrap();
        answers.push(("solution".to_owned(), exercise.solution().unwrap()));
        answers.push(("starter".to_owned(), exercise.starter().unwrap()));
        let variants = exercise.variants.iter().enumerate();
        answers.extend(
            variants.map(|(index, variant)| {
                (variant.name.clone(), exercise.variant(&[index]).unwrap())
            }),
        );
        for (name, work) in answers {
            let share = disagreement(&mut renderer, &exercise, &work, &resources);
            faults.extend((share > 0.1).then(|| format!("{}/{name}: {share:.3}", exercise.name)));
        }
    }
    assert_eq!(faults, [""; 0]);
}

/// A `vec3` that is defined everywhere, and that varies smoothly or in large patches.
fn expression(random: &mut fastrand::Rng, depth: u32) -> String {
    const LEAVES: [&str; 5] = [
        "p",
        "p.zxy",
        "sum",
        "vec3(0.3, -0.7, 1.1)",
        "table[int(gl_FragCoord.x) % 3]",
    ];
    const FORMS: [&str; 20] = [
        "(# + #)",
        "(# - #)",
        "(# * #)",
        "(# / (1.5 + abs(#)))",
        "sin(#)",
        "cross(#, #)",
        "mix(#, #, 0.3)",
        "clamp(#, -0.5, 0.8)",
        "vec3(dot(#, #), length(#), 0.25)",
        "normalize(abs(#) + 0.1)",
        "pow(abs(#) + 0.1, vec3(1.3))",
        "smoothstep(-1.0, 1.0, #)",
        "(mat3(#, #, #) * #)",
        "(# * transpose(mat3(#, p, #)))",
        "reflect(#, normalize(p + 2.0))",
        "(p.x > 0.4 ? # : #)",
        "atan(#, abs(#) + 0.5)",
        "helper(#, sum.y)",
        "vec3(ivec3(gl_FragCoord.xyx) >> 3 & 1) * #",
        "max(#, #).yzx",
    ];
    if depth == 0 {
        return LEAVES[random.usize(..LEAVES.len())].to_owned();
    }
    let mut parts = FORMS[random.usize(..FORMS.len())].split('#');
    let first = parts.next().unwrap().to_owned();
    parts.fold(first, |text, part| {
        text + &expression(random, depth - 1) + part
    })
}

#[test]
fn it_agrees_with_the_driver_on_random_shaders() {
    const STATEMENTS: [&str; 5] = [
        "sum = sin(#);",
        "for (int i = 0; i < 5; i++) { if (p.y * 5.0 < float(i)) break; if (i == 1) continue; sum = sin(#); }",
        "switch (int(p.x * 3.0)) { case 0: sum.x = 0.5; case 1: sum = sin(#); break; default: sum.zy = p.xy; }",
        "table[int(p.y * 2.9)] = sin(#);",
        "{ int n = 0; do { sum = 0.5 * sin(#); } while (++n < int(p.x * 4.0)); }",
    ];
    let context = Headless::new().unwrap();
    let mut renderer = Renderer::new(&context.gl).unwrap();
    let exercise = small(&Course::open(None).unwrap().exercise(PLAYGROUND).unwrap());
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut statement = |_| {
            STATEMENTS[random.usize(..STATEMENTS.len())].replace('#', &expression(&mut random, 2))
        };
        let body: String = (0..4).map(&mut statement).collect();
        let text = format!(
            "#version 330 core
            out vec4 color;
            vec3 helper(vec3 a, float b) {{ for (int i = 0; i < 3; i++) {{ if (gl_FragCoord.y < 16.0 * float(i)) return a; a.x += b; }} return -a; }}
            void main() {{
                vec3 p = vec3(gl_FragCoord.xy / {SIDE}.0, 0.6), sum = p.yzx, table[3] = vec3[](p, -p, p * p);
                {body}
                color = vec4(sum + table[1], 1.0);
            }}"
        );
        let slots = [(
            exercise.slot(Stage::Fragment),
            SourceFile::new("a.frag", &*text),
        )]
        .into();
        let work = Submission {
            slots,
            includes: Vec::new(),
        };
        assert_eq!(
            disagreement(&mut renderer, &exercise, &work, &Rc::default()),
            0.0,
            "seed {seed}: {text}"
        );
    }
}
