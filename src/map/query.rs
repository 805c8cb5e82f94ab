//! Which sectors are beside a wall, and where its see-through texture is between them.

use std::ops::Range;

use glam::DVec2;

use super::{Map, MapData, MapSector, WallNumber, WallStyle};
use crate::math::{Fixed, Point};

impl MapData {
    /// The numbers of the sectors that a wall's line names in front of the wall and behind it. Each is `None` if the line
    /// has no side there.
    pub fn sectors_beside(&self, wall: WallNumber) -> [Option<usize>; 2] {
        [self.sector_of(wall), self.sector_of(wall.twin())]
    }

    /// The heights from the bottom of a portal's see-through texture to its top, before any offsets move it. `None` if the
    /// wall has none.
    pub fn pegged_heights(&self, wall: WallNumber) -> Option<Range<Fixed>> {
        let side = self.side(wall)?;
        let texture = side.middle? as usize;
        let style = side.styles.as_ref().map_or(WallStyle::PLAIN, |styles| styles[1]);
        let density = self.densities[texture] * style.scale.y.abs();
        let height = Fixed::saturating_from_num(self.textures[texture].height as f32 / density);
        if let Some(bottom) = side.anchor {
            return Some(bottom..bottom.saturating_add(height));
        }

        let front = self.sectors.get(side.sector)?;
        let back = self.sectors.get(self.sector_of(wall.twin())?)?;
        let bottom = if self.lines[wall.line()].lower_unpegged {
            front.floor.max(back.floor)
        } else {
            front.ceiling.min(back.ceiling).saturating_sub(height)
        };
        Some(bottom..bottom.saturating_add(height))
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
