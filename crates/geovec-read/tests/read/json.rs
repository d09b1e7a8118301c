use proptest::prelude::*;
use serde_json::json;

use super::*;

#[test]
fn every_layout_gives_the_same_documents() {
    let (a, b) = (r#"{"id": 1, "text": "a \"]}"}"#, r#"{"id": "x", "text": "b"}"#);
    for (name, content) in [
        ("a.jsonl", format!("{a}\r\n\r\n{b}")),
        ("a", format!("{a}\n{b}\n")),
        ("a.json", format!("[{a},{b}]")),
        ("a.json", format!("[\n  {a},\n  {b}\n]\n")),
        ("a.json", format!("{a}{b}").replace(", ", ",\n")),
        ("a.json", format!("{{\"count\": 2, \"message\": {{\"items\": [{a}, {b}]}}}}")),
    ] {
        let found: Vec<_> = read(name, &content).into_iter().map(|d| [d.id, d.text]).collect();
        assert_eq!(found, [["1", "a \"]}"], ["x", "b"]], "{content}");
    }
}

#[test]
fn fields_are_kept_and_can_be_joined() {
    let record = r#"{"Title": "T", "n": 1.50, "x": NaN, "m": {"body": ["a b", "NaN"], "k": "v"}}"#;
    let document =
        read_with("a.jsonl", record, text_fields(&["title", "m.body"])).unwrap().remove(0);
    assert_eq!(document.text, "T\n\na b\n\nNaN");
    assert_eq!(document.fields, [("n".into(), "1.50".into()), ("m.k".into(), "v".into())]);
    assert!(document.id.ends_with("a.jsonl:1"));
}

#[test]
fn lists_of_words_are_documents() {
    for content in ["[\"red\", \"clay\"]\n[\"sand\"]\n", "[[\"red\", \"clay\"],\n[\"sand\"]]"] {
        assert_eq!(texts("a.json", content), ["red clay", "sand"]);
    }
}

#[test]
fn a_note_beside_the_records_is_not_taken_for_the_text() {
    let content = r#"{"description": "My data", "items": [{"text": "a"}]}"#;
    assert_refused("a.json", content, "name one of \"description\", \"text\" with --text-field");
    assert_eq!(read_with("a.json", content, text_fields(&["text"])).unwrap()[0].text, "a");
}

#[test]
fn faults_name_their_line_and_cause() {
    assert_refused("a.jsonl", "{\"text\": \"a\"}\n\n{\"text\": }", "line 3: not valid JSON");
    assert_refused("a.jsonl", "{\"text\": \"a\"}\n{\"b\": 1}", "line 2: no field \"text\"");
    assert_refused("a.json", "[{\"text\": \"a\"},\n{\"text\":\n x}]", "line 3: not valid JSON");
    assert_refused("a.json", "[{\"text\": \"a\"},\n{\"text\": \"b\"}", "cut short");
    assert_refused("a.jsonl", r#"{"body": "a", "abstract": "b"}"#, "--text-field");
}

#[test]
fn skipping_loses_only_the_bad_records() {
    let folder = Folder::new();
    let path =
        folder.write("a.jsonl", "{\"text\": \"cut\n{\"text\": \"a\"}\n3\n{\"text\": null}\n");
    let reader = Reader::open([path], skipping()).unwrap();
    assert_eq!(texts_of(&reader), ["a", ""]);
    let report = reader.monitor().report();
    let lines: Vec<_> = report.first_skipped_records.iter().map(|error| error.line).collect();
    assert_eq!((lines, report.empty_documents), (vec![Some(1), Some(3)], 1));
}

#[test]
fn records_longer_than_a_chunk_keep_their_order_and_lines() {
    let wanted: Vec<_> = [3, 900_000, 1, 70_000, 300_000, 2].map(|n| "é\\\"".repeat(n)).into();
    let records: Vec<_> = wanted.iter().map(|text| json!({"text": text}).to_string()).collect();
    for content in [records.join("\n"), format!("[{}]", records.join(",\n"))] {
        let documents = read("a.json", content);
        assert!(documents.iter().map(|document| &document.text).eq(&wanted));
        assert!(documents.iter().map(|document| document.line).eq(1..=6));
    }
}

proptest! {
    #![proptest_config(seeded(64))]

    #[test]
    fn any_text_survives(wanted in prop::collection::vec("[a-c\"\\\\{}\\[\\],\n é]{0,12}", 0..6)) {
        let records: Vec<_> = wanted.iter().map(|text| json!({"text": text})).collect();
        let lines: String = records.iter().map(|record| format!("{record}\n")).collect();
        prop_assert_eq!(&texts("a.jsonl", lines), &wanted);
        prop_assert_eq!(&texts("a.json", serde_json::to_string_pretty(&records).unwrap()), &wanted);
        prop_assert_eq!(&texts("a.json", serde_json::to_string(&wanted).unwrap()), &wanted);
    }
}
