//! A batch's steps as a graph of values, before they have an order and registers.

use super::nest::{Level, TOP};
use crate::induction::Stride;
use crate::ir::{BlockId, NodeId};
use index_vec::{IndexVec, define_index_type, index_vec};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
use xvm_batch::{Access, Condition, Op};
use xvm_bytecode::{Bank, BinaryOp, Pc, Tag};

define_index_type! { pub struct ValueId = u32; }

/// The constant 1, which as a mask is every lane.
pub const EVERY_LANE: ValueId = ValueId::from_raw_unchecked(0);

pub struct Graph {
    pub defs: IndexVec<ValueId, Def>,
    /// By level. That of [`TOP`] has only a body.
    pub loops: Vec<InnerLoop>,
    /// One for each parameter of the batched loop.
    pub carried: Vec<Carried>,
    /// What the batch takes after those.
    pub invariants: Vec<NodeId>,
    /// The loads and stores, in the order of the source.
    pub accesses: Vec<ValueId>,
    /// The steps that run one lane at a time, in groups.
    pub serial: Vec<Vec<ValueId>>,
    constants: FxHashMap<u64, ValueId>,
}

/// What makes a value.
#[derive(Clone)]
pub struct Def {
    pub kind: Kind,
    pub args: SmallVec<[ValueId; 4]>,
    pub mask: ValueId,
    pub level: Level,
    /// Whether it must run even if nothing uses it.
    pub is_root: bool,
    /// If it grows evenly from lane to lane.
    pub stride: Option<Stride>,
    /// Whether it is a `Require` of a test between such values.
    pub is_limit: bool,
    /// A step of the batched loop that must come before it.
    pub after: Option<ValueId>,
    pub pc: Option<Pc>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Const(u64),
    Input(usize),
    Step(Op),
    /// Its argument in the loop around this one. A second is its value in the next iteration.
    Import,
    /// Its second argument as it was when a lane left the loop that its first enters. With no second,
    /// it is the mask of an exit.
    Output,
    /// As [`xvm_batch::Store`], with the arguments of [`Op::Store`].
    Deferred {
        tag: Tag,
        access: Access,
        update: Option<BinaryOp>,
    },
    /// Nothing uses it any more.
    Removed,
}

#[derive(Default)]
pub struct InnerLoop {
    pub enter: Option<ValueId>,
    pub imports: Vec<ValueId>,
    /// In the order of the source.
    pub body: Vec<ValueId>,
    pub exits: Vec<InnerExit>,
}

pub struct InnerExit {
    pub target: BlockId,
    pub mask: Option<ValueId>,
    pub outputs: Vec<ValueId>,
}

/// As [`xvm_batch::Carried`].
pub enum Carried {
    Last { value: ValueId, mask: ValueId },
    Fold { bank: Bank, op: BinaryOp, terms: Vec<ValueId> },
}

impl Carried {
    pub fn values(&self) -> SmallVec<[ValueId; 2]> {
        match self {
            &Carried::Last { value, mask } => smallvec![value, mask],
            Carried::Fold { terms, .. } => terms[..].into(),
        }
    }
}

impl Def {
    pub fn new(kind: Kind, args: &[ValueId], level: Level) -> Def {
        let (is_root, is_limit, stride, after, pc) = (false, false, None, None, None);
        Def {
            kind,
            args: args.into(),
            mask: EVERY_LANE,
            level,
            is_root,
            stride,
            is_limit,
            after,
            pc,
        }
    }

    pub fn invariant(kind: Kind, args: &[ValueId]) -> Def {
        Def { stride: Some(Stride::NONE), ..Def::new(kind, args, TOP) }
    }

    pub fn op(&self) -> Option<Op> {
        if let Kind::Step(op) = self.kind { Some(op) } else { None }
    }

    /// Whether it has a register that all loops can read.
    pub fn is_global(&self) -> bool {
        matches!(self.kind, Kind::Const(_) | Kind::Input(_))
    }

    pub fn operands(&self) -> impl Iterator<Item = ValueId> {
        self.args.iter().copied().chain([self.mask])
    }
}

impl std::ops::Index<ValueId> for Graph {
    type Output = Def;

    fn index(&self, value: ValueId) -> &Def {
        &self.defs[value]
    }
}

impl Graph {
    pub fn new(levels: usize) -> Graph {
        let mut graph = Graph {
            defs: IndexVec::new(),
            loops: std::iter::repeat_with(InnerLoop::default).take(levels).collect(),
            carried: Vec::new(),
            invariants: Vec::new(),
            accesses: Vec::new(),
            serial: Vec::new(),
            constants: FxHashMap::default(),
        };
        graph.constant(1);
        graph
    }

    pub fn constant(&mut self, bits: u64) -> ValueId {
        let def = || Def::invariant(Kind::Const(bits), &[]);
        *self.constants.entry(bits).or_insert_with(|| self.defs.push(def()))
    }

    pub fn known(&self, value: ValueId) -> Option<u64> {
        if let Kind::Const(bits) = self[value].kind { Some(bits) } else { None }
    }

    /// Adds a step at the end of its loop's body.
    pub fn push(&mut self, def: Def) -> ValueId {
        self.loops[def.level].body.push(self.defs.next_idx());
        self.defs.push(def)
    }

    /// A step with no effect, or a value that is known to be the same.
    pub fn step(&mut self, level: Level, op: Op, args: &[ValueId], mask: ValueId) -> ValueId {
        let known = |position: usize| args.get(position).map_or(Some(0), |&arg| self.known(arg));
        let constant =
            known(0).zip(known(1)).zip(known(2)).and_then(|((a, b), c)| op.evaluate(a, b, c));
        match (op, known(0)) {
            _ if self.known(mask) == Some(0) => self.constant(0),
            (Op::Where(condition), Some(bits)) if (bits != 0) == condition.truth => mask,
            _ if let Some(bits) = constant => self.constant(bits),
            (Op::Where(Condition { truth: true, .. }), _) if mask == EVERY_LANE => args[0],
            (Op::Select, Some(choice)) => args[if choice != 0 { 1 } else { 2 }],
            (Op::Select, _) if args[1] == args[2] => args[1],
            (Op::Select, _)
                if self[args[0]].op() == Some(Op::Where(Condition::is(false)))
                    && self[args[0]].mask == EVERY_LANE =>
            {
                self.step(level, op, &[self[args[0]].args[0], args[2], args[1]], mask)
            }
            _ => self.push(Def { mask, ..Def::new(Kind::Step(op), args, level) }),
        }
    }

    /// A step of the batched loop, in every lane.
    pub fn top(&mut self, op: Op, args: &[ValueId]) -> ValueId {
        self.step(TOP, op, args, EVERY_LANE)
    }

    /// Makes every use of `old` a use of `new`.
    pub fn replace(&mut self, old: ValueId, new: ValueId) {
        let swap = |value: &mut ValueId| *value = if *value == old { new } else { *value };
        for def in &mut self.defs {
            def.args.iter_mut().chain([&mut def.mask]).for_each(swap);
        }
        for carried in &mut self.carried {
            match carried {
                Carried::Last { value, mask } => [value, mask].into_iter().for_each(swap),
                Carried::Fold { terms, .. } => terms.iter_mut().for_each(swap),
            }
        }
        self.remove(old);
    }

    /// Nothing may use it.
    pub fn remove(&mut self, value: ValueId) {
        let def = &mut self.defs[value];
        *def = Def { after: def.after, ..Def::new(Kind::Removed, &[], def.level) };
    }

    /// What must have run before a step of the batched loop.
    pub fn needs(&self, value: ValueId) -> SmallVec<[ValueId; 6]> {
        let def = &self[value];
        match def.kind {
            Kind::Output => smallvec![def.args[0]],
            Kind::Step(Op::Enter(index)) => {
                let imports = self.loops[usize::from(index) + 1].imports.iter();
                imports.map(|&it| self[it].args[0]).chain([def.mask]).chain(def.after).collect()
            }
            _ => def.operands().chain(def.after).collect(),
        }
    }

    /// Which values the roots and the carried values depend on.
    pub fn live(&self) -> IndexVec<ValueId, bool> {
        let mut is_live = index_vec![false; self.defs.len()];
        let roots = self.defs.indices().filter(|&value| self[value].is_root);
        let mut pending =
            Vec::from_iter(roots.chain(self.carried.iter().flat_map(Carried::values)));
        while let Some(value) = pending.pop() {
            if !std::mem::replace(&mut is_live[value], true) {
                pending.extend(self[value].operands());
            }
        }
        is_live
    }

    /// How often each value is used by those that are live.
    pub fn use_counts(&self) -> IndexVec<ValueId, u32> {
        let (is_live, mut counts) = (self.live(), index_vec![0; self.defs.len()]);
        let used = self.defs.iter().zip(&is_live).filter(|it| *it.1).flat_map(|it| it.0.operands());
        used.chain(self.carried.iter().flat_map(Carried::values)).for_each(|it| counts[it] += 1);
        counts
    }
}
