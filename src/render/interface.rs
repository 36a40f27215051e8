//! Finds the uniforms and attributes that a stage uses and the exercise does not supply as declared.

use super::inputs::{Source, UniformInput, goes_by_number};
use crate::course::{Binding, Exercise, TargetRead, Uniform};
use crate::shader::spirv::{UniformLeaf, Variable};
use crate::shader::{CheckedStage, Stage, instead_of, unmangle};
use crate::verdict::{Finding, Kind, nearest};

/// A message, and help.
type Fault = (String, String);

/// `pass` is the number of the stage's pass.
pub(super) fn check(exercise: &Exercise, stage: &CheckedStage, pass: usize) -> Vec<Finding> {
    let mut findings = unfilled_targets(exercise, stage, pass);
    let mut add = |variable: &Variable, name: &str, fault: Option<Fault>| {
        let finding = fault.map(|(message, help)| {
            stage
                .finding_at_name(Kind::Interface, variable.line, name, &message)
                .with_help(help)
        });
        // The elements of an array have one fault between them.
        findings.extend(finding.filter(|new| {
            !findings.iter().any(|old| {
                (old.line, old.column) == (new.line, new.column) && old.line.is_some() || old == new
            })
        }));
    };
    if stage.stage == Stage::Vertex {
        for (_, input) in stage.interface.attributes() {
            add(input, &input.name, attribute(exercise, input));
        }
    }
    for (variable, leaf, source) in uniform_reads(exercise, stage) {
        match variable.binding.filter(|_| goes_by_number(exercise, stage)) {
            Some(number) => add(
                variable,
                &variable.name,
                binding(exercise, variable, number),
            ),
            // A push constant has no binding, and no exercise can supply one.
            None if variable.has_default
                || variable.is_block && goes_by_number(exercise, stage) => {}
            None => add(
                variable,
                leaf.member(),
                uniform(exercise, pass, &leaf, &source),
            ),
        }
    }
    findings.sort_by_key(|finding| finding.line);
    findings
}

/// Reads of a target that this pass or a later one fills.
pub(super) fn unfilled_targets(
    exercise: &Exercise,
    stage: &CheckedStage,
    pass: usize,
) -> Vec<Finding> {
    let finding = |(variable, leaf, source): (&Variable, UniformLeaf, Source)| {
        let Source::Named(name) = source else {
            return None;
        };
        let declared = exercise.uniform_of(Some(&exercise.passes[pass]), &name)?;
        let set = exercise.passes[pass]
            .set
            .get(&name)
            .and_then(|setting| declared.with(setting).ok());
        let Uniform::Target(TargetRead {
            name: target,
            is_previous: false,
            ..
        }) = set.as_ref().unwrap_or(declared)
        else {
            return None;
        };
        let writer = match exercise.passes[pass].target(target).is_some() {
            true => "it writes itself",
            false => "only a later pass writes",
        };
        let message = format!(
            "pass {} reads the target `{target}`, which {writer}",
            pass + 1
        );
        let finding =
            stage.finding_at_name(Kind::Interface, variable.line, leaf.member(), &message);
        let help = "a pass can read only the targets of those before it, and any as `previous`, from the frame before";
        exercise
            .writer_of(target)
            .is_none_or(|writer| writer >= pass)
            .then(|| finding.with_help(help))
    };
    uniform_reads(exercise, stage).filter_map(finding).collect()
}

/// A stage that does not take triangles links, and then the driver refuses to draw.
pub(super) fn wrong_primitives(stages: &[CheckedStage]) -> impl Iterator<Item = Finding> {
    let evaluates = stages.iter().any(|stage| stage.stage == Stage::Evaluation);
    let finding = move |stage: &CheckedStage| {
        let interface = &stage.interface;
        if stage.stage == Stage::Control && !evaluates {
            return Some(
                Finding::new(
                    Kind::Interface,
                    "a control stage needs an evaluation stage after it",
                )
                .in_file(&stage.name),
            );
        }
        let input = interface
            .geometry
            .map(|geometry| geometry.input)
            .filter(|input| *input != "triangles")?;
        let message =
            format!("the geometry stage takes `{input}`, and the exercise draws triangles");
        Some(
            stage
                .finding_at_name(Kind::Interface, 0, input, &message)
                .with_help("write `layout(triangles) in;`"),
        )
    };
    stages.iter().filter_map(finding)
}

fn uniform_reads<'s>(
    exercise: &Exercise,
    stage: &'s CheckedStage,
) -> impl Iterator<Item = (&'s Variable, UniformLeaf, Source)> {
    let uniforms = stage
        .interface
        .uniforms
        .iter()
        .enumerate()
        .filter(|(_, uniform)| uniform.is_used);
    uniforms.flat_map(move |(place, variable)| {
        let leaves = stage
            .module
            .uniform_leaves(variable)
            .into_iter()
            .filter(|leaf| leaf.is_used);
        leaves.map(move |leaf| {
            let source = UniformInput::new(exercise, stage, place, &leaf).source;
            (variable, leaf, source)
        })
    })
}

fn uniform(exercise: &Exercise, pass: usize, leaf: &UniformLeaf, source: &Source) -> Option<Fault> {
    let (name, ty) = (unmangle(&leaf.name), leaf.ty.to_string());
    if let Source::Named(supplied) = source {
        let types = match exercise.uniform_of(Some(&exercise.passes[pass]), supplied)? {
            // Only a depth can be compared with.
            colors @ Uniform::Target(target)
                if exercise.passes.iter().all(|pass| {
                    pass.depth
                        .as_ref()
                        .is_none_or(|depth| depth.name != target.name)
                }) =>
            {
                &colors.types()[..1]
            }
            other => other.types(),
        };
        let message = format!(
            "the uniform `{name}` is declared as a {ty}, and the exercise supplies a {}",
            types[0]
        );
        return (!types.contains(&ty.as_str()))
            .then(|| (message, format!("write `uniform {} {supplied};`", types[0])));
    }
    if exercise.is_playground() {
        let own =
            "give it a value where it is declared, or use one of Shadertoy's, such as `iTime`"
                .to_owned();
        return Some((
            format!("nothing supplies the uniform `{name}`, so it reads as zero"),
            instead_of(&name).unwrap_or(own),
        ));
    }
    let fitting = exercise
        .uniforms
        .iter()
        .filter(|(_, uniform)| uniform.types().contains(&ty.as_str()));
    let fitting: Vec<_> = fitting.map(|(name, _)| name.as_str()).collect();
    let all: Vec<_> = exercise.uniforms.keys().map(String::as_str).collect();
    Some((
        format!("the exercise does not supply the uniform `{name}`, so it reads as zero"),
        suggestion(
            &unmangle(leaf.member()),
            if fitting.is_empty() { &all } else { &fitting },
        ),
    ))
}

fn attribute(exercise: &Exercise, input: &Variable) -> Option<Fault> {
    let name = unmangle(&input.name);
    let supplied: Vec<_> = exercise.attributes.keys().map(String::as_str).collect();
    let message =
        format!("the exercise does not supply the attribute `{name}`, so it reads as zero");
    exercise
        .stream(&name, input.location)
        .is_none()
        .then(|| (message, suggestion(&name, &supplied)))
}

/// Under Vulkan's rules, where numbers count and names do not.
fn binding(exercise: &Exercise, variable: &Variable, (set, number): (u32, u32)) -> Option<Fault> {
    let supplied = exercise.bindings.get(&number).filter(|_| set == 0);
    if supplied.map(Binding::is_block) == Some(variable.is_block) {
        return None;
    }
    let describe = |(number, binding): (&u32, &Binding)| {
        let members: Vec<_> = binding
            .members
            .iter()
            .map(|m| format!("{} {}", m.ty, m.name))
            .collect();
        format!("{number}: {}", members.join(", "))
    };
    let all: Vec<_> = exercise.bindings.iter().map(describe).collect();
    let kind = if variable.is_block {
        "block"
    } else {
        "sampler"
    };
    let message = format!(
        "the exercise supplies no {kind} at set {set}, binding {number}, so it reads as zero"
    );
    Some((message, format!("set 0 has {}", all.join("; "))))
}

fn suggestion(name: &str, supplied: &[&str]) -> String {
    match nearest(name, supplied.iter().copied()) {
        Some(other) => format!("did you mean `{other}`?"),
        None if supplied.is_empty() => "give it a value where it is declared".to_owned(),
        None => format!("it supplies `{}`", supplied.join("`, `")),
    }
}
