//! The warden's shape at rest, as tables of rings. Each row has a centre, two radii, a material and the weights.
//!
//! Armour follows one bone, so it stays rigid. A ring at an elbow, a knee or the waist follows two, so the cloth there
//! bends with no gap.

use super::loft::{Material, Mesh, blend, only, ring};
use super::skeleton::Bone::{Cape, Chest, Foot, Forearm, Hand, Head, Hips, Shin, Thigh, UpperArm};
use super::skeleton::Side;

const fn matte(name: &'static str, colour: u32) -> Material {
    Material { name, colour, glows: false, is_two_sided: false }
}

const CLOTH: Material = Material { is_two_sided: true, ..matte("cloth", 0xc8303c) };
const GOLD: Material = Material { is_two_sided: true, ..matte("gold", 0xf0b848) };
const STEEL: Material = matte("steel", 0xc4ccdc);
const MAIL: Material = matte("mail", 0x505a78);
const LEATHER: Material = matte("leather", 0x7c4c2c);
const SHADOW: Material = matte("shadow", 0x100810);
const FIRE: Material = Material { glows: true, ..matte("fire", 0xffe890) };

pub const MATERIALS: [Material; 7] = [CLOTH, GOLD, STEEL, MAIL, LEATHER, SHADOW, FIRE];

/// The radii of a ring that closes a surface.
const POINT: [f32; 2] = [0.0, 0.0];

/// The x of the two ends of a sole.
pub const HEEL: f32 = -3.0;
pub const TOE: f32 = 7.0;
/// The way from the wrist down to the middle of the fist.
pub const WRIST_TO_GRIP: f32 = 2.5;
/// The way from the grip up the staff to the middle of its flame.
pub const GRIP_TO_FLAME: f32 = 28.0;

pub fn body() -> Mesh {
    let mut mesh = Mesh::default();
    add_torso(&mut mesh);
    add_hood(&mut mesh);
    add_cape(&mut mesh);
    for side in [Side::Left, Side::Right] {
        add_eye(&mut mesh, side);
        add_arm(&mut mesh, side);
        add_leg(&mut mesh, side);
        add_skirt(&mut mesh, side);
    }
    mesh
}

/// A belt, a waist that bends, a breastplate, and the cowl that lies on it.
fn add_torso(mesh: &mut Mesh) {
    let trunk = [
        ring([0.0, 33.5], [5.2, 7.2], LEATHER).on(only(Hips)),
        ring([0.0, 36.5], [4.8, 6.5], MAIL).on(blend(Hips, Chest, 0.2)),
        ring([0.0, 39.5], [4.4, 6.0], STEEL).on(blend(Hips, Chest, 0.6)),
        ring([0.8, 45.0], [6.2, 8.0], STEEL).on(only(Chest)),
        ring([0.0, 51.0], [4.2, 8.0], STEEL).on(only(Chest)),
    ];
    let cowl = [
        ring([0.7, 48.2], [7.2, 8.6], GOLD).leaning(16.0).on(only(Chest)),
        ring([0.6, 49.2], [6.9, 8.8], CLOTH).leaning(15.0).on(only(Chest)),
        ring([0.0, 52.6], [5.4, 7.8], CLOTH).leaning(8.0).on(only(Chest)),
        ring([0.0, 55.0], [3.0, 4.0], CLOTH).leaning(20.0).on(blend(Chest, Head, 0.5)),
    ];
    let buckle = [
        ring([4.6, 35.0], [2.3, 2.3], GOLD).leaning(90.0).on(only(Hips)),
        ring([6.2, 35.0], POINT, GOLD).on(only(Hips)),
    ];
    mesh.add_loft(8, 0.0, &trunk);
    mesh.add_loft(8, 0.0, &cowl);
    mesh.add_loft(4, 0.0, &buckle);
}

/// These rings stand on edge. They go from the tip at the back to the rim, and then into the dark.
fn add_hood(mesh: &mut Mesh) {
    let rings = [
        ring([-11.5, 59.0], POINT, CLOTH),
        ring([-7.0, 61.0], [2.8, 2.2], CLOTH).leaning(80.0),
        ring([-3.5, 59.2], [6.0, 5.0], CLOTH).leaning(90.0),
        ring([1.5, 58.8], [7.2, 6.2], CLOTH).leaning(95.0),
        ring([5.6, 58.4], [6.8, 5.4], GOLD).leaning(105.0),
        ring([6.1, 58.3], [5.8, 4.5], SHADOW).leaning(105.0),
        ring([3.0, 58.0], POINT, SHADOW),
    ];
    mesh.add_loft(6, 0.0, &rings.map(|ring| ring.on(only(Head))));
}

fn add_eye(mesh: &mut Mesh, side: Side) {
    let rings = [ring([5.2, 58.6], [0.8, 1.2], FIRE).leaning(90.0), ring([6.0, 58.6], POINT, FIRE)];
    mesh.add_loft(4, 1.8 * side.sign(), &rings.map(|ring| ring.on(only(Head))));
}

/// The cape hangs from the chest, and follows its own bone more towards the hem.
fn add_cape(mesh: &mut Mesh) {
    let rings = [
        ring([-6.0, 15.0], [6.5, 12.5], GOLD).on(only(Cape)),
        ring([-5.8, 16.8], [6.4, 12.3], CLOTH).on(only(Cape)),
        ring([-3.6, 34.0], [5.6, 10.6], CLOTH).on(blend(Chest, Cape, 0.7)),
        ring([-0.6, 50.5], [4.6, 8.2], CLOTH).on(only(Chest)),
    ];
    mesh.add_open_loft(5, 0.3..0.7, 0.0, &rings);
}

/// A gauntlet, a sleeve of mail, and a plate on the shoulder.
fn add_arm(mesh: &mut Mesh, side: Side) {
    let upper_arm = UpperArm(side);
    let forearm = Forearm(side);
    let hand = Hand(side);
    let arm = [
        ring([0.0, 25.4], POINT, LEATHER).on(only(hand)),
        ring([0.2, 26.8], [2.6, 2.2], LEATHER).on(only(hand)),
        ring([0.2, 29.2], [2.7, 2.2], LEATHER).on(only(hand)),
        ring([0.0, 30.8], [1.8, 1.7], STEEL).on(blend(forearm, hand, 0.4)),
        ring([0.0, 37.2], [3.0, 2.9], MAIL).on(only(forearm)),
        ring([0.0, 39.5], [2.3, 2.2], MAIL).on(blend(upper_arm, forearm, 0.5)),
        ring([0.0, 47.0], [2.8, 2.7], MAIL).on(only(upper_arm)),
    ];
    let shoulder = blend(Chest, upper_arm, 0.6);
    let plate = [
        ring([0.0, 46.0], [4.6, 4.4], GOLD).on(shoulder),
        ring([0.0, 47.0], [4.6, 4.4], STEEL).on(shoulder),
        ring([0.0, 50.8], [3.7, 3.4], STEEL).on(shoulder),
        ring([0.0, 52.6], POINT, STEEL).on(shoulder),
    ];
    mesh.add_loft(6, upper_arm.joint().z, &arm);
    mesh.add_loft(6, upper_arm.joint().z, &plate);
}

/// A boot, a greave, and mail over the knee.
fn add_leg(mesh: &mut Mesh, side: Side) {
    let thigh = Thigh(side);
    let shin = Shin(side);
    let foot = Foot(side);
    let sole_middle = (HEEL + TOE) / 2.0;
    let sole_radius = (TOE - HEEL) / 2.0;
    let rings = [
        ring([sole_middle, 0.0], POINT, LEATHER).on(only(foot)),
        ring([sole_middle, 0.0], [sole_radius, 3.2], LEATHER).on(only(foot)),
        ring([1.7, 2.4], [4.7, 3.0], LEATHER).on(only(foot)),
        ring([0.0, 5.0], [2.4, 2.2], STEEL).on(blend(shin, foot, 0.4)),
        ring([0.3, 16.0], [3.6, 3.2], MAIL).leaning(-18.0).on(only(shin)),
        ring([0.0, 18.5], [2.9, 2.6], MAIL).on(blend(thigh, shin, 0.5)),
        ring([0.0, 27.0], [3.4, 3.1], MAIL).on(only(thigh)),
    ];
    mesh.add_loft(6, thigh.joint().z, &rings);
}

/// Each leg has its own half of the skirt, so no knee ever comes through it.
fn add_skirt(mesh: &mut Mesh, side: Side) {
    let thigh = Thigh(side);
    let rings = [
        ring([0.0, 21.5], [6.2, 5.8], GOLD).on(blend(Hips, thigh, 0.85)),
        ring([0.0, 23.0], [6.0, 5.6], CLOTH).on(blend(Hips, thigh, 0.8)),
        ring([0.0, 34.0], [4.2, 3.8], CLOTH).on(only(Hips)),
    ];
    mesh.add_loft(6, 3.0 * side.sign(), &rings);
}

/// The staff is upright, with its grip at the origin. A golden crescent at its head holds the flame.
pub fn staff() -> Mesh {
    const CRESCENT_RADIUS: f32 = 5.0;
    let neck = GRIP_TO_FLAME - CRESCENT_RADIUS;
    let shaft = [
        ring([0.0, -35.0], POINT, GOLD),
        ring([0.0, -31.0], [1.1, 1.1], LEATHER),
        ring([0.0, neck - 4.0], [1.1, 1.1], GOLD),
        ring([0.0, neck], [1.9, 1.9], GOLD),
    ];

    let mut crescent = Vec::new();
    for (degrees, thickness) in
        [(-155.0, 0.0), (-105.0, 0.9), (-55.0, 1.3), (0.0, 1.5), (55.0, 1.3), (105.0, 0.9), (155.0, 0.0)]
    {
        // The angle is measured from the bottom of the crescent.
        let (sin, cos) = f32::to_radians(degrees).sin_cos();
        let centre = [sin * CRESCENT_RADIUS, GRIP_TO_FLAME - cos * CRESCENT_RADIUS];
        crescent.push(ring(centre, [thickness, thickness], GOLD).leaning(90.0 - degrees));
    }

    let mut mesh = Mesh::default();
    mesh.add_loft(4, 0.0, &shaft);
    mesh.add_loft(4, 0.0, &crescent);
    mesh
}

/// The staff's flame, with its middle at the origin.
pub fn flame() -> Mesh {
    let rings =
        [ring([0.0, -3.0], POINT, FIRE), ring([0.0, -0.5], [2.6, 2.6], FIRE), ring([0.0, 6.0], POINT, FIRE)];
    let mut mesh = Mesh::default();
    mesh.add_loft(6, 0.0, &rings);
    mesh
}
