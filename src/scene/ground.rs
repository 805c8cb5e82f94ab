//! Where things stand when only their place on the plan is given.
//!
//! Without slabs that is the floor. A solid slab can lie on the floor or hang just over it, and whatever it would bury
//! stands on top of it instead.

use glam::Vec3;

use crate::map::{EYE_HEIGHT, Map, MapSector, WallNumber};
use crate::math::{Angle, Fixed, Point, sort_by, sort_by_key};
use crate::view::Camera;

/// The height of the walker's body, in map units.
pub const WALKER_HEIGHT: f32 = 56.0;

/// The part of a vertical line that is within one solid slab.
#[derive(Clone, Copy)]
struct SolidSpan {
    /// The index of the slab.
    slab: usize,
    bottom: Fixed,
    top: Fixed,
}

/// The solid slabs over a point, from the lowest up.
fn solid_spans(map: &Map, place: Point) -> Vec<SolidSpan> {
    let mut spans = Vec::new();
    for index in map.slabs_within([place.on_lattice(); 2]) {
        let slab = &map.slabs[index];
        if slab.is_solid() && slab.covers(map, place.to_dvec2()) {
            let heights = slab.heights_at(map, place.to_dvec2());
            spans.push(SolidSpan { slab: index, bottom: heights.floor, top: heights.ceiling });
        }
    }
    sort_by_key(&mut spans, |span| span.bottom);
    spans
}

/// The index of the highest solid slab that is under a position, and over the floor of its sector.
pub fn slab_under(map: &Map, sector: usize, position: Vec3) -> Option<usize> {
    /// Something that stands on a slab can be this far into it, from rounding.
    const TOLERANCE: f32 = 1.0 / 16.0;

    let place = Point::nearest(position.truncate());
    let floor = map.floor_height(sector, place);
    let spans = solid_spans(map, place).into_iter();
    let spans_under = spans.filter(|span| span.top > floor && span.top <= position.z + TOLERANCE);
    Some(spans_under.max_by_key(|span| span.top)?.slab)
}

/// How an object stands on the ground, in map units.
#[derive(Clone, Copy, Debug)]
pub struct Stance {
    /// The distance from the ground up to the object's foot.
    pub elevation: f32,
    /// The distance from the object's foot up to its top.
    pub height: f32,
}

impl Stance {
    /// A point on the ground.
    pub const POINT: Self = Self { elevation: 0.0, height: 0.0 };

    /// The height of the object's foot at a place in a sector.
    ///
    /// A slab buries an object if as much of the object is inside it as shows below it. So a vase stands on a low
    /// platform, and a tree still grows through a balcony.
    pub fn foot_at(self, map: &Map, sector: usize, place: Point) -> f32 {
        let mut ground = map.floor_height(sector, place);
        for span in solid_spans(map, place) {
            let bottom = span.bottom.to_num::<f32>();
            let top = span.top.to_num::<f32>();
            let foot = ground + self.elevation;

            let length_inside = top.min(foot + self.height) - bottom;
            let length_below = bottom - foot;
            let is_buried = top > foot && length_inside >= length_below;
            let covers_ground = bottom <= ground && ground < top;
            if is_buried || covers_ground {
                ground = top;
            }
        }
        ground + self.elevation
    }
}

/// Moves a thing that stands on the floor onto any slab that buries it.
pub fn unbury_thing(map: &mut Map, index: usize) {
    let thing = map.things[index];
    let Some(sector) = thing.sector else { return };
    let stance = Stance { elevation: 0.0, height: thing.height(map).max(0.0) };
    let foot = stance.foot_at(map, sector, thing.position);
    map.things[index].elevation = foot - map.floor_height(sector, thing.position);
}

/// The gaps that the solid slabs over a point leave between the floor and the ceiling, from the lowest up. Each is a
/// level sector. There are none outside the map.
pub fn gaps_at(map: &Map, place: Point) -> Vec<MapSector> {
    let Some((_, whole)) = map.level_sector_at(place) else { return Vec::new() };
    let mut gaps = Vec::new();
    let mut floor = whole.floor;
    for span in solid_spans(map, place) {
        if span.top <= floor || span.bottom >= whole.ceiling {
            continue;
        }
        if span.bottom > floor {
            gaps.push(MapSector { floor, ceiling: span.bottom, ..whole });
        }
        floor = span.top;
    }

    // A shut door is a gap with no height.
    if floor < whole.ceiling || floor == whole.floor {
        gaps.push(MapSector { floor, ..whole });
    }
    gaps
}

/// The lowest gap over a point that is tall enough for a body of this `height`, or else the tallest gap.
pub fn standing_room(map: &Map, place: Point, height: f32) -> Option<MapSector> {
    let usable_height = |gap: &MapSector| gap.ceiling.saturating_sub(gap.floor).min(Fixed::from_num(height));
    // Of equal gaps, `max_by_key` takes the last.
    gaps_at(map, place).into_iter().rev().max_by_key(usable_height)
}

/// The camera of a walker who stands at a place. `None` outside the map, or where slabs fill the sector.
pub fn standing_camera(map: &Map, place: Point, facing: Angle) -> Option<Camera> {
    let gap = standing_room(map, place, WALKER_HEIGHT)?;
    let eye = gap.eye_under_ceiling(gap.floor.to_num::<f32>() + EYE_HEIGHT);
    Some(Camera::new(place.to_vec2().extend(eye).into(), facing.to_degrees()))
}

/// The camera for a map that has no usable start. It faces away from the longest wall that has room in front of it.
pub fn default_start(map: &Map) -> Camera {
    /// How far from its wall the camera stands, in map units.
    const DISTANCE: f32 = 24.0;
    /// How far from its wall the camera stands if no wall has room for that.
    const CRAMPED_DISTANCE: f32 = 0.5;
    /// Only this many of the longest walls are tried.
    const MAX_WALLS: usize = 4096;

    let sides = (0..2 * map.lines.len() as u32).map(WallNumber);
    let mut walls: Vec<WallNumber> =
        sides.filter(|&wall| map.side(wall).is_some() && map.slab_of_line(wall.line()).is_none()).collect();
    sort_by(&mut walls, |first, second| map.lengths[second.line()].total_cmp(&map.lengths[first.line()]));
    walls.truncate(MAX_WALLS);

    let camera_before = |wall: WallNumber, distance: f32, least_headroom: Fixed| {
        let [left, right] = map.ends(wall);
        let away = (left.to_vec2() - right.to_vec2()).perp().normalize_or_zero();
        let place = Point::nearest(left.to_vec2().midpoint(right.to_vec2()) + away * distance);
        let gap = standing_room(map, place, WALKER_HEIGHT)?;
        if gap.ceiling.saturating_sub(gap.floor) < least_headroom {
            return None;
        }
        standing_camera(map, place, left.bearing_to(right) - Angle::QUARTER_TURN)
    };
    let upright =
        walls.iter().find_map(|&wall| camera_before(wall, DISTANCE, Fixed::from_num(WALKER_HEIGHT)));
    let cramped = || walls.iter().find_map(|&wall| camera_before(wall, CRAMPED_DISTANCE, Fixed::MIN));
    upright.or_else(cramped).unwrap_or(Camera::new([0.0, 0.0, EYE_HEIGHT], 0.0))
}
