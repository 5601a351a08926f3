//! Tables in and out, through the crate's interface.

mod npy;
mod support;
mod text;
mod written;
