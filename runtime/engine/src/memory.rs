//! The memory of compiling and of compiled code, which all programs of a process share.

use crate::Tuning;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};

/// What a program may compile at a time, and keep, whatever the others do.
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

/// The most code that one program may keep now.
pub fn code_limit(tuning: &Tuning) -> usize {
    let own = tuning.max_code_bytes;
    if is_process_full(tuning) { own.min(ASSURED_BYTES) } else { own }
}

pub fn is_process_full(tuning: &Tuning) -> bool {
    KEPT.load(Relaxed) > tuning.max_code_bytes.saturating_mul(2)
}

/// The right to compile a large region, which one thread of the process has at a time.
pub struct Workspace(());

impl Workspace {
    pub fn take(tuning: &Tuning) -> Option<Workspace> {
        (!is_process_full(tuning) && !IS_WORKSPACE_TAKEN.swap(true, Relaxed)).then(|| Workspace(()))
    }
}

impl Drop for Workspace {
    fn drop(&mut self) {
        IS_WORKSPACE_TAKEN.store(false, Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cap_of_the_process_follows_a_lowered_limit() {
        let (usual, lowered) =
            (Tuning::default(), Tuning { max_code_bytes: 4 << 20, ..Tuning::default() });
        let _others = Kept::new(7 << 20);
        assert_eq!(code_limit(&lowered), 4 << 20);
        let _more = Kept::new(2 << 20);
        assert_eq!(code_limit(&lowered), ASSURED_BYTES);
        assert!(Workspace::take(&lowered).is_none());
        assert_eq!(code_limit(&usual), usual.max_code_bytes);
        assert!(Workspace::take(&usual).is_some());
    }
}
