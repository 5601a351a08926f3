//! Alone in its process, since it watches the whole process's memory.
#![cfg(target_os = "linux")]

use xvm_jobs::{EngineKind, Inputs, Options, Tuning};
use xvm_testbed::resident_kibibytes;
use xvm_tests::{Outcome, compile, options};

#[test]
fn a_thousand_programs_leave_no_code_and_no_memory_behind() {
    (0..100).for_each(run);
    let before = resident_kibibytes(std::process::id());
    (100..1100).for_each(run);
    let after = resident_kibibytes(std::process::id());
    // Each program's code takes a page of 4 KiB at the least.
    assert!(after < before + 1000, "{before} KiB grew to {after}");
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let is_generated = |line: &&str| {
        matches!(line.split_whitespace().collect::<Vec<_>>()[..], [_, "r-xp", _, _, _])
    };
    assert_eq!(maps.lines().find(is_generated), None);
}

fn run(number: i64) {
    let program = compile(&format!(
        r##"<XMLVM><START/><FILL to="r0-r2" value="#0"/><STORE to="m1024" from="#0"/>
        <LABEL name="a"/><STORE to="m2000" offset="r0" from="r1"/><ADD first="r1" second="#{number}"/>
        <MUL first="r2" second="r2" wrap="true"/><XOR first="r2" second="r1"/><ADD first="r0" second="#1"/>
        <CMP first="r0" second="#3000"/><JLT to="a"/><RETURN from="r1"/></XMLVM>"##
    ));
    // Half of them go through threaded code first.
    let tuning = Tuning { fuel: 10, jit_in_background: false, ..Tuning::with_jit_threshold(500) };
    let engine = if number % 2 == 0 { EngineKind::Jit } else { EngineKind::Auto };
    let options = Options { tuning, ..options(engine, 1) };
    let (outcome, insight) = Outcome::with_insight(&program.unwrap(), &Inputs::default(), &options);
    assert_eq!(outcome.output, format!("{}\n", 3000 * number));
    assert!(insight.kinds.contains("machine Store"), "{insight:?}");
}
