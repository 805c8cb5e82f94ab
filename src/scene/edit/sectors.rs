//! Finding and changing sectors.

use glam::Vec2;

use crate::light::Tint;
use crate::map::{self, SectorFog, Slope};
use crate::math::{Fixed, Point, clamp_or};
use crate::scene::ground::Stance;
use crate::scene::ids::{MoverId, SectorId};
use crate::scene::mover::MoverKey;
use crate::scene::sector::{Sector, Wall};
use crate::scene::world::Scene;

impl Scene {
    /// The mover of a sector, if that is a room that moves or a door of a WAD.
    pub fn mover_of(&self, SectorId(sector): SectorId) -> Option<MoverId> {
        if self.script.doors.contains(sector) {
            return Some(MoverId(MoverKey::Ceiling(sector)));
        }
        let keys = [MoverKey::Floor(sector), MoverKey::Ceiling(sector)];
        keys.into_iter().find(|key| self.script.movers.contains_key(key)).map(MoverId)
    }

    /// The sector that contains a point `[x, y]`. `None` outside the map, or inside anything solid.
    pub fn sector_at(&self, point: [f32; 2]) -> Option<SectorId> {
        let point = Vec2::from(point);
        if !point.is_finite() {
            return None;
        }
        self.map.sector_at(Point::nearest(point)).map(SectorId)
    }

    /// The walls of the map, except those of groups and slabs. A portal comes twice, once from each side.
    pub fn walls(&self) -> impl Iterator<Item = Wall> {
        let map = &self.map;
        let sides = (0..2 * map.fixed_lines() as u32).map(map::WallNumber);
        sides.filter_map(|wall| {
            let is_portal = map.lines[wall.line()].is_portal;
            Some(Wall {
                ends: map.ends(wall).map(|end| end.to_vec2().into()),
                front: SectorId(map.sector_of(wall)?),
                back: if is_portal { map.sector_of(wall.twin()).map(SectorId) } else { None },
            })
        })
    }

    /// A copy of a sector. Change it, and put it back with [`Scene::set_sector`]. For an unknown id, it is all zeros.
    pub fn sector(&self, id: SectorId) -> Sector {
        let Some(stored) = self.map.sectors.get(id.0) else {
            return Sector {
                floor: 0.0,
                ceiling: 0.0,
                light: 0,
                tint: [0; 3],
                fog: SectorFog::SCENE,
                floor_slope: [0.0; 2],
                ceiling_slope: [0.0; 2],
            };
        };
        Sector {
            floor: stored.floor.to_num(),
            ceiling: stored.ceiling.to_num(),
            light: stored.light,
            tint: stored.tint.hue,
            fog: stored.fog,
            floor_slope: self.map.gradient(stored.floor_plane()).as_vec2().into(),
            ceiling_slope: self.map.gradient(stored.ceiling_plane()).as_vec2().into(),
        }
    }

    /// The height of the floor at a point `[x, y]`, which allows for any slope. Where a solid slab covers the floor, it
    /// is the top of that slab. `None` where there is no sector.
    pub fn floor_height(&self, point: [f32; 2]) -> Option<f32> {
        let sector = self.sector_at(point)?.0;
        Some(Stance::POINT.foot_at(&self.map, sector, Point::nearest(Vec2::from(point))))
    }

    /// The part of [`Scene::set_sector`] that changes the map.
    pub(crate) fn store_sector(&mut self, id: SectorId, new: Sector) {
        const MAX_HEIGHT: f32 = 16_000.0;
        const MAX_GRADIENT: f32 = Slope::MAX_GRADIENT as f32;

        let old = self.sector(id);
        let Some(stored) = self.map.sectors.get_mut(id.0) else { return };
        let valid_height = |new: f32, old: Fixed| {
            if new.is_nan() { old } else { Fixed::from_num(new.clamp(-MAX_HEIGHT, MAX_HEIGHT)) }
        };
        stored.floor = valid_height(new.floor, stored.floor);
        stored.ceiling = valid_height(new.ceiling, stored.ceiling).max(stored.floor);
        stored.light = new.light;
        if new.tint != old.tint {
            stored.tint = Tint::of_hue(new.tint);
        }
        stored.fog = new.fog;
        self.has_had_colour |= stored.is_coloured();

        let is_tilted = new.floor_slope != old.floor_slope || new.ceiling_slope != old.ceiling_slope;
        if is_tilted && stored.polyobject.is_none() {
            let pivot = self.map.pivot_of(id.0);
            let valid_slope = |gradient: [f32; 2]| {
                let gradient =
                    Vec2::from(gradient).map(|part| clamp_or(part, -MAX_GRADIENT..=MAX_GRADIENT, 0.0));
                Slope { pivot, gradient: gradient.as_dvec2() }
            };
            self.map.set_slopes(id.0, [valid_slope(new.floor_slope), valid_slope(new.ceiling_slope)]);
        }
    }
}
