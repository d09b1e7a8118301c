//! The stages that edit raw text before it is split into words.
//!
//! Each searches for the few bytes that concern it, and text that needs no edit is not copied.

mod broken_words;
mod characters;
mod citations;
mod links;
mod tex;

use std::borrow::Cow;
use std::ops::Range;

use crate::Settings;

/// The longest formula, citation or link. It bounds how far a stage looks.
const MAX_SPAN: usize = 600;

type Stage = fn(&mut Editor);

/// The mended text, and where the ends of `keep` have moved to in it.
pub(crate) fn mend<'a>(
    text: &'a str,
    keep: Range<usize>,
    settings: &Settings,
) -> (Cow<'a, str>, Range<usize>) {
    let stages: [(bool, Stage); 5] = [
        (settings.remove_tex, tex::remove),
        (settings.mend_characters, characters::mend),
        (settings.mend_broken_words, broken_words::mend),
        (settings.remove_links, links::remove),
        (settings.remove_citations, citations::remove),
    ];
    let enabled = stages.into_iter().filter(|&(enabled, _)| enabled);
    enabled.fold((text.into(), keep), |(text, keep), (_, stage)| apply(stage, text, keep))
}

/// `text` with its characters mended, so that the user's lists match mended text.
pub(crate) fn normalized(text: &str) -> Cow<'_, str> {
    apply(characters::mend, text.into(), 0..0).0
}

fn apply(stage: Stage, text: Cow<'_, str>, keep: Range<usize>) -> (Cow<'_, str>, Range<usize>) {
    let marks = [keep.start, keep.end];
    let mut editor =
        Editor { text: &text, done: 0, edited: String::new(), marks, moved_marks: marks };
    stage(&mut editor);
    let Editor { done, mut edited, moved_marks: [start, end], .. } = editor;
    if done == 0 {
        return (text, keep);
    }
    edited.push_str(&text[done..]);
    (edited.into(), start..end)
}

/// Replaces parts of a text from left to right.
struct Editor<'a> {
    text: &'a str,
    /// The end of the last replaced part.
    done: usize,
    edited: String,
    marks: [usize; 2],
    moved_marks: [usize; 2],
}

impl Editor<'_> {
    /// Replaces a part that is not empty, or as much of it as lies after the last one.
    fn replace(&mut self, part: Range<usize>, replacement: &str) {
        if part.end <= self.done {
            return;
        }
        if self.done == 0 {
            self.edited.reserve(self.text.len());
        }
        let start = part.start.max(self.done);
        self.edited.push_str(&self.text[self.done..start]);
        self.edited.push_str(replacement);
        self.done = part.end;
        for (mark, moved) in self.marks.into_iter().zip(&mut self.moved_marks) {
            if mark > start {
                *moved = self.edited.len() + mark.saturating_sub(part.end);
            }
        }
    }
}

/// The start of `text`, as far as a stage may look.
fn within_span(text: &str) -> &str {
    &text[..text.floor_char_boundary(MAX_SPAN)]
}

/// The number of bytes at the end of `text` that are `counted`, up to a long word's length.
fn count_back(text: &str, counted: impl Fn(char) -> bool) -> usize {
    text.chars().rev().take(64).take_while(|&c| counted(c)).map(char::len_utf8).sum()
}

fn has_empty_line(text: &str) -> bool {
    memchr::memchr_iter(b'\n', text.as_bytes())
        .any(|at| text[at + 1..].trim_start_matches([' ', '\r']).starts_with('\n'))
}
