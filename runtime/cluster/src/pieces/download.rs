//! Opening an image. Its pages that the hub keeps for the whole job are fetched when a task touches them.
//! Those that belong to the image alone are fetched at once, since they may be removed while the task runs.

use super::bundle::{Bundle, WINDOW};
use super::cache::CachedBundle;
use super::{PieceStore, subject};
use bytes::Bytes;
use foldhash::HashMap;
use futures_util::{StreamExt, stream};
use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use xvm_bytecode::Program;
use xvm_cluster_core::protocol::{Image, Retention};
use xvm_machine::budget;
use xvm_machine::state::{
    self, DecodeError, Decoder, Piece, PieceId, RemotePages, Source, require,
};

pub fn open<'p>(
    pieces: &Arc<PieceStore>,
    remote: &RemotePages,
    image: &Image,
    program: &'p Program,
) -> Result<Decoder<'p>, DecodeError> {
    let (directory, state): (&[u8], _) = postcard::take_from_bytes(&image.record)?;
    let mut download = Download { retention: image.retention, ..Download::of_job(pieces) };
    let unlisted = RefCell::default();
    if !directory.is_empty() {
        let opening = Opening { download: &download, remote, unlisted: &unlisted };
        let directory = state::decode_bytes(directory, &opening)?;
        let mut rest = &directory[..];
        while !rest.is_empty() {
            let bundle = Arc::new(Bundle::take_from(&mut rest)?);
            if bundle.is_own {
                require(image.retention != Retention::Job, "a bundle has no owner")?;
                download.own.extend(bundle.ids.iter().map(|&id| (id, bundle.clone())));
            } else {
                pieces.learn(&bundle);
                budget::check()?;
            }
        }
    }
    let opening = Opening { download: &download, remote, unlisted: &unlisted };
    let opened = Decoder::open(state, program, &opening);
    let own = download.own.values().map(|bundle| bundle.name).chain(unlisted.into_inner());
    own.for_each(|name| pieces.cache.remove(name));
    opened
}

/// Fetches the job's pages, and those that belong to one image.
pub struct Download {
    pieces: Arc<PieceStore>,
    retention: Retention,
    own: HashMap<PieceId, Arc<Bundle>>,
}

impl Download {
    pub fn of_job(pieces: &Arc<PieceStore>) -> Download {
        Download { pieces: pieces.clone(), retention: Retention::Job, own: HashMap::default() }
    }

    fn locate(&self, id: PieceId) -> Option<Arc<Bundle>> {
        self.own.get(&id).cloned().or_else(|| self.pieces.locate(id))
    }

    fn take_out(&self, id: PieceId, bundle: &Bundle) -> io::Result<Piece> {
        let (pieces, retention) = (&*self.pieces, self.retention);
        let position = bundle.ids.iter().position(|&member| member == id);
        let piece_of = |held: CachedBundle| held.pieces.get(position?).cloned();
        let held = match pieces.cache.get(bundle.name) {
            Some(held) => held,
            None => pieces.wait(pieces.cached(bundle, retention))??,
        };
        // What another job has left under this name must not be able to fail this one.
        let is_ours = held.job == pieces.job;
        match piece_of(held).filter(|piece| is_ours || piece.unpack(id, &mut Vec::new()).is_ok()) {
            Some(piece) => Ok(piece),
            None => {
                let held = pieces.wait(pieces.fetch(bundle, retention))??;
                pieces.cache.insert(bundle.name, held.clone());
                piece_of(held).ok_or_else(|| id.not_found())
            }
        }
    }

    fn read_ahead(&self, mut bundles: Vec<Arc<Bundle>>) {
        bundles.dedup_by_key(|bundle| bundle.name);
        bundles.retain(|bundle| self.pieces.cache.get(bundle.name).is_none());
        if bundles.is_empty() {
            return;
        }
        let (pieces, retention) = (self.pieces.clone(), self.retention);
        // A failure shows when the piece is wanted.
        let fetches = stream::iter(bundles).for_each_concurrent(WINDOW, move |bundle| {
            let pieces = pieces.clone();
            async move { drop(pieces.cached(&bundle, retention).await) }
        });
        self.pieces.runtime.spawn(self.pieces.is_closed.clone().run_until_cancelled_owned(fetches));
    }
}

impl Source for Download {
    fn get(&self, id: PieceId) -> io::Result<Piece> {
        self.take_out(id, &*self.locate(id).ok_or_else(|| id.not_found())?)
    }

    fn expect(&self, ids: &[PieceId]) {
        self.read_ahead(ids.iter().filter_map(|&id| self.locate(id)).collect());
    }
}

struct Opening<'a> {
    download: &'a Download,
    remote: &'a RemotePages,
    /// The pieces that are no pages, and belong to the image alone.
    unlisted: &'a RefCell<Vec<PieceId>>,
}

impl Opening<'_> {
    /// A piece that is no page is a bundle of its own, and is kept as long as its image says.
    fn alone(&self, id: PieceId) -> Bundle {
        Bundle::new(vec![id], self.download.retention != Retention::Job)
    }
}

impl Source for Opening<'_> {
    fn get(&self, id: PieceId) -> io::Result<Piece> {
        let bundle = self.alone(id);
        self.unlisted.borrow_mut().extend(bundle.is_own.then_some(id));
        self.download.take_out(id, &bundle)
    }

    fn expect(&self, ids: &[PieceId]) {
        self.download.read_ahead(ids.iter().map(|&id| self.alone(id).into()).collect());
    }

    fn read(
        &self,
        ids: &[PieceId],
        take: &mut dyn FnMut(&[u8]) -> Result<(), DecodeError>,
    ) -> Result<(), DecodeError> {
        self.download.read(ids, take)
    }

    /// The image's own pages are removed with it, so they are read at once.
    fn defers(&self, id: PieceId) -> Option<&RemotePages> {
        (!self.download.own.contains_key(&id)).then_some(self.remote)
    }
}

impl PieceStore {
    /// `retention` is that of the image which lists the bundle.
    async fn cached(&self, bundle: &Bundle, retention: Retention) -> io::Result<CachedBundle> {
        self.cache.get_or_fetch(bundle.name, self.fetch(bundle, retention)).await
    }

    async fn fetch(&self, bundle: &Bundle, retention: Retention) -> io::Result<CachedBundle> {
        let subject =
            subject(self.job, if bundle.is_own { retention } else { Retention::Job }, bundle.name);
        let message = self.store.fetch_shared(&subject, bundle.likely_bytes()).await;
        let message = message.ok_or_else(|| bundle.name.not_found())?;
        // Copied, since it shares the connection's buffer, which the cache does not count.
        let pieces = bundle.split(Bytes::copy_from_slice(&message));
        let pieces = pieces.map_err(|error| io::Error::new(ErrorKind::InvalidData, error))?;
        Ok(CachedBundle { pieces: pieces.into(), job: self.job })
    }
}
