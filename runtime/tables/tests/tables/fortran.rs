//! Numbers as Fortran writes them.

use crate::support::{assert_doubles, assert_refused, ints, read};
use xvm_bytecode::Tag;

#[test]
fn every_exponent_is_read() {
    assert_doubles("  1.5D+00  1.0D+01\n  2.5d0 -.2Q+02\n", None, &[1.5, 10.0, 2.5, -20.0], 2);
    assert_doubles(" 0.15-100 -0.25+101\n", None, &[0.15e-100, -0.25e101], 2);
    let listed = "   1.50000000       1.0000000000000000E-300           3  -Infinity\n";
    assert_doubles(listed, None, &[1.5, 1e-300, 3.0, f64::NEG_INFINITY], 4);
    assert_eq!(read(&b"0.12D+02"[..], Tag::Int, None), Ok((ints([12]), 1)));
}

#[test]
fn what_fortran_could_not_fit_is_refused_with_the_cause() {
    for (row, cause) in [
        ("******  2.0", "overflows"),
        ("************", "overflows"),
        ("1.0******", "overflows"),
        ("2*1.5", "repeat count"),
        ("-1.50-2.50", "run together"),
        ("1.5-10 2", "not a number"),
        ("3D4 2", "not a number"),
    ] {
        assert_refused(&format!("{row}\n1.0 2.0\n"), Tag::Double, None, 1, cause);
        assert_refused(&format!("x y\n1.0 2.0\n{row}\n"), Tag::Double, None, 3, cause);
    }
}
