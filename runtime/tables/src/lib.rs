//! Arrays of numbers as CSV, TSV and NumPy's `.npy` files.

mod write;

pub use write::Format;

use xvm_bytecode::Value;

/// The int or double `value` as a double, unless that would change it.
pub fn exact_double(value: Value) -> Option<f64> {
    let double = value.to_double()?;
    (value.tag == xvm_bytecode::Tag::Double || double as i128 == i128::from(value.as_int()))
        .then_some(double)
}
