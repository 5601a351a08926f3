//! Sealing an image: what the hub lacks of it is sent while the rest is still being hashed.

use super::bundle::{self, Bundle, WINDOW};
use super::cache::CachedBundle;
use super::{PieceStore, subject};
use bytes::Bytes;
use foldhash::HashSet;
use std::collections::BTreeMap;
use std::io;
use std::sync::{Arc, MutexGuard};
use tokio::task::JoinSet;
use xvm_cluster_core::protocol::{Image, Retention};
use xvm_machine::lock;
use xvm_machine::state::{self, Compression, Encoder, Piece, PieceId, Sink};

/// The image's record is the length of its directory's record, that, and the record of its state.
pub fn seal(
    pieces: &PieceStore,
    encoder: Encoder,
    retention: Retention,
    compression: Compression,
) -> io::Result<Image> {
    let mut upload = Upload::new(pieces, retention, bundle::full_bytes(encoder.cell_bytes()));
    let draft = encoder.store_pages(&mut upload, compression)?;
    upload.send_open()?;
    let state = draft.seal(&mut Unlisted(&mut upload), compression)?;
    let mut directory = Vec::new();
    if !upload.needed.is_empty() {
        let listed = upload.needed.values().fold(Vec::new(), |list, bundle| bundle.add_to(list));
        directory = state::encode_bytes(listed, &mut Unlisted(&mut upload), compression)?;
    }
    let retention = if upload.sent.is_empty() { Retention::Job } else { retention };
    upload.finish()?;
    let length = postcard::to_stdvec(&directory.len()).expect("a number is encoded");
    Ok(Image { record: [length, directory, state].concat().into(), retention })
}

struct Upload<'a> {
    pieces: &'a PieceStore,
    retention: Retention,
    /// The pages that have been put, and the other pieces that have been asked for.
    put: HashSet<PieceId>,
    unlisted: HashSet<PieceId>,
    /// The bundle that is being filled.
    open: (Vec<PieceId>, Vec<Bytes>),
    full_bytes: usize,
    /// By name, so that equal images have equal directories, and share those pieces too.
    needed: BTreeMap<PieceId, Arc<Bundle>>,
    sent: Vec<Arc<Bundle>>,
    sending: JoinSet<()>,
    large_upload: Option<MutexGuard<'a, ()>>,
}

impl<'a> Upload<'a> {
    fn new(pieces: &'a PieceStore, retention: Retention, full_bytes: usize) -> Upload<'a> {
        let (put, unlisted, open, needed, sent, sending, large_upload) = Default::default();
        Upload {
            pieces,
            retention,
            put,
            unlisted,
            open,
            full_bytes,
            needed,
            sent,
            sending,
            large_upload,
        }
    }

    fn send_open(&mut self) -> io::Result<()> {
        let (ids, pieces) = std::mem::take(&mut self.open);
        if !ids.is_empty() {
            let bundle = self.send(ids, pieces.concat().into())?;
            self.needed.insert(bundle.name, bundle);
        }
        Ok(())
    }

    fn send(&mut self, ids: Vec<PieceId>, message: Bytes) -> io::Result<Arc<Bundle>> {
        let PieceStore { store, job, runtime, cache, .. } = self.pieces;
        let bundle = Arc::new(Bundle::new(ids, self.retention != Retention::Job));
        if !bundle.is_own {
            let pieces = bundle.split(message.clone()).map_err(io::Error::other)?.into();
            cache.insert(bundle.name, CachedBundle { pieces, job: *job });
        }
        self.wait_until_sending(WINDOW - 1)?;
        let (store, subject) = (store.clone(), subject(*job, self.retention, bundle.name));
        self.sending.spawn_on(async move { store.overwrite(&subject, message).await }, runtime);
        self.sent.push(bundle.clone());
        Ok(bundle)
    }

    fn wait_until_sending(&mut self, at_most: usize) -> io::Result<()> {
        while self.sending.len() > at_most {
            self.pieces.wait(self.sending.join_next())?.transpose()?;
        }
        Ok(())
    }

    /// Other images may rely on a bundle only once the hub has it.
    fn finish(mut self) -> io::Result<()> {
        self.wait_until_sending(0)?;
        self.sent.iter().filter(|bundle| !bundle.is_own).for_each(|it| self.pieces.learn(it));
        Ok(())
    }
}

impl Sink for Upload<'_> {
    fn has(&mut self, id: PieceId) -> bool {
        self.put.contains(&id)
            || self
                .pieces
                .locate(id)
                .map(|bundle| self.needed.insert(bundle.name, bundle))
                .is_some()
    }

    fn put(&mut self, id: PieceId, piece: Piece) -> io::Result<()> {
        self.put.insert(id);
        let (ids, pieces) = &mut self.open;
        ids.push(id);
        pieces.push(piece.bytes().clone());
        let bytes: usize = pieces.iter().map(Bytes::len).sum();
        if bytes < self.full_bytes && ids.len() < bundle::MAX_PIECES {
            return Ok(());
        }
        // Two threads that send the same large array at once would both send all of it.
        if self.retention == Retention::Job && self.large_upload.is_none() {
            self.large_upload = Some(lock(&self.pieces.large_upload));
        }
        self.send_open()
    }
}

/// For the pieces that are no pages. Each is a bundle of its own with the image's retention, and is left out
/// of the directory, which would otherwise differ between tasks that clone the same pages.
struct Unlisted<'u, 'a>(&'u mut Upload<'a>);

impl Sink for Unlisted<'_, '_> {
    fn has(&mut self, id: PieceId) -> bool {
        let Upload { pieces, retention, unlisted, .. } = self.0;
        let is_known = || pieces.locate(id).is_some_and(|bundle| bundle.name == id);
        !unlisted.insert(id) || (*retention == Retention::Job && is_known())
    }

    fn put(&mut self, id: PieceId, piece: Piece) -> io::Result<()> {
        self.0.send(vec![id], piece.bytes().clone()).map(drop)
    }
}
