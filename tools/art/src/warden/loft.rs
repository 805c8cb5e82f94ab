//! Lofting: a surface that is stretched over a row of rings, as a boat's planks are over its ribs.

use std::f32::consts::TAU;
use std::ops::Range;

use glam::{Vec3, vec3};

use super::skeleton::{Bone, lean};

#[derive(Clone, Copy, PartialEq)]
pub struct Material {
    pub name: &'static str,
    /// The colour, as `0xRRGGBB`.
    pub colour: u32,
    pub glows: bool,
    pub is_two_sided: bool,
}

/// The two bones that a vertex follows. It goes to a weighted mean of the places that they would each take it to.
#[derive(Clone, Copy, PartialEq)]
pub struct Weights {
    pub bones: [Bone; 2],
    /// The weight of the second bone, from 0 to 1. The first has the rest.
    pub share: f32,
}

/// The weights of a rigid part.
pub fn only(bone: Bone) -> Weights {
    Weights { bones: [bone, bone], share: 0.0 }
}

/// The weights of a part that bends.
pub fn blend(first: Bone, second: Bone, share: f32) -> Weights {
    Weights { bones: [first, second], share }
}

/// A level ellipse, unless it leans. One with no size is a point, which closes the surface.
#[derive(Clone, Copy)]
pub struct Ring {
    centre: Vec3,
    /// The radius along x.
    depth: f32,
    /// The radius along z.
    width: f32,
    /// The degrees by which it leans forwards.
    lean: f32,
    /// The material of the band from this ring to the next.
    material: Material,
    /// A mesh that is not skinned has none.
    weights: Option<Weights>,
}

pub fn ring([x, y]: [f32; 2], [depth, width]: [f32; 2], material: Material) -> Ring {
    Ring { centre: vec3(x, y, 0.0), depth, width, lean: 0.0, material, weights: None }
}

impl Ring {
    pub fn leaning(self, degrees: f32) -> Self {
        Self { lean: degrees, ..self }
    }

    pub fn on(self, weights: Weights) -> Self {
        Self { weights: Some(weights), ..self }
    }

    /// The point that is some part of a turn to the left of the ring's front.
    fn point(&self, turns: f32) -> Vec3 {
        let (sin, cos) = (turns * TAU).sin_cos();
        self.centre + lean(self.lean) * vec3(cos * self.depth, 0.0, -sin * self.width)
    }
}

#[derive(Clone, Copy, PartialEq)]
pub struct Vertex {
    pub position: Vec3,
    pub weights: Option<Weights>,
}

pub struct Triangle {
    /// The indices of its vertices, counter-clockwise from outside.
    pub corners: [u16; 3],
    pub material: Material,
}

#[derive(Default)]
pub struct Mesh {
    pub vertices: Vec<Vertex>,
    pub triangles: Vec<Triangle>,
}

impl Mesh {
    /// Adds a surface all round some rings, which go from its foot up its outside. `z` moves it to the right.
    pub fn add_loft(&mut self, sides: u8, z: f32, rings: &[Ring]) {
        self.add_open_loft(sides, 0.0..1.0, z, rings);
    }

    /// Adds a surface over an arc of each ring, which is measured in turns from the front.
    pub fn add_open_loft(&mut self, sides: u8, arc: Range<f32>, z: f32, rings: &[Ring]) {
        let turns_per_side = (arc.end - arc.start) / f32::from(sides);
        for (lower, upper) in rings.iter().zip(&rings[1..]) {
            for side in 0..sides {
                let start = arc.start + turns_per_side * f32::from(side);
                let end = arc.start + turns_per_side * f32::from(side + 1);
                let lower_start = self.add_vertex(lower, start, z);
                let lower_end = self.add_vertex(lower, end, z);
                let upper_start = self.add_vertex(upper, start, z);
                let upper_end = self.add_vertex(upper, end, z);
                self.add_triangle([lower_start, lower_end, upper_end], lower.material);
                self.add_triangle([lower_start, upper_end, upper_start], lower.material);
            }
        }
    }

    /// Returns the index of a point of a ring, which is added only if it is new.
    fn add_vertex(&mut self, ring: &Ring, turns: f32, z: f32) -> u16 {
        // Rounding joins the two ends of a ring, and makes the file compress better.
        const STEPS_PER_UNIT: f32 = 16.0;
        let exact = ring.point(turns) + Vec3::Z * z;
        let position = (exact * STEPS_PER_UNIT).round() / STEPS_PER_UNIT;
        let vertex = Vertex { position, weights: ring.weights };

        if let Some(index) = self.vertices.iter().position(|&known| known == vertex) {
            return index as u16;
        }
        self.vertices.push(vertex);
        self.vertices.len() as u16 - 1
    }

    /// Next to a ring that is a point, half of the triangles have no area. Those are left out.
    fn add_triangle(&mut self, corners: [u16; 3], material: Material) {
        let [first, second, third] = corners;
        if first != second && second != third && third != first {
            self.triangles.push(Triangle { corners, material });
        }
    }
}
