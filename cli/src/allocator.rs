//! Tunes the C library's allocator: to `ulimit -v`, and to processes that stay.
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

/// glibc keeps what a large job has freed for as long as anything lies above it in the heap.
#[cfg(any(feature = "cluster", feature = "serve"))]
pub fn keep_giving_back() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    let _ = std::thread::Builder::new().spawn(|| {
        // SAFETY: these take no pointers, and only tune later calls.
        unsafe {
            // The top of a thread's heap goes back only by this, which would otherwise rise to 64 MiB.
            libc::mallopt(libc::M_TRIM_THRESHOLD, 4 << 20);
            // Setting that stops glibc from raising this one by itself, so it is set to its highest.
            libc::mallopt(libc::M_MMAP_THRESHOLD, 32 << 20);
        }
        loop {
            std::thread::sleep(std::time::Duration::from_secs(5));
            // SAFETY: it takes no pointers, locks each heap, and releases only pages that are free.
            unsafe { libc::malloc_trim(0) };
        }
    });
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn fit_address_space() {}
