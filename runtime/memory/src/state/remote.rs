//! Pages and chunks of buffers that are fetched when they are first touched.

use super::{DecodeError, Piece, PieceId, Source, cells, require};
use crate::budget::{self, Charge};
use crate::dense::{View, WeakBuffer};
use crate::page::{PageOrigin, RemotePage, SharedPage};
use crate::{Page, lock};
use foldhash::HashMap;
use std::io;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use xvm_bytecode::Program;

/// The most pages that are read ahead of a task.
const MAX_AHEAD: usize = 512;

/// Fewer pages in a row than this are no sign of a scan: a short range can span them.
const MIN_STREAK: usize = 3;

/// A page that is not here yet, with its entry among the known ones and its share of a [`RecordPages`].
const REMOTE_BYTES: usize = size_of::<RemotePage>() + 3 * size_of::<PieceId>() + 32;

/// A [`Source`] for one job that gives its pages at once, and fetches each when a task first looks at
/// its cells. That blocks the task's thread. Tasks that have the same page share it.
///
/// Looking at cells cannot fail, so a page that cannot be had reads as empty. From then on there is a
/// [failure](RemotePages::failure), and nothing that the job's tasks have done here may be used.
#[derive(Clone)]
pub struct RemotePages(Arc<RemoteStore>);

struct RemoteStore {
    source: Box<dyn Source + Send + Sync>,
    /// How many the job's program has.
    strings: usize,
    known: Mutex<HashMap<PieceId, Weak<RemotePage>>>,
    /// By the hash of their entries in a table.
    buffers: Mutex<HashMap<PieceId, WeakBuffer>>,
    failure: OnceLock<DecodeError>,
}

impl RemotePages {
    /// `source` must have each piece for as long as the job runs.
    pub fn new(source: impl Source + Send + Sync + 'static, program: &Program) -> RemotePages {
        let (source, strings) = (Box::new(source), program.strings.len());
        RemotePages(Arc::new(RemoteStore {
            source,
            strings,
            known: Mutex::default(),
            buffers: Mutex::default(),
            failure: OnceLock::new(),
        }))
    }

    /// Why a page that was touched could not be had.
    pub fn failure(&self) -> Option<&DecodeError> {
        self.0.failure.get()
    }
}

impl Source for RemotePages {
    fn get(&self, id: PieceId) -> io::Result<Piece> {
        self.0.source.get(id)
    }

    fn expect(&self, ids: &[PieceId]) {
        self.0.source.expect(ids);
    }

    fn defers(&self, _: PieceId) -> Option<&RemotePages> {
        Some(self)
    }
}

impl RemotePages {
    /// What fetches these pieces by their positions.
    pub(super) fn origin(&self, ids: &[PieceId]) -> Arc<dyn PageOrigin> {
        let states = ids.iter().map(|_| AtomicU8::new(UNASKED)).collect();
        let _charge = Charge::new(ids.len() * (size_of::<PieceId>() + 1));
        Arc::new(RecordPages { store: self.0.clone(), ids: ids.into(), states, _charge })
    }

    /// The buffer that `key` stands for, if a task still has it as it came, or else a new one.
    pub(super) fn buffer(
        &self,
        key: PieceId,
        make: impl FnOnce() -> Result<View, DecodeError>,
    ) -> Result<View, DecodeError> {
        if let Some(view) = lock(&self.0.buffers).get(&key).and_then(WeakBuffer::upgrade) {
            return Ok(view);
        }
        let (view, mut known) = (make()?, lock(&self.0.buffers));
        if known.len() == known.capacity() {
            known.retain(|_, buffer| !buffer.is_gone());
            let alive = known.len();
            known.reserve(alive);
        }
        known.insert(key, view.downgrade());
        Ok(view)
    }

    pub(super) fn pages(&self, ids: &[PieceId]) -> Result<Vec<SharedPage>, DecodeError> {
        budget::check_room(ids.len() * REMOTE_BYTES)?;
        let (record, mut known) = (self.origin(ids), lock(&self.0.known));
        // Pages that are gone make room before the table grows.
        if known.len() + ids.len() > known.capacity() {
            known.retain(|_, page| page.strong_count() > 0);
            let alive = known.len();
            known.reserve(alive + ids.len());
        }
        let page = |(position, &id)| {
            let entry = known.entry(id).or_default();
            let page = entry.upgrade().unwrap_or_else(|| {
                Arc::new(RemotePage::new(record.clone(), position, Charge::new(REMOTE_BYTES)))
            });
            *entry = Arc::downgrade(&page);
            SharedPage::remote(page)
        };
        Ok(ids.iter().enumerate().map(page).collect())
    }
}

const UNASKED: u8 = 0;
const ASKED: u8 = 1;
const TOUCHED: u8 = 2;

/// The pages of one record, or the chunks of one buffer, in the order of their addresses.
struct RecordPages {
    store: Arc<RemoteStore>,
    ids: Box<[PieceId]>,
    states: Box<[AtomicU8]>,
    _charge: Charge,
}

impl PageOrigin for RecordPages {
    fn id(&self, position: usize) -> PieceId {
        self.ids[position]
    }

    fn piece(&self, position: usize) -> io::Result<Piece> {
        self.store.source.get(self.ids[position])
    }

    fn fetch(&self, position: usize) -> SharedPage {
        self.touch(position);
        self.try_fetch(position).unwrap_or_else(|error| {
            self.store.failure.get_or_init(|| error);
            SharedPage::empty()
        })
    }

    fn fetch_items(&self, position: usize, items: &mut [u8]) -> bool {
        self.touch(position);
        let fetched = self.with_content(position, |content| {
            require(content.len() == items.len(), "a chunk has the wrong size")?;
            items.copy_from_slice(content);
            Ok(())
        });
        fetched.map_err(|error| self.store.failure.get_or_init(|| error)).is_ok()
    }
}

impl RecordPages {
    /// If the page overdraws the budget, the task's next check says so.
    fn try_fetch(&self, position: usize) -> Result<SharedPage, DecodeError> {
        let mut page = SharedPage::empty();
        let Page { tags, bits } = page.get_mut().expect("a new page has one owner");
        self.with_content(position, |content| {
            cells::read(content, tags, bits, self.store.strings)
        })?;
        Ok(page)
    }

    fn with_content(
        &self,
        position: usize,
        take: impl FnOnce(&[u8]) -> Result<(), DecodeError>,
    ) -> Result<(), DecodeError> {
        let piece = self.piece(position).map_err(DecodeError::Missing)?;
        take(piece.unpack(self.ids[position], &mut Vec::new())?)
    }

    /// Reads ahead in each direction in which pages are being touched one after another.
    fn touch(&self, position: usize) {
        self.states[position].store(TOUCHED, Relaxed);
        let (below, above) = ((0..position).rev(), position + 1..self.ids.len());
        self.read_ahead(below.clone(), above.clone());
        self.read_ahead(above, below);
    }

    /// It goes half as far as the scan has come, so at most a third of what it asks for is wasted.
    fn read_ahead(&self, behind: impl Iterator<Item = usize>, ahead: impl Iterator<Item = usize>) {
        let is = |state| move |at: &usize| self.states[*at].load(Relaxed) == state;
        let streak = behind.take(2 * MAX_AHEAD).take_while(is(TOUCHED)).count();
        if streak < MIN_STREAK {
            return;
        }
        let mut unasked =
            ahead.take(streak / 2).enumerate().filter(|(_, at)| is(UNASKED)(at)).peekable();
        // Asking once half of what was asked for is used up makes few, large requests.
        if unasked.peek().is_some_and(|&(distance, _)| distance <= streak / 4) {
            let ask = |(_, at): (usize, usize)| {
                self.states[at].fetch_max(ASKED, Relaxed);
                self.ids[at]
            };
            self.store.source.expect(&unasked.map(ask).collect::<Vec<_>>());
        }
    }
}
