//! Reads files as other tools write them, and as they get damaged.

mod containers;
mod round_trip;
mod word_rows;

use std::path::Path;

use geovec_formats::{Loaded, ReadOptions, read};

/// The file read, or its error without the folder's name.
fn load_with(bytes: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Loaded, String> {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("file");
    std::fs::write(&path, bytes).unwrap();
    read(&path, options).map_err(|error| error.to_string().replace(path.to_str().unwrap(), "file"))
}

fn load(bytes: impl AsRef<[u8]>) -> Result<Loaded, String> {
    load_with(bytes, &ReadOptions::default())
}

/// The rows, as `word=1,2 word=3,4`.
fn rows(loaded: &Loaded) -> String {
    let model = &loaded.embeddings;
    let row = |word| {
        let numbers: Vec<_> =
            model.get(word).unwrap().unwrap().iter().map(f32::to_string).collect();
        format!("{word}={}", numbers.join(","))
    };
    model.vocabulary().words().map(row).collect::<Vec<_>>().join(" ")
}

fn fixture(name: &str) -> Vec<u8> {
    std::fs::read(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats/data").join(name))
        .unwrap()
}
