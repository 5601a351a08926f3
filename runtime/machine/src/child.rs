//! What a `FORK` or `CALL` hands to the host: all that the new task starts from.

use crate::registers::Registers;
use smallvec::SmallVec;
use xvm_bytecode::{Fork, Instr, Pc};
use xvm_memory::budget::{Charge, Exhausted};
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored, require};
use xvm_memory::{Cells, Disk, Values};

/// How many forks the same task made before this one.
pub type Ordinal = u64;

pub const MAX_FORK_DEPTH: u32 = 100_000;

/// A task that has just been forked.
#[derive(Debug)]
pub struct Child {
    /// Which of its parent's forks it is.
    pub ordinal: Ordinal,
    /// The `FORK` or `CALL` that made it.
    pub site: Pc,
    pub(crate) entry: Pc,
    pub(crate) registers: Registers,
    pub(crate) seed: u64,
    pub(crate) depth: u32,
    pub(crate) fork_arguments: Option<Box<ForkArguments>>,
}

impl Stored for Child {
    fn encode(&self, to: &mut Encoder) {
        to.plain(&(self.ordinal, self.site, self.seed, self.depth));
        to.put(&self.registers);
        to.put(&self.fork_arguments);
    }

    fn decode(from: &mut Decoder) -> Result<Child, DecodeError> {
        let (ordinal, site, seed, depth) = from.plain()?;
        require((1..=MAX_FORK_DEPTH).contains(&depth), "a fork has an impossible depth")?;
        let entry = fork_at(from, site)?.entry;
        Ok(Child {
            ordinal,
            site,
            entry,
            registers: from.get()?,
            seed,
            depth,
            fork_arguments: from.get()?,
        })
    }
}

pub(crate) fn fork_at<'p>(from: &Decoder<'p>, site: Pc) -> Result<&'p Fork, DecodeError> {
    match from.instruction(site)? {
        Instr::Fork(fork) => Ok(fork),
        _ => Err(DecodeError::Malformed("a fork was not made by a FORK or CALL")),
    }
}

/// A new task's clone and then its parameters: `values` fill `cells` in order.
#[derive(Debug)]
pub(crate) struct ForkArguments {
    pub cells: SmallVec<[Cells; 3]>,
    pub values: Values,
    /// The lowest cell that an ancestor has allocated.
    pub heap_ceiling: Option<u32>,
    _charge: Charge,
}

impl ForkArguments {
    #[inline]
    pub fn boxed() -> Box<ForkArguments> {
        let _charge = Charge::new(size_of::<ForkArguments>());
        Box::new(ForkArguments {
            cells: SmallVec::new(),
            values: Values::new(),
            heap_ceiling: None,
            _charge,
        })
    }

    pub fn unload(&self, disk: &mut Disk) -> Result<(), Exhausted> {
        let mut reader = self.values.reader();
        self.cells.iter().try_for_each(|&cells| disk.write(cells, &mut reader))
    }
}

impl Stored for ForkArguments {
    fn encode(&self, to: &mut Encoder) {
        to.list(self.cells.iter(), Encoder::put);
        to.put(&self.values);
        to.plain(&self.heap_ceiling);
    }

    fn decode(from: &mut Decoder) -> Result<ForkArguments, DecodeError> {
        let cells = SmallVec::from_slice(&from.list(Decoder::get)?);
        Ok(ForkArguments {
            cells,
            values: from.get()?,
            heap_ceiling: if from.version() >= 2 { from.plain()? } else { None },
            _charge: Charge::new(size_of::<ForkArguments>()),
        })
    }
}
