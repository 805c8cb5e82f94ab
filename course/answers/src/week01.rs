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
    let mut nearest = 0;
    let mut least_error = i32::MAX;
    for (index, entry) in palette.iter().enumerate() {
        let mut error = 0;
        for channel in 0..3 {
            let difference = i32::from(entry[channel]) - i32::from(colour[channel]);
            error += difference * difference;
        }
        if error < least_error {
            nearest = index as u8;
            least_error = error;
        }
    }
    nearest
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
    let dx = to[0] - from[0];
    let dy = to[1] - from[1];
    let steps = dx.abs().max(dy.abs());
    for step in 0..=steps {
        let part = step as f32 / steps.max(1) as f32;
        let x = from[0] + (dx as f32 * part).round() as i32;
        let y = from[1] + (dy as f32 * part).round() as i32;
        plot(screen, x, y, colour);
    }
}

/// The pixel of a point on the plan. `centre` is at pixel `(width / 2, height / 2)`, north is up, and a unit of the
/// world is `scale` pixels. Round to the nearest pixel.
pub fn plan_to_pixel(screen: &Screen, centre: Vec2, scale: f32, point: Vec2) -> [i32; 2] {
    let offset = (point - centre) * scale;
    let x = screen.width as i32 / 2 + offset.x.round() as i32;
    let y = screen.height as i32 / 2 - offset.y.round() as i32;
    [x, y]
}

/// Draws every wall of every sector as a line: a solid wall in colour 95, and a portal in colour 156.
pub fn draw_plan(screen: &mut Screen, world: &World, centre: Vec2, scale: f32) {
    for sector in &world.sectors {
        for wall in &sector.walls {
            let from = plan_to_pixel(screen, centre, scale, wall.left);
            let to = plan_to_pixel(screen, centre, scale, wall.right);
            let colour = if wall.next.is_some() { 156 } else { 95 };
            line(screen, from, to, colour);
        }
    }
}

/// Given: the plan, the camera's field of view, and your light table below them.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    const GOLD: u8 = 254;
    let eye = camera.eye.xy();
    let centre = eye + vec2(70.0, 220.0);
    let scale = 0.18;
    draw_plan(screen, world, centre, scale);

    for angle in [camera.yaw - camera.fov / 2.0, camera.yaw + camera.fov / 2.0] {
        let direction = vec2(angle.cos(), angle.sin());
        let from = plan_to_pixel(screen, centre, scale, eye);
        let to = plan_to_pixel(screen, centre, scale, eye + direction * 90.0);
        line(screen, from, to, GOLD);
    }

    let left = screen.width as i32 / 2 - 128;
    let top = screen.height as i32 - SHADES as i32;
    for (y, row) in (top..).zip(colormap(&world.palette)) {
        for (x, colour) in (left..).zip(row) {
            plot(screen, x, y, colour);
        }
    }
}
