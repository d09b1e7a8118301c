//! The text layer of a PDF.

mod pages;

use std::io::{self, Read};

use pdf_extract::{Document as Pdf, Object, PlainTextOutput, Stream};

use crate::bytes::Bytes;
use crate::file::{Item, Items};
use crate::{Document, Error, ErrorKind, guard, limits};

pub(crate) fn read(bytes: Bytes) -> Result<Items, Error> {
    let path = bytes.path.clone();
    let bytes = bytes.into_vec()?;
    let text = guard::catch("PDF", || extract(&bytes)).map_err(|kind| kind.in_file(&path))?;
    Ok(Box::new(std::iter::once(Item::Prose(Document::new(&path, 1, text)))))
}

fn extract(bytes: &[u8]) -> Result<String, ErrorKind> {
    let mut pdf = Pdf::load_mem(bytes).map_err(broken)?;
    if pdf.is_encrypted() && pdf.decrypt("").is_err() {
        return Err(ErrorKind::OtherKind("a PDF that needs a password"));
    }
    for object in pdf.objects.values_mut() {
        if let Object::Stream(stream) = object {
            prepare(stream)?;
        }
    }
    pages::check_and_mend(&mut pdf)?;
    let mut text = String::new();
    pdf_extract::output_doc(&pdf, &mut PlainTextOutput::new(&mut text)).map_err(broken)?;
    let mut lines: Vec<&str> = text.trim().lines().map(str::trim).collect();
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    let text = lines.join("\n").replace('\0', "");
    if text.is_empty() { Err(ErrorKind::NoTextLayer) } else { Ok(text) }
}

fn broken(cause: impl ToString) -> ErrorKind {
    ErrorKind::malformed("PDF", cause)
}

/// Empties an image, which the extractor would parse as drawing commands, and refuses a bomb.
fn prepare(stream: &mut Stream) -> Result<(), ErrorKind> {
    if stream.dict.get(b"Subtype").and_then(Object::as_name).is_ok_and(|kind| kind == b"Image") {
        stream.set_plain_content(Vec::new());
    }
    let deflated = stream.filters().unwrap_or_default();
    let layers = deflated.iter().take_while(|filter| **filter == b"FlateDecode").count();
    if layers > limits::LAYERS {
        return Err(ErrorKind::TooDeep { what: "compressed streams", limit: limits::LAYERS });
    }
    // One layer cannot grow much more than a thousand times.
    if layers > 1 || layers * stream.content.len() > limits::RECORD_BYTES / 1100 {
        let mut content: Box<dyn Read> = Box::new(&stream.content[..]);
        for _ in 0..layers {
            content = Box::new(flate2::read::ZlibDecoder::new(content));
        }
        let limit = limits::RECORD_BYTES as u64;
        if io::copy(&mut content.take(limit + 1), &mut io::sink()).is_ok_and(|size| size > limit) {
            return Err(ErrorKind::TooLarge("PDF's stream"));
        }
    }
    Ok(())
}
