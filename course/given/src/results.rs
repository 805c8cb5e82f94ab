//! The types that your functions return, in the order of the weeks.

use std::ops::Range;

use crate::vector::{Vec2, Vec3};

/// Week 2: a camera, worked out for one screen.
#[derive(Clone, Copy, Debug)]
pub struct View {
    /// The position of the eye. It is in world space, as are the three axes.
    pub eye: Vec3,
    /// The unit vector along the line of sight.
    pub forward: Vec3,
    /// The unit vector to the right on the screen. It is always level.
    pub right: Vec3,
    /// The unit vector up the screen.
    pub up: Vec3,
    /// The focal length: the distance from the eye to the screen, in pixels.
    pub focal: f32,
    /// The middle of the screen, in pixels: half its width and half its height.
    pub centre: Vec2,
}

/// Week 3: where a ray meets a wall of the grid.
#[derive(Clone, Copy, Debug)]
pub struct GridHit {
    /// The solid cell.
    pub cell: [i32; 2],
    /// The hit is at `origin + direction * distance`.
    pub distance: f32,
    /// 0 if the ray entered the cell by a step along x, and 1 if along y.
    pub axis: usize,
}

/// Week 4: how one row of a floor or a ceiling runs through its texture.
#[derive(Clone, Copy, Debug)]
pub struct Span {
    /// The depth of the whole row.
    pub depth: f32,
    /// The texture's `[u, v]` at the first pixel, in Q16.16 texels.
    pub position: [i32; 2],
    /// What each pixel to the right adds to the position.
    pub step: [i32; 2],
}

/// Week 5: what some rows of a column show.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the fields are the arguments of week 4's `draw_wall` and `draw_flat`")]
pub enum Surface {
    Wall { texture: usize, u: f32, depth: f32, darkness: f32 },
    Flat { texture: usize, height: f32, darkness: f32 },
    Sky,
}

/// Week 5: all that the walk found in one column of the screen.
#[derive(Clone, Debug, Default)]
pub struct Column {
    /// Ranges of rows, each with what it shows. They cover every row once. A range may be empty.
    pub pieces: Vec<(Range<usize>, Surface)>,
    /// For each wall that was met, from near to far: its depth, and the rows that it left open. A solid wall leaves none.
    pub windows: Vec<(f32, Range<usize>)>,
}

/// Week 6: where a sprite is on the screen.
#[derive(Clone, Copy, Debug)]
pub struct Billboard {
    /// The depth of the whole sprite.
    pub depth: f32,
    /// The top left corner, in pixels.
    pub low: Vec2,
    /// The bottom right corner, in pixels.
    pub high: Vec2,
}

/// Week 8: a transform. It holds what the x, y and z axes become, and then where the origin goes.
pub type Matrix = [Vec3; 4];

/// Week 8: a corner of a triangle, or a point within one.
#[derive(Clone, Copy, Debug)]
pub struct Vertex {
    /// The position in view space, so `z` is the depth.
    pub position: Vec3,
    /// The place in the texture, in texels.
    pub uv: Vec2,
    /// The shade, from 0 for full light to 31 for darkness.
    pub shade: f32,
}

/// Week 10: a bounding sphere.
#[derive(Clone, Copy, Debug)]
#[expect(missing_docs, reason = "the names say it all")]
pub struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

/// Week 10: one side of the frustum. A point's signed distance from it is `normal.dot(point) + offset`.
#[derive(Clone, Copy, Debug)]
pub struct Plane {
    /// A unit vector that points into the frustum.
    pub normal: Vec3,
    /// The signed distance of the world's origin.
    pub offset: f32,
}

/// Week 11: a cube of an octree.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    /// Every cell in it has this colour. Colour 0 is empty space.
    Uniform(u8),
    /// The eight children. Bit 0 of a child's number is set for the upper half in x, bit 1 for y, and bit 2 for z.
    Split(Box<[Node; 8]>),
}

/// Week 11: where a ray meets a voxel.
#[derive(Clone, Copy, Debug)]
pub struct VoxelHit {
    /// The hit is at `origin + direction * distance`.
    pub distance: f32,
    /// The unit vector out of the face that was hit.
    pub normal: Vec3,
    /// The voxel's index into the palette.
    pub colour: u8,
}
