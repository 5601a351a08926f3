//! Runs a loop one operation at a time over many iterations, as a vectorised database runs a query.
//! A *lane* is one iteration. Loops inside the loop run in all lanes together.
//!
//! A batch only ever *shortens*: an iteration that would leave the loop, fail, or read what another
//! one of the batch writes is cut off with all that follow it, and nothing is stored until the
//! rest is known to be clean. The scalar loop then meets that iteration itself. So a batch raises
//! no error, and can be dropped or put aside at any moment.
#![forbid(unsafe_code)]

mod affine;
mod commit;
mod formula;
mod kernels;
mod loops;
mod mask;
mod memory;
mod ops;
mod plan;
mod random;
mod registers;
mod run;

pub use fearless_simd::Level as SimdLevel;
pub use formula::Formula;
pub use plan::*;
pub use random::Randomness;
pub use run::{BatchProgress, Batcher};
pub use xvm_vector_math::levels as simd_levels;
