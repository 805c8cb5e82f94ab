//! The course's textures and sky. Each is a function from a texel's column `u` and row `v` to its palette index.

use std::array;
use std::f32::consts::TAU;

use crate::palette::{BLUE, BROWN, GOLD, GREEN, GREY, RED, SAND, VIOLET, colour, noise};
use crate::vector::vec2;
use crate::world::{HOLE, TEXTURE_SIZE, Texture};

// The index of each texture, in the order in which `textures` makes them.
pub const STONE: usize = 0;
pub const BRICK: usize = 1;
pub const PLANKS: usize = 2;
pub const TILES: usize = 3;
pub const GRASS: usize = 4;
pub const WATER: usize = 5;
pub const CHECKS: usize = 6;
pub const CRATE: usize = 7;
pub const GILT: usize = 8;
pub const TREE: usize = 9;
pub const LANTERN: usize = 10;

const SKY_WIDTH: usize = 1024;

pub fn textures() -> Vec<Texture> {
    let functions = [stone, brick, planks, tiles, grass, water, checks, wooden_crate, gilt, tree, lantern];
    functions.into_iter().map(paint).collect()
}

fn paint(texel: fn(usize, usize) -> u8) -> Texture {
    array::from_fn(|u| array::from_fn(|v| texel(u, v)))
}

/// Rows of blocks with dark joints. Every second row is shifted by half a block.
fn blocks(ramp: u8, level: f32, [width, height]: [usize; 2], u: usize, v: usize) -> u8 {
    let row = v / height;
    let shifted_u = (u + row % 2 * width / 2) % TEXTURE_SIZE;
    let from_joint = (shifted_u % width).min(v % height);
    let bevel = match from_joint {
        0 => -9.0,
        1 => 3.0,
        _ => 0.0,
    };
    colour(ramp, level + bevel + 5.0 * noise(shifted_u / width, row) + 2.0 * noise(u, v))
}

/// Whether a texel is on a white square of a chessboard whose squares have this side.
fn is_white_square(side: usize, u: usize, v: usize) -> bool {
    (u / side + v / side).is_multiple_of(2)
}

/// How far a column's centre is to the right of the texture's middle.
fn from_middle(u: usize) -> f32 {
    u as f32 - 31.5
}

fn stone(u: usize, v: usize) -> u8 {
    blocks(SAND, 20.0, [32, 16], u, v)
}

fn brick(u: usize, v: usize) -> u8 {
    blocks(RED, 17.0, [16, 8], u, v)
}

fn planks(u: usize, v: usize) -> u8 {
    blocks(BROWN, 17.0 + 3.0 * noise(v, 0), [64, 8], u, v)
}

fn tiles(u: usize, v: usize) -> u8 {
    let ramp = if is_white_square(32, u, v) { GREY } else { BLUE };
    blocks(ramp, 17.0, [32, 64], u, v % 32)
}

fn grass(u: usize, v: usize) -> u8 {
    colour(GREEN, 15.0 + 4.0 * noise(u / 2, v / 2) + 3.0 * noise(u / 8, v / 8))
}

fn water(u: usize, v: usize) -> u8 {
    let sway = 1.5 * (from_middle(u) * TAU / 32.0).sin();
    let ripple = (v as f32 * TAU / 16.0 + sway).sin();
    colour(BLUE, 22.0 + 4.0 * ripple)
}

fn checks(u: usize, v: usize) -> u8 {
    let ramp = if is_white_square(16, u, v) { GREY } else { RED };
    colour(ramp, 28.0)
}

fn wooden_crate(u: usize, v: usize) -> u8 {
    let is_frame = u.min(v).min(63 - u).min(63 - v) < 6;
    let is_brace = u.abs_diff(v) < 5;
    if is_frame || is_brace {
        colour(BROWN, 27.0 + 3.0 * noise(u, v))
    } else {
        blocks(BROWN, 16.0, [64, 8], v, u)
    }
}

fn gilt(_: usize, v: usize) -> u8 {
    let ramp = if v % 32 < 6 { VIOLET } else { GOLD };
    colour(ramp, 30.0)
}

/// Four tiers of branches on a short trunk.
fn tree(u: usize, v: usize) -> u8 {
    let x = from_middle(u);
    let y = v as f32;
    let down_tier = y % 13.5;
    if v < 54 && x.abs() < y * 0.3 + down_tier * 1.1 {
        colour(GREEN, 13.0 - x * 0.25 + down_tier * 0.4 + 4.0 * noise(u, v))
    } else if v >= 54 && x.abs() < 4.0 {
        colour(BROWN, 14.0 - x)
    } else {
        HOLE
    }
}

/// A globe on a post that widens at its foot.
fn lantern(u: usize, v: usize) -> u8 {
    let x = from_middle(u);
    let y = v as f32;
    let from_flame = vec2(x / 3.0, y - 10.0).length();
    let post_radius = 5.0 + (y - 56.0).max(0.0) * 2.5;
    if from_flame < 9.0 {
        colour(GOLD, 36.0 - from_flame * 1.5)
    } else if v > 17 && x.abs() < post_radius {
        colour(GREY, 9.0 - x * 0.3)
    } else {
        HOLE
    }
}

pub fn sky() -> Vec<[u8; 128]> {
    (0..SKY_WIDTH).map(|u| array::from_fn(|v| sky_texel(u, v))).collect()
}

/// Hills and clouds, both made of sines that repeat in one turn.
fn sky_texel(u: usize, v: usize) -> u8 {
    let angle = u as f32 * TAU / SKY_WIDTH as f32;
    let y = v as f32;
    let ridge = 62.0 + 10.0 * (angle * 5.0).sin() + 6.0 * (angle * 13.0).sin() + 2.0 * (angle * 41.0).sin();
    let banks = (angle * 6.0 + y * 0.05).sin();
    let layers = (y * 0.17 + (angle * 17.0).sin() * 0.5).sin();
    let cloud = banks * layers + 0.15 * noise(u, v);
    if y > ridge {
        colour(VIOLET, 13.0 + (y - ridge) * 0.15 + noise(u, v))
    } else if cloud > 0.62 {
        colour(GREY, 23.0 + cloud * 7.0)
    } else {
        colour(BLUE, 21.0 + y * 0.14 + noise(u, v))
    }
}
