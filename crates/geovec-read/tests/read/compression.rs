use std::io::{Read, Write};

use geovec_read::open_bytes;

use super::*;

fn gzip(content: impl AsRef<[u8]>) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content.as_ref()).unwrap();
    encoder.finish().unwrap()
}

fn zstd(content: impl AsRef<[u8]>) -> Vec<u8> {
    zstd::encode_all(content.as_ref(), 1).unwrap()
}

#[cfg(feature = "zip")]
pub(crate) fn zip(files: &[(&str, &[u8])]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

fn opened(content: impl AsRef<[u8]>) -> Result<(String, bool), Error> {
    let mut bytes = open_bytes(Folder::new().write("a", content))?;
    let mut text = String::new();
    bytes.reader.read_to_string(&mut text).unwrap();
    Ok((text, bytes.compressed))
}

#[test]
fn compression_shows_in_the_content_and_joined_streams_are_read_through() {
    assert_eq!(opened("BZh1 sand").unwrap(), ("BZh1 sand".into(), false));
    for packed in [[gzip("sa"), gzip("nd")].concat(), [zstd("sa"), zstd("nd")].concat()] {
        assert_eq!(opened(&packed).unwrap(), ("sand".into(), true));
        assert_eq!(texts("a.txt", packed), ["sand"]);
    }
    assert_eq!(texts("a.json.gz", gzip("[\"sand\"]")), ["sand"]);
}

#[test]
fn a_file_cut_short_is_an_error_and_skipping_it_ends_its_document() {
    let long: String = (0..600_000).map(|n| format!("{n} ")).collect();
    for packed in [gzip(&long), zstd(&long)] {
        let cut = &packed[..packed.len() - 100];
        assert_refused("a.txt", cut, "cut short");
        let folder = Folder::new();
        let paths = [folder.write("a.txt", cut), folder.write("b.txt", "next")];
        let found = texts_of(&Reader::open(paths, skipping()).unwrap());
        assert!(long.starts_with(&found[0]) && found[1] == "next");
    }
}

#[test]
fn bombs_are_refused() {
    assert_refused("a.gz", gzip(gzip(gzip(gzip(gzip("a"))))), "deeper than the limit of 4");
    let folder = Folder::new();
    let path = folder.write("a.zst", zstd("a".repeat(1 << 20)).repeat(2000));
    let error = std::io::copy(&mut open_bytes(path).unwrap().reader, &mut std::io::sink());
    assert!(error.unwrap_err().to_string().contains("more than 1000 times"));
}

#[cfg(feature = "zip")]
#[test]
fn an_archive_reads_like_a_folder() {
    let inner = zip(&[("c.txt", b"three")]);
    let packed = zip(&[
        ("z.zip", &inner),
        ("d/b.jsonl.gz", &gzip("{\"text\": \"two\"}")),
        ("__MACOSX/d/b.txt", b"\0"),
        ("a.txt", b"one"),
    ]);
    let documents = read("all.zip", &packed);
    assert!(documents.iter().map(|document| &document.text).eq(["one", "two", "three"]));
    assert!(documents[2].id.ends_with("all.zip/z.zip/c.txt"));

    assert_eq!(opened(&inner).unwrap(), ("three".into(), true));
    let message = opened(packed).unwrap_err().to_string();
    assert!(message.ends_with("holds \"a.txt\", \"d/b.jsonl.gz\", \"z.zip\""), "{message}");
}

#[cfg(feature = "bzip2")]
#[test]
fn bzip2_is_read() {
    let mut encoder = bzip2::write::BzEncoder::new(Vec::new(), bzip2::Compression::fast());
    encoder.write_all(b"sand ").unwrap();
    assert_eq!(texts("a.txt.bz2", encoder.finish().unwrap().repeat(2)), ["sand sand "]);
}

#[cfg(feature = "xz")]
#[test]
fn xz_is_read() {
    // `printf 'sand ' | xz`
    let packed =
        b"\xfd\x37\x7a\x58\x5a\x00\x00\x04\xe6\xd6\xb4\x46\x02\x00\x21\x01\x16\x00\x00\x00\x74\x2f\
        \xe5\xa3\x01\x00\x04\x73\x61\x6e\x64\x20\x00\x00\x00\x00\x13\x59\xe6\xc3\x6f\x5e\x8d\x33\
        \x00\x01\x1d\x05\xb8\x2d\x80\xaf\x1f\xb6\xf3\x7d\x01\x00\x00\x00\x00\x04\x59\x5a";
    assert_eq!(texts("a.txt.xz", packed.repeat(2)), ["sand sand "]);
    assert_refused("a.txt.xz", &packed[..40], "cut short");
}

#[cfg(feature = "zip")]
#[test]
fn two_members_of_one_name_are_an_error() {
    let mut archive = zip(&[("a.txt", b"granite"), ("b.txt", b"basalt")]);
    while let Some(name) = archive.windows(5).position(|name| name == b"b.txt") {
        archive[name] = b'a';
    }
    assert_refused("a.zip", archive, "several files in it have one name");
}
