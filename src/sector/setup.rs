//! A wall's nearness and texture column at each column of the screen.
//!
//! There are two ways to get them. The steady one divides the walk's exact
//! integers. Doom's goes through angles: from the distance to the wall's left
//! end (`R_PointToDist`) and the angle there, sines give the perpendicular
//! distance to the wall and the foot of that perpendicular, and a tangent
//! gives how far from the foot each ray lands. Every table look-up rounds, and
//! the error grows with the distance to that left end, so long walls wobble.

use glam::Vec2;

use super::Stage;
use super::walk::{Ramp, Rays, Seen};
use crate::math::{Angle, Fixed, Point, point_to_angle};
use crate::view::View;

/// How a wall's depth and texture position are worked out in each frame.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum WallSetup {
    /// From exact cross products. Walls stand still.
    #[default]
    Steady,
    /// Through [`point_to_dist`](crate::math::point_to_dist) and the fine tables. Long walls wobble.
    Doom,
}

/// A float that is linear in the column number.
///
/// It is measured from the middle of the frame and never from the start of a
/// run, so that a pixel does not depend on where the strips are cut.
#[derive(Clone, Copy, Debug, Default)]
pub struct Slope {
    pub middle: f32,
    pub step: f32,
}

impl Slope {
    /// `offset` comes from [`column_offset`].
    #[inline(always)]
    pub fn at(self, offset: f32) -> f32 {
        self.middle + self.step * offset
    }
}

/// How far a column's centre is to the right of the middle of the frame.
#[inline(always)]
pub fn column_offset(view: &View, x: usize) -> f32 {
    x as i32 as f32 + (0.5 - view.centre.x)
}

/// The direction of a column's ray. Doom keeps these in `xtoviewangle`.
pub fn column_angle(view: &View, x: usize) -> Angle {
    // A narrow lens has a focal length beyond Q16.16; the ratio is all that matters.
    let [ahead, right] =
        [view.focal.x, column_offset(view, x)].map(|part| Fixed::from_bits((part * 1024.0) as i32));
    view.yaw - point_to_angle(ahead, right)
}

#[derive(Clone, Copy, Debug)]
enum Along {
    /// Distance along the wall, times nearness.
    Steady(Slope),
    Doom {
        foot: f32,
        distance: f32,
        normal: Angle,
    },
}

/// A wall, ready to be asked about any of its columns.
#[derive(Clone, Copy, Debug)]
pub struct Upright {
    pub nearness: Slope,
    along: Along,
    length: f32,
}

impl Upright {
    /// Rounding can carry an edge-on wall's nearness past these, even below zero.
    const NEARNESS: (f32, f32) = (1.0 / 131_072.0, 256.0);

    #[inline]
    pub fn new(stage: &Stage, seen: &Seen) -> Self {
        match stage.setup {
            WallSetup::Steady => Self::steady(stage, seen),
            WallSetup::Doom => Self::by_angles(stage, seen),
        }
    }

    fn steady(stage: &Stage, seen: &Seen) -> Self {
        let length = stage.map.lengths[seen.wall.line()];
        let to_nearness = Point::LATTICE as f64 / Rays::LENGTH / seen.spread as f64;
        let slope = |ramp: Ramp, scale: f64| {
            let middle = ramp.first as f64 + ramp.step as f64 * (f64::from(stage.view.centre.x) - 0.5);
            Slope { middle: (middle * scale) as f32, step: (ramp.step as f64 * scale) as f32 }
        };
        let along = Along::Steady(slope(seen.along, to_nearness * f64::from(length)));
        Self { nearness: slope(seen.nearness, to_nearness), along, length }
    }

    /// Doom's `R_StoreWallRange` and `R_ScaleFromGlobalAngle`.
    #[inline(never)]
    fn by_angles(stage: &Stage, seen: &Seen) -> Self {
        let (view, line) = (stage.view, &stage.map.lines[seen.wall.line()]);
        let (left, right) = (line.ends[seen.wall.side()], line.ends[1 - seen.wall.side()]);
        let eye = Point::nearest(stage.rays.eye.as_vec2() / Vec2::splat(Point::LATTICE as f32));

        // The eye, the wall's left end and the foot of the perpendicular make a right triangle.
        let normal = left.bearing_to(right) + Angle::QUARTER_TURN;
        let (hypotenuse, at_eye) = (eye.distance_to(left), eye.bearing_to(left) - normal);
        let distance = (hypotenuse * at_eye.cos().to_num::<f32>()).max(1.0 / Self::NEARNESS.1);
        let foot = hypotenuse * at_eye.sin().to_num::<f32>();

        // Nearness is found at the wall's first and last column, and is linear between them.
        let nearness_at = |x: usize| {
            let ray = column_angle(view, x);
            let ratio = (ray - normal).cos().to_num::<f32>() / (ray - view.yaw).cos().to_num::<f32>();
            (ratio / distance).max(Self::NEARNESS.0)
        };
        let columns = seen.covers(0..view.width);
        let (first, last) = (nearness_at(columns.start), nearness_at(columns.end - 1));
        let step = (last - first) / (columns.len() - 1).max(1) as f32;
        let nearness = Slope { middle: first - step * column_offset(view, columns.start), step };
        Self {
            nearness,
            along: Along::Doom { foot, distance, normal },
            length: stage.map.lengths[seen.wall.line()],
        }
    }

    #[inline(always)]
    pub fn nearness_at(&self, view: &View, x: usize) -> f32 {
        self.nearness.at(column_offset(view, x)).clamp(Self::NEARNESS.0, Self::NEARNESS.1)
    }

    /// How far from the wall's left end the ray of column `x` lands, at the given `depth`.
    #[inline(always)]
    pub fn along_at(&self, view: &View, x: usize, depth: f32) -> f32 {
        let along = match self.along {
            Along::Steady(slope) => slope.at(column_offset(view, x)) * depth,
            Along::Doom { foot, distance, normal } => {
                foot - (column_angle(view, x) - normal).tan().to_num::<f32>() * distance
            }
        };
        // Rounding must not wrap the texture round at either end, which would sparkle.
        along.min(self.length - 1.0 / 128.0).max(0.0)
    }
}
