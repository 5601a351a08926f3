//! Jobs on a cluster.

use crate::{ENDLESS, HOT_LOOP, generated, load};
use xvm::{CancelHandle, Cluster, Engine, Job};
use xvm_testbed::Testbed;

#[test]
fn jobs_are_run_submitted_cancelled_and_removed() {
    let (bed, engine) = (Testbed::hub(env!("CARGO_BIN_EXE_xvm")), Engine::new());
    let _worker = bed.worker("N01", "--threads 1");
    let cluster = Cluster::new(bed.cluster_file()).unwrap();
    let job = Job::new(&load(&engine, HOT_LOOP)).input("n", 3);
    let results = cluster.run(&job).unwrap();
    assert_eq!(results.outputs["x"].values, generated(3));
    assert_eq!(results, job.run().unwrap());

    let failing = Job::new(&load(&engine, r##"<DIV target="x" first="#1" second="#0"/>"##));
    assert_eq!(cluster.run(&failing).unwrap_err(), failing.run().unwrap_err());

    // Giving up an attachment leaves the job running, and giving up a job that was started ends it.
    let (endless, stop) = (Job::new(&load(&engine, ENDLESS)), CancelHandle::new());
    let id = cluster.submit(&endless).unwrap();
    let waited = cluster.attach(id).cancel_with(&stop).wait_with_lines(|_| stop.cancel());
    assert_eq!(waited.unwrap_err().kind, "interrupted");
    assert!(cluster.cancel(id).unwrap());
    assert_eq!(cluster.attach(id).wait().unwrap_err().message, format!("job {id} was cancelled"));
    cluster.remove(id).unwrap();
    assert!(cluster.attach(id).wait().unwrap_err().message.contains("has no job"));

    let stop = CancelHandle::new();
    let started = cluster.start(&endless.cancel_with(&stop)).unwrap();
    assert_eq!(started.wait_with_lines(|_| stop.cancel()).unwrap_err().kind, "interrupted");
    assert!(!cluster.cancel(started.id()).unwrap());
}

#[test]
fn a_bad_job_is_refused_before_the_cluster_file_is_read() {
    let folder = tempfile::tempdir().unwrap();
    let cluster = Cluster::new(folder.path().join("absent.toml")).unwrap();
    let job = Job::new(&load(&Engine::new(), HOT_LOOP));
    let kind = |job: &Job| cluster.run(job).unwrap_err().kind;
    assert_eq!(kind(&job), "input");
    assert_eq!(kind(&job.clone().input("n", 1).checkpoint(folder.path())), "input");
    assert_eq!(kind(&job.input("n", 1)), "io");
}
