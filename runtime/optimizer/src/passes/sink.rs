//! Computes a loop variable's next value only once the old one is dead, so that both can have the
//! same place and the loop needs no move.

use super::addresses::values;
use crate::Meter;
use crate::cfg::Cfg;
use crate::ir::*;
use rustc_hash::FxHashSet;
use xvm_bytecode::Bank;

/// Longer blocks are left alone, which bounds the cost; one more move hardly slows them.
const MAX_BLOCK: usize = 200;

/// A step such as `i + 1` that also makes an address is done again at the jump back. The first one
/// is then free to fold into the address.
pub fn repeat_steps(function: &mut Function) {
    let cfg = Cfg::new(function);
    let is_value = values(function, &cfg, false);
    let nodes = cfg.order.iter().flat_map(|&block| &function.blocks[block].nodes);
    let used: FxHashSet<NodeId> = nodes.flat_map(|&node| &function[node].args).copied().collect();
    for &block in &cfg.order {
        let End::Jump { to, args } = function.blocks[block].end.clone() else { continue };
        for (position, arg) in args.into_iter().enumerate() {
            let is_step = function
                .constant_sum(arg)
                .is_some_and(|(from, _)| from == function.blocks[to].params[position]);
            if is_step && !is_value[arg] && (used.contains(&arg) || function[arg].exit.is_none()) {
                let again = Node::new(
                    function[arg].op.unchecked(Bank::Int),
                    Bank::Int,
                    &function[arg].args,
                );
                function.blocks[block].end.args_mut()[position] = function.append(block, again);
            }
        }
    }
}

/// Moves what only a jump needs down past the last use of the parameter that it replaces.
pub fn sink(function: &mut Function, meter: &Meter) -> Option<()> {
    for block in function.blocks.indices() {
        let End::Jump { to, args } = function.blocks[block].end.clone() else { continue };
        for (arg, param) in args.into_iter().zip(function.blocks[to].params.clone()) {
            meter.check()?;
            let nodes = &function.blocks[block].nodes;
            if nodes.len() <= MAX_BLOCK
                && function[arg].op.is_pure()
                && function[arg].exit.is_none()
                && let Some(from) = nodes.iter().position(|&node| node == arg)
                && let Some(last) =
                    nodes.iter().rposition(|&node| needs(function, node, param, meter))
                && last > from
                && !nodes[from + 1..=last].iter().any(|&node| {
                    needs(function, node, arg, meter)
                        || function[node].op.has_effect() && !function[node].op.is_access()
                })
            {
                function.blocks[block].nodes[from..=last].rotate_left(1);
            }
        }
    }
    Some(())
}

/// Errs on the safe side, by looking through every operand as an exit may have to.
fn needs(function: &Function, node: NodeId, value: NodeId, meter: &Meter) -> bool {
    let mut looked_at = 2;
    let through = |node: NodeId| function[node].args.iter().copied();
    let kept = function[node].exit.into_iter().flat_map(|exit| function.state_nodes(exit.state));
    let tested = through(node).filter(|_| matches!(function[node].op, Op::Guard(_)));
    let is_needed = through(node).any(|arg| arg == value)
        || kept.chain(tested).any(|kept| {
            looked_at += 1;
            kept == value
                || through(kept).any(|arg| arg == value || through(arg).any(|arg| arg == value))
        });
    meter.spend(looked_at);
    is_needed
}
