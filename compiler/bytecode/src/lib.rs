//! What the compiler and the runtime agree on: values, the meaning of each operation, the register
//! bytecode, and the verified [`Program`] that holds it.

pub mod arith;
mod chunks;
mod complaint;
mod disasm;
pub mod divisor;
mod document;
mod fault;
mod huge_pages;
mod instr;
mod lines;
pub mod number;
mod program;
mod value;
mod verify;
pub mod walk;
mod xvb;

pub use arith::{BinaryOp, Condition, Flag, UnaryOp};
pub use complaint::Complaint;
pub use disasm::printable;
pub use document::{Document, Label, Location, MAX_DOCUMENT_BYTES, Source};
pub use fault::{ArithFault, ErrorKind};
pub use instr::*;
pub use lines::{Lines, Position};
pub use program::*;
pub use value::{Bank, Tag, Value};
pub use verify::Invalid;
pub use xvb::{FORMAT_VERSION, LoadError, MAGIC};
