//! The large parts of a job's images. They lie in the hub in bundles, each a message that is named by
//! its content, and each is sent once and fetched only by the nodes that need it.

mod bundle;
mod cache;
mod download;
mod upload;

pub use cache::PieceCache;

use crate::store::Store;
use bundle::Bundle;
use bytes::Bytes;
use download::Download;
use foldhash::HashMap;
use std::io;
use std::sync::{Arc, Mutex, OnceLock};
use tokio::runtime::Handle;
use tokio_util::sync::CancellationToken;
use xvm_bytecode::Program;
use xvm_cluster_core::group::{Archive, Records};
use xvm_cluster_core::protocol::{GroupId, Image, JobId, Key, Retention, Revision, Stream};
use xvm_machine::budget;
use xvm_machine::lock;
use xvm_machine::state::{Compression, DecodeError, Decoder, Encoder, PieceId, RemotePages};

/// A known piece's place in a table that is half full, and in its bundle.
const KNOWN_BYTES: usize = 128;

/// A thread that has waited this long for the hub, perhaps for room, lets other jobs run.
const LONG_WAIT: std::time::Duration = std::time::Duration::from_millis(200);

/// One job's part of the hub, for threads that may block.
#[derive(Clone)]
pub struct HubArchive {
    pieces: Arc<PieceStore>,
    /// Made by the first image that is opened.
    remote: Arc<OnceLock<RemotePages>>,
    pub compression: Compression,
}

struct PieceStore {
    store: Store,
    job: JobId,
    runtime: Handle,
    is_closed: CancellationToken,
    cache: Arc<PieceCache>,
    /// The pieces that the hub is known to keep for the job, each with its bundle.
    known: Mutex<HashMap<PieceId, Arc<Bundle>>>,
    large_upload: Mutex<()>,
}

impl HubArchive {
    /// With no cache. To be called within the runtime that drives the connection.
    pub fn new(store: Store, job: JobId, is_closed: CancellationToken) -> HubArchive {
        HubArchive::with_cache(store, job, is_closed, PieceCache::new(0))
    }

    pub fn with_cache(
        store: Store,
        job: JobId,
        is_closed: CancellationToken,
        cache: Arc<PieceCache>,
    ) -> HubArchive {
        let (runtime, (known, large_upload)) = (Handle::current(), Default::default());
        let pieces =
            Arc::new(PieceStore { store, job, runtime, is_closed, cache, known, large_upload });
        HubArchive { pieces, remote: Arc::default(), compression: Compression::default() }
    }

    /// Fails only if the job is closed meanwhile.
    pub fn wait<T>(&self, future: impl Future<Output = T>) -> io::Result<T> {
        self.pieces.wait(future)
    }

    pub fn store(&self) -> &Store {
        &self.pieces.store
    }

    /// Why a page that a task touched could not be had. Nothing that the job's tasks have done on this
    /// node may leave it after that.
    pub fn page_failure(&self) -> Option<&DecodeError> {
        self.remote.get()?.failure()
    }
}

impl PieceStore {
    fn wait<T>(&self, future: impl Future<Output = T>) -> io::Result<T> {
        let answer = self.runtime.block_on(async {
            let mut answer = std::pin::pin!(self.is_closed.run_until_cancelled(future));
            match tokio::time::timeout(LONG_WAIT, &mut answer).await {
                Ok(answer) => answer,
                Err(_) => {
                    crate::thread_limit::end_time_slice();
                    answer.await
                }
            }
        });
        answer.ok_or_else(|| io::Error::other("the job is over"))
    }

    fn locate(&self, id: PieceId) -> Option<Arc<Bundle>> {
        lock(&self.known).get(&id).cloned()
    }

    /// Notes that the hub keeps `bundle` for the job. That stays booked until the job ends.
    fn learn(&self, bundle: &Arc<Bundle>) {
        let mut known = lock(&self.known);
        let before = known.len();
        bundle.ids.iter().for_each(|&id| _ = known.entry(id).or_insert_with(|| bundle.clone()));
        budget::charge((known.len() - before) * KNOWN_BYTES);
    }
}

/// Removes the pieces of one checkpoint or segment.
pub async fn discard(store: &Store, job: JobId, retention: Retention) {
    store.purge(Stream::Work, &subject(job, retention, "*")).await;
}

fn subject(job: JobId, retention: Retention, piece: impl std::fmt::Display) -> String {
    match retention {
        Retention::Job => Stream::Work.subject(job, format_args!("piece.job.{piece}")),
        Retention::Own(owner) => Stream::Work.subject(job, format_args!("piece.{owner:x}.{piece}")),
    }
}

impl Archive for HubArchive {
    fn seal(&mut self, encoder: Encoder, retention: Retention) -> io::Result<Image> {
        upload::seal(&self.pieces, encoder, retention, self.compression)
    }

    fn open<'p>(
        &mut self,
        image: &Image,
        program: &'p Program,
    ) -> Result<Decoder<'p>, DecodeError> {
        let start = || RemotePages::new(Download::of_job(&self.pieces), program);
        download::open(&self.pieces, self.remote.get_or_init(start), image, program)
    }

    fn split_off(&mut self, group: GroupId, revision: Revision) -> io::Result<Vec<Bytes>> {
        let filter = Key::groups_of(self.pieces.job, group);
        let records = self.wait(self.store().list(Stream::Work, &filter, revision))?;
        Ok(records.into_iter().map(|record| record.bytes).collect())
    }
}

impl Records for HubArchive {
    fn read(&mut self, key: Key) -> io::Result<Option<(Revision, Bytes)>> {
        let record = self.wait(self.store().read_key(self.pieces.job, key))?;
        Ok(record.map(|record| (record.revision, record.bytes)))
    }
}
