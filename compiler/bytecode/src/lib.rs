//! What the compiler and the runtime agree on: values, the meaning of each operation, the register
//! bytecode, and the verified [`Program`] that holds it.

pub mod arith;
mod chunks;
mod complaint;
mod convert;
pub mod decimal;
mod disasm;
pub mod divisor;
mod document;
mod element;
mod encoding;
mod fault;
pub mod format;
mod huge_pages;
mod instr;
mod interval;
mod kernel;
mod lines;
mod load_error;
mod module;
pub mod number;
mod program;
mod value;
mod variable;
mod verify;
pub mod walk;
mod xvb;

pub use arith::{BinaryOp, Condition, Flag, UnaryOp};
pub use complaint::Complaint;
pub use convert::Conversion;
pub use disasm::{mnemonic, printable};
pub use document::{
    Document, LIBRARY, Label, Location, MAX_DOCUMENT_BYTES, Source, is_python_name,
};
pub use element::{DataType, Element, Item};
pub use encoding::{FORMAT_VERSION, MAGIC};
pub use fault::{ArithFault, ErrorKind};
pub use instr::*;
pub use interval::Interval;
pub use kernel::{Kernel, KernelOp, Matrix};
pub use lines::{LineCursor, Position};
pub use load_error::LoadError;
pub use module::{MAX_REGISTER_NAMES, Module, RegisterName};
pub use program::Program;
pub use value::{Bank, Tag, Value};
pub use variable::{Layout, Variable};
pub use verify::Invalid;
