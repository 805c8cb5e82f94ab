//! The library's woodwork, cloth and inlay.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use image::RgbaImage;

use crate::brush::{Spot, Texel, distance_to_joint, flat, paint, paint_mask, raised};
use crate::colour::{gradient, rgb};
use crate::noise::{chance, clouds, smoothstep};

const GOLD: u32 = 0xdcb450;

pub fn all() -> Vec<(&'static str, RgbaImage)> {
    vec![
        ("books", paint(128, 128, books)),
        ("carpet", paint(64, 64, carpet)),
        ("dial", paint(256, 256, dial)),
        ("door", paint(64, 128, door)),
        ("panel", paint(64, 64, panel)),
        ("stars", paint(128, 128, stars)),
        ("stars_glow", paint_mask(128, 128, is_star)),
        ("switch", paint(32, 128, |spot| switch(spot, false))),
        ("switch_on", paint(32, 128, |spot| switch(spot, true))),
    ]
}

/// The grain runs along the axis that has fewer `bumps`.
fn oak(spot: Spot, bumps: [i32; 2], lightness: f32) -> Vec3 {
    let tone = clouds(spot.unit, bumps, 80) * 0.6 + lightness + spot.grain() * 0.06;
    gradient(&[0x35200f, 0x6d482a, 0x8a6036, 0xa87c4a], tone)
}

fn iron(spot: Spot) -> Vec3 {
    rgb(0x464a54) * (1.0 + spot.grain() * 0.25)
}

/// Two bays of four shelves. Each book has its own width, height and binding.
fn books(spot: Spot) -> Option<Texel> {
    const BINDINGS: [u32; 7] = [0x8e2230, 0x35605c, 0x2c3c78, 0xa85a3c, 0x573820, 0xb59a70, 0x476a2a];
    let shelf = (spot.y / 32.0) as i32 + 4 * (spot.x / 64.0) as i32;
    let across = spot.x % 64.0;
    let down = spot.y % 32.0;
    let up = 28.0 - down;
    if up < 0.0 {
        return raised(oak(spot, [2, 32], 0.25), 5.0);
    }
    if !(3.0..61.0).contains(&across) {
        return raised(oak(spot, [32, 2], 0.25), 5.0);
    }

    // Go along the shelf to the book that holds the spot.
    let width_of = |book: i32| (3.0 + chance(shelf, book, 81) * 4.0).floor();
    let mut book = 0;
    let mut left = 3.0;
    while left + width_of(book) < across {
        left += width_of(book);
        book += 1;
    }

    // Neighbours often belong to one set.
    let set = book / (2 + shelf % 3);
    let height = (17.0 + chance(shelf, set, 82) * 7.0 + chance(shelf, book, 83) * 2.0).floor();
    let is_missing = chance(shelf, book, 84) > 0.94;
    if up > height || is_missing {
        return raised(oak(spot, [32, 2], 0.0) * (0.25 + down / 90.0), 1.0);
    }

    let is_band = up as i32 == 3 || up as i32 == height as i32 - 3;
    let is_title = (height * 0.55..height * 0.7).contains(&up) && spot.grain() > -0.1;
    let is_gilt = (is_band || is_title) && set % 3 != 1;
    let binding = BINDINGS[(chance(shelf, set, 85) * 7.0) as usize];
    let leather = rgb(if is_gilt { GOLD } else { binding });

    let roundness = ((across - left) / width_of(book) * PI).sin();
    let light = 0.55 + 0.45 * roundness + chance(shelf, book, 86) * 0.15;
    let under_shelf = 0.6 + 0.4 * smoothstep(0.0, 12.0, down);
    raised(leather * light * under_shelf, 3.0)
}

/// Two raised panels in a frame.
fn panel(spot: Spot) -> Option<Texel> {
    let margin_across = 16.0 - (spot.x % 32.0 - 16.0).abs();
    let margin_down = 32.0 - (spot.y - 32.0).abs();
    let margin = margin_across.min(margin_down);
    let height = 3.0 - smoothstep(3.5, 5.0, margin) * 3.0 + smoothstep(6.0, 9.0, margin) * 2.0;
    let lightness = if margin < 4.0 { 0.15 } else { 0.3 };
    raised(oak(spot, [16, 2], lightness) * (0.7 + height * 0.1), height)
}

/// Boards under studded straps, with a ring to pull.
fn door(spot: Spot) -> Option<Texel> {
    const BOARD_WIDTH: f32 = 10.667;
    let from_middle = (spot.x - 32.0).abs();
    let from_strap = (spot.y % 44.0 - 18.0).abs();

    let is_stud = from_strap < 1.5 && (spot.x % 8.0 - 4.0).abs() < 1.2;
    if is_stud {
        return raised(rgb(GOLD), 5.0);
    }

    let strap_half_width = 3.0 + (4.0 - from_middle * 0.5).max(0.0);
    if from_strap < strap_half_width || from_middle > 30.0 {
        return raised(iron(spot), 3.0);
    }

    let is_ring = (4.5..6.5).contains(&Vec2::new(from_middle, spot.y - 86.0).length());
    let is_boss = Vec2::new(from_middle, spot.y - 80.0).length() < 3.0;
    if is_ring || is_boss {
        return raised(rgb(GOLD), 4.0);
    }

    let board = (spot.x / BOARD_WIDTH) as i32;
    let from_joint = distance_to_joint(spot.x, BOARD_WIDTH);
    let wood = oak(spot, [24, 3], 0.2 + chance(board, 0, 87) * 0.25);
    raised(wood * (0.5 + 0.5 * smoothstep(0.0, 1.2, from_joint)), smoothstep(0.0, 1.5, from_joint))
}

/// A post with a lever and a bulb, at about the height of the eye.
fn switch(spot: Spot, is_on: bool) -> Option<Texel> {
    const PIVOT_Y: f32 = 5.0;
    let knob_y = if is_on { 13.0 } else { -3.0 };
    let bulb_colours = if is_on { [0xd8ffc0, 0x30c040] } else { [0xff9070, 0xa01818] };

    let point = Vec2::new(spot.x - 16.0, spot.y - 88.0);
    let from_bulb = point.distance(Vec2::new(0.0, -13.0));
    let from_knob = point.distance(Vec2::new(0.0, knob_y));
    let is_lever = point.x.abs() < 1.0 && (point.y - PIVOT_Y) * (point.y - knob_y) < 0.0;
    let is_slot = point.x.abs() < 2.0 && (point.y - PIVOT_Y).abs() < 10.0;
    let outside_plate = (point.abs() - Vec2::new(10.0, 20.0)).max_element();

    if from_bulb < 3.6 {
        raised(gradient(&bulb_colours, from_bulb / 3.6), 5.0)
    } else if from_knob < 3.6 {
        raised(rgb(GOLD), 9.0 - from_knob)
    } else if is_lever {
        raised(rgb(0xb8bcc4), 5.0)
    } else if is_slot {
        raised(rgb(0x101014), 1.0)
    } else if outside_plate < -1.0 || point.x.abs() > 14.0 {
        raised(iron(spot), 3.0)
    } else if outside_plate < 0.0 {
        raised(rgb(GOLD) * 0.8, 4.0)
    } else {
        raised(oak(spot, [12, 3], 0.25), 1.0)
    }
}

/// A flower within two diamonds, and a disc at each corner.
fn carpet(spot: Spot) -> Option<Texel> {
    let from_middle = Vec2::new(spot.x - 32.0, spot.y - 32.0).abs();
    let from_corner = (Vec2::splat(32.0) - from_middle).length();
    let diamond = from_middle.element_sum();
    let flower_radius = 7.0 + (from_middle.to_angle() * 8.0).cos() * 2.5;
    let is_border = (diamond - 30.0).abs() < 1.1 || (from_corner - 6.0).abs() < 0.9;

    let colour = if is_border || from_middle.length() < 3.0 {
        0xb8924a
    } else if from_middle.length() < flower_radius {
        0xd2b98c
    } else if diamond < 17.0 || from_corner < 6.0 {
        0x283444
    } else if diamond < 30.0 {
        0x8e2230
    } else {
        0x6e1c28
    };
    flat(rgb(colour) * (1.0 + spot.grain() * 0.16))
}

/// A compass rose in a ring of degrees. Its centre is the picture's corner, so that it lies where the repeats meet.
fn dial(spot: Spot) -> Option<Texel> {
    let point = (Vec2::new(spot.x, spot.y) + 128.0) % 256.0 - 128.0;
    let radius = point.length();
    let turn = point.to_angle() / TAU + 1.0;
    let colour = match radius {
        94.0..96.5 | 108.0..110.5 | 120.0..123.0 => GOLD,
        96.0..108.0 if distance_from_spoke(48.0, turn, radius).abs() < 0.9 => 0x283444,
        96.0..108.0 => 0xe4dcc8,
        110.0..120.0 => [0x9c4a34, 0xd2c8b2][(turn * 24.0) as usize % 2],
        _ => compass_rose(turn, radius),
    };
    flat(rgb(colour) * (0.85 + clouds(spot.unit, [12, 12], 88) * 0.3))
}

/// How far round the circle a point is from the nearest of so many evenly spaced spokes. The sign gives the side.
fn distance_from_spoke(spokes: f32, turn: f32, radius: f32) -> f32 {
    ((turn * spokes + 0.5).fract() - 0.5) / spokes * TAU * radius
}

/// Three stars, one on top of another. Each point has a light side and a dark one.
fn compass_rose(turn: f32, radius: f32) -> u32 {
    struct Star {
        points: f32,
        length: f32,
        light: u32,
        dark: u32,
    }
    const STARS: [Star; 3] = [
        Star { points: 4.0, length: 92.0, light: 0xf0d070, dark: 0xa87c34 },
        Star { points: 8.0, length: 70.0, light: 0xe4dcc8, dark: 0x9a9184 },
        Star { points: 16.0, length: 54.0, light: 0xf0d070, dark: 0xa87c34 },
    ];
    for star in STARS {
        let from_spoke = distance_from_spoke(star.points, turn, radius);
        if from_spoke.abs() < (star.length - radius) * 0.2 {
            return if from_spoke > 0.0 { star.light } else { star.dark };
        }
    }
    0x31584f
}

/// A painted night sky.
fn stars(spot: Spot) -> Option<Texel> {
    if is_star(spot) {
        return flat(rgb(0xfff0b0));
    }
    let tone = clouds(spot.unit, [3, 3], 92) * 0.8 + spot.grain() * 0.08;
    flat(gradient(&[0x141c48, 0x24389c], tone))
}

/// There is a four-pointed star somewhere in each cell of a grid of 5 by 5, and there are specks between them.
fn is_star(spot: Spot) -> bool {
    let in_grid = spot.unit * 5.0;
    let cell = in_grid.floor();
    let cell_chance = |seed| chance(cell.x as i32, cell.y as i32, seed);
    let jitter = Vec2::new(cell_chance(89), cell_chance(90)) * 0.4;
    let from_star = ((in_grid - cell - 0.3 - jitter) * 25.6).abs();

    let is_four_pointed = from_star.x.sqrt() + from_star.y.sqrt() < 1.9 + cell_chance(91);
    let is_speck = spot.grain() > 0.496;
    is_four_pointed || is_speck
}
