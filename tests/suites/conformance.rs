//! Runs each program whose result is on record: the conformance cases and the corpus by their
//! comments, and the benchmark kernels by their folder's `small.tsv`.

use libtest_mimic::{Arguments, Trial};
use std::ffi::OsStr;
use std::path::PathBuf;
use xvm_tests::case::{Case, documents_in};
use xvm_tests::in_repository;

fn main() {
    let documents = [documents_in("tests/conformance"), documents_in("corpus")].concat();
    let mut cases: Vec<Case> = documents.iter().map(|path| Case::read(path)).collect();
    cases.extend(kernels());
    let trials = cases.into_iter().map(|case| {
        let name = case.path.strip_prefix(in_repository("")).expect("a path in the repository");
        Trial::test(name.display().to_string(), move || Ok(case.check()?))
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

fn kernels() -> Vec<Case> {
    let small_case = |path: PathBuf| {
        let rows = std::fs::read_to_string(path.with_file_name("small.tsv")).expect("a small.tsv");
        let name = path.file_stem().and_then(OsStr::to_str).expect("a plain name");
        let row =
            rows.lines().find_map(|row| row.strip_prefix(&format!("{name}\t"))?.split_once('\t'));
        let (n, result) = row.unwrap_or_else(|| panic!("small.tsv has no row for {name}"));
        Case {
            path,
            arguments: vec![format!("n={n}")],
            output: format!("{result}\n"),
            ..Case::default()
        }
    };
    documents_in("benches/kernels").into_iter().map(small_case).collect()
}
