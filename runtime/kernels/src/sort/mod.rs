//! Stable sorting of numbers, by way of ints that are ordered as the numbers are.
//!
//! The two zeros are equal, and NaN is last.

mod network;
mod quick;

use crate::Matrix;
use bytemuck::{Pod, cast_slice, cast_slice_mut};
use fearless_simd::Level;
use quick::Key;

/// A type whose rows can be sorted. The matrices have one shape, and are not empty.
///
/// With `is_unsigned` the items, which have 64 bits, are taken as unsigned.
pub trait Sortable: Pod {
    /// Without `from`, it sorts `to` itself.
    fn sort_rows(
        level: Level,
        to: Matrix<&mut [Self]>,
        from: Option<Matrix<&[Self]>>,
        is_unsigned: bool,
    );

    /// Gives the columns of each row, in the order of their values.
    fn order_rows(level: Level, to: Matrix<&mut [i64]>, from: Matrix<&[Self]>, is_unsigned: bool);
}

trait Keyed: Pod + Default {
    type Key: Key;

    fn key(self) -> Self::Key;
    fn of_key(key: Self::Key) -> Self;

    /// Whether it is `-0.0`, which has the key of `0.0`.
    #[inline(always)]
    fn is_negative_zero(self) -> bool {
        false
    }
}

macro_rules! sortable {
    ($($type:ty),*) => {$(
        impl Sortable for $type {
            fn sort_rows(level: Level, to: Matrix<&mut [Self]>, from: Option<Matrix<&[Self]>>, is_unsigned: bool) {
                match is_unsigned {
                    true => sort_rows::<u64>(level, to.cast(), from.map(|from| from.cast())),
                    false => sort_rows(level, to, from),
                }
            }

            fn order_rows(level: Level, to: Matrix<&mut [i64]>, from: Matrix<&[Self]>, is_unsigned: bool) {
                match is_unsigned {
                    true => order_rows::<u64>(level, to, from.cast()),
                    false => order_rows(level, to, from),
                }
            }
        }
    )*};
}

sortable!(u8, i8, u16, i16, u32, i32, i64, f32, f64);

macro_rules! ints {
    ($($type:ty => $key:ty, $flipped:expr;)*) => {$(
        impl Keyed for $type {
            type Key = $key;

            #[inline(always)]
            fn key(self) -> $key {
                self as $key ^ $flipped
            }

            #[inline(always)]
            fn of_key(key: $key) -> Self {
                (key ^ $flipped) as Self
            }
        }
    )*};
}

ints! {
    u8 => i32, 0; i8 => i32, 0; u16 => i32, 0; i16 => i32, 0;
    u32 => i32, i32::MIN; i32 => i32, 0; u64 => i64, i64::MIN; i64 => i64, 0;
}

macro_rules! floats {
    ($($type:ty => $key:ty),*) => {$(
        impl Keyed for $type {
            type Key = $key;

            #[inline(always)]
            fn key(self) -> $key {
                let size = self.abs().to_bits().cast_signed();
                let key = if self.is_sign_negative() { -size } else { size };
                if self.is_nan() { Self::NAN.abs().to_bits().cast_signed() } else { key }
            }

            #[inline(always)]
            fn of_key(key: $key) -> Self {
                Self::from_bits(key.unsigned_abs() | (key & <$key>::MIN).cast_unsigned())
            }

            #[inline(always)]
            fn is_negative_zero(self) -> bool {
                self.to_bits().cast_signed() == <$key>::MIN
            }
        }
    )*};
}

floats!(f32 => i32, f64 => i64);

impl<'a, T: Pod> Matrix<&'a [T]> {
    fn cast<U: Pod>(self) -> Matrix<&'a [U]> {
        Matrix { items: cast_slice(self.items), shape: self.shape, steps: self.steps }
    }
}

impl<'a, T: Pod> Matrix<&'a mut [T]> {
    fn cast<U: Pod>(self) -> Matrix<&'a mut [U]> {
        Matrix { items: cast_slice_mut(self.items), shape: self.shape, steps: self.steps }
    }
}

fn sort_rows<T: Keyed>(level: Level, mut to: Matrix<&mut [T]>, from: Option<Matrix<&[T]>>) {
    let (mut spare, mut wide) = (Vec::new(), Vec::new());
    for row in 0..to.shape[0] {
        if from.is_none() && !to.has_adjacent_columns() {
            Matrix { items: &*to.items, shape: to.shape, steps: to.steps }.row(row, &mut spare);
        }
        to.write_row(row, &mut spare, |line| {
            match from {
                Some(from) if from.has_adjacent_columns() => {
                    line.copy_from_slice(from.row(row, &mut Vec::new()))
                }
                Some(from) => (0..line.len()).for_each(|at| line[at] = from.get(row, at)),
                None => {}
            }
            sort_line(level, line, &mut wide)
        });
    }
}

/// `wide` is for keys that are larger than their numbers.
fn sort_line<T: Keyed>(level: Level, line: &mut [T], wide: &mut Vec<T::Key>) {
    if size_of::<T>() < size_of::<T::Key>() {
        wide.clear();
        wide.extend(line.iter().map(|item| item.key()));
        T::Key::sort(level, wide);
        return line.iter_mut().zip(wide).for_each(|(item, key)| *item = T::of_key(*key));
    }
    let zero = T::default().key();
    let mut zeros = Vec::new();
    fearless_simd::dispatch!(level, _ => {
        if line.iter().fold(false, |any, item| any | item.is_negative_zero()) {
            zeros.extend(line.iter().filter(|item| item.key() == zero));
        }
        let keys: &mut [T::Key] = cast_slice_mut(line);
        keys.iter_mut().for_each(|key| *key = bytemuck::cast::<_, T>(*key).key());
        T::Key::sort(level, keys);
        let negatives = keys.partition_point(|key| *key < zero);
        keys.iter_mut().for_each(|key| *key = bytemuck::cast(T::of_key(*key)));
        line[negatives..][..zeros.len()].copy_from_slice(&zeros);
    })
}

fn order_rows<T: Keyed>(level: Level, mut to: Matrix<&mut [i64]>, from: Matrix<&[T]>) {
    let (mut spare, mut copy) = (Vec::new(), Vec::new());
    for row in 0..to.shape[0] {
        let line = from.row(row, &mut copy);
        to.write_row(row, &mut spare, |order| order_line(level, order, line));
    }
}

/// Sorts words that hold the high bits of a key above its position. Those whose high bits are equal
/// are then sorted by the rest, which fit as a line has fewer than 2³¹ elements.
fn order_line<T: Keyed>(level: Level, order: &mut [i64], line: &[T]) {
    let key = |item: &T| -> i64 { item.key().into() };
    let position_bits = line.len().next_power_of_two().ilog2();
    assert!(position_bits < 31);
    let position = |word: i64| word & ((1 << position_bits) - 1);
    fearless_simd::dispatch!(level, _ => {
        let (least, most) = (line.iter().map(key))
            .fold((i64::MAX, i64::MIN), |(least, most), key| (least.min(key), most.max(key)));
        let dropped = (position_bits + 1).saturating_sub(most.abs_diff(least).leading_zeros());
        let offset = |item: &T| key(item).wrapping_sub(least).cast_unsigned();
        for ((word, item), at) in order.iter_mut().zip(line).zip(0..) {
            *word = (offset(item) >> dropped << position_bits).cast_signed() | at;
        }
        i64::sort(level, order);
        if dropped > 0 {
            for ties in order.chunk_by_mut(|a, b| (a ^ b) >> position_bits == 0).filter(|it| it.len() > 1) {
                for word in ties.iter_mut() {
                    let rest = offset(&line[position(*word) as usize]) & ((1 << dropped) - 1);
                    *word = (rest << position_bits).cast_signed() | position(*word);
                }
                i64::sort(level, ties);
            }
        }
        order.iter_mut().for_each(|word| *word = position(*word));
    })
}
