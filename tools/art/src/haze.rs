//! Pictures of light and air, whose alpha fades smoothly to nothing.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use image::{Rgba, RgbaImage};

use crate::colour::{CLEAR, rgb, to_smooth_pixel};
use crate::noise::{chance, clouds, smoothstep};

const HALO_SIZE: u32 = 96;
const MIST_WIDTH: u32 = 192;
const MIST_HEIGHT: u32 = 48;
const SPARKS_WIDTH: u32 = 32;
const SPARKS_HEIGHT: u32 = 64;
const SPARKS_FRAMES: u32 = 16;

pub fn all() -> Vec<(&'static str, RgbaImage)> {
    vec![
        ("halo", halo(0xff7828, 0xffc878)),
        ("mist", RgbaImage::from_fn(MIST_WIDTH, MIST_HEIGHT, mist)),
        ("sparks", RgbaImage::from_fn(SPARKS_WIDTH * SPARKS_FRAMES, SPARKS_HEIGHT, sparks)),
    ]
}

/// The picture on the aura, which takes its colour from a light.
///
/// A mesh does not blend its picture's alpha, so here the colour does all the fading.
pub fn white_halo() -> RgbaImage {
    let mut picture = halo(0xffffff, 0xffffff);
    for pixel in picture.pixels_mut() {
        if *pixel != CLEAR {
            let fade = f32::from(pixel[3]) / 255.0;
            *pixel = to_smooth_pixel(Vec3::splat(fade * fade), 1.0);
        }
    }
    picture
}

/// The glare round a light, for something additive.
///
/// Its colour and its alpha both fade, which gives finer steps than alpha alone. Rays pass through its faint part.
fn halo(rim_colour: u32, middle_colour: u32) -> RgbaImage {
    RgbaImage::from_fn(HALO_SIZE, HALO_SIZE, |x, y| {
        let unit = (Vec2::new(x as f32, y as f32) + 0.5) / HALO_SIZE as f32;
        let from_middle = (unit * 2.0 - 1.0).length();
        if from_middle >= 1.0 {
            return CLEAR;
        }
        let fade = (1.0 - from_middle).powf(1.1);
        let colour = rgb(rim_colour).lerp(rgb(middle_colour), fade * fade);
        to_smooth_pixel(colour * fade, fade)
    })
}

/// A low bank of mist, which thins out towards every edge.
fn mist(x: u32, y: u32) -> Rgba<u8> {
    let unit = (Vec2::new(x as f32, y as f32) + 0.5) / Vec2::new(MIST_WIDTH as f32, MIST_HEIGHT as f32);
    let from_middle = (unit * 2.0 - 1.0).length();
    let density = smoothstep(0.2, 0.8, clouds(unit, [4, 3], 120));
    let alpha = smoothstep(1.0, 0.1, from_middle) * (0.3 + 0.7 * density);
    to_smooth_pixel(rgb(0xe8f0ff), alpha)
}

/// Frames, side by side, of seven sparks that rise from a fire, drift apart and die. The last leads into the first.
fn sparks(x: u32, y: u32) -> Rgba<u8> {
    let frame = x / SPARKS_WIDTH;
    let across = (x % SPARKS_WIDTH) as f32 + 0.5 - SPARKS_WIDTH as f32 / 2.0;
    let up = (SPARKS_HEIGHT - y) as f32 - 0.5;

    for spark in 0..7 {
        let age = (frame as f32 / SPARKS_FRAMES as f32 + spark as f32 / 7.0).fract();
        let drift = (chance(spark, 0, 121) - 0.5) * 20.0 * age;
        let sway = ((age + chance(spark, 1, 121)) * TAU).sin() * 4.0;
        let position = Vec2::new(drift + sway, age * SPARKS_HEIGHT as f32);

        let nearness = smoothstep(1.6, 0.3, position.distance(Vec2::new(across, up)));
        if nearness > 0.0 {
            let colour = rgb(0xffe8a0).lerp(rgb(0xff6820), age);
            return to_smooth_pixel(colour, nearness * (age * PI).sin().sqrt());
        }
    }
    CLEAR
}
