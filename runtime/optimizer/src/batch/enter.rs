//! When a loop runs its batch in place of scalar iterations.
//!
//! A counted loop looks ahead, once, and starts with the batch if it will run long enough. Any
//! other loop runs a few scalar iterations, then the batch, and so on by turns.

use super::planner::Planned;
use crate::ir::*;
use crate::passes::SimpleLoop;
use xvm_bytecode::{Bank, BinaryOp};

/// The scalar iterations before each batch of a loop that may end at any moment.
const COUNTDOWN: i64 = 16;
/// The size of such a loop's first batch.
pub const FIRST_GUESS: usize = 64;

/// Returns whether the loop counts down.
pub fn insert(function: &mut Function, of: &SimpleLoop, batch: Op, planned: &Planned) -> bool {
    let lookahead = planned
        .limits
        .iter()
        .filter(|_| !planned.may_stop_early)
        .find_map(|&(test, expected)| look_ahead(function, of, planned, test, expected));
    let (from, test, expected, counter) = match lookahead {
        Some((test, expected)) => (of.entry, test, expected, None),
        None => {
            let (test, left) = count_down(function, of);
            (of.latch, test, false, Some(left))
        }
    };

    let args = function.blocks[from].end.args().to_vec();
    let [batched, scalar] = [(); 2].map(|()| function.add_block());
    let node = function
        .append(batched, Node::new(batch, Bank::Int, &[&args[..], &planned.invariants].concat()));
    let result = |(position, &arg): (usize, &NodeId)| {
        function.append(batched, Node::new(Op::Result(position), function[arg].bank, &[node]))
    };
    let mut results: Vec<NodeId> = args.iter().enumerate().map(result).collect();
    results.extend(counter.map(|_| function.int(COUNTDOWN)));
    function.blocks[batched].end = End::Jump { to: of.header, args: results };
    function.blocks[scalar].end =
        End::Jump { to: of.header, args: args.into_iter().chain(counter).collect() };
    // The scalar way is laid out as the likely one: one more jump adds little to a batch.
    let (yes, no, odds) = if expected { (batched, scalar, 0.01) } else { (scalar, batched, 0.99) };
    function.blocks[from].end = End::Branch { test, yes, no, odds, state: None };
    counter.is_some()
}

/// Adds a counter to the loop. Returns the test that it has not run out, and its next value.
fn count_down(function: &mut Function, of: &SimpleLoop) -> (NodeId, NodeId) {
    let counter = function.add_param(of.header, Bank::Int);
    let [start, step, zero] = [COUNTDOWN, -1, 0].map(|number| function.int(number));
    if let End::Jump { args, .. } = &mut function.blocks[of.entry].end {
        args.push(start);
    }
    let left = function
        .append(of.latch, Node::new(Op::Binary(BinaryOp::Add), Bank::Int, &[counter, step]));
    (
        function.append(
            of.latch,
            Node::new(Op::Test(Bank::Int, Relation::Less), Bank::Int, &[zero, left]),
        ),
        left,
    )
}

/// The loop's test as it will be after enough iterations to pay for a batch, and the truth that means "go on".
/// It need not be exact: it only chooses between two ways to the same result.
fn look_ahead(
    function: &mut Function,
    of: &SimpleLoop,
    planned: &Planned,
    test: NodeId,
    expected: bool,
) -> Option<(NodeId, bool)> {
    let Node { op, args, .. } = function[test].clone();
    let mut ahead = Lookahead { function, of, planned, moves: false };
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
    planned: &'a Planned,
    /// Whether an induction has been met.
    moves: bool,
}

impl Lookahead<'_> {
    fn value(&mut self, node: NodeId) -> Option<NodeId> {
        if self.is_outside(node) {
            return Some(node);
        }
        if let Some(position) =
            self.function.blocks[self.of.header].params.iter().position(|&param| param == node)
        {
            let start = self.function.blocks[self.of.entry].end.args()[position];
            let &(op, step) = self.planned.inductions.get(&node)?;

            let trips = self.planned.plan.break_even() as i64;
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
        let blocks = self.of.blocks.iter().map(|&block| &self.function.blocks[block]);
        !blocks
            .flat_map(|block| block.params.iter().chain(&block.nodes))
            .any(|&other| other == node)
    }

    fn append(&mut self, op: Op, a: NodeId, b: NodeId) -> NodeId {
        self.function.append(self.of.entry, Node::new(op, Bank::Int, &[a, b]))
    }
}
