//! A program's inputs, as their user is told about them.

use super::{declarations, is_array};
use std::collections::BTreeMap;
use xvm_bytecode::{Input, InputShape, Program, Tag};

/// How to give one input.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct InputHelp {
    /// As in `steps=INT`.
    pub usage: String,
    /// What the program says about it.
    pub help: Option<String>,
    /// As in `an array of ints, required` or `default: 100`.
    pub terms: String,
    pub is_required: bool,
}

impl InputHelp {
    /// One for each name, in the program's order.
    pub fn of(program: &Program) -> Vec<InputHelp> {
        let declared = declarations(program);
        let mut by_name = BTreeMap::<_, Vec<_>>::new();
        declared.iter().for_each(|&(name, input)| by_name.entry(name).or_default().push(input));
        let describe = |&(name, _)| Some(InputHelp::new(program, name, &by_name.remove(name)?));
        declared.iter().filter_map(describe).collect()
    }

    /// `inputs` are those of this name, and at least one.
    pub(super) fn new(program: &Program, name: &str, inputs: &[&Input]) -> InputHelp {
        let is_int = inputs.iter().any(|input| input.tag == Tag::Int);
        let defaults: Option<Vec<_>> = inputs.iter().map(|input| default(program, input)).collect();
        let (value, kind) = match (is_array(inputs[0]), is_int) {
            (true, _) => {
                let plain = if is_int { "ints" } else { "doubles" };
                let data_type = inputs[0].array().and_then(|array| array.data_type);
                ("FILE", format!("an array of {}, ", data_type.map_or(plain, <&str>::from)))
            }
            (false, true) => ("INT", String::new()),
            (false, false) => ("NUMBER", String::new()),
        };
        let help = inputs.iter().find_map(|input| input.help);
        InputHelp {
            usage: format!("{name}={value}"),
            help: help.map(|help| program.strings[help as usize].clone()),
            is_required: defaults.is_none(),
            terms: defaults.map_or(format!("{kind}required"), |mut defaults| {
                defaults.dedup();
                format!("default: {}", defaults.join(" or "))
            }),
        }
    }
}

fn default(program: &Program, input: &Input) -> Option<String> {
    let InputShape::Scalar { default: Some(index), .. } = input.shape else { return None };
    Some(super::literal(program.constants[index as usize]))
}
