//! Parses XML into a tree.

use std::path::Path;

use quick_xml::Reader;
use quick_xml::events::{BytesStart, Event};

use super::html;
use super::tree::Tree;
use crate::decode::count_lines;
use crate::{Error, ErrorKind, limits};

/// Whether the root element is that of a web page.
pub(super) fn is_html(source: &str) -> bool {
    let mut reader = Reader::from_str(source);
    loop {
        match reader.read_event() {
            Ok(Event::Start(root)) => return root.name().as_ref().eq_ignore_ascii_case("html"),
            Ok(Event::Eof) | Err(_) => return false,
            Ok(_) => {}
        }
    }
}

/// Entities are those of HTML, which has all that JATS does. No DTD is read or expanded.
pub(super) fn parse(source: &str, path: &Path) -> Result<Tree, Error> {
    let fault = |kind: ErrorKind, position: u64| {
        let before = &source[..source.floor_char_boundary(position as usize)];
        kind.at(path, count_lines(before) + 1)
    };
    let mut reader = Reader::from_str(source);
    let mut tree = Tree::new();
    loop {
        let event = reader.read_event();
        match event.map_err(|e| fault(ErrorKind::malformed("XML", e), reader.error_position()))? {
            Event::Start(_) if tree.depth() == limits::NESTING => {
                let kind = ErrorKind::TooDeep { what: "elements", limit: limits::NESTING };
                return Err(fault(kind, reader.buffer_position()));
            }
            Event::Start(start) => open(&mut tree, &start),
            Event::Empty(start) => {
                open(&mut tree, &start);
                tree.close();
            }
            Event::End(_) => tree.close(),
            Event::Text(text) => tree.add_text(&text),
            Event::CData(text) => tree.add_text(&text),
            Event::GeneralRef(name) => tree.add_text(&html::unescape(&format!("&{};", &*name))),
            Event::Eof => break,
            _ => {}
        }
    }
    if let Some((_, name)) = tree.open_names().next() {
        let cause = format!("the file ends inside <{name}>; it may have been cut short");
        return Err(fault(ErrorKind::malformed("XML", cause), reader.buffer_position()));
    }
    Ok(tree)
}

fn open(tree: &mut Tree, start: &BytesStart<'_>) {
    tree.open(start.local_name().as_ref());
    for attribute in start.attributes().with_checks(false).flatten() {
        tree.add_attribute(attribute.key.local_name().as_ref(), &attribute.value);
    }
}
