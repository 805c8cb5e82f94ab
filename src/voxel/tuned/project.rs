//! Projects eight boxes at once: their bounding rectangles on the screen, and for faces their four edges.

use fearless_simd::{f32x8, i32x8, mask32x8, prelude::*, u32x8};
use glam::Vec3;

use crate::math::Rect;
use crate::math::tuned::{LANES, Vec3x8};
use crate::voxel::instance::Instance;
use crate::voxel::octree::Cube;

/// Eight boxes, as the offsets of their lowest and their highest corners from the eye, in model space.
pub type Boxes<S> = [Vec3x8<S>; 2];

/// Eight faces, or the bounding boxes of subtrees.
pub struct Faces<S: Simd> {
    pub boxes: Boxes<S>,
    pub axes: Axes<S>,
    /// The [`HitCode`](super::rays::HitCode) of each.
    pub codes: u32x8<S>,
}

impl<S: Simd> Faces<S> {
    /// `words` are from [`Face::words`](super::faces::Face::words). Their coordinates start at the corner of `unit`, and
    /// count in its sides.
    #[inline(always)]
    pub fn new([low, high]: [u32x8<S>; 2], unit: Cube, eye: Vec3) -> Self {
        let (simd, axes) = (low.simd, Axes::new((low >> 25).bitcast()));
        let (from, to) = (corners(low.bitcast(), unit), corners(high.bitcast(), unit));
        let planes = axes.part(from, 0).to_int::<i32x8<S>>().bitcast::<u32x8<S>>();
        let (eye, codes) = (Vec3x8::splat(simd, eye), planes << 16 | low >> 24 << 8 | high >> 24);
        Self { boxes: [from - eye, to - eye], axes, codes }
    }
}

#[inline(always)]
fn corners<S: Simd>(words: i32x8<S>, Cube { corner, side }: Cube) -> Vec3x8<S> {
    let (x, y, z) = ((words & 255).to_float(), (words >> 8 & 255).to_float(), (words >> 16 & 255).to_float());
    Vec3x8 { x, y, z } * f32x8::splat(words.simd, side as i32 as f32)
        + Vec3x8::splat(words.simd, corner.as_ivec3().as_vec3())
}

/// Conservative screen rectangles: one may be too large, which only costs time, but never too small.
pub struct Rects {
    first: [[i32; 8]; 2],
    end: [[i32; 8]; 2],
    /// A bit for each rectangle that holds a pixel.
    pub any: u8,
}

impl Rects {
    #[inline(always)]
    pub fn new<S: Simd>(simd: S, instance: &Instance, [low, high]: Boxes<S>, window: &Rect) -> Self {
        let to_clip = &instance.to_clip;
        let (x, y, z) = (
            Vec3x8::splat(simd, to_clip.x_axis),
            Vec3x8::splat(simd, to_clip.y_axis),
            Vec3x8::splat(simd, to_clip.z_axis),
        );
        let (x, y, z) = ([x * low.x, x * high.x], [y * low.y, y * high.y], [z * low.z, z * high.z]);
        let mut corners = [low; 8];
        for (index, corner) in corners.iter_mut().enumerate() {
            *corner = x[index & 1] + y[index >> 1 & 1] + z[index >> 2];
        }
        // A corner whose depth is small beside its distance cannot be projected accurately.
        let farthest = Vec3x8 { x: high.x.max(-low.x), y: high.y.max(-low.y), z: high.z.max(-low.z) };
        let distance = farthest.dot(Vec3x8::splat(simd, instance.cell_size));
        let (min_depth, infinity) = (distance * (1.0 / 16.0), f32x8::splat(simd, f32::INFINITY));
        let nearest = x[0].z.min(x[1].z) + y[0].z.min(y[1].z) + z[0].z.min(z[1].z);
        let is_close = nearest.simd_le(min_depth).any_true();

        let (mut least, mut most) = ([infinity; 2], [-infinity; 2]);
        for corner in corners {
            let (inv_depth, is_ahead) = (corner.z.recip(), corner.z.simd_gt(min_depth));
            for (axis, at) in [corner.x * inv_depth, corner.y * inv_depth].into_iter().enumerate() {
                least[axis] = least[axis].min(if is_close { is_ahead.select(at, infinity) } else { at });
                most[axis] = most[axis].max(if is_close { is_ahead.select(at, -infinity) } else { at });
            }
        }
        let (mut rects, mut any) =
            (Self { first: [[0; 8]; 2], end: [[0; 8]; 2], any: 0 }, mask32x8::splat(simd, true));
        for (axis, pixels) in [&window.columns, &window.rows].into_iter().enumerate() {
            let (start, end) = (
                f32x8::splat(simd, pixels.start as i32 as f32),
                f32x8::splat(simd, pixels.end as i32 as f32),
            );
            let mut from = (least[axis] - instance.slack).max(start).min(end);
            let mut to = (most[axis] + instance.slack).min(end).max(start);
            if is_close {
                // Each bound is a plane through the eye. It holds only if the close corners are on its inner side too.
                let tolerance = distance * (instance.slack / 16.0);
                let (mut before, mut after) = (any, any);
                for corner in corners {
                    let (at, close) = ([corner.x, corner.y][axis], corner.z.simd_le(min_depth));
                    from = (close & (at - from * corner.z).simd_lt(tolerance)).select(start, from);
                    to = (close & (to * corner.z - at).simd_lt(tolerance)).select(end, to);
                    before &= (start * corner.z - at).simd_gt(tolerance);
                    after &= (at - end * corner.z).simd_gt(tolerance);
                }
                any &= !(before | after);
            }
            // Adding a half and truncating finds the first pixel whose centre is past an edge.
            let (first, end) = ((from + 0.5).to_int::<i32x8<S>>(), (to + 0.5).to_int::<i32x8<S>>());
            any &= first.simd_lt(end) & first.simd_ge(pixels.start as i32) & end.simd_le(pixels.end as i32);
            (rects.first[axis], rects.end[axis]) = (first.to_array(), end.to_array());
        }
        rects.any = any.to_bitmask() as u8;
        rects
    }

    #[inline(always)]
    pub fn of(&self, lane: usize) -> Rect {
        let pixels = |axis: usize| self.first[axis][lane % 8] as usize..self.end[axis][lane % 8] as usize;
        Rect { columns: pixels(0), rows: pixels(1) }
    }
}

/// The axis of each of eight faces.
#[derive(Clone, Copy)]
pub struct Axes<S: Simd> {
    is_x: mask32x8<S>,
    is_y: mask32x8<S>,
}

impl<S: Simd> Axes<S> {
    #[inline(always)]
    pub fn new(axes: i32x8<S>) -> Self {
        Self { is_x: axes.simd_eq(0), is_y: axes.simd_eq(1) }
    }

    /// The part of a vector along the face's own axis, or along the one that is `turn` axes after that.
    #[inline(always)]
    pub fn part(self, Vec3x8 { x, y, z }: Vec3x8<S>, turn: usize) -> f32x8<S> {
        let all = [x, y, z, x, y];
        self.is_x.select(all[turn], self.is_y.select(all[turn + 1], all[turn + 2]))
    }
}

/// One edge of each of eight faces. In column `x`, it is at row `slope * x + start`.
#[derive(Clone, Copy, Default)]
struct Edge {
    slope: [f32; 8],
    start: [f32; 8],
    /// What to add to that row for each of the four results of [`Edges::rows`]. It is infinite for the two that this edge
    /// does not limit.
    margins: [[f32; 8]; 4],
}

/// The edges of eight faces.
///
/// A ray with direction `d` meets the plane at offset `p` on axis `a`. It does so beyond offset `q` on axis `b` if
/// `p * d[b] - q * d[a]` has the sign of `p`. That is linear in the pixel, so it needs no division by depth and no clipping.
#[derive(Default)]
pub struct Edges([Edge; 4]);

impl Edges {
    #[inline(always)]
    pub fn new<S: Simd>(
        simd: S,
        instance: &Instance,
        [low, high]: Boxes<S>,
        axes: Axes<S>,
        window: &Rect,
    ) -> Self {
        /// A bound on the rounding errors, here and in `ray_aabb`, relative to the sizes of the terms.
        const ERROR: f32 = 6.0 * f32::EPSILON;
        let rays = &instance.rays;
        let corner = Vec3::new(window.columns.end as i32 as f32, window.rows.end as i32 as f32, 1.0);
        let terms = [rays.x_axis, rays.y_axis, rays.z_axis, rays.abs() * corner * ERROR];
        let mut parts = [[low.x; 4]; 3];
        for (turn, parts) in parts.iter_mut().enumerate() {
            for (own, term) in parts.iter_mut().zip(terms) {
                *own = axes.part(Vec3x8::splat(simd, term), turn);
            }
        }
        let (plane, mut edges) = (axes.part(low, 0), Self::default());
        let (sign, infinity) = (f32x8::splat(simd, 1.0).copysign(plane), f32x8::splat(simd, f32::INFINITY));
        for (index, edge) in edges.0.iter_mut().enumerate() {
            let (turn, is_upper) = (1 + index / 2, index % 2 == 1);
            let (p, q) = (plane.abs(), axes.part(if is_upper { high } else { low }, turn) * sign);
            let (own, other) = (parts[0], parts[turn]);
            let (across, down) = (p * other[0] - q * own[0], p * other[1] - q * own[1]);
            let (at_origin, error) = (p * other[2] - q * own[2], p * other[3] + q.abs() * own[3]);
            // A vertical edge is treated as a very steep one.
            let scale = -down.abs().max(error * 1e-5).copysign(down).recip();
            let (margin, is_top) =
                (error * scale.abs() + 0.001, if is_upper { scale.simd_gt(0.0) } else { scale.simd_lt(0.0) });
            // Adding 1 makes truncation round up.
            (edge.slope, edge.start) = ((across * scale).to_array(), (at_origin * scale + 1.0).to_array());
            edge.margins = [
                is_top.select(-margin, -infinity).to_array(),
                is_top.select(margin, -infinity).to_array(),
                is_top.select(infinity, -margin).to_array(),
                is_top.select(infinity, margin).to_array(),
            ];
        }
        edges
    }

    /// Four rows in each of eight columns, from `left`. Rays from the second to the third are sure to hit the face. Those
    /// before the first or from the fourth are sure to miss it. The rest pass too close to an edge to tell.
    #[inline(always)]
    pub fn rows<S: Simd>(&self, simd: S, lane: usize, left: usize, rect: &Rect) -> [i32x8<S>; 4] {
        let columns = (i32x8::load_array(simd, LANES) + left as i32).to_float::<f32x8<S>>();
        let (top, bottom) = (
            f32x8::splat(simd, rect.rows.start as i32 as f32),
            f32x8::splat(simd, rect.rows.end as i32 as f32),
        );
        let ([mut a, mut b, mut c, mut d], lane) = ([top, top, bottom, bottom], lane % 8);
        for Edge { slope, start, margins } in &self.0 {
            let row = columns.mul_add(slope[lane], start[lane]);
            (a, b) = (a.max(row + margins[0][lane]), b.max(row + margins[1][lane]));
            (c, d) = (c.min(row + margins[2][lane]), d.min(row + margins[3][lane]));
        }
        [a.min(bottom).to_int(), b.min(bottom).to_int(), c.max(top).to_int(), d.max(top).to_int()]
    }
}
