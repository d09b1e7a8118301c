//! Numbers with either decimal mark, and with or without separators of thousands.

use super::row::Cells;

/// What is known of a table's decimal mark. It matters only for the likes of `1,234` and `1.234`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum DecimalMark {
    /// The user named it.
    Named(char),
    /// Other cells show that it is a point.
    Point,
    /// Other cells show that it is a comma.
    Comma,
    /// Other cells show both, or nothing.
    Unknown,
}

pub(super) enum Reading {
    Number(f64),
    Missing,
    Unclear,
    Other,
}

const MISSING: [&str; 11] = ["", "na", "n/a", "#n/a", "n.a.", "nan", "none", "null", "-", "–", "—"];

impl DecimalMark {
    pub(super) fn choose(named: Option<char>, delimiter: Option<u8>, sample: &[Cells]) -> Self {
        if let Some(mark) = named {
            return Self::Named(mark);
        }
        let shown = |mark: char, other: char| {
            let shows = |cell: &str| {
                cell.contains(mark) && parse(cell, mark).is_some() && parse(cell, other).is_none()
            };
            sample.iter().flat_map(Cells::iter).any(shows)
        };
        match (shown('.', ','), shown(',', '.')) {
            // Where commas are free to be decimal marks, one column's points prove too little.
            (true, false) if delimiter.is_none_or(|delimiter| delimiter == b',') => Self::Point,
            (false, true) => Self::Comma,
            _ => Self::Unknown,
        }
    }

    pub(super) fn read(self, cell: &str) -> Reading {
        let number = match self {
            Self::Named(mark) => parse(cell, mark),
            _ => match (
                parse(cell, '.'),
                cell.contains([',', '.']).then(|| parse(cell, ',')).flatten(),
            ) {
                (Some(point), Some(comma)) => match (self, cell.contains(',')) {
                    (Self::Point, _) | (Self::Unknown, false) => Some(point),
                    (Self::Comma, true) => Some(comma),
                    _ => return Reading::Unclear,
                },
                (point, comma) => point.or(comma),
            },
        };
        match number {
            Some(number) => Reading::Number(number),
            None if MISSING.iter().any(|word| word.eq_ignore_ascii_case(cell)) => Reading::Missing,
            None => Reading::Other,
        }
    }
}

/// The finite number that `cell` is if its decimal mark is `mark`.
pub(super) fn parse(cell: &str, mark: char) -> Option<f64> {
    let finite = |text: &str| text.parse().ok().filter(|number: &f64| number.is_finite());
    if mark == '.'
        && let Some(number) = finite(cell)
    {
        return Some(number);
    }
    let unsigned = cell.strip_prefix(['-', '−', '+']).unwrap_or(cell);
    if !unsigned.starts_with(|c: char| c.is_ascii_digit() || c == mark) {
        return None;
    }
    let (whole, fraction) = match unsigned.split_once(mark) {
        Some((whole, fraction)) => (whole, format!(".{fraction}")),
        None => (unsigned, String::new()),
    };
    let groups: Vec<&str> = whole.split([',', '.', ' ', '\u{a0}', '\u{202f}', '\'', '’']).collect();
    if let [first, others @ ..] = &groups[..]
        && !others.is_empty()
    {
        let is_group = |group: &&str| group.len() == 3 && group.bytes().all(|b| b.is_ascii_digit());
        if !matches!(first.len(), 1..=3) || first.starts_with('0') || !others.iter().all(is_group) {
            return None;
        }
    }
    let sign = if cell.starts_with(['-', '−']) { "-" } else { "" };
    finite(&format!("{sign}{}{fraction}", groups.concat()))
}
