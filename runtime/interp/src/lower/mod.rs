//! From SSA to threaded code: places for values, instructions for nodes, an order for blocks, and
//! fused instructions for common neighbours.

mod allocate;
mod fuse;
mod layout;
mod lifetimes;
mod listing;
mod moves;
mod translate;

pub use allocate::Allocation;
pub use listing::list;

use index_vec::IndexVec;
use xvm_handlers::{Assembler, Code, Inst, Label};
use xvm_optimizer::cfg::Cfg;
use xvm_optimizer::ir::{Exit, FunctionId, NodeId, Unit};

pub struct Lowered {
    /// The root function starts at 0.
    pub code: Code,
    /// One for each instruction of the code.
    pub items: Vec<Item>,
    pub allocations: IndexVec<FunctionId, Allocation>,
}

#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub inst: Inst,
    pub origin: Origin,
}

/// What it means if an instruction traps.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    /// It cannot.
    Glue,
    Node(FunctionId, NodeId),
    Exit(FunctionId, Exit),
    /// The same work stands here as separate instructions, one of which will trap again.
    Fused(Label),
}

impl Item {
    fn glue(inst: Inst) -> Item {
        Item { inst, origin: Origin::Glue }
    }
}

/// `None` if a frame would be too large.
pub fn lower(unit: &Unit, assembler: &mut Assembler) -> Option<Lowered> {
    let mut pieces = translate::Pieces::new(unit);
    let mut allocations = IndexVec::new();
    for (id, function) in unit.functions.iter_enumerated() {
        let cfg = Cfg::new(function);
        let heat = lifetimes::Heat::new(function, &cfg);
        let allocation = allocate::allocate(function, id, &cfg, &heat)?;
        pieces.add_function(function, id, &cfg, &heat, &allocation);
        allocations.push(allocation);
    }
    let items = fuse::fuse(layout::lay_out(&pieces));
    let insts: Vec<Inst> = items.iter().map(|item| item.inst).collect();
    Some(Lowered { code: assembler.assemble(&insts), items, allocations })
}
