//! Adding decals: finding the surface that a hit is on, and what moves it. `map/decal.rs` says how they are stored.

use std::collections::VecDeque;

use glam::{DVec2, Vec2, Vec3};

use super::hit::{Hit, Target};
use super::ids::{SectorId, SlabId, TextureId, TextureOwner};
use super::world::Scene;
use crate::map::{DecalSurface, Map, MapDecal, SectorFlat};
use crate::math::{Point, clamp_or, to_f32};

#[derive(Clone)]
pub struct Decals {
    /// The decals, from the oldest.
    pub list: VecDeque<MapDecal>,
    limit: usize,
}

impl Default for Decals {
    fn default() -> Self {
        Self { list: VecDeque::new(), limit: 256 }
    }
}

impl Decals {
    fn drop_oldest(&mut self) {
        let excess = self.list.len().saturating_sub(self.limit);
        self.list.drain(..excess);
    }
}

impl Scene {
    /// Lays a texture on the wall, floor, ceiling or slab that a ray has hit, centred on the hit. It is lit as that surface is,
    /// ends where that ends, and moves with it.
    ///
    /// `width` is in world units, from 1/16 to 4,096, and the height is in proportion. `turn` is in degrees, counter-clockwise.
    /// NaN counts as the least width, and as no turn. A texture with partial alpha puts the scene in true colour.
    ///
    /// Returns `false`, and does nothing, for a hit on anything else, on water or on a translucent slab, or for a mesh's texture.
    #[doc(alias = "bullet hole", alias = "splat")]
    pub fn add_decal(&mut self, hit: &Hit, texture: TextureId, width: f32, turn: f32) -> bool {
        let map = &self.map;
        let TextureOwner::Map(index) = texture.0 else { return false };
        let Some(texture) = map.textures.get(index as usize) else { return false };
        let Some((surface, polyobject)) = surface_of(map, hit) else { return false };

        let mut place = Vec3::from(hit.position).truncate().as_dvec2();
        let mut across = match surface {
            DecalSurface::Wall { .. } => Vec3::from(hit.normal).truncate().as_dvec2().perp(),
            DecalSurface::Flat { .. } => DVec2::X,
        };
        if !across.is_normalized() {
            return false;
        }
        if let Some(index) = polyobject {
            let polyobject = &map.polyobjects[index];
            let beside = polyobject.to_rest_position(place + across, polyobject.pose);
            place = polyobject.to_rest_position(place, polyobject.pose);
            across = beside - place;
        }

        let width = clamp_or(width, 1.0 / 16.0..=4096.0, 1.0 / 16.0);
        let size = Vec2::new(width, width * texture.height as f32 / texture.width as f32);
        let turn = if turn.is_finite() { Vec2::from_angle(turn.to_radians()) } else { Vec2::X };
        self.has_had_colour |= texture.has_soft_alpha;
        self.decals.list.push_back(MapDecal {
            texture: index,
            surface,
            polyobject,
            place,
            across,
            turn,
            size,
        });
        self.decals.drop_oldest();
        true
    }

    /// Sets how many decals the scene keeps, up to 65,536. Past that number the oldest are dropped, so 0 removes them all.
    /// The default is 256.
    pub fn set_decal_limit(&mut self, limit: usize) {
        self.decals.limit = limit.min(65_536);
        self.decals.drop_oldest();
    }
}

/// The surface that a hit is on, and the polyobject that this is part of. `None` if it cannot take a decal.
fn surface_of(map: &Map, hit: &Hit) -> Option<(DecalSurface, Option<usize>)> {
    let position = Vec3::from(hit.position);
    if !position.abs().cmple(Vec3::splat(32_767.0)).all() {
        return None;
    }
    let on_flat = |flat: SectorFlat| DecalSurface::Flat { flat, faces_up: hit.normal[2] > 0.0 };
    let on_wall = |carrier: Option<SectorFlat>| {
        let base = carrier.map_or(0.0, |flat| to_f32(flat.plane(map).height));
        DecalSurface::Wall { carrier, height: position.z - base }
    };

    match hit.target {
        Target::Floor(SectorId(sector)) => {
            let polyobject = map.sectors.get(sector)?.polyobject;
            Some((on_flat(SectorFlat::Floor(sector)), polyobject.map(usize::from)))
        }
        Target::Ceiling(SectorId(mut sector)) => {
            if map.sectors.get(sector)?.inherits_ceiling {
                let place = Point::nearest(position.truncate()).on_lattice();
                sector = map.fixed_sector_at(map.off_the_lines(place))?;
            }
            Some((on_flat(SectorFlat::Ceiling(sector)), map.sectors[sector].polyobject.map(usize::from)))
        }
        Target::Wall(_, back) => {
            let wall = hit.wall?.0;
            let lintel = map.lines.get(wall.line())?.sides[wall.side()].as_ref()?.lintel;
            let is_on_lintel = lintel.is_some_and(|lintel| position.z > to_f32(lintel.foot));
            let carrier = match back {
                Some(SectorId(back)) if !is_on_lintel => Some(nearer_flat(map, back, position)?),
                _ => None,
            };
            let polyobject = map.polyobjects.iter().position(|moving| moving.lines.contains(&wall.line()));
            Some((on_wall(carrier), polyobject))
        }
        Target::Slab(SlabId(index)) => {
            let slab = map.slabs.get(index).filter(|slab| slab.opacity.is_opaque() && !slab.is_water())?;
            let surface = if hit.normal[2] > 0.0 {
                on_flat(SectorFlat::Ceiling(slab.sector))
            } else if hit.normal[2] < 0.0 {
                on_flat(SectorFlat::Floor(slab.sector))
            } else {
                on_wall(Some(SectorFlat::Ceiling(slab.sector)))
            };
            Some((surface, None))
        }
        Target::Prop(_) | Target::Sprite(_) | Target::Visitor => None,
    }
}

/// The floor of the sector behind a wall, for a point of the lower wall, or its ceiling, for a point of the upper wall.
fn nearer_flat(map: &Map, back: usize, point: Vec3) -> Option<SectorFlat> {
    let level = map.levelled(*map.sectors.get(back)?, point.truncate().as_dvec2());
    let middle = to_f32(level.floor).midpoint(to_f32(level.ceiling));
    Some(if point.z < middle { SectorFlat::Floor(back) } else { SectorFlat::Ceiling(back) })
}
