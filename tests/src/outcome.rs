//! Running a program, and all that can be seen of the run.

use std::path::Path;
use std::sync::Arc;
use std::time::Duration;
use xvm_bytecode::{ErrorKind, Program};
use xvm_jobs::{Checkpointing, EngineKind, Inputs, Insight, Options, RunError, Tuning};

/// Every engine, and `auto` at thresholds that short programs reach, each with its name.
pub fn engines(threads: usize) -> [(&'static str, Options); 6] {
    let auto_at = |threshold| Options {
        tuning: Tuning::with_jit_threshold(threshold),
        ..options(EngineKind::Auto, threads)
    };
    [
        ("reference", options(EngineKind::Reference, threads)),
        ("interp", options(EngineKind::Interp, threads)),
        ("jit", options(EngineKind::Jit, threads)),
        ("auto", options(EngineKind::Auto, threads)),
        ("auto at 1", auto_at(1)),
        ("auto at 100", auto_at(100)),
    ]
}

/// Options under which a run that hangs ends as a failed test.
pub fn options(engine: EngineKind, threads: usize) -> Options {
    Options { engine, threads, timeout: Some(Duration::from_secs(60)), ..Options::default() }
}

/// The program in `text`, or the compiler's complaints.
pub fn compile(text: &str) -> Result<Arc<Program>, String> {
    match xvm_xml::compile_source("program.xml", text, &Default::default()) {
        Ok(compiled) => Ok(Arc::new(compiled.program)),
        Err(errors) => Err(errors.to_string()),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Outcome {
    pub output: String,
    /// What goes to standard error: nothing if the run succeeded.
    pub report: String,
    /// The kind of run-time error, which a refused input is not.
    pub kind: Option<ErrorKind>,
}

impl Outcome {
    pub fn of(program: &Arc<Program>, inputs: &Inputs, options: &Options) -> Outcome {
        Outcome::with_insight(program, inputs, options).0
    }

    pub fn with_insight(
        program: &Arc<Program>,
        inputs: &Inputs,
        options: &Options,
    ) -> (Outcome, Insight) {
        let mut output = Vec::new();
        let (result, insight) = xvm_jobs::run_with_insight(program, inputs, options, &mut output);
        (Outcome::new(output, result.err()), insight)
    }

    /// As [`Outcome::of`], but the job is stopped and resumed from its checkpoint. `seed` chooses
    /// how often, and after how many jumps and calls each time.
    pub fn resumed(
        program: &Arc<Program>,
        inputs: &Inputs,
        options: &Options,
        seed: u64,
    ) -> Outcome {
        let stops = if seed.is_multiple_of(7) { 6 } else { 1 };
        let folder = tempfile::tempdir().expect("a temporary folder");
        let last = with_checkpoints(options, folder.path(), None);
        let mut rng = fastrand::Rng::with_seed(seed);
        // With no time, a job stops when it first asks whether to go on.
        let stopping = std::iter::repeat_with(|| {
            let tuning = Tuning { fuel: 2_f64.powf(13.0 * rng.f64()) as u32, ..last.tuning };
            Options { tuning, timeout: Some(Duration::ZERO), ..last.clone() }
        });
        for (leg, options) in stopping.take(stops).chain([last.clone()]).enumerate() {
            let mut output = Vec::new();
            let result = match leg {
                0 => xvm_jobs::run(program, inputs, &options, &mut output),
                _ => xvm_jobs::resume(&options, &mut output),
            };
            match result {
                Err(RunError::Failed(report)) if report.is_from_outside() && leg < stops => {}
                result => return Outcome::new(output, result.err()),
            }
        }
        unreachable!("the last leg returns")
    }

    /// As [`Outcome::of`], from a checkpoint that was written while the job ran on.
    pub fn resumed_from_midway(
        program: &Arc<Program>,
        inputs: &Inputs,
        options: &Options,
    ) -> Outcome {
        let (folder, mut output) = (tempfile::tempdir().expect("a temporary folder"), Vec::new());
        let often = with_checkpoints(options, folder.path(), Some(Duration::ZERO));
        _ = xvm_jobs::run(program, inputs, &often, &mut std::io::sink());
        let files = folder.path().read_dir().expect("the job's folder").flatten();
        let checkpoints =
            files.filter(|file| file.file_name().to_string_lossy().starts_with("checkpoint"));
        let last = checkpoints.map(|file| file.path()).max().expect("one at the job's end");
        std::fs::remove_file(last).expect("a writable folder");
        let result = xvm_jobs::resume(&often, &mut output);
        Outcome::new(output, result.err())
    }

    fn new(output: Vec<u8>, error: Option<RunError>) -> Outcome {
        Outcome {
            output: String::from_utf8(output).expect("output is UTF-8"),
            report: error.as_ref().map(RunError::to_string).unwrap_or_default(),
            kind: match error {
                Some(RunError::Failed(report)) => Some(report.kind()),
                _ => None,
            },
        }
    }

    /// Says where this first departs from `expected`, if it does. Lines may hold thousands of values.
    pub fn difference_from(&self, expected: &Outcome) -> Option<String> {
        if self.report != expected.report {
            let or_none =
                |report: &str| if report.is_empty() { "no error" } else { report }.to_owned();
            return Some(format!(
                "expected {}\nbut got {}",
                or_none(&expected.report),
                or_none(&self.report)
            ));
        }
        let (line, wanted, got) = first_difference(&expected.output, &self.output, '\n')?;
        let (word, wanted_word, got_word) = first_difference(wanted, got, ' ')?;
        Some(format!(
            "line {line} ({wanted:.30}), word {word}: expected {wanted_word} but got {got_word}"
        ))
    }
}

fn with_checkpoints(options: &Options, folder: &Path, every: Option<Duration>) -> Options {
    let warn = |warning: &str| panic!("{warning}");
    let checkpointing = Some(Checkpointing { folder: folder.into(), every, note: None, warn });
    Options { checkpointing, ..options.clone() }
}

/// The first parts that differ, and their position from 1.
fn first_difference<'a>(
    a: &'a str,
    b: &'a str,
    separator: char,
) -> Option<(usize, &'a str, &'a str)> {
    let padded = |text: &'a str| text.split(separator).map(Some).chain([None]);
    let (position, (a, b)) = (1..).zip(padded(a).zip(padded(b))).find(|(_, (a, b))| a != b)?;
    Some((position, a.unwrap_or("nothing"), b.unwrap_or("nothing")))
}
