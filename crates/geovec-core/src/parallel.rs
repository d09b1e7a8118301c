use rayon::prelude::*;

/// Maps `items` on the current rayon pool and hands the results to `sink` in their order.
///
/// Reading, mapping and sinking overlap. At most six items or results for each thread exist at
/// once, so memory does not grow with the input.
///
/// # Errors
/// The first error in the order of the items; every result before it has reached `sink`.
pub fn map_in_order<T: Send, U: Send, E: Send>(
    items: impl Iterator<Item = Result<T, E>> + Send,
    map: impl Fn(T) -> Result<U, E> + Sync,
    mut sink: impl FnMut(U) -> Result<(), E> + Send,
) -> Result<(), E> {
    let wave = 2 * rayon::current_num_threads();
    let mut failed = false;
    let mut items = items.fuse();
    let mut read_wave = move || {
        let mut read = Vec::with_capacity(wave);
        while !failed && read.len() < wave {
            let Some(item) = items.next() else { break };
            failed = item.is_err();
            read.push(item);
        }
        read
    };

    let mut unmapped = read_wave();
    let mut mapped: Vec<Result<U, E>> = Vec::new();
    while !(unmapped.is_empty() && mapped.is_empty()) {
        let (sunk, (next, results)) = rayon::join(
            || mapped.into_iter().try_for_each(|result| sink(result?)),
            || {
                rayon::join(&mut read_wave, || {
                    unmapped.into_par_iter().with_max_len(1).map(|item| map(item?)).collect()
                })
            },
        );
        sunk?;
        (unmapped, mapped) = (next, results);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn results_arrive_in_order_up_to_the_first_error() {
        let items = (0..100).map(|n| if n == 70 { Err(n) } else { Ok(n) });
        let mut seen = Vec::new();
        let outcome = map_in_order(
            items,
            |n| if n == 69 { Err(-n) } else { Ok(2 * n) },
            |n| {
                seen.push(n);
                Ok(())
            },
        );
        assert_eq!(outcome, Err(-69));
        assert_eq!(seen, (0..69).map(|n| 2 * n).collect::<Vec<_>>());
    }
}
