//! A scene's `[[mirror]]` and `[[portal]]` tables.

use toml::Spanned;

use super::Source;
use super::format::{Outline, SceneFile};
use super::walls::{self, line_boxes, walls_under};
use crate::load::Error;
use crate::map::{Link, Map};
use crate::math::{BoxTree, Fixed};
use crate::scene::Scene;

pub fn add(source: &Source, file: &SceneFile, Scene { map, names, .. }: &mut Scene) -> Result<(), Error> {
    if file.mirror.is_empty() && file.portal.is_empty() {
        return Ok(());
    }
    let boxes = line_boxes(map);
    for mirror in &file.mirror {
        let mut link = link_on(source, map, &boxes, &mirror.path)?;
        link.heights = [
            source.height(&mirror.bottom)?.unwrap_or(Fixed::MIN),
            source.height(&mirror.top)?.unwrap_or(Fixed::MAX),
        ];
        if let Some(top) = mirror.top.as_ref().filter(|_| link.heights[1] <= link.heights[0]) {
            return source.reject(top, "`top` must be above `bottom`");
        }
        walls::name(source, map, names, &mirror.name, &link.walls)?;
        map.add_links([link.clone(), link]).or_else(|error| source.reject(&mirror.path, error))?;
    }
    for portal in &file.portal {
        let mut ends = [link_on(source, map, &boxes, &portal.a)?, link_on(source, map, &boxes, &portal.b)?];
        if ends[0].walls == ends[1].walls {
            return source.reject(
                &portal.b,
                "both ends of this portal are the same wall: move one, or make it a [[mirror]]",
            );
        }
        if let Some(height) = source.optional(&portal.height, 1.0, 16_000.0)? {
            ends.iter_mut().for_each(|end| {
                end.heights[1] = Fixed::saturating_from_num(end.middle.z + f64::from(height))
            });
        }
        walls::name(source, map, names, &portal.name, &ends[0].walls)?;
        map.add_links(ends).or_else(|error| source.reject(&portal.b, error))?;
    }
    Ok(())
}

/// The link for a path of two points.
fn link_on(source: &Source, map: &Map, boxes: &BoxTree, path: &Outline) -> Result<Link, Error> {
    let [from, to] = &Vec::from_iter(path.get_ref().iter().map(Spanned::get_ref))[..] else {
        return source.reject(path, "this is two points on a wall, as in [[0, 64], [0, 128]]");
    };
    let mut walls = walls_under(source, path, map, boxes)?;
    // A polyobject may start out flush with the fixed wall that is meant.
    if walls.iter().any(|wall| !map.is_moving(wall.line())) {
        walls.retain(|wall| !map.is_moving(wall.line()));
    }
    let link = map.new_link(walls).or_else(|error| source.reject(path, error))?;
    if link.length < from.0.to_dvec2().distance(to.0.to_dvec2()) - 0.5 {
        return source.reject(path, "this runs past the end of its wall: make it shorter");
    } else if link.walls.iter().any(|&wall| map.link_of(wall).is_some()) {
        return source.reject(path, "this overlaps another mirror or portal: shorten one of them");
    }
    Ok(link)
}
