//! Loads and runs XML-VM and Python programs. Depend on the crate `xvm`, which re-exports all of this.
//!
//! An [`Engine`] keeps threads. It loads a [`Program`], which keeps its profile and its compiled
//! code. A [`Job`] is that program with inputs and limits, and running it gives [`Results`] or an
//! [`Error`].

#![forbid(unsafe_code)]

mod cancel;
#[cfg(feature = "cluster")]
mod cluster;
mod engine;
mod error;
mod job;
mod lines;
mod program;
mod results;
mod source;

pub use cancel::CancelHandle;
#[cfg(feature = "cluster")]
pub use cluster::{Ad, Attachment, Cluster, ClusterError, Compression, Ended, JobId, Stats};
// For the commands that call the crate xvm-cluster themselves.
#[cfg(feature = "cluster")]
#[doc(hidden)]
pub use cluster::{connect_client, load_cluster_file, printable};
pub use engine::Engine;
pub use error::{Error, Place};
pub use job::{Job, Number};
pub use program::Program;
pub use results::{Collector, Results, Table};
#[doc(hidden)]
pub use source::compile_file;
pub use source::read_bytecode;
pub use xvm_bytecode::{DataType, Item, Program as Bytecode, Tag, Value};
pub use xvm_jobs::watch::{Progress, Watch};
pub use xvm_jobs::{Borrowed, EngineKind, Given, Inputs, Insight, OutputSink, RunError, Tuning};
pub use xvm_machine::records::ArrayForm;
pub use xvm_xml::Options as CompileOptions;

/// Where warnings go unless the caller takes them. Unlike `eprintln!` it cannot panic.
fn print_warning(warning: &str) {
    use std::io::Write;
    let _ = std::io::stderr().write_all(format!("{warning}\n").as_bytes());
}
