//! Wall set-up: a wall's depth, and the distance along it, at each screen column.
//!
//! There are two ways to get them.
//!
//! - The **steady** way divides the exact integers that the walk has already computed.
//! - **Doom's** way goes through angles. `R_PointToDist` gives the distance to the wall's left end. From that, the fine
//!   sine table gives the perpendicular distance to the wall, and the foot of that perpendicular. The tangent table
//!   then gives how far from the foot each ray lands. Every look-up rounds, and the error grows with the distance to
//!   the left end, so long walls wobble.

use super::frame::SectorFrame;
use crate::math::{Angle, Fixed, Point};
use crate::portal::{LinearInt, ProjectedWall, Rays};
use crate::probe::SwitchId;
use crate::view::View;

/// A float that is linear in the column number.
///
/// It is measured from the middle of the frame and never from the start of a
/// run, so that a pixel does not depend on where the strips are cut.
#[derive(Clone, Copy)]
pub struct Linear {
    pub middle: f32,
    pub step: f32,
}

impl Linear {
    /// `offset` comes from [`View::column_offset`].
    #[inline(always)]
    pub fn at(self, offset: f32) -> f32 {
        self.middle + self.step * offset
    }
}

/// A quarter of the distance between two points, by `R_PointToDist`. The whole distance might not fit Q16.16.
fn quarter_distance(frame: &SectorFrame, from: Point, to: Point) -> Fixed {
    let (dx, dy) = from.quarter_way_to(to);
    frame.overrides.distance(dx, dy)
}

#[derive(Clone, Copy)]
pub enum Along {
    /// Distance along the wall, divided by depth.
    Steady(Linear),
    Doom {
        /// The distance along the wall from its left end to the foot of the perpendicular from the eye, in map units.
        foot: f32,
        /// The length of the perpendicular, and its direction.
        distance: f32,
        normal: Angle,
    },
}

/// What is computed once for a wall, so that each of its columns is cheap.
#[derive(Clone, Copy)]
pub struct WallSetup {
    pub inv_depth: Linear,
    pub along: Along,
    /// In map units.
    pub length: f32,
}

impl WallSetup {
    /// 1 / depth is clamped to this. For a wall that is seen edge-on, rounding could even make it negative.
    pub const INV_DEPTH_RANGE: (f32, f32) = (1.0 / 131_072.0, 256.0);

    #[inline(always)]
    pub fn new(frame: &SectorFrame, wall: &ProjectedWall) -> Self {
        let length = if frame.overrides.changes_distance() {
            let [from, to] = frame.map.lines[wall.id.line()].ends;
            4.0 * quarter_distance(frame, from, to).to_num::<f32>()
        } else {
            frame.map.lengths[wall.id.line()]
        };
        if frame.overrides.is_flipped(SwitchId::Walls) {
            Self::by_angles(frame, wall, length)
        } else {
            Self::steady(frame, wall, length)
        }
    }

    #[inline(always)]
    pub fn steady(frame: &SectorFrame, wall: &ProjectedWall, length: f32) -> Self {
        let to_inv_depth = Point::LATTICE as f64 / Rays::LENGTH / wall.determinant as f64;
        let linear = |exact: LinearInt, scale: f64| {
            let middle = exact.first as f64 + exact.step as f64 * (f64::from(frame.view.centre.x) - 0.5);
            Linear { middle: (middle * scale) as f32, step: (exact.step as f64 * scale) as f32 }
        };
        let along = Along::Steady(linear(wall.along, to_inv_depth * f64::from(length)));
        Self { inv_depth: linear(wall.inv_depth, to_inv_depth), along, length }
    }

    /// Doom's `R_StoreWallRange` and `R_ScaleFromGlobalAngle`.
    #[inline(never)]
    fn by_angles(frame: &SectorFrame, wall: &ProjectedWall, length: f32) -> Self {
        let (view, [left, right]) = (frame.view, frame.map.ends(wall.id));
        let eye = Point::nearest(frame.rays.eye.as_vec2() / Point::LATTICE as f32);

        // The eye, the wall's left end and the foot of the perpendicular make a right triangle.
        let normal = left.bearing_to(right) + Angle::QUARTER_TURN;
        let sides = frame.overrides.polar(eye.bearing_to(left) - normal, quarter_distance(frame, eye, left));
        let [distance, foot] = sides.map(|side| 4.0 * side.to_num::<f32>());
        let distance = distance.max(1.0 / Self::INV_DEPTH_RANGE.1);

        // 1 / depth is found at the wall's first and last column, and is linear between them.
        let inv_depth_at = |x: usize| {
            let ray = frame.column_angle(x);
            let ratio = frame.overrides.cos_sin(ray - normal)[0] / frame.overrides.cos_sin(ray - view.yaw)[0];
            (ratio / distance).max(Self::INV_DEPTH_RANGE.0)
        };
        let columns = wall.covers(0..view.width);
        let (first, last) = (inv_depth_at(columns.start), inv_depth_at(columns.end - 1));
        let step = (last - first) / (columns.len() - 1).max(1) as f32;
        let inv_depth = Linear { middle: first - step * view.column_offset(columns.start), step };
        Self { inv_depth, along: Along::Doom { foot, distance, normal }, length }
    }

    #[inline(always)]
    pub fn inv_depth_at(&self, view: &View, x: usize) -> f32 {
        self.inv_depth.at(view.column_offset(x)).clamp(Self::INV_DEPTH_RANGE.0, Self::INV_DEPTH_RANGE.1)
    }

    /// How far from the wall's left end the ray of column `x` lands, at the given `depth`.
    #[inline(always)]
    pub fn along_at(&self, frame: &SectorFrame, x: usize, depth: f32) -> f32 {
        let SectorFrame { view, overrides, .. } = frame;
        let along = match self.along {
            Along::Steady(along) => along.at(view.column_offset(x)) * depth,
            Along::Doom { foot, distance, normal } => {
                foot - overrides.tan(frame.column_angle(x) - normal) * distance
            }
        };
        // Rounding must not take a ray past either end of the wall, or it would show the opposite edge of the texture.
        along.min(self.length - 1.0 / 128.0).max(0.0)
    }
}
