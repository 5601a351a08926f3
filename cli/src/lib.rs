//! What the `xvm` and `xvmc` commands do.

mod allocator;
pub mod classad;
#[cfg(feature = "cluster")]
pub mod cluster;
pub mod disasm;
mod engine;
mod execution;
pub mod inspect;
pub mod load;
pub mod resume;
pub mod run;
pub mod status;
mod stdout;
pub mod usage;
mod watchdog;
