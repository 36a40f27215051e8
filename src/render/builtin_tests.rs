//! Calls every overload of every built-in function of each dialect, from glslang's own lists.

use std::collections::BTreeMap;

use super::Pipeline;
use crate::course::{Course, PLAYGROUND};
use crate::gl::Headless;
use crate::shader::{Rules, SourceFile, Stage, Submission, builtins, validate};
use crate::verdict::Kind;

/// A stage may have 16 samplers.
const CALLS_PER_SHADER: usize = 12;

/// GLSL's name for a type as glslang describes it. None for one that only an extension has.
fn type_name(described: &str) -> Option<String> {
    let words: Vec<_> = described.split_whitespace().collect();
    let base = *words.last()?;
    let prefix = match base {
        "float" => "",
        "int" | "uint" | "bool" | "double" => &base[..1],
        "void" | "atomic_uint" => return Some(base.to_owned()),
        _ => {
            let family = base
                .trim_start_matches(['u'])
                .replacen("isampler", "sampler", 1)
                .replacen("iimage", "image", 1);
            let is_opaque = ["sampler", "image"]
                .iter()
                .any(|start| family.starts_with(start));
            return (is_opaque && !base.contains("External") && base.len() > 7)
                .then(|| base.to_owned());
        }
    };
    let size = |suffix: &str| words.iter().find_map(|word| word.strip_suffix(suffix));
    let matrix = words
        .iter()
        .position(|word| *word == "matrix")
        .map(|at| words[at - 1]);
    let element = match (size("-component"), matrix) {
        (Some(size), _) => format!("{prefix}vec{size}"),
        (_, Some(size)) if size[..1] == size[2..] => format!("{prefix}mat{}", &size[..1]),
        (_, Some(size)) => format!("{prefix}mat{}", size.to_lowercase()),
        _ => base.to_owned(),
    };
    Some(
        element
            + &size("-element")
                .map(|length| format!("[{length}]"))
                .unwrap_or_default(),
    )
}

/// The declarations and the statement for one line of the list, numbered `n`.
fn call(line: &str, n: usize, is_es: bool) -> Option<(String, String)> {
    let (name, rest) = line.split_once(": ")?;
    // glslang makes up every combination of a name's parts, and GLSL has only some.
    if name.contains("Fetch") && !name.starts_with("texelFetch") {
        return None;
    }
    // An extension's function is listed without its parameters, and glslang trips over such a call.
    let vendors = ["EXT", "KHR", "NV", "ARM", "QCOM", "AMD", "INTEL", "ARB"];
    if vendors.iter().any(|vendor| name.ends_with(vendor)) {
        return None;
    }
    // GLSL has no derivatives of doubles.
    if (name.starts_with("dFd") || name.starts_with("fwidth")) && rest.contains("double") {
        return None;
    }
    let (result, parameters) = rest.strip_suffix(')')?.split_once(&format!(" {name}("))?;
    let (mut globals, mut locals, mut arguments) = (String::new(), String::new(), Vec::new());
    for (at, parameter) in parameters
        .split(',')
        .filter(|p| !p.trim().is_empty())
        .enumerate()
    {
        let (ty, variable) = (type_name(parameter)?, format!("a{n}_{at}"));
        let precision = if is_es { "highp" } else { "" };
        arguments.push(match ty.as_str() {
            "atomic_uint" => {
                globals +=
                    &format!("layout(binding = 0) uniform {precision} atomic_uint {variable};\n");
                variable
            }
            _ if ty.contains("image") => {
                let format = if ty.starts_with("ii") {
                    "r32i"
                } else if ty.starts_with('u') {
                    "r32ui"
                } else {
                    "r32f"
                };
                globals += &format!("layout({format}) uniform {precision} {ty} {variable};\n");
                variable
            }
            _ if ty.contains("sampler") => {
                globals += &format!("uniform {precision} {ty} {variable};\n");
                variable
            }
            _ if name.starts_with("interpolateAt") && at == 0 => {
                globals += &format!("in {precision} {ty} {variable};\n");
                variable
            }
            "ivec2[4]" => "ivec2[4](ivec2(1), ivec2(0), ivec2(1), ivec2(0))".to_owned(),
            // Offsets and components must be constants.
            _ if name.starts_with("tex") && ty.starts_with('i') => format!("{ty}(1)"),
            _ => {
                locals += &format!("{ty} {variable} = {ty}(gl_FragCoord.x);");
                variable
            }
        });
    }
    let (call, result) = (
        format!("{name}({})", arguments.join(", ")),
        type_name(result)?,
    );
    let used = if result == "void" {
        call
    } else {
        format!("sum += float({call})")
    };
    Some((globals, format!("{locals} {used};\n")))
}

fn shader(version: &str, calls: &[(String, String)]) -> String {
    let (globals, statements): (String, String) = calls.iter().cloned().unzip();
    let precision = if version == "100" || version.ends_with("es") {
        "precision highp float;"
    } else {
        ""
    };
    let (declared, color) = match version {
        "100" | "110" | "120" => ("varying vec2 uv;", "gl_FragColor"),
        _ => ("in vec2 uv; out vec4 color;", "color"),
    };
    format!(
        "#version {version}\n{precision}\n{declared}\n{globals}void main() {{ float sum = 0.0;\n{statements}{color} = vec4(sum); }}\n"
    )
}

#[test]
fn every_builtin_function_of_each_dialect_compiles_for_the_driver_or_is_refused_by_name() {
    let context = Headless::new().unwrap();
    let exercise = Course::open(None).unwrap().exercise(PLAYGROUND).unwrap();
    let (mut faults, mut refused) = (Vec::new(), Vec::new());
    for version in [
        "100", "110", "120", "150", "300 es", "320 es", "330", "410", "460",
    ] {
        let mut functions: BTreeMap<_, Vec<_>> = BTreeMap::new();
        let list = builtins(&shader(version, &[]), Stage::Fragment);
        // See `has_early_dmat`.
        let has_doubles = matches!(version, "410" | "460");
        for (n, line) in list
            .lines()
            .enumerate()
            .filter(|(_, line)| has_doubles || !line.contains("matrix of double"))
        {
            if let Some(call) = call(
                line.trim_end(),
                n,
                version == "100" || version.ends_with("es"),
            ) {
                functions
                    .entry(line.split(':').next().unwrap())
                    .or_default()
                    .push(call);
            }
        }
        // The list also has what only extensions allow. A call of `texture2D` trips glslang in a core profile.
        let is_valid = |name: &str, calls: &[_]| {
            let is_deprecated = ["1D", "2D", "3D", "Cube"]
                .iter()
                .any(|shape| name.contains(shape));
            let judge = if is_deprecated && matches!(version, "150" | "330" | "410" | "460") {
                "120"
            } else {
                version
            };
            validate(&shader(judge, calls), Stage::Fragment, Rules::OpenGl).is_ok()
        };
        let mut called = 0;
        for (name, mut calls) in functions {
            if !is_valid(name, &calls) {
                calls.retain(|call| is_valid(name, std::slice::from_ref(call)));
            }
            called += calls.len();
            for calls in calls.chunks(CALLS_PER_SHADER) {
                let file = SourceFile::new("a.frag", shader(version, calls));
                let slots = [(exercise.slot(Stage::Fragment), file)].into();
                let findings = match Pipeline::build(
                    &context.gl,
                    &exercise,
                    &Submission {
                        slots,
                        includes: Vec::new(),
                    },
                ) {
                    Ok((lowered, _)) => lowered.warnings,
                    Err(error) => error.into_failure().unwrap().findings,
                };
                match findings
                    .iter()
                    .filter(|finding| finding.kind != Kind::Interface)
                    // They are called although this version has removed them.
                    .find(|finding| {
                        version != "460" || !finding.message.contains("has been removed")
                    }) {
                    Some(refusal)
                        if refusal.message.starts_with(&format!("`{name}`"))
                            && ["no exercise supplies", "extension not requested"]
                                .iter()
                                .any(|why| refusal.message.contains(why)) => {}
                    Some(refusal)
                        if refusal.kind == Kind::Compile
                            && refusal.message.starts_with(&format!("`{name}` is")) =>
                    {
                        refused.push(name.to_owned())
                    }
                    Some(other) => faults.push(format!("{version}, {name}: {other}")),
                    None => {}
                }
            }
        }
        eprintln!("{version}: {called} overloads");
        assert!(called > 200, "{version} has only {called} overloads");
    }
    assert!(faults.is_empty(), "{}", faults.join("\n"));
    let lacking = [
        "image",
        "atomic",
        "memoryBarrier",
        "textureQueryLevels",
        "textureSamples",
        "anyInvocation",
        "allInvocations",
    ];
    refused.retain(|name| !lacking.iter().any(|start| name.starts_with(start)));
    assert_eq!(refused, [""; 0]);
}
