//! Tables in and out, through the crate's interface.

mod comments;
mod fortran;
mod index;
mod missing;
mod npy;
mod support;
mod text;
mod written;
