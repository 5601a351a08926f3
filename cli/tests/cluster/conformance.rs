//! The conformance cases and the corpus give on a cluster what they give locally.

use crate::XVM;
use crate::support::{cluster, locally, stats};
use std::process::Command;
use xvm_testbed::{Process, Testbed};
use xvm_tests::case::{Case, documents_in};

/// The status, the output and the whole error report.
fn difference(bed: &Testbed, case: &Case) -> Option<String> {
    let [local, on_cluster] = [bed.local("run"), bed.xvm("run")].map(|mut command: Command| {
        command.arg(&case.path).args(&case.arguments);
        Process::start(command).finish()
    });
    (local != on_cluster)
        .then(|| format!("{}: {local:#?} locally, but {on_cluster:#?}\n", case.path.display()))
}

#[test]
fn every_case_gives_the_local_result_on_three_workers() {
    let bed = Testbed::hub(XVM);
    // One case migrates to N07.
    let _workers = ["N01", "N02", "N07"].map(|name| bed.worker(name, "--threads 1"));
    let cases =
        Vec::from_iter(documents_in("tests/conformance").iter().map(|path| Case::read(path)));
    assert!(cases.len() > 200);
    // Several jobs at a time, which also has them share the workers.
    let check =
        &|cases: &[Case]| String::from_iter(cases.iter().filter_map(|it| difference(&bed, it)));
    let differences: String = std::thread::scope(|scope| {
        let parts = cases.chunks(cases.len().div_ceil(4));
        let threads = Vec::from_iter(parts.map(|cases| scope.spawn(move || check(cases))));
        threads.into_iter().map(|thread| thread.join().unwrap()).collect()
    });
    assert!(differences.is_empty(), "{differences}");
}

#[test]
fn the_corpus_runs_on_sixteen_workers() {
    let (bed, _workers) = cluster::<16>();
    for (program, inputs) in [
        ("sum", "n=2000000000"),
        ("integral", "n=400000000"),
        ("quicksort", "n=1000000"),
        ("stencil", "cells=100000 strips=8"),
    ] {
        let path = xvm_tests::in_repository(&format!("corpus/{program}.xml"));
        bed.write("prog.xml", std::fs::read(path).unwrap());
        let local = locally(&bed, &format!("prog.xml {inputs}"));
        bed.run(&format!("run prog.xml {inputs} --stats stats.json")).assert_shows(&local.stdout);
        let stats = stats(&bed);
        assert!(stats["nodes"].as_object().unwrap().len() > 1, "{program}: {stats}");
    }
}
