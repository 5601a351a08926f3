use crate::{Owned, Random, layouts, levels};
use std::cmp::Ordering;
use xvm_kernels::Sortable;

/// Words that are spread out, that are few, that are close but for some, and that rise and fall.
fn patterns(random: &mut Random, len: usize) -> [Vec<u64>; 6] {
    let mut make =
        |word: fn(u64, u64) -> u64| (0..len as u64).map(|at| word(at, random.word())).collect();
    [
        make(|_, word| word),
        make(|_, word| [0, 1 << 63, 1 << 31, u64::MAX, u64::MAX >> 1, 5][word as usize % 6]),
        make(|at, word| if at % 50 == 0 { word } else { word >> 56 }),
        make(|at, _| at),
        make(|at, _| !at),
        make(|at, _| (at % 64).abs_diff(32)),
    ]
}

fn check<T: Sortable + Default>(
    of: fn(u64) -> T,
    compare: fn(&T, &T) -> Ordering,
    is_unsigned: bool,
) {
    let mut random = Random(2);
    let shapes = (1..300).step_by(3).map(|n| [1 + n % 2, n]).chain([[3, 1025], [1, 9000]]);
    for (case, shape) in shapes.enumerate() {
        for words in patterns(&mut random, shape[0] * shape[1]) {
            let dense = Vec::from_iter(words.into_iter().map(of));
            let (mut sorted, mut positions) = (Vec::new(), Vec::new());
            for row in dense.chunks(shape[1]) {
                let mut order = Vec::from_iter(0..row.len());
                order.sort_by(|&i, &j| compare(&row[i], &row[j]));
                sorted.extend(order.iter().map(|&at| row[at]));
                positions.extend(order.iter().map(|&at| at as i64));
            }
            let [steps, from_steps] = [case % 3, case / 3 % 3].map(|it| layouts(shape)[it]);
            let from = Owned::new(&dense, shape, from_steps, of(7));
            let sorted = Owned::new(&sorted, shape, steps, of(7));
            for level in levels() {
                let mut to = Owned::new(&dense, shape, steps, of(7));
                T::sort_rows(level, to.write(), None, is_unsigned);
                assert!(to == sorted, "in place, {level:?} {shape:?}");
                to.write().fill(of(9));
                T::sort_rows(level, to.write(), Some(from.read()), is_unsigned);
                assert!(to == sorted, "{level:?} {shape:?}");
                let mut to = Owned::new(&vec![-1; dense.len()], shape, steps, -1);
                T::order_rows(level, to.write(), from.read(), is_unsigned);
                assert!(to == Owned::new(&positions, shape, steps, -1), "{level:?} {shape:?}");
            }
        }
    }
}

#[test]
fn ints_are_sorted_stably() {
    check(|word| word as i64, Ord::cmp, false);
    check(|word| word as i64, |a, b| a.cast_unsigned().cmp(&b.cast_unsigned()), true);
    check(|word| word as i32, Ord::cmp, false);
    check(|word| word as u32, Ord::cmp, false);
    check(|word| word as i8, Ord::cmp, false);
    check(|word| word as u16, Ord::cmp, false);
}

#[test]
fn the_zeros_are_equal_and_nan_is_last() {
    macro_rules! check {
        ($type:ty) => {
            check(
                |word| {
                    Some(<$type>::from_bits(word as _))
                        .filter(|x| !x.is_nan())
                        .unwrap_or(<$type>::NAN)
                },
                |a, b| a.partial_cmp(b).unwrap_or(a.is_nan().cmp(&b.is_nan())),
                false,
            )
        };
    }
    check!(f64);
    check!(f32);
}

#[test]
fn a_nan_with_its_sign_set_is_last_too() {
    let mut line = Owned::new(&[-f64::NAN, f64::INFINITY, -1.0], [1, 3], [3, 1], 0.0);
    f64::sort_rows(levels()[0], line.write(), None, false);
    assert!(line == Owned::new(&[-1.0, f64::INFINITY, f64::NAN], [1, 3], [3, 1], 0.0));
}
