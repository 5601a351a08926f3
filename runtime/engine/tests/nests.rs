//! Batches of loops that hold loops: which shapes get them, and how they pause.

mod common;

use common::{OneTask, compile, run, tunings};
use xvm_bytecode::{Program, Value};
use xvm_engine::{Activity, Interpreter, LoopFate, Tuning};
use xvm_machine::{Engine, Event, Reference, Task};

const ITERATIONS: i64 = 1000;

/// A loop over `i` with this body, which may add to `sum` and fill the cells from `m100` on.
fn sweep(body: &str) -> String {
    format!(
        r##"<REGISTERS names="i k x y sum seed"/><FILL to="m100-m99999" value="#1"/>
        <MOVE target="sum" source="#0"/><MOVE target="seed" source="#5"/><MOVE target="i" source="#0"/>
        <LABEL name="outer"/><CMP first="i" second="#{ITERATIONS}"/><JNLT to="done"/>
        <MOVE target="x" source="i"/>{body}
        <ADD first="i" second="#1"/><JMP to="outer"/>
        <LABEL name="done"/><RETURN from="sum, seed, m100-m99999"/>"##
    )
}

fn repeated(times: &str, label: &str, body: &str) -> String {
    format!(
        r##"<MOVE target="k" source="#0"/><LABEL name="{label}"/>{body}
        <ADD first="k" second="#1"/><CMP first="k" second="{times}"/><JLT to="{label}"/>"##
    )
}

/// It ties each iteration of an inner loop to the one before.
const SCRAMBLE: &str =
    r##"<MUL first="x" second="x"/><ADD first="x" second="k"/><MOD first="x" second="#10007"/>"##;
const ADD_UP: &str = r#"<ADD first="sum" second="x"/>"#;

/// Times decide nothing.
fn untimed() -> impl Iterator<Item = Tuning> {
    tunings().into_iter().map(|tuning| Tuning {
        trial_wait: u32::MAX,
        batches_at_any_cost: true,
        ..tuning
    })
}

fn batched_iterations(engine: &Interpreter, program: &Program) -> i64 {
    let loops = engine.insight().loops;
    let outer = loops.iter().find(|it| program.label_at(*it.0) == Some("outer"));
    if let Some((_, &LoopFate::Batched { iterations })) = outer { iterations as i64 } else { 0 }
}

/// A sweep with this body must run in batches, and give what the reference gives.
fn check(shape: &str, body: &str) {
    check_program(shape, &sweep(body));
}

fn check_program(shape: &str, text: &str) {
    let program = compile(text);
    let expected = run(&Reference::new(&program), &program, &[]);
    for tuning in untimed() {
        let engine = Interpreter::new(program.clone(), tuning);
        assert!(run(&engine, &program, &[]) == expected, "{shape}");
        let batched = batched_iterations(&engine, &program);
        assert!(batched > ITERATIONS / 2, "{shape}: {batched}, {:?}", engine.insight().loops);
    }
}

#[test]
fn each_shape_of_nest_runs_in_the_lanes_of_its_outer_loop() {
    let scramble = repeated("#40", "a", SCRAMBLE);
    let in_row = r##"<MUL target="y" first="i" second="#40"/><ADD first="y" second="k"/>"##;
    let in_column = r##"<MUL target="y" first="k" second="#1000"/><ADD first="y" second="i"/>"##;
    let store = r#"<STORE to="m100" offset="y" from="x"/>"#;
    let draw = r##"<RANDOM to="y" type="int" mul="#100"/><XOR first="x" second="y"/><MUL first="x" second="#3" wrap="true"/>"##;
    let keep = r#"<STORE to="m100" offset="i" from="x"/>"#;
    let shapes = [
        ("a fixed count", format!("{scramble}{ADD_UP}")),
        ("a count that grows", repeated("i", "a", SCRAMBLE) + ADD_UP),
        ("a sum made inside", repeated("#40", "a", &format!("{SCRAMBLE}{ADD_UP}"))),
        (
            "an end by the data",
            repeated(
                "#400",
                "a",
                &format!(r##"{SCRAMBLE}<CMP first="x" second="#300"/><JLT to="out"/>"##),
            ) + r#"<LABEL name="out"/><ADD first="sum" second="k"/>"#,
        ),
        (
            "three levels",
            format!(
                r##"<MOVE target="y" source="#0"/><LABEL name="b"/>{scramble}
                <ADD first="y" second="#1"/><CMP first="y" second="#3"/><JLT to="b"/>{ADD_UP}"##
            ),
        ),
        ("a row for each", repeated("#40", "a", &format!("{SCRAMBLE}{in_row}{store}"))),
        ("a column for each", repeated("#40", "a", &format!("{SCRAMBLE}{in_column}{store}"))),
        (
            "a scratch array",
            repeated("#40", "a", &format!(r#"{SCRAMBLE}<STORE to="m100" offset="k" from="x"/>"#))
                + &repeated(
                    "#9",
                    "b",
                    r##"<MOD first="x" second="#40"/><LOAD register="x" index="m100" offset="x"/>"##,
                )
                + ADD_UP,
        ),
        (
            "a histogram",
            format!(
                r##"{scramble}<MOD first="x" second="#7"/><LOAD register="y" index="m100" offset="x"/>
                <ADD first="y" second="#1"/><STORE to="m100" offset="x" from="y"/>"##
            ),
        ),
        (
            "a hash",
            format!(
                r##"{scramble}<MUL first="sum" second="#31"/>{ADD_UP}<MOD first="sum" second="#65521"/>"##
            ),
        ),
        (
            "a generator of its own",
            format!(
                r##"<MUL first="seed" second="#48271"/><MOD first="seed" second="#10009"/><MOVE target="x" source="seed"/>{scramble}{keep}"##
            ),
        ),
        ("a seed for each", format!(r#"<SEED value="i"/>{}{keep}"#, repeated("#40", "a", draw))),
        ("one stream for all", repeated("#40", "a", draw) + keep),
    ];
    shapes.iter().for_each(|(shape, body)| check(shape, body));
}

/// Its lanes leave in no order, after 20 to 50 iterations.
fn uneven(body: &str) -> String {
    r##"<MUL target="seed" first="i" second="#17"/><MOD first="seed" second="#31"/><ADD first="seed" second="#20"/>"##
        .to_owned()
        + &repeated("seed", "a", &format!("{SCRAMBLE}{body}"))
}

#[test]
fn lanes_that_leave_early_leave_the_values_of_the_others_alone() {
    let choice = r##"<MOD target="y" first="i" second="#3"/><CMP first="y" second="#0"/><JNEQ to="b"/>
        <ADD first="x" second="#7"/><LABEL name="b"/>"##;
    check("a choice made before the loop", &(uneven(choice) + ADD_UP));
    let shrinking = uneven(r##"<SHR first="y" second="#1"/>"##);
    check(
        "a result that is wide only in the first lanes to leave",
        &format!(
            r##"<MOVE target="y" source="#{}"/>{shrinking}<XOR first="x" second="y"/>{ADD_UP}"##,
            1i64 << 60
        ),
    );
}

#[test]
fn a_loaded_value_outlasts_the_next_load() {
    let column = r##"<MUL target="y" first="k" second="#1000"/><ADD first="y" second="i"/>
        <LOAD register="y" index="m200000" offset="y"/><ADD first="x" second="y"/>
        <MUL first="x" second="seed"/><MOD first="x" second="#10007"/><MOVE target="seed" source="y"/>"##;
    let body =
        format!(r#"<MOVE target="seed" source="i"/>{}{ADD_UP}"#, repeated("#40", "a", column));
    let fill = r#"<RANDOM to="m200000-m239999" type="int" mul="1000"/><FILL "#;
    check_program("a column", &sweep(&body).replace("<FILL ", fill));
}

#[test]
fn a_batch_that_is_cut_short_counts_no_lane_twice() {
    for rare in ["x", "y"] {
        let body = format!(
            r##"{}<MOD target="k" first="x" second="#7"/><LOAD register="y" index="m100" offset="k"/>
            <ADD first="y" second="#1"/><STORE to="m100" offset="k" from="y"/>
            <MOD target="y" first="i" second="#150"/><CMP first="{rare}" second="#149"/><JNEQ to="b"/>
            <FILL to="m50-m60" value="i"/><LABEL name="b"/>"##,
            repeated("#40", "a", SCRAMBLE)
        );
        check("a histogram and a rare path", &body);
    }
    // The second histogram outgrows 32 bits when the first has already been added to.
    let count = |first: u32, term: u32| {
        format!(
            r##"<LOAD register="y" index="m{first}" offset="k"/><ADD first="y" second="#{term}"/>
            <STORE to="m{first}" offset="k" from="y"/>"##
        )
    };
    let (scramble, small, large) =
        (repeated("#40", "a", SCRAMBLE), count(100, 1), count(50_000, 20_000_000));
    let body = format!(r##"{scramble}<MOD target="k" first="x" second="#7"/>{small}{large}"##);
    check("two histograms", &body);
}

#[test]
fn a_sum_that_overflows_only_on_the_way_still_fails() {
    let swing = format!(
        r##"{SCRAMBLE}<ADD first="sum" second="y"/><SUB first="sum" second="y"/>{ADD_UP}"##
    );
    let program = compile(&sweep(&format!(
        r##"<DIV result="y" first="i" second="#700"/><MUL first="y" second="#{}"/>{}"##,
        i64::MAX - 10_000_000,
        repeated("#40", "a", &swing)
    )));
    let end = |engine: &dyn Engine| {
        format!("{:?}", engine.runner().run(&mut Task::main(&program, 1), &mut OneTask::default()))
    };
    let expected = end(&Reference::new(&program));
    assert!(expected.contains("Overflow"), "{expected}");
    for tuning in untimed() {
        let engine = Interpreter::new(program.clone(), tuning);
        assert_eq!(end(&engine), expected);
        assert!(batched_iterations(&engine, &program) > 200);
    }
}

#[test]
fn lanes_past_the_end_of_a_loop_may_never_end_and_hold_nothing_up() {
    // From i = 700 on the inner loop would never end, but the outer one ends at 699.
    let program = compile(&sweep(
        r##"<DIV result="y" first="i" second="#700"/><SUB target="y" first="#1" second="y"/><MOVE target="k" source="#0"/>
        <LABEL name="a"/><MUL first="x" second="x"/><MOD first="x" second="#10007"/><ADD first="k" second="y"/>
        <CMP first="k" second="#40"/><JLT to="a"/>
        <ADD first="sum" second="x"/><MUL first="k" second="i"/><CMP first="k" second="#27960"/><JEQ to="done"/>"##,
    ));
    let expected = run(&Reference::new(&program), &program, &[]);
    for tuning in untimed() {
        let engine = Interpreter::new(program.clone(), tuning);
        assert!(run(&engine, &program, &[]) == expected);
        assert!(batched_iterations(&engine, &program) > 200);
    }
}

/// Runs a job whose host asks for the thread each time that it is asked for the `slice`th time.
/// `engine` gives the engine for each leg. Returns the results, and the number of legs.
fn run_in_legs<'e>(
    program: &Program,
    slice: u64,
    mut engine: impl FnMut(&mut Task) -> &'e Interpreter,
) -> (Vec<Value>, usize) {
    let mut task = Task::main(program, 1);
    for legs in 1.. {
        match engine(&mut task).runner().run(&mut task, &mut OneTask::pausing_after(slice)) {
            Event::Paused => {}
            Event::Done(Some(values)) => return (values.iter().collect(), legs),
            event => panic!("{event:?}"),
        }
    }
    unreachable!()
}

#[test]
fn a_long_batch_pauses_as_often_as_it_is_asked_to_and_loses_nothing() {
    let program = compile(&sweep(&(repeated("#3000", "a", SCRAMBLE) + ADD_UP)));
    let expected = run(&Reference::new(&program), &program, &[]);
    for tuning in untimed() {
        let engine = Interpreter::new(program.clone(), tuning);
        let (results, legs) = run_in_legs(&program, 1, |_| &engine);
        let suspensions = engine.insight().activities[&Activity::SuspendedBatch];
        assert!(results == expected && batched_iterations(&engine, &program) > ITERATIONS / 2);
        assert!(suspensions > 20 && legs < 1000, "{suspensions} {legs}");
    }
}

#[test]
fn a_job_ends_although_each_of_its_batches_is_stopped_and_lost() {
    let program = compile(&sweep(&(repeated("#3000", "a", SCRAMBLE) + ADD_UP)));
    let expected = run(&Reference::new(&program), &program, &[]);
    let tuning = untimed().next().unwrap();
    let engines =
        Vec::from_iter((0..ITERATIONS).map(|_| Interpreter::new(program.clone(), tuning)));
    // As after a checkpoint, each leg has nothing but the task's stored state.
    let (mut fresh, mut lost) = (engines.iter(), 0);
    let (results, _) = run_in_legs(&program, 3, |task| {
        lost += usize::from(task.suspended.take().is_some());
        fresh.next().expect("each leg makes an iteration")
    });
    assert!(results == expected && lost > 20, "{lost}");
}
