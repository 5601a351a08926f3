//! The two commands, which are programs of their own and scripts of the Python package.

pub mod xvm;
pub mod xvmc;
