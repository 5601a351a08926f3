//! Loops in which each iteration builds on the one before, as in dynamic programming.

use super::Generator;
use super::loops::Span;
use super::value::{Class, Kind, Value};

impl Generator {
    /// Fills a row from its earlier cells, which come by way of the disk or stay in a register.
    pub(super) fn recurrence_loop(&mut self) {
        let kind = self.dice.pick(&[Kind::Int, Kind::Int, Kind::Double]);
        let array = self.dice.pick_where(&self.data.arrays, |array| array.class.kind == kind);
        let array = array.expect("the first arrays hold ints and doubles");
        let distance = self.dice.pick(&[1, 1, 1, 1, 2, 70]).min(array.length - 1);
        let trips = self.room().min(array.length - distance);
        let (row, class) = (&array.pointer, array.class);
        let carried = self.load(&format!("pointer='{row}'"), class).kept();
        let stays_in_register = self.dice.chance(30);
        self.plain_loop(Span::from_zero(trips), |this, at| {
            if !stays_in_register {
                emit!(this, "LOAD register='{carried}' pointer='{row}' offset='{at}'");
            }
            let ahead = this.plus(at.kept(), distance).kept();
            let cell = format!("pointer='{row}' offset='{ahead}'");
            for _ in 0..this.dice.between(1, 3) {
                let above = this.load(&cell, class).kept();
                this.removable(|this| this.scoped(|this| this.update(&carried, above)));
            }
            if class != Class::WIDE && class.is_int() {
                let (low, high) = (this.int(class.low), this.int(class.high));
                emit!(this, "MAX first='{carried}' second='{low}'");
                emit!(this, "MIN first='{carried}' second='{high}'");
            }
            emit!(this, "STORE topointed='{row}' offset='{ahead}' from='{carried}'");
        });
    }

    fn update(&mut self, carried: &Value, above: Value) {
        match self.dice.weighted(&[3, 3, 4]) {
            0 if !carried.class.is_int() => {
                emit!(
                    self,
                    "{} first='{carried}' second='{above}'",
                    self.dice.pick(&["ADD", "SUB"])
                )
            }
            0 => {
                let (step, wrap) =
                    (self.value_of(Class::SMALL, 0), carried.class.magnitude() > 1 << 62);
                emit!(self, "ADD first='{carried}' second='{step}' wrap='{wrap}'");
            }
            1 => emit!(
                self,
                "{} first='{carried}' second='{above}'",
                self.dice.pick(&["MIN", "MAX"])
            ),
            _ => {
                let keep = self.label("kept");
                if self.dice.chance(50) {
                    self.maybe_jump(&keep);
                } else {
                    self.compare(carried, &above);
                    emit!(self, "{} to='{keep}'", self.dice.pick(&["JLT", "JNLT", "JGR", "JNGR"]));
                }
                emit!(self, "MOVE target='{carried}' source='{above}'");
                emit!(self, "LABEL name='{keep}'");
            }
        }
    }
}
