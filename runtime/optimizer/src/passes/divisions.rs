//! Makes one division of the two that `DIV` with `rest` starts as. The original language has no
//! `MOD`, so often only the remainder is wanted.

use super::dead::is_used;
use crate::ir::*;
use xvm_bytecode::{Bank, BinaryOp};

pub fn share_divisions(function: &mut Function) {
    let is_used = is_used(function);
    for block in function.blocks.indices() {
        let nodes = std::mem::take(&mut function.blocks[block].nodes);
        let mut nodes = nodes.into_iter().peekable();
        while let Some(quotient) = nodes.next() {
            let Node { op, ref args, exit, .. } = function[quotient];
            let is_its_rest = |&next: &NodeId| {
                function[next].op == Op::Binary(BinaryOp::Mod) && function[next].args == *args
            };
            let Some(rest) = nodes.next_if(|next| {
                op == Op::Binary(BinaryOp::Div) && exit.is_some() && is_its_rest(next)
            }) else {
                function.blocks[block].nodes.push(quotient);
                continue;
            };
            let (a, b) = (args[0], args[1]);
            if is_used[quotient] {
                function.blocks[block].nodes.push(quotient);
                let whole = function.append(
                    block,
                    Node::new(Op::Binary(BinaryOp::WrappingMul), Bank::Int, &[quotient, b]),
                );
                function.nodes[rest] =
                    Node::new(Op::Binary(BinaryOp::WrappingSub), Bank::Int, &[a, whole]);
            } else {
                // The remainder checks for zero, and only the least int has a quotient that overflows.
                let least = function.int(i64::MIN);
                let test = function.append(
                    block,
                    Node::new(Op::Test(Bank::Int, Relation::Equal), Bank::Int, &[a, least]),
                );
                function.append(
                    block,
                    Node { exit, ..Node::new(Op::Guard(false), Bank::Int, &[test]) },
                );
                function.nodes[rest].exit = exit;
            }
            function.blocks[block].nodes.push(rest);
        }
    }
}
