//! Tests of the evaluator through its public interface.

mod built_in;
mod comparison;
#[cfg(feature = "read")]
mod files;
mod scores;

use geovec_core::{Embeddings, Vocabulary};
use geovec_eval::{
    Analogy, CategoryTest, Member, Pair, Protocol, Report, Searcher, Suite, evaluate,
};

/// Small, lopsided vectors. The figures that tests expect of them come from other tools.
const VECTORS: [(&str, [f32; 4]); 12] = [
    ("clay", [0.9, 0.1, 0.2, 0.0]),
    ("claystone", [1.0, 0.2, 1.1, 0.1]),
    ("sand", [0.1, 1.3, 0.1, 0.2]),
    ("sandstone", [0.2, 1.0, 1.2, 0.0]),
    ("silt", [0.7, 0.8, -0.1, 0.1]),
    ("siltstone", [1.5, 1.4, 2.6, 0.9]),
    ("Sand", [-0.2, 1.1, 0.9, 0.1]),
    ("river", [-3.0, 0.4, 0.1, 4.0]),
    ("delta", [-2.6, 1.0, -0.3, 3.1]),
    ("lake", [-3.5, -0.2, 0.2, 3.3]),
    ("quartz", [0.0, 0.6, 0.5, -0.4]),
    ("void", [0.0; 4]),
];

fn model() -> Embeddings {
    let words = Vocabulary::from_words(VECTORS.map(|row| row.0)).unwrap();
    Embeddings::new(words, 4, VECTORS.map(|row| row.1).concat()).unwrap()
}

/// Random vectors for `words`.
fn noise<'a>(words: impl Iterator<Item = &'a str>, seed: u64) -> Embeddings {
    let words: std::collections::BTreeSet<_> = words.collect();
    let mut rng = fastrand::Rng::with_seed(seed);
    let values = (0..8 * words.len()).map(|_| rng.f32() - 0.5).collect();
    Embeddings::new(Vocabulary::from_words(words).unwrap(), 8, values).unwrap()
}

fn report(suite: &Suite, protocol: &Protocol) -> Report {
    evaluate(&Searcher::new(&model()), suite, protocol).unwrap()
}

fn words<const N: usize>(text: &str) -> [String; N] {
    text.split(' ').map(str::to_owned).collect::<Vec<_>>().try_into().unwrap()
}

fn analogy(section: &str, text: &str) -> Analogy {
    Analogy { section: section.to_owned(), words: words(text) }
}

fn pair(text: &str, marks: &[f64]) -> Pair {
    Pair { words: words(text), marks: marks.to_vec() }
}

fn test(name: &str, categories: &[(&str, &str)]) -> CategoryTest {
    let members = categories.iter().flat_map(|&(category, words)| {
        words.split(' ').map(|word| Member { category: category.to_owned(), word: word.to_owned() })
    });
    CategoryTest { name: name.to_owned(), members: members.collect() }
}

#[track_caller]
fn assert_near(found: Option<f64>, expected: f64) {
    approx::assert_abs_diff_eq!(found.unwrap(), expected, epsilon = 1e-6);
}
