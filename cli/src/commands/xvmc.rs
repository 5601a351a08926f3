//! The `xvmc` command.

use crate::compile_file;
use crate::load::Linking;
use crate::replace::Replacement;
use crate::status::{self, say};
use clap::{CommandFactory, Parser, ValueEnum};
use clap_complete::Shell;
use serde_json::json;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use xvm_xml::{Compiled, Diagnostic, Diagnostics, Severity, write_schema};

/// Compiles an XML-VM or Python program, with every file that it names, into one .xvb file.
#[derive(Parser)]
#[command(name = "xvmc", version)]
struct Arguments {
    /// The XML document or the .py file that the program starts in
    #[arg(required_unless_present_any = ["schema", "completions"])]
    program: Option<PathBuf>,
    /// Where to write the compiled program [default: PROGRAM with the extension .xvb, and for
    /// XML standard output]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// What to compile the program to
    #[arg(long, value_name = "FORM", default_value = "xvb")]
    emit: Form,
    #[command(flatten)]
    linking: Linking,
    /// Report errors and warnings, and write nothing
    #[arg(long)]
    check: bool,
    /// How errors and warnings are reported
    #[arg(long, value_name = "FORMAT", default_value = "human")]
    message_format: MessageFormat,
    /// Print an XML Schema of the language, for an editor's completion and hover text
    #[arg(long, exclusive = true)]
    schema: bool,
    /// Print the script that completes xvmc's command lines in a shell
    #[arg(long, value_name = "SHELL", exclusive = true)]
    completions: Option<Shell>,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum Form {
    /// Bytecode
    Xvb,
    /// One XML-VM document, to read or to run
    Xml,
}

#[derive(Clone, Copy, PartialEq, Eq, ValueEnum)]
enum MessageFormat {
    /// With the source line, on standard error
    Human,
    /// One object a line, on standard output
    Json,
}

/// The first argument is the command's own name.
pub fn main(arguments: &[OsString]) -> ExitCode {
    let Arguments { program, output, emit, linking, check, message_format, completions, .. } =
        Arguments::parse_from(arguments);
    let program = match (program, completions) {
        (Some(program), _) => program,
        (None, Some(shell)) => return crate::usage::completions(shell, Arguments::command()),
        (None, None) => return status::print(write_schema),
    };
    let compiled = match compile_file(&program, &linking.options()) {
        Ok(compiled) => compiled,
        Err(errors) => {
            message_format.show(&errors);
            if message_format == MessageFormat::Human {
                let (program, count) = (program.display(), errors.len());
                let plural = if count == 1 { "" } else { "s" };
                say(format_args!("{program} was not compiled: {count} error{plural}"));
            }
            return status::BAD_REQUEST.into();
        }
    };
    message_format.show(&compiled.warnings);
    if check {
        return ExitCode::SUCCESS;
    }
    let output = match (output, emit) {
        (Some(output), _) => output,
        (None, Form::Xvb) => program.with_extension("xvb"),
        (None, Form::Xml) => return status::print(|out| xvm_xml::emit(&compiled.program, out)),
    };
    if let Err(error) = write(&compiled, emit, &output) {
        let message = format!("cannot write {}: {error}", output.display());
        match message_format {
            MessageFormat::Human => say(format_args!("error: {message}")),
            MessageFormat::Json => print_json(&Diagnostic::unplaced(Severity::Error, message)),
        }
        return status::BAD_REQUEST.into();
    }
    ExitCode::SUCCESS
}

impl MessageFormat {
    fn show(self, diagnostics: &Diagnostics) {
        let Some(first) = diagnostics.iter().next() else { return };
        if self == MessageFormat::Human {
            // The stream drops the colours where they are not wanted. If it is closed, nobody is told.
            let text = format!("{}\n\n", diagnostics.styled());
            let _ = anstream::stderr().write_all(text.as_bytes());
            return;
        }
        diagnostics.iter().for_each(print_json);
        if let omitted @ 1.. = diagnostics.len() - diagnostics.iter().count() {
            let message = format!("and {omitted} more, which are not shown");
            print_json(&Diagnostic::unplaced(first.severity, message));
        }
    }
}

fn print_json(Diagnostic { severity, message, notes, help, site }: &Diagnostic) {
    let site = site.as_ref();
    let object = json!({
        "severity": if *severity == Severity::Error { "error" } else { "warning" },
        "message": message,
        "notes": notes,
        "help": help,
        "file": site.map(|site| &site.file),
        "line": site.map(|site| site.line),
        "column": site.map(|site| site.column),
        "end_column": site.map(|site| {
            site.column as usize + site.excerpt[site.span.clone()].chars().count()
        }),
    });
    // If the reader has gone, the exit status still tells how the compile went.
    let _ = writeln!(io::stdout(), "{object}");
}

/// Replaces `output` whole or not at all.
fn write(compiled: &Compiled, form: Form, output: &Path) -> io::Result<()> {
    if output.is_file() && is_source(&output.canonicalize()?, form, compiled) {
        return Err(io::Error::other("it is a source document; name another output with -o"));
    }
    let write = |out: &mut dyn Write| match form {
        Form::Xvb => out.write_all(&compiled.program.to_bytes()),
        Form::Xml => xvm_xml::emit(&compiled.program, out),
    };
    Replacement::write(output, write)?.commit()
}

fn is_source(existing: &Path, form: Form, compiled: &Compiled) -> bool {
    let extension = existing.extension().unwrap_or_default();
    extension.eq_ignore_ascii_case("py")
        || extension.eq_ignore_ascii_case("xml") && form == Form::Xvb
        || compiled.files.iter().any(|file| file.canonicalize().is_ok_and(|file| file == existing))
}
