use geovec_read::Format;

use super::*;

const MIB: usize = 1 << 20;

#[test]
fn a_long_line_arrives_whole_in_pieces() {
    let line = "grès 花崗岩 ".repeat(250_000);
    let folder = Folder::new();
    let reader = Reader::open([folder.write("a.txt", &line)], ReadOptions::default()).unwrap();
    let pieces: Vec<_> = reader.pieces().map(Result::unwrap).collect();
    let ends: Vec<_> = pieces.iter().map(|piece| piece.ends_document).collect();
    assert_eq!(ends, [false, false, false, true]);
    assert!(pieces.into_iter().map(|piece| piece.text).collect::<String>() == line);
    assert!(texts_of(&reader) == [line.clone()]);
    let monitor = reader.monitor();
    assert_eq!(monitor.total_bytes(), Some(line.len() as u64));
    assert_eq!((monitor.bytes_read(), monitor.report().documents), (line.len() as u64, 1));
}

#[test]
fn encodings_and_line_ends_do_not_change_the_text() {
    let clean = "Le grès altéré, à 12 °C.\nLœss.\n";
    let utf16 = |unit: fn(u16) -> [u8; 2]| -> Vec<u8> {
        format!("\u{feff}{clean}").encode_utf16().flat_map(unit).collect()
    };
    for saved in [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into_bytes(),
        clean.replace('\n', "\r").into_bytes(),
        encoding_rs::WINDOWS_1252.encode(clean).0.into_owned(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ] {
        assert_eq!(texts("a.txt", saved), [clean]);
    }
}

#[test]
fn nothing_depends_on_where_a_chunk_ends() {
    let tail = "\nLe grès altéré\n";
    let windows = tail.replace('\n', "\r\n");
    for length in MIB - 20..=MIB {
        let start = "a".repeat(length);
        for saved in [windows.as_bytes(), &encoding_rs::WINDOWS_1252.encode(&windows).0] {
            let text = texts("a.txt", [start.as_bytes(), saved].concat()).remove(0);
            assert_eq!(&text[length..], tail);
        }
    }
}

#[test]
fn a_broken_byte_in_utf8_is_named_or_replaced_on_request() {
    let saved = ["grès\naltéré\n".as_bytes(), b"x\xD9y"].concat();
    assert_refused("a.txt", &saved, "line 3: byte 0xD9 is not valid UTF-8");
    assert_refused("a.txt", b"gr\xC3\xA8s\r\r\xD9 \xD9", "line 3: byte 0xD9");
    let options = ReadOptions { encoding: Some("utf-8".into()), ..ReadOptions::default() };
    assert_eq!(read_with("a.txt", saved, options).unwrap()[0].text, "grès\naltéré\nx\u{fffd}y");
}

#[test]
fn binary_files_are_refused_by_name() {
    assert_refused("a.txt", b"\x7fELF\x02\x01\0\0", "binary file");
    assert_refused("a.geovec", b"\x89GEOVEC\n\x01\0\0\0", "native geovec file");
}

#[test]
fn bad_options_and_missing_paths_fail_at_once() {
    let folder = Folder::new();
    let missing = Reader::open([folder.path().join("absent")], skipping());
    assert!(missing.err().unwrap().path.ends_with("absent"));
    let options = ReadOptions { encoding: Some("latin-99".into()), ..ReadOptions::default() };
    let error = Reader::open([folder.write("a.txt", "")], options).err().unwrap();
    assert!(error.to_string().contains("--encoding cannot be \"latin-99\""));
}

#[test]
fn each_line_can_be_a_document() {
    let options = ReadOptions { format: Some(Format::Lines), ..ReadOptions::default() };
    let documents = read_with("a.txt", "clay\n\nsand", options).unwrap();
    let found: Vec<_> = documents.iter().map(|d| (d.line, d.text.as_str())).collect();
    assert_eq!(found, [(1, "clay"), (3, "sand")]);
    assert!(documents[1].id.ends_with("a.txt:3"));
}

#[test]
fn little_evidence_means_windows_1252_and_much_can_mean_otherwise() {
    use encoding_rs::{GBK, WINDOWS_1251, WINDOWS_1252};
    for (clean, encoding) in [
        ("Clay of 5 µm here".to_owned(), WINDOWS_1252),
        ("It costs £5 here".to_owned(), WINDOWS_1252),
        ("Почва красная, глина и песок. ".repeat(9), WINDOWS_1251),
        ("红色粘土和砂岩。".repeat(9), GBK),
    ] {
        assert_eq!(texts("a.txt", encoding.encode(&clean).0), [clean]);
    }
    assert_eq!(texts("a.txt", "red\0clay"), ["red clay"]);
}

proptest::proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn no_file_causes_a_panic_or_an_error_without_its_name(
        content in "(<p>|</p>|<article>|<body>|</|text|,|;|\"|\\[|\\]|\\{|\\}|:|\\\\|\n|\r| |é|1|&|#){0,30}",
    ) {
        for name in ["a.csv", "a.json", "a.html", "a.xml", "a.md", "a.pdf", "a"] {
            if let Err(error) = read_with(name, &content, ReadOptions::default()) {
                proptest::prop_assert!(error.path.ends_with(name));
            }
        }
    }
}
