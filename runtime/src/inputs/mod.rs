//! A job's inputs, checked against the program's `INPUT`s before it starts.

mod table;

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::path::Path;
use xvm_bytecode::{Input, InputShape, Instr, Program, Tag, Value};
use xvm_machine::{Console, InputData, Values};

/// Texts by name, as on the command line: a number, or for an array the path of a CSV file.
#[derive(Clone, Debug, Default)]
pub struct Inputs(BTreeMap<String, String>);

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
            if inputs.insert(name.to_owned(), text.to_owned()).is_some() {
                return Err(InputError(format!("the input `{name}` is given twice")));
            }
        }
        Ok(Inputs(inputs))
    }

    /// Reads the files, and checks all against the `INPUT`s of `program`.
    pub fn bind(&self, program: &Program) -> Result<Console, InputError> {
        let declared: Vec<(&str, &Input)> = (program.code.iter())
            .filter_map(|instr| match instr {
                Instr::Input(input) => {
                    Some((program.strings[input.name as usize].as_str(), &**input))
                }
                _ => None,
            })
            .collect();
        self.check_names(&declared.iter().map(|&(name, _)| name).collect())?;

        let mut console = Console::default();
        let mut is_array = BTreeMap::new();
        for (name, input) in declared {
            let wrong = |problem| InputError(format!("the input `{name}` {problem}"));
            let array = matches!(input.shape, InputShape::Array { .. });
            if is_array.insert(name, array) == Some(!array) {
                return Err(wrong("is declared both as a number and as an array".into()));
            }
            let data = match (self.0.get(name), &input.shape) {
                _ if console.inputs.contains_key(&(input.name, input.tag)) => continue,
                (None, InputShape::Scalar { default: Some(_), .. }) => continue,
                (None, _) => return Err(wrong(missing(program, name, input, array))),
                (Some(path), InputShape::Array { .. }) => table::read(Path::new(path), input.tag),
                (Some(text), InputShape::Scalar { .. }) => scalar(text, input.tag),
            };
            let data = data.map_err(|problem| wrong(format!("cannot be read: {problem}")))?;
            console.inputs.insert((input.name, input.tag), data);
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
        Inputs(pairs.into_iter().map(|(name, text)| (name.into(), text.to_string())).collect())
    }
}

fn missing(program: &Program, name: &str, input: &Input, is_array: bool) -> String {
    let value = match input.tag {
        _ if is_array => "FILE.csv",
        Tag::Int => "INT",
        _ => "NUMBER",
    };
    let help = input.help.map(|help| format!(" ({})", program.strings[help as usize]));
    format!("is missing; give it as {name}={value}{}", help.unwrap_or_default())
}

fn scalar(text: &str, tag: Tag) -> Result<InputData, String> {
    let mut values = Values::new();
    values.push(number(text.trim(), tag)?);
    Ok(InputData { values, columns: 1 })
}

/// A literal of the language, of type `tag`.
fn number(text: &str, tag: Tag) -> Result<Value, String> {
    /// More than any number needs. A longer text is likely binary, and is not worth quoting.
    const MAX_BYTES: usize = 1100;
    match text.len() {
        0 => Err("a value is empty".into()),
        1..=MAX_BYTES => {
            xvm_bytecode::number::parse(text.trim_ascii(), tag).map_err(|why| why.to_string())
        }
        len => Err(format!("a value of {len} bytes is not a number")),
    }
}

impl fmt::Display for InputError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for InputError {}
