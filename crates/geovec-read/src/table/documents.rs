//! Each row of a table as a document.

use std::iter;
use std::sync::Arc;

use super::{Row, Source, Table, delimited};
use crate::decode::Text;
use crate::fields::{Roles, TEXT_NAMES, append_paragraph};
use crate::file::{Context, Item, Items};
use crate::{Document, Error, ErrorKind, ReadOptions};

pub(crate) fn delimited_documents(text: Text, context: &Arc<Context>) -> Result<Items, Error> {
    let options = &context.options;
    documents(delimited::open(text, options, &expected(options)), context)
}

#[cfg(feature = "xlsx")]
pub(crate) fn sheet_documents(
    archive: crate::archive::Archive,
    path: &Arc<std::path::Path>,
    context: &Arc<Context>,
) -> Result<Items, Error> {
    let Context { options, monitor, .. } = &**context;
    documents(super::sheet::open(archive, path, options, &expected(options), monitor)?, context)
}

fn expected(options: &ReadOptions) -> Vec<&str> {
    let usual = if options.text_fields.is_empty() { &TEXT_NAMES[..] } else { &[] };
    let id = options.id_field.as_deref().unwrap_or("id");
    options
        .text_fields
        .iter()
        .map(String::as_str)
        .chain(usual.iter().copied())
        .chain([id])
        .collect()
}

fn documents(source: Source, context: &Arc<Context>) -> Result<Items, Error> {
    let options = &context.options;
    let mut table = Table::new(source, options, Some(&expected(options)), context.monitor.clone())?;
    if table.columns().is_empty() {
        return Ok(Box::new(iter::empty()));
    }
    let roles = Roles::choose(table.columns(), options).map_err(|kind| table.header_error(kind))?;
    let (keeps_fields, mut number) = (context.keeps_fields, 0);
    Ok(Box::new(iter::from_fn(move || {
        number += 1;
        Some(match table.next()? {
            Ok(row) => Item::Record(document(&row, &roles, keeps_fields), number),
            Err(error @ Error { kind: ErrorKind::TooManyCells { .. }, .. }) => {
                Item::BadRecord(error)
            }
            Err(error) => Item::BadFile(error),
        })
    })))
}

fn document(row: &Row, roles: &Roles, keeps_fields: bool) -> Document {
    let mut document = Document::new(&row.layout.path, row.line(), String::new());
    for &column in &roles.text {
        append_paragraph(&mut document.text, row.get(column).to_owned());
    }
    if keeps_fields {
        document.id = roles.id.map_or("", |column| row.get(column)).to_owned();
        for (column, (name, cell)) in row.layout.columns.iter().zip(row.cells()).enumerate() {
            if !(name.is_empty() || cell.is_empty() || roles.text.contains(&column)) {
                document.fields.push((name.clone(), cell.to_owned()));
            }
        }
    }
    document
}
