//! Finding the walls of a region, the lines near a point, and the sector that holds a point.

use glam::I64Vec2;

use crate::map::data::WallNumber;
use crate::map::indexed::Map;
use crate::math::{Fixed, Point};

impl Map {
    /// The walls that a ray in a region can meet: the region's own, and those of the polyobjects that overlap it.
    pub fn walls_in(&self, region: usize) -> impl Iterator<Item = WallNumber> {
        self.regions.walls(region).iter().copied().chain(self.moving_walls_in(region))
    }

    /// Those of [`Self::walls_in`] that belong to polyobjects.
    pub fn moving_walls_in(&self, region: usize) -> impl Iterator<Item = WallNumber> {
        let moving = self.polyobjects_within(self.regions.bounds[region]);
        let lines = moving.flat_map(|index| self.polyobjects[index].lines.clone());
        lines.flat_map(WallNumber::both_sides)
    }

    /// The region that a ray is in after it has passed a wall in `region`. A moving wall bounds no region.
    #[inline]
    pub fn region_behind(&self, wall: WallNumber, region: usize) -> usize {
        if self.is_moving(wall.line()) { region } else { self.regions.of_wall(wall.twin()) }
    }

    /// A wall's left and right end, as seen from in front.
    pub fn ends(&self, wall: WallNumber) -> [Point; 2] {
        wall.left_and_right(&self.lines[wall.line()].ends)
    }

    /// Whether two walls lie on one straight line.
    pub fn are_in_line(&self, first: WallNumber, second: WallNumber) -> bool {
        let mut shorter = first.line();
        let mut longer = second.line();
        if self.lengths[shorter] > self.lengths[longer] {
            std::mem::swap(&mut shorter, &mut longer);
        }

        // The longer line gives the more exact direction.
        let [start, end] = self.lines[longer].ends.map(Point::to_dvec2);
        let direction = (end - start).normalize_or_zero();
        let is_on_line =
            |corner: &Point| direction.perp_dot(corner.to_dvec2() - start).abs() <= Self::IN_LINE;
        self.lines[shorter].ends.iter().all(is_on_line)
    }

    /// The number of the sector that holds a point; `None` outside the map or in anything solid.
    pub fn sector_at(&self, point: Point) -> Option<usize> {
        let point = self.off_the_lines(point.on_lattice());
        match self.polyobject_over(point) {
            Some((_, sector)) => sector,
            None => self.fixed_sector_at(point),
        }
    }

    /// Like [`Self::sector_at`], but inside a moving pillar it gives the fixed sector underneath.
    pub fn floor_at(&self, point: Point) -> Option<usize> {
        self.sector_at(point).or_else(|| self.fixed_sector_at(self.off_the_lines(point.on_lattice())))
    }

    /// The fixed sector at a lattice point, ignoring polyobjects. The point must not be on a line.
    pub fn fixed_sector_at(&self, point: I64Vec2) -> Option<usize> {
        let wall = self.regions.wall_to_the_west(point)?;
        self.sector_of(wall)
    }

    /// The indices of the lines within `range` of a point. It may include others too, and repeat some.
    pub fn lines_near(&self, point: Point, range: Fixed) -> impl Iterator<Item = usize> {
        self.lines_within(point.square(range))
    }

    /// The indices of the lines within a box on the lattice. It may include others too, and repeat some.
    pub fn lines_within(&self, [min, max]: [I64Vec2; 2]) -> impl Iterator<Item = usize> {
        let fixed_lines = self.regions.blockmap.within(min, max);
        let polyobjects = self.polyobjects_within([min, max]);
        let moving_lines = polyobjects.flat_map(|index| self.polyobjects[index].lines.clone());
        let mut lines = fixed_lines.chain(moving_lines);
        // Nested adapters would compile each caller's closure a dozen times. This compiles it once.
        std::iter::from_fn(move || lines.next())
    }

    /// The point itself, or if it is on a line, one very near that is not.
    ///
    /// The candidates lie on a parabola, so no line passes through more than two of them.
    pub fn off_the_lines(&self, point: I64Vec2) -> I64Vec2 {
        const CANDIDATES: i64 = 256;
        for step in 0..CANDIDATES {
            let candidate = point + I64Vec2::new(step, step * step);
            let is_on_a_line =
                self.lines_within([candidate; 2]).any(|line| self.regions.is_on(line, candidate));
            if !is_on_a_line {
                return candidate;
            }
        }
        point
    }
}
