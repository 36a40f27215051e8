//! Matches each stage's inputs to the outputs before them, so that no driver's own rules decide.

use super::spirv::{DataType, Interface, Variable};
use super::{CheckedStage, Stage, unmangle};
use crate::verdict::{Finding, Kind, nearest};

/// The place among the outputs of the one that `input` reads. Two varyings meet by location if both
/// have one, else by name.
pub fn writer_of(input: &Variable, earlier: &Interface) -> Option<usize> {
    earlier
        .outputs
        .iter()
        .position(|output| match (output.location, input.location) {
            (Some(theirs), Some(ours)) => theirs == ours,
            _ => {
                output.is_block == input.is_block && unmangle(&output.name) == unmangle(&input.name)
            }
        })
}

/// Finds inputs that a stage reads and the one before does not write: drivers quietly read 0.
/// `stages` come in pipeline order.
pub fn check_varyings(stages: &[CheckedStage]) -> Vec<Finding> {
    let mut findings = Vec::new();
    for [earlier, later] in stages.array_windows() {
        for input in later.interface.inputs.iter().filter(|input| input.is_used) {
            let (name, stage) = (&input.name, earlier.stage.name());
            let outputs = &earlier.interface.outputs;
            let (message, help) = match writer_of(input, &earlier.interface).map(|at| &outputs[at])
            {
                Some(output) if fits(output, earlier.stage, input, later.stage) => continue,
                Some(output) => {
                    let (ours, theirs) =
                        (received(input, later.stage), sent(output, earlier.stage));
                    let message = format!(
                        "`{name}` is a {ours} here, but the {stage} stage writes a {theirs}"
                    );
                    (message, None)
                }
                None => (
                    format!("`{name}` is read here, but the {stage} stage does not write it"),
                    Some(unmangle(&advice(input, later.stage, outputs))),
                ),
            };
            findings.push(Finding {
                help,
                ..later.finding_at_name(Kind::Interface, input.line, name, &message)
            });
        }
    }
    findings
}

/// The type of one vertex's share of an input.
pub(super) fn received(input: &Variable, stage: Stage) -> &DataType {
    match &input.ty {
        DataType::Array(element, _) if stage.reads_triangles() && !input.is_patch => element,
        ty => ty,
    }
}

/// The same of an output.
pub(super) fn sent(output: &Variable, stage: Stage) -> &DataType {
    match stage {
        Stage::Control => received(output, stage),
        _ => &output.ty,
    }
}

/// Vulkan lets an input take the first components of a longer output.
fn fits(output: &Variable, writer: Stage, input: &Variable, stage: Stage) -> bool {
    let located = output.location.is_some() && input.location.is_some();
    let is_shorter = matches!(
        (input.ty.float_components(), output.ty.float_components()),
        (Some(read), Some(written)) if read < written
    );
    output.is_patch == input.is_patch
        && sent(output, writer).has_shape_of(received(input, stage), !located)
        || located && is_shorter
}

fn advice(input: &Variable, stage: Stage, outputs: &[Variable]) -> String {
    let written: Vec<_> = outputs.iter().map(|output| output.name.as_str()).collect();
    match (
        input.location,
        nearest(&input.name, written.iter().copied()),
    ) {
        (Some(location), _) => format!("it has no output at location {location}"),
        (_, Some(other)) => format!("did you mean `{other}`?"),
        _ if written.is_empty() => {
            let ty = received(input, stage);
            format!("declare and set it there as `out {ty} {};`", input.name)
        }
        _ => format!("it writes `{}`", written.join("`, `")),
    }
}
