//! `xvm run` as its user meets it.

mod arguments;
mod arrays;
#[cfg(unix)]
mod checkpoints;
mod debugger;
mod dumps;
mod hot_code;
#[cfg(target_os = "linux")]
mod limits;
#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod machine_code;
mod outputs;
mod positions;
mod python_reports;
mod reports;
mod scheduling;
#[cfg(unix)]
mod stopping;
mod variables;
mod watching;

#[cfg(unix)]
use std::os::unix::process::ExitStatusExt;
use std::process::{Command, Output};
use tempfile::TempDir;

const FAST_ENGINES: &[&str] =
    if cfg!(feature = "jit") { &["interp", "jit", "auto"] } else { &["auto"] };

/// Each shows `line` once its code is hot, and never ends: a loop that runs one iteration at a time,
/// one that runs in batches, and a deep recursion with no loop.
const HOT_FOREVER: [&str; 4] = [
    r##"<FILL to="r0-r1" value="#1"/>
    <LABEL name="a"/><MUL first="r0" second="r0" wrap="true"/><XOR first="r0" second="r1"/>
    <ADD first="r1" second="#1"/><CMP first="r1" second="#100000"/><JNEQ to="a"/>
    <SHOW text="line"/><JMP to="a"/>"##,
    r##"<MOVE target="r0" source="#0"/><MOVE target="r1" source="#100000"/><MOVE target="r2" source="#0.0"/>
    <LABEL name="a"/><DIV result="r3" first="r0" second="#3.0"/><SQRT target="r3" source="r3"/><ADD first="r2" second="r3"/>
    <ADD first="r0" second="#1"/><CMP first="r0" second="r1"/><JLT to="a"/>
    <SHOW text="line"/><MOVE target="r1" source="#1000000000000000"/><JMP to="a"/>"##,
    r##"<MOVE target="r0" source="#15"/><LOCALCALL name="a"/><SHOW text="line"/>
    <MOVE target="r0" source="#500000"/><LOCALCALL name="a"/><QUIT/>
    <LABEL name="a"/><SUB first="r0" second="#1"/><CMP first="r0" second="#0"/><JLT to="leaf"/>
    <LOCALCALL name="a"/><LOCALCALL name="a"/><LABEL name="leaf"/><RETURN/>"##,
    r##"<MOVE target="r0" source="#0"/><MOVE target="r3" source="#2000"/>
    <LABEL name="outer"/><CONV register="r0" to="double" target="r1"/><MOVE target="r2" source="#0"/>
    <LABEL name="a"/><SQRT target="r1" source="r1"/><ADD first="r1" second="#1.5"/>
    <ADD first="r2" second="#1"/><CMP first="r2" second="r3"/><JLT to="a"/>
    <STORE to="m0" offset="r0" from="r1"/><ADD first="r0" second="#1"/><MOD target="r2" first="r0" second="#1000"/>
    <CMP first="r2" second="#0"/><JNEQ to="outer"/>
    <SHOW text="line"/><MOVE target="r3" source="#1000000000000000"/><JMP to="outer"/>"##,
];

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

    fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.0.path().join(name)).unwrap()
    }

    /// `xvm run` with these arguments, separated by spaces.
    fn command(&self, arguments: &str) -> Command {
        self.xvm(&format!("run {arguments}"))
    }

    fn xvm(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_xvm"));
        command.current_dir(&self.0).args(arguments.split_whitespace());
        command
    }

    /// `xvm run` under `ulimit -v`.
    #[cfg(target_os = "linux")]
    fn run_in_address_space(&self, mebibytes: u32, arguments: &str) -> Ran {
        self.run_under(&format!("-v {}", mebibytes << 10), arguments)
    }

    /// `xvm run` after `ulimit` with this option. Processor time is capped too, well above what any
    /// test needs and well below what a cost that is not linear would come to.
    #[cfg(unix)]
    fn run_under(&self, limit: &str, arguments: &str) -> Ran {
        let script = format!(r#"ulimit -t 60 && ulimit {limit} && exec "$0" run {arguments}"#);
        let mut shell = Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_xvm")]).current_dir(&self.0);
        shell.output().unwrap().into()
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
    /// The exit status, or the negated number of the signal that it died of.
    status: Option<i32>,
    stdout: String,
    stderr: String,
}

impl From<Output> for Ran {
    fn from(output: Output) -> Ran {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        let status = output.status.code();
        #[cfg(unix)]
        let status = status.or(output.status.signal().map(|signal| -signal));
        Ran { status, stdout: text(output.stdout), stderr: text(output.stderr) }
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
