use geovec_formats::{Format, ReadOptions};

use crate::{fixture, load, load_with, rows};

const ROWS: &str = "sand=1,2 löss=3,4 clay=0.5,-6";

#[test]
fn compressed_files_are_read() {
    assert_eq!(rows(&load(fixture("text.gz")).unwrap()), ROWS);
    assert!(load(&fixture("text.gz")[..30]).unwrap_err().contains("cut short"));
}

#[test]
#[cfg(feature = "zip")]
fn a_zip_of_one_file_is_read_and_one_of_several_lists_them() {
    assert_eq!(rows(&load(fixture("one.zip")).unwrap()), ROWS);
    let error = load(fixture("two.zip")).unwrap_err();
    assert!(error.contains("50d.txt") && error.contains("100d.txt"), "{error}");
}

#[test]
fn foreign_files_are_named() {
    assert!(load(b"\xBA\x16\x4F\x2F\x0C\0\0\0").unwrap_err().contains("a fastText model"));
    assert!(load(b"\x80\x04\x95\x10").unwrap_err().contains("a Python pickle"));
    assert!(load(1f64.to_le_bytes()).unwrap_err().contains("a binary file of no known format"));
}

#[test]
fn numpy_matrices_take_their_words_from_a_list() {
    let list = tempfile::NamedTempFile::new().unwrap();
    let options = ReadOptions { word_list: Some(list.path().to_owned()), limit: None };
    std::fs::write(&list, "\u{FEFF}sand\r\nlöss\r\nclay\r\n\r\n").unwrap();
    for name in ["rows.npy", "columns.npy"] {
        let bytes = fixture(name);
        let loaded = load_with(&bytes, &options).unwrap();
        assert_eq!((rows(&loaded).as_str(), loaded.format), (ROWS, Format::Npy));
        assert!((0..bytes.len()).all(|end| load_with(&bytes[..end], &options).is_err()));
    }
    std::fs::write(&list, "sand\nclay\n").unwrap();
    assert!(load_with(fixture("rows.npy"), &options).unwrap_err().contains("it has 3 rows, but"));
    assert_eq!(
        load(fixture("rows.npy")).unwrap_err(),
        "file: a NumPy matrix needs its words, one a line, in file.words.txt"
    );
}

#[test]
#[cfg(feature = "hdf5")]
fn hdf5_is_read_whatever_the_type_of_its_word_index() {
    for name in ["string.h5", "fixed.h5", "characters.h5"] {
        let bytes = fixture(name);
        let loaded = load(&bytes).unwrap();
        assert_eq!((rows(&loaded).as_str(), loaded.format), (ROWS, Format::Hdf5));
        let first = ReadOptions { limit: Some(1), ..Default::default() };
        assert_eq!(rows(&load_with(&bytes, &first).unwrap()), "sand=1,2");
        assert!(load(&bytes[..bytes.len() / 4]).is_err());
    }
    assert!(load(fixture("huge.h5")).unwrap_err().contains("`vectors` claims"));
}
