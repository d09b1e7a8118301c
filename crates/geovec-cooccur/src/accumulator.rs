/// Room for the keys that a counter adds to in place of branching.
pub(crate) const SPARE_KEYS: usize = 16;

/// Sums the entries of one row in any order, and gives them back by rising key.
#[derive(Debug)]
pub(crate) struct RowAccumulator {
    /// Ends in the spare keys, which start above zero so that they never count as touched.
    sums: Vec<u64>,
    touched: Vec<u32>,
    touched_len: usize,
    /// A bit for each key and a bit for each word of those: a sort that is linear in the row.
    key_bits: Vec<u64>,
    word_bits: Vec<u64>,
}

impl RowAccumulator {
    pub(crate) fn new(keys: usize) -> Self {
        let mut sums = vec![0; keys + SPARE_KEYS];
        sums[keys..].fill(1);
        Self {
            sums,
            touched: vec![0; keys + 1],
            touched_len: 0,
            key_bits: vec![0; keys.div_ceil(64)],
            word_bits: vec![0; keys.div_ceil(64 * 64)],
        }
    }

    /// The first of [`SPARE_KEYS`] keys whose sums are thrown away.
    pub(crate) fn spare_key(&self) -> usize {
        self.sums.len() - SPARE_KEYS
    }

    /// Adds `units`, which must not be 0, to each key. A sum that overflows stays at `u64::MAX`.
    #[inline(always)]
    pub(crate) fn add(&mut self, entries: impl IntoIterator<Item = (usize, u64)>) {
        let (sums, touched) = (&mut self.sums[..], &mut self.touched[..]);
        let mut len = self.touched_len;
        for (key, units) in entries {
            let sum = sums[key];
            sums[key] = sum.saturating_add(units);
            touched[len] = key as u32;
            len += usize::from(sum == 0);
        }
        self.touched_len = len;
    }

    /// Hands over the row, and leaves the accumulator empty.
    #[inline]
    pub(crate) fn drain(&mut self, mut each: impl FnMut(u32, u64)) {
        for &key in &self.touched[..self.touched_len] {
            self.key_bits[key as usize / 64] |= 1 << (key % 64);
            self.word_bits[key as usize / 4096] |= 1 << (key / 64 % 64);
        }
        self.touched_len = 0;
        for (group, bits) in self.word_bits.iter_mut().enumerate() {
            for word in take_set_bits(bits, group) {
                for key in take_set_bits(&mut self.key_bits[word], word) {
                    each(key as u32, std::mem::take(&mut self.sums[key]));
                }
            }
        }
    }

    /// The number of entries in the row so far.
    pub(crate) fn len(&self) -> usize {
        self.touched_len
    }
}

/// Clears word number `word` of a bit set, and gives the places of its set bits.
#[inline(always)]
fn take_set_bits(bits: &mut u64, word: usize) -> impl Iterator<Item = usize> + use<> {
    let mut bits = std::mem::take(bits);
    std::iter::from_fn(move || {
        let place = (bits != 0).then(|| 64 * word + bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        place
    })
}
