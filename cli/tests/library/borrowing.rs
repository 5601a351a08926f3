//! Arrays that a job borrows.

use crate::load;
use xvm::{Borrowed, Engine, Job};

/// Adds `by` to each cell, in two forks that take a half each.
const ADD_IN_HALVES: &str = r##"
    <INPUT name="a" type="int" pointer="r0" count="n"/><INPUT name="by" type="int" to="r2" default="1"/>
    <DIV first="n" second="#2"/><FORK name="half" clone="r0[n]" to="r0[n]"/>
    <ADD first="r0" second="n"/><FORK name="half" clone="r0[n]" to="r0[n]"/><QUIT/>
    <LABEL name="half"/><MOVE target="i" source="#0"/>
    <LABEL name="next"/>
    <LOAD register="x" array="r0[n]" at="i"/><ADD first="x" second="r2"/><STORE array="r0[n]" at="i" from="x"/>
    <ADD first="i" second="#1"/><CMP first="i" second="n"/><JLT to="next"/>
    <RETURN from="r0[n]"/>"##;

#[test]
fn a_job_and_its_forks_change_an_array_far_larger_than_their_memory() {
    const LEN: i32 = 8_000_000;
    let numbers = Vec::from_iter(0..LEN);
    let (address, array) = (numbers.as_ptr(), Borrowed::new(numbers, &[LEN as u64]));
    let job =
        Job::new(&load(&Engine::new(), ADD_IN_HALVES)).max_memory(2 << 20).borrow("a", &array);
    job.run().unwrap();
    job.run().unwrap();
    let numbers: Vec<i32> = array.take().unwrap();
    assert_eq!(numbers.as_ptr(), address);
    assert!(numbers.into_iter().eq(2..LEN + 2));
    assert!(job.run().unwrap_err().message.contains("taken back"));
}

#[test]
fn a_value_that_the_array_cannot_hold_is_an_error_and_the_array_comes_back() {
    let array = Borrowed::new(vec![0_u8, 1, 2, 250], &[4]);
    let job = Job::new(&load(&Engine::new(), ADD_IN_HALVES)).borrow("a", &array);
    assert_eq!(job.input("by", 10).run().unwrap_err().kind, "range");
    assert_eq!(array.take::<Vec<i8>>(), None);
    assert_eq!(array.take::<Vec<u8>>().map(|bytes| bytes.len()), Some(4));
}

#[test]
fn a_value_that_does_not_fit_may_pass_through_the_array() {
    let body = r##"<INPUT name="a" type="int16" pointer="r0" count="n"/>
        <STORE topointed="r0" from="#2.5"/><STORE array="r0[n]" at="#1" from="#100000"/>
        <SHOW from="r0[n]"/><FILL to="r0[#2]" value="#-9"/>"##;
    let array = Borrowed::new(vec![1_i16, 2, 3], &[3]);
    let results = Job::new(&load(&Engine::new(), body)).borrow("a", &array).run().unwrap();
    assert_eq!(Vec::from_iter(results.lines()), ["2.5 100000 3"]);
    assert_eq!(array.take(), Some(vec![-9_i16, -9, 3]));
}

#[test]
fn an_array_of_another_type_or_shape_and_a_job_with_checkpoints_are_refused() {
    let (job, folder) =
        (Job::new(&load(&Engine::new(), ADD_IN_HALVES)), tempfile::tempdir().unwrap());
    let (doubles, short) =
        (Borrowed::new(vec![1.0, 2.0], &[2]), Borrowed::new(vec![1, 2], &[2, 2]));
    let ints = Borrowed::new(vec![1, 2], &[2]);
    for (job, cause) in [
        (job.clone().borrow("a", &doubles), "cannot stand for"),
        (job.clone().borrow("a", &short), "shape"),
        (job.borrow("a", &ints).checkpoint(folder.path().join("job")), "no checkpoints"),
    ] {
        let error = job.run().unwrap_err();
        assert!(error.kind == "input" && error.message.contains(cause), "{error}");
    }
    assert_eq!(ints.take(), Some(vec![1, 2]));
}
