//! The threaded register machine under the interpreter.
//!
//! Four ints and six doubles stay in machine registers from handler to handler. Each [`Inst`] is
//! bound to a handler that was compiled for its operands' places, so running it decodes nothing.
//! A handler calls nothing outside this crate: whatever it cannot do, it *traps* on, before any
//! effect, and the caller of [`RegisterMachine::run`] decides how to go on.
//!
//! This is a crate of its own because its thousands of handlers take long to build.

mod actions;
mod assemble;
mod cpu;
mod families;
mod inst;
mod machine;
mod select;
mod via;

pub use assemble::{ThreadedCode, assemble};
pub use inst::*;
pub use machine::{RegisterMachine, ThreadedFrame};
