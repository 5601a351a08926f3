//! A page of cells, and the pool that saves short tasks from allocating one.

use crate::budget::{self, Charge, Exhausted};
use crate::piece::{Piece, PieceId};
use std::cell::RefCell;
use std::ops::Deref;
use std::sync::OnceLock;
use std::{fmt, io};
use triomphe::Arc;
use xvm_bytecode::{Tag, Value};

pub const PAGE_CELLS: usize = 1024;

/// The tag of a cell that is not the page's to give: it lies in an extent, waits for a fork's result,
/// or is held by running code as a variable.
pub const RESERVED: u8 = 0xFF;

/// Consecutive cells of a disk, with their types and their values in separate arrays.
///
/// Each tag is a [`Tag`] or [`RESERVED`]. The bits of an empty cell mean nothing.
#[repr(C, align(64))]
pub struct Page {
    pub tags: [u8; PAGE_CELLS],
    pub bits: [u64; PAGE_CELLS],
}

impl Page {
    /// Empty if the cell is reserved.
    #[inline(always)]
    pub fn value(&self, cell: usize) -> Value {
        decode(self.tags[cell], self.bits[cell])
    }
}

/// The value of a cell that is not reserved.
#[inline(always)]
pub fn decode(tag: u8, bits: u64) -> Value {
    match Tag::from_byte(tag) {
        None | Some(Tag::Empty) => Value::EMPTY,
        Some(tag) => Value { tag, bits },
    }
}

/// A page that is only written while it has one owner.
#[derive(Clone)]
pub struct SharedPage(Storage);

#[derive(Clone)]
enum Storage {
    Here(Arc<Booked>),
    /// Looking at its cells fetches them. It never counts as having one owner.
    Remote(std::sync::Arc<RemotePage>),
}

struct Booked {
    /// The piece that the page was last stored as, until it is written to.
    name: OnceLock<PieceId>,
    page: Page,
}

/// With the count of owners and the allocator's padding.
const BOOKED_BYTES: usize = size_of::<Booked>() + 2 * align_of::<Page>();

impl Drop for Booked {
    fn drop(&mut self) {
        budget::release(BOOKED_BYTES);
    }
}

/// A list of stored pages or chunks that can be fetched by their position.
pub trait PageOrigin: Send + Sync {
    fn id(&self, position: usize) -> PieceId;
    fn piece(&self, position: usize) -> io::Result<Piece>;
    /// Blocks until the page is here. One that cannot be had is empty.
    fn fetch(&self, position: usize) -> SharedPage;
    /// Likewise for a chunk of a buffer. Says whether it could be had.
    fn fetch_items(&self, position: usize, items: &mut [u8]) -> bool;
}

/// A page whose cells are fetched when they are first looked at.
pub struct RemotePage {
    origin: std::sync::Arc<dyn PageOrigin>,
    position: usize,
    cells: OnceLock<SharedPage>,
    _charge: Charge,
}

impl RemotePage {
    pub fn new(origin: std::sync::Arc<dyn PageOrigin>, position: usize, charge: Charge) -> Self {
        RemotePage { origin, position, cells: OnceLock::new(), _charge: charge }
    }

    pub fn id(&self) -> PieceId {
        self.origin.id(self.position)
    }

    pub fn piece(&self) -> io::Result<Piece> {
        self.origin.piece(self.position)
    }

    #[inline(never)]
    fn cells(&self) -> &Page {
        self.cells.get_or_init(|| self.origin.fetch(self.position))
    }
}

const POOL_PAGES: usize = 32;

thread_local! {
    /// Pages with one owner and any content. They stay booked.
    static POOL: RefCell<Vec<SharedPage>> = const { RefCell::new(Vec::new()) };
}

fn empty_pool() {
    POOL.take();
}

impl SharedPage {
    /// A page whose tags `init` must all set.
    #[inline]
    pub fn new(init: impl FnOnce(&mut Page)) -> Result<SharedPage, Exhausted> {
        let mut page = POOL.with_borrow_mut(Vec::pop).map_or_else(SharedPage::allocate, Ok)?;
        init(page.get_mut().expect("a new page has one owner"));
        Ok(page)
    }

    #[inline(never)]
    fn allocate() -> Result<SharedPage, Exhausted> {
        budget::check_room(BOOKED_BYTES)?;
        Ok(SharedPage::empty())
    }

    /// It is booked even past the limit.
    pub fn empty() -> SharedPage {
        budget::charge(BOOKED_BYTES);
        let page = Page { tags: [0; PAGE_CELLS], bits: [0; PAGE_CELLS] };
        SharedPage(Storage::Here(Arc::new(Booked { name: OnceLock::new(), page })))
    }

    pub fn remote(page: std::sync::Arc<RemotePage>) -> SharedPage {
        SharedPage(Storage::Remote(page))
    }

    #[inline]
    pub fn as_remote(&self) -> Option<&RemotePage> {
        match &self.0 {
            Storage::Here(_) => None,
            Storage::Remote(remote) => Some(remote),
        }
    }

    /// Whether its cells can be looked at without a fetch.
    pub fn is_here(&self) -> bool {
        self.as_remote().is_none_or(|remote| remote.cells.get().is_some())
    }

    #[inline]
    pub fn is_unique(&self) -> bool {
        matches!(&self.0, Storage::Here(booked) if booked.is_unique())
    }

    #[inline]
    pub fn get_mut(&mut self) -> Option<&mut Page> {
        let Storage::Here(booked) = &mut self.0 else { return None };
        let booked = Arc::get_mut(booked)?;
        booked.name.take();
        Some(&mut booked.page)
    }

    /// The piece that holds the same cells, if that is known.
    pub fn name(&self) -> Option<PieceId> {
        match &self.0 {
            Storage::Here(booked) => booked.name.get().copied(),
            Storage::Remote(remote) => Some(remote.id()),
        }
    }

    pub fn set_name(&self, name: PieceId) {
        if let Storage::Here(booked) = &self.0 {
            booked.name.get_or_init(|| name);
        }
    }

    /// Equal for the owners of one page.
    pub fn identity(&self) -> usize {
        match &self.0 {
            Storage::Here(booked) => Arc::as_ptr(booked).addr(),
            Storage::Remote(remote) => std::sync::Arc::as_ptr(remote).addr(),
        }
    }

    /// Drops the page, into the pool if this is its last owner.
    #[inline]
    pub fn recycle(self) {
        if self.is_unique() {
            POOL.with_borrow_mut(|pool| {
                if pool.capacity() == 0 {
                    budget::before_next_switch(empty_pool);
                }
                if pool.len() < POOL_PAGES {
                    pool.push(self);
                }
            });
        }
    }
}

impl Deref for SharedPage {
    type Target = Page;

    #[inline]
    fn deref(&self) -> &Page {
        match &self.0 {
            Storage::Here(booked) => &booked.page,
            Storage::Remote(remote) => remote.cells(),
        }
    }
}

impl fmt::Debug for SharedPage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Page@{:#x}", self.identity())
    }
}
