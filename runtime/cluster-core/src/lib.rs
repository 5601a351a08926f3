//! A cluster's decisions and formats. Inputs and the time go in, and actions come out: nothing here
//! does I/O, starts a thread or reads a clock. A worker and the simulation drive the same code.

#![forbid(unsafe_code)]

pub mod group;
pub mod matchmaking;
pub mod node;
pub mod protocol;
