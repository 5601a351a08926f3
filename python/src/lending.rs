//! The arrays of one call. Those that overlap are lent as one.
#![allow(unsafe_code)]

use crate::arrays::{self, Base, Geometry, Pin};
use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use smallvec::SmallVec;
use std::ops::Range;
use xvm::DataType;
use xvm_bytecode::Element;
use xvm_jobs::call::{Arguments, Cover, Reach};

pub struct Passed {
    pin: Pin,
    geometry: Geometry,
    bytes: Range<usize>,
    /// The position of its first element in its element's input.
    pub start: u64,
    /// The position among the call's numbers that is to hold `start`, by table.
    pub slot: (usize, usize),
}

/// It must outlive the [`Arguments`] that it has been lent to.
#[derive(Default)]
pub struct Lending {
    /// Once they are lent, in the order of their elements and addresses.
    pub arrays: SmallVec<[Passed; 2]>,
    parts: SmallVec<[Part; 2]>,
}

/// Some arrays that overlap.
struct Part {
    element: Element,
    start: u64,
    bytes: Range<usize>,
    arrays: Range<usize>,
}

impl Passed {
    fn element(&self) -> Element {
        self.geometry.data_type.element()
    }

    fn reach(&self, first_byte: usize) -> Reach {
        let Geometry { address, ref axes, data_type, .. } = self.geometry;
        let parts = (data_type.cells() > 1).then_some((2, 1));
        let start = (address - first_byte) / self.element().bytes();
        Reach { start, axes: axes.iter().copied().chain(parts).collect() }
    }
}

impl Lending {
    pub fn add(&mut self, pin: Pin, geometry: Geometry, slot: (usize, usize)) {
        self.arrays.push(Passed { pin, bytes: geometry.bytes(), geometry, start: 0, slot });
    }

    pub fn lend(&mut self, py: Python, arguments: &mut Arguments) -> PyResult<()> {
        self.arrays.sort_by_key(|it| (it.bytes.is_empty(), it.element() as u8, it.bytes.start));
        let mut next = 0;
        while let Some(first) = self.arrays.get(next).filter(|it| !it.bytes.is_empty()) {
            let (element, mut bytes, mut positions) =
                (first.element(), first.bytes.clone(), next..next);
            while let Some(it) = self.arrays.get(positions.end)
                && (it.element() == element && it.bytes.start < bytes.end && !it.bytes.is_empty())
            {
                (bytes.end, positions.end) = (bytes.end.max(it.bytes.end), positions.end + 1);
            }
            let group = &mut self.arrays[positions.clone()];
            let cover = |needs_writable: bool| {
                let chosen = group.iter().filter(|it| it.geometry.is_writable || !needs_writable);
                match chosen.clone().any(|it| it.geometry.is_dense && it.bytes == bytes) {
                    true => Cover::All,
                    false => Cover::Only(chosen.map(|it| it.reach(bytes.start)).collect()),
                }
            };
            // SAFETY: each array is aligned and pinned, and they leave no byte of these out.
            let lent = unsafe { arrays::lend(bytes.clone(), element) };
            let start = arguments.add(lent, cover(false), cover(true));
            for it in group {
                it.start = start + ((it.geometry.address - bytes.start) / element.bytes()) as u64;
            }
            next = positions.end;
            self.parts.push(Part { element, start, bytes, arrays: positions });
        }
        self.check_types(py)
    }

    /// A job would hold the same bytes twice, and might not see in one what it writes to the other.
    fn check_types(&self, py: Python) -> PyResult<()> {
        for (position, part) in self.parts.iter().enumerate() {
            let others = &self.parts
                [..self.parts[..position].partition_point(|it| it.element != part.element)];
            let overlaps =
                |it: &&Part| it.bytes.start < part.bytes.end && part.bytes.start < it.bytes.end;
            for a in others.iter().filter(overlaps).flat_map(|it| &self.arrays[it.arrays.clone()]) {
                for b in &self.arrays[part.arrays.clone()] {
                    let pair = (&a.pin.array, &b.pin.array);
                    if (a.geometry.is_writable || b.geometry.is_writable)
                        && py.import("numpy")?.call_method1("shares_memory", pair)?.is_truthy()?
                    {
                        let (a, b) = (a.geometry.data_type, b.geometry.data_type);
                        return Err(PyTypeError::new_err(format!(
                            "an array of {a} and one of {b} share memory; pass a copy of one of them"
                        )));
                    }
                }
            }
        }
        Ok(())
    }

    /// The array that was passed with these elements, or else a view of those that were.
    pub fn view<'py>(
        &self,
        py: Python<'py>,
        data_type: DataType,
        start: u64,
        axes: &[(usize, isize)],
        is_writable: bool,
    ) -> Option<PyResult<Bound<'py, PyAny>>> {
        let is_same = |it: &&Passed| {
            let is_alike = |(a, b): (&(usize, isize), &(usize, isize))| {
                a.0 == b.0 && (a.1 == b.1 || a.0 < 2 || it.bytes.is_empty())
            };
            let own = &it.geometry;
            (own.data_type, it.start, own.is_writable) == (data_type, start, is_writable)
                && own.axes.len() == axes.len()
                && own.axes.iter().zip(axes).all(is_alike)
        };
        let same = |among: &[Passed]| {
            among.iter().find(is_same).map(|it| Ok(it.pin.array.bind(py).clone().into_any()))
        };
        if axes.iter().any(|axis| axis.0 == 0) {
            return same(&self.arrays[self.parts.last().map_or(0, |it| it.arrays.end)..]);
        }
        let key = (data_type.element() as u8, start);
        let after = self.parts.partition_point(|it| (it.element as u8, it.start) <= key);
        let part = self.parts[..after].last().filter(|it| it.element == data_type.element())?;
        let group = &self.arrays[part.arrays.clone()];
        same(group).or_else(|| {
            let owner = group.iter().find(|it| it.geometry.is_writable);
            let base = Base::within(py, &owner.unwrap_or(&group[0]).pin, part.bytes.clone());
            let is_writable = is_writable && owner.is_some();
            Some(base.view(data_type, (start - part.start) as isize, axes, is_writable))
        })
    }
}
