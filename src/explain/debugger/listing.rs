//! Says, for each node of a stage, which of the student's lines it is on and which value it shows there.

use std::collections::{HashMap, HashSet};
use std::ops::Range;

use super::values::{LineValues, Loop, Series};
use crate::evaluate::{Cells, Node, Operation, PassStage, Program, Shape, Variable, VariableKind};
use crate::shader::lexer::{Token, tokens};
use crate::shader::outline::Outline;
use crate::shader::spirv::Scalar;
use crate::shader::unmangle;

/// The cells of the largest value that is shown: a `mat4`.
const LARGEST: u32 = 16;

#[derive(Default)]
pub(super) struct Listing {
    /// With nothing recorded.
    pub lines: Vec<LineValues>,
    pub loops: Vec<Loop>,
    /// For each node, the index of the line that has run if it has.
    pub line_of: Vec<Option<usize>>,
    pub watches: Vec<Option<Watch>>,
    /// Those of inputs and uniforms, which are read at the start.
    pub inputs: Vec<Watch>,
    pub spans: Vec<LoopSpan>,
}

pub(super) struct Watch {
    /// Indices into the lines, and into that one's values.
    pub line: usize,
    pub series: usize,
    pub cells: Cells,
    /// For each cell.
    pub scalars: Vec<Scalar>,
    /// The variable that the node stores in.
    pub variable: Option<usize>,
}

/// One inlined copy of a loop.
pub(super) struct LoopSpan {
    /// Its index among the loops.
    pub of: usize,
    pub nodes: Range<usize>,
    /// Without the test before it, and the step of a `for` after it.
    pub body: Range<usize>,
}

struct Builder<'a> {
    stage: &'a PassStage,
    /// Each line of the stage's text.
    text: Vec<Vec<Token<'a>>>,
    listing: Listing,
    /// By the line of the text.
    places: HashMap<u32, usize>,
}

impl Listing {
    pub fn of(stage: &PassStage) -> Listing {
        let (program, source) = (&*stage.program, &stage.checked.text);
        let mut builder = Builder {
            stage,
            text: source.lines().map(tokens).collect(),
            listing: Listing::default(),
            places: HashMap::new(),
        };
        let functions = functions(source);
        let (mut jumps, mut inputs) = (HashSet::new(), Vec::new());
        for (at, node) in program.nodes.iter().enumerate() {
            let watch = builder.watch(node, &functions);
            let line = builder
                .is_statement(at, &mut jumps)
                .then(|| builder.line(node.line))
                .flatten();
            builder.listing.watches.push(watch);
            builder.listing.line_of.push(line);
        }
        for variable in &program.variables {
            let most = match variable.kind {
                VariableKind::Input => LARGEST,
                VariableKind::Uniform if matches!(variable.shape, Shape::Vector(_)) => 4,
                _ => 0,
            };
            if variable.cells.len <= most && !variable.name.starts_with("gl_") {
                inputs.extend(builder.add(
                    variable.line,
                    &variable.name,
                    variable.cells,
                    variable.shape,
                    &variable.parts,
                ));
            }
        }
        // A function that nothing calls has no nodes, and has not run either.
        for (_, lines) in functions
            .iter()
            .filter(|(name, _)| program.frames.iter().all(|frame| frame.function != *name))
        {
            lines.clone().for_each(|line| _ = builder.line(line));
        }
        program
            .loops
            .iter()
            .for_each(|nodes| builder.add_loop(nodes));
        Listing {
            inputs,
            ..builder.listing
        }
    }
}

/// Each one's name and lines.
fn functions(text: &str) -> Vec<(&str, Range<u32>)> {
    let outline = Outline::of(text);
    let ends: Vec<_> = text.match_indices('\n').map(|(at, _)| at).collect();
    let line =
        |token: usize| ends.partition_point(|end| *end < outline.tokens[token].start) as u32 + 1;
    outline
        .functions
        .iter()
        .map(|function| {
            (
                function.name,
                line(function.at)..line(function.body.end - 1) + 1,
            )
        })
        .collect()
}

impl Builder<'_> {
    /// None for a line of a host or of the library.
    fn line(&mut self, line: u32) -> Option<usize> {
        let origin = self
            .stage
            .checked
            .origins
            .get(line.checked_sub(1)? as usize)
            .filter(|origin| origin.own)?;
        let lines = &mut self.listing.lines;
        Some(*self.places.entry(line).or_insert_with(|| {
            lines.push(LineValues {
                file: origin.file.to_string(),
                line: origin.line,
                times: Vec::new(),
                values: Vec::new(),
            });
            lines.len() - 1
        }))
    }

    fn tokens(&self, line: u32) -> &[Token<'_>] {
        self.text
            .get((line as usize).wrapping_sub(1))
            .map_or(&[], Vec::as_slice)
    }

    fn has_word(&self, line: u32, words: &[&str]) -> bool {
        self.tokens(line)
            .iter()
            .any(|token| words.contains(&token.text))
    }

    /// What the compiler adds carries the line of whatever it wrote last, which need not have run.
    fn is_statement(&self, at: usize, jumps: &mut HashSet<(usize, u32)>) -> bool {
        let (program, node) = (&self.stage.program, &self.stage.program.nodes[at]);
        match &node.operation {
            _ if program.results.contains(&at) => false,
            Operation::Jump(_) => {
                self.has_word(node.line, &["break", "continue", "return"])
                    && jumps.insert((node.frame, node.line))
            }
            Operation::Constant(_) | Operation::Clear(_) => false,
            Operation::Load(place) | Operation::Store(place) => {
                program.variables[place.variable].kind != VariableKind::Temporary
            }
            _ => true,
        }
    }

    fn watch(&mut self, node: &Node, functions: &[(&str, Range<u32>)]) -> Option<Watch> {
        let program = &*self.stage.program;
        let place = match &node.operation {
            Operation::Branch { .. } if self.has_word(node.line, &["if", "while"]) => {
                return self.add(node.line, "", node.arguments[0], Shape::BOOL, &[]);
            }
            Operation::Store(place) => place,
            _ => return None,
        };
        let variable = &program.variables[place.variable];
        let (line, name) = match variable.kind {
            VariableKind::Temporary => return None,
            VariableKind::Result => (node.line, "return"),
            VariableKind::Argument if node.frame == variable.frame => (
                header_of(program, place.variable, functions)?,
                &*variable.name,
            ),
            _ => (node.line, &*variable.name),
        };
        let watch = if variable.shape != Shape::Other || place.cells == variable.cells {
            self.add(line, name, variable.cells, variable.shape, &variable.parts)
        } else {
            let name = self.assigned(line, variable);
            self.add(
                line,
                &name,
                node.arguments[0],
                program.nodes[node.sources[0]].shape,
                &[],
            )
        };
        Some(Watch {
            variable: Some(place.variable),
            ..watch?
        })
    }

    /// A member or an element, as the line writes it.
    fn assigned(&self, line: u32, variable: &Variable) -> String {
        let statements = self.tokens(line).split(|token| token.text == ";");
        let target = |statement: &[Token]| {
            let end = statement
                .iter()
                .position(|token| ["=", "+=", "-=", "*=", "/="].contains(&token.text))?;
            let start = statement[..end]
                .iter()
                .rposition(|token| token.text == variable.name)?;
            Some(
                statement[start..end]
                    .iter()
                    .map(|token| token.text)
                    .collect(),
            )
        };
        statements
            .filter_map(target)
            .next()
            .unwrap_or(variable.name.clone())
    }

    fn add(
        &mut self,
        line: u32,
        name: &str,
        cells: Cells,
        shape: Shape,
        parts: &[(Cells, Shape)],
    ) -> Option<Watch> {
        let name = unmangle(name);
        if !(1..=LARGEST).contains(&cells.len) || shape == Shape::Sampler || name.starts_with("sg_")
        {
            return None;
        }
        let scalar = |cell: usize| match parts
            .iter()
            .find(|(part, _)| part.range().contains(&cell))
            .map_or(shape, |(_, shape)| *shape)
        {
            Shape::Vector(scalar) => scalar,
            _ => Scalar::Float,
        };
        let (line, len) = (self.line(line)?, cells.len as usize);
        let values = &mut self.listing.lines[line].values;
        let series = values
            .iter()
            .position(|series| series.name == name && series.len == len)
            .unwrap_or_else(|| {
                values.push(Series {
                    name,
                    ty: type_name(shape, cells.len),
                    len,
                    times: Vec::new(),
                    numbers: Vec::new(),
                });
                values.len() - 1
            });
        Some(Watch {
            line,
            series,
            cells,
            scalars: (0..len).map(scalar).collect(),
            variable: None,
        })
    }

    fn add_loop(&mut self, nodes: &Range<usize>) {
        let all = &self.stage.program.nodes;
        let header = all[nodes.start].line;
        let Some(line) = self.line(header) else {
            return;
        };
        let leaves = |at: &usize| matches!(all[*at].operation, Operation::Branch { otherwise, .. } if otherwise == nodes.end);
        let start = nodes
            .clone()
            .find(leaves)
            .map(|test| test + 1)
            .filter(|start| *start < nodes.end)
            .unwrap_or(nodes.start);
        let end = (start..nodes.end)
            .rfind(|at| all[*at].line != header)
            .map_or(nodes.end, |last| last + 1);
        let (LineValues { file, line, .. }, loops) =
            (&self.listing.lines[line], &mut self.listing.loops);
        let of = loops
            .iter()
            .position(|known| (&known.file, known.line) == (file, *line))
            .unwrap_or_else(|| {
                loops.push(Loop {
                    file: file.clone(),
                    line: *line,
                    iterations: Vec::new(),
                });
                loops.len() - 1
            });
        self.listing.spans.push(LoopSpan {
            of,
            nodes: nodes.clone(),
            body: start..end,
        });
    }
}

/// The first line of the function that is given this argument.
fn header_of(program: &Program, argument: usize, functions: &[(&str, Range<u32>)]) -> Option<u32> {
    let frame = program.frames.iter().position(|frame| {
        frame
            .names
            .iter()
            .any(|(_, variable)| *variable == argument)
    })?;
    let line = program.nodes.iter().rfind(|node| node.frame == frame)?.line;
    functions
        .iter()
        .find(|(_, lines)| lines.contains(&line))
        .map(|(_, lines)| lines.start)
}

fn type_name(shape: Shape, len: u32) -> String {
    let names = |scalar| match scalar {
        Scalar::Int => ("int", "i"),
        Scalar::Uint => ("uint", "u"),
        Scalar::Bool => ("bool", "b"),
        _ => ("float", ""),
    };
    match shape {
        Shape::Vector(scalar) if len == 1 => names(scalar).0.to_owned(),
        Shape::Vector(scalar) => format!("{}vec{len}", names(scalar).1),
        Shape::Matrix { rows } if rows * rows == len => format!("mat{rows}"),
        Shape::Matrix { rows } => format!("mat{}x{rows}", len / rows),
        _ => String::new(),
    }
}
