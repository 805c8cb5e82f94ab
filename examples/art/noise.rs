//! Noise that tiles, and colours to paint it with.

use glam::{IVec2, Vec2, Vec3};

/// From 0 to 1, the same every time for the same numbers.
pub fn chance(a: i32, b: i32, seed: i32) -> f32 {
    let stir = |bits: u32, more: i32| {
        let bits = (bits ^ more as u32).wrapping_mul(0x9e37_79b1);
        (bits ^ bits >> 15).wrapping_mul(0x85eb_ca6b).rotate_left(13)
    };
    (stir(stir(stir(7, seed), a), b).wrapping_mul(0x9e37_79b1) >> 8) as f32 / (1 << 24) as f32
}

pub fn ramp(from: f32, to: f32, at: f32) -> f32 {
    let part = ((at - from) / (to - from)).clamp(0.0, 1.0);
    part * part * (3.0 - 2.0 * part)
}

/// From 0 to 1 and smooth, with so many bumps across and down a unit square, after which it repeats.
pub fn bumps(at: Vec2, count: [i32; 2], seed: i32) -> f32 {
    let scaled = at * IVec2::from(count).as_vec2();
    let (cell, part) =
        (scaled.floor().as_ivec2(), (scaled - scaled.floor()).map(|part| ramp(0.0, 1.0, part)));
    let corner =
        |x: i32, y: i32| chance((cell.x + x).rem_euclid(count[0]), (cell.y + y).rem_euclid(count[1]), seed);
    let row = |y| corner(0, y) + (corner(1, y) - corner(0, y)) * part.x;
    row(0) + (row(1) - row(0)) * part.y
}

/// Bumps upon bumps.
pub fn clouds(at: Vec2, count: [i32; 2], seed: i32) -> f32 {
    let layers = [0.47, 0.27, 0.16, 0.1].into_iter().zip(0..);
    layers.map(|(weight, layer)| weight * bumps(at, count.map(|count| count << layer), seed + layer)).sum()
}

/// Irregular cells, `count` to a side: how far a point is from its cell's border, and the cell's own chance.
pub fn cells(at: Vec2, count: [i32; 2], seed: i32) -> (f32, f32) {
    let scaled = at * IVec2::from(count).as_vec2();
    let mut nearest: Vec<(f32, f32)> = (0..25)
        .map(|near| {
            let cell = scaled.floor().as_ivec2() + IVec2::new(near % 5 - 2, near / 5 - 2);
            let own = |salt| chance(cell.x.rem_euclid(count[0]), cell.y.rem_euclid(count[1]), seed + salt);
            ((cell.as_vec2() + Vec2::new(own(0), own(1)) * 0.8 + 0.1).distance(scaled), own(2))
        })
        .collect();
    nearest.sort_by(|a, b| a.0.total_cmp(&b.0));
    (nearest[1].0 - nearest[0].0, nearest[0].1)
}

pub fn rgb(hex: u32) -> Vec3 {
    Vec3::from([16, 8, 0].map(|shift| (hex >> shift & 255) as f32 / 255.0))
}

/// A colour from evenly spaced stops, for `at` from 0 to 1.
pub fn gradient(stops: &[u32], at: f32) -> Vec3 {
    let place = at.clamp(0.0, 0.9999) * (stops.len() - 1) as f32;
    rgb(stops[place as usize]).lerp(rgb(stops[place as usize + 1]), place.fract())
}

/// Six bits a channel, as a VGA card had.
pub fn to_bytes(colour: Vec3) -> [u8; 3] {
    colour
        .to_array()
        .map(|channel| (channel.clamp(0.0, 1.0) * 63.0).round() as u8)
        .map(|six| six << 2 | six >> 4)
}
