//! `xvm classad`.

use crate::status::{self, say};
use clap::Args;
use std::process::ExitCode;
use xvm_classad::Ad;

#[derive(Args)]
pub struct ClassadCommand {
    /// Such as 'ifThenElse(2 > 1, "yes", "no")'
    #[arg(value_name = "EXPR", allow_hyphen_values = true)]
    expression: String,
}

impl ClassadCommand {
    pub fn execute(self) -> ExitCode {
        let empty = Ad::default();
        match xvm_classad::parse(&self.expression) {
            Ok(expr) => {
                if let Some(fault) = expr.bad_call() {
                    say(format_args!("warning: {fault}"));
                }
                status::print(|out| writeln!(out, "{}", expr.evaluate(&empty, &empty)))
            }
            Err(error) => {
                say(format_args!("error: in this ClassAd expression, {error}"));
                status::BAD_REQUEST.into()
            }
        }
    }
}
