//! Seams: the faces that lie between two bodies of water. They are not drawn, so that the two look like one.
//!
//! A face shows where there is no other water just outside it. Where two bodies have a face in the same place, only the
//! first draws it. That is the rule of [`Map::is_seam`](crate::map::Map::is_seam), worked out here for whole runs of rows.
//!
//! A slab is drawn off the screen with all its faces. Its seams then get a 1 / depth of 0, which makes them holes.

use std::ops::Range;

use glam::DVec2;

use super::trapezoid::{SlabEdge, SlabPart, Trapezoid};
use crate::frame::Strip;
use crate::map::{Map, MapSlab, Plane};
use crate::math::{Fixed, overlap};
use crate::sector::frame::SectorFrame;
use crate::sector::plain::{cut_at, project_edge};

/// Makes holes of a trapezoid's seams. `waters` has every part of water that the strip's rays pass through.
pub fn erase(frame: &SectorFrame, trapezoid: &Trapezoid, waters: &[SlabPart], offscreen: &mut Strip) {
    let part = &trapezoid.part;
    let slab = &frame.map.slabs[part.slab];
    if !slab.is_water() && slab.opacity.is_opaque() {
        return;
    }
    erase_side_at_link(frame, trapezoid, offscreen);

    for water in waters {
        let columns = overlap(&part.columns, &water.columns);
        if !columns.is_empty() && frame.map.may_share_seam(part.slab, water.slab) {
            erase_side(frame, trapezoid, water, columns.clone(), offscreen);
            erase_flats(frame, trapezoid, water, columns, offscreen);
        }
    }
}

/// Erases the side wherever some `water` lies against it.
fn erase_side(
    frame: &SectorFrame,
    trapezoid: &Trapezoid,
    water: &SlabPart,
    columns: Range<usize>,
    offscreen: &mut Strip,
) {
    let Some(side) = trapezoid.part.near else { return };
    let water_ends_here = are_in_line(frame.map, Some(side), Some(water.far));
    let water_starts_here = are_in_line(frame.map, Some(side), water.near);

    for x in columns {
        let inv_depth_of = |edge: SlabEdge| edge.setup.inv_depth_at(frame.view, x);
        let is_covered = if water_ends_here {
            true
        } else if water_starts_here {
            water.slab < trapezoid.part.slab
        } else {
            let nearest = water.near.map_or(f32::INFINITY, inv_depth_of);
            (inv_depth_of(water.far)..nearest).contains(&inv_depth_of(side))
        };
        if is_covered {
            let place = place_on(frame, &side, x);
            let heights = [water.top, water.bottom].map(|plane| frame.map.height_at(plane, place));
            erase_side_between(frame, trapezoid, &side, x, heights, offscreen);
        }
    }
}

/// Erases the side that a link has cut, wherever a slab of the same kind goes on from the link's other end.
fn erase_side_at_link(frame: &SectorFrame, trapezoid: &Trapezoid, offscreen: &mut Strip) {
    let map = frame.map;
    let part = &trapezoid.part;
    let (Some(side), Some(entry)) = (part.near, frame.rays.entry) else { return };
    let Some(exit) = map.link_of(entry.id.twin()).filter(|_| side.wall == entry.id) else { return };
    let rise = map.transform_through(exit).rise().to_num::<f64>();

    for x in part.columns.clone() {
        let place = map.place_behind(exit, place_on(frame, &side, x));
        for index in map.slabs_over(place) {
            let neighbour = &map.slabs[index];
            if neighbour.is_like(&map.slabs[part.slab]) {
                let sector = neighbour.heights_at(map, place);
                let heights = [sector.ceiling, sector.floor].map(|height| height.to_num::<f64>() - rise);
                erase_side_between(frame, trapezoid, &side, x, heights, offscreen);
            }
        }
    }
}

/// Erases column `x` of the side, between two heights.
fn erase_side_between(
    frame: &SectorFrame,
    trapezoid: &Trapezoid,
    side: &SlabEdge,
    x: usize,
    [top, bottom]: [f64; 2],
    offscreen: &mut Strip,
) {
    let [_, mut first_row, mut end_row, _] = trapezoid.rows_at(frame, x);
    let place = place_on(frame, side, x);
    let edge_at = |height: f64| {
        let edge = project_edge(frame, &side.setup, Plane::level(Fixed::saturating_from_num(height)));
        edge.at(frame.view.column_offset(x))
    };
    if top < frame.map.height_at(trapezoid.part.top, place) - MapSlab::SEAM_WIDTH {
        first_row = cut_at(edge_at(top), &(first_row..end_row));
    }
    if bottom > frame.map.height_at(trapezoid.part.bottom, place) + MapSlab::SEAM_WIDTH {
        end_row = cut_at(edge_at(bottom), &(first_row..end_row));
    }
    offscreen.column(x).1[usize::from(first_row)..usize::from(end_row)].fill(0.0);
}

/// Erases the top and the bottom wherever they are in some `water`.
fn erase_flats(
    frame: &SectorFrame,
    trapezoid: &Trapezoid,
    water: &SlabPart,
    columns: Range<usize>,
    offscreen: &mut Strip,
) {
    let part = &trapezoid.part;
    if are_in_line(frame.map, part.near, Some(water.far))
        || are_in_line(frame.map, Some(part.far), water.near)
    {
        return;
    }
    // The top is between the first two of a column's four rows, and the bottom is between the last two.
    for (plane, outwards, first) in
        [(part.top, MapSlab::SEAM_WIDTH, 0), (part.bottom, -MapSlab::SEAM_WIDTH, 2)]
    {
        let water_edges = [water.at_near_edge(frame, plane), water.at_far_edge(frame, plane)];
        // An earlier body of water also hides the face if it is just inside it.
        let offsets: &[f64] = if water.slab < part.slab { &[outwards, -outwards] } else { &[outwards] };
        for x in columns.clone() {
            let cuts = trapezoid.rows_at(frame, x);
            let rows_between = |ends: [f32; 2]| {
                let [a, b] = ends.map(|y| usize::from(cut_at(y, &(cuts[first]..cuts[first + 1]))));
                a.min(b)..a.max(b)
            };
            let over_water = rows_between(water_edges.map(|edge| edge.at(frame.view.column_offset(x))));
            if over_water.is_empty() {
                continue;
            }
            for &offset in offsets {
                let Some(ends) = submerged_stretch(frame, plane, offset, water, x) else { continue };
                let rows = overlap(&over_water, &rows_between(ends));
                if !rows.is_empty() {
                    offscreen.column(x).1[rows].fill(0.0);
                }
            }
        }
    }
}

/// The screen y of both ends of the stretch in which a plane, raised by `offset`, is between the top and the bottom of some
/// `water`. Along the ray of column `x`, the height of each of the three is linear in the depth.
fn submerged_stretch(
    frame: &SectorFrame,
    plane: Plane,
    offset: f64,
    water: &SlabPart,
    x: usize,
) -> Option<[f32; 2]> {
    let view = frame.view;
    let eye = view.eye.as_dvec3();
    let ray = view.column_ray(x).truncate().as_dvec2();
    let height_at_eye = |plane: Plane| frame.map.height_at(plane, eye.truncate());
    let rise_with_depth = |plane: Plane| frame.map.gradient(plane).dot(ray);

    let mut depths = 1e-9..f64::INFINITY;
    for (limit, sign) in [(water.top, 1.0), (water.bottom, -1.0)] {
        // The plane is on the wet side of this limit where `gap + growth * depth` is positive.
        let gap = sign * (height_at_eye(limit) - height_at_eye(plane) - offset);
        let growth = sign * (rise_with_depth(limit) - rise_with_depth(plane));
        if growth > 0.0 {
            depths.start = f64::max(depths.start, -gap / growth);
        } else if growth < 0.0 {
            depths.end = f64::min(depths.end, -gap / growth);
        } else if gap <= 0.0 {
            return None;
        }
    }
    if depths.is_empty() {
        return None;
    }
    let screen_y = |depth: f64| {
        let slope = (eye.z - height_at_eye(plane)) / depth - rise_with_depth(plane);
        view.centre.y + view.focal.y * slope as f32
    };
    Some([screen_y(depths.start), screen_y(depths.end)])
}

/// The point of the plan at which the ray of column `x` meets an edge.
fn place_on(frame: &SectorFrame, edge: &SlabEdge, x: usize) -> DVec2 {
    let view = frame.view;
    let offset = view.column_ray(x) / edge.setup.inv_depth_at(view, x);
    view.eye.truncate().as_dvec2() + offset.truncate().as_dvec2()
}

/// Whether there are two edges, and they lie on one line.
fn are_in_line(map: &Map, first: Option<SlabEdge>, second: Option<SlabEdge>) -> bool {
    let (Some(first), Some(second)) = (first, second) else { return false };
    map.are_in_line(first.wall, second.wall)
}
