//! Which of a compiled loop's instructions a sample of its time goes to.
//!
//! Compiled code stops only at the start of an iteration. So each instruction gets the share of the
//! loop's samples that it is expected to take of the loop's time.

use crate::cfg::Cfg;
use crate::heat::Heat;
use crate::ir::{End, Function, RegionIr, Source};
use crate::{Target, cycles};
use xvm_bytecode::Pc;

impl RegionIr {
    /// The instruction that lies `fraction` of the way through the time of the loop that starts at
    /// `in_loop`, and the inlined calls around it, the outermost first.
    pub fn instruction_at(
        &self,
        in_loop: Pc,
        fraction: f32,
        target: Target,
    ) -> Option<(Pc, Vec<Pc>)> {
        let of_functions =
            self.functions.iter().flat_map(|function| weights(function, in_loop, target));
        let weights = Vec::from_iter(of_functions);
        let mut left = fraction * weights.iter().map(|it| it.2).sum::<f32>();
        let &(function, source, _) = weights.iter().find(|it| {
            left -= it.2;
            left <= 0.0
        })?;
        let callers = source.caller.into_iter().flat_map(|state| function.frames(state));
        let mut calls = Vec::from_iter(callers.map(|state| state.pc));
        calls.reverse();
        Some((source.pc, calls))
    }

    /// Whether the routine that this instruction calls has been inlined there.
    pub fn inlines(&self, call: Pc) -> bool {
        self.functions.iter().any(|function| {
            function
                .states
                .iter()
                .any(|state| state.caller.is_some_and(|it| function.states[it].pc == call))
        })
    }
}

fn weights(function: &Function, in_loop: Pc, target: Target) -> Vec<(&Function, Source, f32)> {
    let cfg = Cfg::new(function);
    let (heat, mut weights) = (Heat::new(function, &cfg), Vec::new());
    for &id in cfg.order.iter().filter(|&&id| heat.in_loop[id] == Some(in_loop)) {
        let block = &function.blocks[id];
        let nodes = block
            .nodes
            .iter()
            .map(|&node| (node, cycles::throughput(function, &function[node], target)));
        let test = if let End::Branch { test, .. } = block.end { Some(test) } else { None };
        for (node, cycles) in nodes.chain(test.map(|test| (test, cycles::end(&block.end, target))))
        {
            weights.extend(
                function[node].source.map(|source| (function, source, cycles * heat.runs[id])),
            );
        }
    }
    weights
}
