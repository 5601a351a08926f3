//! `--checkpoint`, `xvm resume` and `xvm inspect`.

mod damage;
mod disks;
mod folder;
mod format;
mod kills;
mod output_files;
mod resuming;

use crate::{Folder, Ran};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;
use std::fs::{self, File};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const BUSY: &str = include_str!("../../fixtures/busy.xml");

/// Shows `line`, takes a checkpoint and spins.
const SPINNER: &str = r#"<SHOW text="line"/><CHECKPOINT/><LABEL name="spin"/><JMP to="spin"/>"#;

/// A process that is killed if the test does not get to its end.
struct Running(Option<Child>);

impl Running {
    fn spawn(command: &mut Command) -> Running {
        Running(Some(command.stderr(Stdio::piped()).spawn().unwrap()))
    }

    fn has_ended(&mut self) -> bool {
        self.0.as_mut().unwrap().try_wait().unwrap().is_some()
    }

    fn stop(mut self, signal: Signal) -> Ran {
        if !self.has_ended() {
            kill_process(Pid::from_child(self.0.as_ref().unwrap()), signal).unwrap();
        }
        self.0.take().unwrap().wait_with_output().unwrap().into()
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        if let Some(mut child) = self.0.take() {
            let _ = (child.kill(), child.wait());
        }
    }
}

/// Its job's checkpoints are in `job`.
impl Folder {
    /// `prog.xml` is [`BUSY`], and `data.csv` its input.
    fn busy() -> Folder {
        let folder = Folder::with_program("");
        folder.write("prog.xml", BUSY);
        folder.write("data.csv", "3,4,5\n");
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn ran(&self, arguments: &str) -> Ran {
        self.xvm(arguments).output().unwrap().into()
    }

    /// Its standard output goes to the file `out`.
    fn start(&self, arguments: &str) -> Running {
        Running::spawn(self.xvm(arguments).stdout(File::create(self.path("out")).unwrap()))
    }

    fn inspect(&self) -> Value {
        let ran = self.ran("inspect job --json");
        assert_eq!((ran.status, ran.stderr.as_str()), (Some(0), ""));
        serde_json::from_str(&ran.stdout).unwrap()
    }

    /// The names of the files in `job`, in order.
    fn files(&self) -> Vec<String> {
        let entries = fs::read_dir(self.path("job")).into_iter().flatten();
        let mut names: Vec<_> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    fn newest(&self) -> Option<u64> {
        self.files().iter().filter_map(|name| name.strip_prefix("checkpoint-")?.parse().ok()).max()
    }

    fn wait_for_checkpoint(&self, number: u64) {
        wait_until(|| self.newest() >= Some(number));
    }

    fn copy_in(&self, job: &Path) {
        fs::create_dir(self.path("job")).unwrap();
        for entry in fs::read_dir(job).unwrap().map(Result::unwrap) {
            fs::copy(entry.path(), self.path("job").join(entry.file_name())).unwrap();
        }
    }

    /// Another folder, with a copy of `job` and nothing else of use.
    fn moved(&self) -> Folder {
        let other = Folder::with_program("");
        other.copy_in(&self.path("job"));
        other
    }
}

#[track_caller]
fn wait_until(mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < Duration::from_secs(120), "waited in vain");
        std::thread::sleep(Duration::from_micros(500));
    }
}
