//! Chooses how handlers reach each other: stable Rust turns calls into jumps only when it optimises.

use std::env::var;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(tail_calls)");
    let is =
        |name, allowed: &[&str]| var(name).is_ok_and(|value| allowed.contains(&value.as_str()));
    if is("OPT_LEVEL", &["2", "3"]) && is("CARGO_CFG_TARGET_ARCH", &["x86_64", "aarch64"]) {
        println!("cargo::rustc-cfg=tail_calls");
    }
}
