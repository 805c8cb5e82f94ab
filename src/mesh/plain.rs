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
//! Three other files complete the way from a triangle to a pixel's colour:
//!
//! - `mesh/triangle.rs` has the data that passes between the steps.
//! - `light/shade.rs` turns the light on a vertex into a shade.
//! - `palette/colours.rs` makes the colormap. In true colour, `light/colour.rs` takes its place.
//!
//! A [`Strip`] is the part of the frame and z-buffer that this thread draws. Its `overrides` hold the switches with which
//! a learner breaks one step, to see what the step is for. They are all off by default.

use glam::{I64Vec2, Vec2, Vec3};

use super::flags::MaterialFlags;
use super::instance::{MeshInstance, Shading};
use super::material::{Material, MeshSurface};
use super::triangle::{
    ClipPlane, ClipVertex, Gradient, Gradients, Interpolants, Polygon, SUBPIXEL_BITS, SUBPIXELS,
    TextureMapping, Triangle,
};
use crate::frame::{Fragment, Strip};
use crate::light::{DARKEST, dither};
use crate::math::{Rect, transformed};
use crate::palette::{Texel, Texture};
use crate::probe::{Overrides, SwitchId};

/// Draws the part of triangle number `index` that is within `window`, a rectangle of pixels.
pub fn draw_triangle(
    instance: &MeshInstance,
    index: usize,
    surface: MeshSurface,
    window: &Rect,
    strip: &mut Strip,
) {
    let vertices = transform_and_light(instance, index, surface.flags);
    let polygon = clip(vertices, instance.near);
    for vertices in polygon.triangles() {
        if let Some(triangle) = set_up(vertices, window, strip.overrides) {
            rasterise(&triangle, surface, strip);
        }
    }
}

/// Step 1. Takes a triangle's vertices from model space to clip space, and gives each a shade.
///
/// In **clip space**, `z` is the depth, and the position on the screen in pixels is `(x, y) / z`. `instance.projection` holds
/// the matrix that leads there.
pub fn transform_and_light(instance: &MeshInstance, index: usize, flags: &MaterialFlags) -> [ClipVertex; 3] {
    let mesh = instance.posed.mesh;
    // If the mesh is animated, `animation/plain.rs` moves its vertices here.
    let triangle = instance.posed.triangle(index);
    // `winding` lists the corners 0, 1 and 2. They are in reverse order if the instance is mirrored.
    instance.winding.map(|corner| {
        let in_model = triangle[corner];
        let in_clip_space = transformed(in_model.position, &instance.projection.0);
        let depth = in_clip_space.z.max(instance.near);
        let normal = match instance.shading {
            Shading::Flat => face_normal(instance, index),
            Shading::Gouraud | Shading::Wireframe => in_model.normal,
        };
        let mut shades = if flags.is_unlit {
            Vec3::ZERO
        } else {
            light_vertex(instance, in_model.position, normal, depth)
        };
        if flags.has_vertex_colours {
            // A white surface in red light looks like a red surface in white light. So a vertex's colour multiplies its light.
            shades = DARKEST - (DARKEST - shades) * mesh.colour(index, corner);
        }
        let transparency = if flags.has_vertex_alpha { mesh.transparency(index, corner) } else { 0.0 };
        ClipVertex { position: in_clip_space, shades, transparency, uv: mesh.uv(index, corner) }
    })
}

/// A vector at right angles to a triangle, in model space: the cross product of two of its sides.
fn face_normal(instance: &MeshInstance, index: usize) -> Vec3 {
    let [a, b, c] = instance.posed.corners(index);
    let towards_b = normalised(b - a, instance.overrides);
    let towards_c = normalised(c - a, instance.overrides);
    towards_b.cross(towards_c)
}

/// The shades of a point with this normal, both in model space. Shade 0 is full light, and 31 is darkness. Red, green and
/// blue have one each, and in white light the three are equal.
fn light_vertex(instance: &MeshInstance, point: Vec3, normal: Vec3, depth: f32) -> Vec3 {
    let lighting = &instance.lighting;
    // The lights are in world space.
    let point = transformed(point, &instance.to_world);
    let normal = normalised(transformed(normal, &instance.normals_to_world), instance.overrides);

    // Lambert's law: `ambient + (1 - ambient) * max(normal · sun, 0)`.
    let mut sunlight = lighting.diffuse(normal);
    if instance.specular > 0.0 {
        sunlight += highlight(instance, point, normal) * instance.specular;
    }
    // Each point light adds `colour * brightness * max(1 - distance / radius, 0)`, times Lambert's cosine, unless the
    // point is in its shadow.
    let point_light = lighting.lights.on_prop(point, normal, instance.overrides);
    // The sector's light level and the depth give a `sector_light` from 0 to 1. Each shade is then
    // `31 * max(1 - sunlight * sector_light * tint - point_light, 0)`.
    lighting.shades(sunlight, point_light, depth.recip())
}

/// The sun's reflection, by Blinn and Phong: it is brightest where the normal points halfway between eye and sun.
fn highlight(instance: &MeshInstance, point: Vec3, normal: Vec3) -> f32 {
    let towards_eye = normalised(instance.eye - point, instance.overrides);
    let half_vector = normalised(towards_eye + instance.lighting.sun, instance.overrides);
    let mut brightness = normal.dot(half_vector).max(0.0);
    // Four squarings raise the cosine to its 16th power, which makes the highlight small.
    for _ in 0..4 {
        brightness *= brightness;
    }
    brightness
}

/// A unit vector, by the fast inverse square root.
fn normalised(vector: Vec3, overrides: &Overrides) -> Vec3 {
    vector * overrides.inv_sqrt(vector.length_squared())
}

/// Step 2. Sutherland-Hodgman clipping: cuts off what is outside each plane in turn.
///
/// The screen's edges need no clipping, because rasterising stops there anyway. So besides the near plane there is only
/// a **guard band** far outside the screen, which keeps screen coordinates small enough for exact integers.
pub fn clip(triangle: [ClipVertex; 3], near: f32) -> Polygon {
    let mut polygon = Polygon::new(triangle);
    for plane in ClipPlane::ALL {
        let crosses_plane = polygon.vertices().iter().any(|vertex| !plane.has_inside(vertex, near));
        if crosses_plane {
            polygon = clip_to_plane(&polygon, plane, near);
        }
    }
    polygon
}

/// Keeps the vertices that are inside a plane, and adds one wherever an edge crosses it.
fn clip_to_plane(polygon: &Polygon, plane: ClipPlane, near: f32) -> Polygon {
    // Measuring from the inner end makes two triangles cut their shared edge at exactly the same point.
    let crossing = |inner: &ClipVertex, outer: &ClipVertex| {
        let inner_distance = plane.distance_inside(inner, near);
        let outer_distance = plane.distance_inside(outer, near);
        let fraction = inner_distance / (inner_distance - outer_distance);
        inner.lerp(outer, fraction, near)
    };

    let mut kept = Polygon::default();
    for (from, to) in polygon.edges() {
        if plane.has_inside(from, near) {
            kept.push(*from);
            if plane.has_outside(to, near) {
                kept.push(crossing(from, to));
            }
        } else if plane.has_outside(from, near) && plane.has_inside(to, near) {
            kept.push(crossing(to, from));
        }
    }
    kept
}

/// Step 3. Returns `None` for a triangle that faces away from the eye, or whose bounding box holds no pixel of `window`.
pub fn set_up(vertices: [ClipVertex; 3], window: &Rect, overrides: &Overrides) -> Option<Triangle> {
    let mut corners = vertices.each_ref().map(project);
    if overrides.is_flipped(SwitchId::Subpixel) {
        // The switch `subpixel=off` breaks this step, so that triangles jitter as they move.
        corners = corners.map(nearest_pixel_centre);
    }

    // Back-face culling: this is twice the triangle's area, and it is negative if the corners run clockwise.
    let [a, b, c] = corners;
    let area = (c - a).perp_dot(b - a);
    let rect = bounding_box(corners).intersect(window);
    if area <= 0 || rect.is_empty() {
        return None;
    }

    let mut mapping = TextureMapping::Perspective;
    if overrides.is_flipped(SwitchId::Textures) {
        // The switch `textures=affine` breaks this step, so that textures bend.
        mapping = TextureMapping::Affine;
    }
    let at_corners = vertices.map(|vertex| divide_by_depth(&vertex, mapping));
    let origin = a.as_vec2() / SUBPIXELS;
    let shade_gradient =
        |channel: usize| gradient(corners, area, at_corners.map(|corner| corner.shades_over_depth[channel]));
    let gradients = Gradients {
        origin_x: origin.x,
        origin_y: origin.y,
        inv_depth: gradient(corners, area, at_corners.map(|corner| corner.inv_depth)),
        shades_over_depth: [shade_gradient(0), shade_gradient(1), shade_gradient(2)],
        transparency_over_depth: gradient(
            corners,
            area,
            at_corners.map(|corner| corner.transparency_over_depth),
        ),
        u_over_depth: gradient(corners, area, at_corners.map(|corner| corner.u_over_depth)),
        v_over_depth: gradient(corners, area, at_corners.map(|corner| corner.v_over_depth)),
    };
    Some(Triangle { rect, corners, gradients, mapping })
}

/// The perspective division. The result is in subpixels, 256 to a pixel, from the centre of the top left pixel.
pub fn project(vertex: &ClipVertex) -> I64Vec2 {
    let inv_depth = vertex.position.z.recip();
    let in_pixels = vertex.position.truncate() * inv_depth;
    let in_subpixels = in_pixels * SUBPIXELS - SUBPIXELS / 2.0;
    in_subpixels.map(f32::round_ties_even).as_i64vec2()
}

fn nearest_pixel_centre(point: I64Vec2) -> I64Vec2 {
    const HALF_PIXEL: i64 = 1 << (SUBPIXEL_BITS - 1);
    let pixel = (point + HALF_PIXEL) >> SUBPIXEL_BITS;
    pixel << SUBPIXEL_BITS
}

/// The pixels whose centres are within the box around three corners.
fn bounding_box([a, b, c]: [I64Vec2; 3]) -> Rect {
    const ALMOST_A_PIXEL: i64 = (1 << SUBPIXEL_BITS) - 1;
    let low = a.min(b).min(c);
    let high = a.max(b).max(c);
    // A shift rounds down, so adding almost a pixel first makes it round up.
    let first = (low + ALMOST_A_PIXEL) >> SUBPIXEL_BITS;
    let last = high >> SUBPIXEL_BITS;

    let start = first.max(I64Vec2::ZERO).as_usizevec2();
    let end = (last + I64Vec2::ONE).max(I64Vec2::ZERO).as_usizevec2();
    Rect { columns: start.x..end.x, rows: start.y..end.y }
}

/// Perspective squeezes the far part of a triangle, so its shades and texture coordinates are not linear on the screen.
/// But 1 / depth is, and so is any of them divided by depth. Those are therefore what is interpolated.
pub fn divide_by_depth(vertex: &ClipVertex, mapping: TextureMapping) -> Interpolants {
    let inv_depth = vertex.position.z.recip();
    let uv = if mapping == TextureMapping::Affine { vertex.uv } else { vertex.uv * inv_depth };
    Interpolants {
        inv_depth,
        shades_over_depth: (vertex.shades * inv_depth).into(),
        transparency_over_depth: vertex.transparency * inv_depth,
        u_over_depth: uv.x,
        v_over_depth: uv.y,
    }
}

/// How one value changes across the screen, given what it is at each corner. `area` is twice the triangle's area.
///
/// The value at a pixel is the mean of those at the corners, weighted by the pixel's barycentric coordinates. Those are
/// linear in x and y, so the value changes by a constant from one column to the next, and by another from row to row.
fn gradient([a, b, c]: [I64Vec2; 3], area: i64, [at_a, at_b, at_c]: [f32; 3]) -> Gradient {
    let to_b = (b - a).as_vec2();
    let to_c = (c - a).as_vec2();
    let change_to_b = at_b - at_a;
    let change_to_c = at_c - at_a;
    // These solve `across * to_b.x + down * to_b.y = change_to_b`, and the same equation for `c`.
    let scale = SUBPIXELS / area as f32;
    let across = (change_to_c * to_b.y - change_to_b * to_c.y) * scale;
    let down = (change_to_b * to_c.x - change_to_c * to_b.x) * scale;
    Gradient { first: at_a, across, down }
}

/// Step 4. Shades every pixel whose centre the triangle covers.
fn rasterise(triangle: &Triangle, surface: MeshSurface, strip: &mut Strip) {
    let corners = triangle.corners.map(|corner| corner.to_array());
    for x in triangle.rect.columns.clone() {
        for y in triangle.rect.rows.clone() {
            let centre = I64Vec2::new(x as i64, y as i64) << SUBPIXEL_BITS;
            if !covers(corners, centre.to_array()) {
                continue;
            }
            if strip.overrides.is_flipped(SwitchId::FillRule) && is_on_an_edge(triangle.corners, centre) {
                // The switch `fill_rule=off` breaks this step, so that cracks open between triangles.
                continue;
            }
            let interpolants = triangle.gradients.at(x, y);
            shade_pixel(surface, triangle.mapping, interpolants, x, y, strip);
        }
    }
}

/// Whether a triangle covers a point. Y runs down, and the corners run counter-clockwise as seen.
///
/// Each edge has an **edge function**, which is positive on its inner side. A point exactly on an edge is covered only
/// if that is a top or a left edge. By this **fill rule**, two triangles that share an edge leave no gap and no overlap.
pub fn covers(corners: [[i64; 2]; 3], point: [i64; 2]) -> bool {
    let [a, b, c] = corners.map(I64Vec2::from);
    let point = I64Vec2::from(point);
    is_inside_edge(a, b, point) && is_inside_edge(b, c, point) && is_inside_edge(c, a, point)
}

fn is_inside_edge(from: I64Vec2, to: I64Vec2, point: I64Vec2) -> bool {
    let side = edge_function(from, to, point);
    side > 0 || (side == 0 && is_top_left(inward_normal(from, to)))
}

fn is_on_an_edge([a, b, c]: [I64Vec2; 3], point: I64Vec2) -> bool {
    edge_function(a, b, point) == 0 || edge_function(b, c, point) == 0 || edge_function(c, a, point) == 0
}

fn edge_function(from: I64Vec2, to: I64Vec2, point: I64Vec2) -> i64 {
    inward_normal(from, to).dot(point - from)
}

/// An edge, turned through a right angle so that it points into the triangle.
pub fn inward_normal(from: I64Vec2, to: I64Vec2) -> I64Vec2 {
    I64Vec2::new(to.y - from.y, from.x - to.x)
}

/// Whether the triangle is to the right of the edge with this inward normal, or below it if the edge is level.
pub fn is_top_left(normal: I64Vec2) -> bool {
    normal.x > 0 || (normal.x == 0 && normal.y > 0)
}

/// Step 5. Colours pixel `(x, y)`, unless the z-buffer holds something nearer there.
pub fn shade_pixel(
    surface: MeshSurface,
    mapping: TextureMapping,
    interpolants: Interpolants,
    x: usize,
    y: usize,
    strip: &mut Strip,
) {
    // Perspective correction: multiplying by this pixel's depth undoes `divide_by_depth`.
    let inv_depth = interpolants.inv_depth;
    let depth = inv_depth.recip();
    let shades = Vec3::from(interpolants.shades_over_depth) * depth;
    let uv_over_depth = Vec2::new(interpolants.u_over_depth, interpolants.v_over_depth);
    let uv = if mapping == TextureMapping::Affine { uv_over_depth } else { uv_over_depth * depth };
    let uv = surface.flags.fold(uv);
    let mut texel = texel_at(surface.texture, uv.x, uv.y);

    // With point lights, vertex colours, tints or fog there is no table. The texel's own colour is multiplied by the light.
    if let Some(paint) = surface.paint {
        let vertex_alpha = interpolants.vertex_alpha(depth);
        texel.is_hole |= surface.fails_alpha_test(paint, texel.number, vertex_alpha);
        strip.z_test_and_paint(x, y, inv_depth, texel, shades, &paint.faded(vertex_alpha));
        return;
    }

    // The colormap has only whole shades, so an ordered dither rounds some pixels up and others down.
    let shade = dither(shades.x, x, y, strip.overrides);
    // Lighting is a table look-up. The table holds the palette entry nearest to each texel's colour at each shade. A
    // solid colour has one texel, so its table is a single column, called a ramp.
    let index = match surface.material {
        Material::Solid(ramp) => ramp[shade],
        Material::Textured(colormap) => colormap[shade][usize::from(texel.number)],
    };
    // This writes the index and `inv_depth`, if that is greater than the z-buffer's and the texel is not a hole.
    strip.z_test_and_write(x, y, Fragment { index, inv_depth, texel, shade });
}

/// Nearest-neighbour sampling. The texture runs from 0 to 1 in `u` and `v`, and repeats.
#[inline(always)]
pub fn texel_at(texture: &Texture, u: f32, v: f32) -> Texel {
    let column = wrapped(u, texture.width);
    let row = wrapped(v, texture.height);
    texture.texel(column, row)
}

/// Converts a texture coordinate to a texel coordinate in `0..size`.
#[inline(always)]
fn wrapped(coordinate: f32, size: usize) -> usize {
    if size.is_power_of_two() {
        // The remainder after dividing by a power of two is just the low bits.
        let texel = (coordinate * size as f32).floor().clamp(-MAX_TEXEL, MAX_TEXEL) as i32;
        texel as usize & (size - 1)
    } else {
        let fraction = coordinate - coordinate.floor();
        let texel = (fraction * size as f32) as usize;
        texel.min(size - 1)
    }
}

/// Texel coordinates are clamped to this, so that they fit an `i32`. It is a multiple of every power-of-two size.
pub const MAX_TEXEL: f32 = (1 << 30) as f32;
