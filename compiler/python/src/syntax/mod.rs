//! Python's text: how it is read, and what its names refer to.

mod binding;
mod decode;
mod errors;
mod fields;
mod scope;

pub use binding::surely_assigned;
pub use decode::{decode, with_plain_line_ends};
pub use errors::syntax_errors;
pub use scope::{Body, NameSet, Names, Scope};
