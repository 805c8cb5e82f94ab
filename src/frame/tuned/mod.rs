//! The parts of `frame` that exist only for speed.

mod block;
mod resolve;
mod stream;
mod transpose;

pub use resolve::resolve_tuned;
pub use transpose::interleave_four;
