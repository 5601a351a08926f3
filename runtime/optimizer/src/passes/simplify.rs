//! One walk down the dominator tree that folds nodes, shares equal ones, forwards stored values to
//! loads, and drops the checks that intervals show cannot fail.

use super::fold::{Folded, fold};
use super::memory::{AddressRanges, MAX_SUMS, SymbolicAddress};
use crate::cfg::Cfg;
use crate::ir::*;
use index_vec::{IndexVec, index_vec};
use rustc_hash::FxHashMap;
use xvm_bytecode::{Bank, BinaryOp, Interval, Tag, UnaryOp};

/// Bounds the cost of each store.
const MAX_KNOWN_CELLS: usize = 32;
/// How many nodes are looked at to see whether a loop's variable only grows.
const MAX_TREND_NODES: usize = 24;

pub fn simplify(function: &mut Function) -> AddressRanges {
    let cfg = Cfg::new(function);
    let mut children: IndexVec<BlockId, Vec<BlockId>> =
        index_vec![Vec::new(); function.blocks.len()];
    cfg.order[1..].iter().for_each(|&block| children[cfg.dominator[block]].push(block));
    let mut walk = Simplifier {
        left: index_vec![None; function.blocks.len()],
        param_places: function.param_places(),
        function,
        cfg: &cfg,
        replacements: Replacements::default(),
        available: FxHashMap::default(),
        intervals: FxHashMap::default(),
        undo: Vec::new(),
        cells: Vec::new(),
        ranges: AddressRanges::default(),
    };
    let mut pending = vec![(ENTRY, 0)];
    while let Some((block, known_above)) = pending.pop() {
        walk.forget_down_to(known_above);
        walk.visit(block);
        pending.extend(children[block].iter().rev().map(|&child| (child, walk.undo.len())));
    }
    walk.function.replace_uses(&walk.replacements);
    walk.ranges
}

type ValueKey = (Op, Bank, Args);

/// What is known at the current block of the walk.
struct Simplifier<'a> {
    function: &'a mut Function,
    cfg: &'a Cfg,
    param_places: IndexVec<NodeId, (BlockId, u32)>,
    replacements: Replacements,
    available: FxHashMap<ValueKey, NodeId>,
    intervals: FxHashMap<NodeId, Interval>,
    /// How to take back what holds only below a block.
    undo: Vec<Undo>,
    cells: Vec<KnownCell>,
    left: IndexVec<BlockId, Option<BlockFacts>>,
    ranges: AddressRanges,
}

enum Undo {
    Available(ValueKey),
    Interval(NodeId, Interval),
}

#[derive(Clone, Copy)]
struct KnownCell {
    at: SymbolicAddress,
    tag: Tag,
    value: NodeId,
}

/// What was known at the end of a block.
#[derive(Clone)]
struct BlockFacts {
    cells: Vec<KnownCell>,
    args: Vec<Interval>,
}

impl Simplifier<'_> {
    fn forget_down_to(&mut self, length: usize) {
        for undo in self.undo.drain(length..).rev() {
            match undo {
                Undo::Available(key) => drop(self.available.remove(&key)),
                Undo::Interval(node, old) => drop(self.intervals.insert(node, old)),
            }
        }
    }

    fn visit(&mut self, block: BlockId) {
        self.arrive(block);
        for node in std::mem::take(&mut self.function.blocks[block].nodes) {
            self.place(block, node);
        }
        let mut end = std::mem::take(&mut self.function.blocks[block].end);
        end.args_mut().iter_mut().for_each(|arg| *arg = self.replacements.resolve(*arg));
        if let End::Branch { test, .. } = &mut end
            && let Some(truth) = self.interval(*test).single()
        {
            *test = self.function.int(truth);
        }
        let args = end.args().iter().map(|&arg| self.interval(arg)).collect();
        self.left[block] = Some(BlockFacts { cells: std::mem::take(&mut self.cells), args });
        self.function.blocks[block].end = end;
    }

    /// Gathers what all ways into the block agree on.
    fn arrive(&mut self, block: BlockId) {
        let sources = &self.cfg.predecessors[block];
        let all_left: Option<Vec<&BlockFacts>> =
            sources.iter().map(|&from| self.left[from].as_ref()).collect();
        if let Some([first, others @ ..]) = all_left.as_deref() {
            let agrees = |cell: &KnownCell, other: &BlockFacts| {
                other.cells.iter().any(|other| {
                    other.at.is_same(cell.at) && (other.tag, other.value) == (cell.tag, cell.value)
                })
            };
            self.cells = first
                .cells
                .iter()
                .filter(|cell| others.iter().all(|other| agrees(cell, other)))
                .copied()
                .collect();
        }
        for (position, param) in self.function.blocks[block].params.clone().into_iter().enumerate()
        {
            if block != ENTRY && self.function[param].bank == Bank::Int {
                let interval = self.param_interval(block, position, param);
                self.narrow(param, interval);
            }
        }
        if let [from] = sources[..]
            && let End::Branch { test, yes, .. } = self.function.blocks[from].end
        {
            self.assume(test, block == yes);
        }
    }

    fn param_interval(&self, block: BlockId, position: usize, param: NodeId) -> Interval {
        let sources = &self.cfg.predecessors[block];
        let known =
            sources.iter().filter_map(|&from| Some(self.left[from].as_ref()?.args[position]));
        let mut interval = known.reduce(Interval::union).unwrap_or(Interval::ALL);
        for &from in sources.iter().filter(|&&from| self.left[from].is_none()) {
            let arg = self.replacements.resolve(self.function.blocks[from].end.args()[position]);
            let any_next = self.interval(arg).intersection(self.derive(&self.function[arg]).0);
            let change = self.change(from, arg, param, &mut Vec::new());
            let low = if change.low >= 0 { interval.low } else { interval.low.min(any_next.low) };
            let high =
                if change.high <= 0 { interval.high } else { interval.high.max(any_next.high) };
            interval = Interval { low, high };
        }
        interval
    }

    /// An interval with the signs that `node - param` can have, where `node` is used in `block`.
    fn change(
        &self,
        block: BlockId,
        node: NodeId,
        param: NodeId,
        seen: &mut Vec<NodeId>,
    ) -> Interval {
        let node = self.replacements.resolve(node);
        if node == param || seen.contains(&node) {
            return Interval::exactly(0);
        }
        if seen.len() == MAX_TREND_NODES {
            return Interval::ALL;
        }
        seen.push(node);
        let Node { op, args, .. } = &self.function[node];
        match op {
            Op::Binary(BinaryOp::Add) => {
                let (base, step) = if self.replacements.resolve(args[1]) == param {
                    (args[1], args[0])
                } else {
                    (args[0], args[1])
                };
                self.change(block, base, param, seen)
                    .union(self.interval(self.replacements.resolve(step)))
            }
            Op::Param => {
                let ((merge, position), (header, _)) =
                    (self.param_places[node], self.param_places[param]);
                // Only the merges inside the loop lie between its latch and its header.
                let is_outside =
                    self.cfg.dominates(merge, header) && self.cfg.dominates(header, block);
                let sources = &self.cfg.predecessors[merge];
                if is_outside
                    || merge == ENTRY
                    || merge == header
                    || sources.len() > MAX_TREND_NODES
                {
                    return Interval::ALL;
                }
                let incoming = sources
                    .iter()
                    .map(|&from| (from, self.function.blocks[from].end.args()[position as usize]));
                incoming.fold(Interval::exactly(0), |all, (from, arg)| {
                    all.union(self.change(from, arg, param, seen))
                })
            }
            _ => Interval::ALL,
        }
    }

    /// Simplifies a node, and adds it to the block unless another stands for it.
    fn place(&mut self, block: BlockId, id: NodeId) {
        let mut node = self.function[id].clone();
        node.args.iter_mut().for_each(|arg| *arg = self.replacements.resolve(*arg));
        let same = if node.op.is_pure() {
            self.pure(block, id, &mut node)
        } else {
            self.impure(id, &node)
        };
        self.function.nodes[id] = node;
        match same {
            Some(same) => self.replacements.insert(id, same),
            None => self.function.blocks[block].nodes.push(id),
        }
    }

    fn pure(&mut self, block: BlockId, id: NodeId, node: &mut Node) -> Option<NodeId> {
        loop {
            let intervals: Args = node.args.clone();
            let of_args: Vec<Interval> = intervals.iter().map(|&arg| self.interval(arg)).collect();
            let interval = |arg| {
                intervals
                    .iter()
                    .position(|&other| other == arg)
                    .map_or(Interval::ALL, |at| of_args[at])
            };
            match fold(self.function, node, interval) {
                Folded::Same(same) => return Some(same),
                Folded::Rewritten(op, args) => (node.op, node.args) = (op, args),
                Folded::LowBitsClear { of, mask } => {
                    let bits = self.function.nodes.push(Node::new(
                        Op::Binary(BinaryOp::And),
                        Bank::Int,
                        &[of, mask],
                    ));
                    self.place(block, bits);
                    node.args[0] = self.replacements.resolve(bits);
                }
                Folded::Unchanged => break,
            }
        }
        let key = (node.op, node.bank, node.args.clone());
        if let Some(&same) = self.available.get(&key) {
            return Some(same);
        }
        let (interval, may_fail) = self.derive(node);
        if !may_fail && self.may_go_unchecked(node) {
            node.exit = None;
        }
        if let Some(value) = interval.single().filter(|_| node.exit.is_none()) {
            return Some(self.function.int(value));
        }
        self.narrow(id, interval);
        self.available.insert(key.clone(), id);
        self.undo.push(Undo::Available(key));
        None
    }

    /// A node without an exit may be moved, so it must have a form that fails nowhere.
    fn may_go_unchecked(&self, node: &Node) -> bool {
        use BinaryOp::*;
        match node.op {
            Op::Binary(Div | Mod | Shl | Shr | Sar) => {
                self.function.known(node.args[1]).is_some_and(|by| by != -1)
            }
            Op::Binary(FloorDiv | FloorMod) => false,
            Op::Binary(_) => true,
            _ => false,
        }
    }

    fn impure(&mut self, id: NodeId, node: &Node) -> Option<NodeId> {
        match node.op {
            Op::Guard(expected)
                if self.interval(node.args[0]).single() == Some(expected.into()) =>
            {
                return Some(node.args[0]);
            }
            Op::Guard(expected) => self.assume(node.args[0], expected),
            Op::Load(tag, _) => {
                let at = self.locate(id, node.args[0]);
                if let Some(cell) =
                    self.cells.iter().find(|cell| cell.at.is_same(at) && cell.tag == tag)
                {
                    return Some(cell.value);
                }
                self.learn(KnownCell { at, tag, value: id });
            }
            Op::Inspect(Aspect::IsDouble, _) => self.narrow(id, Interval { low: 0, high: 1 }),
            Op::Store(tag, _) => {
                let at = self.locate(id, node.args[0]);
                self.cells.retain(|cell| !cell.at.may_be_same(at));
                self.learn(KnownCell { at, tag, value: node.args[1] });
            }
            op if op.has_effect() => self.cells.clear(),
            _ => {}
        }
        None
    }

    fn learn(&mut self, cell: KnownCell) {
        if self.cells.len() == MAX_KNOWN_CELLS {
            self.cells.remove(0);
        }
        self.cells.push(cell);
    }

    /// Past an access, its address is known to be one, which bounds what it was added up from.
    fn locate(&mut self, access: NodeId, address: NodeId) -> SymbolicAddress {
        let span = self.interval(address);
        self.ranges.insert(access, span);
        let (mut part, mut bounds) = (address, Interval { low: 0, high: u32::MAX.into() });
        self.narrow(part, bounds);
        for _ in 0..MAX_SUMS {
            let Some((base, constant)) = self.function.constant_sum(part) else { break };
            bounds = Interval::apply(BinaryOp::WrappingSub, bounds, Interval::exactly(constant)).0;
            part = base;
            self.narrow(part, bounds);
        }
        SymbolicAddress::new(self.function, address, span)
    }

    fn interval(&self, node: NodeId) -> Interval {
        match self.function.known(node) {
            Some(value) => Interval::exactly(value),
            None => self.intervals.get(&node).copied().unwrap_or(Interval::ALL),
        }
    }

    /// The interval of a node's result, and whether it may fail.
    fn derive(&self, node: &Node) -> (Interval, bool) {
        let arg = |position: usize| self.interval(self.replacements.resolve(node.args[position]));
        let truth = |known: Option<bool>| {
            (known.map_or(Interval { low: 0, high: 1 }, |it| Interval::exactly(it.into())), false)
        };
        match (node.op, node.bank) {
            (Op::Binary(op), Bank::Int) => Interval::apply(op, arg(0), arg(1)),
            (Op::Unary(UnaryOp::Abs), Bank::Int) => {
                (Interval { low: 0, high: arg(0).reach() }, true)
            }
            (Op::Test(Bank::Int, Relation::Less), _) => truth(arg(0).is_less(arg(1))),
            (Op::Test(Bank::Int, Relation::Equal), _) => truth(arg(0).is_equal(arg(1))),
            (Op::Test(..), _) => truth(None),
            (Op::Select, Bank::Int) => (arg(1).union(arg(2)), false),
            _ => (Interval::ALL, true),
        }
    }

    fn narrow(&mut self, node: NodeId, to: Interval) {
        let old = self.interval(node);
        let new = old.intersection(to);
        if new != old {
            self.intervals.insert(node, new);
            self.undo.push(Undo::Interval(node, old));
        }
    }

    fn assume(&mut self, test: NodeId, truth: bool) {
        self.narrow(test, Interval::exactly(truth.into()));
        let (Op::Test(Bank::Int, relation), &[a, b]) =
            (self.function[test].op, &self.function[test].args[..])
        else {
            return;
        };
        match (relation, truth) {
            (Relation::Less, true) => self.assume_at_most(a, b, 1),
            (Relation::Less, false) => self.assume_at_most(b, a, 0),
            (Relation::Equal, true) => {
                [(a, b), (b, a)].into_iter().for_each(|(a, b)| self.assume_at_most(a, b, 0))
            }
            (Relation::Equal, false) => match (self.interval(a), self.interval(b).single()) {
                (of_a, Some(value)) if of_a.low == value => self.assume_at_most(b, a, 1),
                (of_a, Some(value)) if of_a.high == value => self.assume_at_most(a, b, 1),
                _ => {}
            },
        }
    }

    /// `a + gap <= b`
    fn assume_at_most(&mut self, a: NodeId, b: NodeId, gap: i64) {
        let (of_a, of_b) = (self.interval(a), self.interval(b));
        self.narrow(a, Interval { high: of_b.high.saturating_sub(gap), ..Interval::ALL });
        self.narrow(b, Interval { low: of_a.low.saturating_add(gap), ..Interval::ALL });
    }
}
