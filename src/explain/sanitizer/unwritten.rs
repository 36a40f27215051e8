//! Follows, cell by cell, what has not been written yet, until it is used or handed on.
//!
//! Copying part of a vector is no use of the rest, and the compiler reads both sides of a plain `?:`.

use super::operands::lanes_where;
use super::watcher::{Fault, Faults};
use crate::evaluate::{
    Cells, Function, Machine, Mask, Node, Operation, PassStage, Place, Program, VariableKind,
    lanes_of,
};
use crate::shader::{Stage, lexer};

const SET_BEFORE_EACH_EMIT: &str =
    "EmitVertex leaves every output undefined, so set each of them before each call";
const START_WITH_A_VALUE: &str =
    "a variable does not start at zero on every GPU, so give it a value first";
/// Those of a node's operands come before.
const FIRST_NUMBER: usize = 4;

pub(super) struct Unwritten<'p> {
    stage: &'p PassStage,
    /// For each cell, the lanes where it holds nothing, and the node that first read that.
    lanes: Vec<Mask>,
    readers: Vec<Option<usize>>,
    /// For each output, the components that something reads after this stage.
    needed: Vec<Vec<u32>>,
}

impl<'p> Unwritten<'p> {
    pub fn new(stage: &'p PassStage, next: Option<&PassStage>, targets: u32) -> Unwritten<'p> {
        let colors = stage.checked.interface.color_outputs();
        let is_color = |variable: usize| {
            colors.iter().any(|(first, color)| {
                *first < targets && color.id == stage.program.variables[variable].id
            })
        };
        let needed = |(output, (variable, cells)): (usize, &(usize, Cells))| match next {
            None => (0..cells.len.min(3))
                .filter(|_| is_color(*variable))
                .collect(),
            Some(next) => {
                let varying = next
                    .varyings
                    .iter()
                    .find(|varying| varying.output == output);
                match varying {
                    Some(varying) => components_read(&next.program, varying.variable, cells.len),
                    None if stage.position == Some(output)
                        && next.checked.stage == Stage::Fragment =>
                    {
                        (0..4).collect()
                    }
                    None => Vec::new(),
                }
            }
        };
        let cells = stage.program.cells as usize;
        Unwritten {
            stage,
            lanes: vec![0; cells],
            readers: vec![None; cells],
            needed: stage
                .program
                .outputs
                .iter()
                .enumerate()
                .map(needed)
                .collect(),
        }
    }

    pub fn see(&mut self, at: usize, machine: &Machine, mask: Mask, faults: &mut Faults) {
        let program = &*self.stage.program;
        let node = &program.nodes[at];
        let is_shared = |place: &Place| {
            self.stage.checked.stage == Stage::Control
                && program.variables[place.variable].kind == VariableKind::Output
        };
        match &node.operation {
            // Another invocation of the patch may have written it.
            Operation::Clear(place) if is_shared(place) => {}
            Operation::Clear(place) => place
                .cells
                .range()
                .for_each(|cell| self.set(cell, mask, Mask::MAX, None)),
            Operation::Load(place) => {
                for (start, lanes) in starts(machine, place, &node.arguments, mask) {
                    for (to, from) in node.result.range().zip(start..) {
                        self.set(to, lanes, self.lanes[from], self.readers[from].or(Some(at)));
                    }
                }
                if let Some(output) = program
                    .results
                    .iter()
                    .position(|result| *result == at)
                    .filter(|_| self.stage.checked.stage != Stage::Geometry)
                {
                    self.hand_on(at, output, node.result, mask, faults);
                }
            }
            Operation::Store(place) => {
                let value = node.arguments[0];
                let is_students = self.is_declared(place);
                let is_read = |cell: usize| {
                    self.readers[cell].is_some_and(|reader| {
                        program.nodes[reader].line == node.line && self.is_named(reader)
                    })
                };
                let wholly = value
                    .range()
                    .fold(mask, |lanes, cell| lanes & self.lanes[cell]);
                let reported = if is_students && wholly != 0 && is_read(value.start as usize) {
                    wholly
                } else {
                    0
                };
                self.report(value.start as usize, reported, faults);
                for (start, lanes) in starts(machine, place, &node.arguments[1..], mask) {
                    for (to, from) in (start..).zip(value.range()) {
                        self.set(to, lanes, self.lanes[from] & !reported, None);
                    }
                }
            }
            Operation::Pick(picks) => {
                for (to, (argument, component)) in node.result.range().zip(picks) {
                    let from = (node.arguments[*argument].start + component) as usize;
                    self.set(to, mask, self.lanes[from], self.readers[from]);
                }
            }
            Operation::Apply(Function::Select) => {
                for (component, to) in (0..).zip(node.result.range()) {
                    let [test, a, b] = [0, 1, 2].map(|which| {
                        (node.arguments[which].start
                            + u32::min(component, node.arguments[which].len - 1))
                            as usize
                    });
                    let taken = lanes_where(mask, |lane| machine.cells[test][lane] != 0.0);
                    let reader = self.readers[if self.lanes[a] & taken != 0 { a } else { b }];
                    self.set(
                        to,
                        mask,
                        self.lanes[a] & taken | self.lanes[b] & !taken,
                        reader,
                    );
                }
            }
            Operation::Emit => {
                for (output, (_, cells)) in program.outputs.iter().enumerate() {
                    self.hand_on(at, output, node.arguments[output], mask, faults);
                    cells
                        .range()
                        .for_each(|cell| self.set(cell, mask, Mask::MAX, None));
                }
            }
            _ => {
                for cell in node.arguments.iter().flat_map(|cells| cells.range()) {
                    self.report(cell, mask & self.lanes[cell], faults);
                }
            }
        }
    }

    #[inline]
    fn set(&mut self, cell: usize, mask: Mask, unwritten: Mask, reader: Option<usize>) {
        self.lanes[cell] = self.lanes[cell] & !mask | unwritten & mask;
        self.readers[cell] = reader;
    }

    /// Whether a load is of a name that its line has. The compiler also copies an `out` argument back.
    fn is_named(&self, load: usize) -> bool {
        let place = self.stage.program.nodes[load].place();
        place.is_some_and(|place| self.is_declared(place))
    }

    /// Whether a place lies in a local, a global or an output of the shader's own.
    fn is_declared(&self, place: &Place) -> bool {
        matches!(
            self.stage.program.variables[place.variable].kind,
            VariableKind::Local | VariableKind::Global | VariableKind::Output
        )
    }

    #[inline]
    fn report(&self, cell: usize, lanes: Mask, faults: &mut Faults) {
        let program = &self.stage.program;
        let Some(reader) = self.readers[cell].filter(|_| lanes != 0) else {
            return;
        };
        let Some(place) = program.nodes[reader].place() else {
            return;
        };
        let (variable, line) = (
            &program.variables[place.variable],
            program.nodes[reader].line,
        );
        faults.add((reader, FIRST_NUMBER), lanes, |_| {
            let part = if place.cells.len < variable.cells.len {
                part_in(self.stage.checked.line(line), &variable.name)
            } else {
                ""
            };
            let message = match variable.kind {
                VariableKind::Result => {
                    format!("`{}` ends without returning a value", variable.name)
                }
                _ => format!("`{}{part}` is read before it is written", variable.name),
            };
            Fault {
                line,
                word: variable.name.clone(),
                key: format!("{} {}", variable.id, variable.name),
                message,
                help: START_WITH_A_VALUE,
            }
        });
    }

    /// `value` is what an output holds when the stage ends, or emits a vertex.
    fn hand_on(&self, at: usize, output: usize, value: Cells, mask: Mask, faults: &mut Faults) {
        let (program, needed) = (&self.stage.program, &self.needed[output]);
        let lacking = |component: &u32| mask & self.lanes[(value.start + component) as usize];
        let lanes = needed.iter().map(lacking).fold(0, |a, b| a | b);
        faults.add((at, FIRST_NUMBER + 1 + output), lanes, |lane| {
            let variable = &program.variables[program.outputs[output].0];
            let lacks: Vec<_> = needed
                .iter()
                .filter(|component| lacking(component) >> lane & 1 == 1)
                .collect();
            let letters = lacks
                .iter()
                .filter_map(|component| "xyzw".chars().nth(**component as usize));
            let name = match lacks.len() < needed.len() && value.len <= 4 {
                true => format!("{}.{}", variable.name, String::from_iter(letters)),
                false => variable.name.clone(),
            };
            let key = format!("output {output}");
            if program.nodes[at].operation == Operation::Emit {
                let message = format!("the output `{name}` is not written for this vertex");
                return Fault {
                    line: program.nodes[at].line,
                    word: "EmitVertex".to_owned(),
                    key,
                    message,
                    help: SET_BEFORE_EACH_EMIT,
                };
            }
            let main = || {
                self.stage
                    .checked
                    .text
                    .split('\n')
                    .position(|line| {
                        crate::shader::lexer::tokens(line)
                            .iter()
                            .any(|token| token.text == "main")
                    })
                    .map_or(0, |at| at as u32 + 1)
            };
            let has_line = variable.line > 0
                && !variable.name.starts_with("gl_")
                && (variable.line as usize) <= self.stage.checked.origins.len();
            let message =
                format!("the output `{name}` is read after this stage, but is not written");
            Fault {
                line: if has_line { variable.line } else { main() },
                word: variable.name.clone(),
                key,
                message,
                help: "write it on every path through the shader",
            }
        });
    }
}

/// Where a place is, with the lanes that have it there.
fn starts<'a>(
    machine: &'a Machine,
    place: &'a Place,
    indices: &'a [Cells],
    mask: Mask,
) -> impl Iterator<Item = (usize, Mask)> + 'a {
    let is_fixed = place.indices.is_empty();
    let each = lanes_of(mask).map(|lane| (machine.locate(place, indices, lane), 1 << lane));
    let each = (!is_fixed).then_some(each).into_iter().flatten();
    is_fixed
        .then_some((place.cells.start as usize, mask))
        .into_iter()
        .chain(each)
}

/// Those of an input of `len` components that a program reads, at any vertex.
fn components_read(program: &Program, variable: usize, len: u32) -> Vec<u32> {
    let (start, mut read) = (program.variables[variable].cells.start, Vec::new());
    for (at, load) in program.nodes.iter().enumerate() {
        let Some(place) = load
            .place()
            .filter(|place| place.variable == variable && load.result.len > 0)
        else {
            continue;
        };
        let components = |user: &Node| match &user.operation {
            Operation::Pick(picks) => picks
                .iter()
                .filter(|(argument, _)| user.sources[*argument] == at)
                .map(|(_, component)| *component)
                .collect(),
            _ => Vec::from_iter(0..load.result.len),
        };
        let users = program
            .nodes
            .iter()
            .filter(|user| user.sources.contains(&at));
        // `gl_in` holds more than positions, so its parts do not lie a position apart.
        let offset = if load.result.len == len {
            0
        } else {
            place.cells.start - start
        };
        read.extend(
            users
                .flat_map(components)
                .map(|component| (offset + component) % len),
        );
    }
    read.sort_unstable();
    read.dedup();
    read
}

/// What follows the last mention of a name on a line, if it is `.member` or `[index]`.
fn part_in<'t>(line: &'t str, name: &str) -> &'t str {
    let tokens = lexer::tokens(line);
    let part = tokens
        .iter()
        .rposition(|token| token.text == name)
        .and_then(|at| {
            let last = match lexer::text_at(&tokens, at + 1) {
                "." => at + 2,
                "[" => lexer::closing(&tokens, at + 1),
                _ => return None,
            };
            Some(&line[tokens[at].span().end..tokens.get(last)?.span().end])
        });
    part.unwrap_or_default()
}
