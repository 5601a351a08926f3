//! Arrays that come from outside a job: read from a file, or lent by an embedder.

use super::Values;
use crate::budget::Exhausted;
use crate::dense::{Bounds, Buffer, CellType, View};
use crate::{Cells, Disk, Items, ItemsMut, Lent};
use std::sync::Arc;
use xvm_bytecode::arith::quiet;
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
}

/// The way back to an embedder's array, while a job uses it.
pub struct Loan {
    buffer: Arc<Buffer>,
    /// What the job had in the array's cells, where that did not lie in the array.
    moved: Vec<(usize, Values)>,
}

impl Loan {
    /// The array as values, which are expected to be written from `address` on.
    pub fn new(lent: Lent, address: u64) -> (Loan, Values) {
        let view = View::lent(lent, address);
        (Loan { buffer: view.buffer().clone(), moved: Vec::new() }, Values::of_view(view))
    }

    /// Notes what `disk` has in the array's `cells`, or gives the first that the array cannot hold.
    pub fn collect(&mut self, disk: &mut Disk, cells: Cells) -> Result<(), u32> {
        let CellType { tag, element } = self.buffer.cell_type();
        let mut moved = Vec::new();
        for (part, run) in disk.runs(cells) {
            let at = part.positions_in(cells);
            if let crate::ValueRun::Extent { extent, start, .. } = run
                && let Some(view) = extent.view()
                && Arc::ptr_eq(view.buffer(), &self.buffer)
                && view.range().start + start == at.start
            {
                continue;
            }
            if let Some(at) = run.values().position(|it| it.tag != tag || !element.holds(it.bits)) {
                return Err(part.start() as u32 + at as u32);
            }
            // It is copied, since it may be another part of the same array.
            let mut copy = ArrayBuilder::new(tag, None, 0);
            run.write_items(copy.allocate(element, at.len()).or(Err(part.start() as u32))?);
            moved.push((at.start, copy.finish()));
        }
        self.moved = moved;
        Ok(())
    }

    /// The array, with what was [collected](Loan::collect). `None` while the job still has any of it.
    pub fn end(self) -> Option<Lent> {
        let (mut lent, is_changed) = self.buffer.into_lent()?;
        for (start, values) in &self.moved {
            let run = values.reader().next(u64::MAX).expect("a part has cells");
            run.write_items(lent.items().slice(*start..*start + run.len() as usize));
        }
        // Processors differ in the NaNs that they make.
        match lent.element() {
            _ if !is_changed && self.moved.is_empty() => {}
            Element::F64 => lent.items().typed().iter_mut().for_each(|it| *it = quiet(*it)),
            Element::F32 => lent
                .items()
                .typed::<f32>()
                .iter_mut()
                .for_each(|it| *it = quiet((*it).into()) as f32),
            _ => {}
        }
        Some(lent)
    }
}
