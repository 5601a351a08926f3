//! The optimising engine against the reference, on random programs. `XVM_SEEDS` chooses which.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use xvm_bytecode::ErrorKind;
use xvm_runtime::{Activity, EngineKind, Inputs};
use xvm_tests::differential::{candidate_options, check, on_reference, seeds};
use xvm_tests::generator::generate;
use xvm_tests::{Outcome, compile};

/// Enough to tell one fault from several, without burying them.
const MOST_FAILURES_SHOWN: usize = 3;

/// Every kind of threaded instruction, and every part of a batch that has done some iterations.
const KINDS: [(&str, &str); 6] = [
    ("reach", "FirstPage Anywhere"),
    (
        "scalar",
        "Move Binary Unary ToDouble Truncate Order Test Select Load LoadTag Store Branch Jump Call \
         Return Trap Count LoadBranch Scan Moves Steps PassCall ReturnSum",
    ),
    ("batch", "Ramp Binary Unary ToDouble Truncate Test Select Load Require Shift Scan ClampScan"),
    ("batch store at", "Line Vector"),
    ("batch hazard", "EarlierLoad LaterLoad LaterStore"),
    ("batch carry", "Last Fold"),
];

#[test]
fn interp_agrees_with_reference_on_every_path() {
    const SEEDS: u64 = 3000;
    let folder = folder("interp");
    let reached = RefCell::new(BTreeMap::<String, u64>::new());
    let failures = seeds(0..SEEDS).filter_map(|seed| {
        let options = candidate_options(EngineKind::Interp, seed);
        let run = |program: &_| {
            let (outcome, insight) = Outcome::with_insight(program, &Inputs::default(), &options);
            let activities = insight.activities.iter().filter(|pair| *pair.1 > 0);
            for path in activities.map(|pair| format!("{:?}", pair.0)).chain(insight.kinds) {
                *reached.borrow_mut().entry(path).or_default() += 1;
            }
            outcome
        };
        check(seed, &folder, run).err()
    });
    let failures: Vec<String> = failures.take(MOST_FAILURES_SHOWN).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));

    let reached = reached.into_inner();
    println!("programs that reached each path: {reached:#?}");
    if seeds(0..SEEDS).count() as u64 >= SEEDS {
        let kinds = KINDS.iter().flat_map(|(group, kinds)| {
            kinds.split_whitespace().map(move |kind| format!("{group} {kind}"))
        });
        let paths = kinds.chain(Activity::ALL.map(|activity| format!("{activity:?}")));
        let missed: Vec<String> = paths.filter(|path| !reached.contains_key(path)).collect();
        assert!(missed.is_empty(), "no program reached {missed:?}");
    }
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
