//! A map's data together with the indexes that make it quick to search.

use std::ops::{Deref, DerefMut};

use glam::I64Vec2;

use super::contents::MapData;
use super::islands::Islands;
use super::regions::{Regions, box_around, to_box2};
use super::thing_grid::ThingGrid;
use super::things::Thing;
use crate::math::{BoxTree, Point};

/// A map with its indexes. Heights, light and textures can change freely. Lines can move only as part of a polyobject.
#[derive(Clone, Debug)]
pub struct Map {
    pub data: MapData,
    /// The length of each line in map units, by `point_to_dist`.
    pub lengths: Vec<f32>,
    pub regions: Regions,
    pub islands: Islands,
    /// The polyobjects' bounding boxes, on the lattice.
    pub polyobject_boxes: BoxTree,
    /// The number of the polyobject of each moving line, from the first.
    pub polyobject_of_line: Vec<u16>,
    /// The slabs' bounding boxes, on the lattice.
    pub(super) slab_boxes: BoxTree,
    pub(super) thing_grid: ThingGrid,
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

    /// Builds the indexes of a map.
    pub fn new(mut data: MapData) -> Self {
        let things = std::mem::take(&mut data.things);
        let MapData { lines, polyobjects, slabs, .. } = &data;
        let lattice_lines: Vec<[I64Vec2; 2]> =
            lines.iter().map(|line| line.ends.map(Point::on_lattice)).collect();
        let bounds = box_around(lattice_lines.iter().flatten().copied());

        let mut polyobject_of_line = Vec::new();
        for (number, polyobject) in polyobjects.iter().enumerate() {
            polyobject_of_line.resize(polyobject.lines.end - data.fixed_lines(), number as u16);
        }

        let mut map = Self {
            polyobject_of_line,
            lengths: lines.iter().map(|line| line.ends[0].distance_to(line.ends[1])).collect(),
            thing_grid: ThingGrid::new(bounds),
            regions: Regions::new(lattice_lines, data.fixed_lines()),
            slab_boxes: BoxTree::new(slabs.iter().map(|slab| to_box2(slab.bounds))),
            polyobject_boxes: BoxTree::new(polyobjects.iter().map(|polyobject| to_box2(polyobject.bounds))),
            islands: Islands::default(),
            max_sprite_radius: 0.0,
            max_thing_radius: 0.0,
            data,
        };

        // A thing's sector can be found only now that there are regions.
        for (index, thing) in things.into_iter().enumerate() {
            map.set_thing(index, Thing { sector: map.floor_at(thing.position), ..thing });
        }
        map
    }
}
