//! The files in `numpy/` were written by NumPy.

use crate::support::{Loaded, doubles, ints, load, read};
use npyz::{Order, WriteOptions, WriterBuilder};
use std::io::Cursor;
use xvm_bytecode::{DataType, Element, Tag};

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/tables/numpy/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn file(name: &str) -> Vec<u8> {
    fixture(&format!("{name}.npy"))
}

fn loaded(name: &str, tag: Tag, data_type: Option<DataType>, part: Option<&str>) -> Loaded {
    load(&mut Cursor::new(fixture(name)), tag, data_type, part).unwrap()
}

/// A file of doubles with this shape and no data.
fn with_shape(shape: &str) -> Vec<u8> {
    let header = format!("{{'descr': '<f8', 'fortran_order': True, 'shape': {shape}}}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes()].concat()
}

#[test]
fn every_integer_type_keeps_its_extremes() {
    for bytes in [1, 2, 4, 8] {
        let unused = 64 - 8 * bytes;
        let unsigned_max = i64::try_from(u64::MAX >> unused).unwrap_or(i64::MAX);
        for (kind, min, max) in
            [('i', i64::MIN >> unused, i64::MAX >> unused), ('u', 0, unsigned_max)]
        {
            let table = read(&file(&format!("{kind}{bytes}"))[..], Tag::Int, None);
            assert_eq!(table, Ok((ints([min, 1, 2, 3, 4, max]), 3)), "{kind}{bytes}");
        }
    }
}

#[test]
fn every_float_type_keeps_its_extremes() {
    for (name, least, most) in [
        ("f2", 1.0 / 16_777_216.0, 65504.0),
        ("f4", f32::from_bits(1).into(), f32::MAX.into()),
        ("f8", f64::from_bits(1), f64::MAX),
    ] {
        let the_one_nan = f64::from_bits(0x7FF8 << 48);
        let expected = doubles([-2.5, -0.0, least, most, f64::INFINITY, the_one_nan]);
        assert_eq!(read(&file(name)[..], Tag::Double, None), Ok((expected, 1)), "{name}");
    }
}

#[test]
fn byte_order_layout_and_version_change_nothing() {
    for name in ["big-endian-i4", "big-endian-fortran-f8", "version-3"] {
        assert_eq!(read(&file(name)[..], Tag::Int, None), Ok((ints(0..6), 3)), "{name}");
        let expected = doubles((0..6).map(f64::from));
        assert_eq!(read(&file(name)[..], Tag::Double, None), Ok((expected, 3)), "{name}");
    }
    assert_eq!(read(&file("bool")[..], Tag::Int, None), Ok((ints([1, 0]), 1)));
    assert_eq!(read(&file("scalar")[..], Tag::Int, None), Ok((ints([7]), 1)));
    assert_eq!(read(&file("no-rows")[..], Tag::Int, None), Ok((vec![], 3)));
}

#[test]
fn a_large_array_in_fortran_order_arrives_row_by_row() {
    for (rows, columns) in [(301, 97), (2, 9001), (9001, 3)] {
        let mut bytes = Vec::new();
        let options = WriteOptions::new().default_dtype().order(Order::Fortran);
        let shape = [rows as u64, columns as u64];
        let mut file = options.shape(&shape).writer(&mut bytes).begin_nd().unwrap();
        file.extend((0..rows * columns).map(|at: i64| at % rows * columns + at / rows)).unwrap();
        file.finish().unwrap();
        assert_eq!(read(&bytes[..], Tag::Int, None), Ok((ints(0..rows * columns), shape[1])));
    }
}

#[test]
fn an_array_keeps_its_rank_and_its_width() {
    let (values, shape) = (ints(0..120), vec![2, 3, 4, 5]);
    let expected = Loaded { values, shape, element: Some(Element::I16) };
    assert_eq!(loaded("four-axes-fortran.npy", Tag::Int, None, None), expected);
    assert_eq!(loaded("cube.npy", Tag::Double, None, None).shape.len(), 3);
    assert_eq!(loaded("f4.npy", Tag::Double, None, None).element, Some(Element::F32));
    let narrowed = loaded("four-axes-fortran.npy", Tag::Int, Some(DataType::Int8), None);
    assert_eq!((narrowed.values, narrowed.element), (ints(0..120), Some(Element::I8)));
}

#[test]
fn a_declared_type_refuses_what_it_cannot_hold() {
    let error =
        load(&mut Cursor::new(file("i2")), Tag::Int, Some(DataType::UInt8), None).unwrap_err();
    assert!(error.cause.contains("cannot hold -32768, at [0, 0]"), "{error:?}");
    let large = loaded("u8-large.npy", Tag::Int, Some(DataType::UInt64), None);
    assert_eq!(large.values[1].bits, u64::MAX);
}

#[test]
fn an_archive_gives_the_array_that_is_named_or_its_only_one() {
    let grid = Loaded { values: ints(0..6), shape: vec![2, 3], element: Some(Element::U8) };
    assert_eq!(loaded("two.npz", Tag::Int, None, Some("grid")), grid);
    assert_eq!(loaded("two.npz", Tag::Double, None, Some("weights")).values, doubles([0.5, 1.5]));
    assert_eq!(loaded("one-compressed.npz", Tag::Int, None, None).values, ints(0..1000));
}

#[test]
fn an_archive_that_leaves_the_array_in_doubt_is_refused() {
    let refusal =
        |bytes: &[u8], part| load(&mut Cursor::new(bytes), Tag::Int, None, part).unwrap_err().cause;
    let (two, mut compressed) = (fixture("two.npz"), fixture("one-compressed.npz"));
    assert_eq!(refusal(&two, None), "it has the arrays `grid`, `weights`; pick one as FILE:NAME");
    assert_eq!(refusal(&two, Some("gird")), "it has no array `gird`, only `grid`, `weights`");
    assert!(read(&two[..], Tag::Int, None).unwrap_err().cause.contains("from a pipe"));
    (1..two.len()).for_each(|len| _ = refusal(&two[..len], Some("grid")));
    compressed[900] ^= 1;
    refusal(&compressed, None);
}

#[test]
fn what_cannot_be_read_exactly_is_refused() {
    for (bytes, tag, cause) in [
        (file("f8"), Tag::Int, "an int cannot hold -2.5, at [0]"),
        (file("i8"), Tag::Double, "a double cannot hold 9223372036854775807, at [1, 2]"),
        (file("u8-large"), Tag::Int, "18446744073709551615, at [1]"),
        (file("u8-large"), Tag::Double, "18446744073709551615, at [1]"),
        (file("complex"), Tag::Double, "its numbers are complex"),
        (file("objects"), Tag::Double, "not an integer or float type"),
        (file("structured"), Tag::Double, "structured"),
        ([file("i1"), file("i1")].concat(), Tag::Int, "goes on after"),
        (with_shape("(4294967296, 4294967296)"), Tag::Int, "more values than"),
        (with_shape("(65536, 65536)"), Tag::Int, "too large"),
        (with_shape("(-1,)"), Tag::Int, "damaged"),
        (b"\x93NUMPY\x02\0\xFF\xFF\xFF\xFF{".into(), Tag::Int, "header"),
    ] {
        let error = read(&bytes[..], tag, None).unwrap_err();
        assert!(error.cause.contains(cause), "wanted {cause}: {error:?}");
    }
}

#[test]
fn a_file_that_is_cut_short_is_refused() {
    for whole in [file("i8"), file("big-endian-fortran-f8")] {
        for len in 1..whole.len() {
            assert!(read(&whole[..len], Tag::Int, None).is_err(), "{len} bytes");
        }
    }
}
