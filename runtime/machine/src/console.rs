//! The main task's inputs and output.

use crate::placed::PlacedInputs;
use crate::records::ArrayForm;
use crate::{Cells, Lines, Returned, Values};
use std::collections::BTreeMap;
use std::fmt;
use std::num::NonZeroU64;
use std::sync::{Arc, Mutex};
use xvm_bytecode::{MAX_AXES, Tag, TextId};
use xvm_memory::Loan;
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored, require};

/// The main task's inputs and output.
#[derive(Debug, Default)]
pub struct Console {
    /// By name and type. A scalar that was not given is absent.
    pub inputs: BTreeMap<(TextId, Tag), InputData>,
    /// The inputs that are an embedder's arrays. They are not stored.
    pub loans: Vec<BorrowedInput>,
    /// Where an embedder takes a call's result as it lies, and not from the stream. It is not stored.
    pub returned: Option<Arc<Mutex<Returned>>>,
    /// What the main task has shown and the host has not yet written.
    pub lines: Lines,
    /// The columns of each `OUTPUT` so far.
    pub(crate) columns: BTreeMap<TextId, NonZeroU64>,
    /// The first form of those that have one.
    pub(crate) forms: BTreeMap<TextId, ArrayForm>,
    pub(crate) placed: PlacedInputs,
}

/// The values of one input, and how they are arranged.
#[derive(Debug)]
pub struct InputData {
    pub values: Values,
    /// How many values make a row.
    pub columns: u64,
    /// The length of each of an array's axes.
    pub shape: Vec<u64>,
    /// Whether its `INPUT` cannot run again, so that it need not be kept after that.
    pub is_read_once: bool,
}

/// An input that is an embedder's array, which whoever runs the job gives back afterwards.
#[derive(Clone)]
pub struct BorrowedInput {
    pub name: TextId,
    /// Its positions among the input's values.
    pub part: std::ops::Range<u64>,
    pub state: Arc<Mutex<LoanState>>,
}

pub struct LoanState {
    /// `None` once it has been given back.
    pub loan: Option<Loan>,
    /// Where the `INPUT` has put the array.
    pub cells: Option<Cells>,
}

impl fmt::Debug for BorrowedInput {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "BorrowedInput({})", self.name)
    }
}

impl Stored for Console {
    fn encode(&self, to: &mut Encoder) {
        to.list(self.inputs.iter(), |to, (key, input)| {
            to.plain(&(key, input.columns));
            to.put(&input.values);
            to.plain(&(&input.shape, input.is_read_once));
        });
        to.put(&self.lines);
        to.plain(&self.columns);
        to.put(&self.placed);
        to.plain(&self.forms);
    }

    fn decode(from: &mut Decoder) -> Result<Console, DecodeError> {
        let mut inputs = from.list(|from| {
            let ((key, columns), values) = (from.plain()?, from.get()?);
            // No program of format 1 asks for a shape.
            let (shape, is_read_once): (Vec<u64>, _) =
                if from.version() >= 2 { from.plain()? } else { Default::default() };
            require(shape.len() <= MAX_AXES, "an input has too many axes")?;
            Ok((key, InputData { values, columns, shape, is_read_once }))
        })?;
        let lines = from.get()?;
        let mut columns = from.list(Decoder::plain)?;
        let (placed, mut forms) = match from.version() {
            ..2 => Default::default(),
            _ => (from.get()?, from.list(Decoder::plain::<(TextId, ArrayForm)>)?),
        };
        let most = 2 * from.program().strings.len();
        require(
            inputs.len().max(columns.len()).max(forms.len()) <= most,
            "too many inputs or outputs",
        )?;
        require(
            forms.iter().all(|(_, form)| form.cells().is_some()),
            "an output has an impossible shape",
        )?;
        let (inputs, columns) = (inputs.drain().collect(), columns.drain().collect());
        Ok(Console {
            inputs,
            loans: Vec::new(),
            returned: None,
            lines,
            columns,
            forms: forms.drain().collect(),
            placed,
        })
    }
}
