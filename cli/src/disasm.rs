//! `xvm disasm`.

use crate::load::load;
use crate::status::{self, say};
use clap::Args;
use std::io::{self, BufWriter, ErrorKind::BrokenPipe, Write};
use std::path::PathBuf;
use std::process::ExitCode;

#[derive(Args)]
pub struct DisasmCommand {
    /// An XML document or a compiled .xvb file
    program: PathBuf,
}

impl DisasmCommand {
    pub fn execute(self) -> ExitCode {
        let program = match load(&self.program) {
            Ok(program) => program,
            Err(message) => {
                say(message);
                return status::BAD_REQUEST.into();
            }
        };
        let mut out = BufWriter::new(io::stdout().lock());
        match program.disassemble(&mut out).and_then(|()| out.flush()) {
            Ok(()) => ExitCode::SUCCESS,
            Err(error) if error.kind() == BrokenPipe => status::CLOSED_PIPE.into(),
            Err(error) => {
                say(format_args!("error: cannot write the listing: {error}"));
                status::RUN_TIME_ERROR.into()
            }
        }
    }
}
