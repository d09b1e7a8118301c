/// A cache has two slots for each value of so many bits: 4 MiB, touched only where used.
const HASH_BITS: u32 = 16;

/// What became of a word: up to 15 bytes of term, then its length and whether the word needs context.
#[derive(Clone, Copy)]
pub(crate) struct Outcome([u8; 16]);

impl Outcome {
    /// The scanner must look at the word's neighbours.
    pub(crate) const NEEDS_CONTEXT: Self = Self((0x80_u128 << 120).to_le_bytes());

    /// A finished term, which is empty if the word is dropped. `None` if it does not fit.
    pub(crate) fn of_term(term: &str) -> Option<Self> {
        let mut bytes = [0; 16];
        bytes[..15].get_mut(..term.len())?.copy_from_slice(term.as_bytes());
        bytes[15] = term.len() as u8;
        Some(Self(bytes))
    }

    /// The padded term and its length, unless the word needs context.
    pub(crate) fn term(&self) -> Option<(&[u8; 16], usize)> {
        (self.0[15] < 16).then_some((&self.0, usize::from(self.0[15])))
    }
}

/// The outcomes of recent words of up to 16 bytes. A few thousand words make up most of any text,
/// so the rules run rarely.
pub(crate) struct Cache(Vec<[[u128; 2]; 2]>);

impl Cache {
    pub(crate) fn new() -> Self {
        Self(vec![[[0; 2]; 2]; 1 << HASH_BITS])
    }

    /// The outcome of the word whose bytes, padded with zeros, are `key`.
    #[inline]
    pub(crate) fn get_or_insert_with(
        &mut self,
        key: u128,
        compute: impl FnOnce() -> Outcome,
    ) -> Outcome {
        let folded = key as u64 ^ ((key >> 64) as u64).rotate_left(29);
        let slots =
            &mut self.0[(folded.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> (64 - HASH_BITS)) as usize];
        if slots[0][0] != key {
            slots.swap(0, 1);
            if slots[0][0] != key {
                slots[0] = [key, u128::from_le_bytes(compute().0)];
            }
        }
        Outcome(slots[0][1].to_le_bytes())
    }
}
