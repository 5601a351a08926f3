//! The types of an array's elements: as programs and files name them, and as memory holds them.

use crate::Tag;
use bytemuck::Pod;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, IntoStaticStr, VariantArray};

// Elements are stored, sent and borrowed as the bytes that they are in memory.
const _: () = assert!(cfg!(target_endian = "little"));

/// How one cell's bits are held in a buffer. The order of the variants is stored in files.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, VariantArray)]
#[repr(u8)]
pub enum Element {
    U8,
    I8,
    I16,
    U16,
    I32,
    U32,
    I64,
    F32,
    F64,
}

/// Runs `$body` with `$item` standing for the [`Item`] type of an [`Element`].
#[macro_export]
macro_rules! by_element {
    ($element:expr, $item:ident => $body:expr) => {
        $crate::by_element!(@ $element, $item, $body,
            U8 u8, I8 i8, I16 i16, U16 u16, I32 i32, U32 u32, I64 i64, F32 f32, F64 f64)
    };
    (@ $element:expr, $item:ident, $body:expr, $($variant:ident $type:ty),*) => {
        match $element {
            $($crate::Element::$variant => {
                type $item = $type;
                $body
            })*
        }
    };
}

impl Element {
    pub const ALL: &[Element] = Element::VARIANTS;

    #[inline(always)]
    pub fn bytes(self) -> usize {
        by_element!(self, T => size_of::<T>())
    }

    #[inline(always)]
    pub fn is_float(self) -> bool {
        matches!(self, Element::F32 | Element::F64)
    }

    /// Whether it holds a cell with these bits exactly.
    #[inline(always)]
    pub fn holds(self, bits: u64) -> bool {
        by_element!(self, T => T::holds(bits))
    }
}

/// The Rust type of an [`Element`].
pub trait Item: Pod + Send + Sync {
    const ELEMENT: Element;

    /// The bits of the cell that it stands for.
    fn widen(self) -> u64;

    /// Wraps an int, and rounds a double.
    fn narrow(bits: u64) -> Self;

    #[inline(always)]
    fn holds(bits: u64) -> bool {
        // No program can tell one NaN from another.
        Self::narrow(bits).widen() == bits
            || Self::ELEMENT.is_float() && f64::from_bits(bits).is_nan()
    }
}

macro_rules! items {
    ($($variant:ident $type:ty),*; |$item:ident| $widen:expr, |$bits:ident| $narrow:expr) => {$(
        #[allow(clippy::unnecessary_cast, reason = "the widest type casts to itself")]
        impl Item for $type {
            const ELEMENT: Element = Element::$variant;

            #[inline(always)]
            fn widen(self) -> u64 {
                let $item = self;
                $widen
            }

            #[inline(always)]
            fn narrow($bits: u64) -> $type {
                $narrow as $type
            }
        }
    )*};
}

items!(U8 u8, I8 i8, I16 i16, U16 u16, I32 i32, U32 u32, I64 i64; |it| it as i64 as u64, |bits| bits);
items!(F32 f32, F64 f64; |it| (it as f64).to_bits(), |bits| f64::from_bits(bits));

/// An array's type, by NumPy's name. The order of the variants is stored in files.
#[derive(
    Clone,
    Copy,
    Debug,
    PartialEq,
    Eq,
    Hash,
    PartialOrd,
    Ord,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    IntoStaticStr,
    VariantArray,
)]
#[strum(serialize_all = "lowercase", ascii_case_insensitive)]
pub enum DataType {
    Bool,
    Int8,
    Int16,
    Int32,
    Int64,
    UInt8,
    UInt16,
    UInt32,
    /// Its cells are ints with the same bits.
    UInt64,
    Float32,
    Float64,
    /// Each number takes two cells: the real part, then the imaginary one.
    Complex64,
    Complex128,
}

impl DataType {
    pub const ALL: &[DataType] = DataType::VARIANTS;

    pub fn element(self) -> Element {
        match self {
            DataType::Bool | DataType::UInt8 => Element::U8,
            DataType::Int8 => Element::I8,
            DataType::Int16 => Element::I16,
            DataType::Int32 => Element::I32,
            DataType::Int64 | DataType::UInt64 => Element::I64,
            DataType::UInt16 => Element::U16,
            DataType::UInt32 => Element::U32,
            DataType::Float32 | DataType::Complex64 => Element::F32,
            DataType::Float64 | DataType::Complex128 => Element::F64,
        }
    }

    /// The type of its cells.
    pub fn tag(self) -> Tag {
        if self.element().is_float() { Tag::Double } else { Tag::Int }
    }

    /// How many cells one number takes.
    pub fn cells(self) -> u64 {
        if matches!(self, DataType::Complex64 | DataType::Complex128) { 2 } else { 1 }
    }

    /// Whether a cell of its [tag](DataType::tag) with these bits is one of its values.
    #[inline(always)]
    pub fn holds(self, bits: u64) -> bool {
        if self == DataType::Bool { bits <= 1 } else { self.element().holds(bits) }
    }
}
