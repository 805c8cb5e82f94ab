//! A triangle rasteriser with sphere culling, Gouraud light, near clipping, a z-buffer and perspective textures.
//!
//! Each triangle is projected on to the screen and visits the pixels that it covers. The z-buffer keeps the
//! nearest, so any shapes can be drawn in any order. The price is that a pixel may be drawn many times.
//!
//! Build it with `rustc -O triangles.rs`. Then `./triangles out.ppm` draws a picture, and `./triangles out.ppm 60`
//! draws a flight of 60 frames. Weeks 7 to 10 of the course derive it. Read `octree.rs` next.

use std::f32::consts::TAU;
use std::num::NonZeroU16;
use std::ops::Range;
use std::path::{Path, PathBuf};

pub const WIDTH: usize = 960;
pub const HEIGHT: usize = 600;
/// The distance from the eye to the screen, in pixels. Half the width gives a field of view of 90 degrees.
const FOCAL: f32 = WIDTH as f32 / 2.0;
/// The depth of the near plane. Nothing nearer is drawn.
pub const NEAR: f32 = 4.0;
/// The unit vector towards the sun. X is east, Y is north and Z is up.
const SUN: Vec3 = [-0.8, -0.36, 0.48];
/// A point on the screen is rounded to this many steps of a pixel, so that the tests of its edges are exact.
const SUBPIXELS: i64 = 256;

/// A point, a direction, or red, green and blue from 0 to 255.
type Vec3 = [f32; 3];
/// A point on the screen, in subpixels. Y runs down.
type ScreenPoint = [i64; 2];
/// A texture gives the colour at `(u, v)`. Here each computes it, so the program needs no picture files.
type Texture = fn(f32, f32) -> Vec3;

// ---- Vectors ----

fn subtract(a: Vec3, b: Vec3) -> Vec3 {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

fn dot(a: Vec3, b: Vec3) -> f32 {
    a[0] * b[0] + a[1] * b[1] + a[2] * b[2]
}

fn cross(a: Vec3, b: Vec3) -> Vec3 {
    [a[1] * b[2] - a[2] * b[1], a[2] * b[0] - a[0] * b[2], a[0] * b[1] - a[1] * b[0]]
}

/// The point or the colour that is a fraction of the way from one to another.
fn mix(from: Vec3, to: Vec3, fraction: f32) -> Vec3 {
    let fraction = fraction.clamp(0.0, 1.0);
    [0, 1, 2].map(|axis| from[axis] + (to[axis] - from[axis]) * fraction)
}

/// Scales a vector to length 1 by the fast inverse square root. A float's bits are nearly its logarithm, so
/// halving and negating them gives a first guess at `1 / √x`. One step of Newton's method improves it.
fn normalise(vector: Vec3) -> Vec3 {
    let x = dot(vector, vector);
    let guess = f32::from_bits(0x5f37_59df - (x.to_bits() >> 1));
    let correction = 1.5 - 0.5 * x * guess * guess;
    vector.map(|coordinate| coordinate * guess * correction)
}

// ---- Drawing ----

pub struct Camera {
    pub eye: Vec3,
    /// The direction of view in radians, counter-clockwise from east.
    pub yaw: f32,
    /// The angle of view above the horizon, in radians.
    pub pitch: f32,
}

/// View space has its origin at the eye. Its x is right, its y is up and its z is depth.
struct ViewSpace {
    eye: Vec3,
    axes: [Vec3; 3],
}

impl ViewSpace {
    fn of(camera: &Camera) -> Self {
        let (sin_yaw, cos_yaw) = camera.yaw.sin_cos();
        let (sin_pitch, cos_pitch) = camera.pitch.sin_cos();
        let forward = [cos_yaw * cos_pitch, sin_yaw * cos_pitch, sin_pitch];
        let right = [sin_yaw, -cos_yaw, 0.0];
        let up = cross(right, forward);
        Self { eye: camera.eye, axes: [right, up, forward] }
    }

    /// Takes a point from world space to view space.
    fn transform(&self, point: Vec3) -> Vec3 {
        let from_eye = subtract(point, self.eye);
        self.axes.map(|axis| dot(from_eye, axis))
    }
}

/// A corner of a triangle, in world space.
#[derive(Clone, Copy)]
pub struct Vertex {
    pub position: Vec3,
    normal: Vec3,
    uv: [f32; 2],
}

/// Triangles whose corners run counter-clockwise as seen from the front, and a sphere that holds them all.
pub struct Mesh {
    pub triangles: Vec<[Vertex; 3]>,
    texture: Texture,
    centre: Vec3,
    radius: f32,
}

/// A corner of a triangle, in view space.
#[derive(Clone, Copy)]
struct Corner {
    position: Vec3,
    /// The values that are interpolated across the triangle: u, v and light.
    attributes: Vec3,
}

/// What the screen shows at one place. The depths of all the pixels are the z-buffer.
#[derive(Clone, Copy)]
pub struct Pixel {
    pub colour: Vec3,
    pub depth: f32,
}

/// Draws a frame. The pixels are stored row by row from the top.
pub fn render(meshes: &[Mesh], camera: &Camera) -> Vec<Pixel> {
    let view = ViewSpace::of(camera);
    let mut pixels = background(camera);
    for mesh in meshes {
        if is_outside(view.transform(mesh.centre), mesh.radius) {
            continue;
        }
        for triangle in &mesh.triangles {
            let corners = triangle.map(|vertex| transform_and_light(&view, vertex));
            let polygon = clip_near(corners);
            // The polygon is drawn as a fan of triangles that share its first corner.
            for last in 2..polygon.len() {
                rasterise(&mut pixels, [polygon[0], polygon[last - 1], polygon[last]], mesh.texture);
            }
        }
    }
    pixels
}

/// A frame that shows only the sky, which is infinitely far away.
fn background(camera: &Camera) -> Vec<Pixel> {
    let (sin_pitch, cos_pitch) = camera.pitch.sin_cos();
    let mut pixels = Vec::with_capacity(WIDTH * HEIGHT);
    for y in 0..HEIGHT {
        let rise = sin_pitch + cos_pitch * (HEIGHT as f32 / 2.0 - y as f32) / FOCAL;
        let pixel = Pixel { colour: sky(rise), depth: f32::INFINITY };
        pixels.extend([pixel; WIDTH]);
    }
    pixels
}

/// Whether a sphere in view space is wholly outside a plane of the view frustum.
fn is_outside(centre: Vec3, radius: f32) -> bool {
    if centre[2] - NEAR < -radius {
        return true;
    }
    // The other four planes go through the eye, and their normals point inwards.
    let half_width = WIDTH as f32 / 2.0;
    let half_height = HEIGHT as f32 / 2.0;
    let left = [FOCAL, 0.0, half_width];
    let right = [-FOCAL, 0.0, half_width];
    let bottom = [0.0, FOCAL, half_height];
    let top = [0.0, -FOCAL, half_height];
    [left, right, bottom, top].iter().any(|&normal| dot(normalise(normal), centre) < -radius)
}

/// Gouraud shading applies Lambert's law at the corners only, and interpolates the result.
fn transform_and_light(view: &ViewSpace, vertex: Vertex) -> Corner {
    let [u, v] = vertex.uv;
    let light = dot(normalise(vertex.normal), SUN).max(0.0);
    Corner { position: view.transform(vertex.position), attributes: [u, v, light] }
}

/// The part of a triangle whose depth is at least `NEAR`, which is a polygon of 0, 3 or 4 corners.
fn clip_near(triangle: [Corner; 3]) -> Vec<Corner> {
    let is_kept = |corner: Corner| corner.position[2] >= NEAR;
    let mut polygon = Vec::new();
    for index in 0..3 {
        let from = triangle[index];
        let to = triangle[(index + 1) % 3];
        if is_kept(from) {
            polygon.push(from);
            if !is_kept(to) {
                polygon.push(cut_at_near(from, to));
            }
        } else if is_kept(to) {
            polygon.push(cut_at_near(to, from));
        }
    }
    polygon
}

/// Where an edge crosses the near plane. Measuring from the kept end makes two triangles cut their shared
/// edge at exactly the same point.
fn cut_at_near(kept: Corner, lost: Corner) -> Corner {
    let fraction = (NEAR - kept.position[2]) / (lost.position[2] - kept.position[2]);
    Corner {
        position: mix(kept.position, lost.position, fraction),
        attributes: mix(kept.attributes, lost.attributes, fraction),
    }
}

/// Projects a point of view space on to the screen.
fn to_screen([x, y, z]: Vec3) -> ScreenPoint {
    let column = WIDTH as f32 / 2.0 + x * FOCAL / z;
    let row = HEIGHT as f32 / 2.0 - y * FOCAL / z;
    [column, row].map(|pixels| (pixels * SUBPIXELS as f32).round() as i64)
}

/// The edge function is twice the area of the triangle `a`, `b`, `p`, and is positive if they run clockwise.
fn edge(a: ScreenPoint, b: ScreenPoint, p: ScreenPoint) -> i64 {
    (b[0] - a[0]) * (p[1] - a[1]) - (b[1] - a[1]) * (p[0] - a[0])
}

/// The edge function of a point, if the point is inside an edge of a clockwise outline. A point on the edge
/// is inside only if that is a top or a left edge, so an edge that two triangles share is drawn once.
fn inside_edge(from: ScreenPoint, to: ScreenPoint, point: ScreenPoint) -> Option<i64> {
    let side = edge(from, to, point);
    let is_left = to[1] < from[1];
    let is_top = to[1] == from[1] && to[0] > from[0];
    let is_inside = side > 0 || (side == 0 && (is_top || is_left));
    if is_inside { Some(side) } else { None }
}

/// The barycentric weights of a point, if a counter-clockwise triangle covers it. A corner's weight is the
/// share of the triangle's area that lies between the point and the opposite edge.
fn weights([a, b, c]: [ScreenPoint; 3], point: ScreenPoint) -> Option<Vec3> {
    let opposite_a = inside_edge(c, b, point)?;
    let opposite_b = inside_edge(a, c, point)?;
    let opposite_c = inside_edge(b, a, point)?;
    let whole = edge(c, b, a) as f32;
    Some([opposite_a, opposite_b, opposite_c].map(|area| area as f32 / whole))
}

/// The columns or the rows of a triangle's bounding box, on a screen that has `size` of them.
fn bounds(points: [ScreenPoint; 3], axis: usize, size: usize) -> Range<i64> {
    let [a, b, c] = points.map(|point| point[axis].div_euclid(SUBPIXELS));
    let first = a.min(b).min(c);
    let last = a.max(b).max(c);
    first.max(0)..(last + 1).min(size as i64)
}

/// Draws the pixels whose centres a triangle covers, wherever it is nearer than what they show.
fn rasterise(pixels: &mut [Pixel], triangle: [Corner; 3], texture: Texture) {
    let points = triangle.map(|corner| to_screen(corner.position));
    // A triangle that runs clockwise on the screen faces away. Skipping it is back-face culling.
    if edge(points[0], points[1], points[2]) >= 0 {
        return;
    }
    for y in bounds(points, 1, HEIGHT) {
        for x in bounds(points, 0, WIDTH) {
            let centre = [x, y].map(|pixel| pixel * SUBPIXELS + SUBPIXELS / 2);
            let Some(weights) = weights(points, centre) else { continue };

            // Depth and the attributes are not linear on the screen, but 1 / depth and attribute / depth are.
            let weights_over_depth = [0, 1, 2].map(|corner| weights[corner] / triangle[corner].position[2]);
            let depth = 1.0 / weights_over_depth.iter().sum::<f32>();
            let pixel = &mut pixels[y as usize * WIDTH + x as usize];
            if depth < pixel.depth {
                let [u, v, light] = [0, 1, 2].map(|attribute| {
                    let at_corners = triangle.map(|corner| corner.attributes[attribute]);
                    depth * dot(weights_over_depth, at_corners)
                });
                *pixel = Pixel { colour: shade(texture(u, v), light, depth), depth };
            }
        }
    }
}

/// Lights a texel, and fades it into the colour of the horizon with its depth.
fn shade(texel: Vec3, light: f32, depth: f32) -> Vec3 {
    const SHADOW: Vec3 = [0.52, 0.56, 0.72];
    const FULL_SUN: Vec3 = [1.35, 1.2, 0.95];
    const FOG_START: f32 = 200.0;
    const FOG_LENGTH: f32 = 2400.0;
    let tint = mix(SHADOW, FULL_SUN, light);
    let lit = [0, 1, 2].map(|channel| texel[channel] * tint[channel]);
    mix(lit, sky(0.0), (depth - FOG_START) / FOG_LENGTH)
}

// ---- The world ----

/// The sides of the two squares that the land and the sea cover.
const LAND_SIDE: f32 = 1280.0;
const SEA_SIDE: f32 = 8000.0;
/// The profiles of the lighthouse and of a pine, as radius and height.
const LIGHTHOUSE: [[i16; 2]; 8] =
    [[17, -8], [13, 30], [11, 70], [16, 74], [9, 76], [9, 90], [13, 90], [0, 104]];
const PINE: [[i16; 2]; 8] = [[1, -4], [1, 4], [9, 4], [3, 12], [7, 12], [2, 20], [5, 20], [0, 30]];

/// The world is a lighthouse and some pines on an island.
pub fn world() -> Vec<Mesh> {
    let mut meshes = Vec::new();
    for index in 0..2400 {
        let foot = land_point(noise(index, 1), noise(index, 2));
        let [x, y, z] = foot;
        let is_above_beach = z > 7.0;
        let is_in_clearing = (x - 20.0).hypot(y + 40.0) <= 62.0;
        if is_above_beach && !is_in_clearing {
            let scale = 0.7 + 0.7 * noise(x as i32, 3);
            meshes.push(lathe(foot, scale, needles, &PINE));
        }
    }
    meshes.push(tessellate(160, land, land_point));
    meshes.push(tessellate(1, water, sea_point));
    meshes.push(lathe([20.0, -30.0, ground(20.0, -30.0)], 1.0, paint, &LIGHTHOUSE));
    meshes
}

/// Makes a mesh from a surface, which gives a position for each `(u, v)` from 0 to 1.
fn tessellate(steps: usize, texture: Texture, surface: impl Fn(f32, f32) -> Vec3) -> Mesh {
    let vertex = |column: usize, row: usize| {
        let u = column as f32 / steps as f32;
        let v = row as f32 / steps as f32;
        Vertex { position: surface(u, v), normal: normal_of(&surface, u, v), uv: [u, v] }
    };
    let mut triangles = Vec::new();
    for row in 0..steps {
        for column in 0..steps {
            let bottom_left = vertex(column, row);
            let bottom_right = vertex(column + 1, row);
            let top_right = vertex(column + 1, row + 1);
            let top_left = vertex(column, row + 1);
            triangles.push([bottom_left, bottom_right, top_right]);
            triangles.push([bottom_left, top_right, top_left]);
        }
    }

    let centre = mix(surface(0.0, 0.0), surface(1.0, 1.0), 0.5);
    let mut radius: f32 = 0.0;
    for vertex in triangles.iter().flatten() {
        let offset = subtract(vertex.position, centre);
        radius = radius.max(dot(offset, offset).sqrt());
    }
    Mesh { triangles, texture, centre, radius }
}

/// A surface's normal is at right angles to its two tangents.
fn normal_of(surface: impl Fn(f32, f32) -> Vec3, u: f32, v: f32) -> Vec3 {
    const STEP: f32 = 0.004;
    let along_u = subtract(surface(u + STEP, v), surface(u - STEP, v));
    let along_v = subtract(surface(u, v + STEP), surface(u, v - STEP));
    cross(along_u, along_v)
}

/// Makes a surface of revolution that stands on `foot`. Its profile lists radius and height, from the bottom.
fn lathe(foot: Vec3, scale: f32, texture: Texture, profile: &[[i16; 2]]) -> Mesh {
    let spans = profile.len() - 1;
    // On this surface, u goes round the axis and v goes up the profile.
    tessellate(2 * spans, texture, |u, v| {
        let along_profile = v * spans as f32;
        let span = (along_profile as usize).min(spans - 1);
        let fraction = (along_profile - span as f32).clamp(0.0, 1.0);
        let from = profile[span].map(f32::from);
        let to = profile[span + 1].map(f32::from);
        let radius = (from[0] + (to[0] - from[0]) * fraction) * scale;
        let height = (from[1] + (to[1] - from[1]) * fraction) * scale;

        let angle = TAU * u;
        [foot[0] + radius * angle.cos(), foot[1] + radius * angle.sin(), foot[2] + height]
    })
}

fn land_point(u: f32, v: f32) -> Vec3 {
    let x = LAND_SIDE * u - LAND_SIDE / 2.0;
    let y = LAND_SIDE * v - LAND_SIDE / 2.0;
    [x, y, ground(x, y)]
}

fn sea_point(u: f32, v: f32) -> Vec3 {
    let x = SEA_SIDE * u - SEA_SIDE / 2.0;
    let y = SEA_SIDE * v - SEA_SIDE / 2.0;
    [x, y, 0.0]
}

/// The height of the land, which is three bumpy hills on the sea's bed. The sea's surface is at 0.
fn ground(x: f32, y: f32) -> f32 {
    const SEA_DEPTH: f32 = 20.0;
    let hill = |[east, north]: [f32; 2], width: f32| {
        let from_top = (x - east).hypot(y - north) / width;
        (-from_top.powi(2)).exp()
    };
    let lighthouse_hill = 62.0 * hill([20.0, -30.0], 85.0);
    let western_hill = 56.0 * hill([-110.0, 70.0], 100.0);
    let far_island = 110.0 * hill([380.0, 260.0], 120.0);

    let large_bumps = (x / 23.0 + (y / 31.0).sin()).sin() * (y / 19.0).cos();
    let small_bumps = 0.4 * (x / 9.0 - y / 11.0).sin();
    let roughness = 1.0 + 0.12 * (large_bumps + small_bumps);
    (lighthouse_hill + western_hill + far_island) * roughness - SEA_DEPTH
}

// ---- The sky and the textures ----

/// The colour of the sky, where `rise` is the height that a ray gains for each unit of depth.
fn sky(rise: f32) -> Vec3 {
    const HAZE: Vec3 = [255.0, 208.0, 160.0];
    const LOW_SKY: Vec3 = [150.0, 180.0, 220.0];
    const ZENITH: Vec3 = [50.0, 104.0, 190.0];
    let near_horizon = mix(HAZE, LOW_SKY, 3.0 * rise);
    mix(near_horizon, ZENITH, rise)
}

fn water(u: f32, v: f32) -> Vec3 {
    const FOAM: Vec3 = [290.0, 290.0, 290.0];
    const SHALLOW: Vec3 = [80.0, 230.0, 215.0];
    const DEEP: Vec3 = [24.0, 110.0, 180.0];
    let [x, y, _] = sea_point(u, v);
    let ripple = 3.0 * noise((x / 5.0).floor() as i32, y.floor() as i32);
    let water_depth = ripple - ground(x, y);
    let blue = mix(SHALLOW, DEEP, water_depth / 24.0);
    mix(FOAM, blue, water_depth / 4.0)
}

fn land(u: f32, v: f32) -> Vec3 {
    const SAND: Vec3 = [240.0, 216.0, 160.0];
    const DARK_GRASS: Vec3 = [86.0, 144.0, 56.0];
    const PALE_GRASS: Vec3 = [118.0, 166.0, 64.0];
    let grain = noise((u * 900.0) as i32, (v * 900.0) as i32);
    let height = land_point(u, v)[2] + 3.0 * grain;
    let grass = mix(DARK_GRASS, PALE_GRASS, grain);
    mix(SAND, grass, height / 3.0 - 2.0)
}

/// The lighthouse has a spiral stripe, an iron gallery with a lantern, and a red roof.
fn paint(u: f32, v: f32) -> Vec3 {
    const WHITE: Vec3 = [250.0, 244.0, 236.0];
    const LANTERN: Vec3 = [480.0, 420.0, 150.0];
    const IRON: Vec3 = [50.0, 50.0, 60.0];
    const RED: Vec3 = [214.0, 48.0, 44.0];
    let span_of_profile = (v * 7.0) as i32;
    let is_stripe = (v * 12.0 + 2.0 * u).fract() < 0.5;
    let is_pane = (u * 14.0).fract() > 0.2;
    match span_of_profile {
        0 | 1 if is_stripe => WHITE,
        4 if is_pane => LANTERN,
        2..=5 => IRON,
        _ => RED,
    }
}

fn needles(u: f32, v: f32) -> Vec3 {
    const BARK: Vec3 = [104.0, 70.0, 44.0];
    const DARK_GREEN: Vec3 = [30.0, 92.0, 58.0];
    const PALE_GREEN: Vec3 = [62.0, 132.0, 66.0];
    // The first of the profile's seven spans is the trunk.
    if v < 1.0 / 7.0 {
        return BARK;
    }
    mix(DARK_GREEN, PALE_GREEN, noise((u * 40.0) as i32, (v * 28.0) as i32))
}

/// A number from 0 to 1 that looks random, but is always the same for one point.
fn noise(x: i32, y: i32) -> f32 {
    let hash = (x.wrapping_mul(374_761_393) ^ y.wrapping_mul(668_265_263)) as u32;
    let stirred = (hash ^ (hash >> 13)).wrapping_mul(1_274_126_177);
    (stirred >> 16) as f32 / 65_536.0
}

// ---- The program ----

/// The flight goes once round the lighthouse as `time` goes from 0 to 1.
pub fn flight(time: f32) -> Camera {
    let yaw = TAU * (time + 0.21);
    let eye = [-190.0 * yaw.cos(), -190.0 * yaw.sin() - 20.0, 84.0];
    Camera { eye, yaw, pitch: -0.12 }
}

/// The file for each frame that the command line asks for: `OUT.ppm` alone, or `OUT.0000.ppm` and so on.
fn output_paths() -> Result<Vec<PathBuf>, String> {
    let usage = "usage: triangles OUT.ppm [FRAMES], where FRAMES is from 1 to 65535";
    let arguments: Vec<_> = std::env::args_os().skip(1).collect();
    match &arguments[..] {
        [path] => Ok(vec![PathBuf::from(path)]),
        [path, frames] => {
            let frames: NonZeroU16 = frames.to_string_lossy().parse().map_err(|_| usage)?;
            let numbered = |frame| Path::new(path).with_extension(format!("{frame:04}.ppm"));
            Ok((0..frames.get()).map(numbered).collect())
        }
        _ => Err(usage.to_string()),
    }
}

/// A PPM file is a short header, and then a byte each of red, green and blue for every pixel.
fn write_ppm(path: &Path, pixels: &[Pixel]) -> Result<(), String> {
    let mut file = format!("P6\n{WIDTH} {HEIGHT}\n255\n").into_bytes();
    for pixel in pixels {
        file.extend(pixel.colour.map(|channel| channel as u8));
    }
    std::fs::write(path, file).map_err(|error| format!("cannot write {}: {error}", path.display()))
}

fn main() -> Result<(), String> {
    let paths = output_paths()?;
    let meshes = world();
    for (frame, path) in paths.iter().enumerate() {
        let camera = flight(frame as f32 / paths.len() as f32);
        write_ppm(path, &render(&meshes, &camera))?;
    }
    Ok(())
}
