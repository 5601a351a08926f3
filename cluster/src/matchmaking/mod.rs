//! Which nodes suit a task, by the ClassAd expressions of both sides.

pub mod attribute;
mod history;
mod ledger;
mod pool;

pub use history::{History, ResourceRanks, Share};
pub use ledger::Ledger;
pub use pool::Pool;
