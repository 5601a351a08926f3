//! Slices of elements whose type is known only at run time, and the choice of that type.

use bytemuck::{cast_slice, cast_slice_mut};
use serde::{Deserialize, Serialize};
use std::ops::Range;
use xvm_bytecode::{Element, Item, Tag, by_element};

/// The elements that ints widen through, when no program has asked for another.
const LADDER: [Element; 4] = [Element::U8, Element::I32, Element::U32, Element::I64];

/// The type of all the cells of a buffer, and how each is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct CellType {
    pub tag: Tag,
    pub element: Element,
}

impl CellType {
    /// That of an array of numbers.
    pub fn of(element: Element) -> CellType {
        CellType { tag: if element.is_float() { Tag::Double } else { Tag::Int }, element }
    }

    /// Up to so many cells, being narrow saves nothing. They take the commonest element instead, so
    /// that hot code meets fewer kinds.
    pub(crate) const SMALL: u64 = 4096;

    /// What so many cells with this tag start as. `None` if such cells stay in pages.
    pub fn starting(tag: Tag, len: u64) -> Option<CellType> {
        let element = match tag {
            Tag::Empty | Tag::Text => return None,
            Tag::Double => Element::F64,
            _ if len <= CellType::SMALL => Element::I32,
            _ => Element::U8,
        };
        Some(CellType { tag, element })
    }

    pub(crate) fn is_valid(self) -> bool {
        CellType::starting(self.tag, 0)
            .is_some_and(|it| it.element.is_float() == self.element.is_float())
    }

    /// This type if it holds `bounds`, or else a wider one. Repeating this soon ends.
    pub(crate) fn holding(self, bounds: Bounds) -> CellType {
        if bounds.fit(self.element) {
            return self;
        }
        let rung = LADDER.iter().position(|&it| it == self.element).unwrap_or(0);
        let wider = LADDER[rung + 1..].iter().copied().find(|&it| bounds.fit(it));
        CellType {
            element: wider.filter(|_| self.tag != Tag::Double).unwrap_or(Element::F64),
            ..self
        }
    }
}

/// Two cells' bits, such that an element which holds both holds all the cells of a run.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bounds(i64, i64);

impl Bounds {
    /// Every element holds zero, as an int and as a double.
    pub const ZERO: Bounds = Bounds(0, 0);
    /// As doubles these are too small for a `float32`.
    const NEEDS_F64: Bounds = Bounds(i64::MIN + 1, 1);

    #[inline(always)]
    pub fn of(are_doubles: bool, mut bits: impl Iterator<Item = u64>) -> Bounds {
        match are_doubles {
            true if bits.all(f32::holds) => Bounds::ZERO,
            true => Bounds::NEEDS_F64,
            false => {
                bits.fold(Bounds::ZERO, |all, bits| all.union(Bounds(bits as i64, bits as i64)))
            }
        }
    }

    #[inline(always)]
    pub fn union(self, other: Bounds) -> Bounds {
        Bounds(self.0.min(other.0), self.1.max(other.1))
    }

    pub fn fit(self, element: Element) -> bool {
        element.holds(self.0 as u64) && element.holds(self.1 as u64)
    }
}

/// Consecutive elements.
#[derive(Clone, Copy, Debug)]
pub struct Items<'a> {
    element: Element,
    bytes: &'a [u8],
}

/// Consecutive elements that may be written.
#[derive(Debug)]
pub struct ItemsMut<'a> {
    element: Element,
    bytes: &'a mut [u8],
}

impl<'a> Items<'a> {
    /// `bytes` are aligned for the element.
    #[inline(always)]
    pub fn new(element: Element, bytes: &'a [u8]) -> Items<'a> {
        Items { element, bytes }
    }

    /// The bits of cells with this tag.
    #[inline(always)]
    pub fn of_words(tag: Tag, bits: &'a [u64]) -> Items<'a> {
        Items::new(if tag == Tag::Double { Element::F64 } else { Element::I64 }, cast_slice(bits))
    }

    #[inline(always)]
    pub fn element(self) -> Element {
        self.element
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a [u8] {
        self.bytes
    }

    #[inline(always)]
    pub fn count(self) -> usize {
        self.bytes.len() >> self.element.bytes().trailing_zeros()
    }

    /// `T` is the type of the element.
    #[inline(always)]
    pub fn typed<T: Item>(self) -> &'a [T] {
        cast_slice(self.bytes)
    }

    #[inline(always)]
    pub fn get(self, at: usize) -> u64 {
        by_element!(self.element, T => self.typed::<T>()[at].widen())
    }

    #[inline(always)]
    pub fn slice(self, at: Range<usize>) -> Items<'a> {
        let size = self.element.bytes();
        Items { bytes: &self.bytes[at.start * size..at.end * size], ..self }
    }

    pub(crate) fn bounds(self) -> Bounds {
        by_element!(self.element, T => {
            Bounds::of(self.element.is_float(), self.typed::<T>().iter().map(|item| item.widen()))
        })
    }

    /// Fills `bits`, which is as long.
    #[inline(always)]
    pub fn widen_into(self, bits: &mut [u64]) {
        by_element!(self.element, T => {
            for (bits, item) in bits.iter_mut().zip(self.typed::<T>()) {
                *bits = item.widen();
            }
        })
    }
}

impl<'a> ItemsMut<'a> {
    /// `bytes` are aligned for the element.
    #[inline(always)]
    pub fn new(element: Element, bytes: &'a mut [u8]) -> ItemsMut<'a> {
        ItemsMut { element, bytes }
    }

    #[inline(always)]
    pub fn element(&self) -> Element {
        self.element
    }

    #[inline(always)]
    pub fn bytes(self) -> &'a mut [u8] {
        self.bytes
    }

    /// `T` is the type of the element.
    #[inline(always)]
    pub fn typed<T: Item>(self) -> &'a mut [T] {
        cast_slice_mut(self.bytes)
    }

    #[inline(always)]
    pub fn slice(&mut self, at: Range<usize>) -> ItemsMut<'_> {
        let size = self.element.bytes();
        ItemsMut::new(self.element, &mut self.bytes[at.start * size..at.end * size])
    }

    #[inline(always)]
    pub fn fill(self, bits: u64) {
        by_element!(self.element, T => self.typed::<T>().fill(T::narrow(bits)))
    }

    #[inline(always)]
    pub fn narrow_from(self, bits: &[u64]) {
        by_element!(self.element, T => {
            for (item, &bits) in self.typed::<T>().iter_mut().zip(bits) {
                *item = T::narrow(bits);
            }
        })
    }

    pub fn into_shared(self) -> Items<'a> {
        Items::new(self.element, self.bytes)
    }

    /// Makes all NaNs alike, as processors differ in those that they make. It writes nothing else.
    pub fn quiet(self) {
        fn quiet_all<T: Item + PartialEq>(items: &mut [T]) {
            #[allow(clippy::eq_op, reason = "it finds NaNs of both sizes")]
            let is_nan = |item: &T| item != item;
            for block in items.chunks_mut(256) {
                if block.iter().fold(false, |any, item| any | is_nan(item)) {
                    let nan = T::narrow(xvm_bytecode::arith::quiet(f64::NAN).to_bits());
                    block.iter_mut().filter(|item| is_nan(item)).for_each(|item| *item = nan);
                }
            }
        }
        match self.element {
            Element::F64 => quiet_all(self.typed::<f64>()),
            Element::F32 => quiet_all(self.typed::<f32>()),
            _ => {}
        }
    }

    /// `from` is as long, and its values fit.
    pub fn copy_from(mut self, from: Items) {
        const BLOCK: usize = 256;
        if from.element == self.element {
            return self.bytes.copy_from_slice(from.bytes);
        }
        if from.element.bytes() == size_of::<u64>() {
            return self.narrow_from(cast_slice(from.bytes));
        }
        let (len, mut bits) = (from.bytes.len() / from.element.bytes(), [0; BLOCK]);
        for start in (0..len).step_by(BLOCK) {
            let at = start..len.min(start + BLOCK);
            from.slice(at.clone()).widen_into(&mut bits);
            self.slice(at).narrow_from(&bits);
        }
    }
}
