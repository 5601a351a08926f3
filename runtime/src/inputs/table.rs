//! Arrays from comma-separated files.

use super::number;
use csv::{ReaderBuilder, StringRecord};
use std::fs::File;
use std::io::Read;
use std::path::Path;
use xvm_bytecode::Tag;
use xvm_machine::budget::{self, Charge};
use xvm_machine::{InputData, Values};

const NOT_UTF8: &str = "it is not UTF-8 text; save it as CSV in UTF-8";
const TOO_LARGE: &str = "it does not fit in the job's memory; --max-memory sets that limit";

pub fn read(path: &Path, tag: Tag) -> Result<InputData, String> {
    let name = path.display();
    let text = read_text(path).map_err(|problem| format!("{name}: {problem}"))?;
    let _text = Charge::new(text.len());
    parse(&text, tag).map_err(|(line, problem)| format!("{name}:{line}: {problem}"))
}

/// Reads in steps, so that an endless file meets the memory limit.
fn read_text(path: &Path) -> Result<String, String> {
    let file = File::open(path).map_err(|error| error.to_string())?;
    let mut bytes = Vec::new();
    while (&file).take(1 << 20).read_to_end(&mut bytes).map_err(|error| error.to_string())? > 0 {
        budget::check_room(bytes.len()).map_err(|_| TOO_LARGE)?;
    }
    String::from_utf8(bytes).map_err(|_| NOT_UTF8.into())
}

/// An error comes with its line.
fn parse(text: &str, tag: Tag) -> Result<InputData, (usize, String)> {
    let mut reader =
        ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
    let mut table = InputData { values: Values::new(), columns: 0 };
    let mut row = StringRecord::new();
    loop {
        let start = reader.position().byte() as usize;
        let added = match reader.read_record(&mut row) {
            Ok(false) => return Ok(table),
            Ok(true) => add_row(&mut table, &row, tag),
            Err(error) => Err(error.to_string()),
        };
        added.map_err(|problem| (line_of_row(text, start), problem))?;
    }
}

fn add_row(table: &mut InputData, row: &StringRecord, tag: Tag) -> Result<(), String> {
    if row.len() == 1 && row[0].trim().is_empty() {
        return Ok(());
    }
    let mut before = "";
    for field in row {
        if could_be_thousands(before, field) {
            let joined = format!("{},{}", before.trim(), field.trim());
            return Err(format!(
                "`{joined}` could be one number or two; remove thousands separators"
            ));
        }
        // The reader leaves the quotes on a field that has a space before them.
        let text = field.trim().trim_matches('"');
        let value = number(text, tag);
        table.values.push(value.map_err(|problem| diagnose(text, table).unwrap_or(problem))?);
        before = field;
    }
    let columns = row.len() as u64;
    if table.columns != 0 && table.columns != columns {
        return Err(format!("the rows above have {} values, this one {columns}", table.columns));
    }
    table.columns = columns;
    budget::check().map_err(|_| TOO_LARGE.into())
}

/// Why `text` is no number, if the cause is how the table was saved.
fn diagnose(text: &str, table: &InputData) -> Option<String> {
    let cause = match text {
        _ if text.contains('\0') => NOT_UTF8,
        _ if text.contains(';') => "separate the values with commas, not semicolons",
        _ if table.columns == 0 && text.starts_with(char::is_alphabetic) => {
            "this is text; the file must not have a title or a header row"
        }
        _ if text.contains([' ', '\t']) && text.starts_with(|c: char| !c.is_alphabetic()) => {
            "separate the values with commas, not spaces or tabs"
        }
        _ => return None,
    };
    Some(cause.into())
}

/// As in `12,000.5`: nobody writes a number of its own as `000.5`.
fn could_be_thousands(before: &str, field: &str) -> bool {
    let digits = |text: &str| text.bytes().take_while(u8::is_ascii_digit).count();
    if !field.starts_with('0') || digits(field) != 3 {
        return false;
    }
    let before = before.trim_start().trim_start_matches(['-', '+']);
    (1..=3).contains(&before.len()) && digits(before) == before.len() && !before.starts_with('0')
}

/// The reader's own count is of line feeds only, and stops before the blank lines that it skips.
fn line_of_row(text: &str, start: usize) -> usize {
    let row = text[text.floor_char_boundary(start)..].trim_start_matches(['\r', '\n', '\u{feff}']);
    let before = &text[..text.len() - row.len()];
    1 + before.matches(['\r', '\n']).count() - before.matches("\r\n").count()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn ints(text: &str) -> Result<(Vec<i64>, u64), (usize, String)> {
        let table = parse(text, Tag::Int)?;
        Ok((table.values.iter().map(|value| value.as_int()).collect(), table.columns))
    }

    #[test]
    fn a_table_reads_the_same_however_it_was_saved() {
        for text in [
            "1,2\n3,-4\n",
            "1,2\n3,-4",
            "\u{feff}1,2\r\n3,-4\r\n",
            "1,2\r3,-4\r",
            "\n 1 ,\t2\n\n  \n\"3\", \"-4\"\n\n",
        ] {
            assert_eq!(ints(text), Ok((vec![1, 2, 3, -4], 2)), "{text:?}");
        }
        assert_eq!(ints(""), Ok((vec![], 0)));
    }

    #[test]
    fn a_doubtful_table_is_refused_with_the_line_and_the_cause() {
        for (text, line, cause) in [
            ("1,2\r\n\r\n3\r\n", 3, "have 2 values, this one 1"),
            ("1,2\r3,\r", 2, "empty"),
            ("\u{feff}\nx,y\n1,2\n", 2, "header row"),
            ("1;2\n", 1, "semicolons"),
            ("1\t2\n", 1, "tabs"),
            ("1\n\"2,5\"\n", 2, "decimal point"),
            ("1,500\n12,000\n", 2, "thousands"),
            ("1\n2\n2.5\n", 3, "`2.5` is not an int"),
        ] {
            let (found, problem) = ints(text).unwrap_err();
            assert!(found == line && problem.contains(cause), "{text:?}: {found}: {problem}");
        }
    }
}
