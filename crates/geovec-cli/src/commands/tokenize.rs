use std::io::{self, Write};

use anyhow::Result;

use crate::options::CorpusOptions;
use crate::session::Session;

#[derive(clap::Args)]
pub(crate) struct Tokenize {
    #[command(flatten)]
    corpus: CorpusOptions,
}

impl Tokenize {
    pub(crate) fn run(self, session: &Session) -> Result<()> {
        let recipe = self.corpus.recipe()?;
        // Progress would be drawn among the sentences.
        let job = session.job(None)?.with_progress(|_| ());
        let mut written = Ok(());
        let outcome = self.corpus.read(session, |reader| {
            geovec::tokenize(reader, &recipe, &job, Ok, |text: String| {
                written = io::stdout().write_all(text.as_bytes());
                if written.is_ok() { Ok(()) } else { Err(geovec::core::Error::Cancelled.into()) }
            })
        });
        written?;
        outcome.map(drop)
    }
}
