//! The answers to queries: aligned columns, or JSON.

use crate::status;
use std::process::ExitCode;
pub use xvm_api::printable;

/// Lines of cells in columns. Another machine wrote the cells, so control characters are escaped.
pub fn columns(rows: &[Vec<String>]) -> Vec<String> {
    let rows = Vec::from_iter(
        rows.iter().map(|row| Vec::from_iter(row.iter().map(|cell| printable(cell)))),
    );
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths = Vec::from_iter((0..rows.first().map_or(0, Vec::len)).map(width));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
        String::from_iter(cells).trim_end().to_owned()
    };
    rows.iter().map(line).collect()
}

pub fn print(lines: &[String]) -> ExitCode {
    status::print(|out| lines.iter().try_for_each(|line| writeln!(out, "{line}")))
}

pub fn print_json(value: &serde_json::Value) -> ExitCode {
    print(&[format!("{value:#}")])
}
