use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use geovec::cooccur::{CountParams, Sides, Weighting};
use geovec::core::{NativeFile, VocabularyChoice};
use geovec::formats::stanford;
use geovec::{Recipe, Vocabulary};

use super::{one_of, set};

/// The words of a `vocab.txt` or of a native file.
pub(crate) fn read_vocabulary(path: &Path) -> Result<Vocabulary> {
    Ok(match NativeFile::recognises(path) {
        true => Vocabulary::read(&NativeFile::open(path)?)?,
        false => stanford::read_vocabulary(path)?,
    })
}

/// Which words to keep.
#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub(crate) struct VocabularyOptions {
    /// Leave out words that occur fewer times [default: 5]
    #[arg(long, value_name = "N")]
    pub(crate) min_count: Option<u64>,
    /// Keep only this many of the commonest words
    #[arg(long, value_name = "N")]
    pub(crate) max_words: Option<usize>,
}

impl VocabularyOptions {
    pub(crate) fn is_given(&self) -> bool {
        self.min_count.is_some() || self.max_words.is_some()
    }

    pub(crate) fn apply(&self, recipe: &mut Recipe) {
        if let VocabularyChoice::Frequent { min_count, max_words } = &mut recipe.vocabulary {
            set(min_count, self.min_count);
            set(max_words, self.max_words);
        }
    }
}

/// Which words to keep, and how to count them.
#[derive(clap::Args)]
#[command(next_help_heading = "Counting")]
pub(crate) struct CountingOptions {
    #[command(flatten)]
    pub(crate) vocabulary: VocabularyOptions,
    /// Keep the words of this file: a vocab.txt, a matrix or a model
    #[arg(long, value_name = "FILE", conflicts_with_all = ["min_count", "max_words"])]
    pub(crate) vocab: Option<PathBuf>,
    /// The greatest distance between two words of a pair [default: 10]
    #[arg(long, value_name = "N")]
    window: Option<usize>,
    /// What a pair d words apart adds: 1/d or 1 [default: inverse-distance]
    #[arg(long, value_parser = one_of([("inverse-distance", Weighting::InverseDistance), ("flat", Weighting::Flat)]))]
    weighting: Option<Weighting>,
    /// Which way the window looks [default: both]
    #[arg(long, value_parser = one_of([("both", Sides::Both), ("left", Sides::Left)]))]
    sides: Option<Sides>,
}

impl CountingOptions {
    pub(crate) fn apply(&self, recipe: &mut Recipe) -> Result<()> {
        self.vocabulary.apply(recipe);
        if let Some(path) = &self.vocab {
            recipe.vocabulary = VocabularyChoice::Given(Arc::new(read_vocabulary(path)?));
        }
        recipe.counting = self.applied_to(recipe.counting);
        Ok(())
    }

    pub(crate) fn applied_to(&self, mut params: CountParams) -> CountParams {
        set(&mut params.window, self.window);
        set(&mut params.weighting, self.weighting);
        set(&mut params.sides, self.sides);
        params
    }
}
