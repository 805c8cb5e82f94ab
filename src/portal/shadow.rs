//! Finding what casts shadows: a walk through the portals, from a light instead of the eye.
//!
//! It starts in the light's region, and goes on through each portal that faces the light, is within its range and is not
//! shut. Every wall, step and lintel that it meets gives a shadow volume. So does each face of a slab. Nothing is baked,
//! so the light, the doors and the walls can all move.
//!
//! Unlike the eye's walk, it keeps no windows. The volume of a hidden wall is within that of another, and does no harm.

use std::ops::Range;

use glam::{DVec2, DVec3, Vec3};

use super::SectorPair;
use crate::light::{PointLight, ShadowVolume};
use crate::map::{FlatTexture, Link, Map, Plane, Sector, Slab, Slope, WallId, box_around};
use crate::math::{Fixed, Point, nearest_on};

/// The shadow volumes of some lights, one light after another.
#[derive(Default)]
pub struct ShadowFinder {
    pub volumes: Vec<ShadowVolume>,
    /// The regions that one walk has reached, and the moving walls that it has met.
    regions: Vec<usize>,
    moving: Vec<WallId>,
}

impl ShadowFinder {
    /// Adds the volumes of a light, and returns where they are in the list. If the light shines out of a linked portal, `exit` is that portal.
    pub fn add(&mut self, map: &Map, light: &PointLight, exit: Option<&Link>) -> Range<usize> {
        let (first, place) = (self.volumes.len(), Point::nearest(light.position.truncate()));
        // Like the eye, the light must not be exactly on a line, or the regions beside that would not be reached.
        let on_lattice = map.off_the_lines(place.on_lattice());
        let position = (on_lattice.as_dvec2() / Point::LATTICE as f64).extend(light.position.z.into());
        let caster = Caster { map, position, range: light.range().into() };
        self.regions.clear();
        self.moving.clear();
        if let Some(exit) = exit {
            let [left, right] = exit.ends().map(|end| caster.relative(end, 0.0).with_z(0.0));
            self.volumes.extend(
                [(left, right), (right, left)]
                    .map(|(end, other)| ShadowVolume::EVERYWHERE.within(end, Vec3::Z, -other)),
            );
            self.regions.extend(exit.walls.iter().map(|&wall| map.regions.of_wall(wall)));
        } else if map.sector_at(place).is_some() {
            self.regions.push(map.regions.of_point(on_lattice));
        } else if !map.sectors.is_empty() {
            self.volumes.push(ShadowVolume::EVERYWHERE);
        }
        let mut next = 0;
        while let Some(&region) = self.regions.get(next) {
            for wall in map.walls_in(region).filter(|&wall| caster.is_reached(wall)) {
                if map.is_moving(wall.line()) && self.moving.contains(&wall) {
                    continue;
                }
                self.moving.extend(map.is_moving(wall.line()).then_some(wall));
                let (is_open, behind) =
                    (caster.add_wall(wall, &mut self.volumes), map.region_behind(wall, region));
                self.regions.extend((is_open && !self.regions.contains(&behind)).then_some(behind));
            }
            next += 1;
        }
        let near = map
            .slabs_within(place.square(Fixed::saturating_from_num(light.radius)))
            .map(|index| &map.slabs[index]);
        near.filter(|slab| slab.opacity.is_opaque())
            .for_each(|slab| caster.add_slab(slab, &mut self.volumes));
        first..self.volumes.len()
    }
}

struct Caster<'a> {
    map: &'a Map,
    /// Those of the light.
    position: DVec3,
    range: f64,
}

impl Caster<'_> {
    /// A point of the plan at a height, measured from the light.
    fn relative(&self, point: DVec2, height: f64) -> Vec3 {
        (point.extend(height) - self.position).as_vec3()
    }

    fn on_plane(&self, plane: Plane, point: DVec2) -> Vec3 {
        self.relative(point, self.map.height_at(plane, point))
    }

    fn ends(&self, wall: WallId) -> [DVec2; 2] {
        self.map.ends(wall).map(Point::to_dvec2)
    }

    /// Whether a wall faces the light, and is within its range.
    fn is_reached(&self, wall: WallId) -> bool {
        let (ends @ [left, right], place) = (self.ends(wall), self.position.truncate());
        (right - place).perp_dot(left - place) > 0.0 && nearest_on(ends, place).distance(place) < self.range
    }

    /// The space behind a wall, at all heights.
    fn behind(&self, wall: WallId) -> ShadowVolume {
        let [left, right] = self.ends(wall).map(|end| self.relative(end, 0.0).with_z(0.0));
        let volume = ShadowVolume::behind(left, (right - left).cross(Vec3::Z));
        volume.within(left, Vec3::Z, right).within(right, Vec3::Z, left)
    }

    /// The part of a `volume` that is on one `side` of the edge in which a plane meets a wall: above it, or below.
    fn beyond_edge(&self, volume: ShadowVolume, wall: WallId, plane: Plane, side: Vec3) -> ShadowVolume {
        let [left, right] = self.ends(wall).map(|end| self.on_plane(plane, end));
        volume.within(left, right, side)
    }

    /// The sectors in front of a wall and behind it. Near moving rooms, they are those at its middle.
    fn sectors_beside(&self, wall: WallId) -> Option<(Sector, Option<Sector>)> {
        let (map, [left, right]) = (self.map, self.ends(wall));
        if map.polyobjects_within(box_around(map.regions.ends(wall).into_iter())).next().is_none() {
            return SectorPair::of_fixed(map, wall).map(|pair| pair.sectors(map));
        }
        let (middle, normal) = (left.midpoint(right), (left - right).perp().normalize_or_zero() / 16.0);
        let [front, back] =
            [normal, -normal].map(|aside| Some(map.sloped_room_at(Point::nearest(middle + aside))?.1));
        // A moving pillar that stands in a fixed portal may cover only some of it.
        match SectorPair::of_fixed(map, wall)
            .filter(|_| !map.is_moving(wall.line()) && (front.is_none() || back.is_none()))
        {
            Some(pair) => Some(pair.sectors(map)),
            None => Some((front?, back)),
        }
    }

    /// Adds the volumes of a wall, and returns whether any light can pass it.
    fn add_wall(&self, wall: WallId, volumes: &mut Vec<ShadowVolume>) -> bool {
        let Some((front, back)) = self.sectors_beside(wall) else { return false };
        let (behind, is_above) = (self.behind(wall), |a, b| self.map.is_above(a, b, wall.line()));
        let Some(back) = back.filter(|back| is_above(back.ceiling_plane(), back.floor_plane())) else {
            volumes.push(behind);
            return false;
        };
        for (planes @ [a, b], side) in [
            ([front, back].map(|own| own.floor_plane()), Vec3::NEG_Z),
            ([front, back].map(|own| own.ceiling_plane()), Vec3::Z),
        ] {
            let is_sky = side == Vec3::Z && [front.ceiling_flat, back.ceiling_flat] == [FlatTexture::Sky; 2];
            // The higher floor and the lower ceiling are the edges of the opening. Where a slope begins, there is a crest.
            let juts =
                |plane, other| if side == Vec3::Z { is_above(other, plane) } else { is_above(plane, other) };
            for (plane, other) in [planes.into(), (b, a)] {
                if a != b && !is_sky && (juts(plane, other) || plane == a && !juts(other, plane)) {
                    volumes.push(self.beyond_edge(behind, wall, plane, side));
                }
            }
        }
        true
    }

    fn add_slab(&self, slab: &Slab, volumes: &mut Vec<ShadowVolume>) {
        let (top, bottom) =
            (slab.sectors.get(self.map).ceiling_plane(), slab.sectors.get(self.map).floor_plane());
        for wall in slab.lines.clone().map(|line| WallId::new(line, 0)).filter(|&wall| self.is_reached(wall))
        {
            let below_top = self.beyond_edge(self.behind(wall), wall, top, Vec3::NEG_Z);
            volumes.push(self.beyond_edge(below_top, wall, bottom, Vec3::Z));
        }
        let place = self.position.truncate();
        for (plane, up) in [(top, 1.0), (bottom, -1.0)] {
            for corners in slab.triangles.iter().filter(|_| self.on_plane(plane, place).z * up < 0.0) {
                let [a, b, c] = corners.map(|corner| self.on_plane(plane, corner));
                let volume = ShadowVolume::behind(a, Slope::normal(self.map.gradient(plane)));
                volumes.push(volume.within(a, b, c).within(b, c, a).within(c, a, b));
            }
        }
    }
}
