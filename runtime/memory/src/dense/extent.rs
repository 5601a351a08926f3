//! A run of cells of one type.

use super::{CellType, View};
use std::ops::Range;
use xvm_bytecode::Value;

/// Consecutive cells of one type, none of them empty. It does not know their address.
#[derive(Debug)]
pub struct Extent(pub Content);

#[derive(Debug)]
pub enum Content {
    Items(View),
    /// One value, which takes no memory for each cell. A buffer for it starts with this type.
    Repeated {
        cell_type: CellType,
        bits: u64,
        len: usize,
    },
}

impl Extent {
    #[inline]
    pub fn len(&self) -> usize {
        match &self.0 {
            Content::Items(view) => view.len(),
            Content::Repeated { len, .. } => *len,
        }
    }

    #[inline]
    pub fn cell_type(&self) -> CellType {
        match &self.0 {
            Content::Items(view) => view.cell_type(),
            Content::Repeated { cell_type, .. } => *cell_type,
        }
    }

    #[inline]
    pub fn view(&self) -> Option<&View> {
        if let Content::Items(view) = &self.0 { Some(view) } else { None }
    }

    #[inline]
    pub fn view_mut(&mut self) -> Option<&mut View> {
        if let Content::Items(view) = &mut self.0 { Some(view) } else { None }
    }

    pub fn is_resident(&self) -> bool {
        self.view().is_none_or(View::is_resident)
    }

    #[inline]
    pub fn get(&self, at: usize) -> Value {
        let bits = match &self.0 {
            Content::Items(view) => view.items(at..at + 1).get(0),
            Content::Repeated { bits, .. } => *bits,
        };
        Value { tag: self.cell_type().tag, bits }
    }

    pub fn slice(&self, at: Range<usize>) -> Extent {
        Extent(match self.0 {
            Content::Items(ref view) => Content::Items(view.slice(at)),
            Content::Repeated { cell_type, bits, .. } => {
                Content::Repeated { cell_type, bits, len: at.len() }
            }
        })
    }

    /// Keeps the first `kept` cells, and gives the rest.
    pub fn split_off(&mut self, kept: usize) -> Extent {
        Extent(match self.0 {
            Content::Items(ref mut view) => Content::Items(view.split_off(kept)),
            Content::Repeated { cell_type, bits, ref mut len } => {
                Content::Repeated { cell_type, bits, len: std::mem::replace(len, kept) - kept }
            }
        })
    }

    /// Whether `next` goes on in the same buffer.
    pub fn is_followed_by(&self, next: &Extent) -> bool {
        self.view().zip(next.view()).is_some_and(|(view, next)| view.is_followed_by(next))
    }

    /// Takes in the extent that [follows](Extent::is_followed_by) it.
    pub fn join(&mut self, next: Extent) {
        let (Content::Items(view), Content::Items(next)) = (&mut self.0, next.0) else {
            unreachable!("only views follow each other");
        };
        view.join(next);
    }
}

impl From<View> for Extent {
    fn from(view: View) -> Extent {
        Extent(Content::Items(view))
    }
}
