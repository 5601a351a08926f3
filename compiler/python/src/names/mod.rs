//! What a name stands for: a variable, a global, or something in another module.

mod describe;
mod globals;
mod imports;
mod library;
mod modules;
mod variables;

pub use globals::Globals;
pub use library::Members;
pub use modules::{Module, Sources, read};
