//! A module as glslang writes it, with the look-ups and additions that every pass over it needs.

use std::collections::HashMap;

use rspirv::binary::Assemble;
use rspirv::dr::{self, Instruction, Operand};
use rspirv::spirv::{Decoration, Op, StorageClass};

use super::{debug_info, zeroing};

pub type Id = u32;

/// Its control flow is structured, `OpLine` gives each instruction a line of the stage's text, and
/// every variable starts at zero. A function that `main` cannot reach is not in it.
#[derive(Clone, Debug)]
pub struct Module {
    /// Its `types_global_values` has the types and constants only, and may only be appended to.
    pub raw: dr::Module,
    /// Those outside functions, in the order of their declarations.
    pub variables: Vec<Instruction>,
    /// The line that declares each variable and named constant.
    pub declared_at: HashMap<Id, u32>,
    /// Places in `types_global_values`.
    definitions: HashMap<Id, usize>,
    next_id: Id,
}

pub fn instruction(op: Op, ty: Option<Id>, result: Option<Id>, operands: &[Id]) -> Instruction {
    Instruction::new(
        op,
        ty,
        result,
        operands.iter().copied().map(Operand::IdRef).collect(),
    )
}

/// 0 where there is no such operand, as no id is 0.
pub fn id_at(instruction: &Instruction, place: usize) -> Id {
    (instruction
        .operands
        .get(place)
        .and_then(Operand::id_ref_any))
    .unwrap_or(0)
}

pub fn literal_at(instruction: &Instruction, place: usize) -> u32 {
    match instruction.operands.get(place) {
        Some(Operand::LiteralBit32(value) | Operand::LiteralExtInstInteger(value)) => *value,
        _ => 0,
    }
}

/// The operands that are ids.
pub fn ids(instruction: &Instruction) -> impl Iterator<Item = Id> {
    instruction.operands.iter().filter_map(Operand::id_ref_any)
}

impl Module {
    pub(in crate::shader) fn from_glslang(words: &[u32]) -> Result<Module, String> {
        let (words, declared_at) = debug_info::simplify(words);
        let mut raw = dr::load_words(&words).map_err(|error| error.to_string())?;
        let is_variable = |each: &mut Instruction| each.class.opcode == Op::Variable;
        let variables = raw
            .types_global_values
            .extract_if(.., is_variable)
            .collect();
        let mut module = Module {
            next_id: raw.header.as_ref().map_or(1, |header| header.bound),
            raw,
            variables,
            declared_at,
            definitions: HashMap::new(),
        };
        module.index_definitions();
        zeroing::apply(&mut module);
        Ok(module)
    }

    /// Without lines.
    pub fn into_words(mut self) -> Vec<u32> {
        for block in self.raw.functions.iter_mut().flat_map(|f| &mut f.blocks) {
            block
                .instructions
                .retain(|each| each.class.opcode != Op::Line);
        }
        let is_varying = |variable: &&Instruction| {
            matches!(
                Module::storage(variable),
                StorageClass::Input | StorageClass::Output
            )
        };
        let varyings = self
            .variables
            .iter()
            .filter(is_varying)
            .filter_map(|v| v.result_id);
        self.raw.entry_points[0]
            .operands
            .splice(3.., varyings.map(Operand::IdRef));
        self.raw.types_global_values.append(&mut self.variables);
        let mut header = dr::ModuleHeader::new(self.next_id);
        header.set_version(1, 0);
        self.raw.header = Some(header);
        self.raw.assemble()
    }

    /// Call it after changing `types_global_values` other than at its end.
    pub fn index_definitions(&mut self) {
        let all = self.raw.types_global_values.iter().enumerate();
        self.definitions = all
            .filter_map(|(at, each)| Some((each.result_id?, at)))
            .collect();
    }

    /// That of a type or a constant.
    pub fn definition(&self, id: Id) -> Option<&Instruction> {
        Some(&self.raw.types_global_values[*self.definitions.get(&id)?])
    }

    pub fn is(&self, id: Id, op: Op) -> bool {
        self.definition(id)
            .is_some_and(|each| each.class.opcode == op)
    }

    /// The bits of a scalar constant.
    pub fn constant(&self, id: Id) -> Option<u32> {
        let constant = self
            .definition(id)
            .filter(|c| c.class.opcode == Op::Constant);
        constant.map(|constant| literal_at(constant, 0))
    }

    /// The type that a variable holds, or that an access chain points at.
    pub fn pointee(&self, pointer: &Instruction) -> Id {
        let ty = pointer.result_type.and_then(|ty| self.definition(ty));
        ty.map_or(0, |ty| id_at(ty, 1))
    }

    /// The type of a part of a composite.
    pub fn part_type(&self, ty: Id, index: u32) -> Id {
        let place = if self.is(ty, Op::TypeStruct) {
            index as usize
        } else {
            0
        };
        self.definition(ty).map_or(0, |ty| id_at(ty, place))
    }

    /// The type of an array's elements, however deep, or else the type itself.
    pub fn without_arrays(&self, ty: Id) -> Id {
        match self.is(ty, Op::TypeArray) {
            true => self.without_arrays(self.part_type(ty, 0)),
            false => ty,
        }
    }

    pub fn storage(variable: &Instruction) -> StorageClass {
        variable.operands[0].unwrap_storage_class()
    }

    pub fn entry_point(&self) -> Id {
        id_at(&self.raw.entry_points[0], 1)
    }

    /// That of `id`, or of one of its members. Empty if it has none.
    pub fn name(&self, id: Id, member: Option<u32>) -> &str {
        match Module::about(&self.raw.debug_names, id, member).next() {
            Some([Operand::LiteralString(name)]) => name,
            _ => "",
        }
    }

    /// The decoration's literal, or 0 for one that has none.
    pub fn decoration(&self, id: Id, member: Option<u32>, wanted: Decoration) -> Option<u32> {
        Module::about(&self.raw.annotations, id, member).find_map(|operands| match operands {
            [Operand::Decoration(found), ..] if *found != wanted => None,
            [_, Operand::LiteralBit32(value)] => Some(*value),
            [_, Operand::BuiltIn(builtin)] => Some(*builtin as u32),
            _ => Some(0),
        })
    }

    /// Whether a variable is GLSL's own, or a block of such.
    pub fn is_builtin(&self, variable: &Instruction) -> bool {
        let block = self.without_arrays(self.pointee(variable));
        let places = [(variable.result_id.unwrap_or(0), None), (block, Some(0))];
        (places.into_iter())
            .any(|(id, member)| self.decoration(id, member, Decoration::BuiltIn).is_some())
    }

    /// Every instruction in a function, each with its line.
    pub fn code(&self) -> impl Iterator<Item = (u32, &Instruction)> {
        let blocks = self.raw.functions.iter().flat_map(|f| &f.blocks);
        let lined = blocks
            .flat_map(|block| &block.instructions)
            .scan(0, |line, each| {
                if each.class.opcode == Op::Line {
                    *line = literal_at(each, 1);
                }
                Some((*line, each))
            });
        lined.filter(|(_, each)| each.class.opcode != Op::Line)
    }

    pub fn has_loops(&self) -> bool {
        self.code()
            .any(|(_, each)| each.class.opcode == Op::LoopMerge)
    }

    pub fn new_id(&mut self) -> Id {
        self.next_id += 1;
        self.next_id - 1
    }

    /// The id of a type or a constant, which is added if the module lacks it.
    pub fn define(&mut self, op: Op, ty: Option<Id>, operands: Vec<Operand>) -> Id {
        let is_it = |each: &&Instruction| {
            each.class.opcode == op && each.result_type == ty && each.operands == operands
        };
        let found = self.raw.types_global_values.iter().find(is_it);
        found.and_then(|each| each.result_id).unwrap_or_else(|| {
            let id = self.new_id();
            self.definitions
                .insert(id, self.raw.types_global_values.len());
            (self.raw.types_global_values).push(Instruction::new(op, ty, Some(id), operands));
            id
        })
    }

    pub fn int_type(&mut self) -> Id {
        self.define(Op::TypeInt, None, [32, 1].map(Operand::LiteralBit32).into())
    }

    pub fn int(&mut self, value: u32) -> Id {
        let ty = self.int_type();
        self.define(Op::Constant, Some(ty), vec![Operand::LiteralBit32(value)])
    }

    pub fn zero(&mut self, ty: Id) -> Id {
        self.define(Op::ConstantNull, Some(ty), Vec::new())
    }

    pub fn pointer_type(&mut self, storage: StorageClass, ty: Id) -> Id {
        self.define(
            Op::TypePointer,
            None,
            vec![Operand::StorageClass(storage), Operand::IdRef(ty)],
        )
    }

    pub fn set_name(&mut self, id: Id, name: &str) {
        let operands = vec![Operand::IdRef(id), Operand::LiteralString(name.to_owned())];
        (self.raw.debug_names).push(Instruction::new(Op::Name, None, None, operands));
    }

    pub fn decorate(&mut self, id: Id, decoration: Decoration, literal: Option<u32>) {
        let mut operands = vec![Operand::IdRef(id), Operand::Decoration(decoration)];
        operands.extend(literal.map(Operand::LiteralBit32));
        (self.raw.annotations).push(Instruction::new(Op::Decorate, None, None, operands));
    }

    /// The further operands of those names or decorations that are about `id` or its member.
    fn about(all: &[Instruction], id: Id, member: Option<u32>) -> impl Iterator<Item = &[Operand]> {
        all.iter()
            .filter(move |each| id_at(each, 0) == id)
            .filter_map(move |each| {
                let is_member = matches!(each.class.opcode, Op::MemberName | Op::MemberDecorate);
                let its_member = is_member.then(|| literal_at(each, 1));
                (its_member == member).then(|| &each.operands[1 + usize::from(is_member)..])
            })
    }
}
