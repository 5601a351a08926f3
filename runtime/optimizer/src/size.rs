//! How much memory a region takes, and how much work its passes will be.

use crate::ir::{Binding, Block, Function, Node, NodeId, RegionIr, State};

/// The steps of all the passes and of lowering that do not count for themselves, as measured.
pub const STEPS_PER_NODE: usize = 200;
const STEPS_PER_FUNCTION: usize = 8000;
const STEPS_PER_BLOCK: usize = 300;
const STEPS_PER_PARAM: usize = 30;
const STEPS_PER_BINDING: usize = 12;

impl RegionIr {
    pub fn bytes(&self) -> usize {
        let plans = self.batches.iter().map(|site| site.plan.bytes());
        let callouts = self.callouts.iter().map(|callout| size_of_val(&*callout.inputs));
        self.functions.iter().map(Function::bytes).chain(plans).chain(callouts).sum()
    }

    pub(crate) fn linear_work(&self) -> usize {
        self.functions.iter().map(Function::linear_work).sum()
    }
}

impl Function {
    fn bytes(&self) -> usize {
        let listed =
            |block: &Block| block.params.len() + block.nodes.len() + block.end.args().len();
        let blocks = self.blocks.iter();
        let blocks = blocks.map(|block| size_of::<Block>() + listed(block) * size_of::<NodeId>());
        let states = self.states.iter();
        let states =
            states.map(|state| size_of::<State>() + state.bindings.len() * size_of::<Binding>());
        self.nodes.len() * size_of::<Node>() + blocks.chain(states).sum::<usize>()
    }

    fn linear_work(&self) -> usize {
        let of_block = |block: &Block| {
            let states = self.exit_states(block).chain(block.state).chain(block.end.state());
            let frames = states.flat_map(|state| self.frames(state));
            let bindings: usize = frames.map(|frame| frame.bindings.len()).sum();
            STEPS_PER_BLOCK
                + STEPS_PER_PARAM * (block.params.len() + block.end.args().len()) / 2
                + STEPS_PER_NODE * block.nodes.len()
                + STEPS_PER_BINDING * bindings
        };
        STEPS_PER_FUNCTION + self.blocks.iter().map(of_block).sum::<usize>()
    }
}
