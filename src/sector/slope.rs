//! Sloped floors and ceilings.
//!
//! A level plane vanishes at the horizon, and 1 / depth is proportional to a pixel's distance from that row. The same is
//! true of a sloped plane, but its own horizon is a tilted line. Two things follow.
//!
//! - The edge where it meets a wall is still straight on the screen, so the walk needs only [`project_edge`].
//! - Depth changes along a row, so the texture's step does too. Dividing at every pixel would be slow. As in Quake, a
//!   row is cut into short spans that are exact at their ends and linear between them. Each is then an ordinary span.

use std::ops::Range;

use glam::DVec2;

use super::frame::SectorFrame;
use super::plain::{draw_pixels, project_height};
use super::setup::{Linear, WallSetup};
use super::visplane::{PlaneProjection, Span};
use crate::frame::Strip;
use crate::light::slope_shade;
use crate::map::Plane;
use crate::math::{Point, round_wrapping};

/// The line on the screen at which a sloped plane vanishes.
#[derive(Clone, Copy)]
pub struct Horizon {
    /// Its row in each column.
    row: Linear,
    /// The plane's distance below the eye, times the focal length.
    depth_scale: f32,
    /// The reciprocal of that: what each row below the horizon adds to 1 / depth.
    per_row: f32,
    /// [`View::column_offset`](crate::view::View::column_offset) of column 0.
    first_offset: f32,
}

impl Horizon {
    pub fn new(frame: &SectorFrame, plane: Plane) -> Self {
        let (view, gradient) = (frame.view, frame.map.gradient(plane).as_vec2());
        let height = frame.map.height_at(plane, frame.rays.eye.as_dvec2() / Point::LATTICE as f64) as f32;
        // A level ray is parallel to the plane if it is raised by the gradient in its own direction.
        let [ahead, sideways] =
            [view.forward, view.right].map(|axis| gradient.dot(axis.truncate()) * view.focal.y);
        let row = Linear { middle: view.centre.y - ahead, step: -sideways / view.focal.x };
        let depth_scale = (view.eye.z - height) * view.focal.y;
        Self {
            row,
            depth_scale,
            per_row: depth_scale.recip().clamp(-1e6, 1e6),
            first_offset: view.column_offset(0),
        }
    }

    /// A function that gives the plane's 1 / depth in any row of column `x`. It is tiny beyond the horizon.
    #[inline(always)]
    pub fn inv_depth_by_row(&self, x: usize) -> impl Fn(usize) -> f32 + use<> {
        let (row_0, per_row) = (0.5 - self.row.at(x as i32 as f32 + self.first_offset), self.per_row);
        move |y| ((y as i32 as f32 + row_0) * per_row).max(1e-6)
    }
}

/// Where the line in which a plane meets a wall is on the screen.
#[inline(always)]
pub fn project_edge(frame: &SectorFrame, setup: &WallSetup, plane: Plane) -> Linear {
    if plane.is_level() {
        project_height(frame.view, setup, plane.height)
    } else {
        project_slope(frame, setup, plane)
    }
}

#[inline(never)]
fn project_slope(frame: &SectorFrame, WallSetup { inv_depth, .. }: &WallSetup, plane: Plane) -> Linear {
    let Horizon { row, depth_scale, .. } = Horizon::new(frame, plane);
    Linear {
        middle: row.middle + depth_scale * inv_depth.middle,
        step: row.step + depth_scale * inv_depth.step,
    }
}

/// Cuts some `columns` of row `y` of a sloped plane into spans that each have one shade and one step.
///
/// For the step, the row is halved again and again, until no texel of a block is more than a pixel out of place. The
/// blocks depend only on the plane and the row, so a pixel is the same wherever a strip begins.
#[inline(always)]
pub fn for_each_span(
    plane: &PlaneProjection,
    horizon: &Horizon,
    y: usize,
    columns: Range<usize>,
    mut draw: impl FnMut(Range<usize>, Span),
) {
    const MAX_LENGTH: usize = 512;
    let inv_depth = |x: usize| horizon.inv_depth_by_row(x)(y);
    let shade_at = |x: usize| slope_shade(plane.base_shade, inv_depth(x).recip()) as u16;
    let texture_at = |x: usize| {
        plane.eye + (plane.first_ray + plane.ray_step * f64::from(x as i32)) / f64::from(inv_depth(x))
    };
    // The error is greatest in the middle of a block: a quarter of its length, times the relative change in depth.
    let per_column = (horizon.row.step * horizon.per_row).abs();
    let is_too_long = |start: usize, length: usize| {
        ((length * length) as i32 as f32) * per_column > 4.0 * inv_depth(start).min(inv_depth(start + length))
    };
    let (mut x, last_shade) = (columns.start, shade_at(columns.end - 1));
    while x < columns.end {
        // The shade only rises or only falls along a row, so a binary search finds where it changes.
        let (shade, mut same, mut end) = (shade_at(x), x, columns.end);
        while shade != last_shade && end - same > 1 {
            let middle = same.midpoint(end);
            *if shade_at(middle) == shade { &mut same } else { &mut end } = middle;
        }
        let mut length = MAX_LENGTH;
        while x < end {
            while length > 1 && is_too_long(x & !(length - 1), length) {
                length /= 2;
            }
            let (start, wrapped) = (x & !(length - 1), |point: DVec2| point.to_array().map(round_wrapping));
            let step = wrapped((texture_at(start + length) - texture_at(start)) / f64::from(length as i32));
            let (first, next) = (wrapped(texture_at(start)), end.min(start + length));
            let position =
                [0, 1].map(|axis| first[axis].wrapping_add(step[axis].wrapping_mul((x - start) as u32)));
            draw(
                x..next,
                Span { position, step, shade, level: plane.level_at(inv_depth(start + length / 2).recip()) },
            );
            // Any longer block that holds the next pixel also held the last one, and so is too long.
            (x, length) = (next, 1 << (next | MAX_LENGTH).trailing_zeros());
        }
    }
}

/// Draws some `columns` of row `y` of a sloped plane.
pub fn draw_sloped_row(
    frame: &SectorFrame,
    plane: &PlaneProjection,
    horizon: &Horizon,
    y: usize,
    columns: Range<usize>,
    strip: &mut Strip,
) {
    let depths_at = |x: usize| [horizon.inv_depth_by_row(x)(y).recip(), horizon.inv_depth_by_row(x)(y)];
    for_each_span(plane, horizon, y, columns, |columns, span| {
        draw_pixels(frame, plane, span, y, columns, depths_at, strip)
    });
}
