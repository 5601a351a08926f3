//! What workers advertise, their probes, and `xvm nodes`.

use crate::XVM;
use serde_json::{Value, json};
use std::fs;
use xvm_testbed::{Testbed, wait_until};

pub fn query(bed: &Testbed, arguments: &str) -> Value {
    let ran = bed.run(&format!("{arguments} --json"));
    serde_json::from_str(&ran.stdout).unwrap_or_else(|_| panic!("{ran:#?}"))
}

fn names(bed: &Testbed, arguments: &str) -> Vec<String> {
    let nodes = query(bed, &format!("nodes {arguments}"));
    nodes.as_array().unwrap().iter().map(|node| node["Name"].as_str().unwrap().into()).collect()
}

#[track_caller]
fn wait_for(bed: &Testbed, attribute: &str, value: Value) {
    wait_until(&format!("{attribute} is {value}"), || query(bed, "nodes")[0][attribute] == value);
}

#[test]
fn a_worker_advertises_its_machine_and_what_its_owner_adds() {
    let bed = Testbed::hub(XVM);
    let _worker = bed.worker(
        "N01",
        r#"--threads 3 --site lab --attr Room="B12" --attr Half=Cpus/2.0 --requires TARGET.Owner!="bob""#,
    );
    let node = &query(&bed, "nodes")[0];
    let stated = json!({
        "Name": "N01", "Cpus": 3, "Site": "lab", "Organization": "default", "Room": "B12", "Half": 1.5,
        "Reliability": 1.0, "ResourceRank": 0.15, "Requirements": r#"TARGET.Owner != "bob""#,
        "HasJit": xvm_jobs::jit_obstacle().is_none(),
    });
    stated
        .as_object()
        .unwrap()
        .iter()
        .for_each(|(name, value)| assert_eq!(&node[name], value, "{name}"));
    assert_eq!(node["Memory"], xvm_jobs::memory::default_limit() >> 20);
    for measured in ["Disk", "KFlops"] {
        assert!(node[measured].as_u64().unwrap() > 1000, "{measured}");
    }
    assert!(node["LoadAvg"].is_f64() && node["Machine"].is_string());
    if cfg!(all(target_os = "linux", target_arch = "x86_64")) {
        assert_eq!((&node["OpSys"], &node["Arch"]), (&json!("LINUX"), &json!("X86_64")));
    }
    assert!(bed.run("nodes --long").stdout.contains("\n  Half = Cpus / 2.0\n"));
}

#[test]
fn nodes_are_grouped_by_site_and_picked_by_a_constraint() {
    let bed = Testbed::hub(XVM);
    let _workers = [
        ("a", "--site west"),
        ("b", "--site east --attr Gpus=2"),
        ("c", "--site west --attr Gpus=1"),
    ]
    .map(|(name, options)| bed.worker(name, options));
    let listing = bed.run("nodes").stdout;
    let starts =
        Vec::from_iter(listing.lines().map(|line| line.trim().split("  ").next().unwrap()));
    assert_eq!(starts, ["site east", "Name", "b", "site west", "Name", "a", "c"]);
    assert_eq!(names(&bed, "--constraint gpus>0"), ["b", "c"]);
    assert_eq!(names(&bed, r#"--constraint TARGET.Gpus=?=undefined&&Site=="WEST""#), ["a"]);
    bed.run("nodes --constraint Gpus=1").assert_fails(2, &["equality is `==`"]);
}

#[test]
fn an_advertisement_ends_with_its_worker() {
    let bed = Testbed::hub(XVM);
    let [mut stopped, mut restarted, mut killed] = ["a", "b", "c"].map(|name| bed.worker(name, ""));
    stopped.terminate();
    stopped.finish().assert_shows("");
    assert!(!names(&bed, "").contains(&"a".into()));
    restarted.restart();
    killed.kill();
    wait_until("only one node is left", || names(&bed, "") == ["b"]);
}

#[test]
fn a_worker_cannot_state_what_the_hub_works_out() {
    let bed = Testbed::empty(XVM);
    bed.run("worker --attr resourcerank=9").assert_fails(2, &["worked out by the hub"]);
    bed.run("worker --attr Site=lab").assert_fails(2, &["double quotes"]);
    for option in
        ["worker --requires flor(1)", "worker --attr A=flor(1)", "nodes --constraint flor(1)"]
    {
        bed.run(option).assert_fails(2, &["`flor`"]);
    }
    bed.run("worker --requires (1").assert_fails(2, &["expected `)`"]);
}

#[test]
fn probes_come_change_and_go_while_the_worker_runs() {
    let bed = Testbed::hub(XVM);
    bed.write_script("probes/first", "echo 'Early = true'");
    // With so long a period, only noticing the file can bring a change.
    let _worker = bed.worker("N01", "--probes probes --probe-every 1h");
    wait_for(&bed, "Early", json!(true));
    bed.write_script("probes/gpu", r#"printf 'Gpus = 1\r\n\n# a comment\nModel = "A 100"'"#);
    wait_for(&bed, "Model", json!("A 100"));
    bed.write_script("probes/gpu", "echo 'Gpus = 2'");
    wait_for(&bed, "Gpus", json!(2));
    assert_eq!(query(&bed, "nodes")[0]["Model"], Value::Null);
    fs::remove_file(bed.path("probes/gpu")).unwrap();
    wait_for(&bed, "Gpus", Value::Null);
}

#[test]
fn a_probe_is_run_again_and_again() {
    let bed = Testbed::hub(XVM);
    bed.write_script("probes/queue", "cat reading");
    let _worker = bed.worker("N01", "--probes probes --probe-every 100ms");
    for length in [1, 2] {
        bed.write("reading", format!("Queue = {length}"));
        wait_for(&bed, "Queue", json!(length));
    }
}

#[test]
fn a_probe_may_print_16_kibibytes_and_all_together_128() {
    let bed = Testbed::hub(XVM);
    let write_probe = |name: &str, bytes: usize| {
        bed.write(name, format!("{name} = \"{}\"\n", "x".repeat(bytes - name.len() - 6)));
        bed.write_script(&format!("probes/{name}"), &format!("cat {name}"));
    };
    (1..=7).for_each(|number| write_probe(&format!("Full{number}"), 16 << 10));
    write_probe("Full8", (16 << 10) - 100);
    write_probe("Excessive", (16 << 10) + 1);
    write_probe("Last", 101);
    let mut worker = bed.worker("N01", "--probes probes --probe-every 1h");
    worker.wait_for_stderr("probe probes/Excessive printed more than 16384 bytes");
    worker.wait_for_stderr("probe probes/Last is left out");
    wait_until("the others are advertised", || {
        let node = &query(&bed, "nodes")[0];
        (1..=8).all(|number| node[format!("Full{number}")].is_string())
    });
}

#[test]
fn a_probe_that_misbehaves_is_reported_and_harms_nothing() {
    let bed = Testbed::hub(XVM);
    let faults = [
        ("hangs", "echo 'Bad = 1'; sleep 600 & echo $! >>sleepers; wait", "did not finish in 5s"),
        (
            "crashes",
            "echo 'Bad = 1'; echo 'no device' >&2; exit 3",
            "ended with exit status: 3, after \"no device\"",
        ),
        ("floods", "yes 'Bad = 1'", "printed more than 16384 bytes"),
        ("babbles", "echo 'Bad ='; echo 'Kept = 1'", "printed \"Bad =\""),
        ("boasts", "echo 'ResourceRank = 99'", "printed \"ResourceRank = 99\""),
    ];
    faults.iter().for_each(|(name, script, _)| bed.write_script(&format!("probes/{name}"), script));
    bed.write_script("probes/lingers", "sleep 600 & echo $! >>sleepers; echo 'Good = 1'");
    bed.write("probes/plain", "Bad = 1");
    let mut worker = bed.worker("N01", "--probes probes --probe-every 1h");
    for (name, _, complaint) in faults {
        worker.wait_for_stderr(&format!("probe probes/{name} {complaint}"));
    }
    worker.wait_for_stderr("probe probes/plain cannot be run");
    wait_until("all are advertised", || {
        query(&bed, "nodes")[0]["ProbeErrors"].get(faults.len()).is_some()
    });
    let node = &query(&bed, "nodes")[0];
    assert_eq!(
        json!([node["Good"], node["Kept"], node["Bad"], node["ResourceRank"]]),
        json!([1, 1, null, 0.15])
    );
    bed.write("prog.xml", r#"<XMLVM><START/><SHOW text="fine"/><QUIT/></XMLVM>"#);
    bed.run("run prog.xml").assert_shows("fine\n");
    worker.terminate();
    worker.finish().assert_shows("");
    for id in bed.read("sleepers").lines() {
        let is_asleep =
            || fs::read(format!("/proc/{id}/cmdline")).is_ok_and(|it| it.starts_with(b"sleep"));
        wait_until("what the probes started is gone", || !is_asleep());
    }
}
