//! Conditions, and the statements that hang on them.

use super::Generator;
use super::value::{Class, Kind, Value};

/// Each beside its opposite.
pub const JUMPS: [&str; 10] =
    ["JGR", "JNGR", "JLT", "JNLT", "JEQ", "JNEQ", "JLE", "JNLE", "JGE", "JNGE"];

impl Generator {
    pub(super) fn compare(&mut self, first: &Value, second: &Value) {
        self.compares += 1;
        emit!(self, "CMP first='{first}' second='{second}'");
    }

    /// Jumps to `label` some of the time.
    pub(super) fn maybe_jump(&mut self, label: &str) {
        self.scoped(|this| {
            if this.scope.in_lanes || this.dice.chance(92) {
                this.set_flag();
            }
            let jumps = this.dice.pick(&[1, 1, 1, 1, 1, 1, 1, 1, 1, 2]);
            for _ in 0..jumps {
                emit!(this, "{} to='{label}'", this.dice.pick(&JUMPS));
            }
        });
    }

    fn set_flag(&mut self) {
        if self.dice.weighted(&[20, 1]) == 1 {
            let (first, second) = (self.int_expression(1), self.leaf(Kind::Int));
            self.compares += 1;
            return emit!(self, "CMPU first='{first}' second='{second}'");
        }
        let (first, second) = match self.dice.weighted(&[8, 6, 4, 3, 1, 1]) {
            0 => (self.int_expression(1), self.leaf(Kind::Int)),
            1 => (self.double_expression(1), self.any_number(0)),
            2 => (self.value_of(Class::int(0, 3), 0), self.constant_of(Class::int(0, 3))),
            3 if !self.scope.counters.is_empty() => (self.countdown(), self.int(0)),
            4 if !self.scope.in_lanes => {
                (Value::new(&self.data.text, Class::WIDE), self.some_text())
            }
            _ => (
                self.dice.pick(&self.data.arrays).pointer,
                self.dice.pick(&self.data.arrays).pointer,
            ),
        };
        self.compare(&first, &second);
        // The flag has to outlive its operands, and whatever a routine compares.
        match self.dice.weighted(&[20, 2, 1]) {
            1 if first.disposable => emit!(self, "MOVE target='{first}' source='{second}'"),
            2 => drop(self.call_for(Kind::Int)),
            _ => {}
        }
    }

    /// Jumps to `label` on all but a few runs.
    pub(super) fn nearly_always_jump(&mut self, label: &str) {
        self.scoped(|this| {
            let (first, second, jump) = match this.dice.weighted(&[3, 3, 1]) {
                1 if !this.scope.counters.is_empty() => {
                    (this.countdown(), this.int(0), this.dice.pick(&["JNEQ", "JGR"]))
                }
                2 => (this.leaf(Kind::Double), this.double(1.497), "JNGR"),
                _ => (this.value_of(Class::int(0, 511), 1), this.int(77), "JNEQ"),
            };
            this.compare(&first, &second);
            emit!(this, "{jump} to='{label}'");
        });
    }

    /// Runs what `write` writes only now and then.
    pub(super) fn rarely(&mut self, write: impl FnOnce(&mut Self)) {
        let skip = self.label("usual");
        self.nearly_always_jump(&skip);
        self.scoped(write);
        emit!(self, "LABEL name='{skip}'");
    }

    pub(super) fn if_statement(&mut self) {
        let (otherwise, end) = (self.label("else"), self.label("endif"));
        for _ in 0..self.dice.pick(&[1, 1, 1, 2]) {
            self.maybe_jump(&otherwise);
        }
        self.block(1, 2);
        if self.dice.chance(40) {
            // A conditional jump here shares the second arm between both paths.
            match self.dice.chance(85) {
                true => emit!(self, "JMP to='{end}'"),
                false => self.maybe_jump(&end),
            }
            emit!(self, "LABEL name='{otherwise}'");
            self.block(1, 2);
        } else {
            emit!(self, "LABEL name='{otherwise}'");
        }
        emit!(self, "LABEL name='{end}'");
    }

    /// `value`, or on some runs another of its kind.
    pub(super) fn select(&mut self, value: Value, depth: u32) -> Value {
        let (result, skip) = (self.owned(value), self.label("keep"));
        self.maybe_jump(&skip);
        let other = match result.class.kind {
            Kind::Double => self.double_expression(depth - 1),
            _ => self.int_expression(depth - 1),
        };
        emit!(self, "MOVE target='{result}' source='{other}'");
        emit!(self, "LABEL name='{skip}'");
        let (low, high) =
            (result.class.low.min(other.class.low), result.class.high.max(other.class.high));
        Value { class: Class { low, high, ..result.class }, ..result }
    }

    /// A division that only the test before it keeps from failing.
    pub(super) fn guarded_division(&mut self) {
        let divisor = self.value_of(Class::int(-2, 2), 1).kept();
        let (zero, skip) = (self.int(0), self.label("zero"));
        self.compare(&divisor, &zero);
        emit!(self, "JEQ to='{skip}'");
        let (name, dividend) = (self.dice.pick(&["DIV", "MOD"]), self.value_of(Class::WORD, 0));
        let result = self.binary(name, dividend, divisor, Class::WORD);
        emit!(self, "ADD first='{}' second='{result}'", self.dice.pick(&self.data.int_sums));
        emit!(self, "LABEL name='{skip}'");
    }

    /// Leaves the iteration, the loop or the routine.
    pub(super) fn early_exit(&mut self) {
        match (self.dice.weighted(&[4, 2, 2]), self.scope.exits.clone(), self.scope.results.clone())
        {
            (1, Some(exits), _) => self.maybe_jump(&exits.next),
            (2, _, Some(results)) | (_, None, Some(results)) => {
                self.rarely(|this| this.return_values(&results));
            }
            (_, Some(exits), _) => self.rarely(|this| emit!(this, "JMP to='{}'", exits.done)),
            (_, None, None) => {}
        }
    }
}
