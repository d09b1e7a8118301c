//! Results to standard output, and messages to standard error.

use std::fmt::Display;
use std::io::{self, Write};

use unicode_width::UnicodeWidthStr;

/// Unlike `eprintln!`, it does not panic when standard error is closed.
pub(crate) fn message(line: impl Display) {
    let text = line.to_string();
    let lines: String = text.lines().map(|line| harmless(line) + "\n").collect();
    let _ = io::stderr().write_all(lines.as_bytes());
}

/// One line of JSON.
pub(crate) fn json(value: &impl serde::Serialize) -> io::Result<()> {
    let mut line = serde_json::to_vec(value)?;
    line.push(b'\n');
    io::stdout().write_all(&line)
}

/// Rows in columns, of which the first `text_columns` are aligned left and the rest right.
pub(crate) fn table<R: AsRef<[String]>>(
    rows: impl IntoIterator<Item = R>,
    text_columns: usize,
) -> io::Result<()> {
    let rows: Vec<Vec<String>> = rows
        .into_iter()
        .map(|row| row.as_ref().iter().map(|cell| harmless(cell)).collect())
        .collect();
    let width = |column| {
        rows.iter().filter_map(|row| row.get(column)).map(|cell: &String| cell.width()).max()
    };
    let widths: Vec<usize> = (0..).map_while(width).collect();
    let mut text = String::new();
    for row in &rows {
        let cells = row.iter().zip(&widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.width());
            if column < text_columns {
                format!("{cell}{padding}")
            } else {
                format!("{padding}{cell}")
            }
        });
        text += cells.collect::<Vec<_>>().join("  ").trim_end_matches(' ');
        text.push('\n');
    }
    io::stdout().write_all(text.as_bytes())
}

/// Words come from anyone's files, and must not be able to steer a terminal.
fn harmless(text: &str) -> String {
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() {
            shown.extend(character.escape_default())
        } else {
            shown.push(character)
        }
    }
    shown
}

/// A count with its thousands grouped.
pub(crate) fn count(count: impl TryInto<u64>) -> String {
    indicatif::HumanCount(count.try_into().unwrap_or(u64::MAX)).to_string()
}
