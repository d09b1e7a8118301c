use geovec_query::{Error as QueryError, Searcher};
use serde::Serialize;

use crate::estimate::{Estimate, Tally};
use crate::lexicon::{Lexicon, folded};
use crate::suite::groups;
use crate::{Analogy, AnalogyScores, Metric, Part, Protocol, Result, Scores};

const ANSWERS_KEPT: usize = 3;
/// Bounds the memory for answers when a deep rank is asked for.
const ANSWERS_AT_ONCE: usize = 1 << 20;

/// How a model did on one analogy.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AnalogyResult {
    /// The analogy.
    #[serde(flatten)]
    pub analogy: Analogy,
    /// Whether the model has all four words.
    pub answered: bool,
    /// The place of D among the answers, from 1, if it is within the deepest rank that is scored.
    pub rank: Option<usize>,
    /// The model's first three answers.
    pub answers: Vec<String>,
}

pub(crate) fn answer(
    searcher: &Searcher<'_>,
    lexicon: &Lexicon<'_>,
    analogies: &[Analogy],
    protocol: &Protocol,
) -> Result<Vec<AnalogyResult>> {
    let unanswered =
        |analogy| AnalogyResult { analogy, answered: false, rank: None, answers: vec![] };
    let mut results: Vec<_> = analogies.iter().cloned().map(unanswered).collect();
    let known =
        results.iter_mut().filter_map(|result| Some((lexicon.ids(&result.analogy.words)?, result)));
    let mut known: Vec<_> = known.collect();

    let vocabulary = searcher.model().vocabulary();
    let depth = protocol.ranks().into_iter().fold(1, usize::max).min(vocabulary.len().max(1));
    for batch in known.chunks_mut(ANSWERS_AT_ONCE.div_ceil(depth)) {
        let questions: Vec<_> = batch.iter().map(|&([a, b, c, _], _)| [a, b, c]).collect();
        let answers = searcher.analogy_batch(&questions, protocol.method, depth)?;
        for ((ids, result), answers) in batch.iter_mut().zip(answers) {
            let answers = match answers {
                // The model has the words, and its vectors cancel: that is a miss.
                Err(QueryError::NoDirection { .. }) => Vec::new(),
                other => other?,
            };
            let expected = folded(vocabulary.word(ids[3]));
            result.answered = true;
            result.rank =
                answers.iter().position(|found| folded(&found.word) == expected).map(|at| at + 1);
            result.answers =
                answers.iter().take(ANSWERS_KEPT).map(|found| found.word.clone()).collect();
        }
    }
    Ok(results)
}

pub(crate) fn score(
    results: &[AnalogyResult],
    protocol: &Protocol,
) -> (AnalogyScores, Vec<Estimate>) {
    let sections = groups(results, |result| &result.analogy.section);
    let section = |results: &Vec<&AnalogyResult>| Part {
        name: results[0].analogy.section.clone(),
        scores: estimate(results, protocol).0,
    };
    let sections = sections.iter().map(section).collect();
    let (scores, estimates) = estimate(&results.iter().collect::<Vec<_>>(), protocol);
    (AnalogyScores { method: protocol.method, scores, sections }, estimates)
}

fn estimate(results: &[&AnalogyResult], protocol: &Protocol) -> (Scores, Vec<Estimate>) {
    // Analogies that end in the same C and D succeed or fail together, so they are one unit.
    let units = groups(results.iter().copied(), |result| &result.analogy.words[2..]);
    let within = |top: usize| {
        let tally = |result: &&AnalogyResult| {
            Tally::of(result.answered.then(|| result.rank.is_some_and(|rank| rank <= top).into()))
        };
        let units: Vec<_> = units.iter().map(|unit| Tally::total(unit.iter().map(tally))).collect();
        Estimate::of_mean(Metric::Top(top), &units, protocol)
    };
    let estimates: Vec<_> = protocol.ranks().into_iter().map(within).collect();
    (Scores::new(results.iter().map(|result| result.answered), &estimates), estimates)
}
