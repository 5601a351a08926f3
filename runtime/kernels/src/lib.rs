//! The work of `MATMUL`, `SORT` and `FFT`, on slices.
//!
//! The order of each operation that rounds depends only on the shapes. So the SIMD level, the
//! layout of the operands and the blocking change no bit.

#![forbid(unsafe_code)]

mod fourier;
mod product;
mod sort;

pub use fearless_simd::Level;
pub use fourier::{LARGEST_FACTOR, can_transform, transform};
pub use product::{Float, Update};
pub use sort::Sortable;

/// The element in row `i` and column `j` is at `i * steps[0] + j * steps[1]`.
#[derive(Clone, Copy, Debug)]
pub struct Matrix<Items> {
    pub items: Items,
    pub shape: [usize; 2],
    pub steps: [usize; 2],
}

impl<Items> Matrix<Items> {
    #[inline(always)]
    fn position(&self, row: usize, column: usize) -> usize {
        row * self.steps[0] + column * self.steps[1]
    }

    #[inline(always)]
    fn transposed(self) -> Self {
        let ([rows, columns], [down, across]) = (self.shape, self.steps);
        Matrix { items: self.items, shape: [columns, rows], steps: [across, down] }
    }

    #[inline(always)]
    fn has_adjacent_columns(&self) -> bool {
        self.steps[1] == 1 || self.shape[1] == 1
    }
}

impl<'a, T: Copy> Matrix<&'a [T]> {
    #[inline(always)]
    fn get(&self, row: usize, column: usize) -> T {
        self.items[self.position(row, column)]
    }

    /// The part of this shape whose first element is at `corner`.
    #[inline(always)]
    fn part(&self, corner: [usize; 2], shape: [usize; 2]) -> Self {
        Matrix { items: &self.items[self.position(corner[0], corner[1])..], shape, ..*self }
    }

    /// A row, which is copied to `spare` unless its elements are adjacent.
    #[inline(always)]
    fn row<'r>(&self, row: usize, spare: &'r mut Vec<T>) -> &'r [T]
    where
        'a: 'r,
    {
        if self.has_adjacent_columns() {
            return &self.items[self.position(row, 0)..][..self.shape[1]];
        }
        spare.clear();
        spare.extend((0..self.shape[1]).map(|column| self.get(row, column)));
        spare
    }
}

impl<T: Copy + Default> Matrix<&mut [T]> {
    pub fn fill(mut self, item: T) {
        let mut spare = Vec::new();
        (0..self.shape[0]).for_each(|row| self.write_row(row, &mut spare, |line| line.fill(item)));
    }

    /// Has `write` fill a row, by way of `spare` unless its elements are adjacent.
    #[inline(always)]
    fn write_row(&mut self, row: usize, spare: &mut Vec<T>, write: impl FnOnce(&mut [T])) {
        let (start, len) = (self.position(row, 0), self.shape[1]);
        if self.has_adjacent_columns() {
            return write(&mut self.items[start..][..len]);
        }
        spare.resize(len, T::default());
        write(spare);
        for (column, &item) in spare.iter().enumerate() {
            self.items[start + column * self.steps[1]] = item;
        }
    }
}

/// Runs `work` with the instructions of `simd`, and keeps it from being inlined.
#[inline(never)]
fn apart<S: fearless_simd::Simd, R>(simd: S, work: impl FnOnce() -> R) -> R {
    simd.vectorize(work)
}
