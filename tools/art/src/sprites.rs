//! Pictures with a clear background, to stand about in rooms.

use glam::Vec2;
use image::RgbaImage;

use crate::brush::{Spot, Texel, flat, paint, paint_mask};
use crate::colour::{gradient, rgb};
use crate::noise::{chance, clouds};

/// The height of the rim of a torch's bowl, in texels.
const BOWL_RIM: f32 = 50.0;

pub fn all() -> Vec<(&'static str, RgbaImage)> {
    vec![
        ("fern", paint(56, 36, fern)),
        ("flowers", paint(40, 30, flowers)),
        ("torch", paint(24, 72, torch)),
        ("torch_glow", paint_mask(24, 72, is_above_bowl)),
    ]
}

/// Fronds arch out from one root, with leaflets that shorten towards the tip.
fn fern(spot: Spot) -> Option<Texel> {
    let from_root = Vec2::new(spot.x - 28.0, 36.0 - spot.y);
    // The outer fronds come first, so they are in front.
    for frond in [0u8, 8, 1, 7, 2, 6, 3, 5, 4] {
        let lean = f32::from(frond) / 4.0 - 1.0;
        let climb = 52.0 - lean.abs() * 18.0;
        let droop = 18.0 + lean.abs() * 8.0;
        for step in 0..40u8 {
            let along = f32::from(step) / 40.0;
            let rib = Vec2::new(lean * 26.0 * along, climb * along - droop * along * along);
            let is_leaflet = step % 5 < 2;
            let reach = if is_leaflet { 3.4 * (1.15 - along) } else { 0.8 };
            if from_root.distance(rib) < reach {
                let tone = along * 0.6 + lean.abs() * 0.3 + spot.grain() * 0.2;
                return flat(gradient(&[0x24441f, 0x476a2a, 0x98b850], tone));
            }
        }
    }
    None
}

/// Eleven flowers on stems that spread from a mound of leaves.
fn flowers(spot: Spot) -> Option<Texel> {
    const PETALS: [[u32; 2]; 3] = [[0xc82838, 0xf08060], [0xd2c8b2, 0xfff8f0], [0xc05c84, 0xffdce4]];
    let point = Vec2::new(spot.x - 20.0, 30.0 - spot.y);

    let mut is_stem = false;
    for flower in 0..11 {
        let from_middle = (flower - 5) as f32;
        let head = Vec2::new(from_middle * 3.2, 13.0 + chance(flower, 0, 93) * 13.0 - from_middle.abs());
        if point.distance(head) < 1.0 {
            return flat(rgb(0xffd060));
        }
        if point.distance(head) < 2.9 {
            return flat(gradient(&PETALS[flower as usize % 3], (point.y - head.y) / 5.0 + 0.5));
        }
        let stem_x = head.x * (0.4 + 0.6 * point.y / head.y);
        is_stem |= point.y < head.y && (point.x - stem_x).abs() < 0.6;
    }

    let mound_radius = 0.6 + clouds(spot.unit, [12, 4], 94) * 0.7;
    let is_leaf = (point / Vec2::new(15.0, 10.0)).length() < mound_radius;
    if !is_leaf && !is_stem {
        return None;
    }
    flat(gradient(&[0x1c3818, 0x6a9a40], point.y / 20.0 + spot.grain() * 0.5 + 0.1))
}

/// A flame in a brass bowl, on a stand.
fn torch(spot: Spot) -> Option<Texel> {
    let across = spot.x - 12.0;
    let up = 72.0 - spot.y;
    let half_width = match up {
        ..5.0 => 8.0 - up * 1.2,
        20.0..23.0 | 36.0..38.0 => 2.6,
        ..42.0 => 1.4,
        ..BOWL_RIM => 3.0 + ((up - 42.0) * 6.0).sqrt(),
        _ => return flame(spot, across, (up - BOWL_RIM) / 22.0),
    };
    if across.abs() >= half_width {
        return None;
    }
    let shine = 0.9 - (across / half_width + 0.3).abs() * 0.7;
    flat(gradient(&[0x35200f, 0x7a5a28, 0xb8924a], shine))
}

fn is_above_bowl(spot: Spot) -> bool {
    72.0 - spot.y >= BOWL_RIM
}

/// `rise` runs from 0 at the bowl to 1 at the top of the picture.
fn flame(spot: Spot, across: f32, rise: f32) -> Option<Texel> {
    let sway = (rise * 6.0).sin() * 2.0 * rise;
    let flicker = (clouds(spot.unit, [6, 6], 95) - 0.5) * 0.7;
    let heat = 1.0 - rise - ((across - sway) / 8.5).powi(2) + flicker;
    if heat <= 0.12 {
        return None;
    }
    flat(gradient(&[0xc82838, 0xf08030, 0xffd060, 0xfff8c8], heat))
}
