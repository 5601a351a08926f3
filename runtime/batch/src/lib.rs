//! Runs a loop one operation at a time over many iterations, as a vectorised database runs a query.
//!
//! A batch only ever *shortens*: an iteration that would leave the loop, fail, or read what another
//! one of the batch writes is cut off with all that follow it, and nothing is stored until the
//! rest is known to be clean. The scalar loop then meets that iteration itself. So a batch raises
//! no error and needs no state to recover from one.
#![forbid(unsafe_code)]

mod affine;
mod arithmetic;
mod lanes;
mod memory;
mod plan;
mod run;

pub use fearless_simd::Level as SimdLevel;
pub use plan::*;
pub use run::{BatchProgress, Batcher};

/// Every instruction set that this processor can run batches with, the best first.
pub fn simd_levels() -> Vec<SimdLevel> {
    let mut levels = Vec::new();
    #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
    {
        let best = SimdLevel::new();
        levels.extend(best.as_avx512().map(SimdLevel::Avx512));
        levels.extend(best.as_avx2().map(SimdLevel::Avx2));
        levels.extend(best.as_sse4_2().map(SimdLevel::Sse4_2));
    }
    levels.push(SimdLevel::baseline());
    levels
}
