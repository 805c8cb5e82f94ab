//! The tuned twin of `vertex`, `clip` and `triangle`: eight triangles at a time.
//!
//! In a detailed mesh most triangles face away or fall between pixel centres.
//! So a packet is first only projected. It is lit and set up only if some of it
//! survives. Small triangles, whose edge functions fit 32 bits, stay in lanes
//! throughout. A large or clipped one is set up by the plain code, and filled a
//! column at a time.

use fearless_simd::{f32x8, i32x8, prelude::*, u8x16};
use fearless_simd_macros::simd;
use glam::Vec2;

use super::clip;
use super::model::Cluster;
use super::paint::{Brush, Paint, RampShader, Shader, Slice, TextureShader, rows_of};
use super::triangle::{Gradient, SUBPIXEL_BITS, SUBPIXELS, Surface};
use super::vertex::Instance;
use crate::frame::Strip;
use crate::math::{Vec3x8, set_bits};
use crate::view::Rect;

/// The most pixels across and down of a small triangle. Products of its sides stay under 2³⁰.
const SMALL: [f32; 2] = [120.0, 48.0];

#[inline(always)]
pub fn draw<S: Simd>(
    simd: S,
    instance: &Instance,
    cluster: &Cluster,
    brush: Brush,
    window: &Rect,
    strip: &mut Strip,
) {
    match brush.paint {
        Paint::Plain(ramp) => {
            let shader =
                RampShader([u8x16::from_slice(simd, &ramp[..16]), u8x16::from_slice(simd, &ramp[16..])]);
            draw_packets(simd, instance, cluster, shader, window, strip);
        }
        Paint::Picture(table) => {
            draw_packets(simd, instance, cluster, TextureShader(brush.texture, table), window, strip)
        }
    }
}

#[simd]
fn draw_packets<S: Simd, H: Shader<S>>(
    simd: S,
    instance: &Instance,
    cluster: &Cluster,
    shader: H,
    window: &Rect,
    strip: &mut Strip,
) {
    for packet in cluster.triangles.start / 8..cluster.triangles.end.div_ceil(8) {
        let projected = Projected::new(simd, instance, packet, window);
        let present = (1 << (cluster.triangles.end - 8 * packet).min(8)) - 1;
        let (small, large) = (projected.small & present, projected.large & present);
        let set_up = (small != 0).then(
            #[inline(always)]
            || SetUp::new(simd, instance, packet, &projected, H::IS_TEXTURED),
        );
        // Lanes keep their order, because of two triangles at one depth the first wins.
        for lane in set_bits(small | large) {
            match &set_up {
                Some(set_up) if small >> lane & 1 == 1 => {
                    fill_small(simd, &projected, set_up, lane % 8, shader, strip)
                }
                _ => fill_large(simd, instance, 8 * packet + lane, shader, window, strip),
            }
        }
    }
}

/// A packet on the screen. Only its `small` lanes hold meaningful numbers.
struct Projected<S: Simd> {
    /// As `[axis][corner]`.
    snapped: [[i32x8<S>; 3]; 2],
    nearness: [f32x8<S>; 3],
    area: i32x8<S>,
    /// The first pixel to visit, and the one after the last, by axis.
    first: [i32x8<S>; 2],
    end: [i32x8<S>; 2],
    small: u64,
    large: u64,
}

impl<S: Simd> Projected<S> {
    #[inline(always)]
    fn new(simd: S, instance: &Instance, packet: usize, window: &Rect) -> Self {
        let (zero, nothing) = (f32x8::splat(simd, 0.0), i32x8::splat(simd, 0));
        let (mut scaled, mut depths, mut nearness) = ([[zero; 3]; 2], [zero; 3], [zero; 3]);
        for corner in 0..3 {
            let point = Vec3x8::load(simd, &instance.mesh.positions[packet][instance.winding[corner]]);
            let Vec3x8 { x, y, z } = point.transformed(&instance.projection.0);
            (depths[corner], nearness[corner]) = (z, z.recip());
            scaled[0][corner] = x * nearness[corner] * SUBPIXELS - SUBPIXELS / 2.0;
            scaled[1][corner] = y * nearness[corner] * SUBPIXELS - SUBPIXELS / 2.0;
        }
        let is_ahead = depths[0].min(depths[1]).min(depths[2]).simd_ge(instance.near);
        let is_cut = depths[0].max(depths[1]).max(depths[2]).simd_ge(instance.near) & !is_ahead;

        let (mut snapped, mut first, mut end) = ([[nothing; 3]; 2], [nothing; 2], [nothing; 2]);
        let (mut touches, mut is_small) = (is_ahead, is_ahead);
        for (axis, pixels) in [&window.columns, &window.rows].into_iter().enumerate() {
            let mut rounded = scaled[axis];
            for corner in 0..3 {
                rounded[corner] = rounded[corner].round_ties_even();
                snapped[axis][corner] = rounded[corner].to_int();
            }
            let (low, high) =
                (rounded[0].min(rounded[1]).min(rounded[2]), rounded[0].max(rounded[1]).max(rounded[2]));
            let from = (low * SUBPIXELS.recip()).ceil().max(pixels.start as i32 as f32);
            let to = ((high * SUBPIXELS.recip()).floor() + 1.0).min(pixels.end as i32 as f32);
            touches &= from.simd_lt(to);
            is_small &= (high - low).simd_lt(SMALL[axis] * SUBPIXELS);
            (first[axis], end[axis]) = (from.to_int(), to.to_int());
        }
        let [x, y] = snapped;
        let area = (x[2] - x[0]) * (y[1] - y[0]) - (y[2] - y[0]) * (x[1] - x[0]);
        let small = (touches & is_small & area.simd_gt(0)).to_bitmask();
        let large = (touches & !is_small | is_cut).to_bitmask();
        Self { snapped, nearness, area, first, end, small, large }
    }
}

/// The twin of `Triangle::new`. Edge offsets count from each triangle's first pixel.
struct SetUp<S: Simd> {
    /// Across, down and offset.
    edges: [[i32x8<S>; 3]; 3],
    origin: [f32x8<S>; 2],
    gradients: [Gradient<f32x8<S>>; 4],
}

impl<S: Simd> SetUp<S> {
    #[inline(always)]
    fn new(simd: S, instance: &Instance, packet: usize, projected: &Projected<S>, is_textured: bool) -> Self {
        let ([x, y], nearness) = (projected.snapped, projected.nearness);
        let zero = f32x8::splat(simd, 0.0);
        let (mut edges, mut values) = ([[x[0]; 3]; 3], [nearness, [zero; 3], [zero; 3], [zero; 3]]);
        for (from, corner) in instance.winding.into_iter().enumerate() {
            let to = (from + 1) % 3;
            let (across, down) = (y[to] - y[from], x[from] - x[to]);
            let owns_ties = across.simd_gt(0) | across.simd_eq(0) & down.simd_gt(0);
            let offset = across * ((projected.first[0] << SUBPIXEL_BITS) - x[from])
                + down * ((projected.first[1] << SUBPIXEL_BITS) - y[from])
                + (!owns_ties).to_vector();
            edges[from] = [across, down, offset >> SUBPIXEL_BITS];

            values[1][from] = instance.shade_x8(simd, packet, corner, nearness[from]) * nearness[from];
            if let Some(uvs) = instance.mesh.uvs.get(packet).filter(|_| is_textured) {
                values[2][from] = f32x8::from_slice(simd, &uvs[corner][0]) * nearness[from];
                values[3][from] = f32x8::from_slice(simd, &uvs[corner][1]) * nearness[from];
            }
        }

        let to_b: [f32x8<S>; 2] = [(x[1] - x[0]).to_float(), (y[1] - y[0]).to_float()];
        let to_c: [f32x8<S>; 2] = [(x[2] - x[0]).to_float(), (y[2] - y[0]).to_float()];
        let scale = f32x8::splat(simd, SUBPIXELS) / projected.area.to_float::<f32x8<S>>();
        let mut gradients = [Gradient { first: zero, across: zero, down: zero }; 4];
        for part in 0..if is_textured { 4 } else { 2 } {
            let first = values[part][0];
            let (at_b, at_c) = (values[part][1] - first, values[part][2] - first);
            let (across, down) = (at_c * to_b[1] - at_b * to_c[1], at_b * to_c[0] - at_c * to_b[0]);
            gradients[part] = Gradient { first, across: across * scale, down: down * scale };
        }
        let origin = [
            x[0].to_float::<f32x8<S>>() * SUBPIXELS.recip(),
            y[0].to_float::<f32x8<S>>() * SUBPIXELS.recip(),
        ];
        Self { edges, origin, gradients }
    }
}

/// Tests the edges at every block of eight rows in the triangle's box.
#[inline(always)]
fn fill_small<S: Simd>(
    simd: S,
    projected: &Projected<S>,
    set_up: &SetUp<S>,
    lane: usize,
    shader: impl Shader<S>,
    strip: &mut Strip,
) {
    let ([left, top], [right, bottom]) =
        (projected.first.each_ref().map(|at| at[lane]), projected.end.each_ref().map(|at| at[lane]));
    let gradient = |part: &Gradient<f32x8<S>>| Gradient {
        first: part.first[lane],
        across: part.across[lane],
        down: part.down[lane],
    };
    let [a, b, c, d] = &set_up.gradients;
    let origin = Vec2::new(set_up.origin[0][lane], set_up.origin[1][lane]);
    let surface = Surface { origin, gradients: [gradient(a), gradient(b), gradient(c), gradient(d)] };

    for block in top as usize / 8..(bottom as usize).div_ceil(8) {
        let rows = rows_of(simd, block);
        let mut edges = [rows; 3];
        for (edge, [_, down, offset]) in edges.iter_mut().zip(&set_up.edges) {
            *edge = (rows - top) * down[lane] + offset[lane];
        }
        let is_in_window = rows.simd_ge(top) & rows.simd_lt(bottom);
        for x in left as usize..right as usize {
            let covered = (edges[0] | edges[1] | edges[2]).simd_ge(0) & is_in_window;
            if covered.any_true() {
                Slice::new(simd, &surface, x).plot(shader, strip.block(x, block), rows, covered);
            }
            for (edge, [across, ..]) in edges.iter_mut().zip(&set_up.edges) {
                *edge += across[lane];
            }
        }
    }
}

#[simd]
fn fill_large<S: Simd, H: Shader<S>>(
    simd: S,
    instance: &Instance,
    index: usize,
    shader: H,
    window: &Rect,
    strip: &mut Strip,
) {
    clip::each_triangle(
        instance.vertices(index),
        instance.near,
        window,
        #[inline(always)]
        |triangle| {
            for x in triangle.rect.columns.clone() {
                let (span, slice) = (triangle.rows_at(x), Slice::new(simd, &triangle.surface, x));
                let mut rows = rows_of(simd, span.start / 8);
                for block in strip.blocks(x, span.start / 8..span.end.div_ceil(8)) {
                    slice.plot(
                        shader,
                        block,
                        rows,
                        rows.simd_ge(span.start as i32) & rows.simd_lt(span.end as i32),
                    );
                    rows += 8;
                }
            }
        },
    );
}
