//! What an embedder compiles.

use std::process::Command;

fn has_clap(features: &str) -> bool {
    let arguments = "tree --offline --package xvm --edges normal --prefix none --no-default-features --features";
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(arguments.split(' ')).arg(features).current_dir(env!("CARGO_MANIFEST_DIR"));
    let tree = cargo.output().unwrap();
    assert!(tree.status.success(), "{}", String::from_utf8_lossy(&tree.stderr));
    String::from_utf8(tree.stdout).unwrap().lines().any(|line| line.starts_with("clap"))
}

#[test]
fn only_the_commands_need_clap() {
    assert_eq!(["jit", "jit,cluster", "cli"].map(has_clap), [false, false, true]);
}
