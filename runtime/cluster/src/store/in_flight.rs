//! Bounds the large records that are on their way in one direction. Heartbeats wait behind them, and
//! the hub drops a client for which too much has piled up.

use tokio::sync::{Semaphore, SemaphorePermit};

const CAPACITY_BYTES: usize = 2 << 20;

/// A smaller record needs no permit.
const LARGE_BYTES: usize = 32 << 10;

pub struct InFlightLimit(Semaphore);

impl Default for InFlightLimit {
    fn default() -> InFlightLimit {
        InFlightLimit(Semaphore::new(CAPACITY_BYTES))
    }
}

/// What one request moves.
#[derive(Clone, Copy)]
pub struct Transfer<'a> {
    limit: &'a InFlightLimit,
    bytes: u32,
}

impl InFlightLimit {
    pub fn transfer(&self, bytes: usize) -> Option<Transfer<'_>> {
        (bytes >= LARGE_BYTES)
            .then(|| Transfer { limit: self, bytes: bytes.min(CAPACITY_BYTES) as u32 })
    }
}

impl<'a> Transfer<'a> {
    pub async fn permit(self) -> SemaphorePermit<'a> {
        self.limit.0.acquire_many(self.bytes).await.expect("a limit is never closed")
    }
}
