//! A job's inputs, checked against the program's `INPUT`s before it starts.

mod array;
mod help;

pub use help::InputHelp;

use array::{Array, Stdin};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use xvm_bytecode::{Input, InputShape, Instr, Operand, Program, Tag, Value};
use xvm_machine::{Console, InputData, Values};

/// What a job is given, by name.
#[derive(Clone, Debug, Default)]
pub struct Inputs(BTreeMap<String, Source>);

/// An input that is already in memory. An int may stand for a double that holds it exactly.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Given {
    Number(Value),
    /// Row by row.
    Array {
        values: Vec<Value>,
        columns: u64,
    },
}

#[derive(Clone, Debug)]
enum Source {
    /// As on the command line: a number, or for an array `FILE` or `FILE:COLUMN`.
    Text(String),
    Memory(Given),
}

/// An input is missing, malformed or not declared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputError(String);

impl Inputs {
    /// From arguments such as `n=100`.
    pub fn parse(arguments: impl IntoIterator<Item: AsRef<str>>) -> Result<Inputs, InputError> {
        let mut inputs = BTreeMap::new();
        for argument in arguments {
            let argument = argument.as_ref();
            let malformed =
                || InputError(format!("an input is written NAME=VALUE, unlike `{argument}`"));
            let (name, text) = argument.split_once('=').ok_or_else(malformed)?;
            if inputs.insert(name.to_owned(), Source::Text(text.to_owned())).is_some() {
                return Err(InputError(format!("the input `{name}` is given twice")));
            }
        }
        Ok(Inputs(inputs))
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Gives the input `name`, in place of what it was before.
    pub fn set(&mut self, name: impl Into<String>, given: Given) {
        self.0.insert(name.into(), Source::Memory(given));
    }

    /// Reads the files, and checks all against the `INPUT`s of `program`.
    pub fn bind(&self, program: &Program) -> Result<Console, InputError> {
        self.bind_at(program, &input_positions(program))
    }

    /// `positions` are those of the `INPUT`s in the program's code.
    pub(crate) fn bind_at(
        &self,
        program: &Program,
        positions: &[usize],
    ) -> Result<Console, InputError> {
        let declared = declarations_at(program, positions);
        self.check_names(&declared.iter().map(|&(name, _)| name).collect())?;

        let mut shapes = BTreeMap::new();
        let mut wanted = BTreeMap::new();
        for (name, input) in declared {
            let wrong = |problem: &str| InputError(format!("the input `{name}` {problem}"));
            if shapes.insert(name, is_array(input)) == Some(!is_array(input)) {
                return Err(wrong("is declared both as a number and as an array"));
            }
            match (self.0.get(name), &input.shape) {
                (Some(source), _) => _ = wanted.entry((name, input.tag)).or_insert((input, source)),
                (None, InputShape::Scalar { default: Some(_), .. }) => {}
                (None, _) => return Err(wrong(&missing(InputHelp::new(program, name, &[input])))),
            }
        }

        let mut stdin = Stdin::for_arrays(wanted.values().filter_map(|wanted| match wanted {
            (input, Source::Text(argument)) if is_array(input) => Some(argument.as_str()),
            _ => None,
        }));
        let mut console = Console::default();
        for ((name, tag), (input, source)) in wanted {
            let data = source.data(program, input, &mut stdin).map_err(|problem| {
                InputError(format!("the input `{name}` cannot be read: {problem}"))
            })?;
            console.inputs.insert((input.name, tag), data);
        }
        Ok(console)
    }

    fn check_names(&self, declared: &BTreeSet<&str>) -> Result<(), InputError> {
        let Some(unknown) = self.0.keys().find(|name| !declared.contains(name.as_str())) else {
            return Ok(());
        };
        let known: Vec<_> = declared.iter().map(|name| format!("`{name}`")).collect();
        let known = if known.is_empty() { "none".into() } else { known.join(", ") };
        Err(InputError(format!("the program has no input `{unknown}`; it takes {known}")))
    }
}

impl<N: Into<String>, T: ToString> FromIterator<(N, T)> for Inputs {
    fn from_iter<I: IntoIterator<Item = (N, T)>>(pairs: I) -> Inputs {
        let text = |(name, text): (N, T)| (name.into(), Source::Text(text.to_string()));
        Inputs(pairs.into_iter().map(text).collect())
    }
}

impl Source {
    fn data(
        &self,
        program: &Program,
        input: &Input,
        stdin: &mut Stdin,
    ) -> Result<InputData, String> {
        let InputShape::Array { at, .. } = input.shape else {
            let mut values = Values::new();
            values.push(match self {
                Source::Text(text) => number(text.trim(), input.tag)?,
                Source::Memory(Given::Number(value)) => exactly(*value, input.tag)?,
                Source::Memory(_) => return Err("it takes a number, not an array".into()),
            });
            return Ok(InputData { values, columns: 1 });
        };
        let address = match at.get() {
            Operand::Const(index) => program.constants[index as usize].bits,
            Operand::Reg(_) => 0,
        };
        let array = Array::new(input.tag, address);
        match self {
            Source::Text(argument) => array.read(argument, stdin),
            Source::Memory(Given::Array { values, columns }) => array.copy(values, *columns),
            Source::Memory(_) => Err("it takes an array, not a number".into()),
        }
    }
}

/// Every `INPUT` with its name, in the program's order.
fn declarations(program: &Program) -> Vec<(&str, &Input)> {
    declarations_at(program, &input_positions(program))
}

/// Where the `INPUT`s are in the program's code.
pub fn input_positions(program: &Program) -> Vec<usize> {
    (0..program.code.len()).filter(|&at| matches!(program.code[at], Instr::Input(_))).collect()
}

fn declarations_at<'p>(program: &'p Program, positions: &[usize]) -> Vec<(&'p str, &'p Input)> {
    let inputs = positions.iter().filter_map(|&at| match &program.code[at] {
        Instr::Input(input) => Some(&**input),
        _ => None,
    });
    inputs.map(|input| (program.strings[input.name as usize].as_str(), input)).collect()
}

fn is_array(input: &Input) -> bool {
    matches!(input.shape, InputShape::Array { .. })
}

fn missing(InputHelp { usage, help, .. }: InputHelp) -> String {
    let help = help.map(|help| format!(" ({help})"));
    format!("is missing; give it as {usage}{}", help.unwrap_or_default())
}

/// `value` as the type `tag`.
fn exactly(value: Value, tag: Tag) -> Result<Value, String> {
    match (value.tag, tag) {
        (Tag::Int, Tag::Int) => Ok(value),
        (Tag::Double, Tag::Int) => Err(format!("`{}` is not an int", literal(value))),
        (Tag::Int | Tag::Double, _) => xvm_tables::exact_double(value)
            .map(|double| Value::double(xvm_bytecode::arith::quiet(double)))
            .ok_or_else(|| format!("a double cannot hold {} exactly", literal(value))),
        (other, _) => Err(format!("it takes numbers, not {}", other.describe())),
    }
}

fn literal(number: Value) -> String {
    match number.tag {
        Tag::Int => number.as_int().to_string(),
        _ => format!("{:?}", number.as_double()),
    }
}

/// A literal of the language, of type `tag`.
fn number(text: &str, tag: Tag) -> Result<Value, String> {
    if text.is_empty() {
        return Err("its value is empty".into());
    }
    xvm_bytecode::number::parse(text, tag).map_err(|why| why.to_string())
}

impl From<&str> for InputError {
    fn from(message: &str) -> InputError {
        InputError(message.into())
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InputError {}
