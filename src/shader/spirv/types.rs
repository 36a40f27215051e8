//! A module's types as plain trees, which display as GLSL writes them.

use rspirv::dr::Operand;
use rspirv::spirv::{Dim, Op};
use serde::{Deserialize, Serialize};

use super::{Id, Module, id_at, ids, literal_at};

#[derive(Clone, Debug, PartialEq)]
pub enum DataType {
    Numeric(Numeric),
    Array(Box<DataType>, u32),
    Struct(Vec<(String, DataType)>),
    /// With GLSL's name for it. Vulkan's separate textures count as the samplers that they make.
    Sampler(String),
    /// Nothing can be supplied for it.
    Other,
}

/// A scalar, a vector or a matrix.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Numeric {
    pub scalar: Scalar,
    pub rows: u32,
    pub columns: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Scalar {
    Float,
    Double,
    Int,
    Uint,
    Bool,
}

impl Module {
    pub fn data_type(&self, id: Id) -> DataType {
        let Some(ty) = self.definition(id) else {
            return DataType::Other;
        };
        let scalar = |scalar| {
            DataType::Numeric(Numeric {
                scalar,
                rows: 1,
                columns: 1,
            })
        };
        let inner = || self.data_type(id_at(ty, 0));
        match ty.class.opcode {
            Op::TypeBool => scalar(Scalar::Bool),
            Op::TypeInt if literal_at(ty, 1) == 1 => scalar(Scalar::Int),
            Op::TypeInt => scalar(Scalar::Uint),
            Op::TypeFloat if literal_at(ty, 0) == 64 => scalar(Scalar::Double),
            Op::TypeFloat => scalar(Scalar::Float),
            Op::TypeVector | Op::TypeMatrix => match (inner(), literal_at(ty, 1)) {
                (DataType::Numeric(of), rows) if of.rows == 1 => {
                    DataType::Numeric(Numeric { rows, ..of })
                }
                (DataType::Numeric(of), columns) => DataType::Numeric(Numeric { columns, ..of }),
                _ => DataType::Other,
            },
            Op::TypeArray => {
                DataType::Array(Box::new(inner()), self.constant(id_at(ty, 1)).unwrap_or(0))
            }
            Op::TypeStruct => {
                let member = |(at, ty)| (self.name(id, Some(at)).to_owned(), self.data_type(ty));
                DataType::Struct((0..).zip(ids(ty)).map(member).collect())
            }
            Op::TypeSampledImage => inner(),
            Op::TypeImage => {
                let shape = match ty.operands[1] {
                    Operand::Dim(Dim::Dim1D) => "1D",
                    Operand::Dim(Dim::Dim2D) => "2D",
                    Operand::Dim(Dim::Dim3D) => "3D",
                    Operand::Dim(Dim::DimCube) => "Cube",
                    Operand::Dim(Dim::DimRect) => "2DRect",
                    _ => "Buffer",
                };
                let prefix = match inner() {
                    DataType::Numeric(numeric) => numeric.scalar.prefix(),
                    _ => "",
                };
                let flags = [(4, "MS"), (3, "Array"), (2, "Shadow")].into_iter();
                let flags: String = flags
                    .filter(|(at, _)| literal_at(ty, *at) == 1)
                    .map(|(_, word)| word)
                    .collect();
                DataType::Sampler(format!("{prefix}sampler{shape}{flags}"))
            }
            _ => DataType::Other,
        }
    }
}

impl DataType {
    /// The size of a `float` or a `vec`.
    pub fn float_components(&self) -> Option<u32> {
        match self {
            DataType::Numeric(Numeric {
                scalar: Scalar::Float,
                rows,
                columns: 1,
            }) => Some(*rows),
            _ => None,
        }
    }

    /// How many locations a varying, an attribute or an output of this type takes.
    pub fn locations(&self) -> u32 {
        match self {
            DataType::Numeric(numeric) => numeric.columns,
            DataType::Array(element, length) => element.locations().saturating_mul(*length),
            DataType::Struct(members) => members
                .iter()
                .map(|(_, ty)| ty.locations())
                .fold(0, u32::saturating_add),
            DataType::Sampler(_) | DataType::Other => 1,
        }
    }

    /// Whether the two are alike, with or without the names of their members.
    pub fn has_shape_of(&self, other: &DataType, by_name: bool) -> bool {
        match (self, other) {
            (DataType::Array(ours, a), DataType::Array(theirs, b)) => {
                a == b && ours.has_shape_of(theirs, by_name)
            }
            (DataType::Struct(ours), DataType::Struct(theirs)) if !by_name => {
                let mut pairs = ours.iter().zip(theirs);
                ours.len() == theirs.len() && pairs.all(|(a, b)| a.1.has_shape_of(&b.1, by_name))
            }
            _ => self == other,
        }
    }
}

impl Scalar {
    fn prefix(self) -> &'static str {
        ["", "d", "i", "u", "b"][self as usize]
    }
}

impl std::fmt::Display for DataType {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match self {
            &DataType::Numeric(Numeric {
                scalar,
                rows,
                columns,
            }) => match (scalar.prefix(), columns, rows) {
                (_, 1, 1) => write!(out, "{}", format!("{scalar:?}").to_lowercase()),
                (prefix, 1, _) => write!(out, "{prefix}vec{rows}"),
                (prefix, ..) if rows == columns => write!(out, "{prefix}mat{rows}"),
                (prefix, ..) => write!(out, "{prefix}mat{columns}x{rows}"),
            },
            DataType::Array(element, length) => write!(out, "{element}[{length}]"),
            DataType::Struct(members) => {
                let members: String = members
                    .iter()
                    .map(|(name, ty)| format!("{ty} {name}; "))
                    .collect();
                write!(out, "{{ {members}}}")
            }
            DataType::Sampler(name) => write!(out, "{name}"),
            DataType::Other => write!(out, "sampler"),
        }
    }
}
