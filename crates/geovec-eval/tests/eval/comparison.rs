use geovec_core::{Embeddings, Vocabulary};
use geovec_eval::{Metric, Protocol, Searcher, Suite, compare};

use crate::{analogy, assert_near, noise};

const PAIRS: usize = 200;

/// Words `a0 b0 a1 b1 ...` in a circle, where `b` is the nearest to `a` in the first `right` pairs.
fn model(pairs: usize, right: usize) -> Embeddings {
    let words = (0..pairs).flat_map(|pair| [format!("a{pair}"), format!("b{pair}")]);
    let angles = (0..pairs).flat_map(|pair| {
        [0.0, if pair < right { 0.002 } else { 3.0 }].map(|gap| 0.01 * pair as f32 + gap)
    });
    let values = angles.flat_map(|angle| [angle.cos(), angle.sin()]).collect();
    Embeddings::new(Vocabulary::from_words(words).unwrap(), 2, values).unwrap()
}

fn suite() -> Suite {
    let related = (0..PAIRS).map(|pair| [format!("a{pair}"), format!("b{pair}")]);
    Suite { related: related.collect(), ..Suite::default() }
}

#[test]
fn intervals_have_the_binomial_width_and_pairing_finds_a_small_lead() {
    let models = [model(PAIRS, 110), model(PAIRS, 100), model(PAIRS, 110)];
    let [ahead, behind, same] = models.each_ref().map(Searcher::new);
    let named = [("ahead", &ahead), ("behind", &behind), ("same", &same)];
    let found = compare(&named, &suite(), &Protocol::default()).unwrap().all;

    let [low, high] = found.reports[1].score(Metric::ReciprocalRank).interval.unwrap();
    let binomial = 2.0 * 1.96 * (0.25 / PAIRS as f64).sqrt();
    assert!((high - low - binomial).abs() < 0.015, "{low} {high}");

    let [lead, tie] = &found.differences[..] else { panic!() };
    let [low, high] = lead.interval.unwrap();
    assert!(0.0 < low && low < 0.05 && 0.05 < high && high < 0.1, "{lead:?}");
    assert!((lead.relative_gain.unwrap() - 0.1).abs() < 0.005 && lead.p_value.unwrap() < 0.01);
    assert_eq!((tie.baseline, tie.value, tie.p_value), (2, Some(0.0), Some(1.0)));
}

#[test]
fn analogies_that_share_a_pair_on_either_side_are_not_independent() {
    // Every answer is within the deepest rank, so an item fails only by an unknown word.
    let (model, top) = (model(PAIRS, 0), 2 * PAIRS);
    let width = |item: fn(usize) -> String| {
        let analogies = (0..PAIRS).map(|at| analogy("", &item(at))).collect();
        let protocol = Protocol { top: vec![top], ..Protocol::default() };
        let suite = Suite { analogies, ..Suite::default() };
        let found = geovec_eval::evaluate(&Searcher::new(&model), &suite, &protocol).unwrap();
        let [low, high] = found.score(Metric::Top(top)).interval.unwrap();
        (high - low) / (2.0 * 1.96)
    };
    fn shared(at: usize) -> String {
        format!("a{0} {1}{0}", at % 20, ["b", "x"][at % 2])
    }
    let alone = width(|at| {
        format!("a{at} b{} {}{at} a{}", (at + 1) % PAIRS, ["b", "x"][at % 2], (at + 2) % PAIRS)
    });
    let given = width(|at| format!("{} a{} b{}", shared(at), 20 + at / 2, 150 + at % 2));
    let asked = width(|at| format!("a{} b{} {}", 20 + at / 2, 150 + at % 2, shared(at)));
    for (error, units) in [(alone, 200.0), (given, 20.0), (asked, 20.0)] {
        assert!((error / f64::sqrt(0.25 / units) - 1.0).abs() < 0.15, "{error} {units}");
    }
}

#[test]
fn a_lead_that_comes_from_coverage_vanishes_on_common_items() {
    let (large, small) = (model(PAIRS, PAIRS), model(50, 50));
    let named = [("large", &Searcher::new(&large)), ("small", &Searcher::new(&small))];
    let found = compare(&named, &suite(), &Protocol::default()).unwrap();
    assert_near(found.all.differences[0].value, 0.75);
    assert_near(found.common.differences[0].value, 0.0);
    assert_eq!(found.common.reports[0].related_words.items, 50);
    assert_eq!(found.table().rows[1].last(), Some(&geovec_eval::Cell::count(50)));
    assert!(compare(&named[..1], &suite(), &Protocol::default()).is_err());
}

#[test]
fn common_items_are_fully_covered_in_every_task() {
    let suite = Suite::geoscience();
    let models = [4, 7].map(|length| noise(suite.words().filter(|word| word.len() != length), 1));
    let named = [("a", &Searcher::new(&models[0])), ("b", &Searcher::new(&models[1]))];
    let protocol = Protocol { runs: 1, resamples: 0, ..Protocol::default() };
    let found = compare(&named, &suite, &protocol).unwrap();
    for (all, common) in found.all.reports.iter().zip(&found.common.reports) {
        assert!(all.overall.coverage.unwrap() < 0.95);
        assert_eq!((common.overall.coverage, common.overall.interval), (Some(1.0), None));
    }
}
