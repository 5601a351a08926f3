//! Bounds the large records that are on their way in one direction. Heartbeats wait behind them, and
//! the hub drops a client for which too much has piled up.

use tokio::sync::{Semaphore, SemaphorePermit};

const CAPACITY_BYTES: usize = 2 << 20;

/// A smaller record takes no turn.
const LARGE_BYTES: usize = 32 << 10;

pub struct Lane(Semaphore);

impl Default for Lane {
    fn default() -> Lane {
        Lane(Semaphore::new(CAPACITY_BYTES))
    }
}

/// What one request moves.
#[derive(Clone, Copy)]
pub struct Load<'a> {
    lane: &'a Lane,
    bytes: u32,
}

impl Lane {
    pub fn load(&self, bytes: usize) -> Option<Load<'_>> {
        (bytes >= LARGE_BYTES).then(|| Load { lane: self, bytes: bytes.min(CAPACITY_BYTES) as u32 })
    }
}

impl<'a> Load<'a> {
    pub async fn turn(self) -> SemaphorePermit<'a> {
        self.lane.0.acquire_many(self.bytes).await.expect("a lane is never closed")
    }
}
