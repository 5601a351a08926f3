//! Literals and keywords.

use crate::problem::{Fallible, Problem};
use crate::table::Form;
use xvm_bytecode::number::{double, int, is_digits};
use xvm_bytecode::{Complaint, DataType, UnaryOp, Value};

/// What follows an immediate's `#`: a double if it is no int or index.
#[inline]
pub fn immediate(text: &str) -> Fallible<Value> {
    match int(text)? {
        Some(value) => Ok(value),
        None => {
            let index = index(text)?.or_else(|| negative_index(text));
            index.or_else(|| double(text)).ok_or_else(|| not_a("a number or an index", text))
        }
    }
}

/// `m20` or `r5`; `None` if the text looks like neither.
#[inline]
pub fn index(text: &str) -> Fallible<Option<Value>> {
    let make = match text.as_bytes().first() {
        Some(b'm' | b'M') => Value::cell,
        Some(b'r' | b'R') => Value::register,
        _ => return Ok(None),
    };
    Ok(whole_number(&text[1..])?.map(make))
}

/// `m-8`, which arithmetic can make.
fn negative_index(text: &str) -> Option<Value> {
    let (prefix, number) = text.split_at_checked(1).filter(|parts| parts.1.starts_with('-'))?;
    let zero = index(&format!("{prefix}0")).ok()??;
    Some(Value { bits: number.parse::<i64>().ok()? as u64, ..zero })
}

/// Decimal digits with no sign; `None` if the text is anything else.
#[inline]
pub fn whole_number(text: &str) -> Fallible<Option<i64>> {
    let too_large = |_| Problem::new(format!("`{text}` does not fit in 64 bits"));
    is_digits(text).then(|| text.parse().map_err(too_large)).transpose()
}

#[cold]
pub fn not_a(what: &str, text: &str) -> Problem {
    Complaint::not_a(what, text).into()
}

/// Each spelling of a type, with the conversion that gives it.
pub const TYPES: [(&str, UnaryOp); 9] = [
    ("int", UnaryOp::ToInt),
    ("double", UnaryOp::ToDouble),
    ("index", UnaryOp::ToIndex),
    ("string", UnaryOp::ToText),
    ("float", UnaryOp::ToDouble),
    ("integer", UnaryOp::ToInt),
    ("long", UnaryOp::ToInt),
    ("i4", UnaryOp::ToInt),
    ("i8", UnaryOp::ToInt),
];

/// Whether an attribute of this form takes the type.
pub fn takes_type(form: Form, op: UnaryOp) -> bool {
    matches!(form, Form::Type | Form::AnyType) || matches!(op, UnaryOp::ToInt | UnaryOp::ToDouble)
}

/// Whether an attribute of this form takes the array's type. No one value is complex.
pub fn takes_data_type(form: Form, data_type: DataType) -> bool {
    form == Form::ArrayType || form == Form::AnyType && data_type.cells() == 1
}

/// The types that an attribute of this form takes.
pub fn type_names(form: Form) -> Vec<&'static str> {
    let of_values = TYPES.iter().filter(|it| takes_type(form, it.1)).map(|it| it.0);
    let of_arrays = DataType::ALL.iter().filter(|&&it| takes_data_type(form, it));
    of_values.chain(of_arrays.map(<&str>::from)).collect()
}

pub const BOOLEANS: [(&str, bool); 2] = [("true", true), ("false", false)];
