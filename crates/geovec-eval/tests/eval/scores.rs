use geovec_eval::{AnalogyMethod, Cell, Error, Metric, Protocol, Searcher, Suite, evaluate};

use crate::{analogy, assert_near, model, pair, report, test, words};

fn suite() -> Suite {
    Suite {
        name: "small".to_owned(),
        analogies: vec![
            analogy("rock", "clay claystone sand sandstone"),
            analogy("rock", "CLAY Claystone silt siltstone"),
            analogy("rock", "sandstone sand claystone quartz"),
            analogy("water", "river delta lake silt"),
            analogy("water", "river delta ice moraine"),
        ],
        pairs: vec![
            pair("clay claystone", &[1.0, 1.0, 0.0]),
            pair("river delta", &[1.0, 1.0, 0.0]),
            pair("clay lake", &[0.0, 0.0, 1.0]),
            pair("sand quartz", &[1.0, 0.0, 0.0]),
            pair("silt river", &[0.0, 1.0, 1.0]),
            pair("sand silt", &[1.0, 1.0, 1.0]),
            pair("ice river", &[0.0, 0.0, 0.0]),
            pair("void clay", &[2.0, 2.0, 1.0]),
        ],
        related: ["river lake", "clay sand", "clay ice"].map(words).into(),
        tests: vec![
            test(
                "mixed",
                &[("solid", "clay sand silt quartz delta"), ("wet", "river lake silt ice")],
            ),
            test("unknown", &[("solid", "clay sand"), ("cold", "ice firn")]),
        ],
    }
}

#[test]
fn analogy_ranks_match_numpy_by_each_method() {
    let cases = [
        (AnalogyMethod::CosAdd, [1, 3, 4, 7]),
        (AnalogyMethod::CosMul, [1, 4, 4, 7]),
        (AnalogyMethod::PairDirection, [1, 9, 4, 8]),
    ];
    for (method, expected) in cases {
        let found =
            report(&suite(), &Protocol { method, top: vec![usize::MAX], ..Protocol::default() });
        let ranks: Vec<_> = found.items.analogies.iter().filter_map(|item| item.rank).collect();
        assert_eq!((found.analogy.method, &ranks[..]), (method, &expected[..]));
    }
}

#[test]
fn a_headline_score_is_the_answerable_score_times_coverage() {
    let found = report(&suite(), &Protocol::default());
    let top1 = found.score(Metric::Top(1));
    assert_eq!((top1.value, top1.answerable, top1.coverage), (Some(0.2), Some(0.25), Some(0.8)));
    let water = &found.analogy.sections[1];
    assert_eq!((&*water.name, water.scores.items, water.scores.answered), ("water", 2, 1));
    assert_eq!(found.items.unknown_words, ["firn", "ice", "moraine", "void"]);

    let parts = [Metric::Top(5), Metric::Pearson, Metric::VMeasure];
    let sum: f64 = parts.iter().map(|&metric| found.score(metric).value.unwrap()).sum();
    assert_near(found.overall.value, sum / 3.0);
}

#[test]
fn no_spelling_of_a_given_word_may_be_the_answer() {
    let suite =
        Suite { analogies: vec![analogy("", "clay claystone sand Sand")], ..Suite::default() };
    let item = &report(&suite, &Protocol::default()).items.analogies[0];
    assert_eq!((item.answered, item.rank), (true, None));
}

#[test]
fn correlations_match_scipy_and_kappa_matches_nltk() {
    let found = report(&suite(), &Protocol::default()).relatedness;
    let answerable = |scores: &geovec_eval::Scores, metric| scores.get(metric).answerable;
    assert_near(answerable(&found.scores, Metric::Pearson), 0.2435568);
    assert_near(answerable(&found.scores, Metric::Spearman), 0.2553359);
    assert_near(answerable(&found.raters[2].scores, Metric::Pearson), -0.6938119);
    assert_near(found.scores.get(Metric::Pearson).coverage, 0.75);
    assert_near(found.kappa, 0.1272727);
    assert_near(report(&suite(), &Protocol::paper()).score(Metric::Pearson).answerable, 0.7060980);
}

#[test]
fn related_words_are_ranked_among_all_neighbours() {
    let found = report(&suite(), &Protocol::default());
    let ranks: Vec<_> = found.items.related.iter().map(|item| item.rank).collect();
    assert_eq!(ranks, [Some(2), Some(6), None]);
    assert_near(found.score(Metric::ReciprocalRank).value, (1.0 / 2.0 + 1.0 / 6.0) / 3.0);
}

#[test]
fn categorisation_matches_scikit_learn_and_leaves_a_shared_word_unscored() {
    let found = report(&suite(), &Protocol::default());
    let [mixed, unknown] = &found.items.tests[..] else { panic!() };
    let silt = &mixed.words[2];
    assert_eq!((&*silt.word, silt.categories.len()), ("silt", 2));
    approx::assert_abs_diff_eq!(silt.position[..], [-2.21542, 0.24935][..], epsilon = 1e-5);
    assert_near(mixed.scores.map(|scores| scores.v_measure), 0.4787040);
    assert_eq!((mixed.coverage, unknown.coverage, unknown.scores), (6.0 / 7.0, 0.0, None));
    assert_near(found.score(Metric::VMeasure).value, 0.4787040 * 3.0 / 7.0);
}

#[test]
fn a_word_is_not_its_own_neighbour_and_overflow_is_not_a_zero() {
    let pairs =
        vec![pair("clay sand", &[1e300]), pair("clay lake", &[0.0]), pair("sand silt", &[1.0])];
    let suite = Suite { related: vec![words("clay CLAY")], pairs, ..Suite::default() };
    let found = report(&suite, &Protocol::default());
    assert_eq!((found.items.related[0].rank, found.score(Metric::Pearson).value), (None, None));
}

#[test]
fn a_category_is_the_same_in_any_case() {
    let score = |name| {
        let categories = [("solid", "clay silt"), (name, "sand silt"), ("wet", "river lake")];
        let suite = Suite { tests: vec![test("t", &categories)], ..Suite::default() };
        report(&suite, &Protocol::default()).categorisation
    };
    assert_eq!(score("Solid."), score("solid"));
}

#[test]
fn nothing_to_score_gives_no_score_and_never_lifts_the_overall_one() {
    let mut suite =
        Suite { analogies: vec![analogy("", "ice firn snow hail")], ..Suite::default() };
    let found = report(&suite, &Protocol::default());
    assert_eq!((found.overall.value, found.overall.coverage), (None, Some(0.0)));
    let json = serde_json::to_value(&found).unwrap();
    for key in ["/overall", "/analogy/top1", "/relatedness/pearson", "/categorisation/v_measure"] {
        assert!(json.pointer(key).unwrap().is_null(), "{key}");
    }

    suite.tests = vec![test("easy", &[("solid", "clay silt"), ("wet", "river lake")])];
    let found = report(&suite, &Protocol::default());
    assert_near(found.overall.value, found.score(Metric::VMeasure).value.unwrap() / 2.0);
}

#[test]
fn faulty_suites_and_protocols_are_errors() {
    let model = model();
    let error = |suite, protocol| evaluate(&Searcher::new(&model), &suite, &protocol).unwrap_err();
    for marks in [&[1.0][..], &[1.0, f64::NAN, 0.0]] {
        let mut suite = suite();
        suite.pairs.push(pair("clay sand", marks));
        assert!(matches!(error(suite, Protocol::default()), Error::BadMarks { .. }));
    }
    let lone = Suite { tests: vec![test("lone", &[("solid", "clay silt sand")])], ..suite() };
    assert!(matches!(error(lone, Protocol::default()), Error::BadTest { .. }));
    assert!(matches!(error(suite(), Protocol { runs: 0, ..Protocol::default() }), Error::Core(_)));
}

#[test]
fn words_stay_text_in_csv_and_markdown() {
    let suite = Suite { analogies: vec![analogy("=1+1", "a|b <i> \"c\" d,e")], ..suite() };
    let mut table = report(&suite, &Protocol::default()).item_table();
    table.rows.truncate(1);
    assert_eq!(table.rows[0][4], Cell::Count(None));
    assert!(table.to_csv().contains("\nanalogy,'=1+1,\"a|b <i> \"\"c\"\" d,e\","));
    assert!(table.to_markdown().contains(r#"| =1+1 | a\|b \<i\> "c" d,e |"#));

    for (caption, shown) in [("- on a", r"\- on a"), ("# a", r"\# a"), ("1. a", r"1\. a")] {
        table.caption = caption.to_owned();
        assert_eq!(table.to_markdown().lines().next(), Some(shown));
    }
    table.rows[0][0] = Cell::text("\t=1+1");
    assert!(table.to_csv().contains("\n' =1+1,"));
}
