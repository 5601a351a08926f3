//! A number of bytes that requests or jobs share.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Counts how many of its bytes are taken.
pub struct Pool {
    pub capacity: u64,
    used: Arc<AtomicU64>,
}

/// Bytes of a pool, which go back when this is dropped.
#[derive(Default)]
pub struct Lease {
    bytes: u64,
    used: Arc<AtomicU64>,
}

impl Pool {
    pub fn new(capacity: u64) -> Pool {
        Pool { capacity, used: Arc::default() }
    }

    /// `None` if there is no room now.
    pub fn take(&self, bytes: u64) -> Option<Lease> {
        let add = |used: u64| used.checked_add(bytes).filter(|&sum| sum <= self.capacity);
        self.used.fetch_update(Relaxed, Relaxed, add).ok()?;
        Some(Lease { bytes, used: self.used.clone() })
    }
}

impl Lease {
    pub fn bytes(&self) -> u64 {
        self.bytes
    }

    /// Records what its holder has turned out to hold, even if the pool has no room for that.
    pub fn resize(&mut self, bytes: u64) {
        self.used.fetch_add(bytes.wrapping_sub(self.bytes), Relaxed);
        self.bytes = bytes;
    }
}

impl Drop for Lease {
    fn drop(&mut self) {
        self.resize(0);
    }
}
