use geovec_core::{Job, OutputFile, Vocabulary};
use tempfile::NamedTempFile;

use super::*;

fn file(bytes: impl AsRef<[u8]>) -> NamedTempFile {
    let file = NamedTempFile::new().unwrap();
    std::fs::write(&file, bytes).unwrap();
    file
}

fn written(write: impl FnOnce(OutputFile) -> Result<()>) -> Vec<u8> {
    let file = file("");
    write(OutputFile::create(&file).unwrap()).unwrap();
    std::fs::read(&file).unwrap()
}

fn records(records: &[(i32, i32, f64)]) -> Vec<u8> {
    let bytes = |&(i, j, x): &(i32, i32, f64)| {
        [&i.to_le_bytes()[..], &j.to_le_bytes(), &x.to_le_bytes()].concat()
    };
    records.iter().flat_map(bytes).collect()
}

fn three_words() -> Vocabulary {
    Vocabulary::from_words(["a", "b", "c"]).unwrap()
}

#[test]
fn a_vocabulary_keeps_its_order_however_it_was_saved() {
    // Stanford's counter puts bytes above 127 first among equal counts.
    let clean = "the 9\n\u{a0} 2\nétage 2\nclay 2\n";
    for saved in [clean, "\u{feff}the\t9\r\n\u{a0}  2\r\nétage 2 \r\nclay 2\r\n\r\n"] {
        let vocabulary = read_vocabulary(file(saved)).unwrap();
        assert_eq!(written(|output| write_vocabulary(&vocabulary, output)), clean.as_bytes());
    }
    let message = |text: &str| read_vocabulary(file(text)).unwrap_err().to_string();
    assert!(
        message("a 2\nb\n")
            .ends_with("line 2: expected a word, a space and a whole number, not \"b\"")
    );
    assert!(message("a 2\na 1\n").ends_with("line 2: the word \"a\" is listed twice"));
    assert!(message("\n").ends_with("it has no words"));
}

#[test]
fn shuffled_records_come_back_sorted() {
    let sorted = [(1, 1, 1.0), (1, 3, 0.1), (2, 1, 1e12), (3, 1, 1.0 / 3.0), (3, 2, 2.5)];
    let shuffled = [4, 0, 3, 1, 2].map(|at| sorted[at]);
    let job = Job::default();
    let matrix = read_cooccurrence(file(records(&shuffled)), three_words(), &job).unwrap();
    assert_eq!(written(|output| write_cooccurrence(&matrix, output, &job)), records(&sorted));
}

#[test]
fn bad_records_are_named() {
    let message = |bytes: &[u8]| {
        read_cooccurrence(file(bytes), three_words(), &Job::default()).unwrap_err().to_string()
    };
    let second = |record| records(&[(1, 2, 1.0), record]);
    assert!(message(&[]).ends_with("it has no records"));
    assert!(message(&second((1, 1, 1.0))[..17]).ends_with("record 2 has 1 of its 16 bytes"));
    for id in [4, 0, -1] {
        assert!(message(&second((1, id, 1.0))).contains(&format!("record 2 names word {id},")));
    }
    for count in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(
            message(&second((1, 3, count))).contains(&format!(": record 2 has the count {count}"))
        );
    }
}

#[test]
fn parameters_are_rows_of_f64_that_end_in_their_bias() {
    let vectors: Vec<[f32; 2]> = (0..6u8).map(|row| [row.into(), 0.5]).collect();
    let bytes =
        written(|output| write_parameters(vectors.iter().map(|vector| (&vector[..], 9.0)), output));
    assert_eq!(bytes.len(), 16 * 3 * (2 + 1));
    assert_eq!(bytes[24..48], [1f64, 0.5, 9.0].map(f64::to_le_bytes).concat());

    let model = read_parameters(file(&bytes), three_words()).unwrap();
    assert_eq!(model.values().unwrap(), [3.0, 1.0, 5.0, 1.0, 7.0, 1.0]);
    let error = read_parameters(file(&bytes[8..]), three_words()).unwrap_err();
    assert!(error.to_string().contains("each of 3 words"));
}
