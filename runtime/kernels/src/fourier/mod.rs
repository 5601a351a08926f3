//! The discrete Fourier transform.
//!
//! Eight transforms run at once, one in each lane. Those are rows of the matrix if it has several
//! short ones. Otherwise a row is taken as a matrix itself, whose columns are transformed, turned by
//! roots of unity, transposed, and transformed again.

mod complex;
mod passes;
mod roots;

use crate::{Matrix, apart};
use complex::{Complex, LANES};
use fearless_simd::{Level, Simd, dispatch};
use roots::Roots;

/// The largest prime factor that a length may have. A pass takes time in proportion to its factor.
pub const LARGEST_FACTOR: usize = 61;

/// Rows up to this length are never split, and nor are several up to the next.
const SHORT: usize = 16;
const LONGEST_UNSPLIT: usize = 4096;

/// Whether the length has no factor above [`LARGEST_FACTOR`].
pub fn can_transform(length: usize) -> bool {
    length > 0 && passes::radices(length).product::<usize>() == length
}

/// Transforms each row, and scales nothing. Steps count doubles, and an imaginary part follows its
/// real one, unless `from` is real.
pub fn transform(
    level: Level,
    to: Matrix<&mut [f64]>,
    from: Matrix<&[f64]>,
    is_real: bool,
    is_inverse: bool,
) {
    assert!(to.shape == from.shape && can_transform(from.shape[1]));
    // Conjugating before and after reverses the direction.
    let source = Source { is_real, is_conjugated: is_inverse };
    dispatch!(level, simd => {
        let [rows, length] = from.shape;
        if length <= SHORT || rows >= LANES / 2 && length <= LONGEST_UNSPLIT {
            side_by_side(simd, to, from, source)
        } else {
            one_by_one(simd, to, from, source)
        }
    })
}

#[derive(Clone, Copy)]
struct Source {
    is_real: bool,
    is_conjugated: bool,
}

/// Transforms of one length, and the room for them.
struct Lines<S: Simd> {
    simd: S,
    roots: std::rc::Rc<Roots>,
    items: Vec<Complex<S>>,
    spare: Vec<Complex<S>>,
}

impl<S: Simd> Lines<S> {
    #[inline(always)]
    fn new(simd: S, length: usize) -> Self {
        let items = vec![Complex::splat(simd, [0.0; 2]); length];
        Lines { simd, roots: Roots::of(length), spare: items.clone(), items }
    }

    /// Transforms the rows of `from` that start at `top`.
    #[inline(always)]
    fn transform(&mut self, from: Matrix<&[f64]>, top: usize, source: Source) {
        let (simd, count) = (self.simd, LANES.min(from.shape[0] - top));
        apart(
            simd,
            #[inline(always)]
            || {
                for (at, item) in self.items.iter_mut().enumerate() {
                    let items = &from.items[from.position(top, at)..];
                    let loaded = Complex::load(simd, items, from.steps[0], count, source.is_real);
                    *item = loaded.conjugate_if(source.is_conjugated);
                }
                passes::transform(simd, &mut self.items, &mut self.spare, &self.roots);
            },
        )
    }

    #[inline(always)]
    fn store(&self, to: &mut Matrix<&mut [f64]>, top: usize, is_conjugated: bool) {
        let count = LANES.min(to.shape[0] - top);
        for (at, item) in self.items.iter().enumerate() {
            let start = to.position(top, at);
            item.conjugate_if(is_conjugated).store(&mut to.items[start..], to.steps[0], count);
        }
    }
}

#[inline(always)]
fn side_by_side<S: Simd>(
    simd: S,
    mut to: Matrix<&mut [f64]>,
    from: Matrix<&[f64]>,
    source: Source,
) {
    let mut lines = Lines::new(simd, from.shape[1]);
    for top in (0..from.shape[0]).step_by(LANES) {
        lines.transform(from, top, source);
        lines.store(&mut to, top, source.is_conjugated);
    }
}

#[inline(always)]
fn one_by_one<S: Simd>(simd: S, to: Matrix<&mut [f64]>, from: Matrix<&[f64]>, source: Source) {
    let [rows, length] = from.shape;
    let width = (1..=length.isqrt()).rfind(|it| length.is_multiple_of(*it)).unwrap_or(1);
    let height = length / width;
    let (roots, mut columns, mut turned) =
        (Roots::of(length), Lines::new(simd, height), Lines::new(simd, width));
    // The turn of a lane is that of the first lane, times one that is the same for all columns.
    let mut lane_turns = Vec::with_capacity(height);
    for k in 0..height {
        lane_turns.push(Complex::from_fn(simd, |lane| roots.get(k * lane.min(width - 1))));
    }
    let (step, from_step) = (to.steps[1], from.steps[1]);
    for row in 0..rows {
        let items = &from.items[from.position(row, 0)..];
        let from = Matrix { items, shape: [width, height], steps: [from_step, width * from_step] };
        let items = &mut to.items[row * to.steps[0]..];
        let mut to = Matrix { items, shape: [width, height], steps: [height * step, step] };
        for left in (0..width).step_by(LANES) {
            columns.transform(from, left, source);
            for (k, (item, turn)) in columns.items.iter_mut().zip(&lane_turns).enumerate() {
                *item = *item * (*turn * Complex::splat(simd, roots.get(k * left)));
            }
            columns.store(&mut to, left, false);
        }
        let mut to = to.transposed();
        for top in (0..height).step_by(LANES) {
            let from = Matrix { items: &*to.items, shape: to.shape, steps: to.steps };
            turned.transform(from, top, Source { is_real: false, is_conjugated: false });
            turned.store(&mut to, top, source.is_conjugated);
        }
    }
}
