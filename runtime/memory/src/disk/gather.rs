//! When cells are gathered into one extent.
//!
//! Gathering copies, so it is paid for first. Whatever is slow while cells lie apart earns *credit*,
//! in cells, and they are gathered once the credit covers the copy. So a program that touches little
//! of a large range never pays for all of it.

use super::{Disk, Reshaping, locate, page_around, page_cells};
use crate::dense::{CellType, Content, Extent};
use crate::{Cells, PAGE_CELLS, budget};
use smallvec::SmallVec;
use std::collections::VecDeque;
use xvm_bytecode::{Element, Tag};

const PAGE: u64 = PAGE_CELLS as u64;

/// What writing out one page of a repeated value earns. It is high, as those pages are memory that
/// the whole array would not need.
pub(super) const CREDIT_PER_REPEATED_PAGE: u64 = 256 * PAGE;
/// What copying one page of a shared buffer earns.
const CREDIT_PER_SHARED_PAGE: u64 = 16 * PAGE;
/// A shorter run at the end of a page is not taken for an array that is being filled.
const FILLED_RUN: u64 = PAGE / 4;
/// A shorter run in a page may be scalars that happen to lie beside an array.
const SHORT_RUN: u64 = 64;

/// The gathering that waits for [`Disk::settle`].
#[derive(Debug, Default)]
pub struct Pending {
    /// Cells beside new pages. An array that is being filled has got that far.
    filled: SmallVec<[u32; 2]>,
    /// The last cell whose page was copied to be written.
    copied: Option<u32>,
    savings: Savings,
}

/// Credit, and how much of it makes another attempt worth the look.
#[derive(Clone, Copy, Debug, Default)]
pub struct Savings {
    credit: u64,
    next_attempt: u64,
}

/// Cells of one type that are held alike.
#[derive(Clone, Copy)]
struct Part {
    cells: Cells,
    tag: Tag,
    /// `None` in a page.
    element: Option<Element>,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Paged,
    Repeated,
    Shared,
    Own,
    Lent,
}

impl Savings {
    pub(crate) fn earn(&mut self, cells: u64) {
        self.credit += cells;
    }
}

impl Disk {
    pub(super) fn note_new_page(&mut self, number: u32) {
        let cells = page_cells(number);
        for address in [cells.start().wrapping_sub(1), cells.end()] {
            let (number, at) = locate(address);
            let page = self.pages.get(number).filter(|page| address < 1 << 32 && page.is_unique());
            if page.is_some_and(|page| CellType::starting(page.value(at).tag, 0).is_some()) {
                self.more().gathering.filled.push(address as u32);
            }
        }
    }

    /// Keeps two neighbouring pages from turning each other into extents over and over.
    pub(super) fn forgo_absorbing(&mut self, address: u64) {
        self.more().gathering.filled.retain(|filled| u64::from(*filled) < address);
    }

    /// What to copy of the extent `whole`, so that the cell at `address` can be written.
    pub(super) fn part_to_copy(
        &mut self,
        whole: Cells,
        address: u64,
        is_repeated: bool,
        is_resident: bool,
    ) -> Cells {
        let pending = &mut self.more().gathering;
        let earned = if is_repeated { CREDIT_PER_REPEATED_PAGE } else { CREDIT_PER_SHARED_PAGE };
        if is_resident && whole.len() <= earned && may_spend(whole.len(), Element::I64) {
            return whole;
        }
        pending.savings.earn(earned);
        pending.copied = Some(address as u32);
        // With no room to gather them all, the copies grow into one buffer as they are made.
        pending.filled.extend((!may_spend(whole.len(), Element::I64)).then_some(address as u32));
        whole.within(page_around(address))
    }

    /// Gathers what recent writes have earned. Cells may move, so whoever has checked that some can
    /// be written must write them first.
    #[inline]
    pub(crate) fn settle(&mut self) {
        let is_due = |it: &Pending| !it.filled.is_empty() || it.copied.is_some();
        if self.more.as_ref().is_some_and(|more| is_due(&more.gathering)) {
            self.settle_now();
        }
    }

    #[cold]
    fn settle_now(&mut self) {
        for address in std::mem::take(&mut self.more().gathering.filled) {
            self.absorb_filled(address.into());
        }
        if let Some(address) = self.more().gathering.copied.take() {
            let mut savings = self.more().gathering.savings;
            self.gather_if_paid(address, &mut savings, None);
            self.more().gathering.savings = savings;
        }
    }

    /// Makes an extent of the short run at `address`, with as much around it as that pays for.
    fn absorb_filled(&mut self, address: u64) -> Option<u64> {
        const CREDIT: u64 = 2 * CellType::SMALL;
        let run = |this: &Self| {
            let is_short = |it: &Part| (FILLED_RUN..=PAGE).contains(&it.cells.len());
            this.part_at(address)
                .filter(|it| matches!(it.kind, Kind::Paged | Kind::Own) && is_short(it))
        };
        self.gather(run(self)?, CREDIT, None).or_else(|| {
            // An attempt that fails may have got some of the way.
            let part = run(self)?;
            let below = self.part_at(part.cells.start().wrapping_sub(1));
            let below = below.filter(|it| it.kind == Kind::Own && it.tag == part.tag);
            below.and_then(|below| self.merge(&[below, part], CREDIT, None)).or_else(|| {
                (part.kind == Kind::Paged).then(|| self.merge(&[part], CREDIT, None))?
            })
        })
    }

    /// Makes one extent of all the cells of one type around `address`, if the savings cover that.
    /// `wanted` is the element that hot code would like it to have.
    pub(crate) fn gather_if_paid(
        &mut self,
        address: u32,
        savings: &mut Savings,
        wanted: Option<Element>,
    ) {
        let Savings { credit, next_attempt } = *savings;
        if credit >= next_attempt {
            let spent =
                self.part_at(address.into()).and_then(|part| self.gather(part, credit, wanted));
            *savings = match spent {
                Some(spent) => Savings { credit: credit.saturating_sub(spent), next_attempt: 0 },
                None => Savings { credit, next_attempt: credit + credit / 4 },
            };
        }
    }

    /// Gives the cells that it has copied, or `None` if it has not gathered them all.
    fn gather(&mut self, around: Part, credit: u64, wanted: Option<Element>) -> Option<u64> {
        let mut parts = self.stretch(around, credit)?;
        let parts = &*parts.make_contiguous();
        let is_done = match parts {
            [Part { kind: Kind::Lent, .. }] => true,
            [only @ Part { kind: Kind::Own | Kind::Shared, .. }] => wanted.is_none_or(|wanted| {
                only.element == Some(wanted)
                    || only.cells.len() > CellType::SMALL
                    || !self.bounds(only.cells).fit(wanted)
            }),
            _ => false,
        };
        if is_done { None } else { self.merge(parts, credit, wanted) }
    }

    /// The parts around one that belong in one extent with it. `None` if they cost more than `credit`.
    fn stretch(&self, around: Part, credit: u64) -> Option<VecDeque<Part>> {
        let is_large = |part: &Part| part.is_large() && part.kind != Kind::Repeated;
        let own_len = |part: &Part| if part.can_host() { part.cells.len() } else { 0 };
        let mut parts = VecDeque::from([around]);
        let (mut total, mut largest) = (around.cells.len(), own_len(&around));
        let mut element = around.element.filter(|_| is_large(&around));
        for is_upward in [false, true] {
            let mut last = around;
            // Large arrays of different elements are different arrays.
            while let Some(part) = self
                .part_at(if is_upward {
                    last.cells.end()
                } else {
                    last.cells.start().wrapping_sub(1)
                })
                .filter(|it| it.tag == around.tag)
                .filter(|it| !is_large(it) || element.is_none_or(|large| it.element == Some(large)))
            {
                element = element.or(part.element.filter(|_| is_large(&part)));
                (total, largest) = (total + part.cells.len(), largest.max(own_len(&part)));
                (total - largest <= credit).then_some(())?;
                if is_upward {
                    parts.push_back(part)
                } else {
                    parts.push_front(part)
                }
                last = part;
            }
        }
        // A scalar beside an array must not widen it.
        let is_foreign = |part: &mut Part| {
            (part.kind, part.cells.len() < SHORT_RUN) == (Kind::Paged, true)
                && part.cells != around.cells
                && element.is_some_and(|element| !self.bounds(part.cells).fit(element))
        };
        parts.pop_front_if(is_foreign);
        parts.pop_back_if(is_foreign);
        Some(parts)
    }

    fn merge(&mut self, parts: &[Part], credit: u64, wanted: Option<Element>) -> Option<u64> {
        let all = Cells::between(parts[0].cells.start(), parts[parts.len() - 1].cells.end());
        let by_len = |part: &&Part| (part.kind == Kind::Lent, part.cells.len());
        let host = parts.iter().filter(|part| part.can_host()).max_by_key(by_len);
        let largest = parts.iter().filter(|part| part.element.is_some()).max_by_key(by_len);
        let added = all.len() - host.map_or(0, |host| host.cells.len());
        let mut start = CellType::starting(parts[0].tag, all.len())?;
        let element = largest.and_then(|largest| largest.element);
        start.element = match largest {
            _ if all.len() <= CellType::SMALL => wanted.or(element),
            Some(largest) if largest.is_large() || start.tag == Tag::Double => element,
            _ => None,
        }
        .unwrap_or(start.element);
        (added <= credit && may_spend(added, start.element)).then_some(())?;
        if parts.iter().any(|part| part.kind == Kind::Paged) {
            Reshaping::PageToExtent.note();
        }
        if host.is_some_and(|host| self.grow_over(host.cells, parts)) {
            return Some(added);
        }
        let is_lent = parts.iter().any(|part| part.kind == Kind::Lent);
        (!is_lent && all.len() <= credit && may_spend(all.len(), start.element)).then_some(())?;
        self.rebuild(all, start.holding(self.bounds(all))).ok()?;
        Some(all.len())
    }

    /// Copies the parts into the buffer of the extent `host`, as far as they find room there. Says
    /// whether all have.
    fn grow_over(&mut self, host: Cells, parts: &[Part]) -> bool {
        let (before, after) =
            parts.split_at(parts.partition_point(|it| it.cells.end() <= host.start()));
        let mut absorb = |part: &Part| self.absorb(host.start(), part).is_some();
        after[1..].iter().all(&mut absorb) & before.iter().rev().all(absorb)
    }

    /// `part` lies beside the extent at `host`, or has already become one with it.
    fn absorb(&mut self, host: u64, part: &Part) -> Option<()> {
        let (cells, extent) = self.extent_at(host)?;
        if cells.contains(part.cells.start() as u32) {
            return Some(());
        }
        let (had, len) = (extent.cell_type(), part.cells.len() as usize);
        (part.kind != Kind::Lent).then_some(())?;
        if had.element.bytes() < size_of::<u64>()
            && let bounds = self.bounds(part.cells)
            && !bounds.fit(had.element)
        {
            let wider = had.holding(bounds.union(self.bounds(cells)));
            self.widen_in_place(cells, wider.element).then(|| Reshaping::Widened.note())?;
        }
        let Extent(Content::Items(mut view)) = self.take_extent(cells) else {
            unreachable!("a host has a buffer");
        };
        let (is_before, kept) = (part.cells.start() < host, view.len());
        let is_claimed = if is_before { view.claim(len, 0) } else { view.claim(0, len) };
        let added = if is_before { 0..len } else { kept..kept + len };
        let grown = match is_claimed.then(|| view.items_mut(added)) {
            Some(Ok(Some(items))) => {
                self.copy_out(part.cells, items, false);
                let start = cells.start().min(part.cells.start());
                Some(Cells::between(start, start + view.len() as u64))
            }
            Some(_) if is_before => {
                view = view.split_off(len);
                None
            }
            Some(_) => {
                view.split_off(kept);
                None
            }
            None => None,
        };
        self.install(grown.unwrap_or(cells), view.into());
        grown.map(drop)
    }

    /// `None` for a cell that cannot lie in an extent, or is not here yet.
    fn part_at(&self, address: u64) -> Option<Part> {
        if let Some((cells, extent)) = self.extent_at(address) {
            let CellType { tag, element } = extent.cell_type();
            let kind = match extent.view() {
                None => Kind::Repeated,
                Some(view) if !view.is_resident() => return None,
                Some(view) if view.is_lent() => Kind::Lent,
                Some(view) if view.own_around(0) == (0..view.len()) => Kind::Own,
                Some(_) => Kind::Shared,
            };
            return Some(Part { cells, tag, element: Some(element), kind });
        }
        let (number, at) = locate(u64::from(u32::try_from(address).ok()?));
        let page = self.pages.get(number).filter(|page| page.is_here())?;
        let tag = CellType::starting(page.value(at).tag, 0)?.tag;
        let is_alike = |other: &&u8| **other == tag as u8;
        let run = match page.tags.iter().fold(true, |all, other| all & is_alike(&other)) {
            true => 0..PAGE_CELLS,
            false => {
                at - page.tags[..at].iter().rev().take_while(is_alike).count()
                    ..at + page.tags[at..].iter().take_while(is_alike).count()
            }
        };
        Some(Part { cells: page_cells(number).part(run), tag, element: None, kind: Kind::Paged })
    }
}

impl Part {
    /// Whether its element has been settled.
    fn is_large(&self) -> bool {
        self.cells.len() > CellType::SMALL || self.kind == Kind::Lent
    }

    /// Whether other parts may be copied into its buffer.
    fn can_host(&self) -> bool {
        self.is_large() && matches!(self.kind, Kind::Own | Kind::Lent)
    }
}

/// Memory that only makes a job faster must leave it as much again.
pub(super) fn may_spend(cells: u64, element: Element) -> bool {
    cells <= PAGE || budget::has_spare(2 * cells as usize * element.bytes())
}
