//! Which cells hold which input, so that one never overwrites another.

use crate::{Cells, Fault};
use std::collections::BTreeMap;
use xvm_bytecode::{ErrorKind, Program, TextId};
use xvm_memory::budget::Charge;
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored, require};

/// About what an entry takes in a half-full node of the map.
const ENTRY_BYTES: usize = 64;

/// Runs of cells that do not overlap, by their first cell.
#[derive(Debug, Default)]
pub(crate) struct PlacedInputs(BTreeMap<u64, InputCells>, Charge);

#[derive(Clone, Copy, Debug)]
struct InputCells {
    end: u64,
    name: TextId,
    is_array: bool,
}

impl PlacedInputs {
    /// Gives `cells` to the input `name`. Numbers may take turns in one cell.
    pub fn claim(
        &mut self,
        program: &Program,
        name: TextId,
        is_array: bool,
        cells: Cells,
    ) -> Result<(), Fault> {
        if cells.is_empty() {
            return Ok(());
        }
        let (mut start, mut end) = (cells.start(), cells.end());
        while let Some((&first, &run)) = self.0.range(..cells.end()).next_back()
            && run.end > cells.start()
        {
            if run.name != name && (is_array || run.is_array) {
                let [this, other] = [name, run.name].map(|name| &program.strings[name as usize]);
                let (here, there) = (range(cells.start(), cells.end()), range(first, run.end));
                let message = format_args!(
                    "the input `{this}` at {here} overlaps the input `{other}` at {there}, and \
                     would overwrite it"
                );
                return Err(Fault::new(ErrorKind::Range, message));
            }
            (start, end) = (start.min(first), end.max(run.end));
            self.0.remove(&first);
        }
        self.insert(start, InputCells { end, name, is_array });
        Ok(())
    }

    /// Frees the cells of the array that starts at `start`, if there is one.
    pub fn release_array(&mut self, start: u64) {
        if self.0.get(&start).is_some_and(|run| run.is_array) {
            self.0.remove(&start);
        }
    }

    fn insert(&mut self, start: u64, run: InputCells) {
        self.0.insert(start, run);
        self.1 = Charge::new(self.0.len() * ENTRY_BYTES);
    }
}

fn range(start: u64, end: u64) -> String {
    if end - start == 1 { format!("m{start}") } else { format!("m{start}-m{}", end - 1) }
}

impl Stored for PlacedInputs {
    fn encode(&self, to: &mut Encoder) {
        to.list(self.0.iter(), |to, (start, run)| {
            to.plain(&(start, run.end, run.name, run.is_array))
        });
    }

    fn decode(from: &mut Decoder) -> Result<PlacedInputs, DecodeError> {
        let (mut placed, mut free) = (PlacedInputs::default(), 0);
        for _ in 0..from.count()? {
            let (start, end, name, is_array): (_, _, TextId, _) = from.plain()?;
            require(free <= start && start < end, "the cells of inputs overlap")?;
            require((name as usize) < from.program().strings.len(), "an input has no name")?;
            placed.insert(start, InputCells { end, name, is_array });
            free = end;
        }
        Ok(placed)
    }
}
