//! The outline of a 3D floor, which is that of the sectors under it.

use std::collections::BTreeMap;

use crate::map::slab_builder::SlabWall;
use crate::map::{MapData, WallNumber};

/// For each sector, the walls that face into it and have a length.
pub fn walls_by_sector(data: &MapData) -> Vec<Vec<WallNumber>> {
    let mut walls = vec![Vec::new(); data.sectors.len()];
    for (number, line) in data.lines[..data.fixed_lines()].iter().enumerate() {
        if line.ends[0] == line.ends[1] {
            continue;
        }
        for wall in WallNumber::both_sides(number) {
            if let Some(sector) = data.sector_of(wall) {
                walls[sector].push(wall);
            }
        }
    }
    walls
}

/// The walls round some sectors, whose numbers are in order. They face outwards, and none stands between two of the sectors.
pub fn walls_around(
    data: &MapData,
    sectors: &[usize],
    walls_by_sector: &[Vec<WallNumber>],
) -> Vec<WallNumber> {
    let mut walls = Vec::new();
    for &sector in sectors {
        for &wall in &walls_by_sector[sector] {
            let [_, back] = data.sectors_beside(wall);
            let is_inner = back.is_some_and(|back| sectors.binary_search(&back).is_ok());
            if !is_inner {
                walls.push(wall.twin());
            }
        }
    }
    walls
}

/// The walls at one corner of an outline.
#[derive(Default)]
struct WallJunction {
    /// The indices of the walls that start here, and have not been followed yet.
    leaving: Vec<usize>,
    /// How many more walls start here than end here.
    surplus: i32,
}

/// Mends an outline that has gaps, as a side with the wrong sector leaves. Through a gap, the slab would seem to reach the eye.
///
/// Each open chain of walls gets one more, from its end back to its start. A lone wall is dropped.
pub fn closed(mut walls: Vec<SlabWall>) -> Vec<SlabWall> {
    let corners_of = |wall: &SlabWall| wall.ends.map(|end| end.on_lattice().to_array());
    let mut corners: BTreeMap<[i64; 2], WallJunction> = BTreeMap::new();
    for (index, wall) in walls.iter().enumerate() {
        let [start, end] = corners_of(wall);
        let start = corners.entry(start).or_default();
        start.leaving.push(index);
        start.surplus += 1;
        corners.entry(end).or_default().surplus -= 1;
    }
    let mut chain_starts = Vec::new();
    for (&place, corner) in &corners {
        chain_starts.extend((0..corner.surplus).map(|_| place));
    }

    let mut lone_walls = Vec::new();
    for mut place in chain_starts {
        let mut chain = Vec::new();
        while let Some(corner) = corners.get_mut(&place) {
            if corner.surplus < 0 {
                corner.surplus += 1;
                break;
            }
            let Some(next) = corner.leaving.pop() else { break };
            chain.push(next);
            [_, place] = corners_of(&walls[next]);
        }
        match chain[..] {
            [] => {}
            [lone] => lone_walls.push(lone),
            [first, .., last] => {
                let ends = [walls[last].ends[1], walls[first].ends[0]];
                walls.push(SlabWall { ends, side: walls[last].side.clone() });
            }
        }
    }
    lone_walls.sort_unstable();
    for lone in lone_walls.into_iter().rev() {
        walls.swap_remove(lone);
    }
    walls
}
