//! Words that a hyphen breaks at the end of a line.

use super::{Editor, count_back, within_span};
use crate::lists::is_english;
use crate::words::symbols::is_formula;

/// Words that, before another, are usually its prefix.
const PREFIXES: [&str; 14] = [
    "anti", "con", "dis", "inter", "macro", "meta", "micro", "over", "para", "per", "pro", "sub",
    "super", "under",
];

pub(super) fn mend(editor: &mut Editor) {
    let text = editor.text;
    for line_end in memchr::memchr_iter(b'\n', text.as_bytes()) {
        let line_break = line_end - count_back(&text[..line_end], |c| c == ' ' || c == '\r');
        let Some(before) = text[..line_break].strip_suffix('-') else { continue };
        let head = &before[before.len() - count_back(before, char::is_alphabetic)..];
        let line = within_span(&text[line_end + 1..]);
        let after = line.trim_start_matches([' ', '\t', '\x0C']);
        let tail = &after[..after.find(|c: char| !c.is_alphabetic()).unwrap_or(after.len())];
        // In "fine-" / "to medium-grained" the hyphen is left hanging on purpose.
        if head.is_empty()
            || tail.is_empty()
            || (["and", "or", "to"].contains(&tail)
                && !is_english(&[head, tail].concat().to_lowercase()))
        {
            continue;
        }
        let hyphen = if keeps_hyphen(head, tail) { "-" } else { "" };
        editor.replace(before.len()..line_end + 1 + line.len() - after.len(), hyphen);
    }
}

/// Whether the hyphen belongs to the term (fine-grained) and not to the typesetter (sedi-mentary).
fn keeps_hyphen(head: &str, tail: &str) -> bool {
    let changes_case = tail.starts_with(char::is_uppercase) != head.ends_with(char::is_uppercase);
    if changes_case || head.len() == 1 {
        return true;
    }
    let (lower_head, lower_tail) = (head.to_lowercase(), tail.to_lowercase());
    let is_word = |part: &str, shortest| part.len() >= shortest && is_english(part);
    // A head that WordNet lacks is a word too if it is long and a long word follows: talcose-gneiss.
    let stands_alone =
        is_word(&lower_head, 3) || is_formula(head) || (head.len() > 6 && tail.len() > 5);
    stands_alone
        && !PREFIXES.contains(&lower_head.as_str())
        && is_word(&lower_tail, 4)
        && !is_english(&(lower_head + &lower_tail))
}
