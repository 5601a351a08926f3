//! The registers and fixed cells that an instruction names.

use smallvec::{SmallVec, smallvec};
use xvm_bytecode::walk::{Access, Visitor};
use xvm_bytecode::{Address, Instr, Operand, Place, Program, Range, Reg, Src, Tag, Value};

/// The most values that an optimised call returns or a callout puts in registers.
pub const MAX_PLACES: usize = 10;

/// An instruction with more operands is left to the stepper, and they are not listed.
const MAX_OPERANDS: usize = 1024;

pub type Places = SmallVec<[Place; MAX_PLACES]>;

/// The registers that one instruction reads and writes.
#[derive(Default)]
pub struct Effects {
    pub reads: SmallVec<[Reg; 4]>,
    pub writes: SmallVec<[Reg; 4]>,
    /// Whether it may reach any cell.
    pub has_cell_range: bool,
    /// Each register of a range counts.
    pub operands: usize,
}

impl Effects {
    pub fn of(instr: &Instr) -> Effects {
        let mut effects = Effects::default();
        instr.clone().walk(&mut effects);
        effects.has_cell_range |= matches!(
            instr,
            Instr::Join(_) | Instr::Allocate { .. } | Instr::Free { .. } | Instr::Kernel(_)
        );
        effects
    }

    pub fn is_too_wide(&self) -> bool {
        self.operands > MAX_OPERANDS
    }

    /// Roughly the steps that finding them took.
    pub fn work(&self) -> usize {
        20 + self.operands
    }
}

impl Visitor for Effects {
    fn register(&mut self, reg: &mut Reg, access: Access) {
        self.operands += 1;
        match access {
            _ if self.is_too_wide() => {}
            Access::Read => self.reads.push(*reg),
            Access::Write => self.writes.push(*reg),
        }
    }

    fn range(&mut self, range: &mut Range, access: Access) {
        self.has_cell_range |= range.is_cells();
        self.operands += 1;
        let room = (MAX_OPERANDS + 1).saturating_sub(self.operands);
        registers(&[*range]).take(room).for_each(|mut reg| self.register(&mut reg, access));
    }

    fn constant(&mut self, _: u32) {
        self.operands += 1;
    }
}

pub fn registers(ranges: &[Range]) -> impl Iterator<Item = Reg> {
    let bounds = ranges.iter().filter_map(|range| match range {
        Range::Registers { first, last } => Some(first.0..=last.0),
        _ => None,
    });
    bounds.flatten().map(Reg)
}

/// One element of a fixed range.
#[derive(Clone, Copy)]
pub enum RangeItem {
    Place(Place),
    Const(u32),
}

/// The ranges one by one, if they are fixed and short.
pub fn items(ranges: &[Range]) -> Option<SmallVec<[RangeItem; MAX_PLACES]>> {
    let length: Option<u64> = ranges.iter().map(|range| range.fixed_length()).sum();
    (length? <= MAX_PLACES as u64).then(|| {
        let mut items = SmallVec::new();
        for &range in ranges {
            match range {
                Range::Cells { first, last } => {
                    items.extend((first..=last).map(Place::Cell).map(RangeItem::Place))
                }
                Range::Const(index) => items.push(RangeItem::Const(index)),
                _ => items.extend(registers(&[range]).map(Place::Reg).map(RangeItem::Place)),
            }
        }
        items
    })
}

pub fn places(ranges: &[Range]) -> Option<Places> {
    let place = |item| match item {
        RangeItem::Place(place) => Some(place),
        RangeItem::Const(_) => None,
    };
    Some(items(ranges)?.into_iter().filter_map(place).collect())
}

/// Where a call's values go, or which registers a callout writes, if those are fixed and few.
pub fn results(instr: &Instr) -> Option<Places> {
    let (written, count) = match instr {
        Instr::LocalCall(call) => return places(&call.to),
        &Instr::Allocate { target, .. }
        | &Instr::RoundDecimal { target, .. }
        | &Instr::Shorten { target, .. } => return Some(smallvec![Place::Reg(target)]),
        Instr::Copy(copy) => (&copy.to[..], None),
        Instr::Fill(fill) => (std::slice::from_ref(&fill.to), None),
        Instr::Random(random) => (std::slice::from_ref(&random.to), None),
        Instr::Take(take) => (&take.to[..], take.count),
        Instr::Fork(fork) => (&fork.to[..], fork.count),
        _ => (&[][..], None),
    };
    let written = registers(written).chain(registers(count.as_slice()));
    let places: Places = written.map(Place::Reg).take(MAX_PLACES + 1).collect();
    (places.len() <= MAX_PLACES).then_some(places)
}

/// The cell that an address names, if it is written out in the program.
pub fn fixed_cell(program: &Program, address: Address) -> Option<u32> {
    let constant = |src: Src, tag| match src.get() {
        Operand::Const(index) => Some(program.constants[index as usize])
            .filter(|value| value.tag == tag)
            .map(Value::as_int),
        Operand::Reg(_) => None,
    };
    constant(address.base, Tag::Cell)?
        .checked_add(constant(address.offset, Tag::Int)?)?
        .try_into()
        .ok()
}

/// Whether the stepper can run it without seeing the calls that a region has open.
pub fn is_callout(instr: &Instr) -> bool {
    use Instr::*;
    matches!(
        instr,
        Copy(_)
            | Fill(_)
            | Random(_)
            | Seed { .. }
            | Show(_)
            | Output(_)
            | Put(_)
            | Migrate(_)
            | Checkpoint
            | ShowFormatted(_)
            | OutputShaped(_)
            | Allocate { .. }
            | Free { .. }
            | Take(_)
            | RoundDecimal { .. }
            | Shorten { .. }
            | Progress { .. }
            | Kernel(_)
    )
}

/// Whether the stepper can run it where a region has no call open. A `CALL` always waits, and it is
/// quicker to leave the region before it.
pub fn is_outermost_callout(instr: &Instr) -> bool {
    matches!(instr, Instr::Join(_)) || matches!(instr, Instr::Fork(fork) if !fork.waits)
}
