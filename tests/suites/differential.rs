//! The optimising engine against the reference, on random programs. `XVM_SEEDS` chooses which.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use xvm_bytecode::ErrorKind;
use xvm_runtime::{EngineKind, Inputs};
use xvm_tests::differential::{candidate_options, check, on_reference, seeds};
use xvm_tests::generator::generate;
use xvm_tests::{Outcome, compile};

/// Enough to tell one fault from several, without burying them.
const MOST_FAILURES_SHOWN: usize = 3;

#[test]
fn interp_agrees_with_reference() {
    let folder = folder("interp");
    let failures = seeds(0..1500).filter_map(|seed| {
        let options = candidate_options(EngineKind::Interp, seed);
        check(seed, &folder, |program| Outcome::of(program, &Inputs::default(), &options)).err()
    });
    let failures: Vec<String> = failures.take(MOST_FAILURES_SHOWN).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

#[test]
fn most_programs_succeed_and_the_rest_show_every_error() {
    use ErrorKind::*;
    const PROGRAMS: u64 = 1000;
    let mut counts = BTreeMap::<String, u64>::new();
    for seed in 0..PROGRAMS {
        let outcome = on_reference(&compile(&generate(seed).to_string()).unwrap());
        *counts.entry(outcome.kind.map_or("none".into(), |kind| kind.to_string())).or_default() +=
            1;
    }
    println!("errors: {counts:?}");
    assert!((PROGRAMS * 6 / 10..PROGRAMS * 8 / 10).contains(&counts["none"]), "{counts:?}");
    let kinds = [
        Type, Empty, Reserved, Range, Overflow, Division, Count, NoQuit, Fail, Segment, Deadlock,
        Io, Limit,
    ];
    for kind in kinds {
        assert!(counts.contains_key(&kind.to_string()), "no {kind} error among {counts:?}");
    }
}

/// An instruction counts only if it is run: a `FAIL` put before it must strike.
#[test]
fn every_instruction_is_run() {
    let instructions = "ADD SUB MUL DIV MOD ELEV MIN MAX AND OR XOR SHL SHR SAR OPER NEG ABS SQRT FLOOR \
        CEIL SIN COS TAN ATAN EXP LOG CONV MOVE LOAD STORE COPY FILL RANDOM SEED CMP JEQ JNEQ JGR JNGR \
        JLT JNLT JMP LOCALCALL RETURN QUIT FAIL FORK JOIN CALL MIGRATE CHECKPOINT PUT TAKE SHOW INPUT OUTPUT";
    for name in instructions.split_whitespace() {
        let is_run = (0..1000).any(|seed| {
            let text = generate(seed).to_string();
            let mark = |text: &str, tag: String| {
                text.replace(&tag, &format!("<FAIL message='reached'/>{tag}"))
            };
            let marked = mark(&mark(&text, format!("<{name} ")), format!("<{name}/>"));
            let strikes = |report: String| report.starts_with("error[fail]: reached");
            marked != text && strikes(on_reference(&compile(&marked).unwrap()).report)
        });
        assert!(is_run, "no program runs {name}");
    }
}

/// The whole procedure, on a stand-in engine that takes the bitwise OR where it should take XOR.
#[test]
fn a_wrong_engine_is_caught_and_its_program_shrunk() {
    use xvm_bytecode::{BinaryOp, Instr, Module, Program};
    let wrong_engine = |program: &std::sync::Arc<Program>| {
        let mut module = Module::clone(program);
        for instr in &mut module.code {
            if let Instr::Binary { op: op @ BinaryOp::Xor, .. } = instr {
                *op = BinaryOp::Or;
            }
        }
        on_reference(&Program::verify(module).unwrap().into())
    };
    let folder = folder("wrong-engine");
    let seed =
        (0..100).find(|&seed| check(seed, &folder, wrong_engine).is_err()).expect("a difference");
    let read =
        |suffix| std::fs::read_to_string(folder.join(format!("{seed}{suffix}.xml"))).unwrap();
    let (whole, small) = (read(""), read("-small"));
    assert!(small.contains("<XOR "), "{small}");
    assert!(small.lines().count() * 2 < whole.lines().count(), "{small}");
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential").join(name)
}
