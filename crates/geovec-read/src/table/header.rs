//! Tells the header and the data from titles, units and totals.

use super::number;
use super::row::Cells;
use crate::fields::same_name;

/// How far down the header may be.
pub(super) const CANDIDATES: usize = 50;

/// How many rows above the header may be as full as it is, as are `Project,Namoi` and `id,text`.
const FULL_TITLES: usize = 5;

/// The place of the header among the first `rows`; none only if there are no rows.
pub(super) fn find(rows: &[Cells], expected: &[&str]) -> Option<usize> {
    let filled: Vec<usize> =
        rows.iter().map(|row| row.iter().filter(|cell| !cell.is_empty()).count()).collect();
    let candidates = 0..rows.len().min(CANDIDATES);

    // Below several rows as full as its own, a cell that is an expected name is only data.
    let could_be_header = |&place: &usize| {
        filled[..place].iter().filter(|&&above| above >= filled[place]).count() <= FULL_TITLES
    };
    let named = |&place: &usize| matches(&rows[place], expected);
    let best = candidates.clone().filter(could_be_header).rev().max_by_key(named)?;
    let usual_filled = median(filled.clone());
    let usual_width = median(rows.iter().map(Cells::len).collect());
    let is_full = |&place: &usize| 2 * filled[place] > usual_filled;
    let has_names = |&place: &usize| {
        rows[place].len() >= usual_width
            && rows[place].iter().all(|cell| number::parse(cell, '.').is_none())
    };
    let mut full = candidates.filter(is_full);
    (named(&best) > 0)
        .then_some(best)
        .or_else(|| full.clone().take(FULL_TITLES).find(has_names))
        .or_else(|| full.next())
        .or(Some(0))
}

/// How many of the `expected` names `row` has.
pub(super) fn matches(row: &Cells, expected: &[&str]) -> usize {
    expected.iter().filter(|name| row.iter().any(|cell| same_name(cell, name))).count()
}

/// Whether the first of the `rows` below the header gives units: all that it holds is short words,
/// above columns of numbers.
pub(super) fn starts_with_units(rows: &[Cells]) -> bool {
    let Some((first, others)) = rows.split_first() else { return false };
    let is_unit = |(column, cell): (usize, &str)| {
        let below = || others.iter().map(|row| row.get(column)).filter(|cell| !cell.is_empty());
        cell.len() <= 16
            && !cell.starts_with(|c: char| c.is_ascii_digit())
            && !is_number(cell)
            && 2 * below().filter(|cell| is_number(cell)).count() > below().count()
    };
    first.len() > 1 && first.iter().enumerate().filter(|(_, cell)| !cell.is_empty()).all(is_unit)
}

/// Whether a last `row` is a word for the total and then numbers. In a full row the word is data.
pub(super) fn is_totals(row: &Cells, columns: usize) -> bool {
    let filled = || row.iter().filter(|cell| !cell.is_empty());
    let is_word = |cell: &str| {
        let cell = cell.trim_end_matches(':');
        ["total", "totals", "sum", "grand total"].iter().any(|word| word.eq_ignore_ascii_case(cell))
    };
    filled().next().is_some_and(is_word)
        && (2..columns).contains(&filled().count())
        && filled().skip(1).all(is_number)
}

fn is_number(cell: &str) -> bool {
    ['.', ','].into_iter().any(|mark| number::parse(cell, mark).is_some())
}

fn median(mut counts: Vec<usize>) -> usize {
    counts.sort_unstable();
    counts.get(counts.len() / 2).copied().unwrap_or(0)
}
