//! SIGKILL at seeded moments, with another engine and number of threads after each.

use super::{BUSY, Folder, Signal, wait_until};
use fastrand::Rng;
use serde_json::Value;
use std::collections::BTreeSet;
use std::fs;
use std::process::Command;
use std::time::Duration;

const ENGINES: &[&str] = &[
    "reference",
    "interp",
    "auto",
    #[cfg(feature = "jit")]
    "jit",
    #[cfg(feature = "jit")]
    "auto --jit-threshold 100",
];

const SITUATIONS: [&str; 6] =
    ["deep calls", "open forks", "a join", "a held segment", "an awaited segment", "a batch loop"];

#[test]
fn a_job_that_is_killed_again_and_again_gives_the_same_bytes() {
    let (folder, mut met) = (Folder::busy(), BTreeSet::new());
    kill_and_resume(&folder, "prog.xml data=data.csv", 200, |engine| {
        if met.len() < SITUATIONS.len() {
            met.extend(situations(&folder.inspect(), engine));
        }
        SITUATIONS.into_iter().find(|situation| !met.contains(situation))
    });
}

#[test]
fn a_python_job_that_is_killed_again_and_again_gives_the_same_bytes() {
    let folder = Folder::with_program("");
    folder.write("walkers.py", include_str!("../../fixtures/walkers.py"));
    let xvmc = Command::new(env!("CARGO_BIN_EXE_xvmc")).arg(folder.path("walkers.py")).status();
    assert!(xvmc.unwrap().success());
    let mut has_met_forks = false;
    kill_and_resume(&folder, "walkers.xvb", 100, |_| {
        has_met_forks = has_met_forks || folder.inspect()["tasks"].as_array().unwrap().len() > 2;
        (!has_met_forks).then_some("an open prange")
    });
}

/// Runs the job to its end again and again, until it has been killed `least` times. After each kill
/// that leaves a checkpoint, `unmet` gets the engine, and names what no checkpoint has held yet.
fn kill_and_resume(
    folder: &Folder,
    job: &str,
    least: usize,
    mut unmet: impl FnMut(&str) -> Option<&'static str>,
) {
    let whole = folder.run(&format!("{job} --seed 7"));
    assert_eq!(whole.status, Some(0), "{}", whole.stderr);

    let (mut rng, mut kills, mut missing) = (Rng::with_seed(1), 0, Some("anything"));
    while kills < least || missing.is_some() {
        assert!(kills < 5 * least, "no checkpoint held {missing:?}");
        loop {
            let engine = ENGINES[rng.usize(..ENGINES.len())];
            let how = format!("--engine {engine} --threads {}", rng.u8(1..=3));
            let before = folder.newest();
            let mut job = folder.start(&match before {
                None => format!("run {job} --seed 7 --checkpoint job --checkpoint-every 1ms {how}"),
                Some(_) => format!("resume job {how}"),
            });
            // Most kills wait for progress. The others may strike while the job starts or loads.
            if rng.u8(..5) > 0 {
                wait_until(|| folder.newest() > before.max(Some(0)) || job.has_ended());
            }
            std::thread::sleep(Duration::from_micros(rng.u64(..8000)));

            let ran = job.stop(Signal::KILL);
            let output = fs::read_to_string(folder.path("out")).unwrap();
            assert_eq!(ran.stderr, "");
            if let Some(status) = ran.status.filter(|&status| status != -Signal::KILL.as_raw()) {
                assert_eq!((status, &output), (0, &whole.stdout), "after {kills} kills");
                break;
            }
            assert!(whole.stdout.starts_with(&output), "after {kills} kills: {output}");
            kills += 1;
            if folder.newest().is_some() {
                missing = unmet(engine);
            }
        }
        fs::remove_dir_all(folder.path("job")).unwrap();
    }
}

fn situations(checkpoint: &Value, engine: &str) -> impl Iterator<Item = &'static str> + use<> {
    let tasks = checkpoint["tasks"].as_array().unwrap();
    let any = |holds: &dyn Fn(&Value) -> bool| tasks.iter().any(holds);
    let source_line = |task: &Value| BUSY.lines().nth(task["line"].as_u64().unwrap() as usize - 1);
    let holds = [
        any(&|task| task["call_depth"].as_u64() > Some(10_000)),
        tasks.len() > 2,
        any(&|task| task["state"] == "joining"),
        checkpoint["segments"] != 0,
        any(&|task| task["state"] == "taking"),
        engine != "reference" && any(&|task| source_line(task).unwrap().contains("<!-- batch")),
    ];
    SITUATIONS.into_iter().zip(holds).filter_map(|(name, holds)| holds.then_some(name))
}
