//! Registers and constants, in the modern style and in the original's.

use super::Generator;
use super::data::{CONSTANT_CELLS, FIRST_POINTED_REGISTER, SCRATCH_CELL};
use super::dice::Dice;
use super::source::element;
use super::value::{Class, Value};

/// One program's habits, and the declarations that they call for.
pub struct Style {
    numbered: bool,
    /// How often, in percent, a constant passes through the disk or an address through a register.
    pub original: u32,
    /// Whether NaN and the infinities are among the constants.
    pub non_finite: bool,
    registers: Vec<String>,
    /// The type and literal in each constant cell.
    constants: Vec<(&'static str, String)>,
    /// The register and cell of each constant that is loaded at the start.
    preloaded: Vec<(String, usize)>,
}

impl Style {
    pub fn new(dice: &mut Dice) -> Style {
        Style {
            numbered: dice.chance(40),
            original: dice.pick(&[0, 0, 30, 100]),
            non_finite: dice.chance(25),
            registers: Vec::new(),
            constants: Vec::new(),
            preloaded: Vec::new(),
        }
    }

    /// How this program spells the register that plays the role `name`.
    pub fn register(&mut self, name: &str) -> String {
        let number = intern(&mut self.registers, name.to_owned());
        match self.numbered && number < FIRST_POINTED_REGISTER {
            true => format!("r{number}"),
            false => name.to_owned(),
        }
    }

    /// Declares the names, sets up the constants and goes to the label `main`.
    pub fn header(&self) -> Vec<String> {
        let numbered = if self.numbered { FIRST_POINTED_REGISTER } else { 0 };
        let mut lines = Vec::new();
        if let Some(names @ [_, ..]) = self.registers.get(numbered..) {
            lines.push(format!("<REGISTERS names='{}'/>", names.join(" ")));
        }
        lines.push("<START/>".into());
        for (cell, (type_name, literal)) in CONSTANT_CELLS.zip(&self.constants) {
            lines.push(element(&format!("STORE to='{cell}' type='{type_name}'"), literal));
        }
        for (register, cell) in &self.preloaded {
            lines.push(format!("<LOAD register='{register}' index='{cell}'/>"));
        }
        lines.push("<JMP to='main'/>".into());
        lines
    }
}

fn intern<T: PartialEq>(items: &mut Vec<T>, item: T) -> usize {
    items.iter().position(|known| *known == item).unwrap_or_else(|| {
        items.push(item);
        items.len() - 1
    })
}

impl Generator {
    pub(super) fn int(&mut self, int: i128) -> Value {
        self.constant("int", int.to_string(), Class::int(int, int))
    }

    pub(super) fn double(&mut self, double: f64) -> Value {
        self.constant("double", format!("{double:?}"), Class::DOUBLE)
    }

    fn constant(&mut self, type_name: &'static str, literal: String, class: Class) -> Value {
        let cells_left = self.style.constants.len() < CONSTANT_CELLS.len();
        if !cells_left || !self.dice.chance(self.style.original) {
            return Value::new(format!("#{literal}"), class);
        }
        let route = self.dice.weighted(&[6, 3, 1]);
        let cell = if route == 2 {
            self.element(&format!("STORE to='{SCRATCH_CELL}' type='{type_name}'"), &literal);
            SCRATCH_CELL
        } else {
            CONSTANT_CELLS.start + intern(&mut self.style.constants, (type_name, literal))
        };
        if route == 0 {
            let register = self.style.register(&format!("c{cell}"));
            intern(&mut self.style.preloaded, (register.clone(), cell));
            return Value::new(register, class);
        }
        self.load(&format!("index='{cell}'"), class)
    }

    /// A register that nothing in scope uses.
    pub(super) fn temporary(&mut self, class: Class) -> Value {
        self.scope.temporaries += 1;
        let operand = self.style.register(&format!("t{}", self.scope.temporaries));
        Value { operand, class, disposable: true }
    }

    /// `address` is `LOAD`'s attributes for the cell.
    pub(super) fn load(&mut self, address: &str, class: Class) -> Value {
        let target = self.temporary(class);
        emit!(self, "LOAD register='{target}' {address}");
        target
    }

    /// The value in a register that may be overwritten.
    pub(super) fn owned(&mut self, value: Value) -> Value {
        match value.disposable {
            true => value,
            false => self.unary("MOVE", value.clone(), value.class),
        }
    }

    /// `name` is an instruction that takes a `source`.
    pub(super) fn unary(&mut self, name: &str, source: Value, class: Class) -> Value {
        let target = self.target_for(&source, class);
        emit!(self, "{name} target='{target}' source='{source}'");
        target
    }

    pub(super) fn convert(&mut self, source: Value, type_name: &str, class: Class) -> Value {
        let source = if source.operand.starts_with('#') { self.owned(source) } else { source };
        let target = self.target_for(&source, class);
        emit!(self, "CONV register='{source}' to='{type_name}' target='{target}'");
        target
    }

    /// `name` is an instruction that takes a `first` and a `second`, with any further attributes.
    pub(super) fn binary(
        &mut self,
        name: &str,
        first: Value,
        second: Value,
        class: Class,
    ) -> Value {
        let reused = if first.disposable { &first } else { &second };
        let target = self.target_for(reused, class);
        match target.operand == first.operand {
            true => emit!(self, "{name} first='{first}' second='{second}'"),
            false => emit!(self, "{name} target='{target}' first='{first}' second='{second}'"),
        }
        target
    }

    fn target_for(&mut self, operand: &Value, class: Class) -> Value {
        match operand.disposable && self.dice.chance(80) {
            true => Value { class, ..operand.clone() },
            false => self.temporary(class),
        }
    }
}
