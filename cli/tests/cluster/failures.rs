//! Jobs that lose workers, the hub or their submitter give the same bytes.

use crate::XVM;
use crate::support::{
    ENDLESS, cluster, jobs, locally, stats, with_hub, worker, workers, write_program,
};
use xvm_cluster::node::MAX_TRIES;
use xvm_testbed::{Process, Testbed, wait_until};

/// Starts `programs/rounds.xml`, and lets it get going.
fn start_rounds(bed: &Testbed) -> Process {
    bed.write("rounds.xml", include_str!("programs/rounds.xml"));
    let mut run = bed.spawn("run rounds.xml --engine reference --stats stats.json");
    run.wait_for_stdout("round 1\n");
    run
}

/// The workers that this starts must be kept.
fn pass_the_middle(bed: &Testbed, run: &mut Process) -> Process {
    let half = worker(bed, "half");
    run.wait_for_stdout("half\n");
    half
}

/// Lets the job end, and gives its number of retries.
#[track_caller]
fn finish_rounds(bed: &Testbed, mut run: Process) -> u64 {
    let _end = worker(bed, "end");
    run.finish().assert_shows(&locally(bed, "rounds.xml").stdout);
    let stats = stats(bed);
    assert_eq!(stats["tasks"], 1 + 12 * 6 + 2, "{stats}");
    stats["retries"].as_u64().unwrap()
}

#[test]
fn workers_are_killed_until_none_of_the_first_is_left() {
    let (bed, [mut first, mut second, mut third]) = cluster();
    let mut run = start_rounds(&bed);
    second.kill();
    first.kill();
    let _half = pass_the_middle(&bed, &mut run);
    third.kill();
    assert!(finish_rounds(&bed, run) > 0);
}

#[test]
fn a_worker_is_stopped_and_continued_past_its_lease() {
    let (bed, [first, _second]) = cluster();
    let mut run = start_rounds(&bed);
    first.stop();
    let _half = pass_the_middle(&bed, &mut run);
    first.resume();
    assert!(finish_rounds(&bed, run) > 0);

    write_program(&bed, "again.xml", "<CALL name='nothing' id='N01'/><SHOW text='back'/>");
    bed.run("run again.xml").assert_shows("back\n");
}

#[test]
fn the_hub_is_killed_twice() {
    let (mut bed, mut workers) = cluster::<2>();
    let mut run = start_rounds(&bed);
    bed.servers[0].kill();
    workers[0].wait_for_stderr("lost the connection");
    bed.servers[0].restart();
    let _half = pass_the_middle(&bed, &mut run);
    bed.servers[0].restart();
    finish_rounds(&bed, run);
}

#[test]
fn the_hub_and_all_workers_are_killed_together() {
    let (mut bed, workers) = cluster::<2>();
    let mut run = start_rounds(&bed);
    bed.servers[0].kill();
    drop(workers);
    bed.servers[0].restart();
    let _worker = worker(&bed, "N01");
    let _half = pass_the_middle(&bed, &mut run);
    assert!(finish_rounds(&bed, run) > 0);
}

#[test]
fn the_submitter_is_killed_and_attach_gives_the_whole_output() {
    let (bed, _workers) = cluster::<2>();
    start_rounds(&bed).kill();
    let attach = format!("attach {} --stats stats.json", jobs(&bed)[0]["id"].as_str().unwrap());
    let mut run = bed.spawn(&attach);
    let _half = pass_the_middle(&bed, &mut run);
    finish_rounds(&bed, run);
    bed.run(&attach).assert_shows(&locally(&bed, "rounds.xml").stdout);
}

#[test]
fn one_of_three_servers_is_lost() {
    let mut bed = Testbed::replicated(XVM);
    let _workers = workers::<2>(&bed);
    let mut run = start_rounds(&bed);
    let leader = with_hub(&bed, async |link| {
        let stream = link.jetstream.get_stream("XVM_WORK").await.unwrap();
        stream.cached_info().cluster.clone().unwrap().leader.unwrap()
    });
    bed.servers[leader[1..].parse::<usize>().unwrap()].kill();
    let _half = pass_the_middle(&bed, &mut run);
    finish_rounds(&bed, run);
}

/// A task that ran again from too far back would wait for the nodes that are gone.
#[test]
fn a_lost_task_goes_on_from_its_checkpoint_and_keeps_its_finished_children() {
    let (bed, workers) = cluster::<3>();
    let body = "<MIGRATE id='N01'/><SHOW text='one'/><MIGRATE id='N02'/><CHECKPOINT/>
        <CALL name='child' id='N03' to='x'/><SHOW register='x'/>
        <CALL name='nothing' id='end'/><QUIT/>
        <LABEL name='child'/><SHOW text='child'/><RETURN from='#7'/>";
    write_program(&bed, "job.xml", body);
    let mut run = bed.spawn("run job.xml --stats stats.json --max-wait 20s");
    run.wait_for_stdout("7\n");
    drop(workers);
    let _end = worker(&bed, "end");
    run.finish().assert_shows("one\nchild\n7\n");
    assert_eq!(stats(&bed)["nodes"], serde_json::json!({"N03": 1, "end": 2}));
}

#[test]
fn a_programs_own_error_is_not_retried() {
    let (bed, _workers) = cluster::<2>();
    let body = "<MIGRATE id='N01'/><SHOW text='before'/><CALL name='child' id='N02'/><QUIT/>
        <LABEL name='child'/><SHOW text='child'/><DIV result='x' first='#1' second='#0'/>";
    write_program(&bed, "job.xml", body);
    assert_eq!(bed.run("run job.xml --stats stats.json"), locally(&bed, "job.xml"));
    let stats = stats(&bed);
    assert_eq!((&stats["retries"], &stats["nodes"]["N02"]), (&0.into(), &1.into()));
}

#[test]
fn a_task_that_keeps_killing_workers_fails_its_job() {
    let (bed, [mut only]) = cluster();
    write_program(&bed, "job.xml", ENDLESS);
    let mut run = bed.spawn("run job.xml");
    let runs = || jobs(&bed).first().is_some_and(|job| job["progress"]["running"] == 1);
    for _ in 0..MAX_TRIES {
        wait_until("the task runs", runs);
        only.restart();
        wait_until("the task is missed", || !runs());
    }
    run.finish().assert_fails(1, &["error[limit]", "tried 5 times"]);
}

#[test]
fn a_timeline_shows_a_migration_and_a_retry_and_outputs_reach_their_files() {
    let (bed, [_first, mut second]) = cluster();
    let moves = r##"<MIGRATE id="N01"/><OUTPUT name="x" from="#1"/><MIGRATE id="N02"/><SHOW text="there"/>
        <CALL name="nothing" id="late"/><OUTPUT name="x" from="#2"/><QUIT/>"##;
    write_program(&bed, "job.xml", moves);
    let mut run = bed.spawn("run job.xml --timeline trace.json --output x=x.csv");
    run.wait_for_stdout("there\n");
    second.kill();
    let _others = ["N02", "late"].map(|name| worker(&bed, name));
    run.finish().assert_shows("there\n");
    assert_eq!(bed.read("x.csv"), "1\n2\n");
    let trace = bed.read("trace.json");
    for part in ["task 0 comes from N01", "the tasks that N02 lost", r#""name":"late""#] {
        assert!(trace.contains(part), "{part}: {trace}");
    }

    write_program(&bed, "fails.xml", r##"<OUTPUT name="x" from="#1"/><FAIL message="no"/>"##);
    assert_eq!(bed.run("run fails.xml --json"), locally(&bed, "fails.xml --json"));
}
