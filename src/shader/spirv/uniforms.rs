//! Takes a uniform apart into the numbers and samplers that can each be given a value.

use rspirv::spirv::{Decoration, Op};

use super::{DataType, Id, Module, Variable, id_at, ids};

#[derive(Clone, Debug)]
pub struct UniformLeaf {
    /// As the shader writes it, such as `lights[1].color`. A block's name is no part of it, and nor
    /// is a last index.
    pub name: String,
    /// That index, such as `[2]`, or else nothing.
    pub index: String,
    /// What follows the variable's name in the driver's GLSL, such as `[1].m0`.
    pub path: String,
    /// `Numeric` or `Sampler`.
    pub ty: DataType,
    /// Whether `main` can reach a read of it.
    pub is_used: bool,
    /// In a block: where it starts, and how far apart its columns and its rows lie, in bytes.
    pub offset: u32,
    pub strides: [u32; 2],
}

impl Module {
    pub fn uniform_leaves(&self, uniform: &Variable) -> Vec<UniformLeaf> {
        // Each read as its indices, with none for one that is not constant.
        let reads = self
            .code()
            .filter(|(_, each)| ids(each).any(|id| id == uniform.id));
        let reads: Vec<Vec<_>> = reads
            .map(|(_, read)| match read.class.opcode {
                Op::AccessChain => ids(read)
                    .skip(1)
                    .map(|index| self.constant(index))
                    .collect(),
                _ => Vec::new(),
            })
            .collect();
        let variable = self
            .variables
            .iter()
            .find(|v| v.result_id == Some(uniform.id));
        let whole = UniformLeaf {
            name: if uniform.is_block {
                String::new()
            } else {
                uniform.name.clone()
            },
            index: String::new(),
            path: String::new(),
            ty: DataType::Other,
            is_used: true,
            offset: 0,
            strides: [16, 4],
        };
        let mut leaves = Vec::new();
        let reads: Vec<_> = reads.iter().map(Vec::as_slice).collect();
        self.add_leaves(
            variable.map_or(0, |v| self.pointee(v)),
            whole,
            &reads,
            &mut leaves,
        );
        leaves
    }

    fn add_leaves(
        &self,
        ty: Id,
        at: UniformLeaf,
        reads: &[&[Option<u32>]],
        leaves: &mut Vec<UniformLeaf>,
    ) {
        let Some(definition) = self.definition(ty) else {
            return;
        };
        let mut descend = |index: u32, part: UniformLeaf| {
            let reaches =
                |read: &&&[Option<u32>]| read.first().copied().flatten().is_none_or(|i| i == index);
            let reads: Vec<_> = reads
                .iter()
                .filter(reaches)
                .map(|read| read.get(1..).unwrap_or_default())
                .collect();
            self.add_leaves(self.part_type(ty, index), part, &reads, leaves);
        };
        match definition.class.opcode {
            Op::TypeArray => {
                let element = id_at(definition, 0);
                let stride = self
                    .decoration(ty, None, Decoration::ArrayStride)
                    .unwrap_or(0);
                let holds_structs = self.is(self.without_arrays(element), Op::TypeStruct);
                // Lowering wraps an array inside another in a struct.
                let wrapper = if self.is(element, Op::TypeArray) {
                    ".m0"
                } else {
                    ""
                };
                for index in 0..self.constant(id_at(definition, 1)).unwrap_or(0) {
                    let mut part = at.clone();
                    part.path += &format!("[{index}]{wrapper}");
                    part.offset += index * stride;
                    if holds_structs && !at.name.is_empty() {
                        part.name += &format!("[{index}]");
                    } else if !holds_structs {
                        part.index += &format!("[{index}]");
                    }
                    descend(index, part);
                }
            }
            Op::TypeStruct => {
                for index in 0..definition.operands.len() as u32 {
                    let decoration = |wanted| self.decoration(ty, Some(index), wanted);
                    let stride = decoration(Decoration::MatrixStride).unwrap_or(16);
                    let name = format!("{}.{}", at.name, self.name(ty, Some(index)));
                    let part = UniformLeaf {
                        name: name.trim_start_matches('.').to_owned(),
                        path: format!("{}.m{index}", at.path),
                        offset: at.offset + decoration(Decoration::Offset).unwrap_or(0),
                        strides: match decoration(Decoration::RowMajor) {
                            Some(_) if decoration(Decoration::MatrixStride).is_some() => {
                                [4, stride]
                            }
                            _ => [stride, 4],
                        },
                        ..at.clone()
                    };
                    descend(index, part);
                }
            }
            Op::TypeSampler => {}
            _ => leaves.push(UniformLeaf {
                ty: self.data_type(ty),
                is_used: !reads.is_empty(),
                ..at
            }),
        }
    }
}

impl UniformLeaf {
    /// The name of the last member on the way to it, or else the variable's.
    pub fn member(&self) -> &str {
        self.name.rsplit('.').next().unwrap_or_default()
    }
}
