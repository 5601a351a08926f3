//! Alone in its process, since it watches the whole process's memory.
#![cfg(target_os = "linux")]

use xvm_benches::shapes::named;
use xvm_jobs::{EngineKind, Inputs, Options, Tuning};
use xvm_tests::{Outcome, compile, options};

#[test]
fn jobs_that_compile_large_code_at_once_stay_within_the_stated_memory() {
    let shapes = ["states-a-register-each", "invariants", "diamonds", "fixed-cells", "if-chain"];
    let programs = shapes.map(|name| compile(&named(name).document(6000, 1_000_000)).unwrap());
    let before = peak_mebibytes();
    // With time for anything, only the limits on memory hold.
    let tuning = Tuning { allowance: 40_000_000, hot_after: 20, ..Tuning::default() };
    std::thread::scope(|scope| {
        for program in &programs {
            for engine in [EngineKind::Interp, EngineKind::Jit] {
                scope.spawn(move || {
                    let run = |options| Outcome::of(program, &Inputs::default(), &options);
                    let expected = run(options(EngineKind::Reference, 1));
                    let outcome = run(Options { tuning, ..options(engine, 1) });
                    assert_eq!(outcome.difference_from(&expected), None);
                });
            }
        }
    });
    let grown = peak_mebibytes() - before;
    println!("the peak grew by {grown} MiB");
    assert!(grown < 160);
}

fn peak_mebibytes() -> u64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap();
    peak.trim_end_matches("kB").trim().parse::<u64>().unwrap() >> 10
}
