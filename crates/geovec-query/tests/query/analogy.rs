use geovec_core::WordId;
use geovec_kernels::SimdLevel;
use geovec_query::{AnalogyMethod, Error, Searcher};

use crate::reference::{assert_best, cosine, mix, model_of, random_model, unit, vector, words};

pub(crate) const METHODS: [AnalogyMethod; 3] =
    [AnalogyMethod::CosAdd, AnalogyMethod::CosMul, AnalogyMethod::PairDirection];

fn score(method: AnalogyMethod, [a, b, c]: &[Vec<f64>; 3], y: &[f64]) -> f64 {
    let shifted = |given| (1.0 + cosine(y, given)) / 2.0;
    match method {
        AnalogyMethod::CosAdd => {
            cosine(y, &mix(&[(&unit(a), -1.0), (&unit(b), 1.0), (&unit(c), 1.0)]))
        }
        AnalogyMethod::CosMul => shifted(b) * shifted(c) / (shifted(a) + 1e-6),
        AnalogyMethod::PairDirection => {
            cosine(&mix(&[(c, 1.0), (a, -1.0)]), &mix(&[(y, 1.0), (b, -1.0)]))
        }
    }
}

#[test]
fn each_method_follows_its_formula_singly_and_in_a_batch() {
    let questions = [[0, 1, 2], [2, 1, 0], [5, 5, 9], [7, 1, 1]].map(|ids| ids.map(WordId));
    for (seed, level) in (10..).zip(SimdLevel::available()) {
        let model = random_model(seed, 400, 27);
        let searcher = Searcher::new(&model).with_simd_level(level);
        for method in METHODS {
            let answers = searcher.analogy_batch(&questions, method, 400).unwrap();
            for (question, found) in questions.into_iter().zip(answers) {
                let (found, given) = (found.unwrap(), question.map(|id| vector(&model, id)));
                assert_best(&model, &found, 400, 1e-3, |id| {
                    (!question.contains(&id)).then(|| score(method, &given, &vector(&model, id)))
                });
                assert_eq!(searcher.analogy(question, method, 5).unwrap(), found[..5]);
            }
        }
    }
}

#[test]
fn no_spelling_of_a_given_word_is_an_answer() {
    let model = model_of(&[
        ("rock", &[1.0, 0.0]),
        ("Rock", &[1.0, 0.1]),
        ("löss", &[0.0, 1.0]),
        ("LÖSS", &[0.1, 1.0]),
        ("void", &[0.0, 0.0]),
        ("soil", &[-1.0, -1.0]),
    ]);
    let searcher = Searcher::new(&model);
    for method in METHODS {
        let found = searcher.analogy(["rock", "void", "löss"], method, 9).unwrap();
        assert_eq!(words(&found), ["soil"]);
        assert!(found[0].score.is_finite());
    }
    let still = searcher.analogy(["rock", "soil", "rock"], AnalogyMethod::PairDirection, 1);
    assert!(matches!(still, Err(Error::NoDirection { .. })));
}
