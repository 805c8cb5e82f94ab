//! How the A-buffer of `translucent.rs` stores its fragments: in runs down a column.

use std::ops::Range;

use crate::palette::Opacity;

/// The fragments that one surface has in some rows of one column.
pub struct FragmentRun {
    pub x: usize,
    pub rows: Range<usize>,
    pub opacity: Opacity,
    /// The place of the run's first fragment in the [`FragmentLists`].
    pub first: usize,
}

/// The fragments of all runs, one run after another.
#[derive(Default)]
pub struct FragmentLists {
    /// The palette index of each fragment.
    pub indices: Vec<u8>,
    /// The 1 / depth of each fragment. A hole has 0.
    pub inv_depths: Vec<f32>,
}
