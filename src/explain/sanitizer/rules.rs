//! The operations that GLSL leaves undefined for some operands, and what to say of each.
//!
//! Rules test operands and never results: one driver's `pow(-2.0, 2.0)` is 4 and another's is NaN.

use crate::evaluate::{Function, int};

pub(super) struct Rule {
    pub functions: &'static [Function],
    /// True of undefined operands. It gets one component of each, as its cell holds it.
    pub test: fn(f32, f32, f32) -> bool,
    /// `$f` is the function's name, and `$a`, `$b` and `$c` are the operands.
    pub message: &'static str,
    pub help: &'static str,
}

const CHECK_DIVISOR: &str = "find out when the divisor is zero, and treat that case apart";

pub(super) static RULES: [Rule; 15] = [
    Rule {
        functions: &[Function::Pow],
        test: |a, b, _| a < 0.0 || a == 0.0 && b <= 0.0,
        message: "pow($a, $b) is undefined",
        help: "the base must not be negative, whatever the exponent, nor zero unless the exponent is positive",
    },
    Rule {
        functions: &[Function::Sqrt],
        test: |a, _, _| a < 0.0,
        message: "sqrt($a) is undefined",
        help: "the operand must not be negative, not even by rounding",
    },
    Rule {
        functions: &[Function::InverseSqrt, Function::Log, Function::Log2],
        test: |a, _, _| a <= 0.0,
        message: "$f($a) is undefined",
        help: "the operand must be greater than zero",
    },
    Rule {
        functions: &[Function::Asin, Function::Acos],
        test: |a, _, _| a.abs() > 1.0,
        message: "$f($a) is undefined",
        help: "rounding takes even a dot product of unit vectors past 1, so clamp it first",
    },
    Rule {
        functions: &[Function::Acosh],
        test: |a, _, _| a < 1.0,
        message: "acosh($a) is undefined",
        help: "the operand must be at least 1",
    },
    Rule {
        functions: &[Function::Atanh],
        test: |a, _, _| a.abs() >= 1.0,
        message: "atanh($a) is undefined",
        help: "the operand must lie strictly between -1 and 1",
    },
    Rule {
        functions: &[Function::Atan2],
        test: |a, b, _| a == 0.0 && b == 0.0,
        message: "atan(0, 0) is undefined",
        help: "the point (0, 0) has no angle, so treat it apart",
    },
    Rule {
        functions: &[Function::Clamp],
        test: |_, b, c| b > c,
        message: "clamp($a, $b, $c) is undefined, because its bounds are reversed",
        help: "the order is value, lower bound, upper bound",
    },
    Rule {
        functions: &[Function::SmoothStep],
        test: |a, b, _| a >= b,
        message: "smoothstep($a, $b, $c) is undefined, because its edges are reversed or equal",
        help: "the lower edge comes first; for a falling ramp, subtract the result from 1",
    },
    Rule {
        functions: &[Function::Mod],
        test: |_, b, _| b == 0.0,
        message: "mod($a, 0) is a division by zero",
        help: CHECK_DIVISOR,
    },
    Rule {
        functions: &[Function::Divide],
        test: |_, b, _| b == 0.0,
        message: "$a / 0 is a division by zero",
        help: CHECK_DIVISOR,
    },
    Rule {
        functions: &[
            Function::IntDivide,
            Function::UintDivide,
            Function::IntMod,
            Function::UintMod,
        ],
        test: |_, b, _| int(b) == 0,
        message: "$a $f 0 is a division by zero",
        help: CHECK_DIVISOR,
    },
    Rule {
        functions: &[Function::IntMod],
        test: |a, b, _| int(a) < 0 || int(b) < 0,
        message: "$a % $b is undefined, because an operand is negative",
        help: "drivers differ on the sign of such a remainder, so make both operands positive first",
    },
    Rule {
        functions: &[
            Function::ShiftLeft,
            Function::ShiftRight,
            Function::UintShiftRight,
        ],
        test: |_, b, _| b.to_bits() > 31,
        message: "$a $f $b is undefined",
        help: "a shift must be by 0 to 31 places",
    },
    Rule {
        functions: &[Function::ToUint],
        test: |a, _, _| a < 0.0,
        message: "uint($a) is undefined",
        help: "convert a negative number to int first",
    },
];
