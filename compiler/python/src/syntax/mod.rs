//! Python's text: how it is read, and what its names refer to.

mod binding;
mod decode;
mod scope;

pub use decode::{decode, with_plain_line_ends};
pub use scope::{Body, NameSet, Names, Scope};
