//! A process that a test can watch, signal and restart.

use crate::comes_true;
use rustix::process::{Pid, Signal, kill_process};
use std::os::unix::process::ExitStatusExt;
use std::process::{Child, Command, Stdio};
use tempfile::NamedTempFile;

/// Dropping it kills the process, and shows its standard error if the test is failing.
pub struct Process {
    command: Command,
    /// What it writes to standard error once it is ready.
    ready: &'static str,
    child: Child,
    stdout: NamedTempFile,
    stderr: NamedTempFile,
}

/// How a process ended.
#[derive(Debug, PartialEq)]
pub struct Ran {
    /// The exit status, or the negated number of the signal that it died of.
    pub status: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl Process {
    pub fn start(command: Command) -> Process {
        Process::start_until(command, "")
    }

    /// Starts the command, and waits until its standard error has `ready` in it.
    #[track_caller]
    pub fn start_until(mut command: Command, ready: &'static str) -> Process {
        let (child, stdout, stderr) = spawn(&mut command);
        let mut process = Process { command, ready, child, stdout, stderr };
        process.wait_for_stderr(ready);
        process
    }

    /// Kills the process if it still runs, and starts it again with its output empty.
    #[track_caller]
    pub fn restart(&mut self) {
        self.kill();
        (self.child, self.stdout, self.stderr) = spawn(&mut self.command);
        self.wait_for_stderr(self.ready);
    }

    pub fn id(&self) -> u32 {
        self.child.id()
    }

    /// SIGKILL. Returns once the process is gone.
    pub fn kill(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).unwrap();
    }

    pub fn stop(&self) {
        self.signal(Signal::STOP);
    }

    pub fn resume(&self) {
        self.signal(Signal::CONT);
    }

    pub fn interrupt(&self) {
        self.signal(Signal::INT);
    }

    pub fn terminate(&self) {
        self.signal(Signal::TERM);
    }

    pub fn is_running(&mut self) -> bool {
        self.child.try_wait().unwrap().is_none()
    }

    /// Waits for the process to end.
    #[track_caller]
    pub fn finish(&mut self) -> Ran {
        assert!(comes_true(|| !self.is_running()), "{:?} does not end", self.command);
        let status = self.child.wait().unwrap();
        let status = status.code().or(status.signal().map(|signal| -signal));
        Ran { status, stdout: self.stdout(), stderr: self.stderr() }
    }

    /// All that it has written so far.
    pub fn stdout(&self) -> String {
        text_of(&self.stdout)
    }

    pub fn stderr(&self) -> String {
        text_of(&self.stderr)
    }

    #[track_caller]
    pub fn wait_for_stdout(&mut self, text: &str) {
        self.wait_for(text, Process::stdout);
    }

    #[track_caller]
    pub fn wait_for_stderr(&mut self, text: &str) {
        self.wait_for(text, Process::stderr);
    }

    #[track_caller]
    fn wait_for(&mut self, text: &str, output: fn(&Process) -> String) {
        comes_true(|| output(self).contains(text) || !self.is_running());
        assert!(output(self).contains(text), "{:?} never wrote {text:?}", self.command);
    }

    fn signal(&self, signal: Signal) {
        kill_process(Pid::from_child(&self.child), signal).unwrap();
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.kill();
        if std::thread::panicking() {
            let arguments = Vec::from_iter(self.command.get_args());
            eprintln!("--- standard error of {arguments:?}\n{}", self.stderr());
        }
    }
}

impl Ran {
    #[track_caller]
    pub fn assert_shows(&self, stdout: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(0), stdout), "{}", self.stderr);
    }

    #[track_caller]
    pub fn assert_fails(&self, status: i32, parts: &[&str]) {
        let says_all = parts.iter().all(|part| self.stderr.contains(part));
        assert!(self.status == Some(status) && says_all, "wanted {parts:?}: {self:#?}");
    }
}

/// The output goes to files, which unlike pipes never fill up.
fn spawn(command: &mut Command) -> (Child, NamedTempFile, NamedTempFile) {
    let [stdout, stderr] = [(); 2].map(|()| NamedTempFile::new().unwrap());
    command.stdin(Stdio::null()).stdout(stdout.reopen().unwrap()).stderr(stderr.reopen().unwrap());
    (command.spawn().unwrap(), stdout, stderr)
}

fn text_of(file: &NamedTempFile) -> String {
    String::from_utf8_lossy(&std::fs::read(file).unwrap()).into_owned()
}

/// The memory that a process has written to, and that is not swapped out.
#[cfg(target_os = "linux")]
pub fn resident_kibibytes(process_id: u32) -> u64 {
    let status = std::fs::read_to_string(format!("/proc/{process_id}/status")).unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix("RssAnon:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}
