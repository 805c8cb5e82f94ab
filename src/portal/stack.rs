//! Which sectors are on the two sides of a wall, in a map with polyobjects.
//!
//! A fixed wall stores its sectors. A moving wall cannot, because it goes from room to room, and a fixed wall under a
//! moving room must not be drawn. So each ray tracks the fixed sector that it is in, and the moving sectors over that.

use glam::I64Vec2;

use crate::map::{AROUND, LayeredSector, Map, Sector, WallId, Zone};

/// The sector in front of a wall, and the one behind it if the wall is a portal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct SectorPair {
    pub front: LayeredSector,
    pub back: Option<LayeredSector>,
    /// If their fake heights apply, the zone that the eye is in.
    pub zone: Option<Zone>,
}

impl SectorPair {
    /// `None` for the back of a one-sided line. That is invisible, so a camera outside the map can see in.
    #[inline(always)]
    pub fn of_fixed(map: &Map, wall: WallId) -> Option<Self> {
        let back = map.side(wall.twin()).filter(|_| map.lines[wall.line()].is_portal);
        Some(Self {
            front: LayeredSector::fixed(map.side(wall)?.sector),
            back: back.map(|side| LayeredSector::fixed(side.sector)),
            zone: None,
        })
    }

    /// The two sectors as they are drawn, with what a moving one borrows, and with their fake heights.
    #[inline(never)]
    pub fn sectors(self, map: &Map) -> (Sector, Option<Sector>) {
        let get = |own: LayeredSector| {
            self.zone.map_or_else(|| own.get(map), |zone| map.as_drawn(own.sector as usize, zone))
        };
        (get(self.front), self.back.map(get))
    }

    /// [`Self::sectors`], without copying them if they are drawn as the map has them. Otherwise they go into `copies`.
    #[inline(always)]
    pub fn borrow<'a>(
        self,
        map: &'a Map,
        copies: &'a mut Option<(Sector, Option<Sector>)>,
    ) -> (&'a Sector, Option<&'a Sector>) {
        let is_fixed = |own: LayeredSector| own.sector == own.under;
        if self.zone.is_none() && is_fixed(self.front) && self.back.is_none_or(is_fixed) {
            return (
                &map.sectors[self.front.sector as usize],
                self.back.map(|back| &map.sectors[back.sector as usize]),
            );
        }
        let (front, back) = copies.insert(self.sectors(map));
        (front, back.as_ref())
    }

    #[inline(always)]
    pub fn seen_from(self, zone: Option<Zone>) -> Self {
        Self { zone, ..self }
    }
}

/// The sectors that contain one point of a ray.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SectorStack {
    /// `None` outside the fixed map.
    fixed: Option<u32>,
    /// Pairs of a polyobject and its sector, topmost first. Any below the top three are dropped.
    moving: [Option<(u16, u16)>; 3],
}

impl SectorStack {
    /// The stack at a lattice point, which must not be on a line.
    pub fn at(map: &Map, point: I64Vec2) -> Self {
        let fixed = map.fixed_sector_at(point).map(|sector| sector as u32);
        Self { fixed, ..Self::default() }.with_moving(map, point)
    }

    pub fn in_fixed(sector: usize) -> Self {
        Self { fixed: Some(sector as u32), ..Self::default() }
    }

    /// Adds the moving sectors that contain a lattice point.
    pub fn with_moving(mut self, map: &Map, point: I64Vec2) -> Self {
        map.polyobjects_over(point).for_each(|(polyobject, sector)| self.enter(map, polyobject, sector));
        self
    }

    fn top_sector(&self) -> Option<LayeredSector> {
        let sector = self.moving[0].map(|(_, sector)| sector.into()).or(self.fixed)?;
        Some(LayeredSector { sector, under: self.fixed.unwrap_or(sector) })
    }

    /// Enters one of a polyobject's sectors, or leaves the polyobject if `sector` is `None`.
    fn enter(&mut self, map: &Map, polyobject: usize, sector: Option<usize>) {
        let [a, b, c] = self.moving.map(|layer| layer.filter(|layer| usize::from(layer.0) != polyobject));
        let mut all = [a, b, c, sector.map(|sector| (polyobject as u16, sector as u16))];
        all.sort_unstable_by_key(|layer| {
            layer.map_or((i64::MAX, 0), |(polyobject, _)| map.precedence(polyobject.into()))
        });
        self.moving = [all[0], all[1], all[2]];
    }

    /// Updates the stack for a ray that crosses `wall`. Returns the sectors on its two sides, or `None` if it is invisible.
    pub fn pass_through(&mut self, map: &Map, wall: WallId) -> Option<SectorPair> {
        let behind = map.side(wall.twin()).map(|side| side.sector);
        if !map.is_moving(wall.line()) {
            let (front, fixed_pair) = (self.top_sector(), SectorPair::of_fixed(map, wall));
            self.fixed = behind.map(|sector| sector as u32);
            let Some((_, top)) = self.moving[0] else { return fixed_pair };
            if map.link_of(wall).is_some() {
                // A moving sector makes no hole in a link. The link cuts it off.
                return Some(SectorPair { front: front?, back: None, zone: None });
            }
            // Over a platform with no ceiling of its own, the steps of the fixed ceiling still show.
            fixed_pair?.back.filter(|_| map.sectors[usize::from(top)].borrows_ceiling)?;
            return Some(SectorPair { front: front?, back: self.top_sector(), zone: None });
        }
        let polyobject = map.polyobjects.partition_point(|polyobject| polyobject.lines.end <= wall.line());
        let before = *self;
        self.enter(map, polyobject, behind.filter(|&sector| sector != AROUND));
        let is_on_top = [before, *self]
            .iter()
            .any(|stack| stack.moving[0].is_some_and(|top| usize::from(top.0) == polyobject));
        // A moving pillar's wall always shows. A moving room's edge shows only if that room is the topmost.
        map.side(wall).filter(|_| is_on_top || behind.is_none())?;
        Some(SectorPair { front: before.top_sector()?, back: behind.and(self.top_sector()), zone: None })
    }
}
