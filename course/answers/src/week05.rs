//! Week 5: portals. The camera is level.

use given::{Camera, Column, Screen, Sector, Surface, Vec2, View, Wall, World};

use crate::week02::view;
use crate::week03::{column_ray, cut, screen_y};
use crate::week04::{draw_flat, draw_wall};

/// A wall still counts as beyond a portal if rounding has made it up to this much nearer.
pub const TOLERANCE: f32 = 0.01;

/// Whether a point of the plan is inside a sector, which can be concave and can have holes.
pub fn contains(sector: &Sector, point: Vec2) -> bool {
    // A ray to the east crosses an odd number of walls if it starts inside.
    let mut crossings = 0;
    for wall in &sector.walls {
        let left = wall.left - point;
        let right = wall.right - point;
        if (left.y > 0.0) != (right.y > 0.0) {
            let crossing_x = left.x + (right.x - left.x) * left.y / (left.y - right.y);
            if crossing_x > 0.0 {
                crossings += 1;
            }
        }
    }
    crossings % 2 == 1
}

/// The index of the sector that holds a point. `None` in a pillar or outside the map.
pub fn find_sector(sectors: &[Sector], point: Vec2) -> Option<usize> {
    sectors.iter().position(|sector| contains(sector, point))
}

/// Where a ray meets the front of a wall: the depth, and `u`, which is the distance from the wall's left end.
/// A ray through the left end meets the wall, and one through the right end does not.
pub fn intersect(eye: Vec2, ray: Vec2, wall: &Wall) -> Option<[f32; 2]> {
    let left = wall.left - eye;
    let right = wall.right - eye;
    let left_side = ray.cross(left);
    let right_side = ray.cross(right);
    if left_side < 0.0 || right_side >= 0.0 {
        return None;
    }
    let depth = right.cross(left) / (left_side - right_side);
    let u = (right - left).length() * left_side / (left_side - right_side);
    if depth > 0.0 { Some([depth, u]) } else { None }
}

/// The nearest wall of a sector on a ray, with its depth and `u`, among those deeper than `beyond - TOLERANCE`.
pub fn nearest_wall(sector: &Sector, eye: Vec2, ray: Vec2, beyond: f32) -> Option<(Wall, [f32; 2])> {
    let mut nearest = None;
    let mut least_depth = f32::INFINITY;
    for wall in &sector.walls {
        let Some([depth, u]) = intersect(eye, ray, wall) else { continue };
        if depth > beyond - TOLERANCE && depth < least_depth {
            nearest = Some((*wall, [depth, u]));
            least_depth = depth;
        }
    }
    nearest
}

/// Follows column `x` from the sector `start`, which holds the eye, until its window is closed or it meets no wall.
/// The screen has `height` rows. Each piece takes its darkness from the sector in front of the wall.
pub fn walk(sectors: &[Sector], view: &View, height: usize, start: usize, x: usize) -> Column {
    let eye = view.eye.xy();
    let ray = column_ray(view, x);
    let mut column = Column::default();
    let mut window = 0..height;
    let mut front = &sectors[start];
    let mut beyond = 0.0;
    while !window.is_empty() {
        let Some((wall, [depth, u])) = nearest_wall(front, eye, ray, beyond) else { break };
        let darkness = front.darkness;
        let y_of = |height| screen_y(view, height, depth);

        // The ceiling and the floor in front of the wall take rows from the two ends of the window.
        let top = cut(y_of(front.ceiling), window.clone());
        let bottom = cut(y_of(front.floor), top..window.end);
        let ceiling = match front.ceiling_texture {
            Some(texture) => Surface::Flat { texture, height: front.ceiling, darkness },
            None => Surface::Sky,
        };
        let floor = Surface::Flat { texture: front.floor_texture, height: front.floor, darkness };
        column.pieces.push((window.start..top, ceiling));
        column.pieces.push((bottom..window.end, floor));

        // The wall takes the rest, except what the sector behind it leaves open.
        window = bottom..bottom;
        if let Some(next) = wall.next {
            let back = &sectors[next];
            window.start = cut(y_of(back.ceiling), top..bottom);
            window.end = cut(y_of(back.floor), window.start..bottom);
            front = back;
            // If it did not always grow, a ray that clips a corner would find the same two portals for ever.
            beyond = depth.max(beyond + 2.0 * TOLERANCE);
        }
        let surface = Surface::Wall { texture: wall.texture, u, depth, darkness };
        column.pieces.push((top..window.start, surface));
        column.pieces.push((window.end..bottom, surface));
        column.windows.push((depth, window.clone()));
    }
    column
}

/// Walks every column and draws its pieces. The sky is colour 154, at infinite depth. Returns the columns, from left
/// to right. If the eye is in no sector, it draws nothing and returns none.
pub fn draw_sectors(screen: &mut Screen, world: &World, view: &View) -> Vec<Column> {
    let Some(start) = find_sector(&world.sectors, view.eye.xy()) else { return Vec::new() };
    let mut columns = Vec::new();
    for x in 0..screen.width {
        let column = walk(&world.sectors, view, screen.height, start, x);
        for (rows, surface) in column.pieces.iter().cloned() {
            match surface {
                Surface::Wall { .. } => draw_wall(screen, world, view, x, rows, surface),
                Surface::Flat { .. } => {
                    for y in rows {
                        draw_flat(screen, world, view, x..x + 1, y, surface);
                    }
                }
                Surface::Sky => {
                    for y in rows {
                        screen.set(x, y, 154, f32::INFINITY);
                    }
                }
            }
        }
        columns.push(column);
    }
    columns
}

/// Given.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    draw_sectors(screen, world, &view(camera, screen.width, screen.height));
}
