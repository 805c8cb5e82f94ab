//! The shooter's sprites, and a golem that can be seen from eight sides.
//!
//! The tutorial of release 0.1.0 loads the golem's three sheets, and the benchmark of sprites draws it.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, vec3};
use image::RgbaImage;

use crate::noise::chance;
use crate::spheres::Material::{self, Fire, Matte, Shiny, Stone};
use crate::spheres::{Figure, ball, sheet};

const BRASS: Material = Shiny(0xd8a440);
const HORN: Material = Matte(0xe0d4b0);

/// The sign of y on each side of a figure.
const RIGHT: f32 = -1.0;
const LEFT: f32 = 1.0;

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

/// A stooping giant of cracked stone, at a `phase` of its walk.
fn golem(phase: f32, is_throwing: bool) -> Figure {
    let bob = Vec3::Z * phase.cos().abs() * 1.5;
    let belly = ball(vec3(-1.0, 0.0, 30.0) + bob, 8.5);
    let chest = ball(vec3(1.0, 0.0, 44.0) + bob, 13.0);
    let heart = ball(vec3(10.5, 0.0, 41.0) + bob, 4.5);
    let head = vec3(9.0, 0.0, 56.0) + bob;
    let mouth = [ball(head + vec3(4.5, -2.5, -3.5), 2.0), ball(head + vec3(4.5, 2.5, -3.5), 2.0)];

    let mut figure = Figure::default();
    figure.add_limb(&[belly, chest], Stone);
    figure.add(heart, Fire);
    figure.add(ball(head, 7.0), Matte(0x7c8070));
    figure.add_limb(&mouth, Matte(0x201410));
    for side in [RIGHT, LEFT] {
        add_leg(&mut figure, side, phase, bob);
        add_arm(&mut figure, side, phase, bob, is_throwing && side == RIGHT);
        add_eye_and_horn(&mut figure, side, head);
    }
    figure
}

fn add_leg(figure: &mut Figure, side: f32, phase: f32, bob: Vec3) {
    let swing = phase.sin() * side;
    let lift = (phase.cos() * side).max(0.0) * 5.0;
    let hip = vec3(0.0, 6.0 * side, 27.0) + bob;
    let heel = vec3(swing * 11.0, 9.0 * side, 4.5 + lift);
    let knee = vec3(swing * 8.0 + 4.0, 9.0 * side, 11.0 + heel.z);
    let toe = heel + Vec3::X * 5.0;
    figure.add_limb(&[ball(hip, 6.5), ball(knee, 5.5), ball(heel, 4.5), ball(toe, 4.5)], Stone);
}

/// An arm that swings, or that is raised with a ball of fire in its hand.
fn add_arm(figure: &mut Figure, side: f32, phase: f32, bob: Vec3, is_raised: bool) {
    let shoulder = ball(vec3(1.0, 14.0 * side, 49.0) + bob, 8.0);
    if is_raised {
        let elbow = vec3(-1.0, 23.0 * side, 57.0);
        let hand = vec3(0.0, 19.0 * side, 68.0);
        figure.add_limb(&[shoulder, ball(elbow, 4.5), ball(hand, 6.0)], Stone);
        figure.add(ball(hand + vec3(3.0, -side, 7.0), 7.5), Fire);
    } else {
        let swing = phase.sin() * side;
        let elbow = vec3(swing * -5.0, 22.0 * side, 35.0) + bob;
        let hand = vec3(5.0 - swing * 11.0, 22.0 * side, 22.0) + bob;
        figure.add_limb(&[shoulder, ball(elbow, 4.5), ball(hand, 6.0)], Stone);
    }
}

fn add_eye_and_horn(figure: &mut Figure, side: f32, head: Vec3) {
    let eye = ball(head + vec3(5.3, 2.8 * side, 1.0), 1.9);
    figure.add(eye, Fire);

    let root = ball(head + vec3(0.0, 5.0 * side, 3.0), 2.8);
    let bend = ball(head + vec3(1.0, 10.0 * side, 7.0), 2.0);
    let tip = ball(head + vec3(4.0, 9.0 * side, 13.0), 0.7);
    figure.add_limb(&[root, bend, tip], HORN);
}

/// What is left of a golem: a heap of stones, a few embers and a horn.
fn rubble() -> Figure {
    let mut figure = Figure::default();
    for stone in 0..40 {
        let signed_chance = |seed| chance(stone, 0, seed) * 2.0 - 1.0;
        let x = signed_chance(1);
        let y = signed_chance(2);
        let radius = 4.5 + signed_chance(3) * 2.0;
        let height = (1.0 - y.abs()) * (1.0 - x) * 6.0 + 2.0;
        let material = if stone % 13 == 5 { Fire } else { Stone };
        figure.add(ball(vec3(x * 12.0, y * 21.0, height), radius), material);
    }

    let root = ball(vec3(14.0, 6.0, 4.0), 2.8);
    let bend = ball(vec3(14.0, 12.0, 8.0), 2.0);
    let tip = ball(vec3(14.0, 11.0, 15.0), 0.7);
    figure.add_limb(&[root, bend, tip], HORN);
    figure
}

/// A ball of fire, whose nine tongues move from frame to frame.
fn fire(frame: i32) -> Figure {
    let centre = Vec3::Z * 12.0;
    let mut figure = Figure::default();
    figure.add(ball(centre, 7.5), Fire);
    for tongue in 0..9 {
        let direction = Vec2::from_angle((tongue as f32 + chance(tongue, frame, 1)) / 9.0 * TAU);
        let length = 8.0 + chance(tongue, frame, 2) * 3.5;
        let tip = centre + vec3(0.0, direction.x, direction.y) * length;
        figure.add_limb(&[ball(centre, 5.0), ball(tip, 0.8)], Fire);
    }
    figure
}

fn potion() -> Figure {
    let flask = ball(Vec3::Z * 7.5, 7.5);
    let neck = [ball(Vec3::Z * 13.0, 2.8), ball(Vec3::Z * 18.0, 2.4)];
    let cork = ball(Vec3::Z * 21.0, 2.6);

    let mut figure = Figure::default();
    figure.add(flask, Shiny(0xf02848));
    figure.add_limb(&neck, Shiny(0xa8d0e0));
    figure.add(cork, Matte(0xb08450));
    figure
}

/// A pile of five brass balls.
fn shot() -> Figure {
    let mut figure = Figure::default();
    for [y, z] in [[-7.5, 4.0], [0.0, 4.0], [7.5, 4.0], [-3.8, 10.5], [3.8, 10.5]] {
        figure.add(ball(vec3(-z, y, z), 4.0), BRASS);
    }
    figure
}

/// A double-barrelled gun, as its holder sees it. The far end is drawn smaller.
fn gun(is_firing: bool) -> Figure {
    const STEEL: Material = Shiny(0x566078);
    const WOOD: Material = Matte(0x8a5228);
    const GLOVE: Material = Matte(0x4c5a40);

    let mut figure = Figure::default();
    if is_firing {
        for part in fire(1).parts {
            let centre = part.ball.centre * 2.7 + vec3(-160.0, 0.0, 29.0);
            figure.add(ball(centre, part.ball.radius * 2.7), Fire);
        }
    }

    let recoil = if is_firing { 7.0 } else { 0.0 };
    let joint = |[x, y, z]: [f32; 3], radius: f32| ball(vec3(x, y, z - recoil), radius);
    for side in [RIGHT, LEFT] {
        let barrel = [joint([-100.0, 3.0 * side, 56.0], 3.2), joint([0.0, 9.0 * side, -6.0], 9.5)];
        let stock = [joint([-72.0, 7.0 * side, 30.0], 5.0), joint([-12.0, 16.0 * side, -8.0], 10.0)];
        figure.add_limb(&barrel, STEEL);
        figure.add_limb(&stock, WOOD);
    }
    let rib = [joint([-92.0, 0.0, 58.0], 0.8), joint([12.0, 0.0, -4.0], 2.2)];
    let sight = joint([-90.0, 0.0, 60.0], 1.5);
    figure.add_limb(&rib, Shiny(0x303644));
    figure.add(sight, BRASS);

    let arm = [
        joint([-50.0, -14.0, 20.0], 9.0),
        joint([-20.0, -26.0, 4.0], 10.0),
        joint([0.0, -34.0, -10.0], 12.0),
    ];
    let thumb = [joint([-44.0, -15.0, 24.0], 4.5), joint([-56.0, -11.0, 34.0], 3.2)];
    figure.add_limb(&arm, GLOVE);
    figure.add_limb(&thumb, GLOVE);
    for z in [18.0, 24.0, 30.0] {
        let fingertip = joint([-z * 2.0, 20.0 - z / 3.0, z], 3.8);
        figure.add(fingertip, GLOVE);
    }
    figure
}
