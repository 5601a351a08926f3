//! How much memory the process may use.

use crate::{EngineKind, Options, Tuning};
use std::num::NonZero;
use std::thread::available_parallelism;
use sysinfo::{MemoryRefreshKind, Process, ProcessRefreshKind, ProcessesToUpdate, System};

/// Any process can spare this much. A job that needs no more never asks the system for its limits,
/// which takes longer than running a small program.
pub const FLOOR: u64 = 8 << 20;

/// The address space that each thread of the interpreter reserves.
pub const INTERPRETER_BYTES: usize = xvm_engine::RESERVED_BYTES + (4 << 20);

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

/// How many threads fit in a sixteenth of the address space, at Rust's 2 MiB a stack.
pub fn affordable_threads() -> usize {
    let threads = resource_limit().and_then(|bytes| usize::try_from(bytes / (32 << 20)).ok());
    threads.unwrap_or(usize::MAX)
}

/// How many threads can reserve what the interpreter wants, and still leave the job all of its
/// limit; and their tuning, which has the JIT only if that costs no thread.
pub fn affordable_interpreters(options: &Options) -> (usize, Tuning) {
    let mut tuning = options.engine.tune(options.tuning);
    let spare = match (options.engine, resource_limit()) {
        (EngineKind::Reference, _) => return (0, tuning),
        (_, None) => return (usize::MAX, tuning),
        (_, Some(space)) => {
            tuning = fit_code(tuning, space);
            let most = options.engine_space.and_then(|bytes| usize::try_from(bytes).ok());
            spare_space(space, options.max_memory).min(most.unwrap_or(usize::MAX))
        }
    };
    let with_jit = spare / (INTERPRETER_BYTES + xvm_engine::JIT_RESERVED_BYTES);
    let wanted = NonZero::new(options.threads).or_else(|| available_parallelism().ok());
    if tuning.jit_after.is_some() && wanted.is_some_and(|wanted| wanted.get() <= with_jit) {
        return (with_jit, tuning);
    }
    tuning.jit_after = None;
    (spare / INTERPRETER_BYTES, tuning)
}

/// Lowers the limit on compiled code for a process that may use only so many bytes. Compiling takes
/// a few times that limit, out of an eighth of the whole.
pub fn fit_code(tuning: Tuning, process_bytes: u64) -> Tuning {
    let share = usize::try_from(process_bytes / 64).unwrap_or(usize::MAX);
    Tuning { max_code_bytes: tuning.max_code_bytes.min(share), ..tuning }
}

/// The [`Options::engine_space`] of a job whose results are held in memory until its end.
pub fn engine_space_beside_results(max_memory: Option<u64>) -> Option<u64> {
    let both = |bytes: u64| bytes.saturating_mul(2);
    let needs = || max_memory.map_or_else(|| default_limit() / 2 * 3, both);
    resource_limit().map(|space| spare_space(space, Some(needs())) as u64)
}

fn spare_space(space: u64, max_memory: Option<u64>) -> usize {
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
fn resource_limit() -> Option<u64> {
    use rustix::process::{Resource, getrlimit};
    [Resource::As, Resource::Data].into_iter().filter_map(|limit| getrlimit(limit).current).min()
}

#[cfg(not(unix))]
fn resource_limit() -> Option<u64> {
    None
}
