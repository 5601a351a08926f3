//! Compares a way of running programs with the reference engine, on generated programs.

use crate::generator::Source;
use crate::{Outcome, compile, options};
use std::ops::Range;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, Instant};
use xvm_bytecode::Program;
use xvm_jobs::{EngineKind, Inputs, Options, Tuning, simd_levels};

/// A candidate that hangs makes every step of shrinking slow.
const SHRINKING_TIME: Duration = Duration::from_secs(30);

/// `XVM_SEEDS`, which is `FIRST..END` or one seed, or else `default`.
pub fn seeds(default: Range<u64>) -> Range<u64> {
    let Ok(text) = std::env::var("XVM_SEEDS") else { return default };
    let number = |text: &str| text.parse::<u64>().expect("XVM_SEEDS is FIRST..END or one seed");
    match text.split_once("..") {
        Some((first, end)) => number(first)..number(end),
        None => number(&text)..number(&text) + 1,
    }
}

pub fn on_reference(program: &Arc<Program>) -> Outcome {
    Outcome::of(program, &Inputs::default(), &options(EngineKind::Reference, 1))
}

/// Options for a candidate's run of a generated program, which takes milliseconds unless it hangs.
/// The seed chooses the threads, the instruction set of batches, and how soon code is optimised,
/// replaced and asked to pause.
pub fn candidate_options(engine: EngineKind, seed: u64) -> Options {
    fn pick<T: Copy>(choices: &[T], seed: u64) -> T {
        choices[seed as usize % choices.len()]
    }
    let tuning = Tuning {
        hot_after: pick(&[1, 2, 5, 20, 60, 3, 400], seed),
        exit_budget: pick(&[1, 2, 16, 4, 1000], seed),
        batch_loss_budget: pick(&[30_000, 30_000, 0], seed),
        trial_wait: pick(&[16, 0, 16, 1 << 20], seed / 6),
        batches_at_any_cost: !seed.is_multiple_of(4),
        miss_budget: pick(&[100_000, 0, 1000], seed / 4),
        fuel: pick(&[1, 7, 100, 20_000], seed / 2),
        pause_after: pick(&[None, None, Some(300), Some(3000), None], seed / 3),
        simd: pick(&simd_levels(), seed / 8),
        jit_after: Some(pick(&[1, 100, 1, 1000], seed / 3)),
        jit_in_background: seed.is_multiple_of(11),
        allowance: pick(&[1 << 40, 1 << 40, 1 << 40, 100_000], seed / 5),
        max_code_bytes: pick(&[24 << 20, 24 << 20, 24 << 20, 24 << 20, 200_000], seed / 7),
        ..Tuning::default()
    };
    let timeout = Some(Duration::from_secs(20));
    Options { tuning, timeout, ..options(engine, pick(&[1, 2], seed)) }
}

/// A way to run a program, and its name.
pub struct Way<'a>(String, Box<Run<'a>>);

type Run<'a> = dyn Fn(&Arc<Program>) -> Outcome + 'a;

impl<'a> Way<'a> {
    pub fn new(name: impl Into<String>, run: impl Fn(&Arc<Program>) -> Outcome + 'a) -> Way<'a> {
        Way(name.into(), Box::new(run))
    }
}

/// The interpreter at each SIMD level, the other engines, both numbers of threads, and a job that is
/// stopped and resumed.
pub fn every_way(seed: u64) -> Vec<Way<'static>> {
    use EngineKind::*;
    let levels = simd_levels().into_iter().map(|simd| (Interp, Some(simd)));
    let others = [Jit, Auto].into_iter().filter(|_| cfg!(feature = "jit"));
    let engines = levels.chain(others.chain([Reference]).map(|engine| (engine, None)));
    let plain = (seed..).zip(engines).map(|(turn, (engine, simd))| {
        let mut options = candidate_options(engine, seed);
        options.tuning.simd = simd.unwrap_or(options.tuning.simd);
        options.threads = if engine == Reference { 2 } else { 1 + turn as usize % 2 };
        let name = format!("{engine:?}, {:?}, {} threads", options.tuning.simd, options.threads);
        Way::new(name, move |program| Outcome::of(program, &Inputs::default(), &options))
    });
    // Each leg compiles anew, so only some of the jobs can afford machine code.
    let options = candidate_options(if seed.is_multiple_of(5) { Auto } else { Interp }, seed);
    let resumed = move |program: &_| match seed % 3 {
        1 => Outcome::resumed_from_midway(program, &Inputs::default(), &options),
        _ => Outcome::resumed(program, &Inputs::default(), &options, seed),
    };
    plain.chain([Way::new("resumed", resumed)]).collect()
}

/// Checks that each of `ways` gives the reference's output and report for `source`, the program of `seed`.
///
/// If not, the program and a shrunken form of it are left in `folder`, and the error names them.
/// The program is there while it runs, so that it is also left by a crash of the whole process.
pub fn check(seed: u64, source: Source, folder: &Path, ways: &[Way]) -> Result<(), String> {
    let (whole, small) =
        (folder.join(format!("{seed}.xml")), folder.join(format!("{seed}-small.xml")));
    let text = source.to_string();
    std::fs::create_dir_all(folder)
        .and_then(|()| std::fs::write(&whole, &text))
        .expect("a writable folder");
    let program =
        compile(&text).map_err(|errors| format!("{} is malformed:\n{errors}", whole.display()))?;
    let Some(mut difference) = disagreement(&program, ways) else {
        return std::fs::remove_file(&whole).map_err(|error| error.to_string());
    };

    let deadline = Instant::now() + SHRINKING_TIME;
    let shrunk = source.shrink(|text| {
        let program = (Instant::now() < deadline).then(|| compile(text).ok()).flatten();
        let found = program.and_then(|program| disagreement(&program, ways));
        found.map(|found| difference = found).is_some()
    });
    std::fs::write(&small, shrunk.to_string()).expect("a writable folder");
    Err(format!(
        "XVM_SEEDS={seed}: {}, shrunk to {}\n{difference}",
        whole.display(),
        small.display()
    ))
}

fn disagreement(program: &Arc<Program>, ways: &[Way]) -> Option<String> {
    let expected = on_reference(program);
    ways.iter().find_map(|Way(name, run)| match catch_unwind(AssertUnwindSafe(|| run(program))) {
        Ok(outcome) => Some(format!("{name}: {}", outcome.difference_from(&expected)?)),
        Err(_) => Some(format!("{name}: the run panicked")),
    })
}
