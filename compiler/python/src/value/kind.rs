//! The types of numbers, and NumPy's promotion among them.

use crate::ir::{NULL, Word};
use xvm_bytecode::{DataType, Tag};

/// The type of what one register holds, or of a complex number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    Bool,
    Int,
    Float,
    /// An `int` or a `float`, which the machine itself tells apart.
    Number,
    Complex,
    Numpy(DataType),
    Pointer,
    Text,
}

/// Ordered as NumPy's kinds are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Category {
    Bool,
    Int,
    Float,
    Complex,
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Bool => "bool",
            Kind::Int => "int",
            Kind::Float | Kind::Number => "float",
            Kind::Complex => "complex",
            Kind::Numpy(data_type) => data_type.into(),
            Kind::Pointer => "pointer",
            Kind::Text => "str",
        }
    }

    /// `bool` is NumPy's.
    pub fn named(name: &str) -> Option<Kind> {
        match name {
            "int" => Some(Kind::Int),
            "float" => Some(Kind::Float),
            "complex" => Some(Kind::Complex),
            _ => name.parse().ok().map(Kind::Numpy),
        }
    }

    pub fn data_type(self) -> Option<DataType> {
        if let Kind::Numpy(data_type) = self { Some(data_type) } else { None }
    }

    pub fn is_number(self) -> bool {
        !matches!(self, Kind::Pointer | Kind::Text)
    }

    /// `int`, `float` or either.
    pub fn is_plain(self) -> bool {
        matches!(self, Kind::Int | Kind::Float | Kind::Number)
    }

    pub fn category(self) -> Category {
        match self {
            Kind::Bool | Kind::Numpy(DataType::Bool) => Category::Bool,
            Kind::Float | Kind::Number | Kind::Numpy(DataType::Float32 | DataType::Float64) => {
                Category::Float
            }
            Kind::Complex | Kind::Numpy(DataType::Complex64 | DataType::Complex128) => {
                Category::Complex
            }
            _ => Category::Int,
        }
    }

    pub fn tag(self) -> Tag {
        match self {
            Kind::Pointer => Tag::Cell,
            Kind::Text => Tag::Text,
            _ if self.category() >= Category::Float => Tag::Double,
            _ => Tag::Int,
        }
    }

    /// What stands where no value of this kind is.
    pub fn zero(self) -> Word {
        if self == Kind::Pointer { NULL } else { Word { tag: self.tag(), bits: 0 } }
    }

    /// The kind of each part of a complex number.
    pub fn part(self) -> Kind {
        match self {
            Kind::Numpy(DataType::Complex64) => Kind::Numpy(DataType::Float32),
            Kind::Numpy(_) => Kind::Numpy(DataType::Float64),
            _ => Kind::Float,
        }
    }

    /// The type of an operation's operands. Python's own numbers give way to NumPy's of their category.
    pub fn promote(self, other: Kind) -> Kind {
        match (self, other) {
            (Kind::Numpy(first), Kind::Numpy(second)) => Kind::Numpy(promote(first, second)),
            (numpy @ Kind::Numpy(data_type), weak) | (weak, numpy @ Kind::Numpy(data_type)) => {
                match weak.category() {
                    category if category <= numpy.category() => numpy,
                    Category::Complex if data_type == DataType::Float32 => {
                        Kind::Numpy(DataType::Complex64)
                    }
                    Category::Complex => Kind::Numpy(DataType::Complex128),
                    Category::Float => Kind::Numpy(DataType::Float64),
                    _ => Kind::Numpy(DataType::Int64),
                }
            }
            (Kind::Number, Kind::Float) | (Kind::Float, Kind::Number) => Kind::Float,
            _ if self.category() >= other.category() => self,
            _ => other,
        }
    }
}

pub fn is_signed(data_type: DataType) -> bool {
    matches!(data_type, DataType::Int8 | DataType::Int16 | DataType::Int32 | DataType::Int64)
}

/// The first type, in NumPy's order of sizes, to which both can be cast safely.
fn promote(first: DataType, second: DataType) -> DataType {
    use DataType::*;
    let order = [
        Bool, Int8, UInt8, Int16, UInt16, Int32, UInt32, Int64, UInt64, Float32, Float64, Complex64,
    ];
    order.into_iter().find(|&to| is_safe(first, to) && is_safe(second, to)).unwrap_or(Complex128)
}

fn is_safe(from: DataType, to: DataType) -> bool {
    let [source, target] = [from, to].map(|it| Kind::Numpy(it).category());
    let [narrow, wide] = [from, to].map(|it| it.element().bytes());
    match (source, target) {
        _ if source > target => false,
        (Category::Bool, _) => true,
        (Category::Int, Category::Int) if is_signed(from) == is_signed(to) => narrow <= wide,
        (Category::Int, Category::Int) => is_signed(to) && narrow < wide,
        (Category::Int, _) => narrow < wide || wide == 8,
        _ => narrow <= wide,
    }
}
