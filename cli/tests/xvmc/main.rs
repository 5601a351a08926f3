//! `xvmc`, and the files that it writes, as their user meets them.

mod editors;
mod fetch;
mod format;
mod output;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use tempfile::TempDir;

struct Folder(TempDir);

impl Folder {
    /// Each file is a document that starts with its body, on line 2.
    fn with(files: &[(&str, &str)]) -> Folder {
        let folder = Folder(TempDir::new().unwrap());
        for (name, body) in files {
            fs::create_dir_all(folder.path(name).parent().unwrap()).unwrap();
            fs::write(folder.path(name), document(body)).unwrap();
        }
        folder
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Runs `xvmc …` or `xvm …` here. The words have single spaces between them.
    fn execute(&self, line: &str) -> Output {
        let (program, arguments) = line.split_once(' ').unwrap();
        let program =
            if program == "xvmc" { env!("CARGO_BIN_EXE_xvmc") } else { env!("CARGO_BIN_EXE_xvm") };
        // With no proxy from the environment, a request for a loopback address stays on loopback.
        let mut command = Command::new(program);
        command
            .current_dir(&self.0)
            .env("NO_PROXY", "*")
            .args(arguments.split(' '))
            .output()
            .unwrap()
    }

    /// Gives standard output.
    #[track_caller]
    fn succeeds(&self, line: &str) -> String {
        let output = self.execute(line);
        assert!(output.status.success(), "{line}: {}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    }

    #[track_caller]
    fn fails(&self, line: &str, status: i32, part: &str) {
        let output = self.execute(line);
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(output.status.code() == Some(status) && said.contains(part), "{line}: {said}");
    }
}

fn document(body: &str) -> String {
    format!("<XMLVM><START/>\n{body}\n<QUIT/></XMLVM>")
}
