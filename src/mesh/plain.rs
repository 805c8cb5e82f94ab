//! The triangle rasteriser, one triangle and one pixel at a time.
//!
//! [`draw_triangle`] lists the steps, and the rest of this file follows it in order:
//!
//! 1. **Transform and light** each vertex. Light is computed only there, and interpolated across the triangle, which is
//!    Gouraud shading.
//! 2. **Clip** the triangle to the near plane, because a point behind the eye cannot be projected.
//! 3. **Set up**: project the vertices, and find how depth, shade and texture coordinates change across the screen.
//! 4. **Rasterise**: test the centre of each pixel in the triangle's bounding box against the three edge functions.
//! 5. **Shade** each covered pixel. Its colour is `colormap[shade][texel]`, an index into the palette, and it is written
//!    if it passes the z-buffer test.
//!
//! `mod.rs` calls this for every triangle that its bounding volume hierarchy does not reject.
//!
//! A [`Strip`] is the part of the frame and z-buffer that this thread draws. Its `overrides` let a learner replace one
//! step with a faulty version or with the reader's own. By default they change nothing, so a first reading can ignore
//! them.

use glam::{DVec3, I64Vec2, Vec3};

use super::instance::{Instance, Shading};
use super::material::{Material, Surface};
use super::triangle::{
    Gradient, Interpolants, Polygon, SUBPIXEL_BITS, SUBPIXELS, TextureMapping, Triangle, Vertex,
};
use crate::frame::{Fragment, Strip};
use crate::light::dither;
use crate::math::{Rect, transformed};
use crate::palette::{Texel, Texture};
use crate::probe::Overrides;
use crate::probe::SwitchId;

/// Draws the part of triangle number `index` that is within `window`, a rectangle of pixels.
pub fn draw_triangle(instance: &Instance, index: usize, surface: Surface, window: &Rect, strip: &mut Strip) {
    let vertices = transform_and_light(instance, index);
    let polygon = clip(vertices, instance.near);
    for corners in polygon.triangles() {
        let triangle = set_up(corners, window, strip.overrides);
        if let Some(triangle) = triangle {
            rasterise(&triangle, surface, strip);
        }
    }
}

/// Takes a triangle's vertices from model space to clip space, and gives each a shade.
pub fn transform_and_light(instance: &Instance, index: usize) -> [Vertex; 3] {
    let (mesh, point) = (instance.mesh, |corner| instance.mesh.position(index, corner));
    // `winding` is the corner order: 0, 1, 2, or reversed if the instance is mirrored.
    instance.winding.map(|corner| {
        let normal = match instance.shading {
            Shading::Flat => {
                normalised(instance, point(1) - point(0)).cross(normalised(instance, point(2) - point(0)))
            }
            _ => mesh.normal(index, corner),
        };
        let position = transformed(point(corner), &instance.projection.0);
        let shade = light_vertex(instance, point(corner), normal, position.z.max(instance.near).recip());
        Vertex { position, shade, uv: mesh.uv(index, corner) }
    })
}

/// The shade of a point with this normal, both in model space. Shade 0 is full light, and 31 is darkness.
fn light_vertex(instance: &Instance, point: Vec3, normal: Vec3, inv_depth: f32) -> f32 {
    let (lighting, point) = (&instance.lighting, transformed(point, &instance.to_world));
    let normal = normalised(instance, transformed(normal, &instance.normals_to_world));
    // Lambert's law: `ambient + (1 - ambient) * max(normal · sun, 0)`.
    let mut sunlight = lighting.diffuse(normal);
    if instance.specular > 0.0 {
        // Blinn-Phong: the cosine between the normal and the half-vector of eye and sun. Four squarings give its 16th power.
        let half_vector = normalised(instance, normalised(instance, instance.eye - point) + lighting.sun);
        sunlight +=
            (0..4).fold(normal.dot(half_vector).max(0.0), |power, _| power * power) * instance.specular;
    }
    let point_light = lighting.lights.on_surface(point, normal, instance.overrides);
    // The sector's light level and the depth dim the sunlight. The shade is `31 * max(1 - sunlight - point_light, 0)`.
    lighting.shade(sunlight, point_light, inv_depth)
}

/// A unit vector, by the fast inverse square root.
fn normalised(instance: &Instance, vector: Vec3) -> Vec3 {
    vector * instance.overrides.inv_sqrt(vector.dot(vector))
}

/// Sutherland-Hodgman clipping: cuts off what is outside each plane in turn.
///
/// The screen's edges need no clipping, because rasterising stops there anyway. So besides the near plane there is only
/// a **guard band** far outside the screen, which keeps screen coordinates small enough for exact integers.
pub fn clip(triangle: [Vertex; 3], near: f32) -> Polygon {
    const GUARD_BAND: f64 = 16_384.0;
    let mut polygon = Polygon::new(triangle);
    for plane in 0..Polygon::CLIP_PLANES {
        // How far inside the plane a vertex is. It is negative outside.
        let inside = |vertex: &Vertex| {
            let DVec3 { x, y, z: depth } = vertex.position.as_dvec3();
            let band = GUARD_BAND * depth;
            [depth - f64::from(near), band + x, band - x, band + y, band - y][plane]
        };
        if polygon.vertices().iter().all(|vertex| inside(vertex) >= 0.0) {
            continue;
        }
        let mut kept = Polygon::default();
        for (from, to) in polygon.edges() {
            if inside(from) >= 0.0 {
                kept.push(*from);
            }
            // Measuring from the inner end makes two triangles cut their shared edge at exactly the same point.
            let (inner, outer) = if inside(from) >= 0.0 { (from, to) } else { (to, from) };
            if inside(inner) >= 0.0 && inside(outer) < 0.0 {
                kept.push(inner.lerp(outer, inside(inner) / (inside(inner) - inside(outer)), near));
            }
        }
        polygon = kept;
    }
    polygon
}

/// The perspective division. The result is in 256ths of a pixel, from the centre of the top left pixel.
pub fn project(vertex: &Vertex) -> I64Vec2 {
    let scaled = vertex.position.truncate() * vertex.position.z.recip() * SUBPIXELS - SUBPIXELS / 2.0;
    I64Vec2::new(scaled.x.round_ties_even() as i64, scaled.y.round_ties_even() as i64)
}

/// Returns `None` for a triangle that faces away from the eye, or whose bounding box holds no pixel of `window`.
pub fn set_up(vertices: [Vertex; 3], window: &Rect, overrides: &Overrides) -> Option<Triangle> {
    // Snap the corners to the subpixel grid, and find the pixels whose centres are within their bounding box.
    let corner = |index: usize| overrides.subpixel(project(&vertices[index]));
    let (a, b, c) = (corner(0), corner(1), corner(2));
    let (low, high) = (a.min(b).min(c), a.max(b).max(c));
    let first = ((low + (1 << SUBPIXEL_BITS) - 1i64) >> SUBPIXEL_BITS).max(I64Vec2::ZERO).as_usizevec2();
    let end = ((high >> SUBPIXEL_BITS) + 1i64).max(I64Vec2::ZERO).as_usizevec2();
    let rect = Rect { columns: first.x..end.x, rows: first.y..end.y }.intersect(window);
    // Back-face culling: this is twice the triangle's area, and it is negative if the corners run clockwise.
    let area = (c - a).perp_dot(b - a);
    if area <= 0 || rect.is_empty() {
        return None;
    }

    let mut mapping = TextureMapping::Perspective;
    if overrides.is_flipped(SwitchId::Textures) {
        // The fault `textures=affine`.
        mapping = TextureMapping::Affine;
    }
    // Shades and texture coordinates are not linear on the screen. But 1 / depth is, and so is any attribute divided by depth.
    let values = vertices.map(|Vertex { position, shade, uv }| {
        let inv_depth = position.z.recip();
        let shade = shade * inv_depth;
        let uv = if mapping == TextureMapping::Affine { uv } else { uv * inv_depth };
        [inv_depth, shade, uv.x, uv.y]
    });
    // A value at a pixel is the mean of those at the corners, weighted by the pixel's barycentric coordinates. Those are
    // linear in x and y, so the value changes by a constant from one column to the next, and by another from row to row.
    let (to_b, to_c, scale) = ((b - a).as_vec2(), (c - a).as_vec2(), SUBPIXELS / area as f32);
    let gradients = std::array::from_fn(|which| {
        let at_a = values[0][which];
        let (at_b, at_c) = (values[1][which] - at_a, values[2][which] - at_a);
        let (across, down) = (at_c * to_b.y - at_b * to_c.y, at_b * to_c.x - at_c * to_b.x);
        Gradient { first: at_a, across: across * scale, down: down * scale }
    });
    let interpolants = Interpolants { origin: a.as_vec2() / SUBPIXELS, gradients };
    Some(Triangle { rect, corners: [a, b, c], interpolants, mapping })
}

/// Shades every pixel whose centre the triangle covers.
fn rasterise(triangle: &Triangle, surface: Surface, strip: &mut Strip) {
    let corners = triangle.corners.map(I64Vec2::into);
    for x in triangle.rect.columns.clone() {
        for y in triangle.rect.rows.clone() {
            let centre = [x, y].map(|pixel| (pixel as i64) << SUBPIXEL_BITS);
            if strip.overrides.is_flipped(SwitchId::FillRule)
                && is_on_an_edge(triangle.corners, centre.into())
            {
                continue;
            }
            if covers(corners, centre) {
                let [inv_depth, shade, u, v] = triangle.interpolants.at(x, y);
                shade_pixel(surface, triangle.mapping, [inv_depth, shade, u, v], x, y, strip);
            }
        }
    }
}

/// Whether a triangle covers a point. Y runs down, and the corners run counter-clockwise as seen.
///
/// Each edge has an **edge function**, which is positive on its inner side. A point exactly on an edge is covered only
/// if that is a top or a left edge. By this **fill rule**, two triangles that share an edge leave no gap and no overlap.
pub fn covers([a, b, c]: [[i64; 2]; 3], [x, y]: [i64; 2]) -> bool {
    [(a, b), (b, c), (c, a)].into_iter().all(|(from, to)| {
        let (across, down) = (to[1] - from[1], from[0] - to[0]);
        let side = across * (x - from[0]) + down * (y - from[1]);
        side > 0 || (side == 0 && is_top_left(across, down))
    })
}

/// Whether a point is exactly in line with one of a triangle's edges.
fn is_on_an_edge(corners: [I64Vec2; 3], point: I64Vec2) -> bool {
    let [a, b, c] = corners.map(|corner| corner - point);
    a.perp_dot(b) == 0 || b.perp_dot(c) == 0 || c.perp_dot(a) == 0
}

/// Whether the inside is to the right of an edge, or below a level one. `(across, down)` is the edge's inward normal.
pub fn is_top_left(across: i64, down: i64) -> bool {
    across > 0 || (across == 0 && down > 0)
}

/// Colours one pixel. The interpolated values were divided by depth, and multiplying by depth makes them
/// perspective-correct.
pub fn shade_pixel(
    surface: Surface,
    mapping: TextureMapping,
    [inv_depth, shade, u, v]: [f32; 4],
    x: usize,
    y: usize,
    strip: &mut Strip,
) {
    let depth = inv_depth.recip();
    // The colormap has only whole shades, so an ordered dither rounds some pixels up and others down.
    let shade = dither(shade * depth, x, y, strip.overrides);
    let [u, v] = if mapping == TextureMapping::Affine { [u, v] } else { [u * depth, v * depth] };
    let texel = texel_at(surface.texture, u, v);
    // Lighting is a table look-up. The table holds the palette entry nearest to each texel's colour at each shade. A
    // solid colour has one texel, so its table is a single column, called a ramp.
    let index = match surface.material {
        Material::Solid(ramp) => ramp[shade],
        Material::Textured(colormap) => colormap[shade][usize::from(texel.number)],
    };
    strip.z_test_and_write(x, y, Fragment { index, inv_depth, texel, shade });
}

/// Nearest-neighbour sampling. The texture runs from 0 to 1 in `u` and `v`, and repeats.
#[inline(always)]
pub fn texel_at(texture: &Texture, u: f32, v: f32) -> Texel {
    texture.texel(wrapped(u, texture.width), wrapped(v, texture.height))
}

/// Converts a texture coordinate to a texel coordinate in `0..size`.
#[inline(always)]
fn wrapped(at: f32, size: usize) -> usize {
    if size.is_power_of_two() {
        (at * size as f32).floor().clamp(-MAX_TEXEL, MAX_TEXEL) as i32 as usize & (size - 1)
    } else {
        (((at - at.floor()) * size as f32) as usize).min(size - 1)
    }
}

/// Texel coordinates are clamped to this, so that they fit an `i32`. It is a multiple of every power-of-two size.
pub const MAX_TEXEL: f32 = (1 << 30) as f32;
