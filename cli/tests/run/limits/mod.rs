//! The limits of `docs/limits.md`, each just below and just above, in a process with little room.

mod documents;
mod jobs;
mod results;
mod tables;

use crate::{Folder, Ran};

const MIB: usize = 1 << 20;

fn capped(folder: &Folder, arguments: &str) -> Ran {
    folder.run_in_address_space(1024, arguments)
}
