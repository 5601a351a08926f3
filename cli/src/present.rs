//! Where a job's lines and outputs go: to standard output as text or JSON, or into files.

use crate::destination::{self, Origin};
use crate::progress::ProgressLine;
use crate::replace::{Replacement, cannot_write, check_writable, is_stream};
use crate::status::{self, JobFailure, say};
use crate::stdout::InterruptibleStdout;
use crate::{Collector, Error, Results, Table, signals};
use clap::Args;
use serde::{Deserialize, Serialize, Serializer};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use xvm_bytecode::{Instr, Program, Value};
use xvm_jobs::{OutputSink, RunError};
use xvm_tables::Format;

#[derive(Args, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Presentation {
    /// Write an OUTPUT to a .csv, .tsv, .npy or .npz file if the job succeeds; may be repeated
    #[arg(long = "output", value_name = "NAME=FILE", value_parser = parse_output)]
    outputs: Vec<(String, PathBuf)>,
    /// Print the lines, the outputs and any error as one JSON object
    #[arg(long)]
    json: bool,
}

/// A checkpoint stores this as JSON.
#[derive(Serialize, Deserialize)]
struct Note {
    #[serde(flatten)]
    requested: Presentation,
    #[serde(default)]
    start: Origin,
}

/// The output sink of a command: it prints what a job writes, or keeps it for `--json` and `--output`.
pub struct Presenter {
    requested: Presentation,
    /// The files that a checkpoint has named, and this command line has not.
    noted_files: Vec<PathBuf>,
    start: Origin,
    /// Whether every requested output is known to be in the program.
    has_checked_names: bool,
    /// Whether the job is resumed, and the note of its checkpoint is yet to be applied.
    awaits_note: bool,
    out: Box<dyn Write + Send>,
    pub line: Arc<ProgressLine>,
    collector: Collector,
}

#[derive(Serialize)]
struct Json<'a> {
    #[serde(serialize_with = "lines")]
    lines: &'a Results,
    outputs: &'a BTreeMap<String, Table>,
    error: Option<&'a Error>,
}

fn lines<S: Serializer>(results: &Results, to: S) -> Result<S::Ok, S::Error> {
    to.collect_seq(results.lines())
}

impl Presentation {
    pub fn as_note(&self) -> Option<String> {
        let note = || Note { requested: self.clone(), start: Origin::here(self.files()) };
        self.holds_results().then(|| serde_json::to_string(&note()).ok())?
    }

    /// Whether anything waits in memory for the job's end.
    fn holds_results(&self) -> bool {
        *self != Presentation::default()
    }

    fn files(&self) -> impl Iterator<Item = &Path> {
        self.outputs.iter().map(|(_, path)| &**path)
    }

    fn check_clashes(&self) -> Result<(), String> {
        for (position, (name, path)) in self.outputs.iter().enumerate() {
            let holds_several = Format::of(path) == Ok(Format::Npz);
            let clashes = |(other, its): &&(String, PathBuf)| {
                is_same(its, path) && (!holds_several || other == name)
            };
            if let Some((other, _)) = self.outputs[..position].iter().find(clashes) {
                return Err(format!(
                    "the outputs `{other}` and `{name}` would both go to {}",
                    path.display()
                ));
            }
        }
        Ok(())
    }

    fn check_names(&self, program: &Program) -> Result<(), String> {
        let declared = || {
            let outputs = program.code.iter().filter_map(Instr::as_output);
            outputs.map(|output| &program.strings[output.name as usize])
        };
        let Some((unknown, _)) =
            self.outputs.iter().find(|(name, _)| !declared().any(|other| other == name))
        else {
            return Ok(());
        };
        let known =
            std::collections::BTreeSet::from_iter(declared().map(|name| format!("`{name}`")));
        let known = if known.is_empty() { "none".into() } else { Vec::from_iter(known).join(", ") };
        Err(format!("the program has no output `{unknown}`; it has {known}"))
    }
}

impl Presenter {
    pub fn new(
        requested: &Presentation,
        out: impl Write + Send + 'static,
        max_memory: Option<u64>,
    ) -> Presenter {
        Presenter {
            requested: requested.clone(),
            noted_files: Vec::new(),
            start: Origin::default(),
            has_checked_names: false,
            awaits_note: false,
            out: Box::new(out),
            line: Arc::new(ProgressLine::start()),
            collector: Collector::new(max_memory),
        }
    }

    /// Before the job starts, so that a wrong name or path costs no run.
    pub fn check(&mut self, program: Option<&Program>) -> Result<(), JobFailure> {
        self.has_checked_names = program.is_some();
        let names = program.map_or(Ok(()), |program| self.requested.check_names(program));
        let check_file = |path| Format::of(path).and_then(|_| check_writable(path));
        let files = names.and_then(|()| self.requested.files().try_for_each(check_file));
        files.and_then(|()| self.requested.check_clashes()).map_err(JobFailure::bad_request)
    }

    /// Has the `--json` and `--output` that the job was started with apply too, unless this command
    /// line names the same output.
    pub fn apply_note(&mut self) {
        self.awaits_note = true;
    }

    /// Writes the files, the JSON and the report, and gives the exit status.
    pub fn finish(&mut self, ending: Result<(), JobFailure>) -> u8 {
        self.line.clear();
        let results = std::mem::take(&mut self.collector).into_results();
        let mut failure = ending.and_then(|()| self.write_files(&results)).err();
        if self.requested.json
            && failure.as_ref().is_none_or(|failure| failure.status != status::CLOSED_PIPE)
        {
            let error = failure.as_ref().map(|failure| &failure.error);
            let json = Json { lines: &results, outputs: &results.outputs, error };
            let mut out = io::BufWriter::with_capacity(64 << 10, InterruptibleStdout::new(None));
            let written = serde_json::to_writer(&mut out, &json).map_err(io::Error::from);
            let written = written.and_then(|()| writeln!(out)).and_then(|()| out.flush());
            let lost = written.err().map(|error| match signals::caught() {
                Some(_) => RunError::Interrupted,
                None => RunError::Output(error),
            });
            failure = failure.or(lost.map(JobFailure::from));
        }
        signals::stop_catching();
        let status = failure.map_or(0, JobFailure::report);
        // A signal that came too late to stop the job must still stop the script that ran it.
        signals::caught().map_or(status, |_| status::INTERRUPTED)
    }

    fn must_keep(&self, path: &Path) -> bool {
        self.noted_files.iter().any(|noted| noted == path) && self.start.must_keep(path)
    }

    /// None is replaced before all are written.
    fn write_files(&self, results: &Results) -> Result<(), JobFailure> {
        let failed = |message| JobFailure {
            status: status::RUN_TIME_ERROR,
            error: Error::new("io", message),
        };
        let nothing = Table { columns: 1, values: Vec::new(), form: None };
        let mut written = Vec::new();
        let outputs = &self.requested.outputs;
        for (position, (name, path)) in outputs.iter().enumerate() {
            if outputs[..position].iter().any(|earlier| is_same(&earlier.1, path)) {
                continue;
            }
            let mut tables = Vec::new();
            for (name, _) in outputs.iter().filter(|output| is_same(&output.1, path)) {
                let table =
                    results.outputs.get(name).or(self.has_checked_names.then_some(&nothing));
                let table = table.ok_or_else(|| {
                    JobFailure::bad_request(format!("the job made no output `{name}`"))
                })?;
                tables.push((name.as_str(), table, table.shape()));
            }
            let arrays = Vec::from_iter(tables.iter().map(|(name, table, shape)| {
                (
                    *name,
                    xvm_tables::Array {
                        values: &table.values,
                        shape,
                        data_type: table.data_type(),
                    },
                )
            }));
            let format = Format::of(path).map_err(JobFailure::bad_request)?;
            let write = |out: &mut dyn Write| format.write(out, &arrays);
            if self.must_keep(path) {
                if destination::holds(path, write) {
                    continue;
                }
                let problem = format!("{} holds other data, and is left as it is", path.display());
                return Err(failed(with_advice(&problem, name)));
            }
            if is_stream(path) {
                // A pipe may block for good.
                signals::stop_catching();
            }
            let file = Replacement::write(path, write);
            written.push((path, file.map_err(|error| failed(cannot_write(path, &error)))?));
        }
        written.into_iter().try_for_each(|(path, file)| {
            file.commit().map_err(|error| failed(cannot_write(path, &error)))
        })
    }
}

impl Write for Presenter {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        if self.requested.json {
            return self.collector.write(text);
        }
        self.line.write_around(text, &mut self.out).map(|()| text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl OutputSink for Presenter {
    fn takes(&mut self, name: &str, columns: u64) -> bool {
        let is_requested =
            self.requested.json || self.requested.outputs.iter().any(|output| output.0 == name);
        is_requested && self.collector.takes(name, columns)
    }

    fn describe(&mut self, form: &xvm_api::ArrayForm) {
        self.collector.describe(form);
    }

    fn take(&mut self, values: &[Value]) -> io::Result<()> {
        self.collector.take(values)
    }

    fn holds_results(&self) -> bool {
        // The checkpoint may ask for `--json` or `--output`.
        self.awaits_note || self.requested.holds_results()
    }

    fn note(&mut self, text: &str) -> io::Result<()> {
        if !std::mem::take(&mut self.awaits_note) {
            return Ok(());
        }
        let Note { requested: mut noted, start } = serde_json::from_str(text)?;
        (self.start, self.has_checked_names) = (start, self.requested.outputs.is_empty());
        self.requested.json |= noted.json;
        noted
            .outputs
            .retain(|(name, _)| self.requested.outputs.iter().all(|given| given.0 != *name));
        for (name, path) in noted.outputs {
            let path = self.start.resolve(&path);
            Format::of(&path).map_err(io::Error::other)?;
            let mut told = format!("the output `{name}` goes to {}", path.display());
            if self.start.must_keep(&path) {
                told += ", which exists already and will not be replaced";
            } else {
                check_writable(&path).map_err(|why| io::Error::other(with_advice(&why, &name)))?;
            }
            say(xvm_bytecode::printable(told.chars()));
            self.noted_files.push(path.clone());
            self.requested.outputs.push((name, path));
        }
        self.requested.check_clashes().map_err(io::Error::other)
    }
}

fn is_same(a: &Path, b: &Path) -> bool {
    std::path::absolute(a).ok() == std::path::absolute(b).ok()
}

fn with_advice(problem: &str, output: &str) -> String {
    let text = format!("{problem}; give `--output {output}=FILE` to say where that output goes");
    xvm_bytecode::printable(text.chars())
}

fn parse_output(text: &str) -> Result<(String, PathBuf), String> {
    let (name, path) = text.split_once('=').ok_or("expected NAME=FILE")?;
    Ok((name.into(), path.into()))
}
