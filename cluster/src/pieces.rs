//! The large parts of a job's images, each a message in the hub that is named by its hash.

use crate::protocol::{Image, JobId, Key, Revision, Shelf, Stream, UnitId};
use crate::store::Store;
use crate::unit::{Archive, Records};
use bytes::Bytes;
use foldhash::{HashMap, HashSet};
use futures_util::future::join_all;
use std::cell::RefCell;
use std::collections::VecDeque;
use std::io;
use std::sync::{Arc, Mutex};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use xvm_bytecode::Program;
use xvm_machine::state::{
    Compression, DecodeError, Decoder, Encoder, Piece, PieceId, Sink, Source,
};
use xvm_runtime::scheduling::lock;

/// How many pieces are on their way at a time.
const WINDOW: usize = 128;

/// One job's part of the hub, for threads that may block.
#[derive(Clone)]
pub struct HubArchive {
    store: Store,
    job: JobId,
    runtime: Handle,
    is_closed: CancellationToken,
    /// The pieces that the job's shelf is known to have.
    shared: Arc<Mutex<HashSet<PieceId>>>,
}

impl HubArchive {
    /// To be called within the runtime that drives the connection.
    pub fn new(store: Store, job: JobId, is_closed: CancellationToken) -> HubArchive {
        HubArchive { store, job, runtime: Handle::current(), is_closed, shared: Arc::default() }
    }

    /// Fails only if the job is closed meanwhile.
    pub fn wait<T>(&self, future: impl Future<Output = T>) -> io::Result<T> {
        let answer = self.runtime.block_on(self.is_closed.run_until_cancelled(future));
        answer.ok_or_else(|| io::Error::other("the job is over"))
    }

    pub fn store(&self) -> &Store {
        &self.store
    }

    async fn download(&self, id: PieceId, shelf: Shelf) -> Option<Bytes> {
        let on_job_shelf = subject(self.job, Shelf::Job, id);
        if shelf != Shelf::Job {
            let on_own_shelf = subject(self.job, shelf, id);
            if let Some(bytes) = self.store.fetch_shared(&on_own_shelf).await {
                return Some(bytes);
            }
        }
        let bytes = self.store.fetch_shared(&on_job_shelf).await?;
        lock(&self.shared).insert(id);
        Some(bytes)
    }
}

/// Removes a shelf's pieces.
pub async fn discard(store: &Store, job: JobId, shelf: Shelf) {
    store.purge(Stream::Work, &subject(job, shelf, "*")).await;
}

fn subject(job: JobId, shelf: Shelf, piece: impl std::fmt::Display) -> String {
    match shelf {
        Shelf::Job => Stream::Work.subject(job, format_args!("piece.job.{piece}")),
        Shelf::Own(owner) => Stream::Work.subject(job, format_args!("piece.{owner:x}.{piece}")),
    }
}

impl Archive for HubArchive {
    fn seal(&mut self, encoder: Encoder, shelf: Shelf) -> io::Result<Image> {
        let mut upload =
            Upload { archive: self, shelf, waiting: Vec::new(), put: HashSet::default() };
        let record = encoder.seal(&mut upload, Compression::Auto)?.into();
        upload.flush()?;
        let shelf = if upload.put.is_empty() { Shelf::Job } else { shelf };
        Ok(Image { record, shelf })
    }

    fn open<'p>(
        &mut self,
        image: &Image,
        program: &'p Program,
    ) -> Result<Decoder<'p>, DecodeError> {
        let (expected, arrived) = Default::default();
        let download = Download { archive: self, shelf: image.shelf, expected, arrived };
        Decoder::open(&image.record, program, &download)
    }

    fn split_off(&mut self, unit: UnitId, revision: Revision) -> io::Result<Vec<Bytes>> {
        let filter = Key::units_of(self.job, unit);
        let records = self.wait(self.store.list(Stream::Work, &filter, revision))?;
        Ok(records.into_iter().map(|record| record.bytes).collect())
    }
}

impl Records for HubArchive {
    fn read(&mut self, key: Key) -> io::Result<Option<(Revision, Bytes)>> {
        let record = self.wait(self.store.read_key(self.job, key))?;
        Ok(record.map(|record| (record.revision, record.bytes)))
    }
}

struct Upload<'a> {
    archive: &'a HubArchive,
    shelf: Shelf,
    waiting: Vec<(PieceId, Piece)>,
    put: HashSet<PieceId>,
}

impl Upload<'_> {
    fn flush(&mut self) -> io::Result<()> {
        if self.waiting.is_empty() {
            return Ok(());
        }
        let HubArchive { store, job, shared, .. } = self.archive;
        self.archive.wait(join_all(self.waiting.iter().map(async |(id, piece)| {
            store.overwrite(&subject(*job, self.shelf, id), piece.bytes().clone()).await;
        })))?;
        let stored = self.waiting.drain(..).map(|(id, _)| id);
        if self.shelf == Shelf::Job {
            lock(shared).extend(stored);
        }
        Ok(())
    }
}

impl Sink for Upload<'_> {
    fn has(&mut self, id: PieceId) -> bool {
        self.put.contains(&id) || lock(&self.archive.shared).contains(&id)
    }

    fn put(&mut self, id: PieceId, piece: Piece) -> io::Result<()> {
        self.put.insert(id);
        self.waiting.push((id, piece));
        if self.waiting.len() < WINDOW { Ok(()) } else { self.flush() }
    }
}

struct Download<'a> {
    archive: &'a HubArchive,
    shelf: Shelf,
    expected: RefCell<VecDeque<PieceId>>,
    arrived: RefCell<HashMap<PieceId, Option<Bytes>>>,
}

impl Source for Download<'_> {
    fn get(&self, id: PieceId) -> io::Result<Piece> {
        let (mut expected, mut arrived) = (self.expected.borrow_mut(), self.arrived.borrow_mut());
        if !arrived.contains_key(&id) {
            let ahead = expected.len().min(WINDOW);
            let ids: HashSet<PieceId> = expected.drain(..ahead).chain([id]).collect();
            let downloads =
                ids.into_iter().map(async |id| (id, self.archive.download(id, self.shelf).await));
            *arrived = self.archive.wait(join_all(downloads))?.into_iter().collect();
        }
        let bytes = arrived[&id].clone().ok_or_else(|| id.not_found())?;
        Piece::from_bytes(bytes).map_err(|error| io::Error::new(io::ErrorKind::InvalidData, error))
    }

    fn expect(&self, ids: &[PieceId]) {
        self.expected.replace(ids.iter().copied().collect());
    }
}
