//! Where a front end has put a program's variables, for the debugger.

use crate::{DataType, Pc, Place};
use serde::{Deserialize, Serialize};
use std::ops::Range;

/// How deep tuples may nest, since reading and showing them is recursive.
const MAX_DEPTH: usize = 32;

/// [`Layout::Tuple`]'s number in a file.
const TUPLE: u32 = 4;

/// How a variable is laid out within `code`. If several of one name cover an instruction, the last
/// holds. Those in cells are globals, which every function of the document sees.
///
/// Nothing checks its places and its code, so a reader must.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Variable {
    pub name: String,
    pub code: Range<Pc>,
    pub layout: Layout,
}

/// The places that hold a value. The order of the variants and fields is stored in files.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Layout {
    Number {
        place: Place,
        data_type: Option<DataType>,
    },
    Complex {
        parts: [Place; 2],
    },
    /// The steps count cells, of which a complex item has two.
    Array {
        data_type: DataType,
        start: Place,
        shape: Vec<Place>,
        steps: Vec<Place>,
    },
    /// A list of numbers. `header` holds a cell index p: cell p + 1 has the index of the first
    /// item, and p + 2 the length.
    List {
        header: Place,
        data_type: Option<DataType>,
    },
    Tuple(Vec<Layout>),
    /// Shown as it is, such as `None` or `<dict>`.
    Described(String),
}

/// Whether [`read`] would take them back: they have at most `room` layouts, and none is too deep.
pub(crate) fn fit(variables: &[Variable], mut room: usize) -> bool {
    fn count(layout: &Layout, depth: usize, room: &mut usize) -> Option<()> {
        admit(depth, room)?;
        let Layout::Tuple(items) = layout else { return Some(()) };
        items.iter().try_for_each(|item| count(item, depth + 1, room))
    }
    variables.iter().all(|variable| count(&variable.layout, 0, &mut room).is_some())
}

fn admit(depth: usize, room: &mut usize) -> Option<()> {
    *room = room.checked_sub(1).filter(|_| depth <= MAX_DEPTH)?;
    Some(())
}

/// A stored list of variables, if they [`fit`].
pub(crate) fn read(bytes: &[u8], room: usize) -> Option<Vec<Variable>> {
    let mut reader = Reader { bytes, room };
    let count: usize = reader.take()?;
    let variable = |_| {
        let (name, code) = reader.take()?;
        Some(Variable { name, code, layout: reader.layout(0)? })
    };
    (0..count).map(variable).collect()
}

struct Reader<'a> {
    bytes: &'a [u8],
    room: usize,
}

impl<'a> Reader<'a> {
    fn take<T: Deserialize<'a>>(&mut self) -> Option<T> {
        let (value, rest) = postcard::take_from_bytes(self.bytes).ok()?;
        self.bytes = rest;
        Some(value)
    }

    /// Tuples are read here, as the derived reader would follow them to any depth.
    fn layout(&mut self, depth: usize) -> Option<Layout> {
        admit(depth, &mut self.room)?;
        if postcard::from_bytes::<u32>(self.bytes).ok()? != TUPLE {
            return self.take();
        }
        let (_, count) = self.take::<(u32, usize)>()?;
        (0..count).map(|_| self.layout(depth + 1)).collect::<Option<_>>().map(Layout::Tuple)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_forged_list_is_refused_before_it_takes_the_stack_or_the_memory() {
        let nameless = [1, 0, 0, 0];
        let deep = [&nameless[..], &[TUPLE as u8, 1].repeat(1 << 20), &[5, 0]].concat();
        assert_eq!(read(&deep, usize::MAX), None);
        let wide = [&nameless[..], &[TUPLE as u8, 100], &[5, 0].repeat(100)].concat();
        assert_eq!((read(&wide, 100), read(&wide, 101).map(|all| all.len())), (None, Some(1)));
    }
}
