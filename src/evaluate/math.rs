//! GLSL's operators and built-in functions, on all lanes at once.

use std::array::from_fn;

use glam::Mat4;
use rspirv::spirv::{GlslStd450Op, Op};

use super::{Cells, LANES, Lanes};

/// Each row has the function, GLSL's name for it, and the instructions and the extended
/// instructions that it serves. Those of the first group work on each component by itself.
macro_rules! functions {
    (
        each { $($name:ident $glsl:literal [$($op:ident)*] [$($extended:ident)*] $body:expr;)* }
        whole { $($whole:ident $whole_glsl:literal [$($whole_op:ident)*] [$($whole_extended:ident)*];)* }
    ) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, serde::Serialize, serde::Deserialize)]
        pub enum Function { $($name,)* $($whole,)* }

        impl Function {
            pub fn name(self) -> &'static str {
                match self { $(Function::$name => $glsl,)* $(Function::$whole => $whole_glsl,)* }
            }

            pub(super) fn of(op: Op) -> Option<Function> {
                match op {
                    $($(Op::$op => Some(Function::$name),)*)*
                    $($(Op::$whole_op => Some(Function::$whole),)*)*
                    _ => None,
                }
            }

            pub(super) fn of_extended(op: GlslStd450Op) -> Option<Function> {
                match op {
                    $($(GlslStd450Op::$extended => Some(Function::$name),)*)*
                    $($(GlslStd450Op::$whole_extended => Some(Function::$whole),)*)*
                    _ => None,
                }
            }

            pub fn is_componentwise(self) -> bool {
                matches!(self, $(Function::$name)|*)
            }

            /// An argument of one component stands for any number of them.
            pub(super) fn apply(self, cells: &[Lanes], arguments: &[Cells], out: &mut [Lanes]) {
                match self {
                    $(Function::$name => componentwise(cells, arguments, out, $body),)*
                    _ => self.apply_to_whole(cells, arguments, out),
                }
            }
        }
    };
}

functions! {
    each {
        Negate "-" [FNegate] [] |a, _, _| -a;
        Add "+" [FAdd] [] |a, b, _| a + b;
        Subtract "-" [FSub] [] |a, b, _| a - b;
        Multiply "*" [FMul VectorTimesScalar MatrixTimesScalar] [] |a, b, _| a * b;
        Divide "/" [FDiv] [] |a, b, _| a / b;
        Mod "mod" [FMod] [] |a, b, _| a - b * (a / b).floor();
        Less "<" [FOrdLessThan] [] |a, b, _| f32::from(a < b);
        LessOrEqual "<=" [FOrdLessThanEqual] [] |a, b, _| f32::from(a <= b);
        Greater ">" [FOrdGreaterThan] [] |a, b, _| f32::from(a > b);
        GreaterOrEqual ">=" [FOrdGreaterThanEqual] [] |a, b, _| f32::from(a >= b);
        Equal "==" [FOrdEqual LogicalEqual] [] |a, b, _| f32::from(a == b);
        NotEqual "!=" [FUnordNotEqual FOrdNotEqual LogicalNotEqual] [] |a, b, _| f32::from(a != b);
        And "&&" [LogicalAnd] [] |a, b, _| a * b;
        Or "||" [LogicalOr] [] |a, b, _| a.max(b);
        Not "!" [LogicalNot] [] |a, _, _| 1.0 - a;
        Select "?:" [Select] [] |a, b, c| if a != 0.0 { b } else { c };
        IsNan "isnan" [IsNan] [] |a, _, _| f32::from(a.is_nan());
        IsInf "isinf" [IsInf] [] |a, _, _| f32::from(a.is_infinite());
        Abs "abs" [] [FAbs] |a, _, _| a.abs();
        Sign "sign" [] [FSign] |a, _, _| f32::from(a > 0.0) - f32::from(a < 0.0);
        Floor "floor" [] [Floor] |a, _, _| a.floor();
        Ceil "ceil" [] [Ceil] |a, _, _| a.ceil();
        Trunc "trunc" [] [Trunc] |a, _, _| a.trunc();
        Round "round" [] [Round RoundEven] |a, _, _| a.round_ties_even();
        Fract "fract" [] [Fract] |a, _, _| a - a.floor();
        Radians "radians" [] [Radians] |a, _, _| a.to_radians();
        Degrees "degrees" [] [Degrees] |a, _, _| a.to_degrees();
        Sin "sin" [] [Sin] |a, _, _| a.sin();
        Cos "cos" [] [Cos] |a, _, _| a.cos();
        Tan "tan" [] [Tan] |a, _, _| a.tan();
        Asin "asin" [] [Asin] |a, _, _| a.asin();
        Acos "acos" [] [Acos] |a, _, _| a.acos();
        Atan "atan" [] [Atan] |a, _, _| a.atan();
        Sinh "sinh" [] [Sinh] |a, _, _| a.sinh();
        Cosh "cosh" [] [Cosh] |a, _, _| a.cosh();
        Tanh "tanh" [] [Tanh] |a, _, _| a.tanh();
        Asinh "asinh" [] [Asinh] |a, _, _| a.asinh();
        Acosh "acosh" [] [Acosh] |a, _, _| a.acosh();
        Atanh "atanh" [] [Atanh] |a, _, _| a.atanh();
        Exp "exp" [] [Exp] |a, _, _| a.exp();
        Exp2 "exp2" [] [Exp2] |a, _, _| a.exp2();
        Log2 "log2" [] [Log2] |a, _, _| a.log2();
        Sqrt "sqrt" [] [Sqrt] |a, _, _| a.sqrt();
        Log "log" [] [Log] |a, _, _| a.ln();
        InverseSqrt "inversesqrt" [] [InverseSqrt] |a, _, _| a.sqrt().recip();
        Atan2 "atan" [] [Atan2] |a, b, _| a.atan2(b);
        Pow "pow" [] [Pow] |a, b, _| power(a, b);
        Min "min" [] [FMin NMin] |a, b, _| a.min(b);
        Max "max" [] [FMax NMax] |a, b, _| a.max(b);
        Step "step" [] [Step] |a, b, _| f32::from(b >= a);
        Clamp "clamp" [] [FClamp NClamp] |a, b, c| a.max(b).min(c);
        Mix "mix" [] [FMix] |a, b, c| a * (1.0 - c) + b * c;
        SmoothStep "smoothstep" [] [SmoothStep] smoothstep;
        Fma "fma" [] [Fma] |a, b, c| a * b + c;
        Ldexp "ldexp" [] [Ldexp] |a, b, _| a * (int(b) as f32).exp2();
        ToFloat "float" [ConvertSToF] [] |a, _, _| int(a) as f32;
        UintToFloat "float" [ConvertUToF] [] |a, _, _| a.to_bits() as f32;
        ToInt "int" [ConvertFToS] [] |a, _, _| cell(a as i32);
        ToUint "uint" [ConvertFToU] [] |a, _, _| f32::from_bits(a as u32);
        IntNegate "-" [SNegate] [] |a, _, _| cell(int(a).wrapping_neg());
        IntAdd "+" [IAdd] [] |a, b, _| cell(int(a).wrapping_add(int(b)));
        IntSubtract "-" [ISub] [] |a, b, _| cell(int(a).wrapping_sub(int(b)));
        IntMultiply "*" [IMul] [] |a, b, _| cell(int(a).wrapping_mul(int(b)));
        IntDivide "/" [SDiv] [] |a, b, _| cell(int(a).checked_div(int(b)).unwrap_or(-1));
        IntMod "%" [SMod SRem] [] |a, b, _| cell(int(a).checked_rem_euclid(int(b)).unwrap_or(-1));
        UintDivide "/" [UDiv] [] |a, b, _| f32::from_bits(a.to_bits().checked_div(b.to_bits()).unwrap_or(u32::MAX));
        UintMod "%" [UMod] [] |a, b, _| f32::from_bits(a.to_bits().checked_rem(b.to_bits()).unwrap_or(u32::MAX));
        ShiftLeft "<<" [ShiftLeftLogical] [] |a, b, _| cell(int(a).wrapping_shl(b.to_bits()));
        ShiftRight ">>" [ShiftRightArithmetic] [] |a, b, _| cell(int(a).wrapping_shr(b.to_bits()));
        UintShiftRight ">>" [ShiftRightLogical] [] |a, b, _| f32::from_bits(a.to_bits().wrapping_shr(b.to_bits()));
        BitAnd "&" [BitwiseAnd] [] |a, b, _| cell(int(a) & int(b));
        BitOr "|" [BitwiseOr] [] |a, b, _| cell(int(a) | int(b));
        BitXor "^" [BitwiseXor] [] |a, b, _| cell(int(a) ^ int(b));
        BitNot "~" [Not] [] |a, _, _| cell(!int(a));
        BitCount "bitCount" [BitCount] [] |a, _, _| f32::from_bits(a.to_bits().count_ones());
        IntAbs "abs" [] [SAbs] |a, _, _| cell(int(a).wrapping_abs());
        IntSign "sign" [] [SSign] |a, _, _| cell(int(a).signum());
        IntMin "min" [] [SMin] |a, b, _| cell(int(a).min(int(b)));
        IntMax "max" [] [SMax] |a, b, _| cell(int(a).max(int(b)));
        UintMin "min" [] [UMin] |a, b, _| f32::from_bits(a.to_bits().min(b.to_bits()));
        UintMax "max" [] [UMax] |a, b, _| f32::from_bits(a.to_bits().max(b.to_bits()));
        IntClamp "clamp" [] [SClamp] |a, b, c| cell(int(a).max(int(b)).min(int(c)));
        UintClamp "clamp" [] [UClamp] |a, b, c| f32::from_bits(a.to_bits().max(b.to_bits()).min(c.to_bits()));
        IntLess "<" [SLessThan] [] |a, b, _| f32::from(int(a) < int(b));
        UintLess "<" [ULessThan] [] |a, b, _| f32::from(a.to_bits() < b.to_bits());
        IntLessOrEqual "<=" [SLessThanEqual] [] |a, b, _| f32::from(int(a) <= int(b));
        UintLessOrEqual "<=" [ULessThanEqual] [] |a, b, _| f32::from(a.to_bits() <= b.to_bits());
        IntGreater ">" [SGreaterThan] [] |a, b, _| f32::from(int(a) > int(b));
        UintGreater ">" [UGreaterThan] [] |a, b, _| f32::from(a.to_bits() > b.to_bits());
        IntGreaterOrEqual ">=" [SGreaterThanEqual] [] |a, b, _| f32::from(int(a) >= int(b));
        UintGreaterOrEqual ">=" [UGreaterThanEqual] [] |a, b, _| f32::from(a.to_bits() >= b.to_bits());
        IntEqual "==" [IEqual] [] |a, b, _| f32::from(int(a) == int(b));
        IntNotEqual "!=" [INotEqual] [] |a, b, _| f32::from(int(a) != int(b));
    }
    whole {
        Dot "dot" [Dot] [];
        Length "length" [] [Length];
        Distance "distance" [] [Distance];
        Normalize "normalize" [] [Normalize];
        Cross "cross" [] [Cross];
        Reflect "reflect" [] [Reflect];
        Refract "refract" [] [Refract];
        FaceForward "faceforward" [] [FaceForward];
        Inverse "inverse" [] [MatrixInverse];
        Determinant "determinant" [] [Determinant];
        Any "any" [Any] [];
        All "all" [All] [];
        Index "[]" [VectorExtractDynamic] [];
        DFdx "dFdx" [DPdx DPdxFine DPdxCoarse] [];
        DFdy "dFdy" [DPdy DPdyFine DPdyCoarse] [];
        Fwidth "fwidth" [Fwidth FwidthFine FwidthCoarse] [];
    }
}

/// A cell keeps a whole number's bits.
pub fn int(cell: f32) -> i32 {
    cell.to_bits() as i32
}

pub fn cell(int: i32) -> f32 {
    f32::from_bits(int as u32)
}

/// Drivers multiply for the smallest whole exponents, and take a logarithm for the rest.
fn power(base: f32, exponent: f32) -> f32 {
    if base < 0.0 && ![1.0, 2.0, 4.0].contains(&exponent) {
        f32::NAN
    } else {
        base.powf(exponent)
    }
}

fn smoothstep(low: f32, high: f32, x: f32) -> f32 {
    let t = ((x - low) / (high - low)).clamp(0.0, 1.0);
    t * t * (3.0 - 2.0 * t)
}

#[inline(always)]
fn componentwise(
    cells: &[Lanes],
    arguments: &[Cells],
    out: &mut [Lanes],
    body: impl Fn(f32, f32, f32) -> f32,
) {
    let last = arguments.len() - 1;
    let (a, b, c) = (arguments[0], arguments[last.min(1)], arguments[last]);
    for (component, out) in out.iter_mut().enumerate() {
        let of = |argument: Cells| {
            &cells[(argument.start + (component as u32).min(argument.len - 1)) as usize]
        };
        let (a, b, c) = (of(a), of(b), of(c));
        for lane in 0..LANES {
            out[lane] = body(a[lane], b[lane], c[lane]);
        }
    }
}

#[inline(always)]
fn dot(a: &[Lanes], b: &[Lanes]) -> Lanes {
    let mut sum = [0.0; LANES];
    for (a, b) in a.iter().zip(b) {
        for lane in 0..LANES {
            sum[lane] += a[lane] * b[lane];
        }
    }
    sum
}

pub(super) fn matrix_product(left: &[Lanes], right: &[Lanes], rows: usize, out: &mut [Lanes]) {
    let inner = left.len() / rows;
    for (column, out) in out.chunks_mut(rows).enumerate() {
        for (row, out) in out.iter_mut().enumerate() {
            let mut sum = [0.0; LANES];
            for at in 0..inner {
                let (a, b) = (&left[at * rows + row], &right[column * inner + at]);
                for lane in 0..LANES {
                    sum[lane] += a[lane] * b[lane];
                }
            }
            *out = sum;
        }
    }
}

impl Function {
    fn apply_to_whole(self, cells: &[Lanes], arguments: &[Cells], out: &mut [Lanes]) {
        let argument = |at: usize| &cells[arguments[at.min(arguments.len() - 1)].range()];
        let (a, b, c) = (argument(0), argument(1), argument(2));
        macro_rules! fill {
            (|$at:pat_param, $lane:ident| $value:expr) => {
                for ($at, out) in out.iter_mut().enumerate() {
                    for $lane in 0..LANES {
                        out[$lane] = $value;
                    }
                }
            };
        }
        match self {
            Function::Dot => out[0] = dot(a, b),
            Function::Length => out[0] = dot(a, a).map(f32::sqrt),
            Function::Distance => fill!(|_, lane| a
                .iter()
                .zip(b)
                .map(|(a, b)| (a[lane] - b[lane]).powi(2))
                .sum::<f32>()
                .sqrt()),
            Function::Normalize => {
                let scale = dot(a, a).map(|square| square.sqrt().recip());
                fill!(|at, lane| a[at][lane] * scale[lane]);
            }
            Function::Cross => fill!(|at, lane| {
                let (next, last) = ((at + 1) % 3, (at + 2) % 3);
                a[next][lane] * b[last][lane] - a[last][lane] * b[next][lane]
            }),
            Function::Reflect => {
                let cosine = dot(a, b);
                fill!(|at, lane| a[at][lane] - 2.0 * cosine[lane] * b[at][lane]);
            }
            Function::Refract => {
                let (cosine, eta) = (dot(a, b), c[0]);
                fill!(
                    |at, lane| match 1.0 - eta[lane].powi(2) * (1.0 - cosine[lane].powi(2)) {
                        ..0.0 => 0.0,
                        k =>
                            eta[lane] * a[at][lane]
                                - (eta[lane] * cosine[lane] + k.sqrt()) * b[at][lane],
                    }
                );
            }
            Function::FaceForward => {
                let cosine = dot(b, c);
                fill!(|at, lane| if cosine[lane] < 0.0 {
                    a[at][lane]
                } else {
                    -a[at][lane]
                });
            }
            Function::Inverse | Function::Determinant => {
                let side = a.len().isqrt();
                let padded = |lane: usize| {
                    Mat4::from_cols_array(&from_fn(|at| match (at / 4, at % 4) {
                        (column, row) if column < side && row < side => {
                            a[column * side + row][lane]
                        }
                        (column, row) => f32::from(column == row),
                    }))
                };
                if self == Function::Determinant {
                    out[0] = from_fn(|lane| padded(lane).determinant());
                } else {
                    let inverses: [_; LANES] =
                        from_fn(|lane| padded(lane).inverse().to_cols_array());
                    fill!(|at, lane| inverses[lane][at / side * 4 + at % side]);
                }
            }
            Function::Any => fill!(|_, lane| f32::from(a.iter().any(|a| a[lane] != 0.0))),
            Function::All => fill!(|_, lane| f32::from(a.iter().all(|a| a[lane] != 0.0))),
            Function::Index => {
                fill!(|_, lane| a[int(b[0][lane]).clamp(0, a.len() as i32 - 1) as usize][lane])
            }
            // A quad's lanes are its bottom left, bottom right, top left and top right pixels.
            Function::DFdx => fill!(|at, lane| a[at][lane | 1] - a[at][lane & !1]),
            Function::DFdy => fill!(|at, lane| a[at][lane | 2] - a[at][lane & !2]),
            _ => fill!(|at, lane| (a[at][lane | 1] - a[at][lane & !1]).abs()
                + (a[at][lane | 2] - a[at][lane & !2]).abs()),
        }
    }
}
