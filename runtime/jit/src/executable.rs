//! Memory that is written once, and only then made executable and no longer writable.
#![allow(unsafe_code)]

use crate::Refusal;
use cranelift_jit::{BranchProtection, JITMemoryKind, JITMemoryProvider, SystemMemoryProvider};

/// A mapping that holds machine code.
pub struct Executable {
    memory: SystemMemoryProvider,
    start: *const u8,
    len: usize,
}

// SAFETY: the mapping belongs to no thread.
unsafe impl Send for Executable {}
// SAFETY: nothing changes the mapping until it is dropped.
unsafe impl Sync for Executable {}

impl Executable {
    pub fn new(text: &[u8]) -> Result<Executable, Refusal> {
        let mut memory = SystemMemoryProvider::new();
        let start = memory.allocate(text.len(), 1, JITMemoryKind::Executable);
        let start = start.or(Err(Refusal::Memory))?;
        // SAFETY: the fresh mapping is writable and at least this long.
        unsafe { start.copy_from_nonoverlapping(text.as_ptr(), text.len()) };
        let mut executable = Executable { memory, start, len: text.len() };
        executable.memory.finalize(BranchProtection::None).or(Err(Refusal::Memory))?;
        Ok(executable)
    }

    pub fn start(&self) -> *const u8 {
        self.start
    }

    pub fn len(&self) -> usize {
        self.len
    }
}

impl Drop for Executable {
    fn drop(&mut self) {
        // SAFETY: a run borrows its code, so none is running. Without this the mapping would leak.
        unsafe { self.memory.free_memory() }
    }
}
