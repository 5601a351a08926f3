//! An embedder's array while a job uses it, and the way back.

use super::{OwnedArray, Values};
use crate::dense::{Buffer, View};
use crate::{Cells, Disk, Items, ItemsMut, Lent, ValueRun};
use std::ops::Range;
use std::sync::Arc;

/// Some elements of a lent array, as a NumPy view reaches them.
#[derive(Clone, Debug)]
pub struct Reach {
    pub start: usize,
    /// The length and the step of each axis, from the outermost.
    pub axes: Vec<(usize, isize)>,
}

/// The elements of a lent array that may be written. What lies between them may be anything, even
/// numbers of another type that another thread is changing.
#[derive(Clone, Debug)]
pub enum Cover {
    All,
    Only(Vec<Reach>),
}

/// The way back to an embedder's array, while a job uses it.
pub struct Loan {
    buffer: Arc<Buffer>,
    writable: Cover,
    /// If nothing may be written, this holds all of it, so that the job could write only to a copy.
    guard: Option<View>,
    /// What the job had in the array's cells, where that did not lie in the array.
    moved: Vec<(usize, OwnedArray)>,
}

impl Cover {
    /// Gives `visit` each run of covered elements, of the `len` that there are.
    pub fn runs(&self, len: usize, visit: &mut impl FnMut(Range<usize>)) {
        fn walk(start: usize, axes: &[(usize, isize)], visit: &mut impl FnMut(Range<usize>)) {
            match *axes {
                [] => visit(start..start + 1),
                [(length, 1)] => visit(start..start + length),
                [(length, step), ref inner @ ..] => (0..length as isize)
                    .for_each(|k| walk(start.wrapping_add_signed(k * step), inner, visit)),
            }
        }
        match self {
            Cover::All => visit(0..len),
            Cover::Only(parts) => parts.iter().for_each(|it| walk(it.start, &it.axes, visit)),
        }
    }

    /// Copies the covered elements among those that `from` has for the positions from `start` on.
    pub fn copy(&self, to: &mut ItemsMut, start: usize, from: Items) {
        let end = start + from.count();
        self.runs(end, &mut |run| {
            let run = run.start.max(start)..run.end.min(end);
            if !run.is_empty() {
                to.slice(run.clone()).copy_from(from.slice(run.start - start..run.end - start));
            }
        });
    }
}

impl Loan {
    /// Adds the array to `values`. It is expected to be written from `address` on.
    pub fn new(lent: Lent, writable: Cover, address: u64, values: &mut Values) -> Loan {
        let view = View::lent(lent, address);
        let is_read_only = matches!(&writable, Cover::Only(parts) if parts.is_empty());
        let guard = is_read_only.then(|| view.slice(0..view.len()));
        let loan = Loan { buffer: view.buffer().clone(), writable, guard, moved: Vec::new() };
        if view.len() > 0 {
            values.push_extent(view.into());
        }
        loan
    }

    /// Notes what `disk` has in the array's `cells`, or gives the first that the array cannot hold.
    pub fn collect(&mut self, disk: &mut Disk, cells: Cells) -> Result<(), u32> {
        let (cell_type, mut moved) = (self.buffer.cell_type(), Vec::new());
        for (part, run) in disk.runs(cells) {
            let (at, first) = (part.positions_in(cells), part.start() as u32);
            if let ValueRun::Extent { extent, start, .. } = run
                && let Some(view) = extent.view()
                && Arc::ptr_eq(view.buffer(), &self.buffer)
                && view.range().start + start == at.start
            {
                continue;
            }
            if let Some(position) = run.first_misfit(cell_type) {
                return Err(first + position as u32);
            }
            // It is copied, since it may be another part of the same array.
            let mut copy = OwnedArray::zeros(cell_type.element, at.len()).or(Err(first))?;
            run.write_items(copy.items_mut().or(Err(first))?);
            match &self.guard {
                None => moved.push((at.start, copy)),
                Some(guard) if guard.items(at).bytes() == copy.items().bytes() => {}
                Some(_) => return Err(first),
            }
        }
        self.moved = moved;
        Ok(())
    }

    /// The array, with what was [collected](Loan::collect). `None` while the job still has any of it.
    pub fn end(self) -> Option<Lent> {
        drop(self.guard);
        let (mut lent, is_changed) = self.buffer.into_lent()?;
        if is_changed || !self.moved.is_empty() {
            let (len, mut items) = (lent.count(), lent.items());
            for (start, array) in &self.moved {
                self.writable.copy(&mut items, *start, array.items());
            }
            if items.element().is_float() {
                self.writable.runs(len, &mut |run| items.slice(run).quiet());
            }
        }
        Some(lent)
    }
}
