//! One engine that serves many jobs.

mod common;

use common::{compile, run, tunings};
use xvm_bytecode::Value;
use xvm_engine::{Activity, Interpreter};
use xvm_machine::Reference;

/// Adds `m1` to each of `m0` cells, over several pages, and returns a sum of them.
const SWEEP: &str = r##"
    <LOAD register="r3" index="m0"/><LOAD register="r4" index="m1"/>
    <MOVE target="r0" source="#0"/><MOVE target="r1" source="r4"/><FILL to="m10-m9999" value="r4"/>
    <LABEL name="a"/><LOAD register="r2" index="m10" offset="r0"/><ADD first="r2" second="r4"/>
    <STORE to="m10" offset="r0" from="r2"/><ADD first="r1" second="r2"/>
    <ADD first="r0" second="#1"/><CMP first="r0" second="r3"/><JLT to="a"/>
    <RETURN from="r1, m10, m2000, m9000"/>"##;

/// Counts `m0` down, with a carried value that keeps it out of batches.
const COUNTDOWN: &str = r##"
    <LOAD register="r0" index="m0"/><MOVE target="r1" source="#1"/>
    <LABEL name="a"/><MUL first="r1" second="#31" wrap="true"/><XOR first="r1" second="r0"/>
    <SUB first="r0" second="#1"/><CMP first="r0" second="#0"/><JGR to="a"/><RETURN from="r1"/>"##;

fn count(engine: &Interpreter, activity: Activity) -> u64 {
    engine.insight().activities[&activity]
}

#[test]
fn a_later_run_enters_compiled_code_at_once_and_compiles_nothing() {
    let program = compile(COUNTDOWN);
    for tuning in tunings() {
        let engine = Interpreter::new(program.clone(), tuning);
        run(&engine, &program, &[Value::int(5000)]);
        let first = engine.insight();
        assert_eq!(first.activities[&Activity::Compiled], 1);
        // Three iterations are far too few to get hot.
        for (earlier, iterations) in (1..).zip([5000, 3, 3]) {
            let inputs = [Value::int(iterations)];
            let expected = run(&Reference::new(&program), &program, &inputs);
            assert_eq!(run(&engine, &program, &inputs), expected);
            assert_eq!(count(&engine, Activity::Entered), earlier + 1);
            assert_eq!(count(&engine, Activity::Compiled), 1);
            assert_eq!(engine.insight().compiling, first.compiling);
        }
    }
}

#[cfg(feature = "jit")]
#[test]
fn short_runs_count_toward_machine_code_as_their_sum_does() {
    let program = compile(COUNTDOWN);
    let tuning = xvm_engine::Tuning { jit_in_background: false, ..Default::default() };
    let engine = Interpreter::new(program.clone(), tuning);
    let promotions_after = |runs| {
        (0..runs).for_each(|_| drop(run(&engine, &program, &[Value::int(1000)])));
        count(&engine, Activity::Promoted)
    };
    assert_eq!(promotions_after(10), 0);
    assert_eq!(promotions_after(90), 1);
}

#[test]
fn jobs_with_other_inputs_get_their_own_results_on_any_thread() {
    let program = compile(SWEEP);
    let inputs = |job: i64| {
        let step = if job % 3 == 2 { Value::double(job as f64 / 4.0) } else { Value::int(job) };
        [Value::int([9000, 3, 700, 2500][job as usize % 4]), step]
    };
    for tuning in tunings() {
        let engine = Interpreter::new(program.clone(), tuning);
        let check = |job| {
            let expected = run(&Reference::new(&program), &program, &inputs(job));
            assert_eq!(run(&engine, &program, &inputs(job)), expected, "job {job}");
        };
        (0..24).for_each(check);
        let (compiled, entered) =
            (count(&engine, Activity::Compiled), count(&engine, Activity::Entered));
        assert!((2..10).contains(&compiled), "{compiled}");
        std::thread::scope(|scope| {
            for thread in 1..=4 {
                scope.spawn(move || (100 * thread..100 * thread + 48).for_each(check));
            }
        });
        assert!(count(&engine, Activity::Entered) > entered + 100);
    }
}
