//! What the compiler and the runtime agree on: values, the meaning of each operation, the register
//! bytecode, and the verified [`Program`] that holds it.

pub mod arith;
mod fault;
mod instr;
mod program;
mod value;

pub use arith::{BinaryOp, Condition, Flag, UnaryOp};
pub use fault::{ArithFault, ErrorKind};
pub use instr::*;
pub use program::*;
pub use value::{Tag, Value};
