//! Opening the newest checkpoint that is whole.

use super::error::Problem;
use super::folder::{Folder, Listing, Name};
use super::manifest::Manifest;
use super::pack::Index;
use super::reader::PackReader;
use super::writer::Writer;
use super::{CheckpointError, Checkpointing, Saver, Warn};
use crate::fibers::Tasks;
use crate::memory;
use std::io::{self, Write};
use std::path::Path;
use std::sync::Arc;
use std::time::{Duration, SystemTime};
use xvm_bytecode::Program;
use xvm_machine::Outcome;
use xvm_machine::budget::Budget;
use xvm_machine::state::{self, Decoder};
use xvm_scheduler::JobImage;

/// A job as it was at one moment. Every byte of it has been checked.
pub struct Checkpoint {
    /// 0 is the job's start.
    pub number: u64,
    pub taken: SystemTime,
    /// How long the job stood still for it.
    pub pause: Duration,
    /// Of its files.
    pub bytes: u64,
    pub program: Arc<Program>,
    pub seed: u64,
    /// How much the job had written.
    pub output_bytes: u64,
    pub state: SavedState,
}

/// The tasks that a checkpoint holds, or how its job ended.
pub enum SavedState {
    Unfinished(JobImage),
    /// With its error if it failed, and the lines that were then never joined.
    Finished(Outcome),
}

/// What the writer needs to add further checkpoints to the folder.
struct ResumeData {
    manifest: Manifest,
    last_output: Vec<u8>,
    history_pieces: Index,
    state_pieces: Index,
}

impl Checkpoint {
    /// Whether any has been written to `folder`. It does not check them.
    pub fn exists(folder: &Path) -> io::Result<bool> {
        Ok(Listing::of(folder)?.manifests().next().is_some())
    }

    /// Reads a folder and changes nothing in it, so its job may be running. `max_memory` is as in
    /// [`crate::Options`].
    pub fn open(
        folder: &Path,
        max_memory: Option<u64>,
        warn: Warn,
    ) -> Result<Checkpoint, CheckpointError> {
        let _entered = memory::budget(max_memory, || false).enter();
        newest(folder, warn).map(|(checkpoint, _)| checkpoint).map_err(|problem| problem.of(folder))
    }
}

/// A job that has written its output so far again, and can go on.
pub struct Resumable {
    pub program: Arc<Program>,
    pub seed: u64,
    pub tasks: Tasks,
    pub saver: Saver,
}

/// What a folder holds, for a process that resumes its job.
pub enum Reopened {
    Unfinished(Box<Resumable>),
    Finished(Outcome, Arc<Program>),
}

impl Reopened {
    /// Writes the job's output so far to `out`, which is where any `io::Error` comes from. The
    /// calling thread has entered `budget`.
    pub fn open<E: From<CheckpointError> + From<io::Error>>(
        checkpointing: &Checkpointing,
        budget: &Arc<Budget>,
        out: &mut dyn Write,
    ) -> Result<Reopened, E> {
        let Checkpointing { folder: path, every, warn, .. } = checkpointing;
        let refuse = |problem: Problem| E::from(problem.of(path));
        let folder = match Folder::open(path) {
            Err(problem) if !matches!(problem, Problem::Io(_)) => return Err(refuse(problem)),
            folder => folder,
        };
        let (checkpoint, resume_data) = newest(path, *warn).map_err(refuse)?;
        // A finished job writes nothing, so its folder may be read-only.
        let folder = match checkpoint.state {
            SavedState::Finished(_) => folder,
            SavedState::Unfinished(_) => Ok(folder.map_err(refuse)?),
        };
        let ResumeData { manifest, last_output, history_pieces, state_pieces } = resume_data;

        // It is read twice, since it may not fit in memory and none may show before all is checked.
        let packs = PackReader::open(path, &manifest.history.packs);
        let packs = packs.map_err(|error| refuse(error.into()))?;
        for record in &manifest.history.output {
            let part = state::decode_bytes(record, &packs).map_err(|error| refuse(error.into()))?;
            out.write_all(&part)?;
        }
        out.write_all(&last_output).and_then(|()| out.flush())?;

        let Checkpoint { number, program, seed, state, .. } = checkpoint;
        let image = match state {
            SavedState::Finished(outcome) => return Ok(Reopened::Finished(outcome, program)),
            SavedState::Unfinished(image) => image,
        };
        let every = every.unwrap_or(manifest.every);
        let saver = folder
            .and_then(|folder| {
                Writer::resumed(folder, every, (number, manifest), history_pieces, state_pieces)
            })
            .and_then(|writer| Ok(Saver::resume(writer, *warn, last_output, budget)?))
            .map_err(refuse)?;
        let job = Resumable { program, seed, tasks: Tasks::of(image), saver };
        Ok(Reopened::Unfinished(Box::new(job)))
    }
}

fn newest(folder: &Path, warn: Warn) -> Result<(Checkpoint, ResumeData), Problem> {
    let list = || Listing::of(folder).map(|listing| listing.manifests().collect::<Vec<_>>());
    let (mut numbers, mut problem) = (list()?, Problem::NoCheckpoint);
    while let Some(number) = numbers.pop() {
        match load(folder, number) {
            // A running job has removed it, so there is a newer one.
            Err(Problem::Damaged(_)) if !list()?.contains(&number) => numbers = list()?,
            Err(Problem::Damaged(why)) => {
                let remedy = match numbers.last() {
                    Some(0) => "; falling back to the one before, which is the job's start",
                    Some(_) => "; falling back to the one before",
                    None => "",
                };
                let folder = folder.display();
                warn(&format!("warning: {folder}: checkpoint {number} is damaged: {why}{remedy}"));
                problem = Problem::AllDamaged;
            }
            loaded => return loaded.map_err(|problem| problem.in_checkpoint(number)),
        }
    }
    Err(problem)
}

fn load(folder: &Path, number: u64) -> Result<(Checkpoint, ResumeData), Problem> {
    let manifest = Manifest::read(folder, number)?;
    let history = &manifest.history;
    let history_pieces = PackReader::open(folder, &history.packs).map_err(Problem::reading)?;
    let state_pieces = PackReader::open(folder, &manifest.packs).map_err(Problem::reading)?;
    let mut bytes = 0;
    for name in manifest.all_packs().map(Name::Pack).chain([Name::Manifest(number)]) {
        bytes += name.path_in(folder).metadata().map_err(Problem::reading)?.len();
    }

    let program = Program::from_bytes(&state::decode_bytes(&history.program, &history_pieces)?)?;
    let console = state::decode(&history.inputs, &program, &history_pieces)?;
    let last_output = state::decode_bytes(&manifest.last_output, &state_pieces)?.to_vec();
    let mut output_bytes = last_output.len() as u64;
    for record in &history.output {
        output_bytes += state::decode_bytes(record, &history_pieces)?.len() as u64;
    }
    let mut state = Decoder::open(&manifest.state, &program, &state_pieces)?;
    let saved = match manifest.is_finished {
        true => SavedState::Finished(state.get()?),
        false => SavedState::Unfinished(super::image::decode(&mut state, console)?),
    };
    state.finish()?;

    let (taken, pause, seed, program) =
        (manifest.taken, manifest.pause, history.seed, program.into());
    let (history_pieces, state_pieces) = (history_pieces.into_used(), state_pieces.into_used());
    Ok((
        Checkpoint { number, taken, pause, bytes, program, seed, output_bytes, state: saved },
        ResumeData { manifest, last_output, history_pieces, state_pieces },
    ))
}
