//! What an expression evaluates to.

use crate::Ad;
use std::borrow::Cow;
use std::rc::Rc;

/// An expression's value. It borrows from the expression and the ads, so a match copies no text.
#[derive(Clone, Debug)]
pub enum Value<'a> {
    Undefined,
    Error,
    Bool(bool),
    Int(i64),
    Real(f64),
    String(Cow<'a, str>),
    List(Rc<[Value<'a>]>),
    Record(Rc<Record<'a>>),
}

/// A record, with the scope that it was written in.
#[derive(Debug)]
pub struct Record<'a> {
    pub(crate) attributes: &'a Ad,
    pub(crate) outer: Scope<'a>,
}

/// Where an expression was written: in which of the two ads, and inside which record.
#[derive(Clone, Debug)]
pub(crate) struct Scope<'a> {
    pub ad: usize,
    pub record: Option<Rc<Record<'a>>>,
}

impl Value<'_> {
    /// Whether this satisfies a requirement: `true`, or a number other than zero.
    pub fn is_true(&self) -> bool {
        self.truth() == Some(true)
    }

    /// This as a rank: a number is itself, `true` is 1, and all else is 0.
    pub fn rank(&self) -> f64 {
        // Adding zero turns -0.0 into 0.0, so that equal ranks have one order.
        self.real().filter(|rank| !rank.is_nan()).map_or(0.0, |rank| rank + 0.0)
    }

    pub fn as_str(&self) -> Option<&str> {
        match self {
            Value::String(text) => Some(text),
            _ => None,
        }
    }

    pub(crate) fn truth(&self) -> Option<bool> {
        self.real().map(|number| number != 0.0)
    }

    /// An int, with booleans as 0 and 1.
    pub(crate) fn int(&self) -> Option<i64> {
        match *self {
            Value::Bool(value) => Some(value.into()),
            Value::Int(value) => Some(value),
            _ => None,
        }
    }

    /// Any number or boolean.
    pub(crate) fn real(&self) -> Option<f64> {
        match *self {
            Value::Real(value) => Some(value),
            _ => self.int().map(|value| value as f64),
        }
    }

    /// What an operation gives that cannot use this value: undefined stays so, all else is an error.
    pub(crate) fn unusable(&self) -> Value<'static> {
        if self.is_undefined() { Value::Undefined } else { Value::Error }
    }

    pub(crate) fn is_undefined(&self) -> bool {
        matches!(self, Value::Undefined)
    }

    pub(crate) fn is_error(&self) -> bool {
        matches!(self, Value::Error)
    }
}
