//! Plain text, as one document or as one for each line.

use std::iter;

use crate::decode::Text;
use crate::file::{Item, Items};
use crate::{Document, Error, ErrorKind, limits};

/// The file as one document, in as many parts as it has chunks.
pub(crate) fn whole(text: Text) -> Items {
    let mut text = Some(text);
    Box::new(iter::from_fn(move || {
        let mut open = text.take()?;
        let document = match open.next_chunk() {
            Ok(chunk) => Document::new(&open.path, 1, chunk),
            Err(error) => return Some(Item::BadFile(error)),
        };
        if open.is_finished() {
            return Some(Item::Prose(document));
        }
        text = Some(open);
        Some(Item::Part(document))
    }))
}

/// Each line that is not blank as a document, numbered by its line.
pub(crate) fn lines(mut text: Text) -> Items {
    let path = text.path.clone();
    let (mut rest, mut line) = (String::new(), 0);
    let blocks = iter::from_fn(move || {
        let block = match whole_lines(&mut text, &mut rest, line + 1) {
            Ok(block) => block?,
            Err(error) => return Some(vec![Item::BadFile(error)]),
        };
        let documents = block.lines().filter_map(|text| {
            line += 1;
            let document = || Item::Record(Document::new(&path, line, text.to_owned()), line);
            (!text.trim().is_empty()).then(document)
        });
        Some(documents.collect())
    });
    Box::new(blocks.flatten())
}

/// The next block of whole lines, the first of them being `line`. `rest` holds the start of a line
/// between calls.
pub(crate) fn whole_lines(
    text: &mut Text,
    rest: &mut String,
    line: u64,
) -> Result<Option<String>, Error> {
    let mut block = std::mem::take(rest);
    while !text.is_finished() {
        let chunk = text.next_chunk()?;
        let end =
            if text.is_finished() { Some(chunk.len()) } else { chunk.rfind('\n').map(|n| n + 1) };
        block.push_str(&chunk[..end.unwrap_or(chunk.len())]);
        if let Some(end) = end {
            rest.push_str(&chunk[end..]);
            break;
        }
        if block.len() > limits::RECORD_BYTES {
            text.abandon();
            return Err(ErrorKind::TooLarge("record").at(&text.path, line));
        }
    }
    Ok((!block.is_empty()).then_some(block))
}
