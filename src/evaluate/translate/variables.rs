//! Gives variables their cells, and turns pointers into loads and stores.

use rspirv::dr::{Instruction, Operand};
use rspirv::spirv::{BuiltIn, Decoration, Op, StorageClass};

use super::{Pointer, Refusal, Scope, Translator};
use crate::evaluate::{Cells, Operation, Place, Shape, Variable, VariableKind};
use crate::shader::spirv::{DataType, Id, Module, Scalar, id_at, ids, literal_at};

impl Translator<'_> {
    /// In cells.
    pub(super) fn size(&self, ty: Id) -> u32 {
        let Some(definition) = self.module.definition(ty) else {
            return 0;
        };
        match definition.class.opcode {
            Op::TypeVoid | Op::TypeSampler => 0,
            Op::TypeStruct => ids(definition)
                .map(|member| self.size(member))
                .fold(0, u32::saturating_add),
            Op::TypeVector | Op::TypeMatrix | Op::TypeArray => self
                .count(ty)
                .saturating_mul(self.size(id_at(definition, 0))),
            _ => 1,
        }
    }

    /// The parts of a composite.
    pub(super) fn count(&self, ty: Id) -> u32 {
        self.module
            .definition(ty)
            .map_or(0, |ty| match ty.class.opcode {
                Op::TypeArray => self.module.constant(id_at(ty, 1)).unwrap_or(1),
                Op::TypeStruct => ty.operands.len() as u32,
                Op::TypeVector | Op::TypeMatrix => literal_at(ty, 1),
                _ => 0,
            })
    }

    /// Where one part of a composite starts.
    pub(super) fn offset(&self, ty: Id, index: u32) -> u32 {
        match self.module.is(ty, Op::TypeStruct) {
            true => (0..index)
                .map(|member| self.size(self.module.part_type(ty, member)))
                .sum(),
            false => index * self.size(self.module.part_type(ty, 0)),
        }
    }

    pub(super) fn shape(&self, ty: Id) -> Shape {
        if self.module.is(ty, Op::TypeStruct) || self.module.is(ty, Op::TypeArray) {
            return Shape::Other;
        }
        if self.module.is(ty, Op::TypeImage) || self.module.is(ty, Op::TypeSampledImage) {
            return Shape::Sampler;
        }
        match self.module.data_type(ty) {
            DataType::Numeric(numeric) if numeric.columns > 1 => {
                Shape::Matrix { rows: numeric.rows }
            }
            DataType::Numeric(numeric) if numeric.scalar == Scalar::Double => Shape::FLOAT,
            DataType::Numeric(numeric) => Shape::Vector(numeric.scalar),
            _ => Shape::Other,
        }
    }

    pub(super) fn add_variable(
        &mut self,
        scope: &Scope,
        id: Id,
        ty: Id,
        kind: VariableKind,
    ) -> Pointer {
        let cells = self.allocate(self.size(ty));
        let mut parts = Vec::new();
        if kind == VariableKind::Uniform || self.module.is(ty, Op::TypeStruct) {
            self.add_parts(ty, 0, &mut parts);
        }
        self.program.variables.push(Variable {
            id,
            name: self
                .module
                .name(id, None)
                .split('(')
                .next()
                .unwrap_or_default()
                .to_owned(),
            kind,
            cells,
            shape: self.shape(ty),
            parts,
            frame: scope.frame,
            line: self.module.declared_at.get(&id).copied().unwrap_or(0),
            default: Vec::new(),
        });
        let place = Place {
            variable: self.program.variables.len() - 1,
            cells,
            indices: Vec::new(),
        };
        Pointer {
            place,
            ty,
            indices: Vec::new(),
        }
    }

    fn add_parts(&self, ty: Id, start: u32, parts: &mut Vec<(Cells, Shape)>) {
        match self.shape(ty) {
            Shape::Other => (0..self.count(ty)).for_each(|at| {
                self.add_parts(
                    self.module.part_type(ty, at),
                    start + self.offset(ty, at),
                    parts,
                )
            }),
            shape => parts.push((
                Cells {
                    start,
                    len: self.size(ty),
                },
                shape,
            )),
        }
    }

    pub(super) fn declare_globals(&mut self, scope: &mut Scope) -> Result<(), Refusal> {
        for declaration in &self.module.variables {
            let (id, ty) = (
                declaration.result_id.unwrap_or(0),
                self.module.pointee(declaration),
            );
            let kind = match Module::storage(declaration) {
                StorageClass::Input => VariableKind::Input,
                StorageClass::Output => VariableKind::Output,
                StorageClass::Private => VariableKind::Global,
                _ => VariableKind::Uniform,
            };
            let pointer = self.add_variable(scope, id, ty, kind);
            let Place {
                variable, cells, ..
            } = pointer.place;
            self.globals.insert(id, variable);
            self.add_builtins(declaration, kind, cells);
            self.line = self.program.variables[variable].line;
            match kind {
                VariableKind::Uniform => {
                    self.program.variables[variable].default =
                        self.constant(id_at(declaration, 1)).unwrap_or_default()
                }
                VariableKind::Input => {}
                _ => self.initialize(scope, &pointer, id_at(declaration, 1))?,
            }
            let position = self
                .program
                .builtin(BuiltIn::Position, VariableKind::Output)
                .find(|at| at.start == cells.start);
            let is_level = self.program.variables[variable]
                .name
                .starts_with("gl_TessLevel");
            if kind == VariableKind::Output && (is_level || !self.module.is_builtin(declaration)) {
                self.program.outputs.push((variable, cells));
            } else if let Some(position) = position {
                self.program.variables[variable].name = "gl_Position".to_owned();
                // A control stage has one for each vertex of its patch.
                let is_per_vertex = self.module.is(ty, Op::TypeArray);
                self.program
                    .outputs
                    .push((variable, if is_per_vertex { cells } else { position }));
            }
        }
        Ok(())
    }

    fn add_builtins(&mut self, declaration: &Instruction, kind: VariableKind, cells: Cells) {
        let (module, ty) = (self.module, self.module.pointee(declaration));
        let builtin = |id, member| {
            module
                .decoration(id, member, Decoration::BuiltIn)
                .and_then(BuiltIn::from_u32)
        };
        let whole = builtin(declaration.result_id.unwrap_or(0), None);
        self.program
            .builtins
            .extend(whole.map(|builtin| (builtin, kind, cells)));
        let block = module.without_arrays(ty);
        if let Some(first) = builtin(block, Some(0)) {
            let (each, len) = (self.size(block), self.size(module.part_type(block, 0)));
            self.program.builtins.extend(
                (0..cells.len / each).map(|vertex| (first, kind, cells.part(vertex * each, len))),
            );
        }
    }

    /// Zero stands for no value at all: only [`Module`] writes it.
    pub(super) fn initialize(
        &mut self,
        scope: &mut Scope,
        pointer: &Pointer,
        value: Id,
    ) -> Result<(), Refusal> {
        if value == 0 || self.module.is(value, Op::ConstantNull) {
            self.add(
                scope,
                Operation::Clear(pointer.place.clone()),
                Vec::new(),
                0,
            );
        } else {
            let value = self.value(scope, value)?;
            self.store(scope, pointer, value);
        }
        Ok(())
    }

    pub(super) fn load_outputs(&mut self, scope: &mut Scope) -> Vec<usize> {
        let outputs = self.program.outputs.clone();
        let load = |(variable, cells): (usize, Cells)| {
            let place = Place {
                variable,
                cells,
                indices: Vec::new(),
            };
            self.add_shaped(
                scope,
                Operation::Load(place),
                Vec::new(),
                cells.len,
                Shape::FLOAT,
            )
        };
        outputs.into_iter().map(load).collect()
    }

    pub(super) fn pointer(&self, scope: &Scope, id: Id) -> Result<Pointer, Refusal> {
        let global = || {
            let variable = *self.globals.get(&id)?;
            let place = Place {
                variable,
                cells: self.program.variables[variable].cells,
                indices: Vec::new(),
            };
            Some(Pointer {
                place,
                ty: self.module.pointee(&self.module.variables[variable]),
                indices: Vec::new(),
            })
        };
        scope
            .pointers
            .get(&id)
            .cloned()
            .or_else(global)
            .ok_or_else(|| "a pointer".to_owned())
    }

    pub(super) fn access(
        &mut self,
        scope: &mut Scope,
        chain: &Instruction,
    ) -> Result<Pointer, Refusal> {
        let mut pointer = self.pointer(scope, id_at(chain, 0))?;
        for index in ids(chain).skip(1) {
            let (ty, member) = (pointer.ty, self.module.constant(index).unwrap_or(0));
            pointer.ty = self.module.part_type(ty, member);
            let len = self.size(pointer.ty);
            // An element's number stays a value, which an edit may change.
            let is_element = self.module.is(ty, Op::TypeArray)
                && self.module.constant(index).is_some()
                && !self.is_output(&pointer);
            if self.module.constant(index).is_some() && !is_element {
                pointer.place.cells = pointer.place.cells.part(self.offset(ty, member), len);
            } else {
                pointer.place.cells.len = len;
                pointer.place.indices.push((len, self.count(ty)));
                pointer.indices.push(self.value(scope, index)?);
            }
        }
        Ok(pointer)
    }

    fn is_output(&self, pointer: &Pointer) -> bool {
        self.program.variables[pointer.place.variable].kind == VariableKind::Output
    }

    pub(super) fn load(&mut self, scope: &mut Scope, pointer: &Pointer) -> usize {
        self.add(
            scope,
            Operation::Load(pointer.place.clone()),
            pointer.indices.clone(),
            pointer.ty,
        )
    }

    pub(super) fn store(&mut self, scope: &mut Scope, pointer: &Pointer, value: usize) {
        let sources = [value]
            .into_iter()
            .chain(pointer.indices.iter().copied())
            .collect();
        self.add(scope, Operation::Store(pointer.place.clone()), sources, 0);
    }

    /// A constant gets a node at each use, which so has that use's line.
    pub(super) fn value(&mut self, scope: &mut Scope, id: Id) -> Result<usize, Refusal> {
        if let Some(node) = scope.values.get(&id) {
            return Ok(*node);
        }
        let values = self
            .constant(id)
            .ok_or("a constant of a kind that the evaluator lacks")?;
        let ty = self
            .module
            .definition(id)
            .and_then(|constant| constant.result_type);
        Ok(self.add(
            scope,
            Operation::Constant(values),
            Vec::new(),
            ty.unwrap_or(0),
        ))
    }

    fn constant(&self, id: Id) -> Option<Vec<f32>> {
        let constant = self.module.definition(id)?;
        Some(match (constant.class.opcode, constant.operands.first()) {
            (Op::ConstantTrue, _) => vec![1.0],
            (Op::ConstantFalse | Op::ConstantNull, _) => {
                vec![0.0; self.size(constant.result_type?) as usize]
            }
            (Op::Constant, Some(Operand::LiteralBit64(bits))) => vec![f64::from_bits(*bits) as f32],
            (Op::Constant, _) => vec![f32::from_bits(literal_at(constant, 0))],
            (Op::ConstantComposite, _) => ids(constant)
                .map(|part| self.constant(part))
                .collect::<Option<Vec<_>>>()?
                .concat(),
            _ => return None,
        })
    }
}
