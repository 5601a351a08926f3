//! How findings are shown.

use std::ops::Range;
use xvm_bytecode::Complaint;
use xvm_diagnostics::{Diagnostics, Finding, Severity};

fn shown(text: &str, span: Range<usize>) -> String {
    let complaint = Complaint::new("wrong").help("mend it");
    let finding = Finding { complaint, span, notes: vec!["because".into()] };
    let mut errors = Diagnostics::default();
    errors.add(Severity::Error, "a.py", text, vec![finding]);
    errors.to_string()
}

#[test]
fn notes_come_before_the_help() {
    let text = shown("x = 1\n", 4..5);
    assert!(text.ends_with("  = note: because\n  = help: mend it"), "{text}");
}

#[test]
fn any_span_has_a_place() {
    for (text, span, place) in [
        ("x = 1\n", 2..2, "a.py:1:3"),
        ("x = (", 5..5, "a.py:1:6"),
        ("x = (\n", 6..6, "a.py:2:1"),
        ("x = (\n", 5..6, "a.py:1:6"),
        ("é", 1..1, "a.py:1:1"),
        ("x", 900..901, "a.py:1:2"),
        ("", 0..0, "a.py:1:1"),
    ] {
        let shown = shown(text, span);
        assert!(shown.contains(place), "{place} is not in {shown}");
    }
}
