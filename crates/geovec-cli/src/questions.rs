//! Questions from the command line or, one a line, from standard input.

use std::io::{self, BufRead, BufReader};

use anyhow::{Result, bail};
use serde::Serialize;
use serde_json::json;

use crate::print;

const LONGEST_LINE: u64 = 1 << 20;

/// An answer that can be shown as a table.
pub(crate) trait Tabular: Serialize {
    fn print_table(&self) -> io::Result<()>;
}

/// Answers `given`, or if it is empty or `-`, each line of standard input.
///
/// `answer` takes a batch of questions of `N` terms. From standard input a batch is the lines that
/// have arrived, so a file is answered fast and a person or a coprocess at once.
pub(crate) fn ask<const N: usize, A: Tabular>(
    given: &[String],
    as_json: bool,
    answer: impl Fn(&[[&str; N]]) -> Result<Vec<geovec::query::Result<A>>>,
) -> Result<()> {
    if !reads_stdin(given) {
        let terms: Vec<&str> = given.iter().map(String::as_str).collect();
        for found in answer(&[expect_terms(terms).map_err(anyhow::Error::msg)?])? {
            if as_json { print::json(&found?)? } else { found?.print_table()? }
        }
        return Ok(());
    }

    let mut input = BufReader::with_capacity(1 << 16, io::stdin().lock());
    let (mut lines_read, mut failures) = (0, 0);
    loop {
        let lines = arrived_lines(&mut input, &mut lines_read)?;
        if lines.is_empty() {
            break;
        }
        let questions: Vec<_> =
            lines.iter().map(|(_, line)| expect_terms(split::<N>(line))).collect();
        let well_formed: Vec<_> = questions.iter().flatten().copied().collect();
        let mut answers =
            answer(&well_formed)?.into_iter().map(|found| found.map_err(|error| error.to_string()));
        for ((number, line), question) in lines.iter().zip(questions) {
            let found = question.and_then(|_| answers.next().expect("each question has an answer"));
            failures += u64::from(found.is_err());
            match (found, as_json) {
                (Ok(found), true) => print::json(&json!({ "query": line, "answer": found }))?,
                (Err(error), true) => print::json(&json!({ "query": line, "error": error }))?,
                (Ok(found), false) => {
                    print::table([[format!("> {}", line.replace('\t', " "))]], 1)?;
                    found.print_table()?;
                }
                (Err(error), false) => print::message(format_args!("line {number}: {error}")),
            }
        }
    }
    if failures > 0 {
        bail!("{failures} of the questions had no answer");
    }
    Ok(())
}

pub(crate) fn reads_stdin(given: &[String]) -> bool {
    given.is_empty() || given == ["-"]
}

/// Waits for one line that is not empty, and takes with it all others that are already here.
fn arrived_lines(
    input: &mut BufReader<impl io::Read>,
    read: &mut u64,
) -> Result<Vec<(u64, String)>> {
    let mut lines = Vec::new();
    while lines.is_empty() || input.buffer().contains(&b'\n') {
        let mut bytes = Vec::new();
        match io::Read::take(&mut *input, LONGEST_LINE).read_until(b'\n', &mut bytes)? as u64 {
            0 => break,
            LONGEST_LINE => {
                bail!("line {} of standard input is past the limit of 1 MiB", *read + 1)
            }
            _ => *read += 1,
        }
        anyhow::ensure!(
            !bytes.starts_with(b"\xff\xfe"),
            "standard input is UTF-16; questions must be UTF-8"
        );
        // A line that is not UTF-8 gets its own error, as an unknown word.
        let line = String::from_utf8_lossy(&bytes);
        let line = line.trim_start_matches('\u{feff}').trim_ascii();
        if !line.is_empty() {
            lines.push((*read, line.to_owned()));
        }
    }
    Ok(lines)
}

/// Tabs part terms that hold spaces; without them, spaces do.
fn split<const N: usize>(line: &str) -> Vec<&str> {
    match N {
        1 => vec![line],
        _ if line.contains('\t') => {
            line.split('\t').map(str::trim_ascii).filter(|term| !term.is_empty()).collect()
        }
        _ => line.split_ascii_whitespace().collect(),
    }
}

fn expect_terms<const N: usize>(terms: Vec<&str>) -> Result<[&str; N], String> {
    terms.try_into().map_err(|terms: Vec<_>| format!("expected {N} words, not {}", terms.len()))
}
