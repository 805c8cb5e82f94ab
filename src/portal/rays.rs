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

use super::SectorStack;
use crate::map::{Link, Map, WallId, box_around};
use crate::math::Point;
use crate::view::View;

/// The ray of every column, on the plan.
#[derive(Clone, Copy, Debug)]
pub struct Rays {
    /// The eye's position on the lattice. It is never exactly on a line.
    pub eye: I64Vec2,
    /// The region and the sectors that the rays start in.
    pub region: usize,
    sectors: SectorStack,
    /// In the view through a mirror or a linked portal, the back of the wall that the rays start at.
    pub entry: Option<ProjectedWall>,
    pub(super) forward: I64Vec2,
    /// The ray of column 0, and what each further column adds.
    first: I64Vec2,
    step: I64Vec2,
}

impl Rays {
    /// The length of every ray along the view axis. The widest ray times a 25-bit offset still fits 64 bits.
    pub const LENGTH: f64 = (1 << 30) as f64;

    pub fn new(map: &Map, view: &View) -> Self {
        let eye = map.off_the_lines(Point::nearest(view.eye.truncate()).on_lattice());
        Self::from_eye(view, eye, map.regions.of_point(eye), SectorStack::at(map, eye))
    }

    /// The rays of a view from behind a link, which start at one `wall` of that link. `None` if the eye is not behind it,
    /// or is out of the range of map coordinates.
    pub fn out_of(map: &Map, view: &View, link: &Link, wall: WallId) -> Option<Self> {
        let place =
            Some(view.eye.truncate().as_dvec2()).filter(|place| place.abs().max_element() < 32_767.0)?;
        // Rounding can put an eye that is very near the link on its other side, so move it back as far as is needed.
        let is_behind = |eye: &I64Vec2| {
            let mut all = link.walls.iter().map(|&wall| map.regions.ends(wall).map(|end| end - eye));
            all.all(|[left, right]| left.perp_dot(right) > 0)
        };
        let eyes = (0..128).map(|steps| place - link.normal * f64::from(steps) / Point::LATTICE as f64);
        let eye = eyes.map(|eye| Point::nearest(eye).on_lattice()).find(is_behind)?;
        let sectors = SectorStack::in_fixed(map.side(wall)?.sector);
        let rays = Self::from_eye(view, eye, map.regions.of_wall(wall), sectors);
        Some(Self { entry: Some(ProjectedWall::new(map, &rays, wall.twin())?), ..rays })
    }

    fn from_eye(view: &View, eye: I64Vec2, region: usize, sectors: SectorStack) -> Self {
        let scaled = |direction: DVec2| (direction * Self::LENGTH).round().as_i64vec2();
        let forward = scaled(view.forward.truncate().as_dvec2());
        let half_step = scaled(view.right.truncate().as_dvec2() / (2.0 * f64::from(view.focal.x)));
        let (first, step) = (forward + half_step * (1 - (2.0 * view.centre.x) as i64), half_step * 2);
        Self { eye, region, sectors, entry: None, forward, first, step }
    }

    /// The sectors that the ray of column `x` starts in. Along an entry wall, a moving room may cover only some columns.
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
        let ends @ [left, right] = map.regions.ends(entry.id);
        map.polyobjects_within(box_around(ends.into_iter())).next()?;
        let (along, fraction) =
            ((right - left).as_dvec2(), entry.along.at(x) as f64 / entry.inv_depth.at(x) as f64);
        let inside = left + (along * fraction + along.perp().normalize() * 2.0).round().as_i64vec2();
        Some(map.off_the_lines(inside))
    }

    #[cfg(test)]
    pub fn at(&self, x: usize) -> I64Vec2 {
        self.first + self.step * x as i64
    }

    #[inline]
    fn crossed_with(&self, point: I64Vec2) -> LinearInt {
        LinearInt { first: self.first.perp_dot(point), step: self.step.perp_dot(point) }
    }
}

/// An integer that is linear in the column number.
#[derive(Clone, Copy, Debug)]
pub struct LinearInt {
    pub first: i64,
    pub step: i64,
}

impl LinearInt {
    #[inline]
    fn at(self, x: usize) -> i64 {
        self.first + self.step * x as i64
    }

    /// Those of `columns` at which it is not negative.
    #[inline]
    fn not_negative(self, columns: Range<usize>) -> Range<usize> {
        if columns.is_empty() {
            return columns;
        }
        match (self.at(columns.start) >= 0, self.at(columns.end - 1) >= 0) {
            (true, true) => columns,
            (false, false) => 0..0,
            (true, false) => columns.start..(self.first / -self.step) as usize + 1,
            (false, true) => ((self.step - 1 - self.first) / self.step) as usize..columns.end,
        }
    }
}

/// A wall that faces the eye.
#[derive(Clone, Copy, Debug)]
pub struct ProjectedWall {
    pub id: WallId,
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
    pub fn new(map: &Map, rays: &Rays, id: WallId) -> Option<Self> {
        let [left, right] = map.regions.ends(id).map(|end| end - rays.eye);
        let determinant = Some(right.perp_dot(left)).filter(|&determinant| determinant > 0)?;
        // The tie-break for coincident walls: a moving room's edge first, then fixed walls, then a moving pillar's face.
        let is_moving_portal = map.is_moving(id.line()) && map.lines[id.line()].is_portal;
        let rank = if is_moving_portal { -(id.0 as i32) } else { id.0 as i32 };
        let (along, inv_depth) = (rays.crossed_with(left), rays.crossed_with(left - right));
        Some(Self { id, rank, along, inv_depth, determinant })
    }

    /// Whether the ray of column `x` meets the wall.
    pub fn is_hit_at(&self, x: usize) -> bool {
        (0..self.inv_depth.at(x)).contains(&self.along.at(x))
    }

    /// Those of `columns` whose rays meet the wall.
    #[inline]
    pub fn covers(&self, columns: Range<usize>) -> Range<usize> {
        let (along, inv_depth) = (self.along, self.inv_depth);
        let short_of_right_end =
            LinearInt { first: inv_depth.first - along.first - 1, step: inv_depth.step - along.step };
        short_of_right_end.not_negative(along.not_negative(columns))
    }

    /// Those of `columns` in which this wall is nearer than another `wall`. Two straight walls cross at most once.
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

    /// Whether this wall is nearer than `other` in column `x`. The two 1 / depths are fractions, and are compared by
    /// cross-multiplying. On a tie, the wall that is nearer just to the right wins, and then the lower rank.
    #[inline]
    pub fn is_nearer_at(&self, x: usize, other: &Self) -> bool {
        let compare = |ours: i64, theirs: i64| {
            (i128::from(ours) * i128::from(other.determinant))
                .cmp(&(i128::from(theirs) * i128::from(self.determinant)))
        };
        compare(self.inv_depth.at(x), other.inv_depth.at(x))
            .then_with(|| compare(self.inv_depth.step, other.inv_depth.step).then(other.rank.cmp(&self.rank)))
            .is_gt()
    }
}
