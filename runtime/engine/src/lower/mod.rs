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
use xvm_bytecode::Pc;
use xvm_interp::{Inst, Label, ThreadedCode, assemble};
use xvm_optimizer::Meter;
use xvm_optimizer::cfg::Cfg;
use xvm_optimizer::heat::Heat;
use xvm_optimizer::ir::{Exit, FunctionId, NodeId, RegionIr};

/// An [`Item`], and its assembled form.
const ITEM_BYTES: usize = size_of::<Item>() + 48;

/// A region's code, twice over. The *fast* copy comes first, and is fused and has no safe points.
/// Where it cannot go on, it turns to the same place in the *plain* copy, which soon exits.
pub struct Lowered {
    /// The root function starts at 0.
    pub code: ThreadedCode,
    /// One for each instruction of the code.
    pub items: Vec<Item>,
    pub first_plain: Label,
    pub allocations: IndexVec<FunctionId, Allocation>,
}

/// An instruction of threaded code, with what the engine needs to answer its traps.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub inst: Inst,
    pub origin: Origin,
    /// Where the same work starts in the plain copy.
    pub plain: Label,
    /// How often it is expected to run.
    pub runs: f32,
    /// The start of the innermost loop around it.
    pub in_loop: Option<Pc>,
}

/// What an instruction was made from. That of a fused one is its call, if it has one.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Origin {
    Glue,
    Node(FunctionId, NodeId),
    Exit(FunctionId, Exit),
    SafePoint(FunctionId, Exit),
}

impl Item {
    fn is_safe_point(&self) -> bool {
        matches!(self.origin, Origin::SafePoint(..))
    }
}

impl Lowered {
    pub fn bytes(&self) -> usize {
        let places = self.allocations.iter().map(|of| 2 * size_of_val(of.locs.as_raw_slice()));
        self.items.len() * ITEM_BYTES + places.sum::<usize>()
    }
}

/// `None` if a frame or a call would be too large, or the meter runs out.
pub fn lower(region: &RegionIr, meter: &Meter) -> Option<Lowered> {
    let mut fragments = translate::Fragments::new(region);
    let mut allocations = IndexVec::new();
    for (id, function) in region.functions.iter_enumerated() {
        let cfg = Cfg::new(function);
        let heat = Heat::new(function, &cfg);
        let allocation = allocate::allocate(function, id, &cfg, &heat, meter)?;
        fragments.add_function(function, id, &cfg, &heat, &allocation, meter)?;
        allocations.push(allocation);
    }
    let (items, first_plain) = fuse::fast_and_plain(layout::lay_out(&fragments));
    let insts: Vec<Inst> = items.iter().map(|item| item.inst).collect();
    Some(Lowered { code: assemble(&insts, |at| items[at].runs), items, first_plain, allocations })
}
