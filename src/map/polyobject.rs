//! Polyobjects: walls that move on the plan. The public API calls them groups.
//!
//! A BSP is built from its walls, so they can never move. Our regions are too, and so moving walls are left out of
//! them. A **polyobject** is a small separate map, laid over the fixed one, that slides and turns as a whole. When the
//! walk enters a region, it also tests the polyobjects that overlap it. So moving one only updates its own vertices.
//!
//! A polyobject may pass through anything. Its sectors replace whatever is under them, even the solid space outside
//! the map. `portal/stack.rs` tracks which sector is on top. That is the price: in a map that has polyobjects, each
//! column must keep track of its sector.

use std::ops::Range;

use glam::{DVec2, I64Vec2};

use super::data::Line;
use super::regions::box_around;
use crate::math::{Angle, Point, to_f64};

/// A polyobject's transform from its rest position: a rotation about its pivot, and then a translation in map units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub turn: Angle,
    pub shift: DVec2,
}

impl Pose {
    /// The longest translation along each axis, which is the width of the largest map.
    pub const MAX_SHIFT: DVec2 = DVec2::splat(65_536.0);
}

/// Some lines that move together.
#[derive(Clone, Debug)]
pub struct Polyobject {
    /// The polyobject's lines, which come after all fixed ones.
    pub lines: Range<usize>,
    /// The point that the polyobject turns about, at rest.
    pub pivot: DVec2,
    pub pose: Pose,
    /// The lowest and highest corner of the bounding box, on the lattice.
    pub bounds: [I64Vec2; 2],
    /// The ends of the lines before any move. Every pose is computed from these, so rounding errors do not accumulate.
    pub(super) rest_position: Vec<[Point; 2]>,
    /// The area of the bounding box at rest, in lattice steps squared.
    pub(super) area: i64,
}

impl Polyobject {
    /// A polyobject at rest, made of a range of `all_lines`.
    pub fn new(all_lines: &[Line], lines: Range<usize>, pivot: DVec2) -> Self {
        let rest_position: Vec<_> = all_lines[lines.clone()].iter().map(|line| line.ends).collect();
        let bounds = box_around(rest_position.iter().flatten().map(|end| end.on_lattice()));
        let [min, max] = bounds;
        let area = (max - min).max(I64Vec2::ZERO).element_product();
        Self { lines, pivot, pose: Pose::default(), bounds, rest_position, area }
    }

    /// The distance from the pivot to the farthest corner, in map units.
    pub fn radius(&self) -> f64 {
        let corners = self.rest_position.iter().flatten();
        corners.map(|corner| corner.to_dvec2().distance(self.pivot)).fold(0.0, f64::max)
    }

    /// Transforms a point from the rest position to the current pose.
    #[inline]
    pub fn place_of(&self, rest_position: DVec2) -> DVec2 {
        rotation(self.pose.turn).rotate(rest_position - self.pivot) + self.pivot + self.pose.shift
    }

    /// The inverse of [`Self::place_of`], for any `pose`.
    pub fn to_rest_position(&self, point: DVec2, pose: Pose) -> DVec2 {
        let turn = rotation(pose.turn);
        // The table's sine and cosine do not make an exact unit vector, so the inverse divides by its squared length.
        let inverse_turn = DVec2::new(turn.x, -turn.y) / turn.length_squared();
        inverse_turn.rotate(point - pose.shift - self.pivot) + self.pivot
    }
}

/// Cosine and sine, from the fine table.
#[inline]
fn rotation(turn: Angle) -> DVec2 {
    let (cos, sin) = turn.unit_vector();
    DVec2::new(to_f64(cos), to_f64(sin))
}

/// The sector number on a polyobject's outer sides. It means whichever sector surrounds the polyobject there.
pub const SURROUNDING_SECTOR: usize = usize::MAX;

/// A sector, and the fixed one under it, from which a moving one may take its ceiling and its light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayeredSector {
    pub sector: u32,
    pub under: u32,
}

impl LayeredSector {
    /// A sector that is not laid over another.
    pub fn fixed(sector: usize) -> Self {
        Self { sector: sector as u32, under: sector as u32 }
    }
}
