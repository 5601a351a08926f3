//! Where a job's lines and outputs go: to standard output as text or JSON, or into files.

use crate::progress::ProgressLine;
use crate::replace::{Replacement, cannot_write, check_writable};
use crate::results::Collector;
use crate::status::{self, JobFailure, say};
use crate::{Error, Results, Table};
use clap::Args;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::io::{self, Write};
use std::path::PathBuf;
use std::sync::Arc;
use xvm_bytecode::{Instr, Program, Value};
use xvm_runtime::{Audience, RunError};
use xvm_tables::Format;

// A checkpoint stores this as JSON.
#[derive(Args, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Presentation {
    /// Write an OUTPUT to a .csv, .tsv or .npy file if the job succeeds; may be repeated
    #[arg(long = "output", value_name = "NAME=FILE", value_parser = parse_output)]
    outputs: Vec<(String, PathBuf)>,
    /// Print the lines, the outputs and any error as one JSON object
    #[arg(long)]
    json: bool,
}

pub struct Presenter {
    wishes: Presentation,
    /// Whether every wished output is known to be in the program.
    has_checked_names: bool,
    heeds_note: bool,
    out: Box<dyn Write + Send>,
    pub line: Arc<ProgressLine>,
    collector: Collector,
}

#[derive(Serialize)]
struct Json<'a> {
    lines: Vec<&'a str>,
    outputs: &'a BTreeMap<String, Table>,
    error: Option<&'a Error>,
}

impl Presentation {
    pub fn as_note(&self) -> Option<String> {
        serde_json::to_string(self).ok().filter(|_| *self != Presentation::default())
    }

    fn check_files(&self) -> Result<(), String> {
        for (position, (name, path)) in self.outputs.iter().enumerate() {
            Format::of(path)?;
            check_writable(path)?;
            let is_same =
                |other: &PathBuf| std::path::absolute(other).ok() == std::path::absolute(path).ok();
            if let Some((other, _)) =
                self.outputs[..position].iter().find(|other| is_same(&other.1))
            {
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
            program.code.iter().filter_map(|instr| match instr {
                Instr::Output(output) => Some(&program.strings[output.name as usize]),
                _ => None,
            })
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
        wishes: &Presentation,
        out: impl Write + Send + 'static,
        max_memory: Option<u64>,
    ) -> Presenter {
        Presenter {
            wishes: wishes.clone(),
            has_checked_names: false,
            heeds_note: false,
            out: Box::new(out),
            line: Arc::new(ProgressLine::start()),
            collector: Collector::new(max_memory),
        }
    }

    /// Before the job starts, so that a wrong name or path costs no run.
    pub fn check(&mut self, program: Option<&Program>) -> Result<(), JobFailure> {
        self.has_checked_names = program.is_some();
        let names = program.map_or(Ok(()), |program| self.wishes.check_names(program));
        names.and_then(|()| self.wishes.check_files()).map_err(JobFailure::bad_request)
    }

    /// What the job was started with then holds, as far as nothing else is wished.
    pub fn heed_note(&mut self) {
        self.heeds_note = true;
    }

    /// Writes the files, the JSON and the report, and gives the exit status.
    pub fn finish(&mut self, ending: Result<(), JobFailure>) -> u8 {
        self.line.clear();
        let results = std::mem::take(&mut self.collector).into_results();
        let mut failure = ending.and_then(|()| self.write_files(&results)).err();
        if self.wishes.json
            && failure.as_ref().is_none_or(|failure| failure.status != status::CLOSED_PIPE)
        {
            let error = failure.as_ref().map(|failure| &failure.error);
            let json = Json { lines: results.lines().collect(), outputs: &results.outputs, error };
            let mut out = io::BufWriter::with_capacity(64 << 10, io::stdout());
            let written = serde_json::to_writer(&mut out, &json).map_err(io::Error::from);
            let written = written.and_then(|()| writeln!(out)).and_then(|()| out.flush());
            failure = failure.or(written.err().map(|error| RunError::Output(error).into()));
        }
        failure.map_or(0, JobFailure::report)
    }

    /// None is replaced before all are written.
    fn write_files(&self, results: &Results) -> Result<(), JobFailure> {
        let failed = |message| JobFailure {
            status: status::RUN_TIME_ERROR,
            error: Error::new("io", message),
        };
        let nothing = Table { columns: 1, values: Vec::new() };
        let mut written = Vec::new();
        for (name, path) in &self.wishes.outputs {
            let table = results.outputs.get(name).or(self.has_checked_names.then_some(&nothing));
            let table = table.ok_or_else(|| {
                JobFailure::bad_request(format!("the job made no output `{name}`"))
            })?;
            let format = Format::of(path).map_err(JobFailure::bad_request)?;
            let file =
                Replacement::write(path, |out| format.write(out, table.columns, &table.values));
            written.push((path, file.map_err(|error| failed(cannot_write(path, &error)))?));
        }
        written.into_iter().try_for_each(|(path, file)| {
            file.commit().map_err(|error| failed(cannot_write(path, &error)))
        })
    }
}

impl Write for Presenter {
    fn write(&mut self, text: &[u8]) -> io::Result<usize> {
        if self.wishes.json {
            return self.collector.write(text);
        }
        self.line.suspend(|| self.out.write_all(text)).map(|()| text.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.out.flush()
    }
}

impl Audience for Presenter {
    fn takes(&mut self, name: &str, columns: u64) -> bool {
        let is_wished =
            self.wishes.json || self.wishes.outputs.iter().any(|output| output.0 == name);
        is_wished && self.collector.takes(name, columns)
    }

    fn take(&mut self, values: &[Value]) -> io::Result<()> {
        self.collector.take(values)
    }

    fn note(&mut self, text: &str) -> io::Result<()> {
        if !std::mem::take(&mut self.heeds_note) {
            return Ok(());
        }
        let mut noted: Presentation = serde_json::from_str(text)?;
        self.has_checked_names = self.wishes.outputs.is_empty();
        noted
            .outputs
            .retain(|(name, _)| self.wishes.outputs.iter().all(|wished| wished.0 != *name));
        for (name, path) in &noted.outputs {
            let told =
                format!("the output `{name}` goes to {}, as when the job started", path.display());
            say(xvm_bytecode::printable(told.chars()));
        }
        self.wishes.json |= noted.json;
        self.wishes.outputs.extend(noted.outputs);
        self.wishes.check_files().map_err(io::Error::other)
    }
}

fn parse_output(text: &str) -> Result<(String, PathBuf), String> {
    let (name, path) = text.split_once('=').ok_or("expected NAME=FILE")?;
    Ok((name.into(), path.into()))
}
