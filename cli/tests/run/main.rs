//! `xvm run` as its user meets it.

mod arguments;
mod limits;
mod reports;
mod scheduling;
#[cfg(unix)]
mod stopping;

use std::process::{Command, Output};
use tempfile::TempDir;

/// A folder that holds `prog.xml`.
struct Folder(TempDir);

impl Folder {
    /// The first line of `body` is line 2 of the document, and the main task starts there.
    fn with_program(body: &str) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        folder.write("prog.xml", format!("<XMLVM><START/>\n{}\n</XMLVM>\n", body.trim()));
        folder
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        std::fs::write(self.0.path().join(name), content).unwrap();
    }

    /// `xvm run` with these arguments, separated by spaces.
    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xvm"));
        command.current_dir(&self.0).arg("run").args(arguments.split_whitespace());
        command
    }

    fn run(&self, arguments: &str) -> Ran {
        self.command(arguments).output().unwrap().into()
    }
}

/// Runs a program on one thread and on three, which must come to the same.
#[track_caller]
fn run(body: &str, arguments: &str) -> Ran {
    let folder = Folder::with_program(body);
    let [one, three] =
        [1, 3].map(|threads| folder.run(&format!("prog.xml --threads {threads} {arguments}")));
    assert_eq!(one, three);
    one
}

#[derive(Debug, PartialEq)]
struct Ran {
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran {
            status: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Ran {
    #[track_caller]
    fn assert_shows(&self, stdout: &str) {
        assert_eq!((self.status, self.stdout.as_str()), (Some(0), stdout), "{}", self.stderr);
    }

    #[track_caller]
    fn assert_fails(&self, status: i32, parts: &[&str]) {
        let says_all = parts.iter().all(|part| self.stderr.contains(part));
        assert!(self.status == Some(status) && says_all, "wanted {parts:?}: {self:#?}");
    }
}
