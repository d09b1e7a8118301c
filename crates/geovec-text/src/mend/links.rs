//! Web addresses, DOIs and e-mail addresses.

use super::{Editor, count_back, within_span};

pub(super) fn remove(editor: &mut Editor) {
    let text = editor.text;
    let bytes = text.as_bytes();
    let mut links: Vec<(usize, usize)> = Vec::new();
    for at in memchr::memchr2_iter(b':', b'@', bytes) {
        let (before, after) = (&text[..at], &text[at + 1..]);
        let start = if bytes[at] == b'@' {
            let user = count_back(before, |c| c.is_ascii_alphanumeric() || "._-+".contains(c));
            (user > 0 && is_domain(address(after))).then_some(at - user)
        } else {
            let is_doi =
                (before.ends_with("doi") || before.ends_with("DOI")) && after.starts_with("10.");
            (is_doi || after.starts_with("//"))
                .then(|| at - count_back(before, |c| c.is_ascii_alphabetic()))
        };
        links.extend(start.map(|start| (start, at + 1)));
    }
    if text.contains("www.") {
        links.extend(memchr::memmem::find_iter(bytes, "www.").map(|at| (at, at + 1)));
        links.sort_unstable();
    }
    for (start, inside) in links {
        editor.replace(start..inside + address(&text[inside..]).len(), " ");
    }
}

/// The rest of an address, without the punctuation of the sentence around it.
fn address(text: &str) -> &str {
    let text = within_span(text);
    let end =
        text.find(|c: char| !c.is_ascii_graphic() || "<>\"{}[]".contains(c)).unwrap_or(text.len());
    text[..end].trim_end_matches(['.', ',', ';', ':', ')', '!', '?', '\''])
}

/// Not so the Fe3O4@SiO2 of a coated particle.
fn is_domain(address: &str) -> bool {
    address
        .rsplit_once('.')
        .is_some_and(|(_, last)| last.len() > 1 && last.bytes().all(|b| b.is_ascii_lowercase()))
}
