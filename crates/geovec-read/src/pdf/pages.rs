//! Walks the pages before the extractor does, which passes over what it cannot read without a word,
//! and follows parents and forms until the stack overflows.

use std::collections::BTreeMap;
use std::io;

use pdf_extract::content::{Content, Operation};
use pdf_extract::{Dictionary, Document as Pdf, Object, ObjectId, Stream};

use super::broken;
use crate::ErrorKind;

/// The most levels of page groups, or of forms drawn by forms.
const LEVELS: usize = 32;

/// The most forms that one page may draw.
const FORMS: usize = 1_000_000;

/// Refuses a PDF of which text would be lost, and respells the commands that the extractor lacks.
pub(super) fn check_and_mend(pdf: &mut Pdf) -> Result<(), ErrorKind> {
    let mut walk = Walk { pdf, page: 0, forms: 0, respelled: BTreeMap::new() };
    pdf.page_iter().try_for_each(|id| walk.page(id))?;
    let tree = pdf.catalog().ok().and_then(|catalog| dictionary(pdf, catalog, b"Pages"));
    let count = tree.and_then(|tree| tree.get_deref(b"Count", pdf).and_then(Object::as_i64).ok());
    if walk.page < count.unwrap_or(1) {
        let cause = format!("pages are missing or damaged; {} can be found", walk.page);
        return Err(broken(cause));
    }
    for (id, content) in walk.respelled {
        if let Ok(form) = pdf.get_object_mut(id).and_then(Object::as_stream_mut) {
            form.set_plain_content(content);
        } else {
            let content = pdf.add_object(Stream::new(Dictionary::new(), content));
            pdf.get_dictionary_mut(id).map_err(broken)?.set("Contents", content);
        }
    }
    Ok(())
}

struct Walk<'a> {
    pdf: &'a Pdf,
    /// The number of the page, and of the forms that it has drawn.
    page: i64,
    forms: usize,
    /// New content for pages and forms.
    respelled: BTreeMap<ObjectId, Vec<u8>>,
}

impl<'a> Walk<'a> {
    fn page(&mut self, id: ObjectId) -> Result<(), ErrorKind> {
        (self.page, self.forms) = (self.page + 1, 0);
        let pdf = self.pdf;
        let page = pdf.get_dictionary(id).ok();
        let mut line = std::iter::successors(page, |node| dictionary(pdf, node, b"Parent"));
        if line.clone().nth(LEVELS).is_some() {
            return Err(ErrorKind::TooDeep { what: "groups of pages", limit: LEVELS });
        }
        let parts = pdf.get_page_contents(id);
        let contents = page.and_then(|page| page.get_deref(b"Contents", pdf).ok());
        // A stream that has lost its data is loaded as its dictionary.
        if matches!(contents, Some(Object::Dictionary(_))) {
            return Err(self.damaged());
        }
        let mut content = Vec::new();
        for part in parts {
            content.extend(self.unpack(self.stream(part)?)?);
            content.push(b'\n');
        }
        self.draw(id, &content, line.find_map(|node| dictionary(pdf, node, b"Resources")), 0)
    }

    /// Follows the `content` of the page or form `id`.
    fn draw(
        &mut self,
        id: ObjectId,
        content: &[u8],
        resources: Option<&'a Dictionary>,
        level: usize,
    ) -> Result<(), ErrorKind> {
        let operations = parse(content).ok_or_else(|| self.damaged())?;
        let forms = resources.and_then(|resources| dictionary(self.pdf, resources, b"XObject"));
        let named = |draw: &Operation| {
            forms?.get(draw.operands.first()?.as_name().ok()?).and_then(Object::as_reference).ok()
        };
        for id in operations.iter().filter(|draw| draw.operator == "Do").filter_map(named) {
            let form = self.stream(id)?;
            if form.content.is_empty() {
                continue;
            }
            self.forms += 1;
            if level == LEVELS || self.forms > FORMS {
                return Err(ErrorKind::TooDeep { what: "forms", limit: LEVELS });
            }
            let resources = dictionary(self.pdf, &form.dict, b"Resources").or(resources);
            self.draw(id, &self.unpack(form)?, resources, level + 1)?;
        }
        if operations.iter().any(|operation| matches!(&*operation.operator, "'" | "\"")) {
            let operations: Vec<_> = operations.into_iter().flat_map(respell).collect();
            self.respelled.insert(id, Content { operations }.encode().map_err(broken)?);
        }
        Ok(())
    }

    fn stream(&self, id: ObjectId) -> Result<&'a Stream, ErrorKind> {
        self.pdf.get_object(id).and_then(Object::as_stream).map_err(|_| self.damaged())
    }

    /// The library gives what it can of a damaged stream, so its checksum is tested here.
    fn unpack(&self, stream: &Stream) -> Result<Vec<u8>, ErrorKind> {
        let filters = stream.filters().unwrap_or_default();
        if filters.is_empty() || stream.content.is_empty() {
            return Ok(stream.content.clone());
        }
        if filters[0] == b"FlateDecode" {
            let mut inflated = flate2::bufread::ZlibDecoder::new(&stream.content[..]);
            io::copy(&mut inflated, &mut io::sink()).map_err(|_| self.damaged())?;
        }
        stream.decompressed_content().map_err(|_| self.damaged())
    }

    fn damaged(&self) -> ErrorKind {
        let cause = format!("page {} is damaged, or written in a way that is not read", self.page);
        broken(cause)
    }
}

/// The commands in `content`; none if the parser stops before the last `ET`, which ends a text.
fn parse(content: &[u8]) -> Option<Vec<Operation>> {
    if let Ok(all) = Content::decode_strict(content) {
        return Some(all.operations);
    }
    let start = Content::decode(content).ok()?.operations;
    let texts = content.split(|byte| !byte.is_ascii_alphanumeric()).filter(|word| word == b"ET");
    (start.iter().filter(|end| end.operator == "ET").count() >= texts.count()).then_some(start)
}

/// `'` and `"`, which show a string on a new line, as the plainer commands that they stand for.
fn respell(operation: Operation) -> Vec<Operation> {
    let with = |operator, operand: &Object| Operation::new(operator, vec![operand.clone()]);
    let new_line = || Operation::new("T*", Vec::new());
    match (&*operation.operator, &operation.operands[..]) {
        ("'", [text]) => vec![new_line(), with("Tj", text)],
        ("\"", [words, letters, text]) => {
            vec![with("Tw", words), with("Tc", letters), new_line(), with("Tj", text)]
        }
        // An inline image cannot be written back.
        ("BI", _) => Vec::new(),
        _ => vec![operation],
    }
}

fn dictionary<'a>(pdf: &'a Pdf, node: &'a Dictionary, key: &[u8]) -> Option<&'a Dictionary> {
    node.get_deref(key, pdf).and_then(Object::as_dict).ok()
}
