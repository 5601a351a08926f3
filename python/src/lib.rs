//! The native module of the Python package, `xvm._native`. `_native.pyi` says what each name does.
//!
//! Python works out a *plan* for a call once: what to read, what it must look like, and the program
//! for such values. This module follows plans, so that a later call runs no Python code.

mod answer;
mod arrays;
mod binding;
mod cluster;
mod code;
mod commands;
mod explanation;
mod function;
mod lending;
mod options;
mod output;
mod pattern;
mod work;

#[pyo3::pymodule(gil_used = true)]
mod _native {
    #[pymodule_export]
    use crate::{
        arrays::layout_of,
        cluster::Cluster,
        code::{Code, after_fork},
        commands::run_command,
        function::Dispatcher,
        options::Options,
        pattern::Plan,
        work::{Control, Work},
    };

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
    #[pymodule_export]
    const ENTRY: &str = xvm_python::ENTRY;
}
