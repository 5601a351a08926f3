//! Counted loops, in every shape that programs give them.

use super::Generator;
use super::branch::JUMPS;
use super::data::Array;
use super::trap::Trap;
use super::value::{Class, Value};

/// The values that a counter takes, lowest first.
#[derive(Clone, Copy)]
pub struct Span {
    pub low: i128,
    pub step: i128,
    pub trips: i128,
}

impl Span {
    pub fn from_zero(trips: i128) -> Span {
        Span { low: 0, step: 1, trips }
    }

    pub fn high(self) -> i128 {
        self.low + (self.trips - 1) * self.step
    }

    /// With no trips it still holds the start, since some shapes run their body once regardless.
    fn class(self) -> Class {
        Class::int(self.low.min(self.high()), self.low.max(self.high()))
    }
}

/// The int that counts an open loop.
#[derive(Clone)]
pub struct Counter {
    pub value: Value,
    pub span: Span,
    pub descends: bool,
}

/// A pointer that an open loop moves through an array.
#[derive(Clone)]
pub struct Cursor {
    pub pointer: Value,
    /// Of the cells.
    pub class: Class,
    /// The offsets that stay inside the array.
    pub reach: Class,
}

/// Labels for leaving an iteration, and a loop.
#[derive(Clone)]
pub struct Exits {
    pub next: String,
    pub done: String,
}

/// What a loop counts with.
enum Walk {
    Ints,
    Doubles,
    Cells(Array),
}

#[derive(Clone, Copy, PartialEq)]
enum Shape {
    TestAtTop,
    /// As at the top, and the jump back relies on the flag of that test.
    StaleFlag,
    TestAtBottom,
    GuardAndTestAtBottom,
    JumpToTest,
    /// Sometimes entered in the middle of its body.
    Irreducible,
}

/// How a loop decides to go round again.
struct Test {
    counter: Value,
    limit: Value,
    /// Where the counter lives, if it lives on the disk.
    home: Option<i128>,
    /// Whether the limit is compared with the counter, and not the counter with the limit.
    swapped: bool,
    repeat: &'static str,
    leave: &'static str,
}

impl Generator {
    /// `for counter in span`, with no surprises: the body runs exactly once for each value.
    pub(super) fn plain_loop(&mut self, span: Span, body: impl FnOnce(&mut Self, Value)) {
        self.scoped(|this| {
            let (counter, top) = (this.temporary(span.class()).kept(), this.label("each"));
            emit!(this, "MOVE target='{counter}' source='#{}'", span.low);
            emit!(this, "LABEL name='{top}'");
            this.scope.repeats *= span.trips;
            this.scope.exits = None;
            this.scope.locals.push(counter.clone());
            this.scope.counters.push(Counter { value: counter.clone(), span, descends: false });
            body(this, counter.clone());
            emit!(this, "ADD first='{counter}' second='#{}'", span.step);
            this.compare(&counter, &Value::new(format!("#{}", span.high()), span.class()));
            emit!(this, "JNGR to='{top}'");
        });
    }

    /// A loop over at most the values of `span`, up or down.
    pub(super) fn counted_loop(&mut self, span: Span, body: impl FnOnce(&mut Self)) {
        self.scoped(|this| {
            let (walk, descends) = (this.choose_walk(span), this.dice.chance(25));
            let test = this.start_counter(span, &walk, descends);
            let mut steps = this.start_companions(span.trips);
            let step = this.int(span.step);
            let step = if this.dice.chance(15) { this.owned(step) } else { step };
            let name = if descends { "SUB" } else { "ADD" };
            steps.push(format!("{name} first='{}' second='{step}'", test.counter));
            steps
                .extend(test.home.map(|cell| format!("STORE to='{cell}' from='{}'", test.counter)));

            let counter = test.counter.clone();
            match walk {
                Walk::Ints => {
                    this.scope.counters.push(Counter { value: counter.clone(), span, descends })
                }
                Walk::Doubles => {}
                Walk::Cells(ref array) => this.add_cursor(counter.clone(), array, span.class()),
            }
            if !matches!(walk, Walk::Cells(_)) {
                this.scope.locals.push(counter);
            }
            this.scope.repeats *= span.trips.max(1);
            this.lay_out_loop(&test, &steps, body);
        });
    }

    fn choose_walk(&mut self, span: Span) -> Walk {
        let holds_span = |array: &Array| span.class().within(Class::int(0, array.length - 1));
        match (self.dice.weighted(&[14, 3, 1]), self.dice.pick_where(&self.data.arrays, holds_span))
        {
            (1, Some(array)) => Walk::Cells(array),
            (2, _) if span.class().within(Class::WORD) => Walk::Doubles,
            _ => Walk::Ints,
        }
    }

    fn start_counter(&mut self, span: Span, walk: &Walk, descends: bool) -> Test {
        let (first, last, direction) =
            if descends { (span.high(), span.low, -1) } else { (span.low, span.high(), 1) };
        let computed = if span.trips > 1 { self.dice.weighted(&[8, 1, 1]) } else { 0 };
        let (toward, away) = if descends { ("JGR", "JLT") } else { ("JLT", "JGR") };
        // The counter goes on while it is short of the limit, not past it, or not exactly at it.
        let (beyond, repeat) = match self.dice.weighted(&[6, 3, 2]) {
            1 => (0, self.dice.pick(&[opposite(away), if descends { "JGE" } else { "JLE" }])),
            2 if computed == 0 && span.trips > 0 => (span.step, "JNEQ"),
            _ => (1, toward),
        };
        let start = if computed == 1 { self.steering_value(span.class()) } else { self.int(first) };
        let limit = match computed {
            2 => self.steering_value(span.class()),
            _ => self.int(last + beyond * direction),
        };
        let (start, limit) = (self.lift(start, walk), self.lift(limit, walk).kept());
        let class = if let Walk::Doubles = walk { Class::DOUBLE } else { span.class() };
        let counter = Value { class, ..self.owned(start).kept() };
        let home = self.dice.chance(self.style.original / 8).then(|| self.data.private_cells(1));
        if let Some(cell) = home {
            emit!(self, "STORE to='{cell}' from='{counter}'");
        }
        let swapped = self.dice.chance(40);
        let repeat = if swapped { mirrored(repeat) } else { repeat };
        Test { counter, limit, home, swapped, repeat, leave: opposite(repeat) }
    }

    /// A computed int within `class` that a loop or a recursion can rely on to end.
    pub(super) fn steering_value(&mut self, class: Class) -> Value {
        let outer =
            self.dice.pick_where(&self.scope.counters, |outer| outer.value.class.within(class));
        let value = match outer {
            Some(outer) => outer.value,
            None => self.value_of(class, 1),
        };
        match self.trap {
            // Its ints may have become doubles, even NaN.
            Some(Trap::BadCells) => self.convert(value, "int", class),
            _ => value,
        }
    }

    fn lift(&mut self, int: Value, walk: &Walk) -> Value {
        match walk {
            Walk::Ints => int,
            Walk::Doubles => self.convert(int, "double", Class::DOUBLE),
            Walk::Cells(array) => self.binary("ADD", array.pointer.clone(), int, Class::WIDE),
        }
    }

    /// Starts further pointers and ints that move with the loop, and gives their steps.
    fn start_companions(&mut self, trips: i128) -> Vec<String> {
        let mut steps = Vec::new();
        while self.dice.chance(25) {
            let (array, stride) =
                (self.dice.pick(&self.data.arrays), self.dice.pick(&[1, 1, 1, -1, 2, 5]));
            let distance = (trips - 1).max(0) * i128::abs(stride);
            if distance >= array.length {
                continue;
            }
            let low = self.dice.between(0, 4.min(array.length - 1 - distance));
            let offsets = Class::int(low, low + distance);
            let start = self.int(if stride < 0 { offsets.high } else { low });
            let companion = if self.dice.chance(65) {
                let pointer = self.pointer_into(&array, start).kept();
                self.add_cursor(pointer.clone(), &array, offsets);
                pointer
            } else {
                let int = Value { class: offsets, ..self.owned(start).kept() };
                self.scope.locals.push(int.clone());
                int
            };
            steps.push(format!("ADD first='{companion}' second='#{stride}'"));
        }
        steps
    }

    fn add_cursor(&mut self, pointer: Value, array: &Array, offsets: Class) {
        let reach = Class::int(-offsets.low, array.length - 1 - offsets.high);
        self.scope.cursors.push(Cursor { pointer, class: array.class, reach });
    }

    fn lay_out_loop(&mut self, test: &Test, steps: &[String], body: impl FnOnce(&mut Self)) {
        use Shape::*;
        let shapes =
            [TestAtTop, StaleFlag, TestAtBottom, GuardAndTestAtBottom, JumpToTest, Irreducible];
        let shape = shapes[self.dice.weighted(&[6, 5, 4, 2, 2, 1])];
        let [top, entry, next, done] =
            ["loop", "entry", "next", "done"].map(|stem| self.label(stem));
        match shape {
            GuardAndTestAtBottom => self.test_and_jump(test, test.leave, &done),
            JumpToTest => emit!(self, "JMP to='{entry}'"),
            Irreducible => self.maybe_jump(&entry),
            _ => {}
        }
        emit!(self, "LABEL name='{top}'");
        if let TestAtTop | StaleFlag | Irreducible = shape {
            self.test_and_jump(test, test.leave, &done);
        }
        let compares = self.compares;
        // Now and then, leaving a loop leaves the one around it too.
        let outer = self.scope.exits.take().filter(|_| self.dice.chance(10));
        let leave_to = outer.map_or(done.clone(), |outer| outer.next);
        self.scope.exits = Some(Exits { next: next.clone(), done: leave_to });
        if shape == Irreducible {
            self.block(1, 2);
            emit!(self, "LABEL name='{entry}'");
        }
        body(self);
        emit!(self, "LABEL name='{next}'");
        for step in steps {
            emit!(self, "{step}");
        }
        match shape {
            StaleFlag if compares == self.compares => emit!(self, "{} to='{top}'", test.repeat),
            TestAtTop | StaleFlag | Irreducible => emit!(self, "JMP to='{top}'"),
            TestAtBottom | GuardAndTestAtBottom | JumpToTest => {
                emit!(self, "LABEL name='{entry}'");
                self.test_and_jump(test, test.repeat, &top);
            }
        }
        emit!(self, "LABEL name='{done}'");
    }

    fn test_and_jump(&mut self, test: &Test, jump: &str, label: &str) {
        if let Some(cell) = test.home {
            emit!(self, "LOAD register='{}' index='{cell}'", test.counter);
        }
        match test.swapped {
            true => self.compare(&test.limit, &test.counter),
            false => self.compare(&test.counter, &test.limit),
        }
        emit!(self, "{jump} to='{label}'");
    }
}

/// The jump that is taken exactly when this one is not.
fn opposite(jump: &str) -> &'static str {
    let position = JUMPS.iter().position(|&known| known == jump);
    JUMPS[position.expect("a conditional jump") ^ 1]
}

/// The same test after the operands of `CMP` have changed places.
fn mirrored(jump: &'static str) -> &'static str {
    match jump {
        "JGR" => "JLT",
        "JLT" => "JGR",
        "JNGR" => "JNLT",
        "JNLT" => "JNGR",
        "JLE" => "JGE",
        "JGE" => "JLE",
        symmetric => symmetric,
    }
}
