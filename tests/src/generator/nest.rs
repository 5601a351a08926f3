//! Which loops a program runs, and for how long.

use super::Generator;
use super::loops::Span;
use super::trap::Trap;
use super::value::{Class, Kind, MAX, MIN, Value};

/// Fewer than the cells of most arrays.
const MOST_TRIPS: i128 = 2400;

impl Generator {
    /// One to three loops inside each other, which together run often enough to be optimised.
    pub(super) fn hot_nest(&mut self, trap: Option<Trap>) {
        if trap.is_none() && self.dice.chance(15) {
            self.removable(|this| this.scoped(Self::recurrence_loop));
        }
        if trap.is_none() && self.dice.chance(10) {
            let searches = Span::from_zero(self.room().min(60));
            self.removable(|this| this.plain_loop(searches, |this, _| this.scanning_loop()));
        }
        if self.dice.chance(35) {
            return self.sweep(trap);
        }
        let outer_trips = match self.dice.weighted(&[10, 5, 3, 2]) {
            0 => vec![],
            1 => vec![self.dice.between(2, 9)],
            2 => vec![self.dice.between(30, 200)],
            _ => vec![self.dice.between(2, 12), self.dice.between(2, 20)],
        };
        self.nest(&outer_trips, trap);
    }

    fn nest(&mut self, outer_trips: &[i128], trap: Option<Trap>) {
        let Some((&trips, inner_trips)) = outer_trips.split_first() else {
            let room = self.room();
            let trips = match self.dice.chance(25) {
                true => (1 << room.ilog2()) + self.dice.between(-1, 1),
                false => self.dice.between(room / 2, room),
            };
            return self.innermost_loop(trips, trap);
        };
        let span = self.span(trips);
        self.counted_loop(span, |this| {
            this.block(0, 1);
            this.scope.depth += 1;
            this.nest(inner_trips, trap);
            this.scope.depth -= 1;
            this.block(0, 1);
        });
    }

    /// A loop as one statement among others, often a short one.
    pub(super) fn inner_loop(&mut self) {
        let most = self.dice.pick(&[1, 4, 20, 300]).min(self.room());
        let trips = self.dice.between(0, most);
        self.innermost_loop(trips, None);
    }

    fn innermost_loop(&mut self, trips: i128, trap: Option<Trap>) {
        let span = self.span(trips);
        self.counted_loop(span, |this| {
            this.scope.in_lanes = this.dice.chance(55);
            let most = this.dice.pick(&[1, 2, 3, 5]);
            if let Some(trap) = trap {
                this.block(0, 1);
                this.removable(|this| this.scoped(|this| this.spring(trap)));
            }
            this.block(1, most);
        });
    }

    /// The most trips that a loop here may make.
    pub(super) fn room(&self) -> i128 {
        (self.scope.most_repeats / self.scope.repeats).clamp(1, MOST_TRIPS)
    }

    fn span(&mut self, trips: i128) -> Span {
        let step = [1, 2, 3, 16, 1000][self.dice.weighted(&[20, 3, 2, 1, 1])];
        let low = match self.dice.weighted(&[20, 8, 3, 1, 1, 1]) {
            0 => 0,
            1 => self.dice.between(1, 5),
            2 => -self.dice.between(1, trips + 1),
            3 => self.dice.pick(&[1 << 31, 1 << 32, 1 << 53]) - trips / 2,
            // The step that ends the loop lands on the very last int.
            4 => MAX - trips * step,
            _ => MIN + step,
        };
        Span { low, step, trips }
    }

    /// A loop whose length depends on the data.
    pub(super) fn uncounted_loop(&mut self) {
        if self.room() < 16 {
            return;
        }
        match self.dice.weighted(&[2, 3, 1]) {
            0 => self.halving_loop(),
            1 => self.scanning_loop(),
            _ => self.filtering_loop(),
        }
    }

    fn halving_loop(&mut self) {
        let (top, done) = (self.label("halve"), self.label("halved"));
        let class = Class::int(0, 4095);
        let start = self.steering_value(class);
        let rest = Value { class, ..self.owned(start).kept() };
        emit!(self, "LABEL name='{top}'");
        self.scope.repeats *= 12;
        let zero = self.int(0);
        self.compare(&rest, &zero);
        emit!(self, "JNGR to='{done}'");
        self.scope.locals.push(rest.clone());
        self.block(1, 2);
        emit!(self, "{} first='{rest}' second='#2'", self.dice.pick(&["DIV", "SHR", "SAR"]));
        emit!(self, "JMP to='{top}'");
        emit!(self, "LABEL name='{done}'");
    }

    /// Looks for a value, and stops at the latest at a copy of it that was put there beforehand.
    fn scanning_loop(&mut self) {
        let top = self.label("scan");
        let array = self.dice.pick_where(&self.data.arrays, |array| array.class.kind == Kind::Int);
        let array = array.expect("the first array holds ints");
        let last = self.dice.between(0, self.room().min(array.length - 1));
        let wanted = self.value_of(array.class, 0).kept();
        let tests = [
            ("JLT", 0),
            ("JGR", 0),
            ("JNEQ", 0),
            ("JEQ", 1),
            ("JNLT", -1),
            ("JNGR", 1),
            ("JGE", -1),
            ("JLE", 1),
        ];
        let (jump, shift) = self.dice.pick(&tests);
        if jump == "JEQ" {
            emit!(self, "FILL to='{}[#{last}]' value='{wanted}'", array.pointer);
        }
        // The last cell must end the loop, so a test that goes on at equality finds a neighbour there.
        let stop = self.temporary(Class::WIDE).kept();
        emit!(self, "ADD target='{stop}' first='{wanted}' second='#{shift}'");
        emit!(self, "STORE topointed='{}' offset='#{last}' from='{stop}'", array.pointer);
        let at = self.temporary(Class::int(0, last)).kept();
        let steps_first = self.dice.chance(50);
        emit!(self, "MOVE target='{at}' source='#{}'", -i32::from(steps_first));
        emit!(self, "LABEL name='{top}'");
        if steps_first {
            emit!(self, "ADD first='{at}' second='#1'");
        }
        let found = self.load(&format!("pointer='{}' offset='{at}'", array.pointer), array.class);
        if !steps_first {
            emit!(self, "ADD first='{at}' second='#1'");
        }
        self.compare(&found, &wanted);
        emit!(self, "{jump} to='{top}'");
        emit!(self, "STORE topointed='{}' offset='#{last}' from='{wanted}'", array.pointer);
        self.cost += 4 * last * self.scope.repeats;
        emit!(self, "ADD first='{}' second='{at}'", self.dice.pick(&self.data.int_sums));
    }

    /// Packs the values that pass a test, so that its store moves on only in some iterations.
    fn filtering_loop(&mut self) {
        let array = self.dice.pick(&self.data.arrays);
        let trips = self.dice.between(1, self.room().min(array.length));
        let kept = self.temporary(Class::int(0, trips)).kept();
        emit!(self, "MOVE target='{kept}' source='#0'");
        self.counted_loop(Span::from_zero(trips), |this| {
            let skip = this.label("dropped");
            this.maybe_jump(&skip);
            let value = this.value_of(array.class, 1);
            emit!(this, "STORE topointed='{}' offset='{kept}' from='{value}'", array.pointer);
            emit!(this, "ADD first='{kept}' second='#1'");
            emit!(this, "LABEL name='{skip}'");
        });
        emit!(self, "ADD first='{}' second='{kept}'", self.dice.pick(&self.data.int_sums));
    }

    /// An int that is positive at first, and reaches zero late in an open loop, which there must be.
    pub(super) fn countdown(&mut self) -> Value {
        let longest = self.scope.counters.iter().max_by_key(|counter| counter.span.trips);
        let counter = match longest.filter(|counter| counter.span.trips > 250) {
            Some(longest) => longest.clone(),
            None => self.scope.counters[0].clone(),
        };
        let span = counter.span;
        let distance = span.step * self.dice.between(span.trips / 2, (span.trips - 1).max(0));
        let class = Class::int(-span.step * span.trips, span.step * span.trips);
        if counter.descends {
            let point = self.int(span.high() - distance);
            self.binary("SUB", counter.value, point, class)
        } else {
            let point = self.int(span.low + distance);
            self.binary("SUB", point, counter.value, class)
        }
    }
}
