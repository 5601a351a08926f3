//! The `xvmc` command.

use atomic_write_file::AtomicWriteFile;
use clap::Parser;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use xvm::load::Linking;
use xvm::status::{self, say};
use xvm_compiler::{Compiled, Diagnostics, compile_file};

/// Compiles an XML-VM program, with every document that it names, into one .xvb file.
#[derive(Parser)]
#[command(name = "xvmc", version)]
struct Arguments {
    /// The XML document that the program starts in
    program: PathBuf,
    /// Where to write the compiled program [default: PROGRAM with the extension .xvb]
    #[arg(short, long, value_name = "OUT.xvb")]
    output: Option<PathBuf>,
    #[command(flatten)]
    linking: Linking,
    /// Report errors and warnings, and write nothing
    #[arg(long)]
    check: bool,
}

fn main() -> ExitCode {
    let Arguments { program, output, linking, check } = Arguments::parse();
    let compiled = match compile_file(&program, &linking.options()) {
        Ok(compiled) => compiled,
        Err(errors) => {
            show(&errors);
            let plural = if errors.len() == 1 { "" } else { "s" };
            say(format_args!(
                "{} was not compiled: {} error{plural}",
                program.display(),
                errors.len()
            ));
            return status::BAD_REQUEST.into();
        }
    };
    show(&compiled.warnings);
    let output = output.unwrap_or_else(|| program.with_extension("xvb"));
    if !check && let Err(error) = write(&compiled, &output) {
        say(format_args!("error: cannot write {}: {error}", output.display()));
        return status::BAD_REQUEST.into();
    }
    ExitCode::SUCCESS
}

fn show(diagnostics: &Diagnostics) {
    if !diagnostics.is_empty() {
        // The stream drops the colours where they are not wanted. If it is closed, nobody is told.
        let text = format!("{}\n\n", diagnostics.styled());
        let _ = anstream::stderr().write_all(text.as_bytes());
    }
}

/// Replaces `output` whole or not at all.
fn write(compiled: &Compiled, output: &Path) -> io::Result<()> {
    let bytes = compiled.program.to_bytes();
    if output.exists() && !output.is_file() {
        // A pipe or a device is written to, never replaced.
        return std::fs::write(output, bytes);
    }
    // The file that a link points to is replaced, not the link.
    let existing = output.canonicalize().ok();
    if existing.as_ref().is_some_and(|existing| is_source(existing, compiled)) {
        return Err(io::Error::other("it is a source document; name another output with -o"));
    }
    let mut file = AtomicWriteFile::open(existing.as_deref().unwrap_or(output))?;
    file.write_all(&bytes)?;
    file.commit()
}

fn is_source(existing: &Path, compiled: &Compiled) -> bool {
    existing.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"))
        || compiled.files.iter().any(|file| file.canonicalize().is_ok_and(|file| file == existing))
}
