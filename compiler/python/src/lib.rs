//! Compiles numerical Python.

use std::path::Path;
use xvm_diagnostics::{Compiled, Diagnostics};

/// Compiles the file at `path`, with the modules that it imports.
pub fn compile_file(path: &Path) -> Result<Compiled, Diagnostics> {
    compile_source(&path.to_string_lossy(), "")
}

/// Compiles `text` as the file `name`. It can import none of the user's modules.
pub fn compile_source(name: &str, _text: &str) -> Result<Compiled, Diagnostics> {
    Err(Diagnostics::of(format!("{name}: this build cannot compile Python")))
}
