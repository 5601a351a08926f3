//! `OUTPUT`.

use super::Task;
use super::operands::mistyped;
use super::ranges::at_least_one;
use crate::records::ArrayForm;
use crate::{Content, Fault, Host, OwnedArray, RETURNED, Values, budget, lock};
use std::num::NonZeroU64;
use xvm_bytecode::{Conversion, DataType, ErrorKind, Output, Program, Src, Tag, Value};

impl Task {
    pub(super) fn output(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        output: &Output,
        shape: &[Src],
        data_type: Option<DataType>,
    ) -> Result<(), Fault> {
        let (mut values, form) = (Values::new(), (shape, data_type));
        self.read(program, &output.from, &mut values)?;
        if let Some(data_type) = data_type
            && let Some(returned) = &self.console(host, "OUTPUT")?.returned
            && program.strings[output.name as usize].starts_with(RETURNED)
        {
            let misfit = || Fault::new(ErrorKind::Range, format_args!("this is no {data_type}"));
            let array = OwnedArray::of(&values, data_type.element())?.ok_or_else(misfit)?;
            let array = Some(array).filter(|_| !values.is_empty());
            lock(returned).outputs.push((output.name, Content::Array(array)));
            return Ok(());
        }
        match values.few().is_some() {
            true => self.output_values(program, host, output, form, values.len(), || {
                values.few().into_iter().flatten()
            }),
            false => {
                self.output_values(program, host, output, form, values.len(), || values.iter())
            }
        }
    }

    /// `values` gives `count` of them, each time that it is called.
    #[inline(always)]
    pub(super) fn output_values<I: Iterator<Item = Value>>(
        &mut self,
        program: &Program,
        host: &mut dyn Host,
        output: &Output,
        (shape, data_type): (&[Src], Option<DataType>),
        count: u64,
        values: impl Fn() -> I,
    ) -> Result<(), Fault> {
        let console = self.console(host, "OUTPUT")?;
        let name = &program.strings[output.name as usize];
        let columns = at_least_one(self.int(program, output.columns, "`columns`")?, "`columns`")?;
        let mut lengths = Vec::new();
        for &length in shape {
            lengths.push(self.int(program, length, "each part of `shape`")?);
        }
        for (position, value) in (1u64..).zip(values()) {
            check(value, data_type, || format!("value {position} of the output `{name}`"))?;
            budget::work(1)?;
        }
        if let Some(returned) = console.returned.as_ref().filter(|_| name.starts_with(RETURNED)) {
            lock(returned).push_numbers(output.name, values());
            return Ok(());
        }

        let (columns, form) = lay_out(count, columns, &lengths, data_type)?;
        let wrong = |message| Err(Fault::new(ErrorKind::Range, message));
        let before = *console.columns.entry(output.name).or_insert_with(|| {
            console.forms.extend(form.clone().map(|form| (output.name, form)));
            columns
        });
        match (console.forms.get(&output.name), &form) {
            (None, None) if before != columns => {
                return wrong(format!(
                    "`columns` of `{name}` was {before} before, and is {columns} now"
                ));
            }
            (None, None) => {}
            (Some(first), Some(form)) if form.continues(first) => {}
            _ => {
                return wrong(format!(
                    "`{name}` had another type before, or other axes after the first"
                ));
            }
        }
        let stored = |value| data_type.map_or(value, |to| stored(value, to));
        Ok(console.lines.output(name, columns.get(), form, count, values().map(stored))?)
    }
}

/// Refuses what an array of this type cannot take.
#[inline]
fn check(
    value: Value,
    data_type: Option<DataType>,
    role: impl Fn() -> String,
) -> Result<(), Fault> {
    match (value.tag, data_type) {
        (Tag::Empty, _) => Err(Fault::new(ErrorKind::Empty, format_args!("{} is empty", role()))),
        (Tag::Int, Some(to)) if to.tag() == Tag::Int && !to.holds(value.bits) => {
            let message =
                format_args!("{} is {}, which does not fit in {to}", role(), value.as_int());
            Err(Fault::new(ErrorKind::Range, message))
        }
        (Tag::Double, Some(to)) if to.tag() == Tag::Int => {
            Err(mistyped(&role(), "an int", Tag::Double))
        }
        (Tag::Int | Tag::Double, _) => Ok(()),
        (tag, _) => Err(mistyped(&role(), "a number", tag)),
    }
}

/// A number that has been [checked](check), as an array of this type has it.
fn stored(value: Value, data_type: DataType) -> Value {
    let to = match data_type {
        DataType::Float32 | DataType::Complex64 => DataType::Float32,
        DataType::Float64 | DataType::Complex128 => DataType::Float64,
        _ => return value,
    };
    Conversion { to, wraps: false, is_unsigned: false }
        .apply(value)
        .expect("a number can be rounded")
}

/// The cells in one row of a table that holds so many, and their form if the program gives one.
#[inline(always)]
fn lay_out(
    count: u64,
    columns: NonZeroU64,
    lengths: &[i64],
    data_type: Option<DataType>,
) -> Result<(NonZeroU64, Option<ArrayForm>), Fault> {
    let wrong = |message| Fault::new(ErrorKind::Range, message);
    let cells_each = data_type.map_or(1, DataType::cells);
    let shape = if lengths.is_empty() {
        let row = columns.get().saturating_mul(cells_each);
        if !count.is_multiple_of(row) {
            return Err(wrong(format!("{count} values do not fill rows of {row} columns")));
        }
        if data_type.is_none() {
            return Ok((columns, None));
        }
        [count / row].into_iter().chain(Some(columns.get()).filter(|&it| it > 1)).collect()
    } else {
        lengths.iter().map(|&length| length as u64).collect()
    };
    let form = ArrayForm { data_type, shape };
    match form.cells() {
        Some(cells) if cells == count => Ok((form.columns(), Some(form))),
        _ => Err(wrong(format!("{count} values do not make an array of the shape {lengths:?}"))),
    }
}
