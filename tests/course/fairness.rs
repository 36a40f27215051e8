//! Every exercise is complete, grades fairly, draws the same twice, and survives packing.

use crate::support::{Sandbox, repository, repository_text};

fn names() -> Vec<String> {
    let list = Sandbox::new().run("list --json").exits(0).json();
    let name = |exercise: &serde_json::Value| exercise["name"].as_str().unwrap().to_owned();
    list.as_array().unwrap().iter().map(name).collect()
}

fn files(folder: &str) -> Vec<std::path::PathBuf> {
    let entries = walkdir::WalkDir::new(folder)
        .into_iter()
        .map(Result::unwrap);
    entries
        .filter(|entry| entry.file_type().is_file())
        .map(|entry| entry.into_path())
        .collect()
}

#[test]
fn every_exercise_has_its_teaching_material() {
    assert_eq!(names().len(), 37);
    for name in names() {
        let manifest: toml::Table = repository_text(&format!("exercises/{name}/exercise.toml"))
            .parse()
            .unwrap();
        let variants = manifest["variant"].as_array().unwrap();
        let is_mistake = |variant: &&toml::Value| variant.get("feedback").is_some();
        assert!(variants.iter().filter(is_mistake).count() >= 5, "{name}");
        assert_eq!(manifest["hints"].as_array().unwrap().len(), 3, "{name}");
        assert!(
            repository(&format!("exercises/{name}/rewrites"))
                .read_dir()
                .unwrap()
                .count()
                >= 3,
            "{name}"
        );

        let lesson = repository_text(&format!("exercises/{name}/README.md"));
        assert!(lesson.contains("(goal.png)"), "{name}");
        for event in pulldown_cmark::Parser::new(&lesson) {
            if let pulldown_cmark::Event::Start(pulldown_cmark::Tag::Image { dest_url, .. }) = event
            {
                assert!(
                    repository(&format!("exercises/{name}/{dest_url}")).is_file(),
                    "{name}: {dest_url}"
                );
            }
        }
    }
}

#[test]
fn the_audit_of_the_quicker_techniques_passes_under_three_seeds() {
    Sandbox::new()
        .run("audit light-falloff gs-extrude --seeds 3")
        .exits(0)
        .says("2 of 2");
}

/// Their audits take longer than those of all the others together, and are left to scripts/prove.
/// Other tests grade their rewrites, hold their solutions to the oracles, and draw their mistakes.
const SLOW: [&str; 8] = [
    "bump-mapping",
    "horizon-ssao",
    "reaction-diffusion",
    "relief-mapping",
    "screen-space-reflections",
    "self-shadow",
    "soft-shadows",
    "volume-clouds",
];

fn audit_every_other_exercise(first: usize) {
    let quick = names()
        .into_iter()
        .filter(|name| !SLOW.contains(&name.as_str()));
    let half: Vec<_> = quick.skip(first).step_by(2).collect();
    let audits = Sandbox::new()
        .run(&format!("audit --seeds 1 --json {}", half.join(" ")))
        .exits(0)
        .json();
    assert_eq!(audits.as_array().unwrap().len(), half.len());
}

#[test]
fn the_audit_of_the_odd_exercises_passes() {
    audit_every_other_exercise(0);
}

#[test]
fn the_audit_of_the_even_exercises_passes() {
    audit_every_other_exercise(1);
}

#[test]
fn shooting_everything_twice_gives_the_same_bytes() {
    let sandbox = Sandbox::new();
    let first = sandbox
        .run("shot --all --size 200x150 --out one")
        .exits(0)
        .out;
    sandbox.run("shot --all --size 200x150 --out two").exits(0);
    assert!(first.lines().count() > 3 * 37 && first.contains("contact-sheet.png"));
    for path in first.lines() {
        let bytes = |path: &str| std::fs::read(sandbox.path(path)).unwrap();
        assert!(
            bytes(path) == bytes(&path.replacen("one", "two", 1)),
            "{path}"
        );
    }
}

/// One of each kind of pipeline. scripts/prove packs and audits the whole course.
#[test]
fn a_pack_is_small_and_passes_each_solution_and_holds_no_line_of_it() {
    let sandbox = Sandbox::new();
    let chosen = [
        "blinn-phong",
        "spot-light",
        "lovr-phong",
        "sdf-cylinder",
        "gs-explode",
        "shadow-map",
        "image-based-lighting",
        "tessellated-sphere",
    ];
    sandbox
        .run(&format!("pack --out pack {}", chosen.join(" ")))
        .exits(0)
        .says("reveals the answer to");
    sandbox.run("audit tessellated-sphere --pack pack").exits(0);
    for name in chosen {
        let solution = files(&format!("exercises/{name}/solution"));
        let mut check = sandbox.command(&format!("check {name} --course pack"));
        check.args(
            solution
                .iter()
                .map(|path| std::path::absolute(path).unwrap()),
        );
        crate::support::Run::of(&mut check).exits(0);

        let text = |paths: Vec<std::path::PathBuf>| -> String {
            paths
                .iter()
                .filter_map(|path| std::fs::read_to_string(path).ok())
                .collect()
        };
        let mut packed = files(sandbox.path("pack").join(name).to_str().unwrap());
        let bytes: u64 = packed
            .iter()
            .map(|path| path.metadata().unwrap().len())
            .sum();
        assert!(bytes < 1_000_000, "{name}: {bytes}");
        // A given stage shares its declarations with the stage that follows it.
        packed.retain(|path| !path.to_string_lossy().contains("/given/"));
        let (packed, public) = (
            text(packed),
            text(files(&format!("exercises/{name}/starter"))),
        );
        let public = public + &repository_text(&format!("exercises/{name}/README.md"));
        for line in text(solution)
            .lines()
            .map(str::trim)
            .filter(|line| !public.contains(line))
        {
            assert!(!packed.contains(line), "{name}: {line}");
        }
    }
}
