//! ClassAd expressions, HTCondor's language for `requires` and `rank`.
//!
//! ```
//! use xvm_classad::{Ad, parse};
//!
//! let job = Ad::default();
//! let node = Ad::from_iter([("Memory", parse("2 * 1024")?)]);
//! assert!(parse("TARGET.memory >= 2000")?.evaluate(&job, &node).is_true());
//! # Ok::<(), xvm_classad::SyntaxError>(())
//! ```
#![forbid(unsafe_code)]

mod evaluate;
mod expr;
mod functions;
mod lexer;
mod name;
mod operators;
mod parser;
mod print;
mod spelling;
mod value;

pub use expr::{Ad, BinaryOp, Expr, Side, UnaryOp};
pub use name::Name;
pub use parser::{MAX_DEPTH, MAX_LENGTH, SyntaxError, parse, parse_definition};
pub use spelling::misspelt;
pub use value::Value;
