//! Where tasks run, and how they move.

use crate::XVM;
use crate::support::{
    ENDLESS, cluster, jobs, locally, stats, submit, with_hub, worker, write_program,
};
use futures_util::StreamExt;
use serde_json::json;
use xvm_cluster::protocol::Address;
use xvm_testbed::{Testbed, wait_until};

/// Counts to `n`.
const SPIN: &str = "<LABEL name='spin'/><MOVE target='i' source='#0'/>
    <LABEL name='again'/><ADD first='i' second='#1'/><CMP first='i' second='n'/><JLT to='again'/>
    <RETURN from='i'/>";

#[test]
fn id_and_ip_name_a_node() {
    let (bed, _workers) = cluster::<3>();
    let body = "<MIGRATE id='N01'/><FORK name='nothing' id='N02'/><FORK name='nothing' ip='N03'/>
        <CALL name='nothing' id='N03'/><CALL name='nothing' ip='127.0.0.1'/><CALL name='nothing'/>";
    write_program(&bed, "job.xml", body);
    bed.run("run job.xml --stats stats.json").assert_shows("");
    assert_eq!(stats(&bed)["nodes"], json!({"N01": 3, "N02": 1, "N03": 2}));
}

#[test]
fn a_task_that_no_node_can_take_says_so_and_then_fails() {
    let bed = Testbed::hub(XVM);
    write_program(&bed, "job.xml", "<SHOW text='before'/><CALL name='nothing' id='N09'/>");
    bed.run("run job.xml --max-wait 1s").assert_fails(1, &["waiting for a worker", "error[limit]"]);

    let _worker = worker(&bed, "N01");
    let ran = bed.run("run job.xml --max-wait 2s");
    ran.assert_fails(1, &["waiting for a node named `N09`", "error[limit]", "--max-wait"]);
    assert_eq!(ran.stdout, "before\n");
}

#[test]
fn forks_stay_with_their_parent_unless_another_node_is_idle() {
    let (bed, _workers) = cluster::<2>();
    let calls = "<MIGRATE id='N01'/><MOVE target='i' source='#0'/><LABEL name='next'/><CALL name='nothing'/>
        <ADD first='i' second='#1'/><CMP first='i' second='#20000'/><JLT to='next'/>";
    write_program(&bed, "calls.xml", calls);
    bed.run("run calls.xml --stats stats.json").assert_shows("");
    assert_eq!(stats(&bed)["nodes"], json!({"N01": 20001}));

    // Neither fork ends, so each has a node to itself in the end.
    write_program(
        &bed,
        "two.xml",
        &format!("<FORK name='endless'/><FORK name='endless'/><QUIT/>{ENDLESS}"),
    );
    let _run = bed.spawn("run two.xml");
    wait_until("both nodes work", || {
        jobs(&bed).get(1).is_some_and(|job| job["progress"]["running"] == 2)
    });
}

#[test]
fn a_worker_uses_all_of_its_threads() {
    let bed = Testbed::hub(XVM);
    let _worker = bed.worker("N01", "--threads 3");
    write_program(
        &bed,
        "job.xml",
        &format!("{}<QUIT/>{ENDLESS}", "<FORK name='endless'/>".repeat(4)),
    );
    submit(&bed, "job.xml");
    wait_until("three threads work", || jobs(&bed)[0]["progress"]["running"] == 3);
}

#[test]
fn forks_nest_deeply_on_one_thread_and_between_two_nodes() {
    let (bed, _workers) = cluster::<2>();
    for (depth, other) in [(90_000, "N01"), (300, "N02")] {
        let body = format!(
            "<MIGRATE id='N01'/><MOVE target='n' source='#{depth}'/>
             <LABEL name='even'/><CMP first='n' second='#0'/><JEQ to='bottom'/>
             <SUB first='n' second='#2'/><CALL name='odd' id='{other}' to='x'/>
             <ADD first='x' second='#2'/><RETURN from='x'/>
             <LABEL name='odd'/><CALL name='even' id='N01' to='x'/><RETURN from='x'/>
             <LABEL name='bottom'/><RETURN from='#0'/>"
        );
        write_program(&bed, "job.xml", &body);
        bed.run("run job.xml").assert_shows(&format!("{depth}\n"));
    }
}

#[test]
fn migrate_moves_a_task_with_its_calls_and_open_forks_also_in_a_hot_loop() {
    let (bed, _workers) = cluster::<3>();
    let body = format!(
        "<MIGRATE id='N01'/><MOVE target='n' source='#300000'/><FILL to='m10-m5000' value='#4'/>
         <FORK name='spin' to='m1' id='N03'/><LOCALCALL name='wander' to='x'/>
         <SHOW from='x, m5000'/><JOIN/><SHOW from='m1'/><QUIT/>
         <LABEL name='wander'/><FORK name='visitor' to='m2'/><MOVE target='y' source='#0'/>
         <LABEL name='next'/><MIGRATE id='N01'/><MIGRATE id='N02'/>
         <ADD first='y' second='#1'/><CMP first='y' second='#450'/><JLT to='next'/>
         <JOIN/><RETURN from='m2'/>
         <LABEL name='visitor'/><MIGRATE id='N03'/><RETURN from='#9'/>{SPIN}"
    );
    write_program(&bed, "job.xml", &body);
    bed.run("run job.xml --stats stats.json").assert_shows("9 4\n300000\n");
    let stats = stats(&bed);
    assert_eq!((&stats["nodes"], &stats["retries"]), (&json!({"N02": 1, "N03": 2}), &json!(0)));
}

#[test]
fn a_task_whose_target_dies_on_the_way_goes_on_elsewhere() {
    let bed = Testbed::hub(XVM);
    let first = worker(&bed, "N01");
    let body = "<FILL to='m0' value='#5'/><MIGRATE id='N02'/>
        <CALL name='nothing' id='end'/><SHOW from='m0'/>";
    write_program(&bed, "job.xml", body);
    let mut run = bed.spawn("run job.xml --stats stats.json");
    run.wait_for_stderr("waiting for a node named `N02`");
    // The target says that it is there, and is dead by the time that the coordinator hears it.
    first.stop();
    let mut target = worker(&bed, "N02");
    with_hub(&bed, async |link| {
        let mut statuses = link.client.subscribe(Address::Coordinators.subject()).await.unwrap();
        statuses.next().await.unwrap();
    });
    target.kill();
    first.resume();
    let _end = worker(&bed, "end");
    run.finish().assert_shows("5\n");
    assert_eq!(stats(&bed)["losses"]["N02"], 1);
}

#[test]
fn a_migration_does_not_wait_for_a_node_that_has_left() {
    let (bed, [_first, _second]) = cluster();
    let body = "<MIGRATE id='N01'/><CALL name='nothing' id='N02'/><SHOW text='before'/>
        <CALL name='nothing' id='go'/><MIGRATE id='N02'/><SHOW text='after'/>";
    write_program(&bed, "job.xml", body);
    let mut run = bed.spawn("run job.xml");
    run.wait_for_stdout("before\n");
    bed.run("drain N02").assert_shows("");
    let _go = worker(&bed, "go");
    run.finish().assert_shows("before\nafter\n");
}

#[test]
fn drain_and_sigterm_move_running_tasks_away_and_nothing_is_retried() {
    let (bed, [mut first, mut second, _third]) = cluster();
    // Both spinners are in optimised code by the time that the line is shown.
    let body = "<MIGRATE id='N01'/><MOVE target='n' source='#15000000'/>
         <FORK name='spinner' to='m1' id='N01'/><FORK name='spinner' to='m2' id='N02'/>
         <CALL name='nothing' id='N02'/><SHOW text='started'/>
         <CALL name='nothing' id='end'/><JOIN/><SHOW from='m1-m2'/><QUIT/>
         <LABEL name='spinner'/><MOVE target='x' source='#1'/>
         <LABEL name='stir'/><MUL first='x' second='#6364136223846793005' wrap='true'/>
         <XOR first='x' second='n'/><SUB first='n' second='#1'/><CMP first='n' second='#0'/>
         <JGR to='stir'/><RETURN from='x'/>";
    write_program(&bed, "job.xml", body);
    let mut run = bed.spawn("run job.xml --stats stats.json");
    run.wait_for_stdout("started\n");
    second.terminate();
    bed.run("drain N01").assert_shows("");
    for drained in [&mut first, &mut second] {
        let ran = drained.finish();
        assert!(ran.status == Some(0) && ran.stderr.contains("has been drained"), "{ran:?}");
    }
    let _end = worker(&bed, "end");
    run.finish().assert_shows(&locally(&bed, "job.xml").stdout);
    let stats = stats(&bed);
    assert_eq!((&stats["tasks"], &stats["retries"]), (&json!(5), &json!(0)));
    bed.run("drain N01").assert_fails(2, &["no node `N01`"]);
}

#[test]
fn the_last_worker_is_drained_and_a_new_one_goes_on() {
    let (bed, [mut only]) = cluster();
    write_program(
        &bed,
        "job.xml",
        "<SHOW text='one'/><CALL name='nothing' id='end'/><SHOW text='two'/>",
    );
    let mut run = bed.spawn("run job.xml --stats stats.json");
    run.wait_for_stdout("one\n");
    only.terminate();
    assert_eq!(only.finish().status, Some(0));
    let _end = worker(&bed, "end");
    run.finish().assert_shows("one\ntwo\n");
    assert_eq!(stats(&bed)["retries"], 0);
}
