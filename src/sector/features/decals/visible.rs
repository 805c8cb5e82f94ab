//! Which decals are in view, and which pieces of wall and flat each lies on.

use std::collections::VecDeque;

use crate::map::{DecalSurface, Map, MapDecal, PlacedDecal, SectorFlat};
use crate::math::{Aabb, Point, Rect, Sphere};
use crate::sector::parts::{FlatPlacement, Visplane, WallPart};
use crate::sector::pieces::{DrawSeg, WallPiece};
use crate::view::{CameraView, Frustum, Projection};

/// A surface is in a decal's plane if it passes this near to its centre, in map units.
const MAX_GAP: f32 = 0.25;
/// The cosine of the angle between their normals must also be at least this.
const MIN_COSINE: f32 = 0.9995;

/// A decal that faces the eye, and passed frustum culling.
pub struct VisDecal {
    /// Its place among the scene's decals, from the oldest.
    pub number: usize,
    pub stored: MapDecal,
    pub placed: PlacedDecal,
    /// The pixels that it may cover.
    pub rect: Rect,
}

impl VisDecal {
    /// Adds those of a map's `decals` that may show within a rectangle of the `screen`.
    pub fn cull(
        map: &Map,
        decals: &VecDeque<MapDecal>,
        view: &CameraView,
        frustum: &Frustum,
        screen: &Rect,
        visible: &mut Vec<Self>,
    ) {
        for (number, &stored) in decals.iter().enumerate() {
            let placed = stored.placed(map);
            let half_size = stored.size.extend(0.0) / 2.0;
            let sphere = Sphere { centre: placed.centre, radius: half_size.length() + 2.0 * MAX_GAP };
            let faces_eye = placed.normal.dot(view.eye - placed.centre) > 0.0;
            if !faces_eye || frustum.rejects(sphere) {
                continue;
            }

            let projection = Projection::new(view, &placed.to_world());
            let bounds = Aabb { min: -half_size, max: half_size };
            let mut on_screen = projection.screen_bounds(bounds, screen);
            if on_screen.inv_depth.is_infinite() {
                on_screen = projection.clipped_bounds(bounds, screen);
            }
            if !on_screen.rect.is_empty() {
                visible.push(Self { number, stored, placed, rect: on_screen.rect });
            }
        }
    }

    /// Whether a piece of wall is in the decal's plane, and moves as the decal does. So a decal goes on across the joint of
    /// two walls that are in line, but not from a door on to its frame.
    pub fn lies_on_wall(&self, map: &Map, piece: &WallPiece, drawseg: &DrawSeg) -> bool {
        let DecalSurface::Wall { carrier, .. } = self.stored.surface else { return false };
        let [left, right] = map.ends(drawseg.wall).map(Point::to_vec2);
        let normal = (left - right).perp().normalize_or_zero();
        let gap = normal.dot(self.placed.centre.truncate() - left);
        gap.abs() <= MAX_GAP
            && normal.dot(self.placed.normal.truncate()) >= MIN_COSINE
            && carrier == carrier_of(map, piece, drawseg)
    }

    /// Whether a flat is in the decal's plane, and moves on the plan as the decal does.
    pub fn lies_on_flat(&self, map: &Map, visplane: &Visplane) -> bool {
        let DecalSurface::Flat { flat, .. } = self.stored.surface else { return false };
        let moves_alike = match visplane.placement {
            FlatPlacement::Grid => self.stored.polyobject.is_none(),
            FlatPlacement::Polyobject(number) => self.stored.polyobject == Some(number.into()),
            FlatPlacement::Style(_) => true,
        };
        let centre = self.placed.centre;
        let gap = map.height_at(visplane.plane, centre.truncate().as_dvec2()) as f32 - centre.z;
        let is_parallel = map.gradient(visplane.plane).abs_diff_eq(map.gradient(flat.plane(map)), 0.01);
        moves_alike && is_parallel && gap.abs() <= MAX_GAP
    }
}

/// The flat that takes a piece of wall up and down, if any.
fn carrier_of(map: &Map, piece: &WallPiece, drawseg: &DrawSeg) -> Option<SectorFlat> {
    if let Some(slab) = map.slab_of_line(drawseg.wall.line()) {
        return Some(SectorFlat::Ceiling(map.slabs[slab].sector));
    }
    let back = drawseg.sectors.back?.sector as usize;
    match piece.part {
        WallPart::Upper => Some(SectorFlat::Ceiling(back)),
        WallPart::Lower => Some(SectorFlat::Floor(back)),
        WallPart::Middle | WallPart::Lintel => None,
    }
}
