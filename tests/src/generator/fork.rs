//! Forks, joins and segments.

use super::Generator;
use super::data::{Array, CONSTANT_CELLS};
use super::loops::Span;
use super::value::Class;

/// What a fork counts for, in instructions.
const FORK_COST: i128 = 400;

impl Generator {
    pub(super) fn can_fork(&self) -> bool {
        self.allowance() >= FORK_COST
    }

    /// All the cells that statements expect to find.
    pub(super) fn clone_attribute(&mut self) -> String {
        self.cost += FORK_COST * self.scope.repeats;
        let arrays: Vec<String> = self.data.arrays.iter().map(Array::cells).collect();
        format!(" clone='m0-m{}, {}'", CONSTANT_CELLS.end - 1, arrays.join(", "))
    }

    pub(super) fn fork_statement(&mut self) {
        if self.can_fork() {
            self.fork_around(|this| this.block(1, 3));
        }
    }

    /// Has a child do `work` on its copy of the arrays, while the parent goes on with its own.
    pub(super) fn fork_around(&mut self, work: impl FnOnce(&mut Self)) {
        self.scoped(|this| {
            // No jump may leave the child's code, or skip the join.
            this.scope.exits = None;
            this.scope.results = None;
            if this.dice.chance(30) {
                return this.fork_for_array(work);
            }
            let accumulators = this.data.accumulators();
            let (first, second) = (this.dice.pick(&accumulators), this.dice.pick(&accumulators));
            let child = this.child(|this| {
                work(this);
                emit!(this, "RETURN from='{first}, {second}'");
            });
            let (cell, clone) = (this.data.private_cells(4), this.clone_attribute());
            let results = match this.dice.chance(70) {
                true => format!("to='#m{cell}[#2]'"),
                false => format!("to='#m{cell}[#3]' count='m{}'", cell + 3),
            };
            emit!(this, "FORK name='{child}' {results}{clone}");
            this.block(0, 2);
            match this.dice.chance(50) {
                true => emit!(this, "JOIN"),
                false => emit!(this, "JOIN to='m{cell}'"),
            }
            for (class, cell) in [first.class, second.class].into_iter().zip(cell..) {
                let result = this.load(&format!("index='{cell}'"), class);
                this.fold_in(&result);
            }
        });
    }

    /// The child's copy of one array, or of a slice of it, replaces the parent's.
    fn fork_for_array(&mut self, work: impl FnOnce(&mut Self)) {
        let array = self.dice.pick(&self.data.arrays);
        let (start, end) = (array.base, array.base + array.capacity() - 1);
        let first = self.dice.between(start, start + array.length / 2);
        let slice = format!("m{first}-m{}", self.dice.between(first, end));
        let cells = self.dice.pick(&[array.cells(), slice]);
        let child = self.child(|this| {
            work(this);
            emit!(this, "RETURN from='{cells}'");
        });
        emit!(self, "FORK name='{child}' to='{cells}'{}", self.clone_attribute());
        emit!(self, "JOIN to='{cells}'");
    }

    /// A child's loop feeds one of the parent's through segments. It must run only once, since a
    /// segment's name cannot be used again.
    pub(super) fn pipeline(&mut self) {
        let span = Span::from_zero(self.dice.between(1, 400));
        let (key, class) =
            (self.label("key"), self.dice.pick(&[Class::WIDE, Class::DOUBLE, Class::EITHER]));
        let producer = self.child(|this| {
            this.plain_loop(span, |this, at| {
                this.block(0, 2);
                let value = this.value_of(class, 2);
                emit!(this, "PUT key='{key}' at='{at}' from='{value}'");
            });
            emit!(this, "QUIT");
        });
        emit!(self, "FORK name='{producer}'{}", self.clone_attribute());
        self.plain_loop(span, |this, at| {
            let taken = this.temporary(class).kept();
            emit!(this, "TAKE key='{key}' at='{at}' to='{taken}'");
            this.fold_in(&taken);
            this.scope.locals.push(taken);
            this.block(0, 2);
        });
        emit!(self, "JOIN");
    }

    /// Writes a child's or a routine's code in place, with a jump over it, and gives its label.
    pub(super) fn child(&mut self, write: impl FnOnce(&mut Self)) -> String {
        let (child, parent) = (self.label("child"), self.label("parent"));
        emit!(self, "JMP to='{parent}'");
        emit!(self, "LABEL name='{child}'");
        self.scoped(|this| {
            this.scope.in_fork = true;
            write(this);
        });
        emit!(self, "LABEL name='{parent}'");
        child
    }
}
