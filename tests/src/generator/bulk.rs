//! Statements that work on ranges, follow register indexes or reach outside the task.

use super::Generator;
use super::data::{Array, FIRST_POINTED_REGISTER};
use super::value::{Class, Kind, Value};

impl Generator {
    pub(super) fn bulk_statement(&mut self) {
        let array = self.dice.pick(&self.data.arrays);
        match self.dice.weighted(&[4, 4, 3, 3, 3, 2, 3, 1]) {
            0 => {
                let length = self.slice_length(array.length);
                let (to, value) = (self.slice(&array, &length), self.value_of(array.class, 1));
                emit!(self, "FILL to='{to}' value='{value}'");
            }
            1 => {
                let alike =
                    self.dice.pick_where(&self.data.arrays, |other| other.class == array.class);
                let other = alike.expect("an array is like itself");
                let length = self.slice_length(array.length.min(other.length));
                let (to, from) = (self.slice(&array, &length), self.slice(&other, &length));
                emit!(self, "COPY to='{to}' from='{from}'");
            }
            2 => self.draw(&array),
            3 => self.show(&array),
            4 => self.reach_registers(),
            5 => self.copy_between_registers_and_cells(&array),
            6 if self.data.has_heap => self.pass_through_new_array(&array),
            _ => emit!(self, "{}", self.dice.pick(&["CHECKPOINT", "MIGRATE id='N00'"])),
        }
    }

    /// Copies part of the array to one that is allocated, changes that, and copies it back.
    fn pass_through_new_array(&mut self, array: &Array) {
        let (length, pointer) =
            (self.slice_length(array.length), self.temporary(Class::WIDE).kept());
        let (cells, new) = (self.slice(array, &length), format!("{pointer}[{length}]"));
        self.allocate(&pointer, &length.operand, array.class);
        emit!(self, "COPY to='{new}' from='{cells}'");
        if length.class.low > 0 {
            let (at, value) = (
                self.value_of(Class::int(0, length.class.low - 1), 0),
                self.value_of(array.class, 1),
            );
            emit!(self, "STORE array='{new}' at='{at}' from='{value}'");
        }
        emit!(self, "COPY to='{cells}' from='{new}'");
        emit!(self, "FREE pointer='{pointer}'");
    }

    fn slice_length(&mut self, most: i128) -> Value {
        let most = most.min(self.dice.pick(&[2, 8, 1500])).min(self.allowance().max(1));
        self.cost += most * self.scope.repeats;
        match self.dice.chance(60) {
            true => self.constant_of(Class::int(1, most)).kept(),
            false => self.value_of(Class::int(0, most), 0).kept(),
        }
    }

    /// A range of `length` cells in the array.
    fn slice(&mut self, array: &Array, length: &Value) -> String {
        let Class { low, high, .. } = length.class;
        if low == high && low > 0 && self.dice.chance(50) {
            let first = array.base + self.dice.between(0, 5.min(array.length - high));
            return format!("m{first}-m{}", first + high - 1);
        }
        let offset = self.value_of(Class::int(0, array.length - high), 0);
        format!("{}[{length}]", self.pointer_into(array, offset))
    }

    fn draw(&mut self, array: &Array) {
        if self.dice.chance(15) {
            let seed = self.int_expression(1);
            emit!(self, "SEED value='{seed}'");
        }
        let (to, class) = if self.dice.chance(50) {
            let variable = self.dice.pick(&self.data.variables);
            (variable.operand, variable.class)
        } else {
            let length = self.slice_length(array.length);
            (self.slice(array, &length), array.class)
        };
        if class.kind == Kind::Double {
            emit!(self, "RANDOM to='{to}'");
        } else if class.contains(0) {
            let bound = self.value_of(Class::int(1, class.high), 0);
            let bound = self.owned(bound);
            emit!(self, "RANDOM to='{to}' type='int' mul='{bound}'");
        }
    }

    fn show(&mut self, array: &Array) {
        let write = |this: &mut Self| {
            let (number, two) = (this.any_number(1), Value::new("#2", Class::int(2, 2)));
            match this.dice.weighted(&[3, 2, 1, 1, 1]) {
                1 if array.length >= 2 => {
                    emit!(this, "SHOW from='{number}, {}'", this.slice(array, &two))
                }
                2 if !this.scope.in_routine && !this.scope.in_fork => {
                    emit!(this, "OUTPUT name='result' from='{number}'");
                }
                3 => emit!(this, "SHOW format='{{:+12.4e}}|{{}}' from='{number}, {number}'"),
                4 if !this.scope.in_routine && !this.scope.in_fork => {
                    emit!(
                        this,
                        "OUTPUT name='single' type='float32' shape='#1, #1' from='{number}'"
                    );
                }
                _ => emit!(this, "SHOW text='at' register='{number}'"),
            }
        };
        match self.scope.repeats > 300 || self.dice.chance(50) {
            true => self.rarely(write),
            false => write(self),
        }
    }

    /// Reads or writes a register that is chosen while running.
    fn reach_registers(&mut self) {
        let first = Value::new(format!("#r{FIRST_POINTED_REGISTER}"), Class::WIDE);
        let offset = self.value_of(Class::int(0, 2), 1);
        let pointer = self.binary("ADD", first, offset, Class::WIDE);
        let words = self.dice.pick_where(&self.data.arrays, |array| {
            array.class.is_int() && array.class.within(Class::WORD)
        });
        match words.map(|array| self.address_in(&array)).filter(|address| !address.is_checked()) {
            Some(address) => {
                emit!(self, "LOAD regpointed='{pointer}' {}", address.load_attributes())
            }
            None => {
                let (value, cell) = (self.value_of(Class::WORD, 1), self.data.private_cells(1));
                emit!(self, "STORE to='{cell}' from='{value}'");
                emit!(self, "LOAD regpointed='{pointer}' index='{cell}'");
            }
        }
    }

    fn copy_between_registers_and_cells(&mut self, array: &Array) {
        let first = FIRST_POINTED_REGISTER;
        let (cell, value) =
            (self.slice(array, &Value::new("#1", Class::int(1, 1))), self.value_of(array.class, 1));
        let variable =
            self.dice.pick_where(&self.data.variables, |variable| variable.class == array.class);
        match variable {
            Some(variable) => emit!(self, "COPY to='{variable}, {cell}' from='{cell}, {value}'"),
            None => emit!(
                self,
                "COPY to='r{first}-r254, r255, {cell}' from='r255, r{first}-r254, {value}'"
            ),
        }
    }
}
