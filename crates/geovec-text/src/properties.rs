//! What holds for any text. These tests cut chunks far smaller than the public interface does.

use std::convert::Infallible;

use geovec_core::TextPiece;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

use crate::{Pipeline, Preset, Settings};

/// Bits of everything that some rule looks for.
const FRAGMENTS: &str = "rocks|the|The|sandy|loam|iron|sandy loam|A|As|K|N|Bt1|10YR|YR|7.5|5/3|pH|No|14|C|Fe|Ca(OH)2|x|\
    Bowen|et al|1928|Fig|e.g|w/|gry|in situ|sedi|mentary|www.|http://|@|doi:10.|'s|n't|$|$$|\\|\\mu|\\text{|\\cite{|\\\"|\\(|\\)|\
    \\displaystyle|\\begin{align}|\\end{align}|{|}|_|^|(|)|[|]|.|. |,|;|-|--|+|/|'|\"|?|-\n|\n|\r\n|\r|\n\n|\t|\0|\x0C|\
    é|\u{301}|ﬁ|İ|ß|δ|²|₂|\u{AD}|\u{A0}|—|æ|。|岩|😀| | | | | | | | | | | | | | | ";

fn text(fragments: std::ops::Range<usize>) -> impl Strategy<Value = String> {
    let fragment = prop_oneof![
        30 => proptest::sample::select(FRAGMENTS.split('|').collect::<Vec<_>>()).prop_map(String::from),
        1 => any::<char>().prop_map(String::from),
    ];
    proptest::collection::vec(fragment, fragments).prop_map(|fragments| fragments.concat())
}

/// Each preset, plain and with phrases and a glossary.
fn pipelines() -> Vec<Pipeline> {
    let with_lists = |preset| {
        let mut settings = Settings::new(preset);
        settings.phrases =
            ["sandy loam", "loam sandy", "loam iron rock", "the rocks"].map(String::from).into();
        settings.protected.extend((preset != Preset::None).then(|| "in situ".into()));
        Pipeline::new(settings).unwrap().for_borehole_logs()
    };
    [Preset::Domain, Preset::Paper, Preset::None]
        .into_iter()
        .flat_map(|preset| [preset.into(), with_lists(preset)])
        .collect()
}

fn pieces(
    documents: &[String],
    piece_size: usize,
) -> impl Iterator<Item = Result<TextPiece, Infallible>> + Send {
    let mut pieces = Vec::new();
    for mut rest in documents.iter().map(String::as_str) {
        while rest.len() >= piece_size {
            let piece;
            (piece, rest) = rest.split_at(rest.ceil_char_boundary(piece_size));
            pieces.push(TextPiece { text: piece.into(), ends_document: false });
        }
        pieces.push(TextPiece::document(rest));
    }
    pieces.into_iter().map(Ok)
}

fn in_chunks(
    pipeline: &Pipeline,
    documents: &[String],
    piece_size: usize,
    chunk_size: usize,
) -> Vec<String> {
    let chunks = pipeline.chunks(pieces(documents, piece_size), chunk_size);
    chunks.map(|chunk| pipeline.tokenize_chunk(chunk.unwrap())).collect()
}

fn whole(pipeline: &Pipeline, documents: &[String]) -> String {
    documents.iter().map(|document| pipeline.tokenize(document)).collect()
}

fn config(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 500,
        ..Config::default()
    }
}

#[test]
fn any_text_gives_well_formed_tokens() {
    let pipelines = pipelines();
    proptest!(config(4000), |(text in text(0..25))| {
        for pipeline in &pipelines {
            let tokens = pipeline.tokenize(&text);
            let regular = tokens.lines().map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" ") + "\n");
            prop_assert_eq!(regular.filter(|line| line != "\n").collect::<String>(), tokens);
            prop_assert!(pipeline.candidates(&text).iter().all(|candidate| !candidate.is_empty()));
        }
    });
}

#[test]
fn none_is_a_plain_split() {
    proptest!(config(300), |(text in text(0..400))| {
        let lines = text.split('\n').map(|line| line.split_ascii_whitespace().collect::<Vec<_>>().join(" ") + "\n");
        prop_assert_eq!(Pipeline::none().tokenize(&text), lines.filter(|line| line != "\n").collect::<String>());
    });
}

#[test]
fn cuts_never_change_the_tokens() {
    let pipelines = pipelines();
    let documents = (text(0..9), text(0..15_000), text(0..9)).prop_map(<[String; 3]>::from);
    proptest!(config(10), |(documents in documents, piece_size in 1..3000_usize, chunk_size in 1000..9000_usize)| {
        for pipeline in &pipelines {
            let chunks = in_chunks(pipeline, &documents, piece_size, chunk_size);
            prop_assert!(chunks.concat() == whole(pipeline, &documents), "{pipeline}: seams show");
            prop_assert!(chunks == in_chunks(pipeline, &documents, usize::MAX, chunk_size), "{pipeline}: pieces show");
        }
    });
}

#[test]
fn seams_do_not_show_in_prose_or_in_text_without_relief() {
    let documents = [
        include_str!("../../../testdata/geology.txt").repeat(2),
        "sandy loam ".repeat(6000),
        format!("red clay soil {} grey shale beds", "1 ".repeat(30_000)),
        format!("red clay soil{}grey shale beds", " ".repeat(60_000)),
        format!("red clay soil {} grey shale beds", "x".repeat(60_000)),
        "花岗岩、".repeat(5000),
    ];
    for pipeline in pipelines() {
        assert!(
            in_chunks(&pipeline, &documents, 777, 5003).concat() == whole(&pipeline, &documents),
            "{pipeline}"
        );
    }
}

#[test]
fn one_line_is_spread_over_chunks_and_short_documents_are_batched() {
    let mut documents = vec!["red clay soil ".repeat(200_000)];
    documents.extend(std::iter::repeat_n("Grey shale beds".to_owned(), 10_000));
    for (pipeline, threads) in [(Pipeline::paper(), 1), (Pipeline::none(), 7)] {
        let mut chunks = Vec::new();
        let keep = |chunk| {
            chunks.push(chunk);
            Ok(())
        };
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| pipeline.tokenize_stream(pieces(&documents, 100_003), Ok, keep)).unwrap();
        assert_eq!(chunks.len(), 3);
        let tokens = chunks.concat();
        assert_eq!(
            (tokens.lines().count(), tokens.split_ascii_whitespace().count()),
            (10_001, 630_000)
        );
    }
}
