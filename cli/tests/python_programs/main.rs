//! Python programs under `xvm run`, against CPython and NumPy. The scripts in `tests/python` compare them.
#![cfg(unix)]

mod corpus;
mod encodings;
mod interface;
mod limits;
mod manual;
mod memory;
mod refusals;
mod shell;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::OnceLock;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/python");

const ENGINES: &[&str] = if cfg!(feature = "jit") {
    &["reference", "interp", "jit", "auto"]
} else {
    &["reference", "interp", "auto"]
};

/// If the system's Python has no NumPy 2, one that has is made and kept under `target/`.
fn python() -> &'static Path {
    static PYTHON: OnceLock<PathBuf> = OnceLock::new();
    PYTHON.get_or_init(|| {
        let output = Command::new(format!("{FOLDER}/python-with-numpy.sh"))
            .arg(concat!(env!("CARGO_TARGET_TMPDIR"), "/numpy"))
            .output()
            .unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap().trim_end().into()
    })
}

/// Runs a script on the command `xvm run` with these options.
fn check(script: &str, arguments: &[&str], options: &[&str]) {
    let jobs = std::thread::available_parallelism().unwrap().to_string();
    let output = Command::new(python())
        .current_dir(FOLDER)
        .args(["-B", script, "--jobs", &jobs])
        .args(arguments)
        .args(["--", env!("CARGO_BIN_EXE_xvm"), "run"])
        .args(options)
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{script} {} -- xvm run {}\n{}{}",
        arguments.join(" "),
        options.join(" "),
        String::from_utf8_lossy(&output.stdout),
        String::from_utf8_lossy(&output.stderr),
    );
}

#[test]
fn the_language_gives_cpythons_results() {
    check("compare.py", &["--cases", "cases"], &[]);
}

#[test]
fn the_library_gives_cpythons_results() {
    check("compare.py", &["--cases", "library"], &[]);
}

#[test]
fn each_function_gives_numpys_results() {
    check("functions.py", &["--slice", "0"], &[]);
}

#[test]
fn every_engine_gives_them_on_one_thread_and_on_two() {
    for engine in ENGINES {
        for threads in ["1", "2"] {
            let options = ["--engine", engine, "--threads", threads];
            check("compare.py", &["--cases", "cases/specification"], &options);
        }
    }
}

#[test]
fn a_program_gives_them_as_bytecode_and_as_xml() {
    for form in ["xvb", "xml"] {
        check("compare.py", &["--cases", "cases/specification", "--via", form], &[]);
    }
}

#[test]
fn random_programs_give_them() {
    let seeds = std::env::var("XVM_SEEDS").unwrap_or_else(|_| "0..200".into());
    let keep = concat!(env!("CARGO_TARGET_TMPDIR"), "/python-differential");
    check("differential.py", &["--seeds", &seeds, "--keep", keep], &["--jit-threshold", "500"]);
}
