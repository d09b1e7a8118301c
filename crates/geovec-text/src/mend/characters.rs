//! One spelling for what Unicode can spell in many ways.

use unicode_normalization::{IsNormalized, UnicodeNormalization, is_nfkc_quick};

use super::{Editor, count_back};

const SUPERSCRIPT_DIGITS: [char; 10] = ['⁰', '¹', '²', '³', '⁴', '⁵', '⁶', '⁷', '⁸', '⁹'];
/// The most accents that are combined with one letter.
const MAX_ACCENTS: usize = 16;

pub(super) fn mend(editor: &mut Editor) {
    let text = editor.text;
    let (mut at, mut mended) = (0, String::new());
    while let Some(first) = next_non_ascii(text.as_bytes(), at) {
        // A run is one character and the accents that combine with it.
        let mut start = first;
        let first_end = text.ceil_char_boundary(first + 1);
        let combines = |c: char| {
            !c.is_ascii() && unicode_normalization::char::canonical_combining_class(c) != 0
                || ('\u{1160}'..='\u{11FF}').contains(&c)
        };
        if text[first..].starts_with(combines) && first > at {
            start -= 1;
        }
        let accents = text[first_end..].chars().take(MAX_ACCENTS).take_while(|&c| combines(c));
        at = first_end + accents.map(char::len_utf8).sum::<usize>();

        let run = &text[start..at];
        mended.clear();
        match run.chars().next().and_then(|c| plain(c, &text[..start], &text[at..])) {
            Some(plain) => mended.push_str(plain),
            None if is_nfkc_quick(run.chars()) == IsNormalized::Yes => continue,
            None => mended.extend(run.nfkc()),
        }
        if mended != run {
            editor.replace(start..at, &mended);
        }
    }
}

fn next_non_ascii(bytes: &[u8], from: usize) -> Option<usize> {
    let clean = 64 * bytes[from..].chunks(64).position(|block| !block.is_ascii())?;
    bytes[from + clean..].iter().position(|b| !b.is_ascii()).map(|at| from + clean + at)
}

/// The characters for which compatibility normalisation does too little or the wrong thing.
fn plain(c: char, before: &str, after: &str) -> Option<&'static str> {
    Some(match c {
        '\u{AD}' if after.starts_with(['\n', '\r']) => "-",
        '\u{AD}' | '\u{200B}' | '\u{200C}' | '\u{200D}' | '\u{2060}' | '\u{FEFF}' => "",
        '‐' | '‑' | '‒' | '–' | '−' | '⁻' | '₋' => "-",
        '—' | '―' => "--",
        '‘' | '’' | '′' | 'ʼ' => "'",
        '“' | '”' | '„' | '«' | '»' => "\"",
        '。' | '।' | '！' | '？' => ". ",
        '\u{85}' | '\u{2028}' => "\n",
        '\u{2029}' => "\n\n",
        '™' | '℠' | '№' | 'º' | 'ª' | '´' | '¨' | '¯' | '¸' | '¼' | '½' | '¾' => " ",
        '∆' => "Δ",
        // Old books spell Palæozoic; in Danish and French the letters are their own.
        'æ' if is_old_english(before, "ae", after) => "ae",
        'œ' if is_old_english(before, "oe", after) => "oe",
        _ if SUPERSCRIPT_DIGITS.contains(&c) && is_footnote(before) => " ",
        _ => return None,
    })
}

fn is_old_english(before: &str, letters: &str, after: &str) -> bool {
    let head = &before[before.len() - count_back(before, char::is_alphabetic)..];
    let tail: String = after.chars().take(40).take_while(|c| c.is_alphabetic()).collect();
    let word = [head, letters, &tail].concat().to_lowercase();
    (tail.is_empty() && head.len() > 2)
        || crate::lists::is_english(&word)
        || word.starts_with("palae")
}

/// A raised number after a word or its punctuation, unlike those of km² and ¹⁴C.
fn is_footnote(before: &str) -> bool {
    let before = &before[..before.len() - count_back(before, |c| SUPERSCRIPT_DIGITS.contains(&c))];
    before.ends_with(['.', ',', ';']) || count_back(before, |c| c.is_ascii_lowercase()) > 3
}
