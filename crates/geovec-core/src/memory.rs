//! The memory budget, and the buffers and spill files that keep to it.

mod budget;
mod pages;
mod spool;

pub use budget::{ByteCount, MemoryBudget, Reservation};
pub use pages::Pages;
pub use spool::{Extent, Spool, SpoolWriter};
