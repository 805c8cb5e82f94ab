//! An evening sky all the way round: a low sun, lit clouds and two ranges of hills.
//!
//! A direction is given by `turn`, which runs from 0 to 1 clockwise from east, and `rise`, which is 0 at the horizon
//! and 1 at the top of the picture.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};

use crate::colour::{gradient, rgb};
use crate::noise::{clouds, smoothstep};

const WIDTH: u32 = 1536;
const HEIGHT: u32 = 416;
/// The row at which a scene puts the horizon of a sky picture.
const HORIZON: f32 = HEIGHT as f32 * 0.875;
/// The sun is in the south-west.
const SUN_TURN: f32 = 0.36;
const SUN_RISE: f32 = 0.27;

/// A range of hills.
struct Hills {
    /// The number of peaks in a whole turn.
    peaks: i32,
    /// The greatest rise that a peak can have.
    tallest: f32,
    seed: i32,
    colour: u32,
}

/// The ranges, from far to near.
const HILLS: [Hills; 2] = [
    Hills { peaks: 12, tallest: 0.26, seed: 90, colour: 0x8480a8 },
    Hills { peaks: 18, tallest: 0.15, seed: 95, colour: 0x4c5878 },
];

pub fn dusk() -> RgbaImage {
    RgbaImage::from_fn(WIDTH, HEIGHT, |x, y| {
        let turn = x as f32 / WIDTH as f32;
        let rise = 1.0 - y as f32 / HORIZON;
        let warmth = ((turn - SUN_TURN) * TAU).cos() * 0.5 + 0.5;

        let mut colour = clear_sky(rise, warmth);
        colour = add_sun(colour, turn, rise);
        colour = add_clouds(colour, turn, rise, warmth);
        for hills in &HILLS {
            colour = add_hills(colour, turn, rise, hills);
        }
        to_sky_pixel(colour)
    })
}

/// The renderer sorts a picture's colours by six bits a channel. A seventh would make the file half as large again.
fn to_sky_pixel(colour: Vec3) -> Rgba<u8> {
    let [red, green, blue] = colour.to_array().map(|channel| {
        let six_bits = (channel * 255.0).round() as u8 >> 2;
        six_bits << 2 | 2
    });
    Rgba([red, green, blue, 255])
}

fn clear_sky(rise: f32, warmth: f32) -> Vec3 {
    let tone = rise.max(0.0).powf(0.75);
    let cool = gradient(&[0xe8b8a0, 0xb0a4c0, 0x7088bc, 0x4868a8, 0x34508c, 0x34508c], tone);
    let warm = gradient(&[0xffd890, 0xf4b484, 0xa098b8, 0x5470ac, 0x34508c, 0x34508c], tone);
    cool.lerp(warm, warmth)
}

fn add_sun(behind: Vec3, turn: f32, rise: f32) -> Vec3 {
    let from_sun = Vec2::new((turn - SUN_TURN) * WIDTH as f32, (rise - SUN_RISE) * HORIZON).length();
    let glow = smoothstep(90.0, 0.0, from_sun).powi(2) * 0.7;
    let disc = smoothstep(12.0, 10.0, from_sun);
    behind.lerp(rgb(0xfff4d0), glow.max(disc))
}

fn add_clouds(behind: Vec3, turn: f32, rise: f32, warmth: f32) -> Vec3 {
    let cover = cloud_cover(turn, rise);
    let thickening_upwards = cloud_cover(turn, rise + 0.008) - cloud_cover(turn, rise - 0.008);

    // The low sun lights a cloud's underside, and shines through its thin parts.
    let underside = smoothstep(-0.06, 0.08, thickening_upwards);
    let thinness = smoothstep(0.72, 0.5, cover);
    let light = underside * 0.6 + warmth * 0.2 + thinness * 0.2;

    let cloud = gradient(&[0x6c6494, 0xb48ca4, 0xf0b8a0, 0xffe8c4], light);
    let opacity = smoothstep(0.5, 0.62, cover) * 0.92;
    behind.lerp(cloud, opacity)
}

/// Clouds are a level sheet, so they crowd together towards the horizon. They fade out overhead.
fn cloud_cover(turn: f32, rise: f32) -> f32 {
    let distance = 0.22 / (rise.max(0.0) + 0.25);
    clouds(Vec2::new(turn, distance), [14, 16], 80) - smoothstep(0.55, 0.95, rise) * 0.45
}

fn add_hills(behind: Vec3, turn: f32, rise: f32, hills: &Hills) -> Vec3 {
    let ridge = clouds(Vec2::new(turn, 0.0), [hills.peaks, 1], hills.seed) * hills.tallest;
    // The ridge fades in over two rows, which antialiases it.
    let rows_below_ridge = (ridge - rise) * HORIZON;
    let coverage = smoothstep(-1.0, 1.0, rows_below_ridge);

    let crags = clouds(Vec2::new(turn + rise * 0.03, rise), [96, 16], hills.seed) * 0.25 + 0.87;
    let haze = smoothstep(0.0, 0.16, ridge - rise) * 0.35;
    let hill = (rgb(hills.colour) * crags).lerp(rgb(0xc0a4a8), haze);
    behind.lerp(hill, coverage)
}
