//! Week 1: pixels, the palette and lines.

use given::{Camera, Colormap, Palette, Rgb, SHADES, Screen, Vec2, World, vec2};

/// Sets pixel `(x, y)` in `screen.pixels`. A pixel that is outside the screen is ignored.
pub fn plot(screen: &mut Screen, x: i32, y: i32, colour: u8) {
    if (0..screen.width as i32).contains(&x) && (0..screen.height as i32).contains(&y) {
        screen.pixels[y as usize * screen.width + x as usize] = colour;
    }
}

/// The screen as a file would hold it: three bytes for each pixel, red then green then blue, row by row.
pub fn to_rgb(screen: &Screen, palette: &Palette) -> Vec<u8> {
    screen.pixels.iter().flat_map(|&index| palette[usize::from(index)]).collect()
}

/// The index of the palette's nearest colour, by the sum of the squared differences in red, green and blue.
pub fn nearest_colour(palette: &Palette, colour: Rgb) -> u8 {
    let error = |index: &u8| -> i32 {
        let entry = palette[usize::from(*index)];
        (0..3).map(|channel| (i32::from(entry[channel]) - i32::from(colour[channel])).pow(2)).sum()
    };
    (0..=255).rev().min_by_key(error).unwrap_or(0)
}

/// The light table. In row `shade`, each channel of a colour is multiplied by `SHADES - shade` and then divided by
/// `SHADES`, in integers, and the entry is the nearest colour to that.
pub fn colormap(palette: &Palette) -> Colormap {
    let mut table = [[0; 256]; SHADES];
    for (shade, row) in table.iter_mut().enumerate() {
        for (entry, colour) in row.iter_mut().zip(palette) {
            let dimmed = colour.map(|channel| (usize::from(channel) * (SHADES - shade) / SHADES) as u8);
            *entry = nearest_colour(palette, dimmed);
        }
    }
    table
}

/// Draws a line between two pixels, both included. It has one pixel for each step along its longer axis.
pub fn line(screen: &mut Screen, from: [i32; 2], to: [i32; 2], colour: u8) {
    let (dx, dy) = (to[0] - from[0], to[1] - from[1]);
    let steps = dx.abs().max(dy.abs());
    for step in 0..=steps {
        let part = step as f32 / steps.max(1) as f32;
        let x = (from[0] as f32 + dx as f32 * part).round() as i32;
        let y = (from[1] as f32 + dy as f32 * part).round() as i32;
        plot(screen, x, y, colour);
    }
}

/// The pixel of a point on the plan. `centre` is at pixel `(width / 2, height / 2)`, north is up, and a unit of the
/// world is `scale` pixels. Round to the nearest pixel.
pub fn plan_to_pixel(screen: &Screen, centre: Vec2, scale: f32, point: Vec2) -> [i32; 2] {
    let x = (screen.width / 2) as f32 + point.x * scale - centre.x * scale;
    let y = (screen.height / 2) as f32 - point.y * scale + centre.y * scale;
    [x.round() as i32, y.round() as i32]
}

/// Draws every wall of every sector as a line: a solid wall in colour 95, and a portal in colour 156.
pub fn draw_plan(screen: &mut Screen, world: &World, centre: Vec2, scale: f32) {
    for wall in world.sectors.iter().flat_map(|sector| &sector.walls) {
        let [from, to] = [wall.left, wall.right].map(|end| plan_to_pixel(screen, centre, scale, end));
        line(screen, to, from, if wall.next.is_some() { 156 } else { 95 });
    }
}

/// Given: the plan, the camera's field of view, and your light table below them.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let (eye, centre, scale) = (camera.eye.xy(), camera.eye.xy() + vec2(70.0, 220.0), 0.18);
    draw_plan(screen, world, centre, scale);
    for angle in [camera.yaw - camera.fov / 2.0, camera.yaw + camera.fov / 2.0] {
        let [from, to] = [eye, eye + vec2(angle.cos(), angle.sin()) * 90.0]
            .map(|end| plan_to_pixel(screen, centre, scale, end));
        line(screen, from, to, 254);
    }
    let (left, top) = (screen.width as i32 / 2 - 128, screen.height as i32 - SHADES as i32);
    for (y, row) in (top..).zip(colormap(&world.palette)) {
        (left..).zip(row).for_each(|(x, colour)| plot(screen, x, y, colour));
    }
}
