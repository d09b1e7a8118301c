use std::io::{BufRead, BufReader, Write};

use serde_json::{Value, json};

use crate::Folder;

/// Grain sizes fan out from the first axis to the second, and a stone is its grain plus the third.
const VECTORS: &str = "clay 1 0 0\nsilt 0.9 0.5 0\nsand 0.5 0.9 0\ngravel 0 1 0\n\
                       claystone 1 0 1\nsandstone 0.5 0.9 1\nvoid 0 0 0\n";

fn folder() -> Folder {
    let folder = Folder::new();
    folder.write("grains.txt", VECTORS);
    folder
}

fn words(answer: &Value) -> Vec<&str> {
    answer.as_array().unwrap().iter().map(|found| found["word"].as_str().unwrap()).collect()
}

#[test]
fn every_format_gives_the_same_answers() {
    let folder = folder();
    let expected = folder.json("similar grains.txt clay -k 3");
    assert_eq!(words(&expected), ["silt", "claystone", "sand"]);
    assert!((expected[0]["score"].as_f64().unwrap() - 0.9 / 1.06f64.sqrt()).abs() < 1e-6);
    for format in ["native", "word2vec", "word2vec-binary", "glove", "npy"] {
        folder.ok(&format!("convert grains.txt -o out --to {format}"));
        assert_eq!(folder.json("info out")["format"], format);
        assert_eq!(folder.json("similar out clay -k 3"), expected);
        assert_eq!(words(&folder.json("similar out clay --limit 3")), ["silt", "sand"]);
    }
    assert_eq!(
        folder.ok_with("similar - clay -k 2", VECTORS.as_bytes()),
        "silt       0.8742\nclaystone  0.7071\n"
    );
}

#[test]
fn analogies_sums_and_filters() {
    let folder = folder();
    for method in ["3cosadd", "3CosMul", "pair-direction"] {
        let answer =
            folder.json(&format!("analogy grains.txt clay claystone sand -k 1 --method {method}"));
        assert_eq!(words(&answer), ["sandstone"], "{method}");
    }
    assert_eq!(
        words(&folder.json("similar grains.txt sand --plus claystone --minus clay -k 1")),
        ["sandstone"]
    );
    assert_eq!(words(&folder.json("similar grains.txt claystone --among 2")), ["clay", "silt"]);
    folder.refuses("similar grains.txt gravle", "did you mean \"gravel\"?");
    folder.refuses("similar grains.txt void", "is zero");
}

#[test]
fn interpolation_tells_the_nearest_words_from_the_others() {
    let folder = folder();
    let path = folder.json("interpolate grains.txt clay gravel -k 2");
    assert_eq!(words(&path["nearest"]), ["clay", "silt", "sand", "gravel"]);
    assert_eq!(
        [&path["nearest"][0]["from"], &path["nearest"][1]["to"]],
        [&json!(0.0), &json!(0.5)]
    );
    assert_eq!(words(&path["along"]), ["silt", "sand"]);
    assert!(folder.ok("interpolate grains.txt clay gravel").contains("others near the line"));
}

#[test]
fn a_bad_line_of_standard_input_spoils_only_its_own_answer() {
    let input = b"\xef\xbb\xbfclay claystone sand\r\n\nclay sand\nclay\tclaystone\tloess\nsand sandstone clay";
    let output = folder().run("analogy grains.txt -k 1 --json", input);
    let text = String::from_utf8(output.stdout).unwrap();
    let lines: Vec<Value> = text.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert_eq!((output.status.code(), lines.len()), (Some(1), 4));
    assert_eq!(
        [words(&lines[0]["answer"]), words(&lines[3]["answer"])],
        [["sandstone"], ["claystone"]]
    );
    assert_eq!(lines[1]["error"], "expected 3 words, not 2");
    assert!(lines[2]["error"].as_str().unwrap().contains("\"loess\" is not in the vocabulary"));
}

#[test]
fn a_question_is_answered_before_the_next_is_sent() {
    let folder = folder();
    let mut child = folder.command("similar grains.txt -k 1 --json").spawn().unwrap();
    let mut answers = BufReader::new(child.stdout.take().unwrap()).lines();
    for (word, nearest) in [("clay", "silt"), ("gravel", "sand")] {
        writeln!(child.stdin.as_ref().unwrap(), "{word}").unwrap();
        let line: Value = serde_json::from_str(&answers.next().unwrap().unwrap()).unwrap();
        assert_eq!(words(&line["answer"]), [nearest]);
    }
    assert!(child.wait().unwrap().success());
}

#[test]
fn repairs_are_told_and_words_cannot_steer_a_terminal() {
    let output = folder().run("similar - a", b"a 1 0\n\x1b[2Jb 1 1\na 0 1\n");
    assert_eq!(output.stdout, b"\\u{1b}[2Jb  0.7071\n");
    assert!(String::from_utf8(output.stderr).unwrap().contains("\"a\" is repeated"));
}

#[test]
fn pair_direction_is_right_for_a_word_very_close_to_b() {
    let vectors = b"a 1 0 0\nb 10 10 10\nc 1 1 0\ny 10 10.01 10\nz 9 12 10\ntwin 10 10 10\n";
    let answer = Folder::new().ok_with("analogy - a b c --method pair-direction", vectors);
    assert_eq!(answer, "y     1.0000\nz     0.8944\ntwin  0.0000\n");
}

#[test]
fn a_german_locale_changes_no_output() {
    let folder = folder();
    folder.ok("convert grains.txt --to word2vec -o expected");
    let mut convert = folder.command("convert grains.txt --to word2vec -o german");
    assert!(convert.env("LC_ALL", "de_DE.UTF-8").output().unwrap().status.success());
    folder.assert_same("german", "expected");
}

#[test]
fn convert_spares_the_word_list_and_promises_no_compression() {
    let folder = folder();
    folder.ok("convert grains.txt --to npy -o grains.npy");
    folder.refuses("convert grains.npy --to glove -o grains.words.txt", "it is also an input");
    folder.refuses("convert grains.npy --to native -o grains.txt", "it looks like a document");
    folder.refuses("convert grains.npy --to glove -o out.txt.gz", "output is not compressed");
}

#[test]
fn verify_finds_damage_in_a_piped_model() {
    let folder = folder();
    folder.ok("convert grains.txt --to native -o model");
    let mut bytes = folder.read("model");
    let number = bytes.windows(4).position(|four| four == 0.9f32.to_le_bytes()).unwrap();
    bytes[number] ^= 1;
    assert!(
        String::from_utf8(folder.run("info - --verify", &bytes).stderr)
            .unwrap()
            .contains("damaged")
    );
}
