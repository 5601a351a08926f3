//! Checks the rules of the SSA that every pass must keep and that both back ends rely on.

mod types;

use crate::cfg::Cfg;
use crate::ir::*;
use index_vec::{IndexVec, index_vec};
use std::fmt;
use xvm_bytecode::{Bank, mnemonic};

/// Which nodes must stand in a block.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    /// All but constants and parameters.
    Full,
    /// Not those that a branch, guard or exit works out for itself, as after `schedule`.
    Scheduled,
}

/// A broken rule, and where in the printed function it is.
#[derive(Debug)]
pub struct VerifyError {
    pub function: FunctionId,
    pub block: BlockId,
    /// `None` for the block's parameters, state and end.
    pub node: Option<NodeId>,
    pub message: String,
}

type Checked = Result<(), String>;

macro_rules! require {
    ($holds:expr, $($message:tt)*) => {
        if !$holds {
            return Err(format!($($message)*));
        }
    };
}
use require;

/// Checks the blocks of a function that can be reached, and gives the first fault.
pub fn verify(region: &RegionIr, id: FunctionId, placement: Placement) -> Result<(), VerifyError> {
    let function = &region.functions[id];
    let at = |block, node| move |message| VerifyError { function: id, block, node, message };
    // No graph can be made of a function that breaks this.
    for (from, block) in function.blocks.iter_enumerated() {
        let is_wrong = |to: &BlockId| *to == ENTRY || to.index() >= function.blocks.len();
        if let Some(to) = block.end.successors().into_iter().find(is_wrong) {
            return Err(at(from, None)(format!("b{} cannot be jumped to", to.index())));
        }
    }
    let cfg = Cfg::new(function);
    let mut verifier = Verifier {
        region,
        id,
        function,
        cfg: &cfg,
        placement,
        defined_in: index_vec![None; function.nodes.len()],
        checked_in: index_vec![None; function.states.len()],
        block: ENTRY,
    };
    for &block in &cfg.order {
        verifier.start(block).map_err(at(block, None))?;
        let mut producer = None;
        for &node in &function.blocks[block].nodes {
            verifier.node(node, &mut producer).map_err(at(block, Some(node)))?;
        }
        verifier.end().map_err(at(block, None))?;
    }
    Ok(())
}

/// Visits each block after its dominators, so a definition that it has not met yet dominates no use.
struct Verifier<'a> {
    region: &'a RegionIr,
    id: FunctionId,
    function: &'a Function,
    cfg: &'a Cfg,
    placement: Placement,
    defined_in: IndexVec<NodeId, Option<BlockId>>,
    /// Where each state last passed. It need not be checked again in the blocks that this dominates.
    checked_in: IndexVec<StateId, Option<BlockId>>,
    block: BlockId,
}

impl Verifier<'_> {
    fn start(&mut self, id: BlockId) -> Checked {
        self.block = id;
        let block = &self.function.blocks[id];
        for &param in &block.params {
            require!(self.function[param].op == Op::Param, "v{} is no parameter", param.index());
            self.define(param)?;
        }
        block.state.map_or(Ok(()), |state| self.state(state))
    }

    /// `producer` is the latest node of the block that is not a result.
    fn node(&mut self, id: NodeId, producer: &mut Option<NodeId>) -> Checked {
        let node = &self.function[id];
        match node.op {
            Op::Guard(_) => node.args.iter().try_for_each(|&test| self.lazy_use(test))?,
            _ => node.args.iter().try_for_each(|&arg| self.use_value(arg))?,
        }
        types::check(self.region, self.function, node)?;
        match node.op {
            Op::Result(_) => {
                require!(*producer == Some(node.args[0]), "it does not follow its argument")
            }
            _ => *producer = Some(id),
        }
        let can_fail = node.op.is_access()
            || matches!(node.op, Op::Guard(_) | Op::Poll | Op::Call(_) | Op::Callout(_));
        match node.exit {
            Some(exit) => self.state(exit.state)?,
            None => require!(!can_fail, "it has no exit"),
        }
        self.define(id)
    }

    fn end(&mut self) -> Checked {
        let function = self.function;
        let end = &function.blocks[self.block].end;
        match *end {
            End::Jump { to, ref args } => {
                args.iter().try_for_each(|&arg| self.use_value(arg))?;
                let params = function.blocks[to].params.iter().map(|&param| function[param].bank);
                types::match_banks(function, args, params)
                    .map_err(|fault| format!("the jump to b{} {fault}", to.index()))?;
            }
            End::Branch { test, yes, no, odds, .. } => {
                self.lazy_use(test)?;
                require!(function[test].bank == Bank::Int, "the branch tests a double");
                require!((0.0..=1.0).contains(&odds), "the branch has odds of {odds}");
                for to in [yes, no] {
                    let (ways, params) = (&self.cfg.predecessors[to], &function.blocks[to].params);
                    require!(
                        ways.len() == 1,
                        "the branch's target b{} has another way in",
                        to.index()
                    );
                    require!(
                        params.is_empty(),
                        "the branch's target b{} has parameters",
                        to.index()
                    );
                }
            }
            End::Return(ref values) => {
                require!(self.id != ROOT, "the root function returns");
                values.iter().try_for_each(|&value| self.use_value(value))?;
                let first = types::returned(function).unwrap_or_default();
                types::match_banks(
                    function,
                    values,
                    first.iter().map(|&value| function[value].bank),
                )
                .map_err(|fault| format!("the return {fault}"))?;
            }
            End::Exit(_) => {}
            End::Open => return Err("the block has no terminator".into()),
        }
        end.state().map_or(Ok(()), |state| self.state(state))
    }

    fn define(&mut self, id: NodeId) -> Checked {
        require!(
            self.defined_in[id].replace(self.block).is_none(),
            "v{} is defined twice",
            id.index()
        );
        Ok(())
    }

    fn dominates_here(&self, block: Option<BlockId>) -> bool {
        block.is_some_and(|block| self.cfg.dominates(block, self.block))
    }

    fn use_value(&self, id: NodeId) -> Checked {
        require!(
            self.function.known(id).is_some() || self.dominates_here(self.defined_in[id]),
            "v{} is used where no definition dominates it",
            id.index()
        );
        Ok(())
    }

    /// A use by a branch, guard or state, which once scheduled may work the value out itself.
    fn lazy_use(&self, id: NodeId) -> Checked {
        let node = &self.function[id];
        let is_lazy = self.placement == Placement::Scheduled
            && self.defined_in[id].is_none()
            && node.exit.is_none();
        match (node.op, node.bank) {
            (Op::Order(_), _) if is_lazy => {
                node.args.iter().try_for_each(|&arg| self.lazy_use(arg))
            }
            (Op::Test(..) | Op::Binary(_), Bank::Int) if is_lazy => {
                node.args.iter().try_for_each(|&arg| self.use_value(arg))
            }
            _ => self.use_value(id),
        }
    }

    fn state(&mut self, id: StateId) -> Checked {
        if self.dominates_here(self.checked_in[id]) {
            return Ok(());
        }
        let state = &self.function.states[id];
        self.bindings(state).map_err(|fault| format!("in the state at @{}, {fault}", state.pc))?;
        self.checked_in[id] = Some(self.block);
        let Some(caller) = state.caller else { return Ok(()) };
        require!(caller < id, "the state at @{} is not newer than its caller's", state.pc);
        self.state(caller)
    }

    fn bindings(&self, State { bindings, .. }: &State) -> Checked {
        require!(
            bindings.is_sorted_by(|a, b| a.var < b.var),
            "the variables are repeated or out of order"
        );
        for &Binding { var, value: Typed { tag, node, is_double } } in bindings {
            require!(var.index() < self.region.vars.len(), "variable {} is unknown", var.index());
            self.lazy_use(node)?;
            let is_right = self.function[node].bank == Bank::of(tag);
            require!(is_right, "v{} cannot have the tag {}", node.index(), mnemonic(tag));
            if let Some(is_double) = is_double {
                self.lazy_use(is_double)?;
                let are_ints =
                    tag == xvm_bytecode::Tag::Int && self.function[is_double].bank == Bank::Int;
                require!(are_ints, "the words of the number v{} are not ints", node.index());
            }
        }
        Ok(())
    }
}

impl fmt::Display for VerifyError {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "f{}, b{}", self.function.index(), self.block.index())?;
        self.node.iter().try_for_each(|node| write!(f, ", v{}", node.index()))?;
        write!(f, ": {}", self.message)
    }
}

impl std::error::Error for VerifyError {}
