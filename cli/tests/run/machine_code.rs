//! Which engines make executable memory, and what they do where that is forbidden.

use crate::stopping::start;
use crate::{Folder, HOT_FOREVER};
use seccompiler::{
    BpfProgram, SeccompAction, SeccompCmpArgLen, SeccompCmpOp, SeccompCondition, SeccompFilter,
    SeccompRule,
};
use std::process::Child;

const HOT_SUM: &str = r##"<FILL to="r0-r1" value="#0"/>
    <LABEL name="a"/><MUL first="r1" second="#3" wrap="true"/><XOR first="r1" second="r0"/>
    <ADD first="r0" second="#1"/><CMP first="r0" second="#3000000"/><JLT to="a"/><RETURN from="r0"/>"##;

/// How many of the job's executable mappings come from no file. None of any kind is writable.
fn generated_mappings(job: &Child) -> usize {
    let maps = std::fs::read_to_string(format!("/proc/{}/maps", job.id())).unwrap();
    let mappings = maps.lines().map(|line| line.split_whitespace().collect::<Vec<_>>());
    let executable: Vec<_> = mappings.filter(|fields| fields[1].contains('x')).collect();
    assert!(!executable.is_empty() && executable.iter().all(|fields| !fields[1].contains('w')));
    let is_loaded = |name: String| std::path::Path::new(&name).is_file() || name.starts_with("[v");
    executable.iter().filter(|fields| !is_loaded(fields[5..].join(" "))).count()
}

#[test]
fn the_interpreter_maps_no_executable_memory() {
    for body in HOT_FOREVER {
        let (mut job, _reader) = start(body, "--timeout 60s --engine interp --jit-threshold 1");
        assert_eq!(generated_mappings(&job), 0);
        job.kill().unwrap();
        job.wait().unwrap();
    }
}

#[cfg(feature = "jit")]
#[test]
fn the_other_engines_come_to_map_some_that_is_not_writable() {
    for options in ["--engine jit", "--jit-threshold 1", "--jit-threshold 100", ""] {
        for body in HOT_FOREVER {
            let (mut job, _reader) = start(body, &format!("--timeout 60s {options}"));
            while generated_mappings(&job) == 0 {
                std::thread::sleep(std::time::Duration::from_millis(5));
            }
            job.kill().unwrap();
            job.wait().unwrap();
        }
    }
}

#[test]
fn where_executable_memory_is_forbidden_auto_interprets_and_jit_says_why_it_cannot() {
    let executable = libc::PROT_EXEC as u64;
    let asks = SeccompCondition::new(
        2,
        SeccompCmpArgLen::Dword,
        SeccompCmpOp::MaskedEq(executable),
        executable,
    );
    let rules = [(libc::SYS_mprotect, vec![SeccompRule::new(vec![asks.unwrap()]).unwrap()])];
    let (refuse, arch) =
        (SeccompAction::Errno(libc::EACCES as u32), std::env::consts::ARCH.try_into());
    let filter = SeccompFilter::new(rules.into(), SeccompAction::Allow, refuse, arch.unwrap());
    let filter = BpfProgram::try_from(filter.unwrap()).unwrap();
    // The filter binds this thread alone, and the processes that it starts.
    let restricted = std::thread::spawn(move || {
        seccompiler::apply_filter(&filter).unwrap();
        let folder = Folder::with_program(HOT_SUM);
        for options in ["", "--jit-threshold 1"] {
            let ran = folder.run(&format!("prog.xml {options}"));
            ran.assert_shows("3000000\n");
            assert_eq!(ran.stderr, "");
        }
        let why = if cfg!(feature = "jit") { "forbids executable memory" } else { "has no JIT" };
        folder.run("prog.xml --engine jit").assert_fails(2, &[why, "--engine auto"]);
    });
    restricted.join().unwrap();
}
