//! The commands that ask a model: `similar`, `analogy` and `interpolate`.

use std::io;
use std::num::NonZeroUsize;

use anyhow::{Result, ensure};
use geovec::query::{AnalogyMethod, Interpolation, Neighbour, Query, Top};

use crate::options::{ANALOGY_METHODS, ModelOptions, one_of};
use crate::print;
use crate::questions::{Tabular, ask, reads_stdin};
use crate::session::Session;

#[derive(clap::Args)]
struct AnswerOptions {
    /// How many words to list
    #[arg(short, value_name = "N", default_value = "10")]
    k: NonZeroUsize,
    /// Answer only with the first N words of the model, which are usually the commonest
    #[arg(long, value_name = "N")]
    among: Option<NonZeroUsize>,
    /// Print JSON; for standard input, a line for each question
    #[arg(long)]
    json: bool,
}

impl AnswerOptions {
    fn top(&self) -> Top<'static> {
        let top = Top::new(self.k.get());
        self.among.map_or(top, |words| top.among_first(words.get()))
    }

    fn ask<const N: usize, A: Tabular>(
        &self,
        model: &ModelOptions,
        words: &[String],
        session: &Session,
        answer: impl Fn(
            &geovec::query::Searcher<'_>,
            &[[&str; N]],
        ) -> Result<Vec<geovec::query::Result<A>>>,
    ) -> Result<()> {
        let both_piped = reads_stdin(words) && model.path.as_os_str() == "-";
        ensure!(!both_piped, "the model and the questions cannot both come from standard input");
        let (model, _) = model.open(session)?;
        let searcher = model.searcher();
        ask(words, self.json, |questions| answer(&searcher, questions))
    }
}

impl Tabular for Vec<Neighbour> {
    fn print_table(&self) -> io::Result<()> {
        print::table(
            self.iter().map(|found| [found.word.clone(), format!("{:.4}", found.score)]),
            1,
        )
    }
}

#[derive(clap::Args)]
pub(crate) struct Similar {
    #[command(flatten)]
    model: ModelOptions,
    /// A word or term; without it, one on each line of standard input
    word: Option<String>,
    /// Add this word's direction; may be repeated
    #[arg(long, value_name = "WORD", requires = "word")]
    plus: Vec<String>,
    /// Subtract this word's direction; may be repeated
    #[arg(long, value_name = "WORD", requires = "word")]
    minus: Vec<String>,
    #[command(flatten)]
    answers: AnswerOptions,
}

impl Similar {
    pub(crate) fn run(self, session: &Session) -> Result<()> {
        let weighted = [(&self.plus, 1.0), (&self.minus, -1.0)].into_iter();
        let others: Vec<_> = weighted
            .flat_map(|(words, weight)| words.iter().map(move |word| (word.as_str(), weight)))
            .collect();
        self.answers.ask(&self.model, self.word.as_slice(), session, |searcher, questions| {
            let queries = questions.iter().map(|&[word]| match others[..] {
                [] => Query::from(word),
                _ => Query::sum([(word, 1.0)].into_iter().chain(others.iter().copied())),
            });
            Ok(searcher.nearest_batch(&queries.collect::<Vec<_>>(), self.answers.top())?)
        })
    }
}

#[derive(clap::Args)]
pub(crate) struct Analogy {
    #[command(flatten)]
    model: ModelOptions,
    /// Three words; without them, three on each line of standard input
    #[arg(value_names = ["A", "B", "C"], num_args = 3, action = clap::ArgAction::Set)]
    words: Vec<String>,
    /// How an answer is scored; pair-direction is the GeoVec paper's
    #[arg(long, default_value = "3cosadd", ignore_case = true, value_parser = one_of(ANALOGY_METHODS))]
    method: AnalogyMethod,
    #[command(flatten)]
    answers: AnswerOptions,
}

impl Analogy {
    pub(crate) fn run(self, session: &Session) -> Result<()> {
        self.answers.ask(&self.model, &self.words, session, |searcher, questions| {
            Ok(searcher.analogy_batch(questions, self.method, self.answers.top())?)
        })
    }
}

#[derive(clap::Args)]
pub(crate) struct Interpolate {
    #[command(flatten)]
    model: ModelOptions,
    /// Two words; without them, two on each line of standard input
    #[arg(value_names = ["A", "B"], num_args = 2, action = clap::ArgAction::Set)]
    words: Vec<String>,
    #[command(flatten)]
    answers: AnswerOptions,
}

impl Interpolate {
    pub(crate) fn run(self, session: &Session) -> Result<()> {
        self.answers.ask(&self.model, &self.words, session, |searcher, questions| {
            Ok(questions
                .iter()
                .map(|&[a, b]| searcher.interpolate(a, b, self.answers.top()))
                .collect())
        })
    }
}

impl Tabular for Interpolation {
    fn print_table(&self) -> io::Result<()> {
        let row =
            |word: &str, t: String, score: f32| [format!("  {word}"), t, format!("{score:.4}")];
        let heading = |title: &str| [title, "t", "cosine"].map(String::from);
        let nearest = self
            .nearest
            .iter()
            .map(|part| row(&part.word, format!("{:.3} to {:.3}", part.from, part.to), part.score));
        let along =
            self.along.iter().map(|near| row(&near.word, format!("{:.3}", near.t), near.score));
        let rows = [heading("nearest of all")].into_iter().chain(nearest);
        print::table(rows.chain([heading("others near the line")]).chain(along), 2)
    }
}
