//! One file for each pass over a function. [`crate::pipeline`] gives their order.

mod addresses;
mod dead;
mod divisions;
mod fold;
mod hoist;
mod ifs;
mod loops;
mod memory;
mod recurrences;
mod simplify;
mod sink;
mod states;
mod stores;
mod tidy;
mod unroll;

pub use addresses::fold_addresses;
pub use dead::{drop_dead, drop_unused_params, schedule};
pub use divisions::share_divisions;
pub use hoist::hoist;
pub use ifs::convert_ifs;
pub use loops::{SimpleLoop, add_polls, exit_to_start, simple_loops};
pub use memory::AddressRanges;
pub use recurrences::carry_stores;
pub use simplify::simplify;
pub use sink::{repeat_steps, sink};
pub use states::prune_states;
pub use stores::merge_stores;
pub use tidy::tidy;
pub use unroll::unroll;
