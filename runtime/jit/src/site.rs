//! The places where machine code traps, and the words that it exchanges there.
//!
//! Each frame has a buffer for this. Its first word is the site's number and, after a trap that
//! asks whether to go on, the answer: the fuel, or [`LEAVE`]. Values follow.

use xvm_bytecode::Pc;
use xvm_optimizer::ir::{Exit, FunctionId, NodeId};

/// In place of fuel, as an answer and as a function's result: the region is exiting.
pub const LEAVE: i64 = -1;
/// The answer to a miss for which windows were closed, so that addresses from before are void.
pub const CLOSED_WINDOWS: i64 = 1;

/// A place at which machine code calls the runtime, and what it asks for.
pub enum TrapSite {
    /// The fuel has run out.
    Fuel {
        in_loop: Option<Pc>,
    },
    /// The load or store at this position among the code's has not found its cell. The values are its
    /// index and what it stores, and then what it loads.
    Miss {
        position: usize,
    },
    Batch(TrapExchange),
    Callout(TrapExchange),
    /// A frame's last trap before it returns.
    Exit(ExitSite),
}

/// Arguments are replaced by results.
pub struct TrapExchange {
    /// Among the region's batches or callouts.
    pub index: usize,
    pub arguments: usize,
    pub results: usize,
}

/// An exit, and where its frame's live values lie in the buffer.
pub struct ExitSite {
    pub function: FunctionId,
    pub exit: Exit,
    pub why: Why,
    pub values: usize,
    /// The position of each node that the state needs, in the nodes' order.
    pub nodes: Vec<(NodeId, usize)>,
    /// The position of the fuel that is left.
    pub fuel: Option<usize>,
}

/// What led to an exit.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Why {
    Check,
    AfterCallout,
    /// The function that this frame called has exited.
    Calling,
}
