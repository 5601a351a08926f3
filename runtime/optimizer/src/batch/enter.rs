//! When a loop runs its batch in place of scalar iterations.
//!
//! A counted loop looks ahead, once, and starts with the batch if it will run long enough. Any
//! other loop, and any that holds loops, *counts down*: it runs as many scalar iterations as its last
//! batch has asked for, then the batch, and so on by turns. So does an outermost loop whose batches
//! may not pay, as it might be entered only once, and could then not be timed both ways.

use super::Planned;
use crate::induction::{Counter, Inductions};
use crate::ir::*;
use crate::passes::{SimpleLoop, exit_to_start};
use xvm_bytecode::{Bank, BinaryOp};

/// A plan that is expected to be this many times as fast needs no timing.
const SURE_SPEED_UP: f32 = 1.5;

pub fn insert(
    function: &mut Function,
    of: &SimpleLoop,
    inductions: &Inductions,
    index: usize,
    planned: Planned,
    is_outermost: bool,
) -> BatchSite {
    let Planned { mut site, invariants, limits, may_stop_early, .. } = planned;
    let is_nest = !site.inner.is_empty();
    let is_doubtful = is_outermost && !is_nest && site.speed_up < SURE_SPEED_UP;
    let may_look_ahead = !may_stop_early && !is_doubtful;
    let lookahead = limits.iter().filter(|_| may_look_ahead).find_map(|&(test, expected)| {
        look_ahead(function, of, inductions, site.break_even as i64, test, expected)
    });
    site.counts_down = is_nest || lookahead.is_none();
    site.results = if is_nest { carried_vars(function, of) } else { Vec::new() };
    let call = Call { of, site: &site, index, invariants: &invariants };
    if site.counts_down {
        let counter = function.add_param(of.header, Bank::Int);
        let [step, zero] = [-BatchSite::TICK, 0].map(|number| function.int(number));
        let left = function
            .append(of.latch, Node::new(Op::Binary(BinaryOp::Add), Bank::Int, &[counter, step]));
        let goes_on = function.append(
            of.latch,
            Node::new(Op::Test(Bank::Int, Relation::Less), Bank::Int, &[zero, left]),
        );
        call.insert(function, of.latch, (goes_on, false), left, left);
    }
    let first_wait = if lookahead.is_some() { i64::from(i32::MAX) } else { site.pause() as i64 };
    let [wait, zero] = [first_wait * BatchSite::TICK, 0].map(|number| function.int(number));
    match (lookahead, &mut function.blocks[of.entry].end) {
        (Some(test), _) => call.insert(function, of.entry, test, wait, zero),
        (None, End::Jump { args, .. }) => args.push(wait),
        _ => unreachable!("a loop is entered by a jump"),
    }
    site
}

struct Call<'a> {
    of: &'a SimpleLoop,
    site: &'a BatchSite,
    index: usize,
    invariants: &'a [NodeId],
}

impl Call<'_> {
    /// Runs the batch on the way from `from` to the header, if the test has this truth. Otherwise the
    /// loop's counter gets `wait`. `left` is what that has come to.
    fn insert(
        &self,
        function: &mut Function,
        from: BlockId,
        (test, truth): (NodeId, bool),
        wait: NodeId,
        left: NodeId,
    ) {
        let (mut args, header) = (function.blocks[from].end.args().to_vec(), self.of.header);
        let [batched, scalar] = [(); 2].map(|()| function.add_block());
        let given = [&args[..], self.invariants, &[left]].concat();
        let node = function.append(batched, Node::new(Op::Batch(self.index), Bank::Int, &given));
        args.extend(self.site.counts_down.then_some(wait));
        let banks = Vec::from_iter(args.iter().map(|&arg| function[arg].bank));
        let mut result = |position, bank| {
            function.append(batched, Node::new(Op::Result(position), bank, &[node]))
        };
        let results = Vec::from_iter(
            banks.into_iter().enumerate().map(|(position, bank)| result(position, bank)),
        );
        if !self.site.inner.is_empty() {
            // A batch that has been put aside goes on from the very start of an iteration.
            let is_suspended = result(args.len(), Bank::Int);
            let exit = Some(exit_to_start(function, self.of, &results, Cause::Leaves));
            function.append(
                batched,
                Node { exit, ..Node::new(Op::Guard(false), Bank::Int, &[is_suspended]) },
            );
        }
        function.blocks[batched].end = End::Jump { to: header, args: results };
        function.blocks[scalar].end = End::Jump { to: header, args };
        // The scalar way is laid out as the likely one: one more jump adds little to a batch.
        let (yes, no, odds) = if truth { (batched, scalar, 0.01) } else { (scalar, batched, 0.99) };
        function.blocks[from].end = End::Branch { test, yes, no, odds, state: None };
    }
}

/// The variables that the loop changes, as they are at the start of an iteration.
fn carried_vars(function: &Function, of: &SimpleLoop) -> Vec<CarriedVar> {
    let params = &function.blocks[of.header].params;
    let carried = function.states[of.state].bindings.iter().map(|binding| {
        let words =
            binding.value.words().map(|word| params.iter().position(|&param| param == word));
        CarriedVar { var: binding.var, ty: binding.value.ty(), words: words.collect() }
    });
    carried.filter(|var| var.words.iter().any(Option::is_some)).collect()
}

/// The loop's test as it will be after enough iterations to pay for a batch, and the truth that means "go on".
/// It need not be exact: it only chooses between two ways to the same result.
fn look_ahead(
    function: &mut Function,
    of: &SimpleLoop,
    inductions: &Inductions,
    trips: i64,
    test: NodeId,
    expected: bool,
) -> Option<(NodeId, bool)> {
    let Node { op, args, .. } = function[test].clone();
    let mut ahead = Lookahead { function, of, inductions, trips, moves: false };
    let (a, b) = (ahead.value(args[0])?, ahead.value(args[1])?);
    ahead.moves.then_some(())?;
    if op == Op::Test(Bank::Int, Relation::Less) {
        let (a, b) = ahead.gather_constants(a, b);
        return Some((ahead.append(op, a, b), expected));
    }
    // A loop that runs until two values meet runs on if their order has not changed.
    let less = Op::Test(Bank::Int, Relation::Less);
    let later = ahead.append(less, a, b);
    let first = |function: &Function, node: NodeId| {
        let position = function.blocks[of.header].params.iter().position(|&param| param == node);
        position.map(|position| function.blocks[of.entry].end.args()[position])
    };
    let now = [args[0], args[1]]
        .map(|arg| first(ahead.function, arg).or((ahead.is_outside(arg)).then_some(arg)));
    let now = ahead.append(less, now[0]?, now[1]?);
    (!expected).then(|| (ahead.append(Op::Test(Bank::Int, Relation::Equal), now, later), true))
}

/// Computes, before a loop, what its values will be some iterations later.
struct Lookahead<'a> {
    function: &'a mut Function,
    of: &'a SimpleLoop,
    inductions: &'a Inductions,
    trips: i64,
    /// Whether an induction has been met.
    moves: bool,
}

impl Lookahead<'_> {
    fn value(&mut self, node: NodeId) -> Option<NodeId> {
        if self.is_outside(node) {
            return Some(node);
        }
        if let Some(Counter { op, by: step, position }) = self.inductions.counter(node) {
            let start = self.function.blocks[self.of.entry].end.args()[position];
            let trips = self.trips;
            self.moves = true;
            if let Some(step) = self.function.known(step) {
                let distance = self.function.int(step.wrapping_mul(if op == BinaryOp::Sub {
                    -trips
                } else {
                    trips
                }));
                return Some(self.append(Op::Binary(BinaryOp::WrappingAdd), start, distance));
            }
            let trips = self.function.int(trips);
            let distance = self.append(Op::Binary(BinaryOp::WrappingMul), step, trips);
            return Some(self.append(Op::Binary(op.wrapping()), start, distance));
        }
        // One step from an induction at most, so that this stays cheap to run.
        let Node { op: op @ Op::Binary(_), args, .. } = self.function[node].clone() else {
            return None;
        };
        let is_leaf = |arg: &NodeId| self.is_outside(*arg) || self.function[*arg].op == Op::Param;
        args.iter().all(is_leaf).then_some(())?;
        let (a, b) = (self.value(args[0])?, self.value(args[1])?);
        Some(self.append(op.unchecked(Bank::Int), a, b))
    }

    /// Turns `x + 20` against `100` into `x` against `80`, which is one instruction less.
    fn gather_constants(&mut self, a: NodeId, b: NodeId) -> (NodeId, NodeId) {
        let mut gather = |sum, other| {
            let ((base, added), limit) =
                (self.function.constant_sum(sum)?, self.function.known(other)?);
            Some((base, self.function.int(limit.saturating_sub(added))))
        };
        gather(a, b).or_else(|| gather(b, a).map(|(b, a)| (a, b))).unwrap_or((a, b))
    }

    fn is_outside(&self, node: NodeId) -> bool {
        !self.inductions.inside.contains(&node)
    }

    fn append(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        self.function.append(self.of.entry, Node::new(op, Bank::Int, &[a, b]))
    }
}
