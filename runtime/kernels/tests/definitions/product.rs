use crate::{Owned, Random, layouts, levels};
use xvm_kernels::{Float, Update};

/// One element of the result, as `docs/language.md` gives it.
fn define<T: Float>(
    fused: fn(T, T, T) -> T,
    [rows, columns]: [usize; 2],
    update: Update,
    old: T,
    terms: &[(T, T)],
) -> T {
    let chain = |terms: &mut dyn Iterator<Item = &(T, T)>| {
        terms.fold(T::default(), |sum, &(a, b)| fused(a, b, sum))
    };
    let sums: Vec<T> = if rows > 1 && columns > 1 {
        terms.chunks(256).map(|part| chain(&mut part.iter())).collect()
    } else {
        let count = if rows == columns { 256 } else { 64 } / size_of::<T>();
        let mut sums =
            Vec::from_iter((0..count).map(|k| chain(&mut terms.iter().skip(k).step_by(count))));
        while sums.len() > 1 {
            sums = sums.chunks(2).map(|pair| pair[0] + pair[1]).collect();
        }
        sums
    };
    match update {
        Update::Replace => sums[1..].iter().fold(sums[0], |all, &sum| all + sum),
        Update::Add => sums.iter().fold(old, |all, &sum| all + sum),
        Update::Subtract => sums.iter().fold(old, |all, &sum| all - sum),
    }
}

fn check<T: Float>(of: fn(f64) -> T, fused: fn(T, T, T) -> T) {
    let mut random = Random(1);
    let small = (1..=70).flat_map(|n| [[n % 13 + 1, n % 5 + 1, n], [n, 71 - n, 1], [1, 3 * n, 1]]);
    let large =
        [[7, 513, 9], [2, 257, 530], [1, 300, 19], [21, 277, 1], [4100, 3, 1], [1, 1000, 1]];
    for (case, [rows, terms, columns]) in small.chain(large).enumerate() {
        let shapes = [[rows, columns], [rows, terms], [terms, columns]];
        let [old, a, b] =
            shapes.map(|[m, n]| Vec::from_iter((0..m * n).map(|_| of(random.double()))));
        let update = [Update::Replace, Update::Add, Update::Subtract][(case + case / 3) % 3];
        let expected = Vec::from_iter(old.iter().enumerate().map(|(at, &old)| {
            let term = |k| (a[at / columns * terms + k], b[k * columns + at % columns]);
            define(fused, shapes[0], update, old, &Vec::from_iter((0..terms).map(term)))
        }));
        for (level, choice) in levels().into_iter().flat_map(|it| (0..9).map(move |n| (it, n))) {
            let choices = [(choice + choice / 3 + case) % 3, choice / 3, choice % 3];
            // What lies between the elements must neither be written nor reach a sum.
            let lay = |dense: &[T], n: usize| {
                Owned::new(dense, shapes[n], layouts(shapes[n])[choices[n]], of(f64::NAN))
            };
            let mut to = lay(&old, 0);
            T::multiply(level, update, to.write(), lay(&a, 1).read(), lay(&b, 2).read());
            assert!(to == lay(&expected, 0), "{level:?} {update:?} {shapes:?} {choices:?}");
        }
    }
}

#[test]
fn doubles_have_the_defined_bits() {
    check(|x| x, f64::mul_add);
}

#[test]
fn singles_have_the_defined_bits() {
    check(|x| x as f32, f32::mul_add);
}

#[test]
fn sums_that_underflow_keep_their_signs() {
    check(|x| -1e-170 * x.signum(), f64::mul_add);
}
