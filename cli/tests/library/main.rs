//! The crate `xvm` as a library.

mod borrowing;
#[cfg(all(feature = "cli", feature = "cluster"))]
mod cluster;
mod control;
mod dependencies;
#[cfg(all(feature = "cli", feature = "cluster"))]
mod manual;
mod reuse;

use std::path::{Path, PathBuf};
use xvm::{Engine, Program};

const ENDLESS: &str = r#"<SHOW text="started"/><LABEL name="endless"/><JMP to="endless"/>"#;

/// Outputs as `x` what `n` steps of a generator make of 1. Each step needs the one before.
const HOT_LOOP: &str = r##"
    <INPUT name="n" type="int" to="n"/><MOVE target="x" source="#1"/><MOVE target="i" source="#0"/>
    <SHOW text="started"/>
    <LABEL name="next"/>
    <MUL first="x" second="#48271"/><MOD first="x" second="#2147483647"/>
    <CHECKPOINT/>
    <ADD first="i" second="#1"/><CMP first="i" second="n"/><JLT to="next"/>
    <OUTPUT name="x" from="x"/>"##;

/// What [`HOT_LOOP`] outputs.
fn generated(n: i64) -> [xvm::Value; 1] {
    [xvm::Value::int((0..n).fold(1, |x, _| x * 48271 % 2147483647))]
}

fn xml(body: &str) -> String {
    format!(r#"<XMLVM><REGISTERS names="i n x"/><START/>{body}<QUIT/></XMLVM>"#)
}

fn load(engine: &Engine, body: &str) -> Program {
    Program::from_xml(engine, &xml(body)).unwrap()
}

fn in_repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name(path)
}
