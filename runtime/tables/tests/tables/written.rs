//! What is written reads back the same.

use crate::support::{Loaded, doubles, ints, load, read};
use std::io::Cursor;
use std::path::Path;
use xvm_bytecode::{DataType, Tag, Value};
use xvm_tables::{Array, Format};

fn written(format: Format, columns: u64, values: &[Value]) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    let array = Array { values, shape: &[values.len() as u64 / columns, columns], data_type: None };
    format.write(&mut bytes, &[("a", array)]).map(|()| bytes)
}

#[test]
fn every_number_comes_back_bit_for_bit() {
    let scattered = || (1..3000_u64).map(|n| n.wrapping_mul(0x9E37_79B9_7F4A_7C15));
    let special = [1.234, -0.0, f64::INFINITY, f64::from_bits(0x7FF8 << 48), 5e-324, f64::MAX];
    let finite = scattered().map(f64::from_bits).filter(|number| number.is_finite());
    let doubles = doubles(special.into_iter().chain(finite).take(2400));
    let extremes = [12, 345, i64::MIN, i64::MAX].into_iter();
    let ints = ints(extremes.chain(scattered().map(u64::cast_signed)).take(2400));
    for format in [Format::Csv, Format::Tsv, Format::Npy] {
        for (tag, values) in [(Tag::Double, &doubles), (Tag::Int, &ints)] {
            for columns in [1, 2, 2400] {
                let bytes = written(format, columns, values).unwrap();
                assert!(read(&bytes[..], tag, None) == Ok((values.clone(), columns)), "{format:?}");
            }
        }
    }
}

#[test]
fn ints_beside_doubles_stay_exact_or_are_refused() {
    let mixed = [Value::int(3), Value::double(0.5)];
    assert_eq!(written(Format::Tsv, 2, &mixed).unwrap(), b"3\t0.5\n");
    let npy = written(Format::Npy, 1, &mixed).unwrap();
    assert_eq!(read(&npy[..], Tag::Double, None), Ok((doubles([3.0, 0.5]), 1)));
    let error = written(Format::Npy, 1, &[Value::int((1 << 53) + 1), mixed[1]]).unwrap_err();
    assert!(error.to_string().contains("9007199254740993"), "{error}");
}

#[test]
fn an_array_comes_back_with_its_type_and_its_shape() {
    for (format, part) in [(Format::Npy, None), (Format::Npz, Some("a"))] {
        for &data_type in DataType::ALL {
            let (tag, shape) = (data_type.tag(), [2, 1, 3, 2]);
            let numbers = (0..12 * data_type.cells() as i32).map(|at| at % 3 % 2);
            let values = match tag {
                Tag::Int => ints(numbers.map(i64::from)),
                _ => doubles(numbers.map(f64::from)),
            };
            let array = Array { values: &values, shape: &shape, data_type: Some(data_type) };
            let mut bytes = Vec::new();
            format.write(&mut bytes, &[("a", array)]).unwrap();
            let wanted = Some(data_type).filter(|it| it.cells() == 2);
            let expected =
                Loaded { values, shape: shape.into(), element: Some(data_type.element()) };
            assert_eq!(load(&mut Cursor::new(bytes), tag, wanted, part), Ok(expected));
        }
    }
}

#[test]
fn a_name_that_would_be_a_path_in_an_archive_is_refused() {
    let array = Array { values: &[], shape: &[0], data_type: None };
    for name in ["../up", "c:\\a", "line\nbreak"] {
        let error = Format::Npz.write(&mut Vec::new(), &[(name, array)]).unwrap_err();
        assert!(error.to_string().contains("cannot be the name"), "{error}");
    }
}

#[test]
fn the_extension_names_the_format() {
    assert_eq!(Format::of(Path::new("a.b/OUT.NPY")), Ok(Format::Npy));
    assert!(Format::of(Path::new("out.xlsx")).unwrap_err().contains(".csv, .tsv, .npy or .npz"));
}
