//! Sorting a scene's outlines into layers: one for all that is fixed, and one for each polyobject.
//!
//! An outline inside a moving room belongs to that room's polyobject, unless it has a motion of its own.

use toml::Spanned;

use super::format::{ClosedOutline, Outline, SceneFile};
use super::polygon::OutlinePolygon;
use super::source::SceneText;
use crate::load::Error;
use crate::math::BoxTree;

pub const MAX_CORNERS: usize = 20_000;
const MAX_POLYOBJECTS: usize = 1000;

/// A set of outlines that are laid out together.
#[derive(Default)]
pub struct OutlineLayer {
    /// Indices into [`SceneFile::closed`]. In a polyobject, the first is the root, whose keys define the motion.
    pub closed: Vec<usize>,
    /// Indices into the `[[fence]]` tables.
    pub masked_walls: Vec<usize>,
}

pub struct OutlineLayers {
    pub fixed: OutlineLayer,
    pub polyobjects: Vec<OutlineLayer>,
    /// The polygon of each polyobject's root.
    pub roots: Vec<OutlinePolygon>,
    /// The bounding boxes of the roots.
    pub root_boxes: BoxTree,
}

impl OutlineLayers {
    pub fn new(source: &SceneText, file: &SceneFile, closed: &[ClosedOutline]) -> Result<Self, Error> {
        check_limits(source, file, closed)?;

        let mut polyobjects = Vec::new();
        let mut roots = Vec::new();
        for (index, table) in closed.iter().enumerate() {
            if table.is_polyobject() {
                polyobjects.push(OutlineLayer { closed: vec![index], masked_walls: Vec::new() });
                roots.push(OutlinePolygon::of(table.outline));
            }
        }
        let root_boxes = BoxTree::new(roots.iter().map(|root| root.bounds));
        let mut layers = Self { fixed: OutlineLayer::default(), polyobjects, roots, root_boxes };

        for (index, table) in closed.iter().enumerate() {
            if !table.is_polyobject() {
                layers.layer_for(file, table.outline, true).closed.push(index);
            }
        }
        for (index, table) in file.fence.iter().enumerate() {
            layers.layer_for(file, &table.path, false).masked_walls.push(index);
        }
        Ok(layers)
    }

    /// The layer of the smallest moving room that encloses an outline, or else the fixed layer.
    fn layer_for(&mut self, file: &SceneFile, outline: &Outline, is_closed: bool) -> &mut OutlineLayer {
        let polygon = OutlinePolygon::of(outline);
        let carries = |&polyobject: &usize| {
            let root = &self.roots[polyobject];
            let is_room = self.polyobjects[polyobject].closed[0] < file.room.len();
            let is_larger = !is_closed || root.area() > polygon.area();
            is_room && is_larger && root.encloses(&polygon)
        };
        let carriers = self.root_boxes.touching(polygon.bounds).filter(carries);
        let smallest = carriers.min_by(|&first, &second| {
            self.roots[first].area().total_cmp(&self.roots[second].area()).then(first.cmp(&second))
        });
        match smallest {
            Some(polyobject) => &mut self.polyobjects[polyobject],
            None => &mut self.fixed,
        }
    }
}

fn check_limits(source: &SceneText, file: &SceneFile, closed: &[ClosedOutline]) -> Result<(), Error> {
    let masked_walls = file.fence.iter().map(|table| &table.path);
    let slabs = file.slab.iter().map(|table| &table.outline);
    let outlines =
        closed.iter().map(|table| table.outline).chain(masked_walls).chain(file.stretches()).chain(slabs);
    if let Some(corner) = outlines.flat_map(Spanned::get_ref).nth(MAX_CORNERS) {
        return source.reject(corner, format!("the scene is past the limit of {MAX_CORNERS} corners"));
    }
    if let Some(table) = closed.iter().filter(|table| table.is_polyobject()).nth(MAX_POLYOBJECTS) {
        let cause = format!("the scene is past the limit of {MAX_POLYOBJECTS} moving rooms and pillars");
        return source.reject(table.outline, cause);
    }
    Ok(())
}
