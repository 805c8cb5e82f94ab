//! How far the ray of one screen column has come on its way through the map.

use super::rays::{ProjectedWall, Rays};
use super::stack::{SectorPair, SectorStack};
use crate::map::{Map, Zone};

/// The place that one column's ray has reached.
pub struct RayCursor<'a> {
    /// The screen column.
    pub x: usize,
    map: &'a Map,
    rays: &'a Rays,
    /// The zone that the eye is in, if fake heights apply.
    zone: Option<Zone>,
    /// The region that the ray is in, which gives the walls that it can hit next.
    region: usize,
    /// The sectors that the ray is in.
    sectors: SectorStack,
    /// The wall that the ray crossed last.
    entry: Option<ProjectedWall>,
    /// A wall with a greater 1 / depth than this is invisible.
    near_limit: f32,
}

impl<'a> RayCursor<'a> {
    pub fn new(map: &'a Map, rays: &'a Rays, zone: Option<Zone>, x: usize, near_limit: f32) -> Self {
        let sectors = rays.sectors_at(map, x);
        Self { x, map, rays, zone, region: rays.region, sectors, entry: rays.entry, near_limit }
    }

    /// The walls of the ray's region that it hits, beyond the wall that it entered by. They come in no order.
    pub fn walls_ahead(&self) -> impl Iterator<Item = ProjectedWall> {
        let facing_the_eye =
            self.map.walls_in(self.region).filter_map(|id| ProjectedWall::new(self.map, self.rays, id));
        let is_beyond_entry =
            |wall: &ProjectedWall| self.entry.is_none_or(|entry| entry.is_nearer_at(self.x, wall));
        facing_the_eye.filter(move |wall| wall.is_hit_at(self.x) && is_beyond_entry(wall))
    }

    /// Moves the ray past a wall. Returns the sectors on the wall's two sides, or `None` if the wall is invisible.
    pub fn pass_through(&mut self, wall: ProjectedWall) -> Option<SectorPair> {
        self.region = self.map.region_behind(wall.id, self.region);
        self.entry = Some(wall);
        let sectors = self.sectors.pass_through(self.map, wall.id)?;
        if wall.is_nearer_than_limit(self.x, self.near_limit) {
            return None;
        }
        Some(sectors.seen_from(self.zone))
    }
}
