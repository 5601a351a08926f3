//! `ALLOC` and `FREE`.
//!
//! Arrays are placed from the last cell downward, so they stay clear of the cells that a program
//! numbers itself. Where one goes depends only on the task's earlier `ALLOC`s and `FREE`s.

use super::Task;
use super::operands::expect;
use crate::{Cells, Fault};
use std::collections::{BTreeMap, BTreeSet};
use xvm_bytecode::{DataType, ErrorKind, Program, Reg, Src, Tag, Value};
use xvm_memory::budget::Charge;
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored, require};
use xvm_memory::{ArrayBuilder, CellType};

/// An array of such a length that names its type gets its buffer at once, as it is nearly always
/// filled next. Any other takes memory as it is written.
const DENSE_CELLS: std::ops::Range<u64> = 1 << 12..1 << 25;

/// The end of the main task's heap.
pub(crate) const TOP: u64 = 1 << 32;

/// Blocks start at multiples of this, so that hot code can tell them apart by their hints.
const ALIGNMENT: u64 = 8;
const _: () = assert!(ALIGNMENT.is_multiple_of(xvm_memory::cache::FINE_CELLS as u64));

/// About what a block and a gap take in half-full nodes.
const BLOCK_BYTES: usize = 64;

/// Which cells a task has allocated. A *block* is an array and at least one empty cell after it,
/// which keeps arrays apart and catches a loop that runs one step too far.
#[derive(Debug)]
pub(super) struct Heap {
    /// The end of the cells that it may use. Those above are its ancestors'.
    ceiling: u64,
    /// Each block's end, by its start.
    blocks: BTreeMap<u64, u64>,
    /// The length and the start of each run of free cells above the lowest block.
    gaps: BTreeSet<(u64, u64)>,
    charge: Charge,
}

impl Heap {
    pub fn below(ceiling: u64) -> Box<Heap> {
        let (blocks, gaps, charge) = Default::default();
        Box::new(Heap { ceiling, blocks, gaps, charge })
    }

    /// The end of the cells that no block of this task or its ancestors has reached.
    pub fn floor(&self) -> u64 {
        self.blocks.first_key_value().map_or(self.ceiling, |(&start, _)| start)
    }

    /// The top of the smallest gap that is large enough, or else the cells below all blocks.
    fn find(&self, len: u64) -> Option<u64> {
        let gap = self.gaps.range((len, 0)..).next();
        gap.map_or(self.floor(), |&(room, start)| start + room).checked_sub(len)
    }

    /// The block lies at the top of a gap, or below all others.
    fn insert(&mut self, start: u64, end: u64) {
        match self.blocks.range(..start).next_back() {
            Some((_, &below)) => {
                self.gaps.remove(&(end - below, below));
                self.add_gap(below, start);
            }
            None => self.add_gap(end, self.floor()),
        }
        self.blocks.insert(start, end);
        self.charge = Charge::new(size_of::<Heap>() + (self.blocks.len() + 4) * BLOCK_BYTES);
    }

    fn remove(&mut self, start: u64, end: u64) {
        self.blocks.remove(&start);
        let above = self.blocks.range(end..).next().map_or(self.ceiling, |(&above, _)| above);
        self.gaps.remove(&(above - end, end));
        if let Some((_, &below)) = self.blocks.range(..start).next_back() {
            self.gaps.remove(&(start - below, below));
            self.add_gap(below, above);
        }
    }

    fn add_gap(&mut self, start: u64, end: u64) {
        self.gaps.extend((start < end).then_some((end - start, start)));
    }
}

impl Task {
    #[inline(never)]
    pub(super) fn allocate(
        &mut self,
        program: &Program,
        target: Reg,
        length: Src,
        tag: Tag,
        data_type: Option<DataType>,
    ) -> Result<(), Fault> {
        let len = self.int(program, length, "`length`")?;
        let negative =
            |_| Fault::new(ErrorKind::Range, format_args!("an array cannot have {len} cells"));
        let (start, cells) = self.claim_cells(u64::try_from(len).map_err(negative)?)?;
        let mut cell_type = CellType::starting(tag, cells.len()).expect("the type is a number's");
        cell_type.element = data_type.map_or(cell_type.element, DataType::element);
        let mut array = ArrayBuilder::new(tag, None, cells.start());
        let is_dense = data_type.is_some() && DENSE_CELLS.contains(&cells.len());
        if is_dense && array.allocate(cell_type.element, cells.len() as usize).is_ok() {
            self.disk.write(cells, &mut array.finish().reader())?;
        } else {
            self.disk.allocate(cells, cell_type)?;
        }
        self.set_register(target, start);
        Ok(())
    }

    /// Allocates empty cells, and gives the index of the first.
    pub(super) fn claim_cells(&mut self, len: u64) -> Result<(Value, Cells), Fault> {
        let heap = self.heap.get_or_insert_with(|| Heap::below(TOP));
        let block = (len + 1).next_multiple_of(ALIGNMENT);
        let start = heap.find(block).ok_or_else(|| {
            let message =
                format_args!("the task has no {len} free cells in a row; it has {TOP} in all");
            Fault::new(ErrorKind::Range, message)
        })?;
        // `FREE` empties all of the block.
        let all = Cells::new(start as i64, block).expect("the heap lies on the disk");
        self.disk.check_unreserved(all)?;
        if let Some(used) = self.disk.first_filled(all) {
            let message =
                format_args!("the array would cover m{used}, which has a value but is in no array");
            return Err(Fault::new(ErrorKind::Range, message));
        }
        heap.insert(start, start + block);
        Ok((Value::cell(start as i64), all.split(len).0))
    }

    #[inline(never)]
    pub(super) fn free(&mut self, program: &Program, pointer: Src) -> Result<(), Fault> {
        let start = expect(self.value(program, pointer)?, Tag::Cell, "a pointer")?;
        let found =
            self.heap.as_mut().and_then(|heap| Some((*heap.blocks.get(&(start as u64))?, heap)));
        let (end, heap) = found.ok_or_else(|| {
            let message =
                format_args!("m{start} is not the start of an array that this task has allocated");
            Fault::new(ErrorKind::Range, message)
        })?;
        let cells = Cells::new(start, end - start as u64).expect("the heap lies on the disk");
        self.disk.check_unreserved(cells)?;
        heap.remove(cells.start(), end);
        Ok(self.disk.clear(cells)?)
    }
}

/// The ceiling, and then the blocks from the highest down.
impl Stored for Heap {
    fn encode(&self, to: &mut Encoder) {
        to.plain(&self.ceiling);
        to.list(self.blocks.iter().rev(), |to, block| to.plain(&block));
    }

    fn decode(from: &mut Decoder) -> Result<Heap, DecodeError> {
        let mut heap = *Heap::below(from.plain()?);
        require(heap.ceiling <= TOP, "a heap lies beyond the disk")?;
        for _ in 0..from.count()? {
            let (start, end) = from.plain()?;
            require(start < end && end <= heap.floor(), "two arrays overlap")?;
            heap.insert(start, end);
        }
        Ok(heap)
    }
}
