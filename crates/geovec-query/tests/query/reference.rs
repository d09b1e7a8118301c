use geovec_core::{Embeddings, Vocabulary, WordId};
use geovec_query::Neighbour;

pub(crate) fn model_of(rows: &[(&str, &[f32])]) -> Embeddings {
    let words = Vocabulary::from_words(rows.iter().map(|row| row.0)).unwrap();
    let values = rows.iter().flat_map(|row| row.1).copied().collect();
    Embeddings::new(words, rows[0].1.len(), values).unwrap()
}

/// Off-centre clumps of very different lengths, with some rows zero and some repeated.
pub(crate) fn random_model(seed: u64, words: usize, dim: usize) -> Embeddings {
    let mut rng = fastrand::Rng::with_seed(seed);
    let mut values: Vec<f32> = Vec::new();
    for row in 0..words {
        let earlier = rng.usize(0..=row.saturating_sub(1)) * dim;
        let (kind, scale) = (rng.u8(0..50), 2f32.powi(rng.i32(-3..=3)));
        for i in 0..dim {
            values.push(match kind {
                0 if row > 20 => 0.0,
                1..=3 if row > 20 => values[earlier + i],
                4..=20 if row > 20 => values[earlier + i] + 0.05 * (rng.f32() - 0.5),
                21 if i == 0 => 100.0,
                _ => scale * (rng.f32() - 0.4),
            });
        }
    }
    let words = Vocabulary::from_words((0..words).map(|row| format!("w{row}"))).unwrap();
    Embeddings::new(words, dim, values).unwrap()
}

pub(crate) fn vector(model: &Embeddings, id: WordId) -> Vec<f64> {
    model.vector(id).unwrap().iter().map(|&x| f64::from(x)).collect()
}

pub(crate) fn mix(terms: &[(&[f64], f64)]) -> Vec<f64> {
    (0..terms[0].0.len()).map(|i| terms.iter().map(|(v, weight)| weight * v[i]).sum()).collect()
}

pub(crate) fn unit(vector: &[f64]) -> Vec<f64> {
    let length = vector.iter().map(|x| x * x).sum::<f64>().sqrt();
    vector.iter().map(|x| if length > 0.0 { x / length } else { 0.0 }).collect()
}

pub(crate) fn cosine(a: &[f64], b: &[f64]) -> f64 {
    unit(a).iter().zip(unit(b)).map(|(a, b)| a * b).sum()
}

pub(crate) fn words(found: &[Neighbour]) -> Vec<&str> {
    found.iter().map(|neighbour| neighbour.word.as_str()).collect()
}

/// Asserts that `found` is the best `k` of the rows that `score` scores, within `tolerance`.
#[track_caller]
pub(crate) fn assert_best(
    model: &Embeddings,
    found: &[Neighbour],
    k: usize,
    tolerance: f64,
    score: impl Fn(WordId) -> Option<f64>,
) {
    let mut expected: Vec<f64> = (0..model.len() as u32).map(WordId).filter_map(&score).collect();
    expected.sort_by(|a, b| b.total_cmp(a));
    expected.truncate(k);
    assert_eq!(found.len(), expected.len());
    for (neighbour, expected) in found.iter().zip(expected) {
        for reference in [expected, score(neighbour.id).expect("the word is a candidate")] {
            let error = (f64::from(neighbour.score) - reference).abs();
            assert!(error <= tolerance * reference.abs().max(1.0), "{neighbour:?}: {reference}");
        }
    }
    assert!(found.is_sorted_by(|a, b| a.score > b.score || (a.score == b.score && a.id < b.id)));
}
