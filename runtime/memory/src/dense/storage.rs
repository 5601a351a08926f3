//! The bytes behind a buffer: from the heap, from the system, or from an embedder.

use crate::budget::Exhausted;
use memmap2::{MmapMut, MmapOptions};
use std::any::Any;
use std::ptr::NonNull;
use xvm_bytecode::{Element, Item};

/// From this size on, memory comes straight from the system. It then lies in huge pages, grows
/// without being copied, and goes back when it is freed.
const MAPPED_BYTES: usize = 4 << 20;
const HUGE_PAGE: usize = 2 << 20;

/// An embedder's array, which a job uses where it lies.
pub struct Lent {
    owner: Box<dyn Any + Send>,
    element: Element,
    bytes_of: fn(&mut dyn Any) -> &mut [u8],
}

impl Lent {
    pub fn new<T: Item, Owner: AsMut<[T]> + Send + 'static>(owner: Owner) -> Lent {
        Lent {
            owner: Box::new(owner),
            element: T::ELEMENT,
            bytes_of: |owner| {
                let owner = owner.downcast_mut::<Owner>().expect("the owner keeps its type");
                bytemuck::cast_slice_mut(owner.as_mut())
            },
        }
    }

    pub fn element(&self) -> Element {
        self.element
    }

    /// How many elements it has.
    pub fn count(&mut self) -> usize {
        self.items().bytes().len() / self.element.bytes()
    }

    pub fn items(&mut self) -> crate::ItemsMut<'_> {
        crate::ItemsMut::new(self.element, (self.bytes_of)(&mut *self.owner))
    }

    /// What [`Lent::new`] was given, if it has this type.
    pub fn into_owner<Owner: 'static>(self) -> Result<Owner, Lent> {
        let Lent { owner, element, bytes_of } = self;
        owner.downcast().map(|owner| *owner).map_err(|owner| Lent { owner, element, bytes_of })
    }
}

impl std::fmt::Debug for Lent {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "Lent({:?})", self.element)
    }
}

/// Bytes that stay where they are until they [grow](Storage::grow), aligned for their element.
pub enum Storage {
    Heap(Vec<u64>),
    Mapped(MmapMut),
    Lent(Lent),
}

impl Storage {
    /// Zeros. Those of a large one take memory only once they are touched, and with `is_sparse`
    /// only in small pages.
    pub fn new(bytes: usize, is_sparse: bool) -> Result<Storage, Exhausted> {
        if bytes < MAPPED_BYTES {
            let words = bytemuck::allocation::try_zeroed_vec(bytes.div_ceil(size_of::<u64>()));
            return words.map(Storage::Heap).or(Err(Exhausted));
        }
        let mut options = MmapOptions::new();
        options.len(bytes.next_multiple_of(HUGE_PAGE)).no_reserve_swap();
        let mapped = options.map_anon().or(Err(Exhausted))?;
        #[cfg(target_os = "linux")]
        let _ = mapped.advise(match is_sparse {
            true => memmap2::Advice::NoHugePage,
            false => memmap2::Advice::HugePage,
        });
        #[cfg(not(target_os = "linux"))]
        let _ = is_sparse;
        Ok(Storage::Mapped(mapped))
    }

    fn bytes_mut(&mut self) -> &mut [u8] {
        match self {
            Storage::Heap(words) => bytemuck::cast_slice_mut(words),
            Storage::Mapped(mapped) => mapped,
            Storage::Lent(lent) => lent.items().bytes(),
        }
    }

    /// Calling this or `grow` ends the use of the pointer that it gave before.
    pub fn span(&mut self) -> NonNull<[u8]> {
        NonNull::from(self.bytes_mut())
    }

    /// Makes room for at least `bytes`, keeping the content. Lent bytes cannot grow.
    pub fn grow(&mut self, bytes: usize) -> Result<(), Exhausted> {
        let had = self.bytes_mut().len();
        match self {
            Storage::Lent(_) => return Err(Exhausted),
            _ if bytes <= had => {}
            #[cfg(target_os = "linux")]
            Storage::Mapped(mapped) => {
                super::buffer::remap(mapped, bytes.next_multiple_of(HUGE_PAGE))?
            }
            _ => {
                let mut grown = Storage::new(bytes.max(had + had / 2), false)?;
                grown.bytes_mut()[..had].copy_from_slice(self.bytes_mut());
                *self = grown;
            }
        }
        Ok(())
    }
}
