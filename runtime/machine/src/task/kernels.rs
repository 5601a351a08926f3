//! `MATMUL`, `SORT` and `FFT`.

use super::Task;
use super::operands::{empty_cell, expect, mistyped, out_of_bounds};
use crate::Fault;
use xvm_bytecode::{DataType, ErrorKind, Item, Kernel, KernelOp, Program, Src, Tag, by_element};
use xvm_kernels::{Float, LARGEST_FACTOR, Level, Matrix, Sortable, Update};
use xvm_memory::{Grid, GridError, GridItems, Items, ItemsMut, budget};

// No instruction can be paused, so these keep one to some tens of milliseconds.
const MAX_CELLS: u64 = 1 << 22;
const MAX_MULTIPLICATIONS: u64 = 1 << 28;

// Work is counted in cells copied.
const MULTIPLICATIONS_PER_WORK: usize = 16;
const WORK_PER_SORTED_CELL: usize = 16;
const WORK_PER_TRANSFORMED_CELL: usize = 8;

impl Task {
    #[inline(never)]
    pub(super) fn kernel(&mut self, program: &Program, kernel: &Kernel) -> Result<(), Fault> {
        let mut shape = [0; 3];
        for (length, &src) in shape.iter_mut().zip(&kernel.shape) {
            let given = self.int(program, src, "a length")?;
            let negative = |_| range(format_args!("a matrix cannot have the length {given}"));
            *length = u64::try_from(given).map_err(negative)?;
        }
        let rows = [shape[0], shape[1]];
        match kernel.op {
            KernelOp::Product => self.multiply(program, kernel, shape, Update::Replace),
            KernelOp::AddProduct => self.multiply(program, kernel, shape, Update::Add),
            KernelOp::SubtractProduct => self.multiply(program, kernel, shape, Update::Subtract),
            KernelOp::Sort => self.sort(program, kernel, rows),
            KernelOp::SortPositions => self.sort_positions(program, kernel, rows),
            KernelOp::Fourier => self.transform(program, kernel, rows, false),
            KernelOp::InverseFourier => self.transform(program, kernel, rows, true),
        }
    }

    fn multiply(
        &mut self,
        program: &Program,
        kernel: &Kernel,
        [rows, terms, columns]: [u64; 3],
        update: Update,
    ) -> Result<(), Fault> {
        fn run<T: Float + Item>(
            update: Update,
            to: GridItems<ItemsMut>,
            from: [GridItems<Items>; 2],
        ) {
            T::multiply(Level::new(), update, target(to), source(from[0]), source(from[1]));
        }
        let data_type = kernel.data_type;
        let to = self.target_grid(program, kernel.to, [rows, columns], data_type)?;
        let first = self.grid(program, kernel.from[0], [rows, terms], data_type)?;
        let second = self.grid(program, kernel.from[1], [terms, columns], data_type)?;
        let Some(to) = to else { return Ok(()) };
        let is_read = update != Update::Replace;
        let Some((first, second)) = first.zip(second) else {
            return Ok(self.disk.update_grid(to, is_read, [], |to, []| match data_type {
                _ if is_read => {}
                DataType::Float32 => target::<f32>(to).fill(0.0),
                _ => target::<f64>(to).fill(0.0),
            })?);
        };
        let multiplications = rows * terms * columns;
        if multiplications > MAX_MULTIPLICATIONS {
            return Err(range(format_args!(
                "a product has at most {MAX_MULTIPLICATIONS} multiplications, not {multiplications}"
            )));
        }
        self.disk.update_grid(to, is_read, [first, second], |to, from| match data_type {
            DataType::Float32 => run::<f32>(update, to, from),
            _ => run::<f64>(update, to, from),
        })?;
        let cells = to.count() + first.count() + second.count();
        Ok(budget::work(cells + multiplications as usize / MULTIPLICATIONS_PER_WORK)?)
    }

    fn sort(&mut self, program: &Program, kernel: &Kernel, shape: [u64; 2]) -> Result<(), Fault> {
        let Some((to, from)) = self.row_grids(program, kernel, shape, kernel.data_type)? else {
            return Ok(());
        };
        let (level, is_unsigned) = (Level::new(), kernel.data_type == DataType::UInt64);
        let run = |to: GridItems<ItemsMut>, from: Option<GridItems<Items>>| {
            by_element!(kernel.data_type.element(), T => {
                T::sort_rows(level, target(to), from.map(source), is_unsigned)
            })
        };
        match to == from {
            true => self.disk.update_grid(to, true, [], |to, []| run(to, None))?,
            false => self.disk.update_grid(to, false, [from], |to, [from]| run(to, Some(from)))?,
        }
        Ok(budget::work(to.count() * WORK_PER_SORTED_CELL)?)
    }

    fn sort_positions(
        &mut self,
        program: &Program,
        kernel: &Kernel,
        shape: [u64; 2],
    ) -> Result<(), Fault> {
        let Some((to, from)) = self.row_grids(program, kernel, shape, DataType::Int64)? else {
            return Ok(());
        };
        let (level, is_unsigned) = (Level::new(), kernel.data_type == DataType::UInt64);
        self.disk.update_grid(to, false, [from], |to, [from]| {
            by_element!(kernel.data_type.element(), T => {
                T::order_rows(level, target(to), source(from), is_unsigned)
            })
        })?;
        Ok(budget::work(to.count() * WORK_PER_SORTED_CELL)?)
    }

    fn transform(
        &mut self,
        program: &Program,
        kernel: &Kernel,
        shape: [u64; 2],
        is_inverse: bool,
    ) -> Result<(), Fault> {
        let Some((to, from)) = self.row_grids(program, kernel, shape, DataType::Complex128)? else {
            return Ok(());
        };
        if !xvm_kernels::can_transform(shape[1] as usize) {
            let length = shape[1];
            return Err(range(format_args!(
                "the length {length} has a prime factor above {LARGEST_FACTOR}"
            )));
        }
        let is_real = kernel.data_type == DataType::Float64;
        self.disk.update_grid(to, false, [from], |to, [from]| {
            xvm_kernels::transform(Level::new(), target(to), source(from), is_real, is_inverse)
        })?;
        Ok(budget::work(to.count() * WORK_PER_TRANSFORMED_CELL)?)
    }

    /// The result and the operand of a kernel that works on each row. `None` if they are empty.
    fn row_grids(
        &self,
        program: &Program,
        kernel: &Kernel,
        shape: [u64; 2],
        result_type: DataType,
    ) -> Result<Option<(Grid, Grid)>, Fault> {
        let to = self.target_grid(program, kernel.to, shape, result_type)?;
        Ok(to.zip(self.grid(program, kernel.from[0], shape, kernel.data_type)?))
    }

    fn target_grid(
        &self,
        program: &Program,
        matrix: [Src; 3],
        shape: [u64; 2],
        data_type: DataType,
    ) -> Result<Option<Grid>, Fault> {
        match self.grid(program, matrix, shape, data_type)? {
            Some(grid) if !grid.is_nested() => {
                Err(range("the rows or the columns of `to` run into each other"))
            }
            grid => Ok(grid),
        }
    }

    /// `None` if it is empty.
    fn grid(
        &self,
        program: &Program,
        [start, down, across]: [Src; 3],
        shape: [u64; 2],
        data_type: DataType,
    ) -> Result<Option<Grid>, Fault> {
        let start = expect(self.value(program, start)?, Tag::Cell, "the start of a matrix")?;
        let steps = [self.int(program, down, "a step")?, self.int(program, across, "a step")?];
        let [rows, columns] = shape;
        match rows.saturating_mul(columns).saturating_mul(data_type.cells()) {
            0 => Ok(None),
            1..=MAX_CELLS => {
                let grid = Grid::new(start, [rows as usize, columns as usize], steps, data_type);
                grid.map(Some).map_err(out_of_bounds)
            }
            _ => Err(range(format_args!(
                "a matrix has at most {MAX_CELLS} cells, and one of {rows} by {columns} has more"
            ))),
        }
    }
}

fn range(message: impl ToString) -> Fault {
    Fault::new(ErrorKind::Range, message)
}

fn source<T: Item>(matrix: GridItems<Items<'_>>) -> Matrix<&[T]> {
    Matrix { items: matrix.items.typed(), shape: matrix.shape, steps: matrix.steps }
}

fn target<T: Item>(matrix: GridItems<ItemsMut<'_>>) -> Matrix<&mut [T]> {
    Matrix { items: matrix.items.typed(), shape: matrix.shape, steps: matrix.steps }
}

impl From<GridError> for Fault {
    #[cold]
    fn from(error: GridError) -> Fault {
        match error {
            GridError::Disk(error) => error.into(),
            GridError::Mistyped { address, found: Tag::Empty, .. } => empty_cell(address),
            GridError::Mistyped { address, found, wanted } => {
                mistyped(&format!("cell m{address}"), wanted.describe(), found)
            }
        }
    }
}
