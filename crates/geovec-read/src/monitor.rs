use std::collections::BTreeMap;
use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Error;

/// Tells how far a [`Reader`](crate::Reader)'s latest pass has come, from any thread.
#[derive(Debug, Clone, Default)]
pub struct Monitor(Arc<State>);

#[derive(Debug, Default)]
struct State {
    total_bytes: Option<u64>,
    bytes: AtomicU64,
    report: Mutex<Report>,
}

impl Monitor {
    pub(crate) fn new(total_bytes: Option<u64>) -> Self {
        Self(Arc::new(State { total_bytes, ..State::default() }))
    }

    /// The bytes consumed so far, as they lie on disk, before decompression.
    pub fn bytes_read(&self) -> u64 {
        self.0.bytes.load(Relaxed)
    }

    /// What [`bytes_read`](Self::bytes_read) will reach; unknown if an input is a pipe.
    pub fn total_bytes(&self) -> Option<u64> {
        self.0.total_bytes
    }

    /// What has been read and left out so far.
    pub fn report(&self) -> Report {
        self.edit().clone()
    }

    pub(crate) fn advance(&self, bytes: u64) {
        self.0.bytes.fetch_add(bytes, Relaxed);
    }

    pub(crate) fn edit(&self) -> MutexGuard<'_, Report> {
        self.0.report.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(crate) fn restart(&self) {
        self.0.bytes.store(0, Relaxed);
        *self.edit() = Report::default();
    }
}

/// What was read, and all that was not. It displays as [`notes`](Self::notes), one a line.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct Report {
    /// The documents read.
    pub documents: u64,
    /// How many of them have no text.
    pub empty_documents: u64,
    /// Why each bad file was skipped. The start of a long one may have been read.
    pub skipped_files: Vec<Arc<Error>>,
    /// The number of bad records skipped.
    pub skipped_records: u64,
    /// Why the first hundred of them were.
    pub first_skipped_records: Vec<Arc<Error>>,
    /// How many files of other kinds lay in folders and archives, by kind: `.png`, `hidden` ...
    pub other_files: BTreeMap<String, u64>,
    /// How many files were in each encoding that had to be guessed.
    pub guessed_encodings: BTreeMap<&'static str, u64>,
    /// How many faulty byte sequences became U+FFFD under a named encoding.
    pub replaced_characters: u64,
    /// How many rows of tables were titles, units, totals, or the header again.
    pub title_rows: u64,
    /// How many sheets with data were not read, being hidden or without the wanted columns.
    pub other_sheets: u64,
}

impl Report {
    /// A line for each thing that the user should be told; none if all was plain.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let mut note = |count: u64, what: &str, details: String| {
            if count > 0 {
                notes.push(format!("{what}: {count}{details}"));
            }
        };
        let files = self.skipped_files.len() as u64;
        note(files, "bad files skipped", causes(&self.skipped_files, files));
        let records = self.skipped_records;
        note(records, "bad records skipped", causes(&self.first_skipped_records, records));
        let (others, guessed) = (&self.other_files, &self.guessed_encodings);
        note(others.values().sum(), "files of other kinds, not read", shares(others));
        note(guessed.values().sum(), "files with a guessed --encoding", shares(guessed));
        note(self.replaced_characters, "undecodable characters replaced", String::new());
        note(self.title_rows, "rows of titles, units or totals passed over", String::new());
        note(
            self.other_sheets,
            "sheets hidden or without the wanted columns, not read",
            String::new(),
        );
        note(self.empty_documents, "documents without text", String::new());
        notes
    }

    pub(crate) fn skip_record(&mut self, error: Error) {
        self.skipped_records += 1;
        if self.first_skipped_records.len() < 100 {
            self.first_skipped_records.push(Arc::new(error));
        }
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.notes().join("\n"))
    }
}

fn causes(errors: &[Arc<Error>], count: u64) -> String {
    let mut lines: String = errors.iter().map(|error| format!("\n  {error}")).collect();
    if count > errors.len() as u64 {
        lines += &format!("\n  and {} more", count - errors.len() as u64);
    }
    lines
}

fn shares(counts: &BTreeMap<impl fmt::Display, u64>) -> String {
    let shares: Vec<_> = counts.iter().map(|(kind, count)| format!("{count} {kind}")).collect();
    format!(" ({})", shares.join(", "))
}
