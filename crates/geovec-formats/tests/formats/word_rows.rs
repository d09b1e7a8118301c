use geovec_formats::{Format, ReadOptions};

use crate::{load, load_with, rows};

fn notes(loaded: &geovec_formats::Loaded) -> Vec<String> {
    loaded.repairs.iter().map(ToString::to_string).collect()
}

#[test]
fn untidy_text_gives_the_tidy_result() {
    let utf16 = "\u{FEFF}2 2\r\na 1 2\r\nb 3 4\r\n".encode_utf16().flat_map(u16::to_le_bytes);
    for text in [
        &b"2 2\na 1 2 \nb 3 4 \n"[..],
        b"a 1 2\nb 3 4",
        b"\xEF\xBB\xBF2 2\r\na 1.0 +2\r\nb 3e0 0.4E+1\r\n",
        b"\n\na\t1\t2\n\n \nb\t3 4\n\n",
        b" 2  2 \n\n  a  1   2\n b 3 4\n",
        b"\"a\" 1 2\n\"b\" 3 4\n",
        &utf16.collect::<Vec<_>>(),
    ] {
        assert_eq!(rows(&load(text).unwrap()), "a=1,2 b=3,4");
    }
}

#[test]
fn words_may_hold_any_kind_of_space() {
    for word in [".\u{A0}.\u{A0}.", "\u{A0}", "\u{85}", "sandy clay", ". . .", "7", "nan"] {
        for header in ["", "2 2\n"] {
            let loaded = load(format!("{header}{word} 1 2\n{word}\u{A0} 3 4\n")).unwrap();
            assert_eq!(rows(&loaded), format!("{word}=1,2 {word}\u{A0}=3,4"));
        }
    }
}

#[test]
fn repeated_and_damaged_words_are_reported() {
    let loaded = load("a 1\nb 2\na 3\nc 4\n").unwrap();
    assert_eq!(rows(&loaded), "a=1 b=2 c=4");
    assert_eq!(notes(&loaded), ["line 3: \"a\" is repeated; its first vector is kept"]);

    let long = "x".repeat(97);
    let cut = [long.as_bytes(), b"\xD1 1\n", long.as_bytes(), b"\xD0 2\nnext 3\n"].concat();
    let loaded = load(cut).unwrap();
    assert_eq!(rows(&loaded), format!("{long}\u{FFFD}=1 next=3"));
    assert_eq!(notes(&loaded).len(), 3);
    assert!(notes(&loaded)[0].starts_with("line 1: the word is not valid UTF-8"));
}

#[test]
fn binary_rows_load_alike_with_and_without_a_line_feed() {
    let numbers = *b"\n \n?  \n@";
    let expected: Vec<_> = numbers.as_chunks().0.iter().map(|&x| f32::from_le_bytes(x)).collect();
    for end in [&b""[..], b"\n"] {
        let bytes = [b"2 2\nsand ", &numbers[..], end, b"clay ", &numbers, end].concat();
        let loaded = load(&bytes).unwrap();
        assert_eq!(loaded.format, Format::Word2vecBinary);
        for word in ["sand", "clay"] {
            assert_eq!(loaded.embeddings.get(word).unwrap().unwrap(), expected);
        }
        assert_eq!(
            load(&bytes[..bytes.len() - 3]).unwrap_err(),
            "file, row 2: the file ends inside this row; was it cut short?"
        );
    }
}

#[test]
fn a_header_must_agree_with_the_rows_but_for_stanfords_unk() {
    assert_eq!(rows(&load("2 1\na 1\nb 2\n<unk> 3\n").unwrap()), "a=1 b=2 <unk>=3");
    for (text, message) in [
        ("5 1\na 1\nb 2\nc 3\n", "announces 5 vectors, but it holds 3; was it cut short?"),
        ("2 1\na 1\nb 2\nc 3\n", "announces 2 vectors, but it holds 3"),
        ("1099511627776 2\na 1 2\n", "announces 1099511627776 vectors, but it holds 1"),
        ("1 1099511627776\na 1 2\n", "its vectors have 1099511627776 dimensions"),
        ("1 0\na\n", "its vectors have 0 dimensions"),
        ("0 300\n", "it holds no vectors"),
        ("", "it holds no vectors"),
    ] {
        let error = load(text).unwrap_err();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn a_faulty_line_is_named() {
    for (text, message) in [
        ("1 2\na 0,5 1,5\n", "line 2: field 2 is \"0,5\", not a finite number; decimals take a"),
        ("a 0,5 1\n", "line 1: field 2 is \"0,5\""),
        ("a 1 x 3\nb 1 2 3\n", "line 1: field 3 is \"x\""),
        ("a 1 2\n\nb 1 NaN\n", "line 3: field 3 is \"NaN\""),
        ("a 1 2\nb 1e39 1\n", "line 2: field 2 is \"1e39\""),
        ("a 1 2\nb 1-2\n", "line 2: field 2 is \"1-2\""),
        ("a 1 2\nb 1\n", "line 2: \"b\" has 1 numbers, and the file's vectors have 2"),
        ("1 2\nb 1 2 3\n", "line 2: \"b\" has 3 numbers, and the file's vectors have 2"),
        ("2 3\na 0,5 1,5 2,5\nb\x0c 0,5 1,5 2,5\n", "line 2: field 2 is \"0,5\""),
        ("a, 0.1, 0.2\n", "line 1: field 2 is \"0.1,\", not a finite number; only spaces or tabs"),
        (
            "a 1 2\rb 3 4\r",
            "line 1: field 3 is \"2\\rb\", not a finite number; lines must end in LF",
        ),
        (
            "1 1\na 1 2 3 4\n",
            "line 2: \"a\" has 4 numbers, and the file's vectors have 1; Stanford's -model 0",
        ),
        ("a,1,2\n", "line 1: \"a,1,2\" is not a word followed by numbers"),
    ] {
        let error = load(text).unwrap_err();
        assert!(error.starts_with(&format!("file, {message}")), "{error}");
    }
}

#[test]
fn lines_are_counted_across_chunks_and_none_past_the_limit_matters() {
    let mut text: String = (0..100_000).map(|row| format!("word{row} 0.25 -1.5\n")).collect();
    text.push_str("last 1 x\n");
    assert!(load(&text).unwrap_err().starts_with("file, line 100001: field 3"));
    let options = ReadOptions { limit: Some(100_000), ..Default::default() };
    assert_eq!(load_with(&text, &options).unwrap().embeddings.len(), 100_000);
}

#[test]
fn no_change_to_a_file_panics_or_gives_a_vector_that_is_not_finite() {
    let mut rng = fastrand::Rng::with_seed(5);
    let binary = [b"2 2\na ", &[0x3F; 8][..], b"b ", &[0x7F, 0, 0x80, 0x3F], &[0; 4]].concat();
    for sound in [b"2 2\na 1.5 -2e3\nb c 3 4\n".to_vec(), binary] {
        for _ in 0..500 {
            let mut bytes = sound.clone();
            for _ in 0..rng.usize(1..4) {
                bytes[rng.usize(..sound.len())] = *rng.choice(b"\0\n\r \t9e.-\x7F\xFF").unwrap();
            }
            match load(&bytes) {
                Ok(loaded) => {
                    assert!(loaded.embeddings.values().unwrap().iter().all(|x| x.is_finite()))
                }
                Err(error) => assert!(error.starts_with("file"), "{error}"),
            }
        }
    }
}

#[test]
fn other_tables_of_numbers_are_not_taken_for_vectors() {
    assert!(load("0.5 0.1 0.2\n-1.5 0.3 0.4\n").unwrap_err().contains("with no words"));
    assert!(load("word\t0\t1\t2\na\t0.1\t0.2\t0.3\n").unwrap_err().contains("numbers its columns"));
    assert!(load("version https://git-lfs.github.com/spec/v1\n").unwrap_err().contains("Git LFS"));
    assert_eq!(rows(&load("carbon 14\t1\t2\n0.5\t3\t4\n").unwrap()), "carbon 14=1,2 0.5=3,4");
}

#[test]
fn a_last_number_that_may_be_cut_gets_a_note() {
    let expected = "line 3: the file ends without a line feed, so its last number may be cut short";
    assert_eq!(notes(&load("2 1\na 0.125\nb 0.2").unwrap()), [expected]);
}

#[test]
fn a_binary_word_with_a_space_does_not_shift_the_rows_unnoticed() {
    let vector = [0.1f32, -0.7, 0.3].map(f32::to_le_bytes).concat();
    for end in [&b""[..], b"\n"] {
        let rows = ["sand", "sandy clay", "silt"]
            .map(|word| [word.as_bytes(), b" ", &vector, end].concat());
        let error = load([&b"3 3\n"[..], &rows.concat()].concat()).unwrap_err();
        assert!(error.starts_with("file, row 3: it does not begin with a word"), "{error}");
    }
}
