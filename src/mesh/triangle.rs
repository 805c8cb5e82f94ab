//! The data that passes between the rasteriser's steps.

use glam::{I64Vec2, Vec2, Vec3};

use crate::math::Rect;

/// Screen coordinates have this many bits of fraction.
pub const SUBPIXEL_BITS: u32 = 8;
pub const SUBPIXELS: f32 = (1 << SUBPIXEL_BITS) as f32;

/// A triangle is large if it is this many subpixels wide or high. The edge functions of smaller ones fit 32 bits.
pub const LARGE: i64 = 120 << SUBPIXEL_BITS;

/// A vertex before the perspective division. All its parts are linear along an edge.
#[derive(Clone, Copy, Debug, Default)]
pub struct Vertex {
    /// In clip space: `z` is the depth, and the position on the screen in pixels is `(x, y) / z`.
    pub position: Vec3,
    /// From 0 for full light to 31 for darkness.
    pub shade: f32,
    /// Texture coordinates, in whole textures from the top left corner.
    pub uv: Vec2,
}

impl Vertex {
    /// Interpolates towards `to`. The depth is clamped, so that rounding cannot bring it nearer than `near`.
    pub fn lerp(&self, to: &Self, fraction: f64, near: f32) -> Self {
        let position = self.position.as_dvec3().lerp(to.position.as_dvec3(), fraction).as_vec3();
        Self {
            position: position.with_z(position.z.max(near)),
            shade: self.shade + (to.shade - self.shade) * fraction as f32,
            uv: self.uv.lerp(to.uv, fraction as f32),
        }
    }
}

/// What is left of a triangle after clipping. It is convex.
#[derive(Default)]
pub struct Polygon {
    /// Each plane adds at most one vertex, or two if rounding has made the polygon slightly concave.
    vertices: [Vertex; 3 + 2 * Self::CLIP_PLANES],
    count: usize,
}

impl Polygon {
    pub const CLIP_PLANES: usize = 5;

    pub fn new(triangle: [Vertex; 3]) -> Self {
        let mut polygon = Self { count: 3, ..Self::default() };
        polygon.vertices[..3].copy_from_slice(&triangle);
        polygon
    }

    pub fn push(&mut self, vertex: Vertex) {
        if let Some(unused) = self.vertices.get_mut(self.count) {
            *unused = vertex;
            self.count += 1;
        }
    }

    pub fn vertices(&self) -> &[Vertex] {
        &self.vertices[..self.count]
    }

    pub fn edges(&self) -> impl Iterator<Item = (&Vertex, &Vertex)> {
        self.vertices().iter().zip(self.vertices().iter().cycle().skip(1))
    }

    /// A fan of triangles around its first vertex.
    #[inline(always)]
    pub fn triangles(&self) -> impl Iterator<Item = [Vertex; 3]> {
        (2..self.count).map(|last| [self.vertices[0], self.vertices[last - 1], self.vertices[last]])
    }
}

/// A value that is linear across the screen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gradient<T = f32> {
    /// Its value at the triangle's first corner.
    pub first: T,
    /// Its change per pixel to the right, d/dx.
    pub across: T,
    /// Its change per pixel down, d/dy.
    pub down: T,
}

/// Everything that varies over a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Interpolants {
    /// The screen position of the first corner, in pixels.
    pub origin: Vec2,
    /// 1 / depth, shade / depth, u / depth and v / depth.
    pub gradients: [Gradient; 4],
}

impl Interpolants {
    #[inline(always)]
    pub fn at(&self, x: usize, y: usize) -> [f32; 4] {
        let offset = Vec2::new(x as i32 as f32, y as i32 as f32) - self.origin;
        let value =
            |gradient: Gradient| gradient.first + gradient.across * offset.x + gradient.down * offset.y;
        let [inv_depth, shade, u, v] = self.gradients;
        [value(inv_depth), value(shade), value(u), value(v)]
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

pub use TextureMapping as ShadeInterpolation;

/// A triangle on the screen, ready to rasterise.
pub struct Triangle {
    /// The pixels of its bounding box.
    pub rect: Rect,
    /// Screen positions, in 256ths of a pixel.
    pub corners: [I64Vec2; 3],
    pub interpolants: Interpolants,
    pub mapping: TextureMapping,
}
