//! Marks by steps: what wrong work earns, and the checklist that says why.

use serde_json::Value;

use crate::samples::*;
use crate::spirv::{Stage, compile, spot_light};
use crate::support::{Sandbox, edited, findings, line_of, repository_text};

const SUM: &str = "vec4(0.1 + diffuse + shine, 1.0)";
/// Each is in another step.
const SLIPS: [(&str, &str); 3] = [
    ("64.0", "46.0"),
    ("-0.15 *", "-0.4 *"),
    ("0.1 + diffuse", "0.25 + diffuse"),
];

fn points(verdict: &Value) -> f64 {
    verdict["points"].as_f64().unwrap()
}

fn states(verdict: &Value) -> Vec<&str> {
    let steps = verdict["steps"].as_array().unwrap().iter();
    steps.map(|step| step["state"].as_str().unwrap()).collect()
}

fn with_slips(slips: &[(&str, &str)]) -> String {
    slips
        .iter()
        .fold(LIGHT.to_owned(), |text, (find, replace)| {
            edited(&text, find, replace)
        })
}

#[test]
fn a_right_answer_has_every_step() {
    assert_eq!(states(&check_light(LIGHT)), ["right"; 4]);
}

#[test]
fn each_fault_gets_its_step_and_line_and_mending_one_raises_the_mark() {
    let verdicts = [3, 2, 1].map(|count| check_light(with_slips(&SLIPS[..count])));
    let all = &verdicts[0];
    assert_eq!(
        states(all),
        ["right", "slipped", "slipped", "slipped"],
        "{all:#}"
    );
    let steps = all["steps"].as_array().unwrap();
    let lines: Vec<_> = steps[1..]
        .iter()
        .map(|step| step["line"].as_u64().unwrap())
        .collect();
    assert_eq!(lines, SLIPS.map(|(find, _)| line_of(LIGHT, find)));
    assert!((steps.iter().map(points).sum::<f64>() - points(all)).abs() < 1e-9);
    let [three, two, one] = verdicts.each_ref().map(points);
    assert!(
        4.0 <= three && three < two && two < one && one < 9.0,
        "{three} {two} {one}"
    );
    assert!(verdicts.iter().all(|verdict| verdict["review"] == false));
}

#[test]
fn a_wrong_term_earns_more_than_none_and_that_more_than_a_constant() {
    let wrong = check_light(with_slips(&SLIPS[..1]));
    let none = check_light(edited(LIGHT, "pow(max(dot(n, h), 0.0), 64.0)", "0.0"));
    let constant = check_light(edited(
        LIGHT,
        "void main() {",
        "void main() { outColor = vec4(0.4); }\nvoid unused() {",
    ));
    assert_eq!(states(&none), ["right", "missing", "right", "right"]);
    assert!(points(&wrong) > points(&none) && points(&none) > 5.0 && points(&constant) <= 1.0);
}

#[test]
fn a_black_picture_earns_nothing_from_the_mistakes_that_draw_one() {
    for (exercise, file, color) in [
        ("spot-light", "spot.frag", "vec3(uv, 0.5)"),
        ("self-shadow", "shadow.frag", "diff, 1.0"),
    ] {
        let starter = repository_text(&format!("exercises/{exercise}/starter/{file}"));
        let black = edited(
            &starter,
            color,
            if color.contains("diff") {
                "0.0, 0.0, 0.0, 1.0"
            } else {
                "vec3(0.0)"
            },
        );
        let mut files = vec![(file, black)];
        files.extend((exercise == "spot-light").then(|| ("spot.vert", spot_light().0)));
        let verdict = Sandbox::new().check(exercise, &files);
        assert_eq!(points(&verdict), 0.0, "{verdict:#}");
    }
}

#[test]
fn an_answer_that_is_thrown_away_earns_at_most_half() {
    let verdict = check_light(edited(
        LIGHT,
        &format!("outColor = {SUM}"),
        &format!("vec4 lit = {SUM}; outColor = vec4(n, 1.0)"),
    ));
    assert!(
        points(&verdict) > 0.0 && points(&verdict) <= 5.0,
        "{verdict:#}"
    );
}

#[test]
fn several_known_mistakes_are_named_at_their_lines() {
    let source = with_slips(&[
        ("normalize(normal)", "normal"),
        ("diffuse + shine", "diffuse + fade * shine"),
    ]);
    let verdict = check_light(&source);
    let lines: Vec<_> = findings(&verdict, "mistake")
        .iter()
        .map(|finding| finding["line"].as_u64())
        .collect();
    assert_eq!(
        lines,
        ["vec3 n =", "fade * shine"].map(|text| Some(line_of(&source, text))),
        "{verdict:#}"
    );
}

#[test]
fn the_checklist_is_printed_and_exported_and_lines_can_be_kept_back() {
    let sandbox = Sandbox::new();
    sandbox.write("class/sample-1/light.frag", with_slips(&SLIPS[..1]));
    let place = format!("light.frag:{}", line_of(LIGHT, "64.0"));
    sandbox
        .run("check light-falloff class/sample-1/light.frag")
        .exits(1)
        .says("The highlight")
        .says("slipped at")
        .says(&place);
    let grade = |out: &str, flags: &str| {
        sandbox
            .run(&format!(
                "grade class --exercise light-falloff --seed 1 --out {out} {flags}"
            ))
            .exits(0);
        assert!(
            sandbox
                .read(&format!("{out}/index.html"))
                .contains("Step by step")
        );
        let grades = sandbox.read(&format!("{out}/grades.csv"));
        let (marks, page) = grades.trim_end().rsplit_once(',').unwrap();
        (sandbox.read(&format!("{out}/{page}")), marks.to_owned())
    };
    let (open, exam) = (
        grade("open", "--suspects"),
        grade("exam", "--suspects=false --sanitize-all=false"),
    );
    assert!(open.0.contains(&place) && !exam.0.contains(&place) && exam.0.contains("slipped"));
    assert_eq!(open.1, exam.1);
}

#[test]
fn a_damaged_binary_gets_a_verdict() {
    let (vertex, fragment) = spot_light();
    let wrong = edited(&fragment, "diffuse + specular", "diffuse - specular");
    let (vertex, whole) = (
        compile(&vertex, Stage::Vertex),
        compile(&wrong, Stage::Fragment),
    );
    let (sandbox, mut random) = (Sandbox::new(), fastrand::Rng::with_seed(1));
    const COUNT: usize = 60;
    for student in 0..COUNT {
        // Small changes in the functions, which come last, are the likeliest to pass for valid.
        let (mut bytes, words) = (whole.clone(), whole.len() / 4);
        bytes[4 * random.usize(words * 2 / 3..words)] ^= 1 << random.u32(..3);
        sandbox.write(&format!("class/sample-{student}/a.frag.spv"), bytes);
        sandbox.write(&format!("class/sample-{student}/a.vert.spv"), &vertex);
    }
    sandbox
        .run("grade class --exercise spot-light --seed 1 --out marks")
        .exits(0);
    let marks = sandbox.read("marks/grades.csv");
    assert_eq!(marks.lines().count(), COUNT + 1);
    assert!(
        marks.contains("compile-error") && marks.contains("fail"),
        "{marks}"
    );
}

#[test]
fn work_that_takes_another_way_is_an_attempt_though_nothing_in_it_is_right() {
    let looped = "float f(vec3 p) {
        float nearest = 1e9;
        for (int arm = 0; arm < 3; arm++) {
            vec3 local = rotateY(iTime / 2.0 + 7.0 * float(arm)) * p;
            local.y += sin(iTime - local.z * 1.5);
            nearest = min(nearest, cylinderSDF(local, 4.0, 0.5));
        }
        return nearest;
    }";
    let spelled_out = "float f(vec3 p) {
        float a = 0.5 * iTime;
        float across = cos(a) * p.x + sin(a) * p.z, along = cos(a) * p.z + sin(a) * p.x;
        return max(length(vec2(across, p.y)) - 0.5, abs(along - 2.0));
    }";
    for (exercise, source) in [("sdf-union", looped), ("sdf-cylinder", spelled_out)] {
        let sandbox = Sandbox::new();
        sandbox.write("work.glsl", source);
        let verdict = sandbox
            .run(&format!("check {exercise} work.glsl --json"))
            .json();
        assert!(points(&verdict) >= 3.5, "{verdict:#}");
    }
}

#[test]
fn work_that_calls_refract_is_marked_by_steps() {
    let verdict = check_light(edited(
        LIGHT,
        "0.1 + diffuse",
        "0.1 + 0.3 * refract(vec3(diffuse), vec3(0.0, 1.0, 0.0), 0.9) + diffuse",
    ));
    assert!(
        points(&verdict) > 5.0 && !states(&verdict).is_empty(),
        "{verdict:#}"
    );
}

#[test]
fn a_starters_fault_that_is_still_there_earns_nothing_whatever_else_has_changed() {
    let sandbox = Sandbox::new();
    let kept = ("vec4(xyz, w)", "vec4(w * xyz, w)");
    for other in [
        ("normalize(turned)", "normalize(normalize(turned))"),
        ("vec3(0.1)", "vec3(0.3)"),
    ] {
        let verdict = sandbox.check_edited("debug-lighting", "", &[kept, other]);
        assert_eq!(verdict["points"], 0.0);
    }
    sandbox
        .run("probe debug-lighting --starter")
        .says("goes wrong, at debug.vert:29: normalInView = (NaN");
}

#[test]
fn a_finished_vertex_stage_earns_its_steps_and_none_of_the_next_stages() {
    let vertex = crate::support::repository_text("exercises/first-shader/solution/first.vert");
    let verdict = Sandbox::new().check("first-shader", &[("first.vert", vertex)]);
    assert_eq!(states(&verdict), ["right", "slipped", "missing", "missing"]);
}

#[test]
fn a_slip_that_draws_the_starters_picture_costs_one_slip() {
    let slip = (
        "0.5 * vPositionFromLight.xyz / vPositionFromLight.w + 0.5",
        "vPositionFromLight.xyz / vPositionFromLight.w",
    );
    let verdict = Sandbox::new().check_edited("shadow-map", "", &[slip]);
    assert_eq!(states(&verdict), ["right", "slipped", "right", "right"]);
}

#[test]
fn a_step_that_is_left_out_is_not_charged_to_those_that_are_written_another_way() {
    let sandbox = Sandbox::new();
    let folded = [
        (
            "float falloff = exp(-FALLOFF_RATE * length(toLight));",
            "float spread = exp(FALLOFF_RATE * length(toLight));",
        ),
        ("float highlight = ", "// "),
        ("falloff * diffuse + highlight", "diffuse / spread"),
    ];
    let verdict = sandbox.check_edited("light-falloff", "", &folded);
    assert_eq!(states(&verdict), ["right", "missing", "right", "right"]);

    let no_phase = [
        ("float g = anisotropy;", ""),
        ("float phase = ", "float phase = 1.0; // "),
    ];
    let verdict = sandbox.check_edited("volume-clouds", "", &no_phase);
    assert_eq!(states(&verdict)[1..], ["right", "right"]);
}

#[test]
fn a_vector_may_be_worked_out_a_component_at_a_time() {
    let edits = [
        (
            "vec2 spread = diffusion * laplacian;",
            "float a = here.x + diffusion.x * laplacian.x, b = here.y + diffusion.y * laplacian.y;",
        ),
        ("here + spread", "vec2(a, b)"),
        ("here.x * here.y * here.y", "here.x * here.y"),
        ("(kill + feed)", "kill"),
    ];
    let verdict = Sandbox::new().check_edited("reaction-diffusion", "", &edits);
    assert_eq!(states(&verdict)[..2], ["right", "slipped"]);
}

#[test]
fn a_slip_that_is_repeated_costs_little_more_than_once() {
    let sandbox = Sandbox::new();
    let once = sandbox.check_edited("light-falloff", "", &[("normalize(normal)", "normal")]);
    let edits = [
        ("vec3 n = normalize(normal);", ""),
        ("dot(n, l)", "dot(normal, l)"),
        ("dot(n, h)", "dot(normal, h)"),
    ];
    let twice = sandbox.check_edited("light-falloff", "", &edits);
    assert!(
        (0.0..0.5).contains(&(points(&once) - points(&twice))),
        "{twice}"
    );
}

#[test]
fn a_known_mistake_on_the_way_to_a_value_does_not_make_its_step_missing() {
    let check = |name: &str| {
        Sandbox::new()
            .run(&format!("check sdf-union --variant {name} --json"))
            .json()
    };
    assert_eq!(states(&check("wrong-axis")), ["slipped", "right"]);
    assert_eq!(states(&check("second-straight")), ["slipped", "right"]);
    assert_eq!(states(&check("second-only")), ["right", "missing"]);
}
