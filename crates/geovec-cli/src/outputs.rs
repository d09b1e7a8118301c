//! Checks, before any long work, that outputs can be written and destroy nothing.

use std::path::{Path, PathBuf};

use anyhow::{Result, bail, ensure};
use geovec::core::{NativeFile, OutputFile};

/// The endings, besides those of the text formats, of files that hold documents.
const DOCUMENT_ENDINGS: [&str; 8] = ["pdf", "xlsx", "docx", "gz", "zst", "bz2", "xz", "zip"];

/// Fails if `output` cannot be written, or is one of `inputs`.
pub(crate) fn check_output<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    let name = output.display();
    ensure!(output != Path::new("-"), "the output must be a file, not standard output");
    OutputFile::create(output)?;
    let replaces_data = holds_other_data(output);
    for input in inputs {
        // Only regular files are compared: opening a named pipe would use it up.
        if input.is_file() && same_file::is_same_file(input, output).unwrap_or(false) {
            bail!("cannot write {name}: it is also an input");
        }
        if replaces_data && lies_in(output, input) {
            bail!("cannot write {name}: it is a file of the corpus {}", input.display());
        }
    }
    Ok(())
}

/// The same for a native output, which also may not replace a document: that is what
/// `-o papers/*.txt` comes to when the output's name is forgotten.
pub(crate) fn check_native_output<'a>(
    output: &Path,
    inputs: impl IntoIterator<Item = &'a PathBuf>,
) -> Result<()> {
    check_output(output, inputs)?;
    let ending = output.extension().unwrap_or_default().to_string_lossy().to_lowercase();
    let is_document =
        ending.parse::<geovec::read::Format>().is_ok() || DOCUMENT_ENDINGS.contains(&&*ending);
    ensure!(
        !(is_document && holds_other_data(output)),
        "cannot write {}: it looks like a document, not an earlier output; remove it if you mean to replace it",
        output.display()
    );
    Ok(())
}

/// Fails if a word list lies in a folder of the corpus, where it would be read as text.
pub(crate) fn check_outside_corpus(list: &Path, corpus: &[PathBuf]) -> Result<()> {
    match corpus
        .iter()
        .find(|folder| lies_in(list, folder))
        .filter(|_| !NativeFile::recognises(list))
    {
        Some(folder) => bail!(
            "{} would be read as part of the corpus {}: keep it elsewhere",
            list.display(),
            folder.display()
        ),
        None => Ok(()),
    }
}

/// The first of `paths` that names the same file as an earlier one.
pub(crate) fn first_repeated<'a>(
    paths: impl IntoIterator<Item = &'a PathBuf>,
) -> Option<&'a PathBuf> {
    let mut seen = std::collections::HashSet::new();
    paths.into_iter().find(|path| !seen.insert(resolved(path)))
}

fn holds_other_data(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.len() > 0) && !NativeFile::recognises(path)
}

fn lies_in(path: &Path, folder: &Path) -> bool {
    folder.is_dir() && resolved(path).starts_with(resolved(folder))
}

/// Without links or `..`, though the file itself may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let in_resolved_folder = || {
        let absolute = std::path::absolute(path).ok()?;
        Some(absolute.parent()?.canonicalize().ok()?.join(absolute.file_name()?))
    };
    path.canonicalize().ok().or_else(in_resolved_folder).unwrap_or_else(|| path.to_owned())
}
