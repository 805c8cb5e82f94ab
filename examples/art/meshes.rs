//! Meshes as OBJ text: shapes turned on a lathe, and tubes along curves. Y is up, as OBJ has it.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

pub const MATERIALS: &str = "newmtl gold\nKd 1 0.78 0.3\n\nnewmtl bronze\nKd 0.36 0.68 0.6\n\nnewmtl ivory\nKd 0.95 0.9 0.8\n\n\
    newmtl water\nKd 0.45 0.75 0.85\n\nnewmtl amethyst\nKd 0.72 0.5 1\n\nnewmtl glaze\nKd 1 1 1\nmap_Kd urn.png\n";

pub fn all() -> [(&'static str, String); 5] {
    [
        ("armillary", armillary()),
        ("crystal", crystal()),
        ("fountain", fountain()),
        ("knot", knot()),
        ("urn", urn()),
    ]
    .map(|(name, obj)| (name, obj.text))
}

struct Obj {
    text: String,
    vertices: usize,
}

impl Obj {
    fn new() -> Self {
        Self { text: "mtllib materials.mtl\n".into(), vertices: 0 }
    }

    /// Rings of points, each closed on itself and joined to the next. With `is_loop`, the last joins the first.
    fn skin(&mut self, material: &str, is_smooth: bool, is_loop: bool, rings: &[Vec<Vec3>]) {
        let (first, sides, is_textured) = (self.vertices + 1, rings[0].len(), material == "glaze");
        self.text += &format!("usemtl {material}\ns {}\n", u8::from(is_smooth));
        for point in rings.iter().flatten() {
            let [x, y, z] = point.to_array().map(|part| (part * 100.0).round() / 100.0 + 0.0);
            self.text += &format!("v {x} {y} {z}\n");
        }
        for (ring, side) in (0..rings.len())
            .flat_map(|ring| (0..=sides).map(move |side| (ring, side)))
            .filter(|_| is_textured)
        {
            self.text += &format!(
                "vt {:.3} {:.3}\n",
                side as f32 / sides as f32,
                ring as f32 / (rings.len() - 1) as f32
            );
        }
        for (ring, side) in
            (0..rings.len() - usize::from(!is_loop)).flat_map(|ring| (0..sides).map(move |side| (ring, side)))
        {
            let corners = [(ring, side), (ring, side + 1), (ring + 1, side + 1), (ring + 1, side)].map(
                |(ring, side)| {
                    let vertex = first + ring % rings.len() * sides + side % sides;
                    if is_textured {
                        format!("{vertex}/{}", 1 + ring * (sides + 1) + side)
                    } else {
                        vertex.to_string()
                    }
                },
            );
            self.text += &format!("f {}\n", corners.join(" "));
        }
        self.vertices += rings.len() * sides;
    }

    /// `profile` is radius and height, from the foot up the outside.
    fn lathe(&mut self, material: &str, sides: usize, profile: &[Vec2]) {
        self.skin(material, true, false, &turned(sides, profile, Quat::IDENTITY, Vec3::ZERO));
    }

    /// `curve` runs from 0 to 1. `axis` is a direction that it never follows, which keeps the tube from twisting.
    fn tube(
        &mut self,
        material: &str,
        [steps, sides]: [usize; 2],
        radius: f32,
        axis: Vec3,
        curve: impl Fn(f32) -> Vec3,
    ) {
        let is_loop = curve(0.0).distance(curve(1.0)) < 0.01;
        let ring = |step: usize| {
            let at = step as f32 / steps as f32;
            let along = (curve(at + 0.001) - curve(at - 0.001)).normalize();
            let out = along.cross(axis).normalize() * radius;
            (0..sides)
                .map(|side| curve(at) + Quat::from_axis_angle(along, side as f32 / sides as f32 * TAU) * out)
                .collect()
        };
        self.skin(material, true, is_loop, &(0..steps + usize::from(!is_loop)).map(ring).collect::<Vec<_>>());
    }
}

fn turned(sides: usize, profile: &[Vec2], lean: Quat, foot: Vec3) -> Vec<Vec<Vec3>> {
    let point = |at: Vec2, side: usize| {
        foot + lean * Quat::from_rotation_y(side as f32 / sides as f32 * TAU) * at.extend(0.0)
    };
    profile.iter().map(|&at| (0..sides).map(|side| point(at, side)).collect()).collect()
}

/// Cuts every corner of a profile given as radius, height, radius, height…
fn rounded(numbers: &[f32]) -> Vec<Vec2> {
    let corners: Vec<Vec2> = numbers.chunks(2).map(Vec2::from_slice).collect();
    let cut = corners.windows(2).flat_map(|pair| [0.25, 0.75].map(|part| pair[0].lerp(pair[1], part)));
    corners.first().copied().into_iter().chain(cut).chain(corners.last().copied()).collect()
}

fn ball(radius: f32, height: f32) -> Vec<Vec2> {
    (0..=8u8)
        .map(|step| Vec2::from_angle((f32::from(step) / 8.0 - 0.5) * TAU / 2.0) * radius + Vec2::Y * height)
        .collect()
}

fn urn() -> Obj {
    let mut obj = Obj::new();
    obj.lathe(
        "glaze",
        20,
        &rounded(&[
            8.0, 0.0, 7.5, 2.0, 3.5, 4.0, 9.0, 10.0, 13.0, 18.0, 14.0, 25.0, 11.0, 31.0, 4.5, 34.0, 5.5,
            39.0, 9.5, 41.0, 6.0, 42.0, 0.0, 35.0,
        ]),
    );
    for side in [-1.0, 1.0] {
        obj.tube("gold", [10, 6], 1.0, Vec3::Z, |at| {
            let arc = Vec2::from_angle(at * 3.6 - 1.2) * 5.5;
            Vec3::new((9.0 + arc.x) * side, 33.5 + arc.y, 0.0)
        });
    }
    obj
}

fn fountain() -> Obj {
    let mut obj = Obj::new();
    obj.lathe(
        "ivory",
        24,
        &rounded(&[
            22.0, 0.0, 21.0, 8.0, 9.0, 12.0, 7.0, 24.0, 12.0, 32.0, 32.0, 37.0, 40.0, 46.0, 43.0, 49.0, 37.0,
            50.0, 35.0, 46.0,
        ]),
    );
    obj.lathe("water", 24, &[Vec2::new(36.5, 47.0), Vec2::new(0.0, 47.0)]);
    obj.lathe(
        "ivory",
        18,
        &rounded(&[
            9.0, 46.0, 4.0, 54.0, 8.0, 62.0, 3.0, 69.0, 15.0, 74.0, 22.0, 81.0, 18.0, 82.0, 4.0, 79.0, 2.5,
            86.0, 2.0, 92.0,
        ]),
    );
    obj.lathe("gold", 12, &ball(6.0, 96.0));
    for jet in 0..8u8 {
        let turn = Quat::from_rotation_y(f32::from(jet) / 8.0 * TAU);
        obj.tube("water", [8, 4], 0.7, turn * Vec3::Z, |at| {
            turn * Vec3::new(20.0 + 11.0 * at, 81.0 - 34.0 * at * at, 0.0)
        });
        obj.tube("water", [8, 4], 0.9, turn * Vec3::Z, |at| {
            turn * Vec3::new(41.0 + 17.0 * at, 48.0 - 48.0 * at * at, 0.0)
        });
    }
    obj
}

fn stand(obj: &mut Obj, material: &str, top: f32) {
    obj.lathe(
        material,
        14,
        &rounded(&[12.0, 0.0, 11.0, 3.0, 3.0, 4.5, 1.5, top * 0.6, 4.0, top * 0.8, 1.5, top]),
    );
}

fn knot() -> Obj {
    let mut obj = Obj::new();
    stand(&mut obj, "bronze", 12.0);
    obj.tube("gold", [96, 10], 3.6, Vec3::Z, |at| {
        let twist = Vec2::from_angle(3.0 * at * TAU) * 6.5;
        (Vec2::from_angle(2.0 * at * TAU).perp() * -(14.0 + twist.x) + Vec2::Y * 35.0).extend(twist.y)
    });
    obj
}

fn armillary() -> Obj {
    let (mut obj, centre) = (Obj::new(), Vec3::Y * 38.0);
    stand(&mut obj, "bronze", 16.0);
    obj.lathe("gold", 14, &ball(6.0, centre.y));
    for (material, radius, lean, turn) in [
        ("bronze", 22.0, 0.0, 0.0),
        ("bronze", 22.0, 1.571, 0.0),
        ("gold", 19.0, 0.5, 1.2),
        ("gold", 16.0, 1.1, -0.9),
    ] {
        let tilt = Quat::from_rotation_y(turn) * Quat::from_rotation_x(lean);
        obj.tube(material, [32, 6], 1.3, tilt * Vec3::Z, |at| {
            centre + tilt * (Vec2::from_angle(at * TAU) * radius).extend(0.0)
        });
    }
    obj.tube("gold", [1, 6], 0.7, Vec3::Z, |at| centre + Vec3::new(0.45, 0.9, 0.0) * (at * 56.0 - 26.0));
    obj
}

fn crystal() -> Obj {
    let mut obj = Obj::new();
    for shard in 0..11u8 {
        let rank = f32::from(shard);
        let (turn, length) = (Quat::from_rotation_y(rank * 2.4), 56.0 / (1.0 + rank * 0.17));
        let profile = [Vec2::new(0.09, 0.0), Vec2::new(0.13, 0.76), Vec2::Y].map(|at| at * length);
        let (lean, foot) = (
            turn * Quat::from_rotation_z(-0.27 * rank.sqrt()),
            turn * Vec3::new(2.6 * rank.sqrt(), -1.0, 0.0),
        );
        obj.skin("amethyst", false, false, &turned(6, &profile, lean, foot));
    }
    obj
}
