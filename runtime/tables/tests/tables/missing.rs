//! Missing values are NaN, and no row of them vanishes.

use crate::support::{assert_doubles, assert_refused, ints, read};
use xvm_bytecode::Tag;

const NAN: f64 = f64::NAN;

#[test]
fn every_usual_spelling_is_nan_for_a_double_and_refused_for_an_int() {
    let words = "NA na N/A n/a #N/A #NA <NA> NULL null None \\N ? . nan -nan NaN -nan(ind) nan(snan) \
                 NaNQ -1.#IND 1.#QNAN 1.#QNAN0 -1.#IND00 \"\" \"NA\"";
    for word in words.split(' ').chain([""]) {
        for separator in [",", ";", "\t", " "].into_iter().filter(|s| *s != " " || !word.is_empty())
        {
            let text =
                format!("a|b\n{word}|2\n1.5|{word}\n{word}|{word}\n3|4").replace('|', separator);
            assert_doubles(&text, None, &[NAN, 2.0, 1.5, NAN, NAN, NAN, 3.0, 4.0], 2);
            assert_doubles(&text, Some("a"), &[NAN, 1.5, NAN, 3.0], 1);
            assert_doubles(&text, Some("b"), &[2.0, NAN, NAN, 4.0], 1);
            assert_refused(&text, Tag::Int, None, 2, "an int");
        }
        if !word.is_empty() {
            assert_doubles(&format!("{word}\n1.5\n{word}\n"), None, &[NAN, 1.5, NAN], 1);
            assert_doubles(&format!("a\n{word}\n1.5\n{word}\n"), Some("a"), &[NAN, 1.5, NAN], 1);
        }
    }
    assert_doubles("-1.#INF00,1.#INF", None, &[f64::NEG_INFINITY, f64::INFINITY], 2);
}

#[test]
fn the_first_row_may_lack_values() {
    for (text, first) in [
        ("-nan(ind),-nan(ind)\n2.5,20", [NAN, NAN]),
        ("NA NA\n2.5 20", [NAN, NAN]),
        ("a,b\n,\n2.5,20", [NAN, NAN]),
        ("NA,EU\n1.5,\n2.5,20", [1.5, NAN]),
        ("1.5,\n2.5,20", [1.5, NAN]),
        ("a\tb\n\t1,5\n2,5\t20", [NAN, 1.5]),
    ] {
        assert_doubles(text, None, &[first[0], first[1], 2.5, 20.0], 2);
    }
    assert_doubles("a,b\n1,\n2,\n", None, &[1.0, NAN, 2.0, NAN], 2);
    assert_refused(&("1,\n".repeat(2000) + "2,3"), Tag::Double, None, 1, "line 2001 fills");
}

#[test]
fn what_could_be_a_missing_row_or_spacing_is_refused() {
    for (text, line, cause) in [
        ("a\n1.5\n\n2.5\n", 3, "blank line"),
        ("a\r\n\r\n2.5\r\n", 2, "blank line"),
        ("a b\n1 2\n \n3 4\n", 3, "blank line"),
        ("a\n1.5\n \n2.5\n", 3, "blank line"),
        ("a b\n \n3 4\n", 2, "blank line"),
        ("a b\n1 2\n \n", 3, "blank line"),
        ("\"a\"\n1\n\n", 3, "blank line"),
        ("a,b\n1.0,2.5\n,\n,\n", 3, "empty cells below"),
        ("\"a\",\"b\"\n1,2\n,\n", 3, "empty cells below"),
    ] {
        assert_refused(text, Tag::Double, None, line, cause);
        assert_refused(text, Tag::Double, Some("a"), line, cause);
    }
    assert_refused(",\n1.0,2.5\n", Tag::Double, None, 1, "empty cells above");
    assert_refused("a b c\n1 2 3\n1  3\n", Tag::Double, None, 3, "written as NaN");
    assert_doubles(" 1  2 \u{a0} \n \n 3 \t 4\n \n", None, &[1.0, 2.0, 3.0, 4.0], 2);
    assert_doubles("\n1\n2\n\n\n", None, &[1.0, 2.0], 1);
    assert_doubles("Title,\n,\n1,2\n", None, &[1.0, 2.0], 2);
}

#[test]
fn empty_rows_around_a_spreadsheets_numbers_are_its_margin() {
    assert_doubles("a,b\n1.5,10\n,\n2,3\n,\n,\n", None, &[1.5, 10.0, NAN, NAN, 2.0, 3.0], 2);
    assert_eq!(read(&b",\n1,2\n,\n\"\",\"\"\n"[..], Tag::Int, None), Ok((ints([1, 2]), 2)));
    assert_refused("1,2\n,\n3,4", Tag::Int, None, 2, "an int cannot be missing");
    assert_refused("1\n\n3", Tag::Int, None, 2, "blank line");
}
