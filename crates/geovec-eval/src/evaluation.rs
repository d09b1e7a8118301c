use geovec_core::{Embeddings, Vocabulary};
use geovec_query::Searcher;
use ndarray::ArrayView2;

use crate::estimate::Estimate;
use crate::lexicon::Lexicon;
use crate::tasks::{analogy, categorisation, related_words, relatedness};
use crate::{Items, Metric, Protocol, Report, Result, Suite};

/// Scores the model behind `searcher`.
///
/// A suite's word is the one that [`Searcher::find`] gives, or else the model's first that differs
/// only in case. A word whose vector is zero counts as unknown.
///
/// # Errors
/// If the suite or the protocol fails its `check`, or the model's file is damaged.
pub fn evaluate(searcher: &Searcher<'_>, suite: &Suite, protocol: &Protocol) -> Result<Report> {
    Ok(measure(searcher, &Lexicon::new(searcher, suite)?, suite, protocol)?.0)
}

/// [`evaluate`] for distinct `words`, and `vectors` with a row for each, which are copied.
pub fn evaluate_matrix<W: AsRef<str>>(
    words: impl IntoIterator<Item = W>,
    vectors: ArrayView2<'_, f32>,
    suite: &Suite,
    protocol: &Protocol,
) -> Result<Report> {
    let model = Embeddings::from_matrix(Vocabulary::from_words(words)?, vectors)?;
    evaluate(&Searcher::new(&model), suite, protocol)
}

/// The report, and the estimates behind its headline scores.
pub(crate) fn measure(
    searcher: &Searcher<'_>,
    lexicon: &Lexicon<'_>,
    suite: &Suite,
    protocol: &Protocol,
) -> Result<(Report, Vec<Estimate>)> {
    protocol.check()?;
    suite.check()?;
    let items = Items {
        analogies: analogy::answer(searcher, lexicon, &suite.analogies, protocol)?,
        pairs: relatedness::answer(searcher, lexicon, &suite.pairs)?,
        related: related_words::answer(searcher.model(), lexicon, &suite.related)?,
        tests: categorisation::answer(searcher.model(), lexicon, &suite.tests, protocol)?,
        unknown_words: lexicon.unknown(suite),
    };
    let (analogy, of_analogies) = analogy::score(&items.analogies, protocol);
    let (relatedness, of_pairs) = relatedness::score(&items.pairs, suite.raters(), protocol);
    let (related_words, of_related) = related_words::score(&items.related, protocol);
    let (categorisation, of_tests) = categorisation::score(&items.tests, protocol);

    let mut estimates = [of_analogies, of_pairs, of_related, of_tests].concat();
    let parts = Metric::OVERALL_PARTS;
    let overall = Estimate::overall(estimates.iter().filter(|part| parts.contains(&part.metric)));
    let report = Report {
        suite: suite.name.clone(),
        protocol: protocol.clone(),
        overall: overall.score,
        analogy,
        relatedness,
        related_words,
        categorisation,
        items,
    };
    estimates.push(overall);
    Ok((report, estimates))
}
