//! A program together with what it must do.
//!
//! A document states this in its comments:
//!
//! | comment | meaning |
//! |---|---|
//! | `<!-- expect: LINE -->` | the next line of output |
//! | `<!-- error: KIND -->` | a run-time error of this kind, reported on this line |
//! | `<!-- error: compile -->` | the compiler refuses this line, or the inputs are refused |
//! | `<!-- says: TEXT -->` | the error's report holds this text |
//! | `<!-- args: n=5 a=lib/a.csv -->` | inputs; `lib/` is the folder beside the document |

use crate::{Outcome, check_emitted, engines, in_repository};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use walkdir::WalkDir;
use xvm_bytecode::Program;
use xvm_jobs::Inputs;

#[derive(Default)]
pub struct Case {
    pub path: PathBuf,
    pub arguments: Vec<String>,
    pub output: String,
    /// The error's kind, or `compile`, and its line.
    pub error: Option<(String, usize)>,
    pub report_holds: Vec<String>,
}

impl Case {
    pub fn read(path: &Path) -> Case {
        let bytes = std::fs::read(path).expect("a readable case");
        let text = encoding_rs::UTF_8.decode(&bytes).0.replace("\r\n", "\n");
        let mut case = Case { path: path.to_owned(), ..Case::default() };
        let lib = format!("={}/", path.with_file_name("lib").display());
        for (line, number) in text.split(['\n', '\r']).zip(1..) {
            let comments = line.split("<!-- ").skip(1).filter_map(|rest| rest.split_once(" -->"));
            for (key, value) in comments.filter_map(|(comment, _)| comment.split_once(": ")) {
                match key {
                    "expect" => case.output += &format!("{value}\n"),
                    "error" => case.error = Some((value.to_owned(), number)),
                    "says" => case.report_holds.push(value.to_owned()),
                    "args" => {
                        case.arguments.extend(value.split(' ').map(|a| a.replace("=lib/", &lib)))
                    }
                    _ => {}
                }
            }
        }
        case
    }

    /// Runs it on every engine, on one and on two threads, as compiled and as read back from bytes.
    /// All must do what the case says, and agree on every word of an error's report. Emitted as XML,
    /// it must compile to the same again.
    pub fn check(&self) -> Result<(), String> {
        let program = match xvm_xml::compile_file(&self.path, &Default::default()) {
            Ok(compiled) => compiled.program,
            Err(errors) => return self.check_error("compile", &errors.to_string(), true),
        };
        check_emitted(&program)?;
        let stored = Program::from_bytes(&program.to_bytes()).map_err(|error| error.to_string())?;
        let inputs = Inputs::parse(&self.arguments).map_err(|error| error.to_string())?;
        let mut first = None;
        for (form, program) in [("XML", Arc::new(program)), (".xvb", Arc::new(stored))] {
            for (engine, options) in [1, 2].into_iter().flat_map(engines) {
                let outcome = Outcome::of(&program, &inputs, &options);
                let verdict = match &first {
                    None => self.check_outcome(&outcome),
                    Some(first) => outcome.difference_from(first).map_or(Ok(()), Err),
                };
                verdict.map_err(|why| {
                    format!("{engine} on {} threads, from {form}: {why}", options.threads)
                })?;
                first.get_or_insert(outcome);
            }
        }
        Ok(())
    }

    fn check_outcome(&self, outcome: &Outcome) -> Result<(), String> {
        match (outcome.kind, &self.error) {
            (Some(kind), _) => self.check_error(&kind.to_string(), &outcome.report, true)?,
            _ if !outcome.report.is_empty() => {
                self.check_error("compile", &outcome.report, false)?
            }
            (None, Some((kind, _))) => return Err(format!("expected a {kind} error but got none")),
            (None, None) => {}
        }
        let expected = Outcome { output: self.output.clone(), ..outcome.clone() };
        outcome.difference_from(&expected).map_or(Ok(()), Err)
    }

    fn check_error(&self, kind: &str, report: &str, has_place: bool) -> Result<(), String> {
        let Some((expected_kind, line)) = &self.error else {
            return Err(format!("expected no error but got {report}"));
        };
        let first_place = report.split_once(".xml:").map_or("", |(_, rest)| rest);
        if kind != expected_kind || has_place && !first_place.starts_with(&format!("{line}:")) {
            return Err(format!(
                "expected a {expected_kind} error on line {line} but got {report}"
            ));
        }
        match self.report_holds.iter().find(|&text| !report.contains(text)) {
            Some(text) => Err(format!("expected `{text}` in {report}")),
            None => Ok(()),
        }
    }
}

/// The cases in one of the repository's folders. What is in a `lib` folder is part of another case.
pub fn documents_in(folder: &str) -> Vec<PathBuf> {
    let entries = WalkDir::new(in_repository(folder)).sort_by_file_name().into_iter();
    entries
        .filter_entry(|entry| entry.file_name() != "lib")
        .map(|entry| entry.expect("a readable folder").into_path())
        .filter(|path| path.extension() == Some(OsStr::new("xml")))
        .collect()
}
