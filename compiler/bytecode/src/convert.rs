//! `CONV` to the type of an array's elements.

use crate::{ArithFault, DataType, Item, Tag, Value, arith, by_element};
use serde::{Deserialize, Serialize};

/// Gives a number the value that an array of some type would hold for it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Conversion {
    /// No complex type.
    pub to: DataType,
    /// Whether an int that does not fit loses its high bits, instead of being an error.
    pub wraps: bool,
    /// Whether an int's bits are taken as a number from 0 to 2⁶⁴ − 1.
    pub is_unsigned: bool,
}

impl Conversion {
    pub fn apply(self, value: Value) -> Result<Value, ArithFault> {
        let double = value.as_double();
        let whole = match value.tag {
            Tag::Int if self.is_unsigned => i128::from(value.bits),
            Tag::Int => i128::from(value.as_int()),
            Tag::Double => match self.to {
                DataType::Bool => return Ok(Value::int((double != 0.0).into())),
                DataType::Float32 => return Ok(Value::double((double as f32).into())),
                DataType::Float64 => return Ok(value),
                DataType::UInt64 if (0.0..-2.0 * i64::MIN as f64).contains(&double) => {
                    double as i128
                }
                _ => arith::truncate(double)?.into(),
            },
            other => return Err(ArithFault::Operand(other)),
        };
        Ok(match self.to {
            DataType::Bool => Value::int((whole != 0).into()),
            DataType::Float32 | DataType::Complex64 => Value::double((whole as f32).into()),
            DataType::Float64 | DataType::Complex128 => Value::double(whole as f64),
            to => {
                let bits = by_element!(to.element(), T => T::narrow(whole as u64).widen());
                let kept =
                    if to == DataType::UInt64 { bits.into() } else { i128::from(bits as i64) };
                (self.wraps || kept == whole).then_some(()).ok_or(ArithFault::Misfit(to))?;
                Value::int(bits as i64)
            }
        })
    }
}
