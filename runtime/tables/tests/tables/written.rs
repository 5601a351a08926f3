//! What is written reads back the same.

use crate::support::{doubles, ints, read};
use std::path::Path;
use xvm_bytecode::{Tag, Value};
use xvm_tables::Format;

fn written(format: Format, columns: u64, values: &[Value]) -> std::io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    format.write(&mut bytes, columns, values).map(|()| bytes)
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
fn the_extension_names_the_format() {
    assert_eq!(Format::of(Path::new("a.b/OUT.NPY")), Ok(Format::Npy));
    assert!(Format::of(Path::new("out.xlsx")).unwrap_err().contains(".csv, .tsv or .npy"));
}
