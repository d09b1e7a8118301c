use std::sync::Arc;

use geovec_core::{Corpus, Error, Job, MemoryBudget, Vocabulary, VocabularyChoice, WordId};

fn corpus(text: &str, choice: VocabularyChoice) -> Result<Corpus, Error> {
    Corpus::from_tokenized(text, &choice, &Job::default())
}

fn sequences(corpus: &Corpus) -> Vec<Vec<&str>> {
    let ids: Vec<u32> = (0..corpus.chunks()).flat_map(|n| corpus.read_chunk(n).unwrap()).collect();
    assert_eq!(ids.last(), Some(&Corpus::END));
    ids.split(|&id| id == Corpus::END)
        .filter(|ids| !ids.is_empty())
        .map(|ids| ids.iter().map(|&id| corpus.vocabulary().word(WordId(id))).collect())
        .collect()
}

#[test]
fn words_are_ordered_by_count_then_bytes_and_rare_ones_close_up() {
    let text = "till é X till\r\n\nb  é\tb till";
    let corpus = corpus(text, VocabularyChoice::min_count(2)).unwrap();
    assert_eq!(corpus.vocabulary().words().collect::<Vec<_>>(), ["till", "b", "é"]);
    assert_eq!(corpus.vocabulary().counts(), [3, 2, 2]);
    assert_eq!(sequences(&corpus), [vec!["till", "é", "till"], vec!["b", "é", "b", "till"]]);
    assert_eq!((corpus.tokens(), corpus.tokens_read(), corpus.sequences()), (7, 8, 2));
}

#[test]
fn a_cut_among_equal_counts_keeps_the_first_by_bytes() {
    let text: String = (0..100).rev().map(|n| format!("w{n:02} ")).collect();
    let choice = VocabularyChoice::Frequent { min_count: 1, max_words: Some(50) };
    let expected = (0..50).map(|n| format!("w{n:02}"));
    assert!(corpus(&text, choice).unwrap().vocabulary().words().eq(expected));
}

#[test]
fn long_random_text_comes_back_whole_from_memory_and_from_disk() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut text = String::new();
    while text.len() < 2_500_000 {
        text += &"ñx".repeat(random.usize(1..6));
        text += &random.u8(..).to_string();
        text += [" ", "\t", "  ", "\r\n"][random.usize(..3) + usize::from(random.u8(..) == 0)];
    }
    let expected: Vec<Vec<&str>> =
        text.lines().map(|line| line.split_ascii_whitespace().collect()).collect();
    for bytes in [1 << 30, 1 << 21] {
        let job = Job::default().with_memory(MemoryBudget::new(bytes));
        let corpus = Corpus::from_tokenized(&text, &VocabularyChoice::min_count(1), &job).unwrap();
        assert!(sequences(&corpus) == expected);
    }
}

#[test]
fn a_given_vocabulary_keeps_its_ids() {
    let given = Arc::new(Vocabulary::from_words(["silt", "clay", "sand"]).unwrap());
    let corpus = corpus("sand loam sand silt", VocabularyChoice::Given(given)).unwrap();
    assert_eq!(corpus.read_chunk(0).unwrap(), [2, 2, 0]);
    assert_eq!(corpus.counts(), [1, 0, 2]);
}

#[test]
fn nothing_to_keep_is_an_error_that_says_why() {
    let message = |text, choice| corpus(text, choice).unwrap_err().to_string();
    assert!(message(" \n\n", VocabularyChoice::default()).contains("empty"));
    assert_eq!(
        message("sand clay sand", VocabularyChoice::default()),
        "no word reaches the minimum count of 5: the commonest, \"sand\", has 2"
    );
    assert!(message("sand", VocabularyChoice::min_count(0)).contains("at least 1"));
    let given = Arc::new(Vocabulary::from_words(["silt"]).unwrap());
    assert!(message("sand", VocabularyChoice::Given(given)).contains("given vocabulary"));
}
