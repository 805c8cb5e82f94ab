//! The shadow volumes of a slab: one for each of its faces that is turned towards the light.

use glam::DVec2;

use super::caster::{Caster, EDGE_ON, ShadowEdge};
use super::solid_segments::SolidSegments;
use crate::light::ShadowVolume;
use crate::map::{MapSlab, Plane, WallNumber};

/// Adds the volumes of a slab, unless it lets light through or solid walls hide it.
pub fn add_volumes(caster: &Caster, slab: &MapSlab, solid: &SolidSegments, volumes: &mut Vec<ShadowVolume>) {
    if !slab.opacity.is_opaque() {
        return;
    }
    let map = caster.map;
    let [top, bottom] = ShadowEdge::of_slab(map, slab);

    let volumes_before = volumes.len();
    for line in slab.lines.clone() {
        if let Some(ends) = caster.facing_part(WallNumber::new(line, 0))
            && caster.distance_to(ends) < caster.range
            && !solid.hide(caster, ends)
        {
            volumes.push(caster.behind(ends, &[top, bottom]));
        }
    }

    // On the plan, a ray from outside the slab gets to its top or its bottom only across one of its sides. A ray that
    // comes out of a link can start anywhere, though.
    let has_lit_side = volumes.len() > volumes_before;
    if has_lit_side || caster.link.is_some() || slab.covers(map, caster.place()) {
        for face in [top, bottom] {
            if face.depth_of(map, caster.position) < -EDGE_ON {
                add_flat(caster, slab, face.plane, volumes);
            }
        }
    }
}

/// Adds the volumes of a slab's top or bottom. Two triangles that make a convex quadrilateral need only one.
fn add_flat(caster: &Caster, slab: &MapSlab, plane: Plane, volumes: &mut Vec<ShadowVolume>) {
    // A link takes up the plane that a fourth side would need.
    let can_join = caster.link.is_none();

    let mut triangles = slab.triangles.as_slice();
    while let [triangle, rest @ ..] = triangles {
        if can_join
            && let [next, rest @ ..] = rest
            && let Some(corners) = convex_union(*triangle, *next)
        {
            volumes.extend(behind_polygon(caster, plane, corners));
            triangles = rest;
        } else {
            volumes.extend(behind_polygon(caster, plane, *triangle));
            triangles = rest;
        }
    }
}

/// The corners of the convex quadrilateral that two triangles make, if they do. Both must run the same way round.
fn convex_union(first: [DVec2; 3], second: [DVec2; 3]) -> Option<[DVec2; 4]> {
    let rotations = |[a, b, c]: [DVec2; 3]| [[a, b, c], [b, c, a], [c, a, b]];
    for [a, b, c] in rotations(first) {
        for [start, end, d] in rotations(second) {
            if [start, end] == [a, c] {
                // The diagonals of a convex quadrilateral cross.
                let is_convex = (d - b).perp_dot(a - b) * (d - b).perp_dot(c - b) < 0.0;
                return if is_convex { Some([a, b, c, d]) } else { None };
            }
        }
    }
    None
}

/// The space behind a convex polygon in a plane. `None` if the light's rays do not get to it.
fn behind_polygon<const N: usize>(
    caster: &Caster,
    plane: Plane,
    corners: [DVec2; N],
) -> Option<ShadowVolume> {
    let low = corners.into_iter().fold(DVec2::MAX, DVec2::min);
    let high = corners.into_iter().fold(DVec2::MIN, DVec2::max);
    if caster.place().clamp(low, high).distance(caster.place()) >= caster.range {
        return None;
    }

    // Corners that are in line make a triangle with no area, which has no plane.
    if (corners[1] - corners[0]).perp_dot(corners[2] - corners[0]) == 0.0 {
        return None;
    }

    let volume = ShadowVolume::behind_polygon(&corners.map(|corner| caster.on_plane(plane, corner)));
    let Some(link) = caster.link else { return Some(volume) };

    // Only the part of the polygon that is in front of the link is in the way.
    let in_front = corners.into_iter().find(|&corner| link.distance_in_front(corner) > 0.0)?;
    let [left, right] = link.ends().map(|end| caster.on_plane(plane, end));
    Some(volume.within(left, right, caster.on_plane(plane, in_front)))
}
