//! The optimiser's SSA form. Blocks take parameters in place of phis, and values carry no tags:
//! those are mostly known when compiling, and kept only in [`State`]s.

mod batches;
mod types;

pub use batches::{BatchSite, CarriedVar, Obstacle, ObstacleKind};
pub use types::{Type, Typed};

use crate::Pass;
use index_vec::{IndexVec, define_index_type, index_vec};
use rustc_hash::FxHashMap;
use smallvec::{SmallVec, smallvec};
pub use xvm_batch::Relation;
use xvm_bytecode::{Bank, BinaryOp, Flag, Pc, Reg, Tag, UnaryOp, Value, arith};
pub use xvm_memory::cache::{Aspect, Route, Routing};

define_index_type! { pub struct NodeId = u32; }
define_index_type! { pub struct BlockId = u32; }
define_index_type! { pub struct StateId = u32; }
define_index_type! { pub struct FunctionId = u32; }
define_index_type! { pub struct VarId = u32; }

/// The SSA of a *region*: a hot loop or routine, with the routines that it calls.
#[derive(Clone, Debug)]
pub struct RegionIr {
    pub vars: IndexVec<VarId, Var>,
    /// What must hold on entry. The variables of which only the type is expected give the root
    /// function's parameters, in this order.
    pub expects: Vec<(VarId, Expect)>,
    /// What the host must heed, if the region has a `CHECKPOINT` or a `MIGRATE`.
    pub heeded: Option<xvm_machine::Heeded>,
    /// The first is the root.
    pub functions: IndexVec<FunctionId, Function>,
    pub callouts: Vec<Callout>,
    pub batches: Vec<BatchSite>,
    /// Why the other loops do not run in batches.
    pub obstacles: Vec<(Pc, Obstacle)>,
    /// Those that have had batches, which did not pay.
    pub given_up: Vec<Pc>,
    /// The most calls that are inlined within each other.
    pub inline_depth: u32,
    /// How many source instructions run from the entry to the first branch.
    pub straight_run: usize,
    /// Empty unless a dump was asked for.
    pub snapshots: Vec<Snapshot>,
}

/// A function as it was after a pass.
#[derive(Clone, Debug)]
pub struct Snapshot {
    pub pass: Pass,
    pub id: FunctionId,
    pub function: Function,
}

/// A part of a task that a region holds as SSA values.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Var {
    /// As an int.
    Flag,
    Reg(Reg),
    /// A fixed cell. While the region runs, the cell itself must look reserved, so that a pointer
    /// that reaches it exits.
    Cell(u32),
}

/// What a variable must hold for a region to be entered.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expect {
    Type(Type),
    Value(Value),
}

/// An instruction that the stepper runs in the middle of a region.
#[derive(Clone, Debug)]
pub struct Callout {
    pub pc: Pc,
    /// Its arguments are their words. Registers that are not listed have not changed since entry.
    pub inputs: Vec<(VarId, Type)>,
    /// Its results are their words, with the types that the code after it assumes.
    pub outputs: Vec<(Reg, Type)>,
    pub touches_cells: bool,
    /// Whether the region has no call open around it.
    pub is_outermost: bool,
}

/// A control-flow graph: a region's root, or a routine that is called and not inlined.
#[derive(Clone, Debug, Default)]
pub struct Function {
    pub nodes: IndexVec<NodeId, Node>,
    /// The first is the entry, and nothing jumps to it.
    pub blocks: IndexVec<BlockId, Block>,
    pub states: IndexVec<StateId, State>,
    /// The values that the task, or the caller's state, holds already.
    pub inherited: Vec<Binding>,
    constants: FxHashMap<(Bank, u64), NodeId>,
}

pub const ROOT: FunctionId = FunctionId::from_raw_unchecked(0);
pub const ENTRY: BlockId = BlockId::from_raw_unchecked(0);

/// A basic block.
#[derive(Clone, Debug, Default)]
pub struct Block {
    pub params: Vec<NodeId>,
    /// Constants and parameters are not listed. Nor, in a finished region, are the nodes that only
    /// branches, guards and states refer to: those work them out for themselves.
    pub nodes: Vec<NodeId>,
    pub end: End,
    /// The state on entry, for the blocks where paths meet and for a called function's entry.
    pub state: Option<StateId>,
    /// Of a loop's header: the loop has a safe point further on.
    pub needs_no_poll: bool,
}

/// A block's terminator.
#[derive(Clone, Debug, Default)]
pub enum End {
    Jump {
        to: BlockId,
        args: Vec<NodeId>,
    },
    /// Both targets have no other way in. `odds` is the share of runs that went to `yes`.
    Branch {
        test: NodeId,
        yes: BlockId,
        no: BlockId,
        odds: f32,
        state: Option<StateId>,
    },
    Return(Vec<NodeId>),
    Exit(Exit),
    /// Under construction, or never reached.
    #[default]
    Open,
}

pub type Args = SmallVec<[NodeId; 3]>;

/// An operation, and the SSA value that it gives.
#[derive(Clone, Debug)]
pub struct Node {
    pub op: Op,
    /// Of the result.
    pub bank: Bank,
    pub args: Args,
    /// Taken, before any effect, if the node cannot do its work. An operation that can fail and
    /// has none is proved not to fail *where it stands*.
    pub exit: Option<Exit>,
    /// Of a load or store.
    pub routing: Routing,
    /// `None` if a pass has made it.
    pub source: Option<Source>,
}

/// The instruction that a node was made from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Source {
    pub pc: Pc,
    /// The state at the call into its inlined routine.
    pub caller: Option<StateId>,
}

/// What a node does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    Const(u64),
    Param,
    Binary(BinaryOp),
    Unary(UnaryOp),
    ToDouble,
    Truncate,
    /// The double for a number's bits, which are the second argument, and an int's if the first is 0.
    NumberToDouble,
    /// The bits of a double, as an int.
    Bits,
    /// The [`Flag`] of comparing two values.
    Order(Bank),
    /// 1 or 0.
    Test(Bank, Relation),
    /// The second argument if the first is not 0, or else the third.
    Select,
    /// The address is the displacement plus the arguments, of which there is one until addresses
    /// are folded.
    Load(Tag, i64),
    Inspect(Aspect, i64),
    /// The last argument is the value.
    Store(Tag, i64),
    /// Exits unless the test is this.
    Guard(bool),
    /// A safe point.
    Poll,
    /// Its exit is never taken: the state is that of the frame while the callee runs.
    Call(FunctionId),
    Callout(usize),
    /// A `RANDOM` of one value, of its argument's bank and below that. An int argument is positive.
    Draw,
    /// A `SEED` of its argument.
    Seed,
    Batch(usize),
    /// One result of the call, callout, draw or batch that is its argument, and that it follows.
    Result(usize),
}

/// A way out of optimised code, back to the stepper.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Exit {
    pub state: StateId,
    pub cause: Cause,
}

/// Why an exit is taken.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Cause {
    /// The end of the region's work, or an instruction that only the stepper has.
    Leaves,
    /// A path, type or fault that the profile did not hold.
    Deoptimisation,
    /// A check that was moved ahead of the loop or branch at this place.
    Speculation(Pc),
}

/// A task at a source instruction, as the variables that are live and differ from the caller's.
#[derive(Clone, Debug)]
pub struct State {
    pub pc: Pc,
    pub bindings: Vec<Binding>,
    /// The state at the call into this inlined routine.
    pub caller: Option<StateId>,
}

/// The value that a variable has in a state.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Binding {
    pub var: VarId,
    pub value: Typed,
}

impl Op {
    /// The result of a pure operation, unless it fails.
    pub fn evaluate(self, bank: Bank, args: &[u64]) -> Option<u64> {
        let (int, double) = (|n: usize| args[n] as i64, |n: usize| f64::from_bits(args[n]));
        Some(match (self, bank) {
            (Op::Const(bits), _) => bits,
            (Op::Binary(op), Bank::Int) => op.on_ints(int(0), int(1)).ok()? as u64,
            (Op::Binary(op), Bank::Double) => op.on_doubles(double(0), double(1)).to_bits(),
            (Op::Unary(op), Bank::Int) => op.on_int(int(0)).ok()? as u64,
            (Op::Unary(op), Bank::Double) => op.on_double(double(0)).to_bits(),
            (Op::ToDouble, _) => (int(0) as f64).to_bits(),
            (Op::Truncate, _) => arith::truncate(double(0)).ok()? as u64,
            (Op::NumberToDouble, _) if args[0] == 0 => (int(1) as f64).to_bits(),
            (Op::NumberToDouble, _) => args[1],
            (Op::Bits, _) => args[0],
            (Op::Order(Bank::Int), _) => Flag::of(int(0), int(1)) as u64,
            (Op::Order(Bank::Double), _) => Flag::of(double(0), double(1)) as u64,
            (Op::Test(Bank::Int, relation), _) => relation.holds(int(0), int(1)).into(),
            (Op::Test(Bank::Double, relation), _) => relation.holds(double(0), double(1)).into(),
            (Op::Select, _) => args[if args[0] != 0 { 1 } else { 2 }],
            _ => return None,
        })
    }

    /// Whether the result depends on the arguments alone.
    pub fn is_pure(self) -> bool {
        use Op::*;
        matches!(self, Binary(_) | Unary(_) | ToDouble | Truncate | Order(_) | Test(..) | Select)
            || matches!(self, NumberToDouble | Bits)
    }

    pub fn has_effect(self) -> bool {
        use Op::*;
        matches!(self, Store(..) | Call(_) | Callout(_) | Draw | Seed | Batch(_))
    }

    pub fn is_access(self) -> bool {
        matches!(self, Op::Load(..) | Op::Inspect(..) | Op::Store(..))
    }

    /// The form that may run where the proof that it cannot overflow does not hold.
    pub fn unchecked(self, bank: Bank) -> Op {
        match (self, bank) {
            (Op::Binary(op), Bank::Int) => Op::Binary(op.wrapping()),
            _ => self,
        }
    }
}

impl Node {
    pub fn new(op: Op, bank: Bank, args: &[NodeId]) -> Node {
        Node { op, bank, args: args.into(), exit: None, routing: Routing::default(), source: None }
    }
}

impl End {
    pub fn successors(&self) -> SmallVec<[BlockId; 2]> {
        match *self {
            End::Jump { to, .. } => smallvec![to],
            End::Branch { yes, no, .. } => smallvec![yes, no],
            _ => smallvec![],
        }
    }

    pub fn args(&self) -> &[NodeId] {
        match self {
            End::Jump { args, .. } | End::Return(args) => args,
            End::Branch { test, .. } => std::slice::from_ref(test),
            _ => &[],
        }
    }

    pub fn args_mut(&mut self) -> &mut [NodeId] {
        match self {
            End::Jump { args, .. } | End::Return(args) => args,
            End::Branch { test, .. } => std::slice::from_mut(test),
            _ => &mut [],
        }
    }

    pub fn state(&self) -> Option<StateId> {
        match *self {
            End::Branch { state, .. } => state,
            End::Exit(exit) => Some(exit.state),
            _ => None,
        }
    }
}

impl Function {
    pub fn constant(&mut self, bank: Bank, bits: u64) -> NodeId {
        *self
            .constants
            .entry((bank, bits))
            .or_insert_with(|| self.nodes.push(Node::new(Op::Const(bits), bank, &[])))
    }

    pub fn int(&mut self, number: i64) -> NodeId {
        self.constant(Bank::Int, number as u64)
    }

    /// The bits of a constant.
    pub fn known(&self, node: NodeId) -> Option<i64> {
        match self[node].op {
            Op::Const(bits) => Some(bits as i64),
            _ => None,
        }
    }

    /// `node` as another plus a constant, if it is such a sum.
    pub fn constant_sum(&self, node: NodeId) -> Option<(NodeId, i64)> {
        match self[node] {
            Node {
                op: Op::Binary(BinaryOp::Add | BinaryOp::WrappingAdd),
                bank: Bank::Int,
                ref args,
                ..
            } => Some((args[0], self.known(args[1])?)),
            _ => None,
        }
    }

    /// The nodes that stand in blocks.
    pub fn placed(&self) -> impl Iterator<Item = &Node> {
        self.blocks.iter().flat_map(|block| &block.nodes).map(|&node| &self[node])
    }

    /// The block of each parameter, and its position there.
    pub fn param_places(&self) -> IndexVec<NodeId, (BlockId, u32)> {
        let mut places = index_vec![(ENTRY, 0); self.nodes.len()];
        for (id, block) in self.blocks.iter_enumerated() {
            block.params.iter().zip(0..).for_each(|(&param, at)| places[param] = (id, at));
        }
        places
    }

    pub fn add_block(&mut self) -> BlockId {
        self.blocks.push(Block::default())
    }

    pub fn add_param(&mut self, block: BlockId, bank: Bank) -> NodeId {
        let param = self.nodes.push(Node::new(Op::Param, bank, &[]));
        self.blocks[block].params.push(param);
        param
    }

    pub fn append(&mut self, block: BlockId, node: Node) -> NodeId {
        let node = self.nodes.push(node);
        self.blocks[block].nodes.push(node);
        node
    }

    /// The state, and then those of its inlined callers.
    pub fn frames(&self, state: StateId) -> impl Iterator<Item = &State> {
        std::iter::successors(Some(&self.states[state]), |state| {
            state.caller.map(|caller| &self.states[caller])
        })
    }

    /// The states that a block's nodes exit to. Neighbours that share one give it once.
    pub fn exit_states(&self, block: &Block) -> impl Iterator<Item = StateId> {
        let mut last = None;
        let states = block.nodes.iter().filter_map(|&node| Some(self[node].exit?.state));
        states.filter(move |&state| last.replace(state) != Some(state))
    }

    pub fn state_nodes(&self, state: StateId) -> impl Iterator<Item = NodeId> {
        self.frames(state)
            .flat_map(|frame| &frame.bindings)
            .flat_map(|binding| binding.value.nodes())
    }

    /// Makes every use of a node a use of its replacement.
    pub fn replace_uses(&mut self, replacements: &Replacements) {
        if replacements.0.is_empty() {
            return;
        }
        let args = self.nodes.iter_mut().flat_map(|node| &mut node.args);
        let ends = self.blocks.iter_mut().flat_map(|block| block.end.args_mut());
        let bindings = self.states.iter_mut().flat_map(|state| &mut state.bindings);
        for node in args.chain(ends).chain(bindings.flat_map(|binding| binding.value.nodes_mut())) {
            *node = replacements.resolve(*node);
        }
    }
}

impl std::ops::Index<NodeId> for Function {
    type Output = Node;

    fn index(&self, node: NodeId) -> &Node {
        &self.nodes[node]
    }
}

/// Nodes whose uses are to become uses of other nodes.
#[derive(Default)]
pub struct Replacements(IndexVec<NodeId, NodeId>);

impl Replacements {
    pub fn insert(&mut self, old: NodeId, new: NodeId) {
        while self.0.len() <= old.index() {
            self.0.push(self.0.next_idx());
        }
        self.0[old] = new;
    }

    pub fn resolve(&self, mut node: NodeId) -> NodeId {
        while let Some(&next) = self.0.get(node).filter(|&&next| next != node) {
            node = next;
        }
        node
    }
}
