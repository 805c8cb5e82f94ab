//! Vertex animation, as in Quake II. Each key frame has a position for every vertex, and a pose is a blend of two of them.

use std::ops::Range;

use glam::Vec3;

use super::model::Mesh;
use super::soup::Soup;
use crate::math::Aabb;

/// Some key frames that play in a loop.
#[derive(Clone)]
pub struct AnimationClip {
    pub name: String,
    pub frames: Range<usize>,
}

pub struct KeyFrames {
    /// The triangles, with no positions or normals. A corner's normal has the same index as its position.
    pub soup: Soup,
    /// Each frame's positions, and the box around them. There is at least one frame.
    pub frames: Vec<(Vec<Vec3>, Aabb)>,
    /// The animations, in the order of their frames. Every frame is in one of them.
    pub animations: Vec<AnimationClip>,
}

impl KeyFrames {
    /// The frame that follows another. After the last frame of an animation comes its first.
    fn frame_after(&self, frame: usize) -> usize {
        let index = self.animations.partition_point(|animation| animation.frames.end <= frame);
        let frames = &self.animations[index].frames;
        if frame + 1 < frames.end { frame + 1 } else { frames.start }
    }

    /// The box around every pose from a frame to the next.
    pub fn bounds(&self, frame: usize) -> Aabb {
        let frame = frame % self.frames.len();
        let (_, from) = self.frames[frame];
        let (_, to) = self.frames[self.frame_after(frame)];
        from.merge(to)
    }

    /// The mesh when it is some way, from 0 to 1, from a frame to the next.
    pub fn pose(&self, frame: usize, blend: f32) -> Mesh {
        let frame = frame % self.frames.len();
        let (from, _) = &self.frames[frame];
        let (to, _) = &self.frames[self.frame_after(frame)];

        let mut soup = self.soup.clone();
        soup.positions = from.iter().zip(to).map(|(from, to)| from.lerp(*to, blend)).collect();
        soup.normals = smooth_normals(&soup);
        Mesh::new(soup)
    }
}

/// A normal for each position: the mean of the normals of the faces that meet there, weighted by their areas.
fn smooth_normals(soup: &Soup) -> Vec<Vec3> {
    let mut sums = vec![Vec3::ZERO; soup.positions.len()];
    for face in &soup.faces {
        let normal = soup.area_vector(face).as_vec3();
        for vertex in face.positions {
            sums[vertex as usize] += normal;
        }
    }
    sums.iter().map(|sum| sum.normalize_or(Vec3::Z)).collect()
}
