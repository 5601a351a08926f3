//! The attributes of this machine, under HTCondor's names and in its groups.

use std::env::consts;
use std::hint::black_box;
use std::time::Instant;
use sysinfo::System;
use xvm_classad::Ad;

/// What does not change while a worker runs.
pub struct Machine {
    host: String,
    memory_bytes: u64,
    kflops: i64,
}

impl Machine {
    pub fn measure() -> Machine {
        let host = gethostname::gethostname().to_string_lossy().into_owned();
        Machine { host, memory_bytes: xvm_jobs::memory::usable(), kflops: kflops() }
    }

    pub fn describe(&self, threads: u32, job_memory: u64, ad: &mut Ad) {
        ad.set("Machine", &*self.host);
        ad.set("Arch", architecture());
        ad.set("OpSys", &*consts::OS.to_ascii_uppercase());
        ad.set("Cpus", i64::from(threads));
        ad.set("Memory", (job_memory >> 20) as i64);
        ad.set("TotalMemory", (self.memory_bytes >> 20) as i64);
        if let Ok(bytes) = fs4::available_space(".") {
            ad.set("Disk", (bytes >> 10) as i64);
        }
        if let Ok(load) = System::load_average() {
            ad.set("LoadAvg", load.one);
        }
        ad.set("KFlops", self.kflops);
        ad.set("HasJit", xvm_jobs::jit_obstacle().is_none());
    }
}

fn architecture() -> &'static str {
    match consts::ARCH {
        "x86_64" => "X86_64",
        "x86" => "INTEL",
        "powerpc64" if cfg!(target_endian = "little") => "ppc64le",
        other => other,
    }
}

/// Thousands of operations a second in Linpack's inner loop on one thread. The best of many short
/// rounds, so that other work on the machine hardly shows.
fn kflops() -> i64 {
    const LENGTH: usize = 1000;
    const PASSES: usize = 200;
    let (x, mut y) = ([1.5f64; LENGTH], [0.0f64; LENGTH]);
    let mut round = || {
        let started = Instant::now();
        for _ in 0..PASSES {
            y.iter_mut().zip(black_box(&x)).for_each(|(y, x)| *y += 0.5 * x);
            black_box(&mut y);
        }
        started.elapsed().as_secs_f64()
    };
    let seconds = (0..50).map(|_| round()).fold(f64::INFINITY, f64::min);
    ((2 * LENGTH * PASSES) as f64 / seconds / 1e3) as i64
}
