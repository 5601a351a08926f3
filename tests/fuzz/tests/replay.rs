//! Without a fuzzer: the seeds still get past their target's first checks, and every input that
//! once showed a fault stays harmless and leaks nothing.

use std::fs;
use xvm_fuzz::TARGETS;

#[test]
fn every_target_accepts_its_seeds() {
    for target in TARGETS {
        let seeds = (target.seeds)();
        assert!(seeds.len() >= 20, "{} has {} seeds", target.name, seeds.len());
        let mut sample = seeds.iter().step_by(seeds.len() / 20);
        assert!(sample.all(|seed| (target.check)(seed)), "{} refuses a seed", target.name);
    }
}

/// A file's name begins with its target's.
#[test]
fn what_was_found_stays_mended() {
    for entry in fs::read_dir(xvm_tests::in_repository("tests/fuzz/found")).unwrap() {
        let entry = entry.unwrap();
        let name = entry.file_name().into_string().unwrap();
        println!("{name}");
        let target = TARGETS.iter().find(|target| name.starts_with(target.name)).unwrap();
        let leaked = leaked_bytes(target.check, &fs::read(entry.path()).unwrap());
        assert_eq!(leaked, 0, "{name} leaks");
    }
}

#[test]
fn a_leak_is_seen() {
    let leak = |input: &[u8]| std::hint::black_box(input.to_vec().leak()).is_empty();
    assert_eq!(leaked_bytes(leak, b"input"), 5);
}

/// What a check allocates on this thread and does not free.
fn leaked_bytes(check: fn(&[u8]) -> bool, input: &[u8]) -> i64 {
    // What is allocated once, on first use, is no leak.
    check(input);
    allocation_counter::measure(|| _ = check(input)).bytes_current
}
