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
use crate::light::{band_edge, slope_shade};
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
    /// The square of the longest span that is accurate enough, where 1 / depth is 1.
    squared_length: f32,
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
        let (per_row, tolerance) =
            (depth_scale.recip().clamp(-1e6, 1e6), if view.width > 1000 { 2.0 } else { 1.0 });
        Self {
            squared_length: 4.0 * tolerance / (row.step * per_row).abs(),
            row,
            depth_scale,
            per_row,
            first_offset: view.column_offset(0),
        }
    }

    /// A function that gives the plane's 1 / depth in any row of column `x`. It is tiny beyond the horizon.
    #[inline(always)]
    pub fn inv_depth_by_row(&self, x: usize) -> impl Fn(usize) -> f32 + use<> {
        let (row_0, per_row) = (0.5 - self.row.at(x as i32 as f32 + self.first_offset), self.per_row);
        move |y| ((y as i32 as f32 + row_0) * per_row).max(1e-6)
    }

    /// The column in which row `y` of the plane has this 1 / depth.
    #[inline(always)]
    fn column_at(&self, y: usize, inv_depth: f32) -> f32 {
        (y as i32 as f32 + 0.5 - self.row.middle - inv_depth * self.depth_scale) / self.row.step
            - self.first_offset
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

#[cold]
fn project_slope(frame: &SectorFrame, WallSetup { inv_depth, .. }: &WallSetup, plane: Plane) -> Linear {
    let Horizon { row, depth_scale, .. } = Horizon::new(frame, plane);
    Linear {
        middle: row.middle + depth_scale * inv_depth.middle,
        step: row.step + depth_scale * inv_depth.step,
    }
}

/// Cuts some `columns` of row `y` of a sloped plane into spans that each have one shade and one step.
///
/// The row is divided into blocks at fixed columns, so a pixel is the same wherever a strip begins. Each block is cut
/// into equal spans, which are short enough that no texel is more than a pixel or two out of place.
#[inline(always)]
pub fn for_each_span(
    plane: &PlaneProjection,
    horizon: &Horizon,
    y: usize,
    columns: Range<usize>,
    mut draw: impl FnMut(Range<usize>, Span),
) {
    const BLOCK: usize = 256;
    let inv_depth = |x: usize| horizon.inv_depth_by_row(x)(y);
    let shade_at = |x: usize| slope_shade(plane.base_shade, inv_depth(x).recip()) as u16;
    let texture_at = |x: usize| {
        plane.eye + (plane.first_ray + plane.ray_step * f64::from(x as i32)) * f64::from(inv_depth(x).recip())
    };
    let (mut x, mut shade, last_shade) = (columns.start, shade_at(columns.start), shade_at(columns.end - 1));
    let mut shade_end = x;
    while x < columns.end {
        if x == shade_end {
            (shade, shade_end) = (if x == columns.start { shade } else { shade_at(x) }, columns.end);
            if shade != last_shade {
                // The band ends at a known depth. Rounding can put that a column or so out, which the two loops correct.
                let depth = band_edge(plane.base_shade - i32::from(shade) + i32::from(last_shade < shade));
                shade_end =
                    (horizon.column_at(y, depth.recip()).ceil() as usize).clamp(x + 1, columns.end - 1);
                while shade_at(shade_end) == shade {
                    shade_end += 1;
                }
                while shade_at(shade_end - 1) != shade {
                    shade_end -= 1;
                }
            }
        }
        let block = x / BLOCK * BLOCK;
        let end = shade_end.min(block + BLOCK);
        // The error is greatest in the middle of a span: a quarter of its length, times the relative change in depth.
        let longest = (inv_depth(block).min(inv_depth(block + BLOCK)) * horizon.squared_length).sqrt();
        let length = 1 << (longest as i32).clamp(8, BLOCK as i32).ilog2();
        let (mut start, per_pixel) = (x & !(length - 1), f64::from(length as i32).recip());
        let mut first = texture_at(start);
        while x < end {
            let (last, wrapped) =
                (texture_at(start + length), |point: DVec2| point.to_array().map(round_wrapping));
            let (origin, step, next) =
                (wrapped(first), wrapped((last - first) * per_pixel), end.min(start + length));
            let position =
                [0, 1].map(|axis| origin[axis].wrapping_add(step[axis].wrapping_mul((x - start) as u32)));
            let level = plane.steps.map_or(0, |steps| steps.level_at(inv_depth(start + length / 2).recip()));
            draw(x..next, Span { position, step, shade, level });
            (x, start, first) = (next, start + length, last);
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
