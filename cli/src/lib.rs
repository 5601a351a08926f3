//! What the `xvm` and `xvmc` commands do.

#![forbid(unsafe_code)]

pub mod disasm;
pub mod load;
pub mod run;
pub mod status;
mod stdout;
mod watchdog;
