//! The types of GLSL's own variables, functions and constructors.

use super::types::{Base, Type};

/// Read before each shader, as if it declared them.
pub(super) const VARIABLES: &str = "\
    out vec4 gl_Position; in vec4 gl_FragCoord; in bool gl_FrontFacing; \
    in int gl_VertexID, gl_VertexIndex, gl_InstanceID, gl_InstanceIndex; \
    in int gl_InvocationID, gl_PrimitiveID, gl_PrimitiveIDIn; \
    in vec3 gl_TessCoord; in int gl_PatchVerticesIn; out float gl_TessLevelOuter[4], gl_TessLevelInner[2]; \
    in gl_PerVertex { vec4 gl_Position; } gl_in[];";

/// Names, then signatures with the result last. `F`, `I` and `B` are floats, ints and bools of one
/// size, and their lower case a scalar. A digit is a `vecN`, `j` an `ivec2`, `M` a square matrix,
/// `s` a `sampler2D` and `v` nothing.
const FUNCTIONS: [(&str, &str); 23] = [
    (
        "radians degrees sin cos tan asin acos sinh cosh tanh asinh acosh atanh exp log exp2 log2 \
         sqrt inversesqrt floor ceil trunc round roundEven fract normalize dFdx dFdy fwidth \
         dFdxFine dFdyFine dFdxCoarse dFdyCoarse fwidthFine fwidthCoarse",
        "FF",
    ),
    ("abs sign", "II FF"),
    ("atan", "FF FFF"),
    ("pow reflect modf", "FFF"),
    ("mod", "FFF FfF"),
    ("min max", "III IiI FFF FfF"),
    ("clamp", "IIII IiiI FFFF FffF"),
    ("mix", "FFFF FFfF FFBF"),
    ("step", "FFF fFF"),
    ("smoothstep", "FFFF ffFF"),
    ("faceforward fma", "FFFF"),
    ("refract", "FFfF"),
    ("length", "Ff"),
    ("distance dot", "FFf"),
    ("cross", "333"),
    ("transpose inverse", "MM"),
    ("determinant", "Mf"),
    ("isnan isinf", "FB"),
    (
        "lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual",
        "FFB",
    ),
    ("any all", "Bb"),
    (
        "texture textureLod textureGrad textureOffset",
        "s24 s2f4 s2224 s2j4",
    ),
    ("texelFetch textureSize", "sji4 sij"),
    ("EmitVertex EndPrimitive", "v"),
];

pub(super) fn call(name: &str, arguments: &[Type]) -> Type {
    let entry = FUNCTIONS
        .iter()
        .find(|(names, _)| names.split(' ').any(|known| known == name));
    let signatures = entry
        .into_iter()
        .flat_map(|(_, signatures)| signatures.split(' '));
    let mut sized = signatures.flat_map(|signature| (1..=4).map(move |size| (signature, size)));
    let fitting = sized.find_map(|(signature, size)| {
        let types: Vec<_> = signature
            .chars()
            .map(|letter| letter_type(letter, size))
            .collect();
        let (result, parameters) = types.split_last()?;
        let fits = parameters.len() == arguments.len()
            && arguments
                .iter()
                .zip(parameters)
                .all(|(given, wanted)| given.converts_to(*wanted));
        fits.then_some(*result)
    });
    fitting.unwrap_or(Type::UNKNOWN)
}

fn letter_type(letter: char, size: u8) -> Type {
    match letter {
        'F' => Type::vector(Base::Float, size),
        'I' => Type::vector(Base::Int, size),
        'B' => Type::vector(Base::Bool, size),
        'f' => Type::FLOAT,
        'i' => Type::INT,
        'b' => Type::BOOL,
        'j' => Type::vector(Base::Int, 2),
        '2'..='4' => Type::vector(Base::Float, letter as u8 - b'0'),
        'M' if size > 1 => Type {
            columns: size,
            ..Type::vector(Base::Float, size)
        },
        's' => Type::vector(Base::Sampler2D, 1),
        'v' => Type::VOID,
        _ => Type::UNKNOWN,
    }
}

/// Whether `arguments` can fill a scalar, a vector or a matrix, with none left over.
pub(super) fn constructs(ty: Type, arguments: &[Type]) -> bool {
    let count = |ty: &Type| usize::from(ty.rows * ty.columns);
    let given: usize = arguments.iter().map(count).sum();
    match arguments {
        _ if arguments.iter().any(|argument| argument.name().is_none()) => false,
        [only] if only.rows == 1 || only.is_matrix() && ty.is_matrix() => true,
        [.., last] => given >= count(&ty) && given - count(last) < count(&ty),
        [] => false,
    }
}
