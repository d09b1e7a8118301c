//! Tests of the matrix against a naive counter.

use std::collections::BTreeMap;
use std::sync::Arc;

use approx::assert_relative_eq;
use geovec_cooccur::{Cell, CountParams, Error, Matrix, Ranking, Sides, Weighting, count, merge};
use geovec_core::{Corpus, Job, MemoryBudget, Vocabulary, VocabularyChoice, WordId};

type Counts = BTreeMap<(WordId, WordId), f64>;

fn naive_counts(text: &str, vocabulary: &Vocabulary, params: CountParams) -> Counts {
    let mut counts = Counts::new();
    for line in text.lines() {
        let ids: Vec<_> = line.split(' ').filter_map(|word| vocabulary.id(word)).collect();
        for later in 0..ids.len() {
            for earlier in later.saturating_sub(params.window)..later {
                let weight = match params.weighting {
                    Weighting::InverseDistance => 1.0 / (later - earlier) as f64,
                    Weighting::Flat => 1.0,
                };
                *counts.entry((ids[earlier], ids[later])).or_default() += weight;
                if params.sides == Sides::Both {
                    *counts.entry((ids[later], ids[earlier])).or_default() += weight;
                }
            }
        }
    }
    counts
}

fn skewed_text(random: &mut fastrand::Rng, lines: usize, longest: usize, words: f64) -> String {
    let mut text = String::new();
    for _ in 0..lines {
        for _ in 0..random.usize(1..=longest) {
            text += &format!("w{} ", words.powf(random.f64()) as u32);
        }
        text.push('\n');
    }
    text
}

fn counted(text: &str, choice: &VocabularyChoice, params: CountParams, job: &Job) -> Matrix {
    count(&Corpus::from_tokenized(text, choice, job).unwrap(), params, job).unwrap()
}

fn every_word(text: &str, params: CountParams) -> Matrix {
    counted(text, &VocabularyChoice::min_count(1), params, &Job::default())
}

fn cells(matrix: &Matrix, job: &Job) -> Vec<Cell> {
    let mut cells = Vec::new();
    let push = |cell| {
        cells.push(cell);
        Ok::<_, Error>(())
    };
    matrix.for_each_cell(job, push).unwrap();
    cells
}

fn file_bytes(matrix: &Matrix) -> Vec<u8> {
    let file = tempfile::NamedTempFile::new().unwrap();
    matrix.save(&file).unwrap();
    std::fs::read(&file).unwrap()
}

#[test]
fn the_worked_case() {
    let matrix = every_word("a b a", CountParams { window: 2, ..CountParams::default() });
    let cells = cells(&matrix, &Job::default());
    let found: Vec<_> =
        cells.iter().map(|cell| (cell.word.0, cell.context.0, cell.count)).collect();
    assert_eq!(found, [(0, 0, 1.0), (0, 1, 2.0), (1, 0, 2.0)]);
}

#[test]
fn random_corpora_agree_with_the_naive_counter() {
    let job = Job::default();
    for seed in 0..120 {
        let mut random = fastrand::Rng::with_seed(seed);
        let (lines, words) = if seed < 3 { (1500, 6000.0) } else { (random.usize(1..30), 80.0) };
        let text = "w1 w1 w1\n".to_owned() + &skewed_text(&mut random, lines, 40, words);
        let params = CountParams {
            window: random.usize(1..25),
            weighting: [Weighting::InverseDistance, Weighting::Flat][seed as usize / 2 % 2],
            sides: [Sides::Both, Sides::Left][seed as usize % 2],
        };
        let matrix = counted(&text, &VocabularyChoice::min_count(random.u64(1..4)), params, &job);

        let (found, expected) =
            (cells(&matrix, &job), naive_counts(&text, matrix.vocabulary(), params));
        assert_eq!((found.len(), matrix.cells() as usize), (expected.len(), expected.len()));
        for (cell, (pair, count)) in found.iter().zip(expected) {
            assert_eq!((cell.word, cell.context), pair, "seed {seed}");
            assert_relative_eq!(cell.count, count, max_relative = 2e-6);
        }
    }
}

#[test]
fn neither_threads_nor_budget_change_the_file() {
    let text = skewed_text(&mut fastrand::Rng::with_seed(4), 100_000, 30, 200.0);
    let files =
        [(1, 1 << 30), (7, 1 << 30), (1, 9 << 20), (2, 18 << 20)].map(|(threads, bytes)| {
            let job = Job::default().with_memory(MemoryBudget::new(bytes));
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| {
                file_bytes(&counted(&text, &Default::default(), Default::default(), &job))
            })
        });
    assert!(files.iter().all(|file| *file == files[0]));
}

#[test]
fn shards_merge_into_the_count_of_the_whole() {
    let job = Job::default();
    let mut random = fastrand::Rng::with_seed(5);
    let shards: Vec<_> = (0..70).map(|_| skewed_text(&mut random, 10, 20, 300.0)).collect();
    let whole = counted(&shards.concat(), &Default::default(), Default::default(), &job);
    let given = VocabularyChoice::Given(whole.vocabulary().clone());
    let shard = |text: &String| Ok(counted(text, &given, Default::default(), &job));
    assert!(file_bytes(&merge(shards.iter().map(shard), &job).unwrap()) == file_bytes(&whole));

    let narrow = CountParams { window: 3, ..Default::default() };
    for (other, difference) in [
        (every_word(&shards[0], Default::default()), "vocabulary"),
        (counted(&shards[0], &given, narrow, &job), "window"),
    ] {
        let message = merge([shard(&shards[1]), Ok(other)], &job).unwrap_err().to_string();
        assert!(message.contains("matrix 2") && message.contains(difference), "{message}");
    }
}

#[test]
fn shuffled_cells_make_the_same_matrix_under_a_small_budget() {
    let mut random = fastrand::Rng::with_seed(6);
    let text = skewed_text(&mut random, 20_000, 30, 200.0);
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    for sides in [Sides::Both, Sides::Left] {
        let matrix = every_word(&text, CountParams { sides, ..Default::default() });
        let expected = cells(&matrix, &Job::default());
        assert!(expected == cells(&matrix, &Job::default().with_memory(MemoryBudget::new(40_000))));

        let mut shuffled = expected.clone();
        random.shuffle(&mut shuffled);
        let job = Job::default().with_memory(MemoryBudget::new(2_600_000));
        let shuffled = shuffled.into_iter().map(Ok::<_, Error>);
        let rebuilt =
            pool.install(|| Matrix::from_cells(matrix.vocabulary().clone(), shuffled, &job));
        let rebuilt = rebuilt.unwrap();
        assert_eq!(rebuilt.is_symmetric(), sides == Sides::Both);
        assert!(cells(&rebuilt, &job) == expected);
    }
}

#[test]
fn bad_cells_are_refused_with_their_place() {
    let vocabulary = Arc::new(Vocabulary::from_words(["a", "b", "c"]).unwrap());
    let message = |context, count| {
        let cell = |context, count| Ok(Cell { word: WordId(0), context: WordId(context), count });
        let cells = [cell(1, 1e12), cell(context, count)];
        Matrix::from_cells::<Error>(vocabulary.clone(), cells, &Job::default())
            .unwrap_err()
            .to_string()
    };
    for count in [0.0, -1.0, f64::NAN, f64::INFINITY] {
        assert!(message(2, count).starts_with(&format!("record 2 has the count {count}")));
    }
    assert!(message(3, 1.0).starts_with("record 2 names word 3"));
    assert!(message(1, 1e12).contains("past the limit"));
}

#[test]
fn answers_follow_the_formulae_also_from_a_file() {
    let text = skewed_text(&mut fastrand::Rng::with_seed(7), 600, 30, 3000.0);
    for sides in [Sides::Both, Sides::Left] {
        let params = CountParams { sides, ..Default::default() };
        let file = tempfile::NamedTempFile::new().unwrap();
        every_word(&text, params).save(&file).unwrap();
        let matrix = Matrix::open(&file).unwrap();
        let counts = naive_counts(&text, matrix.vocabulary(), params);
        let sum = |keep: &dyn Fn(WordId, WordId) -> bool| -> f64 {
            counts.iter().filter(|&(&(i, j), _)| keep(i, j)).map(|(_, count)| count).sum()
        };

        let ids = [0, 3, 40, 1200].map(WordId);
        for pair in matrix.table(&ids, &ids[1..]).unwrap().concat() {
            let count = sum(&|i, j| (i, j) == (pair.word, pair.context));
            let (row, column) = (sum(&|i, _| i == pair.word), sum(&|_, j| j == pair.context));
            assert_relative_eq!(pair.count, count, max_relative = 1e-12);
            assert_eq!(pair.probability.is_some(), row > 0.0);
            assert_relative_eq!(pair.probability.unwrap_or(0.0) * row, count, max_relative = 1e-12);
            assert_eq!(pair.pmi.is_some(), count > 0.0);
            if let Some(pmi) = pair.pmi {
                assert_relative_eq!(
                    pmi,
                    (count * sum(&|_, _| true) / row / column).log2(),
                    epsilon = 1e-9
                );
            }
        }

        let contexts = matrix.contexts(ids[2], Ranking::Count, usize::MAX).unwrap();
        assert_eq!(contexts.len(), counts.keys().filter(|(i, _)| *i == ids[2]).count());
        assert!(contexts.is_sorted_by(|a, b| a.count >= b.count));
        let best = contexts.iter().filter_map(|pair| pair.pmi).fold(f64::MIN, f64::max);
        assert_eq!(matrix.contexts(ids[2], Ranking::Pmi, 1).unwrap()[0].pmi, Some(best));
        assert!(matrix.association(WordId(0), WordId(99_999)).is_err());
    }
}
