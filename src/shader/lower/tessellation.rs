//! What the two stages of tessellation need around them, above all to have their values captured.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{ExecutionMode, Op};

use super::CAPTURED_OUTPUT;
use super::entry::Additions;
use crate::shader::CheckedStage;
use crate::shader::spirv::Module;

/// A control stage's output for [`relay`].
const RELAYED: &str = "sg_relayed";

/// Has an evaluation stage run once for each vertex that it places, and hand on points.
pub(super) fn give_points(module: &mut Module) {
    let operands = vec![
        Operand::IdRef(module.entry_point()),
        Operand::ExecutionMode(ExecutionMode::PointMode),
    ];
    module
        .raw
        .execution_modes
        .push(Instruction::new(Op::ExecutionMode, None, None, operands));
}

/// The whole control stage. `glsl` ends with `sg_main`, and `captured` is a value to hand to [`relay`].
pub(super) fn around_control(glsl: &str, mut added: Additions, captured: Option<&str>) -> String {
    // A level that is never written is 0 on every driver, and so drops the patch.
    added.before += &format!(
        "gl_out[gl_InvocationID].gl_Position = vec4(0.0);\n{}barrier();\n",
        levels("0.0")
    );
    if let Some(value) = captured {
        added.head += &format!("out vec4 {RELAYED}[];\n");
        added.after += &format!(
            "{RELAYED}[gl_InvocationID] = {value};\nbarrier();\n{}",
            levels("1.0")
        );
        added.after += "gl_TessLevelOuter[0] = float(gl_out.length());\n";
    }
    let Some((functions, body)) = glsl
        .split_once("void sg_main()")
        .filter(|(_, body)| body.contains("barrier();"))
    else {
        return added.around(glsl);
    };
    // `barrier` may stand only in `main`, so the stage's own code is put inside ours.
    let body = body.trim().trim_start_matches('{').trim_end_matches('}');
    if body.contains("return;") {
        added.after = added.after.replace("barrier();", "");
    }
    let Additions {
        head,
        tail,
        before,
        after,
    } = added;
    let body = body.replace("return;", &format!("{{\n{after}return;\n}}"));
    format!("{head}{functions}{tail}void main() {{\n{before}{body}{after}}}\n")
}

/// An evaluation stage that gives one line for each invocation of a control stage, with its value at both ends.
pub(super) fn relay(control: &CheckedStage) -> String {
    let vertices = control.interface.patch_vertices.unwrap_or(1);
    format!(
        "layout(isolines) in;\nin vec4 {RELAYED}[];\nout vec4 {CAPTURED_OUTPUT};\n\
         void main() {{ {CAPTURED_OUTPUT} = {RELAYED}[int(gl_TessCoord.y * {vertices}.0 + 0.5)]; gl_Position = vec4(0.0); }}\n"
    )
}

fn levels(value: &str) -> String {
    let outer = (0..4).map(|at| format!("gl_TessLevelOuter[{at}] = {value};\n"));
    outer
        .chain((0..2).map(|at| format!("gl_TessLevelInner[{at}] = {value};\n")))
        .collect()
}
