//! Why a program gave no results, in a form that other programs can read.

use serde::Serialize;
use std::fmt;
use xvm_diagnostics::{Diagnostics, Severity};
use xvm_jobs::RunError;

/// Why a program did not load, or a job did not succeed. Displayed, it is the report
/// that the `xvm` command prints.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Error {
    /// A run-time error's kind, such as `division` or `limit`, or in Python the exception's name;
    /// or else `compile`, `input` or `interrupted`.
    pub kind: String,
    pub message: String,
    /// The instruction or text at fault.
    #[serde(flatten)]
    pub place: Option<Place>,
    pub report: String,
}

/// A position in a source file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Place {
    pub file: String,
    pub line: u32,
    /// In characters, from 1.
    pub column: u32,
}

impl Error {
    /// An error with no place.
    pub fn new(kind: &str, message: impl ToString) -> Error {
        let message = message.to_string();
        Error { kind: kind.into(), report: format!("error: {message}"), message, place: None }
    }

    /// From the text of a run-time error, which is all that a cluster keeps of one.
    #[cfg(feature = "cluster")]
    pub(crate) fn from_report(report: String) -> Error {
        let title = report.strip_prefix("error[").and_then(|rest| rest.split_once(']'));
        let (kind, rest) = title.unwrap_or(("io", &report));
        let rest = rest.strip_prefix(':').unwrap_or(rest);
        let is_place = |line: &&str| line.trim_start().starts_with("--> ");
        let message = rest.lines().take_while(|line| !is_place(line)).map(str::trim_start);
        let place = rest.lines().find(is_place).and_then(|line| {
            let mut parts = line.trim_start()["--> ".len()..].rsplitn(3, ':');
            let (column, line) = (parts.next()?.parse().ok()?, parts.next()?.parse().ok()?);
            Some(Place { file: parts.next()?.into(), line, column })
        });
        Error { kind: kind.into(), message: Vec::from_iter(message).join("\n"), place, report }
    }
}

impl From<&RunError> for Error {
    fn from(error: &RunError) -> Error {
        let plain = match error {
            RunError::Input(error) => Error::new("input", error),
            RunError::Checkpoint(error) => Error::new("input", error),
            RunError::Output(error) if error.kind() == std::io::ErrorKind::OutOfMemory => {
                return Error {
                    report: format!("error[limit]: {error}"),
                    ..Error::new("limit", error)
                };
            }
            RunError::Output(error) => Error::new("io", error),
            RunError::Interrupted => Error::new("interrupted", "the job was interrupted"),
            RunError::Failed(report) => Error {
                place: report.location().map(|at| Place {
                    file: at.file.into(),
                    line: at.line,
                    column: at.column,
                }),
                ..Error::new(report.name(), report.message())
            },
        };
        Error { report: error.to_string(), ..plain }
    }
}

impl From<RunError> for Error {
    fn from(error: RunError) -> Error {
        Error::from(&error)
    }
}

impl From<Diagnostics> for Error {
    fn from(errors: Diagnostics) -> Error {
        let first = errors.iter().find(|diagnostic| diagnostic.severity == Severity::Error);
        let site = first.and_then(|first| first.site.as_ref());
        Error {
            place: site.map(|site| Place {
                file: site.file.clone(),
                line: site.line,
                column: site.column,
            }),
            report: errors.to_string(),
            ..Error::new("compile", first.map_or("", |first| &first.message))
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.report)
    }
}

impl std::error::Error for Error {}

#[cfg(all(test, feature = "cluster"))]
mod tests {
    use super::Error;
    use crate::Job;

    #[test]
    fn a_python_error_reads_the_same_from_its_text() {
        for message in ["KeyError", "KeyError: [1]: none", "ValueError: one&#10;two"] {
            let xml = format!(
                "<XMLVM><SOURCE name='a.py'/><START/><LINE number='2' text='f()'/><FAIL message='{message}'/></XMLVM>"
            );
            let error = Job::from_xml(&xml).unwrap().run().unwrap_err();
            assert_eq!(Error::from_report(error.report.clone()), error);
        }
    }
}
