//! Which nodes suit a task, by the ClassAd expressions of both sides.

pub mod attribute;
mod explain;
mod history;
mod ledger;
mod market;
mod matcher;
mod pool;

pub use explain::{Clause, Explanation, Party};
pub use history::{History, ResourceRanks};
pub(crate) use market::Market;
pub use matcher::Matcher;
pub use pool::Pool;
