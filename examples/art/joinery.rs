//! The library's woodwork, cloth and inlay.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3};
use image::RgbaImage;

use crate::brush::{Spot, Texel, paint};
use crate::noise::{chance, clouds, gradient, ramp, rgb};

const GOLD: u32 = 0xdcb450;

pub fn all() -> Vec<(&'static str, RgbaImage)> {
    vec![
        ("books", paint(128, 128, books)),
        ("carpet", paint(64, 64, carpet)),
        ("dial", paint(256, 256, dial)),
        ("door", paint(64, 128, door)),
        ("panel", paint(64, 64, panel)),
        ("stars", paint(128, 128, stars)),
        ("switch", paint(32, 128, |spot| switch(spot, false))),
        ("switch_on", paint(32, 128, |spot| switch(spot, true))),
    ]
}

fn oak(spot: Spot, bumps: [i32; 2], tone: f32) -> Vec3 {
    gradient(
        &[0x35200f, 0x6d482a, 0x8a6036, 0xa87c4a],
        clouds(spot.unit, bumps, 80) * 0.6 + tone + spot.grain() * 0.06,
    )
}

/// Four shelves between uprights. Each book has its own width, height and binding.
fn books(spot: Spot) -> Texel {
    let (shelf, down, across) =
        ((spot.y / 32.0) as i32 + 4 * (spot.x / 64.0) as i32, spot.y % 32.0, spot.x % 64.0);
    if !(3.0..61.0).contains(&across) || down > 28.0 {
        return Some((oak(spot, if down > 28.0 { [2, 32] } else { [32, 2] }, 0.25), 5.0));
    }
    let (mut left, mut book) = (3.0, 0);
    let width = |book: i32| (3.0 + chance(shelf, book, 81) * 4.0).floor();
    while left + width(book) < across {
        (left, book) = (left + width(book), book + 1);
    }
    // Neighbours often belong to one set.
    let (set, up) = (book / (2 + shelf % 3), 28.0 - down);
    let height = (17.0 + chance(shelf, set, 82) * 7.0 + chance(shelf, book, 83) * 2.0).floor();
    if up > height || chance(shelf, book, 84) > 0.94 {
        return Some((oak(spot, [32, 2], 0.0) * (0.25 + down / 90.0), 1.0));
    }
    let bindings = [0x8e2230, 0x35605c, 0x2c3c78, 0xa85a3c, 0x573820, 0xb59a70, 0x476a2a];
    let is_gilt = [3, height as i32 - 3].contains(&(up as i32))
        || ((height * 0.55..height * 0.7).contains(&up) && spot.grain() > -0.1);
    let round = ((across - left) / width(book) * TAU / 2.0).sin();
    let leather =
        rgb(if is_gilt && set % 3 != 1 { GOLD } else { bindings[(chance(shelf, set, 85) * 7.0) as usize] });
    Some((
        leather
            * (0.55 + 0.45 * round + chance(shelf, book, 86) * 0.15)
            * (0.6 + 0.4 * ramp(0.0, 12.0, down)),
        3.0,
    ))
}

fn panel(spot: Spot) -> Texel {
    let margin = (16.0 - (spot.x % 32.0 - 16.0).abs()).min(32.0 - (spot.y - 32.0).abs());
    let height = 3.0 - ramp(3.5, 5.0, margin) * 3.0 + ramp(6.0, 9.0, margin) * 2.0;
    Some((oak(spot, [16, 2], if margin < 4.0 { 0.15 } else { 0.3 }) * (0.7 + height * 0.1), height))
}

/// Boards under studded straps, with a ring to pull.
fn door(spot: Spot) -> Texel {
    let iron = rgb(0x464a54) * (1.0 + spot.grain() * 0.25);
    let strap = (spot.y % 44.0 - 18.0).abs();
    let flare = 3.0 + (4.0 - (spot.x - 32.0).abs() * 0.5).max(0.0);
    let ring = Vec2::new(spot.x - 32.0, spot.y - 86.0).length();
    let board = (spot.x % 10.667).min(10.667 - spot.x % 10.667);
    Some(match () {
        () if strap < 1.5 && (spot.x % 8.0 - 4.0).abs() < 1.2 => (rgb(GOLD), 5.0),
        () if strap < flare || (spot.x - 32.0).abs() > 30.0 => (iron, 3.0),
        () if (4.5..6.5).contains(&ring) || Vec2::new(spot.x - 32.0, spot.y - 80.0).length() < 3.0 => {
            (rgb(GOLD), 4.0)
        }
        () => {
            let wood = oak(spot, [24, 3], 0.2 + chance((spot.x / 10.667) as i32, 0, 87) * 0.25);
            (wood * (0.5 + 0.5 * ramp(0.0, 1.2, board)), ramp(0.0, 1.5, board))
        }
    })
}

/// A post with a lever and a lamp, at about the height of the eye.
fn switch(spot: Spot, is_on: bool) -> Texel {
    let iron = rgb(0x464a54) * (1.0 + spot.grain() * 0.25);
    let at = Vec2::new(spot.x - 16.0, spot.y - 88.0);
    let (plate, knob) = ((at.abs() - Vec2::new(10.0, 20.0)).max_element(), if is_on { 13.0 } else { -3.0 });
    let (to_lamp, to_knob) = (at.distance(Vec2::new(0.0, -13.0)), at.distance(Vec2::new(0.0, knob)));
    let lamp = if is_on { [0xd8ffc0, 0x30c040] } else { [0xff9070, 0xa01818] };
    Some(match () {
        () if to_lamp < 3.6 => (gradient(&lamp, to_lamp / 3.6), 5.0),
        () if to_knob < 3.6 => (rgb(GOLD), 9.0 - to_knob),
        () if at.x.abs() < 1.0 && (at.y - 5.0) * (at.y - knob) < 0.0 => (rgb(0xb8bcc4), 5.0),
        () if at.x.abs() < 2.0 && (at.y - 5.0).abs() < 10.0 => (rgb(0x101014), 1.0),
        () if plate < -1.0 || at.x.abs() > 14.0 => (iron, 3.0),
        () if plate < 0.0 => (rgb(GOLD) * 0.8, 4.0),
        () => (oak(spot, [12, 3], 0.25), 1.0),
    })
}

fn carpet(spot: Spot) -> Texel {
    let from_middle = Vec2::new(spot.x - 32.0, spot.y - 32.0).abs();
    let (diamond, from_corner) = (from_middle.element_sum(), (Vec2::splat(32.0) - from_middle).length());
    let petal = 7.0 + (from_middle.to_angle() * 8.0).cos() * 2.5;
    let colour = match () {
        () if (diamond - 30.0).abs() < 1.1
            || from_middle.length() < 3.0
            || (from_corner - 6.0).abs() < 0.9 =>
        {
            0xb8924a
        }
        () if from_middle.length() < petal => 0xd2b98c,
        () if diamond < 17.0 || from_corner < 6.0 => 0x283444,
        () if diamond < 30.0 => 0x8e2230,
        () => 0x6e1c28,
    };
    Some((rgb(colour) * (1.0 + spot.grain() * 0.16), 0.0))
}

/// A compass rose in a ring of degrees. Its centre is the picture's corner, so that it lies where the repeats meet.
fn dial(spot: Spot) -> Texel {
    let at = (Vec2::new(spot.x, spot.y) + 128.0) % 256.0 - 128.0;
    let (out, turn) = (at.length(), at.to_angle() / TAU + 1.0);
    let from_spoke = |spokes: f32| ((turn * spokes + 0.5).fract() - 0.5) / spokes * TAU * out;
    let point = [(4.0, 92.0), (8.0, 70.0), (16.0, 54.0)]
        .into_iter()
        .find(|&(spokes, length)| from_spoke(spokes).abs() < (length - out) * 0.2);
    let colour = match (point, out) {
        (_, 94.0..96.5 | 108.0..110.5 | 120.0..123.0) => GOLD,
        (_, 96.0..108.0) if from_spoke(48.0).abs() < 0.9 => 0x283444,
        (_, 96.0..108.0) => 0xe4dcc8,
        (_, 110.0..120.0) => [0x9c4a34, 0xd2c8b2][(turn * 24.0) as usize % 2],
        (Some((spokes, _)), _) if from_spoke(spokes) > 0.0 => {
            if spokes == 8.0 {
                0xe4dcc8
            } else {
                0xf0d070
            }
        }
        (Some((spokes, _)), _) => {
            if spokes == 8.0 {
                0x9a9184
            } else {
                0xa87c34
            }
        }
        _ => 0x31584f,
    };
    Some((rgb(colour) * (0.85 + clouds(spot.unit, [12, 12], 88) * 0.3), 0.0))
}

fn stars(spot: Spot) -> Texel {
    let cell = (spot.unit * 5.0).floor();
    let own = |salt| chance(cell.x as i32, cell.y as i32, salt);
    let offset = ((spot.unit * 5.0 - cell - 0.3 - Vec2::new(own(89), own(90)) * 0.4) * 25.6).abs();
    let is_star = offset.x.sqrt() + offset.y.sqrt() < 1.9 + own(91) * 1.0;
    let night = gradient(&[0x141c48, 0x24389c], clouds(spot.unit, [3, 3], 92) * 0.8 + spot.grain() * 0.08);
    Some((if is_star || spot.grain() > 0.496 { rgb(0xfff0b0) } else { night }, 0.0))
}
