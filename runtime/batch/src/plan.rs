//! A loop as the optimiser hands it over. A *lane* is one iteration of a batch.

use smallvec::SmallVec;
use xvm_bytecode::{Bank, BinaryOp, Tag, UnaryOp};
use xvm_memory::cache::Aspect;

pub(crate) const MAX_LANES: usize = 1024;

/// A loop's body as operations on whole batches of iterations.
#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub affines: Vec<AffineOp>,
    pub limits: Vec<Limit>,
    pub steps: Vec<Step>,
    /// In the order of the loop's body.
    pub stores: Vec<Store>,
    pub hazards: Vec<Hazard>,
    /// The next value of each of the first inputs, which are what the loop carries.
    pub carried: Vec<Carried>,
    pub vectors: usize,
    /// The first batch's size. It is small where the loop may end at any moment, and then grows.
    pub first_lanes: usize,
    /// Whether the scalar loop is machine code, which is about twice as fast as threaded code.
    pub scalar_is_machine_code: bool,
}

/// A position in [`Plan::affines`].
pub type AffineId = usize;
pub type VectorId = usize;

/// A value that changes by the same amount from lane to lane, and so costs nothing per lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AffineOp {
    Const(u64),
    Input(usize),
    Induction {
        input: usize,
        step: AffineId,
    },
    /// A sum, a difference, or a product with an invariant.
    Linear {
        op: BinaryOp,
        a: AffineId,
        b: AffineId,
    },
}

/// A value in every lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Operand {
    /// An invariant, except as an address, in a [`VectorOp::Ramp`] and in [`Carried::Last`].
    Affine(AffineId),
    Vector(VectorId),
}

/// The two comparisons that all others are made of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Relation {
    Less,
    Equal,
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

/// Cuts the batch at the first lane where the comparison is not as `expected`.
#[derive(Clone, Copy, Debug)]
pub struct Limit {
    pub relation: Relation,
    pub a: AffineId,
    pub b: AffineId,
    pub expected: bool,
}

/// One operation of a plan, which makes a vector.
#[derive(Clone, Debug)]
pub struct Step {
    pub op: VectorOp,
    pub args: SmallVec<[Operand; 4]>,
    /// Lanes where this is 0 do not run the step in the source, so their faults do not count.
    pub mask: Option<Operand>,
    pub result: VectorId,
}

/// What a [`Step`] does in each lane.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum VectorOp {
    /// Writes an affine value out for every lane.
    Ramp,
    Binary(Bank, BinaryOp),
    Unary(Bank, UnaryOp),
    ToDouble,
    Truncate,
    /// The second argument's bits as a double: an int's where the first is 0.
    NumberToDouble,
    /// The argument as it is, for a step that takes it as the other type.
    Bits,
    /// 1 or 0, as masks are.
    Test(Bank, Relation),
    /// The second argument where the first is not 0, or else the third.
    Select,
    /// `access` numbers it for [`Hazard`]s.
    Load {
        reading: Reading,
        access: usize,
    },
    /// Cuts the batch at the first lane where the comparison is not this. It takes no mask.
    Require(Bank, Relation, bool),
    /// The second argument one lane later, with the first one's first lane in front.
    Shift,
    /// The first argument, combined with the second's lanes before this one.
    Scan(Bank, BinaryOp),
    /// As `Scan`, for the ints `min(max(value + second, third), fourth)`, which are vectors.
    ClampScan,
}

/// What a load takes from its cell.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Reading {
    /// The bits of a value with this tag.
    Value(Tag),
    Aspect(Aspect),
}

/// One store of the loop's body, which a batch makes after all its steps.
#[derive(Clone, Copy, Debug)]
pub struct Store {
    pub tag: Tag,
    pub address: Operand,
    pub value: Operand,
    pub mask: Option<Operand>,
    pub access: usize,
}

/// A store and another access that must keep their order where they meet.
#[derive(Clone, Copy, Debug)]
pub struct Hazard {
    pub store: usize,
    pub other: usize,
    pub kind: HazardKind,
}

/// What the other access of a [`Hazard`] is, and where it stands relative to the store.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HazardKind {
    EarlierLoad,
    LaterLoad,
    LaterStore,
}

/// How a batch works out a value that the loop carries to its next iteration.
#[derive(Clone, Debug)]
pub enum Carried {
    /// The value in the last lane.
    Last(Operand),
    /// The input combined with every term of every lane, in order. A checked sum must have room
    /// for all of `addends`, which are the terms before any were masked out.
    Fold { bank: Bank, op: BinaryOp, terms: Vec<Operand>, addends: Vec<Operand> },
}

impl Plan {
    /// About how many scalar iterations cost as much as setting up one batch. Part of that cost is
    /// fixed, and weighs more on a short body.
    pub fn break_even(&self) -> usize {
        (32 + 64 / (self.steps.len() + self.stores.len() + 1))
            << u8::from(self.scalar_is_machine_code)
    }

    /// About how many scalar iterations cost as much as finding so many extents and pages, beyond
    /// those that any batch needs. Lanes that keep moving from one to another take one each.
    pub fn cost_of_lookups(&self, lookups: usize) -> usize {
        const OPERATIONS_PER_LOOKUP: usize = 12;
        let operations = self.steps.len() + self.stores.len() + 1;
        (lookups.saturating_sub(2 * operations) * OPERATIONS_PER_LOOKUP / operations)
            << u8::from(self.scalar_is_machine_code)
    }

    /// The most iterations in one batch: few enough for its data to stay in the first cache.
    pub fn most_lanes(&self) -> usize {
        match self.vectors + self.stores.len() {
            0..=1 => MAX_LANES,
            2..=5 => MAX_LANES / 2,
            _ => MAX_LANES / 4,
        }
    }

    /// Renumbers the vectors, of which each step has had its own, so that dead ones are used again.
    pub fn reuse_vectors(&mut self) {
        let mut last_read: Vec<usize> = (0..self.steps.len()).collect();
        self.for_each_read(|reader, vector| last_read[*vector] = last_read[*vector].max(reader));
        let mut busy_until: Vec<usize> = Vec::new();
        for (position, step) in self.steps.iter_mut().enumerate() {
            // A step computes into a spare vector, so its result may replace one of its arguments.
            step.result =
                busy_until.iter().position(|&until| until <= position).unwrap_or_else(|| {
                    busy_until.push(0);
                    busy_until.len() - 1
                });
            busy_until[step.result] = last_read[position];
        }
        self.vectors = busy_until.len();
        let renumbered: Vec<VectorId> = self.steps.iter().map(|step| step.result).collect();
        self.for_each_read(|_, vector| *vector = renumbered[*vector]);
    }

    fn for_each_read(&mut self, mut visit: impl FnMut(usize, &mut VectorId)) {
        let end = self.steps.len();
        let mut read = |reader, operand: &mut Operand| {
            if let Operand::Vector(vector) = operand {
                visit(reader, vector);
            }
        };
        for (position, step) in self.steps.iter_mut().enumerate() {
            step.args.iter_mut().chain(&mut step.mask).for_each(|operand| read(position, operand));
        }
        for store in &mut self.stores {
            let operands =
                [&mut store.address, &mut store.value].into_iter().chain(&mut store.mask);
            operands.for_each(|operand| read(end, operand));
        }
        for carried in &mut self.carried {
            match carried {
                Carried::Last(operand) => read(end, operand),
                Carried::Fold { terms, addends, .. } => {
                    terms.iter_mut().chain(addends).for_each(|operand| read(end, operand));
                }
            }
        }
    }
}
