//! A run-time error, and the way that led to it.

use crate::{DiskError, MAX_CALL_DEPTH};
use serde::{Deserialize, Serialize};
use std::collections::VecDeque;
use xvm_bytecode::{ArithFault, ErrorKind, Pc};
use xvm_memory::budget::Exhausted;
use xvm_memory::state::{DecodeError, Decoder, Encoder, Stored, require};

/// A run-time error. It is boxed, so that the results that carry it stay small.
#[derive(Clone, Debug)]
pub struct Fault(Box<Details>);

#[derive(Clone, Debug)]
struct Details {
    kind: ErrorKind,
    message: String,
    is_fatal: bool,
    pc: Option<Pc>,
    trail: Trail,
}

impl Fault {
    #[cold]
    pub fn new(kind: ErrorKind, message: impl ToString) -> Fault {
        let message = message.to_string();
        Fault(Box::new(Details {
            kind,
            message,
            is_fatal: false,
            pc: None,
            trail: Trail::default(),
        }))
    }

    /// A `limit` error that is no fault of the program's, and ends the job at once.
    pub fn fatal(message: impl ToString) -> Fault {
        let mut fault = Fault::new(ErrorKind::Limit, message);
        fault.0.is_fatal = true;
        fault
    }

    pub(crate) fn too_many_calls() -> Fault {
        Fault::new(ErrorKind::Limit, format_args!("more than {MAX_CALL_DEPTH} calls are open"))
    }

    pub fn is_too_many_calls(&self) -> bool {
        self.kind() == ErrorKind::Limit && self.message() == Fault::too_many_calls().message()
    }

    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Whether the job's budget is [`Exhausted`], which ends the job without waiting for a join.
    pub fn is_fatal(&self) -> bool {
        self.0.is_fatal
    }

    /// The instruction at fault. [`crate::Task::step`] always sets it.
    pub fn pc(&self) -> Option<Pc> {
        self.0.pc
    }

    pub fn trail(&self) -> &Trail {
        &self.0.trail
    }

    pub fn trail_mut(&mut self) -> &mut Trail {
        &mut self.0.trail
    }

    /// About how much memory it holds.
    pub(crate) fn bytes(&self) -> usize {
        size_of::<Details>() + self.0.message.capacity()
    }

    pub(crate) fn at(mut self, pc: Pc) -> Fault {
        self.0.pc = Some(pc);
        self
    }
}

/// Being fatal is a fact about one process, and is not stored.
impl Stored for Fault {
    fn encode(&self, to: &mut Encoder) {
        let Details { kind, message, pc, trail, .. } = &*self.0;
        to.plain(&(kind, message, pc, &trail.inner, trail.elided, &trail.outer));
    }

    fn decode(from: &mut Decoder) -> Result<Fault, DecodeError> {
        let (kind, message, pc) = from.plain::<(_, _, Option<Pc>)>()?;
        pc.map(|pc| from.instruction(pc)).transpose()?;
        let (inner, elided, outer) =
            (decode_hops(from)?, from.counter()?, decode_hops(from)?.into());
        let trail = Trail { inner, elided, outer };
        Ok(Fault(Box::new(Details { kind, message, is_fatal: false, pc, trail })))
    }
}

/// One end of a trail.
fn decode_hops(from: &mut Decoder) -> Result<Vec<Hop>, DecodeError> {
    let count = from.count()?;
    require(count <= HOPS_PER_END, "an error's trail is too long")?;
    let hop = |_| {
        let hop @ (Hop::Call(pc) | Hop::Fork(pc)) = from.plain()?;
        from.instruction(pc).map(|_| hop)
    };
    (0..count).map(hop).collect()
}

impl From<ArithFault> for Fault {
    #[cold]
    fn from(fault: ArithFault) -> Fault {
        Fault::new(fault.kind(), fault)
    }
}

impl From<Exhausted> for Fault {
    #[cold]
    fn from(_: Exhausted) -> Fault {
        Fault::fatal("the job is out of memory")
    }
}

impl From<DiskError> for Fault {
    #[cold]
    fn from(error: DiskError) -> Fault {
        match error {
            DiskError::Reserved(address) => Fault::new(
                ErrorKind::Reserved,
                format_args!("m{address} is reserved for a fork that has not been joined"),
            ),
            DiskError::Exhausted => Exhausted.into(),
        }
    }
}

/// One step on the way to an error: the place of a `LOCALCALL`, or of a `FORK` or `CALL`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Hop {
    Call(Pc),
    Fork(Pc),
}

impl Hop {
    pub fn pc(self) -> Pc {
        let (Hop::Call(pc) | Hop::Fork(pc)) = self;
        pc
    }
}

/// The calls and forks that led to an error, innermost first. Of a long one only the ends are kept.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Trail {
    pub inner: Vec<Hop>,
    /// How many hops lie between the two ends.
    pub elided: u64,
    pub outer: VecDeque<Hop>,
}

/// More than routines of the Python library nest, so a report has the line that called them.
const HOPS_PER_END: usize = 6;

impl Extend<Hop> for Trail {
    fn extend<I: IntoIterator<Item = Hop>>(&mut self, hops: I) {
        for hop in hops {
            if self.inner.len() < HOPS_PER_END {
                self.inner.push(hop);
                continue;
            }
            if self.outer.len() == HOPS_PER_END {
                self.outer.pop_front();
                self.elided += 1;
            }
            self.outer.push_back(hop);
        }
    }
}
