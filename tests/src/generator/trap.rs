//! Faults that strike late, when a loop has long been running in its optimised form.

use super::Generator;
use super::data::{CELL_LIMIT, EMPTY_CELL};
use super::dice::Dice;
use super::value::{Class, MAX, MIN, Value};

#[derive(Clone, Copy, PartialEq)]
pub enum Trap {
    /// A few cells of the arrays are empty, reserved or of the wrong type.
    BadCells,
    /// An operand drifts out of what its instruction accepts.
    Arithmetic,
    /// A sum starts so near the largest int that it does not get to the end.
    FullSum,
    /// An address drifts off the cells that exist or hold something.
    Address,
    /// A path that had never been taken spoils a register, or fails outright.
    ColdPath,
    EndlessRecursion,
}

impl Trap {
    pub fn plan(dice: &mut Dice) -> Option<Trap> {
        // A million calls take as long as a hundred other programs.
        match dice.between(0, 299) {
            0..32 => Some(Trap::BadCells),
            32..60 => Some(Trap::Arithmetic),
            60..68 => Some(Trap::FullSum),
            68..84 => Some(Trap::Address),
            84..109 => Some(Trap::ColdPath),
            109 => Some(Trap::EndlessRecursion),
            _ => None,
        }
    }
}

impl Generator {
    pub(super) fn trapped_nest(&mut self, trap: Trap) {
        self.scoped(|this| {
            let (fuse, length) =
                (this.style.register("fuse"), this.scope.most_repeats.min(2400) / 2);
            emit!(this, "MOVE target='{fuse}' source='#{}'", this.dice.between(length / 2, length));
            match trap {
                Trap::BadCells => this.spoil_cells(),
                Trap::FullSum => {
                    let headroom = this.dice.between(length * 10, length * 100);
                    emit!(this, "MOVE target='{fuse}' source='#{}'", MAX - headroom);
                }
                _ => {}
            }
            match this.dice.chance(10) {
                true => this.fork_around(|this| this.hot_nest(Some(trap))),
                false => this.hot_nest(Some(trap)),
            }
        });
    }

    fn spoil_cells(&mut self) {
        let way = self.dice.between(0, 5);
        let idler = self.child(|this| emit!(this, "RETURN from='#1'"));
        for array in self.data.arrays.clone().into_iter().filter(|array| array.length > 600) {
            let cell = array.base + self.dice.between(100, 600);
            self.removable(|this| match way {
                0 | 1 => emit!(this, "COPY to='m{cell}' from='m{EMPTY_CELL}'"),
                2 | 3 => emit!(this, "FORK name='{idler}' to='m{cell}'"),
                4 => emit!(this, "STORE to='{cell}' from='{}'", this.data.text),
                _ => emit!(this, "STORE to='{cell}' from='#{}.5'", array.class.low.max(0)),
            });
        }
    }

    /// The part of the trap that is in the hot loop.
    pub(super) fn spring(&mut self, trap: Trap) {
        match trap {
            Trap::Arithmetic => {
                let result = self.failing_arithmetic();
                // An unused result must fail all the same.
                if self.dice.chance(70) {
                    self.fold_in(&result);
                }
            }
            Trap::FullSum => {
                // With terms of both signs, a partial sum may overflow although the total fits.
                let class = self.dice.pick(&[Class::BYTE, Class::int(-800, 1000)]);
                let term = self.value_of(class, 1);
                emit!(self, "ADD first='{}' second='{term}'", self.style.register("fuse"));
            }
            Trap::Address => self.failing_access(),
            Trap::ColdPath => {
                let (left, zero, skip) = (self.time_left(), self.int(0), self.label("warm"));
                self.compare(&left, &zero);
                emit!(self, "JGR to='{skip}'");
                self.cold_fault();
                emit!(self, "LABEL name='{skip}'");
            }
            Trap::BadCells | Trap::EndlessRecursion => {}
        }
    }

    /// An int that falls to zero at the moment for the fault.
    fn time_left(&mut self) -> Value {
        if !self.scope.counters.is_empty() && self.dice.chance(70) {
            return self.countdown();
        }
        let fuse = self.style.register("fuse");
        emit!(self, "SUB first='{fuse}' second='#1'");
        Value::new(fuse, Class::WORD)
    }

    fn failing_arithmetic(&mut self) -> Value {
        let left = self.time_left();
        let with = |this: &mut Self, name, int, value| {
            let int = this.int(int);
            this.binary(name, int, value, Class::WIDE)
        };
        match self.dice.between(-1, 9) {
            -1 => {
                let capped = with(self, "MIN", 200, left);
                let (position, to) =
                    (with(self, "SUB", 128, capped), self.dice.pick(&["int8", "uint8"]));
                let position =
                    if to == "int8" { position } else { with(self, "SUB", 127, position) };
                self.convert(position, to, Class::WIDE)
            }
            0 => {
                let nearly_largest = with(self, "SUB", MAX, left);
                with(self, "ADD", 1, nearly_largest)
            }
            1 => {
                let nearly_root = with(self, "SUB", 3_037_000_500, left).kept();
                self.binary("MUL", nearly_root.clone(), nearly_root, Class::WIDE)
            }
            2 => {
                let (name, nearly_least) =
                    (self.dice.pick(&["NEG", "ABS"]), with(self, "ADD", MIN, left));
                self.unary(name, nearly_least, Class::WIDE)
            }
            3 => {
                let nearly_minus_one = with(self, "SUB", -1, left);
                with(self, "DIV", MIN, nearly_minus_one)
            }
            4 => {
                let numerator = self.dice.pick(&[0.0, 1.0]);
                let numerator = self.double(numerator);
                let left = self.convert(left, "double", Class::DOUBLE);
                let ratio = self.binary("DIV", numerator, left, Class::DOUBLE);
                self.convert(ratio, "int", Class::WIDE)
            }
            5..=7 => {
                let (name, dividend) = (
                    self.dice.pick(&["DIV", "MOD", "FLOORDIV", "FLOORMOD", "DIVU", "MODU"]),
                    self.int_expression(1),
                );
                self.binary(name, dividend, left, Class::WIDE)
            }
            way => {
                let capped = with(self, "MIN", 40, left);
                let count = with(self, "ADD", -1, capped);
                let name = if way == 8 { "ELEV" } else { self.dice.pick(&["SHL", "SHR", "SAR"]) };
                with(self, name, 2, count)
            }
        }
    }

    fn failing_access(&mut self) {
        let (left, array) = (self.time_left(), self.dice.pick(&self.data.arrays));
        let cap = self.int(array.capacity());
        let left = self.binary("MIN", left, cap, Class::WORD);
        if self.dice.chance(30) {
            let (cells, last) = (format!("{}[#{}]", array.pointer, array.length), array.length - 1);
            let cap = self.int(array.length);
            let left = self.binary("MIN", left, cap, Class::WORD);
            let (inside, last) = (self.plus(left, -1), self.int(last));
            let at = match self.dice.chance(50) {
                true => inside,
                false => self.binary("SUB", last, inside, Class::WORD),
            };
            let value = self.load(&format!("array='{cells}' at='{at}'"), array.class);
            return self.fold_in(&value);
        }
        // These stay inside the array until they step just off one of its ends.
        let (edge, offset) = match self.dice.chance(50) {
            true => (array.base, self.plus(left, -1)),
            false => (array.base + array.capacity() - 1, {
                let one = self.int(1);
                self.binary("SUB", one, left, Class::WORD)
            }),
        };
        if self.dice.chance(60) {
            let value = self.load(&format!("index='{edge}' offset='{offset}'"), array.class);
            return self.fold_in(&value);
        }
        // This stays on the last cells that there are until it steps past them.
        let (left, cap) = (self.time_left(), self.int(CELL_LIMIT));
        let past = self.binary("SUB", cap, left, Class::WIDE);
        let pointer = self.convert(past, "index", Class::WIDE);
        emit!(self, "STORE topointed='{pointer}' from='#1'");
    }

    fn cold_fault(&mut self) {
        let (variable, array) =
            (self.dice.pick(&self.data.variables), self.dice.pick(&self.data.arrays));
        match self.dice.between(0, 10) {
            0 => emit!(
                self,
                "FAIL message='late' from='{variable}, {}'",
                self.dice.pick(&self.data.int_sums)
            ),
            1 => emit!(self, "JMP to='end'"),
            2 => emit!(self, "TAKE key='never' to='{variable}'"),
            3 => {
                emit!(self, "PUT key='twice' from='{variable}'");
                emit!(self, "PUT key='twice' from='{variable}'");
            }
            4 => {
                let child = self.child(|this| emit!(this, "OUTPUT name='result' from='#1'"));
                emit!(self, "CALL name='{child}'");
            }
            5 => {
                let routine = self.child(|this| emit!(this, "RETURN from='#1, #2'"));
                emit!(self, "LOCALCALL name='{routine}' to='{variable}'");
            }
            6 => emit!(self, "COPY to='{}' from='m{EMPTY_CELL}'", array.pointer),
            7 => emit!(self, "MOVE target='{}' source='#7'", array.pointer),
            way => {
                let spoiled =
                    if way == 8 { format!("m{EMPTY_CELL}") } else { self.data.text.clone() };
                for register in [self.data.variables.clone(), self.data.accumulators()].concat() {
                    self.removable(|this| emit!(this, "COPY to='{register}' from='{spoiled}'"));
                }
            }
        }
    }

    /// A whole program that shows exactly how deep its calls got before the limit stopped them.
    pub(super) fn endless_recursion(&mut self) {
        let depth = self.style.register("depth");
        let parameter = if self.dice.chance(50) { "<PARAM from='#1'/>" } else { "" };
        emit!(self, "LABEL name='main'");
        emit!(self, "MOVE target='{depth}' source='#0'");
        emit!(self, "LABEL name='down'");
        emit!(self, "ADD first='{depth}' second='#1'");
        emit!(self, "CMP first='{depth}' second='#{}'", self.dice.between(999_990, 1_000_000));
        emit!(self, "JLT to='quiet'");
        emit!(self, "SHOW register='{depth}'");
        emit!(self, "LABEL name='quiet'");
        self.element(&format!("LOCALCALL name='down' to='{depth}'"), parameter);
        emit!(self, "RETURN from='{depth}'");
    }
}
