//! Finding what casts shadows: a walk through the portals, from a light instead of the eye.
//!
//! It starts in the light's region, and goes on through each portal that faces the light, is within its range and is not
//! shut. Every wall, step and lintel that it meets gives a shadow volume. So does each face of a slab. Nothing is baked,
//! so the light, the doors and the walls can all move. The price is one walk for each light in every frame.
//!
//! Unlike the eye's walk, it keeps no windows. The volume of a hidden wall is within that of another, and does no harm.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3};

use super::stack::SectorPair;
use crate::light::{PointLight, ShadowVolume};
use crate::map::{FlatTexture, Link, Map, MapSector, MapSlab, Plane, Slope, WallNumber, box_around};
use crate::math::{Fixed, Point, nearest_on};

/// The shadow volumes of some lights, one light after another.
#[derive(Default)]
pub struct ShadowFinder {
    pub volumes: Vec<ShadowVolume>,
    /// The regions that the current walk has reached.
    regions: Vec<usize>,
    /// The moving walls that the current walk has met. One such wall can be in several regions.
    moving_walls: Vec<WallNumber>,
}

impl ShadowFinder {
    /// Adds the volumes of a light, and returns where they are in the list. If the light shines out of a linked portal,
    /// `exit` is that link.
    pub fn add(&mut self, map: &Map, light: &PointLight, exit: Option<&Link>) -> Range<usize> {
        let first_volume = self.volumes.len();
        self.regions.clear();
        self.moving_walls.clear();

        // Like the eye, the light must not be exactly on a line, or the regions beside that would not be reached.
        let place = Point::nearest(light.position.truncate());
        let on_lattice = map.off_the_lines(place.on_lattice());
        let position = (on_lattice.as_dvec2() / Point::LATTICE as f64).extend(light.position.z.into());
        let caster = Caster { map, position, range: light.range().into() };

        if let Some(exit) = exit {
            self.start_at_link(&caster, exit);
        } else if map.sector_at(place).is_some() {
            self.regions.push(map.regions.of_point(on_lattice));
        } else if !map.sectors.is_empty() {
            // A light outside the map lights nothing.
            self.volumes.push(ShadowVolume::EVERYWHERE);
        }
        self.walk(&caster);

        let reach = place.square(Fixed::saturating_from_num(light.radius));
        for index in map.slabs_within(reach) {
            let slab = &map.slabs[index];
            if slab.opacity.is_opaque() {
                caster.add_slab(slab, &mut self.volumes);
            }
        }
        first_volume..self.volumes.len()
    }

    /// Starts a walk in front of a link. All that is to the left or the right of the link is in shadow.
    fn start_at_link(&mut self, caster: &Caster, exit: &Link) {
        let [left, right] = exit.ends().map(|end| caster.level_with_light(end));
        self.volumes.push(ShadowVolume::EVERYWHERE.within(left, Vec3::Z, -right));
        self.volumes.push(ShadowVolume::EVERYWHERE.within(right, Vec3::Z, -left));
        for &wall in &exit.walls {
            self.regions.push(caster.map.regions.of_wall(wall));
        }
    }

    /// A breadth-first search through the regions, which adds the volumes of every wall that the light reaches.
    fn walk(&mut self, caster: &Caster) {
        let map = caster.map;
        let mut next = 0;
        while let Some(&region) = self.regions.get(next) {
            for wall in map.walls_in(region) {
                if !caster.reaches(wall) {
                    continue;
                }
                if map.is_moving(wall.line()) {
                    if self.moving_walls.contains(&wall) {
                        continue;
                    }
                    self.moving_walls.push(wall);
                }

                let is_open = caster.add_wall(wall, &mut self.volumes);
                let behind = map.region_behind(wall, region);
                if is_open && !self.regions.contains(&behind) {
                    self.regions.push(behind);
                }
            }
            next += 1;
        }
    }
}

/// One light in a map, which makes the shadow volumes of walls and slabs.
struct Caster<'a> {
    map: &'a Map,
    /// The position of the light.
    position: DVec3,
    /// The distance that the light reaches.
    range: f64,
}

impl Caster<'_> {
    /// The side of an edge that a step hides.
    const BELOW: Vec3 = Vec3::NEG_Z;
    /// The side of an edge that a lintel hides.
    const ABOVE: Vec3 = Vec3::Z;

    /// A point of the plan at a height, measured from the light.
    fn relative(&self, point: DVec2, height: f64) -> Vec3 {
        (point.extend(height) - self.position).as_vec3()
    }

    /// A point of the plan at the light's height, measured from the light.
    fn level_with_light(&self, point: DVec2) -> Vec3 {
        self.relative(point, self.position.z)
    }

    /// A point of the plan on a floor or a ceiling, measured from the light.
    fn on_plane(&self, plane: Plane, point: DVec2) -> Vec3 {
        self.relative(point, self.map.height_at(plane, point))
    }

    fn ends(&self, wall: WallNumber) -> [DVec2; 2] {
        self.map.ends(wall).map(Point::to_dvec2)
    }

    /// Whether a wall faces the light, and is within its range.
    fn reaches(&self, wall: WallNumber) -> bool {
        let [left, right] = self.ends(wall);
        let place = self.position.truncate();
        let faces_the_light = (right - place).perp_dot(left - place) > 0.0;
        faces_the_light && nearest_on([left, right], place).distance(place) < self.range
    }

    /// The space behind a wall, at all heights.
    fn behind(&self, wall: WallNumber) -> ShadowVolume {
        let [left, right] = self.ends(wall).map(|end| self.level_with_light(end));
        ShadowVolume::behind_wall(left, right)
    }

    /// The part of a `volume` that is on one `side` of the edge in which a plane meets a wall: above it, or below.
    fn beyond_edge(&self, volume: ShadowVolume, wall: WallNumber, plane: Plane, side: Vec3) -> ShadowVolume {
        let [left, right] = self.ends(wall).map(|end| self.on_plane(plane, end));
        volume.within(left, right, side)
    }

    /// The sectors in front of a wall and behind it. Near polyobjects, they are the sectors beside its middle.
    fn sectors_beside(&self, wall: WallNumber) -> Option<(MapSector, Option<MapSector>)> {
        /// How far from the wall the sectors are looked up.
        const OFFSET: f64 = 1.0 / 16.0;

        let map = self.map;
        let fixed_pair = SectorPair::of_fixed(map, wall);
        let bounds = box_around(map.regions.ends(wall).into_iter());
        if map.polyobjects_within(bounds).next().is_none() {
            return fixed_pair.map(|pair| pair.sectors(map));
        }

        let [front, back] = map.sectors_found_beside(self.ends(wall), OFFSET);

        // A moving pillar that stands in a fixed portal may cover only some of it.
        let is_covered = front.is_none() || back.is_none();
        match fixed_pair {
            Some(pair) if is_covered && !map.is_moving(wall.line()) => Some(pair.sectors(map)),
            _ => Some((front?, back)),
        }
    }

    /// Adds the volumes of a wall, and returns whether any light can pass it.
    fn add_wall(&self, wall: WallNumber, volumes: &mut Vec<ShadowVolume>) -> bool {
        let Some((front, back)) = self.sectors_beside(wall) else { return false };
        let behind = self.behind(wall);

        let is_open =
            |sector: &MapSector| self.map.is_above(sector.ceiling_plane(), sector.floor_plane(), wall.line());
        let Some(back) = back.filter(is_open) else {
            volumes.push(behind);
            return false;
        };

        let floors = [front.floor_plane(), back.floor_plane()];
        self.add_step(wall, behind, floors, Self::BELOW, volumes);

        let is_under_sky = front.ceiling_flat == FlatTexture::Sky && back.ceiling_flat == FlatTexture::Sky;
        if !is_under_sky {
            let ceilings = [front.ceiling_plane(), back.ceiling_plane()];
            self.add_step(wall, behind, ceilings, Self::ABOVE, volumes);
        }
        true
    }

    /// Adds the volume of the step between a portal's two floors, or its two ceilings. It is on one `side` of the opening.
    fn add_step(
        &self,
        wall: WallNumber,
        behind: ShadowVolume,
        [front, back]: [Plane; 2],
        side: Vec3,
        volumes: &mut Vec<ShadowVolume>,
    ) {
        if front == back {
            return;
        }

        // The higher floor and the lower ceiling are the edges of the opening.
        let juts_past = |plane: Plane, neighbour: Plane| {
            if side == Self::ABOVE {
                self.map.is_above(neighbour, plane, wall.line())
            } else {
                self.map.is_above(plane, neighbour, wall.line())
            }
        };
        let front_juts = juts_past(front, back);
        let back_juts = juts_past(back, front);

        // If neither plane juts, a slope begins here, and its crest is the edge.
        if front_juts || !back_juts {
            volumes.push(self.beyond_edge(behind, wall, front, side));
        }
        if back_juts {
            volumes.push(self.beyond_edge(behind, wall, back, side));
        }
    }

    /// Adds the volumes of those faces of a slab that are turned towards the light.
    fn add_slab(&self, slab: &MapSlab, volumes: &mut Vec<ShadowVolume>) {
        let sector = slab.sectors.get(self.map);
        let top = sector.ceiling_plane();
        let bottom = sector.floor_plane();

        for line in slab.lines.clone() {
            let wall = WallNumber::new(line, 0);
            if self.reaches(wall) {
                let below_top = self.beyond_edge(self.behind(wall), wall, top, Self::BELOW);
                volumes.push(self.beyond_edge(below_top, wall, bottom, Self::ABOVE));
            }
        }

        let place = self.position.truncate();
        let is_light_above = self.on_plane(top, place).z < 0.0;
        if is_light_above {
            self.add_triangles(slab, top, volumes);
        }
        let is_light_below = self.on_plane(bottom, place).z > 0.0;
        if is_light_below {
            self.add_triangles(slab, bottom, volumes);
        }
    }

    /// Adds a volume for each triangle of a slab's top or underside.
    fn add_triangles(&self, slab: &MapSlab, plane: Plane, volumes: &mut Vec<ShadowVolume>) {
        let normal = Slope::normal(self.map.gradient(plane));
        for corners in &slab.triangles {
            let corners = corners.map(|corner| self.on_plane(plane, corner));
            volumes.push(ShadowVolume::behind_polygon(&corners, normal));
        }
    }
}
