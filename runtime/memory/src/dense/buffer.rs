//! A buffer of elements, and the views that share it.
//!
//! Every access goes through a [`View`], and the buffer counts the views that hold each element. A
//! view reads what it holds, and writes only what it alone holds, so threads never race.
//!
//! A snapshot is no view, or taking one would make the job copy its arrays. It *freezes* chunks of
//! [`PAGE_CELLS`] elements instead. Before a view writes to a frozen chunk it *thaws* it, and gives
//! a copy to the snapshots that have not yet stored it. A chunk that stays frozen keeps its piece's
//! name, so the next snapshot need not look at it.
#![allow(unsafe_code)]

use super::storage::{Lent, Storage};
use super::{CellType, Items, ItemsMut, Steps};
use crate::budget::{self, Charge, Exhausted};
use crate::page::PageOrigin;
use crate::piece::PieceId;
use crate::{PAGE_CELLS, Reshaping, lock};
use std::ops::Range;
use std::ptr::NonNull;
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use std::{fmt, slice};
use xvm_bytecode::Element;

/// With the count of owners, the allocator's padding and a node of the holders.
const BUFFER_BYTES: usize = size_of::<Buffer>() + 200;

/// Elements of one type, end to end.
pub struct Buffer {
    cell_type: CellType,
    /// The start of the storage, which has room for `len` elements.
    data: NonNull<u8>,
    len: usize,
    /// How many elements the first chunk lacks. It lines chunks up with a disk's pages, so that equal
    /// cells at equal addresses make equal pieces.
    phase: usize,
    is_lent: bool,
    /// Where the chunks that are missing come from, by their numbers.
    origin: Option<Arc<dyn PageOrigin>>,
    state: Mutex<State>,
}

// SAFETY: `data` points into the storage that the buffer owns, and the module's rules order all
// accesses to it.
unsafe impl Send for Buffer {}
// SAFETY: as for `Send`.
unsafe impl Sync for Buffer {}

struct State {
    storage: Storage,
    /// How many views hold each element. `None` while there has been only one view.
    holders: Option<Steps>,
    /// 1 for each chunk that is frozen, with its entry in `frozen`, or is missing.
    unwritable: Steps,
    frozen: Vec<Option<Arc<Frozen>>>,
    missing: Steps,
    /// Whether it may differ from what it was made with.
    is_changed: bool,
    /// How many elements still take memory. It is below the length once some have been given back.
    kept: usize,
    booked: usize,
}

/// A chunk as it was when it was frozen.
#[derive(Default)]
pub struct Frozen {
    name: OnceLock<PieceId>,
    /// Set when the chunk is thawed. Until then it may be read where it is, under this lock.
    copy: Mutex<Option<(Box<[u8]>, Charge)>>,
}

/// A snapshot's hold on one chunk.
pub enum FrozenChunk {
    Here(Arc<Frozen>),
    Missing,
}

/// Consecutive elements of a buffer.
pub struct View {
    buffer: Arc<Buffer>,
    at: Range<usize>,
}

/// A buffer that may be gone.
pub struct WeakBuffer(Weak<Buffer>);

/// The elements of `at` that make up whole chunks, where the first chunk lacks `phase`.
pub fn whole_chunks(phase: usize, at: &Range<usize>) -> Range<usize> {
    let start = ((at.start + phase).next_multiple_of(PAGE_CELLS) - phase).min(at.end);
    start..start + (at.end - start) / PAGE_CELLS * PAGE_CELLS
}

impl Buffer {
    pub fn cell_type(&self) -> CellType {
        self.cell_type
    }

    pub fn phase(&self) -> usize {
        self.phase
    }

    fn size(&self) -> usize {
        self.cell_type.element.bytes()
    }

    fn chunks(&self, at: &Range<usize>) -> Range<usize> {
        (at.start + self.phase) / PAGE_CELLS..(at.end + self.phase).div_ceil(PAGE_CELLS)
    }

    fn elements(&self, chunks: Range<usize>) -> Range<usize> {
        let at = |chunk: usize| {
            chunk.saturating_mul(PAGE_CELLS).saturating_sub(self.phase).min(self.len)
        };
        at(chunks.start)..at(chunks.end)
    }

    #[inline(always)]
    fn span(&self, at: Range<usize>) -> *mut [u8] {
        assert!(at.start <= at.end && at.end <= self.len);
        let start = self.data.as_ptr().wrapping_add(at.start * self.size());
        std::ptr::slice_from_raw_parts_mut(start, at.len() * self.size())
    }

    /// Where a frozen chunk that starts at the element `start` is stored already, if that is known.
    pub fn name(&self, start: usize, chunk: &FrozenChunk) -> Option<PieceId> {
        match chunk {
            FrozenChunk::Here(frozen) => frozen.name.get().copied(),
            FrozenChunk::Missing => self.remote(start).map(|(origin, at)| origin.id(at)),
        }
    }

    /// The origin of the chunk that starts at the element `start`, and its position there.
    pub fn remote(&self, start: usize) -> Option<(&dyn PageOrigin, usize)> {
        Some((&**self.origin.as_ref()?, (start + self.phase) / PAGE_CELLS))
    }

    /// Replaces `bytes` with the content of the chunk that was frozen at `start`, and names it.
    pub fn read_frozen(&self, start: usize, frozen: &Frozen, bytes: &mut Vec<u8>) -> PieceId {
        bytes.clear();
        bytes.extend_from_slice(match &*lock(&frozen.copy) {
            Some((copy, _)) => copy,
            // SAFETY: the chunk is still frozen, and thawing it takes this lock.
            None => unsafe { &*self.span(start..start + PAGE_CELLS) },
        });
        *frozen.name.get_or_init(|| PieceId::of(bytes))
    }

    /// Blocks until the chunks of `at` are here. If that overdraws the budget, the task's next
    /// check says so.
    #[cold]
    fn fetch(&self, origin: &dyn PageOrigin, at: &Range<usize>) {
        let (mut chunks, mut content) = (self.chunks(at), Vec::new());
        while let Some(chunk) = {
            let state = lock(&self.state);
            state.missing.runs(chunks.clone()).find(|run| run.1 > 0).map(|run| run.0.start)
        } {
            chunks.start = chunk + 1;
            content.resize(PAGE_CELLS * self.size(), 0);
            let is_fetched = origin.fetch_items(chunk, &mut content);
            let mut state = lock(&self.state);
            if state.missing.run_at(chunk).1 > 0 {
                // SAFETY: nothing reads or writes a missing chunk, and another fetch waits for the lock.
                unsafe { &mut *self.span(self.elements(chunk..chunk + 1)) }
                    .copy_from_slice(&content);
                state.missing.update(chunk..chunk + 1, |_| 0);
                state.book(content.len());
                let name = is_fetched.then(|| origin.id(chunk));
                state.set_frozen(chunk, name);
                Reshaping::Fetched.note();
            }
        }
    }

    /// Lets the chunks be written.
    fn thaw(&self, state: &mut State, chunks: Range<usize>) -> Result<(), Exhausted> {
        state.is_changed = true;
        if state.unwritable.nonzero() == 0 || state.unwritable.is_all(chunks.clone(), 0) {
            return Ok(());
        }
        for chunk in chunks.start..chunks.end.min(state.frozen.len()) {
            let Some(frozen) = &mut state.frozen[chunk] else { continue };
            if Arc::get_mut(frozen).is_none() {
                let span = self.span(self.elements(chunk..chunk + 1));
                budget::check_room(span.len())?;
                // SAFETY: nothing writes to a frozen chunk.
                let copy = Box::from(unsafe { &*span });
                *lock(&frozen.copy) = Some((copy, Charge::new(span.len())));
                Reshaping::CopiedForSnapshot.note();
            }
            state.frozen[chunk] = None;
            state.unwritable.update(chunk..chunk + 1, |_| 0);
        }
        Ok(())
    }

    /// Gives the memory of what no view holds back to the system, once that is most of it. Otherwise
    /// a small view could keep a large buffer alive.
    #[cfg(target_os = "linux")]
    fn trim(&self, state: &mut State) {
        use rustix::mm::{Advice, madvise};
        const LEAST_BYTES: usize = 64 << 10;
        let Some(holders) = &state.holders else { return };
        let is_worth_it = (1..=state.kept / 2).contains(&holders.nonzero())
            && state.kept * self.size() >= LEAST_BYTES;
        if !is_worth_it || self.is_lent || self.origin.is_some() {
            return;
        }
        let (page, mut freed) = (rustix::param::page_size(), 0);
        for (run, _) in holders.runs(0..self.len).filter(|run| run.1 == 0) {
            let at = whole_chunks(self.phase, &run);
            let (chunks, span) = (self.chunks(&at), self.span(at));
            let skipped = span.addr().wrapping_neg() % page;
            let len = span.len().saturating_sub(skipped) / page * page;
            let mut frozen = state.frozen.iter().take(chunks.end).skip(chunks.start).flatten();
            if len > 0 && frozen.all(|frozen| Arc::strong_count(frozen) == 1) {
                // SAFETY: no view holds these bytes, none can claim them once `kept` is lowered, and
                // no snapshot has yet to read them.
                let advised =
                    unsafe { madvise(span.byte_add(skipped).cast(), len, Advice::LinuxDontNeed) };
                freed += advised.map_or(0, |()| len);
            }
        }
        state.kept = holders.nonzero();
        let needed = (BUFFER_BYTES + self.len * self.size() - freed).min(state.booked);
        budget::release(std::mem::replace(&mut state.booked, needed) - needed);
    }
}

/// Grows a mapping, which may move it.
#[cfg(target_os = "linux")]
pub(super) fn remap(mapped: &mut memmap2::MmapMut, bytes: usize) -> Result<(), Exhausted> {
    // SAFETY: the mapping is anonymous, so all of the new length may be touched.
    unsafe { mapped.remap(bytes, memmap2::RemapOptions::new().may_move(true)) }.or(Err(Exhausted))
}

impl State {
    fn book(&mut self, bytes: usize) {
        budget::charge(bytes);
        self.booked += bytes;
    }

    fn set_frozen(&mut self, chunk: usize, name: Option<PieceId>) -> Arc<Frozen> {
        if self.frozen.len() <= chunk {
            self.frozen.resize(chunk + 1, None);
        }
        let make =
            || Frozen { name: name.map(OnceLock::from).unwrap_or_default(), ..Frozen::default() };
        self.frozen[chunk].get_or_insert_with(|| Arc::new(make())).clone()
    }

    /// `only` is what the one view so far holds.
    fn holders(&mut self, only: &Range<usize>) -> &mut Steps {
        self.holders.get_or_insert_with(|| {
            let mut holders = Steps::default();
            holders.update(only.clone(), |_| 1);
            holders
        })
    }
}

impl Drop for State {
    fn drop(&mut self) {
        budget::release(self.booked);
    }
}

impl View {
    /// A new buffer of zeros, whose first cell is meant for `address`.
    pub fn zeros(cell_type: CellType, len: usize, address: u64) -> Result<View, Exhausted> {
        let bytes = len * cell_type.element.bytes();
        budget::check_room(bytes)?;
        Ok(View::of(Storage::new(bytes, false)?, cell_type, len, address, bytes))
    }

    /// An embedder's memory, which is not booked.
    pub fn lent(mut lent: Lent, address: u64) -> View {
        let (cell_type, len) = (CellType::of(lent.element()), lent.count());
        View::of(Storage::Lent(lent), cell_type, len, address, 0)
    }

    /// A new buffer whose `missing` chunks are fetched from `origin` when they are first touched.
    /// `fill` writes the others, and names those that are pieces.
    pub fn stored<E: From<Exhausted>>(
        cell_type: CellType,
        len: usize,
        phase: usize,
        remote: Option<(Arc<dyn PageOrigin>, Steps)>,
        fill: impl FnOnce(&mut [u8], &mut dyn FnMut(usize, PieceId)) -> Result<(), E>,
    ) -> Result<View, E> {
        let (origin, missing) = remote.unzip();
        let (missing, size) = (missing.unwrap_or_default(), cell_type.element.bytes());
        let booked = (len - missing.nonzero() * PAGE_CELLS) * size;
        budget::check_room(booked)?;
        let storage = Storage::new(len * size, origin.is_some())?;
        let mut view = View::of(storage, cell_type, len, phase as u64, booked);
        let buffer = Arc::get_mut(&mut view.buffer).expect("it is new");
        let span = buffer.span(0..len);
        let state = buffer.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        for (run, _) in missing.runs(0..usize::MAX).filter(|run| run.1 > 0) {
            state.unwritable.update(run, |_| 1);
        }
        (state.missing, buffer.origin) = (missing, origin);
        // SAFETY: nothing else has the buffer yet.
        fill(unsafe { &mut *span }, &mut |chunk, name| {
            state.set_frozen(chunk, Some(name));
            state.unwritable.update(chunk..chunk + 1, |_| 1);
        })?;
        Ok(view)
    }

    fn of(
        mut storage: Storage,
        cell_type: CellType,
        len: usize,
        address: u64,
        bytes: usize,
    ) -> View {
        let span = storage.span();
        assert!(len * cell_type.element.bytes() <= span.len());
        let is_lent = matches!(storage, Storage::Lent(_));
        let mut state = State {
            storage,
            holders: None,
            unwritable: Steps::default(),
            frozen: Vec::new(),
            missing: Steps::default(),
            is_changed: false,
            kept: len,
            booked: 0,
        };
        state.book(BUFFER_BYTES + bytes);
        let (data, phase) = (span.cast(), address as usize % PAGE_CELLS);
        let buffer =
            Buffer { cell_type, data, len, phase, is_lent, origin: None, state: state.into() };
        View { buffer: Arc::new(buffer), at: 0..len }
    }

    #[inline]
    pub fn len(&self) -> usize {
        self.at.len()
    }

    #[inline]
    pub fn cell_type(&self) -> CellType {
        self.buffer.cell_type
    }

    pub fn is_lent(&self) -> bool {
        self.buffer.is_lent
    }

    pub fn buffer(&self) -> &Arc<Buffer> {
        &self.buffer
    }

    /// Where it lies in its buffer.
    pub fn range(&self) -> Range<usize> {
        self.at.clone()
    }

    #[inline(always)]
    fn in_buffer(&self, at: Range<usize>) -> Range<usize> {
        assert!(at.start <= at.end && at.end <= self.len());
        self.at.start + at.start..self.at.start + at.end
    }

    /// The part of `at` that lies in the view, counted from its start.
    fn in_view(&self, at: Range<usize>) -> Range<usize> {
        let position = |at: usize| at.clamp(self.at.start, self.at.end) - self.at.start;
        position(at.start)..position(at.end)
    }

    /// Whether none of it has yet to be fetched.
    #[inline]
    pub fn is_resident(&self) -> bool {
        let buffer = &self.buffer;
        buffer.origin.is_none() || lock(&buffer.state).missing.is_all(buffer.chunks(&self.at), 0)
    }

    /// Fetches them first, if need be.
    #[inline]
    pub fn items(&self, at: Range<usize>) -> Items<'_> {
        let at = self.in_buffer(at);
        if let Some(origin) = &self.buffer.origin {
            self.buffer.fetch(&**origin, &at);
        }
        // SAFETY: the view holds them and is borrowed, so nothing writes to them.
        Items::new(self.cell_type().element, unsafe { &*self.buffer.span(at) })
    }

    /// The longest run around `position` that can be read once that has been fetched.
    pub fn readable_around(&self, position: usize) -> Range<usize> {
        if self.buffer.origin.is_none() {
            return 0..self.len();
        }
        self.items(position..position + 1);
        let chunk = self.buffer.chunks(&self.in_buffer(position..position + 1)).start;
        self.in_view(self.buffer.elements(lock(&self.buffer.state).missing.run_at(chunk).0))
    }

    /// The longest run around `position` that no other view holds. It is empty if one holds that.
    #[inline]
    pub fn own_around(&self, position: usize) -> Range<usize> {
        if Arc::strong_count(&self.buffer) == 1 {
            return 0..self.len();
        }
        match lock(&self.buffer.state).holders(&self.at).run_at(self.at.start + position) {
            (run, 1) => self.in_view(run),
            _ => position..position,
        }
    }

    /// `None` if another view holds any of them.
    #[inline]
    pub fn items_mut(&mut self, at: Range<usize>) -> Result<Option<ItemsMut<'_>>, Exhausted> {
        let at = self.in_buffer(at);
        let is_ready = Arc::get_mut(&mut self.buffer).is_some_and(|buffer| {
            let state = buffer.state.get_mut().unwrap_or_else(PoisonError::into_inner);
            state.is_changed && state.unwritable.nonzero() == 0
        });
        if !is_ready && !self.prepare_to_write(&at)? {
            return Ok(None);
        }
        // SAFETY: they are here and thawed, and only this view, which is borrowed, holds them.
        Ok(Some(ItemsMut::new(self.cell_type().element, unsafe { &mut *self.buffer.span(at) })))
    }

    /// `None` if another view holds any of the elements from `to` on that it would write.
    pub fn copy_within(&mut self, from: Range<usize>, to: usize) -> Result<Option<()>, Exhausted> {
        let source = self.items(from.clone()).bytes().as_ptr().addr();
        let Some(target) = self.items_mut(to..to + from.len())? else { return Ok(None) };
        let (target, len) = (target.bytes().as_ptr().addr(), from.len() * self.buffer.size());
        let data = self.buffer.data.as_ptr();
        // SAFETY: the view has just given the one for reading and the other for writing.
        unsafe { std::ptr::copy(data.with_addr(source), data.with_addr(target), len) };
        Ok(Some(()))
    }

    fn prepare_to_write(&self, at: &Range<usize>) -> Result<bool, Exhausted> {
        let buffer = &*self.buffer;
        if let Some(origin) = &buffer.origin {
            buffer.fetch(&**origin, at);
        }
        let mut state = lock(&buffer.state);
        let is_own = state.holders.as_ref().is_none_or(|holders| holders.is_all(at.clone(), 1));
        if is_own {
            buffer.thaw(&mut state, buffer.chunks(at))?;
        }
        Ok(is_own)
    }

    /// Thaws the element at `position`, and gives the longest run around it that can be written as
    /// it is. That is empty if another view holds the element.
    pub fn writable_around(&mut self, position: usize) -> Result<Range<usize>, Exhausted> {
        let at = self.in_buffer(position..position + 1);
        if !self.prepare_to_write(&at)? {
            return Ok(position..position);
        }
        let (own, buffer) = (self.own_around(position), &*self.buffer);
        let mut state = lock(&buffer.state);
        // The last few frozen chunks would cut up the array for long, and save little.
        if state.missing.nonzero() == 0 && state.unwritable.nonzero() * PAGE_CELLS <= own.len() / 4
        {
            buffer.thaw(&mut state, buffer.chunks(&self.in_buffer(own.clone())))?;
        }
        let thawed =
            self.in_view(buffer.elements(state.unwritable.run_at(buffer.chunks(&at).start).0));
        Ok(own.start.max(thawed.start)..own.end.min(thawed.end))
    }

    /// The address of the view's first element. It is good for what [`View::readable_around`] and
    /// [`View::writable_around`] have given, until the view is changed, sliced, frozen or dropped.
    pub fn as_ptr(&self) -> *mut u8 {
        self.buffer.span(self.at.clone()).cast()
    }

    /// Another view of some of the same elements.
    pub fn slice(&self, at: Range<usize>) -> View {
        let at = self.in_buffer(at);
        lock(&self.buffer.state).holders(&self.at).update(at.clone(), |count| count + 1);
        View { buffer: self.buffer.clone(), at }
    }

    /// Keeps the first `len` elements, and gives the rest.
    pub fn split_off(&mut self, len: usize) -> View {
        let at = self.in_buffer(len..self.len());
        lock(&self.buffer.state).holders(&self.at);
        self.at.end = at.start;
        View { buffer: self.buffer.clone(), at }
    }

    pub fn is_followed_by(&self, next: &View) -> bool {
        Arc::ptr_eq(&self.buffer, &next.buffer) && self.at.end == next.at.start
    }

    /// Takes in the view that [follows](View::is_followed_by) it.
    pub fn join(&mut self, mut next: View) {
        assert!(self.is_followed_by(&next));
        self.at.end = std::mem::replace(&mut next.at.end, next.at.start);
    }

    /// Takes so many more elements before and after its own, whose content the caller overwrites.
    /// `false` if they are held or cannot be had. The buffer may move.
    pub fn claim(&mut self, before: usize, after: usize) -> bool {
        let Some(start) = self.at.start.checked_sub(before) else { return false };
        let wanted = start..self.at.end + after;
        if self.buffer.origin.is_some()
            || wanted.end > self.buffer.len && !self.resize(wanted.end, self.cell_type().element)
        {
            return false;
        }
        let mut state = lock(&self.buffer.state);
        let added = [wanted.start..self.at.start, self.at.end..wanted.end];
        let is_free = |holders: &Steps| added.iter().all(|run| holders.is_all(run.clone(), 0));
        if state.kept < self.buffer.len || !state.holders.as_ref().is_none_or(is_free) {
            return false;
        }
        if let Some(holders) = &mut state.holders {
            added.into_iter().for_each(|run| holders.update(run, |_| 1));
        }
        self.at = wanted;
        true
    }

    /// Changes the element where the buffer lies, so that the array never takes memory twice.
    /// `false` if the buffer is not the view's alone, or there is no room.
    pub fn widen(&mut self, element: Element) -> bool {
        const BLOCK: usize = 512;
        let (from, at) = (self.cell_type().element, self.at.clone());
        let is_most = at.len() >= self.buffer.len / 2;
        if !is_most || element.bytes() < from.bytes() || !self.resize(self.buffer.len, element) {
            return false;
        }
        let buffer = Arc::get_mut(&mut self.buffer).expect("it has just been resized");
        let state = buffer.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        (state.frozen, state.unwritable, state.is_changed) = (Vec::new(), Steps::default(), true);
        buffer.cell_type.element = element;
        // SAFETY: the buffer has no other owner, and has room for its length in the new element.
        let bytes =
            unsafe { slice::from_raw_parts_mut(buffer.data.as_ptr(), at.end * element.bytes()) };
        let mut bits = [0; BLOCK];
        for start in at.clone().step_by(BLOCK).rev() {
            let block = start..at.end.min(start + BLOCK);
            Items::new(from, bytes).slice(block.clone()).widen_into(&mut bits);
            ItemsMut::new(element, bytes).slice(block).narrow_from(&bits);
        }
        true
    }

    /// Makes the buffer hold `len` elements, with room for each to be an `element`.
    fn resize(&mut self, len: usize, element: Element) -> bool {
        let Some(buffer) = Arc::get_mut(&mut self.buffer) else { return false };
        let more = len * element.bytes() - buffer.len * buffer.size();
        let state = buffer.state.get_mut().unwrap_or_else(PoisonError::into_inner);
        if buffer.is_lent
            || buffer.origin.is_some()
            || state.kept < buffer.len
            || budget::check_room(more).is_err()
        {
            return false;
        }
        let is_grown = state.storage.grow(len * element.bytes()).is_ok();
        buffer.data = state.storage.span().cast();
        if is_grown {
            (buffer.len, state.kept) = (len, len);
            state.book(more);
        }
        is_grown
    }

    /// Freezes whole chunks, which `at` gives as elements of the buffer. No pointer may be used to
    /// write to them afterwards.
    pub fn freeze(&self, at: Range<usize>) -> Vec<FrozenChunk> {
        assert!(self.at.start <= at.start && at.end <= self.at.end);
        assert!(whole_chunks(self.buffer.phase, &at) == at);
        if at.is_empty() {
            return Vec::new();
        }
        let (chunks, mut state) = (self.buffer.chunks(&at), lock(&self.buffer.state));
        state.unwritable.update(chunks.clone(), |_| 1);
        let freeze = |chunk| match state.missing.nonzero() > 0 && state.missing.run_at(chunk).1 > 0
        {
            true => FrozenChunk::Missing,
            false => FrozenChunk::Here(state.set_frozen(chunk, None)),
        };
        chunks.map(freeze).collect()
    }

    pub fn downgrade(&self) -> WeakBuffer {
        lock(&self.buffer.state).holders(&self.at);
        WeakBuffer(Arc::downgrade(&self.buffer))
    }
}

impl Buffer {
    /// The embedder's array and whether it has been written, if nothing else has the buffer.
    pub fn into_lent(self: Arc<Buffer>) -> Option<(Lent, bool)> {
        let buffer = Arc::into_inner(self)?;
        let mut state = buffer.state.into_inner().unwrap_or_else(PoisonError::into_inner);
        match std::mem::replace(&mut state.storage, Storage::Heap(Vec::new())) {
            Storage::Lent(lent) => Some((lent, state.is_changed)),
            _ => None,
        }
    }
}

impl WeakBuffer {
    /// A view of the whole buffer, if that is still as it was made.
    pub fn upgrade(&self) -> Option<View> {
        let buffer = self.0.upgrade()?;
        let at = 0..buffer.len;
        let mut state = lock(&buffer.state);
        let (false, Some(holders)) = (state.is_changed, &mut state.holders) else { return None };
        holders.update(at.clone(), |count| count + 1);
        drop(state);
        Some(View { buffer, at })
    }

    pub fn is_gone(&self) -> bool {
        self.0.strong_count() == 0
    }
}

impl Drop for View {
    fn drop(&mut self) {
        if self.at.is_empty() || Arc::get_mut(&mut self.buffer).is_some() {
            return;
        }
        let mut state = lock(&self.buffer.state);
        state.holders(&self.at).update(self.at.clone(), |count| count - 1);
        #[cfg(target_os = "linux")]
        self.buffer.trim(&mut state);
    }
}

impl fmt::Debug for View {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:?}{:?}@{:p}", self.cell_type().element, self.at, self.buffer)
    }
}
