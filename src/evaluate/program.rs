//! One stage as the evaluator runs it: a list of nodes over numbered cells, with every call inlined.

use std::ops::Range;

use rspirv::spirv::BuiltIn;
use serde::{Deserialize, Serialize};

use super::Function;
use crate::shader::spirv::{Id, Scalar};

/// Nodes stand in the order in which they first can run.
#[derive(Default)]
pub struct Program {
    pub nodes: Vec<Node>,
    pub variables: Vec<Variable>,
    pub frames: Vec<Frame>,
    /// How many cells it needs. A cell holds one number for each lane.
    pub cells: u32,
    /// The runs of nodes that are loops.
    pub loops: Vec<Range<usize>>,
    /// The runs of nodes that a branch, just before each, decides on.
    pub branches: Vec<Range<usize>>,
    /// The variables that hold outputs, with the cells of each. Every `Emit` takes them in this order.
    pub outputs: Vec<(usize, Cells)>,
    /// For each of those, the node that reads it when `main` has ended.
    pub results: Vec<usize>,
    /// Where GLSL's own variables are. `gl_in` has one entry for each vertex.
    pub builtins: Vec<(BuiltIn, VariableKind, Cells)>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Cells {
    pub start: u32,
    pub len: u32,
}

/// A matrix lies column by column, and an array or a struct part by part. A bool is 0.0 or 1.0, and
/// a double is a float.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Shape {
    Vector(Scalar),
    Matrix {
        rows: u32,
    },
    /// Its cell holds the texture's number.
    Sampler,
    Other,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Node {
    pub operation: Operation,
    pub arguments: Vec<Cells>,
    /// The node that gives each argument.
    pub sources: Vec<usize>,
    pub result: Cells,
    pub shape: Shape,
    /// Of the stage's text, from 1.
    pub line: u32,
    pub frame: usize,
    /// The same in every inlined copy of one instruction.
    pub origin: (Id, u32),
    pub is_in_loop: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Operation {
    Constant(Vec<f32>),
    /// Its arguments, and those of `Store` after the first, are the place's indices.
    Load(Place),
    Store(Place),
    /// A declaration without a value.
    Clear(Place),
    /// Each cell of the result is a copy of (argument, component).
    Pick(Vec<(usize, u32)>),
    Apply(Function),
    /// The product of a matrix with this many rows, and another.
    MatrixProduct {
        rows: u32,
    },
    /// Its arguments are the sampler, the coordinates, what it compares with, those of its detail,
    /// and perhaps an offset in texels.
    Sample(Sampling),
    /// Its arguments are the sampler, the texel, the level, and perhaps an offset.
    Fetch,
    TextureSize,
    Jump(usize),
    Branch {
        then: usize,
        otherwise: usize,
    },
    Switch {
        cases: Vec<(i32, usize)>,
        default: usize,
    },
    Discard,
    Emit,
    EndPrimitive,
    /// A statement that an edit has taken out.
    Nothing,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sampling {
    pub projects: bool,
    pub compares: bool,
    pub detail: Detail,
}

/// What chooses a texture's level.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Detail {
    Implicit,
    Biased,
    Level,
    Gradients,
}

/// A variable, or a part of one.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub variable: usize,
    /// Where it is if every index is 0.
    pub cells: Cells,
    /// For each index that is not constant, the cells of one element and how many there are.
    pub indices: Vec<(u32, u32)>,
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub id: Id,
    pub name: String,
    pub kind: VariableKind,
    pub cells: Cells,
    pub shape: Shape,
    /// A uniform's or a struct's parts that are numbers or samplers, from its start.
    pub parts: Vec<(Cells, Shape)>,
    /// That of a local.
    pub frame: usize,
    pub line: u32,
    /// What a uniform holds if nothing supplies it.
    pub default: Vec<f32>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VariableKind {
    Local,
    Global,
    Uniform,
    Input,
    Output,
    /// What one call passes for a parameter. It has the parameter's name.
    Argument,
    /// What one call returns. It has the function's name.
    Result,
    /// The compiler's own.
    Temporary,
}

/// `main`, or one inlined call.
#[derive(Clone, Debug)]
pub struct Frame {
    pub function: String,
    pub caller: Option<usize>,
    pub call_line: u32,
    /// The variables that its code can name, by their ids.
    pub names: Vec<(Id, usize)>,
}

impl Cells {
    pub fn range(self) -> Range<usize> {
        self.start as usize..(self.start + self.len) as usize
    }

    pub fn part(self, offset: u32, len: u32) -> Cells {
        Cells {
            start: self.start + offset,
            len,
        }
    }
}

impl Shape {
    pub const FLOAT: Shape = Shape::Vector(Scalar::Float);
    pub const INT: Shape = Shape::Vector(Scalar::Int);
    pub const BOOL: Shape = Shape::Vector(Scalar::Bool);

    /// Whether its cells can be compared as floats.
    pub fn is_float(self) -> bool {
        matches!(self, Shape::FLOAT | Shape::BOOL | Shape::Matrix { .. })
    }
}

impl Node {
    pub fn function(&self) -> Option<Function> {
        match self.operation {
            Operation::Apply(function) => Some(function),
            _ => None,
        }
    }

    pub fn place(&self) -> Option<&Place> {
        match &self.operation {
            Operation::Load(place) | Operation::Store(place) | Operation::Clear(place) => {
                Some(place)
            }
            _ => None,
        }
    }
}

impl Program {
    pub fn global(&self, id: Id) -> Option<&Variable> {
        self.variables.iter().find(|variable| variable.id == id)
    }

    pub fn builtin(&self, wanted: BuiltIn, kind: VariableKind) -> impl Iterator<Item = Cells> {
        let found = self
            .builtins
            .iter()
            .filter(move |each| (each.0, each.1) == (wanted, kind));
        found.map(|(_, _, cells)| *cells)
    }

    /// Whether a node is the branch that leaves a loop when its condition fails.
    pub fn is_loop_test(&self, node: &Node) -> bool {
        let ends_loop = |at: usize| self.loops.iter().any(|run| run.end == at);
        matches!(node.operation, Operation::Branch { otherwise, .. } if ends_loop(otherwise))
    }

    pub fn has_derivatives(&self) -> bool {
        let is_one = |node: &Node| {
            matches!(
                node.function(),
                Some(Function::DFdx | Function::DFdy | Function::Fwidth)
            )
        };
        self.nodes.iter().any(is_one)
    }
}
