/// The Euclidean length of `vector`, summed in `f64`, where no `f32` overflows or vanishes.
///
/// ```
/// assert_eq!(geovec_core::length(&[3.0f32, 4.0]), 5.0);
/// ```
pub fn length<T: Copy + Into<f64>>(vector: &[T]) -> f64 {
    // Separate sums let the processor overlap the additions.
    let mut sums = [0.0; 8];
    let (groups, rest) = vector.as_chunks::<8>();
    let mut add = |group: &[T]| {
        sums.iter_mut().zip(group).for_each(|(sum, &x)| *sum += x.into() * x.into());
    };
    groups.iter().for_each(|group| add(group));
    add(rest);
    sums.iter().sum::<f64>().sqrt()
}
