use std::collections::BTreeMap;

pub(crate) fn mean(values: impl IntoIterator<Item = f64>) -> Option<f64> {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, n), x| (sum + x, n + 1.0));
    (count > 0.0).then(|| sum / count)
}

/// None for fewer than three points, which are always on a line, or if either side is constant.
pub(crate) fn pearson(x: &[f64], y: &[f64]) -> Option<f64> {
    let varies = |values: &[f64]| values.iter().any(|&value| value != values[0]);
    if x.len() < 3 || !varies(x) || !varies(y) {
        return None;
    }
    let (mean_x, mean_y) = (mean(x.iter().copied())?, mean(y.iter().copied())?);
    let (mut xy, mut xx, mut yy) = (0.0, 0.0, 0.0);
    for (x, y) in x.iter().zip(y).map(|(x, y)| (x - mean_x, y - mean_y)) {
        (xy, xx, yy) = (xy + x * y, xx + x * x, yy + y * y);
    }
    let spread = xx.sqrt() * yy.sqrt();
    spread.is_normal().then(|| (xy / spread).clamp(-1.0, 1.0))
}

pub(crate) fn spearman(x: &[f64], y: &[f64]) -> Option<f64> {
    pearson(&ranks(x), &ranks(y))
}

/// Equal values share their mean rank.
fn ranks(values: &[f64]) -> Vec<f64> {
    let mut order: Vec<(f64, usize)> = values.iter().copied().zip(0..).collect();
    order.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let (mut ranks, mut below) = (vec![0.0; values.len()], 0);
    for equal in order.chunk_by(|a, b| a.0 == b.0) {
        equal.iter().for_each(|&(_, at)| ranks[at] = below as f64 + equal.len() as f64 / 2.0);
        below += equal.len();
    }
    ranks
}

/// Davies and Fleiss's (1982) kappa over each rater's marks, taken as categories. None for one
/// rater, or if only one mark is ever given.
pub(crate) fn multi_kappa(raters: &[Vec<f64>]) -> Option<f64> {
    let shares = |marks: &Vec<f64>| {
        let mut counts = BTreeMap::new();
        marks.iter().for_each(|mark| *counts.entry((mark + 0.0).to_bits()).or_insert(0.0) += 1.0);
        counts.values_mut().for_each(|count| *count /= marks.len() as f64);
        counts
    };
    let shares: Vec<BTreeMap<u64, f64>> = raters.iter().map(shares).collect();
    let couples = || (0..raters.len()).flat_map(|a| (0..a).map(move |b| (a, b)));
    let observed = mean(
        couples()
            .flat_map(|(a, b)| raters[a].iter().zip(&raters[b]).map(|(a, b)| f64::from(a == b))),
    )?;
    let expected = mean(couples().map(|(a, b)| {
        shares[a].iter().map(|(mark, share)| share * shares[b].get(mark).unwrap_or(&0.0)).sum()
    }))?;
    (expected < 1.0).then(|| (observed - expected) / (1.0 - expected))
}

/// The middle 95% of `resampled`.
pub(crate) fn interval(resampled: &[f64]) -> Option<[f64; 2]> {
    let mut sorted = resampled.to_vec();
    sorted.sort_unstable_by(f64::total_cmp);
    let last = sorted.len().checked_sub(1)?;
    Some([sorted[last / 40], sorted[last - last / 40]])
}

/// The two-sided p-value for a difference of zero, from its resamples.
pub(crate) fn p_value(differences: &[f64]) -> Option<f64> {
    let count = |side: fn(&&f64) -> bool| differences.iter().filter(side).count();
    let rarer = count(|&&x| x <= 0.0).min(count(|&&x| x >= 0.0));
    let p = 2.0 * (rarer + 1) as f64 / (differences.len() + 1) as f64;
    (!differences.is_empty()).then_some(p.min(1.0))
}
