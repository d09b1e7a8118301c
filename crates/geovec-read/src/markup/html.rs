//! Parses HTML into a tree, with the end tags that pages may leave out.

use html5gum::emitters::callback::{CallbackEmitter, CallbackEvent};
use html5gum::{Span, Tokenizer, naive_next_state};

use super::tree::Tree;

/// As in browsers, deeper elements become siblings: old pages leave thousands of tags open.
const DEPTH: usize = 256;

pub(super) fn parse(source: &str) -> Tree {
    let mut tree = Tree::new();
    let mut attribute: Option<String> = None;
    let mut in_start_tag = false;
    tokenize(source, |event| {
        if !matches!(event, CallbackEvent::AttributeValue { .. } | CallbackEvent::Error(_))
            && let Some(name) = attribute.take()
        {
            tree.add_attribute(&name, "");
        }
        match event {
            CallbackEvent::OpenStartTag { name } => {
                open(&mut tree, local_name(name));
                in_start_tag = true;
            }
            CallbackEvent::AttributeName { name } if in_start_tag => {
                attribute = Some(utf8(name).to_owned());
            }
            CallbackEvent::AttributeValue { value } => {
                if let Some(name) = attribute.take() {
                    tree.add_attribute(&name, utf8(value));
                }
            }
            CallbackEvent::CloseStartTag { self_closing } => {
                if in_start_tag && (self_closing || innermost(&tree).is_some_and(is_void)) {
                    tree.close();
                }
                in_start_tag = false;
            }
            CallbackEvent::EndTag { name } => close(&mut tree, local_name(name)),
            CallbackEvent::String { value }
                if !matches!(innermost(&tree), Some("script" | "style")) =>
            {
                tree.add_text(utf8(value));
            }
            _ => {}
        }
    });
    tree
}

/// The characters that an entity stands for, or the entity itself if it is unknown.
pub(super) fn unescape(entity: &str) -> String {
    let mut text = String::new();
    tokenize(entity, |event| {
        if let CallbackEvent::String { value } = event {
            text.push_str(utf8(value));
        }
    });
    text
}

/// After XHTML's `<script/>` or `<title/>` the tokenizer would take the rest of the page for that
/// element's text, so it starts afresh there.
fn tokenize(mut source: &str, mut each: impl FnMut(CallbackEvent<'_>)) {
    loop {
        let mut holds_raw_text = false;
        let mut emitter = CallbackEmitter::new(|event: CallbackEvent<'_>, span: Span<usize>| {
            if let CallbackEvent::OpenStartTag { name } = event {
                holds_raw_text = naive_next_state(name).is_some();
            }
            let is_empty = matches!(event, CallbackEvent::CloseStartTag { self_closing: true });
            each(event);
            (is_empty && holds_raw_text).then_some(span.end)
        });
        emitter.naively_switch_states(true);
        let Some(Ok(end)) = Tokenizer::new_with_emitter(source, emitter).next() else { return };
        source = &source[source.ceil_char_boundary(end.max(1))..];
    }
}

/// The tokenizer gives as bytes what it was given as text.
fn utf8(bytes: &[u8]) -> &str {
    str::from_utf8(bytes).unwrap_or_default()
}

fn local_name(name: &[u8]) -> &str {
    let name = utf8(name);
    name.split_once(':').map(|(_, local)| local).filter(|local| !local.is_empty()).unwrap_or(name)
}

fn innermost(tree: &Tree) -> Option<&str> {
    tree.open_names().next().map(|(_, name)| name)
}

fn is_void(name: &str) -> bool {
    matches!(name, "area" | "base" | "br" | "col" | "embed" | "hr" | "img" | "input" | "link")
        || matches!(name, "meta" | "param" | "source" | "track" | "wbr")
}

fn open(tree: &mut Tree, name: &str) {
    // The elements that this one ends, and those that it never looks past to find them.
    let (ended, scope): (&[&str], &[&str]) = match name {
        "li" => (&["li"], &["ul", "ol", "menu"]),
        "dt" | "dd" => (&["dt", "dd"], &["dl"]),
        "td" | "th" => (&["td", "th"], &["table"]),
        "tr" => (&["tr"], &["table"]),
        "a" => (&["a"], &["td", "th"]),
        "p" | "div" | "ul" | "ol" | "dl" | "table" | "pre" | "blockquote" | "section" | "h1"
        | "h2" | "h3" | "h4" | "h5" | "h6" => (&["p"], &["td", "th", "button", "object"]),
        _ => (&[], &[]),
    };
    if !ended.is_empty() {
        let in_scope = tree.open_names().take_while(|(_, open)| !scope.contains(open));
        if let Some(depth) = in_scope.filter(|(_, open)| ended.contains(open)).map(|o| o.0).last() {
            tree.close_to(depth);
        }
    }
    tree.close_to(DEPTH);
    tree.open(name);
}

fn close(tree: &mut Tree, name: &str) {
    let depth = tree.open_names().find(|(_, open)| *open == name).map(|(depth, _)| depth);
    match depth {
        Some(depth) => tree.close_to(depth),
        None if matches!(name, "p" | "br") => {
            tree.open(name);
            tree.close();
        }
        None => {}
    }
}
