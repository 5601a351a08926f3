//! The labels that pandas and R add to a table are not data.

use crate::support::{assert_doubles, assert_refused, ints, read};
use xvm_bytecode::Tag;

const VALUES: [f64; 4] = [1.5, 10.0, 2.5, 20.0];

#[test]
fn an_unnamed_index_is_passed_over() {
    for text in [
        ",a,b\n0,1.5,10.0\n1,2.5,20.0\n",
        "\ta\tb\n7\t1.5\t10.0\n3\t2.5\t20.0\n",
        ",a,b\n2024-01-01 00:00:00,1.5,10.0\n2024-01-02 00:00:00,2.5,20.0\n",
        ",,a,b\nx,1,1.5,10.0\n\"y, z\",2,2.5,20.0\n",
        ",Unnamed: 0,a,b\n0,0,1.5,10.0\n1,1,2.5,20.0\n",
        ",top,top\n,a,b\n0,1.5,10.0\n1,2.5,20.0\n",
        "     a     b\n0  1.5  10.0\n1  2.5  20.0",
        " a b\n0 1.5 10.0\n1 2.5 20.0\n",
        "\"\",\"a\",\"b\"\n\"1\",1.5,10\n\"2\",2.5,20\n",
        "\"\";\"a\";\"b\"\n\"1\";1,5;10\n\"2\";2,5;20\n",
        "\"a\" \"b\"\n\"1\" 1.5 10\n\"2\" 2.5 20\n",
        "\"a\" \"b\"\n\"Fiat 128\" 1.5 10\n\"Volvo 142E\" 2.5 20\n",
        "\"\" \"a\" \"b\"\n\"1\" 1.5 10\n\"2\" 2.5 20\n",
        "\"a\",\"b\"\n\"1\",1.5,10\n\"2\",2.5,20\n",
        "a\tb\n1\t1.5\t10\n2\t2.5\t20\n",
        "a b\nx 1.5 10\ny 2.5 20\n",
    ] {
        assert_doubles(text, None, &VALUES, 2);
        assert_doubles(text, Some("a"), &[1.5, 2.5], 1);
        assert_doubles(text, Some("b"), &[10.0, 20.0], 1);
    }
    assert_doubles(",0,1\n0,1.5,10.0\n1,2.5,20.0\n", None, &VALUES, 2);
    assert_doubles(",2023,2024\nx,1.5,10.0\ny,2.5,20.0\n", None, &VALUES, 2);
    assert_doubles(",0\n0,1.5\n1,\n", None, &[1.5, f64::NAN], 1);
    assert_doubles("\"x\"\n\"1\" NA\n\"2\" 2.5\n", None, &[f64::NAN, 2.5], 1);
    assert_doubles("0,1\n1.5,10.0\n2.5,20.0\n", Some("1"), &[10.0, 20.0], 1);
}

#[test]
fn a_named_index_and_a_row_that_only_starts_like_a_header_are_data() {
    for (text, numbers) in [
        ("id,a\n0,5\n1,6", [0, 5, 1, 6]),
        ("0,1\n2,3", [0, 1, 2, 3]),
        ("Results\n5 6\n2 3", [5, 6, 2, 3]),
    ] {
        assert_eq!(read(text.as_bytes(), Tag::Int, None), Ok((ints(numbers), 2)), "{text:?}");
    }
    assert_doubles("0\n0.5\n1\n", None, &[0.0, 0.5, 1.0], 1);
    assert_doubles("0,1,2\n", None, &[0.0, 1.0, 2.0], 3);
}

#[test]
fn labels_that_could_be_data_are_refused() {
    for (text, line, cause) in [
        ("0,1\n1.5,10.0\n2.5,20.0\n", 1, "header of numbers"),
        ("0\n1.5\n2.0\n", 1, "header of numbers"),
        ("0,1,2\n5,7,9\n", 1, "header of numbers"),
        (",10,20\n0,1.5,2.5\n", 1, "header of numbers"),
        ("\"2023\",\"2024\"\n1.5,10\n", 1, "header of numbers"),
        ("a b\n1 1.5 10\n2 2.5 20\n", 1, "row numbers"),
        ("x\n1\t1.5\n2\t2.5\n", 1, "row numbers"),
        ("a,b\n1,1.5,10\n", 2, "an empty name"),
        ("a\tb\n0.5\t1.5\t10\n", 2, "an empty name"),
        ("Results; March\n1;2;3\n", 2, "this row 3"),
        ("a\n0,1.5\n1,\n", 1, "row numbers"),
        ("  a b\n1 1 5 10\n1 2 6 20\n", 1, "row numbers"),
        ("k,,a\n1,0,1.5\n", 1, "column 2 has no name"),
        (",top,top\n,a,b\nid,,\n0,1.5,10\n", 3, "name the index"),
        (",top,top\n,0,1\n0,1.5,10\n", 2, "empty"),
        (",a,b\nx,1,2\nTotal,1,2\n", 3, "total"),
        (",a,b\n0,1,2\n1,3\n", 3, "this row 2"),
    ] {
        assert_refused(text, Tag::Double, None, line, cause);
    }
}
