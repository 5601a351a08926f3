//! Long loops whose iterations are nearly independent, and hold loops of their own.

use super::Generator;
use super::data::Array;
use super::ints::Arithmetic;
use super::loops::Span;
use super::trap::Trap;
use super::value::{Class, Value};

/// The cells that each iteration has to itself.
const OWN_CELLS: i128 = 6;

/// What one iteration works on.
struct Iteration {
    /// The registers that its inner loops carry.
    state: Vec<Value>,
    /// An array, the first of its cells there, and how far apart those are.
    cells: Option<(Array, Value, i128)>,
    draws: bool,
    trap: Option<Trap>,
}

impl Generator {
    pub(super) fn sweep(&mut self, trap: Option<Trap>) {
        let trips = self.dice.pick(&[40, 70, 130, 300]).min(self.room());
        let body = |this: &mut Self| {
            (this.scope.in_lanes, this.scope.avoids_stores) = (true, this.dice.chance(85));
            let index = this.scope.counters.last().map(|counter| counter.value.clone());
            let mut iteration = this
                .start_iteration(index.filter(|it| it.class.within(Class::int(0, trips))), trips);
            iteration.trap = trap;
            for _ in 0..this.dice.pick(&[1, 1, 1, 2]) {
                this.removable(|this| this.scoped(|this| this.inner_work(&iteration, 2)));
            }
            this.scope.avoids_stores = this.dice.chance(40);
            this.block(0, 2);
            iteration
                .state
                .iter()
                .for_each(|value| this.removable(|this| this.scoped(|this| this.fold_in(value))));
        };
        match self.dice.chance(50) {
            true => self.plain_loop(Span::from_zero(trips), |this, _| body(this)),
            false => self.counted_loop(Span::from_zero(trips), body),
        }
    }

    fn start_iteration(&mut self, index: Option<Value>, trips: i128) -> Iteration {
        let draws = self.dice.chance(20);
        if draws && self.dice.chance(60) {
            let seed = self.value_of(Class::WORD, 1);
            emit!(self, "SEED value='{seed}'");
        }
        self.block(0, 1);
        let state = Vec::from_iter((0..self.dice.between(1, 3)).map(|_| {
            let class = self.dice.pick(&[
                Class::BYTE,
                Class::WORD,
                Class::WIDE,
                Class::DOUBLE,
                Class::DOUBLE,
            ]);
            let start = self.value_of(class, 1);
            Value { class, ..self.owned(start).kept() }
        }));
        self.scope.locals.extend(state.iter().cloned());
        let array =
            self.dice.pick_where(&self.data.arrays, |array| array.length > (trips + 1) * OWN_CELLS);
        let cells = array.zip(index).filter(|_| self.dice.chance(45)).map(|(array, index)| {
            // A scratch array, a row, a column, or rows that overlap.
            let (stride, apart) = self.dice.pick(&[
                (0, 1),
                (0, 1),
                (OWN_CELLS, 1),
                (1, trips + 1),
                (OWN_CELLS - 1, 1),
            ]);
            (array, self.times(index, stride).kept(), apart)
        });
        let iteration = Iteration { state, cells, draws, trap: None };
        if iteration.cells.is_some() && self.dice.chance(70) {
            self.plain_loop(Span::from_zero(OWN_CELLS), |this, at| this.store_own(&iteration, at));
        }
        iteration
    }

    /// A loop, perhaps under a condition, with up to so many levels.
    fn inner_work(&mut self, iteration: &Iteration, levels: u32) {
        let skip = self.label("idle");
        if self.dice.chance(25) {
            self.maybe_jump(&skip);
        }
        // Shorter loops with a fixed count are unrolled.
        let trips = match levels > 1 && self.dice.chance(25) {
            true => self.dice.between(17, 20),
            false => self.dice.between(1, OWN_CELLS * i128::from(levels)),
        };
        match self.dice.weighted(&[4, 3, 3]) {
            0 => self
                .plain_loop(Span::from_zero(trips), |this, _| this.inner_body(iteration, levels)),
            1 => {
                self.counted_loop(Span::from_zero(trips), |this| this.inner_body(iteration, levels))
            }
            _ => self.uneven_loop(trips, |this| this.inner_body(iteration, levels)),
        }
        emit!(self, "LABEL name='{skip}'");
    }

    /// A loop whose length grows or shrinks with the loop around it, or depends on the data.
    fn uneven_loop(&mut self, most: i128, body: impl FnOnce(&mut Self)) {
        let (top, done) = (self.label("uneven"), self.label("over"));
        let outer = self.scope.counters.last().map(|counter| counter.value.clone());
        let end = match outer
            .filter(|it| it.class.within(Class::int(0, 1000)) && self.dice.chance(60))
        {
            Some(outer) => {
                let (share, class) = (self.int(outer.class.high / most + 1), Class::int(0, most));
                let rising = self.binary("DIV", outer, share, class);
                let most = self.int(most);
                if self.dice.chance(50) { rising } else { self.binary("SUB", most, rising, class) }
            }
            None => self.steering_value(Class::int(0, most)),
        };
        let (end, at) = (self.owned(end).kept(), self.temporary(Class::int(0, most)).kept());
        emit!(self, "MOVE target='{at}' source='#0'");
        emit!(self, "LABEL name='{top}'");
        self.compare(&at, &end);
        emit!(self, "JNLT to='{done}'");
        self.scope.repeats *= most;
        self.scope.locals.push(at.clone());
        self.scoped(body);
        emit!(self, "ADD first='{at}' second='#1'");
        emit!(self, "JMP to='{top}'");
        emit!(self, "LABEL name='{done}'");
    }

    fn inner_body(&mut self, iteration: &Iteration, levels: u32) {
        if let Some(trap) = iteration.trap.filter(|_| self.dice.chance(70)) {
            self.removable(|this| this.scoped(|this| this.spring(trap)));
        }
        for _ in 0..self.dice.between(1, 4) {
            self.removable(|this| this.scoped(|this| this.inner_statement(iteration, levels)));
        }
    }

    fn inner_statement(&mut self, iteration: &Iteration, levels: u32) {
        let (own, skip) = (self.dice.pick(&iteration.state), self.label("kept"));
        if self.dice.chance(25) {
            self.maybe_jump(&skip);
        }
        let [has_cells, draws] = [iteration.cells.is_some(), iteration.draws].map(u32::from);
        let change = match self.dice.weighted(&[
            8,
            6 * has_cells,
            6 * has_cells,
            6 * draws,
            3,
            2,
            3,
            1,
            3 * (levels - 1),
        ]) {
            0 => Some(self.value_of(own.class, 2)),
            1 => {
                let (array, _, apart) =
                    iteration.cells.as_ref().expect("it has been chosen for that");
                let at = self.own_position();
                // Now and then it reads the first iteration's cells, or the ones beside the last one's.
                let offset = match self.dice.weighted(&[8, 1, 1]) {
                    0 => self.own_offset(iteration, at),
                    side => {
                        let distance = self.times(at, *apart);
                        self.plus(distance, (apart - 1) * (side as i128 - 1)).kept()
                    }
                };
                Some(
                    self.load(
                        &format!("pointer='{}' offset='{offset}'", array.pointer),
                        array.class,
                    ),
                )
            }
            2 => {
                let at = self.own_position();
                self.store_own(iteration, at);
                None
            }
            3 => Some(self.drawn()),
            4 => {
                let term = self.value_of(Class::WORD, 1);
                let (totals, name) =
                    self.dice.pick(&[(&self.data.int_sums, "ADD"), (&self.data.int_folds, "MAX")]);
                emit!(self, "{name} first='{}' second='{term}'", self.dice.pick(totals));
                None
            }
            5 => {
                if let Some(exits) = self.scope.exits.clone() {
                    self.maybe_jump(&exits.done);
                }
                None
            }
            6 => {
                let other = self
                    .dice
                    .pick_where(&iteration.state, |it| it.class == own.class)
                    .expect("it is like itself");
                let saved = self.owned(own.clone());
                emit!(self, "MOVE target='{own}' source='{other}'");
                emit!(self, "MOVE target='{other}' source='{saved}'");
                None
            }
            7 => {
                self.block(1, 1);
                None
            }
            _ => {
                self.inner_work(iteration, levels - 1);
                None
            }
        };
        match change {
            Some(change) if change.class.kind == own.class.kind => {
                let operation =
                    self.dice.pick(&[Arithmetic::Add, Arithmetic::Sub, Arithmetic::Mul]);
                let next = self.arithmetic(operation, own.clone(), change);
                let next = self.fit(next, own.class);
                let next = self.damped(next);
                emit!(self, "MOVE target='{own}' source='{next}'");
            }
            Some(change) if change.class.is_int() => self.fold_in(&change),
            _ => {}
        }
        emit!(self, "LABEL name='{skip}'");
    }

    fn own_position(&mut self) -> Value {
        let class = Class::int(0, OWN_CELLS - 1);
        let counter = self
            .dice
            .pick_where(&self.scope.locals, |it| it.class.is_int() && it.class.within(class));
        counter.filter(|_| self.dice.chance(75)).unwrap_or_else(|| self.value_of(class, 0))
    }

    fn own_offset(&mut self, iteration: &Iteration, at: Value) -> Value {
        let (_, first, apart) = iteration.cells.clone().expect("the iteration has cells");
        let distance = self.times(at, apart);
        self.arithmetic(Arithmetic::Add, first, distance).kept()
    }

    fn store_own(&mut self, iteration: &Iteration, at: Value) {
        let (array, ..) = iteration.cells.as_ref().expect("the iteration has cells");
        let (offset, value) = (self.own_offset(iteration, at), self.value_of(array.class, 1));
        emit!(self, "STORE topointed='{}' offset='{offset}' from='{value}'", array.pointer);
    }
}
