//! Which sectors are beside a wall.

use super::{MapData, WallId};

impl MapData {
    /// The numbers of the sectors that a wall's line names in front of the wall and behind it. Each is `None` if the line
    /// has no side there.
    pub fn sectors_beside(&self, wall: WallId) -> [Option<usize>; 2] {
        [self.sector_of(wall), self.sector_of(wall.twin())]
    }
}
