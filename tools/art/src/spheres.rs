//! Figures that are modelled from spheres, and drawn from the side by level rays.

use std::f32::consts::TAU;

use glam::{Mat3, Vec2, Vec3, vec3};
use image::{RgbaImage, imageops};

use crate::colour::{CLEAR, gradient, rgb, to_pixel};
use crate::noise::{cells, clouds};

const FLAME: [u32; 4] = [0xa01808, 0xf06010, 0xffc040, 0xfffad0];

/// The direction of the sun. In a drawing, x points at the viewer, y to the right and z up.
const SUN: Vec3 = vec3(0.55, -0.5, 0.67);

#[derive(Clone, Copy)]
pub enum Material {
    /// Grey, with glowing cracks.
    Stone,
    Fire,
    Shiny(u32),
    Matte(u32),
}

/// A sphere, measured in texels.
#[derive(Clone, Copy)]
pub struct Ball {
    pub centre: Vec3,
    pub radius: f32,
}

pub fn ball(centre: Vec3, radius: f32) -> Ball {
    Ball { centre, radius }
}

/// One sphere of a figure.
pub struct Part {
    pub ball: Ball,
    material: Material,
}

/// A figure faces along x, and stands on z = 0.
#[derive(Default)]
pub struct Figure {
    pub parts: Vec<Part>,
}

/// Where a ray meets a figure.
struct Hit {
    /// The x of the point, which is greater the nearer it is.
    nearness: f32,
    normal: Vec3,
    material: Material,
}

impl Figure {
    pub fn add(&mut self, ball: Ball, material: Material) {
        self.parts.push(Part { ball, material });
    }

    /// Adds a cone with rounded ends from each joint to the next.
    pub fn add_limb(&mut self, joints: &[Ball], material: Material) {
        const STEPS: u8 = 96;
        for (from, to) in joints.iter().zip(&joints[1..]) {
            for step in 0..=STEPS {
                let along = f32::from(step) / f32::from(STEPS);
                let centre = from.centre.lerp(to.centre, along);
                let radius = from.radius + (to.radius - from.radius) * along;
                self.add(ball(centre, radius), material);
            }
        }
    }

    /// The nearest hit of the ray that is `across` to the right of the turned figure's middle, and `up` from its feet.
    fn hit(&self, turn: Mat3, across: f32, up: f32) -> Option<Hit> {
        let mut nearest: Option<Hit> = None;
        for part in &self.parts {
            let centre = turn * part.ball.centre;
            let radius = part.ball.radius;
            let offset = Vec2::new(across - centre.y, up - centre.z);
            let bulge_squared = radius * radius - offset.length_squared();
            if bulge_squared < 0.0 {
                continue;
            }

            let bulge = bulge_squared.sqrt();
            let nearness = centre.x + bulge;
            if nearest.as_ref().is_none_or(|hit| nearness >= hit.nearness) {
                let normal = vec3(bulge, offset.x, offset.y) / radius;
                nearest = Some(Hit { nearness, normal, material: part.material });
            }
        }
        nearest
    }

    fn draw(&self, turn: Mat3, width: u32, height: u32) -> RgbaImage {
        RgbaImage::from_fn(width, height, |x, y| {
            let across = x as f32 + 0.5 - width as f32 / 2.0;
            let up = (height - y) as f32 - 0.5;
            let Some(hit) = self.hit(turn, across, up) else { return CLEAR };
            let on_figure = turn.transpose() * vec3(hit.nearness, across, up);
            to_pixel(shade(&hit, on_figure))
        })
    }
}

/// The colour of a hit. `point` is in the figure's own space, so that the pattern of its skin turns with it.
fn shade(hit: &Hit, point: Vec3) -> Vec3 {
    let on_skin = Vec2::new(point.y + point.x * 0.7, point.z + point.x * 0.4) / 96.0;
    let noise = clouds(on_skin, [12, 12], 5);
    let light = 0.3 + 0.85 * hit.normal.dot(SUN).max(0.0);
    match hit.material {
        Material::Fire => gradient(&FLAME, hit.normal.x * hit.normal.x * 0.85 + noise * 0.3 - 0.1),
        Material::Stone => {
            let is_crack = point.z > 22.0 && cells(on_skin, [7, 7], 3).margin < 0.07;
            if is_crack {
                gradient(&FLAME, noise)
            } else {
                gradient(&[0x3a4438, 0x6c7466, 0xa8a898], noise) * light
            }
        }
        Material::Matte(colour) => rgb(colour) * light * (0.75 + noise * 0.5),
        Material::Shiny(colour) => {
            let halfway = (SUN + Vec3::X).normalize();
            let highlight = hit.normal.dot(halfway).max(0.0).powi(24) * 0.5;
            rgb(colour) * light * 0.85 + highlight
        }
    }
}

/// A sprite sheet, with a column for each frame. Each row is turned an eighth further than the one above.
pub fn sheet(frames: &[Figure], rotations: u32, [width, height]: [u32; 2]) -> RgbaImage {
    let mut sheet = RgbaImage::new(width * frames.len() as u32, height * rotations);
    for (column, figure) in (0..).zip(frames) {
        for row in 0..rotations {
            let turn = Mat3::from_rotation_z(row as f32 * -TAU / 8.0);
            let tile = figure.draw(turn, width, height);
            imageops::replace(&mut sheet, &tile, (column * width).into(), (row * height).into());
        }
    }
    sheet
}
