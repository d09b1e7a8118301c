use std::fmt;

use serde::ser::SerializeMap;
use serde::{Serialize, Serializer};

use crate::protocol::OVERALL_TOP;

/// A kind of item.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Task {
    /// A is to B as C is to what?
    Analogy,
    /// Cosines against raters' marks.
    Relatedness,
    /// The rank of a related word among all neighbours.
    RelatedWords,
    /// Clusters against categories.
    Categorisation,
    /// Analogy, relatedness and categorisation together.
    Overall,
}

/// What a score measures. It is shown and serialised as `top5`, `pearson`, `v_measure` and so on.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
pub enum Metric {
    /// The share of analogies whose answer is within this rank.
    Top(usize),
    /// Pearson's r of cosines and marks, averaged over raters.
    Pearson,
    /// Spearman's rho, likewise.
    Spearman,
    /// The mean of one over a related word's rank.
    ReciprocalRank,
    /// The v-measure, averaged over runs and tests.
    VMeasure,
    /// How far each cluster holds one category.
    Homogeneity,
    /// How far each category lies in one cluster.
    Completeness,
    /// The mean of top-5, Pearson and v-measure, or of those that the suite has items for.
    Overall,
}

/// A headline score, with its two parts.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Score {
    /// `answerable` times `coverage`; none if nothing could be scored.
    pub value: Option<f64>,
    /// The score over the items that the model has the words for.
    pub answerable: Option<f64>,
    /// Their share of all items; none if there are no items.
    pub coverage: Option<f64>,
    /// The 95% bootstrap interval of `value`; none with fewer than ten units to resample.
    pub interval: Option<[f64; 2]>,
}

/// The scores on a set of items.
///
/// Each is serialised as its value under the metric's name, and whole under `NAME_details`.
#[derive(Debug, Clone, PartialEq)]
pub struct Scores {
    /// The number of items.
    pub items: usize,
    /// How many of them the model could answer.
    pub answered: usize,
    /// The scores.
    pub metrics: Vec<(Metric, Score)>,
}

impl Scores {
    /// The score by `metric`, which is empty if that was not measured.
    pub fn get(&self, metric: Metric) -> Score {
        let found = self.metrics.iter().find(|entry| entry.0 == metric);
        found.map(|entry| entry.1).unwrap_or_default()
    }
}

impl Metric {
    /// Those that make up the [overall](Self::Overall) score.
    pub const OVERALL_PARTS: [Self; 3] = [Self::Top(OVERALL_TOP), Self::Pearson, Self::VMeasure];

    /// The task that it belongs to.
    pub fn task(self) -> Task {
        match self {
            Self::Top(_) => Task::Analogy,
            Self::Pearson | Self::Spearman => Task::Relatedness,
            Self::ReciprocalRank => Task::RelatedWords,
            Self::VMeasure | Self::Homogeneity | Self::Completeness => Task::Categorisation,
            Self::Overall => Task::Overall,
        }
    }
}

impl fmt::Display for Task {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Analogy => "analogy",
            Self::Relatedness => "relatedness",
            Self::RelatedWords => "related words",
            Self::Categorisation => "categorisation",
            Self::Overall => "overall",
        })
    }
}

impl fmt::Display for Metric {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Top(rank) => return write!(f, "top{rank}"),
            Self::Pearson => "pearson",
            Self::Spearman => "spearman",
            Self::ReciprocalRank => "reciprocal_rank",
            Self::VMeasure => "v_measure",
            Self::Homogeneity => "homogeneity",
            Self::Completeness => "completeness",
            Self::Overall => "overall",
        })
    }
}

impl Serialize for Metric {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl Serialize for Scores {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut map = serializer.serialize_map(None)?;
        map.serialize_entry("items", &self.items)?;
        map.serialize_entry("answered", &self.answered)?;
        map.serialize_entry("coverage", &self.metrics.first().and_then(|entry| entry.1.coverage))?;
        self.metrics.iter().try_for_each(|(metric, score)| add_score(&mut map, *metric, score))?;
        map.end()
    }
}

pub(crate) fn serialize_overall<S: Serializer>(score: &Score, to: S) -> Result<S::Ok, S::Error> {
    let mut map = to.serialize_map(None)?;
    add_score(&mut map, Metric::Overall, score)?;
    map.end()
}

fn add_score<M: SerializeMap>(map: &mut M, metric: Metric, score: &Score) -> Result<(), M::Error> {
    map.serialize_entry(&metric, &score.value)?;
    map.serialize_entry(&format!("{metric}_details"), score)
}
