//! SIMD vector operations, each written once and dispatched at run time to AVX-512, AVX2, SSE or
//! NEON.

mod level;
pub mod training;

pub use level::SimdLevel;
