//! Writes meshes as OBJ text: shapes turned on a lathe, and tubes along curves. Y is up, as OBJ has it.

use std::f32::consts::TAU;

use glam::{Quat, Vec2, Vec3};

/// The only material that has a picture, and so needs texture coordinates.
const TEXTURED_MATERIAL: &str = "glaze";

/// A surface made of rings of points. Each ring is closed on itself, and joined to the next.
pub struct Skin {
    pub material: &'static str,
    pub rings: Vec<Vec<Vec3>>,
    pub is_smooth: bool,
    /// Whether the last ring is joined to the first.
    pub is_loop: bool,
}

/// The shape of a tube, apart from the curve that it follows.
pub struct Tube {
    pub material: &'static str,
    /// The number of straight pieces along the curve.
    pub steps: usize,
    pub sides: usize,
    pub radius: f32,
    /// A direction that the curve never follows, which keeps the tube from twisting.
    pub across: Vec3,
}

pub struct Obj {
    text: String,
    vertex_count: usize,
}

impl Obj {
    pub fn new() -> Self {
        Self { text: "mtllib materials.mtl\n".into(), vertex_count: 0 }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn add_skin(&mut self, skin: &Skin) {
        self.text += &format!("usemtl {}\ns {}\n", skin.material, u8::from(skin.is_smooth));
        self.write_positions(skin);
        if skin.material == TEXTURED_MATERIAL {
            self.write_texture_coordinates(skin);
        }
        self.write_faces(skin);
        self.vertex_count += skin.rings.len() * skin.rings[0].len();
    }

    fn write_positions(&mut self, skin: &Skin) {
        for point in skin.rings.iter().flatten() {
            // Adding zero turns -0 into 0.
            let [x, y, z] = point.to_array().map(|coordinate| (coordinate * 100.0).round() / 100.0 + 0.0);
            self.text += &format!("v {x} {y} {z}\n");
        }
    }

    /// A ring has one more of these than it has points, since its seam is at both edges of the picture.
    fn write_texture_coordinates(&mut self, skin: &Skin) {
        let sides = skin.rings[0].len();
        for ring in 0..skin.rings.len() {
            for side in 0..=sides {
                let u = side as f32 / sides as f32;
                let v = ring as f32 / (skin.rings.len() - 1) as f32;
                self.text += &format!("vt {u:.3} {v:.3}\n");
            }
        }
    }

    fn write_faces(&mut self, skin: &Skin) {
        let rings = skin.rings.len();
        let sides = skin.rings[0].len();
        // OBJ counts from 1.
        let first_vertex = self.vertex_count + 1;
        let corner = |ring: usize, side: usize| {
            let vertex = first_vertex + ring % rings * sides + side % sides;
            if skin.material == TEXTURED_MATERIAL {
                format!("{vertex}/{}", 1 + ring * (sides + 1) + side)
            } else {
                vertex.to_string()
            }
        };

        let bands = if skin.is_loop { rings } else { rings - 1 };
        for ring in 0..bands {
            for side in 0..sides {
                let corners = [
                    corner(ring, side),
                    corner(ring, side + 1),
                    corner(ring + 1, side + 1),
                    corner(ring + 1, side),
                ];
                self.text += &format!("f {}\n", corners.join(" "));
            }
        }
    }

    /// Adds an upright shape. Each point of `profile` is a radius and a height, from the foot up the outside.
    pub fn add_lathed(&mut self, material: &'static str, sides: usize, profile: &[Vec2]) {
        let rings = lathe(sides, profile, Quat::IDENTITY, Vec3::ZERO);
        self.add_skin(&Skin { material, rings, is_smooth: true, is_loop: false });
    }

    /// Adds a tube along a curve, whose argument runs from 0 to 1.
    pub fn add_tube(&mut self, tube: Tube, curve: impl Fn(f32) -> Vec3) {
        let is_loop = curve(0.0).distance(curve(1.0)) < 0.01;
        let ring_count = if is_loop { tube.steps } else { tube.steps + 1 };

        let mut rings = Vec::new();
        for step in 0..ring_count {
            let along = step as f32 / tube.steps as f32;
            let tangent = (curve(along + 0.001) - curve(along - 0.001)).normalize();
            let spoke = tangent.cross(tube.across).normalize() * tube.radius;
            let mut ring = Vec::new();
            for side in 0..tube.sides {
                let turn = Quat::from_axis_angle(tangent, side as f32 / tube.sides as f32 * TAU);
                ring.push(curve(along) + turn * spoke);
            }
            rings.push(ring);
        }
        self.add_skin(&Skin { material: tube.material, rings, is_smooth: true, is_loop });
    }
}

/// The rings of a profile that is turned about the y axis, then leant over, and then moved to `foot`.
pub fn lathe(sides: usize, profile: &[Vec2], lean: Quat, foot: Vec3) -> Vec<Vec<Vec3>> {
    let mut rings = Vec::new();
    for point in profile {
        let mut ring = Vec::new();
        for side in 0..sides {
            let turn = Quat::from_rotation_y(side as f32 / sides as f32 * TAU);
            ring.push(foot + lean * turn * point.extend(0.0));
        }
        rings.push(ring);
    }
    rings
}
