//! A scene's `[[mirror]]` and `[[portal]]` tables.

use super::SceneText;
use super::format::{MirrorTable, Outline, PortalTable, SceneFile};
use super::heights::corners;
use super::walls::{self, line_boxes, walls_under};
use crate::load::Error;
use crate::map::{Link, Map};
use crate::math::{BoxTree, Fixed};
use crate::scene::Scene;

pub fn add(source: &SceneText, file: &SceneFile, scene: &mut Scene) -> Result<(), Error> {
    if file.mirror.is_empty() && file.portal.is_empty() {
        return Ok(());
    }
    let boxes = line_boxes(&scene.map);
    for mirror in &file.mirror {
        add_mirror(source, mirror, &boxes, scene)?;
    }
    for portal in &file.portal {
        add_portal(source, portal, &boxes, scene)?;
    }
    Ok(())
}

fn add_mirror(
    source: &SceneText,
    mirror: &MirrorTable,
    boxes: &BoxTree,
    scene: &mut Scene,
) -> Result<(), Error> {
    let Scene { map, names, .. } = scene;
    let mut link = link_on(source, map, boxes, &mirror.path)?;

    let bottom = source.height(&mirror.bottom)?.unwrap_or(Fixed::MIN);
    let top = source.height(&mirror.top)?.unwrap_or(Fixed::MAX);
    if let Some(key) = &mirror.top
        && top <= bottom
    {
        return source.reject(key, "`top` must be above `bottom`");
    }
    link.heights = [bottom, top];

    walls::name(source, map, names, &mirror.name, &link.walls)?;
    // A mirror is a link that leads back out of itself.
    map.add_links([link.clone(), link]).or_else(|error| source.reject(&mirror.path, error))
}

fn add_portal(
    source: &SceneText,
    portal: &PortalTable,
    boxes: &BoxTree,
    scene: &mut Scene,
) -> Result<(), Error> {
    const MAX_HEIGHT: f32 = 16_000.0;

    let Scene { map, names, .. } = scene;
    let mut first_end = link_on(source, map, boxes, &portal.a)?;
    let mut second_end = link_on(source, map, boxes, &portal.b)?;
    if first_end.walls == second_end.walls {
        let cause = "both ends of this portal are the same wall: move one, or make it a [[mirror]]";
        return source.reject(&portal.b, cause);
    }

    if let Some(height) = source.optional(&portal.height, 1.0, MAX_HEIGHT)? {
        for end in [&mut first_end, &mut second_end] {
            let floor = end.middle.z;
            end.heights[1] = Fixed::saturating_from_num(floor + f64::from(height));
        }
    }

    walls::name(source, map, names, &portal.name, &first_end.walls)?;
    map.add_links([first_end, second_end]).or_else(|error| source.reject(&portal.b, error))
}

/// The link for a path of two points.
fn link_on(source: &SceneText, map: &Map, boxes: &BoxTree, path: &Outline) -> Result<Link, Error> {
    /// A path may be this much longer than its walls, in map units.
    const TOLERANCE: f64 = 0.5;

    let points: Vec<_> = corners(path).collect();
    let [from, to] = points[..] else {
        return source.reject(path, "this is two points on a wall, as in [[0, 64], [0, 128]]");
    };
    let mut walls = walls_under(source, path, map, boxes)?;
    // A polyobject may start out flush with the fixed wall that is meant.
    if walls.iter().any(|wall| !map.is_moving(wall.line())) {
        walls.retain(|wall| !map.is_moving(wall.line()));
    }

    let link = map.new_link(walls).or_else(|error| source.reject(path, error))?;
    if link.length < from.distance(to) - TOLERANCE {
        return source.reject(path, "this runs past the end of its wall: make it shorter");
    }
    if link.walls.iter().any(|&wall| map.link_of(wall).is_some()) {
        return source.reject(path, "this overlaps another mirror or portal: shorten one of them");
    }
    Ok(link)
}
