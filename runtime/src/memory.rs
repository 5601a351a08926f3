//! How much memory the process may use.

use sysinfo::{MemoryRefreshKind, ProcessRefreshKind, ProcessesToUpdate, System};

/// Any process can spare this much. A job that needs no more never asks the system for its limits,
/// which takes longer than running a small program.
pub const FLOOR: u64 = 8 << 20;

/// Half of the least of the machine's memory, the control group's, and the address space.
pub fn default_limit() -> u64 {
    let mut system = System::new().ok();
    let limits = [
        system.as_mut().and_then(machine),
        system.as_mut().and_then(control_group),
        resource_limit(),
    ];
    limits.into_iter().flatten().min().unwrap_or(u64::MAX) / 2
}

/// How many threads fit in a sixteenth of the address space, at Rust's 2 MiB a stack.
pub fn affordable_threads() -> usize {
    let threads = resource_limit().and_then(|bytes| usize::try_from(bytes / (32 << 20)).ok());
    threads.unwrap_or(usize::MAX)
}

pub fn describe(bytes: u64) -> String {
    match bytes {
        0..0x10_0000 => format!("{bytes} bytes"),
        _ => format!("{:.1} MiB", bytes as f64 / f64::from(1 << 20)),
    }
}

fn machine(system: &mut System) -> Option<u64> {
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

fn control_group(system: &mut System) -> Option<u64> {
    let pid = sysinfo::get_current_pid().ok()?;
    let this = ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(this, false, ProcessRefreshKind::nothing().without_tasks());
    Some(system.process(pid)?.cgroup_limits()?.total_memory)
}

/// `ulimit -v` and `ulimit -d`.
#[cfg(unix)]
fn resource_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).min()
}

#[cfg(not(unix))]
fn resource_limit() -> Option<u64> {
    None
}
