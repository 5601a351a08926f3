//! A server on its defaults, in a process with little room, under the clients of `load.py`.

use crate::{XVM, python, start};
use std::process::Command;
use xvm_testbed::Testbed;

fn withstands(test: &str, file: &str) {
    let mut command = Command::new("sh");
    command.args(["-c", r#"ulimit -d 262144 && exec "$0" serve --listen 127.0.0.1:0"#, XVM]);
    command.env_remove("XVM_TOKEN").env_remove("XVM_CLUSTER");
    let (mut server, url) = start(command);
    python(&[concat!(env!("CARGO_MANIFEST_DIR"), "/tests/serve/load.py"), &url, test, file]);
    server.terminate();
    assert_eq!(server.finish().status, Some(0));
}

#[test]
fn an_answer_may_be_larger_than_the_server() {
    withstands("an_answer_may_be_larger_than_the_server", "");
}

#[test]
fn idle_and_stalled_clients_lock_nobody_out() {
    withstands("idle_and_stalled_clients_lock_nobody_out", "");
}

#[test]
fn callers_who_wait_lock_nobody_out() {
    withstands("callers_who_wait_lock_nobody_out", "");
}

#[test]
fn results_that_are_not_read_give_way() {
    withstands("results_that_are_not_read_give_way", "");
}

#[test]
fn queued_jobs_wait_for_room_for_their_results() {
    withstands("queued_jobs_wait_for_room_for_their_results", "");
}

#[test]
fn large_requests_take_turns() {
    withstands("large_requests_take_turns", "");
}

#[test]
fn programs_are_held_to_the_memory_for_them() {
    let bed = Testbed::empty(XVM);
    let source = format!("<XMLVM><START/>{}<FAIL message='no'/></XMLVM>", " ".repeat(50 << 20));
    bed.write("packed.xvb", xvm_tests::compile(&source).unwrap().to_bytes());
    withstands(
        "programs_are_held_to_the_memory_for_them",
        bed.path("packed.xvb").to_str().unwrap(),
    );
}
