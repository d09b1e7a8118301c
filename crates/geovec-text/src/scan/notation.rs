//! Notation that spans words or depends on its neighbours: colours, pH, and symbols that spell words.

use std::ops::Range;

use crate::tokens::Tokens;
use crate::words::WordRules;
use crate::words::symbols::{horizon_parts, is_element, is_hue, split_number};

use super::sentence_end::{last_word, starts_sentence};

/// The letters of a hue that are safe to join to a number before a space: 7.5 YR.
const SPACED_HUES: [&str; 4] = ["YR", "GY", "Y", "R"];

/// Elements that are as often parts of names: La Plata, Smith & Co.
const NAME_PARTS: [&str; 5] = ["Al", "Co", "La", "Mo", "Pa"];
/// 10YR as typists and scanners have left it.
const MISTYPED_HUES: [&str; 3] = ["l0YR", "lOYR", "1OYR"];

pub(super) fn may_start_with(word: &str, rules: &WordRules) -> bool {
    is_hue(word)
        || is_lower_case_hue(word)
        || [&SPACED_HUES[..], &MISTYPED_HUES, &NAME_PARTS].iter().any(|list| list.contains(&word))
        || is_ph(word)
        || word == "No"
        || rules.is_ambiguous(word)
        || unspaced_hue(word).is_some()
}

/// Writes the terms of the notation that starts with `word`, if any does, and returns its end.
pub(super) fn read(
    text: &str,
    word: Range<usize>,
    rules: &WordRules,
    tokens: &mut Tokens,
) -> Option<usize> {
    let (before, after) = (&text[..word.start], &text[word.end..]);
    let spelling = &text[word.clone()];
    if let Some((colour, rest)) = colour(before, spelling, &text[word.start..]) {
        tokens.push(&colour);
        return Some(text.len() - rest.len());
    }
    if is_ph(spelling)
        && let Some((class, rest)) = ph_class(after)
    {
        tokens.push("pH");
        tokens.push(&class);
        return Some(text.len() - rest.len());
    }
    if spelling == "No"
        && after.strip_prefix('.').is_some_and(|rest| !split_number(skip_space(rest)).0.is_empty())
    {
        return Some(word.end);
    }
    if NAME_PARTS.contains(&spelling) && is_in_name(before, after) {
        rules.term(&spelling.to_ascii_lowercase()).inspect(|term| tokens.push(term));
        return Some(word.end);
    }
    if rules.is_ambiguous(spelling) && is_symbol_here(before, spelling, after) {
        tokens.push(&rules.symbol(spelling)?);
        return Some(word.end);
    }
    None
}

/// Skips the white space of a wrapped line, but no more.
fn skip_space(text: &str) -> &str {
    &text[text.bytes().take(16).take_while(u8::is_ascii_whitespace).count()..]
}

fn is_ph(word: &str) -> bool {
    word.get(..2).is_some_and(|letters| letters.eq_ignore_ascii_case("ph")) && word.len() == 2
}

/// 10yr is a hue only before a value and a chroma, and else ten years.
fn is_lower_case_hue(word: &str) -> bool {
    word.ends_with("yr") && is_hue(&word.to_ascii_uppercase())
}

/// The `7.` that a hue starting with 5 lacks, if it was written as 7,5YR or 7,5 YR.
fn step_before_comma(before: &str) -> Option<&'static str> {
    let before = before.strip_suffix("5 ").unwrap_or(before);
    [("2,", "2."), ("7,", "7.")].into_iter().find_map(|(written, step)| {
        let ends_number = |c: char| c.is_ascii_digit() || c == '/' || c == '.';
        (!before.strip_suffix(written)?.ends_with(ends_number)).then_some(step)
    })
}

/// The hue in 10YR5, which is how 10YR5/3 starts.
fn unspaced_hue(word: &str) -> Option<&str> {
    Some(word.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')).filter(|hue| is_hue(hue))
}

/// `10YR_5/3` or `N_4/0`, or a hue alone, and the text after it. `text` starts with `word`.
fn colour<'a>(before: &str, word: &str, text: &'a str) -> Option<(String, &'a str)> {
    let (mut term, rest) = if let Some(hue) = unspaced_hue(word) {
        (hue.to_owned(), &text[hue.len()..])
    } else if MISTYPED_HUES.contains(&word) {
        ("10YR".to_owned(), &text[word.len()..])
    } else if word == "N" || is_lower_case_hue(word) {
        (word.to_ascii_uppercase(), &text[word.len()..])
    } else if SPACED_HUES.contains(&word) {
        let before = before.strip_suffix(' ')?;
        let digits =
            before.bytes().rev().take(4).take_while(|&b| b.is_ascii_digit() || b == b'.').count();
        let hue = [&before[before.len() - digits..], word].concat();
        (Some(hue).filter(|hue| is_hue(hue))?, &text[word.len()..])
    } else {
        return None;
    };
    if term.starts_with('5') {
        term.insert_str(0, step_before_comma(before).unwrap_or_default());
    }
    let (value, slash) = split_number(skip_space(rest));
    match slash.strip_prefix('/').map(split_number) {
        // N 1/2 is half of a land section; a neutral colour has no chroma.
        Some((chroma, rest))
            if (1..=3).contains(&value.len())
                && chroma.len() <= 3
                && (word != "N" || ["", "0"].contains(&chroma)) =>
        {
            term.extend(["_", value, "/", if chroma.is_empty() { "0" } else { chroma }]);
            Some((term, rest))
        }
        _ => (term.len() > 1
            && !is_lower_case_hue(word)
            && (word.len() > 1 || word == "Y")
            && rest.len() + word.len() == text.len())
        .then_some((term, rest)),
    }
}

/// The half unit that holds the value after "pH", as `pH_6.5`, and the text after the value.
fn ph_class(after: &str) -> Option<(String, &str)> {
    let after = skip_space(after);
    let joint = ["=", ":", "of ", "is ", "was "].iter().find_map(|joint| after.strip_prefix(joint));
    let (number, rest) = split_number(joint.map_or(after, skip_space));
    // A decimal comma, as in pH 6,7, unless it is one of a list: pH 4,7,10.
    let (number, rest) = match rest.as_bytes() {
        [b',', b'0'..=b'9', b',', b'0'..=b'9', ..] => (number.to_owned(), rest),
        [b',', b'0'..=b'9', ..] if !number.contains('.') && !number.is_empty() => {
            let (fraction, rest) = split_number(&rest[1..]);
            (format!("{number}.{fraction}"), rest)
        }
        _ => (number.to_owned(), rest),
    };
    // pH 1:1 names the ratio of soil to water.
    let is_ratio = rest.strip_prefix(':').is_some_and(|rest| !split_number(rest).0.is_empty());
    let value = number.parse::<f32>().ok().filter(|&value| value <= 14.0 && !is_ratio)?;
    let halves = (2.0 * value) as u8;
    Some((format!("pH_{}.{}", halves / 2, halves % 2 * 5), rest))
}

/// Whether a word such as As, By, A or K is an element or a horizon in this place.
fn is_symbol_here(before: &str, word: &str, after: &str) -> bool {
    let next = skip_space(after);
    let depth_follows = next.starts_with('-')
        && !split_number(skip_space(next.trim_start_matches('-'))).0.is_empty();
    if horizon_parts(word).is_some()
        && (depth_follows || after.starts_with("--") || next.starts_with("horizon"))
    {
        return true;
    }
    if word.len() == 1 && follows_quantity(before) {
        return false;
    }
    let previous = before.bytes().rev().take(16).find(|&b| b != b' ');
    // An initial, as in J. W. Powell, unless a sentence clearly starts after it.
    if previous == Some(b'.') && word.len() == 1 && after.starts_with('.') {
        return false;
    }
    if word.len() == 1
        && let Some(rest) = after.strip_prefix('.')
    {
        return word != "I" && (skip_space(rest).is_empty() || starts_sentence(skip_space(rest)));
    }
    let inside_sentence = previous.is_some_and(|b| b.is_ascii_lowercase() || b",/".contains(&b));
    let in_title = starts_with_name(next);
    match word {
        "I" | "At" | "Am" => false,
        "A" => inside_sentence && !in_title,
        _ if word.len() == 1 => true,
        _ => is_element(word) && inside_sentence && !in_title,
    }
}

/// Whether `text` starts with a word of three letters or more that has a capital.
fn starts_with_name(text: &str) -> bool {
    let letters = text.as_bytes().first_chunk::<3>();
    letters.is_some_and(|letters| {
        letters[0].is_ascii_uppercase() && letters.iter().all(u8::is_ascii_alphabetic)
    })
}

fn is_in_name(before: &str, after: &str) -> bool {
    let before = before.strip_suffix([' ', '\n']).unwrap_or(before);
    let follows_name = before.ends_with('&') || starts_with_name(last_word(before));
    after.strip_prefix(' ').is_some_and(starts_with_name)
        || (follows_name && after.starts_with('.'))
}

/// Whether a letter after `before` is a unit or a bearing: 20 degrees C, 300 K, 45° N.
fn follows_quantity(before: &str) -> bool {
    let before = before.strip_suffix(' ').unwrap_or(before);
    let number = before.trim_end_matches(|c: char| c.is_ascii_digit());
    (number.len() < before.len() && !number.ends_with(char::is_alphabetic))
        || ["°", "∘", "degree", "degrees"].iter().any(|unit| before.ends_with(unit))
}
