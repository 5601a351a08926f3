//! Blank lines, comments and rows of empty cells among the data.
//!
//! Programs write a row of missing values as bare separators, and people and spreadsheets write the
//! same as spacing. What it is depends on where it stands.

use super::body::Layout;
use super::fields::Separator;
use super::quote;
use super::rows::{Row, RowKind};
use super::spellings::{is_numeric, is_spreadsheet_error, is_value};
use crate::Error;

/// Decides whether the rows between two rows of values are spacing or missing values.
#[derive(Default)]
pub struct Gaps {
    /// What has come since the last row of values.
    open: Option<Gap>,
    /// The first row's label starts as a comment does, so others' may too.
    has_marked_labels: bool,
}

#[derive(Default)]
struct Gap {
    /// The first row of empty cells, and how many there are.
    empty: Option<(u64, usize)>,
    /// The first blank line that would look the same if it were a row of empty cells.
    doubtful: Option<u64>,
    has_comment: bool,
}

impl Gaps {
    /// Notes `row`, unless it is data after all.
    #[inline(never)]
    pub fn takes(&mut self, row: Row, layout: &Layout, is_first: bool) -> Result<bool, Error> {
        let width = layout.width();
        let could_be_cell = width == 1 && is_spreadsheet_error(row.text.trim());
        if row.kind == RowKind::Comment
            && (could_be_cell || self.is_labelled(row, layout, is_first)?)
        {
            return Ok(false);
        }
        let gap = self.open.get_or_insert_default();
        let fields = layout.separator.split(row.text);
        if row.kind == RowKind::Comment {
            gap.has_comment = true;
        } else if fields.clone().filled() == 0 && fields.count() >= width.max(2) {
            gap.empty.get_or_insert((row.line, 0)).1 += 1;
        } else if width == 1 || layout.is_unpadded && row.text.len() == width - 1 {
            gap.doubtful.get_or_insert(row.line);
        }
        Ok(true)
    }

    #[inline(always)]
    pub fn is_open(&self) -> bool {
        self.open.is_some()
    }

    /// Ends the gap at a row of values. Gives its first row of missing values, and their number.
    pub fn close(
        &mut self,
        is_at_top: bool,
        layout: &Layout,
    ) -> Result<Option<(u64, usize)>, Error> {
        let gap = self.open.take().unwrap_or_default();
        if is_at_top {
            return gap.check_at_edge("above", layout).map(|()| None);
        }
        gap.check_blank().map(|()| gap.empty)
    }

    pub fn finish(self, layout: &Layout) -> Result<(), Error> {
        self.open.unwrap_or_default().check_at_edge("below", layout)
    }

    /// Whether what starts as a comment is a row with a label such as `#ff0000`.
    fn is_labelled(&mut self, row: Row, layout: &Layout, is_first: bool) -> Result<bool, Error> {
        let (fields, used) = (layout.separator.split(row.text), &layout.used);
        let may_have_label = used.start > 0 && (layout.has_index || layout.picked_from.is_some());
        if !may_have_label || fields.clone().count() != layout.width() {
            return Ok(false);
        }
        let label = fields.clone().next().unwrap_or_default();
        let is_spaced =
            matches!(row.text.trim_start().trim_start_matches('#').as_bytes(), [b' ', ..]);
        if is_spaced && layout.separator == Separator::Space {
            return Ok(false);
        }
        let mut values = fields.skip(used.start).take(used.len());
        let is_like_data =
            values.all(is_value) && !(is_spaced && label.get(1..).is_some_and(is_numeric));
        self.has_marked_labels |= is_first && is_like_data && !is_spaced;
        if self.has_marked_labels && !is_spaced || !is_like_data {
            return Ok(self.has_marked_labels && !is_spaced);
        }
        let cause = format!(
            "{} could be a comment or data; delete it, or put its first cell in quotes",
            quote(row.text)
        );
        Err(Error::at(row.line, cause))
    }
}

impl Gap {
    fn check_blank(&self) -> Result<(), Error> {
        let cause =
            "this blank line could stand for a missing value; delete it, or write NaN in it";
        let line = self.doubtful.filter(|_| !self.has_comment);
        line.map_or(Ok(()), |line| Err(Error::at(line, cause)))
    }

    fn check_at_edge(&self, side: &str, layout: &Layout) -> Result<(), Error> {
        if layout.is_unpadded {
            self.check_blank()?;
        }
        let empty = self.empty.filter(|_| !layout.has_margins);
        let Some((line, _)) = empty else { return Ok(()) };
        let cause = format!(
            "this row of empty cells {side} the data could be missing values or a spreadsheet's \
             margin; delete it, or write NaN in its cells"
        );
        Err(Error::at(line, cause))
    }
}
