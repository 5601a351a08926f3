//! Arrays that come from outside a job, and those that an embedder takes from one.

use super::Values;
use crate::budget::Exhausted;
use crate::dense::{Bounds, CellType, View};
use crate::{Items, ItemsMut, ValueRun};
use xvm_bytecode::{Element, Tag};

/// [`Values`] of one type, in the making. A disk then shares their buffer instead of copying it.
pub struct ArrayBuilder {
    tag: Tag,
    /// The element that it starts with.
    element: Option<Element>,
    address: u64,
    view: Option<View>,
}

impl ArrayBuilder {
    /// `address` is where the values are expected to be written.
    pub fn new(tag: Tag, element: Option<Element>, address: u64) -> ArrayBuilder {
        ArrayBuilder { tag, element, address, view: None }
    }

    /// How many values it has.
    pub fn count(&self) -> u64 {
        self.view.as_ref().map_or(0, |view| view.len() as u64)
    }

    /// Makes room for the whole array at once, for the caller to fill.
    pub fn allocate(&mut self, element: Element, len: usize) -> Result<ItemsMut<'_>, Exhausted> {
        let cell_type = CellType { tag: self.tag, element };
        assert!(cell_type.is_valid() && self.view.is_none());
        let view = self.view.insert(View::zeros(cell_type, len, self.address)?);
        Ok(view.items_mut(0..len)?.expect("a new buffer has one view"))
    }

    /// Adds values. The array is as narrow as they allow.
    pub fn extend(&mut self, bits: &[u64]) -> Result<(), Exhausted> {
        let items = Items::of_words(self.tag, bits);
        let view = match &mut self.view {
            Some(view) => view,
            none => {
                let start = CellType::starting(self.tag, u64::MAX).expect("it is a number");
                let start = CellType { element: self.element.unwrap_or(start.element), ..start };
                none.insert(View::zeros(start, 0, self.address)?)
            }
        };
        let (had, len) = (view.cell_type(), view.len());
        if had.element.bytes() < size_of::<u64>() && !items.bounds().fit(had.element) {
            let bounds = Bounds::union(items.bounds(), view.items(0..len).bounds());
            view.widen(had.holding(bounds).element).then_some(()).ok_or(Exhausted)?;
        }
        view.claim(0, bits.len()).then_some(()).ok_or(Exhausted)?;
        view.items_mut(len..view.len())?.expect("it has one view").copy_from(items);
        Ok(())
    }

    pub fn finish(self) -> Values {
        self.view.map(Values::of_view).unwrap_or_default()
    }

    /// `None` if it has no values.
    pub fn into_array(self) -> Option<OwnedArray> {
        self.view.map(OwnedArray)
    }
}

/// Numbers of one element, which outlive the job that they come from.
#[derive(Debug)]
pub struct OwnedArray(View);

impl OwnedArray {
    pub fn zeros(element: Element, len: usize) -> Result<OwnedArray, Exhausted> {
        View::zeros(CellType::of(element), len, 0).map(OwnedArray)
    }

    /// Shares the values' buffer if it has this element and is not lent. `None` if one does not fit.
    pub fn of(values: &Values, element: Element) -> Result<Option<OwnedArray>, Exhausted> {
        let (cell_type, len) = (CellType::of(element), values.len() as usize);
        if let Some(ValueRun::Extent { extent, start, len: first }) = values.reader().next(u64::MAX)
            && let Some(view) = extent.view()
            && (first, view.cell_type(), view.is_lent()) == (len, cell_type, false)
        {
            return Ok(Some(OwnedArray(view.slice(start..start + len))));
        }
        let (mut array, mut reader, mut at) =
            (OwnedArray::zeros(element, len)?, values.reader(), 0);
        let mut items = array.items_mut()?;
        while let Some(run) = reader.next(u64::MAX) {
            if run.first_misfit(cell_type).is_some() {
                return Ok(None);
            }
            run.write_items(items.slice(at..at + run.len() as usize));
            at += run.len() as usize;
        }
        Ok(Some(array))
    }

    pub fn items(&self) -> Items<'_> {
        self.0.items(0..self.0.len())
    }

    /// Copies them first if anything else holds them. After that they stay where they are.
    pub fn items_mut(&mut self) -> Result<ItemsMut<'_>, Exhausted> {
        let all = 0..self.0.len();
        if self.0.items_mut(all.clone())?.is_none() {
            let mut copy = OwnedArray::zeros(self.0.cell_type().element, all.len())?;
            copy.items_mut()?.copy_from(self.items());
            *self = copy;
        }
        Ok(self.0.items_mut(all)?.expect("nothing else holds them"))
    }

    pub fn into_values(self) -> Values {
        Values::of_view(self.0)
    }
}
