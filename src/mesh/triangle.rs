//! The data that passes between the rasteriser's steps, in their order.

use glam::{I64Vec2, Vec2, Vec3};

use crate::math::Rect;

/// Screen coordinates have this many bits of fraction.
pub const SUBPIXEL_BITS: u32 = 8;
/// The number of subpixels across one pixel.
pub const SUBPIXELS: f32 = (1 << SUBPIXEL_BITS) as f32;

/// A vertex before the perspective division. All its parts are linear along an edge.
#[derive(Clone, Copy, Debug, Default)]
pub struct ClipVertex {
    /// In clip space: `z` is the depth, and the position on the screen in pixels is `(x, y) / z`.
    pub position: Vec3,
    /// The shade of each of red, green and blue, from 0 for full light to 31 for darkness.
    pub shades: Vec3,
    /// 1 minus the alpha of the vertex's colour.
    pub transparency: f32,
    /// Texture coordinates, in whole textures from the top left corner.
    pub uv: Vec2,
}

impl ClipVertex {
    /// Interpolates towards `to`. The depth is clamped, so that rounding cannot bring it nearer than `near`.
    pub fn lerp(&self, to: &Self, fraction: f64, near: f32) -> Self {
        let position = self.position.as_dvec3().lerp(to.position.as_dvec3(), fraction).as_vec3();
        Self {
            position: position.with_z(position.z.max(near)),
            shades: self.shades + (to.shades - self.shades) * fraction as f32,
            transparency: self.transparency + (to.transparency - self.transparency) * fraction as f32,
            uv: self.uv.lerp(to.uv, fraction as f32),
        }
    }
}

/// The near plane, or one side of the guard band.
#[derive(Clone, Copy)]
pub enum ClipPlane {
    Near,
    Left,
    Right,
    Top,
    Bottom,
}

impl ClipPlane {
    pub const ALL: [Self; 5] = [Self::Near, Self::Left, Self::Right, Self::Top, Self::Bottom];

    /// How far the guard band reaches from the screen's top left corner, in pixels.
    const GUARD_BAND: f64 = 16_384.0;

    /// How far inside the plane a vertex is. The distance is negative outside. `near` is the near plane's depth.
    #[inline]
    pub fn distance_inside(self, vertex: &ClipVertex, near: f32) -> f64 {
        let position = vertex.position.as_dvec3();
        let band = Self::GUARD_BAND * position.z;
        match self {
            Self::Near => position.z - f64::from(near),
            Self::Left => band + position.x,
            Self::Right => band - position.x,
            Self::Top => band + position.y,
            Self::Bottom => band - position.y,
        }
    }

    #[inline]
    pub fn has_inside(self, vertex: &ClipVertex, near: f32) -> bool {
        self.distance_inside(vertex, near) >= 0.0
    }

    /// A vertex whose position has overflowed to NaN is neither inside nor outside, and so clipping drops it.
    #[inline]
    pub fn has_outside(self, vertex: &ClipVertex, near: f32) -> bool {
        self.distance_inside(vertex, near) < 0.0
    }
}

/// What is left of a triangle after clipping. It is convex.
#[derive(Default)]
pub struct Polygon {
    /// Each plane adds at most one vertex, or two if rounding has made the polygon slightly concave.
    vertices: [ClipVertex; 3 + 2 * ClipPlane::ALL.len()],
    /// The number of `vertices` that are in use.
    count: usize,
}

impl Polygon {
    pub fn new(triangle: [ClipVertex; 3]) -> Self {
        let mut polygon = Self { count: 3, ..Self::default() };
        polygon.vertices[..3].copy_from_slice(&triangle);
        polygon
    }

    pub fn push(&mut self, vertex: ClipVertex) {
        if let Some(unused) = self.vertices.get_mut(self.count) {
            *unused = vertex;
            self.count += 1;
        }
    }

    pub fn vertices(&self) -> &[ClipVertex] {
        &self.vertices[..self.count]
    }

    /// Each vertex with the one after it. After the last comes the first.
    pub fn edges(&self) -> impl Iterator<Item = (&ClipVertex, &ClipVertex)> {
        let next_vertices = self.vertices().iter().cycle().skip(1);
        self.vertices().iter().zip(next_vertices)
    }

    /// A fan of triangles around the first vertex.
    #[inline]
    pub fn triangles(&self) -> impl Iterator<Item = [ClipVertex; 3]> {
        (2..self.count).map(|last| [self.vertices[0], self.vertices[last - 1], self.vertices[last]])
    }
}

/// The values that are interpolated across a triangle, at one point. Each is linear on the screen.
///
/// `T` is a number, or in the tuned kernels a vector of them.
#[derive(Clone, Copy, Debug, Default)]
pub struct Interpolants<T = f32> {
    /// 1 / depth.
    pub inv_depth: T,
    pub shades_over_depth: [T; 3],
    pub transparency_over_depth: T,
    pub u_over_depth: T,
    pub v_over_depth: T,
}

impl Interpolants {
    /// The alpha that the vertices give to a pixel at this `depth`, from 0 to 1.
    #[inline]
    pub fn vertex_alpha(&self, depth: f32) -> f32 {
        (1.0 - self.transparency_over_depth * depth).clamp(0.0, 1.0)
    }

    /// The values a `fraction` of the way to those of another point on the screen.
    pub fn lerp(self, to: Self, fraction: f32) -> Self {
        let between = |from: f32, to: f32| from * (1.0 - fraction) + to * fraction;
        Self {
            inv_depth: between(self.inv_depth, to.inv_depth),
            shades_over_depth: [0, 1, 2]
                .map(|channel| between(self.shades_over_depth[channel], to.shades_over_depth[channel])),
            transparency_over_depth: between(self.transparency_over_depth, to.transparency_over_depth),
            u_over_depth: between(self.u_over_depth, to.u_over_depth),
            v_over_depth: between(self.v_over_depth, to.v_over_depth),
        }
    }
}

/// How one value changes across the screen.
#[derive(Clone, Copy, Debug)]
pub struct Gradient<T = f32> {
    /// The value at the triangle's first corner.
    pub first: T,
    /// The value's change per pixel to the right, d/dx.
    pub across: T,
    /// The value's change per pixel down, d/dy.
    pub down: T,
}

impl Gradient {
    /// The value at an offset in pixels from the triangle's first corner.
    #[inline]
    fn at(self, offset: Vec2) -> f32 {
        self.first + self.across * offset.x + self.down * offset.y
    }
}

/// The gradient of each of a triangle's [`Interpolants`].
#[derive(Clone, Copy, Debug)]
pub struct Gradients<T = f32> {
    /// The column of the triangle's first corner, with its fraction.
    pub origin_x: T,
    /// The row of the triangle's first corner, with its fraction.
    pub origin_y: T,
    pub inv_depth: Gradient<T>,
    pub shades_over_depth: [Gradient<T>; 3],
    pub transparency_over_depth: Gradient<T>,
    pub u_over_depth: Gradient<T>,
    pub v_over_depth: Gradient<T>,
}

impl Gradients {
    /// The interpolants at the centre of pixel `(x, y)`.
    #[inline]
    pub fn at(&self, x: usize, y: usize) -> Interpolants {
        let offset = Vec2::new(x as i32 as f32 - self.origin_x, y as i32 as f32 - self.origin_y);
        let [red, green, blue] = self.shades_over_depth;
        Interpolants {
            inv_depth: self.inv_depth.at(offset),
            shades_over_depth: [red.at(offset), green.at(offset), blue.at(offset)],
            transparency_over_depth: self.transparency_over_depth.at(offset),
            u_over_depth: self.u_over_depth.at(offset),
            v_over_depth: self.v_over_depth.at(offset),
        }
    }
}

/// How texture coordinates are interpolated.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum TextureMapping {
    /// They are divided by depth at each vertex, and multiplied by depth at each pixel. This is right.
    Perspective,
    /// They are interpolated as they are, which bends the texture. Only the fault `textures=affine` does this.
    Affine,
}

/// A triangle on the screen, ready to rasterise.
pub struct Triangle {
    /// The pixels of its bounding box.
    pub rect: Rect,
    /// The screen positions of its corners, in subpixels.
    pub corners: [I64Vec2; 3],
    pub gradients: Gradients,
    pub mapping: TextureMapping,
}
