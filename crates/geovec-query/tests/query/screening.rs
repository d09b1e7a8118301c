use geovec_core::{Embeddings, WordId};
use geovec_kernels::SimdLevel;
use geovec_query::{AnalogyMethod, Candidates, Neighbour, Query, Searcher, Top};

use crate::reference::random_model;

/// Neighbours and analogies of many words, with or without the narrow copy.
fn answers(
    model: &Embeddings,
    level: SimdLevel,
    top: Top<'_>,
    narrow: bool,
) -> Vec<Vec<Neighbour>> {
    let searcher = || Searcher::new(model).with_simd_level(level);
    let ids = (0..23).map(|n| WordId(n * 131));
    let queries: Vec<Query<'_>> = ids.clone().map(Query::from).collect();
    let questions: Vec<_> = ids.map(|id| [id, WordId(id.0 + 1), WordId(5)]).collect();
    let method = AnalogyMethod::CosAdd;
    let answers: Vec<_> = if narrow {
        let searcher = searcher();
        searcher.prepare().unwrap();
        let analogies = searcher.analogy_batch(&questions, method, top).unwrap();
        searcher.nearest_batch(&queries, top).unwrap().into_iter().chain(analogies).collect()
    } else {
        // A new searcher scans in full for its first question.
        let analogies = questions.iter().map(|&words| searcher().analogy(words, method, top));
        queries.into_iter().map(|query| searcher().nearest(query, top)).chain(analogies).collect()
    };
    answers.into_iter().map(Result::unwrap_or_default).collect()
}

#[test]
fn screening_changes_no_bit_of_any_answer_on_any_number_of_threads() {
    for (seed, level) in (20..).zip(SimdLevel::available()) {
        for (dim, threads) in [(1, 1), (2, 7), (33, 2), (131, 3)] {
            let model = random_model(seed, 5001, dim);
            let thirds = Candidates::matching(model.vocabulary(), |id, _| id.0 % 3 == 0);
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            for top in [Top::new(10), Top::new(3).among(&thirds).among_first(4001)] {
                let screened = pool.install(|| answers(&model, level, top, true));
                assert_eq!(screened, answers(&model, level, top, false));
            }
        }
    }
}

#[test]
fn rows_of_extreme_length_survive_screening() {
    let ordinary = random_model(9, 4000, 8);
    let scales = [1e-43, 1e-38, 1e-31, 1e-20, 1.0, 1e34].into_iter().cycle();
    let rows = ordinary.values().unwrap().chunks(8).zip(scales);
    let values = rows.flat_map(|(row, scale)| row.iter().map(move |x| x * scale)).collect();
    let model = Embeddings::new(ordinary.vocabulary().clone(), 8, values).unwrap();
    let [screened, full] =
        [true, false].map(|narrow| answers(&model, SimdLevel::best(), Top::new(5), narrow));
    assert_eq!(screened, full);
    assert!(full.iter().flatten().all(|neighbour| neighbour.score.is_finite()));
}

#[test]
fn a_batch_of_several_passes_keeps_its_order() {
    let model = random_model(4, 600, 6);
    let searcher = Searcher::new(&model);
    let queries: Vec<Query<'_>> = (0..5000).map(|n| WordId(n % 17).into()).collect();
    for (query, found) in queries.iter().zip(searcher.nearest_batch(&queries, 1).unwrap()) {
        assert_eq!(found.unwrap(), searcher.nearest(query.clone(), 1).unwrap());
    }
}
