//! The one definition of each operation. Every engine and the constant folder call these.

use crate::{ArithFault, Tag, Value};
use serde::{Deserialize, Serialize};
use std::cmp::Ordering;
use strum::VariantArray;

/// An operation on two values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, VariantArray)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    WrappingAdd,
    WrappingSub,
    WrappingMul,
    Div,
    Mod,
    Pow,
    Min,
    Max,
    And,
    Or,
    Xor,
    Shl,
    Shr,
    Sar,
    FloorDiv,
    FloorMod,
    DivUnsigned,
    ModUnsigned,
    MulHigh,
    MulHighUnsigned,
    Atan2,
    Hypot,
    CopySign,
    NextAfter,
    Ldexp,
}

/// How a [`BinaryOp`] treats one pair of operand types.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Typing {
    /// Apply `op` to the bits as ints, and tag the result.
    Ints { op: BinaryOp, result: Tag },
    /// Convert both to doubles; the result is one.
    Doubles,
}

impl BinaryOp {
    pub const ALL: &[BinaryOp] = BinaryOp::VARIANTS;

    #[inline(always)]
    pub fn apply(self, first: Value, second: Value) -> Result<Value, ArithFault> {
        let mismatch = ArithFault::Operands(first.tag, second.tag);
        match self.typing(first.tag, second.tag).ok_or(mismatch)? {
            Typing::Ints { op, result } => {
                Ok(Value { tag: result, bits: op.on_ints(first.as_int(), second.as_int())? as u64 })
            }
            Typing::Doubles => {
                let (a, b) = first.to_double().zip(second.to_double()).ok_or(mismatch)?;
                Ok(Value::double(self.on_doubles(a, b)))
            }
        }
    }

    /// `None` is a `type` error.
    #[inline(always)]
    pub fn typing(self, first: Tag, second: Tag) -> Option<Typing> {
        use BinaryOp::*;
        if first == Tag::Int && second == Tag::Int && self.takes_ints() {
            return Some(Typing::Ints { op: self, result: Tag::Int });
        }
        if first.is_number() && second.is_number() {
            return self.takes_doubles().then_some(Typing::Doubles);
        }
        // Indexes never wrap.
        let op = self.checked();
        let result = match op {
            Add | Sub if first.is_index() && second == Tag::Int => first,
            Add if first == Tag::Int && second.is_index() => second,
            Sub if first.is_index() && first == second => Tag::Int,
            _ => return None,
        };
        Some(Typing::Ints { op, result })
    }

    /// Whether two ints give an int.
    #[inline(always)]
    pub fn takes_ints(self) -> bool {
        use BinaryOp::*;
        !matches!(self, Atan2 | Hypot | CopySign | NextAfter | Ldexp)
    }

    #[inline(always)]
    pub fn takes_doubles(self) -> bool {
        use BinaryOp::*;
        !matches!(self, And | Or | Xor | Shl | Shr | Sar)
            && !matches!(self, DivUnsigned | ModUnsigned | MulHigh | MulHighUnsigned)
    }

    pub fn commutes(self) -> bool {
        use BinaryOp::*;
        matches!(self.checked(), Add | Mul | Min | Max | And | Or | Xor)
    }

    /// This operation with `wrap`.
    pub fn wrapping(self) -> BinaryOp {
        match self {
            BinaryOp::Add => BinaryOp::WrappingAdd,
            BinaryOp::Sub => BinaryOp::WrappingSub,
            BinaryOp::Mul => BinaryOp::WrappingMul,
            other => other,
        }
    }

    /// This operation without `wrap`.
    #[inline(always)]
    pub fn checked(self) -> BinaryOp {
        match self {
            BinaryOp::WrappingAdd => BinaryOp::Add,
            BinaryOp::WrappingSub => BinaryOp::Sub,
            BinaryOp::WrappingMul => BinaryOp::Mul,
            other => other,
        }
    }

    #[inline(always)]
    pub fn on_ints(self, a: i64, b: i64) -> Result<i64, ArithFault> {
        use BinaryOp::*;
        let fits = |result: Option<i64>| result.ok_or(ArithFault::Overflow);
        match self {
            Add => fits(a.checked_add(b)),
            Sub => fits(a.checked_sub(b)),
            Mul => fits(a.checked_mul(b)),
            WrappingAdd => Ok(a.wrapping_add(b)),
            WrappingSub => Ok(a.wrapping_sub(b)),
            WrappingMul => Ok(a.wrapping_mul(b)),
            Div | Mod | FloorDiv | FloorMod | DivUnsigned | ModUnsigned if b == 0 => {
                Err(ArithFault::DivisionByZero)
            }
            Div => fits(a.checked_div(b)),
            Mod => Ok(a.wrapping_rem(b)),
            Pow if b < 0 => Err(ArithFault::NegativePower),
            // Past 64 only 0, 1 and -1 have a power, and it depends on the exponent's parity alone.
            Pow => fits(a.checked_pow(b.min(64 + b % 2) as u32)),
            Min => Ok(a.min(b)),
            Max => Ok(a.max(b)),
            And => Ok(a & b),
            Or => Ok(a | b),
            Xor => Ok(a ^ b),
            Shl | Shr | Sar if !(0..64).contains(&b) => Err(ArithFault::ShiftCount),
            Shl => Ok(a << b),
            Shr => Ok((a as u64 >> b) as i64),
            Sar => Ok(a >> b),
            FloorDiv => Ok(fits(a.checked_div(b))? - i64::from(is_cut_upward(a, b))),
            FloorMod => Ok(a.wrapping_rem(b) + if is_cut_upward(a, b) { b } else { 0 }),
            DivUnsigned => Ok((a as u64 / b as u64) as i64),
            ModUnsigned => Ok((a as u64 % b as u64) as i64),
            MulHigh => Ok(((i128::from(a) * i128::from(b)) >> 64) as i64),
            MulHighUnsigned => Ok(((u128::from(a as u64) * u128::from(b as u64)) >> 64) as i64),
            Atan2 | Hypot | CopySign | NextAfter | Ldexp => {
                Err(ArithFault::Operands(Tag::Int, Tag::Int))
            }
        }
    }

    /// Operations on ints, which [`BinaryOp::typing`] never sends here, give NaN.
    #[inline(always)]
    pub fn on_doubles(self, a: f64, b: f64) -> f64 {
        use BinaryOp::*;
        match self {
            Add | WrappingAdd => a + b,
            Sub | WrappingSub => a - b,
            Mul | WrappingMul => a * b,
            Div => a / b,
            Mod => libm::fmod(a, b),
            Pow => libm::pow(quiet(a), quiet(b)),
            Min | Max if a.is_nan() || b.is_nan() => f64::NAN,
            // Equal doubles differ at most in the sign of zero.
            Min if a == b => f64::from_bits(a.to_bits() | b.to_bits()),
            Max if a == b => f64::from_bits(a.to_bits() & b.to_bits()),
            Min if a < b => a,
            Max if a > b => a,
            Min | Max => b,
            FloorDiv => floor_div_mod(a, b).0,
            FloorMod => floor_div_mod(a, b).1,
            Atan2 => libm::atan2(a, b),
            Hypot => libm::hypot(a, b),
            // Processors differ in the sign of the NaNs that they make.
            CopySign => a.copysign(quiet(b)),
            NextAfter => libm::nextafter(a, b),
            Ldexp if b.is_nan() => f64::NAN,
            Ldexp => libm::ldexp(a, b as i32),
            And | Or | Xor | Shl | Shr | Sar => f64::NAN,
            DivUnsigned | ModUnsigned | MulHigh | MulHighUnsigned => f64::NAN,
        }
    }
}

/// Whether cutting the quotient toward zero rounds it up.
#[inline(always)]
fn is_cut_upward(a: i64, b: i64) -> bool {
    let rest = a.wrapping_rem(b);
    rest != 0 && (rest ^ b) < 0
}

/// The quotient and the remainder as Python and NumPy have them. The quotient is found from the exact
/// remainder, since rounding `a / b` may carry it over a whole number.
fn floor_div_mod(a: f64, b: f64) -> (f64, f64) {
    let rest = libm::fmod(a, b);
    let steps_down = rest != 0.0 && (rest < 0.0) != (b < 0.0);
    if b == 0.0 {
        return (a / b, rest);
    }
    let nearly_whole = (a - rest) / b - f64::from(u8::from(steps_down));
    let below = nearly_whole.floor();
    let whole = if nearly_whole - below > 0.5 { below + 1.0 } else { below };
    (whole.copysign(a / b), if steps_down { rest + b } else { rest.copysign(b) })
}

/// Every NaN as the one NaN that leaves the machine.
#[inline(always)]
pub fn quiet(number: f64) -> f64 {
    if number.is_nan() { f64::from_bits(0x7FF8_0000_0000_0000) } else { number }
}

/// A function or conversion of one value.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, VariantArray)]
pub enum UnaryOp {
    /// `MOVE`, and a `STORE` or `PARAM` with no `type`.
    Copy,
    Neg,
    Abs,
    Sqrt,
    Floor,
    Ceil,
    Sin,
    Cos,
    Tan,
    Atan,
    Exp,
    Log,
    ToInt,
    ToDouble,
    ToIndex,
    ToText,
    Asin,
    Acos,
    Sinh,
    Cosh,
    Tanh,
    Asinh,
    Acosh,
    Atanh,
    Exp2,
    Expm1,
    Log2,
    Log10,
    Log1p,
    Cbrt,
    Erf,
    Erfc,
    Gamma,
    LogGamma,
    Trunc,
    Round,
    Logb,
    /// Rounds to the nearest `float32`.
    ToSingle,
}

impl UnaryOp {
    pub const ALL: &[UnaryOp] = UnaryOp::VARIANTS;

    #[inline(always)]
    pub fn apply(self, value: Value) -> Result<Value, ArithFault> {
        let tag = self.result_tag(value.tag).ok_or(ArithFault::Operand(value.tag))?;
        Ok(match (value.to_double(), tag) {
            (Some(number), Tag::Double) => Value::double(self.on_double(number)),
            _ if value.tag == Tag::Double => Value::int(truncate(value.as_double())?),
            _ => Value { tag, bits: self.on_int(value.as_int())? as u64 },
        })
    }

    /// `None` is a `type` error.
    #[inline(always)]
    pub fn result_tag(self, tag: Tag) -> Option<Tag> {
        match self {
            UnaryOp::Copy => Some(tag),
            UnaryOp::Neg | UnaryOp::Abs => tag.is_number().then_some(tag),
            UnaryOp::ToInt => (tag.is_number() || tag.is_index()).then_some(Tag::Int),
            UnaryOp::ToIndex if tag == Tag::Int => Some(Tag::Cell),
            UnaryOp::ToIndex => tag.is_index().then_some(tag),
            UnaryOp::ToText => (tag == Tag::Text).then_some(tag),
            _ => tag.is_number().then_some(Tag::Double),
        }
    }

    /// The operation where neither operand nor result is a double.
    #[inline(always)]
    pub fn on_int(self, a: i64) -> Result<i64, ArithFault> {
        match self {
            UnaryOp::Neg => a.checked_neg().ok_or(ArithFault::Overflow),
            UnaryOp::Abs => a.checked_abs().ok_or(ArithFault::Overflow),
            _ => Ok(a),
        }
    }

    /// The operation where the result is a double.
    #[inline(always)]
    pub fn on_double(self, a: f64) -> f64 {
        use UnaryOp::*;
        match self {
            Neg => -a,
            Abs => a.abs(),
            Sqrt => a.sqrt(),
            Floor => a.floor(),
            Ceil => a.ceil(),
            Sin => libm::sin(a),
            Cos => libm::cos(a),
            Tan => libm::tan(a),
            Atan => libm::atan(a),
            Exp => libm::exp(a),
            Log => libm::log(a),
            Asin => libm::asin(a),
            Acos => libm::acos(a),
            Sinh => libm::sinh(a),
            Cosh => libm::cosh(a),
            Tanh => libm::tanh(a),
            Asinh => libm::asinh(a),
            // The crate gives a number for a large negative argument.
            Acosh if a < 1.0 => f64::NAN,
            Acosh => libm::acosh(a),
            Atanh => libm::atanh(a),
            Exp2 => libm::exp2(a),
            Expm1 => libm::expm1(a),
            Log2 => libm::log2(a),
            Log10 => libm::log10(a),
            Log1p => libm::log1p(a),
            Cbrt => libm::cbrt(a),
            Erf => libm::erf(a),
            Erfc => libm::erfc(a),
            Gamma => libm::tgamma(a),
            LogGamma => libm::lgamma(a),
            Trunc => a.trunc(),
            Round => a.round_ties_even(),
            Logb if a == 0.0 => f64::NEG_INFINITY,
            Logb if !a.is_finite() => a.abs(),
            Logb => libm::ilogb(a).into(),
            ToSingle => (a as f32).into(),
            Copy | ToInt | ToDouble | ToIndex | ToText => a,
        }
    }
}

/// `CONV` from double to int.
#[inline(always)]
pub fn truncate(number: f64) -> Result<i64, ArithFault> {
    const LIMIT: f64 = -(i64::MIN as f64);
    if (-LIMIT..LIMIT).contains(&number) {
        Ok(number as i64)
    } else {
        Err(ArithFault::NoIntForDouble)
    }
}

/// The outcome of the last `CMP`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[repr(u8)]
pub enum Flag {
    Less = 0,
    Equal = 1,
    Greater = 2,
    #[default]
    Unordered = 3,
}

impl Flag {
    /// Every flag, at the position of its number.
    pub const ALL: [Flag; 4] = [Flag::Less, Flag::Equal, Flag::Greater, Flag::Unordered];

    #[inline(always)]
    pub fn compare(first: Value, second: Value) -> Result<Flag, ArithFault> {
        if first.tag == second.tag && (first.tag == Tag::Int || first.tag.is_index()) {
            Ok(Flag::of(first.as_int(), second.as_int()))
        } else if let Some((a, b)) = first.to_double().zip(second.to_double()) {
            Ok(Flag::of(a, b))
        } else if first.tag == Tag::Text && second.tag == Tag::Text {
            Ok(if first.bits == second.bits { Flag::Equal } else { Flag::Unordered })
        } else {
            Err(ArithFault::Operands(first.tag, second.tag))
        }
    }

    /// Compares two ints as numbers from 0 to 2⁶⁴ − 1.
    pub fn compare_unsigned(first: Value, second: Value) -> Result<Flag, ArithFault> {
        match (first.tag, second.tag) {
            (Tag::Int, Tag::Int) => Ok(Flag::of(first.bits, second.bits)),
            (first, second) => Err(ArithFault::Operands(first, second)),
        }
    }

    #[inline(always)]
    pub fn of<T: PartialOrd>(a: T, b: T) -> Flag {
        match a.partial_cmp(&b) {
            Some(Ordering::Less) => Flag::Less,
            Some(Ordering::Equal) => Flag::Equal,
            Some(Ordering::Greater) => Flag::Greater,
            None => Flag::Unordered,
        }
    }
}

/// When a jump is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Condition {
    Always,
    Equal,
    NotEqual,
    Greater,
    NotGreater,
    Less,
    NotLess,
    LessOrEqual,
    NotLessOrEqual,
    GreaterOrEqual,
    NotGreaterOrEqual,
}

impl Condition {
    #[inline(always)]
    pub fn holds(self, flag: Flag) -> bool {
        match self {
            Condition::Always => true,
            Condition::Equal => flag == Flag::Equal,
            Condition::NotEqual => flag != Flag::Equal,
            Condition::Greater => flag == Flag::Greater,
            Condition::NotGreater => flag != Flag::Greater,
            Condition::Less => flag == Flag::Less,
            Condition::NotLess => flag != Flag::Less,
            Condition::LessOrEqual => matches!(flag, Flag::Less | Flag::Equal),
            Condition::NotLessOrEqual => matches!(flag, Flag::Greater | Flag::Unordered),
            Condition::GreaterOrEqual => matches!(flag, Flag::Greater | Flag::Equal),
            Condition::NotGreaterOrEqual => matches!(flag, Flag::Less | Flag::Unordered),
        }
    }

    /// Whether this holds after comparing `a` with `b`, with no [`Flag`] in between.
    #[inline(always)]
    pub fn between<T: PartialOrd>(self, a: T, b: T) -> bool {
        let (equal, greater, less) = (a == b, a > b, a < b);
        match self {
            Condition::Always => true,
            Condition::Equal => equal,
            Condition::NotEqual => !equal,
            Condition::Greater => greater,
            Condition::NotGreater => !greater,
            Condition::Less => less,
            Condition::NotLess => !less,
            Condition::LessOrEqual => less || equal,
            Condition::NotLessOrEqual => !(less || equal),
            Condition::GreaterOrEqual => greater || equal,
            Condition::NotGreaterOrEqual => !(greater || equal),
        }
    }

    /// The opposite, NaN included. `Always` has none, and stays.
    pub fn negated(self) -> Condition {
        match self {
            Condition::Always => Condition::Always,
            Condition::Equal => Condition::NotEqual,
            Condition::NotEqual => Condition::Equal,
            Condition::Greater => Condition::NotGreater,
            Condition::NotGreater => Condition::Greater,
            Condition::Less => Condition::NotLess,
            Condition::NotLess => Condition::Less,
            Condition::LessOrEqual => Condition::NotLessOrEqual,
            Condition::NotLessOrEqual => Condition::LessOrEqual,
            Condition::GreaterOrEqual => Condition::NotGreaterOrEqual,
            Condition::NotGreaterOrEqual => Condition::GreaterOrEqual,
        }
    }

    /// The same condition for the operands in the other order.
    pub fn swapped(self) -> Condition {
        match self {
            Condition::Greater => Condition::Less,
            Condition::NotGreater => Condition::NotLess,
            Condition::Less => Condition::Greater,
            Condition::NotLess => Condition::NotGreater,
            Condition::LessOrEqual => Condition::GreaterOrEqual,
            Condition::NotLessOrEqual => Condition::NotGreaterOrEqual,
            Condition::GreaterOrEqual => Condition::LessOrEqual,
            Condition::NotGreaterOrEqual => Condition::NotLessOrEqual,
            other => other,
        }
    }
}
