//! `xvm serve`, called by Python's own XML-RPC client.
#![cfg(unix)]

#[cfg(target_os = "linux")]
mod load;

use std::process::Command;
use xvm_testbed::{Process, Testbed};

const XVM: &str = env!("CARGO_BIN_EXE_xvm");
const CAPS: &str = "--listen 127.0.0.1:0 --max-jobs 1 --max-request 1M --max-memory 8M";

/// Gives the URL that the server prints.
fn start(command: Command) -> (Process, String) {
    let mut server = Process::start(command);
    server.wait_for_stdout("/RPC2\n");
    let url = server.stdout().split_whitespace().last().unwrap().to_owned();
    (server, url)
}

fn python(arguments: &[&str]) -> String {
    let mut command = Command::new("python3");
    command.arg("-B").args(arguments);
    let ran = Process::start(command).finish();
    assert_eq!(ran.status, Some(0), "{}", ran.stderr);
    ran.stdout
}

fn run_client(bed: &Testbed, url: &str) {
    let program = xvm_tests::compile(include_str!("doubler.xml")).unwrap();
    bed.write("doubler.xvb", program.to_bytes());
    let client = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/serve/client.py");
    python(&[client, url, bed.path("doubler.xvb").to_str().unwrap()]);
}

#[test]
fn a_local_server_makes_a_token() {
    let bed = Testbed::empty(XVM);
    let mut command = bed.local(&format!("serve {CAPS}"));
    command.env_remove("XVM_TOKEN");
    let (_server, url) = start(command);
    run_client(&bed, &url);
}

#[cfg(feature = "cluster")]
#[test]
fn a_server_runs_its_jobs_on_a_cluster() {
    let bed = Testbed::hub(XVM);
    let _worker = bed.worker("N01", "--threads 1");
    let mut command = bed.xvm(&format!("serve {CAPS}"));
    command.env("XVM_TOKEN", "secret");
    let (server, url) = start(command);
    run_client(&bed, &url.replace("//", "//anybody:secret@"));
    assert!(bed.run("jobs").stdout.contains("succeeded"));
    assert!(!(server.stdout() + &server.stderr()).contains("secret"));
}

#[test]
fn a_job_ends_at_the_timeout_or_when_its_caller_goes() {
    const CALL: &str = "
import socket, sys, xmlrpc.client as rpc
socket.setdefaulttimeout(float(sys.argv[2]))
try: print(rpc.ServerProxy(sys.argv[1]).xvm.run(f'<XMLVM><START/>{sys.argv[3]}<QUIT/></XMLVM>'))
except (rpc.Fault, TimeoutError) as error: print(error)";
    const ENDLESS: &str = "<LABEL name='a'/><JMP to='a'/>";
    let bed = Testbed::empty(XVM);
    let (_server, url) = start(bed.local(&format!("serve {CAPS} --timeout 200ms")));
    assert!(python(&["-c", CALL, &url, "60", ENDLESS]).contains("error[limit]"));

    let (_server, url) = start(bed.local(&format!("serve {CAPS}")));
    assert_eq!(python(&["-c", CALL, &url, "0.5", ENDLESS]), "timed out\n");
    assert_eq!(python(&["-c", CALL, &url, "60", ""]), "{'lines': [], 'outputs': {}}\n");
}

#[test]
fn results_that_nobody_has_fetched_are_kept_up_to_a_count_and_a_size() {
    const FILL: &str = "
import sys, xmlrpc.client as rpc
xvm, jobs = rpc.ServerProxy(sys.argv[1]).xvm, []
submit = lambda: xvm.submit(f'<XMLVM><START/>{sys.argv[2]}<QUIT/></XMLVM>')
try:
    while True:
        jobs.append(submit())
        while xvm.status(jobs[-1])['state'] != 'succeeded': pass
except rpc.Fault as fault:
    print(len(jobs), 'have not been fetched' in fault.faultString)
xvm.result(jobs[0])
submit()";
    // Of results of a little over 3 MiB, the third is the first to pass the 8 MiB.
    let large = "<FILL to='m0-m1572864' value='#1'/><SHOW from='m0-m1572864'/>";
    for (body, kept) in [("", "10000 True\n"), (large, "3 True\n")] {
        let bed = Testbed::empty(XVM);
        let (_server, url) = start(bed.local(&format!("serve {CAPS}")));
        assert_eq!(python(&["-c", FILL, &url, body]), kept);
    }
}
