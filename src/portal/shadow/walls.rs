//! Which parts of a wall cast a shadow.
//!
//! A ray that goes into a floor must pass under that floor's edge somewhere. So floors and ceilings need no volumes of
//! their own, and most steps need none either. A ray that comes down into a step is stopped where the floor next steps
//! down. Only a ray that comes up into a step must be stopped there. Both are the edges that the light sees as outlines.
//!
//! Under the sky, a solid wall ends at the height of its sector's ceiling, and a light that is higher shines over it.
//! The walk then goes on through the solid space behind, to the backs of the walls on its far side. A sector that has a
//! ceiling is solid from there up, without end.

use glam::DVec2;

use super::caster::{Caster, ShadowEdge, cut_by_lines, ends_on_lattice};
use super::occluder::{FaceTurned, Occluder};
use super::solid_segments::SolidSegments;
use crate::map::{FlatTexture, Map, MapSector, Plane, WallNumber, box_around};

/// Planes that are meant to meet at a wall can be this far apart there, from rounding.
const TOLERANCE: f64 = 1.0 / 64.0;

/// A part of a wall that has the same sectors beside it all along.
struct WallStretch {
    /// The stretch's left and right end.
    ends: [DVec2; 2],
    /// The sectors in front and behind. Each is `None` if that side is solid.
    sectors: [Option<MapSector>; 2],
    /// Whether the wall is an opening between the two sectors.
    is_portal: bool,
    /// The region behind the wall, if it is all solid, and the stretch is the whole of a fixed wall.
    solid_region: Option<usize>,
}

/// The parts of walls that one walk has found to cast shadows.
#[derive(Default)]
pub struct WallOccluders {
    pub found: Vec<Occluder>,
    pub solid_segments: SolidSegments,
}

impl WallOccluders {
    /// Adds the parts of a wall, unless it is hidden. Returns whether any light can pass it. `cuts` is working memory.
    pub fn add_wall(&mut self, caster: &Caster, wall: WallNumber, cuts: &mut Vec<f64>) -> bool {
        let map = caster.map;
        let Some(ends) = caster.facing_part(wall) else { return false };
        // A horizon line casts no shadow on the floor beyond it, and there are no walls there.
        if map.is_horizon(wall) || self.solid_segments.hide(caster, ends) {
            return false;
        }

        let bounds = box_around(map.regions.ends(wall).into_iter());
        if map.polyobjects_within(bounds).next().is_none() {
            return self.add_stretch(caster, &WallStretch::of_fixed(map, wall, ends));
        }

        // Near a polyobject, the sectors beside a wall can change wherever a line crosses it.
        let lines = map.lines_within(bounds).filter(|&line| line != wall.line());
        let mut is_open = false;
        for part in cut_by_lines(map, ends, lines, cuts) {
            if caster.is_in_front_of(part) {
                is_open |= self.add_stretch(caster, &WallStretch::near_polyobject(map, wall, part));
            }
        }
        is_open
    }

    /// Adds the parts of a stretch of wall. Returns whether any light can pass it.
    fn add_stretch(&mut self, caster: &Caster, stretch: &WallStretch) -> bool {
        let ends = stretch.ends;
        match &stretch.sectors {
            [None, None] => false,
            [Some(front), Some(back)] if stretch.is_portal && has_opening(caster.map, ends, front, back) => {
                let floors = [front, back].map(|sector| ShadowEdge::solid_below(sector.floor_plane()));
                self.add_outlines(caster, ends, floors);
                self.add_ceiling_edges(caster, ends, front, back);
                true
            }
            sectors if sectors.iter().flatten().all(|sector| is_over_sky(caster, sector)) => {
                let face = if sectors[0].is_some() { FaceTurned::ToLight } else { FaceTurned::Away };
                for sector in sectors.iter().flatten() {
                    self.add_edge(ends, ShadowEdge::solid_below(sector.ceiling_plane()), face);
                }
                true
            }
            _ => {
                self.solid_segments.add(caster, ends);
                self.found.push(Occluder {
                    ends,
                    edge: None,
                    face: FaceTurned::ToLight,
                    solid_region: stretch.solid_region,
                });
                false
            }
        }
    }

    fn add_ceiling_edges(&mut self, caster: &Caster, ends: [DVec2; 2], front: &MapSector, back: &MapSector) {
        let [front_edge, back_edge] =
            [front, back].map(|sector| ShadowEdge::solid_above(sector.ceiling_plane()));
        if !has_sky(front) && !has_sky(back) {
            self.add_outlines(caster, ends, [front_edge, back_edge]);
        } else if has_sky(front) != has_sky(back) {
            // No later edge stops a ray that gets out under the sky. So the lower edge is needed, wherever the light is.
            let front_juts = juts_past(caster.map, ends, front_edge, back_edge);
            let back_juts = juts_past(caster.map, ends, back_edge, front_edge);
            if front_juts || !back_juts {
                self.add_edge(ends, front_edge, FaceTurned::Away);
            }
            if back_juts {
                self.add_edge(ends, back_edge, FaceTurned::ToLight);
            }
        }
    }

    /// Adds those edges of a portal's two floors, or of its two ceilings, that the light sees as outlines.
    fn add_outlines(&mut self, caster: &Caster, ends: [DVec2; 2], [front, back]: [ShadowEdge; 2]) {
        if front == back {
            return;
        }
        let map = caster.map;
        let is_front_lit = front.depth_of(map, caster.position) < 0.0;
        let is_back_lit = back.depth_of(map, caster.position) < 0.0;
        if is_front_lit && juts_past(map, ends, front, back) {
            self.add_edge(ends, front, FaceTurned::Away);
        }
        // The crest of a slope is an outline too, though neither plane juts there.
        if !is_back_lit && (is_front_lit || juts_past(map, ends, back, front)) {
            self.add_edge(ends, back, FaceTurned::ToLight);
        }
    }

    fn add_edge(&mut self, ends: [DVec2; 2], edge: ShadowEdge, face: FaceTurned) {
        self.found.push(Occluder { ends, edge: Some(edge), face, solid_region: None });
    }
}

impl WallStretch {
    /// A stretch of a fixed wall, with the sectors that its line names.
    fn of_fixed(map: &Map, wall: WallNumber, ends: [DVec2; 2]) -> Self {
        let sectors = map.sectors_beside(wall).map(|sector| Some(map.sectors[sector?]));
        let is_whole = ends == ends_on_lattice(map, wall);
        let is_solid_behind = map.side(wall.twin()).is_none();
        let solid_region =
            if is_whole && is_solid_behind { Some(map.regions.of_wall(wall.twin())) } else { None };
        Self { ends, sectors, is_portal: map.lines[wall.line()].is_portal, solid_region }
    }

    /// A stretch of any wall that no line crosses, with the sectors that are beside its middle.
    fn near_polyobject(map: &Map, wall: WallNumber, ends: [DVec2; 2]) -> Self {
        /// How far from the wall the sectors are looked up, in map units.
        const OFFSET: f64 = 1.0 / 64.0;

        // A moving sector hides the fixed walls under it, except for links.
        let sectors = map.sectors_found_beside(ends, OFFSET);
        let is_moving = |sector: &Option<MapSector>| sector.is_some_and(|sector| sector.polyobject.is_some());
        let is_hidden = sectors.iter().all(is_moving) && map.link_of(wall).is_none();
        if is_hidden || map.is_moving(wall.line()) {
            Self { ends, sectors, is_portal: true, solid_region: None }
        } else {
            Self { solid_region: None, ..Self::of_fixed(map, wall, ends) }
        }
    }
}

fn has_sky(sector: &MapSector) -> bool {
    sector.ceiling_flat == FlatTexture::Sky
}

/// Whether a sector is open to the sky, and the light is higher than its walls.
fn is_over_sky(caster: &Caster, sector: &MapSector) -> bool {
    has_sky(sector) && caster.position.z > caster.map.height_at(sector.ceiling_plane(), caster.place())
}

/// Whether there is any height at which light can pass a portal.
fn has_opening(map: &Map, ends: [DVec2; 2], front: &MapSector, back: &MapSector) -> bool {
    let is_over_floors = |sector: &MapSector| {
        let ceiling = sector.ceiling_plane();
        is_above(map, ends, ceiling, front.floor_plane()) && is_above(map, ends, ceiling, back.floor_plane())
    };
    if !(has_sky(front) && has_sky(back)) {
        return is_over_floors(front) && is_over_floors(back);
    }

    // There is no lintel between two skies. Only a sky that has come down to the ground, as a door's does, is in the way.
    [front, back].iter().any(|sector| is_above(map, ends, back.ceiling_plane(), sector.floor_plane()))
}

/// Whether an edge reaches further into the opening than its `neighbour` does, anywhere along a stretch.
fn juts_past(map: &Map, ends: [DVec2; 2], edge: ShadowEdge, neighbour: ShadowEdge) -> bool {
    let is_in_the_open =
        |end: DVec2| neighbour.depth_of(map, end.extend(map.height_at(edge.plane, end))) < -TOLERANCE;
    ends.into_iter().any(is_in_the_open)
}

/// Whether plane `upper` is above plane `lower` anywhere along a stretch.
fn is_above(map: &Map, ends: [DVec2; 2], upper: Plane, lower: Plane) -> bool {
    juts_past(map, ends, ShadowEdge::solid_below(upper), ShadowEdge::solid_below(lower))
}
