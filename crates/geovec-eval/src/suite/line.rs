use std::path::Path;

use crate::Error;

/// The cells of one line of a suite's file.
pub(super) struct Line<'a> {
    pub(super) path: &'a Path,
    number: u64,
    cells: Vec<String>,
}

impl<'a> Line<'a> {
    pub(super) fn new<'c>(
        path: &'a Path,
        number: u64,
        cells: impl Iterator<Item = &'c str>,
    ) -> Self {
        Self { path, number, cells: cells.map(|cell| cell.trim().to_owned()).collect() }
    }

    /// Empty past the end.
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).map_or("", String::as_str)
    }

    pub(super) fn cells_from(&self, column: usize) -> impl Iterator<Item = &str> {
        self.cells.iter().skip(column).map(String::as_str).filter(|cell| !cell.is_empty())
    }

    /// The cells, or the words of a line that has only one cell.
    pub(super) fn fields(&self) -> Vec<&str> {
        match &self.cells[..] {
            [only] => only.split_whitespace().collect(),
            cells => cells.iter().map(String::as_str).collect(),
        }
    }

    /// The cells that are not empty, parted by spaces.
    pub(super) fn text(&self) -> String {
        self.cells_from(0).collect::<Vec<_>>().join(" ")
    }

    /// Whether it is empty or a comment.
    pub(super) fn says_nothing(&self) -> bool {
        self.cells_from(0).next().is_none() || self.cell(0).starts_with('#')
    }

    /// The first column headed by one of `names`, in any case, a remark in brackets aside.
    pub(super) fn column(&self, names: &[&str]) -> Option<usize> {
        self.cells.iter().position(|cell| {
            let head = cell.split('(').next().unwrap_or_default().trim_end();
            names.iter().any(|name| name.eq_ignore_ascii_case(head))
        })
    }

    pub(super) fn error(&self, expected: impl Into<String>) -> Error {
        let found = format!("{:.120}", self.text());
        Error::BadLine {
            path: self.path.into(),
            line: self.number,
            expected: expected.into(),
            found,
        }
    }
}
