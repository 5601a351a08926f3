//! Opening an image. Its pages on the job's shelf are fetched when a task touches them. Those on its
//! own shelf are fetched at once, since they may be removed while the task still runs.

use super::bundle::{Bundle, WINDOW};
use super::cache::Held;
use super::{Shelves, subject};
use crate::protocol::{Image, Shelf};
use bytes::Bytes;
use foldhash::HashMap;
use futures_util::{StreamExt, stream};
use std::cell::RefCell;
use std::io::{self, ErrorKind};
use std::sync::Arc;
use xvm_bytecode::Program;
use xvm_machine::budget;
use xvm_machine::state::{
    self, DecodeError, Decoder, Piece, PieceId, RemotePages, Source, StoredPage, require,
};

pub fn open<'p>(
    shelves: &Arc<Shelves>,
    remote: &RemotePages,
    image: &Image,
    program: &'p Program,
) -> Result<Decoder<'p>, DecodeError> {
    let (directory, state): (&[u8], _) = postcard::take_from_bytes(&image.record)?;
    let mut download = Download { shelf: image.shelf, ..Download::of_job(shelves) };
    let unlisted = RefCell::default();
    if !directory.is_empty() {
        let opening = Opening { download: &download, remote, unlisted: &unlisted };
        let directory = state::decode_bytes(directory, &opening)?;
        let mut rest = &directory[..];
        while !rest.is_empty() {
            let bundle = Arc::new(Bundle::take_from(&mut rest)?);
            if bundle.is_own {
                require(image.shelf != Shelf::Job, "a bundle is on no shelf")?;
                download.own.extend(bundle.ids.iter().map(|&id| (id, bundle.clone())));
            } else {
                shelves.learn(&bundle);
                budget::check()?;
            }
        }
    }
    let opening = Opening { download: &download, remote, unlisted: &unlisted };
    let opened = Decoder::open(state, program, &opening);
    let own = download.own.values().map(|bundle| bundle.name).chain(unlisted.into_inner());
    own.for_each(|name| shelves.cache.remove(name));
    opened
}

/// The pages of the job's shelf, and of an image's own.
pub struct Download {
    shelves: Arc<Shelves>,
    shelf: Shelf,
    own: HashMap<PieceId, Arc<Bundle>>,
}

impl Download {
    pub fn of_job(shelves: &Arc<Shelves>) -> Download {
        Download { shelves: shelves.clone(), shelf: Shelf::Job, own: HashMap::default() }
    }

    fn locate(&self, id: PieceId) -> Option<Arc<Bundle>> {
        self.own.get(&id).cloned().or_else(|| self.shelves.locate(id))
    }

    fn take_out(&self, id: PieceId, bundle: &Bundle) -> io::Result<Piece> {
        let (shelves, shelf) = (&*self.shelves, self.shelf);
        let position = bundle.ids.iter().position(|&member| member == id);
        let piece_of = |held: Held| held.pieces.get(position?).cloned();
        let held = match shelves.cache.get(bundle.name) {
            Some(held) => held,
            None => shelves.wait(shelves.cached(bundle, shelf))??,
        };
        // What another job has left under this name must not be able to fail this one.
        let is_ours = held.job == shelves.job;
        match piece_of(held).filter(|piece| is_ours || piece.unpack(id, &mut Vec::new()).is_ok()) {
            Some(piece) => Ok(piece),
            None => {
                let held = shelves.wait(shelves.fetch(bundle, shelf))??;
                shelves.cache.insert(bundle.name, held.clone());
                piece_of(held).ok_or_else(|| id.not_found())
            }
        }
    }

    fn read_ahead(&self, mut bundles: Vec<Arc<Bundle>>) {
        bundles.dedup_by_key(|bundle| bundle.name);
        bundles.retain(|bundle| self.shelves.cache.get(bundle.name).is_none());
        if bundles.is_empty() {
            return;
        }
        let (shelves, shelf) = (self.shelves.clone(), self.shelf);
        // A failure shows when the piece is wanted.
        let fetches = stream::iter(bundles).for_each_concurrent(WINDOW, move |bundle| {
            let shelves = shelves.clone();
            async move { drop(shelves.cached(&bundle, shelf).await) }
        });
        self.shelves
            .runtime
            .spawn(self.shelves.is_closed.clone().run_until_cancelled_owned(fetches));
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
    /// The pieces that are no pages, and came from the image's own shelf.
    unlisted: &'a RefCell<Vec<PieceId>>,
}

impl Opening<'_> {
    /// A piece that is no page is a bundle of its own, on the image's shelf.
    fn alone(&self, id: PieceId) -> Bundle {
        Bundle::new(vec![id], self.download.shelf != Shelf::Job)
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

    fn pages(&self, ids: &[PieceId], program: &Program) -> Result<Vec<StoredPage>, DecodeError> {
        let is_own = |id: &PieceId| self.download.own.contains_key(id);
        let (own, lasting): (Vec<_>, Vec<_>) = ids.iter().copied().partition(is_own);
        let mut own = self.download.pages(&own, program)?.into_iter();
        let mut lasting = self.remote.pages(&lasting, program)?.into_iter();
        Ok(ids
            .iter()
            .filter_map(|id| if is_own(id) { own.next() } else { lasting.next() })
            .collect())
    }
}

impl Shelves {
    /// `shelf` is that of the image which lists the bundle.
    async fn cached(&self, bundle: &Bundle, shelf: Shelf) -> io::Result<Held> {
        self.cache.get_or_fetch(bundle.name, self.fetch(bundle, shelf)).await
    }

    async fn fetch(&self, bundle: &Bundle, shelf: Shelf) -> io::Result<Held> {
        let subject =
            subject(self.job, if bundle.is_own { shelf } else { Shelf::Job }, bundle.name);
        let message = self.store.fetch_shared(&subject, bundle.likely_bytes()).await;
        let message = message.ok_or_else(|| bundle.name.not_found())?;
        // Copied, since it shares the connection's buffer, which the cache does not count.
        let pieces = bundle.split(Bytes::copy_from_slice(&message));
        let pieces = pieces.map_err(|error| io::Error::new(ErrorKind::InvalidData, error))?;
        Ok(Held { pieces: pieces.into(), job: self.job })
    }
}
