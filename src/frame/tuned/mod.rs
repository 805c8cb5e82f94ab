//! The parts of `frame` that exist only for speed.

mod blend;
mod block;
mod colours;
mod occlusion;
mod resolve;
mod stream;
mod transpose;

pub(super) use blend::{add_fragments, blend_blocks};
pub use colours::{expand_tuned, resolve_colours};
pub(super) use occlusion::unoccluded_part;
pub use resolve::resolve_tuned;
pub use transpose::interleave_four;
