//! Vertex animation, as in Quake II. Each key frame has a position for every vertex, and a pose is a blend of two of them.

use std::ops::Range;

use glam::Vec3;

use super::{Mesh, Soup};
use crate::math::Aabb;

/// Some key frames that play in a loop.
#[derive(Clone)]
pub struct Animation {
    pub name: String,
    pub frames: Range<usize>,
}

pub struct KeyFrames {
    /// The triangles, with no positions or normals. A corner's normal has the same index as its position.
    pub soup: Soup,
    /// Each frame's positions, and the box around them. There is at least one.
    pub frames: Vec<(Vec<Vec3>, Aabb)>,
    /// In order. Every frame is in one of them.
    pub animations: Vec<Animation>,
}

impl KeyFrames {
    /// A frame and the one after it. After the last of an animation comes its first.
    fn with_next(&self, frame: usize) -> [&(Vec<Vec3>, Aabb); 2] {
        let frame = frame % self.frames.len();
        let own = &self.animations[self.animations.partition_point(|own| own.frames.end <= frame)].frames;
        [frame, if frame + 1 < own.end { frame + 1 } else { own.start }].map(|frame| &self.frames[frame])
    }

    /// The box around every pose from a frame to the next.
    pub fn bounds(&self, frame: usize) -> Aabb {
        let [from, to] = self.with_next(frame);
        from.1.merge(to.1)
    }

    /// The mesh when it is some way, from 0 to 1, from a frame to the next.
    pub fn pose(&self, frame: usize, blend: f32) -> Mesh {
        let ([from, to], mut soup) = (self.with_next(frame), self.soup.clone());
        soup.positions = from.0.iter().zip(&to.0).map(|(from, to)| from.lerp(*to, blend)).collect();
        let mut sums = vec![Vec3::ZERO; soup.positions.len()];
        for face in &soup.faces {
            let normal = soup.area_vector(face).as_vec3();
            face.positions.iter().for_each(|&vertex| sums[vertex as usize] += normal);
        }
        soup.normals = sums.iter().map(|sum| sum.normalize_or(Vec3::Z)).collect();
        Mesh::new(soup)
    }
}
