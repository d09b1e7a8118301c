use approx::assert_abs_diff_eq;
use geovec_core::WordId;
use geovec_query::Searcher;

use crate::reference::{cosine, mix, model_of, random_model, vector};

#[test]
fn the_line_from_clay_to_gravel_passes_silt_and_sand() {
    let model = model_of(&[
        ("gravel", &[0.0, 1.0, 0.0]),
        ("sand", &[1.0, 2.0, 0.0]),
        ("loam", &[1.0, 1.0, 1.0]),
        ("silt", &[2.0, 1.0, 0.0]),
        ("void", &[0.0, 0.0, 0.0]),
        ("clay", &[1.0, 0.0, 0.0]),
    ]);
    let searcher = Searcher::new(&model);
    let path = searcher.interpolate("clay", "gravel", 3).unwrap();
    let nearest: Vec<_> = path.nearest.iter().map(|stretch| &stretch.word).collect();
    assert_eq!(nearest, ["clay", "silt", "sand", "gravel"]);
    assert_abs_diff_eq!(path.nearest[1].to, 0.5, epsilon = 1e-6);
    let along: Vec<_> = path.along.iter().map(|waypoint| &waypoint.word).collect();
    assert_eq!(along, ["silt", "loam", "sand"]);
    assert_abs_diff_eq!(path.along[0].t, 1.0 / 3.0, epsilon = 1e-6);

    let still = searcher.interpolate("clay", "clay", 1).unwrap();
    assert_eq!((still.nearest.len(), still.along[0].word.as_str()), (1, "silt"));
    assert!(searcher.interpolate("clay", "void", 1).is_err());
}

#[test]
fn stretches_and_waypoints_agree_with_sampling_the_line() {
    for seed in 0..6 {
        let model = random_model(seed, 150, 3 + seed as usize);
        let path = Searcher::new(&model).interpolate("w0", "w1", 8).unwrap();
        let [a, b] = [0, 1].map(|id| vector(&model, WordId(id)));
        let at = |t: f32, word: &str| {
            let point = mix(&[(&a, 1.0 - f64::from(t)), (&b, f64::from(t))]);
            cosine(&point, &vector(&model, model.vocabulary().id(word).unwrap())) as f32
        };
        assert!(path.nearest.windows(2).all(|pair| pair[0].to == pair[1].from));
        assert!(path.along.is_sorted_by_key(|waypoint| waypoint.t));
        for waypoint in &path.along {
            assert_abs_diff_eq!(at(waypoint.t, &waypoint.word), waypoint.score, epsilon = 1e-5);
        }
        let lowest = path.along.iter().map(|waypoint| waypoint.score).fold(1.0, f32::min);
        for t in (0..=100).map(|step| step as f32 / 100.0) {
            let stretch = path.nearest.iter().find(|s| (s.from..=s.to).contains(&t)).unwrap();
            assert!(at(t, &stretch.word) <= stretch.score + 1e-5);
            for (row, word) in model.vocabulary().words().enumerate() {
                assert!(at(t, word) <= at(t, &stretch.word) + 1e-5);
                let listed = path.along.iter().find(|waypoint| waypoint.word == word);
                assert!(row < 2 || at(t, word) <= listed.map_or(lowest, |w| w.score) + 1e-5);
            }
        }
    }
}
