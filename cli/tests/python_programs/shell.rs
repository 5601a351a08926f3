//! A folder in which commands are run as a user types them.

use std::path::Path;
use std::process::Command;
use xvm_testbed::{Process, Ran, Testbed};

const XVM: &str = env!("CARGO_BIN_EXE_xvm");

pub struct Shell(Testbed);

impl Shell {
    pub fn new() -> Shell {
        Shell(Testbed::empty(XVM))
    }

    /// Its folder holds this program as `a.py`.
    pub fn with_program(source: impl AsRef<[u8]>) -> Shell {
        let shell = Shell::new();
        shell.write("a.py", source);
        shell
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        self.0.write(name, content);
    }

    pub fn run(&self, line: &str) -> Ran {
        let inherited = std::env::var_os("PATH").unwrap_or_default();
        let built = Path::new(XVM).parent().unwrap().into();
        let path =
            std::env::join_paths([built].into_iter().chain(std::env::split_paths(&inherited)));
        let mut command = Command::new("sh");
        command.args(["-c", line]).current_dir(self.0.path("")).env("PATH", path.unwrap());
        command.env_remove("XVM_CLUSTER").env_remove("XVM_LIBRARY_LINES");
        Process::start(command).finish()
    }

    /// The command must end with status 2 and say all these, before the program has printed anything.
    #[track_caller]
    pub fn assert_refuses(&self, line: &str, parts: &[&str]) {
        let ran = self.run(line);
        ran.assert_fails(2, parts);
        assert_eq!(ran.stdout, "");
    }
}
