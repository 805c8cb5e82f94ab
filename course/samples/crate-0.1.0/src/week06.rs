//! Week 6: sprites and the sky. The camera is level.

use std::f32::consts::TAU;
use std::ops::Range;

use given::{
    Billboard, Camera, Column, HOLE, NEAR, Screen, Sprite, Surface, TEXTURE_SIZE, View, World, vec2,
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
    [((turns * 1024.0).floor() as i32 & 1023) as usize, ((100.0 - 160.0 * ray.z) as usize).min(127)]
}

/// Where a sprite is on the screen. `None` if its depth is less than `NEAR`.
pub fn project(view: &View, sprite: &Sprite) -> Option<Billboard> {
    let feet = to_view(view, sprite.feet);
    if feet.z < NEAR {
        return None;
    }
    let foot = to_screen(view, feet);
    let size = sprite.size * (view.focal / feet.z);
    let low = foot - vec2(size.x / 2.0, size.y);
    Some(Billboard { depth: feet.z, low, high: low + size })
}

/// The rows of a column that are still open at a depth, on a screen of `height` rows.
pub fn open_rows(column: &Column, depth: f32, height: usize) -> Range<usize> {
    let last_in_front = column.windows.iter().rfind(|window| window.0 < depth);
    last_in_front.map_or(0..height, |window| window.1.clone())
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
        let step = TEXTURE_SIZE as f32 / (high[axis] - low[axis]);
        (((pixel as f32 + 0.5 - low[axis]) * step) as usize).min(TEXTURE_SIZE - 1)
    };
    let across = cut(low.x, 0..columns.len())..cut(high.x, 0..columns.len());
    for (x, column) in across.clone().zip(&columns[across]) {
        let open = open_rows(column, depth, screen.height);
        for y in cut(low.y, open.clone())..cut(high.y, open) {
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
        let skies = column.pieces.iter().filter(|piece| matches!(piece.1, Surface::Sky));
        for y in skies.flat_map(|piece| piece.0.clone()) {
            let [u, v] = sky_texel(&view, x, y);
            screen.set(x, y, world.sky[u][v], f32::INFINITY);
        }
    }
    let mut sprites =
        Vec::from_iter(world.sprites.iter().filter_map(|sprite| Some((sprite, project(&view, sprite)?))));
    sprites.sort_by(|a, b| b.1.depth.total_cmp(&a.1.depth));
    for (sprite, billboard) in sprites {
        draw_sprite(screen, world, &columns, sprite, &billboard);
    }
}
