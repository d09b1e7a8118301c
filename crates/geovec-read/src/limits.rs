//! The sizes and depths past which input is refused. Plain text has no limit, nor have its lines.

/// The most bytes in what must be held whole: one record, one [`Document`](crate::Document), or
/// one file of markup, PDF or xlsx.
pub const RECORD_BYTES: usize = 256 << 20;

/// The most times that a compressed file may grow, once it has grown past [`RECORD_BYTES`].
pub const EXPANSION: u64 = 1000;

/// The most layers of compression and archives around a file.
pub const LAYERS: usize = 4;

/// The most levels of nested XML elements.
pub const NESTING: usize = 1000;
