//! Compiles numerical Python, and the modules that it imports, into one verified program.
//!
//! ```
//! let compiled = xvm_python::compile_source("answer.py", "print(6 * 7)")?;
//! assert_eq!(compiled.program.documents[0].name, "answer.py");
//! # Ok::<(), xvm_diagnostics::Diagnostics>(())
//! ```
//!
//! The `translator` runs the program with types in place of values, and writes the ops of `ir` for
//! what it cannot work out. It knows only scalars, tuples, objects and buffers. Lists, arrays and
//! all other functions are Python, in `library/`, which it inlines as it goes.
#![forbid(unsafe_code)]

mod calls;
mod classes;
mod emit;
mod entry;
mod expressions;
mod flow;
mod heap;
mod hosted;
mod ir;
mod names;
mod numbers;
mod operators;
mod parallel;
mod primitives;
mod refusal;
mod statements;
mod syntax;
mod text;
mod translator;
mod value;

pub use hosted::{ENTRY, HostedCall, HostedProgram, Prange, Unit};

use std::path::{Path, PathBuf};
use xvm_diagnostics::{Compiled, Diagnostics};

/// The translator recurses as deep as a program's calls and expressions go. Only what it uses is touched.
const STACK_BYTES: usize = 64 << 20;

/// Compiles the file at `path`, with the modules beside it that it imports.
pub fn compile_file(path: &Path) -> Result<Compiled, Diagnostics> {
    let text = names::read(path)
        .map_err(|why| Diagnostics::of(format!("cannot read {}: {why}", path.display())))?;
    compile(
        path.parent().map(Path::to_owned),
        &path.file_name().unwrap_or_default().to_string_lossy(),
        text,
    )
}

/// Compiles `text` as the file `name`. It can import none of the user's modules.
pub fn compile_source(name: &str, text: &str) -> Result<Compiled, Diagnostics> {
    compile(None, name, syntax::with_plain_line_ends(text.trim_start_matches('\u{FEFF}')))
}

/// Compiles a call of functions that a running Python has defined.
pub fn compile_hosted(call: &HostedCall) -> Result<HostedProgram, Diagnostics> {
    on_large_stack("this call", || hosted::compile(call))
}

fn compile(folder: Option<PathBuf>, name: &str, text: String) -> Result<Compiled, Diagnostics> {
    on_large_stack(name, || entry::compile(&names::Sources::new(folder), name, text))
}

fn on_large_stack<T: Send>(
    name: &str,
    translate: impl FnOnce() -> Result<T, Diagnostics> + Send,
) -> Result<T, Diagnostics> {
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, translate);
        let thread =
            thread.map_err(|error| Diagnostics::of(format!("cannot compile {name}: {error}")))?;
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
    })
}
