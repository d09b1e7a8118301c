//! Reads files that the tests write, through the public interface.

mod compression;
mod folders;
mod json;
#[cfg(feature = "markup")]
mod markup;
#[cfg(feature = "pdf")]
mod pdf;
#[cfg(feature = "tables")]
mod tables;
mod text;

use std::path::{Path, PathBuf};

use geovec_read::{Document, Error, ReadOptions, Reader};
use proptest::test_runner::{Config, RngSeed};

/// A temporary folder.
struct Folder(tempfile::TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> &Path {
        self.0.path()
    }

    fn write(&self, name: &str, content: impl AsRef<[u8]>) -> PathBuf {
        let path = self.path().join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(&path, content).unwrap();
        path
    }
}

fn read_with(
    name: &str,
    content: impl AsRef<[u8]>,
    options: ReadOptions,
) -> Result<Vec<Document>, Error> {
    let folder = Folder::new();
    Reader::open([folder.write(name, content)], options)?.documents().collect()
}

fn read(name: &str, content: impl AsRef<[u8]>) -> Vec<Document> {
    read_with(name, content, ReadOptions::default()).unwrap()
}

fn texts(name: &str, content: impl AsRef<[u8]>) -> Vec<String> {
    read(name, content).into_iter().map(|document| document.text).collect()
}

fn texts_of(reader: &Reader) -> Vec<String> {
    reader.documents().map(|document| document.unwrap().text).collect()
}

#[track_caller]
fn assert_refused(name: &str, content: impl AsRef<[u8]>, words: &str) {
    let message = read_with(name, content, ReadOptions::default()).unwrap_err().to_string();
    assert!(message.contains(name) && message.contains(words), "{message}");
}

fn skipping() -> ReadOptions {
    ReadOptions { skip_bad: true, ..ReadOptions::default() }
}

fn text_fields(names: &[&str]) -> ReadOptions {
    let text_fields = names.iter().map(ToString::to_string).collect();
    ReadOptions { text_fields, ..ReadOptions::default() }
}

fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(7), failure_persistence: None, ..Config::default() }
}
