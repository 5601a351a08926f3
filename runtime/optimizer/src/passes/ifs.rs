//! Replaces a short `if` that goes both ways by computing both sides and selecting.

use crate::cfg::Cfg;
use crate::ir::*;
use crate::{Hints, Target};
use xvm_bytecode::{Bank, BinaryOp, UnaryOp};

/// A branch that goes one way less often than this is taken to be well predicted.
const MIN_ODDS: f32 = 0.1;
/// Selecting a double takes longer, and only machine code does it.
const MIN_ODDS_FOR_DOUBLES: f32 = 0.2;
/// The most nodes and selects that may stand for one branch.
const MAX_COST: usize = 5;

pub fn convert_ifs(function: &mut Function, hints: &Hints, target: Target) {
    for block in Cfg::new(function).order.into_iter().rev() {
        convert(function, block, hints, target);
    }
}

fn convert(function: &mut Function, block: BlockId, hints: &Hints, target: Target) -> Option<()> {
    let End::Branch { test, yes, no, odds, state: Some(state) } = function.blocks[block].end else {
        return None;
    };
    let (End::Jump { to, args: if_yes }, End::Jump { to: other, args: if_no }) =
        (&function.blocks[yes].end, &function.blocks[no].end)
    else {
        return None;
    };
    let to = Some(*to).filter(|to| to == other)?;
    // Where the test says that the two are equal, the second will do for both.
    let are_equal = |pair: [NodeId; 2]| {
        function[test].op == Op::Test(Bank::Int, Relation::Equal)
            && pair.iter().all(|side| function[test].args.contains(side))
    };
    let choice = |(&yes, &no)| if are_equal([yes, no]) { (no, no) } else { (yes, no) };
    let choices = Vec::from_iter(if_yes.iter().zip(if_no).map(choice));
    let differing = || choices.iter().filter(|(yes, no)| yes != no);
    let arms = [&function.blocks[yes].nodes[..], &function.blocks[no].nodes].concat();

    let pc = function.states[state].pc;
    let is_one_extreme = arms.is_empty()
        && differing().count() == 1
        && differing().all(|&(yes, no)| extreme(function, test, yes, no).is_some());
    let takes_doubles = target == Target::MachineCode
        && (is_one_extreme || odds.min(1.0 - odds) >= MIN_ODDS_FOR_DOUBLES);
    let is_selectable = |node: NodeId| takes_doubles || function[node].bank == Bank::Int;
    let may_run_anyway = |&node: &NodeId| {
        is_cheap(&function[node])
            && is_selectable(node)
            && (function[node].exit.is_none() || !hints.cautious.contains(&pc))
    };
    let pays = is_one_extreme
        || arms.is_empty() && differing().count() == 0
        || odds.min(1.0 - odds) >= MIN_ODDS && arms.len() + differing().count() <= MAX_COST;
    (pays && arms.iter().all(may_run_anyway) && differing().all(|&(yes, _)| is_selectable(yes)))
        .then_some(())?;

    for &id in &arms {
        let node = &mut function.nodes[id];
        match &mut node.exit {
            Some(exit) => *exit = Exit { state, cause: Cause::Speculation(pc) },
            None => node.op = node.op.unchecked(node.bank),
        }
    }
    function.blocks[block].nodes.extend(arms);
    let args =
        choices.into_iter().map(|(yes, no)| choose(function, block, test, yes, no)).collect();
    function.blocks[block].end = End::Jump { to, args };
    Some(())
}

fn is_cheap(node: &Node) -> bool {
    use BinaryOp::*;
    match node.op {
        Op::Binary(Add | Sub | Mul) | Op::Unary(UnaryOp::Neg | UnaryOp::Abs) | Op::Select => true,
        _ if node.bank == Bank::Double => false,
        Op::Binary(Div | Mod) => node.exit.is_none(),
        Op::Binary(Pow | DivUnsigned | ModUnsigned) => false,
        op => op.is_pure(),
    }
}

fn choose(
    function: &mut Function,
    block: BlockId,
    test: NodeId,
    yes: NodeId,
    no: NodeId,
) -> NodeId {
    let step_from = |stepped: NodeId, base: NodeId| {
        let (_, step) = function
            .constant_sum(stepped)
            .filter(|&(from, step)| from == base && step.unsigned_abs() == 1)?;
        Some(step)
    };
    let (op, args) = if yes == no {
        return yes;
    } else if let Some(op) = extreme(function, test, yes, no)
        // Those of doubles treat NaN and zeros otherwise.
        && function[yes].bank == Bank::Int
    {
        (Op::Binary(op), vec![yes, no])
    } else if let Some(step) = step_from(yes, no).filter(|_| function[yes].exit.is_none()) {
        // A test is 0 or 1, so it can be the step itself.
        (
            Op::Binary(if step == 1 { BinaryOp::WrappingAdd } else { BinaryOp::WrappingSub }),
            vec![no, test],
        )
    } else {
        (Op::Select, vec![test, yes, no])
    };
    function.append(block, Node::new(op, function[yes].bank, &args))
}

/// `Min` or `Max`, if that is what choosing between the two by `test` comes to.
fn extreme(function: &Function, test: NodeId, yes: NodeId, no: NodeId) -> Option<BinaryOp> {
    match (function[test].op, &function[test].args[..]) {
        (Op::Test(_, Relation::Less), args) if args == [yes, no] => Some(BinaryOp::Min),
        (Op::Test(_, Relation::Less), args) if args == [no, yes] => Some(BinaryOp::Max),
        _ => None,
    }
}
