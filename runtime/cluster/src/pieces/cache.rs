//! The bundles that a node has sent or fetched last, for all of its tasks and jobs.

use lru::LruCache;
use std::sync::{Arc, Mutex};
use tokio::sync::OnceCell;
use xvm_cluster_core::protocol::JobId;
use xvm_machine::lock;
use xvm_machine::state::{Piece, PieceId};

/// What an entry takes besides its pieces.
const ENTRY_BYTES: u64 = 256;

/// Pieces stay in the form in which they travel. The one used longest ago goes first, so that a new
/// job finds room however full the earlier ones have left it.
pub struct PieceCache {
    capacity: u64,
    contents: Mutex<Contents>,
}

struct Contents {
    /// By the bundles' names, each with its size. One that is on its way is there, and empty.
    entries: LruCache<PieceId, (Arc<OnceCell<CachedBundle>>, u64)>,
    bytes: u64,
}

#[derive(Clone)]
pub struct CachedBundle {
    pub pieces: Arc<[Piece]>,
    /// The job that it came with. Nothing has checked that the pieces are what their ids say.
    pub job: JobId,
}

impl PieceCache {
    pub fn new(capacity: u64) -> Arc<PieceCache> {
        let contents = Mutex::new(Contents { entries: LruCache::unbounded(), bytes: 0 });
        Arc::new(PieceCache { capacity, contents })
    }

    pub fn get(&self, name: PieceId) -> Option<CachedBundle> {
        lock(&self.contents).entries.get(&name)?.0.get().cloned()
    }

    /// Those who ask while a bundle is on its way wait for the same `fetch`.
    pub async fn get_or_fetch<E>(
        &self,
        name: PieceId,
        fetch: impl Future<Output = Result<CachedBundle, E>>,
    ) -> Result<CachedBundle, E> {
        let cell = {
            let mut contents = lock(&self.contents);
            let known = contents.entries.get(&name).map(|(cell, _)| cell.clone());
            known.unwrap_or_else(|| contents.put(name, Arc::default(), self.capacity))
        };
        let fetch_and_keep = async || fetch.await.inspect(|held| self.insert(name, held.clone()));
        cell.get_or_try_init(fetch_and_keep).await.cloned()
    }

    pub fn insert(&self, name: PieceId, held: CachedBundle) {
        lock(&self.contents).put(name, Arc::new(held.into()), self.capacity);
    }

    pub fn remove(&self, name: PieceId) {
        let mut contents = lock(&self.contents);
        contents.bytes -= contents.entries.pop(&name).map_or(0, |(_, bytes)| bytes);
    }
}

impl Contents {
    fn put(
        &mut self,
        name: PieceId,
        cell: Arc<OnceCell<CachedBundle>>,
        capacity: u64,
    ) -> Arc<OnceCell<CachedBundle>> {
        let pieces = cell.get().into_iter().flat_map(|held| held.pieces.iter());
        let sizes = pieces.map(|piece| (size_of::<Piece>() + piece.bytes().len()) as u64);
        let bytes = ENTRY_BYTES + sizes.sum::<u64>();
        self.bytes += bytes;
        self.bytes -= self.entries.put(name, (cell.clone(), bytes)).map_or(0, |(_, bytes)| bytes);
        while self.bytes > capacity
            && let Some((_, (_, bytes))) = self.entries.pop_lru()
        {
            self.bytes -= bytes;
        }
        cell
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashMap;
    use xvm_machine::state::{Compression, encode_bytes};

    #[test]
    fn it_keeps_what_was_used_last_within_its_capacity() {
        let mut pieces = HashMap::new();
        encode_bytes(vec![0; 100_000], &mut pieces, Compression::Never).unwrap();
        let held = CachedBundle { pieces: pieces.into_values().collect(), job: JobId::new(1) };
        let (cache, name) = (PieceCache::new(350_000), |number| PieceId([number; 32]));
        for number in 0..10 {
            cache.insert(name(number), held.clone());
            cache.get(name(0));
        }
        let kept: Vec<u8> = (0..10).filter(|&number| cache.get(name(number)).is_some()).collect();
        assert_eq!(kept, [0, 8, 9]);
    }
}
