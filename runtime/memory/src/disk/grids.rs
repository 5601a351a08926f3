//! Matrices of cells, as slices for a kernel.
//!
//! A matrix that lies in one buffer of its own element is used where it lies. Any other is copied,
//! and a result is then copied back.

use super::gather::{CREDIT_PER_REPEATED_PAGE, may_spend};
use super::{Disk, DiskError};
use crate::budget::Exhausted;
use crate::dense::{CellType, Content, Extent};
use crate::{Cells, ChargedVec, Items, ItemsMut, PAGE_CELLS, ValueRun};
use xvm_bytecode::{DataType, Item, Tag, Value, by_element};

/// The cells of a matrix that is not empty. All are in bounds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Grid {
    /// From the lowest to the highest.
    span: Cells,
    start: i64,
    shape: [usize; 2],
    /// Zero for an axis of one element.
    steps: [i64; 2],
    data_type: DataType,
}

/// A matrix's elements. The one in row `i` and column `j` starts at `i * steps[0] + j * steps[1]`.
#[derive(Clone, Copy, Debug)]
pub struct GridItems<Items> {
    pub items: Items,
    pub shape: [usize; 2],
    pub steps: [usize; 2],
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GridError {
    Disk(DiskError),
    Mistyped { address: u32, found: Tag, wanted: Tag },
}

impl From<DiskError> for GridError {
    fn from(error: DiskError) -> GridError {
        GridError::Disk(error)
    }
}

impl From<Exhausted> for GridError {
    fn from(error: Exhausted) -> GridError {
        GridError::Disk(error.into())
    }
}

/// Evenly spaced cells of a grid, and where they are in its copy.
#[derive(Clone, Copy)]
struct Line {
    start: i64,
    step: i64,
    len: usize,
    position: usize,
    spacing: usize,
}

impl Line {
    fn address(self, at: usize) -> u32 {
        (self.start + at as i64 * self.step) as u32
    }
}

impl Grid {
    /// Each length is from 1 to 2³². The error is an address that is out of bounds.
    #[inline]
    pub fn new(
        start: i64,
        shape: [usize; 2],
        mut steps: [i64; 2],
        data_type: DataType,
    ) -> Result<Grid, i128> {
        let mut ends = [start.into(), i128::from(start) + i128::from(data_type.cells() - 1)];
        for (length, step) in shape.into_iter().zip(&mut steps) {
            *step *= i64::from(length > 1);
            ends[usize::from(*step > 0)] += (length as i128 - 1) * i128::from(*step);
        }
        let checked = |end| u32::try_from(end).map_err(|_| end);
        let span = Cells::inclusive(checked(ends[0])?, checked(ends[1])?);
        Ok(Grid { span, start, shape, steps, data_type })
    }

    /// How many cells it has, if none repeats.
    #[inline]
    pub fn count(&self) -> usize {
        self.shape[0] * self.shape[1] * self.width()
    }

    /// Whether a step along one axis passes all of the other, so that no cell repeats.
    #[inline]
    pub fn is_nested(&self) -> bool {
        let mut covered = self.data_type.cells();
        [self.inner(), 1 - self.inner()].into_iter().all(|axis| {
            let (more, step) = (self.shape[axis] as u64 - 1, self.steps[axis].unsigned_abs());
            let is_clear = more == 0 || step >= covered;
            covered += more * step;
            is_clear
        })
    }

    /// The cells of one number.
    fn width(&self) -> usize {
        self.data_type.cells() as usize
    }

    fn cell_type(&self) -> CellType {
        CellType { tag: self.data_type.tag(), element: self.data_type.element() }
    }

    /// The axis whose cells are closest.
    fn inner(&self) -> usize {
        let spacing = |axis: usize| (self.shape[axis] == 1, self.steps[axis].unsigned_abs());
        usize::from(spacing(1) <= spacing(0))
    }

    fn lines(&self) -> impl Iterator<Item = Line> {
        let (inner, width) = (self.inner(), self.width());
        let (step, len, leap) = (self.steps[inner], self.shape[inner], self.steps[1 - inner]);
        let (parts, step, len) = match step == width as i64 || len == 1 {
            true => (1, 1, len * width),
            false => (width, step, len),
        };
        (0..self.shape[1 - inner]).flat_map(move |line| {
            (0..parts).map(move |part| Line {
                start: self.start + line as i64 * leap + part as i64,
                step,
                len,
                position: line * len * parts + part,
                spacing: parts,
            })
        })
    }

    fn in_place<I>(&self, items: I) -> GridItems<I> {
        GridItems { items, shape: self.shape, steps: self.steps.map(|step| step as usize) }
    }

    fn copied<I>(&self, items: I) -> GridItems<I> {
        let mut steps = [self.width(); 2];
        steps[1 - self.inner()] *= self.shape[self.inner()];
        GridItems { items, shape: self.shape, steps }
    }
}

/// A grid's numbers, one line after another.
struct GridCopy {
    grid: Grid,
    words: ChargedVec<u64>,
}

impl GridCopy {
    fn zeros(grid: Grid) -> Result<GridCopy, Exhausted> {
        let len = (grid.count() * grid.data_type.element().bytes()).div_ceil(size_of::<u64>());
        let mut words = ChargedVec::new();
        words.try_reserve(len)?;
        words.extend_zeroed(len);
        Ok(GridCopy { grid, words })
    }

    fn items(&self) -> Items<'_> {
        Items::new(self.grid.data_type.element(), bytemuck::cast_slice(&self.words))
    }

    fn items_mut(&mut self) -> ItemsMut<'_> {
        ItemsMut::new(self.grid.data_type.element(), bytemuck::cast_slice_mut(&mut self.words))
    }
}

impl Disk {
    /// Has `kernel` write `to`, whose cells do not repeat, from `from` as it was before. Unless `to`
    /// `is_read` too, the kernel must write all of it. A number is wrapped or rounded to its grid's type.
    pub fn update_grid<const N: usize>(
        &mut self,
        to: Grid,
        is_read: bool,
        from: [Grid; N],
        kernel: impl FnOnce(GridItems<ItemsMut>, [GridItems<Items>; N]),
    ) -> Result<(), GridError> {
        let host = self.prepare_grid(&to)?;
        let mut copies = [const { None }; N];
        for (copy, grid) in copies.iter_mut().zip(&from) {
            if self.buffer_of(grid).is_none_or(|whole| Some(whole) == host) {
                *copy = Some(self.copy_grid(grid)?);
            }
        }
        if let Some(whole) = host {
            // The extent is out of the map only while it is borrowed, and does not move.
            let mut extent = self.more().extents.remove(whole);
            let view = extent.view_mut().expect("it has a buffer");
            let done = view.items_mut(to.span.positions_in(whole)).map(|items| {
                let items = items.expect("a buffer that is written gets no new view");
                kernel(to.in_place(items), self.operands(&from, &copies))
            });
            self.more().extents.insert(whole, extent);
            return Ok(done?);
        }
        let mut result = match is_read {
            true => self.copy_grid(&to)?,
            false => self.check_grid_unreserved(&to).and_then(|()| Ok(GridCopy::zeros(to)?))?,
        };
        kernel(to.copied(result.items_mut()), self.operands(&from, &copies));
        Ok(self.write_grid(&result)?)
    }

    /// The extent whose buffer holds all of `grid` as a kernel needs it.
    fn buffer_of(&self, grid: &Grid) -> Option<Cells> {
        let (whole, extent) = self.extent_around(grid)?;
        (extent.view()?.cell_type() == grid.cell_type()).then_some(whole)
    }

    fn extent_around(&self, grid: &Grid) -> Option<(Cells, &Extent)> {
        let is_ascending = grid.steps.iter().all(|&step| step >= 0);
        self.extent_at(grid.span.start()).filter(|it| is_ascending && grid.span.end() <= it.0.end())
    }

    /// The extent in which `grid` can be written as it lies.
    fn prepare_grid(&mut self, grid: &Grid) -> Result<Option<Cells>, Exhausted> {
        let Some((whole, extent)) = self.extent_around(grid) else { return Ok(None) };
        let cell_type = grid.cell_type();
        if extent.cell_type() != cell_type {
            return Ok(None);
        }
        if extent.view().is_none() {
            let credit = grid.count().div_ceil(PAGE_CELLS) as u64 * CREDIT_PER_REPEATED_PAGE;
            let is_paid = whole.len() <= credit && may_spend(whole.len(), cell_type.element);
            if !(is_paid || whole == grid.span) || self.rebuild(whole, cell_type).is_err() {
                return Ok(None);
            }
        }
        let view = self.extent_at_mut(whole.start()).and_then(|found| found.1.view_mut());
        let items = view.expect("it has a buffer").items_mut(grid.span.positions_in(whole))?;
        Ok(items.map(|_| whole))
    }

    fn operands<'a, const N: usize>(
        &'a self,
        grids: &[Grid; N],
        copies: &'a [Option<GridCopy>; N],
    ) -> [GridItems<Items<'a>>; N] {
        std::array::from_fn(|at| match (&grids[at], &copies[at]) {
            (grid, Some(copy)) => grid.copied(copy.items()),
            (grid, None) => {
                let (whole, extent) = self.extent_around(grid).expect("it lies in an extent");
                let view = extent.view().expect("it has a buffer");
                grid.in_place(view.items(grid.span.positions_in(whole)))
            }
        })
    }

    fn copy_grid(&self, grid: &Grid) -> Result<GridCopy, GridError> {
        let mut copy = GridCopy::zeros(*grid)?;
        by_element!(grid.data_type.element(), T => {
            let (items, tag) = (copy.items_mut().typed::<T>(), grid.data_type.tag());
            grid.lines().try_for_each(|line| self.copy_line(line, tag, items))?
        });
        Ok(copy)
    }

    fn copy_line<T: Item>(&self, line: Line, wanted: Tag, to: &mut [T]) -> Result<(), GridError> {
        let (mut at, stride) = (0, line.step.unsigned_abs().max(1) as usize);
        while at < line.len {
            let (address, to) = (line.address(at), &mut to[line.position + at * line.spacing..]);
            let Value { tag: found, bits } = self.get(address)?;
            if found != wanted {
                return Err(GridError::Mistyped { address, found, wanted });
            }
            let Some((whole, extent)) = self.extent_at(address.into()) else {
                (to[0], at) = (T::narrow(bits), at + 1);
                continue;
            };
            let first = (u64::from(address) - whole.start()) as usize;
            let room = if line.step < 0 { first } else { extent.len() - 1 - first };
            let len =
                if line.step == 0 { line.len } else { (line.len - at).min(room / stride + 1) };
            let reach = (len - 1) * stride;
            match &extent.0 {
                Content::Items(view) if line.step != 0 => {
                    let low = if line.step < 0 { first - reach } else { first };
                    let items = view.items(low..low + reach + 1);
                    if (line.step, line.spacing) == (1, 1) {
                        ItemsMut::new(T::ELEMENT, bytemuck::cast_slice_mut(&mut to[..len]))
                            .copy_from(items);
                        at += len;
                        continue;
                    }
                    by_element!(items.element(), F => {
                        let from = items.typed::<F>();
                        for k in 0..len {
                            let position = if line.step < 0 { reach - k * stride } else { k * stride };
                            to[k * line.spacing] = T::narrow(from[position].widen());
                        }
                    })
                }
                _ => (0..len).for_each(|k| to[k * line.spacing] = T::narrow(bits)),
            }
            at += len;
        }
        Ok(())
    }

    fn check_grid_unreserved(&self, grid: &Grid) -> Result<(), DiskError> {
        self.check_unreserved(grid.span).or_else(|_| {
            let mut cells =
                grid.lines().flat_map(|line| (0..line.len).map(move |at| line.address(at)));
            cells.try_for_each(|address| self.check_unreserved(Cells::one(address)))
        })
    }

    fn write_grid(&mut self, copy: &GridCopy) -> Result<(), DiskError> {
        let (tag, items) = (copy.grid.data_type.tag(), copy.items());
        let (tags, mut bits) = ([tag as u8; PAGE_CELLS], [0; PAGE_CELLS]);
        for line in copy.grid.lines() {
            if line.step != 1 || line.spacing != 1 {
                for at in 0..line.len {
                    let bits = items.get(line.position + at * line.spacing);
                    self.set(line.address(at), Value { tag, bits })?;
                }
                continue;
            }
            for at in (0..line.len).step_by(PAGE_CELLS) {
                let len = PAGE_CELLS.min(line.len - at);
                items.slice(line.position + at..line.position + at + len).widen_into(&mut bits);
                let cells = Cells::inclusive(line.address(at), line.address(at + len - 1));
                self.write_cells(
                    cells,
                    ValueRun::Cells { tags: &tags[..len], bits: &bits[..len] },
                )?;
            }
        }
        Ok(())
    }
}
