//! The tuned twins of `Triangle::fill`, one for each size of triangle.
//!
//! | Size | Lanes hold | Coverage comes from |
//! | --- | --- | --- |
//! | Tiny, up to 4x4 pixels | Eight triangles | The edges at each pixel of their boxes |
//! | Small | Eight rows of one triangle | The edges at each block of its box |
//! | Large or clipped | Eight rows of one triangle | Each column's first and last row |

use fearless_simd::{f32x8, f64x8, i32x8, mask32x8, prelude::*, u64x2};
use fearless_simd_macros::simd;

use super::clip;
use super::packet::{Edges, Projected, Surfaces};
use super::queue::{Output, Slice, rows_of};
use super::triangle::{Surface, Triangle};
use super::vertex::Instance;

use crate::math::set_bits;
use crate::view::Rect;

/// The most pixel centres across and down of a tiny triangle.
pub const TINY: i32 = 4;

/// Sixteen bits for each of the `chosen` triangles, in order: its covered pixels, column by column.
#[inline(always)]
pub fn cover_tiny<S: Simd>(
    simd: S,
    edges: &Edges<S>,
    [across, down]: [i32x8<S>; 2],
    chosen: u64,
) -> [u64; 2] {
    let (nothing, is_chosen) = (i32x8::splat(simd, 0), mask32x8::from_bitmask(simd, chosen));
    let (across, down) = (is_chosen.select(across, nothing), is_chosen.select(down, nothing));
    // Testing a whole square costs less than the wrong guesses of a loop that fits each packet.
    let mut outside = nothing;
    if across.max(down).simd_gt(2).any_true() {
        mark_outside::<S, 4>(edges, &mut outside);
    } else {
        mark_outside::<S, 2>(edges, &mut outside);
    }
    let one = i32x8::splat(simd, 1);
    let in_box = (((one << down) - 1) * 0x1111) & ((one << (across << 2)) - 1);
    let (low, high) = (in_box & !outside).split();
    low.narrow(high).bitcast::<u64x2<S>>().to_array()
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

/// So few pixels are drawn one by one, by the plain code.
#[inline(always)]
pub fn fill_tiny<S: Simd, const TEXTURED: bool>(
    simd: S,
    projected: &Projected<S>,
    surfaces: &Surfaces<S>,
    covered: [u64; 2],
    out: &mut Output<TEXTURED>,
) {
    out.flush(simd);
    // Saying what the caller already knows spares each pixel the other kind's work.
    if TEXTURED == matches!(out.brush.paint, super::Paint::Picture(_)) {
        for (half, covered) in covered.into_iter().enumerate() {
            for bit in set_bits(covered) {
                let lane = (4 * half + bit / 16) % 8;
                let (x, y) = (
                    projected.first[0][lane] as usize + bit / 4 % 4,
                    projected.first[1][lane] as usize + bit % 4,
                );
                out.brush.plot(out.strip, x, y, surfaces.of(lane).at(x, y));
            }
        }
    }
}

#[inline(always)]
pub fn fill_small<S: Simd, const TEXTURED: bool>(
    simd: S,
    projected: &Projected<S>,
    edges: &Edges<S>,
    surface: &Surface,
    lane: usize,
    out: &mut Output<TEXTURED>,
) {
    let ([left, top], [right, bottom]) = (&projected.first, &projected.end);
    let (columns, top, bottom) = (left[lane] as usize..right[lane] as usize, top[lane], bottom[lane]);
    for block in top as usize / 8..(bottom as usize).div_ceil(8) {
        let rows = rows_of(simd, block);
        let mut values = [rows; 3];
        for (value, [_, down, offset]) in values.iter_mut().zip(edges) {
            *value = (rows - top) * down[lane] + offset[lane];
        }
        let beyond = (rows - top) | (-rows + (bottom - 1));
        let (mut at, pitch) = (out.strip.number_of(columns.start, block), out.strip.pitch / 8);
        out.batch(
            simd,
            columns.len(),
            #[inline(always)]
            |out, count| {
                for x in columns.clone() {
                    out.push(
                        count,
                        &Slice::new(simd, surface, x),
                        at,
                        rows,
                        (values[0] | values[1] | values[2] | beyond).simd_ge(0),
                    );
                    for (value, [across, ..]) in values.iter_mut().zip(edges) {
                        *value += across[lane];
                    }
                    at += pitch;
                }
            },
        );
    }
}

/// The plain code clips the triangle and sets it up.
#[simd]
#[inline(never)]
pub fn fill_large<S: Simd, const TEXTURED: bool>(
    simd: S,
    instance: &Instance,
    index: usize,
    window: &Rect,
    out: &mut Output<TEXTURED>,
) {
    clip::each_triangle(
        instance.vertices(index),
        instance.near,
        window,
        #[inline(always)]
        |triangle| {
            let outline = triangle.outline();
            for first in triangle.rect.columns.clone().step_by(8) {
                let [tops, bottoms] = spans(simd, triangle, &outline, first);
                for (x, (&top, &bottom)) in (first..triangle.rect.columns.end).zip(tops.iter().zip(&bottoms))
                {
                    let (slice, mut rows) =
                        (Slice::new(simd, &triangle.surface, x), rows_of(simd, top as usize / 8));
                    let (mut at, end) = (
                        out.strip.number_of(x, top as usize / 8),
                        out.strip.number_of(x, (bottom as usize + 7) >> 3),
                    );
                    at += out.hidden_blocks(&slice, at..end, &mut rows);
                    while at < end {
                        let blocks = (end - at).min(Output::<TEXTURED>::MOST / 2);
                        out.batch(
                            simd,
                            blocks,
                            #[inline(always)]
                            |out, count| {
                                for _ in 0..blocks {
                                    out.push(
                                        count,
                                        &slice,
                                        at,
                                        rows,
                                        rows.simd_ge(top) & rows.simd_lt(bottom),
                                    );
                                    (at, rows) = (at + 1, rows + 8);
                                }
                            },
                        );
                    }
                }
            }
        },
    );
}

/// The first covered row and the one after the last, in eight columns.
#[inline(always)]
fn spans<S: Simd>(simd: S, triangle: &Triangle, outline: &[[f64; 2]; 4], first: usize) -> [[i32; 8]; 2] {
    let (columns, rows) =
        (f64x8::from_fn(simd, |lane| lane as f64) + first as i32 as f64, &triangle.rect.rows);
    let [a, b, c, d] = outline;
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
