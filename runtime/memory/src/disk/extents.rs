//! The extents of a disk: putting them in, cutting them up, and making them writable.

use super::{Disk, Reshaping, Stale, locate, page_around};
use crate::budget::{self, Exhausted};
use crate::dense::{Bounds, CellType, Content, Extent, View};
use crate::{Cells, ItemsMut, PAGE_CELLS};
use xvm_bytecode::{Element, Value};

impl Disk {
    #[inline]
    pub(crate) fn extent_at(&self, address: u64) -> Option<(Cells, &Extent)> {
        self.more.as_ref()?.extents.at(address)
    }

    #[inline]
    pub(crate) fn extent_at_mut(&mut self, address: u64) -> Option<(Cells, &mut Extent)> {
        self.more.as_mut()?.extents.at_mut(address)
    }

    #[inline]
    pub(super) fn first_extent(&self, cells: Cells) -> Option<(Cells, &Extent)> {
        self.more.as_ref()?.extents.first_in(cells)
    }

    /// `cells` are those of an extent. Its pages still have them marked.
    pub(super) fn take_extent(&mut self, cells: Cells) -> Extent {
        self.mark_stale(Stale::Extent(cells));
        self.more().extents.remove(cells)
    }

    /// Takes `cells` out of their extents, and says whether any had one. The caller overwrites them.
    #[inline]
    pub(super) fn cut_extents(&mut self, cells: Cells) -> bool {
        let mut has_cut = false;
        while let Some((whole, _)) = self.first_extent(cells) {
            let (mut extent, cut) = (self.take_extent(whole), cells.within(whole));
            let (extents, at) = (&mut self.more().extents, cut.positions_in(whole));
            if cut.end() < whole.end() {
                extents.insert(whole.since(cut.end()), extent.split_off(at.end));
            }
            if at.start > 0 {
                drop(extent.split_off(at.start));
                extents.insert(whole.split(at.start as u64).0, extent);
            }
            has_cut = true;
        }
        has_cut
    }

    /// Puts `extent` in the place of `cells`, none of which is reserved.
    pub(super) fn install(&mut self, mut cells: Cells, mut extent: Extent) {
        self.cut_extents(cells);
        self.cover(cells);
        if let Some((after, next)) = self.extent_at(cells.end())
            && extent.is_followed_by(next)
        {
            extent.join(self.take_extent(after));
            cells = Cells::between(cells.start(), after.end());
            Reshaping::Rejoined.note();
        }
        if let Some((before, previous)) = self.extent_at(cells.start().wrapping_sub(1))
            && previous.is_followed_by(&extent)
        {
            let later = std::mem::replace(&mut extent, self.take_extent(before));
            extent.join(later);
            cells = Cells::between(before.start(), cells.end());
            Reshaping::Rejoined.note();
        }
        self.more().extents.insert(cells, extent);
        for edge in [cells.start(), cells.end() - 1] {
            let (page, number) = (page_around(edge), locate(edge).0);
            if page.within(cells) == page && self.pages.get(number).is_some() {
                self.replace(number, None);
            }
        }
    }

    /// Copies `cells`, which all have values of this type, into a buffer of their own.
    pub(super) fn rebuild(&mut self, cells: Cells, cell_type: CellType) -> Result<(), Exhausted> {
        let mut view = View::zeros(cell_type, cells.len() as usize, cells.start())?;
        let items = view.items_mut(0..view.len())?.expect("a new buffer has one view");
        self.copy_out(cells, items, true);
        self.install(cells, view.into());
        Ok(())
    }

    /// `cells` all have values, which fit.
    pub(crate) fn copy_out(&self, cells: Cells, mut items: ItemsMut, is_zeroed: bool) {
        for (part, run) in self.runs(cells) {
            // Zeros that are never touched take no memory.
            if !(is_zeroed && run.is_repeated_zero()) {
                run.write_items(items.slice(part.positions_in(cells)));
            }
        }
    }

    /// Moves `cells`, which lie in one extent and one page, to that page.
    pub(crate) fn demote(&mut self, cells: Cells) -> Result<(), Exhausted> {
        let (whole, extent) = self.extent_at(cells.start()).expect("they lie in an extent");
        let (tag, mut bits) = (extent.cell_type().tag, [0; PAGE_CELLS]);
        let run = crate::ValueRun::of_extent(extent, cells.positions_in(whole));
        run.write_bits(&mut bits[..cells.len() as usize]);
        let (number, at) = super::pages::in_page(cells);
        let page = self.page_mut(number)?;
        page.tags[at.clone()].fill(tag as u8);
        page.bits[at].copy_from_slice(&bits[..cells.len() as usize]);
        self.cut_extents(cells);
        self.forgo_absorbing(cells.end());
        Reshaping::ExtentToPage.note();
        Ok(())
    }

    /// Gives the extent at `address` a buffer that no other view holds there, and whose element
    /// holds `bounds`. `wanted` is the element that hot code would like it to have.
    pub(crate) fn own(
        &mut self,
        address: u64,
        bounds: Bounds,
        wanted: Option<Element>,
    ) -> Result<(), Exhausted> {
        let (whole, extent) = self.extent_at(address).expect("it lies in an extent");
        let (had, is_resident) = (extent.cell_type(), extent.is_resident());
        let position = (address - whole.start()) as usize;
        let own = extent.view().map_or(0..0, |view| view.own_around(position));
        let is_repeated = extent.view().is_none();
        if !own.is_empty() && bounds.fit(had.element) {
            return Ok(());
        }
        let cells = if !own.is_empty() && is_resident {
            whole.part(own)
        } else {
            self.part_to_copy(whole, address, is_repeated, is_resident)
        };
        let start = match wanted {
            Some(element) if is_repeated && whole.len() <= CellType::SMALL => {
                CellType { element, ..had }
            }
            _ => had,
        };
        let stays = start == had && bounds.fit(had.element);
        let cell_type = if stays { had } else { start.holding(bounds.union(self.bounds(cells))) };
        match (is_repeated, stays) {
            (true, _) => Reshaping::Materialised.note(),
            (false, true) => Reshaping::Unshared.note(),
            (false, false) => Reshaping::Widened.note(),
        }
        if !stays && cells == whole && self.widen_in_place(whole, cell_type.element) {
            return Ok(());
        }
        self.rebuild(cells, cell_type).or_else(|_| {
            // What does not fit as a whole may still be written a page at a time.
            self.rebuild(cells.within(page_around(address)), cell_type)
        })
    }

    /// `cells` are those of an extent, whose values `element` holds.
    pub(super) fn widen_in_place(&mut self, cells: Cells, element: Element) -> bool {
        self.mark_stale(Stale::Extent(cells));
        let (_, extent) = self.extent_at_mut(cells.start()).expect("it is an extent");
        extent.view_mut().is_some_and(|view| view.widen(element))
    }

    pub(crate) fn bounds(&self, cells: Cells) -> Bounds {
        self.runs(cells).fold(Bounds::ZERO, |all, (_, run)| all.union(run.bounds()))
    }

    /// Makes `cells` zeros, which mostly is a new extent.
    pub fn allocate(&mut self, cells: Cells, cell_type: CellType) -> Result<(), Exhausted> {
        let len = cells.len() as usize;
        // Fewer cells take less memory in a page.
        if len < 16 {
            return self.fill(cells, Value { tag: cell_type.tag, bits: 0 });
        }
        let extent = match cells.len() <= CellType::SMALL {
            true => View::zeros(cell_type, len, cells.start())?.into(),
            false => Extent(Content::Repeated { cell_type, bits: 0, len }),
        };
        self.install(cells, extent);
        budget::work(len.min(PAGE_CELLS))
    }
}
