//! What the generator knows of a value.

use std::fmt;

pub const MIN: i128 = i64::MIN as i128;
pub const MAX: i128 = i64::MAX as i128;

/// An operand, and what it may hold.
#[derive(Clone)]
pub struct Value {
    pub operand: String,
    pub class: Class,
    /// Whether its one use may overwrite the register.
    pub disposable: bool,
}

impl Value {
    pub fn new(operand: impl Into<String>, class: Class) -> Value {
        Value { operand: operand.into(), class, disposable: false }
    }

    /// The same value, safe to use several times.
    pub fn kept(self) -> Value {
        Value { disposable: false, ..self }
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.operand)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Class {
    pub kind: Kind,
    /// Inclusive bounds, which hold whenever the value is an int.
    pub low: i128,
    pub high: i128,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Int,
    Double,
    /// An int at some times and a double at others.
    Either,
}

impl Class {
    pub const BIT: Class = Class::int(0, 1);
    pub const BYTE: Class = Class::int(0, 255);
    pub const SMALL: Class = Class::int(-100, 100);
    pub const POSITIVE: Class = Class::int(1, 1000);
    pub const NEGATIVE: Class = Class::int(-50, -1);
    pub const WORD: Class = Class::int(-(1 << 31), 1 << 31);
    pub const LARGE: Class = Class::int(1, MAX);
    pub const WIDE: Class = Class::int(MIN, MAX);
    pub const DOUBLE: Class = Class { kind: Kind::Double, low: 0, high: 0 };
    pub const EITHER: Class = Class { kind: Kind::Either, ..Class::WORD };

    pub const fn int(low: i128, high: i128) -> Class {
        Class { kind: Kind::Int, low, high }
    }

    pub fn is_int(self) -> bool {
        self.kind == Kind::Int
    }

    pub fn within(self, other: Class) -> bool {
        other.low <= self.low && self.high <= other.high
    }

    pub fn contains(self, int: i128) -> bool {
        (self.low..=self.high).contains(&int)
    }

    pub fn width(self) -> i128 {
        self.high - self.low
    }

    pub fn magnitude(self) -> i128 {
        self.low.abs().max(self.high.abs())
    }

    /// The class of `operation`'s results, if they are most extreme where its operands are.
    pub fn combine(self, other: Class, operation: impl Fn(i128, i128) -> i128) -> Class {
        let kind = match (self.kind, other.kind) {
            (Kind::Double, _) | (_, Kind::Double) => return Class::DOUBLE,
            (Kind::Int, Kind::Int) => Kind::Int,
            _ => Kind::Either,
        };
        let mut corners = [
            operation(self.low, other.low),
            operation(self.low, other.high),
            operation(self.high, other.low),
            operation(self.high, other.high),
        ];
        corners.sort_unstable();
        Class { kind, low: corners[0], high: corners[3] }
    }
}
