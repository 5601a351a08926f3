//! The ways in which a handler reaches a cell.
//!
//! A load or store is bound to the way that its route names. Where that fails it goes on in the
//! handler for [`Missed`], and traps only if that fails too.
#![allow(unsafe_code)]

use crate::actions::Known;
use crate::cpu::Cpu;
use std::marker::PhantomData;
use xvm_bytecode::{Item, Tag};
use xvm_memory::cache::{Aspect, Route, SiteWindow, Window};

/// `index` is the address less the site's displacement. The [`Cpu`] is at a load for `load` and at a
/// store for `store`, whose site has the route that the way was chosen for.
pub trait Via {
    /// Whether no other way is tried after it.
    const IS_LAST: bool = false;

    fn load(cpu: &Cpu, index: i64) -> Option<u64>;
    fn store(cpu: &Cpu, index: i64, bits: u64) -> Option<()>;
}

/// The site's own window, for a route whose one element is `T`.
pub struct Own<T>(PhantomData<T>);

/// A window with any element: the site's own, or if that is scattered the one that a hint names.
pub struct AnyWindow;

/// A tagged page, for a load or store with its displacement in its last word. The rarer tags are not
/// compiled in, but read from the site.
pub struct Paged<T>(PhantomData<T>);

/// As [`Paged`], for a load that reads an aspect.
pub struct PagedAspect<A>(PhantomData<A>);

/// Any open window or mapped page.
pub struct Missed;

#[inline(always)]
fn site(cpu: &Cpu) -> &SiteWindow {
    // SAFETY: a valid `Cpu` at a load or store has that site among its tables'.
    unsafe { &*cpu.site() }
}

#[inline(always)]
fn paged_address(cpu: &Cpu, index: i64) -> i64 {
    index.wrapping_add(cpu.op().words[3] as i64)
}

impl<T: Item> Via for Own<T> {
    #[inline(always)]
    fn load(cpu: &Cpu, index: i64) -> Option<u64> {
        let window = &site(cpu).window;
        // SAFETY: the tables of a valid `Cpu` are current, and a site's window has its route's element.
        window.holds(index).then(|| unsafe { window.get_as::<T>(index) })
    }

    #[inline(always)]
    fn store(cpu: &Cpu, index: i64, bits: u64) -> Option<()> {
        let window = &site(cpu).window;
        // SAFETY: as in `load`, and a store's window was opened for writing.
        window.holds(index).then(|| unsafe { window.set_as::<T>(index, bits) })?
    }
}

impl AnyWindow {
    /// The window that holds the cell, and the cell's index there.
    #[inline(always)]
    fn find(cpu: &Cpu, index: i64, is_store: bool) -> Option<(&Window, i64)> {
        let own = site(cpu);
        let (window, index) = if own.site.route.contains(Route::SCATTERED) {
            let address = index.wrapping_add(own.site.displacement);
            // SAFETY: a valid `Cpu` has live tables.
            (unsafe { &*cpu.tables() }.hinted(address, is_store), address)
        } else {
            (&own.window, index)
        };
        window.holds(index).then_some((window, index))
    }
}

impl Via for AnyWindow {
    #[inline(always)]
    fn load(cpu: &Cpu, index: i64) -> Option<u64> {
        let (window, index) = AnyWindow::find(cpu, index, false)?;
        // SAFETY: the tables of a valid `Cpu` are current.
        site(cpu).site.read(window.tag, unsafe { window.get(index) })
    }

    #[inline(always)]
    fn store(cpu: &Cpu, index: i64, bits: u64) -> Option<()> {
        let (window, index) = AnyWindow::find(cpu, index, true)?;
        // SAFETY: as in `load`, and it is a window for writing.
        unsafe { window.set(index, site(cpu).site.tag_byte(), bits) }
    }
}

impl<T: Known<Option<Tag>>> Paged<T> {
    #[inline(always)]
    fn tag(cpu: &Cpu) -> u8 {
        T::VALUE.map_or_else(|| site(cpu).site.tag_byte(), |tag| tag as u8)
    }
}

impl<T: Known<Option<Tag>>> Via for Paged<T> {
    #[inline(always)]
    fn load(cpu: &Cpu, index: i64) -> Option<u64> {
        // SAFETY: the tables of a valid `Cpu` are current.
        let (tag, bits) = unsafe { (*cpu.tables()).paged(paged_address(cpu, index)) }?;
        (tag == Self::tag(cpu)).then_some(bits)
    }

    #[inline(always)]
    fn store(cpu: &Cpu, index: i64, bits: u64) -> Option<()> {
        // SAFETY: as in `load`.
        unsafe { (*cpu.tables()).set_paged(paged_address(cpu, index), Self::tag(cpu), bits) }
    }
}

impl<A: Known<Aspect>> Via for PagedAspect<A> {
    #[inline(always)]
    fn load(cpu: &Cpu, index: i64) -> Option<u64> {
        // SAFETY: the tables of a valid `Cpu` are current.
        let (tag, bits) = unsafe { (*cpu.tables()).paged(paged_address(cpu, index)) }?;
        A::VALUE.of(tag, bits)
    }

    #[inline(always)]
    fn store(_: &Cpu, _: i64, _: u64) -> Option<()> {
        None
    }
}

impl Via for Missed {
    const IS_LAST: bool = true;

    #[inline(always)]
    fn load(cpu: &Cpu, index: i64) -> Option<u64> {
        // SAFETY: the tables of a valid `Cpu` are current, and have its site.
        unsafe { (*cpu.tables()).load(cpu.site(), index) }
    }

    #[inline(always)]
    fn store(cpu: &Cpu, index: i64, bits: u64) -> Option<()> {
        // SAFETY: as in `load`.
        unsafe { (*cpu.tables()).store(cpu.site(), index, bits) }
    }
}
