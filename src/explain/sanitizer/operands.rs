//! Tests the operands of each node: domains, indices, texels, inputs, and the count of vertices.

use super::rules::{RULES, Rule};
use super::watcher::{Fault, Faults};
use crate::evaluate::{
    Cells, Function, LANES, Machine, Mask, Node, Operation, PassStage, Shape, VariableKind, int,
    lanes_of,
};
use crate::shader::Stage;

const COUNT_ALL_STRIPS: &str =
    "max_vertices counts all the vertices of one invocation, over all its strips";

pub(super) struct Operands<'p> {
    stage: &'p PassStage,
    /// For each node.
    rules: Vec<Vec<&'static Rule>>,
    emitted: [u32; LANES],
}

pub(super) fn lanes_where(mask: Mask, holds: impl Fn(usize) -> bool) -> Mask {
    lanes_of(mask)
        .filter(|lane| holds(*lane))
        .fold(0, |lanes, lane| lanes | 1 << lane)
}

impl<'p> Operands<'p> {
    pub fn new(stage: &'p PassStage) -> Operands<'p> {
        let rules = |node: &Node| {
            RULES
                .iter()
                .filter(|rule| {
                    node.function()
                        .is_some_and(|function| rule.functions.contains(&function))
                })
                .collect()
        };
        Operands {
            stage,
            rules: stage.program.nodes.iter().map(rules).collect(),
            emitted: [0; LANES],
        }
    }

    pub fn see(&mut self, at: usize, machine: &Machine, mask: Mask, faults: &mut Faults) {
        let (program, node) = (&*self.stage.program, &self.stage.program.nodes[at]);
        if at == 0 {
            self.emitted = [0; LANES];
        }
        // An operand of one component stands for any number of them.
        let value = |cells: Cells, component: u32, lane: usize| {
            machine.cells[(cells.start + component.min(cells.len - 1)) as usize][lane]
        };
        let fault = |word: &str, message: String, help| Fault {
            line: node.line,
            word: word.to_owned(),
            key: format!("{:?} {} {help}", node.origin, node.line),
            message,
            help,
        };
        for (number, rule) in self.rules[at].iter().enumerate() {
            let operands = |component, lane| {
                [0, 1, 2].map(|which| {
                    node.arguments
                        .get(which)
                        .map_or(0.0, |cells| value(*cells, component, lane))
                })
            };
            let undefined = |lane| {
                (0..node.result.len)
                    .map(|component| operands(component, lane))
                    .find(|&[a, b, c]| (rule.test)(a, b, c))
            };
            faults.add(
                (at, number),
                lanes_where(mask, |lane| undefined(lane).is_some()),
                |lane| {
                    let name = node.function().map_or("", Function::name);
                    let mut message = rule.message.replace("$f", name);
                    for (hole, operand) in ["$a", "$b", "$c"]
                        .into_iter()
                        .zip(undefined(lane).unwrap_or_default())
                    {
                        let is_float = program.nodes[node.sources[0]].shape.is_float();
                        message = message.replace(
                            hole,
                            &if is_float {
                                shown(operand)
                            } else {
                                int(operand).to_string()
                            },
                        );
                    }
                    fault(name, message, rule.help)
                },
            );
        }
        match &node.operation {
            Operation::Apply(Function::Normalize) => {
                let is_zero = |lane| {
                    (0..node.result.len)
                        .map(|component| value(node.arguments[0], component, lane).powi(2))
                        .sum::<f32>()
                        == 0.0
                };
                let message = "normalize is given a vector of length zero, which has no direction";
                faults.add((at, 0), lanes_where(mask, is_zero), |_| {
                    fault(
                        "normalize",
                        message.to_owned(),
                        "probe its operand, and follow that back to where it becomes zero",
                    )
                });
            }
            Operation::Load(place) | Operation::Store(place) => {
                let variable = &program.variables[place.variable];
                let indices = &node.arguments[node.arguments.len() - place.indices.len()..];
                for (&(_, places), cells) in place.indices.iter().zip(indices) {
                    let index = |lane| int(value(*cells, 0, lane));
                    faults.add(
                        (at, 0),
                        lanes_where(mask, |lane| !(0..places as i32).contains(&index(lane))),
                        |lane| {
                            let message = format!(
                                "the index {} is out of range: the places are 0 to {}",
                                index(lane),
                                places - 1
                            );
                            fault(
                                &variable.name,
                                message,
                                "check where the index starts and stops",
                            )
                        },
                    );
                }
                if variable.kind == VariableKind::Input
                    && node.shape == Shape::FLOAT
                    && self.stage.checked.stage != Stage::Vertex
                {
                    let is_nan = |lane| {
                        (0..node.result.len)
                            .any(|component| value(node.result, component, lane).is_nan())
                    };
                    faults.add((at, 1), lanes_where(mask, is_nan), |_| {
                        let message = format!("the input `{}` arrives as NaN", variable.name);
                        Fault {
                            line: variable.line,
                            key: message.clone(),
                            ..fault(
                                &variable.name,
                                message,
                                "the cause is in the stage that writes it",
                            )
                        }
                    });
                }
            }
            Operation::Fetch => {
                let is_outside = |lane| machine.fetched(node, lane).1.is_none();
                faults.add((at, 0), lanes_where(mask, is_outside), |lane| {
                    let [x, y, _] = machine.fetched(node, lane).0;
                    fault(
                        "texelFetch",
                        format!("the texel ({x}, {y}) is out of range for texelFetch"),
                        "unlike texture, texelFetch has no rule for the outside",
                    )
                });
            }
            Operation::Emit => {
                let most = self
                    .stage
                    .checked
                    .interface
                    .geometry
                    .map_or(0, |geometry| geometry.max_vertices);
                lanes_of(mask).for_each(|lane| self.emitted[lane] += 1);
                let over = lanes_where(mask, |lane| self.emitted[lane] > most);
                faults.add((at, 0), over, |_| {
                    let message = format!(
                        "more vertices are emitted than the {most} that max_vertices allows"
                    );
                    Fault {
                        key: message.clone(),
                        ..fault("EmitVertex", message, COUNT_ALL_STRIPS)
                    }
                });
            }
            _ => {}
        }
    }
}

/// Three digits, unless that would hide how far from a whole number an operand is.
fn shown(operand: f32) -> String {
    let short: f32 = format!("{operand:.2e}").parse().unwrap_or(operand);
    let value = if short.fract() == 0.0 { operand } else { short };
    if value != 0.0 && !(1e-4..1e7).contains(&value.abs()) {
        format!("{value:.2e}")
    } else {
        (value + 0.0).to_string()
    }
}
