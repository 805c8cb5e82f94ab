//! Wall set-up: a wall's depth, and the distance along it, at each screen column.
//!
//! Across the screen, neither of those changes evenly. But 1 / depth does, and so does the distance divided by the
//! depth. So each is set up once for a wall, as a [`Linear`], and a column then needs only one division.
//!
//! There are two ways to set them up.
//!
//! - The **steady** way divides the exact integers with which the walk has found the wall.
//! - **Doom's** way goes through angles. `R_PointToDist` gives the distance to the wall's left end. From that, the fine
//!   sine table gives the perpendicular distance to the wall, and the foot of that perpendicular. The tangent table
//!   then gives how far from the foot each ray lands. Every look-up rounds, and the error grows with the distance to
//!   the left end, so long walls wobble.

use super::frame::SectorFrame;
use crate::math::{Angle, Fixed, Point};
use crate::portal::{LinearInt, ProjectedWall, Rays};
use crate::view::CameraView;

/// A float that is linear in the column number.
///
/// It is measured from the middle of the frame and never from the start of a run, so that a pixel does not depend on
/// where the strips are cut.
#[derive(Clone, Copy)]
pub struct Linear {
    /// The value in the middle of the frame.
    pub middle: f32,
    /// What each column to the right adds.
    pub step: f32,
}

impl Linear {
    /// The same value in every column.
    pub const fn constant(value: f32) -> Self {
        Self { middle: value, step: 0.0 }
    }

    /// The value in the column that is `offset` pixels to the right of the middle of the frame.
    #[inline(always)]
    pub fn at(self, offset: f32) -> f32 {
        self.middle + self.step * offset
    }
}

/// What is computed once for a wall, so that each of its columns is cheap.
#[derive(Clone, Copy)]
pub struct WallSetup {
    pub inv_depth: Linear,
    pub along: Along,
    /// The wall's length, in map units.
    pub length: f32,
}

/// What gives the distance along a wall, from its left end to where a column's ray hits it.
#[derive(Clone, Copy)]
pub enum Along {
    /// That distance, divided by the depth.
    Steady(Linear),
    Doom {
        /// The distance along the wall from its left end to the foot of the perpendicular from the eye, in map units.
        foot: f32,
        /// The length of the perpendicular.
        distance: f32,
        /// The direction of the perpendicular.
        normal: Angle,
    },
}

impl WallSetup {
    /// 1 / depth is kept between these two. For a wall that is seen edge-on, rounding could even make it negative.
    pub const MIN_INV_DEPTH: f32 = 1.0 / 131_072.0;
    pub const MAX_INV_DEPTH: f32 = 256.0;
    /// A ray lands at least this far short of the wall's right end, where the texture would start again.
    pub const END_MARGIN: f32 = 1.0 / 128.0;

    #[inline(always)]
    pub fn new(frame: &SectorFrame, wall: &ProjectedWall) -> Self {
        let length = wall_length(frame, wall.id.line());
        if frame.settings.has_doom_walls {
            Self::by_angles(frame, wall, length)
        } else {
            Self::steady(frame, wall, length)
        }
    }

    /// The walk has 1 / depth as the fraction `wall.inv_depth / wall.determinant`, in its own units, and the share of
    /// the wall that is to the left of a ray as `wall.along / wall.inv_depth`. This turns those into floats in map units.
    #[inline(always)]
    pub fn steady(frame: &SectorFrame, wall: &ProjectedWall, length: f32) -> Self {
        let middle_column = f64::from(frame.view.centre.x) - 0.5;
        let scaled = |exact: LinearInt, scale: f64| {
            let middle = exact.first as f64 + exact.step as f64 * middle_column;
            Linear { middle: (middle * scale) as f32, step: (exact.step as f64 * scale) as f32 }
        };
        let to_inv_depth = Point::LATTICE as f64 / Rays::LENGTH / wall.determinant as f64;
        let inv_depth = scaled(wall.inv_depth, to_inv_depth);
        let along_over_depth = scaled(wall.along, to_inv_depth * f64::from(length));
        Self { inv_depth, along: Along::Steady(along_over_depth), length }
    }

    /// 1 / depth of the wall in column `x`.
    #[inline(always)]
    pub fn inv_depth_at(&self, view: &CameraView, x: usize) -> f32 {
        self.inv_depth.at(view.column_offset(x)).clamp(Self::MIN_INV_DEPTH, Self::MAX_INV_DEPTH)
    }

    /// How far from the wall's left end the ray of column `x` lands. `depth` is the wall's in that column.
    #[inline(always)]
    pub fn along_at(&self, frame: &SectorFrame, x: usize, depth: f32) -> f32 {
        let along = match self.along {
            Along::Steady(along_over_depth) => along_over_depth.at(frame.view.column_offset(x)) * depth,
            Along::Doom { foot, distance, normal } => {
                foot - frame.overrides.tan(frame.column_angle(x) - normal) * distance
            }
        };
        // Rounding must not take a ray past either end of the wall, or it would show the opposite edge of the texture.
        along.min(self.length - Self::END_MARGIN).max(0.0)
    }

    /// Doom's way, from `R_StoreWallRange` and `R_ScaleFromGlobalAngle`.
    #[inline(never)]
    fn by_angles(frame: &SectorFrame, wall: &ProjectedWall, length: f32) -> Self {
        let view = frame.view;
        let [left, right] = frame.map.ends(wall.id);
        let eye = Point::nearest(frame.rays.eye.as_vec2() / Point::LATTICE as f32);

        // The eye, the wall's left end and the foot of the perpendicular make a right triangle.
        let normal = left.bearing_to(right) + Angle::QUARTER_TURN;
        let angle_at_eye = eye.bearing_to(left) - normal;
        let quarter_hypotenuse = quarter_distance(frame, eye, left);
        let [adjacent, opposite] = frame.overrides.polar(angle_at_eye, quarter_hypotenuse);
        let distance = (4.0 * adjacent.to_num::<f32>()).max(1.0 / Self::MAX_INV_DEPTH);
        let foot = 4.0 * opposite.to_num::<f32>();

        // 1 / depth is found at the wall's first and last column, and is linear between them.
        let inv_depth_at = |x: usize| {
            let ray = frame.column_angle(x);
            let [cos_to_normal, _] = frame.overrides.cos_sin(ray - normal);
            let [cos_to_view_axis, _] = frame.overrides.cos_sin(ray - view.yaw);
            (cos_to_normal / cos_to_view_axis / distance).max(Self::MIN_INV_DEPTH)
        };
        let columns = wall.covers(0..view.width);
        let first = inv_depth_at(columns.start);
        let last = inv_depth_at(columns.end - 1);
        let step = (last - first) / (columns.len() - 1).max(1) as f32;
        let inv_depth = Linear { middle: first - step * view.column_offset(columns.start), step };
        Self { inv_depth, along: Along::Doom { foot, distance, normal }, length }
    }
}

/// What is computed once for a sprite. It faces the screen, so all its columns have one depth.
pub struct SpriteSetup {
    pub inv_depth: f32,
    /// The screen x of the picture's left edge, in pixels.
    pub left: f32,
    /// The texture's columns per pixel.
    pub u_step: f32,
    pub is_mirrored: bool,
}

impl SpriteSetup {
    /// The column that screen column `x` shows, of a texture of this `width`.
    #[inline(always)]
    pub fn u_at(&self, x: usize, width: usize) -> usize {
        let last = width - 1;
        let from_left = last.min(((x as f32 + 0.5 - self.left) * self.u_step) as usize);
        if self.is_mirrored { last - from_left } else { from_left }
    }
}

/// The length of a line. The map has it already, unless a switch asks for another way to measure it.
#[inline(always)]
fn wall_length(frame: &SectorFrame, line: usize) -> f32 {
    if frame.overrides.changes_distance() {
        let [from, to] = frame.map.lines[line].ends;
        4.0 * quarter_distance(frame, from, to).to_num::<f32>()
    } else {
        frame.map.lengths[line]
    }
}

/// A quarter of the distance between two points, by `R_PointToDist`. The whole distance might not fit Q16.16.
fn quarter_distance(frame: &SectorFrame, from: Point, to: Point) -> Fixed {
    let (dx, dy) = from.quarter_way_to(to);
    frame.overrides.distance(dx, dy)
}
