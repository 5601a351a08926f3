//! Runs the package's own tests under pytest, with a hub and a worker of its own commands.
#![cfg(unix)]

use std::env::consts::{DLL_PREFIX, DLL_SUFFIX};
use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::{Path, PathBuf};
use std::process::Command;
use xvm_testbed::Testbed;

const FOLDER: &str = env!("CARGO_MANIFEST_DIR");

#[track_caller]
fn run(command: &mut Command) {
    assert!(command.status().unwrap().success(), "{command:?} has failed");
}

/// A virtual environment with what the tests need. `XVM_PYTHON` names another Python than `python3`.
fn environment() -> PathBuf {
    let python = std::env::var("XVM_PYTHON").unwrap_or("python3".into());
    let name = format!("package-{}", python.replace('/', "-"));
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    if !folder.join("bin/pip").exists() {
        run(Command::new(python).args(["-m", "venv"]).arg(&folder));
    }
    run(Command::new(folder.join("bin/pip"))
        .args(["install", "--quiet", "--disable-pip-version-check", "--requirement"])
        .arg(format!("{FOLDER}/tests/requirements.txt")));
    folder
}

/// Lays the package out as its wheel does, and gives the path of its command `xvm`.
fn install(site: &Path, python: &Path) -> PathBuf {
    fs::create_dir(site.join("xvm")).unwrap();
    for file in fs::read_dir(format!("{FOLDER}/xvm")).unwrap().map(|it| it.unwrap().path()) {
        if file.extension().is_some_and(|it| it == "py") {
            symlink(&file, site.join("xvm").join(file.file_name().unwrap())).unwrap();
        }
    }
    let library = format!("{DLL_PREFIX}xvm_native{DLL_SUFFIX}");
    let library = std::env::current_exe().unwrap().with_file_name(library);
    symlink(library, site.join("xvm/_native.abi3.so")).unwrap();
    let (command, python) = (site.join("command"), python.display());
    let script = "import sys, xvm._commands\nsys.exit(xvm._commands.xvm())";
    fs::write(&command, format!("#!/usr/bin/env {python}\n{script}")).unwrap();
    fs::set_permissions(&command, PermissionsExt::from_mode(0o755)).unwrap();
    command
}

#[test]
fn the_package_passes_its_tests() {
    let (python, site) = (environment().join("bin/python"), tempfile::tempdir().unwrap());
    let bed = Testbed::hub(install(site.path(), &python));
    let _worker = bed.worker("worker", "");
    run(Command::new(python)
        .args(["-B", "-m", "pytest", "--quiet", "-p", "no:cacheprovider"])
        .arg(format!("{FOLDER}/tests"))
        .current_dir(site.path())
        .env("PYTHONPATH", site.path())
        .env("IPYTHONDIR", site.path().join("ipython"))
        .env("XVM_TEST_CLUSTER", bed.cluster_file()));
}
