//! What the `xvm` and `xvmc` commands do.

mod allocator;
pub mod disasm;
pub mod load;
pub mod run;
pub mod status;
mod stdout;
mod watchdog;
