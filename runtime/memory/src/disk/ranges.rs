//! Operations on ranges of cells. They share extents and whole pages, and skip what is absent.
//! None of them looks for reserved cells: [`Disk::check_unreserved`] comes first.

use super::pages::in_page;
use super::{Disk, Reshaping, Stale, page_around};
use crate::budget::{self, Exhausted};
use crate::dense::{Bounds, CellType, Content, Extent, View};
use crate::values::{ValueReader, ValueRun};
use crate::{Cells, ItemsMut, PAGE_CELLS, Values};
use xvm_bytecode::{Element, Tag, Value};

/// Sharing or dropping a page or an extent takes about as long as copying this many cells.
const WORK_PER_SHARE: usize = 128;

/// Fewer cells are copied, since sharing them would make the next write copy more.
const MIN_SHARED_CELLS: u64 = PAGE_CELLS as u64 / 2;

/// Fewer cells are written to their page, unless they lie in an extent.
const MIN_EXTENT_CELLS: u64 = PAGE_CELLS as u64 / 4;

/// The most cells that are written between two looks at whether the job is over.
const BLOCK_CELLS: u64 = 1 << 16;

impl Disk {
    /// The first of `cells`, of which there are some, that are held alike.
    #[inline]
    fn first_run(&self, cells: Cells) -> (Cells, ValueRun<'_>) {
        let plain = match self.first_extent(cells) {
            Some((whole, extent)) if whole.start() <= cells.start() => {
                let part = cells.within(whole);
                return (part, ValueRun::of_extent(extent, part.positions_in(whole)));
            }
            Some((whole, _)) => Cells::between(cells.start(), whole.start()),
            None => cells,
        };
        match self.first_paged(plain) {
            Some((slice, page)) if slice.start() == cells.start() => {
                (slice, ValueRun::of_page(page, in_page(slice).1))
            }
            found => {
                let gap =
                    Cells::between(cells.start(), found.map_or(plain.end(), |it| it.0.start()));
                (gap, ValueRun::Gap(gap.len()))
            }
        }
    }

    pub(crate) fn runs(&self, mut cells: Cells) -> impl Iterator<Item = (Cells, ValueRun<'_>)> {
        std::iter::from_fn(move || {
            let first = (!cells.is_empty()).then(|| self.first_run(cells));
            first.inspect(|(part, _)| cells = cells.since(part.end()))
        })
    }

    /// The first of `cells` that is not empty.
    pub fn first_filled(&self, cells: Cells) -> Option<u64> {
        let (part, run) = self.runs(cells).find(|(_, run)| !run.is_all(Tag::Empty))?;
        let at =
            run.split(PAGE_CELLS as u64).0.values().position(|value| value.tag != Tag::Empty)?;
        Some(part.start() + at as u64)
    }

    #[inline]
    pub fn read(&mut self, mut cells: Cells, values: &mut Values) -> Result<(), Exhausted> {
        while !cells.is_empty() {
            let (part, run) = self.first_run(cells);
            cells = cells.since(part.end());
            let stale = match run {
                ValueRun::Gap(len) => {
                    values.push_gap(len);
                    continue;
                }
                _ if part.len() < MIN_SHARED_CELLS => {
                    values.push_copy(run)?;
                    continue;
                }
                ValueRun::Extent { extent, start, len } => {
                    values.push_extent(extent.slice(start..start + len));
                    Stale::Extent(part)
                }
                _ => {
                    let (number, at) = in_page(part);
                    values.push_shared(self.pages.get(number).expect("it was found").clone(), at);
                    Stale::Page(number)
                }
            };
            self.mark_stale(stale);
            budget::work(WORK_PER_SHARE)?;
        }
        Ok(())
    }

    /// Fills `cells` from `reader`, and empties those for which it has no values.
    #[inline]
    pub fn write(&mut self, mut cells: Cells, reader: &mut ValueReader) -> Result<(), Exhausted> {
        // A short run among the values would fetch the cells around it, only to overwrite them.
        if cells.len() >= MIN_EXTENT_CELLS
            && self.first_extent(cells).is_some_and(|(_, extent)| !extent.is_resident())
        {
            self.clear(cells)?;
        }
        while !cells.is_empty() {
            let run = reader.next(cells.len()).unwrap_or(ValueRun::Gap(cells.len()));
            let (written, rest) = cells.split(run.len());
            self.write_run(written, run)?;
            cells = rest;
        }
        Ok(())
    }

    /// `cells` and `run` are equally long.
    #[inline]
    fn write_run(&mut self, cells: Cells, run: ValueRun) -> Result<(), Exhausted> {
        match run {
            ValueRun::Gap(_) => return self.clear(cells),
            ValueRun::Page(page)
                if cells == page_around(cells.start()) && self.first_extent(cells).is_none() =>
            {
                self.replace(in_page(cells).0, Some(page.clone()));
            }
            ValueRun::Extent { extent, start, len }
                if (cells.len() >= MIN_EXTENT_CELLS
                    || extent.view().is_some_and(View::is_lent))
                    && !(extent.is_resident() && self.owns(cells, extent.cell_type().tag)) =>
            {
                if extent.view().is_some() {
                    Reshaping::Shared.note();
                }
                self.install(cells, extent.slice(start..start + len));
            }
            _ => return self.write_cells(cells, run),
        }
        budget::work(WORK_PER_SHARE)
    }

    /// Whether `cells` lie in one buffer for this tag, where they can be written as they lie.
    fn owns(&self, cells: Cells, tag: Tag) -> bool {
        let Some((whole, Extent(Content::Items(view)))) = self.extent_at(cells.start()) else {
            return false;
        };
        let at = cells.positions_in(whole);
        view.cell_type().tag == tag && view.own_around(at.start).end >= at.end && view.is_resident()
    }

    /// Copies the values of `run` to where `cells` are held.
    #[inline]
    pub(super) fn write_cells(
        &mut self,
        mut cells: Cells,
        mut run: ValueRun,
    ) -> Result<(), Exhausted> {
        while !cells.is_empty() {
            let in_page = cells.within(page_around(cells.start()));
            let written = match self.first_extent(in_page) {
                Some((whole, extent)) if whole.start() <= cells.start() => {
                    let most = if run.is_extent() { cells.split(BLOCK_CELLS).0 } else { in_page };
                    self.write_to_extent(most.within(whole), whole, extent.cell_type(), run)?
                }
                found => {
                    let end = found.map_or(in_page.end(), |(whole, _)| whole.start());
                    let slice = Cells::between(cells.start(), end);
                    self.overwrite(slice, |tags, bits| {
                        run.split(slice.len()).0.write_cells(tags, bits)
                    })?;
                    slice.len()
                }
            };
            (cells, run) = (cells.split(written).1, run.split(written).1);
            self.settle();
        }
        Ok(())
    }

    /// Gives how many of `cells`, which lie in the extent `whole`, it has written. That is none if
    /// they have gone to their page instead.
    #[inline(never)]
    fn write_to_extent(
        &mut self,
        cells: Cells,
        whole: Cells,
        had: CellType,
        run: ValueRun,
    ) -> Result<u64, Exhausted> {
        let run = run.split(cells.len()).0;
        if !run.is_all(had.tag) || !had.is_valid() {
            // The cells around it are likely to change their type too.
            return self.demote(whole.within(page_around(cells.start()))).map(|()| 0);
        }
        let fits = had.element.bytes() == size_of::<u64>() || run.element() == Some(had.element);
        let (items, len) = self.items_mut(cells, if fits { Bounds::ZERO } else { run.bounds() })?;
        run.split(len).0.write_items(items);
        budget::work(len as usize).map(|()| len)
    }

    /// The first of `cells`, which lie in an extent, ready for values within `bounds`, and their number.
    fn items_mut(
        &mut self,
        cells: Cells,
        bounds: Bounds,
    ) -> Result<(ItemsMut<'_>, u64), Exhausted> {
        loop {
            self.own(cells.start(), bounds, None)?;
            let (whole, extent) = self.extent_at_mut(cells.start()).expect("it lies in an extent");
            let view = extent.view_mut().expect("it has been given a buffer");
            let at = cells.within(whole).positions_in(whole);
            let at = at.start..at.end.min(view.own_around(at.start).end);
            // Another task may just have taken a view of a buffer that was fetched.
            if !at.is_empty() && view.items_mut(at.clone())?.is_some() {
                let view = self.extent_at_mut(cells.start()).and_then(|found| found.1.view_mut());
                let items = view.expect("it is still there").items_mut(at.clone())?;
                return Ok((
                    items.expect("a buffer that is written gets no new view"),
                    at.len() as u64,
                ));
            }
        }
    }

    /// Copies between equally long ranges, which may overlap.
    #[inline(always)]
    pub fn copy(&mut self, to: Cells, from: Cells) -> Result<(), Exhausted> {
        let (page, ((number, at), source)) =
            (page_around(to.start()), (in_page(to), in_page(from).1));
        let is_plain =
            |cells: Cells| cells.within(page) == cells && self.first_extent(cells).is_none();
        if !to.is_empty() && is_plain(to) && is_plain(from) && self.pages.get(number).is_some() {
            budget::work(source.len())?;
            return self.edit(number, |page| {
                page.tags.copy_within(source.clone(), at.start);
                page.bits.copy_within(source, at.start);
            });
        }
        self.copy_anywhere(to, from)
    }

    fn copy_anywhere(&mut self, to: Cells, from: Cells) -> Result<(), Exhausted> {
        if self.copy_items(to, from)?.is_some() {
            return budget::work(to.len() as usize);
        }
        if !from.is_empty()
            && let (part, ValueRun::Cells { .. }) = self.first_run(from)
            && part == from
        {
            // The page counts as shared meanwhile, so it keeps its cells if it is written to.
            let (number, at) = in_page(from);
            let page = self.pages.get(number).expect("it was found").clone();
            return self.write_cells(to, ValueRun::of_page(&page, at));
        }
        let mut values = Values::new();
        self.read(from, &mut values)?;
        self.write(to, &mut values.reader())
    }

    /// Copies if each range lies in one buffer, and that of `to` is ready for the values.
    fn copy_items(&mut self, to: Cells, from: Cells) -> Result<Option<()>, Exhausted> {
        let holder = |cells: Cells| {
            let (whole, extent) = self.extent_at(cells.start())?;
            let view =
                extent.view().filter(|view| cells.end() <= whole.end() && view.is_resident())?;
            Some((whole, view.cell_type()))
        };
        let (Some((target, cell_type)), Some((source, other))) = (holder(to), holder(from)) else {
            return Ok(None);
        };
        let (to, from) = (to.positions_in(target), from.positions_in(source));
        let extents = &mut self.more().extents;
        if target == source {
            let view = extents.at_mut(target.start()).and_then(|found| found.1.view_mut());
            return view.map_or(Ok(None), |view| view.copy_within(from, to.start));
        }
        let views = extents.two_mut(target, source).filter(|_| cell_type == other);
        let Some((Extent(Content::Items(target)), Extent(Content::Items(source)))) = views else {
            return Ok(None);
        };
        Ok(target.items_mut(to)?.map(|items| items.copy_from(source.items(from))))
    }

    #[inline(always)]
    pub fn fill(&mut self, cells: Cells, value: Value) -> Result<(), Exhausted> {
        if cells.len() < MIN_EXTENT_CELLS
            && cells.within(page_around(cells.start())) == cells
            && !cells.is_empty()
            && self.first_extent(cells).is_none()
        {
            self.overwrite(cells, |tags, bits| {
                tags.fill(value.tag as u8);
                bits.fill(value.bits);
            })?;
            self.settle();
            return Ok(());
        }
        self.fill_anywhere(cells, value)
    }

    fn fill_anywhere(&mut self, cells: Cells, Value { tag, bits }: Value) -> Result<(), Exhausted> {
        let (len, bounds) =
            (cells.len() as usize, Bounds::of(tag == Tag::Double, [bits].into_iter()));
        let cell_type = match CellType::starting(tag, cells.len()) {
            Some(start) => start.holding(bounds),
            // No buffer is ever made for these.
            None => CellType { tag, element: Element::I64 },
        };
        let extent = Extent(Content::Repeated { cell_type, bits, len });
        self.write_run(cells, ValueRun::of_extent(&extent, 0..len))
    }

    /// Gives every cell `tag`, and has `generate` set their bits in address order. As ints those lie
    /// between zero and `highest`.
    pub fn generate(
        &mut self,
        mut cells: Cells,
        tag: Tag,
        highest: u64,
        mut generate: impl FnMut(&mut [u64]),
    ) -> Result<(), Exhausted> {
        let bounds = Bounds::of(tag == Tag::Double, [highest].into_iter());
        if cells.len() >= MIN_EXTENT_CELLS
            && !self.owns(cells, tag)
            && let Some(start) = CellType::starting(tag, cells.len())
        {
            self.clear(cells)?;
            let view = View::zeros(start.holding(bounds), cells.len() as usize, cells.start())?;
            self.install(cells, view.into());
        }
        while !cells.is_empty() {
            let slice = cells.within(page_around(cells.start()));
            if self.first_extent(slice).is_none() {
                self.overwrite(slice, |tags, bits| {
                    tags.fill(tag as u8);
                    generate(bits);
                })?;
                self.settle();
            } else {
                let mut bits = [0; PAGE_CELLS];
                let bits = &mut bits[..slice.len() as usize];
                generate(bits);
                self.write_cells(
                    slice,
                    ValueRun::Cells { tags: &[tag as u8; PAGE_CELLS][..bits.len()], bits },
                )?;
            }
            cells = cells.since(slice.end());
        }
        Ok(())
    }

    /// Empties `cells`, and frees their memory.
    pub fn clear(&mut self, cells: Cells) -> Result<(), Exhausted> {
        self.cut_extents(cells);
        self.retag(cells, Tag::Empty as u8);
        budget::work(WORK_PER_SHARE)
    }
}
