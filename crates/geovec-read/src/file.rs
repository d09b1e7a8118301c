//! Hands one file to the parser of its format.

use std::iter;
use std::sync::Arc;

use crate::bytes::Bytes;
use crate::decode::Text;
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
            Err(error) => Item::BadFile(error),
        },
    };
    Box::new(iter::once(item))
}

fn parse(input: &Input, context: &Arc<Context>) -> Result<Items, Error> {
    let Context { options, monitor, .. } = &**context;
    let bytes = Bytes::open(input, monitor)?;
    if bytes.is_zip() {
        return unzip(bytes, context);
    }
    refuse_other_kinds(&bytes.head).map_err(|kind| kind.in_file(&input.path))?;
    let text = Text::new(bytes, options, monitor)?;
    let format = options.format.unwrap_or_else(|| match Name::of(&input.path) {
        Name::Says(format) if format != Format::Text => format,
        _ => Format::of_content(text.head()),
    });
    match format {
        Format::Text => Ok(plain::whole(text)),
        Format::Lines => Ok(plain::lines(text)),
        Format::Json => Ok(json::read(text, context)),
    }
}

#[cfg(feature = "zip")]
fn unzip(bytes: Bytes, context: &Arc<Context>) -> Result<Items, Error> {
    let inputs = crate::archive::Archive::open(bytes)?.into_inputs(&context.options)?;
    Ok(crate::waves::read_all(inputs.into(), context.clone()))
}

#[cfg(not(feature = "zip"))]
fn unzip(bytes: Bytes, _: &Arc<Context>) -> Result<Items, Error> {
    Err(ErrorKind::FeatureOff("zip").in_file(&bytes.path))
}
