//! The examples and the table in the documentation are true.

use crate::python;
use crate::shell::Shell;
use std::process::Command;

/// Saves each Python block under the name in its first line, and runs each console block.
/// Gives the number of commands.
fn follow(page: &str) -> usize {
    let (shell, mut commands) = (Shell::new(), 0);
    for block in page.split("```").skip(1).step_by(2) {
        match block.split_once('\n').unwrap() {
            ("python", text) if let Some(named) = text.strip_prefix("# ") => {
                shell.write(named.lines().next().unwrap(), text)
            }
            ("console", text) => {
                for step in format!("\n{}", text.trim_end()).split("\n$ ").skip(1) {
                    let (command, shown) = step.split_once('\n').unwrap_or((step, ""));
                    let ran = shell.run(&format!("{command} 2>&1"));
                    assert_eq!(ran.stdout.trim_end(), shown, "{command}");
                    assert_eq!(ran.status == Some(0), !shown.starts_with("error"), "{command}");
                    commands += 1;
                }
            }
            _ => {}
        }
    }
    commands
}

#[test]
fn the_examples_print_what_they_show() {
    for page in [include_str!("../../../README.md"), include_str!("../../../docs/python.md")] {
        let commands = page.lines().filter(|line| line.starts_with("$ ")).count();
        assert!(commands > 0 && follow(page) == commands);
    }
}

#[test]
fn the_table_lists_just_what_is_supported() {
    let is_writing = std::env::var("SNAPSHOTS").is_ok_and(|mode| mode == "overwrite");
    let output = Command::new(python())
        .arg(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/python_programs/supported.py"))
        .arg(env!("CARGO_BIN_EXE_xvmc"))
        .args(is_writing.then_some("--write"))
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
}
