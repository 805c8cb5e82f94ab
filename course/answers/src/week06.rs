//! Week 6: sprites and the sky. The camera is level.

use std::f32::consts::TAU;
use std::ops::Range;

use given::{
    Billboard, Camera, Column, HOLE, NEAR, Screen, Sprite, Surface, TEXTURE_SIZE, View, World, vec3,
};

use crate::week02::{pixel_ray, to_screen, to_view, view};
use crate::week03::cut;
use crate::week04::shade;
use crate::week05::draw_sectors;

/// The `[u, v]` of the sky at a pixel, both rounded down. `u` goes from 0 to 1,024 in one clockwise turn from east.
/// `v` is `100 - 160 * z`, where `z` is that of the pixel's ray, and it is kept within 0 to 127.
pub fn sky_texel(view: &View, x: usize, y: usize) -> [usize; 2] {
    let ray = pixel_ray(view, x, y);
    let turns = -ray.y.atan2(ray.x) / TAU;
    let u = (turns.rem_euclid(1.0) * 1024.0) as usize % 1024;
    let v = (100.0 - 160.0 * ray.z).clamp(0.0, 127.0) as usize;
    [u, v]
}

/// Where a sprite is on the screen. `None` if its depth is less than `NEAR`.
pub fn project(view: &View, sprite: &Sprite) -> Option<Billboard> {
    let feet = to_view(view, sprite.feet);
    if feet.z < NEAR {
        return None;
    }
    let low = to_screen(view, feet + vec3(-sprite.size.x / 2.0, sprite.size.y, 0.0));
    let high = to_screen(view, feet + vec3(sprite.size.x / 2.0, 0.0, 0.0));
    Some(Billboard { depth: feet.z, low, high })
}

/// The rows of a column that are still open at a depth, on a screen of `height` rows.
pub fn open_rows(column: &Column, depth: f32, height: usize) -> Range<usize> {
    let last_in_front = column.windows.iter().rfind(|(wall_depth, _)| *wall_depth < depth);
    match last_in_front {
        Some((_, rows)) => rows.clone(),
        None => 0..height,
    }
}

/// Draws the pixels whose centres are in the billboard and in their column's open rows, unless their texel is a hole.
/// They get the billboard's depth, and their shade from week 4. There is no depth test.
pub fn draw_sprite(
    screen: &mut Screen,
    world: &World,
    columns: &[Column],
    sprite: &Sprite,
    billboard: &Billboard,
) {
    let Billboard { depth, low, high } = *billboard;
    let light = &world.colormap[shade(sprite.darkness, depth)];
    let texel_at = |pixel: usize, axis: usize| {
        let part = (pixel as f32 + 0.5 - low[axis]) / (high[axis] - low[axis]);
        ((part * TEXTURE_SIZE as f32) as usize).min(TEXTURE_SIZE - 1)
    };

    let left = cut(low.x, 0..columns.len());
    let right = cut(high.x, 0..columns.len());
    for (x, column) in (left..).zip(&columns[left..right]) {
        let open = open_rows(column, depth, screen.height);
        let top = cut(low.y, open.clone());
        let bottom = cut(high.y, open);
        for y in top..bottom {
            let texel = world.textures[sprite.texture][texel_at(x, 0)][texel_at(y, 1)];
            if texel != HOLE {
                screen.set(x, y, light[usize::from(texel)], depth);
            }
        }
    }
}

/// Draws the sectors, then the sky's texture over their pieces of sky, and then the sprites from far to near.
/// The sky is not shaded, and its depth is infinite.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let view = view(camera, screen.width, screen.height);
    let columns = draw_sectors(screen, world, &view);

    for (x, column) in columns.iter().enumerate() {
        for (rows, surface) in &column.pieces {
            if matches!(surface, Surface::Sky) {
                for y in rows.clone() {
                    let [u, v] = sky_texel(&view, x, y);
                    screen.set(x, y, world.sky[u][v], f32::INFINITY);
                }
            }
        }
    }

    let mut visible = Vec::new();
    for sprite in &world.sprites {
        if let Some(billboard) = project(&view, sprite) {
            visible.push((sprite, billboard));
        }
    }
    visible.sort_by(|(_, first), (_, second)| second.depth.total_cmp(&first.depth));
    for (sprite, billboard) in visible {
        draw_sprite(screen, world, &columns, sprite, &billboard);
    }
}
