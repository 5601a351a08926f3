//! A hub that is short of room loses nothing, says so, and goes on when there is room again.

use crate::XVM;
use crate::support::{job, jobs, locally, submit, worker, write_program};
use xvm_testbed::{SmallDisk, Testbed, free_port, wait_until};

/// Shows `n` lines of about 19 KB.
const LINES: &str = "<INPUT name='n' type='int' to='n'/><MOVE target='i' source='#0'/>
    <LABEL name='again'/><RANDOM to='m0-m999'/><SHOW from='m0-m999'/>
    <ADD first='i' second='#1'/><CMP first='i' second='n'/><JLT to='again'/>";

fn write_programs(bed: &Testbed) {
    write_program(bed, "hello.xml", "<SHOW text='hello'/>");
    write_program(bed, "lines.xml", LINES);
    let second = LINES.replace("again", "more");
    write_program(bed, "twice.xml", &format!("{LINES}<CALL name='nothing' id='end'/>{second}"));
}

/// The disk comes first, so that it is dropped before the folder that it is in.
fn hub_on_disk(mebibytes: u32) -> Option<(SmallDisk, Testbed)> {
    let mut bed = Testbed::empty(XVM);
    let disk = SmallDisk::mount(bed.path("hub"), mebibytes)?;
    bed.servers.push(bed.start_hub("--dir hub --lease 2s"));
    write_programs(&bed);
    Some((disk, bed))
}

fn server_with_limit(mebibytes: u32) -> Testbed {
    let (mut bed, port) = (Testbed::empty(XVM), free_port());
    let config = format!("jetstream {{ store_dir: data, max_file_store: {mebibytes}MB }}");
    bed.servers.push(bed.start_nats_server(port, &config));
    bed.write_cluster_file(&format!("servers = ['127.0.0.1:{port}']\nlease = '2s'"));
    write_programs(&bed);
    bed
}

#[track_caller]
fn assert_gives_local_output(bed: &Testbed, id: &str, arguments: &str) {
    let ran = bed.run(&format!("attach {id}"));
    assert!(
        ran.status == Some(0) && ran.stdout == locally(bed, arguments).stdout,
        "{}",
        ran.stderr
    );
}

#[track_caller]
fn wait_until_paused(bed: &Testbed, id: &str) {
    wait_until("the job is paused", || job(bed, id)["state"] == "paused");
}

#[test]
fn a_restart_of_a_hub_whose_disk_is_half_full_changes_nothing() {
    let Some((_disk, mut bed)) = hub_on_disk(64) else { return };
    let _worker = worker(&bed, "N01");
    let id = submit(&bed, "twice.xml n=1000");
    wait_until("it waits", || job(&bed, &id)["progress"]["unplaced"].get(0).is_some());
    bed.run("run lines.xml n=100").assert_fails(0, &[]);
    bed.servers[0].restart();
    let _end = worker(&bed, "end");
    assert_gives_local_output(&bed, &id, "twice.xml n=1000");
}

#[test]
fn a_large_job_pauses_until_another_is_removed_and_small_ones_go_on() {
    let Some((_disk, mut bed)) = hub_on_disk(64) else { return };
    let _worker = worker(&bed, "N01");
    let first = submit(&bed, "lines.xml n=1500");
    wait_until("the first has ended", || job(&bed, &first)["state"] == "succeeded");
    let second = submit(&bed, "lines.xml n=1500");
    wait_until_paused(&bed, &second);
    bed.servers[0].wait_for_stderr("short of room");
    bed.run("jobs").assert_fails(0, &["short of room", "xvm remove"]);
    bed.spawn(&format!("attach {second}")).wait_for_stderr("the hub has no room");
    bed.run("run hello.xml").assert_shows("hello\n");

    bed.run(&format!("remove {first}")).assert_shows("");
    assert_gives_local_output(&bed, &second, "lines.xml n=1500");
    assert!(!bed.servers[0].stderr().contains("no space left"));
}

#[test]
fn a_disk_that_something_else_fills_costs_no_job() {
    // With some room left, the server could begin a new file and fail to finish it.
    for left in [0, 150 << 10] {
        let Some((disk, mut bed)) = hub_on_disk(64) else { return };
        let _worker = worker(&bed, "N01");
        let [finished, unwanted] = [(); 2].map(|()| submit(&bed, "hello.xml"));
        let id = submit(&bed, "twice.xml n=202");
        wait_until("it waits", || job(&bed, &id)["progress"]["unplaced"].get(0).is_some());
        disk.fill(left);
        bed.servers[0].wait_for_stderr("no room");
        let mut end = worker(&bed, "end");
        wait_until_paused(&bed, &id);
        bed.run(&format!("attach {finished}")).assert_shows("hello\n");
        bed.run(&format!("remove {unwanted}")).assert_shows("");

        disk.free();
        bed.servers[0].wait_for_stderr("room again");
        assert_gives_local_output(&bed, &id, "twice.xml n=202");
        bed.servers[0].restart();
        bed.run(&format!("attach {finished}")).assert_shows("hello\n");
        bed.run("run hello.xml").assert_shows("hello\n");
        assert!(end.is_running());
    }
}

#[test]
fn a_disk_that_is_filled_again_and_again_under_a_job_that_writes_costs_no_job() {
    let Some((disk, bed)) = hub_on_disk(128) else { return };
    let _worker = worker(&bed, "N01");
    let finished = submit(&bed, "hello.xml");
    let id = submit(&bed, "lines.xml n=4000");
    for round in 1..=5 {
        disk.fill(fastrand::u64(..400 << 10));
        let said = |news: &str| bed.servers[0].stderr().matches(news).count() >= round;
        wait_until("the hub has noticed", || said("no room left"));
        disk.free();
        wait_until("the hub goes on", || said("room again"));
        std::thread::sleep(std::time::Duration::from_millis(fastrand::u64(200..600)));
    }
    assert_gives_local_output(&bed, &id, "lines.xml n=4000");
    bed.run(&format!("attach {finished}")).assert_shows("hello\n");
}

#[test]
fn a_hub_starts_on_a_full_disk_and_waits_if_even_its_reserve_is_gone() {
    let Some((disk, mut bed)) = hub_on_disk(64) else { return };
    let id = submit(&bed, "hello.xml");
    bed.servers[0].terminate();
    bed.servers[0].finish();
    disk.fill(0);
    bed.servers[0].restart();
    assert_eq!(jobs(&bed).len(), 1);

    disk.fill(0);
    bed.servers[0].wait_for_stderr("the hub waits until");
    disk.free();
    bed.servers[0].wait_for_stderr("room again");
    let _worker = worker(&bed, "N01");
    bed.run(&format!("attach {id}")).assert_shows("hello\n");
}

#[test]
fn a_disk_that_fills_while_the_hub_restarts_its_server_does_not_end_the_hub() {
    let Some((disk, bed)) = hub_on_disk(64) else { return };
    let id = submit(&bed, "hello.xml");
    for round in 0..12 {
        disk.fill(2 << 20);
        // The hub now gives up its reserve, and starts its server again.
        wait_until("the reserve is gone", || !bed.path("hub/server/reserve").exists());
        std::thread::sleep(std::time::Duration::from_millis(round));
        disk.fill(0);
        disk.free();
        let said = || bed.servers[0].stderr().matches("room again").count() as u64;
        wait_until("the hub goes on", || said() > round);
    }
    let _worker = worker(&bed, "N01");
    bed.run(&format!("attach {id}")).assert_shows("hello\n");
}

#[test]
fn on_a_full_server_of_ones_own_jobs_can_be_cancelled_and_removed_and_workers_start() {
    let bed = server_with_limit(8);
    let first = worker(&bed, "N01");
    let patient = submit(&bed, "twice.xml n=1");
    let greedy = submit(&bed, "lines.xml n=1000000");
    wait_until_paused(&bed, &greedy);
    let mut viewer = bed.spawn(&format!("attach {patient}"));
    viewer.wait_for_stderr("no room");
    bed.run("submit hello.xml").assert_fails(2, &["no room", "not submitted"]);

    drop(first);
    let _end = worker(&bed, "end");
    bed.run(&format!("cancel {greedy}")).assert_shows("");
    assert_eq!(job(&bed, &greedy)["state"], "cancelled");
    bed.run(&format!("remove {greedy}")).assert_shows("");
    viewer.finish().assert_shows(&locally(&bed, "twice.xml n=1").stdout);
}

#[test]
fn expiry_makes_room_on_a_full_server() {
    let bed = server_with_limit(8);
    let _worker = worker(&bed, "N01");
    let brief = submit(&bed, "lines.xml n=300 --keep 8s");
    wait_until("it has ended", || job(&bed, &brief)["state"] == "succeeded");
    let id = submit(&bed, "lines.xml n=300");
    assert_gives_local_output(&bed, &id, "lines.xml n=300");
    assert_eq!(jobs(&bed).len(), 1);
}

/// The oldest server refuses with an error of its own, and the newest does not answer.
#[test]
fn a_server_of_ones_own_whose_disk_is_really_full_is_recognised() {
    let (mut bed, port) = (Testbed::empty(XVM), free_port());
    let Some(disk) = SmallDisk::mount(bed.path("data"), 32) else { return };
    bed.servers.push(bed.start_nats_server(port, "jetstream { store_dir: data }"));
    bed.write_cluster_file(&format!("servers = ['127.0.0.1:{port}']\nlease = '2s'"));
    write_programs(&bed);
    let _worker = worker(&bed, "N01");
    let mut run = bed.spawn("run twice.xml n=50");
    run.wait_for_stderr("waiting for a node");
    disk.fill(0);
    let _end = bed.spawn("worker --name end --threads 1");
    run.wait_for_stderr("no room");
}
