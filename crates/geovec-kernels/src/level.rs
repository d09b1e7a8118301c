use std::fmt;

use fearless_simd::{Level, Simd, SimdBase, dispatch};

/// An instruction set that this processor has.
#[derive(Debug, Clone, Copy)]
pub struct SimdLevel {
    name: &'static str,
    level: Level,
}

impl SimdLevel {
    /// The widest one.
    pub fn best() -> Self {
        Self::available()[0]
    }

    /// All of them, widest first; never none.
    pub fn available() -> Vec<Self> {
        let best = Level::new();
        #[cfg(any(target_arch = "x86", target_arch = "x86_64"))]
        let known = [
            ("avx512", best.as_avx512().map(Simd::level)),
            ("avx2", best.as_avx2().map(Simd::level)),
            ("sse4.2", best.as_sse4_2().map(Simd::level)),
            ("sse2", best.as_sse2().map(Simd::level)),
        ];
        #[cfg(target_arch = "aarch64")]
        let known = [("neon", best.as_neon().map(Simd::level))];
        #[cfg(not(any(target_arch = "x86", target_arch = "x86_64", target_arch = "aarch64")))]
        let known: [(&str, Option<Level>); 0] = [];

        let mut levels: Vec<_> = known
            .into_iter()
            .filter_map(|(name, level)| Some(Self { name, level: level? }))
            .collect();
        if levels.is_empty() {
            levels.push(Self { name: "portable", level: best });
        }
        levels
    }

    /// The token for `fearless_simd::dispatch!`.
    pub fn level(self) -> Level {
        self.level
    }

    /// How many `f32`s one register holds.
    pub fn lanes(self) -> usize {
        fn lanes<S: Simd>(_: S) -> usize {
            S::f32s::LEN
        }
        dispatch!(self.level, simd => lanes(simd))
    }
}

impl Default for SimdLevel {
    fn default() -> Self {
        Self::best()
    }
}

impl fmt::Display for SimdLevel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name)
    }
}
