use std::path::Path;
use std::sync::Arc;

use super::number::{DecimalMark, Reading};
use crate::decode::is_padding;
use crate::{Error, ErrorKind};

/// What the rows of one table share.
#[derive(Debug)]
pub(super) struct Layout {
    pub(super) path: Arc<Path>,
    pub(super) columns: Vec<String>,
    pub(super) decimal: DecimalMark,
}

/// The trimmed cells of one row.
#[derive(Debug, Clone, Default)]
pub(super) struct Cells {
    pub(super) line: u64,
    text: String,
    ends: Vec<usize>,
}

impl Cells {
    pub(super) fn push(&mut self, cell: &str) {
        // Most cells need no more than a look at their ends.
        let bytes = cell.as_bytes();
        let is_plain = |end: Option<&u8>| end.is_none_or(u8::is_ascii_graphic);
        if is_plain(bytes.first()) && is_plain(bytes.last()) && cell.is_ascii() {
            self.text.push_str(cell);
        } else {
            self.text.push_str(&cell.trim_matches(is_padding).replace('\u{a0}', " "));
        }
        self.ends.push(self.text.len());
    }

    pub(super) fn clear(&mut self, line: u64) {
        self.line = line;
        self.text.clear();
        self.ends.clear();
    }

    pub(super) fn get(&self, column: usize) -> &str {
        let Some(&end) = self.ends.get(column) else { return "" };
        &self.text[column.checked_sub(1).map_or(0, |before| self.ends[before])..end]
    }

    pub(super) fn iter(&self) -> impl ExactSizeIterator<Item = &str> {
        (0..self.len()).map(|column| self.get(column))
    }

    pub(super) fn len(&self) -> usize {
        self.ends.len()
    }

    /// The number of cells up to the last that is not empty.
    pub(super) fn extent(&self) -> usize {
        if self.is_blank() {
            0
        } else {
            self.ends.partition_point(|&end| end < self.text.len()) + 1
        }
    }

    pub(super) fn is_blank(&self) -> bool {
        self.text.is_empty()
    }

    /// Roughly the memory that it holds.
    pub(super) fn weight(&self) -> usize {
        size_of::<Self>() + self.text.len() + size_of_val(&self.ends[..])
    }
}

/// One row of a [`Table`](super::Table).
#[derive(Debug, Clone)]
pub struct Row {
    pub(super) cells: Cells,
    pub(super) layout: Arc<Layout>,
}

impl Row {
    /// The line of the file on which it starts, or its row in the sheet, from 1.
    pub fn line(&self) -> u64 {
        self.cells.line
    }

    /// The trimmed cell in `column`; empty if the row ends before it.
    pub fn get(&self, column: usize) -> &str {
        self.cells.get(column)
    }

    /// The cells up to the last that is not empty.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = &str> {
        self.cells.iter().take(self.cells.extent())
    }

    /// The finite number in `column`, read with the table's decimal mark. None if the cell is
    /// empty or holds a word for nothing, such as `NA`, `None`, `null`, `NaN` or `-`.
    ///
    /// # Errors
    /// If the cell holds anything else, or a number that could be read in two ways.
    pub fn number(&self, column: usize) -> Result<Option<f64>, Error> {
        let fault: fn(String, String) -> ErrorKind =
            match self.layout.decimal.read(self.get(column)) {
                Reading::Number(number) => return Ok(Some(number)),
                Reading::Missing => return Ok(None),
                Reading::Unclear => |column, value| ErrorKind::UnclearNumber { column, value },
                Reading::Other => |column, value| ErrorKind::NotANumber { column, value },
            };
        let name = self.layout.columns.get(column).filter(|name| !name.is_empty());
        let name = name.cloned().unwrap_or_else(|| (column + 1).to_string());
        Err(fault(name, format!("{:.80}", self.get(column))).at(&self.layout.path, self.line()))
    }
}
