//! One line of a text file. Only spaces and tabs part its fields: U+00A0 and U+0085 occur in words.

use std::ops::Range;

use crate::Fault;
use crate::error::excerpt;

fn is_gap(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

/// The line without its ending and any gap before that.
pub(super) fn trimmed(line: &[u8]) -> &[u8] {
    let last = line.iter().rposition(|&byte| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
    &line[..last.map_or(0, |last| last + 1)]
}

fn fields(line: &[u8]) -> impl Iterator<Item = Range<usize>> {
    let mut start = 0;
    let spans = line.split(|&byte| is_gap(byte)).map(move |field| {
        let span = start..start + field.len();
        start = span.end + 1;
        span
    });
    spans.filter(|span| !span.is_empty())
}

/// The counts of rows and dimensions, if the line is a word2vec header.
pub(super) fn header(line: &[u8]) -> Option<[u64; 2]> {
    let counts = fields(trimmed(line)).map(|span| str::from_utf8(&line[span]).ok()?.parse().ok());
    counts.take(3).collect::<Option<Vec<u64>>>()?.try_into().ok()
}

/// Whether the field was meant as a number, even with a decimal comma or a comma after it.
fn is_numeric(field: &[u8]) -> bool {
    let field = field.strip_suffix(b",").or(field.strip_suffix(b";")).unwrap_or(field);
    let pointed: Vec<u8> = field.iter().map(|&c| if c == b',' { b'.' } else { c }).collect();
    fast_float2::parse::<f32, _>(pointed).is_ok()
}

/// How many fields the word takes: the first, and any others before a number; or, where tabs
/// alone part the numbers, all before the first tab.
fn word_fields(line: &[u8]) -> usize {
    if let Some(tab) = memchr::memchr(b'\t', line).filter(|&tab| tab > 0)
        && line[tab + 1..].contains(&b'\t')
        && !line[tab..].contains(&b' ')
    {
        return fields(&line[..tab]).count().max(1);
    }
    1 + fields(line).skip(1).take_while(|span| !is_numeric(&line[span.clone()])).count()
}

/// How many numbers follow the word.
pub(super) fn dimension(line: &[u8]) -> Result<usize, Fault> {
    let line = trimmed(line);
    match fields(line).skip(word_fields(line)).count() {
        0 => Err(Fault::NoNumbers(excerpt(line))),
        dim => Ok(dim),
    }
}

/// Fills `vector` from a trimmed line, and says where its word is.
#[inline]
pub(super) fn parse(line: &[u8], vector: &mut [f32]) -> Result<Range<usize>, Fault> {
    parse_tidy(line, vector).map_or_else(|| parse_untidy(line, vector), Ok)
}

/// A word with no space in it, then one gap before each number: nearly every line.
#[inline]
fn parse_tidy(line: &[u8], vector: &mut [f32]) -> Option<Range<usize>> {
    let word = 0..line.iter().position(|&byte| is_gap(byte))?;
    let mut rest = &line[word.end..];
    for value in vector {
        let (_, digits) = rest.split_first().filter(|&(&gap, _)| is_gap(gap))?;
        let (number, length) = fast_float2::parse_partial::<f32, _>(digits).ok()?;
        *value = Some(number).filter(|number| number.is_finite())?;
        rest = &digits[length..];
    }
    rest.is_empty().then_some(word)
}

#[cold]
fn parse_untidy(line: &[u8], vector: &mut [f32]) -> Result<Range<usize>, Fault> {
    let (count, dim) = (fields(line).count(), vector.len());
    // A word may hold spaces, but no number: that would more likely be one number too many.
    let taken = word_fields(line).min(count.saturating_sub(dim).max(1)).min(count);
    let word = fields(line).take(taken).reduce(|word, next| word.start..next.end).unwrap_or(0..0);
    for (index, span) in fields(line).enumerate().skip(taken) {
        let text = &line[span];
        let number = fast_float2::parse::<f32, _>(text).ok().filter(|number| number.is_finite());
        let number =
            number.ok_or_else(|| Fault::Number { field: index + 1, text: excerpt(text) })?;
        if let Some(value) = vector.get_mut(index - taken) {
            *value = number;
        }
    }
    if count - taken != dim {
        let word = excerpt(&line[word]);
        return Err(Fault::Width { word, found: count - taken, expected: dim });
    }
    Ok(word)
}
