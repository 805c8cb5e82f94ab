//! A grid ray caster in the manner of Wolfenstein 3D, with textured walls and floors, shadows and a pool.
//!
//! The world is a grid of cells, and each is empty or a solid cube. One ray on the plan finds the wall for a
//! whole screen column, and the wall's depth gives its height on the screen. The price is that the camera
//! must stay level, and that all walls have one height and meet at right angles.
//!
//! Build it with `rustc -O grid.rs`. Then `./grid out.ppm` draws a picture, and `./grid out.ppm 60` draws a
//! flight of 60 frames. Weeks 1 to 4 of the course derive it. Read `portals.rs` next.

use std::f32::consts::TAU;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

pub const WIDTH: usize = 960;
pub const HEIGHT: usize = 600;
/// The distance from the eye to the screen, in pixels. Half the width gives a field of view of 90 degrees.
const FOCAL: f32 = WIDTH as f32 / 2.0;
const HORIZON: f32 = HEIGHT as f32 / 2.0;
/// The side of a cell and the height of a wall. A texel is one unit.
pub const CELL: f32 = 64.0;
/// The unit vector towards the sun. X is east, Y is north and Z is up.
const SUN: [f32; 3] = [-0.64, -0.6, 0.48];

/// A walled garden, with north at the top. The solid cells are brick `#`, a window `W`, a door `D` and a
/// hedge `H`. The empty ones are paving `.`, lawn `,` and water `~`.
#[rustfmt::skip]
pub const MAP: [&str; 9] = [
    "##W#D#W####",
    "#H,,.,,,,H#",
    "W,.......,W",
    "##WD..H..,#",
    "D....W#...D",
    "#.~~~..H.,#",
    "W.~~~....,W",
    "#H~~~.,,,H#",
    "###W#D#W###",
];

/// A point or a direction on the plan, which is the map seen from above.
type Vec2 = [f32; 2];
/// Red, green and blue, each from 0 to 255.
type Colour = [f32; 3];

/// A level camera.
pub struct Camera {
    pub eye: [f32; 3],
    /// The direction of view in radians, counter-clockwise from east.
    pub yaw: f32,
}

/// What the screen shows at one place.
#[derive(Clone, Copy, Default)]
pub struct Pixel {
    pub colour: Colour,
    /// The distance along the camera's forward axis.
    pub depth: f32,
}

// ---- The map and its rays ----

/// The letter of a cell. Everything outside the map is brick, so every ray ends.
pub fn letter([x, y]: [i32; 2]) -> u8 {
    let is_inside = (0..MAP[0].len() as i32).contains(&x) && (0..MAP.len() as i32).contains(&y);
    if !is_inside {
        return b'#';
    }
    let row = MAP[MAP.len() - 1 - y as usize];
    row.as_bytes()[x as usize]
}

pub fn is_solid(cell: [i32; 2]) -> bool {
    !matches!(letter(cell), b'.' | b',' | b'~')
}

fn cell_of(point: Vec2) -> [i32; 2] {
    point.map(|coordinate| (coordinate / CELL).floor() as i32)
}

/// A ray on the plan.
#[derive(Clone, Copy)]
struct Ray {
    origin: Vec2,
    direction: Vec2,
}

impl Ray {
    fn at(self, distance: f32) -> Vec2 {
        [0, 1].map(|axis| self.origin[axis] + self.direction[axis] * distance)
    }
}

/// The ray through the centre of screen column `x`. Its forward part has length 1, so a distance along it
/// is a depth. Using the true distance instead would bend straight walls, which is the fisheye effect.
fn column_ray(camera: &Camera, x: usize) -> Ray {
    let (sin, cos) = camera.yaw.sin_cos();
    let forward = [cos, sin];
    let right = [sin, -cos];
    let offset = (x as f32 + 0.5 - WIDTH as f32 / 2.0) / FOCAL;
    let direction = [0, 1].map(|axis| forward[axis] + right[axis] * offset);
    Ray { origin: [camera.eye[0], camera.eye[1]], direction }
}

/// Where a ray enters a solid cell.
struct Hit {
    cell: [i32; 2],
    distance: f32,
    /// The axis is 0 if the ray crossed a line of constant x there, and 1 for a line of constant y.
    axis: usize,
}

/// Finds the first solid cell on a ray, by a digital differential analyser (DDA). It visits every cell on
/// the way, since it always crosses whichever grid line comes next.
fn cast(ray: Ray) -> Hit {
    let mut cell = cell_of(ray.origin);
    let mut next_crossing = [0, 1].map(|axis| first_crossing(ray, cell, axis));
    loop {
        let axis = if next_crossing[0] < next_crossing[1] { 0 } else { 1 };
        cell[axis] += if ray.direction[axis] < 0.0 { -1 } else { 1 };
        if is_solid(cell) {
            return Hit { cell, distance: next_crossing[axis], axis };
        }
        next_crossing[axis] += CELL / ray.direction[axis].abs();
    }
}

/// The distance at which a ray that starts in a cell first crosses a grid line of one axis.
fn first_crossing(ray: Ray, cell: [i32; 2], axis: usize) -> f32 {
    let direction = ray.direction[axis];
    if direction == 0.0 {
        return f32::INFINITY;
    }
    let line = if direction < 0.0 { cell[axis] } else { cell[axis] + 1 };
    (line as f32 * CELL - ray.origin[axis]) / direction
}

// ---- Drawing ----

/// Draws a frame, with one ray for each column. The pixels are stored row by row from the top.
pub fn render(camera: &Camera) -> Vec<Pixel> {
    let mut pixels = vec![Pixel::default(); WIDTH * HEIGHT];
    for x in 0..WIDTH {
        let ray = column_ray(camera, x);
        let hit = cast(ray);
        for y in 0..HEIGHT {
            pixels[y * WIDTH + x] = draw_pixel(camera.eye[2], ray, &hit, y);
        }
    }
    pixels
}

/// What row `y` of a column shows: the sky above the wall, the wall, or the floor in front of it.
fn draw_pixel(eye_height: f32, ray: Ray, hit: &Hit, y: usize) -> Pixel {
    // By similar triangles, the pixel's ray rises by `slope` for each unit of depth.
    let slope = (HORIZON - y as f32 - 0.5) / FOCAL;
    let height_at_wall = eye_height + slope * hit.distance;
    if height_at_wall >= CELL {
        return Pixel { colour: sky(ray.direction, slope), depth: f32::INFINITY };
    }
    if height_at_wall >= 0.0 {
        return Pixel { colour: wall(ray, hit, height_at_wall), depth: hit.distance };
    }

    let depth = eye_height / -slope;
    let point = ray.at(depth);
    let mut colour = floor(point);
    if letter(cell_of(point)) == b'~' {
        // A reflected ray is the same on the plan, so it needs no new cast. Only its height flips.
        let ripple = 1.2 * (depth * 0.9 + point[0] * 0.1).sin();
        let height = -height_at_wall + ripple;
        let reflection = if height < CELL { wall(ray, hit, height) } else { sky(ray.direction, -slope) };
        // Water reflects less as the eye looks more steeply into it.
        let reflectance = 0.9 + 0.7 * slope;
        colour = mix(colour, reflection, reflectance);
    }
    Pixel { colour, depth }
}

/// The colour of the wall that a ray hit, at a height.
fn wall(ray: Ray, hit: &Hit, height: f32) -> Colour {
    // Stopping just short of the wall keeps the start of the shadow ray in an empty cell.
    let point = ray.at(hit.distance - 0.01);
    // The wall's normal points back along the axis that the ray crossed, so it is 1 or -1 on that axis.
    let normal = -ray.direction[hit.axis].signum();
    // The texture's u runs from left to right, whichever side of the cell this is.
    let u = if hit.axis == 0 { point[1] * normal } else { -point[0] * normal };
    let texel = texture(letter(hit.cell), u.rem_euclid(CELL) as i32, height as i32);
    light(texel, point, height, normal * SUN[hit.axis])
}

/// The colour of the floor at a point of the plan.
fn floor(point: Vec2) -> Colour {
    let texel = texture(letter(cell_of(point)), point[0] as i32, point[1] as i32);
    light(texel, point, 0.0, SUN[2])
}

/// Lights a texel by Lambert's law. `facing` is the cosine between its surface's normal and the sun.
fn light(texel: Colour, point: Vec2, height: f32, facing: f32) -> Colour {
    const AMBIENT: [f32; 3] = [0.54, 0.56, 0.7];
    const SUNLIGHT: [f32; 3] = [1.0, 0.8, 0.42];
    let strength = if facing > 0.0 && sees_sun(point, height) { facing } else { 0.0 };
    [0, 1, 2].map(|channel| texel[channel] * (AMBIENT[channel] + SUNLIGHT[channel] * strength))
}

/// Whether a ray from a point towards the sun has risen above the walls by the time that it meets one.
fn sees_sun(point: Vec2, height: f32) -> bool {
    let hit = cast(Ray { origin: point, direction: [SUN[0], SUN[1]] });
    let height_at_wall = height + SUN[2] * hit.distance;
    height_at_wall >= CELL
}

// ---- The sky and the textures ----

const HAZE: Colour = [255.0, 214.0, 170.0];
const ZENITH: Colour = [66.0, 126.0, 208.0];
const CLOUD: Colour = [255.0, 236.0, 220.0];
const PAVING: Colour = [222.0, 200.0, 168.0];
const POOL: Colour = [20.0, 130.0, 150.0];
const FLOWER: Colour = [250.0, 130.0, 160.0];
const DARK_LEAF: Colour = [30.0, 74.0, 36.0];
const PALE_LEAF: Colour = [104.0, 156.0, 58.0];
const DOOR: Colour = [50.0, 116.0, 136.0];
const GLASS: Colour = [60.0, 130.0, 220.0];
const ARCH: Colour = [226.0, 210.0, 180.0];
const STONE: Colour = [206.0, 190.0, 164.0];
const BRICK: Colour = [196.0, 108.0, 76.0];
const MORTAR: Colour = [90.0, 80.0, 70.0];

/// The sky is a gradient, with a level layer of cloud that is projected as a floor is.
fn sky([x, y]: Vec2, slope: f32) -> Colour {
    let clear = mix(HAZE, ZENITH, (2.0 * slope / x.hypot(y)).sqrt());

    let u = x / (slope + 0.1);
    let v = y / (slope + 0.1);
    let mut cloud = 0.0;
    for scale in [1.0, 2.0, 4.0, 8.0] {
        cloud += smooth_noise(u * scale, v * scale) / scale;
    }
    mix(clear, CLOUD, 2.0 * (cloud - 1.0))
}

/// The texel at `(u, v)` of the texture for a letter of the map. On a wall, v runs upwards.
fn texture(letter: u8, u: i32, v: i32) -> Colour {
    let colour = match letter {
        b'.' => blocks(PAVING, [16, 16], u, v),
        b'~' => blocks(POOL, [8, 8], u, v),
        b',' | b'H' if noise(v, u) > 0.965 => FLOWER,
        b',' | b'H' => leaves(u, v),
        _ => masonry(letter, u, v),
    };
    let grain = 0.94 + 0.12 * noise(u, v);
    colour.map(|channel| channel * grain)
}

/// A brick wall with ivy, and with a door or a window if the letter says so.
fn masonry(letter: u8, u: i32, v: i32) -> Colour {
    // An arch is all the texels within some distance of an upright line.
    let from_line = (u as f32 - 31.5).hypot((v - 34).max(0) as f32);
    // The ivy is thicker towards the top of the wall.
    let growth = smooth_noise(u as f32 / 7.0, v as f32 / 6.0) + 0.3 * noise(v, u);
    let is_ivy = growth > 1.55 - v as f32 / 64.0;
    let is_base_or_top = !(8..58).contains(&v);
    match letter {
        b'D' if from_line < 13.0 => blocks(DOOR, [4, 64], u, v),
        b'D' if from_line < 16.0 => blocks(ARCH, [64, 7], u, v),
        b'W' if from_line < 11.0 && v > 17 => blocks(GLASS, [4, 5], u, v),
        b'W' if from_line < 16.0 && v > 13 => blocks(ARCH, [64, 7], u, v),
        _ if is_ivy => leaves(u, v),
        _ if is_base_or_top => blocks(STONE, [16, 8], u, v),
        _ => blocks(BRICK, [8, 4], u, v),
    }
}

/// Blocks are laid in rows, with every second row moved by half a block and mortar between them.
fn blocks(colour: Colour, [width, height]: [i32; 2], u: i32, v: i32) -> Colour {
    let row = v / height;
    let along_row = u + (row % 2) * width / 2;
    let brightness = 0.8 + 0.3 * noise(along_row / width, row);
    let block = colour.map(|channel| channel * brightness);
    let is_joint = along_row % width == 0 || v % height == 0;
    if is_joint { mix(block, MORTAR, 0.55) } else { block }
}

fn leaves(u: i32, v: i32) -> Colour {
    mix(DARK_LEAF, PALE_LEAF, smooth_noise(u as f32 * 0.6, v as f32 * 0.6))
}

/// A number from 0 to 1 that looks random, but is always the same for one point.
fn noise(x: i32, y: i32) -> f32 {
    let hash = (x.wrapping_mul(374_761_393) ^ y.wrapping_mul(668_265_263)) as u32;
    let stirred = (hash ^ (hash >> 13)).wrapping_mul(1_274_126_177);
    (stirred >> 16) as f32 / 65_536.0
}

/// Value noise, which interpolates `noise` between the four nearest whole points.
fn smooth_noise(x: f32, y: f32) -> f32 {
    let left = x.floor() as i32;
    let top = y.floor() as i32;
    let across = x - x.floor();
    let down = y - y.floor();
    let upper = noise(left, top) * (1.0 - across) + noise(left + 1, top) * across;
    let lower = noise(left, top + 1) * (1.0 - across) + noise(left + 1, top + 1) * across;
    upper * (1.0 - down) + lower * down
}

/// The colour that is a fraction of the way from one colour to another.
fn mix(from: Colour, to: Colour, fraction: f32) -> Colour {
    let fraction = fraction.clamp(0.0, 1.0);
    [0, 1, 2].map(|channel| from[channel] + (to[channel] - from[channel]) * fraction)
}

// ---- The program ----

/// The flight turns once round over the pool as `time` goes from 0 to 1.
pub fn flight(time: f32) -> Camera {
    let yaw = TAU * (time + 0.165);
    let eye = [228.0 - 20.0 * yaw.cos(), 200.0 - 44.0 * yaw.sin(), 22.0];
    Camera { eye, yaw }
}

/// The file for each frame that the command line asks for: `OUT.ppm` alone, or `OUT.0000.ppm` and so on.
fn output_paths() -> Result<Vec<PathBuf>, String> {
    let usage = "usage: grid OUT.ppm [FRAMES], where FRAMES is from 1 to 65535";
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
fn write_ppm(path: &Path, pixels: &[Pixel]) -> Result<(), String> {
    let mut file = format!("P6\n{WIDTH} {HEIGHT}\n255\n").into_bytes();
    for pixel in pixels {
        file.extend(pixel.colour.map(|channel| channel as u8));
    }
    std::fs::write(path, file).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn main() -> Result<(), String> {
    let paths = output_paths()?;
    for (frame, path) in paths.iter().enumerate() {
        let camera = flight(frame as f32 / paths.len() as f32);
        write_ppm(path, &render(&camera))?;
    }
    Ok(())
}
