//! Turns the instructions inside a block into nodes.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{GlslStd450Op, ImageOperands, Op};

use super::{Refusal, Scope, Translator};
use crate::evaluate::program::{Detail, Sampling};
use crate::evaluate::{Function, Operation, Shape, VariableKind};
use crate::shader::spirv::{Id, id_at, ids, literal_at};

impl Translator<'_> {
    pub(super) fn instruction(
        &mut self,
        scope: &mut Scope,
        each: &Instruction,
    ) -> Result<(), Refusal> {
        let (id, ty) = (each.result_id.unwrap_or(0), each.result_type.unwrap_or(0));
        match each.class.opcode {
            Op::Variable => {
                let is_declared = self.module.declared_at.contains_key(&id);
                let kind = if is_declared {
                    VariableKind::Local
                } else {
                    VariableKind::Temporary
                };
                let pointer = self.add_variable(scope, id, self.module.pointee(each), kind);
                self.program.frames[scope.frame]
                    .names
                    .extend(is_declared.then_some((id, pointer.place.variable)));
                if each.operands.len() > 1 {
                    self.initialize(scope, &pointer, id_at(each, 1))?;
                }
                scope.pointers.insert(id, pointer);
            }
            Op::AccessChain => {
                let pointer = self.access(scope, each)?;
                scope.pointers.insert(id, pointer);
            }
            Op::Store => {
                self.initialize(scope, &self.pointer(scope, id_at(each, 0))?, id_at(each, 1))?
            }
            // A patch's invocations run one after another.
            Op::ControlBarrier => {}
            Op::EmitVertex | Op::EmitStreamVertex => {
                let outputs = self.load_outputs(scope);
                self.add(scope, Operation::Emit, outputs, 0);
            }
            Op::EndPrimitive | Op::EndStreamPrimitive => {
                _ = self.add(scope, Operation::EndPrimitive, Vec::new(), 0)
            }
            Op::Load | Op::Phi => {
                let pointer = self.pointer(
                    scope,
                    if each.class.opcode == Op::Phi {
                        id
                    } else {
                        id_at(each, 0)
                    },
                )?;
                let node = self.load(scope, &pointer);
                scope.values.insert(id, node);
            }
            _ => {
                let (operation, operands) = self.operation(scope, each)?;
                let mut sources: Vec<usize> = Vec::new();
                for (at, id) in operands.iter().enumerate() {
                    // The compiler repeats a number that is written once, to fill a vector with it.
                    let is_repeat = each.class.opcode == Op::CompositeConstruct
                        && at > 0
                        && operands.iter().all(|other| other == id);
                    sources.push(if is_repeat {
                        sources[0]
                    } else {
                        self.value(scope, *id)?
                    });
                }
                let operation = self.with_layout(operation, each, &sources);
                let node = self.add(scope, operation, sources, ty);
                scope.values.insert(id, node);
            }
        }
        Ok(())
    }

    /// With the ids of its arguments. Which cells a `Pick` copies is still open.
    fn operation(
        &mut self,
        scope: &mut Scope,
        each: &Instruction,
    ) -> Result<(Operation, Vec<Id>), Refusal> {
        let (op, mut operands): (_, Vec<_>) = (each.class.opcode, ids(each).collect());
        let operation = match op {
            Op::ExtInst => {
                operands.remove(0);
                let op = GlslStd450Op::from_u32(literal_at(each, 1)).ok_or("an extension")?;
                if op == GlslStd450Op::Modf {
                    let (pointer, value) = (
                        self.pointer(scope, operands[1])?,
                        self.value(scope, operands[0])?,
                    );
                    let whole = self.add(
                        scope,
                        Operation::Apply(Function::Trunc),
                        vec![value],
                        pointer.ty,
                    );
                    self.store(scope, &pointer, whole);
                    scope.values.insert(0, whole);
                    return Ok((Operation::Apply(Function::Subtract), vec![operands[0], 0]));
                }
                if op == GlslStd450Op::ModfStruct {
                    let (value, ty) = (
                        self.value(scope, operands[0])?,
                        self.module.part_type(each.result_type.unwrap_or(0), 0),
                    );
                    let whole = self.add(scope, Operation::Apply(Function::Trunc), vec![value], ty);
                    let fraction = self.add(
                        scope,
                        Operation::Apply(Function::Subtract),
                        vec![value, whole],
                        ty,
                    );
                    scope.values.extend([(0, whole), (Id::MAX, fraction)]);
                    return Ok((Operation::Pick(Vec::new()), vec![Id::MAX, 0]));
                }
                Operation::Apply(Function::of_extended(op).ok_or(format!("the function {op:?}"))?)
            }
            Op::CompositeConstruct
            | Op::CompositeExtract
            | Op::CompositeInsert
            | Op::VectorShuffle
            | Op::Transpose
            | Op::CopyObject
            | Op::Bitcast
            | Op::FConvert
            | Op::Image
            | Op::SampledImage => Operation::Pick(Vec::new()),
            Op::MatrixTimesVector
            | Op::MatrixTimesMatrix
            | Op::VectorTimesMatrix
            | Op::OuterProduct => Operation::MatrixProduct { rows: 0 },
            Op::ImageQuerySizeLod | Op::ImageQuerySize => Operation::TextureSize,
            Op::ImageFetch => Operation::Fetch,
            _ if each.class.opname.starts_with("ImageSample") => {
                let has = |wanted| {
                    each.operands.iter().any(|operand| matches!(operand, Operand::ImageOperands(given) if given.contains(wanted)))
                };
                let details = [
                    (ImageOperands::BIAS, Detail::Biased),
                    (ImageOperands::LOD, Detail::Level),
                    (ImageOperands::GRAD, Detail::Gradients),
                ];
                Operation::Sample(Sampling {
                    projects: each.class.opname.contains("Proj"),
                    compares: each.class.opname.contains("Dref"),
                    detail: details
                        .into_iter()
                        .find(|(flag, _)| has(*flag))
                        .map_or(Detail::Implicit, |(_, detail)| detail),
                })
            }
            _ => Operation::Apply(Function::of(op).ok_or(format!("the operation {op:?}"))?),
        };
        Ok((operation, operands))
    }

    fn with_layout(
        &self,
        operation: Operation,
        each: &Instruction,
        sources: &[usize],
    ) -> Operation {
        let node = |at: usize| &self.program.nodes[sources[at]];
        let whole = |at: usize| (0..node(at).result.len).map(move |component| (at, component));
        let rows = |at: usize| match node(at).shape {
            Shape::Matrix { rows } => rows,
            _ => node(at).result.len,
        };
        let ty = each.result_type.unwrap_or(0);
        match (operation, each.class.opcode) {
            (Operation::MatrixProduct { .. }, Op::VectorTimesMatrix) => {
                Operation::MatrixProduct { rows: 1 }
            }
            (Operation::MatrixProduct { .. }, _) => Operation::MatrixProduct { rows: rows(0) },
            (_, Op::CompositeExtract) => {
                let start = self.literal_offset(id_at(each, 0), each, 1);
                Operation::Pick(
                    (start..start + self.size(ty))
                        .map(|component| (0, component))
                        .collect(),
                )
            }
            (_, Op::CompositeInsert) => {
                let (start, mut picks) = (
                    self.literal_offset(id_at(each, 1), each, 2) as usize,
                    whole(1).collect::<Vec<_>>(),
                );
                picks.splice(start..start + node(0).result.len as usize, whole(0));
                Operation::Pick(picks)
            }
            (_, Op::VectorShuffle) => {
                let both: Vec<_> = whole(0).chain(whole(1)).collect();
                let pick = |at: usize| {
                    both.get(literal_at(each, at) as usize)
                        .copied()
                        .unwrap_or((0, 0))
                };
                Operation::Pick((2..each.operands.len()).map(pick).collect())
            }
            (_, Op::Transpose) => {
                let (rows, columns) = (rows(0), node(0).result.len / rows(0));
                Operation::Pick(
                    (0..rows * columns)
                        .map(|at| (0, at % columns * rows + at / columns))
                        .collect(),
                )
            }
            (Operation::Pick(_), _) => {
                Operation::Pick((0..sources.len()).flat_map(whole).collect())
            }
            (operation, _) => operation,
        }
    }

    /// Where the part starts that an instruction's literals, from `first` on, name in `composite`.
    fn literal_offset(&self, composite: Id, each: &Instruction, first: usize) -> u32 {
        let mut ty = self.types.get(&composite).copied().unwrap_or(0);
        let step = |at: usize| {
            let index = literal_at(each, at);
            let offset = self.offset(ty, index);
            ty = self.module.part_type(ty, index);
            offset
        };
        (first..each.operands.len()).map(step).sum()
    }
}
