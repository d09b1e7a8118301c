//! The pipelines as their users see them.

mod domain;
mod paper;
mod phrases;
mod settings;

use geovec_text::Pipeline;

/// Checks each text against its tokens, with `|` between sentences, and reports every mismatch.
#[track_caller]
fn assert_tokens(pipeline: &Pipeline, cases: &[(&str, &str)]) {
    let mismatches: Vec<String> = (cases.iter())
        .map(|(text, expected)| {
            (text, expected, pipeline.tokenize(text).trim_end_matches('\n').replace('\n', " | "))
        })
        .filter(|(_, expected, found)| found != *expected)
        .map(|(text, expected, found)| {
            format!("{text:?}\n  expected {expected}\n     found {found}")
        })
        .collect();
    assert!(mismatches.is_empty(), "{}", mismatches.join("\n"));
}
