//! Consecutive values that are held alike, wherever that is.

use crate::dense::{Bounds, Content, Extent};
use crate::page::{PAGE_CELLS, SharedPage, decode};
use crate::{Items, ItemsMut};
use std::ops::Range;
use xvm_bytecode::{Element, Tag, Value};

/// Consecutive values that are held alike.
#[derive(Clone, Copy)]
pub enum ValueRun<'a> {
    Cells { tags: &'a [u8], bits: &'a [u64] },
    Page(&'a SharedPage),
    Extent { extent: &'a Extent, start: usize, len: usize },
    Gap(u64),
}

/// A run's values, fetched and ready to be read.
#[derive(Clone, Copy)]
enum Resolved<'a> {
    Cells(&'a [u8], &'a [u64]),
    Items(Tag, Items<'a>),
    Repeated(Value),
}

impl<'a> ValueRun<'a> {
    #[inline]
    pub(crate) fn of_page(page: &'a SharedPage, at: Range<usize>) -> ValueRun<'a> {
        match at.len() {
            PAGE_CELLS => ValueRun::Page(page),
            _ => ValueRun::Cells { tags: &page.tags[at.clone()], bits: &page.bits[at] },
        }
    }

    #[inline]
    pub(crate) fn of_extent(extent: &'a Extent, at: Range<usize>) -> ValueRun<'a> {
        ValueRun::Extent { extent, start: at.start, len: at.len() }
    }

    #[inline]
    pub fn len(self) -> u64 {
        match self {
            ValueRun::Cells { tags, .. } => tags.len() as u64,
            ValueRun::Page(_) => PAGE_CELLS as u64,
            ValueRun::Extent { len, .. } => len as u64,
            ValueRun::Gap(len) => len,
        }
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    #[inline]
    pub(crate) fn is_extent(self) -> bool {
        matches!(self, ValueRun::Extent { .. })
    }

    #[inline(always)]
    fn resolve(self) -> Resolved<'a> {
        match self {
            ValueRun::Cells { tags, bits } => Resolved::Cells(tags, bits),
            ValueRun::Page(page) => Resolved::Cells(&page.tags, &page.bits),
            ValueRun::Extent { extent: Extent(Content::Items(view)), start, len } => {
                Resolved::Items(view.cell_type().tag, view.items(start..start + len))
            }
            ValueRun::Extent { extent, .. } => Resolved::Repeated(extent.get(0)),
            ValueRun::Gap(_) => Resolved::Repeated(Value::EMPTY),
        }
    }

    #[inline]
    pub fn values(self) -> impl Iterator<Item = Value> + 'a {
        let resolved = self.resolve();
        (0..self.len() as usize).map(move |at| match resolved {
            Resolved::Cells(tags, bits) => decode(tags[at], bits[at]),
            Resolved::Items(tag, items) => Value { tag, bits: items.get(at) },
            Resolved::Repeated(value) => value,
        })
    }

    #[inline]
    pub fn split(self, len: u64) -> (ValueRun<'a>, ValueRun<'a>) {
        let at = len as usize;
        let (tags, bits): (&[u8], &[u64]) = match self {
            _ if len >= self.len() => return (self, ValueRun::Gap(0)),
            ValueRun::Gap(whole) => return (ValueRun::Gap(len), ValueRun::Gap(whole - len)),
            ValueRun::Extent { extent, start, len: whole } => {
                let part = |at| ValueRun::of_extent(extent, at);
                return (part(start..start + at), part(start + at..start + whole));
            }
            ValueRun::Cells { tags, bits } => (tags, bits),
            ValueRun::Page(page) => (&page.tags, &page.bits),
        };
        (
            ValueRun::Cells { tags: &tags[..at], bits: &bits[..at] },
            ValueRun::Cells { tags: &tags[at..], bits: &bits[at..] },
        )
    }

    /// Whether every value has this tag. It fetches no part of an extent.
    #[inline]
    pub fn is_all(self, tag: Tag) -> bool {
        match self {
            ValueRun::Extent { extent, .. } => extent.cell_type().tag == tag,
            _ => match self.resolve() {
                Resolved::Cells(tags, _) => {
                    tags.iter().fold(true, |all, &it| all & (it == tag as u8))
                }
                _ => tag == Tag::Empty,
            },
        }
    }

    /// An element that holds all its values, if one is known without looking.
    pub(crate) fn element(self) -> Option<Element> {
        let ValueRun::Extent { extent, .. } = self else { return None };
        Some(extent.cell_type().element)
    }

    /// The position of the first value that an array of this type cannot hold.
    pub(crate) fn first_misfit(self, cell_type: crate::CellType) -> Option<usize> {
        let crate::CellType { tag, element } = cell_type;
        let all_fit = self.is_all(tag) && self.element() == Some(element) || self.is_empty();
        let misfit = || self.values().position(|it| it.tag != tag || !element.holds(it.bits));
        (!all_fit).then(misfit).flatten()
    }

    pub(crate) fn is_repeated_zero(self) -> bool {
        matches!(self, ValueRun::Extent { extent: Extent(Content::Repeated { bits: 0, .. }), .. })
    }

    /// Of values that all have one tag.
    pub(crate) fn bounds(self) -> Bounds {
        match self.resolve() {
            Resolved::Cells(tags, bits) => {
                Bounds::of(tags.first() == Some(&(Tag::Double as u8)), bits.iter().copied())
            }
            Resolved::Items(_, items) => items.bounds(),
            Resolved::Repeated(Value { tag, bits }) => {
                Bounds::of(tag == Tag::Double, [bits].into_iter())
            }
        }
    }

    /// `items` are as many. A value that does not fit is wrapped or rounded.
    pub fn write_items(self, items: ItemsMut) {
        match self.resolve() {
            Resolved::Cells(_, bits) => items.narrow_from(bits),
            Resolved::Items(_, from) => items.copy_from(from),
            Resolved::Repeated(value) => items.fill(value.bits),
        }
    }

    /// `to` is as long.
    #[inline]
    pub fn write_bits(self, to: &mut [u64]) {
        match self.resolve() {
            Resolved::Cells(_, bits) => to.copy_from_slice(bits),
            Resolved::Items(_, items) => items.widen_into(to),
            Resolved::Repeated(value) => to.fill(value.bits),
        }
    }

    /// Both are as long.
    #[inline]
    pub(crate) fn write_cells(self, to_tags: &mut [u8], to_bits: &mut [u64]) {
        match self.resolve() {
            Resolved::Cells(tags, _) => to_tags.copy_from_slice(tags),
            Resolved::Items(tag, _) | Resolved::Repeated(Value { tag, .. }) => {
                to_tags.fill(tag as u8)
            }
        }
        self.write_bits(to_bits);
    }
}
