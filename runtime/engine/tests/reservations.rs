//! Alone in its process, since it watches the whole process's memory.
#![cfg(target_os = "linux")]

mod common;

use common::{compile, run, tunings};
use xvm_bytecode::Value;
use xvm_engine::{Interpreter, RESERVED_BYTES};

/// Recurses `m0` deep.
const DESCENT: &str = r##"
    <LOAD register="r1" index="m0"/>
    <LOCALCALL name="f" to="r2"><PARAM from="r1" to="r1"/></LOCALCALL><RETURN from="r2"/>
    <LABEL name="f"/><CMP first="r1" second="#0"/><JGR to="deeper"/><RETURN from="r1"/>
    <LABEL name="deeper"/><SUB target="r3" first="r1" second="#1"/>
    <LOCALCALL name="f" to="r2"><PARAM from="r3" to="r1"/></LOCALCALL>
    <XOR first="r2" second="r1"/><RETURN from="r2"/>"##;

/// The address space and the resident memory of the mappings that are as large as a stack, in KiB.
fn large_mappings() -> (usize, usize) {
    let maps = std::fs::read_to_string("/proc/self/smaps").unwrap();
    let field = |name| {
        let values = maps.lines().filter_map(move |line| line.strip_prefix(name));
        values.map(|value| value.trim().trim_end_matches(" kB").parse::<usize>().unwrap())
    };
    let large = field("Size:").zip(field("Rss:")).filter(|&(size, _)| size >= 64 << 10);
    large.fold((0, 0), |sum, (size, resident)| (sum.0 + size, sum.1 + resident))
}

#[test]
fn stacks_are_reused_and_a_long_run_leaves_them_empty() {
    let program = compile(DESCENT);
    let before = large_mappings().0;
    for tuning in tunings() {
        let engine = Interpreter::new(program.clone(), tuning);
        let descend = |depth| run(&engine, &program, &[Value::int(depth)]);
        (0..3).for_each(|_| drop(descend(2000)));
        let reserved = large_mappings().0;
        assert!(reserved >= before + (RESERVED_BYTES >> 10), "nothing has been kept");
        for _ in 0..10 {
            assert_eq!(descend(2000), [Value::int(2000)]);
        }
        assert!(large_mappings().0 < reserved + (32 << 10), "more has been mapped");

        assert_eq!(descend(800_000), [Value::int(800_000)]);
        let resident = large_mappings().1;
        assert!(resident < 4 << 10, "{resident} KiB are still resident");
        assert_eq!(descend(2000), [Value::int(2000)]);
    }
}
