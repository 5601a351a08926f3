//! A loop as the optimiser hands it over: a program for registers that hold a value in every lane.

use crate::Formula;
use xvm_bytecode::{Bank, BinaryOp, Tag, UnaryOp, arith};
use xvm_memory::cache::Aspect;

pub const MAX_LANES: usize = 4096;

/// What one batch's registers may take, and again what its lanes may have stored in private.
pub const MAX_BYTES: usize = 1 << 20;

/// The most that a lane may add to a checked sum at any point of its iteration.
pub const MAX_PARTIAL_SUM: i64 = (1 << 62) / MAX_LANES as i64;

pub type Register = u16;

/// Holds 1, which as a mask is every lane.
pub const EVERY_LANE: Register = 0;
/// Holds each lane's number.
pub const LANE: Register = 1;
/// The result of a step that has none.
pub const NOTHING: Register = 2;
/// For a step's own use.
pub const SCRATCH: Register = 3;
/// The inputs follow, and then the constants. No step writes to those.
pub const FIRST_INPUT: Register = 4;

/// A loop's body as operations on whole batches of iterations.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub inputs: usize,
    pub constants: Vec<u64>,
    pub registers: usize,
    pub steps: Vec<Step>,
    pub loops: Vec<Loop>,
    pub formulas: Vec<Formula>,
    /// Made after all steps, in this order.
    pub stores: Vec<Store>,
    /// The accesses of the steps that are [`Op::Store`]s.
    pub private_stores: Vec<Access>,
    pub accesses: usize,
    pub hazards: Vec<Hazard>,
    /// The next value of each of the first inputs, which are what the loop carries.
    pub carried: Vec<Carried>,
    pub draws: bool,
    /// How many lanes keep its busiest loop within the first cache.
    pub lanes_in_cache: usize,
}

/// The number of a load or store in its plan.
pub type Access = u16;

/// One operation of a plan.
#[derive(Clone, Copy, Debug)]
pub struct Step {
    pub op: Op,
    /// Those that it does not take are [`NOTHING`].
    pub args: [Register; 4],
    /// Lanes where this is 0 do not run the step in the source, so their faults do not count.
    pub mask: Register,
    pub result: Register,
}

/// What a [`Step`] does in each lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Op {
    /// The first argument, plus the second for each lane before this one. Both are invariants.
    Counter,
    Binary(Bank, BinaryOp),
    /// On doubles: the second operation, on the first one's result and the third argument. With the
    /// flag, that argument comes first.
    Fused(BinaryOp, BinaryOp, bool),
    Unary(Bank, UnaryOp),
    ToDouble,
    Truncate,
    Copy,
    /// 1 or 0, as masks are.
    Test(Bank, Relation),
    /// The lanes of the step's mask where the condition holds.
    Where(Condition),
    /// The second argument where the first is not 0, or else the third.
    Select,
    /// Cuts the batch at the first lane where the condition does not hold.
    Require(Condition),
    /// Cuts the batch at the first lane where the argument is beyond [`MAX_PARTIAL_SUM`].
    RequireSmall,
    /// The address is the first argument plus the second, which is an invariant.
    Load(Reading, Access),
    /// As `Load`, with the value third. Only its own lane sees it until the batch ends.
    Store(Tag, Access),
    /// A `RANDOM` below the argument.
    Draw(Bank),
    Seed,
    /// The second argument one lane later, with the invariant first one in front.
    Shift,
    /// The first argument, combined with the second's lanes before this one.
    Scan(Bank, BinaryOp),
    /// As `Scan`, for `min(max(value + second, third), fourth)`.
    ClampScan(Bank),
    /// The first argument and what a linear congruential generator makes of it, one after another.
    /// The others are what it makes of 0 and of 1, and its modulus, which is 0 for 2⁶⁴.
    Congruence,
    /// So many steps follow that depend on each other through their `Shift`s, which come first.
    /// They run one lane at a time.
    Serial(u16),
    /// The steps of one of [`Plan::formulas`] follow, which it may do in their place.
    Formula(u16),
    /// Starts one of [`Plan::loops`].
    Enter(u16),
    /// The lanes where the condition holds leave the innermost loop, by one of its exits.
    Leave(u16, Condition),
    /// Ends the innermost loop's body.
    Repeat,
}

/// That a step's argument has some truth, or that comparing its two arguments has.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Condition {
    pub comparison: Option<(Bank, Relation)>,
    pub truth: bool,
}

/// The two comparisons that all others are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Less,
    Equal,
}

/// What a load takes from its cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// The bits of a value with this tag.
    Value(Tag),
    Aspect(Aspect),
}

/// A loop inside the batched one. It has registers of its own, which hold only the lanes that are
/// still in it, in any order.
#[derive(Clone, Debug, Default)]
pub struct Loop {
    /// Its steps, from the one after its `Enter` to its `Repeat`.
    pub steps: std::ops::Range<usize>,
    pub imports: Vec<Move>,
    /// Holds each lane's position in the registers around the loop.
    pub origin: Register,
    /// As [`LANE`].
    pub lane: Register,
    /// Its registers that are live as it starts.
    pub live: Vec<Register>,
    pub exits: Vec<Exit>,
    /// What hands the next iteration its values.
    pub nexts: Vec<Move>,
    /// The expected cycles of one iteration, without its inner loops.
    pub cost: Cost,
}

/// Cycles, as a fixed part and one for each lane.
#[derive(Clone, Copy, Debug, Default)]
pub struct Cost {
    pub fixed: f32,
    pub per_lane: f32,
}

/// One way out of a [`Loop`].
#[derive(Clone, Debug, Default)]
pub struct Exit {
    /// Gets the lanes that have taken it, unless it is the only one.
    pub mask: Option<Register>,
    pub outputs: Vec<Move>,
    /// The loop's registers that the lanes which stay still need.
    pub live: Vec<Register>,
}

#[derive(Clone, Copy, Debug)]
pub struct Move {
    pub from: Register,
    pub to: Register,
    /// Whether `from` may be left with anything.
    pub is_last_use: bool,
}

/// A store that no lane reads back.
#[derive(Clone, Copy, Debug)]
pub struct Store {
    pub tag: Tag,
    /// The address is their sum.
    pub index: Register,
    pub base: Register,
    pub value: Register,
    pub mask: Register,
    pub access: Access,
    /// If present, the cell gets its old value combined with `value`, as a histogram's does.
    pub update: Option<BinaryOp>,
}

/// Two accesses that must not reach the same cell, `first` in one lane and `second` in a later one.
#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub first: Access,
    pub second: Access,
    pub kind: HazardKind,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HazardKind {
    LaterLanes,
    /// Nor may they meet in one lane.
    SameLaneToo,
    /// Both are private stores, which keep their order where all lanes have the same cells.
    PrivateStores,
}

/// How a batch works out a value that the loop carries to its next iteration.
#[derive(Clone, Debug)]
pub enum Carried {
    /// The value in the last lane of the mask, or with no such lane the input.
    Last { value: Register, mask: Register },
    /// The input combined with every term of every lane, in order. An `Add` of ints is checked.
    Fold { bank: Bank, op: BinaryOp, terms: Vec<Register> },
}

impl Condition {
    pub const fn is(truth: bool) -> Condition {
        Condition { comparison: None, truth }
    }
}

impl Relation {
    #[inline(always)]
    pub fn holds<T: PartialOrd>(self, a: T, b: T) -> bool {
        match self {
            Relation::Less => a < b,
            Relation::Equal => a == b,
        }
    }
}

impl Op {
    /// Whether a lane's result depends on its own arguments alone.
    pub fn is_elementwise(self) -> bool {
        use Op::*;
        matches!(self, Binary(..) | Unary(..) | ToDouble | Truncate | Copy | Test(..) | Select)
            || matches!(self, Where(Condition { comparison: None, .. }))
    }

    /// The result of an elementwise operation in one lane, unless it fails.
    #[inline(always)]
    pub fn evaluate(self, a: u64, b: u64, c: u64) -> Option<u64> {
        let double = f64::from_bits;
        Some(match self {
            Op::Binary(Bank::Int, op) => op.on_ints(a as i64, b as i64).ok()? as u64,
            Op::Binary(Bank::Double, op) => op.on_doubles(double(a), double(b)).to_bits(),
            Op::Unary(Bank::Int, op) => op.on_int(a as i64).ok()? as u64,
            Op::Unary(Bank::Double, op) => op.on_double(double(a)).to_bits(),
            Op::ToDouble => (a as i64 as f64).to_bits(),
            Op::Truncate => arith::truncate(double(a)).ok()? as u64,
            Op::Copy => a,
            Op::Test(Bank::Int, relation) => relation.holds(a as i64, b as i64).into(),
            Op::Test(Bank::Double, relation) => relation.holds(double(a), double(b)).into(),
            Op::Where(Condition { comparison: None, truth }) => ((a != 0) == truth).into(),
            Op::Select => std::hint::select_unpredictable(a != 0, b, c),
            _ => return None,
        })
    }
}

impl Cost {
    pub fn of(self, lanes: usize) -> f32 {
        self.fixed + self.per_lane * lanes as f32
    }
}

impl Plan {
    pub fn most_lanes(&self) -> usize {
        1 << (MAX_BYTES / (self.registers * size_of::<u64>())).clamp(64, MAX_LANES).ilog2()
    }

    pub fn bytes(&self) -> usize {
        let of_exit = |it: &Exit| size_of_val(&*it.live) + size_of_val(&*it.outputs);
        let exits = self.loops.iter().flat_map(|of| &of.exits).map(of_exit);
        let parts = exits.chain(self.formulas.iter().map(Formula::bytes));
        size_of_val(&*self.steps) + size_of_val(&*self.hazards) + parts.sum::<usize>()
    }
}
