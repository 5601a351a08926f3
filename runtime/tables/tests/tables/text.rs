//! Tables as people save them.

use crate::support::{assert_refused, doubles, ints, read};
use std::io::{Read, repeat};
use xvm_bytecode::Tag;

#[test]
fn a_table_reads_the_same_however_it_was_saved() {
    let expected = Ok((doubles([1.0, 2.5, 3.0, -4.0]), 2));
    for text in [
        "1,2.5\n3,-4\n",
        "1,2.5\r3,-4",
        "\u{feff}1,2.5\r\n3,−4\r\n",
        "\n 1 ,\t2.5\n\n  \n\"3\", \" -4\"\u{a0}\n\n",
        "1\t2.5\n3\t-4\n",
        "1;2.5\n3;-4\n",
        "1;2,5\n3;-4\n",
        "1\t2,5\n3\t-4\n",
        "1,\"2,5\"\n3,-4\n",
        "1,2.5,\n\t\n3,-4,\n",
        "1,2.5\r\r\n3,-4\r\r\n",
        "# 2 samples\n# x y\n  1.0e+00   2.5e+00\n3 -4\n",
        "x,y\n1,2.5\n3,-4\n",
        "Na,K\n1,2.5\n3,-4\n",
        "I,2theta\n1,2.5\n3,-4\n",
        "x, \"y, z\"\n1, \"2,5\"\n3, -4\n",
        "\"a\nb\";\"c\nd\"\n1;2,5\n3;-4\n",
        ",x,y\n,1,2.5\n,3,-4\n",
        "\"a, \"\"b\"\"\",\"two\nlines\"\n1,2.5\n3,-4\n",
        "2024 results\n1,2.5\n3,-4\n",
        "Results, March\nx,y\n1,2.5\n3,-4\n",
        "5\" disks,\n2024-03-01\nRate,100\n,\nx,y\n1,2.5\n3,-4\n",
        "sep=;\nx (m, east);y\n1;2,5\n3;-4\n",
    ] {
        assert_eq!(read(text.as_bytes(), Tag::Double, None), expected, "{text:?}");
    }
    let utf16 = "\u{feff}é\ty\r\n1\t2.5\r\n3\t-4".encode_utf16().flat_map(u16::to_le_bytes);
    assert_eq!(read(&Vec::from_iter(utf16)[..], Tag::Double, None), expected);
    assert_eq!(read(&b"\xB5m,\xB0C\n1,2.5\n3,-4"[..], Tag::Double, None), expected);
}

#[test]
fn one_column_may_have_a_title_and_a_header() {
    for text in [
        "1\n2",
        "n\n1\n2",
        "unit price\n1\n2",
        "Data\n\"\"\nn\n1\n2",
        "My data\nn\n1\n2",
        "Data\n\nn\n1.0\n2e0",
    ] {
        assert_eq!(read(text.as_bytes(), Tag::Int, None), Ok((ints([1, 2]), 1)), "{text:?}");
    }
    assert_eq!(read(&b"n\r\r\n1\r\r\n2\r\r\n"[..], Tag::Int, None), Ok((ints([1, 2]), 1)));
}

#[test]
fn a_file_without_values_is_refused() {
    for (tag, column) in [(Tag::Int, None), (Tag::Double, None), (Tag::Double, Some("a"))] {
        for text in ["", "\n \r\n", "\u{feff}", ",,\n"] {
            assert_eq!(read(text.as_bytes(), tag, column).unwrap_err().cause, "it is empty");
        }
        for text in ["# a\n", "a\n\n", "a,b\n# none\n", "a,b\n,\n"] {
            assert!(read(text.as_bytes(), tag, column).is_err(), "{text:?}");
        }
    }
}

#[test]
fn one_number_can_show_what_the_mark_means() {
    for text in ["1,234;0,125", "1.234;0.125", "1.234,0.125"] {
        assert_eq!(read(text.as_bytes(), Tag::Double, None), Ok((doubles([1.234, 0.125]), 2)));
    }
    assert_eq!(read(&b"12,345\n2,5"[..], Tag::Int, None), Ok((ints([12, 345, 2, 5]), 2)));
    assert_eq!(read(&b"a,b\n12,007"[..], Tag::Int, None), Ok((ints([12, 7]), 2)));
}

#[test]
fn a_doubtful_table_is_refused_with_the_line_and_the_cause() {
    for (text, line, cause) in [
        ("1,2\r\n\r\n3\r\n", 3, "have 2 columns, this row 1"),
        ("1,2\n3,4,5", 2, "have 2 columns, this row 3"),
        ("a,b,c\n1,2", 2, "header has 3"),
        ("a,b\n1,5,2,5", 2, "decimal comma"),
        ("a;b\n1,5", 2, "decimal comma"),
        ("1,2\n\"3\"4,5", 2, "not a number"),
        ("\"a\nb\",c\n1,2\n3,x", 4, "`x` is not a number"),
        ("a,b\n1,2\na,b\n3,4", 3, "`a` is not a number"),
        ("name,age\nAda,36\nBo,7", 2, "FILE:COLUMN"),
        ("1,2\n3;4", 2, "another separator"),
        ("1,2\n\"3,4\n5,6", 2, "never closed"),
        ("a,b\n", 1, "no row of numbers"),
        ("1,500\n12,000\n", 2, "thousands"),
        ("1\n\"2,5\"\n", 2, "decimal comma"),
        ("price\n1,5\n2,25", 2, "decimal comma"),
        ("price\n1,234.5", 2, "thousands"),
        ("1 234\n12 345", 1, "thousands"),
        ("1,\"1,234\"", 1, "decimal or a thousands"),
        ("1;2\n3;1.234", 2, "decimal or a thousands"),
        ("1;1.234,5", 1, "thousands"),
        ("1;2.5\n3;1,234", 2, "`2.5` on line 1"),
    ] {
        assert_refused(text, Tag::Double, None, line, cause);
    }
    for number in ["2.5", "1.000", "1.00000000000000001", "1e-400", "NaN", "9223372036854775808"] {
        assert_refused(&format!("1\n{number}"), Tag::Int, None, 2, "an int");
    }
}

#[test]
fn no_row_of_data_is_taken_for_a_header() {
    for cell in ["1O", "O.5", "Na", "-", "#DIV/0!", "####", "$5", "5 kg", "about 2.5"] {
        assert_refused(&format!("{cell}\n1\n2"), Tag::Double, None, 1, cell);
        assert_refused(&format!("{cell},{cell}\n1,2"), Tag::Double, None, 1, cell);
    }
    for row in ["x,2", "1,x", "x,", ",x", "u,v", "1,x\nu,v"] {
        assert_refused(&format!("a,b\n{row}\n3,4"), Tag::Double, None, 2, "");
    }
    assert_refused("x,2\n3,4", Tag::Double, None, 1, "`x`");
    assert_refused("price\nlow\n3", Tag::Double, None, 2, "`low`");
    assert_eq!(read(&b"nan\ninf\n1"[..], Tag::Double, None).unwrap().0.len(), 3);
}

#[test]
fn a_column_is_picked_by_its_name() {
    for (text, column) in [
        ("price\n1.5\n2", "price"),
        ("name,price,note\n\"Lee, \"\"A\"\"\",1.5,\nBo,2,\"two\nlines\"", "price"),
        ("Price\nAverage price\n\nday; Price \n2024-01-01;1,5\n2024-01-02;2", "price"),
        ("p,P\n7,1.5\n7,2", "P"),
        ("unit price\n1.5\n2", "unit price"),
        ("# t price\n0 1.5\n1 2", "price"),
        ("land,2023,2024\nA,7,1.5\nB,7,2", "2024"),
    ] {
        let picked = read(text.as_bytes(), Tag::Double, Some(column));
        assert_eq!(picked, Ok((doubles([1.5, 2.0]), 1)), "{text:?}");
    }
    for (text, column, line, cause) in [
        ("A long title of words\na,b\nx,1", "c", 2, "the header has `a`, `b`"),
        ("a,b\nx,2\ny,3", "2", 1, "no column is named `2`"),
        ("a,a\n1,2", "a", 1, "two columns"),
        ("a,b\nx,unknown\ny,2", "b", 2, "`unknown`"),
        ("a,b,c\nx,1,5,", "b", 2, "3 columns, this row 4"),
        ("1,2\na,b\n3,4", "b", 1, "looks like data"),
        ("a,b\n1,\"x\n2,\"y\"", "a", 2, "quote"),
        ("a,b\nx,1\nTotal,1", "b", 3, "total"),
    ] {
        assert_refused(text, Tag::Double, Some(column), line, cause);
    }
}

#[test]
fn rows_and_lines_are_kept_wherever_the_file_is_cut_into_chunks() {
    let rows = "\"é\"\"\r\n\",7\r\n".repeat(6000);
    for padding in 0..13 {
        let text = format!("{}a,b\r\n{rows}", " ".repeat(padding));
        assert_eq!(read(text.as_bytes(), Tag::Int, Some("b")), Ok((ints([7; 6000]), 1)));
        assert_refused(&(text + "x,y"), Tag::Int, Some("b"), 12_002, "`y`");
    }
    for end in ["\n", "\r", "\r\n", "\r\r\n"] {
        for padding in 0..20 {
            let text = " ".repeat(padding) + &"1.5,1\n\n-2,3\n".replace('\n', end).repeat(6000);
            assert_refused(&(text + "x"), Tag::Double, None, 18_001, "`x`");
        }
    }
}

#[test]
fn an_endless_input_is_refused() {
    let blank_line = format!("{}\n", " ".repeat(1 << 20));
    let blank_lines = (0..70).fold(Box::new(&b""[..]) as Box<dyn Read>, |lines, _| {
        Box::new(lines.chain(blank_line.as_bytes()))
    });
    for (source, cause) in [
        (Box::new(repeat(b'1')) as Box<dyn Read>, "too large"),
        (Box::new(b"\"".chain(repeat(b'\n'))), "too large"),
        (Box::new(repeat(0)), "neither text nor .npy"),
        (blank_lines, "blank lines"),
        (Box::new(b"1,".chain(repeat(b','))), "too large"),
    ] {
        let error = read(source, Tag::Int, None).unwrap_err();
        assert!(error.cause.contains(cause), "{error:?}");
    }
}
