//! The course's palette and light table, and the noise that its art is made with.

use crate::world::{Colormap, Palette, SHADES};

/// The number of colours in a ramp, which runs from dark to light.
const RAMP_LENGTH: usize = 32;

// The index at which each ramp starts.
pub const GREY: u8 = 0;
pub const RED: u8 = 32;
pub const SAND: u8 = 64;
pub const GREEN: u8 = 96;
pub const BLUE: u8 = 128;
pub const BROWN: u8 = 160;
pub const VIOLET: u8 = 192;
pub const GOLD: u8 = 224;

/// The darkest colour of every ramp.
const NIGHT: [usize; 3] = [10, 12, 22];

/// The lightest colour of each ramp.
const LIGHTEST: [[usize; 3]; 8] = [
    [240, 240, 245],
    [250, 120, 90],
    [255, 226, 172],
    [150, 220, 96],
    [140, 200, 255],
    [214, 146, 84],
    [206, 150, 250],
    [255, 216, 80],
];

pub fn palette() -> Palette {
    std::array::from_fn(|index| {
        let lightest = LIGHTEST[index / RAMP_LENGTH];
        let level = index % RAMP_LENGTH;
        std::array::from_fn(|channel| {
            let range = lightest[channel] - NIGHT[channel];
            (NIGHT[channel] + range * level / (RAMP_LENGTH - 1)) as u8
        })
    })
}

/// Every ramp runs from dark to light, so darkening a colour only moves it down its own ramp.
pub fn colormap() -> Box<Colormap> {
    let mut table = Box::new([[0; 256]; SHADES]);
    for (shade, row) in table.iter_mut().enumerate() {
        for (index, entry) in row.iter_mut().enumerate() {
            let level = index % RAMP_LENGTH;
            let ramp = index - level;
            *entry = (ramp + level * (SHADES - shade) / SHADES) as u8;
        }
    }
    table
}

/// The index of a level of a ramp. It avoids both ends, so it is never 0 or a hole.
pub fn colour(ramp: u8, level: f32) -> u8 {
    ramp + level.clamp(1.0, 30.0) as u8
}

/// A number from 0 to 1 that looks random, but is always the same for the same arguments.
pub fn noise(x: usize, y: usize) -> f32 {
    let mixed = (x as u32).wrapping_mul(0x9e37_79b9) ^ (y as u32).wrapping_add(7).wrapping_mul(0x85eb_ca6b);
    let top_24_bits = (mixed ^ mixed >> 15).wrapping_mul(0xc2b2_ae35) >> 8;
    top_24_bits as f32 / (1 << 24) as f32
}
