//! Which crates may depend on which.

use std::collections::BTreeSet;
use std::process::Command;

const ROOT: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/..");

/// What building `package` needs with all its features, directly or not.
fn reached_by(package: &str) -> BTreeSet<String> {
    let output = Command::new(env!("CARGO"))
        .args(["tree", "--offline", "--locked", "--all-features", "--edges=normal,build"])
        .args(["--prefix=none", "--package", package])
        .current_dir(ROOT)
        .output()
        .unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let tree = String::from_utf8(output.stdout).unwrap();
    let names = tree.lines().filter_map(|line| line.split(' ').next());
    let mut names: BTreeSet<String> = names.map(String::from).collect();
    assert!(names.remove(package), "the tree starts with the package");
    names
}

#[test]
fn each_crate_reaches_only_the_layers_below_it() {
    let layers: [(&str, &[&str]); 13] = [
        ("bytecode", &[]),
        ("diagnostics", &["bytecode"]),
        ("xml", &["bytecode", "classad", "diagnostics"]),
        ("python", &["bytecode", "classad", "diagnostics"]),
        ("memory", &["bytecode"]),
        ("kernels", &[]),
        ("machine", &["bytecode", "memory", "kernels"]),
        ("interp", &["bytecode", "memory"]),
        ("vector-math", &["bytecode"]),
        ("batch", &["bytecode", "memory", "kernels", "machine", "vector-math"]),
        ("optimizer", &["bytecode", "memory", "kernels", "machine", "vector-math", "batch"]),
        ("jit", &["bytecode", "memory", "kernels", "machine", "vector-math", "batch", "optimizer"]),
        (
            "engine",
            &[
                "bytecode",
                "memory",
                "kernels",
                "machine",
                "interp",
                "vector-math",
                "batch",
                "optimizer",
                "jit",
            ],
        ),
    ];
    for (name, allowed) in layers {
        let reached = reached_by(&format!("xvm-{name}"));
        for other in reached.iter().filter_map(|other| other.strip_prefix("xvm-")) {
            assert!(allowed.contains(&other), "xvm-{name} depends on xvm-{other}");
        }
    }
}

#[test]
fn the_deciding_crates_reach_nothing_that_does_io() {
    let forbidden = ["tokio", "async-nats", "xvm-jobs", "xvm-engine"];
    let whole = reached_by("xvm");
    assert!(forbidden.iter().all(|&name| whole.contains(name)), "a crate has been renamed");
    for package in ["xvm-cluster-core", "xvm-scheduler"] {
        let reached = reached_by(package);
        for name in forbidden {
            assert!(!reached.contains(name), "{package} depends on {name}");
        }
    }
}
