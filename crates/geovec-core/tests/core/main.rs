//! Tests of the shared types through their public interface.

mod corpus;
mod files;
