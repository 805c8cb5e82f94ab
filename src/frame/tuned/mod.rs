//! The parts of `frame` that exist only for speed.

mod blend;
mod block;
mod colours;
mod occlusion;
mod resolve;
mod stream;
mod transpose;
#[cfg(target_arch = "x86_64")]
mod wide_resolve;

pub(super) use blend::{add_fragments, blend_blocks};
pub use colours::{expand_tuned, resolve_colours};
pub(super) use occlusion::unoccluded_part;
pub use resolve::resolve_indices;
pub use transpose::interleave_four;
