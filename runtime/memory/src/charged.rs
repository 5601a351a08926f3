//! A vector whose capacity is booked in the [`budget`].

use crate::budget::{self, Exhausted};
use std::ops::{Deref, DerefMut};

/// Above this many bytes a vector grows by a quarter, so that it cannot jump far past the limit.
const DOUBLING_BYTES: usize = 1 << 20;

/// A vector whose capacity is booked in the current [`budget`].
#[derive(Debug)]
pub struct ChargedVec<T>(Vec<T>);

impl<T> ChargedVec<T> {
    pub const fn new() -> Self {
        ChargedVec(Vec::new())
    }

    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        let items = Vec::with_capacity(capacity);
        budget::charge(items.capacity() * size_of::<T>());
        ChargedVec(items)
    }

    #[inline]
    pub fn push(&mut self, item: T) {
        self.reserve(1);
        self.0.push(item);
    }

    #[inline]
    pub fn pop(&mut self) -> Option<T> {
        self.0.pop()
    }

    #[inline]
    pub fn truncate(&mut self, len: usize) {
        self.0.truncate(len);
    }

    #[inline]
    pub fn drain(&mut self) -> impl Iterator<Item = T> + '_ {
        self.0.drain(..)
    }

    pub fn retain(&mut self, keep: impl FnMut(&T) -> bool) {
        self.0.retain(keep);
    }

    /// Makes room for a large addition, unless that would pass the limit.
    pub fn try_reserve(&mut self, more: usize) -> Result<(), Exhausted> {
        budget::check_room(more * size_of::<T>())?;
        self.reserve(more);
        Ok(())
    }

    #[inline]
    fn reserve(&mut self, more: usize) {
        if self.0.capacity() - self.0.len() < more {
            self.grow(more);
        }
    }

    fn grow(&mut self, more: usize) {
        let before = self.0.capacity();
        let step = if before * size_of::<T>() < DOUBLING_BYTES { before } else { before / 4 };
        self.0.reserve_exact(more.max(step).max(2));
        budget::charge((self.0.capacity() - before) * size_of::<T>());
    }
}

impl<T: Copy> ChargedVec<T> {
    #[inline]
    pub fn extend_from_slice(&mut self, items: &[T]) {
        self.reserve(items.len());
        self.0.extend_from_slice(items);
    }

    /// Adds so many zeros, for the caller to overwrite.
    #[inline]
    pub fn extend_zeroed(&mut self, count: usize) -> &mut [T]
    where
        T: Default,
    {
        let start = self.0.len();
        self.reserve(count);
        self.0.resize(start + count, T::default());
        &mut self.0[start..]
    }
}

impl<T> Default for ChargedVec<T> {
    fn default() -> Self {
        ChargedVec::new()
    }
}

impl<T> Deref for ChargedVec<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.0
    }
}

impl<T> DerefMut for ChargedVec<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.0
    }
}

impl<T> Drop for ChargedVec<T> {
    #[inline]
    fn drop(&mut self) {
        budget::release(self.0.capacity() * size_of::<T>());
    }
}
