//! How the A-buffer of `translucent.rs` stores its fragments: in blocks down a column.

use crate::palette::Pixel;

pub const BLOCK_ROWS: usize = 16;

/// The fragments that one surface has in one block of pixels.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct FragmentBlock {
    /// The premultiplied colours. A pixel that the surface does not cover has a clear one, and any depth.
    pub colours: [Pixel; BLOCK_ROWS],
    pub inv_depths: [f32; BLOCK_ROWS],
}
