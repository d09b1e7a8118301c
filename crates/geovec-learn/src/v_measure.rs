use std::collections::BTreeMap;

use serde::Serialize;

use crate::{Error, Result};

/// How well clusters match known classes (Rosenberg and Hirschberg 2007). Each is from 0 to 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct VMeasure {
    /// The harmonic mean of the other two.
    pub v_measure: f64,
    /// How far each cluster holds one class only.
    pub homogeneity: f64,
    /// How far each class lies in one cluster only.
    pub completeness: f64,
}

/// Scores `clusters` against `classes`, each a label for every point.
///
/// # Errors
/// If their lengths differ.
pub fn v_measure(classes: &[usize], clusters: &[usize]) -> Result<VMeasure> {
    Error::check_size("cluster labels", classes.len(), clusters.len())?;
    let (of_classes, of_clusters) = (entropy(classes.iter()), entropy(clusters.iter()));
    let shared = of_classes + of_clusters - entropy(classes.iter().zip(clusters));
    let share_of = |whole: f64| if whole > 0.0 { (shared / whole).clamp(0.0, 1.0) } else { 1.0 };
    let (homogeneity, completeness) = (share_of(of_classes), share_of(of_clusters));
    let sum = (homogeneity + completeness).max(f64::MIN_POSITIVE);
    Ok(VMeasure { v_measure: 2.0 * homogeneity * completeness / sum, homogeneity, completeness })
}

fn entropy<T: Ord>(labels: impl ExactSizeIterator<Item = T>) -> f64 {
    let (total, mut counts) = (labels.len() as f64, BTreeMap::new());
    labels.for_each(|label| *counts.entry(label).or_insert(0.0) += 1.0);
    counts.values().map(|count| count / total * (total / count).ln()).sum()
}

#[cfg(test)]
mod tests {
    use approx::assert_abs_diff_eq;

    use super::*;

    #[test]
    fn lopsided_cases_match_scikit_learn() {
        let check = |classes: &[usize], clusters: &[usize], expected: [f64; 3]| {
            let found = v_measure(classes, clusters).unwrap();
            let found = [found.homogeneity, found.completeness, found.v_measure];
            assert_abs_diff_eq!(found[..], expected[..], epsilon = 1e-8);
        };
        check(
            &[0, 0, 0, 0, 0, 1, 1, 2],
            &[5, 5, 5, 9, 9, 9, 9, 9],
            [0.267624912, 0.364184302, 0.308526022],
        );
        check(&[0, 0, 0, 1], &[0, 1, 2, 2], [0.383688547, 0.20751875, 0.269355835]);
        check(&[0, 0, 1], &[3, 3, 3], [0.0, 1.0, 0.0]);
        check(&[0, 0, 1, 1], &[0, 1, 0, 1], [0.0, 0.0, 0.0]);
        assert!(v_measure(&[0, 1], &[0]).is_err());
    }
}
