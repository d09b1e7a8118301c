//! Tells a file's format from its name and its first characters.

use std::path::Path;
use std::str::FromStr;

use crate::ErrorKind;

/// The formats that are written as text. PDF, xlsx and compression always show in the content.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// Plain text: the file is one document.
    Text,
    /// Plain text: each line is a document.
    Lines,
    /// JSON Lines, or a JSON array of records.
    Json,
    /// A delimited table with a header: each row is a document.
    Csv,
    /// Markdown.
    Markdown,
    /// HTML.
    Html,
    /// JATS or Elsevier XML.
    Xml,
}

impl Format {
    /// The names that [`FromStr`] takes.
    pub const NAMES: [&str; 7] = ["text", "lines", "json", "csv", "markdown", "html", "xml"];

    /// The format that the start of a text shows beyond doubt.
    pub(crate) fn of_content(head: &str) -> Self {
        let head = head.trim_start();
        let starts = |prefix: &str| {
            head.get(..prefix.len()).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
        };
        let xml = ["<?xml", "<!doctype", "<article", "<pmc-articleset", "<full-text-retrieval"];
        if crate::json::starts_like_records(head) {
            Self::Json
        } else if starts("<!doctype html") || starts("<html") {
            Self::Html
        } else if xml.into_iter().any(starts) {
            Self::Xml
        } else {
            Self::Text
        }
    }
}

impl FromStr for Format {
    type Err = ErrorKind;

    /// Takes one of [`Format::NAMES`], or a file extension.
    fn from_str(name: &str) -> Result<Self, ErrorKind> {
        Ok(match name {
            "text" | "txt" => Self::Text,
            "lines" => Self::Lines,
            "json" | "jsonl" | "ndjson" => Self::Json,
            "csv" | "tsv" | "tab" => Self::Csv,
            "markdown" | "md" => Self::Markdown,
            "html" | "htm" | "xhtml" => Self::Html,
            "xml" | "nxml" | "jats" => Self::Xml,
            _ => {
                let (option, expected) =
                    ("--input-format", "text, lines, json, csv, markdown, html or xml");
                return Err(ErrorKind::BadOption { option, value: name.to_owned(), expected });
            }
        })
    }
}

/// What a file's name says of it, compression aside.
pub(crate) enum Name {
    Says(Format),
    /// An extension of a kind that is not read.
    Other(String),
    /// The extension of a format that shows in the content.
    Binary,
    /// No extension.
    Silent,
}

impl Name {
    pub(crate) fn of(path: &Path) -> Self {
        let name = path.file_name().unwrap_or_default().to_string_lossy().to_ascii_lowercase();
        let compression = |part: &&str| ["gz", "zst", "zstd", "bz2", "xz"].contains(part);
        let extensions = name.split_once('.').map_or("", |(_, extensions)| extensions);
        let extension = extensions.rsplit('.').find(|part| !compression(part)).unwrap_or("");
        // The ends of `2401.00123` and `news.en-00001-of-00100` are not extensions.
        let is_extension = extension.len() <= 10
            && extension.bytes().all(|byte| byte.is_ascii_alphanumeric())
            && extension.bytes().any(|byte| byte.is_ascii_alphabetic());
        match extension.parse() {
            Ok(format) => Self::Says(format),
            Err(_) if ["pdf", "xlsx", "xlsm", "zip"].contains(&extension) => Self::Binary,
            Err(_) if !is_extension => Self::Silent,
            Err(_) => Self::Other(extension.to_owned()),
        }
    }
}

/// Refuses, by name, the binary files that users are likely to give by mistake.
pub(crate) fn refuse_other_kinds(head: &[u8]) -> Result<(), ErrorKind> {
    let kind = if head.starts_with(geovec_core::MAGIC) {
        "a native geovec file (a model or a matrix), not text"
    } else if head.starts_with(b"\xD0\xCF\x11\xE0") {
        "an old or encrypted Office file; save it as text, PDF, CSV or xlsx"
    } else if head.get(257..263).is_some_and(|magic| magic == b"ustar\0" || magic == b"ustar ")
        && head.contains(&0)
    {
        "a tar archive; unpack it and give the folder"
    } else if head.starts_with(b"{\\rtf") {
        "an RTF file; save it as plain text"
    } else {
        return Ok(());
    };
    Err(ErrorKind::OtherKind(kind))
}
