//! Python programs give on a cluster what they give locally.

use crate::support::{cluster, locally, stats, worker};
use std::fs;

#[test]
fn a_python_job_that_loses_all_its_workers_gives_the_same_bytes() {
    let (bed, [mut first, mut second, mut third]) = cluster();
    bed.write("walkers.py", include_str!("../fixtures/walkers.py"));
    let mut run = bed.spawn("run walkers.py --seed 7 --engine reference --stats stats.json");
    run.wait_for_stdout("round 1\n");
    second.kill();
    first.kill();
    let _half = worker(&bed, "half");
    run.wait_for_stdout("half\n");
    third.kill();
    let _end = worker(&bed, "end");
    run.finish().assert_shows(&locally(&bed, "walkers.py --seed 7").stdout);
    let stats = stats(&bed);
    // Each of twelve rounds has a fork and a prange of eight chunks.
    assert_eq!(stats["tasks"], 1 + 12 * 9 + 2, "{stats}");
    assert!(stats["retries"].as_u64() > Some(0), "{stats}");
}

#[test]
fn each_case_of_the_specification_gives_the_local_output_and_error() {
    let (bed, _workers) = cluster::<2>();
    let entries = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let groups = entries(xvm_tests::in_repository("tests/python/cases/specification"));
    let cases = Vec::from_iter(groups.flat_map(entries).filter(|path| path.is_file()));
    assert!(cases.len() > 30);
    for case in cases {
        bed.write("case.py", fs::read(&case).unwrap());
        assert_eq!(bed.run("run case.py"), locally(&bed, "case.py"), "{}", case.display());
    }
}
