//! Calling a function that was compiled for an embedder, such as the Python package.
//!
//! Its program reads the input `numbers`, and for each element one input that holds all arrays of
//! that element. So it takes any number of arrays, and they may overlap. It hands its result back in
//! outputs whose names start with [`RETURNED`].

mod arguments;
mod receiver;

pub use arguments::{Arguments, Copies};
pub use receiver::Receiver;
pub use xvm_machine::{Content, Cover, Lent, OwnedArray, RETURNED, Reach, Returned};

use crate::{LoadedProgram, Options, OutputSink, Resources, RunError};
use std::sync::{Arc, Mutex};
use xvm_bytecode::Program;
use xvm_machine::lock;

/// What a call has handed back.
pub struct Answer {
    pub returned: Returned,
    names: Names,
}

enum Names {
    Program(Arc<Program>),
    Received(Vec<String>),
}

impl Answer {
    /// The name of the output at this position, without [`RETURNED`].
    pub fn name(&self, position: usize) -> &str {
        let names = match &self.names {
            Names::Program(program) => &program.strings[..],
            Names::Received(names) => names,
        };
        &names[self.returned.outputs[position].0 as usize][RETURNED.len()..]
    }
}

impl LoadedProgram {
    /// Runs a call on its arrays where they lie. `options` must ask for no checkpoints.
    pub fn call(
        &self,
        resources: &Resources,
        arguments: Arguments,
        options: &Options,
        out: &mut (dyn OutputSink + Send),
    ) -> Result<Answer, RunError> {
        assert!(options.checkpointing.is_none(), "a checkpoint cannot hold what is lent");
        let (returned, mut loans) = (Arc::new(Mutex::default()), Vec::new());
        let ended = self.run_with(resources, options, out, |_| {
            let mut console = arguments.lend(self);
            loans.extend(console.loans.iter().map(|loan| loan.state.clone()));
            console.returned = Some(returned.clone());
            Ok(console)
        });
        loans.iter().filter_map(|state| lock(state).loan.take()).for_each(|loan| _ = loan.end());
        let returned = std::mem::take(&mut *lock(&returned));
        ended.map(|()| Answer { returned, names: Names::Program(self.program().clone()) })
    }

    /// Runs a call on copies of its arrays. A [`Receiver`] takes its answer from the stream.
    pub fn call_on_copies(
        &self,
        resources: &Resources,
        copies: &Copies,
        options: &Options,
        out: &mut (dyn OutputSink + Send),
    ) -> Result<(), RunError> {
        self.run_with(resources, options, out, |_| Ok(copies.bind(self)))
    }
}
