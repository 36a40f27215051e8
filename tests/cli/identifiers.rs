//! A seeded property: any legal identifier, in any declarator list or inner scope, leaves a verdict alone.

use std::collections::BTreeSet;

use serde_json::Value;

use crate::support::{Sandbox, repository};

/// Legal as the name of a local in every version, and special somewhere else: in layouts, to Vulkan,
/// to a host, to SPIRV-Cross, or to this program.
const ANYWHERE: &str = "set binding location push_constant constant_id main mainImage max_vertices points triangles \
    std140 triangle_strip noise1 ftransform texture2D textureCube shadow2D packHalf2x16 dFdxFine imageLoad \
    subpassLoad sampler texture3D _12 param m0 laps signal sg_used sg_main sg_report sg_color sg_pixel sg_k_x \
    sg_vertex_out0 sg_control kernel self";
/// Each is legal below the version that took it.
const TAKEN_LATER: [(u32, &str); 4] = [
    (130, "flat uint round"),
    (400, "sample patch precise fma"),
    (420, "coherent readonly"),
    (430, "buffer"),
];
const TYPES: [&str; 5] = ["float", "int", "vec2", "vec3", "vec4"];

/// Words, and each other character by itself.
fn pieces(text: &str) -> Vec<&str> {
    let is_word = |c: &u8| c.is_ascii_alphanumeric() || *c == b'_' || !c.is_ascii();
    let runs = text.as_bytes().chunk_by(|a, b| is_word(a) && is_word(b));
    runs.map(|run| std::str::from_utf8(run).unwrap()).collect()
}

/// Renames some locals, and declares more names in a list and in an inner scope. A file without
/// `#version` has the `unstated` one.
fn renamed(source: &str, unstated: u32, random: &mut fastrand::Rng) -> String {
    let code: Vec<_> = source
        .lines()
        .map(|line| line.split("//").next().unwrap())
        .collect();
    let code = code.join("\n");
    let version = code
        .split("#version ")
        .nth(1)
        .map_or(unstated, |rest| rest[..3].parse().unwrap());
    let later = TAKEN_LATER
        .iter()
        .filter(|(since, _)| version < *since)
        .map(|(_, names)| *names);
    let mut words = pieces(&code);
    let mut names: Vec<_> = later
        .chain([ANYWHERE])
        .flat_map(str::split_whitespace)
        .collect();
    // These are types to Vulkan.
    names.retain(|name| {
        version < 450 && !code.contains("binding")
            || !name.starts_with("texture") && *name != "sampler"
    });
    // GLSL ES 1.00 reserves this.
    names.retain(|name| version != 100 || *name != "flat");
    let unused: Vec<_> = names
        .iter()
        .copied()
        .filter(|name| !words.contains(name))
        .collect();
    random.shuffle(&mut names);

    let (mut depth, mut locals, mut globals, mut body) = (0, BTreeSet::new(), BTreeSet::new(), 0);
    for (at, word) in words.iter().enumerate() {
        depth += i32::from(*word == "{") - i32::from(*word == "}");
        if depth == 0 || at > 0 && words[at - 1] == "." {
            globals.insert(*word);
        } else if at > 1
            && TYPES.contains(&words[at - 2])
            && words[at - 1] == " "
            && words[at + 1..].starts_with(&[" ", "="])
        {
            locals.insert(*word);
        }
        if *word == "{"
            && depth == 1
            && words[..at].iter().rfind(|word| !word.trim().is_empty()) == Some(&")")
        {
            body = at;
        }
    }
    let mut fresh = names.iter().filter(|name| unused.contains(name));
    for (old, new) in locals.difference(&globals).zip(&mut fresh) {
        words
            .iter_mut()
            .filter(|word| *word == old)
            .for_each(|word| *word = new);
    }
    let [a, b, c] = [0, 1, 2].map(|at| names[names.len() - 1 - at]);
    let scope = format!("{{ {{ float {a} = 1.0, {b} = ({a} = 2.0), {c}[2]; {c}[0] = {b}; }}");
    words[body] = &scope;
    words.concat()
}

#[test]
fn renaming_a_rewrite_never_changes_its_verdict() {
    let (sandbox, mut random, mut count) = (Sandbox::new(), fastrand::Rng::with_seed(1), 0);
    let files = walkdir::WalkDir::new(repository("exercises")).sort_by_file_name();
    for file in files
        .into_iter()
        .map(Result::unwrap)
        .filter(|entry| entry.depth() == 4)
    {
        let parts: Vec<_> = file
            .path()
            .iter()
            .rev()
            .take(4)
            .map(|part| part.to_str().unwrap())
            .collect();
        if let [name, label, "rewrites", exercise] = parts[..] {
            let source = std::fs::read_to_string(file.path()).unwrap();
            sandbox.write(
                &format!("class/{label}/{exercise}/{name}"),
                renamed(
                    &source,
                    if exercise == "tessellated-sphere" {
                        410
                    } else {
                        330
                    },
                    &mut random,
                ),
            );
            count += 1;
        }
    }
    sandbox.run("grade class --out marks --seed 0").exits(0);
    let results: Vec<Value> = serde_json::from_str(&sandbox.read("marks/results.json")).unwrap();
    let graded: Vec<_> = results
        .iter()
        .filter(|result| result["verdict"] != "missing")
        .collect();
    assert!(
        count >= graded.len() && graded.len() >= 104,
        "{count} files, {} results",
        graded.len()
    );
    for result in graded {
        let mut findings = result["findings"].as_array().unwrap().iter();
        assert!(
            result["verdict"] == "pass" && findings.all(|f| f["kind"] == "intake"),
            "{result:#}"
        );
    }
}
