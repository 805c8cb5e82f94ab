//! Small triangles, as one list of blocks. A block is up to eight covered pixels, one above the other.
//!
//! Loops over the rows and columns of such triangles are too short for the CPU to predict. So one step finds each column's
//! covered rows, eight columns at once, and appends their blocks to a list. Another draws the whole list in one loop.
//!
//! The list makes meshes of a few thousand triangles 5% faster at 640x400.

use fearless_simd::{f32x8, i32x8, prelude::*};
use fearless_simd_macros::simd;

use super::packet::{Edges, InterpolantsX8, Projected};
use super::shader::BlockShader;
use crate::light::tuned::thresholds_from;
use crate::math::tuned::LANES;
use crate::mesh::triangle::{LARGE, SUBPIXEL_BITS};

const GROUPS: usize = 32;
const BLOCKS: usize = 512;

/// Eight neighbouring columns of one triangle.
#[derive(Clone, Copy, Default)]
struct Group {
    /// Each interpolant in each column, at the row of the triangle's first corner, and its change per row.
    columns: [[f32; 8]; 4],
    down: [f32; 4],
}

pub struct BlockList {
    groups: [Group; GROUPS],
    group_count: usize,
    /// For each block: its index in the strip; its rows below the first corner, as a float's bits; and a word with a byte
    /// each for its group and column, its length, and its place in the dither's pattern.
    blocks: [[i32; BLOCKS + 8]; 3],
    count: usize,
}

impl Default for BlockList {
    fn default() -> Self {
        Self { groups: Default::default(), group_count: 0, blocks: [[0; _]; 3], count: 0 }
    }
}

/// A packet's edges, solved for y.
///
/// An edge function is a whole number, so its zero is moved by a half, to where no pixel centre can be. In a small
/// triangle, a float's rounding errors are less than that.
pub struct EdgeLines([[[f32; 8]; 5]; 3]);

impl EdgeLines {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, edges: &Edges<S>) -> Self {
        let (zero, infinity, mut lines) =
            (f32x8::splat(simd, 0.0), f32x8::splat(simd, f32::INFINITY), [[[0.0; 8]; 5]; 3]);
        for (line, [across, down, offset]) in lines.iter_mut().zip(edges) {
            // A vertical edge is treated as a very steep one.
            let scale =
                down.simd_eq(0).select(f32x8::splat(simd, -1e6), -down.to_float::<f32x8<S>>().recip());
            let (for_top, for_bottom) =
                (down.simd_lt(0).select(-infinity, zero), down.simd_lt(0).select(zero, infinity));
            *line = [
                *across.to_float::<f32x8<S>>(),
                *(offset.to_float::<f32x8<S>>() + 0.5),
                *scale,
                *for_top,
                *for_bottom,
            ];
        }
        Self(lines)
    }
}

impl BlockList {
    /// Appends the blocks of the triangle in one `lane` of a packet.
    #[inline(always)]
    pub fn add<S: Simd, P: BlockShader>(
        &mut self,
        simd: S,
        projected: &Projected<S>,
        lines: &EdgeLines,
        interpolants: &InterpolantsX8<S>,
        lane: usize,
        shader: &mut P,
    ) {
        let ([left, top], [right, bottom]) = (&projected.first, &projected.end);
        let (left, width, first_row, height) =
            (left[lane], right[lane] - left[lane], top[lane], (bottom[lane] - top[lane]) as f32);
        let (lanes, zero) = (i32x8::load_array(simd, LANES), f32x8::splat(simd, 0.0));
        for from in (0..width).step_by(8) {
            if self.group_count == GROUPS || self.count + (LARGE >> SUBPIXEL_BITS) as usize + 8 > BLOCKS {
                self.draw(simd, shader);
            }
            let (columns, x) = ((lanes + from).to_float::<f32x8<S>>(), lanes + (left + from));
            let (mut top, mut bottom) = (zero, f32x8::splat(simd, height));
            for [across, offset, scale, for_top, for_bottom] in &lines.0 {
                let row = (columns * across[lane] + offset[lane]) * scale[lane];
                (top, bottom) = (top.max(row + for_top[lane]), bottom.min(row + for_bottom[lane]));
            }
            let (top, bottom) = (top.min(height).ceil(), bottom.max(0.0).ceil());
            let mut length = (bottom - top).to_int::<i32x8<S>>() & (lanes + from).simd_lt(width).to_vector();

            let (group, dx) = (
                &mut self.groups[self.group_count % GROUPS],
                x.to_float::<f32x8<S>>() - interpolants.origin[0][lane],
            );
            for (part, gradient) in interpolants.gradients.iter().enumerate().take(P::INTERPOLANTS) {
                (group.columns[part], group.down[part]) =
                    (*(dx * gradient.across[lane] + gradient.first[lane]), gradient.down[lane]);
            }
            let (y, strip) = (top.to_int::<i32x8<S>>() + first_row, shader.strip());
            let mut at = (x - strip.columns.start as i32) * strip.pitch as i32 + y;
            let mut dy = y.to_float::<f32x8<S>>() - interpolants.origin[1][lane];
            let word = (lanes + 8 * self.group_count as i32) | (x & 3) << 18 | (y & 3) << 16;
            self.group_count += 1;
            loop {
                let (is_left, count) = (length.simd_gt(0), self.count % BLOCKS);
                for (list, values) in
                    self.blocks.iter_mut().zip([at, dy.bitcast(), word | (length.min(8) & 15) << 8])
                {
                    values.compress(is_left).store_slice(&mut list[count..count + 8]);
                }
                self.count += is_left.to_bitmask().count_ones() as usize;
                (at, dy, length) = (at + 8, dy + 8.0, length - 8);
                if !length.simd_gt(0).any_true() {
                    break;
                }
            }
        }
    }

    /// Draws the list in order, and empties it.
    #[inline(always)]
    pub fn flush<S: Simd>(&mut self, simd: S, shader: &mut impl BlockShader) {
        if self.group_count > 0 {
            self.draw(simd, shader);
        }
    }

    #[simd]
    #[inline(never)]
    fn draw<S: Simd, P: BlockShader>(&mut self, simd: S, shader: &mut P) {
        /// From index `8 - length`, this has a sign bit in each lane that is past the end of a block.
        static OUTSIDE: [i32; 32] = {
            let mut signs = [i32::MIN; 32];
            (signs[0], signs[1], signs[2], signs[3], signs[4], signs[5], signs[6], signs[7]) =
                (0, 0, 0, 0, 0, 0, 0, 0);
            signs
        };
        let ([places, offsets, words], rows) = (&self.blocks, f32x8::from_fn(simd, |row| row as f32));
        let mut own = shader.borrowed();
        for ((&at, &dy), &word) in places[..self.count].iter().zip(offsets).zip(words) {
            let [column, length, dither, _] = word.to_le_bytes();
            let (group, dy) =
                (&self.groups[usize::from(column) / 8], rows + f32::from_bits(dy.cast_unsigned()));
            let mut values = [dy; 4];
            for (part, value) in values.iter_mut().enumerate().take(P::INTERPOLANTS) {
                *value = dy * group.down[part] + group.columns[part][usize::from(column) % 8];
            }
            let outside =
                i32x8::from_slice(simd, &OUTSIDE[usize::from(8u8.wrapping_sub(length) % 16)..][..8]);
            values[0] = (values[0].bitcast::<i32x8<S>>() | outside).bitcast();
            let dither = thresholds_from(simd, usize::from(dither) / 4, dither.into());
            own.draw_block(at as u32 as usize, values, dither);
        }
        own.finish(simd);
        (self.count, self.group_count) = (0, 0);
    }
}
