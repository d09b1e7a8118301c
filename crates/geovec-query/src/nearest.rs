use geovec_core::WordId;
use rayon::prelude::*;

use crate::direction::Direction;
use crate::scan::Question;
use crate::{Answer, Error, Result, Searcher, Top, Word};

/// What to search near. A `&str`, a `&String` and a [`WordId`] all convert to it.
#[derive(Debug, Clone, PartialEq)]
pub enum Query<'a> {
    /// A word, which is left out of the answers.
    Word(Word<'a>),
    /// A vector of the model's dimension.
    Vector(&'a [f32]),
    /// A weighted sum of words, each first scaled to unit length. A negative weight subtracts. The
    /// words are left out of the answers.
    Sum(Vec<(Word<'a>, f32)>),
}

impl<'a> Query<'a> {
    /// A [`Sum`](Self::Sum) of words with their weights.
    pub fn sum<W: Into<Word<'a>>>(terms: impl IntoIterator<Item = (W, f32)>) -> Self {
        Self::Sum(terms.into_iter().map(|(word, weight)| (word.into(), weight)).collect())
    }
}

impl<'a, W: Into<Word<'a>>> From<W> for Query<'a> {
    fn from(word: W) -> Self {
        Self::Word(word.into())
    }
}

impl Searcher<'_> {
    /// The words nearest to `query` by cosine, best first.
    pub fn nearest<'q>(&self, query: impl Into<Query<'q>>, top: impl Into<Top<'q>>) -> Answer {
        self.answer_one(self.question_near(&query.into())?, top.into())
    }

    /// [`nearest`](Self::nearest) for each query, in far less time than asking one by one.
    ///
    /// A faulty query spoils only its own answer. The whole call fails only on a damaged model.
    pub fn nearest_batch<'q>(
        &self,
        queries: &[Query<'_>],
        top: impl Into<Top<'q>>,
    ) -> Result<Vec<Answer>> {
        self.answer_each(queries, |query| self.question_near(query), top.into())
    }

    /// The cosine of `query` with every word of the model, in order of id.
    pub fn cosines<'q>(&self, query: impl Into<Query<'q>>) -> Result<Vec<f32>> {
        let (unit, _) = self.direction_of(&query.into())?;
        self.all_cosines(&unit)
    }

    /// The words by their cosine with the mean of all their unit vectors, lowest first: the first
    /// is the odd one out. Equal scores keep the order given.
    pub fn odd_one_out<'w, W: Into<Word<'w>>>(&self, words: impl IntoIterator<Item = W>) -> Answer {
        let terms: Vec<_> = words.into_iter().map(|word| (word.into(), 1.0)).collect();
        let count = terms.len();
        geovec_core::Error::check_parameter(count > 2, "the number of words", "3 or more", count)?;
        let (mean, ids) = self.direction_of(&Query::Sum(terms))?;
        let scored = ids.par_iter().map(|&id| Ok(self.neighbour(id, self.cosine_with(&mean, id)?)));
        let mut scored = scored.collect::<Answer>()?;
        scored.sort_by(|a, b| a.score.total_cmp(&b.score));
        Ok(scored)
    }

    fn question_near(&self, query: &Query<'_>) -> Result<Question> {
        let (unit, words) = self.direction_of(query)?;
        Ok(Question::Near { unit, words })
    }

    /// The query as a unit vector, and the words that it names.
    pub(crate) fn direction_of(&self, query: &Query<'_>) -> Result<(Vec<f32>, Vec<WordId>)> {
        let mut ids = Vec::new();
        let direction = match *query {
            Query::Word(word) => {
                ids.push(self.resolve(word)?);
                Direction::of(self.model.vector(ids[0])?)
            }
            Query::Vector(vector) => {
                if vector.len() != self.model.dim() {
                    return Err(Error::Dimension {
                        found: vector.len(),
                        expected: self.model.dim(),
                    });
                }
                vector.iter().try_for_each(|&x| check_finite("a vector's component", x))?;
                Direction::of(vector)
            }
            Query::Sum(ref terms) => {
                let mut vectors = Vec::with_capacity(terms.len());
                for &(word, weight) in terms {
                    check_finite("a word's weight", weight)?;
                    let id = self.resolve(word)?;
                    vectors.push((self.model.vector(id)?, f64::from(weight)));
                    ids.push(id);
                }
                Direction::of_unit_sum(&vectors)
            }
        };
        let what = || match query {
            Query::Word(_) => format!("the vector of {:?}", self.word(ids[0])),
            Query::Vector(_) => "the vector".to_owned(),
            Query::Sum(_) => "the sum of the words".to_owned(),
        };
        let direction = direction.ok_or_else(|| Error::NoDirection { what: what() })?;
        Ok((direction.unit, ids))
    }
}

fn check_finite(name: &'static str, value: f32) -> Result<()> {
    Ok(geovec_core::Error::check_parameter(value.is_finite(), name, "finite", value)?)
}
