//! The shooter's sprites. Each is modelled from spheres, and drawn from the side with a z-buffer.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3, vec3};
use image::{Rgba, RgbaImage, imageops};

use crate::noise::{cells, chance, clouds, gradient, rgb, to_bytes};

#[derive(Clone, Copy, PartialEq)]
enum Material {
    Stone,
    Fire,
    Shiny(u32),
    Matte(u32),
}
use Material::{Fire, Matte, Shiny, Stone};

const BRASS: Material = Shiny(0xd8a440);
const FLAME: [u32; 4] = [0xa01808, 0xf06010, 0xffc040, 0xfffad0];

/// Spheres, each a centre and a radius in texels. The figure faces along X, and stands on z = 0.
#[derive(Default)]
struct Figure(Vec<(Vec3, f32, Material)>);

pub fn all() -> Vec<(&'static str, RgbaImage)> {
    let walk = [0.0, 1.0, 2.0, 3.0].map(|frame| golem(frame / 4.0 * TAU, false));
    vec![
        ("golem", sheet(&walk, 8, [64, 72])),
        ("throw", sheet(&[golem(0.6, true)], 8, [64, 84])),
        ("rubble", sheet(&[rubble()], 1, [56, 24])),
        ("fire", sheet(&[0, 1, 2, 3].map(fire), 1, [24, 24])),
        ("potion", sheet(&[potion()], 1, [16, 24])),
        ("shot", sheet(&[shot()], 1, [24, 16])),
        ("gun", sheet(&[gun(false)], 1, [96, 96])),
        ("gun_firing", sheet(&[gun(true)], 1, [96, 96])),
    ]
}

impl Figure {
    fn ball(&mut self, centre: Vec3, radius: f32, material: Material) {
        self.0.push((centre, radius, material));
    }

    /// A cone with rounded ends through each pair of joints.
    fn limb(&mut self, joints: &[(Vec3, f32)], material: Material) {
        for pair in joints.windows(2) {
            for part in (0..=96).map(|step| step as f32 / 96.0) {
                self.ball(
                    pair[0].0.lerp(pair[1].0, part),
                    pair[0].1 + (pair[1].1 - pair[0].1) * part,
                    material,
                );
            }
        }
    }

    /// The colour that a level ray meets, `across` to the right of the figure's middle and `up` from its feet.
    fn colour_at(&self, turn: Mat3, across: f32, up: f32) -> Option<Vec3> {
        let hit = |&(centre, radius, material): &(Vec3, f32, Material)| {
            let centre = turn * centre;
            let offset = Vec2::new(across - centre.y, up - centre.z);
            let towards = (radius * radius - offset.length_squared()).sqrt();
            (towards >= 0.0)
                .then(|| (centre.x + towards, vec3(towards, offset.x, offset.y) / radius, material))
        };
        let (nearness, normal, material) =
            self.0.iter().filter_map(hit).max_by(|a, b| a.0.total_cmp(&b.0))?;
        let (point, sun) = (turn.transpose() * vec3(nearness, across, up), vec3(0.55, -0.5, 0.67));
        let on_skin = Vec2::new(point.y + point.x * 0.7, point.z + point.x * 0.4) / 96.0;
        let (light, noise) = (0.3 + 0.85 * normal.dot(sun).max(0.0), clouds(on_skin, [12, 12], 5));
        Some(match material {
            Fire => gradient(&FLAME, normal.x * normal.x * 0.85 + noise * 0.3 - 0.1),
            Stone if cells(on_skin, [7, 7], 3).0 < 0.07 && point.z > 22.0 => gradient(&FLAME, noise),
            Stone => gradient(&[0x3a4438, 0x6c7466, 0xa8a898], noise) * light,
            Matte(colour) => rgb(colour) * light * (0.75 + noise * 0.5),
            Shiny(colour) => {
                rgb(colour) * light * 0.85 + normal.dot((sun + Vec3::X).normalize()).max(0.0).powi(24) * 0.5
            }
        })
    }
}

/// A column for each frame, and a row for each rotation.
fn sheet(frames: &[Figure], rotations: u32, [width, height]: [u32; 2]) -> RgbaImage {
    let mut sheet = RgbaImage::new(width * frames.len() as u32, height * rotations);
    for (column, figure) in (0..).zip(frames) {
        for row in 0..rotations {
            let turn = Mat3::from_rotation_z(row as f32 * -TAU / 8.0);
            let tile = RgbaImage::from_fn(width, height, |x, y| {
                let colour =
                    figure.colour_at(turn, x as f32 + 0.5 - width as f32 / 2.0, (height - y) as f32 - 0.5);
                colour.map(to_bytes).map_or(Rgba([0; 4]), |[red, green, blue]| Rgba([red, green, blue, 255]))
            });
            imageops::replace(&mut sheet, &tile, (column * width).into(), (row * height).into());
        }
    }
    sheet
}

/// A stooping giant of cracked stone, at a `phase` of its walk.
fn golem(phase: f32, is_throwing: bool) -> Figure {
    let (mut figure, bob) = (Figure::default(), Vec3::Z * phase.cos().abs() * 1.5);
    let head = vec3(9.0, 0.0, 56.0) + bob;
    figure.limb(&[(vec3(-1.0, 0.0, 30.0) + bob, 8.5), (vec3(1.0, 0.0, 44.0) + bob, 13.0)], Stone);
    figure.ball(vec3(10.5, 0.0, 41.0) + bob, 4.5, Fire);
    figure.ball(head, 7.0, Matte(0x7c8070));
    figure.limb(&[(head + vec3(4.5, -2.5, -3.5), 2.0), (head + vec3(4.5, 2.5, -3.5), 2.0)], Matte(0x201410));
    for side in [-1.0, 1.0] {
        let (at, swing) = (|x: f32, y: f32, z: f32| vec3(x, y * side, z), phase.sin() * side);
        let foot = at(swing * 11.0, 9.0, 4.5 + (phase.cos() * side).max(0.0) * 5.0);
        let knee = at(swing * 8.0 + 4.0, 9.0, 11.0 + foot.z);
        figure.limb(
            &[(at(0.0, 6.0, 27.0) + bob, 6.5), (knee, 5.5), (foot, 4.5), (foot + Vec3::X * 5.0, 4.5)],
            Stone,
        );
        let is_raised = is_throwing && side < 0.0;
        let elbow = if is_raised { at(-1.0, 23.0, 57.0) } else { at(swing * -5.0, 22.0, 35.0) + bob };
        let hand = if is_raised { at(0.0, 19.0, 68.0) } else { at(5.0 - swing * 11.0, 22.0, 22.0) + bob };
        figure.limb(&[(at(1.0, 14.0, 49.0) + bob, 8.0), (elbow, 4.5), (hand, 6.0)], Stone);
        figure.0.extend(is_raised.then_some((hand + at(3.0, -1.0, 7.0), 7.5, Fire)));
        figure.ball(head + at(5.3, 2.8, 1.0), 1.9, Fire);
        let horn = [(at(0.0, 5.0, 3.0), 2.8), (at(1.0, 10.0, 7.0), 2.0), (at(4.0, 9.0, 13.0), 0.7)];
        figure.limb(&horn.map(|(joint, radius)| (head + joint, radius)), Matte(0xe0d4b0));
    }
    figure
}

fn rubble() -> Figure {
    let mut figure = Figure::default();
    for stone in 0..40 {
        let [x, y, size] = [1, 2, 3].map(|seed| chance(stone, 0, seed) * 2.0 - 1.0);
        let centre = vec3(x * 12.0, y * 21.0, (1.0 - y.abs()) * (1.0 - x) * 6.0 + 2.0);
        figure.ball(centre, 4.5 + size * 2.0, if stone % 13 == 5 { Fire } else { Stone });
    }
    figure.limb(
        &[(vec3(14.0, 6.0, 4.0), 2.8), (vec3(14.0, 12.0, 8.0), 2.0), (vec3(14.0, 11.0, 15.0), 0.7)],
        Matte(0xe0d4b0),
    );
    figure
}

fn fire(frame: i32) -> Figure {
    let mut figure = Figure(vec![(Vec3::Z * 12.0, 7.5, Fire)]);
    for tongue in 0..9 {
        let way = Vec2::from_angle((tongue as f32 + chance(tongue, frame, 1)) / 9.0 * TAU);
        let tip = way * (8.0 + chance(tongue, frame, 2) * 3.5);
        figure.limb(&[(Vec3::Z * 12.0, 5.0), (vec3(0.0, tip.x, 12.0 + tip.y), 0.8)], Fire);
    }
    figure
}

fn potion() -> Figure {
    let mut figure = Figure(vec![(Vec3::Z * 7.5, 7.5, Shiny(0xf02848))]);
    figure.limb(&[(Vec3::Z * 13.0, 2.8), (Vec3::Z * 18.0, 2.4)], Shiny(0xa8d0e0));
    figure.ball(Vec3::Z * 21.0, 2.6, Matte(0xb08450));
    figure
}

fn shot() -> Figure {
    let pile = [(-7.5, 4.0), (0.0, 4.0), (7.5, 4.0), (-3.8, 10.5), (3.8, 10.5)];
    Figure(pile.map(|(y, z)| (vec3(-z, y, z), 4.0, BRASS)).into())
}

/// A double-barrelled gun, as its holder sees it. The far end is drawn smaller.
fn gun(is_firing: bool) -> Figure {
    let (mut figure, recoil) = (Figure::default(), if is_firing { 7.0 } else { 0.0 });
    let at = |x: f32, y: f32, z: f32| vec3(x, y, z - recoil);
    let flash = fire(1).0.into_iter().filter(|_| is_firing);
    figure.0.extend(
        flash.map(|(centre, radius, _)| (centre * 2.7 + vec3(-160.0, 0.0, 29.0), radius * 2.7, Fire)),
    );
    let (steel, wood) = (Shiny(0x566078), Matte(0x8a5228));
    for side in [-1.0, 1.0] {
        figure.limb(&[(at(-100.0, 3.0 * side, 56.0), 3.2), (at(0.0, 9.0 * side, -6.0), 9.5)], steel);
        figure.limb(&[(at(-72.0, 7.0 * side, 30.0), 5.0), (at(-12.0, 16.0 * side, -8.0), 10.0)], wood);
    }
    figure.limb(&[(at(-92.0, 0.0, 58.0), 0.8), (at(12.0, 0.0, -4.0), 2.2)], Shiny(0x303644));
    figure.ball(at(-90.0, 0.0, 60.0), 1.5, BRASS);
    let glove = Matte(0x4c5a40);
    figure.limb(
        &[(at(-50.0, -14.0, 20.0), 9.0), (at(-20.0, -26.0, 4.0), 10.0), (at(0.0, -34.0, -10.0), 12.0)],
        glove,
    );
    figure.limb(&[(at(-44.0, -15.0, 24.0), 4.5), (at(-56.0, -11.0, 34.0), 3.2)], glove);
    for z in [18.0, 24.0, 30.0] {
        figure.ball(at(-z * 2.0, 20.0 - z / 3.0, z), 3.8, glove);
    }
    figure
}
