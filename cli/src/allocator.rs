//! Keeps the C library's allocator within `ulimit -v`.
#![allow(unsafe_code)]

/// glibc reserves 64 MiB of address space for each thread. Under a limit that could leave less than
/// the job's half, and an allocation would fail before the job met its own limit. There the threads
/// share one heap instead.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn fit_address_space() {
    use rustix::process::{Resource, getrlimit};
    if getrlimit(Resource::As).current.is_some() {
        // SAFETY: `mallopt` takes no pointers, and this setting only affects heaps not yet made.
        unsafe { libc::mallopt(libc::M_ARENA_MAX, 1) };
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn fit_address_space() {}
