//! Where the ray of each screen column meets a wall, in exact integer arithmetic.
//!
//! Measure everything from the eye. For a column's ray `r`, and a wall from `a` on the left to `b` on the right:
//!
//! - the ray meets the wall if `r×a ≥ 0` and `r×b < 0`;
//! - there, 1 / depth is `(r×a - r×b) / (b×a)`.
//!
//! `r` is linear in the column number, and so are both cross products. Nothing is divided by depth, so there is no
//! near plane and nothing to clip. Nothing is rounded either, so no ray slips between two walls that share an end.

use std::ops::Range;

use glam::{DVec2, I64Vec2};

use super::stack::SectorStack;
use crate::map::{Island, Link, Map, WallNumber, box_around};
use crate::math::Point;
use crate::view::CameraView;

/// The ray of every column, on the plan.
#[derive(Clone, Copy, Debug)]
pub struct Rays {
    /// The eye's position on the lattice. It is never exactly on a line.
    pub eye: I64Vec2,
    /// The region that the rays start in.
    pub region: usize,
    /// The sectors that the rays start in.
    sectors: SectorStack,
    /// In the view through a mirror or a linked portal, the back of the wall that the rays start at.
    pub entry: Option<ProjectedWall>,
    /// The view axis, which is [`Self::LENGTH`] long.
    pub(super) forward: I64Vec2,
    /// The ray of column 0.
    first: I64Vec2,
    /// The difference between the rays of neighbouring columns.
    step: I64Vec2,
}

impl Rays {
    /// The length of every ray along the view axis. The widest ray times a 25-bit offset still fits 64 bits.
    pub const LENGTH: f64 = (1 << 30) as f64;

    /// A subview's eye must be nearer to the origin than this along each axis, in map units.
    pub const MAX_COORDINATE: f64 = 32_767.0;

    pub fn new(map: &Map, view: &CameraView) -> Self {
        let position = Point::nearest(view.eye.truncate());
        let eye = map.off_the_lines(position.on_lattice());
        Self::from_eye(view, eye, map.regions.of_point(eye), SectorStack::at(map, eye))
    }

    /// The rays of a view from behind a link, which start at one `wall` of that link. `None` if the eye is not behind it,
    /// or is out of the range of map coordinates.
    pub fn out_of(map: &Map, view: &CameraView, link: &Link, wall: WallNumber) -> Option<Self> {
        let eye = eye_behind(map, link, view.eye.truncate().as_dvec2())?;
        let region = map.regions.of_wall(wall);
        let sectors = SectorStack::in_fixed(map.side(wall)?.sector);

        let mut rays = Self::from_eye(view, eye, region, sectors);
        rays.entry = Some(ProjectedWall::new(map, &rays, wall.twin())?);
        Some(rays)
    }

    fn from_eye(view: &CameraView, eye: I64Vec2, region: usize, sectors: SectorStack) -> Self {
        let scaled = |direction: DVec2| (direction * Self::LENGTH).round().as_i64vec2();
        let forward = scaled(view.forward.truncate().as_dvec2());
        let half_step = scaled(view.right.truncate().as_dvec2() / (2.0 * f64::from(view.focal.x)));

        // A ray goes through the middle of its column, so it is a whole number of half steps from the view axis.
        let half_steps_to_first = 1 - (2.0 * view.centre.x) as i64;
        let first = forward + half_step * half_steps_to_first;
        let step = half_step * 2;
        Self { eye, region, sectors, entry: None, forward, first, step }
    }

    /// The island that the rays start on, if any.
    pub fn island(&self, map: &Map) -> Option<Island> {
        map.islands.of_sector(self.sectors.fixed_sector()?)
    }

    /// The sectors that the ray of column `x` starts in. Along an entry wall, a moving sector may cover only some columns.
    pub fn sectors_at(&self, map: &Map, x: usize) -> SectorStack {
        match self.start_among_polyobjects(map, x) {
            Some(start) => self.sectors.with_moving(map, start),
            None => self.sectors,
        }
    }

    /// The lattice point just past the entry wall at which the ray of column `x` starts. `None` if there is no entry
    /// wall, or no polyobject is near it.
    pub fn start_among_polyobjects(&self, map: &Map, x: usize) -> Option<I64Vec2> {
        let entry = self.entry.filter(|entry| entry.is_hit_at(x))?;
        let ends = map.regions.ends(entry.id);
        let is_near_polyobject = map.polyobjects_within(box_around(ends.into_iter())).next().is_some();
        if !is_near_polyobject {
            return None;
        }

        let [left, right] = ends;
        let along = (right - left).as_dvec2();
        let fraction = entry.along.at(x) as f64 / entry.inv_depth.at(x) as f64;
        let past_the_wall = along.perp().normalize() * 2.0;
        let inside = left + (along * fraction + past_the_wall).round().as_i64vec2();
        Some(map.off_the_lines(inside))
    }

    /// The ray of column `x`.
    #[inline]
    pub fn at(&self, x: usize) -> I64Vec2 {
        self.first + self.step * x as i64
    }

    /// The cross product of each column's ray with a point.
    #[inline]
    fn crossed_with(&self, point: I64Vec2) -> LinearInt {
        LinearInt { first: self.first.perp_dot(point), step: self.step.perp_dot(point) }
    }
}

/// A lattice point at or near `position` that is behind every wall of a link.
///
/// Rounding can put an eye that is very near the link on its other side, so it is moved back as far as is needed.
fn eye_behind(map: &Map, link: &Link, position: DVec2) -> Option<I64Vec2> {
    const MAX_LATTICE_STEPS: i32 = 128;

    let is_in_range = position.abs().max_element() < Rays::MAX_COORDINATE;
    if !is_in_range {
        return None;
    }
    for steps in 0..MAX_LATTICE_STEPS {
        let moved_back = position - link.normal * f64::from(steps) / Point::LATTICE as f64;
        let eye = Point::nearest(moved_back).on_lattice();
        let faces_away = |&wall: &WallNumber| {
            let [left, right] = map.regions.ends(wall);
            (left - eye).perp_dot(right - eye) > 0
        };
        if link.walls.iter().all(faces_away) {
            return Some(eye);
        }
    }
    None
}

/// An integer that is linear in the column number.
#[derive(Clone, Copy, Debug)]
pub struct LinearInt {
    /// The value in column 0.
    pub first: i64,
    /// The amount that each further column adds.
    pub step: i64,
}

impl LinearInt {
    #[inline]
    pub(super) fn at(self, x: usize) -> i64 {
        self.first + self.step * x as i64
    }

    /// The part of `columns` in which the value is not negative.
    #[inline]
    fn not_negative(self, columns: Range<usize>) -> Range<usize> {
        if columns.is_empty() {
            return columns;
        }
        let holds_at_first = self.at(columns.start) >= 0;
        let holds_at_last = self.at(columns.end - 1) >= 0;
        match (holds_at_first, holds_at_last) {
            (true, true) => columns,
            (false, false) => 0..0,
            (true, false) => {
                // The value falls. It is 0 at `first / -step`, which is rounded down.
                let last = (self.first / -self.step) as usize;
                columns.start..last + 1
            }
            (false, true) => {
                // The value rises. It is 0 at `-first / step`, which is rounded up.
                let start = ((self.step - 1 - self.first) / self.step) as usize;
                start..columns.end
            }
        }
    }
}

/// A wall that faces the eye.
#[derive(Clone, Copy, Debug)]
pub struct ProjectedWall {
    pub id: WallNumber,
    /// The tie-break between coincident walls: the lower rank is hit first.
    pub(super) rank: i32,
    /// `r×a`. Divided by the next field, it is the fraction of the wall that lies to the left of the ray.
    pub along: LinearInt,
    /// `r×a - r×b`. Divided by `determinant`, it is 1 / depth.
    pub inv_depth: LinearInt,
    /// `b×a`, which is positive.
    pub determinant: i64,
}

impl ProjectedWall {
    /// `None` if the wall faces away from the eye.
    #[inline(always)]
    pub fn new(map: &Map, rays: &Rays, id: WallNumber) -> Option<Self> {
        let [left, right] = map.regions.ends(id).map(|end| end - rays.eye);
        let determinant = right.perp_dot(left);
        if determinant <= 0 {
            return None;
        }

        // The tie-break for coincident walls: a moving sector's edge first, then fixed walls, then a moving pillar's face.
        let is_moving_portal = map.is_moving(id.line()) && map.lines[id.line()].is_portal;
        let rank = if is_moving_portal { -(id.0 as i32) } else { id.0 as i32 };

        let along = rays.crossed_with(left);
        let inv_depth = rays.crossed_with(left - right);
        Some(Self { id, rank, along, inv_depth, determinant })
    }

    /// Whether the ray of column `x` meets the wall.
    pub fn is_hit_at(&self, x: usize) -> bool {
        (0..self.inv_depth.at(x)).contains(&self.along.at(x))
    }

    /// Whether the wall's 1 / depth in column `x` is greater than a `limit`, which is in map units.
    #[inline]
    pub fn is_nearer_than_limit(&self, x: usize, limit: f32) -> bool {
        let to_map_units = Point::LATTICE as f64 / Rays::LENGTH;
        self.inv_depth.at(x) as f64 * to_map_units > f64::from(limit) * self.determinant as f64
    }

    /// The part of `columns` whose rays meet the wall.
    #[inline]
    pub fn covers(&self, columns: Range<usize>) -> Range<usize> {
        // `along < inv_depth` is the same as `inv_depth - along - 1 >= 0`.
        let short_of_right_end = LinearInt {
            first: self.inv_depth.first - self.along.first - 1,
            step: self.inv_depth.step - self.along.step,
        };
        let past_left_end = self.along.not_negative(columns);
        short_of_right_end.not_negative(past_left_end)
    }

    /// The part of `columns` in which this wall is nearer than another `wall`. Two straight walls cross at most once.
    pub fn columns_nearer_than(&self, wall: &Self, columns: Range<usize>) -> Range<usize> {
        let is_nearer_at_first = self.is_nearer_at(columns.start, wall);
        // A binary search finds the first column in which the answer changes, if there is one.
        let mut same = columns.start;
        let mut change = columns.end;
        while change - same > 1 {
            let middle = same.midpoint(change);
            if self.is_nearer_at(middle, wall) == is_nearer_at_first {
                same = middle;
            } else {
                change = middle;
            }
        }
        if is_nearer_at_first { columns.start..change } else { change..columns.end }
    }

    /// Whether this wall is nearer than a `rival` in column `x`. The two 1 / depths are fractions, and are compared by
    /// cross-multiplying. On a tie, the wall that is nearer just to the right wins, and then the lower rank.
    #[inline]
    pub fn is_nearer_at(&self, x: usize, rival: &Self) -> bool {
        let compare = |numerator: i64, rival_numerator: i64| {
            let product = i128::from(numerator) * i128::from(rival.determinant);
            let rival_product = i128::from(rival_numerator) * i128::from(self.determinant);
            product.cmp(&rival_product)
        };
        compare(self.inv_depth.at(x), rival.inv_depth.at(x))
            .then_with(|| compare(self.inv_depth.step, rival.inv_depth.step))
            .then_with(|| rival.rank.cmp(&self.rank))
            .is_gt()
    }
}
