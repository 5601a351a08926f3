//! The memory of compiling and of compiled code, which all jobs of a process share.

use crate::Tuning;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// What a job may compile at a time, and keep, whatever the other jobs do.
pub const ASSURED_BYTES: usize = 1 << 20;

static KEPT: AtomicUsize = AtomicUsize::new(0);
static IS_WORKSPACE_TAKEN: AtomicBool = AtomicBool::new(false);

/// A region's share of the process's code, for as long as any thread holds the region.
pub struct Kept(usize);

impl Kept {
    pub fn new(bytes: usize) -> Kept {
        KEPT.fetch_add(bytes, Relaxed);
        Kept(bytes)
    }

    pub fn bytes(&self) -> usize {
        self.0
    }
}

impl Drop for Kept {
    fn drop(&mut self) {
        KEPT.fetch_sub(self.0, Relaxed);
    }
}

/// The most code that one job may keep now.
pub fn code_limit(tuning: &Tuning) -> usize {
    let own = tuning.max_code_bytes;
    if is_process_full() { own.min(ASSURED_BYTES) } else { own }
}

fn is_process_full() -> bool {
    KEPT.load(Relaxed) > 2 * Tuning::MAX_CODE_BYTES
}

/// The right to compile a large region, which one thread of the process has at a time.
pub struct Workspace(());

impl Workspace {
    pub fn take() -> Option<Workspace> {
        (!is_process_full() && !IS_WORKSPACE_TAKEN.swap(true, Relaxed)).then(|| Workspace(()))
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        IS_WORKSPACE_TAKEN.store(false, Relaxed);
    }
}
