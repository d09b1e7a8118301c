//! The items that a model is scored on.

mod built_in;
#[cfg(feature = "read")]
mod files;
mod line;
mod parse;

use serde::Serialize;

use crate::lexicon::folded;
use crate::{Error, Result};
pub use built_in::Half;

/// Items for any of the tasks. Words are written as a user would type them.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Suite {
    /// What reports call it.
    pub name: String,
    /// The analogies.
    pub analogies: Vec<Analogy>,
    /// Pairs with marks for how related they are.
    pub pairs: Vec<Pair>,
    /// Related words without marks: the second is ranked among the neighbours of the first.
    pub related: Vec<[String; 2]>,
    /// The categorisation tests.
    pub tests: Vec<CategoryTest>,
}

/// A is to B as C is to D.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Analogy {
    /// The relation that it belongs to.
    pub section: String,
    /// A, B, C and D.
    pub words: [String; 4],
}

/// Two words, and how related they are.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Pair {
    /// The words.
    pub words: [String; 2],
    /// One for each rater, in the same order for every pair. Higher is more related.
    pub marks: Vec<f64>,
}

/// Words that should fall into their categories.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct CategoryTest {
    /// The test's name.
    pub name: String,
    /// The words. One that is in two categories is placed, but not scored.
    pub members: Vec<Member>,
}

/// A word in a category.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Member {
    /// The category.
    pub category: String,
    /// The word.
    pub word: String,
}

/// A distinct word of a test, with the categories that it is in.
pub(crate) struct Entry<'a> {
    pub(crate) word: &'a str,
    pub(crate) categories: Vec<&'a str>,
}

impl Suite {
    /// Adds the items of `other`. Its pairs must have the same raters and scale.
    pub fn extend(&mut self, other: Self) {
        self.analogies.extend(other.analogies);
        self.pairs.extend(other.pairs);
        self.related.extend(other.related);
        self.tests.extend(other.tests);
    }

    /// The number of marks that each pair has.
    pub fn raters(&self) -> usize {
        self.pairs.first().map_or(0, |pair| pair.marks.len())
    }

    /// Every word of every item, with repeats.
    pub fn words(&self) -> impl Iterator<Item = &str> {
        let analogies = self.analogies.iter().flat_map(|analogy| &analogy.words);
        let pairs = self.pairs.iter().map(|pair| &pair.words).chain(&self.related).flatten();
        let members = self.tests.iter().flat_map(|test| &test.members).map(|member| &member.word);
        analogies.chain(pairs).chain(members).map(String::as_str)
    }

    /// Fails if a pair lacks a finite mark from each rater, or a test has nothing to separate.
    pub fn check(&self) -> Result<()> {
        let raters = self.raters().max(1);
        let is_faulty = |pair: &&Pair| {
            pair.marks.len() != raters || !pair.marks.iter().all(|mark| mark.is_finite())
        };
        if let Some(Pair { words, marks }) = self.pairs.iter().find(is_faulty).cloned() {
            return Err(Error::BadMarks { words, marks, raters });
        }
        match self.tests.iter().find(|test| !can_be_scored(&test.entries())) {
            Some(test) => Err(Error::BadTest { test: test.name.clone() }),
            None => Ok(()),
        }
    }

    /// The items that need only the words that `keep` accepts. Tests lose their other words.
    pub fn restricted(&self, keep: impl Fn(&str) -> bool) -> Self {
        let all = |words: &[String]| words.iter().all(|word| keep(word));
        let mut suite = self.clone();
        suite.analogies.retain(|analogy| all(&analogy.words));
        suite.pairs.retain(|pair| all(&pair.words));
        suite.related.retain(|words| all(words));
        suite.tests.retain_mut(|test| {
            test.members.retain(|member| keep(&member.word));
            can_be_scored(&test.entries())
        });
        suite
    }
}

impl CategoryTest {
    pub(crate) fn entries(&self) -> Vec<Entry<'_>> {
        let words = groups(&self.members, |member| folded(&member.word));
        let entries = words.into_iter().map(|members| {
            let categories = groups(members.iter().copied(), |member| label(&member.category));
            let categories = categories.iter().map(|same| same[0].category.as_str()).collect();
            Entry { word: &members[0].word, categories }
        });
        entries.collect()
    }
}

impl<'a> Entry<'a> {
    /// The category that the word is scored in, unless it has several.
    pub(crate) fn class(&self) -> Option<&'a str> {
        (self.categories.len() == 1).then(|| self.categories[0])
    }
}

/// The distinct categories of the words that are scored.
pub(crate) fn classes<'a>(entries: &[Entry<'a>]) -> Vec<&'a str> {
    let same = groups(entries.iter().filter_map(Entry::class), |class| label(class));
    same.iter().map(|same| same[0]).collect()
}

/// What a test or a category is known by: `Rock.` and `rock` are one.
pub(crate) fn label(name: &str) -> String {
    folded(name.trim_end_matches('.'))
}

/// With one category, or one word in each, any vectors would score perfectly.
pub(crate) fn can_be_scored(entries: &[Entry<'_>]) -> bool {
    (2..entries.iter().filter_map(Entry::class).count()).contains(&classes(entries).len())
}

/// The items with equal keys, in order of first appearance.
pub(crate) fn groups<T, K: Eq + std::hash::Hash>(
    items: impl IntoIterator<Item = T>,
    key: impl Fn(&T) -> K,
) -> Vec<Vec<T>> {
    let (mut groups, mut places) = (Vec::new(), foldhash::HashMap::default());
    for item in items {
        let place = *places.entry(key(&item)).or_insert(groups.len());
        groups.resize_with(groups.len().max(place + 1), Vec::new);
        groups[place].push(item);
    }
    groups
}
