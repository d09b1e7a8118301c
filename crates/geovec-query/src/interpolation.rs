use geovec_core::{WordId, length};
use serde::Serialize;

use crate::candidates::{GROUP, set_bits};
use crate::{Result, Searcher, Top, Word};

/// The words along the line v(t) = (1 - t) A + t B, from A at t = 0 to B at t = 1.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Interpolation {
    /// Each word that is the nearest of all somewhere, in order. Often only A and B are.
    pub nearest: Vec<Stretch>,
    /// The other words that come closest to the line, in order of their place along it.
    pub along: Vec<Waypoint>,
}

/// A part of the line where one word is the nearest by cosine.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Stretch {
    /// The word.
    pub word: String,
    /// Its highest cosine with the line, within this part.
    pub score: f32,
    /// The t at which the part starts.
    pub from: f32,
    /// The t at which it ends.
    pub to: f32,
}

/// A word near the line.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Waypoint {
    /// The word.
    pub word: String,
    /// Its highest cosine with the line.
    pub score: f32,
    /// The t at which it has that cosine.
    pub t: f32,
}

/// A row and its cosines with A and B.
#[derive(Debug, Clone, Copy)]
struct Point {
    id: WordId,
    a: f64,
    b: f64,
}

/// The lengths of A and B and their cosine, which with a [`Point`] settle everything.
struct Segment {
    length_a: f64,
    length_b: f64,
    cosine: f64,
}

impl Searcher<'_> {
    /// The words between `a` and `b`, on the line that joins their vectors as stored.
    ///
    /// The stretches are solved for, not sampled, so none is missed. `top` sets how many words
    /// [`along`](Interpolation::along) has, and which besides `a` and `b` may appear at all.
    pub fn interpolate<'w>(
        &self,
        a: impl Into<Word<'w>>,
        b: impl Into<Word<'w>>,
        top: impl Into<Top<'w>>,
    ) -> Result<Interpolation> {
        let (a, b, top) = (self.resolve(a)?, self.resolve(b)?, top.into());
        let (with_a, with_b) = (self.cosines(a)?, self.cosines(b)?);
        let cosine = f64::from(if a == b { 1.0 } else { with_a[b.index()] });
        let [length_a, length_b] = [length(self.model.vector(a)?), length(self.model.vector(b)?)];
        let segment = Segment { length_a, length_b, cosine };

        let top = top.among_first(self.model.len());
        let rows = (0..top.rows).step_by(GROUP);
        let rows = rows.flat_map(|first| set_bits(top.allowed(first)).map(move |row| first + row));
        let others = rows.filter(|&row| row != a.index() && row != b.index()).map(|row| Point {
            id: WordId(row as u32),
            a: with_a[row].into(),
            b: with_b[row].into(),
        });
        let ends = [Point { id: a, a: 1.0, b: cosine }, Point { id: b, a: cosine, b: 1.0 }];

        let stretch = |(point, from, to): (Point, f64, f64)| Stretch {
            word: self.word(point.id).to_owned(),
            score: segment.closest(point, from, to).0 as f32,
            from: from as f32,
            to: to as f32,
        };
        // A word no nearer to A than B is, or no nearer to B than A is, never wins.
        let rivals = others.clone().filter(|point| point.a > cosine && point.b > cosine);
        let rivals: Vec<_> = ends.into_iter().chain(rivals).collect();
        let nearest = segment.winners(&rivals).into_iter().map(stretch).collect();

        let mut along: Vec<_> =
            others.map(|point| (segment.closest(point, 0.0, 1.0), point.id)).collect();
        if top.k < along.len() {
            along.select_nth_unstable_by(top.k, |x, y| y.0.0.total_cmp(&x.0.0).then(x.1.cmp(&y.1)));
            along.truncate(top.k);
        }
        // Of the words that are closest at an end, those leaning to the other end lie further in.
        let lean = |id: WordId| with_b[id.index()] - with_a[id.index()];
        along.sort_by(|((_, s), x), ((_, t), y)| {
            s.total_cmp(t).then(lean(*x).total_cmp(&lean(*y))).then(x.cmp(y))
        });
        let waypoint = |((score, t), id): ((f64, f64), WordId)| Waypoint {
            word: self.word(id).to_owned(),
            score: score as f32,
            t: t as f32,
        };
        Ok(Interpolation { nearest, along: along.into_iter().map(waypoint).collect() })
    }
}

impl Segment {
    /// The dot product of the point's unit vector with v(t), which is linear in t.
    fn height(&self, point: Point, t: f64) -> f64 {
        (1.0 - t) * self.length_a * point.a + t * self.length_b * point.b
    }

    /// The point's highest cosine with v(t) for t between `from` and `to`, and that t.
    fn closest(&self, point: Point, from: f64, to: f64) -> (f64, f64) {
        let at = |t: f64| {
            let (a, b) = ((1.0 - t) * self.length_a, t * self.length_b);
            let length = (a * a + 2.0 * a * b * self.cosine + b * b).sqrt();
            (if length > 0.0 { (self.height(point, t) / length).clamp(-1.0, 1.0) } else { 0.0 }, t)
        };
        // The point's projection on the plane of A and B is in proportion to these shares of them.
        let share_a = (point.a - self.cosine * point.b) / self.length_a;
        let share_b = (point.b - self.cosine * point.a) / self.length_b;
        if share_a > 0.0 && share_b > 0.0 {
            return at((share_b / (share_a + share_b)).clamp(from, to));
        }
        let (start, end) = (at(from), at(to));
        if end.0 > start.0 { end } else { start }
    }

    /// The upper envelope of the points' heights, starting with the first point.
    fn winners(&self, points: &[Point]) -> Vec<(Point, f64, f64)> {
        let slope = |point: Point| self.height(point, 1.0) - self.height(point, 0.0);
        let (mut winners, mut leader, mut from) = (Vec::new(), points[0], 0.0);
        loop {
            let steeper = points.iter().filter(|&&point| slope(point) > slope(leader));
            let crossings = steeper.map(|&point| {
                let lead = self.height(leader, 0.0) - self.height(point, 0.0);
                ((lead / (slope(point) - slope(leader))).max(from), point)
            });
            let next = crossings.filter(|(t, _)| *t < 1.0).min_by(|x, y| x.0.total_cmp(&y.0));
            let to = next.map_or(1.0, |(t, _)| t);
            if to as f32 > from as f32 {
                winners.push((leader, from, to));
            }
            let Some((_, point)) = next else { return winners };
            (leader, from) = (point, to);
        }
    }
}
