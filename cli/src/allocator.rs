//! Tunes the C library's allocator: to `ulimit -v`, to large inputs, and to processes that stay.
#![allow(unsafe_code)]

/// Setting the trim threshold stops glibc from raising this one by itself, so it is set to its highest.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
const MMAP_THRESHOLD: i32 = 32 << 20;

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

/// Lets the cells that `files` will become lie in huge pages. Small ones cost a fault every 4 KiB,
/// which is two thirds of the time to load an array. What the cells leave over is never touched.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
pub fn prepare_for(files: impl Iterator<Item = std::path::PathBuf>) {
    use rustix::process::{Resource, getrlimit};
    const HUGE_PAGE: usize = 2 << 20;
    const CELL_BYTES: u64 = 9;
    const MOST: u64 = 2000 << 20;
    const DEFAULT_MMAP_MAX: i32 = 65536;

    let size: u64 = files.filter_map(|file| Some(file.metadata().ok()?.len())).sum();
    let is_limited = |resource| getrlimit(resource).current.is_some();
    if size < 2 * HUGE_PAGE as u64 || is_limited(Resource::As) || is_limited(Resource::Data) {
        return;
    }
    let bytes = size.saturating_mul(CELL_BYTES).min(MOST) as usize;
    // SAFETY: the advice covers only the inside of a block that is ours, and changes no content.
    unsafe {
        // The block comes from the heap, and stays there once it is free, for the cells to take.
        libc::mallopt(libc::M_TRIM_THRESHOLD, (bytes + (32 << 20)) as i32);
        libc::mallopt(libc::M_MMAP_THRESHOLD, MMAP_THRESHOLD);
        libc::mallopt(libc::M_MMAP_MAX, 0);
        let block = libc::malloc(bytes);
        if !block.is_null() {
            let inside = block.byte_add(block.addr().wrapping_neg() % HUGE_PAGE);
            libc::madvise(inside, bytes - 2 * HUGE_PAGE, libc::MADV_HUGEPAGE);
        }
        libc::free(block);
        libc::mallopt(libc::M_MMAP_MAX, DEFAULT_MMAP_MAX);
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
            libc::mallopt(libc::M_MMAP_THRESHOLD, MMAP_THRESHOLD);
        }
        loop {
            std::thread::sleep(std::time::Duration::from_secs(5));
            // SAFETY: it takes no pointers, locks each heap, and releases only pages that are free.
            unsafe { libc::malloc_trim(0) };
        }
    });
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn prepare_for(_: impl Iterator<Item = std::path::PathBuf>) {}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
pub fn fit_address_space() {}
