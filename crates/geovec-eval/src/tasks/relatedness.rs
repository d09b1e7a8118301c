use std::ops::Range;

use geovec_query::Searcher;
use serde::Serialize;

use crate::estimate::Estimate;
use crate::lexicon::Lexicon;
use crate::statistics::{mean, multi_kappa, pearson, spearman};
use crate::{Metric, Pair, Part, Protocol, RelatednessScores, Result, Scores};

type Correlation = fn(&[f64], &[f64]) -> Option<f64>;

/// How a model did on one rated pair.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct PairResult {
    /// The pair.
    #[serde(flatten)]
    pub pair: Pair,
    /// The cosine of its words, if the model has both.
    pub cosine: Option<f32>,
}

pub(crate) fn answer(
    searcher: &Searcher<'_>,
    lexicon: &Lexicon<'_>,
    pairs: &[Pair],
) -> Result<Vec<PairResult>> {
    let result = |pair: &Pair| {
        let cosine = lexicon.ids(&pair.words).map(|[a, b]| searcher.similarity(a, b));
        Ok(PairResult { pair: pair.clone(), cosine: cosine.transpose()? })
    };
    pairs.iter().map(result).collect()
}

pub(crate) fn score(
    results: &[PairResult],
    raters: usize,
    protocol: &Protocol,
) -> (RelatednessScores, Vec<Estimate>) {
    let (scores, estimates) = estimate(results, 0..raters, protocol);
    let part = |rater: usize| Part {
        name: format!("rater {}", rater + 1),
        scores: match raters {
            1 => scores.clone(),
            _ => estimate(results, rater..rater + 1, protocol).0,
        },
    };
    let marks = |rater| results.iter().map(|result| result.pair.marks[rater]).collect();
    let kappa = multi_kappa(&(0..raters).map(marks).collect::<Vec<_>>());
    (RelatednessScores { raters: (0..raters).map(part).collect(), scores, kappa }, estimates)
}

fn estimate(
    results: &[PairResult],
    raters: Range<usize>,
    protocol: &Protocol,
) -> (Scores, Vec<Estimate>) {
    let by = |metric, correlation: Correlation| {
        Estimate::new(metric, results.len(), protocol, |picks| {
            let known =
                picks.iter().filter_map(|&at| Some((results[at].cosine?, &results[at].pair)));
            let (cosines, pairs): (Vec<f64>, Vec<&Pair>) =
                known.map(|(cosine, pair)| (f64::from(cosine), pair)).unzip();
            let each = raters.clone().filter_map(|rater| {
                let marks: Vec<_> = pairs.iter().map(|pair| pair.marks[rater]).collect();
                let r = correlation(&cosines, &marks)?;
                Some(if protocol.absolute_correlation { r.abs() } else { r })
            });
            (mean(each), cosines.len() as f64 / picks.len() as f64)
        })
    };
    let estimates = vec![by(Metric::Pearson, pearson), by(Metric::Spearman, spearman)];
    (Scores::new(results.iter().map(|result| result.cosine.is_some()), &estimates), estimates)
}
