//! What it costs to call the library again: the time of an empty run, and what later runs compile.

use anyhow::{Result, ensure};
use std::time::Duration;
use xvm_api::{Engine, EngineKind, Job, Program, Tuning};
use xvm_benches::{Target, fastest_in_turns, in_repository, timed};

const EMPTY_RUN_MICROSECONDS: Target = Target::AtMost(2.0);

fn main() -> Result<()> {
    if cfg!(debug_assertions) {
        println!("This is not a release build, so its times are too long.\n");
    }
    empty_run()?;
    println!("\n{:<20}{:>24}{:>24}{:>24}  second: 0", "", "first run", "second", "third");
    for name in ["integral", "quicksort", "primes", "linpack"] {
        for kind in [EngineKind::Interp, EngineKind::Jit, EngineKind::Auto] {
            three_runs(name, kind)?;
        }
    }
    Ok(())
}

fn empty_run() -> Result<()> {
    // A batch is short enough to fit between two interruptions by the system.
    const RUNS: u32 = 500;
    let job = Job::from_xml("<XMLVM><START/><QUIT/></XMLVM>")?;
    let batch = || (0..RUNS).try_for_each(|_| Ok(job.run().map(drop)?));
    let seconds = fastest_in_turns(1, 1000, |_| Ok(timed(batch)?.0))?[0];
    let (time, target) = (seconds * 1e6 / f64::from(RUNS), EMPTY_RUN_MICROSECONDS);
    println!("an empty run: {time:.2} µs, target {target}, {}", target.verdict(time));
    Ok(())
}

fn three_runs(name: &str, kind: EngineKind) -> Result<()> {
    let engine = Engine::with(kind, Tuning::default());
    let program = Program::from_file(&engine, in_repository(&format!("corpus/{name}.xml")))?;
    let job = Job::new(&program);
    print!("{:<20}", format!("{name}, {kind:?}").to_lowercase());
    let mut compiled = [0; 3];
    for count in &mut compiled {
        let before = program.compilations();
        let (seconds, _) = timed(|| Ok(job.run()?))?;
        // Machine code that a run has asked for may be ready only after the run.
        std::thread::sleep(Duration::from_millis(100));
        *count = program.compilations() - before;
        print!("{:>24}", format!("{count} compiled, {:.1} ms", seconds * 1e3));
    }
    println!("  {}", if compiled[1] == 0 { "met" } else { "MISSED" });
    ensure!(compiled[0] > 0, "{name} has no hot code, so it shows nothing");
    Ok(())
}
