//! How the A-buffer of `translucent.rs` stores its fragments: in blocks down a column, with a linked list for each block of
//! the strip.

use std::iter::successors;
use std::ops::Range;

use crate::palette::Pixel;

pub const BLOCK_ROWS: usize = 16;

/// Offscreen pixels are brought nearer by this factor, so that a slab which lies in a floor or a wall shows whole.
pub const DEPTH_BIAS: f32 = 1.0 + 1.0 / 4096.0;

/// Some rows of one column of the offscreen strip.
pub struct OffscreenColumn {
    pub x: usize,
    pub rows: Range<usize>,
    /// The 1 / depth of all those rows, if they have one. Otherwise the offscreen z-buffer has them.
    pub inv_depth: Option<f32>,
    /// The greatest 1 / depth that may show.
    pub near_limit: f32,
}

impl OffscreenColumn {
    /// The 1 / depth to test a fragment with. One that is too near gets that of the sky, so that it fails.
    #[inline(always)]
    pub fn tested(&self, drawn_inv_depth: f32) -> f32 {
        let inv_depth = self.inv_depth.unwrap_or(drawn_inv_depth);
        if inv_depth <= self.near_limit { inv_depth * DEPTH_BIAS } else { 0.0 }
    }
}

/// The fragments that one surface has in one block of pixels.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct FragmentBlock {
    /// The premultiplied colours. A pixel that the surface does not cover has a clear one, and any depth.
    pub colours: [Pixel; BLOCK_ROWS],
    pub inv_depths: [f32; BLOCK_ROWS],
}

#[derive(Default)]
pub struct FragmentLists {
    /// The fragments, in the order in which they came. A **link** is an index into these plus 1, or else 0.
    pub blocks: Vec<FragmentBlock>,
    /// For each of those, a link to the one before it at the same pixels.
    earlier: Vec<u32>,
    /// For each block of the strip, a link to its latest fragments.
    latest: Vec<u32>,
    /// The blocks of the strip that have any.
    pub covered: Vec<usize>,
}

impl FragmentLists {
    #[inline(always)]
    pub fn has_any_at(&self, block: usize) -> bool {
        self.latest.get(block).is_some_and(|&link| link > 0)
    }

    #[inline(always)]
    pub fn push(&mut self, block: usize, fragments: FragmentBlock) {
        if !self.has_any_at(block) {
            self.latest.resize(self.latest.len().max(block + 1), 0);
            self.covered.push(block);
        }
        self.earlier.push(self.latest[block]);
        self.blocks.push(fragments);
        self.latest[block] = self.blocks.len() as u32;
    }

    /// The fragments at a block of the strip, from the latest to the earliest.
    #[inline(always)]
    pub fn at(&self, block: usize) -> impl Iterator<Item = &FragmentBlock> {
        let follow = |link: u32| (link as usize).checked_sub(1);
        let indices = successors(follow(self.latest[block]), move |&index| follow(self.earlier[index]));
        indices.map(|index| &self.blocks[index])
    }

    pub fn clear(&mut self) {
        for block in self.covered.drain(..) {
            self.latest[block] = 0;
        }
        self.blocks.clear();
        self.earlier.clear();
    }
}
