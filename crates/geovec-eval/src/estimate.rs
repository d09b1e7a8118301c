//! A score with its bootstrap resamples.

use rayon::prelude::*;

use crate::statistics::{interval, mean};
use crate::{Metric, Protocol, Score, Scores};

/// The bootstrap of fewer units than this is far too sure of itself.
const FEWEST_UNITS: usize = 10;

/// Every model and every metric of a task gets the same resamples, so they can be paired.
#[derive(Debug, Clone)]
pub(crate) struct Estimate {
    pub(crate) metric: Metric,
    pub(crate) score: Score,
    /// The headline score of each resample; empty if there is no interval.
    pub(crate) resampled: Vec<f64>,
}

/// Items that are resampled together, and the credit that the answered ones earned.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Tally {
    pub(crate) items: f64,
    pub(crate) answered: f64,
    pub(crate) credit: f64,
}

impl Tally {
    /// One item, with its credit if it was answered.
    pub(crate) fn of(credit: Option<f64>) -> Self {
        Self { items: 1.0, answered: credit.is_some().into(), credit: credit.unwrap_or(0.0) }
    }

    /// The answerable score and the coverage.
    pub(crate) fn parts(self) -> (Option<f64>, f64) {
        ((self.answered > 0.0).then(|| self.credit / self.answered), self.answered / self.items)
    }

    pub(crate) fn total(tallies: impl Iterator<Item = Self>) -> Self {
        tallies.fold(Self::default(), |sum, next| Self {
            items: sum.items + next.items,
            answered: sum.answered + next.answered,
            credit: sum.credit + next.credit,
        })
    }
}

impl Estimate {
    /// `measure` takes a choice of the `units`, and gives its answerable score and its coverage.
    pub(crate) fn new(
        metric: Metric,
        units: usize,
        protocol: &Protocol,
        measure: impl Fn(&[usize]) -> (Option<f64>, f64) + Sync,
    ) -> Self {
        Self::several(&[metric], units, protocol, |picks| vec![measure(picks)]).remove(0)
    }

    /// As [`new`](Self::new), for `metrics` of one task that are measured in one pass.
    pub(crate) fn several(
        metrics: &[Metric],
        units: usize,
        protocol: &Protocol,
        measure: impl Fn(&[usize]) -> Vec<(Option<f64>, f64)> + Sync,
    ) -> Vec<Self> {
        if units == 0 {
            return metrics.iter().copied().map(Self::without_items).collect();
        }
        let resample = |round| {
            let mut rng = protocol.rng(metrics[0].task() as u64, round);
            measure(&(0..units).map(|_| rng.u64(..units as u64) as usize).collect::<Vec<_>>())
        };
        let rounds = if units < FEWEST_UNITS { 0 } else { protocol.resamples };
        let rounds: Vec<_> = (0..rounds).into_par_iter().map(resample).collect();
        let whole = measure(&(0..units).collect::<Vec<_>>());
        let estimate = |(at, (answerable, coverage)): (usize, _)| {
            let values = rounds.iter().map(|round| {
                let (answerable, coverage) = round[at];
                answerable.unwrap_or(0.0) * coverage
            });
            // A resample that holds no item has no coverage, whichever the model.
            let resampled = values.filter(|value| !value.is_nan()).collect();
            Self::of_parts(metrics[at], answerable, coverage, resampled)
        };
        whole.into_iter().enumerate().map(estimate).collect()
    }

    fn without_items(metric: Metric) -> Self {
        Self { metric, score: Score::default(), resampled: Vec::new() }
    }

    /// The credit for each item.
    pub(crate) fn of_mean(metric: Metric, units: &[Tally], protocol: &Protocol) -> Self {
        Self::new(metric, units.len(), protocol, |picks| {
            Tally::total(picks.iter().map(|&at| units[at])).parts()
        })
    }

    /// The mean of those `parts` that have items. One that the model cannot score adds nothing,
    /// but still counts: leaving it out would reward unknown words.
    pub(crate) fn overall<'a>(parts: impl Iterator<Item = &'a Self>) -> Self {
        let parts: Vec<_> = parts.filter(|part| part.score.coverage.is_some()).collect();
        let Some(coverage) = mean(parts.iter().filter_map(|part| part.score.coverage)) else {
            return Self::without_items(Metric::Overall);
        };
        let values = || parts.iter().filter_map(|part| part.score.value);
        let value = values().next().map(|_| values().sum::<f64>() / parts.len() as f64);
        let rounds = parts.iter().map(|part| part.resampled.len()).min().unwrap_or(0);
        let resample = |round: usize| mean(parts.iter().map(|part| part.resampled[round]));
        let resampled = (0..rounds).filter_map(resample).collect();
        Self::of_parts(Metric::Overall, value.map(|value| value / coverage), coverage, resampled)
    }

    fn of_parts(
        metric: Metric,
        answerable: Option<f64>,
        coverage: f64,
        resampled: Vec<f64>,
    ) -> Self {
        let value = answerable.map(|answerable| answerable * coverage);
        let interval = value.and_then(|_| interval(&resampled));
        let score = Score { value, answerable, coverage: Some(coverage), interval };
        Self { metric, score, resampled }
    }
}

impl Scores {
    /// `answered` tells for each item whether it was.
    pub(crate) fn new(
        answered: impl ExactSizeIterator<Item = bool>,
        estimates: &[Estimate],
    ) -> Self {
        Self {
            items: answered.len(),
            answered: answered.filter(|&was| was).count(),
            metrics: estimates.iter().map(|estimate| (estimate.metric, estimate.score)).collect(),
        }
    }
}
