//! What the SIMD versions of `shade_pixel` share. There is one for solid colours, one for textures, and one for true
//! colour. The first two read only the first of the three shades, and know nothing of alpha or wrap modes.
//!
//! A shader draws a column a **block** at a time: as many pixels, one above the other, as a vector has lanes.

use std::ops::Range;

use fearless_simd::{prelude::*, u8x16};

use crate::math::tuned::{Limits, load};
use crate::mesh::triangle::Interpolants;

/// Colours the pixels of one material. A kernel makes its own shader, and so can keep the shader's parts in registers.
pub trait ColumnShader<S: Simd> {
    fn draw_column(&mut self, column: TriangleColumn<S>);
}

/// One interpolant down one column.
#[derive(Clone, Copy)]
pub struct ColumnGradient {
    /// The value at the row of the triangle's first corner.
    pub start: f32,
    /// The value's change per row.
    pub down: f32,
}

impl ColumnGradient {
    /// The values at some rows that are `dy` below the triangle's first corner.
    #[inline(always)]
    fn at<S: Simd>(self, dy: S::f32s) -> S::f32s {
        dy * self.down + self.start
    }
}

/// The pixels of one column of a triangle that are still to be drawn. At first there is at least one.
pub struct TriangleColumn<S: Simd> {
    /// The low byte is the column's index in its list, and bits 10 and 11 are the low bits of its x.
    pub tag: i32,
    /// Their indices in the strip.
    pub places: Range<usize>,
    pub gradients: Interpolants<ColumnGradient>,
    /// How far each row of the next block is below the triangle's first corner. Stepping it by whole pixels is exact.
    pub dy: S::f32s,
    /// The same for the column's last row, in every lane.
    pub last_dy: S::f32s,
    /// The dither's thresholds, which are the same for every block.
    pub thresholds: S::f32s,
}

/// One block of a column. It may reach into the rows below the triangle.
pub struct PixelBlock<S: Simd> {
    /// The indices of its pixels in the strip.
    pub places: Range<usize>,
    pub interpolants: Interpolants<S::f32s>,
    /// Each pixel's 1 / depth, for the depth test. It is negative below the triangle, so that the test fails there.
    pub tested_inv_depth: S::f32s,
}

/// A pixel in each lane, from any columns.
pub struct Pixels<S: Simd> {
    /// Their indices in the strip.
    pub places: S::i32s,
    pub interpolants: Interpolants<S::f32s>,
    /// The dither's thresholds.
    pub thresholds: S::f32s,
}

impl<S: Simd> PixelBlock<S> {
    /// The depth test. Returns the pixels that pass. Their depth is written only if the surface `is_solid`, with no holes.
    #[inline(always)]
    pub fn test_depth(&self, z_buffer: &mut [f32], is_solid: bool) -> S::mask32s {
        let stored = &mut z_buffer[self.places.clone()];
        let before = S::f32s::from_slice(self.tested_inv_depth.token(), stored);
        if is_solid {
            self.tested_inv_depth.at_least(before).store_slice(stored);
        }
        self.tested_inv_depth.simd_gt(before)
    }
}

impl<S: Simd> TriangleColumn<S> {
    #[inline(always)]
    pub fn is_done(&self) -> bool {
        self.places.start >= self.places.end
    }

    /// Whether more than two blocks are left. The branches in such a column are easy to predict.
    #[inline(always)]
    pub fn is_long(&self) -> bool {
        self.places.start + 2 * S::f32s::LEN < self.places.end
    }

    /// Takes the next block off the top of the column.
    #[inline(always)]
    pub fn next_block(&mut self) -> PixelBlock<S> {
        let dy = self.dy;
        // The cast tells the compiler that the end of the block cannot overflow.
        let place = self.places.start as u32 as usize;
        self.dy += S::f32s::LEN as f32;
        self.places.start += S::f32s::LEN;

        let gradients = &self.gradients;
        let [red, green, blue] = gradients.shades_over_depth;
        let interpolants = Interpolants {
            inv_depth: gradients.inv_depth.at::<S>(dy),
            shades_over_depth: [red.at::<S>(dy), green.at::<S>(dy), blue.at::<S>(dy)],
            transparency_over_depth: gradients.transparency_over_depth.at::<S>(dy),
            u_over_depth: gradients.u_over_depth.at::<S>(dy),
            v_over_depth: gradients.v_over_depth.at::<S>(dy),
        };
        let signs = (self.last_dy - dy).to_bits() & (1 << 31);
        let tested_inv_depth = S::f32s::from_bits(interpolants.inv_depth.to_bits() | signs);
        PixelBlock { places: place..place + S::f32s::LEN, interpolants, tested_inv_depth }
    }

    /// Drops the leading blocks that are wholly hidden, four at a time.
    #[inline(always)]
    pub fn skip_hidden(&mut self, z_buffer: &[f32]) {
        let lanes = S::f32s::LEN;
        let simd = self.dy.token();
        while self.places.start + 4 * lanes < self.places.end {
            // 1 / depth is linear down the column, so it is greatest at one end.
            let in_first_block = self.gradients.inv_depth.at::<S>(self.dy);
            let in_last_block = self.gradients.inv_depth.at::<S>(self.dy + (3 * lanes) as f32);
            let stored = &z_buffer[self.places.start..][..4 * lanes];
            let mut farthest: S::f32s = load(simd, stored, 0);
            for block in 1..4 {
                farthest = farthest.at_most(load::<S, S::f32s>(simd, stored, block * lanes));
            }
            if in_first_block.at_least(in_last_block).simd_gt(farthest).any_true() {
                break;
            }
            self.dy += (4 * lanes) as f32;
            self.places.start += 4 * lanes;
        }
    }
}

/// Narrows the lanes of four blocks to one vector of bytes, with saturation.
#[inline(always)]
pub fn to_bytes<S: Simd>([first, second, third, fourth]: [S::i32s; 4]) -> S::i8s {
    first.saturating_narrow(second).saturating_narrow(third.saturating_narrow(fourth))
}

/// Loads a byte for each pixel of a block, from index `first`.
#[inline(always)]
pub fn load_block<S: Simd>(simd: S, bytes: &[u8], first: usize) -> u8x16<S> {
    let mut block = u8x16::splat(simd, 0);
    block.as_mut_slice()[..S::f32s::LEN].copy_from_slice(&bytes[first..first + S::f32s::LEN]);
    block
}

/// Stores a byte for each pixel of a block, from index `first`.
#[inline(always)]
pub fn store_block<S: Simd>(block: u8x16<S>, bytes: &mut [u8], first: usize) {
    bytes[first..first + S::f32s::LEN].copy_from_slice(&block.as_slice()[..S::f32s::LEN]);
}
