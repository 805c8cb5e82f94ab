//! Where a light shines from.
//!
//! The walk must start in open space, and on no line. But people put lights exactly on walls, floors and slabs, and
//! rounding can leave them just outside. So a light that touches a surface is moved a little way off it.

use std::f64::consts::{FRAC_PI_2, TAU};

use glam::{DVec2, DVec3};

use super::caster::{ends_on_lattice, lines_within, square_around};
use crate::map::{FlatTexture, Map, MapSector, WallNumber};
use crate::math::{Point, nearest_on};

/// A light touches a surface that is within this many map units. The bias of a shadow volume allows for such a move.
const TOUCH_DISTANCE: f64 = Map::IN_LINE;

/// A point that is this many map units from a line stays on its side of the line when it is rounded to the lattice.
const CLEARANCE: f64 = 2.0 / Point::LATTICE as f64;

/// The point that a light's shadows are cast from.
pub struct LightStart {
    pub position: DVec3,
    /// The region that the point is in.
    pub region: usize,
}

impl LightStart {
    /// A point of open space at a light's `position`, or very near it. `None` if there is none.
    pub fn near(map: &Map, position: DVec3) -> Option<Self> {
        let place = position.truncate();
        let is_clear_of_lines = walls_within(map, place, CLEARANCE).next().is_none();
        if is_clear_of_lines && let Some(start) = Self::over(map, position, place) {
            return Some(start);
        }

        // The walls that the light touches cut the plan around it into wedges. Each has one of those walls on its left.
        let apex = apex_near(map, place)?;
        let directions = || {
            let to_right_ends = walls_within(map, apex, CLEARANCE).map(|[_, right]| right - apex);
            to_right_ends.filter(|direction| direction.length() > CLEARANCE)
        };
        directions().find_map(|direction| {
            let half_angle = clockwise_gap(direction, directions()) / 2.0;
            let bisector = DVec2::from_angle(-half_angle).rotate(direction.normalize());
            let moved = apex + bisector * CLEARANCE;
            let clear_of_walls = apex + bisector * CLEARANCE / half_angle.min(FRAC_PI_2).sin();
            Self::over(map, moved.extend(position.z), clear_of_walls)
        })
    }

    /// A point of open space at `position`, or just above or below it. What is there is looked up at `place`.
    fn over(map: &Map, position: DVec3, place: DVec2) -> Option<Self> {
        let point = Point::nearest(place);
        let (_, sector) = map.sloped_sector_at(point)?;
        let candidates = [0.0, TOUCH_DISTANCE, -TOUCH_DISTANCE].map(|rise| position + DVec3::Z * rise);
        let position = candidates
            .into_iter()
            .find(|&candidate| is_in_sector(map, &sector, candidate) && !is_in_slab(map, place, candidate))?;
        Some(Self { position, region: map.regions.of_point(point.on_lattice()) })
    }
}

/// The ends of the walls within a `distance` of a place. These include the sides of slabs, and both walls of each line.
fn walls_within(map: &Map, place: DVec2, distance: f64) -> impl Iterator<Item = [DVec2; 2]> {
    let walls = lines_within(map, square_around(place, distance)).flat_map(WallNumber::both_sides);
    let all_ends = walls.map(|wall| ends_on_lattice(map, wall));
    all_ends.filter(move |&ends| nearest_on(ends, place).distance(place) <= distance)
}

/// The nearest corner that a light at `place` touches, or else the nearest point of a wall that it touches.
fn apex_near(map: &Map, place: DVec2) -> Option<DVec2> {
    let by_distance = |a: &DVec2, b: &DVec2| a.distance(place).total_cmp(&b.distance(place));
    let touched = || walls_within(map, place, TOUCH_DISTANCE);

    let nearest_corner = touched().map(|[left, _]| left).min_by(by_distance)?;
    if nearest_corner.distance(place) <= TOUCH_DISTANCE {
        return Some(nearest_corner);
    }
    touched().map(|ends| nearest_on(ends, place)).min_by(by_distance)
}

/// The angle from a direction clockwise to the next of some `directions`.
fn clockwise_gap(direction: DVec2, directions: impl Iterator<Item = DVec2>) -> f64 {
    /// Two directions that differ by less than this many radians count as one.
    const MIN_ANGLE: f64 = 1e-4;

    let mut gap = TAU;
    for next in directions {
        let angle = next.perp_dot(direction).atan2(next.dot(direction)).rem_euclid(TAU);
        if angle > MIN_ANGLE {
            gap = gap.min(angle);
        }
    }
    gap
}

/// Whether a point is above a sector's floor, and under its ceiling. The sky is no ceiling.
fn is_in_sector(map: &Map, sector: &MapSector, point: DVec3) -> bool {
    let floor = map.height_at(sector.floor_plane(), point.truncate());
    let ceiling = map.height_at(sector.ceiling_plane(), point.truncate());
    floor < point.z && (point.z < ceiling || sector.ceiling_flat == FlatTexture::Sky)
}

/// Whether a point is in one of the solid, opaque slabs over a place, or on its top or its bottom.
fn is_in_slab(map: &Map, place: DVec2, point: DVec3) -> bool {
    map.slabs_over(place).any(|index| {
        let slab = &map.slabs[index];
        let sector = map.sectors[slab.sector];
        let bottom = map.height_at(sector.floor_plane(), point.truncate());
        let top = map.height_at(sector.ceiling_plane(), point.truncate());
        slab.opacity.is_opaque() && !slab.is_water() && (bottom..=top).contains(&point.z)
    })
}
