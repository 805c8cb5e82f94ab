//! A portal renderer in the manner of Doom, with concave sectors, steps, textures, light and a sprite.
//!
//! Each screen column is one ray on the plan. The ray goes from sector to sector, and each wall that it meets
//! draws some rows and narrows the window of rows that are still open. So every pixel of the map is drawn
//! once, with no depth test. The price is that the camera must stay level.
//!
//! Build it with `rustc -O portals.rs`. Then `./portals out.ppm` draws a picture, and `./portals out.ppm 60`
//! draws a flight of 60 frames. Weeks 2 to 6 of the course derive it. Read `integer.rs` next.

use std::f32::consts::TAU;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

pub const WIDTH: usize = 960;
pub const HEIGHT: usize = 600;
/// The distance from the eye to the screen, in pixels. Half the width gives a field of view of 90 degrees.
const FOCAL: f32 = WIDTH as f32 / 2.0;
const HORIZON: f32 = HEIGHT as f32 / 2.0;

/// A point or a direction on the plan, which is the map seen from above.
type Vec2 = [f32; 2];
type Vec3 = [f32; 3];
/// A run of rows in one column of the screen.
type Rows = std::ops::Range<usize>;

// ---- The map ----

/// A part of the map with one floor and one ceiling.
pub struct Sector {
    /// The corners, in clockwise order. The shape may be concave.
    pub outline: &'static [[i32; 2]],
    /// The sector that this one lies inside. Every edge of the outline is a portal between the two.
    pub parent: usize,
    pub floor: i32,
    pub ceiling: i32,
    pub texture: Texture,
}

/// The outline of a rectangle that has its centre at `(x, y)`.
const fn rectangle(x: i32, y: i32, half_width: i32, half_length: i32) -> [[i32; 2]; 4] {
    let west = x - half_width;
    let east = x + half_width;
    let south = y - half_length;
    let north = y + half_length;
    [[west, north], [east, north], [east, south], [west, south]]
}

/// A ceiling at this height is the sky.
pub const OPEN: i32 = 176;
const SHORE: [[i32; 2]; 8] =
    [[-260, 250], [300, 250], [300, -230], [-20, -230], [-150, -150], [-150, -480], [-230, -480], [-330, 0]];
const GARDEN_WALL: [[i32; 2]; 6] = [[60, 220], [270, 220], [270, -200], [250, -200], [250, 200], [60, 200]];
/// A pillar is a sector whose floor meets its ceiling.
const PILLAR: Sector = Sector { outline: &[], parent: 5, floor: 144, ceiling: 144, texture: MARBLE };

/// The map is a temple on an island. Sector 0 is the endless sea. X is east, Y is north and Z is up.
pub const SECTORS: [Sector; 12] = [
    Sector { outline: &[], parent: 0, floor: -28, ceiling: OPEN, texture: WATER },
    Sector { outline: &SHORE, parent: 0, floor: 0, ceiling: OPEN, texture: GRASS },
    Sector { outline: &GARDEN_WALL, parent: 1, floor: 32, ceiling: OPEN, texture: BRICK },
    Sector { outline: &rectangle(0, 0, 164, 124), parent: 1, floor: 8, ceiling: OPEN, texture: STONE },
    Sector { outline: &rectangle(0, 0, 144, 104), parent: 3, floor: 16, ceiling: OPEN, texture: STONE },
    Sector { outline: &rectangle(0, 0, 124, 84), parent: 4, floor: 24, ceiling: 144, texture: STONE },
    Sector { outline: &rectangle(-104, -64, 10, 10), ..PILLAR },
    Sector { outline: &rectangle(0, -64, 10, 10), ..PILLAR },
    Sector { outline: &rectangle(104, -64, 10, 10), ..PILLAR },
    Sector { outline: &rectangle(-104, 64, 10, 10), ..PILLAR },
    Sector { outline: &rectangle(0, 64, 10, 10), ..PILLAR },
    Sector { outline: &rectangle(104, 64, 10, 10), ..PILLAR },
];

// ---- Walls and rays ----

/// The cross product is positive if `b` points to the left of `a`, and negative if it points to the right.
fn cross(a: Vec2, b: Vec2) -> f32 {
    a[0] * b[1] - a[1] * b[0]
}

fn dot(a: Vec2, b: Vec2) -> f32 {
    a[0] * b[0] + a[1] * b[1]
}

/// One side of a portal. Its ends are relative to the eye.
struct Wall {
    left: Vec2,
    right: Vec2,
    /// The sector behind the wall.
    next: usize,
    texture: Texture,
}

impl Wall {
    /// The vector from the left end to the right end.
    fn run(&self) -> Vec2 {
        [self.right[0] - self.left[0], self.right[1] - self.left[1]]
    }

    fn length(&self) -> f32 {
        let [x, y] = self.run();
        x.hypot(y)
    }
}

/// The walls of each sector. An edge gives one wall to the sector inside it and one to the sector outside.
fn set_up_walls(eye: Vec3) -> Vec<Vec<Wall>> {
    let from_eye = |[x, y]: [i32; 2]| [x as f32 - eye[0], y as f32 - eye[1]];
    let mut walls: Vec<Vec<Wall>> = SECTORS.iter().map(|_| Vec::new()).collect();
    for (index, sector) in SECTORS.iter().enumerate() {
        // The lawn has a sea wall of brick.
        let texture = if sector.texture == GRASS { BRICK } else { sector.texture };
        let outline = sector.outline;
        for corner in 0..outline.len() {
            let start = from_eye(outline[corner]);
            let end = from_eye(outline[(corner + 1) % outline.len()]);
            walls[index].push(Wall { left: start, right: end, next: sector.parent, texture });
            walls[sector.parent].push(Wall { left: end, right: start, next: index, texture });
        }
    }
    walls
}

/// Where a ray meets a wall.
struct Hit<'a> {
    wall: &'a Wall,
    depth: f32,
    /// The distance from the wall's left end.
    u: f32,
}

/// Finds where a ray from the eye meets the front of a wall. A ray through a corner meets only the wall
/// that starts there, so walls have no cracks.
fn intersect(ray: Vec2, wall: &Wall) -> Option<Hit<'_>> {
    // The wall's left end must be to the left of the ray, and its right end to the right.
    let left_side = cross(ray, wall.left);
    let right_side = cross(ray, wall.right);
    if left_side < 0.0 || right_side >= 0.0 {
        return None;
    }
    let across_ray = left_side - right_side;
    let depth = cross(wall.right, wall.left) / across_ray;
    let u = wall.length() * left_side / across_ray;
    Some(Hit { wall, depth, u })
}

/// The nearest wall on a ray that is deeper than `beyond`. A concave sector can have several on one ray.
fn nearest_wall(walls: &[Wall], ray: Vec2, beyond: f32) -> Option<Hit<'_>> {
    let mut nearest = None;
    let mut nearest_depth = f32::INFINITY;
    for wall in walls {
        let Some(hit) = intersect(ray, wall) else { continue };
        if hit.depth > beyond && hit.depth < nearest_depth {
            nearest_depth = hit.depth;
            nearest = Some(hit);
        }
    }
    nearest
}

/// The sector in which a ray starts is the one that owns the first wall on it. With no wall, it is the sea.
fn find_sector(walls: &[Vec<Wall>], ray: Vec2) -> usize {
    let mut nearest_sector = 0;
    let mut nearest_depth = f32::INFINITY;
    for (sector, sector_walls) in walls.iter().enumerate() {
        let Some(hit) = nearest_wall(sector_walls, ray, 0.0) else { continue };
        if hit.depth < nearest_depth {
            nearest_depth = hit.depth;
            nearest_sector = sector;
        }
    }
    nearest_sector
}

// ---- Drawing ----

/// Draws a frame by calling `set(x, y, colour, depth)`. The yaw is in radians, counter-clockwise from east.
pub fn render(eye: Vec3, yaw: f32, mut set: impl FnMut(usize, usize, [u8; 3], f32)) {
    let walls = set_up_walls(eye);
    let (sin, cos) = yaw.sin_cos();
    let forward = [cos, sin];
    let right = [sin, -cos];
    let to_tree = [TREE[0] - eye[0], TREE[1] - eye[1]];
    let sprite = Sprite { across: dot(to_tree, right), depth: dot(to_tree, forward) };

    for x in 0..WIDTH {
        let offset = (x as f32 + 0.5 - WIDTH as f32 / 2.0) / FOCAL;
        let ray = [0, 1].map(|axis| forward[axis] + right[axis] * offset);
        let set_pixel = |y, pixel: Pixel| set(x, y, pixel.colour, pixel.depth);
        let mut column = Column { eye, offset, ray, set_pixel };
        let sprite_window = column.walk(&walls, sprite.depth);
        column.draw_sprite(&sprite, sprite_window);
    }
}

/// What the screen shows at one place.
struct Pixel {
    colour: [u8; 3],
    /// The distance along the camera's forward axis.
    depth: f32,
}

/// The place of a sprite, as seen from the eye. A sprite faces the screen, so all of it has one depth.
struct Sprite {
    /// The distance of its middle to the right of the camera's forward axis.
    across: f32,
    depth: f32,
}

/// One column of the screen, while it is drawn.
struct Column<SetPixel> {
    eye: Vec3,
    /// How far the ray goes to the right for each unit of depth.
    offset: f32,
    /// The ray on the plan. It is scaled so that `eye + ray * depth` has that depth.
    ray: Vec2,
    /// The function that takes a row and its pixel.
    set_pixel: SetPixel,
}

impl<SetPixel: FnMut(usize, Pixel)> Column<SetPixel> {
    /// Follows the ray through the portals, and draws all that it meets. Returns the rows that were still
    /// open at the sprite's depth.
    fn walk(&mut self, walls: &[Vec<Wall>], sprite_depth: f32) -> Rows {
        let mut sector = find_sector(walls, self.ray);
        let mut depth_reached = 0.0;
        let mut window = 0..HEIGHT;
        let mut sprite_window = 0..HEIGHT;
        while !window.is_empty() {
            let front = &SECTORS[sector];
            let hit = nearest_wall(&walls[sector], self.ray, depth_reached);
            let depth = hit.as_ref().map_or(f32::INFINITY, |hit| hit.depth);

            // The ceiling and the floor in front of the wall take rows from the two ends of the window.
            let top = self.cut(front.ceiling, depth, window.clone());
            let bottom = self.cut(front.floor, depth, top..window.end);
            if front.ceiling == OPEN {
                self.draw_sky(window.start..top);
            } else {
                self.draw_flat(window.start..top, front, front.ceiling);
            }
            self.draw_flat(bottom..window.end, front, front.floor);

            // The wall takes the rest, except what the sector behind it leaves open.
            let Some(hit) = hit else { break };
            let back = &SECTORS[hit.wall.next];
            window.start = self.cut(back.ceiling, depth, top..bottom);
            window.end = self.cut(back.floor, depth, window.start..bottom);
            self.draw_wall(top..window.start, front, &hit);
            self.draw_wall(window.end..bottom, front, &hit);

            if depth < sprite_depth {
                sprite_window = window.clone();
            }
            sector = hit.wall.next;
            depth_reached = depth;
        }
        sprite_window
    }

    /// The first row whose centre is below a point at this height and depth, kept within a window.
    fn cut(&self, height: i32, depth: f32, window: Rows) -> usize {
        let y = HORIZON - (height as f32 - self.eye[2]) * FOCAL / depth;
        let row = (y - 0.5).ceil() as usize;
        row.clamp(window.start, window.end)
    }

    fn draw_wall(&mut self, rows: Rows, front: &Sector, hit: &Hit) {
        // A wall that runs north and south is lighter than one that runs east and west.
        let turned_away = 7.0 * hit.wall.run()[0].abs() / hit.wall.length();
        let darkness = darkness_in(front) / 3.0 + turned_away - 2.0;
        for y in rows {
            let height = self.eye[2] + slope_of(y) * hit.depth;
            let colour = shade(hit.wall.texture, [hit.u, -height], darkness, hit.depth);
            (self.set_pixel)(y, Pixel { colour, depth: hit.depth });
        }
    }

    /// A flat is a floor or a ceiling.
    fn draw_flat(&mut self, rows: Rows, sector: &Sector, height: i32) {
        for y in rows {
            let slope = slope_of(y);
            let depth = (height as f32 - self.eye[2]) / slope;
            let u = self.eye[0] + self.ray[0] * depth;
            let v = -(self.eye[1] + self.ray[1] * depth);
            let colour = if sector.texture == WATER {
                sea(self.ray, slope, [u, v])
            } else {
                shade(sector.texture, [u, v], darkness_in(sector), depth)
            };
            (self.set_pixel)(y, Pixel { colour, depth });
        }
    }

    fn draw_sky(&mut self, rows: Rows) {
        for y in rows {
            let colour = ramp_colour(SKY, sky(self.ray, slope_of(y)));
            (self.set_pixel)(y, Pixel { colour, depth: f32::INFINITY });
        }
    }

    /// Draws the tree over the map, but only in the rows that were still open at its depth.
    fn draw_sprite(&mut self, sprite: &Sprite, window: Rows) {
        let u = self.offset * sprite.depth - sprite.across;
        if sprite.depth <= NEAREST_SPRITE || u.abs() >= TREE_HEIGHT as f32 / 2.0 {
            return;
        }
        let top = self.cut(TREE_HEIGHT, sprite.depth, window.clone());
        let bottom = self.cut(0, sprite.depth, window);
        for y in top..bottom {
            let v = self.eye[2] + slope_of(y) * sprite.depth;
            if let Some(colour) = tree(u.floor() as i32, v as i32) {
                (self.set_pixel)(y, Pixel { colour, depth: sprite.depth });
            }
        }
    }
}

/// How far the ray through the centre of row `y` rises for each unit of depth.
fn slope_of(y: usize) -> f32 {
    (HORIZON - y as f32 - 0.5) / FOCAL
}

/// A sector under a roof is darker than one under the sky, by this many steps of brightness.
fn darkness_in(sector: &Sector) -> f32 {
    if sector.ceiling == OPEN { 0.0 } else { 6.0 }
}

/// The colour of a point on a surface. It is darker by one step for every 160 units of depth.
fn shade(texture: Texture, [u, v]: [f32; 2], darkness: f32, depth: f32) -> [u8; 3] {
    let brightness = texel(texture, u.floor() as i32, v.floor() as i32) as f32;
    ramp_colour(texture, brightness - darkness - depth / 160.0)
}

// ---- The textures, the sky and the sprite ----

/// A texture is named by its ramp of colours, which goes from shadow through a middle tone to full light.
type Texture = [u32; 3];
const STONE: Texture = [0x1c1430, 0x9a7468, 0xffe2b0];
const MARBLE: Texture = [0x241c40, 0xb0909c, 0xfff4dc];
const GRASS: Texture = [0x0c1424, 0x3c6238, 0xd0d060];
const BRICK: Texture = [0x180c24, 0x8c4038, 0xf8a868];
const WATER: Texture = [0x14285c, 0x8c5c90, 0xffd8a0];
const SKY: Texture = [0x20286c, 0xe07888, 0xfff4b8];

/// The red, green and blue at a brightness from 0 to 32 on a texture's ramp.
fn ramp_colour(texture: Texture, brightness: f32) -> [u8; 3] {
    // The ramp's three tones are at positions 0, 1 and 2.
    let position = (brightness / 16.0).clamp(0.0, 1.999);
    let darker = channels(texture[position as usize]);
    let lighter = channels(texture[position as usize + 1]);
    [0, 1, 2].map(|channel| (darker[channel] + (lighter[channel] - darker[channel]) * position.fract()) as u8)
}

/// The red, green and blue of `0xRRGGBB`.
fn channels(tone: u32) -> [f32; 3] {
    let [_, red, green, blue] = tone.to_be_bytes();
    [red, green, blue].map(f32::from)
}

/// A number from 0 to 7 that looks random, but is always the same for the same point.
fn noise(x: i32, y: i32) -> i32 {
    let hash = x.wrapping_mul(0x2c1b_3c6d) ^ y.wrapping_mul(0x297a_2d39);
    let stirred = (hash ^ (hash >> 15)).wrapping_mul(0x4f1b_bcdd);
    (stirred >> 24) & 7
}

/// The brightness of a texel, from 0 to 31. Textures repeat every 64 units.
fn texel(texture: Texture, u: i32, v: i32) -> i32 {
    let u = u.rem_euclid(64);
    let v = v.rem_euclid(64);
    match texture {
        MARBLE => {
            let fluting = (u % 5 - 2).abs() * 2;
            21 + fluting + noise(u, v / 4) / 3
        }
        GRASS => 14 + noise(u, v) / 2 + noise(u / 4, v / 4) / 2,
        BRICK => blocks([16, 8], u, v),
        _ => blocks([32, 16], u, v),
    }
}

/// Blocks are laid in rows, with every second row moved by half a block and mortar between them.
fn blocks([width, height]: [i32; 2], u: i32, v: i32) -> i32 {
    const MORTAR: i32 = 14;
    let row = v / height;
    let along_row = (u + row * width / 2) % 64;
    if along_row % width == 0 || v % height == 0 {
        return MORTAR;
    }
    20 + noise(along_row / width, row) / 2 + noise(u, v) / 3
}

/// The sky's brightness along a ray that rises by `slope` for each unit of depth.
fn sky(ray: Vec2, slope: f32) -> f32 {
    const SUN_ANGLE: f32 = 0.75;
    const SUN_RISE: f32 = 0.13;
    let angle = ray[1].atan2(ray[0]);
    // This is the height gained for each unit of true distance.
    let rise = slope / ray[0].hypot(ray[1]);

    // The angle from the sun is wrapped so that it is at most half a turn either way.
    let from_sun = (angle - SUN_ANGLE + TAU / 2.0).rem_euclid(TAU) - TAU / 2.0;
    let gradient = 23.0 - rise * 33.0 - from_sun.abs() * 2.5;
    let glow = (0.09 / (from_sun.powi(2) + (rise - SUN_RISE).powi(2))).min(20.0);
    let bands = (rise * 38.0 + 2.0 * (angle * 5.0 + rise * 9.0).sin()).sin();
    let clouds = bands * (angle * 3.0).sin();
    gradient + glow / 2.0 + clouds * 1.2
}

/// The sea mirrors the sky, and its waves tilt the mirror.
fn sea(ray: Vec2, slope: f32, [u, v]: [f32; 2]) -> [u8; 3] {
    let phase = (u - v) / 6.0 + 2.0 * ((u + v) / 31.0).sin() + 3.0 * (v / 43.0).sin();
    let reflected_slope = -slope * (1.0 + phase.sin() / 4.0);
    ramp_colour(WATER, sky(ray, reflected_slope) - 1.0)
}

/// The sprite is a tree that stands at this point of the lawn.
const TREE: Vec2 = [-240.0, 60.0];
const TREE_HEIGHT: i32 = 160;
/// A sprite at this depth or nearer is not drawn.
const NEAREST_SPRITE: f32 = 4.0;

/// The tree's colour at `u` units right of its trunk and `v` units up, or `None` for a hole.
fn tree(u: i32, v: i32) -> Option<[u8; 3]> {
    // The crown is an ellipse with a ragged edge.
    let leaves = noise(u >> 2, v >> 2) + noise((u + 2) >> 3, v >> 3);
    let above_middle = v - 92;
    let is_crown = 3 * u * u + above_middle * above_middle < 3400 + 80 * leaves;
    let is_trunk = u.abs() < 5 && above_middle < 0;
    if is_crown {
        let brightness = 2 + leaves / 2 + (v + 2 * u) / 14;
        Some(ramp_colour(GRASS, brightness as f32))
    } else if is_trunk {
        let brightness = 7 + u / 2;
        Some(ramp_colour(BRICK, brightness as f32))
    } else {
        None
    }
}

// ---- The program ----

/// The file for each frame that the command line asks for: `OUT.ppm` alone, or `OUT.0000.ppm` and so on.
fn output_paths() -> Result<Vec<PathBuf>, String> {
    let usage = "usage: portals OUT.ppm [FRAMES], where FRAMES is from 1 to 65535";
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match &arguments[..] {
        [path] => Ok(vec![PathBuf::from(path)]),
        [path, frames] => {
            let frames: NonZeroU16 = frames.to_string_lossy().parse().map_err(|_| usage)?;
            let numbered = |frame| Path::new(path).with_extension(format!("{frame:04}.ppm"));
            Ok((0..frames.get()).map(numbered).collect())
        }
        _ => Err(usage.to_string()),
    }
}

/// A PPM file is a short header, and then a byte each of red, green and blue for every pixel.
fn write_ppm(path: &Path, pixels: &[[u8; 3]]) -> Result<(), String> {
    let mut file = format!("P6\n{WIDTH} {HEIGHT}\n255\n").into_bytes();
    file.extend(pixels.as_flattened());
    std::fs::write(path, file).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn main() -> Result<(), String> {
    let paths = output_paths()?;
    for (frame, path) in paths.iter().enumerate() {
        // The flight goes once round the temple, and always faces it.
        let yaw = TAU * (0.1875 + frame as f32 / paths.len() as f32);
        let eye = [-430.0 * yaw.cos(), -430.0 * yaw.sin(), 56.0];

        let mut pixels = vec![[0; 3]; WIDTH * HEIGHT];
        render(eye, yaw, |x, y, colour, _depth| pixels[y * WIDTH + x] = colour);
        write_ppm(path, &pixels)?;
    }
    Ok(())
}
