//! The one reader of tables, delimited or in a workbook.

mod delimited;
mod documents;
mod header;
mod number;
mod row;
#[cfg(feature = "xlsx")]
mod sheet;

use std::iter::Peekable;
use std::path::Path;
use std::sync::Arc;

pub(crate) use self::documents::delimited_documents;
#[cfg(feature = "xlsx")]
pub(crate) use self::documents::sheet_documents;
use self::number::DecimalMark;
pub use self::row::Row;
use self::row::{Cells, Layout};
use crate::bytes::Bytes;
use crate::decode::Text;
use crate::format::refuse_other_kinds;
use crate::input::Input;
use crate::{Error, ErrorKind, Format, Monitor, ReadOptions, fields};

/// How many rows are looked at to find the header and the decimal mark.
const SAMPLED_ROWS: usize = 1000;

type Rows = Box<dyn Iterator<Item = Result<Cells, Error>> + Send>;

/// The rows of a file that are not empty, and the delimiter if it has one.
struct Source {
    path: Arc<Path>,
    rows: Rows,
    delimiter: Option<u8>,
}

/// A CSV, TSV or xlsx file, as an iterator over the rows below its header.
///
/// Delimiter, encoding, decimal mark and header are found from the content. Cells are trimmed;
/// empty rows, repeats of the header and a last row of totals are passed over. A row with too many
/// cells is an error of its own, after which the iterator goes on.
///
/// ```
/// use geovec_read::{ReadOptions, Table};
///
/// let folder = tempfile::tempdir()?;
/// let path = folder.path().join("logs.csv");
/// std::fs::write(&path, "Bore logs;;\n\nBORE;To Depth;Description\nB1;4,5; red clay \n")?;
///
/// let table = Table::open(&path, &ReadOptions::default(), &["ToDepth", "Description"])?;
/// let (depth, description) = (table.column("ToDepth")?, table.column("Description")?);
/// for row in table {
///     let row = row?;
///     assert_eq!((row.line(), row.number(depth)?), (4, Some(4.5)));
///     assert_eq!(row.get(description), "red clay");
/// }
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Table {
    layout: Arc<Layout>,
    titles: Vec<Row>,
    units: Option<Row>,
    header_line: Option<u64>,
    rows: Peekable<Rows>,
    delimiter: Option<u8>,
    monitor: Monitor,
}

impl Table {
    /// Opens a table that has a header. `expected` names columns that it may have, which helps to
    /// tell the header from titles above it; they need not be there.
    ///
    /// # Errors
    /// If the file cannot be read, is no table, has no rows, or has several sheets to choose from.
    pub fn open(
        path: impl AsRef<Path>,
        options: &ReadOptions,
        expected: &[&str],
    ) -> Result<Self, Error> {
        let monitor = Monitor::default();
        let source = open_source(path.as_ref(), options, expected, &monitor)?;
        let table = Self::new(source, options, Some(expected), monitor)?;
        if table.header_line.is_none() {
            return Err(ErrorKind::OtherKind("an empty table").in_file(path.as_ref()));
        }
        Ok(table)
    }

    /// Opens a table whose every row is data, and may have any number of cells.
    ///
    /// # Errors
    /// If the file cannot be read, is no table, or has several sheets to choose from.
    pub fn open_without_header(
        path: impl AsRef<Path>,
        options: &ReadOptions,
    ) -> Result<Self, Error> {
        let monitor = Monitor::default();
        Self::new(open_source(path.as_ref(), options, &[], &monitor)?, options, None, monitor)
    }

    fn new(
        mut source: Source,
        options: &ReadOptions,
        expected: Option<&[&str]>,
        monitor: Monitor,
    ) -> Result<Self, Error> {
        let (mut sample, mut fault, mut bytes) = (Vec::new(), None, 0);
        while fault.is_none()
            && sample.len() < SAMPLED_ROWS
            && (bytes < 1 << 20 || sample.len() < 20)
        {
            match source.rows.next() {
                Some(Ok(cells)) => {
                    bytes += cells.weight();
                    sample.push(cells);
                }
                Some(Err(error)) if sample.is_empty() => return Err(error),
                Some(Err(error)) => fault = Some(Err(error)),
                None => break,
            }
        }
        let place = expected.and_then(|expected| header::find(&sample, expected));
        let mut above: Vec<Cells> = sample.drain(..place.map_or(0, |place| place + 1)).collect();
        let header = above.pop();
        let has_units = header.is_some() && header::starts_with_units(&sample);
        let units = has_units.then(|| sample.remove(0));
        monitor.edit().title_rows += above.len() as u64 + u64::from(has_units);
        let layout = Arc::new(Layout {
            path: source.path.clone(),
            columns: header.iter().flat_map(Cells::iter).map(str::to_owned).collect(),
            decimal: DecimalMark::choose(options.decimal, source.delimiter, &sample),
        });
        let rows: Rows = Box::new(sample.into_iter().map(Ok).chain(fault).chain(source.rows));
        let row = |cells| Row { cells, layout: layout.clone() };
        let (titles, units) = (above.into_iter().map(row).collect(), units.map(row));
        let header_line = header.map(|header| header.line);
        Ok(Self {
            layout,
            titles,
            units,
            header_line,
            rows: rows.peekable(),
            delimiter: source.delimiter,
            monitor,
        })
    }

    /// The names in the header, as they are written. A column may have an empty name.
    pub fn columns(&self) -> &[String] {
        &self.layout.columns
    }

    /// The rows above the header.
    pub fn title_rows(&self) -> &[Row] {
        &self.titles
    }

    /// The row below the header, if it holds only units above columns of numbers. It is not among
    /// the rows, so a caller to whom units matter must look here.
    pub fn units(&self) -> Option<&Row> {
        self.units.as_ref()
    }

    /// A handle on the report, which tells of a guessed encoding and of rows passed over.
    pub fn monitor(&self) -> Monitor {
        self.monitor.clone()
    }

    /// The place of the column `name`, in any case and with any spaces, hyphens or underscores.
    ///
    /// # Errors
    /// If no column has that name, or several do.
    pub fn column(&self, name: &str) -> Result<usize, Error> {
        fields::require(self.columns(), name, None).map_err(|kind| self.header_error(kind))
    }

    /// The place of the first of `names` that a column has, matched as by [`column`](Self::column).
    ///
    /// # Errors
    /// If several columns have that name.
    pub fn find_column(&self, names: &[&str]) -> Result<Option<usize>, Error> {
        let found = names.iter().find_map(|name| fields::find(self.columns(), name).transpose());
        found.transpose().map_err(|kind| self.header_error(kind))
    }

    fn header_error(&self, kind: ErrorKind) -> Error {
        Error { line: self.header_line, ..kind.in_file(&self.layout.path) }
    }
}

impl Iterator for Table {
    type Item = Result<Row, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        let columns = &self.layout.columns;
        loop {
            let cells = match self.rows.next()? {
                Ok(cells) => cells,
                Err(error) => return Some(Err(error)),
            };
            if (columns.len() > 1 && cells.iter().eq(columns))
                || (header::is_totals(&cells, columns.len()) && self.rows.peek().is_none())
            {
                self.monitor.edit().title_rows += 1;
                continue;
            }
            let (found, expected) = (cells.extent(), columns.len());
            return Some(match self.delimiter.map(char::from) {
                Some(delimiter) if expected > 0 && found > expected => {
                    let kind = ErrorKind::TooManyCells { found, expected, delimiter };
                    Err(kind.at(&self.layout.path, cells.line))
                }
                _ => Ok(Row { cells, layout: self.layout.clone() }),
            });
        }
    }
}

fn open_source(
    path: &Path,
    options: &ReadOptions,
    expected: &[&str],
    monitor: &Monitor,
) -> Result<Source, Error> {
    options.check(path)?;
    let bytes = Bytes::open(&Input::named(path)?, monitor)?;
    #[cfg(feature = "xlsx")]
    let mut bytes = bytes;
    #[cfg(feature = "xlsx")]
    while bytes.is_zip() {
        let path = bytes.path.clone();
        let archive = crate::archive::Archive::open(bytes)?;
        if archive.is_workbook() {
            return sheet::open(archive, &path, options, expected, monitor);
        }
        bytes = archive.only_file()?;
    }
    let bytes = bytes.only_file()?;
    refuse_other_kinds(&bytes.head).map_err(|kind| kind.in_file(path))?;
    let text = Text::new(bytes, options, monitor)?;
    if options.format.is_none() && Format::of_content(text.head()) != Format::Text {
        return Err(ErrorKind::OtherKind("JSON or markup, not a CSV or xlsx table").in_file(path));
    }
    Ok(delimited::open(text, options, expected))
}
