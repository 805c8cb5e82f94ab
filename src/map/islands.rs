//! Islands: the parts of a map that no portal joins.
//!
//! Props and slabs are not found by the walk, so they show wherever no wall hides them, even from afar. Under a sky room
//! or at a horizon, nothing would hide those of the map's other parts. So there, a view shows only its own island's.

use glam::DVec2;

use super::indexed::Map;
use crate::math::Point;

/// The lowest number among the sectors of an island.
pub type Island = u32;

/// The island of each sector and of each slab. Both lists are empty unless the map has a sky room or a horizon line.
#[derive(Clone, Debug, Default)]
pub struct Islands {
    of_sectors: Vec<Island>,
    of_slabs: Vec<Option<Island>>,
}

impl Islands {
    pub fn of_sector(&self, sector: usize) -> Option<Island> {
        self.of_sectors.get(sector).copied()
    }

    /// `None` for a slab that is over several islands, or over none.
    pub fn of_slab(&self, slab: usize) -> Option<Island> {
        *self.of_slabs.get(slab)?
    }

    /// Whether what is on one island is hidden from another. What is on none shows from everywhere, and sees everything.
    pub fn are_apart(first: Option<Island>, second: Option<Island>) -> bool {
        first.is_some() && second.is_some() && first != second
    }
}

impl Map {
    /// The island at a place of the plan, if the map has islands.
    #[inline]
    pub fn island_at(&self, place: DVec2) -> Option<Island> {
        if self.islands.of_sectors.is_empty() {
            return None;
        }
        let sector = self.fixed_sector_at(self.off_the_lines(Point::nearest(place).on_lattice()))?;
        self.islands.of_sector(sector)
    }

    /// Finds the islands, if the map needs them. Call this when it has its sky rooms and its horizon lines.
    pub fn find_islands(&mut self) {
        let mut sides = self.lines.iter().flat_map(|line| line.sides.iter().flatten());
        if self.skies.iter().all(|sky| sky.room.is_none()) && !sides.any(|side| side.is_horizon()) {
            return;
        }
        self.islands.of_sectors = self.flood_sectors();

        let mut of_slabs = Vec::new();
        for slab in &self.slabs {
            let mut islands =
                slab.triangles.iter().filter_map(|&[a, b, c]| self.island_at((a + b + c) / 3.0));
            let first = islands.next();
            of_slabs.push(first.filter(|&first| islands.all(|island| island == first)));
        }
        self.islands.of_slabs = of_slabs;
    }

    /// The island of each sector, by a flood fill through the fixed portals.
    fn flood_sectors(&self) -> Vec<Island> {
        const NOT_REACHED: Island = Island::MAX;

        let mut neighbours = vec![Vec::new(); self.sectors.len()];
        for line in &self.lines[..self.fixed_lines()] {
            if let [Some(front), Some(back)] = &line.sides {
                neighbours[front.sector].push(back.sector);
                neighbours[back.sector].push(front.sector);
            }
        }

        let mut islands = vec![NOT_REACHED; self.sectors.len()];
        for first in 0..self.sectors.len() {
            let mut reached = vec![first];
            while let Some(sector) = reached.pop() {
                if islands[sector] == NOT_REACHED {
                    islands[sector] = first as Island;
                    reached.extend(&neighbours[sector]);
                }
            }
        }
        islands
    }
}
