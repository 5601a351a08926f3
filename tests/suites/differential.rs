//! The optimising engines against the reference, on random programs. `XVM_SEEDS` chooses which.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use xvm_bytecode::ErrorKind;
use xvm_jobs::{Activity, EngineKind, Inputs};
use xvm_memory::Reshaping;
use xvm_tests::differential::{Way, candidate_options, check, every_way, on_reference, seeds};
use xvm_tests::generator::{generate, generate_brief};
use xvm_tests::{Outcome, compile};

/// Enough to tell one fault from several, without burying them.
const MOST_FAILURES_SHOWN: usize = 3;

/// Every part of a batch that has done some iterations, and every way to reach cells.
const COMMON_KINDS: [(&str, &str); 5] = [
    ("route", "pages scattered u8 i8 i16 u16 i32 u32 i64 f32 f64"),
    (
        "batch",
        "Counter Binary Fused Unary ToDouble Truncate Copy Test Where Select Require RequireSmall Load Store Draw Seed \
         Shift Scan ClampScan Congruence Serial Formula Enter Leave Repeat",
    ),
    ("batch store", "Plain Update"),
    ("batch hazard", "LaterLanes SameLaneToo PrivateStores"),
    ("batch carry", "Last Fold"),
];

const THREADED_KINDS: (&str, &str) = (
    "scalar",
    "Move Binary Unary ToDouble Truncate Order Test Select NumberToDouble Bits Load Inspect Store Branch Jump Call \
     Return Trap Count LoadBranch Scan Moves Steps PassCall ReturnSum",
);

#[cfg(feature = "jit")]
const MACHINE_KINDS: (&str, &str) = (
    "machine",
    "Binary Unary ToDouble Truncate Order Test Select NumberToDouble Bits Load Inspect Store Guard Poll Call Callout \
     Draw Seed Batch Result SharedCheck VersionedLoop UnrolledLoop VariableStride HoistedLoad SelectOfDoubles",
);

#[test]
fn interp_agrees_with_reference_on_every_path() {
    agrees_on_every_path(EngineKind::Interp, 0..3000, THREADED_KINDS, &[Activity::Promoted]);
}

#[cfg(feature = "jit")]
#[test]
fn jit_agrees_with_reference_on_every_path() {
    let threaded_only = [Activity::Promoted, Activity::ExitIntoCall];
    agrees_on_every_path(EngineKind::Jit, 0..1500, MACHINE_KINDS, &threaded_only);
}

#[cfg(feature = "jit")]
#[test]
fn auto_agrees_with_reference_on_every_path() {
    agrees_on_every_path(EngineKind::Auto, 1500..3000, MACHINE_KINDS, &[]);
}

#[test]
fn every_way_to_run_a_program_agrees_with_reference() {
    let (folder, usual) = (folder("every-way"), 3000..3600);
    assert_none(seeds(usual.clone()).filter_map(|seed| {
        // Each way optimises all of a program anew, so brief ones try more in the same time.
        let source = if seed.is_multiple_of(13) { generate(seed) } else { generate_brief(seed) };
        check(seed, source, &folder, &every_way(seed)).err()
    }));
    if seeds(usual.clone()).count() >= usual.count() {
        // The simulated cluster's tests reach that one.
        let local = Reshaping::ALL.iter().filter(|&&change| change != Reshaping::Fetched);
        let counts = Vec::from_iter(local.map(|change| (change, change.count())));
        println!("changes of representation: {counts:?}");
        assert!(
            counts.iter().all(|(_, count)| count.is_none_or(|count| count >= 10)),
            "{counts:?}"
        );
    }
}

fn assert_none(failures: impl Iterator<Item = String>) {
    let failures: Vec<String> = failures.take(MOST_FAILURES_SHOWN).collect();
    assert!(failures.is_empty(), "\n{}", failures.join("\n\n"));
}

/// The usual seeds, or more, must also reach every kind of code and every activity but `unused`.
fn agrees_on_every_path(
    engine: EngineKind,
    usual: Range<u64>,
    own_kinds: (&str, &str),
    unused: &[Activity],
) {
    let folder = folder(&format!("{engine:?}").to_lowercase());
    let reached = RefCell::new(BTreeMap::<String, u64>::new());
    let failures = seeds(usual.clone()).filter_map(|seed| {
        let options = candidate_options(engine, seed);
        let run = |program: &_| {
            let (outcome, insight) = Outcome::with_insight(program, &Inputs::default(), &options);
            let activities = insight.activities.iter().filter(|pair| *pair.1 > 0);
            for path in activities.map(|pair| format!("{:?}", pair.0)).chain(insight.kinds) {
                *reached.borrow_mut().entry(path).or_default() += 1;
            }
            outcome
        };
        check(seed, generate(seed), &folder, &[Way::new(format!("{engine:?}"), run)]).err()
    });
    assert_none(failures);

    let reached = reached.into_inner();
    println!("programs that reached each path: {reached:#?}");
    if seeds(usual.clone()).count() >= usual.count() {
        let kinds = COMMON_KINDS.into_iter().chain([own_kinds]).flat_map(|(group, kinds)| {
            kinds.split_whitespace().map(move |kind| format!("{group} {kind}"))
        });
        let activities = Activity::ALL.iter().filter(|activity| !unused.contains(activity));
        let paths = kinds.chain(activities.map(|activity| format!("{activity:?}")));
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
        JLT JNLT JLE JNLE JGE JNGE JMP LOCALCALL RETURN QUIT FAIL FORK JOIN CALL MIGRATE CHECKPOINT PUT TAKE \
        SHOW INPUT OUTPUT ALLOC FREE CMPU FLOORDIV FLOORMOD DIVU MODU MULHI MULHIU ATAN2 HYPOT COPYSIGN \
        NEXTAFTER LDEXP ASIN ACOS SINH COSH TANH ASINH ACOSH ATANH EXP2 EXPM1 LOG2 LOG10 LOG1P CBRT ERF \
        ERFC GAMMA LGAMMA TRUNC ROUND LOGB";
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
    let ways = [Way::new("wrong", wrong_engine)];
    let seed = (0..100)
        .find(|&seed| check(seed, generate(seed), &folder, &ways).is_err())
        .expect("a difference");
    let read =
        |suffix| std::fs::read_to_string(folder.join(format!("{seed}{suffix}.xml"))).unwrap();
    let (whole, small) = (read(""), read("-small"));
    assert!(small.contains("<XOR "), "{small}");
    assert!(small.lines().count() * 2 < whole.lines().count(), "{small}");
}

fn folder(name: &str) -> PathBuf {
    Path::new(env!("CARGO_TARGET_TMPDIR")).join("differential").join(name)
}
