//! linfa's k-means, with the checks that it lacks.

use linfa::DatasetBase;
use linfa::traits::{Fit, Predict};
use linfa_clustering::KMeansInit;
use linfa_nn::distance::L2Dist;
use ndarray::{Array1, Array2, ArrayView2, Axis};
use rand_xoshiro::Xoshiro256Plus;
use rand_xoshiro::rand_core::SeedableRng;

use crate::{Error, Result};

/// A run ends when its centroids move less than this share of the data's spread.
const TOLERANCE: f64 = 1e-4;

/// How the first centroids are chosen.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Start {
    /// By k-means++, which spreads them out.
    Spread,
    /// As rows drawn at random.
    Random,
}

/// The settings of k-means.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct KMeans {
    /// The number of clusters.
    pub clusters: usize,
    /// How each run starts.
    pub start: Start,
    /// The number of runs, of which the tightest is kept.
    pub runs: usize,
    /// The same seed gives the same clusters.
    pub seed: u64,
}

/// What k-means found.
#[derive(Debug, Clone, PartialEq)]
pub struct Clusters {
    /// A row for each cluster.
    pub centroids: Array2<f64>,
    /// The cluster of each row of the data.
    pub labels: Vec<usize>,
}

impl KMeans {
    /// One run from a spread start, with seed 1.
    pub fn new(clusters: usize) -> Self {
        Self { clusters, start: Start::Spread, runs: 1, seed: 1 }
    }

    /// Clusters the rows of `data` by Euclidean distance.
    ///
    /// # Errors
    /// If a number is not finite, a setting is 0, or there are more clusters than rows.
    pub fn fit(&self, data: ArrayView2<'_, f32>) -> Result<Clusters> {
        let Self { clusters, start, runs, seed } = *self;
        for (name, value) in [("the number of clusters", clusters), ("the number of runs", runs)] {
            geovec_core::Error::check_parameter(value > 0, name, "at least 1", value)?;
        }
        let (rows, columns) = data.dim();
        if rows < clusters || columns == 0 {
            return Err(Error::TooSmall { rows, columns, wanted: clusters, what: "clusters" });
        }
        Error::check_finite(data)?;

        let data = data.mapv(f64::from);
        let spread = data.var_axis(Axis(0), 0.0).sum().sqrt();
        let rng = Xoshiro256Plus::seed_from_u64(seed);
        let fitted = linfa_clustering::KMeans::params_with(clusters, rng, L2Dist)
            .init_method(match start {
                Start::Spread => KMeansInit::KMeansPlusPlus,
                Start::Random => KMeansInit::Random,
            })
            .n_runs(runs)
            .tolerance((TOLERANCE * spread).max(f64::MIN_POSITIVE))
            .fit(&DatasetBase::from(data.view()))
            .map_err(Error::solver)?;
        let labels: Array1<usize> = fitted.predict(&data);
        Ok(Clusters { centroids: fitted.centroids().clone(), labels: labels.to_vec() })
    }
}

#[cfg(test)]
mod tests {
    use ndarray::array;

    use super::*;

    #[test]
    fn centroids_are_the_means_of_unequal_clusters_at_any_scale() {
        for scale in [1e-12, 1.0, 1e12] {
            let data = array![[0.0], [1.0], [5.0], [100.0], [104.0]] * scale;
            let found = KMeans { start: Start::Random, ..KMeans::new(2) }.fit(data.view()).unwrap();
            let [low, high] = [found.labels[0], found.labels[4]];
            assert_eq!(found.labels, [low, low, low, high, high]);
            let centre = |cluster| found.centroids[[cluster, 0]] / f64::from(scale);
            assert!((centre(low) - 2.0).abs() < 0.01 && (centre(high) - 102.0).abs() < 0.01);
        }
    }

    #[test]
    fn equal_rows_fall_in_one_cluster_and_too_few_are_refused() {
        let data = Array2::ones((3, 2));
        assert_eq!(KMeans::new(2).fit(data.view()).unwrap().labels, [0, 0, 0]);
        assert!(matches!(KMeans::new(4).fit(data.view()), Err(Error::TooSmall { .. })));
        assert!(matches!(KMeans::new(0).fit(data.view()), Err(Error::Core(_))));
    }
}
