//! The layout of a table that is read whole.

use super::body::{Layout, could_be_one_number};
use super::fields::Separator;
use super::index;
use super::names::{is_header, is_name, is_title};
use super::quote;
use super::rows::{Row, RowKind};
use super::spellings::is_value;
use crate::Error;

/// Whether `row` is plainly data. `above` is the last row before it that is no comment.
pub fn is_data(above: Option<Row>, row: Row) -> bool {
    let is_indexed = || above.and_then(|above| index::layout(above.text, row.text)).is_some();
    let separator = Separator::of(row.text).unwrap_or(Separator::Comma);
    let mut fields = separator.split(row.text);
    fields.clone().filled() > 0 && fields.all(is_value) || is_indexed()
}

/// The layout, and the line of the header or title, or 0. Neither list of rows has comments.
///
/// `data` starts with the first row that is plainly data or, if there is none, with any row.
pub fn settle(above: &[Row], data: &[Row]) -> Result<(Layout, u64), Error> {
    let (last, first) = (above.last(), data[0]);
    if let Some((&header, upper)) = above.split_last()
        && let Some(layout) = index::layout(header.text, first.text)
    {
        check_one_header(upper, header, layout.separator)?;
        index::check_one_level(upper.last(), first, &layout)?;
        let (separator, width) = (layout.separator, layout.used.end);
        if let Some(at) = first_like_data(upper, separator, width) {
            return Ok((layout, upper[at].line - 1));
        }
        return Ok((layout, header.line));
    }

    let separator = separator_of(last, first);
    let fields = |row: &Row<'_>| separator.split(row.text).count();
    let width = fields(&first);
    // The first row may lack values that later ones have.
    let spans = data.iter().filter(|row| fields(row) == width);
    let spans = spans.map(|row| separator.split(row.text).span());
    let values = spans.reduce(|all, one| all.start.min(one.start)..all.end.max(one.end));
    let values = values.unwrap_or_default();
    let mut layout = Layout::new(separator, 0..values.end);
    layout.could_be_one_column = separator == Separator::Space;

    let texts = &above[..first_like_data(above, separator, values.len()).unwrap_or(above.len())];
    let is_titled = |row: &Row| values.end > 1 && is_title(separator.split(row.text));
    let is_text = |row: &Row| is_header(separator.split(row.text)) || is_titled(row);
    let is_full = |row: &Row| {
        let mut names = separator.split(row.text).skip(values.start.max(1));
        (values.start.max(1)..values.end).all(|_| names.next().is_some_and(|name| !name.is_empty()))
    };
    let header = texts.iter().rposition(|row| is_full(row) && is_text(row));
    let header = header.or_else(|| texts.iter().rposition(is_text));
    if let Some(at) = header {
        let header = texts[at];
        let (names, count) = (separator.split(header.text).span(), fields(&header));
        let is_adjacent = above.get(at + 1).unwrap_or(&first).line == header.line + 1;
        if separator == Separator::Space {
            let indent = header.text.bytes().take_while(|&byte| byte == b' ').count();
            if is_adjacent && (count + 1 == width || indent > 0 && count + indent == width) {
                index::check_no_row_numbers(header, data)?;
            }
            layout.has_header = count == width;
        } else if is_titled(&header) {
            let is_word = count == 1 && !header.text.contains(' ');
            if is_adjacent && is_word && width == 2 && !could_be_one_number(first.text, separator) {
                index::check_no_row_numbers(header, data)?;
            }
            layout.could_be_one_column |=
                separator == Separator::Comma && count == 1 && is_adjacent;
        } else {
            check_one_header(&texts[..at], header, separator)?;
            index::check_names(header, separator)?;
            layout.has_header = true;
            layout.used = names.start.min(values.start)..values.end.clamp(names.end, count);
        }
    }
    let is_first = header.map_or(0, |at| at + 1) == above.len();
    if is_first
        && !layout.has_header
        && let Some(indexed) = index::below_numeric_header(data, separator)?
    {
        return Ok((indexed, first.line));
    }
    Ok((layout, header.map_or(0, |at| texts[at].line)))
}

fn separator_of(above: Option<&Row>, first: Row) -> Separator {
    let holds_values = |separator: &Separator| {
        let mut fields = separator.split(first.text);
        fields.clone().nth(1).is_some() && fields.all(is_value)
    };
    let of_header = above.and_then(|row| Separator::of_text(row.text));
    // Beside an empty cell a tab looks like padding, but not below a header with tabs.
    let own = of_header.filter(|&own| own == Separator::Tab).filter(holds_values);
    let own = own.or(Separator::of(first.text));
    let own = own.filter(|own| *own != Separator::Space || holds_values(own));
    own.or(of_header).unwrap_or(Separator::Comma)
}

/// The first of `rows` that fills the table's `width` and is neither text nor a note such as
/// `Rate,100`. Below a header there are no such notes.
pub fn first_like_data(rows: &[Row], separator: Separator, width: usize) -> Option<usize> {
    let mut is_below_header = false;
    rows.iter().position(|row| {
        let mut fields = separator.split(row.text);
        if row.kind == RowKind::Comment || fields.clone().filled() != width {
            return false;
        }
        if is_header(fields.clone()) {
            is_below_header = true;
            return false;
        }
        is_below_header || !fields.next().is_some_and(is_name)
    })
}

/// Under a row of single words, another row of text may as well be data that has gone wrong.
fn check_one_header(above: &[Row], header: Row, separator: Separator) -> Result<(), Error> {
    let Some(upper) = above.last().filter(|row| row.line + 1 == header.line) else {
        return Ok(());
    };
    let is_word = |field: &str| is_name(field) && !field.contains([' ', '=']);
    let fields = separator.split(upper.text);
    let is_as_wide = fields.clone().count() == separator.split(header.text).count();
    let is_prose = upper.text.contains(", ") && !header.text.contains(", ");
    if is_prose || !is_as_wide || !fields.clone().all(is_word) {
        return Ok(());
    }
    let cause = format!(
        "{} is text below the header {}; delete it, or put a blank line between them if the upper \
         one is a title",
        quote(header.text),
        quote(upper.text)
    );
    Err(Error::at(header.line, cause))
}
