use crate::{Owned, Random, layouts, levels};
use std::f64::consts::TAU;
use xvm_kernels::{Matrix, can_transform, transform};

fn define(row: &[[f64; 2]], frequency: usize, is_inverse: bool) -> [f64; 2] {
    let unit = if is_inverse { TAU } else { -TAU } / row.len() as f64;
    row.iter().enumerate().fold([0.0; 2], |[real, imag], (at, [x, y])| {
        let (sin, cos) = (unit * (at * frequency % row.len()) as f64).sin_cos();
        [real + (x * cos - y * sin), imag + (x * sin + y * cos)]
    })
}

#[test]
fn every_level_and_layout_gives_the_same_accurate_bits() {
    let mut random = Random(3);
    let short = (1..=130).filter(|&n| can_transform(n)).flat_map(|n| [[1, n], [4 + n % 14, n]]);
    let long = [[2, 1000], [9, 1024], [1, 59 * 61], [4, 5 * 7 * 11 * 13], [1, 1 << 15]];
    for (case, shape) in short.chain(long).enumerate() {
        let (is_real, is_inverse, length) = (case % 3 == 0, case % 5 < 2, shape[1]);
        let mut number = |_| [random.double(), if is_real { 0.0 } else { random.double() }];
        let dense = Vec::from_iter((0..shape[0] * length).map(&mut number));
        let reals = Vec::from_iter(dense.iter().map(|it| it[0]));
        let run = |level, steps: [usize; 2], from_steps: [usize; 2]| {
            let mut to = Owned::new(&dense, shape, steps, [7.0; 2]);
            let whole = Owned::new(&dense, shape, from_steps, [f64::NAN; 2]);
            let real = Owned::new(&reals, shape, from_steps, f64::NAN);
            let items = whole.0.items.as_flattened();
            let whole = Matrix { items, shape, steps: from_steps.map(|it| 2 * it) };
            let items = to.0.items.as_flattened_mut();
            let target = Matrix { items, shape, steps: steps.map(|it| 2 * it) };
            transform(
                level,
                target,
                if is_real { real.read() } else { whole },
                is_real,
                is_inverse,
            );
            to
        };
        let result = run(levels()[0], [length, 1], [length, 1]).0.items;
        for (at, found) in result.iter().enumerate().step_by(1 + 2 * (result.len() / 200)) {
            let expected =
                define(&dense[at / length * length..][..length], at % length, is_inverse);
            let error = (found[0] - expected[0]).hypot(found[1] - expected[1]);
            assert!(error < 1e-15 * (length + 1) as f64, "{shape:?} is off by {error} at {at}");
        }
        for (level, choice) in levels().into_iter().flat_map(|it| (0..3).map(move |n| (it, n))) {
            let [steps, from_steps] = [choice, (choice + case) % 3].map(|it| layouts(shape)[it]);
            let expected = Owned::new(&result, shape, steps, [7.0; 2]);
            assert!(run(level, steps, from_steps) == expected, "{level:?} {shape:?} {steps:?}");
        }
    }
}

#[test]
fn a_length_needs_small_factors() {
    assert_eq!([0, 1, 61 * 64, 67, 2 * 71].map(can_transform), [false, true, true, false, false]);
}
