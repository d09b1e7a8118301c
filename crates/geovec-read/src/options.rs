use std::path::Path;

use encoding_rs::Encoding;

use crate::{Error, ErrorKind, Format};

/// How to read. Whatever is left unset is found from the file.
///
/// Names of fields match in any case, and with spaces, hyphens or underscores between their words.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct ReadOptions {
    /// `--text-field`: the fields or columns that hold a record's text, joined by blank lines.
    /// `a.b` names a field inside a JSON object.
    pub text_fields: Vec<String>,
    /// `--id-field`: the field or column that holds a record's id.
    pub id_field: Option<String>,
    /// `--encoding`: a WHATWG label such as `windows-1252`. A byte-order mark overrides it. When it
    /// is set, bytes that do not fit become U+FFFD, and the report counts them.
    pub encoding: Option<String>,
    /// `--input-format`: the format of every file, whatever its name.
    pub format: Option<Format>,
    /// `--delimiter`: the ASCII character between the cells of a table.
    pub delimiter: Option<char>,
    /// `--decimal`: the decimal mark in a table, `.` or `,`.
    pub decimal: Option<char>,
    /// `--sheet`: the name of a workbook's sheet, or its number from 1.
    pub sheet: Option<String>,
    /// `--skip-bad`: list unreadable files and records in the report, and go on.
    pub skip_bad: bool,
}

impl ReadOptions {
    /// Checks the options before `path` is read with them.
    pub(crate) fn check(&self, path: &Path) -> Result<(), Error> {
        let bad = |option, value: String, expected| {
            Err(ErrorKind::BadOption { option, value, expected }.in_file(path))
        };
        if let (Some(label), None) = (&self.encoding, self.named_encoding()) {
            return bad("--encoding", label.clone(), "a name such as utf-8 or windows-1252");
        }
        if let Some(mark) = self.delimiter.filter(|c| !c.is_ascii() || "\"\r\n".contains(*c)) {
            return bad("--delimiter", mark.into(), "one ASCII character, not a quote or line end");
        }
        if let Some(mark) = self.decimal.filter(|c| !".,".contains(*c)) {
            return bad("--decimal", mark.into(), "a point or a comma");
        }
        Ok(())
    }

    pub(crate) fn named_encoding(&self) -> Option<&'static Encoding> {
        Encoding::for_label_no_replacement(self.encoding.as_ref()?.as_bytes())
    }
}
