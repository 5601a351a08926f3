//! The matrix product. `docs/language.md` gives the order of its sums.

mod tiles;
mod vectors;

use crate::Matrix;
use bytemuck::Pod;
use fearless_simd::{Level, Simd, SimdFloat, SimdFloatElement, dispatch, f32x16, f64x8};

/// What a product does to the matrix that receives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Update {
    Replace,
    Add,
    Subtract,
}

impl Update {
    /// For a number or a vector.
    #[inline(always)]
    fn apply<T: std::ops::Add<Output = T> + std::ops::Sub<Output = T>>(self, old: T, sum: T) -> T {
        match self {
            Update::Replace => sum,
            Update::Add => old + sum,
            Update::Subtract => old - sum,
        }
    }

    /// What the later parts of a sum do.
    fn continued(self) -> Update {
        if self == Update::Replace { Update::Add } else { self }
    }
}

/// `f32` or `f64`.
pub trait Float: SimdFloatElement + Pod + Default {
    /// 64 bytes on every processor.
    type Wide<S: Simd>: SimdFloat<S, Element = Self>;

    /// The shapes must agree, and none may be empty.
    fn multiply(
        level: Level,
        update: Update,
        to: Matrix<&mut [Self]>,
        first: Matrix<&[Self]>,
        second: Matrix<&[Self]>,
    );
}

macro_rules! float {
    ($type:ty, $wide:ident) => {
        impl Float for $type {
            type Wide<S: Simd> = $wide<S>;

            fn multiply(
                level: Level,
                update: Update,
                to: Matrix<&mut [Self]>,
                first: Matrix<&[Self]>,
                second: Matrix<&[Self]>,
            ) {
                dispatch!(level, simd => multiply(simd, update, to, first, second))
            }
        }
    };
}

float!(f32, f32x16);
float!(f64, f64x8);

#[inline(always)]
fn multiply<S: Simd, T: Float>(
    simd: S,
    update: Update,
    to: Matrix<&mut [T]>,
    first: Matrix<&[T]>,
    second: Matrix<&[T]>,
) {
    let [rows, columns] = to.shape;
    assert!(first.shape == [rows, second.shape[0]] && second.shape[1] == columns);
    let is_vector = rows == 1 || columns == 1;
    let is_flipped = if is_vector { columns > 1 } else { to.steps[0] < to.steps[1] };
    let (to, first, second) = match is_flipped {
        true => (to.transposed(), second.transposed(), first.transposed()),
        false => (to, first, second),
    };
    if is_vector {
        vectors::multiply(simd, update, to, first, second.transposed().row(0, &mut Vec::new()));
    } else {
        tiles::multiply(simd, update, to, first, second);
    }
}

/// Lends `len` elements, of any value, that start a cache line. A thread keeps them for its next product.
#[inline(always)]
fn with_scratch<T: Pod>(len: usize, work: impl FnOnce(&mut [T])) {
    const LINE: usize = 64;
    thread_local!(static SCRATCH: std::cell::Cell<Vec<u64>> = const { std::cell::Cell::new(Vec::new()) });
    let mut words = SCRATCH.take();
    let needed = (len * size_of::<T>() + LINE).div_ceil(size_of::<u64>());
    words.resize(words.len().max(needed), 0);
    let skipped = words.as_ptr().addr().wrapping_neg() % LINE / size_of::<u64>();
    work(&mut bytemuck::cast_slice_mut(&mut words[skipped..])[..len]);
    SCRATCH.set(words);
}
