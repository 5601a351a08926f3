//! Pages that are fetched when they are first touched.

use super::{DecodeError, Piece, PieceId, Source, StoredPage, cells};
use crate::Page;
use crate::budget::{self, Charge};
use crate::disk::SharedPage;
use foldhash::HashMap;
use std::io;
use std::sync::atomic::{AtomicU8, Ordering::Relaxed};
use std::sync::{Arc, Mutex, OnceLock, PoisonError, Weak};
use xvm_bytecode::Program;

/// The most pages that are read ahead of a task.
const MAX_AHEAD: usize = 512;

/// Fewer pages in a record than this are no sign of a scan: a short range can span them.
const MIN_STREAK: usize = 3;

/// A page that is not here yet, with its entry among the known ones and its share of a [`RecordPages`].
const REMOTE_BYTES: usize = size_of::<RemotePage>() + 4 * size_of::<PieceId>() + 32;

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

    fn pages(&self, ids: &[PieceId], _: &Program) -> Result<Vec<StoredPage>, DecodeError> {
        budget::check_room(ids.len() * REMOTE_BYTES)?;
        let states = ids.iter().map(|_| AtomicU8::new(UNASKED)).collect();
        let record = Arc::new(RecordPages { store: self.0.clone(), ids: ids.into(), states });
        let mut known = self.0.known.lock().unwrap_or_else(PoisonError::into_inner);
        // Pages that are gone make room before the table grows.
        if known.len() + ids.len() > known.capacity() {
            known.retain(|_, page| page.strong_count() > 0);
            let alive = known.len();
            known.reserve(alive + ids.len());
        }
        let page = |(position, &id)| {
            let entry = known.entry(id).or_default();
            let page = entry.upgrade().unwrap_or_else(|| {
                let (record, cells, _charge) =
                    (record.clone(), OnceLock::new(), Charge::new(REMOTE_BYTES));
                Arc::new(RemotePage { record, position, cells, _charge })
            });
            *entry = Arc::downgrade(&page);
            StoredPage(SharedPage::remote(page))
        };
        Ok(ids.iter().enumerate().map(page).collect())
    }
}

pub struct RemotePage {
    record: Arc<RecordPages>,
    position: usize,
    cells: OnceLock<SharedPage>,
    _charge: Charge,
}

impl RemotePage {
    pub fn id(&self) -> PieceId {
        self.record.ids[self.position]
    }

    pub fn piece(&self) -> io::Result<Piece> {
        self.record.store.source.get(self.id())
    }

    #[inline(never)]
    pub fn cells(&self) -> &Page {
        self.cells.get_or_init(|| {
            self.record.touch(self.position);
            self.fetch().unwrap_or_else(|error| {
                self.record.store.failure.get_or_init(|| error);
                SharedPage::empty()
            })
        })
    }

    /// If the page overdraws the budget, the task's next check says so.
    fn fetch(&self) -> Result<SharedPage, DecodeError> {
        let (piece, mut buffer) = (self.piece().map_err(DecodeError::Missing)?, Vec::new());
        let content = piece.unpack(self.id(), &mut buffer)?;
        let mut page = SharedPage::empty();
        let Page { tags, bits } = page.get_mut().expect("a new page has one owner");
        cells::read(content, tags, bits, self.record.store.strings).map(|()| page)
    }
}

const UNASKED: u8 = 0;
const ASKED: u8 = 1;
const TOUCHED: u8 = 2;

/// The pages of one record, which lists those of each range in the order of their addresses.
struct RecordPages {
    store: Arc<RemoteStore>,
    ids: Box<[PieceId]>,
    states: Box<[AtomicU8]>,
}

impl RecordPages {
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
