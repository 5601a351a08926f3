//! What hot code expects of the cells that a load or store reaches.

use crate::Holding;
use std::fmt;
use std::ops::BitOr;
use xvm_bytecode::{Element, Pc, Tag};

/// The ways that a load or store is compiled for. It reaches any other cell too, but slowly.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Route(u16);

/// The route of a load or store, and the instruction that it was made from.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Routing {
    pub pc: Pc,
    pub route: Route,
}

/// What is read of a cell that has had values of several types.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Aspect {
    Tag,
    /// 1 for a double and 0 for an int.
    IsDouble,
    /// Those of an int or a double.
    Bits,
}

impl Aspect {
    /// `None` if the cell has none.
    #[inline(always)]
    pub fn of(self, tag: u8, bits: u64) -> Option<u64> {
        let is_double = tag.wrapping_sub(Tag::Int as u8);
        match self {
            Aspect::Tag => (tag != crate::RESERVED).then_some(tag.into()),
            Aspect::IsDouble => (is_double <= 1).then_some(is_double.into()),
            Aspect::Bits => (is_double <= 1).then_some(bits),
        }
    }
}

/// One load or store of compiled code.
#[derive(Clone, Copy, Debug, Default)]
pub struct Site {
    /// The instruction that it was made from.
    pub pc: Pc,
    pub route: Route,
    /// `None` if it reads an aspect instead.
    pub tag: Option<Tag>,
    pub aspect: Option<Aspect>,
    pub is_store: bool,
    /// What the code leaves to be added to its address.
    pub displacement: i64,
}

impl Site {
    /// What a load gives for a cell. `None` if it is not what the code expects.
    #[inline(always)]
    pub fn read(&self, tag: u8, bits: u64) -> Option<u64> {
        match self.aspect {
            Some(aspect) => aspect.of(tag, bits),
            None => (tag == self.tag_byte()).then_some(bits),
        }
    }

    #[inline(always)]
    pub fn tag_byte(&self) -> u8 {
        self.tag.unwrap_or_default() as u8
    }
}

impl Route {
    /// Through the table of tagged pages.
    pub const PAGES: Route = Route(1 << Element::ALL.len());
    /// It keeps moving from one extent to another, and so looks up its window each time.
    pub const SCATTERED: Route = Route(2 << Element::ALL.len());

    /// Through a window onto an extent with this element.
    pub const fn of(element: Element) -> Route {
        Route(1 << element as u8)
    }

    /// With `has_runs`, a run in a page is taken to become an extent.
    pub fn to(holding: Holding, has_runs: bool) -> Route {
        match holding {
            Holding::Extent(element) => Route::of(element),
            Holding::Run(element) if has_runs => Route::of(element),
            _ => Route::PAGES,
        }
    }

    #[inline(always)]
    pub fn contains(self, other: Route) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn elements(self) -> impl Iterator<Item = Element> {
        Element::ALL.iter().copied().filter(move |&element| self.contains(Route::of(element)))
    }

    /// The element, if a window onto that is the one way.
    pub fn only_element(self) -> Option<Element> {
        self.elements().next().filter(|&element| self == Route::of(element))
    }

    /// Without the elements that no cell with this tag has.
    pub fn for_tag(self, tag: Tag) -> Route {
        let is_possible = |element: &Element| crate::CellType { tag, element: *element }.is_valid();
        let windows = self.elements().filter(is_possible).map(Route::of).reduce(Route::bitor);
        windows.map_or(Route::PAGES, |it| it | Route(self.0 & (Route::PAGES | Route::SCATTERED).0))
    }
}

impl BitOr for Route {
    type Output = Route;

    fn bitor(self, other: Route) -> Route {
        Route(self.0 | other.0)
    }
}

impl fmt::Debug for Route {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let others = [(Route::PAGES, "pages"), (Route::SCATTERED, "scattered")];
        let others = others.into_iter().filter(|it| self.contains(it.0)).map(|it| it.1.into());
        let elements = self.elements().map(|element| format!("{element:?}").to_lowercase());
        f.write_str(&elements.chain(others).collect::<Vec<String>>().join("|"))
    }
}
