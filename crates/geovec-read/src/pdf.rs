//! The text layer of a PDF.

use std::io::{self, Read};

use pdf_extract::content::Content;
use pdf_extract::{Dictionary, Document as Pdf, Object, PlainTextOutput, Stream};

use crate::bytes::Bytes;
use crate::file::{Item, Items};
use crate::{Document, Error, ErrorKind, guard, limits};

/// The most levels of page groups, or of forms drawn by forms.
const LEVELS: usize = 32;

/// The most forms that one page may draw.
const FORMS: usize = 1_000_000;

pub(crate) fn read(bytes: Bytes) -> Result<Items, Error> {
    let path = bytes.path.clone();
    let bytes = bytes.into_vec()?;
    let text = guard::catch("PDF", || extract(&bytes)).map_err(|kind| kind.in_file(&path))?;
    Ok(Box::new(std::iter::once(Item::Prose(Document::new(&path, 1, text)))))
}

fn extract(bytes: &[u8]) -> Result<String, ErrorKind> {
    let mut pdf = Pdf::load_mem(bytes).map_err(|error| ErrorKind::malformed("PDF", error))?;
    if pdf.is_encrypted() && pdf.decrypt("").is_err() {
        return Err(ErrorKind::OtherKind("a PDF that needs a password"));
    }
    for object in pdf.objects.values_mut() {
        if let Object::Stream(stream) = object {
            prepare(stream)?;
        }
    }
    check_nesting(&pdf)?;
    let mut text = String::new();
    pdf_extract::output_doc(&pdf, &mut PlainTextOutput::new(&mut text))
        .map_err(|error| ErrorKind::malformed("PDF", error))?;
    let mut lines: Vec<&str> = text.trim().lines().map(str::trim).collect();
    lines.dedup_by(|a, b| a.is_empty() && b.is_empty());
    let text = lines.join("\n").replace('\0', "");
    if text.is_empty() { Err(ErrorKind::NoTextLayer) } else { Ok(text) }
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

/// The extractor follows parents and forms without a limit, and a stack overflow cannot be caught.
fn check_nesting(pdf: &Pdf) -> Result<(), ErrorKind> {
    for id in pdf.page_iter() {
        let page = pdf.get_dictionary(id).ok();
        let line = std::iter::successors(page, |node| dictionary(pdf, node, b"Parent"));
        if line.clone().nth(LEVELS).is_some() {
            return Err(ErrorKind::TooDeep { what: "groups of pages", limit: LEVELS });
        }
        if let Some(resources) = line.clone().find_map(|node| dictionary(pdf, node, b"Resources")) {
            let content = || pdf.get_page_content(id).unwrap_or_default();
            check_forms(pdf, resources, &content, 0, &mut 0)?;
        }
    }
    Ok(())
}

fn check_forms(
    pdf: &Pdf,
    resources: &Dictionary,
    content: &dyn Fn() -> Vec<u8>,
    level: usize,
    drawn: &mut usize,
) -> Result<(), ErrorKind> {
    let Some(forms) = dictionary(pdf, resources, b"XObject") else { return Ok(()) };
    let form = |name: &[u8]| {
        let form = forms.get_deref(name, pdf).and_then(Object::as_stream);
        form.ok().filter(|form| !form.content.is_empty())
    };
    if !forms.iter().any(|(name, _)| form(name).is_some()) {
        return Ok(());
    }
    let operations = Content::decode(&content()).map(|all| all.operations).unwrap_or_default();
    let draws = operations.iter().filter(|operation| operation.operator == "Do");
    for form in draws.filter_map(|draw| form(draw.operands.first()?.as_name().ok()?)) {
        *drawn += 1;
        if level == LEVELS || *drawn > FORMS {
            return Err(ErrorKind::TooDeep { what: "forms", limit: LEVELS });
        }
        let resources = dictionary(pdf, &form.dict, b"Resources").unwrap_or(resources);
        let content = || form.decompressed_content().unwrap_or_else(|_| form.content.clone());
        check_forms(pdf, resources, &content, level + 1, drawn)?;
    }
    Ok(())
}

fn dictionary<'a>(pdf: &'a Pdf, node: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
    node.get_deref(key, pdf).and_then(Object::as_dict).ok()
}
