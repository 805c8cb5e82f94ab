//! Which sectors are beside a wall.

use glam::DVec2;

use super::{Map, MapData, MapSector, WallNumber};
use crate::math::Point;

impl MapData {
    /// The numbers of the sectors that a wall's line names in front of the wall and behind it. Each is `None` if the line
    /// has no side there.
    pub fn sectors_beside(&self, wall: WallNumber) -> [Option<usize>; 2] {
        [self.sector_of(wall), self.sector_of(wall.twin())]
    }
}

impl Map {
    /// The sectors that lie `aside` map units in front of the middle of a segment and behind it. The front is on the right.
    /// Near a polyobject, they need not be those that the segment's line names.
    pub fn sectors_found_beside(&self, [from, to]: [DVec2; 2], aside: f64) -> [Option<MapSector>; 2] {
        let middle = from.midpoint(to);
        let to_front = (from - to).perp().normalize_or_zero() * aside;
        [middle + to_front, middle - to_front].map(|place| {
            let (_, sector) = self.sloped_sector_at(Point::nearest(place))?;
            Some(sector)
        })
    }
}
