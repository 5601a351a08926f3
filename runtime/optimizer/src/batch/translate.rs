//! From a nest's SSA to a graph of steps: branches become masks, and merges become selects.

use super::graph::{Carried, Def, EVERY_LANE, Graph, InnerExit, Kind, ValueId};
use super::nest::{Level, Nest, TOP};
use crate::cycles;
use crate::induction::{Counter, Inductions};
use crate::ir::{self, *};
use rustc_hash::{FxHashMap, FxHashSet};
use xvm_batch::{Access, Condition, Op, Reading};
use xvm_bytecode::{Bank, BinaryOp, Flag};

/// Constants that are added to an address together cannot bring an overflow back among the addresses.
const MAX_DISPLACEMENT: u64 = 1 << 40;

/// A nest's graph, in which each value that the batched loop carries is still a `Shift`, or a counter.
pub struct Translated {
    pub graph: Graph,
    pub shifts: Vec<(usize, ValueId)>,
    /// The tests between induction variables that must hold for the loop to go on, with their truth.
    pub limits: Vec<(NodeId, bool)>,
    /// Whether it is also left by some other branch.
    pub may_stop_early: bool,
}

pub fn translate(nest: &Nest, inductions: &Inductions) -> Result<Translated, Obstacle> {
    let function = nest.function;
    let in_inner_loops = nest.blocks.iter().filter(|block| nest.levels[block] != TOP);
    let mut inner_nodes = in_inner_loops.flat_map(|&block| &function.blocks[block].nodes);
    let mut translator = Translator {
        nest,
        inductions,
        needed: nest.needed(),
        stores_privately: inner_nodes.any(|&node| matches!(function[node].op, ir::Op::Store(..))),
        graph: Graph::new(nest.loops.len()),
        values: FxHashMap::default(),
        masks: FxHashMap::default(),
        last_ordered: None,
        limits: Vec::new(),
        may_stop_early: false,
    };
    let shifts = translator.batched_loop()?;
    let Translator { graph, limits, may_stop_early, .. } = translator;
    Ok(Translated { graph, shifts, limits, may_stop_early })
}

struct Translator<'a> {
    nest: &'a Nest<'a>,
    inductions: &'a Inductions,
    needed: FxHashSet<NodeId>,
    /// If an inner loop stores, lanes must see their own stores, so none can be put off.
    stores_privately: bool,
    graph: Graph,
    values: FxHashMap<(NodeId, Level), ValueId>,
    masks: FxHashMap<BlockId, ValueId>,
    /// The latest step of the batched loop that must keep its place among those like it.
    last_ordered: Option<ValueId>,
    limits: Vec<(NodeId, bool)>,
    may_stop_early: bool,
}

impl Translator<'_> {
    fn batched_loop(&mut self) -> Result<Vec<(usize, ValueId)>, Obstacle> {
        let (function, of) = (self.nest.function, self.nest.loops[TOP]);
        let mut shifts = Vec::new();
        for (position, &param) in function.blocks[of.header].params.iter().enumerate() {
            let input = self.input(position);
            let value = match self.inductions.counter(param) {
                Some(Counter { op, by, .. }) => {
                    let (zero, mut by) = (self.graph.constant(0), self.value(by, TOP));
                    if op == BinaryOp::Sub {
                        by = self
                            .graph
                            .top(Op::Binary(Bank::Int, BinaryOp::WrappingSub), &[zero, by]);
                    }
                    self.graph.push(Def {
                        stride: self.inductions.stride(param),
                        ..Def::new(Kind::Step(Op::Counter), &[input, by], TOP)
                    })
                }
                None => {
                    let shift = self.graph.push(Def::new(Kind::Step(Op::Shift), &[input], TOP));
                    shifts.push((position, shift));
                    shift
                }
            };
            self.values.insert((param, TOP), value);
        }
        self.body(TOP)?;
        let nexts = Vec::from_iter(
            function.blocks[of.latch].end.args().iter().map(|&next| self.value(next, TOP)),
        );
        shifts
            .iter()
            .for_each(|&(position, shift)| self.graph.defs[shift].args.push(nexts[position]));
        self.graph
            .carried
            .extend(nexts.into_iter().map(|value| Carried::Last { value, mask: EVERY_LANE }));
        Ok(shifts)
    }

    fn input(&mut self, position: usize) -> ValueId {
        self.graph.defs.push(Def::invariant(Kind::Input(position), &[]))
    }

    fn body(&mut self, level: Level) -> Result<(), Obstacle> {
        let nest = self.nest;
        for &block in &nest.loops[level].blocks {
            match nest.levels.get(&block) {
                Some(&own) if own == level => self.block(block, level)?,
                Some(&own) if nest.parents[own] == level && nest.loops[own].header == block => {
                    self.inner_loop(own)?
                }
                _ => {}
            }
        }
        Ok(())
    }

    fn inner_loop(&mut self, level: Level) -> Result<(), Obstacle> {
        let (nest, function) = (self.nest, self.nest.function);
        let (of, outer) = (nest.loops[level], nest.parents[level]);
        let passed =
            function.blocks[of.entry].end.args().iter().zip(function.blocks[of.latch].end.args());
        let mut nexts = Vec::new();
        for (&param, (&first, &next)) in function.blocks[of.header].params.iter().zip(passed) {
            if self.needed.contains(&param) {
                let first = self.value(first, outer);
                let import = self.import(first, level);
                self.values.insert((param, level), import);
                nexts.push((import, next));
            }
        }
        let mask = self.masks[&of.entry];
        let enter = self.root(outer, Op::Enter(level as u16 - 1), &[], mask);
        self.graph.defs[enter].pc = Some(of.pc);
        self.graph.loops[level].enter = Some(enter);
        self.keep_order(enter);
        self.body(level)?;
        for (import, next) in nexts {
            let next = self.value(next, level);
            self.graph.defs[import].args.push(next);
        }
        for exit in 0..self.graph.loops[level].exits.len() {
            let target = self.graph.loops[level].exits[exit].target;
            if !nest.holds(outer, target) {
                let taken = self.exit_mask(level, target);
                self.leave(outer, target, taken, true, EVERY_LANE);
            }
        }
        Ok(())
    }

    fn block(&mut self, block: BlockId, level: Level) -> Result<(), Obstacle> {
        let (nest, function) = (self.nest, self.nest.function);
        let mask = self.mask(block, level);
        self.masks.insert(block, mask);
        let Block { params, nodes, end, .. } = &function.blocks[block];
        let params = if block == nest.loops[level].header { &[][..] } else { params };
        for &id in params.iter().chain(nodes) {
            if self.needed.contains(&id) {
                let known = self.graph.defs.next_idx();
                let value = self.node(id, block, level, mask)?;
                self.values.insert((id, level), value);
                if value >= known {
                    let def = &mut self.graph.defs[value];
                    def.pc = function[id].source.map(|source| source.pc);
                    def.stride = def.stride.or(self.inductions.stride(id));
                }
            }
        }
        let &End::Branch { test, yes, no, .. } = end else { return Ok(()) };
        for (target, truth) in [(yes, true), (no, false)] {
            if !nest.levels.contains_key(&target) {
                self.may_stop_early |= !self.require(test, !truth, level, mask).1;
            } else if !nest.holds(level, target) {
                let test = self.value(test, level);
                self.leave(level, target, test, truth, mask);
            }
        }
        Ok(())
    }

    fn node(
        &mut self,
        id: NodeId,
        block: BlockId,
        level: Level,
        mask: ValueId,
    ) -> Result<ValueId, Obstacle> {
        let node = &self.nest.function[id];
        let hinders = |kind| Err(Obstacle { kind, at: node.source.map(|source| source.pc) });
        let op = match node.op {
            ir::Op::Param => return Ok(self.merge(id, level)),
            ir::Op::Load(..) | ir::Op::Inspect(..) | ir::Op::Store(..) => {
                return Ok(self.access(node, block, level, mask));
            }
            ir::Op::Guard(expected) => {
                return Ok(self.require(node.args[0], expected, level, mask).0);
            }
            ir::Op::Bits | ir::Op::Result(_) => return Ok(self.value(node.args[0], level)),
            ir::Op::Draw | ir::Op::Seed => {
                let bank = self.nest.function[node.args[0]].bank;
                let (op, arg) = (
                    if node.op == ir::Op::Seed { Op::Seed } else { Op::Draw(bank) },
                    self.value(node.args[0], level),
                );
                let step = self.root(level, op, &[arg], mask);
                self.keep_order(step);
                return Ok(step);
            }
            ir::Op::Order(_) | ir::Op::NumberToDouble => return Ok(self.expand(node, level)),
            ir::Op::Binary(op) if node.exit.is_none() && node.bank == Bank::Int => {
                Op::Binary(Bank::Int, op.wrapping())
            }
            ir::Op::Binary(op) if node.bank == Bank::Double => {
                Op::Binary(Bank::Double, op.checked())
            }
            ir::Op::Binary(op) => Op::Binary(node.bank, op),
            ir::Op::Unary(op) => Op::Unary(node.bank, op),
            ir::Op::ToDouble => Op::ToDouble,
            ir::Op::Truncate => Op::Truncate,
            ir::Op::Test(bank, relation) => Op::Test(bank, relation),
            ir::Op::Select => Op::Select,
            ir::Op::Callout(_) => return hinders(ObstacleKind::Callout),
            ir::Op::Call(_) => return hinders(ObstacleKind::Call),
            ir::Op::Const(_) | ir::Op::Poll | ir::Op::Batch(_) => {
                unreachable!("no block has one yet")
            }
        };
        let args: Vec<ValueId> = node.args.iter().map(|&arg| self.value(arg, level)).collect();
        if node.exit.is_some() {
            return Ok(self.root(level, op, &args, mask));
        }
        // A mask lets a step be skipped, but in the batched loop it may also close a cycle.
        let is_masked = level != TOP || cycles::library_call(node.op, node.bank).is_some();
        Ok(self.graph.step(level, op, &args, if is_masked { mask } else { EVERY_LANE }))
    }

    /// An operation that is made of simpler ones.
    fn expand(&mut self, node: &Node, level: Level) -> ValueId {
        let [a, b] = [0, 1].map(|side| self.value(node.args[side], level));
        let graph = &mut self.graph;
        let ir::Op::Order(bank) = node.op else {
            let converted = graph.step(level, Op::ToDouble, &[b], EVERY_LANE);
            return graph.step(level, Op::Select, &[a, b, converted], EVERY_LANE);
        };
        let outcomes = [
            (Flag::Greater, Relation::Less, [b, a]),
            (Flag::Equal, Relation::Equal, [a, b]),
            (Flag::Less, Relation::Less, [a, b]),
        ];
        let unordered = graph.constant(Flag::Unordered as u64);
        outcomes.into_iter().fold(unordered, |otherwise, (flag, relation, args)| {
            let (test, flag) = (
                graph.step(level, Op::Test(bank, relation), &args, EVERY_LANE),
                graph.constant(flag as u64),
            );
            graph.step(level, Op::Select, &[test, flag, otherwise], EVERY_LANE)
        })
    }

    fn root(&mut self, level: Level, op: Op, args: &[ValueId], mask: ValueId) -> ValueId {
        self.graph.push(Def { mask, is_root: true, ..Def::new(Kind::Step(op), args, level) })
    }

    fn keep_order(&mut self, step: ValueId) {
        if self.graph[step].level == TOP {
            self.graph.defs[step].after = self.last_ordered.replace(step);
        }
    }

    /// Cuts the batch where the test is not as expected. Also says whether it is one of the limits.
    fn require(
        &mut self,
        test: NodeId,
        expected: bool,
        level: Level,
        mask: ValueId,
    ) -> (ValueId, bool) {
        let is_limit = level == TOP
            && mask == EVERY_LANE
            && self.inductions.is_linear_test(self.nest.function, test);
        self.limits.extend(is_limit.then_some((test, expected)));
        let test = self.value(test, level);
        let step = self.root(level, Op::Require(Condition::is(expected)), &[test], mask);
        self.graph.defs[step].is_limit = is_limit;
        (step, is_limit)
    }

    fn leave(&mut self, level: Level, target: BlockId, test: ValueId, truth: bool, mask: ValueId) {
        let exit = self.graph.loops[level].exits.len() as u16;
        self.graph.loops[level].exits.push(InnerExit { target, mask: None, outputs: Vec::new() });
        self.root(level, Op::Leave(exit, Condition::is(truth)), &[test], mask);
    }

    fn access(&mut self, node: &Node, block: BlockId, level: Level, mask: ValueId) -> ValueId {
        let ([index, base], access) =
            (self.address(node.args[0], block, level), self.graph.accesses.len() as Access);
        let value = node.args.get(1).map(|&value| self.value(value, level));
        let kind = match node.op {
            ir::Op::Load(tag, _) => Kind::Step(Op::Load(Reading::Value(tag), access)),
            ir::Op::Inspect(aspect, _) => Kind::Step(Op::Load(Reading::Aspect(aspect), access)),
            ir::Op::Store(tag, _) if self.stores_privately => Kind::Step(Op::Store(tag, access)),
            ir::Op::Store(tag, _) => Kind::Deferred { tag, access, update: None },
            _ => unreachable!("it is a load or a store"),
        };
        let args = Vec::from_iter([index, base].into_iter().chain(value));
        let step = self.graph.push(Def { mask, is_root: true, ..Def::new(kind, &args, level) });
        self.graph.accesses.push(step);
        if self.stores_privately {
            self.keep_order(step);
        }
        step
    }

    /// An index and a base. An access that succeeds shows that adding those has not overflowed.
    fn address(&mut self, address: NodeId, block: BlockId, level: Level) -> [ValueId; 2] {
        let (nest, function) = (self.nest, self.nest.function);
        let (mut index, mut base) = (address, self.graph.constant(0));
        while let Node {
            op: ir::Op::Binary(BinaryOp::Add | BinaryOp::WrappingAdd), ref args, ..
        } = function[index]
            && let Some(&home) = nest.homes.get(&index)
            && let Some(side) = args.iter().rposition(|arg| !nest.homes.contains_key(arg))
        {
            let is_modest = |number: &i64| number.unsigned_abs() < MAX_DISPLACEMENT;
            let known = self.graph.known(base).map(|bits| bits as i64).filter(is_modest);
            base = match (known, function.known(args[side]).filter(is_modest)) {
                (Some(base), Some(more)) => self.graph.constant((base + more) as u64),
                _ if index == address && function.constant_sum(args[side]).is_none() => {
                    self.value(args[side], level)
                }
                _ => break,
            };
            if home == block {
                let sum = self.value(index, level);
                self.graph.defs[sum].is_root = false;
            }
            index = args[1 - side];
        }
        [self.value(index, level), base]
    }

    /// A value that depends on the way by which its block was reached.
    fn merge(&mut self, param: NodeId, level: Level) -> ValueId {
        let mut incoming = Vec::from_iter(self.nest.incoming(param));
        let (_, last) = incoming.pop().expect("the block is reached");
        let last = self.value(last, level);
        incoming.into_iter().fold(last, |otherwise, (from, value)| {
            let args = [self.masks[&from], self.value(value, level), otherwise];
            self.graph.step(level, Op::Select, &args, EVERY_LANE)
        })
    }

    /// Which lanes run the block.
    fn mask(&mut self, block: BlockId, level: Level) -> ValueId {
        let nest = self.nest;
        if block == nest.loops[level].header {
            return EVERY_LANE;
        } else if let Some(earlier) = nest.runs_with(block) {
            return self.masks[&earlier];
        }
        let way = |this: &mut Self, from: BlockId| match nest.function.blocks[from].end {
            _ if let Some(inner) = nest.child_toward(level, nest.levels[&from]) => {
                this.exit_mask(inner, block)
            }
            End::Branch { test, yes, .. } => {
                let test = this.value(test, level);
                this.graph.step(
                    level,
                    Op::Where(Condition::is(block == yes)),
                    &[test],
                    this.masks[&from],
                )
            }
            _ => this.masks[&from],
        };
        let ways = Vec::from_iter(nest.sources(block).map(|from| way(self, from)));
        let either =
            |a, b| self.graph.step(level, Op::Binary(Bank::Int, BinaryOp::Or), &[a, b], EVERY_LANE);
        ways.into_iter().reduce(either).expect("the block is reached")
    }

    /// The lanes that have left the loop at this level for `target`.
    fn exit_mask(&mut self, level: Level, target: BlockId) -> ValueId {
        let mask = self.output(level, None);
        let exit = self.graph.loops[level].exits.iter_mut().find(|exit| exit.target == target);
        *exit.expect("the loop has been translated").mask.insert(mask)
    }

    fn output(&mut self, level: Level, inner: Option<ValueId>) -> ValueId {
        let args = Vec::from_iter(self.graph.loops[level].enter.into_iter().chain(inner));
        self.graph.defs.push(Def::new(Kind::Output, &args, self.nest.parents[level]))
    }

    fn import(&mut self, outer: ValueId, level: Level) -> ValueId {
        let import = self.graph.defs.push(Def::new(Kind::Import, &[outer], level));
        self.graph.loops[level].imports.push(import);
        import
    }

    /// A node as the loop at this level has it.
    fn value(&mut self, node: NodeId, level: Level) -> ValueId {
        if let Some(&known) = self.values.get(&(node, level)) {
            return known;
        }
        let nest = self.nest;
        let home = nest.homes.get(&node).copied();
        let value = match home.and_then(|home| nest.child_toward(level, nest.levels[&home])) {
            Some(child) => {
                let inner = self.value(node, child);
                let output = self.output(child, Some(inner));
                let exits = self.graph.loops[child].exits.iter_mut();
                let has_it = exits
                    .filter(|exit| home.is_some_and(|home| nest.cfg.dominates(home, exit.target)));
                has_it.for_each(|exit| exit.outputs.push(output));
                output
            }
            None if level == TOP => self.invariant(node),
            None => {
                let outer = self.value(node, nest.parents[level]);
                if self.graph[outer].is_global() { outer } else { self.import(outer, level) }
            }
        };
        self.values.insert((node, level), value);
        value
    }

    fn invariant(&mut self, node: NodeId) -> ValueId {
        let function = self.nest.function;
        debug_assert!(!self.inductions.inside.contains(&node), "a node comes before its uses");
        match (function.known(node), function.constant_sum(node)) {
            (Some(bits), _) => self.graph.constant(bits as u64),
            // The scalar loop may then fold the sum into its addresses, and never compute it.
            (_, Some((base, constant))) if function.constant_sum(base).is_none() => {
                let args = [self.value(base, TOP), self.graph.constant(constant as u64)];
                let op = Op::Binary(Bank::Int, BinaryOp::WrappingAdd);
                self.graph.push(Def::invariant(Kind::Step(op), &args))
            }
            _ => {
                self.graph.invariants.push(node);
                self.input(
                    function.blocks[self.nest.loops[TOP].header].params.len()
                        + self.graph.invariants.len()
                        - 1,
                )
            }
        }
    }
}
