//! Random programs for comparing engines.
//!
//! Every program ends, whatever its data: no statement writes what steers a loop or a recursion.
//! Most also succeed, because each value carries its type and the bounds of its ints, and is cut to
//! size before it is stored or followed. The rest hold a planned [`trap::Trap`].

/// Appends one element, given as a format string without its angle brackets.
macro_rules! emit {
    ($generator:expr, $($format:tt)+) => {{
        let element = format!($($format)+);
        $generator.element(&element, "")
    }};
}

mod address;
mod branch;
mod bulk;
mod data;
mod dice;
mod doubles;
mod fork;
mod ints;
mod loops;
mod nest;
mod operand;
mod recurrence;
mod routine;
mod source;
mod statement;
mod sweep;
mod trap;
mod value;

pub use source::Source;

use data::Data;
use dice::Dice;
use loops::{Counter, Cursor, Exits};
use operand::Style;
use routine::Routine;
use std::ops::RangeInclusive;
use trap::Trap;
use value::{Class, Value};

/// The program of this seed.
pub fn generate(seed: u64) -> Source {
    with_phases(seed, 2..=6)
}

/// A program with one stretch of hot work, where [`generate`] has several.
pub fn generate_brief(seed: u64) -> Source {
    with_phases(seed, BRIEF)
}

fn with_phases(seed: u64, phases: RangeInclusive<i128>) -> Source {
    let mut dice = Dice::new(seed);
    let mut generator = Generator {
        style: Style::new(&mut dice),
        trap: Trap::plan(&mut dice).filter(|&it| it != Trap::EndlessRecursion || phases != BRIEF),
        dice,
        source: Source::default(),
        data: Data::default(),
        routines: Vec::new(),
        scope: Scope::default(),
        labels: 0,
        compares: 0,
        cost: 0,
    };
    match generator.trap {
        Some(Trap::EndlessRecursion) => generator.endless_recursion(),
        _ => generator.program(phases),
    }
    generator.source.with_header(generator.style.header())
}

const BRIEF: RangeInclusive<i128> = 1..=1;

/// About how many instructions one statement may run, over all its repeats.
const BUDGET: i128 = 60_000;

struct Generator {
    dice: Dice,
    style: Style,
    /// The fault that is still to be placed.
    trap: Option<Trap>,
    source: Source,
    data: Data,
    routines: Vec<Routine>,
    scope: Scope,
    labels: usize,
    /// How many `CMP`s have been written; code that adds none keeps the flag.
    compares: usize,
    /// At most how many instructions the code so far runs.
    cost: i128,
}

/// What holds at the place being written. A block leaves it as it found it.
#[derive(Clone, Default)]
struct Scope {
    /// Registers that keep their value until the block ends.
    locals: Vec<Value>,
    counters: Vec<Counter>,
    cursors: Vec<Cursor>,
    /// How many temporary registers are taken.
    temporaries: usize,
    /// How many blocks are open.
    depth: usize,
    /// How often this place may run, for each run of its routine.
    repeats: i128,
    /// At most how often a loop that starts here may bring that to.
    most_repeats: i128,
    /// Whether to keep iterations independent of each other, so that they can run in batches.
    in_lanes: bool,
    /// Whether to leave out the statements that store, which mostly tie a nest's iterations together.
    avoids_stores: bool,
    in_routine: bool,
    in_fork: bool,
    exits: Option<Exits>,
    /// What a `RETURN` here has to give, where one is allowed.
    results: Option<Vec<Class>>,
}

impl Generator {
    fn program(&mut self, phases: RangeInclusive<i128>) {
        self.scope.repeats = 1;
        self.lay_out_data();
        for _ in 0..self.dice.between(0, 5) {
            self.removable(Self::routine);
        }
        emit!(self, "LABEL name='main'");
        self.fill_data();
        let (fewest, most) = phases.into_inner();
        let phases = self.dice.between(fewest, most);
        let trapped_phase = self.dice.between(fewest, phases);
        for phase in 1..=phases {
            let trap = self.trap.filter(|_| phase == trapped_phase);
            self.removable(|this| this.phase(trap));
            self.show_registers();
            self.show_arrays(if phase == phases { 100 } else { 15 });
        }
        match self.dice.chance(50) {
            true => emit!(self, "QUIT"),
            false => self.return_values(&[Class::WIDE, Class::DOUBLE]),
        }
        emit!(self, "LABEL name='end'");
    }

    /// One stretch of hot work, after a little that runs once.
    fn phase(&mut self, trap: Option<Trap>) {
        self.scope.most_repeats = self.dice.pick(&[600, 2400, 2400, 6000]);
        self.block(0, 2);
        match (trap, self.dice.weighted(&[20, 3, 2, 1])) {
            (Some(trap), _) => self.trapped_nest(trap),
            (None, 0) => self.hot_nest(None),
            (None, 1) => self.call_statement(),
            (None, 2) => self.fork_around(|this| this.hot_nest(None)),
            (None, _) => self.pipeline(),
        }
    }

    /// Writes code whose locals and temporaries end with it.
    fn scoped<T>(&mut self, write: impl FnOnce(&mut Self) -> T) -> T {
        let outer = self.scope.clone();
        let result = write(self);
        self.scope = outer;
        result
    }

    /// Writes code without which the program still ends, so that shrinking may drop it.
    fn removable(&mut self, write: impl FnOnce(&mut Self)) {
        let start = self.source.line_count();
        write(self);
        self.source.mark_removable_from(start);
    }

    fn element(&mut self, tag: &str, children: &str) {
        self.cost += self.scope.repeats;
        self.source.push(self.scope.depth, source::element(tag, children));
    }

    fn label(&mut self, stem: &str) -> String {
        self.labels += 1;
        format!("{stem}{}", self.labels)
    }

    /// How many instructions a statement here may run each time.
    fn allowance(&self) -> i128 {
        let budget = if self.scope.in_routine { BUDGET / 100 } else { BUDGET };
        budget / self.scope.repeats
    }
}
