use geovec_core::{WordId, length};
use serde::{Deserialize, Serialize};

use crate::direction::Direction;
use crate::scan::{Formula, Question};
use crate::{Answer, Error, Result, Searcher, Top, Word};

/// How a word y is scored as the end of "A is to B as C is to y".
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum AnalogyMethod {
    /// 3CosAdd: cos(y, B - A + C), with A, B and C at unit length.
    #[default]
    #[serde(rename = "3cosadd")]
    CosAdd,
    /// 3CosMul: s(y, B) s(y, C) / (s(y, A) + 0.000001), where s = (1 + cos) / 2.
    #[serde(rename = "3cosmul")]
    CosMul,
    /// cos(C - A, y - B) on the vectors as stored, as in Padarian and Fuentes (2019).
    #[serde(rename = "pair-direction")]
    PairDirection,
}

impl Searcher<'_> {
    /// The best ends of "A is to B as C is to ?", for `[a, b, c]`.
    ///
    /// A, B and C are left out of the answers, and so are words that differ from them only in case.
    pub fn analogy<'w>(
        &self,
        words: [impl Into<Word<'w>>; 3],
        method: AnalogyMethod,
        top: impl Into<Top<'w>>,
    ) -> Answer {
        self.answer_one(self.analogy_question(words.map(Into::into), method)?, top.into())
    }

    /// [`analogy`](Self::analogy) for each question. A word that many share is scanned for once.
    ///
    /// A faulty question spoils only its own answer. The whole call fails only on a damaged model.
    pub fn analogy_batch<'w, W: Into<Word<'w>> + Copy + Sync>(
        &self,
        questions: &[[W; 3]],
        method: AnalogyMethod,
        top: impl Into<Top<'w>>,
    ) -> Result<Vec<Answer>> {
        let pose = |words: &[W; 3]| self.analogy_question(words.map(Into::into), method);
        self.answer_each(questions, pose, top.into())
    }

    fn analogy_question(&self, words: [Word<'_>; 3], method: AnalogyMethod) -> Result<Question> {
        let ids = [self.resolve(words[0])?, self.resolve(words[1])?, self.resolve(words[2])?];
        let [a, b, c] = self.vectors_of(ids)?;
        let [word_a, word_b, word_c] = ids.map(|id| self.word(id));
        let formula = match method {
            AnalogyMethod::CosAdd => {
                let target = self.analogy_target(ids)?.ok_or_else(|| Error::NoDirection {
                    what: format!("{word_b:?} - {word_a:?} + {word_c:?}"),
                })?;
                Formula::Add { scale: target.length.recip() as f32 }
            }
            AnalogyMethod::CosMul => Formula::Multiply,
            AnalogyMethod::PairDirection => {
                let step = Direction::of_sum(&[(c, 1.0), (a, -1.0)]).ok_or_else(|| {
                    Error::NoDirection { what: format!("{word_c:?} - {word_a:?}") }
                })?;
                let share = |vector| (length(vector) / step.length) as f32;
                Formula::PairDirection {
                    share_a: share(a),
                    share_c: share(c),
                    length_b: length(b) as f32,
                    step_with_b: self.cosine_with(&step.unit, ids[1])?,
                }
            }
        };
        Ok(Question::Analogy { words: ids, formula })
    }

    /// B - A + C, each at unit length.
    pub(crate) fn analogy_target(&self, words: [WordId; 3]) -> Result<Option<Direction>> {
        let [a, b, c] = self.vectors_of(words)?;
        Ok(Direction::of_unit_sum(&[(a, -1.0), (b, 1.0), (c, 1.0)]))
    }

    /// cos(C - A, y - B) from the vectors themselves, or 0 if y is B.
    pub(crate) fn pair_direction(&self, words: [WordId; 3], y: WordId) -> Result<f32> {
        let ([a, b, c], y) = (self.vectors_of(words)?, self.model.vector(y)?);
        let step = |to, from| Direction::of_sum(&[(to, 1.0), (from, -1.0)]);
        let cosine = |(one, other): (Direction, Direction)| {
            geovec_kernels::dot(self.level, &one.unit, &other.unit)
        };
        Ok(step(c, a).zip(step(y, b)).map_or(0.0, cosine).clamp(-1.0, 1.0))
    }

    fn vectors_of(&self, [a, b, c]: [WordId; 3]) -> Result<[&[f32]; 3]> {
        Ok([self.model.vector(a)?, self.model.vector(b)?, self.model.vector(c)?])
    }
}
