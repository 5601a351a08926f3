//! What the language takes from Python, against `python3` itself.

use std::io::{Seek, Write};
use std::process::Command;
use xvm_bytecode::format::{self, Part};
use xvm_bytecode::{BinaryOp, Tag, Value, decimal};
use xvm_tests::compile;

const INTS: [i64; 9] = [0, 1, -1, 7, -42, 1000, 123_456_789, i64::MAX, i64::MIN];

const DOUBLES: [f64; 18] = {
    let (inf, nan) = (f64::INFINITY, f64::NAN);
    [
        0.0, -0.0, 1.0, 0.1, -0.5, 2.5, 9.9999, -1234.5678, 1e-5, 1e-4, 1e15, 1e16, 1e22, 5e-324,
        1.7e308, inf, -inf, nan,
    ]
};

fn numbers() -> Vec<Value> {
    INTS.map(Value::int).into_iter().chain(DOUBLES.map(Value::double)).collect()
}

fn in_python(number: Value) -> String {
    match number.tag {
        Tag::Int => format!("({})", number.as_int()),
        _ => format!("float('{:?}')", number.as_double()),
    }
}

/// Each expression's value as text, or `None` where it raises an exception.
fn evaluated(expressions: impl Iterator<Item = String>) -> Vec<Option<String>> {
    const SCRIPT: &str = "
import sys
for line in sys.stdin:
    try: print('=' + str(eval(line)))
    except (ValueError, ArithmeticError): print()";
    let mut input = tempfile::tempfile().unwrap();
    input.write_all(String::from_iter(expressions.map(|it| it + "\n")).as_bytes()).unwrap();
    input.rewind().unwrap();
    let output = Command::new("python3").args(["-c", SCRIPT]).stdin(input).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let lines = String::from_utf8(output.stdout).unwrap();
    lines.lines().map(|line| line.strip_prefix('=').map(String::from)).collect()
}

/// Older Pythons have no `z`, so the conformance cases have that.
fn random_field(random: &mut fastrand::Rng) -> String {
    let parts: [&[&str]; 8] = [
        &["", "", "", "<", ">", "^", "=", "*<", "0>", "0=", "x^"],
        &["", "", "+", "-", " "],
        &["", "", "#"],
        &["", "", "0"],
        &["", "1", "8", "13", "30"],
        &["", "", ",", "_"],
        &["", "", "", ".0", ".1", ".3", ".17", ".40"],
        &["", "", "d", "b", "o", "x", "X", "e", "E", "f", "F", "g", "G", "%"],
    ];
    format!("{{:{}}}", parts.map(|choices| *random.choice(choices).unwrap()).concat())
}

#[test]
fn a_field_shows_a_number_as_python_does_or_is_refused_as_there() {
    let (program, mut random) =
        (compile("<XMLVM><START/><QUIT/></XMLVM>").unwrap(), fastrand::Rng::with_seed(0));
    let fields = Vec::from_iter((0..2000).map(|_| random_field(&mut random)));
    let cases = Vec::from_iter(
        fields.iter().flat_map(|it| numbers().into_iter().map(move |number| (it, number))),
    );
    let expected = evaluated(
        cases.iter().map(|&(field, number)| format!("'{field}'.format({})", in_python(number))),
    );
    assert_eq!(expected.len(), cases.len());
    assert!(expected.iter().flatten().count() > cases.len() / 2);
    for ((field, number), expected) in cases.into_iter().zip(expected) {
        let shown = match format::parts(field).next().unwrap() {
            Ok(Part::Field(field)) => field.write(&program, number),
            _ => None,
        };
        assert_eq!(shown, expected, "{field} of {}", in_python(number));
    }
}

#[test]
fn floor_division_and_its_remainder_are_pythons() {
    let (program, numbers) = (compile("<XMLVM><START/><QUIT/></XMLVM>").unwrap(), numbers());
    let Some(Ok(Part::Field(plain))) = format::parts("{}").next() else { unreachable!() };
    // By a double zero, Python raises an exception and xvm follows IEEE 754.
    let divisors = || numbers.iter().filter(|it| it.to_double() != Some(0.0));
    let pairs = Vec::from_iter(numbers.iter().flat_map(|&a| divisors().map(move |&b| (a, b))));
    for (op, symbol) in [(BinaryOp::FloorDiv, "//"), (BinaryOp::FloorMod, "%")] {
        let expression =
            |&(a, b): &(Value, Value)| format!("{} {symbol} {}", in_python(a), in_python(b));
        let expected = evaluated(pairs.iter().map(expression));
        assert_eq!(expected.len(), pairs.len());
        for (pair, expected) in pairs.iter().zip(expected) {
            let got =
                op.apply(pair.0, pair.1).ok().and_then(|result| plain.write(&program, result));
            let fits = |text: &String| text != "9223372036854775808";
            assert_eq!(got, expected.filter(fits), "{}", expression(pair));
        }
    }
}

#[test]
fn rounding_to_digits_is_pythons() {
    let (program, mut random) =
        (compile("<XMLVM><START/><QUIT/></XMLVM>").unwrap(), fastrand::Rng::with_seed(0));
    let Some(Ok(Part::Field(plain))) = format::parts("{}").next() else { unreachable!() };
    let edges = [-400, -309, -308, -22, -15, -2, -1, 0, 1, 3, 22, 23, 323, 324, 400];
    let mut cases = Vec::from_iter(DOUBLES.iter().flat_map(|&it| edges.map(|digits| (it, digits))));
    for _ in 0..10_000 {
        let digits = random.i32(-20..25);
        let tie = format!("{}5e{}", random.u64(..) >> random.u32(..64), -digits - 1);
        let tie: f64 = tie.parse().unwrap();
        let eighths = (random.i64(..) >> random.u32(..64)) as f64 / 8.0;
        cases.extend([tie, tie.next_up(), -tie.next_down(), eighths].map(|it| (it, digits)));
        cases.push((f64::from_bits(random.u64(..)), random.i32(-320..330)));
    }
    let expression = |&(number, digits): &(f64, i32)| {
        format!("round({}, {digits})", in_python(Value::double(number)))
    };
    let expected = evaluated(cases.iter().map(expression));
    assert_eq!(expected.len(), cases.len());
    for (case @ &(number, digits), expected) in cases.iter().zip(expected) {
        let got = decimal::round(Value::double(number), Value::int(digits.into())).unwrap();
        let overflows = number.is_finite() && got.as_double().is_infinite();
        let got = plain.write(&program, got).filter(|_| !overflows);
        assert_eq!(got, expected, "{}", expression(case));
    }
}
