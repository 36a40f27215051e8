//! Turns a SPIR-V module into a [`Program`]: functions, blocks and calls.

mod instructions;
mod variables;

use std::collections::HashMap;

use rspirv::dr::{self, Instruction};
use rspirv::spirv::Op;

use super::program::Frame;
use super::{Cells, Node, Operation, Place, Program, Shape, VariableKind};
use crate::shader::spirv::{Id, Module, id_at, ids, literal_at};

/// No exercise comes near either, and each of a search's trials clears or copies them.
const MOST_NODES: usize = 100_000;
const MOST_CELLS: u32 = 1 << 19;

struct Translator<'m> {
    module: &'m Module,
    program: Program,
    globals: HashMap<Id, usize>,
    /// The type of every value.
    types: HashMap<Id, Id>,
    line: u32,
}

/// What one inlined call knows.
#[derive(Default)]
struct Scope {
    frame: usize,
    function: Id,
    /// How many nodes its own instructions have made.
    made: u32,
    values: HashMap<Id, usize>,
    pointers: HashMap<Id, Pointer>,
}

#[derive(Clone)]
struct Pointer {
    place: Place,
    /// The type that it points at.
    ty: Id,
    /// The nodes that give the place's indices.
    indices: Vec<usize>,
}

/// What the evaluator cannot do, as words that follow "it uses".
type Refusal = String;

impl Program {
    pub fn new(module: &Module) -> Result<Program, Refusal> {
        let types = module
            .raw
            .all_inst_iter()
            .filter_map(|each| each.result_id.zip(each.result_type))
            .collect();
        let mut translator = Translator {
            module,
            program: Program::default(),
            globals: HashMap::new(),
            types,
            line: 0,
        };
        let mut scope = translator.open_frame(module.entry_point(), None);
        translator.declare_globals(&mut scope)?;
        translator.inline(&mut scope, None)?;
        translator.program.results = translator.load_outputs(&mut scope);
        let mut program = translator.program;
        for range in program.loops.clone() {
            program.nodes[range]
                .iter_mut()
                .for_each(|node| node.is_in_loop = true);
        }
        Ok(program)
    }
}

impl<'m> Translator<'m> {
    fn function(&self, id: Id) -> &'m dr::Function {
        let found = self
            .module
            .raw
            .functions
            .iter()
            .find(|function| function.def_id() == Some(id));
        found.expect("glslang has linked every call")
    }

    fn open_frame(&mut self, function: Id, caller: Option<usize>) -> Scope {
        let name = self
            .module
            .name(function, None)
            .split('(')
            .next()
            .unwrap_or_default();
        self.program.frames.push(Frame {
            function: name.to_owned(),
            caller,
            call_line: self.line,
            names: Vec::new(),
        });
        Scope {
            frame: self.program.frames.len() - 1,
            function,
            ..Scope::default()
        }
    }

    /// Targets of jumps are labels until the whole function is there. `return` has the label 0.
    fn inline(&mut self, scope: &mut Scope, result: Option<&Pointer>) -> Result<(), Refusal> {
        let function = self.function(scope.function);
        let code = || function.blocks.iter().flat_map(|block| &block.instructions);
        let phis: Vec<_> = code().filter(|each| each.class.opcode == Op::Phi).collect();
        for phi in &phis {
            let pointer = self.add_variable(
                scope,
                phi.result_id.unwrap_or(0),
                phi.result_type.unwrap_or(0),
                VariableKind::Temporary,
            );
            scope.pointers.insert(phi.result_id.unwrap_or(0), pointer);
        }
        let (mut labels, mut jumps, mut constructs) = (HashMap::new(), Vec::new(), Vec::new());
        for block in &function.blocks {
            let (label, start) = (block.label_id().unwrap_or(0), self.program.nodes.len());
            labels.insert(label, start);
            let Some((end, body)) = block.instructions.split_last() else {
                continue;
            };
            let mut construct = None;
            for each in body {
                match each.class.opcode {
                    Op::Line => self.line = literal_at(each, 1),
                    Op::LoopMerge | Op::SelectionMerge => construct = Some(each),
                    Op::FunctionCall => self.call(scope, each)?,
                    _ => self.instruction(scope, each)?,
                }
            }
            for phi in &phis {
                let from_here = ids(phi)
                    .collect::<Vec<_>>()
                    .chunks(2)
                    .find(|pair| pair[1] == label)
                    .map(|pair| pair[0]);
                if let Some(value) = from_here {
                    let (pointer, value) = (
                        scope.pointers[&phi.result_id.unwrap_or(0)].clone(),
                        self.value(scope, value)?,
                    );
                    self.store(scope, &pointer, value);
                }
            }
            jumps.push(self.end_block(scope, end, result)?);
            constructs.extend(construct.map(|merge| match merge.class.opcode {
                Op::LoopMerge => (true, start, id_at(merge, 0)),
                _ => (false, self.program.nodes.len(), id_at(merge, 0)),
            }));
            if self.program.nodes.len() > MOST_NODES || self.program.cells > MOST_CELLS {
                return Err(
                    "more code or memory, once its calls are inlined, than the evaluator holds"
                        .to_owned(),
                );
            }
        }
        labels.insert(0, self.program.nodes.len());
        let resolve = |label: &mut usize| *label = labels[&(*label as Id)];
        for at in jumps {
            match &mut self.program.nodes[at].operation {
                Operation::Jump(to) => resolve(to),
                Operation::Branch { then, otherwise } => {
                    [then, otherwise].into_iter().for_each(resolve)
                }
                Operation::Switch { cases, default } => cases
                    .iter_mut()
                    .map(|(_, to)| to)
                    .chain([default])
                    .for_each(resolve),
                _ => {}
            }
        }
        for (is_loop, start, merge) in constructs {
            let list = if is_loop {
                &mut self.program.loops
            } else {
                &mut self.program.branches
            };
            list.push(start..labels[&merge]);
        }
        Ok(())
    }

    fn end_block(
        &mut self,
        scope: &mut Scope,
        end: &Instruction,
        result: Option<&Pointer>,
    ) -> Result<usize, Refusal> {
        let label = |place: usize| id_at(end, place) as usize;
        let mut tested = Vec::new();
        if matches!(
            end.class.opcode,
            Op::BranchConditional | Op::Switch | Op::ReturnValue
        ) {
            tested.push(self.value(scope, id_at(end, 0))?);
        }
        let operation = match end.class.opcode {
            Op::Branch => Operation::Jump(label(0)),
            Op::BranchConditional => Operation::Branch {
                then: label(1),
                otherwise: label(2),
            },
            Op::Switch => Operation::Switch {
                cases: (2..end.operands.len())
                    .step_by(2)
                    .map(|at| (literal_at(end, at) as i32, label(at + 1)))
                    .collect(),
                default: label(1),
            },
            Op::Kill | Op::TerminateInvocation => Operation::Discard,
            _ => {
                if let Some((result, value)) = result.zip(tested.pop()) {
                    self.store(scope, result, value);
                }
                Operation::Jump(0)
            }
        };
        Ok(self.add(scope, operation, tested, 0))
    }

    /// glslang passes each argument in a variable of its own, which the parameter can simply be.
    fn call(&mut self, scope: &mut Scope, call: &Instruction) -> Result<(), Refusal> {
        let (function, ty) = (id_at(call, 0), call.result_type.unwrap_or(0));
        let mut inner = self.open_frame(function, Some(scope.frame));
        for (parameter, argument) in self
            .function(function)
            .parameters
            .iter()
            .zip(ids(call).skip(1))
        {
            let id = parameter.result_id.unwrap_or(0);
            if let Ok(pointer) = self.pointer(scope, argument) {
                let variable = &mut self.program.variables[pointer.place.variable];
                if variable.kind == VariableKind::Temporary {
                    (variable.kind, variable.name) = (
                        VariableKind::Argument,
                        self.module.name(id, None).to_owned(),
                    );
                }
                self.program.frames[inner.frame]
                    .names
                    .push((id, pointer.place.variable));
                inner.pointers.insert(id, pointer);
            } else {
                inner.values.insert(id, self.value(scope, argument)?);
            }
        }
        let result = (!self.module.is(ty, Op::TypeVoid))
            .then(|| self.add_variable(&inner, function, ty, VariableKind::Result));
        let line = self.line;
        self.inline(&mut inner, result.as_ref())?;
        self.line = line;
        if let Some(result) = result {
            let value = self.load(scope, &result);
            scope.values.insert(call.result_id.unwrap_or(0), value);
        }
        Ok(())
    }

    /// `ty` is that of its result, or 0 for none.
    fn add(
        &mut self,
        scope: &mut Scope,
        operation: Operation,
        sources: Vec<usize>,
        ty: Id,
    ) -> usize {
        let (len, shape) = (self.size(ty), self.shape(ty));
        self.add_shaped(scope, operation, sources, len, shape)
    }

    fn add_shaped(
        &mut self,
        scope: &mut Scope,
        operation: Operation,
        sources: Vec<usize>,
        len: u32,
        shape: Shape,
    ) -> usize {
        scope.made += 1;
        let node = Node {
            operation,
            arguments: sources
                .iter()
                .map(|&source| self.program.nodes[source].result)
                .collect(),
            sources,
            result: self.allocate(len),
            shape,
            line: self.line,
            frame: scope.frame,
            origin: (scope.function, scope.made),
            is_in_loop: false,
        };
        self.program.nodes.push(node);
        self.program.nodes.len() - 1
    }

    fn allocate(&mut self, len: u32) -> Cells {
        let start = self.program.cells;
        self.program.cells = start.saturating_add(len);
        Cells { start, len }
    }
}
