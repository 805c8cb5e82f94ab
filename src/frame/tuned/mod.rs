//! The parts of `frame` that exist only for speed.

mod blend;
mod block;
mod occlusion;
mod resolve;
mod stream;
mod transpose;

pub(super) use blend::blend_ordered_rows;
pub(super) use occlusion::unoccluded_part;
pub use resolve::resolve_tuned;
pub use transpose::interleave_four;
