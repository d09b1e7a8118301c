use std::io::Read;
use std::path::Path;

use geovec_core::{OutputFile, Vocabulary};

use super::{Error, Result, malformed, open};

/// Reads a `vocab.txt`: a word and its count on each line. The order is kept, since it gives the
/// ids.
pub fn read_vocabulary(path: impl AsRef<Path>) -> Result<Vocabulary> {
    let path = path.as_ref();
    let mut bytes = Vec::new();
    open(path)?.read_to_end(&mut bytes).map_err(geovec_core::Error::reading(path))?;
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&bytes).trim_ascii_end();
    if bytes.is_empty() {
        return Err(malformed(path, "it has no words"));
    }

    let mut vocabulary = Vocabulary::default();
    for (number, line) in (1u64..).zip(bytes.split(|&byte| byte == b'\n')) {
        let at_line =
            |fault: &dyn std::fmt::Display| malformed(path, format!("line {number}: {fault}"));
        let line = str::from_utf8(line).map_err(|_| at_line(&"it is not UTF-8"))?;
        let mut fields = line.split([' ', '\t', '\r']).filter(|field| !field.is_empty());
        // An empty line is refused too: Stanford's programs disagree on whether it has an id.
        let (Some(word), Some(Ok(count)), None) =
            (fields.next(), fields.next().map(str::parse), fields.next())
        else {
            let start: String = line.chars().take(60).collect();
            return Err(at_line(&format_args!(
                "expected a word, a space and a whole number, not {start:?}"
            )));
        };
        vocabulary.push(word, count).map_err(|error| at_line(&error))?;
    }
    Ok(vocabulary)
}

/// Writes a `vocab.txt`, and commits it.
pub fn write_vocabulary(vocabulary: &Vocabulary, mut output: OutputFile) -> Result<()> {
    for (word, count) in vocabulary.words().zip(vocabulary.counts()) {
        if word.is_empty() || word.contains([' ', '\t', '\r', '\n']) {
            return Err(Error::UnwritableWord { path: output.path().into(), word: word.into() });
        }
        output.put(format!("{word} {count}\n").as_bytes())?;
    }
    Ok(output.commit()?)
}
