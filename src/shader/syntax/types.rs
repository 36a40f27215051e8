//! GLSL's types, and the rules of its operators. Whatever breaks a rule has an unknown type.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Base {
    Unknown,
    Void,
    Bool,
    Int,
    Uint,
    Float,
    Sampler2D,
    /// A struct or an interface block, by its place in the symbols.
    Struct(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Type {
    pub base: Base,
    /// A vector's size, or the height of a matrix.
    pub rows: u8,
    pub columns: u8,
    /// An array's length, or 0 where that is not known.
    pub array: Option<u32>,
}

const FAMILIES: [(Base, &str, &str); 4] = [
    (Base::Float, "float", "vec"),
    (Base::Int, "int", "ivec"),
    (Base::Uint, "uint", "uvec"),
    (Base::Bool, "bool", "bvec"),
];

impl Type {
    pub const UNKNOWN: Type = Type::vector(Base::Unknown, 1);
    pub const VOID: Type = Type::vector(Base::Void, 1);
    pub const BOOL: Type = Type::vector(Base::Bool, 1);
    pub const INT: Type = Type::vector(Base::Int, 1);
    pub const FLOAT: Type = Type::vector(Base::Float, 1);

    pub const fn vector(base: Base, rows: u8) -> Type {
        Type {
            base,
            rows,
            columns: 1,
            array: None,
        }
    }

    /// The built-in type with this name. Doubles and most opaque types are `UNKNOWN`.
    pub fn named(name: &str) -> Option<Type> {
        let size = |digit: &str| digit.parse().ok().filter(|size| (2..=4).contains(size));
        for (base, scalar, vector) in FAMILIES {
            let rows = if name == scalar {
                Some(1)
            } else {
                name.strip_prefix(vector).and_then(size)
            };
            if let Some(rows) = rows {
                return Some(Type::vector(base, rows));
            }
        }
        let shape = |shape: &str| {
            let (columns, rows) = shape.split_once('x').unwrap_or((shape, shape));
            Some(Type {
                columns: size(columns)?,
                ..Type::vector(Base::Float, size(rows)?)
            })
        };
        match name {
            "void" => Some(Type::VOID),
            "sampler2D" => Some(Type::vector(Base::Sampler2D, 1)),
            "double" | "dvec2" | "dvec3" | "dvec4" => Some(Type::UNKNOWN),
            _ if name.strip_prefix("dmat").and_then(shape).is_some() => Some(Type::UNKNOWN),
            _ => name.strip_prefix("mat").and_then(shape),
        }
    }

    /// How to declare a scalar, a vector or a matrix.
    pub fn name(self) -> Option<String> {
        let (_, scalar, vector) = FAMILIES.iter().find(|family| family.0 == self.base)?;
        let Type { rows, columns, .. } = self;
        self.array.is_none().then(|| match (rows, columns) {
            (1, _) => scalar.to_string(),
            (_, 1) => format!("{vector}{rows}"),
            _ if rows == columns => format!("mat{rows}"),
            _ => format!("mat{columns}x{rows}"),
        })
    }

    pub fn is_known(self) -> bool {
        self.base != Base::Unknown
    }

    /// A scalar, a vector or a matrix of numbers.
    pub fn is_numeric(self) -> bool {
        self.array.is_none() && matches!(self.base, Base::Int | Base::Uint | Base::Float)
    }

    pub fn is_matrix(self) -> bool {
        self.array.is_none() && self.columns > 1
    }

    /// The size of a scalar or a vector.
    pub fn size(self) -> Option<u8> {
        let plain = self.is_numeric() || self.base == Base::Bool && self.array.is_none();
        (plain && self.columns == 1).then_some(self.rows)
    }

    /// Whether a value of this type may stand where `wanted` is expected.
    pub fn converts_to(self, wanted: Type) -> bool {
        let widened = Type {
            base: Base::Float,
            ..self
        };
        self.is_known() && (self == wanted || self.is_numeric() && widened == wanted)
    }

    pub fn array_of(self, length: u32) -> Type {
        match self.array {
            None => Type {
                array: Some(length),
                ..self
            },
            Some(_) => Type::UNKNOWN,
        }
    }

    /// What indexing gives, and the number of places that can be indexed.
    pub fn element(self) -> (Type, u32) {
        match (self.array, self.rows, self.columns) {
            (Some(length), ..) => (
                Type {
                    array: None,
                    ..self
                },
                length,
            ),
            (_, 1, _) => (Type::UNKNOWN, 0),
            (_, rows, 1) => (Type::vector(self.base, 1), rows.into()),
            (_, rows, columns) => (Type::vector(self.base, rows), columns.into()),
        }
    }

    pub(super) fn swizzled(self, letters: &str) -> Type {
        match (self.size(), components(letters)) {
            (Some(size), Some(picked)) if picked.iter().all(|index| *index < size) => {
                Type::vector(self.base, picked.len() as u8)
            }
            _ => Type::UNKNOWN,
        }
    }

    /// The type that both convert to.
    pub(super) fn common(self, other: Type) -> Type {
        let both = |wanted: &Type| self.converts_to(*wanted) && other.converts_to(*wanted);
        [self, other]
            .into_iter()
            .find(both)
            .unwrap_or(Type::UNKNOWN)
    }

    pub(super) fn binary(operator: &str, left: Type, right: Type) -> Type {
        let common = left.common(right);
        let truth = |valid: bool| if valid { Type::BOOL } else { Type::UNKNOWN };
        match operator {
            "&&" | "||" | "^^" => truth(common == Type::BOOL),
            "==" | "!=" => truth(common.is_known()),
            "<" | ">" | "<=" | ">=" => truth(common.is_numeric() && common.rows == 1),
            "+" | "-" | "*" | "/" => Type::arithmetic(operator, left, right),
            _ if left.base == Base::Float || right.base == Base::Float => Type::UNKNOWN,
            "<<" | ">>" => left,
            _ => Type::arithmetic(operator, left, right),
        }
    }

    fn arithmetic(operator: &str, left: Type, right: Type) -> Type {
        let base = Type::vector(left.base, 1)
            .common(Type::vector(right.base, 1))
            .base;
        let product = operator == "*" && (left.is_matrix() || right.is_matrix());
        let shape = match (left.rows, right.rows) {
            _ if !left.is_numeric() || !right.is_numeric() || base == Base::Unknown => None,
            (1, _) => Some((right.rows, right.columns)),
            (_, 1) => Some((left.rows, left.columns)),
            _ if product && !left.is_matrix() => {
                (left.rows == right.rows).then_some((right.columns, 1))
            }
            _ if product => (left.columns == right.rows).then_some((left.rows, right.columns)),
            _ => Some((left.rows, left.columns))
                .filter(|shape| *shape == (right.rows, right.columns)),
        };
        shape.map_or(Type::UNKNOWN, |(rows, columns)| Type {
            base,
            rows,
            columns,
            array: None,
        })
    }
}

/// The three alphabets of a swizzle.
const SWIZZLES: [&str; 3] = ["xyzw", "rgba", "stpq"];

/// The components that a swizzle picks.
fn components(letters: &str) -> Option<Vec<u8>> {
    let within = |set: &&str| {
        letters
            .chars()
            .map(|c| set.find(c).map(|at| at as u8))
            .collect()
    };
    SWIZZLES
        .iter()
        .find_map(within)
        .filter(|_| letters.len() <= 4)
}
