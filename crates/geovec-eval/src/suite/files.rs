use std::path::{Path, PathBuf};

use geovec_read::{ReadOptions, Table};

use super::line::Line;
use super::{Suite, parse};
use crate::{Error, Result};

const LAYOUT: [&str; 4] = ["analogy", "relatedness", "categorisation", "categorization"];
const ENDINGS: [&str; 4] = ["txt", "tsv", "csv", "xlsx"];

impl Suite {
    /// Reads one file of items, or a folder of them. What a file holds is told from its content.
    ///
    /// Of a folder, `analogy.txt`, `relatedness.tsv` and `categorisation.csv` are read; if it has
    /// none of them, all its text files and tables are.
    ///
    /// # Errors
    /// If a file cannot be read, has no items, or has a line that is not one.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let files = if path.is_dir() { files_in(path)? } else { vec![path.to_owned()] };
        if files.is_empty() {
            return Err(Error::NoItems { path: path.to_owned() });
        }
        let mut suite = Self { name: path.display().to_string(), ..Self::default() };
        let mut rated = None;
        for file in files {
            let items = read(&file)?;
            if !items.pairs.is_empty()
                && let Some(first) = rated.replace(file.clone())
            {
                return Err(Error::TwoScales { first, second: file });
            }
            suite.extend(items);
        }
        suite.check()?;
        Ok(suite)
    }
}

fn files_in(folder: &Path) -> Result<Vec<PathBuf>> {
    let listed = folder.read_dir().and_then(|list| list.map(|entry| Ok(entry?.path())).collect());
    let mut files: Vec<PathBuf> =
        listed.map_err(|source| Error::Folder { path: folder.to_owned(), source })?;
    let name_is = |file: &Path, stem_fits: fn(&str) -> bool| {
        let name = file.file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let mut parts = name.split('.');
        parts.next().is_some_and(stem_fits) && parts.any(|ending| ENDINGS.contains(&ending))
    };
    let in_layout: fn(&str) -> bool = |stem| LAYOUT.contains(&stem);
    let is_no_note = |stem: &str| !["", "readme", "license", "licence"].contains(&stem);
    let has_layout = files.iter().any(|file| name_is(file, in_layout));
    files.retain(|file| name_is(file, if has_layout { in_layout } else { is_no_note }));
    files.sort();
    Ok(files)
}

fn read(path: &Path) -> Result<Suite> {
    let rows = Table::open_without_header(path, &ReadOptions::default())?;
    let lines = rows.map(|row| row.map(|row| Line::new(path, row.line(), row.cells())));
    let items = parse::items(lines.collect::<Result<_, _>>()?)?;
    if items.words().next().is_none() {
        return Err(Error::NoItems { path: path.to_owned() });
    }
    Ok(items)
}
