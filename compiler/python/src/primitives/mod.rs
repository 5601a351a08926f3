//! The functions of `xvmlib.machine`. `library/xvmlib/machine.pyi` says what each does.

mod hosted;
mod kernels;
mod memory;
mod numbers;
mod reflection;
mod tasks;

use crate::calls::Arguments;
use crate::flow::{has_members, resolved};
use crate::refusal::Flow;
use crate::translator::Translator;
use crate::value::{Reference, Scalar, Value};
use std::rc::Rc;

/// Those that take a union as it is.
const TAKE_UNIONS: [&str; 14] = [
    "force",
    "is_constant",
    "is_plain",
    "make",
    "push",
    "set_item",
    "set_field",
    "rebuild",
    "text",
    "read_only",
    "spawn",
    "put_value",
    "take_items",
    "format_text",
];
/// Those that take a number that may be an int or a float.
const TAKE_NUMBERS: [&str; 6] =
    ["instruction", "compare", "convert", "show", "raw", "output_number"];

/// A primitive's arguments. One of the wrong type is a fault of the library's.
struct Call<'c>(&'c str, &'c [Value]);

impl<'c> Call<'c> {
    fn get<T>(
        &self,
        this: &Translator,
        position: usize,
        wanted: &str,
        read: impl FnOnce(&'c Value) -> Option<T>,
    ) -> Flow<T> {
        let found = self.1.get(position);
        found.map(|it| this.check_usable(it)).transpose()?;
        let name = found.map_or("nothing".into(), |it| this.type_name(it));
        found
            .and_then(read)
            .map_or_else(|| this.wrong_type(format!("{wanted} is needed here, not {name}"), ""), Ok)
    }

    fn value(&self, this: &Translator, position: usize) -> Flow<&'c Value> {
        self.get(this, position, "a value", Some)
    }

    fn text(&self, this: &Translator, position: usize) -> Flow<&'c Rc<str>> {
        self.get(this, position, "a constant string", Value::as_str)
    }

    fn constant(&self, this: &Translator, position: usize) -> Flow<i64> {
        self.get(this, position, "an int that is known when compiling", Value::as_int)
    }

    fn scalar(&self, this: &Translator, position: usize) -> Flow<Scalar> {
        self.get(this, position, "a real number", Value::as_scalar)
    }

    fn operands(
        &self,
        this: &Translator,
        positions: std::ops::Range<usize>,
    ) -> Flow<Vec<crate::ir::Operand>> {
        positions.map(|position| self.scalar(this, position).map(Scalar::operand)).collect()
    }

    fn reference(&self, this: &Translator, position: usize) -> Flow<Reference> {
        self.get(this, position, "an object", |it| {
            if let Value::Reference(reference) = it { Some(*reference) } else { None }
        })
    }
}

impl Translator<'_> {
    pub fn primitive(
        &mut self,
        name: &str,
        Arguments { positional, keywords }: Arguments,
    ) -> Flow<Value> {
        let values = positional.iter().chain(keywords.iter().map(|keyword| &keyword.1));
        let values = Vec::from_iter(values.map(|value| resolved(value).clone()));
        let splits = |value: &Value| match value {
            Value::Union(..) => !TAKE_UNIONS.contains(&name),
            _ => {
                has_members(value) && !TAKE_UNIONS.contains(&name) && !TAKE_NUMBERS.contains(&name)
            }
        };
        if let Some(position) = values.iter().position(splits) {
            return self.split(&values[position], &mut |this, member| {
                let mut positional = values.clone();
                positional[position] = member;
                this.primitive(name, Arguments { positional, keywords: Vec::new() })
            });
        }
        let call = Call(name, &values);
        for group in [
            Self::hosted_primitive,
            Self::number_primitive,
            Self::reflection_primitive,
            Self::memory_primitive,
            Self::kernel_primitive,
            Self::task_primitive,
        ] {
            if let Some(result) = group(self, &call)? {
                return Ok(result);
            }
        }
        self.refuse(format!("xvm's library has no primitive `{name}`"), "")
    }
}
