//! A job's inputs, checked against the program's `INPUT`s before it starts.

mod array;
mod borrowed;
mod help;

pub use borrowed::{Borrowed, Loans};
pub use help::InputHelp;

use array::{Array, Stdin};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use xvm_bytecode::{
    ArrayInput, ArrayStart, Input, InputShape, Instr, Operand, Program, Tag, Value,
};
use xvm_machine::{Console, InputData, Values};
use xvm_tables::Wanted;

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
    /// As on the command line: a number, or for an array `FILE` or `FILE:PART`.
    Text(String),
    Memory(Given),
    /// The content of a file.
    File(std::sync::Arc<[u8]>),
    Borrowed(Borrowed),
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

    /// Gives the input `name` as on the command line.
    pub fn set_text(&mut self, name: impl Into<String>, text: String) {
        self.0.insert(name.into(), Source::Text(text));
    }

    /// Gives the array `name` as the content of a CSV, TSV or `.npy` file.
    pub fn set_file(&mut self, name: impl Into<String>, content: std::sync::Arc<[u8]>) {
        self.0.insert(name.into(), Source::File(content));
    }

    /// Gives the input `name` as an array that the job changes in place.
    pub fn lend(&mut self, name: impl Into<String>, array: &Borrowed) {
        self.0.insert(name.into(), Source::Borrowed(array.clone()));
    }

    /// Reads the files, and checks all against the `INPUT`s of `program`. It lends no array.
    pub fn bind(&self, program: &Program) -> Result<Console, InputError> {
        self.bind_at(program, &input_positions(program), None)
    }

    /// `positions` are those of the `INPUT`s in the program's code. Arrays are lent only with `loans`.
    pub(crate) fn bind_at(
        &self,
        program: &Program,
        positions: &[usize],
        mut loans: Option<&mut Loans>,
    ) -> Result<Console, InputError> {
        let declared = declarations_at(program, positions);
        self.check_names(&declared.iter().map(|&(name, _)| name).collect())?;

        let mut shapes = BTreeMap::new();
        let mut wanted = BTreeMap::new();
        for &(name, input) in &declared {
            let wrong = |problem: &str| InputError(format!("the input `{name}` {problem}"));
            let kind = input.array().map(|array| array.data_type);
            match shapes.insert(name, kind) {
                Some(other) if other.is_some() != kind.is_some() => {
                    return Err(wrong("is declared both as a number and as an array"));
                }
                Some(other) if other != kind => {
                    return Err(wrong("is declared with two types of array"));
                }
                _ => {}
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
            let wrong =
                |problem| InputError(format!("the input `{name}` cannot be read: {problem}"));
            let mut data = match (source, input.array(), &mut loans) {
                (Source::Borrowed(lent), Some(array), Some(loans)) => {
                    let wanted = Wanted { tag, data_type: array.data_type };
                    let (data, loan) =
                        lent.lend(input.name, wanted, address(program, &array)).map_err(wrong)?;
                    loans.0.push((lent.clone(), loan.state.clone()));
                    console.loans.push(loan);
                    data
                }
                _ => source.data(program, input, &mut stdin).map_err(wrong)?,
            };
            if is_array(input) {
                let own =
                    positions.iter().zip(&declared).filter(|(_, declared)| declared.0 == name);
                own.clone()
                    .try_for_each(|(_, (_, input))| fit_shape(&mut data.shape, input))
                    .map_err(wrong)?;
                data.is_read_once |=
                    matches!(Vec::from_iter(own)[..], [(&pc, _)] if runs_once(program, pc));
            }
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
        let Some(array) = input.array() else {
            let mut values = Values::new();
            values.push(match self {
                Source::Text(text) => number(text.trim(), input.tag)?,
                Source::Memory(Given::Number(value)) => exactly(*value, input.tag)?,
                _ => return Err("it takes a number, not an array".into()),
            });
            return Ok(InputData { values, columns: 1, shape: Vec::new(), is_read_once: false });
        };
        let array = Array::new(
            Wanted { tag: input.tag, data_type: array.data_type },
            address(program, &array),
        );
        match self {
            Source::Text(argument) => array.read(argument, stdin),
            Source::File(content) => {
                array.read_from(&mut std::io::Cursor::new(content), None).map_err(|it| it.cause)
            }
            Source::Memory(Given::Array { values, columns }) => array.copy(values, *columns),
            Source::Memory(_) => Err("it takes an array, not a number".into()),
            Source::Borrowed(_) => {
                Err("an array can be borrowed only by a job on this machine with no checkpoints"
                    .into())
            }
        }
    }
}

/// Where the program is expected to put the array.
fn address(program: &Program, array: &ArrayInput) -> u64 {
    match array.start {
        ArrayStart::At(at) if let Operand::Const(index) = at.get() => {
            program.constants[index as usize].bits
        }
        _ => 0,
    }
}

/// Refuses an array whose axes the `INPUT` has no places for. A list may stand for a table of one column.
fn fit_shape(shape: &mut Vec<u64>, input: &Input) -> Result<(), String> {
    let Some(array) = input.array().filter(|array| !array.shape.is_empty()) else { return Ok(()) };
    let places: Option<u64> = array.shape.iter().map(|range| range.fixed_length()).sum();
    match (places, shape.len() as u64, array.axes) {
        (Some(2), 1, None) => shape.push(1),
        (Some(places), axes, _) if axes > places || axes < places && array.axes.is_none() => {
            let most = if array.axes.is_some() { "at most " } else { "" };
            let help = if places == 1 { "; FILE:COLUMN picks a column" } else { "" };
            return Err(format!(
                "it has {axes} axes, of lengths {shape:?}, and the program takes {most}{places}{help}"
            ));
        }
        _ => {}
    }
    Ok(())
}

/// Whether the main task runs straight to the instruction at `pc`, and nothing leads back there.
fn runs_once(program: &Program, pc: usize) -> bool {
    let destination = |instr: &Instr| match instr {
        Instr::Jump { to, .. } => Some(*to as usize),
        Instr::LocalCall(call) => Some(call.entry as usize),
        _ => None,
    };
    let way = program.start as usize..=pc;
    !way.is_empty()
        && program.code[way].iter().all(|instr| destination(instr).is_none())
        && !program.code.iter().filter_map(destination).any(|to| to <= pc)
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
    !matches!(input.shape, InputShape::Scalar { .. })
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
    let text = match text {
        "" => return Err("its value is empty".into()),
        "True" | "true" => "1",
        "False" | "false" => "0",
        other => other,
    };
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
