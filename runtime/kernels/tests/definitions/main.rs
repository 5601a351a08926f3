//! Each kernel against its scalar definition, on every SIMD level that this processor has.

mod fourier;
mod product;
mod sort;

use xvm_kernels::Matrix;
use xvm_vector_math::levels;

struct Random(u64);

impl Random {
    fn word(&mut self) -> u64 {
        self.0 = self.0.wrapping_mul(0x5851_F42D_4C95_7F2D).wrapping_add(1);
        (self.0 ^ self.0 >> 32).wrapping_mul(0x9E37_79B9_7F4A_7C15)
    }

    /// From −1 up to 1.
    fn double(&mut self) -> f64 {
        self.word().cast_signed() as f64 / i64::MAX as f64
    }
}

/// The steps of a matrix by rows, by columns, and with gaps both ways.
fn layouts([rows, columns]: [usize; 2]) -> [[usize; 2]; 3] {
    [[columns + 1, 1], [1, rows], [2 * columns + 3, 2]]
}

/// A matrix that owns its items.
#[derive(Clone)]
struct Owned<T>(Matrix<Vec<T>>);

impl<T: Copy> Owned<T> {
    /// `dense` is in row order, and `gap` lies between its elements.
    fn new(dense: &[T], shape: [usize; 2], steps: [usize; 2], gap: T) -> Self {
        let position = |at: usize| at / shape[1] * steps[0] + at % shape[1] * steps[1];
        let mut items = vec![gap; position(dense.len() - 1) + 1];
        dense.iter().enumerate().for_each(|(at, &item)| items[position(at)] = item);
        Owned(Matrix { items, shape, steps })
    }

    fn read(&self) -> Matrix<&[T]> {
        Matrix { items: &self.0.items, shape: self.0.shape, steps: self.0.steps }
    }

    fn write(&mut self) -> Matrix<&mut [T]> {
        Matrix { items: &mut self.0.items, shape: self.0.shape, steps: self.0.steps }
    }
}

impl<T: bytemuck::Pod> PartialEq for Owned<T> {
    fn eq(&self, other: &Self) -> bool {
        bytemuck::cast_slice::<T, u8>(&self.0.items) == bytemuck::cast_slice(&other.0.items)
    }
}
