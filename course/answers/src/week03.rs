//! Week 3: a grid ray caster.

use std::ops::Range;

use given::{CELL, Camera, Grid, GridHit, Screen, Vec2, View, World};

use crate::week02::{pixel_ray, view};

/// The ray of screen column `x` on the plan, for a level camera. It is scaled as `pixel_ray` is.
pub fn column_ray(view: &View, x: usize) -> Vec2 {
    pixel_ray(view, x, 0).xy()
}

/// The first solid cell on a ray that starts in an empty one. Both vectors are in world units. Either part of the
/// direction can be zero.
pub fn cast(grid: &Grid, origin: Vec2, direction: Vec2) -> GridHit {
    let mut cell = [(origin.x / CELL).floor() as i32, (origin.y / CELL).floor() as i32];

    // For each axis, the distance at which the ray crosses the next grid line.
    let mut next = [f32::INFINITY; 2];
    for axis in 0..2 {
        if direction[axis] != 0.0 {
            let line = if direction[axis] > 0.0 { cell[axis] + 1 } else { cell[axis] };
            next[axis] = (line as f32 * CELL - origin[axis]) / direction[axis];
        }
    }

    loop {
        let axis = if next[0] < next[1] { 0 } else { 1 };
        cell[axis] += if direction[axis] < 0.0 { -1 } else { 1 };
        if grid.wall(cell).is_some() {
            return GridHit { cell, distance: next[axis], axis };
        }
        next[axis] += CELL / direction[axis].abs();
    }
}

/// How far a hit is from the left edge of its cell's face, as the ray sees that face. It is from 0 to `CELL`.
pub fn wall_u(origin: Vec2, direction: Vec2, hit: &GridHit) -> f32 {
    let point = origin + direction * hit.distance;
    let rightwards =
        if hit.axis == 0 { -point.y * direction.x.signum() } else { point.x * direction.y.signum() };
    rightwards.rem_euclid(CELL)
}

/// The screen's y coordinate for a point at this height and depth, for a level camera.
pub fn screen_y(view: &View, height: f32, depth: f32) -> f32 {
    view.centre.y - (height - view.eye.z) * view.focal / depth
}

/// The first row whose centre is at or below `y`, but no less than `window.start` and no more than `window.end`.
pub fn cut(y: f32, window: Range<usize>) -> usize {
    ((y - 0.5).ceil() as usize).clamp(window.start, window.end)
}

/// The rows that show a wall of the grid at this depth, on a screen of so many rows.
pub fn wall_rows(view: &View, depth: f32, height: usize) -> Range<usize> {
    let top = cut(screen_y(view, CELL, depth), 0..height);
    let bottom = cut(screen_y(view, 0.0, depth), 0..height);
    top..bottom
}

/// Draws each column: colour 6 above its wall and colour 12 below, both at infinite depth. All the wall has the colour
/// of texel `[u][20]` of its cell's texture, at shade 0 if the hit's axis is 0 and at shade 8 otherwise.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let view = view(camera, screen.width, screen.height);
    let eye = view.eye.xy();
    for x in 0..screen.width {
        let ray = column_ray(&view, x);
        let hit = cast(&world.grid, eye, ray);
        let rows = wall_rows(&view, hit.distance, screen.height);

        let texture = &world.textures[world.grid.wall(hit.cell).unwrap_or(0)];
        let u = wall_u(eye, ray, &hit) as usize % texture.len();
        let texel = texture[u][20];
        let shade = if hit.axis == 0 { 0 } else { 8 };
        let colour = world.colormap[shade][usize::from(texel)];

        for y in 0..screen.height {
            if y < rows.start {
                screen.set(x, y, 6, f32::INFINITY);
            } else if y < rows.end {
                screen.set(x, y, colour, hit.distance);
            } else {
                screen.set(x, y, 12, f32::INFINITY);
            }
        }
    }
}
