//! Moving a scene's floors, ceilings and walls from a program, and finding things by name.

use std::collections::HashMap;

use glam::Vec2;

use super::animation::Item;
use super::ground::Stance;
use super::{LightId, Prop, PropId, Scene, SlabId, SpriteId, TextureId, WallId};
use crate::map::{FlatTexture, Pose, Slope};
use crate::math::{Angle, Fixed, Point, clamp_or};

/// A handle to a sector in one [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SectorId(pub(crate) usize);

/// A handle to a polyobject in one [`Scene`]: a room or a pillar that slides or rotates, with all that is inside it.
#[doc(alias = "polyobject", alias = "moving sector")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct GroupId(pub(crate) usize);

/// A handle to a door, a lift, or a room or a pillar that swings or slides, in one [`Scene`].
#[doc(alias = "door", alias = "lift")]
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct MoverId(pub(crate) usize);

/// A room's heights and light.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sector {
    /// The height of its floor. If that slopes, this is at the middle of the sector's bounding box.
    pub floor: f32,
    /// The height of its ceiling. With the ceiling on the floor, it is a shut door.
    pub ceiling: f32,
    /// From 0 to 255, in steps of 16.
    pub light: u8,
    /// The red, green and blue of its light. Only their proportions count, in twelfths, and black counts as white.
    pub tint: [u8; 3],
    /// How much its floor rises for each unit to the east, and to the north.
    #[doc(alias = "ramp", alias = "gradient")]
    pub floor_slope: [f32; 2],
    /// The same for its ceiling.
    pub ceiling_slope: [f32; 2],
}

/// One side of a line of the map, as it is seen from the sector in front of it.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// Its left end and its right end, on the plan.
    pub ends: [[f32; 2]; 2],
    /// The sector that it faces.
    pub front: SectorId,
    /// The sector that can be seen through it, if it is a portal.
    pub back: Option<SectorId>,
}

#[derive(Clone, Debug, Default)]
pub struct Names {
    pub sectors: HashMap<String, SectorId>,
    pub polyobjects: HashMap<String, GroupId>,
    pub props: HashMap<String, PropId>,
    pub lights: HashMap<String, LightId>,
    pub sprites: HashMap<String, SpriteId>,
    pub movers: HashMap<String, MoverId>,
    pub slabs: HashMap<String, SlabId>,
    pub walls: HashMap<String, WallId>,
    pub textures: HashMap<String, TextureId>,
}

impl Scene {
    /// The room that has this `name` in the scene's text.
    pub fn sector_named(&self, name: &str) -> Option<SectorId> {
        self.names.sectors.get(name).copied()
    }

    /// The room or pillar that has this `name`, if it has a `pivot` or slides or rotates by itself.
    pub fn group_named(&self, name: &str) -> Option<GroupId> {
        self.names.polyobjects.get(name).copied()
    }

    /// The prop that has this `name`.
    pub fn prop_named(&self, name: &str) -> Option<PropId> {
        self.names.props.get(name).copied()
    }

    /// The light that has this `name`.
    pub fn light_named(&self, name: &str) -> Option<LightId> {
        self.names.lights.get(name).copied()
    }

    /// The sprite that has this `name`.
    pub fn sprite_named(&self, name: &str) -> Option<SpriteId> {
        self.names.sprites.get(name).copied()
    }

    /// The room or pillar that has this `name`, if it has a `door`, `lift`, `swing` or `slide`.
    pub fn mover_named(&self, name: &str) -> Option<MoverId> {
        self.names.movers.get(name).copied()
    }

    /// The mover of a sector, if that is a room that moves or a door of a WAD.
    pub fn mover_of(&self, SectorId(sector): SectorId) -> Option<MoverId> {
        let moves = self.script.movers.contains_key(&sector) || self.script.doors.contains_key(&sector);
        moves.then_some(MoverId(sector))
    }

    /// The sector that contains a point `[x, y]`. `None` outside the map, or inside anything solid.
    pub fn sector_at(&self, point: [f32; 2]) -> Option<SectorId> {
        let map = self.map.as_ref().filter(|_| Vec2::from(point).is_finite())?;
        map.sector_at(Point::nearest(Vec2::from(point))).map(SectorId)
    }

    /// The walls of the map, except those of groups and slabs. A portal comes twice, once from each side.
    pub fn walls(&self) -> impl Iterator<Item = Wall> {
        let lines = self.map.iter().flat_map(|map| map.lines.iter().enumerate().take(map.fixed_lines()));
        lines.flat_map(|(_, line)| {
            let sector = |side: usize| line.sides[side].as_ref().map(|side| SectorId(side.sector));
            [0, 1].into_iter().filter_map(move |side| {
                let ends = [side, 1 - side].map(|end| line.ends[end].to_vec2().into());
                Some(Wall { ends, front: sector(side)?, back: sector(1 - side).filter(|_| line.is_portal) })
            })
        })
    }

    /// A copy of a sector. Change it, and put it back with [`Scene::set_sector`]. For an unknown id, it is all zeros.
    pub fn sector(&self, id: SectorId) -> Sector {
        let map = self.map_or_empty();
        let Some(own) = map.sectors.get(id.0) else {
            return Sector {
                floor: 0.0,
                ceiling: 0.0,
                light: 0,
                tint: [0; 3],
                floor_slope: [0.0; 2],
                ceiling_slope: [0.0; 2],
            };
        };
        let [floor_slope, ceiling_slope] =
            [own.floor_plane(), own.ceiling_plane()].map(|plane| map.gradient(plane).as_vec2().into());
        Sector {
            floor: own.floor.to_num(),
            ceiling: own.ceiling.to_num(),
            light: own.light,
            tint: own.tint,
            floor_slope,
            ceiling_slope,
        }
    }

    /// Moves and tilts a sector's floor and ceiling, and sets its light.
    ///
    /// Heights are kept within ±16,000, the ceiling above the floor, and slopes within ±100. Where a slope takes the
    /// floor through the ceiling, the room is shut. A room that moves on the plan stays level.
    pub fn set_sector(&mut self, id: SectorId, new: Sector) {
        let (old, map) = (self.sector(id), self.map_or_empty_mut());
        let Some(sector) = map.sectors.get_mut(id.0) else { return };
        let height =
            |new: f32, old| if new.is_nan() { old } else { Fixed::from_num(new.clamp(-16_000.0, 16_000.0)) };
        sector.floor = height(new.floor, sector.floor);
        sector.ceiling = height(new.ceiling, sector.ceiling).max(sector.floor);
        (sector.light, sector.tint) = (new.light, new.tint);
        let slopes = [new.floor_slope, new.ceiling_slope];
        if slopes != [old.floor_slope, old.ceiling_slope]
            && !matches!(sector.floor_flat, FlatTexture::Carried(..))
        {
            let (pivot, limit) = (map.pivot_of(id.0), Slope::MAX_GRADIENT as f32);
            let gradient = |slope: [f32; 2]| {
                Vec2::from(slope.map(|part| clamp_or(part, -limit..=limit, 0.0))).as_dvec2()
            };
            map.set_slopes(id.0, slopes.map(|slope| Slope { pivot, gradient: gradient(slope) }));
        }
        self.seat_passengers();
    }

    /// The height of the floor at a point `[x, y]`, which allows for any slope. Where a solid slab covers the floor, it
    /// is the top of that slab. `None` where there is no sector.
    pub fn floor_height(&self, point: [f32; 2]) -> Option<f32> {
        let sector = self.sector_at(point)?.0;
        Some(Stance::POINT.foot_at(self.map_or_empty(), sector, Point::nearest(Vec2::from(point))))
    }

    /// Rotates a group (a polyobject) about its pivot and then shifts it, both relative to its rest position in the
    /// scene's text.
    ///
    /// The cost depends only on the group's own vertices and the objects that it carries. Numbers that are not finite
    /// count as 0.
    ///
    /// ```
    /// # let mut blueprint = finesine::load::Blueprint::new();
    /// # blueprint.room(&[[0.0, 0.0], [256.0, 0.0], [256.0, 256.0], [0.0, 256.0]]);
    /// let leaf = [[64.0, 64.0], [128.0, 64.0], [128.0, 72.0], [64.0, 72.0]];
    /// blueprint.pillar(&leaf).set("name", "gate").set("pivot", leaf[0]);
    /// let mut scene = blueprint.build()?;
    ///
    /// assert!(scene.sector_at([120.0, 68.0]).is_none());
    /// scene.move_group(scene.group_named("gate").unwrap(), 90.0, [0.0, 0.0]);
    /// assert!(scene.sector_at([120.0, 68.0]).is_some());
    /// # Ok::<(), finesine::load::Error>(())
    /// ```
    #[doc(alias = "polyobject")]
    pub fn move_group(&mut self, id: GroupId, degrees: f32, shift: [f32; 2]) {
        let limited = |part: f32| if part.is_finite() { part.clamp(-65_536.0, 65_536.0) } else { 0.0 };
        let shift = Vec2::from(shift).map(limited).as_dvec2();
        if let Some(map) = self.map.as_mut().filter(|map| id.0 < map.polyobjects.len()) {
            map.set_pose(id.0, Pose { turn: Angle::from_degrees(degrees), shift });
            self.seat_passengers();
        }
    }

    /// Updates the position of each prop and light that follows a path, or that a moving floor or polyobject carries.
    pub(crate) fn seat_passengers(&mut self) {
        /// A prop faces from the point this far behind it on its path to the point this far ahead, which smooths its
        /// turns.
        const LOOK_AHEAD: f64 = 24.0;
        for (index, support) in self.script.riders.clone() {
            let prop = self.props[index].prop;
            let (position, yaw) = support.carry(self.map_or_empty(), prop.position, prop.yaw);
            if (position, yaw) != (prop.position, prop.yaw) {
                self.set_prop(self.prop_id(index), Prop { position, yaw, ..prop });
            }
        }
        let seconds = self.script.seconds();
        let mut passengers = std::mem::take(&mut self.script.passengers);
        // Stop animating anything that the program has moved or removed.
        passengers.retain(|passenger| {
            passenger.seat.is_none_or(|seat| match passenger.item {
                Item::Prop(id) => {
                    self.placed(id).is_some_and(|own| seat == (own.prop.position, own.prop.yaw))
                }
                Item::Light(id) => {
                    self.light_slots.index(id.0).is_some_and(|at| seat.0 == self.lights[at].position)
                }
            })
        });
        for passenger in &mut passengers {
            let travelled = seconds * f64::from(passenger.speed);
            let mut place = passenger.along(travelled);
            let mut yaw = passenger.yaw + (seconds * f64::from(passenger.spin) % 360.0) as f32;
            if passenger.steers {
                let heading =
                    passenger.along(travelled + LOOK_AHEAD) - passenger.along(travelled - LOOK_AHEAD);
                yaw += heading.y.atan2(heading.x).to_degrees();
            }
            if let Some(map) = &self.map {
                let floor_of = |sector: usize, place: glam::Vec3| {
                    map.floor_height(sector, Point::nearest(place.truncate()))
                };
                if let Some((sector, rest_height)) = passenger.floor {
                    place.z += floor_of(sector, place) - rest_height;
                }
                if let Some(polyobject) = passenger.polyobject.map(|index| &map.polyobjects[index]) {
                    place = polyobject.place_of(place.truncate().as_dvec2()).as_vec2().extend(place.z);
                    yaw += polyobject.pose.turn.to_degrees();
                }
                if let Some(hover) = passenger.hover {
                    let below = map.floor_at(Point::nearest(place.truncate()));
                    place.z = below.map_or(place.z, |sector| {
                        hover.foot_at(map, sector, Point::nearest(place.truncate()))
                    });
                }
            }
            if let (Item::Prop(id), true) = (passenger.item, passenger.frames_per_second > 0.0) {
                let elapsed = seconds * f64::from(passenger.frames_per_second);
                self.set_prop(id, self.prop(id).animated(passenger.frames.clone(), elapsed));
            }
            if passenger.seat.replace((place.into(), yaw)) == passenger.seat {
                continue;
            }
            match passenger.item {
                Item::Prop(id) => self.set_prop(id, Prop { position: place.into(), yaw, ..self.prop(id) }),
                Item::Light(id) => self.light_mut(id).position = place.into(),
            }
        }
        self.script.passengers = passengers;
    }
}
