//! A map's data, and the spatial indexes for searching it. Nothing in this module draws.
//!
//! A map is a set of lines on a plan. Each side of a line names a **sector**, which has a floor height, a ceiling
//! height and a light level. A line with a sector on both sides is a **portal**, and any other is a solid wall.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`data`] | Lines, sides, sectors and the sky |
//! | [`things`] | Sprites |
//! | [`regions`] | Which walls enclose the same space |
//! | [`blockmap`] | Which lines are near a point |
//! | [`polyobject`] | Walls that move |
//! | [`slope`], [`slab`], [`link`] | What Doom has not: sloped planes, blocks in the air, and mirrors and linked portals |
//! | [`style`], [`fake_heights`] | What Doom's ports add: light and texture placement for one surface, and deep water |

mod blockmap;
mod data;
mod fake_heights;
mod link;
mod polyobject;
mod regions;
mod slab;
mod slope;
mod style;
mod things;

use std::collections::BTreeMap;
use std::ops::{Deref, DerefMut};

use glam::{I64Vec2, Vec2};

pub(crate) use data::*;
pub(crate) use fake_heights::Zone;
pub use link::LinkError;
pub(crate) use link::{ClipBox, Link, PropInPortal, Transform};
pub(crate) use polyobject::{AROUND, LayeredSector, Polyobject, Pose};
pub(crate) use regions::{box_around, cross};
pub(crate) use slab::Slab;
pub(crate) use slope::{LEVEL, Plane, Slope, SlopeId};
pub(crate) use style::{FlatStyle, LightLevel, WallStyle};
pub(crate) use things::{SpriteFrame, SpriteView, Thing};

use crate::math::{BoxTree, Fixed, Point};
use crate::palette::Texture;
use regions::{Regions, to_box2};
use things::ThingGrid;

/// A map as a loader returns it, with no indexes.
#[derive(Clone, Debug, Default)]
pub struct MapData {
    pub lines: Vec<Line>,
    pub polyobjects: Vec<Polyobject>,
    pub sectors: Vec<Sector>,
    /// It is empty if no sector has ever sloped.
    pub slopes: Vec<Slope>,
    pub slabs: Vec<Slab>,
    /// By their first walls.
    pub links: BTreeMap<WallId, Link>,
    pub things: Vec<Thing>,
    /// Sprite sheets. Each has at least one frame.
    pub sheets: Vec<Vec<SpriteFrame>>,
    pub textures: Vec<Texture>,
    /// For each texture, its texels per map unit.
    pub densities: Vec<f32>,
    /// For each texture, the one that is drawn in its place. Textures are animated by changing these.
    pub shown: Vec<TextureId>,
    /// For each texture, how far it has scrolled to the right and upwards, in map units.
    pub scrolled: Vec<Vec2>,
    pub flat_styles: Vec<FlatStyle>,
    /// For each sector, the one whose heights it is drawn with, if any. It is empty if no sector has one.
    pub control_sectors: Vec<Option<usize>>,
    pub skies: Vec<Sky>,
}

impl MapData {
    pub fn side(&self, wall: WallId) -> Option<&Side> {
        self.lines[wall.line()].sides[wall.side()].as_ref()
    }

    /// The number of the sector in front of a wall, if it has a side there.
    pub fn sector_of(&self, wall: WallId) -> Option<usize> {
        Some(self.side(wall)?.sector)
    }
}

impl MapData {
    /// The number of lines that belong to no polyobject or slab. They come first.
    pub fn fixed_lines(&self) -> usize {
        let others = self
            .polyobjects
            .first()
            .map(|first| &first.lines)
            .or(self.slabs.first().map(|first| &first.lines));
        others.map_or(self.lines.len(), |lines| lines.start)
    }

    pub fn add_texture(&mut self, texture: Texture, density: f32) -> TextureId {
        let id = self.textures.len() as TextureId;
        self.textures.push(texture);
        self.densities.push(density);
        self.shown.push(id);
        self.scrolled.push(Vec2::ZERO);
        id
    }
}

/// A map with its indexes. Heights, light and textures can change freely. Lines can move only as part of a polyobject.
#[derive(Clone, Debug)]
pub struct Map {
    pub data: MapData,
    /// The length of each line in map units, by `point_to_dist`.
    pub lengths: Vec<f32>,
    pub regions: Regions,
    /// The polyobjects' bounding boxes, on the lattice.
    pub polyobject_boxes: BoxTree,
    slab_boxes: BoxTree,
    thing_grid: ThingGrid,
    /// The farthest that any sprite has extended sideways from its thing, in map units.
    pub max_sprite_radius: f32,
    /// The largest collision radius that any thing has had.
    pub max_thing_radius: f32,
}

impl Deref for Map {
    type Target = MapData;
    fn deref(&self) -> &MapData {
        &self.data
    }
}

impl DerefMut for Map {
    fn deref_mut(&mut self) -> &mut MapData {
        &mut self.data
    }
}

impl Map {
    /// A corner that is within this many map units of a line counts as on it.
    pub const IN_LINE: f64 = 1.0 / 8.0;

    pub fn new(mut data: MapData) -> Self {
        let things = std::mem::take(&mut data.things);
        let MapData { lines, polyobjects, slabs, .. } = &data;
        let lattice_lines = Vec::from_iter(lines.iter().map(|line| line.ends.map(Point::on_lattice)));
        let mut map = Self {
            lengths: lines.iter().map(|line| line.ends[0].distance_to(line.ends[1])).collect(),
            thing_grid: ThingGrid::new(box_around(lattice_lines.iter().flatten().copied())),
            regions: Regions::new(lattice_lines, data.fixed_lines()),
            slab_boxes: BoxTree::new(slabs.iter().map(|slab| to_box2(slab.bounds))),
            polyobject_boxes: BoxTree::new(polyobjects.iter().map(|polyobject| to_box2(polyobject.bounds))),
            max_sprite_radius: 0.0,
            max_thing_radius: 0.0,
            data,
        };
        for (index, thing) in things.into_iter().enumerate() {
            map.set_thing(index, Thing { sector: map.floor_at(thing.position), ..thing });
        }
        map
    }

    /// The walls that a ray in a region can meet: the region's own, and those of the polyobjects that overlap it.
    pub fn walls_in(&self, region: usize) -> impl Iterator<Item = WallId> {
        let moving = self.polyobjects_within(self.regions.bounds[region]);
        let lines = moving.flat_map(|index| self.polyobjects[index].lines.clone());
        let moving_walls = lines.flat_map(|line| [0, 1].map(|side| WallId::new(line, side)));
        self.regions.walls(region).iter().copied().chain(moving_walls)
    }

    /// The region that a ray is in after it has passed a wall in `region`. A moving wall bounds no region.
    #[inline]
    pub fn region_behind(&self, wall: WallId, region: usize) -> usize {
        if self.is_moving(wall.line()) { region } else { self.regions.of_wall(wall.twin()) }
    }

    /// A wall's left and right end, as seen from in front.
    pub fn ends(&self, wall: WallId) -> [Point; 2] {
        wall.left_and_right(&self.lines[wall.line()].ends)
    }

    /// Whether two walls lie on one straight line.
    pub fn are_in_line(&self, first: WallId, second: WallId) -> bool {
        let mut lines = [first.line(), second.line()];
        lines.sort_by(|&a, &b| self.lengths[a].total_cmp(&self.lengths[b]));
        let [shorter, longer] = lines.map(|line| self.lines[line].ends.map(Point::to_dvec2));
        let direction = (longer[1] - longer[0]).normalize_or_zero();
        shorter.iter().all(|&end| direction.perp_dot(end - longer[0]).abs() <= Self::IN_LINE)
    }

    /// The number of the sector that holds a point; `None` outside the map or in anything solid.
    pub fn sector_at(&self, point: Point) -> Option<usize> {
        let point = self.off_the_lines(point.on_lattice());
        self.polyobject_over(point).map_or_else(|| self.fixed_sector_at(point), |(_, sector)| sector)
    }

    /// Like [`Self::sector_at`], but inside a moving pillar it gives the fixed sector underneath.
    pub fn floor_at(&self, point: Point) -> Option<usize> {
        self.sector_at(point).or_else(|| self.fixed_sector_at(self.off_the_lines(point.on_lattice())))
    }

    /// The fixed sector at a lattice point, ignoring polyobjects. The point must not be on a line.
    pub fn fixed_sector_at(&self, point: I64Vec2) -> Option<usize> {
        Some(self.side(self.regions.wall_to_the_west(point)?)?.sector)
    }

    /// The indices of the lines within `range` of a point. It may include others too, and repeat some.
    pub fn lines_near(&self, point: Point, range: Fixed) -> impl Iterator<Item = usize> {
        self.lines_within(point.square(range))
    }

    /// The same for a box on the lattice.
    pub fn lines_within(&self, [min, max]: [I64Vec2; 2]) -> impl Iterator<Item = usize> {
        let moving = self.polyobjects_within([min, max]).map(|index| &self.polyobjects[index]);
        self.regions.blockmap.within(min, max).chain(moving.flat_map(|polyobject| polyobject.lines.clone()))
    }
}
