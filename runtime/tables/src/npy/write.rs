//! Writing a `.npy` file.

use super::items::narrow;
use super::{MAGIC, descriptor};
use crate::write::refusal;
use crate::{Array, exact_double};
use std::io::{self, Write};
use xvm_bytecode::{DataType, Tag, Value};

const BATCH: usize = 8192;

/// As NumPy has it, so that the items can be mapped.
const ALIGNMENT: usize = 64;

pub fn write(out: &mut impl Write, array: &Array) -> io::Result<()> {
    let Array { values, shape, data_type } = *array;
    let data_type = data_type.map_or_else(|| common_type(values), Ok)?;
    let lengths: String = shape.iter().map(|length| format!("{length}, ")).collect();
    let header = format!(
        "{{'descr': '{}', 'fortran_order': False, 'shape': ({lengths}), }}",
        descriptor(data_type)
    );
    let start = MAGIC.len() + 2 + size_of::<u16>();
    let width = (start + header.len() + 1).next_multiple_of(ALIGNMENT) - start;
    out.write_all(&[MAGIC, &[1, 0], &(width as u16).to_le_bytes()].concat())?;
    writeln!(out, "{header:0$}", width - 1)?;

    let (mut bits, mut words) = (Vec::new(), vec![0_u64; BATCH.min(values.len())]);
    for batch in values.chunks(BATCH) {
        bits.clear();
        bits.extend(batch.iter().map(|value| match (data_type.tag(), value.to_double()) {
            (Tag::Double, Some(double)) => double.to_bits(),
            _ => value.bits,
        }));
        let bytes =
            &mut bytemuck::cast_slice_mut(&mut words)[..batch.len() * data_type.element().bytes()];
        narrow(&bits, data_type.element(), bytes);
        out.write_all(bytes)?;
    }
    Ok(())
}

fn common_type(values: &[Value]) -> io::Result<DataType> {
    if values.iter().all(|value| value.tag == Tag::Int) {
        return Ok(DataType::Int64);
    }
    match values.iter().find(|&&value| exact_double(value).is_none()) {
        None => Ok(DataType::Float64),
        Some(int) => Err(refusal(format!(
            "an array with doubles is written as float64, which cannot hold the int {} exactly; \
             write it as CSV",
            int.as_int()
        ))),
    }
}
