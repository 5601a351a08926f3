//! What each operation takes and gives.

use super::{Checked, require};
use crate::ir::*;
use smallvec::{SmallVec, smallvec};
use xvm_bytecode::Bank::{self, Double, Int};
use xvm_bytecode::mnemonic;

/// The most values that a folded address adds up.
const MAX_TERMS: usize = 2;

type Banks = SmallVec<[Bank; 4]>;

pub fn check(region: &RegionIr, function: &Function, node: &Node) -> Checked {
    let (takes, gives) = signature(region, function, node)?;
    match_banks(function, &node.args, takes.into_iter()).map_err(|fault| format!("it {fault}"))?;
    require!(node.bank == gives, "it gives {}, not {}", mnemonic(gives), mnemonic(node.bank));
    Ok(())
}

pub fn match_banks(
    function: &Function,
    args: &[NodeId],
    banks: impl ExactSizeIterator<Item = Bank>,
) -> Checked {
    require!(args.len() == banks.len(), "has {} arguments, not {}", args.len(), banks.len());
    for (&arg, bank) in args.iter().zip(banks) {
        require!(function[arg].bank == bank, "needs {} for v{}", mnemonic(bank), arg.index());
    }
    Ok(())
}

/// The values of the function's first return, which its others must match.
pub fn returned(function: &Function) -> Option<&[NodeId]> {
    function.blocks.iter().find_map(|block| match &block.end {
        End::Return(values) => Some(&values[..]),
        _ => None,
    })
}

/// The banks of a node's arguments and of its result. An operation with no result has an int.
fn signature(region: &RegionIr, function: &Function, node: &Node) -> Result<(Banks, Bank), String> {
    let (bank, count) = (node.bank, node.args.len());
    let address = |terms: usize| -> Banks { smallvec![Int; terms.min(MAX_TERMS)] };
    // Where either bank will do.
    let given = |position: usize| node.args.get(position).map_or(Int, |&arg| function[arg].bank);
    Ok(match node.op {
        Op::Const(_) | Op::Param => {
            return Err("a constant or parameter is listed as a node".into());
        }
        Op::Binary(_) => (smallvec![bank; 2], bank),
        Op::Unary(_) => (smallvec![bank], bank),
        Op::ToDouble => (smallvec![Int], Double),
        Op::Truncate | Op::Bits => (smallvec![Double], Int),
        Op::NumberToDouble => (smallvec![Int; 2], Double),
        Op::Order(of) | Op::Test(of, _) => (smallvec![of; 2], Int),
        Op::Select => (smallvec![Int, bank, bank], bank),
        Op::Load(tag, _) => (address(count), Bank::of(tag)),
        Op::Inspect(..) => (address(count), Int),
        Op::Store(tag, _) => {
            (address(count.saturating_sub(1)).into_iter().chain([Bank::of(tag)]).collect(), Int)
        }
        Op::Guard(_) | Op::Seed => (smallvec![Int], Int),
        Op::Poll => (smallvec![], Int),
        Op::Call(callee) => {
            let callee = &region.functions[callee];
            (callee.blocks[ENTRY].params.iter().map(|&param| callee[param].bank).collect(), Int)
        }
        Op::Callout(at) => (
            region.callouts[at].inputs.iter().flat_map(|input| input.1.banks()).copied().collect(),
            Int,
        ),
        Op::Draw => (smallvec![given(0)], Int),
        Op::Batch(site) => {
            ((0..region.batches[site].plan.inputs).map(given).chain([Int]).collect(), Int)
        }
        Op::Result(position) => {
            let gives =
                node.args.first().and_then(|&of| result(region, function, of, position, bank));
            (smallvec![Int], gives.ok_or_else(|| format!("its argument has no result {position}"))?)
        }
    })
}

/// The bank of one of a node's results. `assumed` is that of a callee that never returns.
fn result(
    region: &RegionIr,
    function: &Function,
    of: NodeId,
    position: usize,
    assumed: Bank,
) -> Option<Bank> {
    let Node { op, args, .. } = &function[of];
    match *op {
        Op::Call(callee) => {
            let callee = &region.functions[callee];
            returned(callee)
                .map_or(Some(assumed), |values| Some(callee[*values.get(position)?].bank))
        }
        Op::Callout(at) => region.callouts[at]
            .outputs
            .iter()
            .flat_map(|output| output.1.banks())
            .nth(position)
            .copied(),
        Op::Batch(site) if position >= region.batches[site].plan.carried.len() => {
            (position < region.batches[site].plan.carried.len() + 2).then_some(Bank::Int)
        }
        Op::Draw | Op::Batch(_) => Some(function[*args.get(position)?].bank),
        _ => None,
    }
}
