//! Things that are allowed but are seldom meant: two rooms that just fail to meet, and a light in rock.

use glam::{DVec2, DVec3};

use super::format::SceneFile;
use super::outlines::{OutlineLayout, Segment};
use super::polygon::{TOLERANCE, box_of};
use super::source::SceneText;
use crate::map::{FlatTexture, Map};
use crate::math::{BoxTree, Point, nearest_on};
use crate::scene::Scene;

/// The most warnings of each kind that a scene gets.
const MAX_WARNINGS: usize = 20;
/// Rock between two rooms is taken for a slip if it is no thicker than this, in map units.
const MAX_GAP: f64 = 2.0;
/// Two rooms must run side by side for this far, so that those which only meet at a corner do not count.
const MIN_GAP_LENGTH: f64 = 8.0;

/// A wall that has a room on one side, and no outline on the other.
struct OuterWall<'a> {
    segment: &'a Segment,
    outline: usize,
    /// Its ends, in the order that has the room on the right.
    ends: [DVec2; 2],
}

/// A warning for each pair of rooms with a narrow gap between them. `is_room` says which of the layout's outlines are rooms.
pub fn narrow_gaps(
    source: &SceneText,
    layout: &OutlineLayout,
    is_room: &dyn Fn(usize) -> bool,
) -> Vec<String> {
    let mut walls = Vec::new();
    for segment in &layout.segments {
        let [from, to] = segment.ends.map(Point::to_dvec2);
        match segment.sides {
            [Some(outline), None] if is_room(outline) => {
                walls.push(OuterWall { segment, outline, ends: [from, to] })
            }
            [None, Some(outline)] if is_room(outline) => {
                walls.push(OuterWall { segment, outline, ends: [to, from] })
            }
            _ => {}
        }
    }
    let boxes = BoxTree::new(walls.iter().map(|wall| box_of(wall.ends, 0.0)));

    let mut warned_pairs = Vec::new();
    let mut warnings = Vec::new();
    for wall in &walls {
        for near in boxes.touching(box_of(wall.ends, MAX_GAP)).map(|index| &walls[index]) {
            let pair = [near.outline, wall.outline];
            if near.outline >= wall.outline || warned_pairs.contains(&pair) {
                continue;
            }
            let Some(middle) = middle_of_gap(wall.ends, near.ends) else { continue };
            let span = wall.segment.span.clone();
            let place = source.place_of(near.segment.span.clone(), span.clone());
            let [x, y] = middle.round().to_array();
            let cause = format!(
                "a narrow gap at [{x}, {y}] parts this room from the one on {place}: \
                 make their edges meet for an opening, or move them over {MAX_GAP} apart for a wall"
            );
            warnings.push(source.warning(span, cause));
            warned_pairs.push(pair);
            if warnings.len() == MAX_WARNINGS {
                return warnings;
            }
        }
    }
    warnings
}

/// If two walls stand back to back with a narrow gap between them, the middle of the stretch of `first` where they do.
fn middle_of_gap(first: [DVec2; 2], second: [DVec2; 2]) -> Option<DVec2> {
    let along = first[1] - first[0];
    let [from, to] = second.map(|end| nearest_on(first, end));
    let middle = from.midpoint(to);

    let face_apart = along.dot(second[1] - second[0]) < 0.0;
    let is_behind = along.perp_dot(nearest_on(second, middle) - middle) > 0.0;
    let is_narrow = [from, to].iter().all(|&end| nearest_on(second, end).distance(end) <= MAX_GAP);
    let is_long = from.distance(to) >= MIN_GAP_LENGTH;
    if face_apart && is_behind && is_narrow && is_long { Some(middle) } else { None }
}

/// A warning for each light that stays where it can light nothing.
pub fn buried_lights(source: &SceneText, file: &SceneFile, scene: &Scene) -> Vec<String> {
    let Some(map) = scene.map_with_sectors() else { return Vec::new() };
    // Outside the rooms, a light can still shine over a wall that is under the sky, or in across a horizon.
    let skies = map.sectors.iter().filter(|sector| sector.ceiling_flat == FlatTexture::Sky);
    let lowest_sky = skies.map(|sector| sector.ceiling.to_num()).fold(f64::INFINITY, f64::min);
    let top_of_rock = if file.horizon.is_empty() { lowest_sky } else { f64::NEG_INFINITY };

    let mut warnings = Vec::new();
    for (table, light) in file.light.iter().zip(&scene.lights) {
        // A light that is only just inside a surface counts as on it.
        let position = DVec3::from(light.position.map(f64::from));
        let signs = |corner: u8| DVec3::from([1, 2, 4].map(|bit| if corner & bit == 0 { -1.0 } else { 1.0 }));
        let mut probes = (0..8).map(|corner| position + signs(corner) * 1.5 * TOLERANCE);
        let is_buried = probes.all(|probe| is_always_solid(map, file, top_of_rock, probe));

        if is_buried && light.shadows && table.path.is_empty() && warnings.len() < MAX_WARNINGS {
            let cause = "this light is inside a wall, a floor, a ceiling or a slab, so it lights nothing: move it out";
            warnings.push(source.warning(table.at.span(), cause));
        }
    }
    warnings
}

/// Whether a point is inside something solid that does not move away.
fn is_always_solid(map: &Map, file: &SceneFile, top_of_rock: f64, point: DVec3) -> bool {
    let stops_light = |index: usize| map.slabs[index].is_solid() && map.slabs[index].opacity.is_opaque();
    if map.slabs_at(point).any(stops_light) {
        return true;
    }
    let place = Point::nearest(point.truncate());
    let Some((index, sector)) = map.level_sector_at(place) else {
        let is_in_moving_pillar = map.polyobject_at(place).is_some();
        return !is_in_moving_pillar && point.z < top_of_rock;
    };
    let is_shut_door = sector.ceiling <= sector.floor;
    let is_lift = file.room.get(index).is_some_and(|room| room.lift.is_some());
    let is_under_floor = point.z < sector.floor.to_num::<f64>() && !is_lift;
    let is_over_ceiling = point.z > sector.ceiling.to_num::<f64>() && sector.ceiling_flat != FlatTexture::Sky;
    !is_shut_door && (is_under_floor || is_over_ceiling)
}
