//! Blocks, and the statements that assign, store and accumulate.

use super::Generator;
use super::address::Address;
use super::data::SCRATCH_CELL;
use super::ints::Arithmetic;
use super::value::{Class, Kind, Value};

const DEEPEST_BLOCK: usize = 5;

/// A statement's weight in a loop in lanes, its weight elsewhere, whether it holds blocks, and its writer.
type Statement = (u32, u32, bool, fn(&mut Generator));

/// So many of the first statements store anywhere.
const STORING: usize = 4;

const STATEMENTS: [Statement; 21] = [
    (20, 14, false, Generator::store),
    (5, 5, false, Generator::update_cell),
    (4, 3, false, Generator::store_in_blank),
    (3, 2, false, Generator::store_either_way),
    (14, 10, false, Generator::accumulate),
    (3, 1, false, Generator::tally),
    (3, 1, false, Generator::step_generator),
    (2, 1, false, Generator::use_drawn),
    (4, 2, false, Generator::track_best),
    (9, 12, true, Generator::if_statement),
    (3, 3, false, Generator::early_exit),
    (1, 1, false, Generator::guarded_division),
    (1, 16, false, Generator::assign),
    (0, 2, false, Generator::rotate_variables),
    (0, 2, false, Generator::change_type),
    (0, 3, false, Generator::move_pointer),
    (0, 4, true, Generator::inner_loop),
    (0, 2, true, Generator::uncounted_loop),
    (1, 6, false, Generator::call_statement),
    (0, 6, false, Generator::bulk_statement),
    (0, 1, true, Generator::fork_statement),
];

impl Generator {
    /// Between `fewest` and `most` statements, which may share some locals.
    pub(super) fn block(&mut self, fewest: i128, most: i128) {
        self.scoped(|this| {
            this.scope.depth += 1;
            for _ in 0..this.dice.between(fewest, most) {
                if this.dice.chance(20) {
                    this.removable(Self::define_local);
                }
                this.removable(|this| this.scoped(Self::statement));
            }
        });
    }

    fn statement(&mut self) {
        let mut weights =
            STATEMENTS.map(|(in_lanes, elsewhere, nests, _)| match self.scope.in_lanes {
                _ if nests && self.scope.depth >= DEEPEST_BLOCK => 0,
                true => in_lanes,
                false => elsewhere,
            });
        weights[..if self.scope.avoids_stores { STORING } else { 0 }].fill(0);
        let (.., write) = STATEMENTS[self.dice.weighted(&weights)];
        write(self);
    }

    fn expression_depth(&mut self) -> u32 {
        self.dice.pick(&[0, 1, 1, 2, 2, 3])
    }

    fn define_local(&mut self) {
        let (class, depth) =
            (self.dice.pick(&[Class::WIDE, Class::DOUBLE]), self.expression_depth());
        let value = self.value_of(class, depth);
        let local = self.owned(value).kept();
        self.scope.locals.push(local);
    }

    fn store(&mut self) {
        let (address, depth) = (self.any_address(), self.expression_depth());
        if address.class.kind == Kind::Double && self.dice.chance(10) {
            let int = self.int_expression(depth);
            return emit!(self, "STORE {} from='{int}' type='double'", address.store_attributes());
        }
        let value = self.value_of(address.class, depth);
        let value = if depth > 1 { self.damped(value) } else { value };
        emit!(self, "STORE {} from='{value}'", address.store_attributes());
    }

    /// An `if` whose sides all store to one cell.
    fn store_either_way(&mut self) {
        let (address, done) = (self.any_address(), self.label("stored"));
        for sides_left in (0..self.dice.between(2, 3)).rev() {
            let other = self.label("otherwise");
            if sides_left > 0 {
                self.maybe_jump(&other);
            }
            self.scoped(|this| {
                let value = this.value_of(address.class, 1);
                emit!(this, "STORE {} from='{value}'", address.store_attributes());
            });
            emit!(self, "JMP to='{done}'");
            emit!(self, "LABEL name='{other}'");
        }
        emit!(self, "LABEL name='{done}'");
    }

    /// A store that may make a page, fill an empty cell or change a cell's type.
    fn store_in_blank(&mut self) {
        let Some(blank) = self.data.blank.clone() else { return self.store() };
        // The other arrays' cursors must not be used for it.
        self.scope.cursors.clear();
        let address = self.address_in(&blank);
        let (to, class) = (
            address.store_attributes(),
            self.dice.pick(&[Class::WIDE, Class::DOUBLE, Class::EITHER]),
        );
        if self.dice.chance(15) {
            let other = self.dice.pick(&[&self.data.link, &self.data.text, &blank.pointer.operand]);
            return emit!(self, "STORE {to} from='{other}'");
        }
        let value = self.value_of(class, 2);
        emit!(self, "STORE {to} from='{value}'");
        if self.dice.chance(25) {
            let again = self.load(&address.load_attributes(), class);
            self.fold_in(&again);
        }
    }

    /// Adds to a cell, or swaps it with another.
    fn update_cell(&mut self) {
        let array = self.dice.pick(&self.data.arrays);
        let address = self.address_in(&array);
        let read = |this: &mut Self, at: &Address| this.load(&at.load_attributes(), at.class);
        let old = read(self, &address);
        let new = if self.dice.chance(25) {
            let other = self.address_in(&array);
            let new = read(self, &other);
            emit!(self, "STORE {} from='{old}'", other.store_attributes());
            new
        } else {
            let change = self.value_of(address.class, 1);
            let sum = self.arithmetic(Arithmetic::Add, old, change);
            self.fit(sum, address.class)
        };
        emit!(self, "STORE {} from='{new}'", address.store_attributes());
    }

    /// Changes a cell that the data choose, as a histogram does.
    fn tally(&mut self) {
        let array = self.dice.pick(&self.data.arrays);
        let bins = self.dice.pick(&[1, 4, 256]).min(array.length);
        let (bin, term) =
            (self.value_of(Class::int(0, bins - 1), 1).kept(), self.value_of(array.class, 1));
        let names: &[&str] = match array.class {
            Class::WIDE => &["ADD wrap='true'", "XOR"],
            Class::DOUBLE => &["ADD", "SUB"],
            _ => &["MIN", "MAX"],
        };
        let old = self.load(&format!("pointer='{}' offset='{bin}'", array.pointer), array.class);
        emit!(self, "{} first='{old}' second='{term}'", self.dice.pick(names));
        emit!(self, "STORE topointed='{}' offset='{bin}' from='{old}'", array.pointer);
    }

    /// A linear congruential generator, or a hash of the same form.
    fn step_generator(&mut self) {
        let class = self.dice.pick(&[Class::WORD, Class::WORD, Class::WIDE]);
        let state = self
            .dice
            .pick_where(&self.data.variables, |it| it.class == class)
            .expect("there is one");
        let factor = self.dice.pick(&[31, 48271, 1_103_515_245]);
        let term = if self.dice.chance(70) {
            self.dice.pick(&["#0", "#12345"]).into()
        } else {
            self.value_of(Class::SMALL, 1).operand
        };
        let wrap = class == Class::WIDE;
        emit!(self, "MUL first='{state}' second='#{factor}' wrap='{wrap}'");
        emit!(self, "ADD first='{state}' second='{term}' wrap='{wrap}'");
        if !wrap {
            let (name, by) = self.dice.pick(&[
                ("MOD", 2_147_483_647_u32),
                ("MOD", 1 << 31),
                ("FLOORMOD", 1009),
                ("AND", 0xFFFF),
            ]);
            emit!(self, "{name} first='{state}' second='#{by}'");
        }
    }

    pub(super) fn drawn(&mut self) -> Value {
        let (class, attributes) = self
            .dice
            .pick(&[(Class::BYTE, "type='int' mul='#256'"), (Class::DOUBLE, "type='double'")]);
        let drawn = self.temporary(class);
        emit!(self, "RANDOM to='{drawn}' {attributes}");
        drawn
    }

    fn use_drawn(&mut self) {
        let drawn = self.drawn();
        self.fold_in(&drawn);
    }

    fn accumulate(&mut self) {
        let depth = self.expression_depth();
        let (accumulators, class, names): (_, _, &[&str]) = match self.dice.weighted(&[3, 2, 4]) {
            0 => (&self.data.int_sums, Class::int(-(1 << 36), 1 << 36), &["ADD", "ADD", "SUB"]),
            1 => (
                &self.data.int_folds,
                Class::WIDE,
                &["MIN", "MAX", "XOR", "OR", "AND", "ADD wrap='true'", "MUL wrap='true'"],
            ),
            _ => (
                &self.data.double_folds,
                Class::DOUBLE,
                &["ADD", "ADD", "ADD", "SUB", "MIN", "MAX"],
            ),
        };
        let (target, name) = (self.dice.pick(accumulators), self.dice.pick(names));
        let value = self.value_of(class, depth);
        match self.dice.chance(85) {
            true => emit!(self, "{name} first='{target}' second='{value}'"),
            false => emit!(self, "{name} target='{target}' first='{value}' second='{target}'"),
        }
    }

    /// A least or greatest value kept by comparing, perhaps with where it was found.
    fn track_best(&mut self) {
        let folds =
            if self.dice.chance(50) { &self.data.int_folds } else { &self.data.double_folds };
        let (best, skip) = (self.dice.pick(folds), self.label("worse"));
        let value = self.value_of(best.class, 1);
        self.compare(&value, &best);
        emit!(
            self,
            "{} to='{skip}'",
            self.dice.pick(&["JGR", "JNGR", "JLT", "JNLT", "JLE", "JGE"])
        );
        emit!(self, "MOVE target='{best}' source='{value}'");
        if let Some(counter) = self.scope.counters.last().cloned().filter(|_| self.dice.chance(50))
        {
            emit!(
                self,
                "MOVE target='{}' source='{}'",
                self.dice.pick(&self.data.int_folds),
                counter.value
            );
        }
        emit!(self, "LABEL name='{skip}'");
    }

    /// Half of the time the new value depends on the old, which chains the iterations together.
    fn assign(&mut self) {
        let (variable, depth) = (self.dice.pick(&self.data.variables), self.expression_depth());
        let mut value = self.value_of(variable.class, depth);
        if self.dice.chance(50) {
            let operation = self.dice.pick(&[Arithmetic::Add, Arithmetic::Sub, Arithmetic::Mul]);
            let next = self.arithmetic(operation, variable.clone(), value);
            value = self.fit(next, variable.class);
        }
        let value = self.damped(value);
        emit!(self, "MOVE target='{variable}' source='{value}'");
    }

    /// Passes values round a ring of variables, which becomes a parallel move.
    fn rotate_variables(&mut self) {
        let class = self.dice.pick(&[Class::WORD, Class::DOUBLE]);
        let mut ring: Vec<Value> = self.data.variables.clone();
        ring.retain(|variable| variable.class == class);
        ring.truncate(self.dice.pick(&[2, 3, 5]));
        let saved = self.owned(ring[0].clone());
        ring.push(saved);
        for pair in ring.windows(2) {
            emit!(self, "MOVE target='{}' source='{}'", pair[0], pair[1]);
        }
    }

    /// Changes the type of the variable that may hold either, once a loop has settled on one.
    fn change_type(&mut self) {
        let variable = self.dice.pick_where(&self.data.variables, |v| v.class == Class::EITHER);
        let variable = variable.expect("one variable changes its type");
        self.rarely(|this| {
            let class = this.dice.pick(&[Class::WORD, Class::DOUBLE]);
            let value = this.value_of(class, 0);
            emit!(this, "MOVE target='{variable}' source='{value}'");
        });
        let step = self.value_of(Class::SMALL, 0);
        let sum = self.arithmetic(Arithmetic::Add, variable.clone(), step);
        let sum = self.fit(sum, variable.class);
        emit!(self, "MOVE target='{variable}' source='{sum}'");
    }

    /// Follows the link, changes the string, or aims an array's pointer at other cells like its own.
    fn move_pointer(&mut self) {
        match self.dice.weighted(&[4, 2, 1]) {
            0 => {
                let array = self.dice.pick(&self.data.arrays);
                let alike = self.dice.pick_where(&self.data.arrays, |other| {
                    other.class == array.class && other.length >= array.length
                });
                let other = alike.expect("an array is like itself");
                let shift = self.value_of(Class::int(0, other.capacity() - array.length), 0);
                emit!(
                    self,
                    "ADD target='{}' first='#m{}' second='{shift}'",
                    array.pointer,
                    other.base
                );
            }
            1 => emit!(self, "LOAD register='{0}' pointer='{0}'", self.data.link),
            _ => self.assign_text(),
        }
    }

    pub(super) fn assign_text(&mut self) {
        let text = self.scoped(Self::some_text);
        emit!(self, "MOVE target='{}' source='{text}'", self.data.text);
    }

    pub(super) fn some_text(&mut self) -> Value {
        let text = self.dice.pick(&["yes", "no"]);
        self.element(&format!("STORE to='{SCRATCH_CELL}' type='string'"), text);
        self.load(&format!("index='{SCRATCH_CELL}'"), Class::WIDE)
    }
}
