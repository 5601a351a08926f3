//! Removes what nothing needs.

use super::tidy::{kept, retain_params};
use crate::cfg::Cfg;
use crate::ir::*;
use index_vec::{IndexVec, index_vec};
use xvm_bytecode::Bank;

/// If it is still unknown after this many which parameters calls need, all are passed.
const MAX_ROUNDS: usize = 12;

pub fn drop_dead(function: &mut Function) {
    let cfg = Cfg::new(function);
    let needed = Marker::new(function, &cfg, false).mark(|_, _| true);
    sweep(function, &cfg, &needed);
}

/// Also takes out of the blocks what branches and exits can work out when they come to it.
pub fn schedule(function: &mut Function) {
    let cfg = Cfg::new(function);
    let needed = Marker::new(function, &cfg, true).mark(|_, _| true);
    sweep(function, &cfg, &needed);
}

/// Which nodes' results are wanted by another node, a block's end or a state.
pub(super) fn is_used(function: &Function) -> IndexVec<NodeId, bool> {
    let mut is_used = index_vec![false; function.nodes.len()];
    for block in &function.blocks {
        let nodes = || block.nodes.iter().map(|&node| &function[node]);
        let states = function.exit_states(block).chain(block.state).chain(block.end.state());
        let args = nodes().flat_map(|node| &node.args).chain(block.end.args()).copied();
        args.chain(states.flat_map(|state| function.state_nodes(state)))
            .for_each(|node| is_used[node] = true);
    }
    is_used
}

/// Stops passing what a function only passes on to its own calls, or does not use at all.
pub fn drop_unused_params(region: &mut RegionIr) {
    let cfgs: IndexVec<FunctionId, Cfg> = region.functions.iter().map(Cfg::new).collect();
    let mut used: IndexVec<FunctionId, Vec<bool>> = region
        .functions
        .iter()
        .map(|function| vec![false; function.blocks[ENTRY].params.len()])
        .collect();
    let is_settled = (0..MAX_ROUNDS).any(|_| {
        let mut changed = false;
        for (id, function) in region.functions.iter_enumerated().skip(1).rev() {
            let needed = Marker::new(function, &cfgs[id], false)
                .mark(|callee, position| used[callee][position]);
            let now: Vec<bool> =
                function.blocks[ENTRY].params.iter().map(|&param| needed[param]).collect();
            changed |= now != used[id];
            used[id] = now;
        }
        !changed
    });
    if !is_settled {
        return;
    }
    for (id, function) in region.functions.iter_mut_enumerated() {
        if id != ROOT {
            retain_params(function, &cfgs[id], ENTRY, &used[id]);
        }
        for node in &mut function.nodes {
            if let Op::Call(callee) = node.op {
                node.args = kept(&node.args, &used[callee]);
            }
        }
        if id != ROOT {
            // What only passed a dropped parameter on still refers to it.
            drop_dead(function);
        }
    }
}

fn sweep(function: &mut Function, cfg: &Cfg, needed: &IndexVec<NodeId, bool>) {
    for &block in &cfg.order {
        function.blocks[block].nodes.retain(|&node| needed[node]);
        if block != ENTRY {
            let keep: Vec<bool> =
                function.blocks[block].params.iter().map(|&param| needed[param]).collect();
            retain_params(function, cfg, block, &keep);
        }
    }
}

/// Finds the nodes that effects, exits and terminators depend on.
struct Marker<'a> {
    function: &'a Function,
    cfg: &'a Cfg,
    lazy: bool,
    needed: IndexVec<NodeId, bool>,
    seen_states: IndexVec<StateId, bool>,
    pending: Vec<NodeId>,
}

impl<'a> Marker<'a> {
    fn new(function: &'a Function, cfg: &'a Cfg, lazy: bool) -> Self {
        let (needed, seen_states) =
            (index_vec![false; function.nodes.len()], index_vec![false; function.states.len()]);
        Marker { function, cfg, lazy, needed, seen_states, pending: Vec::new() }
    }

    fn mark(mut self, is_passed: impl Fn(FunctionId, usize) -> bool) -> IndexVec<NodeId, bool> {
        let function = self.function;
        let param_places = function.param_places();
        for &id in &self.cfg.order {
            let block = &function.blocks[id];
            let acts =
                |&&node: &&NodeId| function[node].exit.is_some() || function[node].op.has_effect();
            self.pending.extend(block.nodes.iter().filter(acts));
            block.state.into_iter().chain(block.end.state()).for_each(|state| self.remember(state));
            match block.end {
                End::Branch { test, .. } => self.test(test),
                End::Return(ref values) => self.pending.extend(values),
                _ => {}
            }
        }
        while let Some(id) = self.pending.pop() {
            if std::mem::replace(&mut self.needed[id], true) {
                continue;
            }
            let node = &function[id];
            node.exit.into_iter().for_each(|exit| self.remember(exit.state));
            match node.op {
                Op::Param => {
                    let (block, position) = param_places[id];
                    let sources = self.cfg.predecessors[block].iter();
                    self.pending.extend(
                        sources.map(|&from| function.blocks[from].end.args()[position as usize]),
                    );
                }
                Op::Guard(_) => self.test(node.args[0]),
                Op::Call(callee) => {
                    let passed = node
                        .args
                        .iter()
                        .enumerate()
                        .filter(|&(position, _)| is_passed(callee, position));
                    self.pending.extend(passed.map(|(_, &arg)| arg));
                }
                _ => self.pending.extend(&node.args),
            }
        }
        self.needed
    }

    fn test(&mut self, test: NodeId) {
        match &self.function[test] {
            Node { op: Op::Test(..), args, .. } if self.lazy => self.pending.extend(args),
            _ => self.pending.push(test),
        }
    }

    fn remember(&mut self, state: StateId) {
        let function = self.function;
        let mut next = Some(state);
        while let Some(state) =
            next.filter(|&state| !std::mem::replace(&mut self.seen_states[state], true))
        {
            function.states[state]
                .bindings
                .iter()
                .flat_map(|binding| binding.value.nodes())
                .for_each(|node| self.remember_node(node));
            next = function.states[state].caller;
        }
    }

    /// An exit can do one cheap step itself, or compare the results of two.
    fn remember_node(&mut self, id: NodeId) {
        let node = &self.function[id];
        match node.op {
            Op::Order(_) if self.lazy => {
                for &arg in &node.args {
                    if matches!(self.function[arg].op, Op::Order(_)) {
                        self.pending.push(arg)
                    } else {
                        self.remember_node(arg)
                    }
                }
            }
            Op::Binary(_) if self.lazy && node.bank == Bank::Int && node.exit.is_none() => {
                self.pending.extend(&node.args)
            }
            _ => self.pending.push(id),
        }
    }
}
