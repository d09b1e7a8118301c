use std::path::Path;
use std::sync::Arc;

use crate::fields::same_name;

/// One file of prose, or one record of JSON or of a table.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Document {
    /// The id field of a record, or else `path:number` with records numbered from 1; the path of
    /// a file of prose.
    pub id: String,
    /// The text. It may be empty, so that results stay aligned with the input.
    pub text: String,
    /// The names and values of the fields other than the text, in the file's order. Null and empty
    /// values are left out; a JSON array keeps its JSON form.
    pub fields: Vec<(String, String)>,
    /// The file that it came from.
    pub path: Arc<Path>,
    /// The line on which it starts, from 1.
    pub line: u64,
}

impl Document {
    /// The value of the field `name`, spelled exactly so or else in another case or spacing.
    pub fn field(&self, name: &str) -> Option<&str> {
        let exact = self.fields.iter().find(|(field, _)| field == name);
        let found = exact.or_else(|| self.fields.iter().find(|(field, _)| same_name(field, name)));
        found.map(|(_, value)| value.as_str())
    }

    /// A document with no id yet, which the reader gives it if the caller wants one.
    pub(crate) fn new(path: &Arc<Path>, line: u64, text: String) -> Self {
        Self { id: String::new(), text, fields: Vec::new(), path: path.clone(), line }
    }

    /// Roughly the memory that it holds.
    pub(crate) fn weight(&self) -> usize {
        let fields = self.fields.iter().map(|(name, value)| name.len() + value.len() + 48);
        size_of::<Self>() + self.text.len() + fields.sum::<usize>()
    }
}
