//! The roots of unity.

use std::cell::RefCell;
use std::f64::consts::FRAC_PI_2;
use std::rc::Rc;

/// The powers of `exp(−2πi / n)`. For a large `n`, each is a product from two short tables.
pub struct Roots {
    n: usize,
    /// The first [`FINE`] powers.
    fine: Vec<[f64; 2]>,
    /// The powers that are multiples of [`FINE`].
    coarse: Vec<[f64; 2]>,
}

const FINE: usize = 4096;
/// How many tables a thread keeps.
const KEPT: usize = 12;

impl Roots {
    pub fn of(n: usize) -> Rc<Roots> {
        thread_local!(static RECENT: RefCell<Vec<Rc<Roots>>> = const { RefCell::new(Vec::new()) });
        RECENT.with_borrow_mut(|recent| {
            let known = recent.iter().position(|roots| roots.n == n).map(|at| recent.remove(at));
            let roots = known.unwrap_or_else(|| {
                let fine = (0..n.min(FINE)).map(|k| root(k, n)).collect();
                Rc::new(Roots {
                    n,
                    fine,
                    coarse: (0..n).step_by(FINE).map(|k| root(k, n)).collect(),
                })
            });
            recent.truncate(KEPT - 1);
            recent.insert(0, roots.clone());
            roots
        })
    }

    #[inline(always)]
    pub fn get(&self, power: usize) -> [f64; 2] {
        let [a, b] = self.fine[power % FINE];
        if power < FINE {
            return [a, b];
        }
        let [c, d] = self.coarse[power / FINE];
        [a * c - b * d, a * d + b * c]
    }
}

/// From the angle to the nearest axis, so that the symmetries are exact.
fn root(power: usize, n: usize) -> [f64; 2] {
    let quarters = (8 * power + n) / (2 * n);
    let rest = 4.0 * power as f64 - (quarters * n) as f64;
    let (mut sin, cos) = libm::sincos(rest * (FRAC_PI_2 / n as f64));
    if 2.0 * rest.abs() == n as f64 {
        sin = cos.copysign(sin);
    }
    match quarters % 4 {
        0 => [cos, 0.0 - sin],
        1 => [0.0 - sin, -cos],
        2 => [-cos, sin],
        _ => [sin, cos],
    }
}
