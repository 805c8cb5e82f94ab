//! Stone, earth and water, and what is made of them.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3};
use image::RgbaImage;

use crate::brush::{Spot, Texel, flat, paint, paint_mask, raised};
use crate::colour::{gradient, rgb};
use crate::noise::{bumps, cells, clouds, smoothstep};

pub fn all() -> Vec<(&'static str, RgbaImage)> {
    vec![
        ("banner", paint(48, 128, banner)),
        ("brick", paint(128, 128, brick)),
        ("column", paint(16, 128, column)),
        ("flagstones", paint(128, 128, flagstones)),
        ("glass", paint(64, 160, glass)),
        ("glass_glow", paint_mask(64, 160, |spot| window_margin(spot) >= 0.0)),
        ("grass", paint(128, 128, grass)),
        ("hedge", paint(128, 128, hedge)),
        ("marble", paint(128, 128, |spot| flat(marble(spot, &[0x8f8a86, 0xd9d2c4, 0xeee8da])))),
        ("planks", paint(128, 128, planks)),
        ("railing", paint(64, 48, railing)),
        ("rubble", paint(128, 128, rubble)),
        ("stone", paint(128, 128, stone)),
        ("tiles", paint(128, 128, tiles)),
        ("trim", paint(64, 32, trim)),
        ("water", paint(128, 128, water)),
    ]
}

/// Blocks of sandstone, with worn edges and streaks of damp.
fn stone(spot: Spot) -> Option<Texel> {
    let block = spot.block(32.0, 16.0, 16.0, 1);
    let worn_margin = block.margin - (clouds(spot.unit, [16, 16], 2) - 0.45) * 2.0;

    let tone = block.chance * 0.4 + clouds(spot.unit, [6, 8], 3) * 0.55 + spot.grain() * 0.1;
    let damp = smoothstep(0.58, 0.85, clouds(spot.unit, [12, 2], 4)) * 0.5;
    let face = gradient(&[0x86704f, 0xb59a70, 0xd2b98c, 0xe2cfa6], tone).lerp(rgb(0x76704e), damp);

    let colour = rgb(0x6b5c48).lerp(face, smoothstep(0.0, 1.0, worn_margin));
    let height = smoothstep(0.0, 2.0, worn_margin) * 1.2 + clouds(spot.unit, [16, 16], 5) * 1.6;
    raised(colour, height)
}

fn brick(spot: Spot) -> Option<Texel> {
    let brick = spot.block(16.0, 8.0, 8.0, 6);
    let tone = brick.chance * 0.6 + clouds(spot.unit, [4, 4], 7) * 0.4 + spot.grain() * 0.14;
    let face = gradient(&[0x5e3029, 0x8c4633, 0xa85a3c, 0xbd7a52], tone);
    let mortar = rgb(0x8a7a68) * (0.9 + spot.grain() * 0.2);

    let colour = if brick.margin < 0.5 { mortar } else { face };
    let height = smoothstep(0.0, 1.2, brick.margin) * 1.1 + clouds(spot.unit, [32, 32], 8);
    raised(colour, height)
}

fn rubble(spot: Spot) -> Option<Texel> {
    let stone = cells(spot.unit, [6, 9], 9);
    let tone = stone.chance * 0.6 + clouds(spot.unit, [8, 8], 12) * 0.4 + spot.grain() * 0.1;
    let moss = smoothstep(0.55, 0.75, clouds(spot.unit, [4, 4], 13) + spot.grain() * 0.15) * 0.6;
    let face = gradient(&[0x4a5060, 0x6c7280, 0x8b8d92, 0xa09a90], tone).lerp(rgb(0x4f6a3c), moss);

    let colour = rgb(0x26262e).lerp(face, smoothstep(0.02, 0.14, stone.margin));
    let height = smoothstep(0.0, 0.45, stone.margin) * 3.5 + clouds(spot.unit, [16, 16], 14);
    raised(colour, height)
}

fn flagstones(spot: Spot) -> Option<Texel> {
    let stone = cells(spot.unit, [5, 5], 15);
    let tone = stone.chance * 0.5 + clouds(spot.unit, [8, 8], 18) * 0.5 + spot.grain() * 0.09;
    let face = gradient(&[0x776c60, 0x9a8d79, 0xb3a489, 0xbfb49e], tone);
    let moss = smoothstep(0.4, 0.6, clouds(spot.unit, [4, 4], 19));
    let joint = rgb(0x4e463b).lerp(rgb(0x55683a), moss);

    let colour = joint.lerp(face, smoothstep(0.02, 0.08, stone.margin));
    let height = smoothstep(0.0, 0.14, stone.margin) * 0.9 + clouds(spot.unit, [16, 16], 20);
    raised(colour, height)
}

/// Slanting stripes that noise has bent into veins. The first of `colours` is that of the veins.
fn marble(spot: Spot, colours: &[u32]) -> Vec3 {
    let stripes = spot.unit.x * 2.0 + spot.unit.y + clouds(spot.unit, [4, 4], 21) * 2.2;
    let from_vein = (stripes * TAU).sin().abs().powf(0.35);
    gradient(colours, from_vein * 0.75 + clouds(spot.unit, [8, 8], 25) * 0.25)
}

/// Checks of light and dark marble, with a small diamond where four meet.
fn tiles(spot: Spot) -> Option<Texel> {
    let x = spot.x + 0.5;
    let y = spot.y + 0.5;
    let across = (x % 32.0 - 16.0).abs();
    let down = (y % 32.0 - 16.0).abs();
    let is_joint = across.max(down) > 15.5;
    let is_light = (x as i32 / 32 + y as i32 / 32) % 2 == 0;
    flat(match across + down {
        27.5.. => rgb(0x9c4a34) * (1.0 + spot.grain() * 0.15),
        26.5.. => rgb(0xc9a04a),
        _ if is_joint => rgb(0x4a463e),
        _ if is_light => marble(spot, &[0x9a9184, 0xd2c8b2, 0xe4dcc8]),
        _ => marble(spot, &[0x6f9488, 0x31584f, 0x24443f]),
    })
}

/// A ceiling of planks, crossed by studded beams.
fn planks(spot: Spot) -> Option<Texel> {
    let from_beam = (spot.y % 64.0 - 8.0).abs();
    let is_stud = Vec2::new(spot.x % 32.0 - 16.0, from_beam).length() < 2.0;
    if is_stud {
        return raised(rgb(0xb08c48), 5.5);
    }
    if from_beam < 8.0 {
        let wood = gradient(&[0x35200f, 0x573820, 0x6d482a], clouds(spot.unit, [2, 32], 26));
        return raised(wood, 2.0 + smoothstep(8.0, 6.0, from_beam) * 2.0);
    }

    let plank = spot.block(16.0, 64.0, 0.0, 30);
    let tone = plank.chance * 0.35 + clouds(spot.unit + plank.chance, [32, 2], 31) * 0.65;
    let wood = gradient(&[0x5a3a1e, 0x8a6036, 0xa87c4a], tone);
    let light_by_joint = 0.5 + 0.5 * smoothstep(0.0, 1.0, plank.margin);
    let light_by_beam = 0.6 + 0.4 * smoothstep(8.0, 14.0, from_beam);
    raised(wood * light_by_joint * light_by_beam, smoothstep(0.0, 1.5, plank.margin))
}

fn grass(spot: Spot) -> Option<Texel> {
    let is_flower = spot.grain() > 0.485 && clouds(spot.unit, [4, 4], 40) > 0.55;
    if is_flower {
        return flat(rgb(0xeee0a0));
    }
    let patches = clouds(spot.unit, [4, 4], 35);
    let blades = bumps(spot.unit, [64, 48], 39);
    let tone = patches * 0.55 + blades * 0.35 + spot.grain() * 0.22 + 0.05;
    flat(gradient(&[0x28441e, 0x476a2a, 0x6a8a38, 0x98a850], tone))
}

fn hedge(spot: Spot) -> Option<Texel> {
    let leaf = cells(spot.unit, [26, 30], 44);
    let height = leaf.margin.min(0.5) * 2.0 + clouds(spot.unit, [8, 8], 51) * 6.0;
    let is_flower = leaf.chance > 0.985;
    if is_flower {
        return raised(rgb(0xd8607a), height);
    }
    let patches = clouds(spot.unit, [6, 6], 47);
    let tone = leaf.chance * 0.45 + smoothstep(0.0, 0.4, leaf.margin) * 0.25 + patches * 0.4 - 0.08;
    raised(gradient(&[0x0f2012, 0x24441f, 0x3f6a2c, 0x6f9440], tone), height)
}

/// Light glints along the borders of cells that noise has bent.
fn water(spot: Spot) -> Option<Texel> {
    let sway = Vec2::new(clouds(spot.unit, [4, 4], 55), clouds(spot.unit, [4, 4], 59)) * 0.14;
    let ripple = cells(spot.unit + sway, [7, 7], 63);
    let glint = smoothstep(0.2, 0.0, ripple.margin) * 0.4;
    let tone = clouds(spot.unit, [3, 3], 66) * 0.6 + glint;
    flat(gradient(&[0x1c4a6c, 0x2a7090, 0x4fa0b0, 0xb4e0dc], tone))
}

fn dressed_stone(spot: Spot) -> Vec3 {
    let tone = clouds(spot.unit, [4, 4], 70) * 0.8 + 0.15 + spot.grain() * 0.1;
    gradient(&[0xa89878, 0xd6c8a8, 0xe8dec4], tone)
}

/// A cornice: a lip, a row of teeth, and a running wave.
fn trim(spot: Spot) -> Option<Texel> {
    let stone = dressed_stone(spot);
    let is_tooth = spot.x % 8.0 < 5.0;
    let wave = (spot.x / 16.0 * TAU).sin() * 3.0;
    let is_wave = (wave - (spot.y - 22.0)).abs() < 1.3;
    match spot.y as i32 {
        0..4 | 13..16 | 29.. => raised(stone, 3.0),
        4..6 => raised(stone * 0.78, 1.5),
        6..12 if is_tooth => raised(stone, 2.0),
        6..13 => flat(stone * 0.55),
        _ if is_wave => raised(rgb(0xd8b45a), 2.0),
        _ => raised(rgb(0x35605c) * (1.0 + spot.grain() * 0.15), 1.0),
    }
}

/// A fluted shaft, with a gold band and mouldings at each end.
fn column(spot: Spot) -> Option<Texel> {
    let stone = dressed_stone(spot);
    let from_end = spot.y.min(128.0 - spot.y);
    let moulding = ((from_end - 6.0) / 4.0 * PI).sin().abs();
    let flute = (spot.x / 4.0 * PI).sin().abs();
    match from_end as i32 {
        0..6 => raised(stone, 4.0),
        6..14 => raised(stone * 0.92, 2.0 + moulding * 1.8),
        14..16 => raised(rgb(0xb8924a), 2.0),
        _ => raised(stone * (1.0 - flute * 0.2), -flute * 1.6),
    }
}

/// Iron bars with gilt spikes, three rails, and a row of rings.
fn railing(spot: Spot) -> Option<Texel> {
    let from_bar = (spot.x % 8.0 - 4.0).abs();
    let spike_half_width = (spot.y / 2.5).min((9.5 - spot.y) * 0.7) + 0.2;
    let is_ring = (2.2..3.8).contains(&Vec2::new(from_bar, spot.y - 17.0).length());
    let iron = rgb(0x34363e) * (1.0 + spot.grain() * 0.3);
    match spot.y as i32 {
        0..8 if from_bar < spike_half_width => raised(rgb(0xd0a848), 1.0),
        11..13 | 21..23 | 42..44 => raised(iron, 1.0),
        13..21 if is_ring => raised(iron, 1.0),
        8..11 | 23.. if from_bar < 1.0 => raised(iron, 1.0),
        _ => None,
    }
}

/// A swallow-tailed hanging with one turn of a sine in a ring. It hangs from a pole at the top of its picture.
fn banner(spot: Spot) -> Option<Texel> {
    if spot.y < 3.0 {
        return raised(rgb(0x573820), 2.0);
    }
    let across = (spot.x - 24.0).abs();
    let above_tails = (76.0 + across * 0.7 - spot.y) * 0.8;
    let margin = (20.0 - across).min(above_tails);
    if margin <= 0.0 {
        return None;
    }

    let in_emblem = Vec2::new(spot.x - 24.0, spot.y - 38.0);
    let sine = (in_emblem.x / 10.0 * PI).sin() * 6.0;
    let is_sine = in_emblem.length() < 11.0 && (sine - in_emblem.y).abs() < 1.8;
    let is_ring = (11.5..13.2).contains(&in_emblem.length());
    let is_border = (2.0..3.6).contains(&margin);
    let thread = if is_sine || is_ring || is_border { 0xdcb450 } else { 0x8e2230 };

    let folds = (spot.x * 0.55).sin() * spot.y / 50.0;
    raised(rgb(thread) * (0.95 + spot.grain() * 0.08), folds)
}

/// How far a spot is inside the window's opening. It is negative on the frame.
fn window_margin(spot: Spot) -> f32 {
    let across = (spot.x - 32.0).abs();
    let within_arch = 52.0 - Vec2::new(across + 28.0, (spot.y - 52.0).min(0.0)).length();
    (24.0 - across).min(152.0 - spot.y).min(within_arch)
}

/// A pointed window in a stone frame.
fn glass(spot: Spot) -> Option<Texel> {
    let across = (spot.x - 32.0).abs();
    let margin = window_margin(spot);
    if margin < 0.0 {
        let light = 0.5 + smoothstep(-4.0, -3.0, margin) * 0.2;
        return raised(dressed_stone(spot) * light, smoothstep(-5.0, -3.0, margin) * 2.0);
    }
    match pane(spot, across, margin) {
        Some(colour) if margin >= 1.0 => flat(colour * (1.0 + spot.grain() * 0.12)),
        _ => flat(rgb(0x1c1a20)),
    }
}

/// The colour of the window's glass, or `None` for the lead between panes. It has a rose at its head, and a border.
fn pane(spot: Spot, across: f32, margin: f32) -> Option<Vec3> {
    let in_rose = Vec2::new(across, spot.y - 46.0);
    let radius = in_rose.length();
    let is_lead;
    let colour;
    if radius < 4.5 {
        is_lead = radius > 3.5;
        colour = rgb(0xfff0b0);
    } else if radius < 17.5 {
        let petal = (in_rose.to_angle() * 4.0).cos().abs();
        is_lead = petal < 0.25 || radius > 16.2;
        colour = gradient(&[0xffd060, 0xf08030, 0xc82838], radius / 16.0);
    } else if margin < 4.5 {
        is_lead = margin > 3.5 || spot.y % 8.0 < 1.0;
        colour = rgb(0xe8b040);
    } else {
        let shard = cells(Vec2::new(across / 64.0, spot.unit.y), [9, 20], 74);
        is_lead = shard.margin < 0.13 || (across < 1.0 && spot.y > 60.0);
        colour = gradient(&[0x24389c, 0x3a70d0, 0x58b8d8, 0x48a868, 0xc04060], shard.chance);
    }
    if is_lead { None } else { Some(colour) }
}

/// The urn's skin: terracotta, with dark bands and a frieze.
pub fn glaze() -> RgbaImage {
    paint(128, 64, |spot| {
        let wave = (spot.x / 16.0 * TAU).sin() * 3.5;
        let is_wave = (wave - (spot.y - 30.0)).abs() < 1.4;
        let is_tooth = (spot.x % 8.0 - 4.0).abs() < (spot.y - 45.0) / 3.5;
        let colour = match spot.y as i32 {
            22..38 if is_wave => 0xecd8a8,
            0..8 | 18..20 | 22..38 | 40..42 | 58.. => 0x283444,
            44..58 if is_tooth => 0x283444,
            _ => 0xcc7040,
        };
        flat(rgb(colour) * (1.0 + spot.grain() * 0.06))
    })
}
