//! Which sectors are on the two sides of a wall, in a map with polyobjects.
//!
//! A fixed wall stores its sectors. A moving wall cannot, because it goes from sector to sector, and a fixed wall under a
//! moving sector must not be drawn. So each ray tracks the fixed sector that it is in, and the moving sectors over that.

use glam::I64Vec2;

use crate::map::{LayeredSector, Map, MapSector, SURROUNDING_SECTOR, WallNumber, Zone};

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
    pub fn of_fixed(map: &Map, wall: WallNumber) -> Option<Self> {
        let front = LayeredSector::fixed(map.side(wall)?.sector);
        let back = match map.side(wall.twin()) {
            Some(side) if map.lines[wall.line()].is_portal => Some(LayeredSector::fixed(side.sector)),
            _ => None,
        };
        Some(Self { front, back, zone: None })
    }

    /// The two sectors as they are drawn, with what a moving one inherits, and with their fake heights.
    #[inline(never)]
    pub fn sectors(self, map: &Map) -> (MapSector, Option<MapSector>) {
        let as_drawn = |layered: LayeredSector| match self.zone {
            Some(zone) => map.as_drawn(layered.sector as usize, zone),
            None => layered.get(map),
        };
        (as_drawn(self.front), self.back.map(as_drawn))
    }

    /// [`Self::sectors`], without copying them if they are drawn as the map has them. Otherwise they go into `copies`.
    #[inline(always)]
    pub fn borrow<'a>(
        self,
        map: &'a Map,
        copies: &'a mut Option<(MapSector, Option<MapSector>)>,
    ) -> (&'a MapSector, Option<&'a MapSector>) {
        let is_fixed = |layered: LayeredSector| layered.sector == layered.under;
        if self.zone.is_none() && is_fixed(self.front) && self.back.is_none_or(is_fixed) {
            let front = &map.sectors[self.front.sector as usize];
            let back = self.back.map(|back| &map.sectors[back.sector as usize]);
            return (front, back);
        }
        let (front, back) = copies.insert(self.sectors(map));
        (front, back.as_ref())
    }

    /// The same sectors, for an eye in this zone.
    #[inline(always)]
    pub fn seen_from(self, zone: Option<Zone>) -> Self {
        Self { zone, ..self }
    }
}

/// A sector of a polyobject.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct StackLayer {
    polyobject: u16,
    sector: u16,
}

/// The sectors that contain one point of a ray.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct SectorStack {
    /// The fixed sector, or `None` outside the fixed map.
    fixed: Option<u32>,
    /// The moving sectors, topmost first. Any below the top three are dropped.
    moving: [Option<StackLayer>; 3],
}

impl SectorStack {
    /// The stack at a lattice point, which must not be on a line.
    pub fn at(map: &Map, point: I64Vec2) -> Self {
        let fixed = map.fixed_sector_at(point).map(|sector| sector as u32);
        Self { fixed, ..Self::default() }.with_moving(map, point)
    }

    /// The stack in a fixed sector that has nothing over it.
    pub fn in_fixed(sector: usize) -> Self {
        Self { fixed: Some(sector as u32), ..Self::default() }
    }

    /// Adds the moving sectors that contain a lattice point.
    pub fn with_moving(mut self, map: &Map, point: I64Vec2) -> Self {
        for (polyobject, sector) in map.polyobjects_over(point) {
            self.enter(map, polyobject, sector);
        }
        self
    }

    /// The number of the fixed sector, or `None` outside the fixed map.
    pub fn fixed_sector(&self) -> Option<usize> {
        self.fixed.map(|sector| sector as usize)
    }

    /// The sector that shows, with the fixed sector under it.
    fn top_sector(&self) -> Option<LayeredSector> {
        let sector = match self.moving[0] {
            Some(top) => u32::from(top.sector),
            None => self.fixed?,
        };
        Some(LayeredSector { sector, under: self.fixed.unwrap_or(sector) })
    }

    fn has_on_top(&self, polyobject: usize) -> bool {
        self.moving[0].is_some_and(|top| usize::from(top.polyobject) == polyobject)
    }

    /// Enters one of a polyobject's sectors, or leaves the polyobject if `sector` is `None`.
    fn enter(&mut self, map: &Map, polyobject: usize, sector: Option<usize>) {
        let mut entered =
            sector.map(|sector| StackLayer { polyobject: polyobject as u16, sector: sector as u16 });
        let mut layers = [None; 4];
        let mut count = 0;
        for layer in self.moving.into_iter().flatten() {
            let below = usize::from(layer.polyobject);
            if below == polyobject {
                continue;
            }
            if entered.is_some() && map.precedence(polyobject) < map.precedence(below) {
                layers[count] = entered.take();
                count += 1;
            }
            layers[count] = Some(layer);
            count += 1;
        }
        if count < self.moving.len() {
            layers[count] = entered;
        }
        self.moving = [layers[0], layers[1], layers[2]];
    }

    /// Updates the stack for a ray that crosses `wall`. Returns the sectors on its two sides, or `None` if it is invisible.
    pub fn pass_through(&mut self, map: &Map, wall: WallNumber) -> Option<SectorPair> {
        let behind = map.side(wall.twin()).map(|side| side.sector);
        if map.is_moving(wall.line()) {
            self.pass_moving_wall(map, wall, behind)
        } else {
            self.pass_fixed_wall(map, wall, behind)
        }
    }

    fn pass_fixed_wall(&mut self, map: &Map, wall: WallNumber, behind: Option<usize>) -> Option<SectorPair> {
        let front = self.top_sector();
        let fixed_pair = SectorPair::of_fixed(map, wall);
        self.fixed = behind.map(|sector| sector as u32);

        let Some(top) = self.moving[0] else { return fixed_pair };
        if map.link_of(wall).is_some() {
            // A moving sector makes no hole in a link. The link cuts it off.
            return Some(SectorPair { front: front?, back: None, zone: None });
        }

        // A moving sector hides the wall. But over a platform with no ceiling, the steps of the fixed ceiling still show.
        let is_portal = fixed_pair.is_some_and(|pair| pair.back.is_some());
        if is_portal && map.sectors[usize::from(top.sector)].inherits_ceiling {
            Some(SectorPair { front: front?, back: self.top_sector(), zone: None })
        } else {
            None
        }
    }

    fn pass_moving_wall(&mut self, map: &Map, wall: WallNumber, behind: Option<usize>) -> Option<SectorPair> {
        let polyobject = usize::from(map.polyobject_of_line[wall.line() - map.fixed_lines()]);
        let before = *self;
        self.enter(map, polyobject, behind.filter(|&sector| sector != SURROUNDING_SECTOR));

        // A moving pillar's wall always shows, and so does a masked wall that has no sector of its own on either side. A
        // moving sector's edge shows only if that sector is the topmost.
        let is_pillar = behind.is_none();
        let stands_alone = map.sectors_beside(wall) == [Some(SURROUNDING_SECTOR); 2];
        let is_on_top = before.has_on_top(polyobject) || self.has_on_top(polyobject);
        let is_visible = map.side(wall).is_some() && (is_pillar || stands_alone || is_on_top);
        if !is_visible {
            return None;
        }

        let front = before.top_sector()?;
        let back = if is_pillar { None } else { self.top_sector() };
        Some(SectorPair { front, back, zone: None })
    }
}
