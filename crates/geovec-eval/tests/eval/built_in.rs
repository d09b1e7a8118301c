use std::collections::BTreeSet;

use geovec_eval::{Half, Protocol, Searcher, Suite, evaluate};

use crate::{analogy, noise};

/// The words that any item joins, in either order.
fn word_pairs(suite: &Suite) -> BTreeSet<[&String; 2]> {
    let analogies = suite.analogies.iter().flat_map(|analogy| analogy.words.as_chunks::<2>().0);
    let given = analogies.chain(suite.pairs.iter().map(|pair| &pair.words)).map(|[a, b]| [a, b]);
    let together = suite.tests.iter().flat_map(|test| {
        let couples = test.members.iter().flat_map(|a| test.members.iter().map(move |b| (a, b)));
        couples.filter(|(a, b)| a.category == b.category).map(|(a, b)| [&a.word, &b.word])
    });
    given.chain(together).filter(|[a, b]| a != b).map(|[a, b]| [a.min(b), a.max(b)]).collect()
}

#[test]
fn the_suite_is_large_enough_and_says_who_labelled_it() {
    let suite = Suite::geoscience();
    suite.check().unwrap();
    let relations: BTreeSet<_> = suite.analogies.iter().map(|analogy| &analogy.section).collect();
    assert!(suite.analogies.len() >= 600 && relations.len() >= 12);
    assert!(suite.pairs.len() >= 300 && suite.tests.len() >= 60);
    assert_eq!(suite.raters(), 1);
    let example = analogy("", "claystone clay sandstone sand").words;
    assert!(suite.analogies.iter().any(|analogy| analogy.words == example));
    for suite in
        [suite, Suite::geoscience_half(Half::Tuning), Suite::geoscience_half(Half::Reporting)]
    {
        assert!(suite.name.contains("model-labelled, one rater"));
    }
}

#[test]
fn the_halves_share_no_word_pair() {
    let [tuning, reporting] = [Half::Tuning, Half::Reporting].map(Suite::geoscience_half);
    let (tuning, reporting) = (word_pairs(&tuning), word_pairs(&reporting));
    assert!(tuning.len() > 500 && reporting.len() > 500);
    assert_eq!(tuning.intersection(&reporting).next(), None);
}

#[test]
fn noise_scores_near_chance_on_any_number_of_threads() {
    let suite = Suite::geoscience_half(Half::Tuning);
    let model = noise(suite.words(), 1);
    let protocol = Protocol { runs: 5, resamples: 100, ..Protocol::default() };
    let [one, three] = [1, 3].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| evaluate(&Searcher::new(&model), &suite, &protocol).unwrap())
    });
    assert_eq!(one, three);
    assert_eq!(one.overall.coverage, Some(1.0));
    let (value, [low, high]) = (one.overall.value.unwrap(), one.overall.interval.unwrap());
    assert!(low < value && value < high && high < 0.2, "{:?}", one.overall);
}
