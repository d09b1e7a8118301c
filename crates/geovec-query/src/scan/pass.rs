use std::collections::HashMap;

use geovec_core::WordId;
use rayon::prelude::*;

use super::formula::UNSETTLED;
use super::shortlist::Shortlists;
use super::{Formula, Question};
use crate::direction::unit_or_zero;
use crate::words::same_but_for_case;
use crate::{Neighbour, Result, Searcher, Top};

/// A pass takes questions until it has this many probes, so that they stay in the cache.
const MOST_PROBES: usize = 2048;

/// How to score a row for one question.
#[derive(Debug, Clone, Copy)]
pub(super) struct Task {
    pub(super) formula: Formula,
    /// Where A, B and C are among the probes.
    pub(super) probes: [u32; 3],
}

/// Questions that are answered together, and their answers so far.
pub(super) struct Pass<'a> {
    pub(super) searcher: &'a Searcher<'a>,
    pub(super) top: Top<'a>,
    pub(super) questions: &'a [&'a Question],
    pub(super) tasks: Vec<Task>,
    /// The unit vectors whose cosines with each row are needed, one after another.
    pub(super) probes: Vec<f32>,
    pub(super) best: Shortlists,
}

impl<'a> Pass<'a> {
    /// A pass for as many of `questions` as fit, and at least one.
    pub(super) fn of_first(
        searcher: &'a Searcher<'a>,
        questions: &'a [&'a Question],
        top: Top<'a>,
    ) -> Result<Self> {
        let dim = searcher.model.dim();
        let (mut tasks, mut probes) = (Vec::new(), Vec::new());
        let mut probe_of_word = HashMap::new();
        for question in questions {
            let count = (probes.len() / dim) as u32;
            if count as usize >= MOST_PROBES {
                break;
            }
            tasks.push(match question {
                Question::Near { unit, .. } => {
                    probes.extend_from_slice(unit);
                    Task { formula: Formula::Cosine, probes: [count; 3] }
                }
                Question::Analogy { words, formula } => {
                    let mut places = [0; 3];
                    for (place, &id) in places.iter_mut().zip(words) {
                        let next = (probes.len() / dim) as u32;
                        *place = *probe_of_word.entry(id).or_insert(next);
                        if *place == next {
                            probes.extend(unit_or_zero(searcher.model.vector(id)?));
                        }
                    }
                    Task { formula: *formula, probes: places }
                }
            });
        }
        let best = Shortlists::new(tasks.len(), top.k);
        Ok(Self { searcher, top, questions: &questions[..tasks.len()], tasks, probes, best })
    }

    /// Puts a row on a question's shortlist, if it is good enough and the question allows it.
    pub(super) fn offer(&self, question: usize, row: usize, score: f32) {
        if score < self.best.floor(question) {
            return;
        }
        let id = WordId(row as u32);
        let left_out = match self.questions[question] {
            Question::Near { words, .. } => words.contains(&id),
            Question::Analogy { words, .. } => {
                let word = self.searcher.word(id);
                words.iter().any(|&given| same_but_for_case(word, self.searcher.word(given)))
            }
        };
        let score = match self.questions[question] {
            _ if left_out => return,
            // All four rows have been read already, so this cannot fail.
            Question::Analogy { words, .. } if score == UNSETTLED => {
                self.searcher.pair_direction(*words, id).unwrap_or_default()
            }
            _ => score,
        };
        self.best.offer(question, id, score);
    }

    pub(super) fn into_answers(self) -> Vec<Vec<Neighbour>> {
        let answer = |question| {
            let rows = self.best.take(question);
            rows.iter().map(|row| self.searcher.neighbour(row.id, row.score)).collect()
        };
        (0..self.tasks.len()).into_par_iter().with_min_len(64).map(answer).collect()
    }
}
