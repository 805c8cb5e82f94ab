//! An evening sky all the way round: a low sun, lit clouds and two ranges of hills.

use std::f32::consts::TAU;

use glam::Vec2;
use image::{Rgba, RgbaImage};

use crate::noise::{clouds, gradient, ramp, rgb, to_bytes};

const WIDTH: u32 = 1536;
const HEIGHT: u32 = 416;
/// Where a scene puts the horizon of a sky picture.
const HORIZON: f32 = HEIGHT as f32 * 0.875;
/// Columns run clockwise from east, so this is the south-west.
const SUN: f32 = 0.36;

pub fn dusk() -> RgbaImage {
    RgbaImage::from_fn(WIDTH, HEIGHT, |x, y| {
        let (turn, rise) = (x as f32 / WIDTH as f32, 1.0 - y as f32 / HORIZON);
        let warmth = ((turn - SUN) * TAU).cos() * 0.5 + 0.5;
        // A checkered nudge hides the steps of six-bit colour.
        let height = rise.max(0.0).powf(0.75) + ((x + y) % 2) as f32 * 0.012;
        let cool = gradient(&[0xe8b8a0, 0xb0a4c0, 0x7088bc, 0x4868a8, 0x34508c, 0x34508c], height);
        let mut colour = cool
            .lerp(gradient(&[0xffd890, 0xf4b484, 0xa098b8, 0x5470ac, 0x34508c, 0x34508c], height), warmth);
        let from_sun = Vec2::new((turn - SUN) * WIDTH as f32, (rise - 0.27) * HORIZON).length();
        colour = colour
            .lerp(rgb(0xfff4d0), (ramp(90.0, 0.0, from_sun).powi(2) * 0.7).max(ramp(12.0, 10.0, from_sun)));

        // Clouds are a level sheet, so they crowd together towards the horizon.
        let cover = |rise: f32| {
            clouds(Vec2::new(turn, 0.22 / (rise.max(0.0) + 0.25)), [14, 16], 80)
                - ramp(0.55, 0.95, rise) * 0.45
        };
        let lit = ramp(-0.06, 0.08, cover(rise + 0.008) - cover(rise - 0.008)) * 0.6
            + warmth * 0.2
            + ramp(0.72, 0.5, cover(rise)) * 0.2;
        colour = colour.lerp(
            gradient(&[0x6c6494, 0xb48ca4, 0xf0b8a0, 0xffe8c4], lit),
            ramp(0.5, 0.62, cover(rise)) * 0.92,
        );

        for (count, tallest, seed, tint) in [(12, 0.26, 90, 0x8480a8), (18, 0.15, 95, 0x4c5878)] {
            let ridge = clouds(Vec2::new(turn, 0.0), [count, 1], seed) * tallest;
            if rise < ridge {
                let crags = clouds(Vec2::new(turn + rise * 0.03, rise), [96, 16], seed) * 0.25 + 0.87;
                colour = (rgb(tint) * crags).lerp(rgb(0xc0a4a8), ramp(0.0, 0.16, ridge - rise) * 0.35);
            }
        }
        let [red, green, blue] = to_bytes(colour);
        Rgba([red, green, blue, 255])
    })
}
