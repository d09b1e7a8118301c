//! Finds the best rows for a batch of questions, in one pass over the model.

mod formula;
mod full;
mod narrow;
mod pass;
mod shortlist;

use geovec_core::WordId;
use rayon::prelude::*;

use crate::{Answer, Neighbour, Result, Searcher, Top};
pub(crate) use formula::Formula;
pub(crate) use narrow::NarrowCopy;
use pass::Pass;

/// Questions are posed this many at a time, which bounds the memory for their vectors.
const QUESTIONS_AT_ONCE: usize = 1 << 15;

/// A question whose words have been found.
#[derive(Debug)]
pub(crate) enum Question {
    /// The cosine with `unit`, for any row but `words`.
    Near { unit: Vec<f32>, words: Vec<WordId> },
    /// A formula of the cosines with `words`, for any row not spelled as one of them.
    Analogy { words: [WordId; 3], formula: Formula },
}

impl Searcher<'_> {
    pub(crate) fn answer_one(&self, question: Question, top: Top<'_>) -> Answer {
        let mut answers = self.answer_all(&[&question], top)?;
        Ok(answers.swap_remove(0))
    }

    pub(crate) fn answer_each<T: Sync>(
        &self,
        items: &[T],
        pose: impl Fn(&T) -> Result<Question> + Sync,
        top: Top<'_>,
    ) -> Result<Vec<Answer>> {
        let mut answers = Vec::with_capacity(items.len());
        for items in items.chunks(QUESTIONS_AT_ONCE) {
            let posed: Vec<_> = items.par_iter().map(&pose).collect();
            let sound: Vec<_> = posed.iter().flatten().collect();
            let mut found = self.answer_all(&sound, top)?.into_iter();
            let answer = |posed: Result<_>| posed.map(|_| found.next().unwrap_or_default());
            answers.extend(posed.into_iter().map(answer));
        }
        Ok(answers)
    }

    fn answer_all(&self, mut questions: &[&Question], top: Top<'_>) -> Result<Vec<Vec<Neighbour>>> {
        let top = top.among_first(if top.k == 0 { 0 } else { self.model.len() });
        let mut answers = Vec::with_capacity(questions.len());
        while !questions.is_empty() {
            let pass = Pass::of_first(self, questions, top)?;
            questions = &questions[pass.tasks.len()..];
            match narrow::copy_for(&pass)? {
                Some(blocks) => narrow::scan(&pass, blocks)?,
                None => full::scan(&pass)?,
            }
            answers.append(&mut pass.into_answers());
        }
        Ok(answers)
    }
}
