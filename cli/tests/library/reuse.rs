//! What lasts from one run to the next, and what must not.

use crate::{HOT_LOOP, generated, in_repository, load, xml};
use std::collections::HashSet;
use std::thread;
use xvm::{Engine, EngineKind, Job, Program, Tuning};

const N: i64 = 500_000;

fn check(job: &Job, n: i64) {
    assert_eq!(job.clone().input("n", n).run().unwrap().outputs["x"].values, generated(n));
}

#[test]
fn a_second_run_compiles_nothing() {
    for kind in [EngineKind::Interp, EngineKind::Jit] {
        let program = load(&Engine::with(kind, Tuning::default()), HOT_LOOP);
        check(&Job::new(&program), N);
        let (compiled, work) = (program.compilations(), program.insight().compiling);
        assert!(compiled > 0 && work > 0, "{kind:?}");
        check(&Job::new(&program), N);
        assert_eq!(
            (program.compilations(), program.insight().compiling),
            (compiled, work),
            "{kind:?}"
        );
    }
}

#[test]
fn a_job_keeps_its_compiled_code() {
    let job = Job::from_xml(&xml(HOT_LOOP)).unwrap().input("n", N);
    let (first, program) = (job.run().unwrap(), job.program().unwrap());
    // Only threaded code is counted: machine code comes from another thread, whenever it is ready.
    let work = program.insight().compiling;
    assert!(work > 0);
    assert_eq!(job.run().unwrap(), first);
    assert_eq!(program.insight().compiling, work);
}

#[test]
fn code_that_was_compiled_for_other_inputs_gives_the_right_result() {
    let job = Job::new(&load(&Engine::new(), HOT_LOOP));
    [N, 3, N + 1, 1000, N].into_iter().for_each(|n| check(&job, n));
}

#[test]
fn a_run_with_checkpoints_does_not_use_code_that_skips_them() {
    // The first iteration is stepped, so only later ones ask for a checkpoint.
    let body = HOT_LOOP.replace(
        "<CHECKPOINT/>",
        "<CMP first='i' second='#0'/><JEQ to='on'/><CHECKPOINT/><LABEL name='on'/>",
    );
    let program = load(&Engine::with(EngineKind::Interp, Tuning::default()), &body);
    let (job, folder) = (Job::new(&program), tempfile::tempdir().unwrap());
    check(&job, N);
    assert!(program.compilations() > 0);
    check(&job.checkpoint(folder.path()), 10);
    // Those at its start and at its end alone would be 0 and 1.
    let names = Vec::from_iter(folder.path().read_dir().unwrap().map(|it| it.unwrap().file_name()));
    assert!(
        names
            .iter()
            .any(|name| name.to_string_lossy().strip_prefix("checkpoint-") >= Some("000002")),
        "{names:?}"
    );
}

#[test]
fn threads_share_an_engine_and_a_program() {
    let program = Program::from_file(&Engine::new(), in_repository("corpus/integral.xml")).unwrap();
    let job = |n: i64| Job::new(&program).input("n", n).threads(3);
    let alone = |n: i64| {
        let engine = Engine::with(EngineKind::Reference, Tuning::default());
        let program = Program::from_file(&engine, in_repository("corpus/integral.xml")).unwrap();
        Job::new(&program).input("n", n).threads(1).run().unwrap()
    };
    thread::scope(|scope| {
        for n in [100_000, 200_000, 300_000, 400_000] {
            scope.spawn(move || {
                let expected = alone(n);
                (0..5).for_each(|_| assert_eq!(job(n).run().unwrap(), expected));
            });
        }
    });
}

#[test]
fn an_engine_keeps_its_threads() {
    // The two tasks never end, so each gets a thread, and each thread reports progress in time.
    let forks =
        r#"<FORK name="spin"/><FORK name="spin"/><JOIN/><LABEL name="spin"/><JMP to="spin"/>"#;
    let engine = Engine::new();
    let helper_of_a_run = || {
        let (caller, cancel) = (thread::current().id(), xvm::CancelHandle::new());
        let (sender, seen) = std::sync::mpsc::channel();
        let job = Job::new(&load(&engine, forks)).threads(2).cancel_with(&cancel).on_progress(
            move |_| {
                if thread::current().id() != caller {
                    sender.send(thread::current().id()).unwrap();
                    cancel.cancel();
                } else {
                    // This shifts the caller's ticks against the helper's.
                    thread::sleep(std::time::Duration::from_millis(7));
                }
            },
        );
        assert_eq!(job.run().unwrap_err().kind, "interrupted");
        seen.recv().unwrap()
    };
    assert_eq!(HashSet::from([helper_of_a_run(), helper_of_a_run()]).len(), 1);
}
