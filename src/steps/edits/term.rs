//! Expressions over a node's own operands and the variables in scope, which an edit puts in its place.

use crate::evaluate::{Cells, Function, Node, Operation, Place, Program, Shape};
use crate::shader::spirv::Id;

#[derive(Clone, Debug)]
pub enum Term {
    /// What the node gives as it is, or stores, or branches on.
    Itself,
    /// An operand of the node, an operand of that, and so on.
    Operand(Vec<usize>),
    /// `len` cells from `offset` on.
    Variable {
        id: Id,
        offset: u32,
        len: u32,
        shape: Shape,
    },
    Number(Vec<f32>, Shape),
    Apply(Function, Vec<Term>),
    /// Each component of the result is (term, component).
    Pick(Vec<Term>, Vec<(usize, u32)>),
    Product(Box<Term>, Box<Term>),
    Transposed(Box<Term>),
    /// The node's own operation, on other operands.
    Again(Vec<Term>),
}

#[derive(Clone, Copy)]
struct Made {
    cells: Cells,
    shape: Shape,
}

struct Builder<'p> {
    program: &'p Program,
    node: &'p Node,
    nodes: Vec<Node>,
    /// The cells that patches have taken, after the program's.
    taken: &'p mut u32,
}

impl Term {
    pub fn operand(at: usize) -> Term {
        Term::Operand(vec![at])
    }

    pub fn float(value: f32) -> Term {
        Term::Number(vec![value], Shape::FLOAT)
    }

    pub fn apply<const N: usize>(function: Function, terms: [Term; N]) -> Term {
        Term::Apply(function, terms.into())
    }

    pub fn swizzled(self, components: impl IntoIterator<Item = u32>) -> Term {
        Term::Pick(
            vec![self],
            components
                .into_iter()
                .map(|component| (0, component))
                .collect(),
        )
    }

    /// None if the types do not fit.
    pub(super) fn in_place_of(
        &self,
        program: &Program,
        at: usize,
        taken: &mut u32,
    ) -> Option<Vec<Node>> {
        let node = &program.nodes[at];
        let mut builder = Builder {
            program,
            node,
            nodes: Vec::with_capacity(3),
            taken,
        };
        let made = builder.make(self)?;
        let uses_value = matches!(
            node.operation,
            Operation::Store(_) | Operation::Branch { .. }
        );
        let (wanted, shape) = if uses_value {
            (node.arguments[0], program.nodes[node.sources[0]].shape)
        } else {
            (node.result, node.shape)
        };
        let is_alike = made.shape == shape || made.shape.is_float() && shape.is_float();
        if !is_alike
            || made.cells.len != wanted.len
                && (made.cells.len != 1 || matches!(shape, Shape::Matrix { .. }))
        {
            return None;
        }
        let picks = (0..wanted.len)
            .map(|component| (0, component.min(made.cells.len - 1)))
            .collect();
        let result = builder
            .add(Operation::Pick(picks), &[made], wanted.len, shape)
            .cells;
        if uses_value {
            let mut user = node.clone();
            user.arguments[0] = result;
            builder.nodes.push(user);
        } else {
            builder.nodes.last_mut()?.result = node.result;
        }
        Some(builder.nodes)
    }
}

impl Builder<'_> {
    fn make(&mut self, term: &Term) -> Option<Made> {
        let (program, node) = (self.program, self.node);
        let mut all = |terms: &[Term]| {
            terms
                .iter()
                .map(|term| self.make(term))
                .collect::<Option<Vec<_>>>()
        };
        Some(match term {
            Term::Itself
                if matches!(
                    node.operation,
                    Operation::Store(_) | Operation::Branch { .. }
                ) =>
            {
                self.make(&Term::operand(0))?
            }
            Term::Itself => self.make(&Term::Again(
                (0..node.sources.len()).map(Term::operand).collect(),
            ))?,
            Term::Operand(path) => {
                let found = path.iter().try_fold(node, |node, at| {
                    Some(&program.nodes[*node.sources.get(*at)?])
                })?;
                Made {
                    cells: found.result,
                    shape: found.shape,
                }
            }
            &Term::Variable {
                id,
                offset,
                len,
                shape,
            } => {
                let local = program.frames[node.frame]
                    .names
                    .iter()
                    .find(|(name, _)| *name == id)
                    .map(|(_, variable)| *variable);
                let variable = local.or_else(|| {
                    program
                        .variables
                        .iter()
                        .position(|variable| variable.id == id)
                })?;
                let place = Place {
                    variable,
                    cells: program.variables[variable].cells.part(offset, len),
                    indices: Vec::new(),
                };
                self.add(Operation::Load(place), &[], len, shape)
            }
            Term::Number(values, shape) => self.add(
                Operation::Constant(values.clone()),
                &[],
                values.len() as u32,
                *shape,
            ),
            Term::Apply(function, terms) => {
                let operands = all(terms)?;
                let (len, shape) = result_of(*function, &operands)?;
                self.add(Operation::Apply(*function), &operands, len, shape)
            }
            Term::Pick(terms, picks) => {
                let operands = all(terms)?;
                picks
                    .iter()
                    .all(|(at, component)| *component < operands[*at].cells.len)
                    .then_some(())?;
                let shape = match operands[picks[0].0].shape {
                    _ if picks.len() == 9 => Shape::Matrix { rows: 3 },
                    Shape::Matrix { .. } => Shape::FLOAT,
                    shape => shape,
                };
                self.add(
                    Operation::Pick(picks.clone()),
                    &operands,
                    picks.len() as u32,
                    shape,
                )
            }
            Term::Product(left, right) => {
                let operands = [self.make(left)?, self.make(right)?];
                self.product(operands)?
            }
            Term::Transposed(matrix) => {
                let matrix = self.make(matrix)?;
                let side = matrix.cells.len.isqrt();
                let picks = (0..side * side)
                    .map(|at| (0, at % side * side + at / side))
                    .collect();
                (matrix.shape == Shape::Matrix { rows: side }).then(|| {
                    self.add(Operation::Pick(picks), &[matrix], side * side, matrix.shape)
                })?
            }
            Term::Again(terms) => {
                let operands = all(terms)?;
                let fits = |(made, old): (&Made, &Cells)| made.cells.len == old.len;
                match node.operation {
                    Operation::MatrixProduct { .. } => self.product([operands[0], operands[1]])?,
                    Operation::Apply(function) => {
                        let (len, _) = result_of(function, &operands)?;
                        self.add(node.operation.clone(), &operands, len, node.shape)
                    }
                    _ if operands.iter().zip(&node.arguments).all(fits) => self.add(
                        node.operation.clone(),
                        &operands,
                        node.result.len,
                        node.shape,
                    ),
                    _ => return None,
                }
            }
        })
    }

    fn product(&mut self, operands @ [left, right]: [Made; 2]) -> Option<Made> {
        let (rows, inner) = match (left.shape, right.shape) {
            (Shape::Matrix { rows }, Shape::Matrix { rows: inner }) => (rows, inner),
            (Shape::Matrix { rows }, Shape::FLOAT) => (rows, right.cells.len),
            (Shape::FLOAT, Shape::Matrix { rows: inner }) => (1, inner),
            _ => return None,
        };
        let columns = right.cells.len / inner;
        let shape = if rows > 1 && columns > 1 {
            Shape::Matrix { rows }
        } else {
            Shape::FLOAT
        };
        (left.cells.len == rows * inner).then(|| {
            self.add(
                Operation::MatrixProduct { rows },
                &operands,
                rows * columns,
                shape,
            )
        })
    }

    fn add(&mut self, operation: Operation, operands: &[Made], len: u32, shape: Shape) -> Made {
        let result = Cells {
            start: self.program.cells + *self.taken,
            len,
        };
        *self.taken += len;
        let arguments = operands.iter().map(|operand| operand.cells).collect();
        let Node {
            line,
            frame,
            origin,
            is_in_loop,
            ..
        } = *self.node;
        self.nodes.push(Node {
            operation,
            arguments,
            sources: Vec::new(),
            result,
            shape,
            line,
            frame,
            origin,
            is_in_loop,
        });
        Made {
            cells: result,
            shape,
        }
    }
}

fn result_of(function: Function, operands: &[Made]) -> Option<(u32, Shape)> {
    let widest = operands
        .iter()
        .rev()
        .max_by_key(|operand| operand.cells.len)?;
    let (len, shape) = (widest.cells.len, widest.shape);
    let are_alike = operands.iter().all(|operand| operand.cells.len == len);
    let are_vectors = are_alike && operands.iter().all(|operand| operand.shape == Shape::FLOAT);
    Some(match function {
        Function::ToFloat => (len, Shape::FLOAT),
        Function::Select if operands[1].cells.len == len => (len, operands[1].shape),
        _ if function.is_componentwise()
            && operands
                .iter()
                .all(|operand| [1, len].contains(&operand.cells.len)) =>
        {
            (len, shape)
        }
        Function::Dot | Function::Length | Function::Distance if are_vectors => (1, shape),
        Function::Cross if are_vectors && len == 3 => (len, shape),
        Function::Normalize
        | Function::Reflect
        | Function::FaceForward
        | Function::DFdx
        | Function::DFdy
        | Function::Fwidth
            if are_vectors =>
        {
            (len, shape)
        }
        Function::Refract
            if operands
                .iter()
                .map(|operand| operand.cells.len)
                .eq([len, len, 1]) =>
        {
            (len, shape)
        }
        Function::Inverse if matches!(shape, Shape::Matrix { .. }) => (len, shape),
        Function::Any | Function::All | Function::Determinant | Function::Index => {
            (1, Shape::FLOAT)
        }
        _ => return None,
    })
}
