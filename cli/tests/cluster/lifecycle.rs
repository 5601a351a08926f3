//! A job from its submission to the removal of its data.

use crate::XVM;
use crate::support::{
    ENDLESS, cluster, jobs, locally, stats, stored, submit, with_hub, write_program,
};
use futures_util::{FutureExt, StreamExt};
use xvm_cluster::protocol::{JobId, Key, Stream};
use xvm_cluster::{Store, Sweeper};
use xvm_testbed::{Process, Testbed, wait_until};

/// A job whose tasks keep N01 and N02 busy, with some pages in the hub.
fn write_endless(bed: &Testbed) {
    let body = "<RANDOM to='m0-m20000'/><FORK name='endless' id='N02' clone='m0-m20000'/>
        <CALL name='nothing' id='N02'/><MIGRATE id='N01'/><SHOW text='started'/>";
    write_program(bed, "endless.xml", &format!("{body}{ENDLESS}"));
}

/// Seen from the outside: the process no longer uses the processor.
#[cfg(target_os = "linux")]
fn wait_until_idle(worker: &Process) {
    let threads = format!("/proc/{}/task", worker.id());
    let is_running = |thread: std::io::Result<std::fs::DirEntry>| {
        let stat = std::fs::read_to_string(thread.unwrap().path().join("stat"));
        stat.is_ok_and(|stat| stat.contains(") R "))
    };
    wait_until("the worker is idle", || !std::fs::read_dir(&threads).unwrap().any(is_running));
}

#[test]
#[cfg(target_os = "linux")]
fn ctrl_c_cancels_the_job_everywhere() {
    let (bed, workers) = cluster::<2>();
    write_endless(&bed);
    let mut run = bed.spawn("run endless.xml");
    run.wait_for_stdout("started\n");
    run.interrupt();
    assert_eq!(run.finish().status, Some(-2));
    assert_eq!(jobs(&bed)[0]["state"], "cancelled");
    workers.iter().for_each(wait_until_idle);
    wait_until("the working data is gone", || stored(&bed, Stream::Work) == (0, 0));
}

#[test]
fn ctrl_c_on_attach_leaves_the_job_and_cancel_stops_it() {
    let (bed, _workers) = cluster::<2>();
    write_endless(&bed);
    let job = submit(&bed, "endless.xml");
    let [mut leaves, mut stays] = [(); 2].map(|()| bed.spawn(&format!("attach {job}")));
    leaves.wait_for_stdout("started\n");
    leaves.interrupt();
    assert_eq!(leaves.finish().status, Some(-2));
    wait_until("the job is listed as running", || jobs(&bed)[0]["state"] == "running");

    bed.run(&format!("cancel {job}")).assert_shows("");
    stays.finish().assert_fails(1, &["was cancelled"]);
    bed.run(&format!("cancel {job}")).assert_fails(0, &["had ended already"]);
    for command in ["attach", "cancel"] {
        bed.run(&format!("{command} 0123456789ab")).assert_fails(2, &["no job 0123456789ab"]);
        bed.run(&format!("{command} a.>")).assert_fails(2, &["twelve digits"]);
    }
}

#[test]
fn working_data_goes_at_once_and_the_output_after_its_time() {
    let (bed, _workers) = cluster::<2>();
    let body = "<RANDOM to='m0-m50000'/><CALL name='nothing' id='N01' clone='m0-m50000'/>
        <CALL name='nothing' id='N02' clone='m0-m50000'/><SHOW text='done'/>";
    write_program(&bed, "job.xml", body);
    let [kept, brief] = ["", "--keep 1s"].map(|keep| submit(&bed, &format!("job.xml {keep}")));
    wait_until("one job is left", || jobs(&bed).len() == 1);
    bed.run(&format!("attach {brief}")).assert_fails(2, &["no job"]);
    bed.run(&format!("attach {kept}")).assert_shows("done\n");
    wait_until("nothing else is stored", || {
        (stored(&bed, Stream::Work), stored(&bed, Stream::Queue).0) == ((0, 0), 1)
    });
}

#[test]
fn a_lease_on_a_job_that_has_been_removed_leaves_nothing_behind() {
    let (bed, _workers) = cluster::<1>();
    let gone = JobId::new(7);
    with_hub(&bed, async |link| {
        let store = Store::open(link, |_| ()).await.unwrap();
        let mut written = store.link.client.subscribe("xvm.job.>").await.unwrap();
        store.overwrite(&gone.ticket(), "".into()).await;
        while store.is_queued(gone).await {}
        assert!(written.next().now_or_never().is_none());
    });
}

#[test]
fn what_an_unfinished_submission_wrote_is_swept_once_it_lies_still() {
    let bed = Testbed::hub(XVM);
    write_program(&bed, "job.xml", "<SHOW text='kept'/>");
    let part = |number| Key::Program(number).subject(JobId::new(7));
    let job = with_hub(&bed, async |link| {
        let store = Store::open(link, |_| ()).await.unwrap();
        let mut sweeper = Sweeper::new(store.clone());
        store.overwrite(&part(0), "x".into()).await;
        let job = submit(&bed, "job.xml");
        let mut is_left = Vec::new();
        for sweep in 0..9 {
            if sweep == 2 {
                store.overwrite(&part(1), "y".into()).await;
            }
            sweeper.sweep().await;
            is_left.push(store.read(Stream::Work, &part(0)).await.is_some());
        }
        assert_eq!(is_left.iter().position(|is_left| !is_left), Some(4));
        job
    });
    let _worker = bed.worker("N01", "--threads 1");
    bed.run(&format!("attach {job}")).assert_shows("kept\n");
}

#[test]
fn inputs_tasks_results_and_lines_may_be_far_larger_than_a_message() {
    let (bed, _workers) = cluster::<2>();
    let mut rng = fastrand::Rng::with_seed(1);
    bed.write("data.csv", String::from_iter((0..400_000).map(|_| format!("{}\n", rng.i64(..)))));
    let body = "<INPUT name='data' type='int' at='#m0' count='n'/><MIGRATE id='N01'/>
        <CALL name='child' id='N02' clone='#m0[n]' to='#m500000[n]'/>
        <OUTPUT name='result' from='#m500000[n]'/><QUIT/>
        <LABEL name='child'/><SHOW from='#m0[n]'/><RANDOM to='#m0[n]'/><RETURN from='#m0[n]'/>";
    write_program(&bed, "job.xml", body);
    let [ran, expected] = [
        bed.run("run job.xml data=data.csv --seed 3"),
        locally(&bed, "job.xml data=data.csv --seed 3"),
    ];
    assert!(expected.stdout.len() > 10 << 20 && ran == expected, "{}", ran.stderr);
}

#[test]
fn a_program_travels_to_each_node_once() {
    let (bed, _workers) = cluster::<2>();
    let mut rng = fastrand::Rng::with_seed(1);
    let ballast = String::from_iter((0..1_500_000).map(|_| rng.alphanumeric()));
    let calls = "<CALL name='nothing' id='N01'/><CALL name='nothing' id='N02'/>".repeat(5);
    write_program(&bed, "job.xml", &format!("{calls}<QUIT/><SHOW text='{ballast}'/>"));
    let [first, second] = [(); 2].map(|()| {
        bed.run("run job.xml --stats stats.json").assert_shows("");
        stats(&bed)
    });
    let size = first["bytes_sent"].as_u64().unwrap();
    let fetched = [&first, &second].map(|stats| stats["bytes_fetched"].as_u64().unwrap());
    assert!(size > 1_500_000 && fetched[0] > size / 2 && fetched[0] < size * 21 / 10, "{first}");
    assert!(fetched[1] < size / 10, "{second}");
}

#[test]
fn what_is_wrong_with_a_request_is_said_before_anything_is_submitted() {
    let (bed, []) = cluster();
    write_program(&bed, "job.xml", "<INPUT name='n' type='int' to='n'/>");
    for (arguments, message) in [
        ("run job.xml", "the input `n` is missing"),
        ("submit job.xml n=x", "the input `n` cannot be read"),
        ("run job.xml n=1 --stats no/such/folder.json", "no/such/folder.json"),
        ("run job.xml n=1 --checkpoint saved", "--checkpoint is for a local run"),
        ("worker --name N00", "any node"),
    ] {
        bed.run(arguments).assert_fails(2, &[message]);
    }
    assert!(jobs(&bed).is_empty());
}
