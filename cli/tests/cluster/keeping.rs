//! A job's saved work is deleted only by its owner, or when its time is up.

use crate::XVM;
use crate::support::{
    ENDLESS, cluster, job, jobs, locally, stored, submit, with_hub, worker, workers, write_program,
};
use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, SystemTime};
use xvm_cluster::protocol::Stream;
use xvm_testbed::{Testbed, wait_until};

/// Two leases, the time after which a viewer misses the coordinator, and `--max-wait 1s` several times over.
const PAST_MAX_WAIT: Duration = Duration::from_secs(8);

const TWO_PARTS: &str =
    "<SHOW text='one'/><CHECKPOINT/><CALL name='nothing' id='end'/><SHOW text='two'/>";

#[test]
fn those_who_watch_a_started_job_wait_for_its_only_worker() {
    let (bed, [mut only]) = cluster();
    write_program(&bed, "job.xml", &format!("<SHOW text='one'/>{ENDLESS}"));
    let mut run = bed.spawn("run job.xml --max-wait 1s");
    run.wait_for_stdout("one\n");
    let id = jobs(&bed)[0]["id"].as_str().unwrap().to_owned();
    only.kill();
    let mut attach = bed.spawn(&format!("attach {id}"));
    for viewer in [&mut run, &mut attach] {
        viewer.wait_for_stderr("waiting for a worker");
    }
    sleep(PAST_MAX_WAIT / 2);
    assert!(run.is_running() && attach.is_running());
    assert_eq!(job(&bed, &id)["state"], "running");
}

#[test]
fn a_task_waits_for_a_node_that_the_job_has_had() {
    let (bed, [_first, mut second]) = cluster();
    let body = "<MIGRATE id='N01'/><CALL name='nothing' id='N02'/><SHOW text='one'/>
        <LABEL name='again'/><CALL name='nothing' id='N02'/><JMP to='again'/>";
    write_program(&bed, "job.xml", body);
    let mut run = bed.spawn("run job.xml --max-wait 1s");
    run.wait_for_stdout("one\n");
    second.kill();
    // Whichever worker looked after the job, the one that does now finds no N02.
    run.wait_for_stderr("waiting for a node named `N02`");
    sleep(PAST_MAX_WAIT / 2);
    assert!(run.is_running());
    second.restart();
    wait_until("it goes on", || jobs(&bed)[0]["progress"]["unplaced"] == serde_json::json!([]));
}

#[test]
fn a_started_job_outlasts_the_wait_for_a_node_that_it_has_never_had() {
    let (bed, _workers) = cluster::<1>();
    write_program(&bed, "job.xml", TWO_PARTS);
    let ran = bed.run("run job.xml --max-wait 1s");
    ran.assert_fails(1, &["error[limit]", "named `end`", "The job is kept"]);
    let _end = worker(&bed, "end");
    let id = jobs(&bed)[0]["id"].as_str().unwrap().to_owned();
    bed.run(&format!("attach {id}")).assert_shows("one\ntwo\n");
}

#[test]
fn attach_leaves_a_job_that_has_not_started_in_the_queue() {
    let bed = Testbed::hub(XVM);
    write_program(&bed, "job.xml", "<SHOW text='late'/>");
    let id = submit(&bed, "job.xml --max-wait 1s");
    bed.run(&format!("attach {id}")).assert_fails(1, &["error[limit]", "The job is kept"]);
    let _worker = worker(&bed, "N01");
    bed.run(&format!("attach {id}")).assert_shows("late\n");
}

#[test]
fn a_job_outlasts_the_loss_of_two_of_three_servers() {
    let mut bed = Testbed::replicated(XVM);
    let _workers = workers::<1>(&bed);
    write_program(&bed, "job.xml", &format!("<SHOW text='one'/>{ENDLESS}"));
    let mut run = bed.spawn("run job.xml --max-wait 1s");
    run.wait_for_stdout("one\n");
    bed.servers[..2].iter_mut().for_each(|server| server.kill());
    // The last server takes ten seconds or so to find that it is alone.
    sleep(3 * PAST_MAX_WAIT);
    bed.servers[..2].iter_mut().for_each(|server| server.restart());
    let before = with_hub(&bed, async |link| revision_of_jobs(&link).await);
    wait_until("the job is looked after", || {
        with_hub(&bed, async |link| revision_of_jobs(&link).await) > before + 5
    });
    wait_until("it runs", || jobs(&bed)[0]["state"] == "running");
    assert!(run.is_running());
}

async fn revision_of_jobs(link: &xvm_cluster::Connection) -> u64 {
    loop {
        if let Ok(stream) = link.jetstream.get_stream(Stream::Jobs.name()).await {
            return stream.cached_info().state.last_sequence;
        }
    }
}

#[test]
fn output_stays_for_thirty_days_unless_run_has_delivered_it() {
    let (bed, _workers) = cluster::<1>();
    write_program(&bed, "job.xml", "<SHOW text='done'/>");
    let watched = submit(&bed, "job.xml");
    bed.run(&format!("attach {watched}")).assert_shows("done\n");
    for keep in ["", "--keep 100h"] {
        bed.run(&format!("run job.xml {keep}")).assert_shows("done\n");
    }
    let hours_left = jobs(&bed).into_iter().map(|job| {
        let expires = humantime::parse_rfc3339(job["expires"].as_str().unwrap()).unwrap();
        expires.duration_since(SystemTime::now()).unwrap().as_secs().div_ceil(3600)
    });
    assert_eq!(Vec::from_iter(hours_left), [30 * 24, 24, 100]);
}

#[test]
fn remove_deletes_all_of_a_job_in_any_state() {
    let (bed, workers) = cluster::<1>();
    write_program(&bed, "done.xml", "<SHOW text='done'/>");
    write_program(&bed, "endless.xml", &format!("<SHOW text='started'/>{ENDLESS}"));
    let [kept, done, running] = ["done.xml", "done.xml", "endless.xml"].map(|it| submit(&bed, it));
    bed.run(&format!("attach {done}")).assert_shows("done\n");
    let mut viewer = bed.spawn(&format!("attach {running}"));
    viewer.wait_for_stdout("started\n");
    for id in [&done, &running] {
        bed.run(&format!("remove {id}")).assert_shows("");
    }
    viewer.finish().assert_fails(2, &["no job"]);
    bed.run(&format!("attach {kept}")).assert_shows("done\n");
    drop(workers);
    let queued = submit(&bed, "done.xml");
    for id in [&queued, &kept] {
        bed.run(&format!("remove {id} --json")).assert_shows(&format!("{{\"id\": \"{id}\"}}\n"));
        bed.run(&format!("remove {id}")).assert_fails(2, &["no job"]);
    }
    wait_until("nothing is left", || Stream::ALL.iter().all(|&it| stored(&bed, it) == (0, 0)));
}

/// The server says "not found" of a record whose file it cannot read.
#[test]
fn a_record_that_the_server_cannot_read_is_not_taken_for_absent() {
    for stream in [Stream::Jobs, Stream::Work] {
        let mut bed = Testbed::hub(XVM);
        write_program(&bed, "job.xml", "<SHOW text='kept'/>");
        let id = submit(&bed, "job.xml");
        bed.servers[0].terminate();
        bed.servers[0].finish();
        bed.servers[0].restart();
        let file =
            bed.path(&format!("hub/server/jetstream/$G/streams/{}/msgs/1.blk", stream.name()));
        // The server drops what it has read after ten seconds.
        sleep(Duration::from_secs(12));
        // A link to a folder takes its place in one step: the server forgets a file that it finds missing.
        fs::hard_link(&file, bed.path("aside")).unwrap();
        std::os::unix::fs::symlink(bed.path("hub"), bed.path("link")).unwrap();
        fs::rename(bed.path("link"), &file).unwrap();
        let mut worker = worker(&bed, "N01");
        worker.wait_for_stderr("cannot read it");
        fs::rename(bed.path("aside"), &file).unwrap();
        bed.run(&format!("attach {id}")).assert_shows("kept\n");
    }
}

#[test]
fn jobs_outlive_the_loss_of_the_queue() {
    let bed = Testbed::hub(XVM);
    write_program(&bed, "job.xml", "<SHOW text='kept'/>");
    let id = submit(&bed, "job.xml");
    with_hub(&bed, async |link| {
        link.jetstream.delete_stream(Stream::Queue.name()).await.unwrap();
        let mut sweeper =
            xvm_cluster::Sweeper::new(xvm_cluster::Store::open(link, |_| ()).await.unwrap());
        for _ in 0..3 {
            sweeper.sweep().await;
        }
    });
    let _worker = worker(&bed, "N01");
    bed.run(&format!("attach {id}")).assert_shows("kept\n");
}

/// The fixture has the streams of a hub that ran `hub-1.xml`: with seed 1 to its end, with seeds 2 and 3 until
/// they waited and their worker was drained, and with seed 4 not at all. Never make it anew: add others beside it.
#[test]
fn a_hub_of_format_1_goes_on_with_its_jobs() {
    let mut bed = Testbed::empty(XVM);
    let fixtures = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    copy_folder(&fixtures.join("hub-1"), &bed.path("hub/server/jetstream/$G/streams"));
    bed.write("hub-1.xml", include_str!("../fixtures/hub-1.xml"));
    bed.servers.push(bed.start_hub("--dir hub --lease 2s"));
    let found = jobs(&bed);
    assert_eq!(
        Vec::from_iter(found.iter().map(|it| &it["state"])),
        ["succeeded", "running", "running", "queued"]
    );
    let _worker = bed.worker("old", "--threads 1 --attr Late=true");
    for (job, inputs) in found.iter().zip(["0 --seed 1", "1 --seed 2", "2 --seed 3", "1 --seed 4"])
    {
        let expected = locally(&bed, &format!("hub-1.xml waits={inputs}")).stdout;
        bed.run(&format!("attach {}", job["id"].as_str().unwrap())).assert_shows(&expected);
    }
    let rank = &crate::advertisements::query(&bed, "nodes")[0]["ResourceRank"];
    assert!(rank.as_f64().unwrap() > 0.15, "the history is there: {rank}");
}

fn copy_folder(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
        match entry.file_type().unwrap().is_dir() {
            true => copy_folder(&entry.path(), &to.join(entry.file_name())),
            false => drop(fs::copy(entry.path(), to.join(entry.file_name())).unwrap()),
        }
    }
}
