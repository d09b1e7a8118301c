use approx::assert_abs_diff_eq;
use geovec_core::{TextToTerms, WordId};
use geovec_kernels::SimdLevel;
use geovec_query::{Candidates, Error, Query, Searcher, Top};

use crate::reference::{assert_best, cosine, mix, model_of, random_model, unit, vector, words};

#[test]
fn words_vectors_and_sums_find_the_best_rows_at_every_level() {
    for (seed, level) in (0..).zip(SimdLevel::available()) {
        for (rows, dim, k) in [(4, 1, 10), (97, 3, 200), (700, 50, 10), (300, 301, 1)] {
            let model = random_model(seed, rows, dim);
            let searcher = Searcher::new(&model).with_simd_level(level);
            let [a, b] = [1, 3].map(|id| vector(&model, WordId(id)));
            let near = |target: &[f64], id| cosine(target, &vector(&model, id));

            let found = searcher.nearest("w1", k).unwrap();
            assert_best(&model, &found, k, 1e-5, |id| (id.0 != 1).then(|| near(&a, id)));
            let found = searcher.nearest(Query::Vector(model.vector(WordId(3)).unwrap()), k);
            assert_best(&model, &found.unwrap(), k, 1e-5, |id| Some(near(&b, id)));

            let sum = mix(&[(&unit(&a), 2.0), (&unit(&b), -0.5)]);
            let found = searcher.nearest(Query::sum([("w1", 2.0), ("w3", -0.5)]), k).unwrap();
            let score = |id: WordId| (id.0 != 1 && id.0 != 3).then(|| near(&sum, id));
            assert_best(&model, &found, k, 1e-5, score);

            for (id, found) in (0..).map(WordId).zip(searcher.cosines("w1").unwrap()) {
                assert_abs_diff_eq!(f64::from(found), near(&a, id), epsilon = 1e-5);
            }
        }
    }
}

#[test]
fn only_candidates_are_answers() {
    let model = random_model(7, 900, 20);
    let sevenths = Candidates::matching(model.vocabulary(), |id, _| id.0 % 7 == 0 && id.0 > 200);
    let target = vector(&model, WordId(2));
    let top = Top::new(12).among(&sevenths).among_first(555);
    let found = Searcher::new(&model).nearest("w2", top).unwrap();
    assert_best(&model, &found, 12, 1e-5, |id| {
        (id.0 % 7 == 0 && id.0 > 200 && id.0 < 555).then(|| cosine(&target, &vector(&model, id)))
    });
    assert_eq!(Searcher::new(&model).nearest("w2", 0).unwrap(), []);
}

#[test]
fn zero_vectors_score_zero_and_ties_keep_the_order_of_the_model() {
    let model = model_of(&[
        ("away", &[-1.0, 0.0]),
        ("void", &[0.0, 0.0]),
        ("across", &[-0.0, -2.0]),
        ("tiny", &[1e-30, 0.0]),
        ("huge", &[1e30, 0.0]),
        ("here", &[1.0, 0.0]),
    ]);
    let searcher = Searcher::new(&model);
    let found = searcher.nearest("here", usize::MAX).unwrap();
    assert_eq!(words(&found), ["tiny", "huge", "void", "across", "away"]);
    assert_eq!(found.iter().map(|n| n.score).collect::<Vec<_>>(), [1.0, 1.0, 0.0, 0.0, -1.0]);
    assert_eq!(searcher.similarity("void", "here").unwrap(), 0.0);
    assert_eq!(searcher.similarity("tiny", "huge").unwrap(), 1.0);
    assert_eq!(
        searcher.nearest("void", 3).unwrap_err().to_string(),
        "the vector of \"void\" is zero, so no word is nearer to it than another"
    );
}

#[test]
fn a_faulty_query_spoils_only_its_own_answer() {
    let model = model_of(&[("sand", &[1.0, 0.0]), ("silt", &[1.0, 0.5]), ("peat", &[0.0, 1.0])]);
    let queries = [
        Query::Vector(&[1.0]),
        "sand".into(),
        Query::Vector(&[f32::NAN, 1.0]),
        Query::sum([("sand", 1.0), ("sand", -1.0)]),
        Query::sum([("sand", f32::INFINITY)]),
        WordId(3).into(),
        "peat".into(),
    ];
    let answers = Searcher::new(&model).nearest_batch(&queries, 1).unwrap();
    let answers: Vec<_> = answers
        .into_iter()
        .map(|answer| answer.map_or_else(|error| error.to_string(), |found| found[0].word.clone()))
        .collect();
    let expected = [
        "the vector has 1 dimensions, and the model has 2",
        "silt",
        "a vector's component must be finite, not NaN",
        "the sum of the words is zero, so no word is nearer to it than another",
        "a word's weight must be finite, not inf",
        "there is no word with id 3 among 3",
        "silt",
    ];
    assert_eq!(answers, expected);
}

#[test]
fn the_odd_one_out_comes_first() {
    let model = model_of(&[("sand", &[9.0, 0.0]), ("cat", &[0.0, 50.0]), ("silt", &[0.4, 0.3])]);
    let searcher = Searcher::new(&model);
    let ranked = searcher.odd_one_out(["sand", "cat", "silt"]).unwrap();
    assert_eq!(words(&ranked), ["cat", "sand", "silt"]);
    // The unit vectors sum to (1.8, 1.6).
    assert_abs_diff_eq!(ranked[0].score, 1.6 / 1.8f32.hypot(1.6), epsilon = 1e-6);
    assert!(searcher.odd_one_out(["sand", "cat"]).is_err());
}

struct Singular;

impl TextToTerms for Singular {
    fn for_each_term(&self, text: &str, each: &mut dyn FnMut(&str)) {
        for word in text.split(' ').filter(|word| *word != "the") {
            each(word.to_lowercase().trim_end_matches('s'));
        }
    }
}

#[test]
fn typed_words_are_tried_exactly_and_then_through_the_pipeline() {
    let names = ["granule", "granite", "granitic", "andisol", "Sands", "sand"];
    let model = model_of(&names.map(|word| (word, &[1.0][..])));
    let searcher = Searcher::new(&model).with_pipeline(Some(&Singular));
    assert_eq!(searcher.resolve("Andisols").unwrap(), WordId(3));
    assert_eq!(searcher.resolve("Sands").unwrap(), WordId(4));
    assert!(matches!(searcher.resolve("the"), Err(Error::DroppedWord { .. })));
    assert!(matches!(searcher.resolve("granite sand"), Err(Error::SeveralWords { .. })));
    assert_eq!(
        searcher.resolve("Grantie").unwrap_err().to_string(),
        r#""Grantie" is not in the vocabulary; did you mean "granite", "granule" or "granitic"?"#
    );
    assert_eq!(
        Searcher::new(&model).resolve("ANDISOL").unwrap_err().to_string(),
        r#""ANDISOL" is not in the vocabulary; did you mean "andisol"?"#
    );
    assert_eq!(
        searcher.resolve("xyz").unwrap_err().to_string(),
        r#""xyz" is not in the vocabulary"#
    );
}
