//! How much memory the process may use.

use std::sync::Arc;
use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};
use xvm_engine::Tuning;
use xvm_machine::budget::Budget;

/// Any process can spare this much. A job that needs no more never asks the system for its limits,
/// which takes longer than running a small program.
pub const FLOOR: u64 = 8 << 20;

/// The address space that each thread of the interpreter reserves.
pub const INTERPRETER_BYTES: usize = xvm_engine::RESERVED_BYTES + (4 << 20);

/// The budget of a job with this `max_memory`, or with the default limit.
pub(crate) fn budget(
    max_memory: Option<u64>,
    is_over: impl Fn() -> bool + Send + Sync + 'static,
) -> Arc<Budget> {
    match max_memory {
        Some(bytes) => Budget::new(bytes, is_over),
        None => Budget::lazy(FLOOR, default_limit, is_over),
    }
}

pub fn default_limit() -> u64 {
    usable() / 2
}

/// The least of the machine's memory, the control group's, and the address space.
pub fn usable() -> u64 {
    let mut system = System::new().ok();
    let limits = [
        system.as_mut().and_then(machine),
        system.as_mut().and_then(control_group),
        resource_limit(),
    ];
    limits.into_iter().flatten().min().unwrap_or(u64::MAX)
}

/// Lowers the limit on compiled code for a process that may use only so many bytes. Compiling takes
/// a few times that limit, out of an eighth of the whole.
pub fn fit_code(tuning: Tuning, process_bytes: u64) -> Tuning {
    let share = usize::try_from(process_bytes / 64).unwrap_or(usize::MAX);
    Tuning { max_code_bytes: tuning.max_code_bytes.min(share), ..tuning }
}

/// The address space that is left for the engine when the job's results are held in memory too.
pub(crate) fn spare_space_beside_results(space: u64, max_memory: Option<u64>) -> usize {
    let both = max_memory.map_or_else(|| default_limit() / 2 * 3, |bytes| bytes.saturating_mul(2));
    spare_space(space, Some(both))
}

/// What is left of the address space `space` once a job has all of its limit.
pub(crate) fn spare_space(space: u64, max_memory: Option<u64>) -> usize {
    let taken =
        System::new().ok().and_then(|mut system| Some(this_process(&mut system)?.virtual_memory()));
    // An eighth is for the threads' own stacks and for what the allocator wastes.
    let needs = [max_memory.unwrap_or_else(default_limit), taken.unwrap_or(0), space / 8];
    usize::try_from(needs.into_iter().fold(space, u64::saturating_sub)).unwrap_or(usize::MAX)
}

fn machine(system: &mut System) -> Option<u64> {
    system.refresh_memory_specifics(MemoryRefreshKind::nothing().with_ram());
    Some(system.total_memory()).filter(|&bytes| bytes > 0)
}

fn control_group(system: &mut System) -> Option<u64> {
    Some(this_process(system)?.cgroup_limits()?.total_memory)
}

fn this_process(system: &mut System) -> Option<&Process> {
    let pid = sysinfo::get_current_pid().ok()?;
    let this = ProcessesToUpdate::Some(&[pid]);
    system.refresh_processes_specifics(
        this,
        false,
        ProcessRefreshKind::nothing().with_memory().without_tasks(),
    );
    system.process(pid)
}

/// `ulimit -v` and `ulimit -d`.
#[cfg(unix)]
pub(crate) fn resource_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).min()
}

#[cfg(not(unix))]
pub(crate) fn resource_limit() -> Option<u64> {
    None
}
