//! The `main` that goes around a stage's own: it fills the targets, and signals what is not colour.

use rspirv::dr::Operand;
use rspirv::spirv::{Decoration, ExecutionMode};

use super::globals::{color_name, narrowed_name};
use super::loop_budget::{BLAMED, USED};
use super::workarounds::{gl_in_index, level_index, strip_overflow};
use super::{StageOptions, backdrop, tessellation};
use crate::shader::report::REPORTED;
use crate::shader::spirv::{DataType, Module, Variable};
use crate::shader::{CheckedStage, Stage};
use crate::verdict::limits::{LOOP_BUDGET, TARGETS};

/// The output that transform feedback captures, where a program ends before the fragment stage.
pub const CAPTURED_OUTPUT: &str = "sg_captured";
/// llvmpipe has a limit of its own, shared with neighbours, after which each loop runs once. A last
/// loop of this many passes notices that, even if the compiler moves one pass out of it.
const LAPS: u32 = 4;

/// What an invocation says beside its result, as one float.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Signal {
    None,
    /// The pixel is no part of the drawn area.
    Backdrop,
    /// The loop budget ran out, and the loop of this number is to blame.
    Exhausted(usize),
}

impl From<f32> for Signal {
    fn from(value: f32) -> Signal {
        match value {
            ..0.0 => Signal::Backdrop,
            1.0.. => Signal::Exhausted(value as usize - 1),
            _ => Signal::None,
        }
    }
}

pub(super) struct Entry<'a> {
    stage: &'a CheckedStage,
    options: &'a StageOptions,
    has_loops: bool,
    /// The stage's text has a [`Report`](crate::shader::Report) with a value.
    reports: bool,
    marks_backdrop: bool,
}

/// The parts of the GLSL that is added.
#[derive(Default)]
pub(super) struct Additions {
    /// Before the stage's own code, and after it.
    pub head: String,
    pub tail: String,
    /// In `main`, before the stage's own and after it.
    pub before: String,
    pub after: String,
}

impl Additions {
    /// The whole stage, with a `main` that calls the `sg_main` of `glsl`.
    pub fn around(&self, glsl: &str) -> String {
        let Additions {
            head,
            tail,
            before,
            after,
        } = self;
        format!("{head}{glsl}{tail}void main() {{\n{before}sg_main();\n{after}}}\n")
    }
}

impl<'a> Entry<'a> {
    pub fn new(stage: &'a CheckedStage, options: &'a StageOptions, has_loops: bool) -> Entry<'a> {
        let module = &stage.module;
        let reports = module
            .variables
            .iter()
            .filter_map(|v| v.result_id)
            .any(|id| module.name(id, None) == REPORTED);
        let mut colors = stage.interface.color_outputs().into_iter();
        let marks_backdrop = stage.stage == Stage::Fragment
            && options.purpose.is_picture
            && !reports
            && colors
                .any(|(target, output)| target == 0 && backdrop::may_be_marked(module, output));
        Entry {
            stage,
            options,
            has_loops,
            reports,
            marks_backdrop,
        }
    }

    pub fn has_signals(&self) -> bool {
        let has_room = self.options.purpose.targets < TARGETS;
        self.stage.stage == Stage::Fragment && has_room && (self.has_loops || self.marks_backdrop)
    }

    /// A geometry stage whose value is captured gives one point.
    pub fn set_geometry_layout(&self, module: &mut Module) {
        let Some(geometry) = self.stage.interface.geometry else {
            return;
        };
        let is_captured = self.options.is_last;
        for mode in &mut module.raw.execution_modes {
            match mode.operands[1].unwrap_execution_mode() {
                ExecutionMode::OutputVertices => {
                    let most = if is_captured {
                        1
                    } else {
                        strip_overflow::declared_vertices(geometry)
                    };
                    mode.operands[2] = Operand::LiteralBit32(most);
                }
                ExecutionMode::OutputLineStrip | ExecutionMode::OutputTriangleStrip
                    if is_captured =>
                {
                    mode.operands[1] = Operand::ExecutionMode(ExecutionMode::OutputPoints);
                }
                _ => {}
            }
        }
    }

    /// `glsl` is the stage's own code, as SPIRV-Cross writes it.
    pub fn around(&self, glsl: &str) -> String {
        let mut glsl = glsl.replace("void main()", "void sg_main()");
        let mut added = Additions::default();
        self.narrow_inputs(&mut added);
        if self.has_loops && self.options.is_last {
            let budget = LOOP_BUDGET;
            // A fragment has to stay, to say that its budget is spent.
            glsl = glsl.replace("discard;", &format!("if ({USED} <= {budget}) discard;"));
            // The bound is no constant, or the compiler would unroll the loop.
            added.after += &format!(
                "int laps = 0; while (laps < {LAPS} + ({USED} >> 30)) ++laps;\n\
                 float signal = {USED} > {budget} || laps < {LAPS} ? float({BLAMED} + 1) : 0.0;\n"
            );
        } else {
            added.after += "float signal = 0.0;\n";
        }
        if let Some(geometry) = self.stage.interface.geometry {
            glsl = gl_in_index::by_constants(&glsl, &mut added);
            glsl = strip_overflow::guard_emission(
                &glsl,
                Some(geometry).filter(|_| !self.options.is_last),
                &mut added,
            );
        }
        if self.stage.stage == Stage::Fragment {
            self.fill_targets(&mut added);
        } else if self.stage.stage == Stage::Control {
            let glsl = level_index::by_constants(&glsl, &mut added);
            return tessellation::around_control(
                &glsl,
                added,
                self.options.is_last.then(|| self.captured_value()),
            );
        } else {
            added.before += "gl_Position = vec4(0.0);\n";
            self.capture(&mut added);
        }
        added.around(&glsl)
    }

    fn narrow_inputs(&self, added: &mut Additions) {
        let inputs = self.stage.interface.inputs.iter().zip(&self.options.inputs);
        for (place, (input, received)) in inputs.enumerate() {
            let Some((name, wider)) = received
                .as_ref()
                .and_then(|r| Some((&r.name, r.wider.as_ref()?)))
            else {
                continue;
            };
            let qualifier = |decoration: &Decoration| format!("{decoration:?} ").to_lowercase();
            let qualifiers: String = input.interpolation.iter().map(qualifier).collect();
            added.head += &format!("{qualifiers}in {wider} {name};\n");
            added.before += &format!("{} = {}({name});\n", narrowed_name(place), input.ty);
        }
    }

    fn captured_value(&self) -> &'static str {
        if self.reports {
            REPORTED
        } else {
            "vec4(signal)"
        }
    }

    fn capture(&self, added: &mut Additions) {
        if self.options.is_last {
            let value = self.captured_value();
            let emit = if self.stage.stage == Stage::Geometry {
                "EmitVertex();"
            } else {
                ""
            };
            added.tail += &format!("out vec4 {CAPTURED_OUTPUT};\n");
            added.after += &format!("{CAPTURED_OUTPUT} = {value}; {emit}\n");
        }
    }

    fn fill_targets(&self, added: &mut Additions) {
        let targets = self.options.purpose.targets;
        for target in 0..targets {
            let value = if self.reports && target == 0 {
                REPORTED.to_owned()
            } else {
                self.color(target)
            };
            added.tail += &format!("layout(location = {target}) out vec4 sg_target{target};\n");
            added.after += &format!("sg_target{target} = {value};\n");
        }
        if self.marks_backdrop {
            added.after += "if (signal == 0.0 && sg_target0.a < 0.0) signal = -1.0;\n\
                sg_target0.a = max(sg_target0.a, 0.0);\n";
        }
        if self.has_signals() {
            added.tail += &format!("layout(location = {targets}) out float sg_signal;\n");
            added.after += "sg_signal = signal;\n";
        }
    }

    /// The `vec4` that the stage has for a target.
    fn color(&self, target: u32) -> String {
        let outputs = self.stage.interface.color_outputs();
        let fills = |(first, output): &(u32, &Variable)| {
            (*first..first + output.ty.locations()).contains(&target)
        };
        let Some((first, output)) = outputs.into_iter().find(fills) else {
            return "vec4(0.0)".to_owned();
        };
        let (ty, index) = match &output.ty {
            DataType::Array(element, _) => (&**element, format!("[{}]", target - first)),
            ty => (ty, String::new()),
        };
        let padding = match ty {
            DataType::Numeric(numeric) => {
                [", 0.0, 0.0, 1.0", ", 0.0, 1.0", ", 1.0", ""][numeric.rows as usize - 1]
            }
            _ => "",
        };
        format!("vec4({}{index}{padding})", color_name(output.id))
    }
}
