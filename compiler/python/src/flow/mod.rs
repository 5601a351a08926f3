//! Control flow: the variables along each path, and what happens where paths part and meet.

mod conditions;
mod env;
mod iteration;
mod join;
mod loops;
mod merge;
mod split;

pub use conditions::Test;
pub use env::{Env, Frame, FrameKind, Keeps, Slot};
pub use iteration::Consumer;
pub use join::Rule;
pub use loops::LoopTargets;
pub use merge::{Edge, Target};
pub use split::{has_members, resolved};
