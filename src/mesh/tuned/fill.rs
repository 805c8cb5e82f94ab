//! The SIMD versions of `rasterise`, one for each size of triangle.
//!
//! | Size | Lanes hold | Coverage comes from |
//! | --- | --- | --- |
//! | Tiny, up to 4x4 pixels | Eight triangles | The edges at each pixel of their boxes |
//! | Small, in `blocks.rs` | Eight rows of one triangle | Each column's first and last row |
//! | Large or clipped | Eight rows of one triangle | The same, in 64-bit floats |

use fearless_simd::{f32x8, f64x8, i32x8, mask32x8, prelude::*};
use fearless_simd_macros::simd;

use super::packet::{Edges, InterpolantsX8, Projected};
use super::shader::BlockShader;
use super::uniform::uniform_shade;
use crate::math::Rect;
use crate::mesh::instance::Instance;
use crate::mesh::plain::{clip, is_top_left, set_up, transform_and_light};
use crate::mesh::triangle::{SUBPIXEL_BITS, Triangle};

/// The most pixel centres across and down of a tiny triangle.
pub const TINY: i32 = 4;

/// A 16-bit coverage mask for each of the `chosen` triangles, in lane order. Its bits run column by column.
#[inline(always)]
pub fn cover_tiny<S: Simd>(simd: S, edges: &Edges<S>, [across, down]: [i32x8<S>; 2], chosen: u64) -> u128 {
    let (nothing, is_chosen) = (i32x8::splat(simd, 0), mask32x8::from_bitmask(simd, chosen));
    let (across, down) = (is_chosen.select(across, nothing), is_chosen.select(down, nothing));
    // Always test a full 2x2 or 4x4 block. A loop of varying length would mispredict its branch.
    let mut outside = nothing;
    if across.max(down).simd_gt(2).any_true() {
        mark_outside::<S, 4>(edges, &mut outside);
    } else {
        mark_outside::<S, 2>(edges, &mut outside);
    }
    let one = i32x8::splat(simd, 1);
    let in_box = (((one << down) - 1) * 0x1111) & ((one << (across << 2)) - 1);
    let (low, high) = (in_box & !outside).split();
    bytemuck::cast(*low.narrow(high))
}

#[inline(always)]
fn mark_outside<S: Simd, const SIDE: i32>(edges: &Edges<S>, outside: &mut i32x8<S>) {
    let mut tops = [edges[0][2], edges[1][2], edges[2][2]];
    for x in 0..SIDE {
        let mut values = tops;
        for y in 0..SIDE {
            *outside |= (values[0] | values[1] | values[2]) >> 31 & 1 << (TINY * x + y);
            for (value, [_, down, _]) in values.iter_mut().zip(edges) {
                *value += *down;
            }
        }
        for (top, [across, ..]) in tops.iter_mut().zip(edges) {
            *top += *across;
        }
    }
}

/// The triangle, the column and the row that one bit of a packet's coverage stands for.
#[inline(always)]
fn pixel_of<S: Simd>(projected: &Projected<S>, bit: usize) -> (usize, usize, usize) {
    let lane = bit / 16 % 8;
    (lane, projected.first[0][lane] as usize + bit / 4 % 4, projected.first[1][lane] as usize + bit % 4)
}

/// Draws the covered pixels one at a time, since there are too few to fill a vector.
#[inline(always)]
pub fn fill_tiny<S: Simd>(
    projected: &Projected<S>,
    interpolants: &InterpolantsX8<S>,
    covered: u128,
    shader: &mut impl BlockShader,
) {
    for (lane, x, y) in set_bits_of(covered).map(|bit| pixel_of(projected, bit)) {
        shader.draw_pixel(x, y, interpolants.of(lane).at(x, y));
    }
}

#[inline(always)]
fn set_bits_of(mut bits: u128) -> impl Iterator<Item = usize> {
    (0..bits.count_ones()).map(move |_| {
        let lowest = bits.trailing_zeros() as usize;
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

/// Draws one triangle column by column, after the plain code has clipped it and set it up.
#[simd]
#[inline(never)]
pub fn fill_large<S: Simd, P: BlockShader>(
    simd: S,
    instance: &Instance,
    index: usize,
    window: &Rect,
    shader: &mut P,
) {
    let (polygon, mut shader) =
        (clip(transform_and_light(instance, index), instance.near), shader.borrowed());
    for corners in polygon.triangles() {
        let Some(triangle) = set_up(corners, window, instance.overrides) else {
            continue;
        };
        let (edge_lines, columns) = (edge_lines(&triangle), &triangle.rect.columns);
        let uniform = uniform_shade(&triangle);
        for first in columns.clone().step_by(8) {
            let [tops, bottoms] = spans(simd, &triangle, &edge_lines, first);
            for (x, (&top, &bottom)) in (first..columns.end).zip(tops.iter().zip(&bottoms)) {
                shader.draw_column(simd, &triangle, uniform, x, top..bottom);
            }
        }
    }
    shader.finish(simd);
}

/// Each edge solved for y, as `slope * x + start`. Covered rows are below the first two lines, and above the other two.
///
/// An edge function is a whole number, so its zero is moved by a half, to where no pixel centre can be. Rounding errors
/// are far smaller than that.
fn edge_lines(triangle: &Triangle) -> [[f64; 2]; 4] {
    let (mut lines, mut next) = ([[0.0, -0.5], [0.0, -0.5], [0.0, 1e9], [0.0, 1e9]], [0, 2]);
    let [a, b, c] = triangle.corners;
    for (from, to) in [(a, b), (b, c), (c, a)] {
        // At covered pixels, `across * x + down * y + offset` is not negative. Dropping the offset's fraction changes no sign.
        let (across, down) = (to.y - from.y, from.x - to.x);
        let offset =
            (-across * from.x - down * from.y - i64::from(!is_top_left(across, down))) >> SUBPIXEL_BITS;
        // A vertical edge is treated as a very steep one.
        let (scale, side) = (if down == 0 { -1e6 } else { -1.0 / down as f64 }, usize::from(down < 0));
        lines[next[side]] = [across as f64 * scale, (offset as f64 + 0.5) * scale];
        next[side] += 1;
    }
    lines
}

/// The first covered row and the one after the last, in eight columns.
#[inline(always)]
fn spans<S: Simd>(simd: S, triangle: &Triangle, edge_lines: &[[f64; 2]; 4], first: usize) -> [[i32; 8]; 2] {
    let (columns, rows) =
        (f64x8::from_fn(simd, |lane| lane as f64) + first as i32 as f64, &triangle.rect.rows);
    let [a, b, c, d] = edge_lines;
    let top = (columns * a[0] + a[1])
        .max(columns * b[0] + b[1])
        .max(rows.start as i32 as f64)
        .min(rows.end as i32 as f64)
        .ceil();
    let bottom =
        (columns * c[0] + c[1]).min(columns * d[0] + d[1]).min(rows.end as i32 as f64).ceil().max(top);
    let (tops, bottoms): (f32x8<S>, f32x8<S>) = top.narrow(bottom).split();
    [tops.to_int::<i32x8<S>>().to_array(), bottoms.to_int::<i32x8<S>>().to_array()]
}
