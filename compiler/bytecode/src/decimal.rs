//! The operations that are defined by a number's decimal digits.

use crate::{ArithFault, Conversion, DataType, Tag, Value, arith::quiet};
use std::fmt::LowerExp;
use std::str::FromStr;

/// Rounding to more digits than this changes no double.
const MAX_DIGITS: i64 = 323;

/// The powers of ten up to this one are doubles.
const MAX_EXACT_POWER: i64 = 22;

/// Python's `round(float, int)`, but an infinity where that overflows.
pub fn round(source: Value, digits: Value) -> Result<Value, ArithFault> {
    let number = source.to_double().filter(|_| digits.tag == Tag::Int);
    let number = number.ok_or(ArithFault::Operands(source.tag, digits.tag))?;
    let magnitude = match digits.as_int() {
        digits if digits > MAX_DIGITS || !number.is_finite() => number.abs(),
        digits @ 0.. => round_fraction(number.abs(), digits),
        digits => round_whole(number.abs(), digits.unsigned_abs()),
    };
    Ok(Value::double(quiet(magnitude.copysign(number))))
}

fn round_fraction(magnitude: f64, digits: i64) -> f64 {
    if digits <= MAX_EXACT_POWER {
        let scale = (0..digits).fold(1.0, |power, _| power * 10.0);
        let scaled = magnitude * scale;
        // Halves are doubles here, so rounding the product can reach one but cannot pass it.
        if scaled < (1_u64 << 52) as f64 && scaled.fract() != 0.5 {
            return scaled.round() / scale;
        }
    }
    read(&format!("{magnitude:.0$}", digits as usize))
}

/// To a multiple of ten to the power of `zeros`.
fn round_whole(magnitude: f64, zeros: u64) -> f64 {
    let whole = format!("{:.0}", magnitude.trunc());
    let is_past_half = || {
        let digits = whole.trim_end_matches('0');
        digits > "5" || digits == "5" && magnitude.fract() > 0.0
    };
    match (whole.len() as u64).checked_sub(zeros) {
        Some(kept @ 1..) => read(&format!("{magnitude:.0$e}", kept as usize - 1)),
        Some(0) if is_past_half() => read(&format!("1e{zeros}")),
        _ => 0.0,
    }
}

/// The double that is nearest to the shortest digits of the nearest `float32`.
pub fn shorten(source: Value) -> Result<Value, ArithFault> {
    let to_single = Conversion { to: DataType::Float32, wraps: false, is_unsigned: false };
    let single = to_single.apply(source)?.as_double() as f32;
    Ok(Value::double(quiet(read(&shortest(single, f32::DIGITS)))))
}

/// In scientific notation, the fewest digits that tell a number from all others of its type, which
/// tells apart all numbers of `sure_digits` digits.
pub(crate) fn shortest<T: LowerExp + FromStr + PartialEq>(number: T, sure_digits: u32) -> String {
    let text = format!("{number:e}");
    let digits = text.bytes().take_while(|&byte| byte != b'e').filter(u8::is_ascii_digit).count();
    if digits <= sure_digits as usize {
        return text;
    }
    // Of two that are equally near, Rust takes the greater, and Python and NumPy the even one.
    let even = format!("{number:.0$e}", digits - 1);
    if even.parse().is_ok_and(|read: T| read == number) { even } else { text }
}

fn read(text: &str) -> f64 {
    text.parse().expect("it was written from a number")
}
