//! Cancelling, progress, lines as they come, and checkpoints.

use crate::{ENDLESS, HOT_LOOP, generated, load};
use std::sync::mpsc;
use std::time::Duration;
use xvm::{CancelHandle, Engine, Job, Progress};

#[test]
fn another_thread_cancels_a_job_once_its_first_line_has_come() {
    let (cancel, (sender, lines)) = (CancelHandle::new(), mpsc::channel());
    let job = Job::new(&load(&Engine::new(), ENDLESS)).cancel_with(&cancel);
    let run = std::thread::spawn(move || {
        job.run_with_lines(|line| sender.send(line.to_owned()).unwrap())
    });
    assert_eq!(lines.recv().unwrap(), "started");
    cancel.cancel();
    assert_eq!(run.join().unwrap().unwrap_err().kind, "interrupted");
}

#[test]
fn a_cancelled_handle_lets_no_job_start() {
    let (job, cancel) = (Job::new(&load(&Engine::new(), "")), CancelHandle::new());
    cancel.cancel();
    assert_eq!(job.clone().cancel_with(&cancel).run().unwrap_err().kind, "interrupted");
    assert!(job.run().is_ok());
}

#[test]
fn lines_come_whole_and_outputs_are_kept() {
    let body = r##"<FILL to="m0-m49999" value="#7"/><SHOW from="m0-m49999"/><SHOW text="é"/>
        <OUTPUT name="x" from="m0"/>"##;
    let (job, mut lines) = (Job::new(&load(&Engine::new(), body)), Vec::new());
    let streamed = job.run_with_lines(|line| lines.push(line.to_owned())).unwrap();
    let whole = job.run().unwrap();
    assert!(whole.text.len() > 64 << 10, "it is longer than one write");
    assert_eq!(lines, Vec::from_iter(whole.lines()));
    assert_eq!((&*streamed.text, streamed.outputs), ("", whole.outputs));
}

#[test]
fn progress_counts_the_tasks_of_each_run_anew() {
    let body = format!(
        r##"<FORK name="end"/><FORK name="end"/><JOIN/>
        <PROGRESS done="#1" total="#4"/><PROGRESS done="#2.5" total="#4"/>{ENDLESS}<LABEL name="end"/>"##
    );
    let (sender, reports) = mpsc::channel();
    let job = Job::new(&load(&Engine::new(), &body))
        .threads(1)
        .on_progress(move |progress| _ = sender.send(progress));
    for _ in 0..2 {
        let cancel = CancelHandle::new();
        let job = job.clone().cancel_with(&cancel);
        let run = std::thread::spawn(move || job.run());
        let progress = reports.iter().find(|progress| progress.reported == Some((2.5, 4.0)));
        cancel.cancel();
        assert!(run.join().unwrap().is_err());
        let reported = Some((2.5, 4.0));
        assert_eq!(
            progress,
            Some(Progress { done: 2, running: 1, reported, ..Progress::default() })
        );
        reports.try_iter().for_each(drop);
    }
}

#[test]
fn a_stopped_job_is_resumed_with_its_whole_output() {
    let (engine, folder) = (Engine::new(), tempfile::tempdir().unwrap());
    let program = load(&engine, &HOT_LOOP.replace("<CHECKPOINT/>", ""));
    let job = Job::new(&program).input("n", 1_000_000).checkpoint(folder.path());
    assert_eq!(job.clone().timeout(Duration::ZERO).run().unwrap_err().kind, "limit");
    assert_eq!(job.run().unwrap_err().kind, "input", "the folder holds a job already");

    let resumed = Job::resume(&engine, folder.path());
    for changed in [resumed.clone().input("n", 5), resumed.clone().seed(5)] {
        assert_eq!(
            changed.run().unwrap_err().message,
            "a checkpoint holds its job's inputs and seed"
        );
    }
    for _ in 0..2 {
        let results = resumed.run().unwrap();
        assert_eq!(results.text, "started\n");
        assert_eq!(results.outputs["x"].values, generated(1_000_000));
    }
}
