//! The ways in which an instruction fails.

use crate::{DataType, Tag};
use serde::{Deserialize, Serialize};
use std::fmt;

/// The word in `error[KIND]`. The order is stored in checkpoints: only append.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum ErrorKind {
    Type,
    Empty,
    Reserved,
    Range,
    Overflow,
    Division,
    Count,
    NoQuit,
    Fail,
    Segment,
    Deadlock,
    Io,
    Limit,
}

impl fmt::Display for ErrorKind {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            ErrorKind::Type => "type",
            ErrorKind::Empty => "empty",
            ErrorKind::Reserved => "reserved",
            ErrorKind::Range => "range",
            ErrorKind::Overflow => "overflow",
            ErrorKind::Division => "division",
            ErrorKind::Count => "count",
            ErrorKind::NoQuit => "no-quit",
            ErrorKind::Fail => "fail",
            ErrorKind::Segment => "segment",
            ErrorKind::Deadlock => "deadlock",
            ErrorKind::Io => "io",
            ErrorKind::Limit => "limit",
        })
    }
}

/// Why an operation of [`crate::arith`] has no result.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ArithFault {
    Operands(Tag, Tag),
    Operand(Tag),
    Overflow,
    NoIntForDouble,
    DivisionByZero,
    NegativePower,
    ShiftCount,
    Misfit(DataType),
}

impl ArithFault {
    pub fn kind(self) -> ErrorKind {
        match self {
            ArithFault::Operands(..) | ArithFault::Operand(_) => ErrorKind::Type,
            ArithFault::Overflow | ArithFault::NoIntForDouble | ArithFault::Misfit(_) => {
                ErrorKind::Overflow
            }
            ArithFault::DivisionByZero | ArithFault::NegativePower => ErrorKind::Division,
            ArithFault::ShiftCount => ErrorKind::Range,
        }
    }
}

impl fmt::Display for ArithFault {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            ArithFault::Operands(first, second) => {
                write!(
                    f,
                    "this operation cannot take {} and {}",
                    first.describe(),
                    second.describe()
                )
            }
            ArithFault::Operand(tag) => write!(f, "this operation cannot take {}", tag.describe()),
            ArithFault::Overflow => f.write_str("the result does not fit in 64 bits"),
            ArithFault::NoIntForDouble => f.write_str("this double is NaN or too large for an int"),
            ArithFault::DivisionByZero => f.write_str("division by zero"),
            ArithFault::NegativePower => f.write_str("an int cannot be raised to a negative int"),
            ArithFault::ShiftCount => f.write_str("a shift count must be between 0 and 63"),
            ArithFault::Misfit(data_type) => write!(f, "the result does not fit in {data_type}"),
        }
    }
}
