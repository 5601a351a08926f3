//! The lanes of an access that lie in one extent. Each function starts at a lane that does, and gives
//! the first that it has not done.

use super::Access;
use crate::lanes::Lanes;
use xvm_bytecode::{Item, by_element};
use xvm_memory::{Items, ItemsMut};

impl Access<'_> {
    #[inline(always)]
    pub(super) fn load_items(
        self,
        lane: usize,
        first: u32,
        items: Items,
        out: &mut [u64],
    ) -> usize {
        by_element!(items.element(), T => self.load_typed(lane, first.into(), items.typed::<T>(), out))
    }

    #[inline(always)]
    fn load_typed<T: Item>(self, lane: usize, first: u64, items: &[T], out: &mut [u64]) -> usize {
        if let Some(stretch) = self.stretch(lane, first, items.len()) {
            stretch.read(items, out, T::widen);
            return stretch.lanes.end;
        }
        let out = &mut out[..self.lanes];
        self.each(
            lane,
            first,
            #[inline(always)]
            move |lane, at| items.get(at).map(|item| out[lane] = item.widen()),
        )
    }

    /// Each of the `len` cells from `first` on gives `bits`.
    #[inline(always)]
    pub(super) fn load_same(
        self,
        lane: usize,
        first: u64,
        len: usize,
        bits: u64,
        out: &mut [u64],
    ) -> usize {
        let end = match self.stretch(lane, first, len) {
            Some(stretch) => stretch.lanes.end,
            None => self.each(
                lane,
                first,
                #[inline(always)]
                |_, at| (at < len).then_some(()),
            ),
        };
        out[lane..end].fill(bits);
        end
    }

    #[inline(always)]
    pub(super) fn store_items(
        self,
        lane: usize,
        first: u32,
        items: ItemsMut,
        value: Lanes,
        commits: bool,
    ) -> usize {
        by_element!(items.element(), T => self.store_typed(lane, first.into(), items.typed::<T>(), value, commits))
    }

    #[inline(always)]
    fn store_typed<T: Item>(
        self,
        lane: usize,
        first: u64,
        items: &mut [T],
        value: Lanes,
        commits: bool,
    ) -> usize {
        let stretch = self.stretch(lane, first, items.len());
        let fits = match (value, &stretch) {
            _ if size_of::<T>() == size_of::<u64>() => true,
            (Lanes::All(bits), _) => T::holds(bits),
            (Lanes::Each(each), Some(stretch)) => {
                each[stretch.lanes.clone()].iter().fold(true, |all, &bits| all & T::holds(bits))
            }
            _ => false,
        };
        match (stretch.filter(|_| fits), self.mask, value) {
            (Some(stretch), ..) => {
                if commits {
                    stretch.write(items, self.mask, value, T::narrow);
                }
                stretch.lanes.end
            }
            // The general loop would test for a mask and a vector in every lane.
            (None, Lanes::All(_), Lanes::All(bits)) if fits && commits => self.each(
                lane,
                first,
                #[inline(always)]
                move |_, at| items.get_mut(at).map(|item| *item = T::narrow(bits)),
            ),
            _ => self.each(
                lane,
                first,
                #[inline(always)]
                move |lane, at| {
                    let bits = value.at(lane);
                    let item =
                        items.get_mut(at).filter(|_| T::holds(bits) && self.mask.at(lane) != 0)?;
                    *item = if commits { T::narrow(bits) } else { *item };
                    Some(())
                },
            ),
        }
    }
}
