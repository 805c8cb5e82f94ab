//! The tuned version of `Translucent`. It tests, sorts and blends the sixteen pixels of a block at once.
//!
//! Surfaces arrive roughly from far to near, so a list runs roughly from near to far, and an insertion sort has little to do.

use fearless_simd::{f32x16, i32x16, prelude::*, u8x64, u16x32, u32x16};
use fearless_simd_macros::simd;

use crate::frame::fragments::{BLOCK_ROWS, DEPTH_BIAS, FragmentBlock, FragmentLists, OffscreenColumn};
use crate::frame::strip::Strip;
use crate::math::tuned::Limits;
use crate::palette::{CLEAR, Pixel, TRANSPARENCY_SHIFT};

#[simd]
#[inline(never)]
pub fn add_fragments<S: Simd>(
    simd: S,
    lists: &mut FragmentLists,
    column: &OffscreenColumn,
    colours: &[Pixel],
    inv_depths: &[f32],
    strip: &mut Strip,
) {
    let top = strip.span_of(column.x).start / BLOCK_ROWS;
    let first = column.rows.start / BLOCK_ROWS;
    let blocks = top + first..top + column.rows.end.div_ceil(BLOCK_ROWS);
    let drawn = colours.as_chunks().0[blocks.clone()].iter().zip(&inv_depths.as_chunks().0[blocks.clone()]);
    let stored = strip.colours.as_chunks_mut().0[blocks.clone()]
        .iter_mut()
        .zip(&strip.z_buffer.as_chunks().0[blocks.clone()]);

    let clear = u32x16::splat(simd, CLEAR);
    let mut rows = i32x16::from_fn(simd, |lane| lane as i32) + (first * BLOCK_ROWS) as i32;
    let shared_inv_depth = column.inv_depth.map(|inv_depth| column.tested(inv_depth));
    for (block, ((colours, inv_depths), (pixels, z_buffer))) in blocks.zip(drawn.zip(stored)) {
        let inv_depths = match shared_inv_depth {
            Some(inv_depth) => f32x16::splat(simd, inv_depth),
            None => {
                let drawn = f32x16::load_array_ref(simd, inv_depths);
                drawn.simd_le(column.near_limit).select(drawn * DEPTH_BIAS, f32x16::splat(simd, 0.0))
            }
        };
        let is_in_rows = rows.simd_ge(column.rows.start as i32) & rows.simd_lt(column.rows.end as i32);
        let passes = is_in_rows & inv_depths.simd_gt(f32x16::load_array_ref(simd, z_buffer));
        let colours = passes.select(u32x16::load_array_ref(simd, colours), clear);
        rows += BLOCK_ROWS as i32;

        if shared_inv_depth.is_some() && !lists.has_any_at(block) {
            over_x16(colours, u32x16::load_array_ref(simd, pixels)).store_array(pixels);
        } else if colours.simd_ne(clear).any_true() {
            lists.push(block, FragmentBlock { colours: *colours, inv_depths: *inv_depths });
        }
    }
}

#[simd]
#[inline(never)]
pub fn blend_blocks<S: Simd>(
    simd: S,
    lists: &FragmentLists,
    sorted: &mut Vec<FragmentBlock>,
    strip: &mut Strip,
) {
    let clear = u32x16::splat(simd, CLEAR);
    for &block in &lists.covered {
        let opaque = f32x16::load_array_ref(simd, &strip.z_buffer.as_chunks().0[block]);
        let mut farthest = f32x16::splat(simd, f32::INFINITY);
        sorted.clear();
        for fragments in lists.at(block) {
            let colours = u32x16::load_array_ref(simd, &fragments.colours);
            let inv_depths = f32x16::load_array_ref(simd, &fragments.inv_depths);
            // A clear fragment can go anywhere, so it gets a depth that leaves it at the end.
            let shows = inv_depths.simd_gt(opaque) & colours.simd_ne(clear);
            let inv_depths = shows.select(inv_depths, farthest);
            farthest = farthest.at_most(inv_depths);
            insert(sorted, shows.select(colours, clear), inv_depths);
        }

        let pixels = &mut strip.colours.as_chunks_mut().0[block];
        let mut blended = u32x16::load_array_ref(simd, pixels);
        for layer in sorted.iter().rev() {
            blended = over_x16(u32x16::load_array_ref(simd, &layer.colours), blended);
        }
        blended.store_array(pixels);
    }
}

/// Adds sixteen fragments to a list in which each lane runs from near to far.
#[inline(always)]
fn insert<S: Simd>(sorted: &mut Vec<FragmentBlock>, mut colours: u32x16<S>, mut inv_depths: f32x16<S>) {
    let mut place = sorted.len();
    sorted.push(FragmentBlock { colours: *colours, inv_depths: *inv_depths });
    while place > 0 {
        let earlier_colours = u32x16::load_array_ref(colours.simd, &sorted[place - 1].colours);
        let earlier_inv_depths = f32x16::load_array_ref(colours.simd, &sorted[place - 1].inv_depths);
        let swaps = earlier_inv_depths.simd_lt(inv_depths);
        if !swaps.any_true() {
            break;
        }
        sorted[place] = FragmentBlock {
            colours: *swaps.select(earlier_colours, colours),
            inv_depths: *earlier_inv_depths.at_most(inv_depths),
        };
        colours = swaps.select(colours, earlier_colours);
        inv_depths = earlier_inv_depths.at_least(inv_depths);
        place -= 1;
    }
    sorted[place] = FragmentBlock { colours: *colours, inv_depths: *inv_depths };
}

/// `over` for sixteen pixels. Each half of a pixel is multiplied as a number of 16 bits.
#[inline(always)]
fn over_x16<S: Simd>(front: u32x16<S>, back: u32x16<S>) -> u32x16<S> {
    let transparency = front >> TRANSPARENCY_SHIFT;
    let weight = transparency + (transparency >> 7);
    let weights: u16x32<S> = (weight | weight << 16).bitcast();

    let back: u16x32<S> = back.bitcast();
    let red_and_blue = ((back & 0xff) * weights + 128) >> 8;
    let green = ((back >> 8) * weights + 128) & 0xff00;
    let kept: u8x64<S> = (red_and_blue | green).bitcast();
    kept.saturating_add((front & !CLEAR).bitcast::<u8x64<S>>()).bitcast()
}
