//! Week 5: portals. The camera is level.

use given::{Camera, Column, Screen, Sector, Surface, Vec2, View, Wall, World};

use crate::week02::view;
use crate::week03::{column_ray, cut, screen_y};
use crate::week04::{draw_flat, draw_wall};

/// A wall still counts as beyond a portal if rounding has made it up to this much nearer.
pub const TOLERANCE: f32 = 0.01;

/// Whether a point of the plan is inside a sector, which can be concave and can have holes.
pub fn contains(sector: &Sector, point: Vec2) -> bool {
    let mut winding = 0;
    for wall in &sector.walls {
        let side = (wall.right - wall.left).cross(point - wall.left);
        if wall.left.y <= point.y && wall.right.y > point.y && side > 0.0 {
            winding += 1;
        }
        if wall.left.y > point.y && wall.right.y <= point.y && side < 0.0 {
            winding -= 1;
        }
    }
    winding != 0
}

/// The index of the sector that holds a point. `None` in a pillar or outside the map.
pub fn find_sector(sectors: &[Sector], point: Vec2) -> Option<usize> {
    sectors.iter().position(|sector| contains(sector, point))
}

/// Where a ray meets the front of a wall: the depth, and `u`, which is the distance from the wall's left end.
/// A ray through the left end meets the wall, and one through the right end does not.
pub fn intersect(eye: Vec2, ray: Vec2, wall: &Wall) -> Option<[f32; 2]> {
    let to_left = wall.left - eye;
    let to_right = wall.right - eye;
    if ray.cross(to_left) < 0.0 || ray.cross(to_right) >= 0.0 {
        return None;
    }
    let along = wall.right - wall.left;
    let depth = to_left.cross(along) / ray.cross(along);
    if depth <= 0.0 {
        return None;
    }
    Some([depth, (ray * depth - to_left).length()])
}

/// The nearest wall of a sector on a ray, with its depth and `u`, among those deeper than `beyond - TOLERANCE`.
pub fn nearest_wall(sector: &Sector, eye: Vec2, ray: Vec2, beyond: f32) -> Option<(Wall, [f32; 2])> {
    let hits = sector.walls.iter().filter_map(|wall| Some((*wall, intersect(eye, ray, wall)?)));
    hits.filter(|(_, [depth, _])| *depth > beyond - TOLERANCE).min_by(|a, b| a.1[0].total_cmp(&b.1[0]))
}

/// Follows column `x` from the sector `start`, which holds the eye, until its window is closed or it meets no wall.
/// The screen has `height` rows. Each piece takes its darkness from the sector in front of the wall.
pub fn walk(sectors: &[Sector], view: &View, height: usize, start: usize, x: usize) -> Column {
    let (eye, ray) = (view.eye.xy(), column_ray(view, x));
    let (mut column, mut window) = (Column::default(), 0..height);
    let (mut front, mut beyond) = (&sectors[start], 0.0);
    while !window.is_empty() {
        let Some((wall, [depth, u])) = nearest_wall(front, eye, ray, beyond) else { break };
        let (darkness, y_of) = (front.darkness, |height| screen_y(view, height, depth));

        // The ceiling and the floor in front of the wall take rows from the two ends of the window.
        let top = cut(y_of(front.ceiling), window.clone());
        let bottom = cut(y_of(front.floor), top..window.end);
        let ceiling =
            front.ceiling_texture.map(|texture| Surface::Flat { texture, height: front.ceiling, darkness });
        let floor = Surface::Flat { texture: front.floor_texture, height: front.floor, darkness };
        column.pieces.push((window.start..top, ceiling.unwrap_or(Surface::Sky)));
        column.pieces.push((bottom..window.end, floor));

        // The wall takes the rest, except what the sector behind it leaves open.
        window = bottom..bottom;
        if let Some(next) = wall.next {
            let back = &sectors[next];
            window.start = cut(y_of(back.ceiling), top..bottom);
            window.end = cut(y_of(back.floor), window.start..bottom);
            (front, beyond) = (back, depth);
        }
        let surface = Surface::Wall { texture: wall.texture, u, depth, darkness };
        column.pieces.push((top..window.start, surface));
        column.pieces.push((window.end..bottom, surface));
        column.windows.push((depth, window.clone()));
    }
    column.pieces.retain(|(rows, _)| !rows.is_empty());
    column.pieces.sort_by_key(|(rows, _)| rows.start);
    column
}

/// Walks every column and draws its pieces. The sky is colour 154, at infinite depth. Returns the columns, from left
/// to right. If the eye is in no sector, it draws nothing and returns none.
pub fn draw_sectors(screen: &mut Screen, world: &World, view: &View) -> Vec<Column> {
    let Some(start) = find_sector(&world.sectors, view.eye.xy()) else { return Vec::new() };
    let columns =
        Vec::from_iter((0..screen.width).map(|x| walk(&world.sectors, view, screen.height, start, x)));
    for (x, column) in columns.iter().enumerate() {
        for (rows, surface) in column.pieces.iter().cloned() {
            match surface {
                Surface::Wall { .. } => draw_wall(screen, world, view, x, rows, surface),
                Surface::Flat { .. } => {
                    rows.for_each(|y| draw_flat(screen, world, view, x..x + 1, y, surface))
                }
                Surface::Sky => rows.for_each(|y| screen.set(x, y, 154, f32::INFINITY)),
            }
        }
    }
    columns
}

/// Given.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    draw_sectors(screen, world, &view(camera, screen.width, screen.height));
}
