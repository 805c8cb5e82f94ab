//! Week 3: a grid ray caster.

use std::ops::Range;

use given::{CELL, Camera, Grid, GridHit, Screen, Vec2, View, World};

use crate::week02::view;

/// The ray of screen column `x` on the plan, for a level camera. It is scaled as `pixel_ray` is.
pub fn column_ray(view: &View, x: usize) -> Vec2 {
    view.forward.xy() + view.right.xy() * ((x as f32 + 0.5 - view.centre.x) / view.focal)
}

/// The first solid cell on a ray that starts in an empty one. Both vectors are in world units. Either part of the
/// direction can be zero.
pub fn cast(grid: &Grid, origin: Vec2, direction: Vec2) -> GridHit {
    let mut cell = [0, 1].map(|axis| origin[axis].div_euclid(CELL) as i32);
    loop {
        let distances = [0, 1].map(|axis| {
            let line = if direction[axis] > 0.0 { cell[axis] + 1 } else { cell[axis] };
            if direction[axis] == 0.0 {
                f32::MAX
            } else {
                (line as f32 * CELL - origin[axis]) / direction[axis]
            }
        });
        let axis = if distances[0] <= distances[1] { 0 } else { 1 };
        cell[axis] += direction[axis].signum() as i32;
        if grid.wall(cell).is_some() {
            return GridHit { cell, distance: distances[axis], axis };
        }
    }
}

/// How far a hit is from the left edge of its cell's face, as the ray sees that face. It is from 0 to `CELL`.
pub fn wall_u(origin: Vec2, direction: Vec2, hit: &GridHit) -> f32 {
    let along = 1 - hit.axis;
    let from_low_edge = origin[along] + direction[along] * hit.distance - hit.cell[along] as f32 * CELL;
    let is_mirrored = if hit.axis == 0 { direction.x > 0.0 } else { direction.y < 0.0 };
    let u = if is_mirrored { CELL - from_low_edge } else { from_low_edge };
    u.clamp(0.0, CELL)
}

/// The screen's y coordinate for a point at this height and depth, for a level camera.
pub fn screen_y(view: &View, height: f32, depth: f32) -> f32 {
    view.centre.y + view.focal / depth * (view.eye.z - height)
}

/// The first row whose centre is at or below `y`, but no less than `window.start` and no more than `window.end`.
pub fn cut(y: f32, window: Range<usize>) -> usize {
    window.clone().find(|&row| row as f32 + 0.5 >= y).unwrap_or(window.end)
}

/// The rows that show a wall of the grid at this depth, on a screen of so many rows.
pub fn wall_rows(view: &View, depth: f32, height: usize) -> Range<usize> {
    cut(screen_y(view, CELL, depth), 0..height)..cut(screen_y(view, 0.0, depth), 0..height)
}

/// Draws each column: colour 6 above its wall and colour 12 below, both at infinite depth. All the wall has the colour
/// of texel `[u][20]` of its cell's texture, at shade 0 if the hit's axis is 0 and at shade 8 otherwise.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let view = view(camera, screen.width, screen.height);
    for x in 0..screen.width {
        let ray = column_ray(&view, x);
        let hit = cast(&world.grid, view.eye.xy(), ray);
        let rows = wall_rows(&view, hit.distance, screen.height);
        let texture = &world.textures[world.grid.wall(hit.cell).unwrap_or(0)];
        let texel = texture[wall_u(view.eye.xy(), ray, &hit) as usize % texture.len()][20];
        let colour = world.colormap[8 * hit.axis][usize::from(texel)];
        for y in 0..screen.height {
            if rows.contains(&y) {
                screen.set(x, y, colour, hit.distance);
            } else {
                screen.set(x, y, if y < rows.start { 6 } else { 12 }, f32::INFINITY);
            }
        }
    }
}
