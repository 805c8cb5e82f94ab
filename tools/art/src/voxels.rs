//! Voxel models. Each is a function from a cell's centre, measured from the middle of the base, to its voxel.

use finesine::{Volume, VolumeError};
use glam::{Vec2, Vec3};

use crate::colour::{gradient, to_bytes};
use crate::noise::chance;

#[derive(Clone, Copy)]
enum Material {
    Bark,
    Leaf,
    Needle,
    Petal,
    Stone,
    Slate,
    Iron,
    Flame,
}
use Material::{Bark, Flame, Iron, Leaf, Needle, Petal, Slate, Stone};

/// The darkest and the lightest colour of each material.
const RAMPS: [[u32; 2]; 8] = [
    [0x4a3020, 0x8a6440],
    [0x2c5220, 0xa0c050],
    [0x16341e, 0x4f8444],
    [0xc05c84, 0xffdce4],
    [0x9a8868, 0xecdcb8],
    [0x8a3828, 0xd8784c],
    [0x24262c, 0x585c68],
    [0xffa030, 0xfff8c8],
];

/// The number of colours in a material's ramp.
const TONES: u8 = 8;

/// An index into a model's palette.
type Voxel = u8;

const EMPTY: Voxel = 0;

/// The voxel of a material, for a `tone` from 0, which is dark, to 1.
fn voxel(material: Material, tone: f32) -> Voxel {
    let step = (tone * f32::from(TONES)).clamp(0.0, f32::from(TONES - 1)) as u8;
    1 + TONES * material as u8 + step
}

pub fn all() -> Result<[(&'static str, Volume); 6], VolumeError> {
    Ok([
        ("blossom", model([48, 48, 50], |point| tree(point, Petal, 15.0, 3))?),
        ("cypress", model([22, 22, 72], cypress)?),
        ("lantern", model([12, 12, 44], lantern)?),
        ("oak", model([60, 60, 64], |point| tree(point, Leaf, 19.0, 1))?),
        ("tower", model([44, 44, 112], tower)?),
        ("wisp", model([13, 13, 13], wisp)?),
    ])
}

fn model(size: [u32; 3], voxel_at: impl Fn(Vec3) -> Voxel) -> Result<Volume, VolumeError> {
    let middle_of_base = Vec3::new(size[0] as f32 / 2.0, size[1] as f32 / 2.0, 0.0);
    let mut volume = Volume::from_fn(size, |[x, y, z]| {
        let corner = Vec3::new(x as f32, y as f32, z as f32);
        voxel_at(corner - middle_of_base + 0.5)
    })?;

    for (material, ramp) in (0..).zip(RAMPS) {
        for step in 0..TONES {
            let colour = gradient(&ramp, f32::from(step) / f32::from(TONES - 1));
            volume.set_colour(1 + TONES * material + step, to_bytes(colour));
        }
    }
    Ok(volume)
}

/// A number from 0 to 1 that is different in every cell.
fn speckle(point: Vec3) -> f32 {
    let cell = point.floor().as_ivec3();
    chance(cell.x, cell.y, cell.z)
}

/// Boughs run from a trunk to clumps of leaves, which are only a shell. `spread` is how far out the clumps go.
fn tree(point: Vec3, leaves: Material, spread: f32, seed: i32) -> Voxel {
    let fork = Vec3::Z * spread * 1.15;
    let trunk_radius = 2.2 + 3.0 / (1.0 + point.z * 0.6);
    let mut is_wood = point.z < fork.z && point.truncate().length() < trunk_radius;

    // The clump that the point is deepest in gives its tone.
    let mut deepest = f32::MIN;
    let mut tone = 0.0;
    for clump in 0..14 {
        // The clumps wind outwards and downwards in a spiral.
        let rank = clump as f32 / 13.0;
        let luck = chance(clump, seed, 0);
        let outwards = Vec2::from_angle(clump as f32 * 2.4 + seed as f32) * rank.sqrt();
        let upwards = 1.55 - rank * 1.05 + luck * 0.2;
        let centre = fork + outwards.extend(upwards) * spread;
        let radius = spread * (0.36 + luck * 0.12);

        let from_centre = ((point - centre) * Vec3::new(1.0, 1.0, 1.3)).length();
        let depth = radius - from_centre + (speckle(point / 2.0) - 0.5) * 1.6;
        if depth > deepest {
            deepest = depth;
            tone = 0.42 + (point.z - centre.z) / radius * 0.45 + (speckle(point) - 0.5) * 0.3;
        }

        let along_bough = ((point - fork).dot(centre - fork) / centre.distance_squared(fork)).clamp(0.0, 1.0);
        is_wood |= point.distance(fork.lerp(centre, along_bough)) < 1.8 - along_bough;
    }

    match deepest {
        2.5.. => EMPTY,
        0.0.. => voxel(leaves, tone),
        _ if is_wood => voxel(Bark, speckle(point * Vec3::new(1.0, 1.0, 0.25))),
        _ => EMPTY,
    }
}

/// A hollow spindle of needles on a short trunk.
fn cypress(point: Vec3) -> Voxel {
    let from_axis = point.truncate().length();
    let rise = (point.z - 5.0) / 67.0;
    let tuft = speckle(point * Vec3::new(0.5, 0.5, 0.25));
    let radius = 19.0 * rise.max(0.0).sqrt() * (1.0 - rise).powf(0.9) + 1.0 + (tuft - 0.5) * 2.0;

    if rise > 0.0 && (0.0..3.0).contains(&(radius - from_axis)) {
        voxel(Needle, tuft * 0.6 + rise * 0.25 + speckle(point) * 0.2)
    } else if from_axis < 2.0 && rise < 0.1 {
        voxel(Bark, speckle(point))
    } else {
        EMPTY
    }
}

/// A ball of fire with six rays.
fn wisp(point: Vec3) -> Voxel {
    let offset = (point - Vec3::Z * 6.5).abs();
    let is_on_an_axis = offset.element_sum() == offset.max_element();
    if offset.length() < 3.8 || is_on_an_axis {
        voxel(Flame, 1.7 - offset.length() / 4.0 - speckle(point) * 0.4)
    } else {
        EMPTY
    }
}

/// A square iron post, with a flame in a cage at its top.
fn lantern(point: Vec3) -> Voxel {
    let from_axis = point.truncate().abs().max_element();
    let is_on_diagonal = point.x.abs() == point.y.abs();
    let iron_radius = match point.z as i32 {
        0..2 | 29 => 4.0,
        2..7 | 17 | 27..29 => 2.0,
        30..38 if is_on_diagonal => 4.0,
        30..38 if from_axis < 3.0 => return voxel(Flame, 1.1 - point.distance(Vec3::Z * 33.5) / 6.0),
        30..38 => return EMPTY,
        38..42 => 43.5 - point.z,
        _ => 1.0,
    };
    if from_axis < iron_radius { voxel(Iron, 0.3 + speckle(point) * 0.5) } else { EMPTY }
}

/// A round tower with a door, lit windows, a gallery and a tiled cone.
fn tower(point: Vec3) -> Voxel {
    let from_axis = point.truncate().length();
    let is_merlon = (point.truncate().to_angle() * 12.0).sin() > -0.2;
    match point.z as i32 {
        0..4 => tower_wall(point, 18.0),
        4..52 => tower_wall(point, 16.0),
        // The brackets, the floor and the battlements of the gallery.
        52..56 if is_merlon || from_axis < 16.0 => tower_wall(point, point.z - 35.5),
        56..59 if from_axis < 21.0 => masonry(point),
        59..65 if from_axis > 18.5 && (is_merlon || point.z < 62.0) => tower_wall(point, 21.0),
        59..79 => tower_wall(point, 13.0),
        79..106 => tower_roof(point),
        106.. if from_axis < 1.0 => voxel(Flame, 0.1),
        _ => EMPTY,
    }
}

/// The number of the layer of stones or slates that a point is in.
fn layer(point: Vec3) -> f32 {
    (point.z / 2.0).floor()
}

fn masonry(point: Vec3) -> Voxel {
    let block = (point.truncate().to_angle() * 3.8 + layer(point) * 0.5).floor();
    voxel(Stone, 0.25 + chance(block as i32, layer(point) as i32, 5) * 0.6)
}

/// A ring of masonry, four cells thick, with the tower's door, windows and ivy.
fn tower_wall(point: Vec3, radius: f32) -> Voxel {
    let depth = radius - point.truncate().length();
    if depth <= 0.0 || depth > 4.0 {
        return EMPTY;
    }

    let is_front = point.y < -9.0;
    let is_door = is_front && is_in_arch(point, 0.0, 4.5, 12.0);
    let is_window = is_in_arch(point, 32.0, 2.2, 6.0) || is_in_arch(point, 66.0, 2.7, 6.0);
    let ivy_height = 46.0 * speckle(point.with_z(0.0) / 3.0) * speckle(point / 2.0);
    if is_door {
        if depth > 2.0 { voxel(Bark, speckle(point.with_z(0.0))) } else { EMPTY }
    } else if is_window {
        if depth > 1.5 { voxel(Flame, 0.5) } else { EMPTY }
    } else if point.z < ivy_height && !is_front {
        voxel(Leaf, speckle(point) * 0.6)
    } else {
        masonry(point)
    }
}

/// Whether a point is in one of four round-headed openings, which face along the axes.
fn is_in_arch(point: Vec3, sill: f32, half_width: f32, straight_height: f32) -> bool {
    let from_middle = point.truncate().abs().min_element();
    let above_straight_part = (point.z - sill - straight_height).max(0.0);
    point.z > sill && Vec2::new(from_middle, above_straight_part).length() < half_width
}

fn tower_roof(point: Vec3) -> Voxel {
    let radius = 17.0 * ((107.0 - point.z) / 28.0).powf(1.3);
    let depth = radius - point.truncate().length();
    if depth <= 0.0 || depth > 3.0 {
        return EMPTY;
    }
    voxel(Slate, layer(point) % 2.0 * 0.3 + speckle(point) * 0.5)
}
