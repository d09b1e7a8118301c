//! The rows of one sheet of an xlsx workbook.

use std::io::BufReader;
use std::path::Path;
use std::sync::Arc;

use calamine::{DataRef, Reader, SheetType, SheetVisible, Xlsx, XlsxError};

use super::row::Cells;
use super::{Source, header};
use crate::archive::{Archive, Seekable};
use crate::{Error, ErrorKind, Monitor, ReadOptions, fields, guard, limits};

type Workbook = Xlsx<BufReader<Box<dyn Seekable>>>;

/// The columns that a sheet can have.
const COLUMNS: usize = 1 << 14;

pub(super) fn open(
    archive: Archive,
    path: &Arc<Path>,
    options: &ReadOptions,
    expected: &[&str],
    monitor: &Monitor,
) -> Result<Source, Error> {
    let read = || {
        let mut workbook =
            Xlsx::new(BufReader::new(archive.into_checked_bytes()?)).map_err(broken)?;
        let sheet = choose(&mut workbook, options.sheet.as_deref(), expected, monitor)?;
        sheet.map_or(Ok(Vec::new()), |sheet| rows(&mut workbook, &sheet, usize::MAX))
    };
    let rows = guard::catch("xlsx", read).map_err(|kind| kind.in_file(path))?;
    Ok(Source { path: path.clone(), rows: Box::new(rows.into_iter().map(Ok)), delimiter: None })
}

fn broken(error: XlsxError) -> ErrorKind {
    ErrorKind::malformed("xlsx", error)
}

/// The sheet that is `wanted`, or else the only visible one with data, or with an `expected` column.
fn choose(
    workbook: &mut Workbook,
    wanted: Option<&str>,
    expected: &[&str],
    monitor: &Monitor,
) -> Result<Option<String>, ErrorKind> {
    let names = workbook.sheet_names();
    if let Some(wanted) = wanted {
        let number = || wanted.parse::<usize>().ok()?.checked_sub(1);
        let name =
            fields::find(&names, wanted)?.or_else(number).and_then(|n| names.get(n).cloned());
        return name.map(Some).ok_or(ErrorKind::UnclearSheet(names));
    }
    let (mut with_data, mut visible, mut fitting) = (0, Vec::new(), Vec::new());
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.typ != SheetType::WorkSheet {
            continue;
        }
        let top = rows(workbook, &sheet.name, header::CANDIDATES)?;
        with_data += u64::from(!top.is_empty());
        if !top.is_empty() && sheet.visible == SheetVisible::Visible {
            let fits = top.iter().any(|row| header::matches(row, expected) > 0);
            fitting.extend(fits.then(|| sheet.name.clone()));
            visible.push(sheet.name);
        }
    }
    let chosen = match (visible.len(), fitting.len()) {
        (0 | 1, _) => visible.pop(),
        (_, 1) => fitting.pop(),
        _ => return Err(ErrorKind::UnclearSheet(visible)),
    };
    monitor.edit().other_sheets += with_data - u64::from(chosen.is_some());
    Ok(chosen)
}

/// Reads cell by cell: as a range, one far cell would cost the memory of all between.
fn rows(workbook: &mut Workbook, sheet: &str, most: usize) -> Result<Vec<Cells>, ErrorKind> {
    let mut cells = workbook.worksheet_cells_reader(sheet).map_err(broken)?;
    let (mut rows, mut row, mut bytes) = (Vec::new(), Cells::default(), 0);
    while let Some(cell) = cells.next_cell().map_err(broken)? {
        let text = display(cell.get_value());
        if text.trim().is_empty() {
            continue;
        }
        let (line, column) = (u64::from(cell.get_position().0) + 1, cell.get_position().1 as usize);
        if line != row.line {
            bytes += row.weight();
            rows.extend((!row.is_blank()).then(|| row.clone()));
            row.clear(line);
        }
        if rows.len() == most {
            return Ok(rows);
        }
        if !(row.len()..COLUMNS).contains(&column) {
            return Err(ErrorKind::malformed("xlsx", format!("row {line} has a misplaced cell")));
        }
        if bytes + row.weight() > 4 * limits::RECORD_BYTES {
            return Err(ErrorKind::OtherKind("a sheet of more than 1 GiB; save it as CSV"));
        }
        (row.len()..column).for_each(|_| row.push(""));
        row.push(&text);
    }
    rows.extend((!row.is_blank()).then_some(row));
    Ok(rows)
}

/// A value as it would be saved in CSV, with dates in ISO form.
fn display(value: &DataRef<'_>) -> String {
    match value {
        DataRef::DateTime(date) if date.is_datetime() => match date.to_ymd_hms_milli() {
            (year, month, day, 0, 0, 0, _) => format!("{year:04}-{month:02}-{day:02}"),
            (year, month, day, hour, minute, second, _) => {
                format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}")
            }
        },
        DataRef::SharedString(text) => text.replace("\r\n", "\n"),
        other => calamine::Data::from(other.clone()).to_string().replace("\r\n", "\n"),
    }
}
