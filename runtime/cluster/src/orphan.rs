//! Keeps a killed hub from leaving its server behind, and a killed worker its probes.
#![allow(unsafe_code)]

use rustix::process::{Signal, getpid, getppid, set_parent_process_death_signal};
use std::io::ErrorKind;
use tokio::process::Command;

/// Has the kernel kill the command when the thread that spawns it ends.
pub fn die_with_parent(command: &mut Command) {
    let parent = getpid();
    let ask = move || {
        set_parent_process_death_signal(Some(Signal::KILL))?;
        // The parent may have died before the request.
        if getppid() == Some(parent) { Ok(()) } else { Err(ErrorKind::Interrupted.into()) }
    };
    // SAFETY: between fork and exec, `ask` makes two system calls, and neither allocates nor locks.
    unsafe { command.pre_exec(ask) };
}
