//! Citations: (Jenny, 1941), Bowen et al. (1928), [12], and references such as (Fig. 3).

use super::{Editor, count_back, has_empty_line, within_span};

/// Lower-case words that occur among authors' names.
const NAME_WORDS: [&str; 24] = [
    "after", "al", "also", "and", "cf", "da", "de", "del", "den", "der", "du", "eg", "et", "from",
    "ie", "in", "la", "le", "modified", "others", "see", "therein", "van", "von",
];
/// Words that point into a work.
const LOCATORS: [&str; 20] = [
    "ch", "chap", "chapter", "eq", "eqs", "equation", "fig", "figs", "figure", "figures", "no",
    "p", "pl", "plate", "pp", "sect", "section", "table", "tables", "vol",
];
/// Units that could pass for names or initials, and show that a number is no year of publication.
const UNITS: [&str; 15] =
    ["AD", "BC", "BCE", "BP", "C", "CE", "Ga", "GPa", "Gyr", "K", "m", "Ma", "MPa", "Mya", "Myr"];
const EDITORS_NOTES: [&str; 4] = ["edit", "citation needed", "clarification needed", "sic"];

pub(super) fn remove(editor: &mut Editor) {
    let text = editor.text;
    let mut authors =
        (text.contains("et al").then(|| memchr::memmem::find_iter(text.as_bytes(), "et al")))
            .into_iter()
            .flatten()
            .peekable();
    for open in memchr::memchr2_iter(b'(', b'[', text.as_bytes()) {
        while let Some(at) = authors.next_if(|&at| at < open) {
            remove_authors(editor, at);
        }
        remove_in_brackets(editor, open);
    }
    authors.for_each(|at| remove_authors(editor, at));
}

/// Removes "et al." and the name before it, and the full stop unless a sentence follows.
fn remove_authors(editor: &mut Editor, at: usize) {
    let (before, after) = (&editor.text[..at], &editor.text[at + "et al".len()..]);
    let spaces = count_back(before, |c| c.is_ascii_whitespace());
    if spaces == 0 || after.starts_with(char::is_alphanumeric) {
        return;
    }
    let name =
        at - spaces - count_back(&before[..at - spaces], |c| c.is_alphabetic() || "-'".contains(c));
    let start = if before[name..].starts_with(char::is_uppercase) { name } else { at };
    let stop = after
        .strip_prefix('.')
        .is_some_and(|rest| !within_span(rest).trim_start().starts_with(char::is_uppercase));
    editor.replace(start..at + "et al".len() + usize::from(stop), " ");
}

fn remove_in_brackets(editor: &mut Editor, open: usize) {
    let rest = within_span(&editor.text[open + 1..]);
    let square = editor.text.as_bytes()[open] == b'[';
    let (opener, closer) = if square { (b'[', b']') } else { (b'(', b')') };
    let Some(len) = memchr::memchr2(opener, closer, rest.as_bytes())
        .filter(|&len| rest.as_bytes()[len] == closer)
    else {
        return;
    };
    let inside = &rest[..len];
    let is_numbered = || inside.bytes().all(|b| b.is_ascii_digit() || b",- ".contains(&b));
    if square && (is_numbered() || EDITORS_NOTES.contains(&inside)) {
        return editor.replace(open..open + len + 2, " ");
    }
    // Each part stands alone, so that (a shield volcano; Bowen, 1928) keeps its volcano.
    let mut start = open + 1;
    for part in inside.split(';') {
        if is_citation(part) && !has_empty_line(part) {
            editor.replace(start..start + part.len(), "");
        }
        start += part.len() + 1;
    }
}

/// Names and then a year, or a locator and its number, with nothing after but more of the same.
fn is_citation(part: &str) -> bool {
    let mut cited = false;
    let mut words = part
        .split(|c: char| !c.is_alphanumeric() && c != '\'')
        .filter(|word| !word.is_empty())
        .peekable();
    while let Some(word) = words.next() {
        let is_locator = || LOCATORS.iter().any(|locator| locator.eq_ignore_ascii_case(word));
        let is_name = word.starts_with(char::is_uppercase)
            || word.contains('\'')
            || NAME_WORDS.contains(&word);
        if word.starts_with(|c: char| c.is_ascii_digit()) {
            cited |= is_year(word);
            if !cited {
                return false;
            }
        } else if words.peek().is_some_and(|next| next.contains(|c: char| c.is_ascii_digit()))
            && is_locator()
        {
            cited = true;
        } else if cited && UNITS.contains(&word) {
            // (Paleoproterozoic, 1850 Ma) is an age.
            return false;
        } else if !is_name && word.len() > 1 {
            return false;
        }
    }
    cited
}

fn is_year(word: &str) -> bool {
    let digits = word.strip_suffix(|c: char| c.is_ascii_lowercase() && c != 'm').unwrap_or(word);
    digits.len() == 4 && digits.parse().is_ok_and(|year: u16| (1600..2100).contains(&year))
}
