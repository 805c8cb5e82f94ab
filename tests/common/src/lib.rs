//! What the tests in `tests/all` share with the benchmarks and the site.

pub mod golden;
pub mod in_memory;
pub mod large_inputs;
