//! `xvm classad`.

use std::process::Command;

fn classad(expression: &str) -> (Option<i32>, String, String) {
    let output =
        Command::new(env!("CARGO_BIN_EXE_xvm")).args(["classad", expression]).output().unwrap();
    let text = |bytes| String::from_utf8(bytes).unwrap();
    (output.status.code(), text(output.stdout), text(output.stderr))
}

#[test]
fn any_value_is_printed() {
    for (expression, value) in [
        ("-7/2", "-3"),
        ("1e3", "1000.0"),
        (r#"substr("abcde", -2)"#, r#""de""#),
        ("{Memory, 1/0}", "{undefined, error}"),
    ] {
        assert_eq!(classad(expression), (Some(0), format!("{value}\n"), String::new()));
    }
}

#[test]
fn a_mistake_is_refused() {
    let (status, output, message) = classad("Memory = 1");
    assert_eq!((status, &*output), (Some(2), ""));
    assert!(message.contains("equality is `==`"), "{message}");
}

#[test]
fn a_bad_call_is_error_and_the_reason_is_given() {
    let (status, output, message) = classad("toUper(1)");
    assert_eq!((status, &*output), (Some(0), "error\n"));
    assert!(message.contains("no function `toUper`; did you mean `toUpper`?"), "{message}");
}
