//! The built-in meshes. A profile is a list of points, each a radius and a height.

use std::f32::consts::{PI, TAU};

use glam::{Quat, Vec2, Vec3};

use crate::obj::{Obj, Skin, Tube, lathe};

pub const MATERIALS: &str = "\
newmtl gold
Kd 1 0.78 0.3

newmtl bronze
Kd 0.36 0.68 0.6

newmtl ivory
Kd 0.95 0.9 0.8

newmtl water
Kd 0.45 0.75 0.85

newmtl amethyst
Kd 0.72 0.5 1

newmtl glaze
Kd 1 1 1
map_Kd urn.png
";

pub fn all() -> [(&'static str, Obj); 5] {
    [
        ("armillary", armillary()),
        ("crystal", crystal()),
        ("fountain", fountain()),
        ("knot", knot()),
        ("urn", urn()),
    ]
}

/// A profile with every corner cut off, by one step of Chaikin's algorithm. Its two ends stay.
fn rounded(corners: &[[f32; 2]]) -> Vec<Vec2> {
    let mut profile = vec![Vec2::from(corners[0])];
    for pair in corners.windows(2) {
        let from = Vec2::from(pair[0]);
        let to = Vec2::from(pair[1]);
        profile.push(from.lerp(to, 0.25));
        profile.push(from.lerp(to, 0.75));
    }
    profile.push(corners[corners.len() - 1].into());
    profile
}

/// The profile of a ball whose centre is at this height.
fn ball(radius: f32, height: f32) -> Vec<Vec2> {
    let mut profile = Vec::new();
    for step in 0..=8u8 {
        let latitude = (f32::from(step) / 8.0 - 0.5) * PI;
        profile.push(Vec2::from_angle(latitude) * radius + Vec2::Y * height);
    }
    profile
}

fn urn() -> Obj {
    const BODY: [[f32; 2]; 12] = [
        [8.0, 0.0],
        [7.5, 2.0],
        [3.5, 4.0],
        [9.0, 10.0],
        [13.0, 18.0],
        [14.0, 25.0],
        [11.0, 31.0],
        [4.5, 34.0],
        [5.5, 39.0],
        [9.5, 41.0],
        [6.0, 42.0],
        [0.0, 35.0],
    ];
    let mut obj = Obj::new();
    obj.add_lathed("glaze", 20, &rounded(&BODY));
    for side in [-1.0, 1.0] {
        let handle = Tube { material: "gold", steps: 10, sides: 6, radius: 1.0, across: Vec3::Z };
        obj.add_tube(handle, |along| {
            let arc = Vec2::from_angle(along * 3.6 - 1.2) * 5.5;
            Vec3::new((9.0 + arc.x) * side, 33.5 + arc.y, 0.0)
        });
    }
    obj
}

fn fountain() -> Obj {
    const LOWER_BOWL: [[f32; 2]; 10] = [
        [22.0, 0.0],
        [21.0, 8.0],
        [9.0, 12.0],
        [7.0, 24.0],
        [12.0, 32.0],
        [32.0, 37.0],
        [40.0, 46.0],
        [43.0, 49.0],
        [37.0, 50.0],
        [35.0, 46.0],
    ];
    const UPPER_BOWL: [[f32; 2]; 10] = [
        [9.0, 46.0],
        [4.0, 54.0],
        [8.0, 62.0],
        [3.0, 69.0],
        [15.0, 74.0],
        [22.0, 81.0],
        [18.0, 82.0],
        [4.0, 79.0],
        [2.5, 86.0],
        [2.0, 92.0],
    ];
    let mut obj = Obj::new();
    obj.add_lathed("ivory", 24, &rounded(&LOWER_BOWL));
    obj.add_lathed("water", 24, &[Vec2::new(36.5, 47.0), Vec2::new(0.0, 47.0)]);
    obj.add_lathed("ivory", 18, &rounded(&UPPER_BOWL));
    obj.add_lathed("gold", 12, &ball(6.0, 96.0));

    // Eight jets fall from the rim of each bowl.
    for jet in 0..8u8 {
        let turn = Quat::from_rotation_y(f32::from(jet) / 8.0 * TAU);
        let upper_jet = Tube { material: "water", steps: 8, sides: 4, radius: 0.7, across: turn * Vec3::Z };
        let lower_jet = Tube { radius: 0.9, ..upper_jet };
        obj.add_tube(upper_jet, |time| turn * Vec3::new(20.0 + 11.0 * time, 81.0 - 34.0 * time * time, 0.0));
        obj.add_tube(lower_jet, |time| turn * Vec3::new(41.0 + 17.0 * time, 48.0 - 48.0 * time * time, 0.0));
    }
    obj
}

/// A mesh that so far has only a bronze stand of this height.
fn stand(height: f32) -> Obj {
    let profile =
        [[12.0, 0.0], [11.0, 3.0], [3.0, 4.5], [1.5, height * 0.6], [4.0, height * 0.8], [1.5, height]];
    let mut obj = Obj::new();
    obj.add_lathed("bronze", 14, &rounded(&profile));
    obj
}

/// A trefoil: it goes twice around a ring while it winds three times about it.
fn knot() -> Obj {
    let mut obj = stand(12.0);
    let tube = Tube { material: "gold", steps: 96, sides: 10, radius: 3.6, across: Vec3::Z };
    obj.add_tube(tube, |along| {
        let winding = Vec2::from_angle(3.0 * along * TAU) * 6.5;
        let around = Vec2::from_angle(2.0 * along * TAU).perp();
        (around * -(14.0 + winding.x) + Vec2::Y * 35.0).extend(winding.y)
    });
    obj
}

/// A globe on an axle, within four hoops.
fn armillary() -> Obj {
    struct Hoop {
        material: &'static str,
        radius: f32,
        /// The turn about the x axis, in radians.
        lean: f32,
        /// The turn about the y axis, which comes second.
        turn: f32,
    }
    const HOOPS: [Hoop; 4] = [
        Hoop { material: "bronze", radius: 22.0, lean: 0.0, turn: 0.0 },
        Hoop { material: "bronze", radius: 22.0, lean: 1.571, turn: 0.0 },
        Hoop { material: "gold", radius: 19.0, lean: 0.5, turn: 1.2 },
        Hoop { material: "gold", radius: 16.0, lean: 1.1, turn: -0.9 },
    ];
    let centre = Vec3::Y * 38.0;

    let mut obj = stand(16.0);
    obj.add_lathed("gold", 14, &ball(6.0, centre.y));
    for hoop in HOOPS {
        let tilt = Quat::from_rotation_y(hoop.turn) * Quat::from_rotation_x(hoop.lean);
        let tube = Tube { material: hoop.material, steps: 32, sides: 6, radius: 1.3, across: tilt * Vec3::Z };
        obj.add_tube(tube, |along| centre + tilt * (Vec2::from_angle(along * TAU) * hoop.radius).extend(0.0));
    }
    let axle = Tube { material: "gold", steps: 1, sides: 6, radius: 0.7, across: Vec3::Z };
    obj.add_tube(axle, |along| centre + Vec3::new(0.45, 0.9, 0.0) * (along * 56.0 - 26.0));
    obj
}

/// Shards in a spiral. The further out one is, the shorter it is and the more it leans.
fn crystal() -> Obj {
    let mut obj = Obj::new();
    for shard in 0..11u8 {
        let rank = f32::from(shard);
        let length = 56.0 / (1.0 + rank * 0.17);
        let profile = [Vec2::new(0.09, 0.0), Vec2::new(0.13, 0.76), Vec2::Y].map(|point| point * length);

        let turn = Quat::from_rotation_y(rank * 2.4);
        let lean = turn * Quat::from_rotation_z(-0.27 * rank.sqrt());
        let foot = turn * Vec3::new(2.6 * rank.sqrt(), -1.0, 0.0);
        let rings = lathe(6, &profile, lean, foot);
        obj.add_skin(&Skin { material: "amethyst", rings, is_smooth: false, is_loop: false });
    }
    obj
}
