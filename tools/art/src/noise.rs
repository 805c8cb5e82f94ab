//! Noise that tiles. Each function takes a point of the unit square, and repeats beyond it.

use glam::{IVec2, Vec2};

/// A number from 0 to 1 that looks random, but is always the same for the same arguments.
pub fn chance(x: i32, y: i32, seed: i32) -> f32 {
    let mut bits: u32 = 7;
    for number in [seed, x, y] {
        bits = (bits ^ number as u32).wrapping_mul(0x9e37_79b1);
        bits = (bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13);
    }
    let top_24_bits = bits.wrapping_mul(0x9e37_79b1) >> 8;
    top_24_bits as f32 / (1 << 24) as f32
}

/// An S-shaped curve that is 0 until `value` reaches `from`, and 1 once it reaches `to`.
pub fn smoothstep(from: f32, to: f32, value: f32) -> f32 {
    let part = ((value - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// The chance of a cell of a grid that repeats after `count` cells across and down.
fn cell_chance(cell: IVec2, count: [i32; 2], seed: i32) -> f32 {
    chance(cell.x.rem_euclid(count[0]), cell.y.rem_euclid(count[1]), seed)
}

/// Value noise: smooth bumps from 0 to 1. There are `count` of them across and down.
pub fn bumps(point: Vec2, count: [i32; 2], seed: i32) -> f32 {
    let scaled = point * IVec2::from(count).as_vec2();
    let cell = scaled.floor().as_ivec2();
    let weight = (scaled - scaled.floor()).map(|part| smoothstep(0.0, 1.0, part));

    let corner = |x: i32, y: i32| cell_chance(cell + IVec2::new(x, y), count, seed);
    let top = corner(0, 0) + (corner(1, 0) - corner(0, 0)) * weight.x;
    let bottom = corner(0, 1) + (corner(1, 1) - corner(0, 1)) * weight.x;
    top + (bottom - top) * weight.y
}

/// Fractal noise: four octaves of [`bumps`], each twice as fine as the last.
pub fn clouds(point: Vec2, count: [i32; 2], seed: i32) -> f32 {
    let mut sum = 0.0;
    for (octave, weight) in (0..).zip([0.47, 0.27, 0.16, 0.1]) {
        let finer_count = [count[0] << octave, count[1] << octave];
        sum += weight * bumps(point, finer_count, seed + octave);
    }
    sum
}

/// The stone, brick or pane that a point is in.
pub struct Piece {
    /// How far the point is from the piece's border.
    pub margin: f32,
    /// A number from 0 to 1 that is the same all over the piece.
    pub chance: f32,
}

/// Worley noise: irregular pieces, `count` across and down. Each holds the points that are nearest to its centre.
pub fn cells(point: Vec2, count: [i32; 2], seed: i32) -> Piece {
    let scaled = point * IVec2::from(count).as_vec2();
    let mut nearest = f32::INFINITY;
    let mut second_nearest = f32::INFINITY;
    let mut nearest_chance = 0.0;
    for y in -2..=2 {
        for x in -2..=2 {
            let cell = scaled.floor().as_ivec2() + IVec2::new(x, y);
            let jitter = Vec2::new(cell_chance(cell, count, seed), cell_chance(cell, count, seed + 1));
            let centre = cell.as_vec2() + jitter * 0.8 + 0.1;
            let distance = centre.distance(scaled);
            if distance < nearest {
                second_nearest = nearest;
                nearest = distance;
                nearest_chance = cell_chance(cell, count, seed + 2);
            } else if distance < second_nearest {
                second_nearest = distance;
            }
        }
    }
    Piece { margin: second_nearest - nearest, chance: nearest_chance }
}
