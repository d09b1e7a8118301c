//! Hands one file to the parser of its format.

use std::iter;
use std::sync::Arc;

use crate::bytes::Bytes;
use crate::decode::Text;
use crate::fields::same_name;
use crate::format::{Name, refuse_other_kinds};
use crate::input::{Input, Source};
use crate::{Document, Error, ErrorKind, Format, Monitor, ReadOptions, json, plain};

/// What all the files of one pass share.
pub(crate) struct Context {
    pub(crate) options: ReadOptions,
    pub(crate) monitor: Monitor,
    /// Whether the caller wants ids and fields, and not only text.
    pub(crate) keeps_fields: bool,
}

/// What a file gives. Faults travel among the documents, so that they too keep their order.
pub(crate) enum Item {
    /// A part of a long document, which the next item continues.
    Part(Document),
    /// A document that is a file, or its last part.
    Prose(Document),
    /// A document that is one of many in its file, and its number there.
    Record(Document, u64),
    /// A record that cannot be read, though those after it can.
    BadRecord(Error),
    /// The end of a file that cannot be read further.
    BadFile(Error),
    /// A file of this other kind.
    OtherFile(String),
}

pub(crate) type Items = Box<dyn Iterator<Item = Item> + Send>;

pub(crate) fn read(input: &Input, context: &Arc<Context>) -> Items {
    let item = match &input.source {
        Source::Other(kind) => Item::OtherFile(kind.to_string()),
        _ => match parse(input, context) {
            Ok(items) => return items,
            // Nothing promised that this file in a folder would hold text.
            Err(Error { kind: ErrorKind::Binary | ErrorKind::OtherKind(_), .. })
                if !input.named && matches!(Name::of(&input.path), Name::Silent) =>
            {
                Item::OtherFile("binary".to_owned())
            }
            Err(Error { kind: ErrorKind::NoArticle(_), .. }) if !input.named => {
                Item::OtherFile("XML without an article".to_owned())
            }
            Err(error) => Item::BadFile(error),
        },
    };
    Box::new(iter::once(item))
}

fn parse(input: &Input, context: &Arc<Context>) -> Result<Items, Error> {
    let Context { options, monitor, .. } = &**context;
    let fault = |kind: ErrorKind| kind.in_file(&input.path);
    let bytes = Bytes::open(input, monitor)?;
    if bytes.is_zip() {
        return unzip(bytes, context);
    }
    if bytes.head.trim_ascii_start().starts_with(b"%PDF-") {
        #[cfg(feature = "pdf")]
        return crate::pdf::read(bytes);
        #[cfg(not(feature = "pdf"))]
        return Err(fault(ErrorKind::FeatureOff("pdf")));
    }
    refuse_other_kinds(&bytes.head).map_err(fault)?;
    let text = Text::new(bytes, options, monitor)?;
    let format = match (options.format, Name::of(&input.path)) {
        (Some(format), _) => format,
        (_, Name::Says(format)) if format != Format::Text => format,
        // Failed downloads are often web pages under the name of the wanted file.
        (_, Name::Binary) => {
            return Err(fault(ErrorKind::OtherKind("not what its name says, but text or empty")));
        }
        _ => match Format::of_content(text.head()) {
            Format::Text if input.named && is_meant_as_table(text.head(), options) => Format::Csv,
            format => format,
        },
    };
    match format {
        Format::Text => Ok(plain::whole(text)),
        Format::Lines => Ok(plain::lines(text)),
        Format::Json => Ok(json::read(text, context)),
        #[cfg(feature = "tables")]
        Format::Csv => crate::table::delimited_documents(text, context),
        #[cfg(not(feature = "tables"))]
        Format::Csv => Err(fault(ErrorKind::FeatureOff("tables"))),
        #[cfg(feature = "markup")]
        Format::Markdown | Format::Html | Format::Xml => crate::markup::read(text, format, options),
        #[cfg(not(feature = "markup"))]
        _ => Err(fault(ErrorKind::FeatureOff("markup"))),
    }
}

/// Whether the options show that a pipe or a `.txt` file is a table.
fn is_meant_as_table(head: &str, options: &ReadOptions) -> bool {
    let is_named = |cell: &str| {
        options.text_fields.iter().any(|name| same_name(name, cell.trim().trim_matches('"')))
    };
    let mut cells = head.lines().take(10).flat_map(|line| line.split([',', ';', '\t', '|']));
    options.delimiter.is_some() || (!options.text_fields.is_empty() && cells.any(is_named))
}

#[cfg(feature = "zip")]
fn unzip(bytes: Bytes, context: &Arc<Context>) -> Result<Items, Error> {
    let path = bytes.path.clone();
    let archive = crate::archive::Archive::open(bytes)?;
    if archive.is_workbook() {
        #[cfg(feature = "xlsx")]
        return crate::table::sheet_documents(archive, &path, context);
        #[cfg(not(feature = "xlsx"))]
        return Err(ErrorKind::FeatureOff("xlsx").in_file(&path));
    }
    Ok(crate::waves::read_all(archive.into_inputs(&context.options)?.into(), context.clone()))
}

#[cfg(not(feature = "zip"))]
fn unzip(bytes: Bytes, _: &Arc<Context>) -> Result<Items, Error> {
    Err(ErrorKind::FeatureOff("zip").in_file(&bytes.path))
}
