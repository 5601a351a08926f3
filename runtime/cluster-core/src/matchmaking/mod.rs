//! Which nodes suit a task, by the ClassAd expressions of both sides.

pub mod attribute;
mod explain;
mod history;
mod matcher;
mod matchmaker;
mod pool;

pub use explain::{Clause, Explanation, Party};
pub use history::{History, ResourceRanks};
pub use matcher::Matcher;
pub use matchmaker::{Fit, Matchmaker, answers_to};
pub use pool::{NodeRecord, Pool};
