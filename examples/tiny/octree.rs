//! An octree ray caster, which builds a tree of voxels, edits it, and casts a ray into it for each pixel.
//!
//! A cube that is all one material is one node, and any other cube is split into eight. So empty space takes
//! little memory, and a ray crosses it in a few large steps. The price is a search for every pixel.
//!
//! Build it with `rustc -O octree.rs`. Then `./octree out.ppm` draws a picture, and `./octree out.ppm 60`
//! draws a flight of 60 frames. Week 11 of the course derives it. Read `integer.rs` next.

use std::f32::consts::TAU;
use std::num::NonZeroU16;
use std::path::{Path, PathBuf};

pub const WIDTH: usize = 960;
pub const HEIGHT: usize = 600;
/// The distance from the eye to the screen, in pixels. Half the width gives a field of view of 90 degrees.
const FOCAL: f32 = WIDTH as f32 / 2.0;
/// The side of the world in cells, which is a power of two.
pub const SIDE: usize = 128;
/// The unit vector towards the sun. X is east, Y is north and Z is up.
const SUN: Vec3 = [-0.64, -0.48, 0.6];

/// A point, a direction, or red, green and blue from 0 to 255.
type Vec3 = [f32; 3];
/// The x, y and z of a voxel.
type Cell = [usize; 3];

// ---- The tree ----

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Material {
    Air,
    Rock,
    Grass,
    Water,
    Wood,
    Blossom,
    Plaster,
    Tiles,
}

/// A cube of the world. Bits 0, 1 and 2 of a child's number, its octant, choose the high half in x, y and z.
#[derive(Clone, Debug, PartialEq)]
pub enum Node {
    Uniform(Material),
    Split(Box<[Node; 8]>),
}

/// The lowest corner of one child of the cube that has this lowest corner and this side.
fn child_corner(corner: Cell, side: usize, octant: usize) -> Cell {
    [0, 1, 2].map(|axis| {
        let is_high = octant & (1 << axis) != 0;
        if is_high { corner[axis] + side / 2 } else { corner[axis] }
    })
}

/// The number of the child that is in the high half on these axes, and in the low half on the others.
fn octant_of(is_high: [bool; 3]) -> usize {
    let mut octant = 0;
    for (axis, &is_high) in is_high.iter().enumerate() {
        if is_high {
            octant |= 1 << axis;
        }
    }
    octant
}

/// The node that has these children. If they are all uniform and of one material, it is uniform too.
fn join(children: [Node; 8]) -> Node {
    match children[0] {
        Node::Uniform(first) if children.iter().all(|child| *child == children[0]) => Node::Uniform(first),
        _ => Node::Split(Box::new(children)),
    }
}

/// Builds the smallest tree for a cube, from a function that gives the material of each cell.
pub fn build(material_of: fn(Cell) -> Material, corner: Cell, side: usize) -> Node {
    if side == 1 {
        return Node::Uniform(material_of(corner));
    }
    let build_child = |octant| build(material_of, child_corner(corner, side, octant), side / 2);
    join(std::array::from_fn(build_child))
}

/// Changes one cell, which is counted from the node's own lowest corner. It splits nodes on the way down and
/// joins them on the way up, so the tree stays as small as it can be.
pub fn set(node: Node, side: usize, cell: Cell, material: Material) -> Node {
    if side == 1 {
        return Node::Uniform(material);
    }
    let mut children = match node {
        Node::Uniform(old) => std::array::from_fn(|_| Node::Uniform(old)),
        Node::Split(children) => *children,
    };

    let half = side / 2;
    let octant = octant_of(cell.map(|coordinate| coordinate >= half));
    let cell_in_child = cell.map(|coordinate| coordinate % half);
    // Air holds the child's place while the child is changed.
    let child = std::mem::replace(&mut children[octant], Node::Uniform(Material::Air));
    children[octant] = set(child, half, cell_in_child, material);
    join(children)
}

// ---- Rays ----

struct Ray {
    origin: Vec3,
    direction: Vec3,
}

/// Where a ray enters a cube.
struct Entry {
    distance: f32,
    /// The axis that the face of the entry is at right angles to.
    axis: usize,
}

/// The first solid voxel on a ray.
struct Hit {
    entry: Entry,
    material: Material,
}

/// The slab test. A cube is the overlap of three slabs, one for each axis, so a ray is inside it from the
/// latest of its three entries to the earliest of its exits.
fn ray_box(ray: &Ray, corner: Cell, side: usize) -> Option<Entry> {
    let mut entry = Entry { distance: 0.0, axis: 0 };
    let mut exit = f32::INFINITY;
    for (axis, &low) in corner.iter().enumerate() {
        // A tiny direction in place of zero avoids 0 / 0.
        let direction = if ray.direction[axis] == 0.0 { 1e-20 } else { ray.direction[axis] };
        let to_low_plane = (low as f32 - ray.origin[axis]) / direction;
        let to_high_plane = ((low + side) as f32 - ray.origin[axis]) / direction;

        let slab_entry = to_low_plane.min(to_high_plane);
        let slab_exit = to_low_plane.max(to_high_plane);
        if slab_entry > entry.distance {
            entry = Entry { distance: slab_entry, axis };
        }
        exit = exit.min(slab_exit);
    }
    if entry.distance < exit { Some(entry) } else { None }
}

/// Finds the first solid voxel on a ray, within the cube of a node.
fn cast(ray: &Ray, node: &Node, corner: Cell, side: usize) -> Option<Hit> {
    if matches!(node, Node::Uniform(Material::Air)) {
        return None;
    }
    let entry = ray_box(ray, corner, side)?;
    let children = match node {
        Node::Uniform(material) => return Some(Hit { entry, material: *material }),
        Node::Split(children) => children,
    };

    // A ray moves away from the origin's octant one axis at a time. Counting upwards and flipping that
    // octant's bits therefore visits the children from near to far, and the first hit is the nearest.
    let middle = corner.map(|low| (low + side / 2) as f32);
    let nearest = octant_of([0, 1, 2].map(|axis| ray.origin[axis] >= middle[axis]));
    for rank in 0..8 {
        let octant = rank ^ nearest;
        if let Some(hit) = cast(ray, &children[octant], child_corner(corner, side, octant), side / 2) {
            return Some(hit);
        }
    }
    None
}

// ---- Drawing ----

pub struct Camera {
    pub eye: Vec3,
    /// The direction of view in radians, counter-clockwise from east.
    pub yaw: f32,
    /// The angle of view above the horizon, in radians.
    pub pitch: f32,
}

/// What the screen shows at one place.
pub struct Pixel {
    pub colour: Vec3,
    /// The distance along the camera's forward axis.
    pub depth: f32,
}

/// The ray through the centre of a pixel. Its forward part has length 1, so a distance along it is a depth.
fn pixel_ray(camera: &Camera, x: usize, y: usize) -> Ray {
    let (sin_yaw, cos_yaw) = camera.yaw.sin_cos();
    let (sin_pitch, cos_pitch) = camera.pitch.sin_cos();
    let forward = [cos_yaw * cos_pitch, sin_yaw * cos_pitch, sin_pitch];
    let right = [sin_yaw, -cos_yaw, 0.0];
    let up = [-cos_yaw * sin_pitch, -sin_yaw * sin_pitch, cos_pitch];

    let across = (x as f32 + 0.5 - WIDTH as f32 / 2.0) / FOCAL;
    let down = (y as f32 + 0.5 - HEIGHT as f32 / 2.0) / FOCAL;
    let direction = [0, 1, 2].map(|axis| forward[axis] + right[axis] * across - up[axis] * down);
    Ray { origin: camera.eye, direction }
}

/// Draws a frame, row by row from the top.
pub fn render(tree: &Node, camera: &Camera) -> Vec<Pixel> {
    let mut pixels = Vec::with_capacity(WIDTH * HEIGHT);
    for y in 0..HEIGHT {
        for x in 0..WIDTH {
            let ray = pixel_ray(camera, x, y);
            let pixel = match cast(&ray, tree, [0; 3], SIDE) {
                Some(hit) => Pixel { colour: shade(tree, &ray, &hit), depth: hit.entry.distance },
                None => Pixel { colour: sky(ray.direction), depth: f32::INFINITY },
            };
            pixels.push(pixel);
        }
    }
    pixels
}

/// Lights a hit by Lambert's law. A second ray, towards the sun, finds whether it is in shadow.
fn shade(tree: &Node, ray: &Ray, hit: &Hit) -> Vec3 {
    const SHADOW: Vec3 = [0.6, 0.6, 0.74];
    const FULL_SUN: Vec3 = [1.45, 1.33, 1.05];
    // Faces that no sun reaches still differ by their axis.
    const FACE_BRIGHTNESS: [f32; 3] = [0.95, 0.85, 1.0];

    // The face's normal points back along the axis that the ray crossed, so it is 1 or -1 on that axis.
    let face_axis = hit.entry.axis;
    let normal = -ray.direction[face_axis].signum();
    let facing = normal * SUN[face_axis];

    // The shadow ray starts just outside the face, or it would hit the voxel that it starts from.
    let mut point = [0, 1, 2].map(|axis| ray.origin[axis] + ray.direction[axis] * hit.entry.distance);
    point[face_axis] += 0.01 * normal;
    let shadow_ray = Ray { origin: point, direction: SUN };
    let is_sunlit = facing > 0.0 && cast(&shadow_ray, tree, [0; 3], SIDE).is_none();
    let tint = if is_sunlit { mix(SHADOW, FULL_SUN, facing) } else { SHADOW };

    // Each voxel has a brightness of its own.
    let grain = 0.93 + 0.12 * noise(point.map(|coordinate| coordinate as usize));
    let brightness = FACE_BRIGHTNESS[face_axis] * grain;
    let colour = colour_of(hit.material, point[2]);
    [0, 1, 2].map(|channel| colour[channel] * tint[channel] * brightness)
}

/// The colour of a material. Rock lies in layers, so its colour depends on the height.
fn colour_of(material: Material, height: f32) -> Vec3 {
    match material {
        Material::Air | Material::Rock => mix([150.0, 112.0, 92.0], [186.0, 160.0, 134.0], height.sin()),
        Material::Grass => [112.0, 170.0, 66.0],
        Material::Water => [84.0, 186.0, 240.0],
        Material::Wood => [130.0, 84.0, 52.0],
        Material::Blossom => [246.0, 156.0, 186.0],
        Material::Plaster => [232.0, 222.0, 204.0],
        Material::Tiles => [196.0, 70.0, 54.0],
    }
}

/// The sky is a gradient above the horizon, and a level layer of cloud below it.
fn sky([x, y, z]: Vec3) -> Vec3 {
    const HAZE: Vec3 = [255.0, 220.0, 190.0];
    const ZENITH: Vec3 = [76.0, 136.0, 216.0];
    const THIN_CLOUD: Vec3 = [120.0, 156.0, 216.0];
    const THICK_CLOUD: Vec3 = [255.0, 244.0, 240.0];

    let rise = z / x.hypot(y);
    if rise >= 0.0 {
        return mix(HAZE, ZENITH, (2.0 * rise).sqrt());
    }

    let u = 2.0 * x / z;
    let v = 2.0 * y / z;
    let mut thickness = 0.0;
    for scale in [1.0, 2.3, 4.9, 10.7] {
        thickness += waves(u * scale, v * scale) / scale;
    }
    let cloud = mix(THIN_CLOUD, THICK_CLOUD, 0.5 + 0.6 * thickness);
    mix(HAZE, cloud, -3.0 * rise)
}

// ---- The world ----

/// The place of the tower on the plan, which is the middle of the smaller island.
const TOWER: [f32; 2] = [104.0, 60.0];

/// Builds the landscape, and then edits it to dig a cave, plant trees and add a bridge.
pub fn world() -> Node {
    const CAVE: Cell = [33, 33, 47];
    const TRUNK_TOPS: [Cell; 5] = [[14, 52, 72], [32, 80, 78], [60, 76, 74], [30, 42, 66], [56, 90, 68]];

    let mut tree = build(landscape, [0; 3], SIDE);
    tree = fill_sphere(tree, CAVE, 5, Material::Air);
    for trunk_top in TRUNK_TOPS {
        tree = add_cherry_tree(tree, trunk_top);
    }
    add_bridge(tree)
}

/// The material of a cell of the landscape, which is two floating islands with a stream and a tower.
pub fn landscape(cell: Cell) -> Material {
    let [x, y, z] = cell.map(|coordinate| coordinate as f32);
    // `inland` is the distance from the nearest shore. The rock reaches deeper where that is greater.
    let within_large_island = 36.0 - (x - 40.0).hypot(y - 64.0);
    let within_small_island = 18.0 - (x - TOWER[0]).hypot(y - TOWER[1]);
    let inland = within_large_island.max(within_small_island) + 2.5 * waves(x / 5.0, y / 5.0);
    let top = (54.0 + 0.14 * inland + 1.5 * waves(x / 9.0, y / 9.0)).floor();
    let bottom = 50.0 - 1.3 * inland - 6.0 * noise([cell[0] / 2, cell[1] / 2, 0]);

    // The stream winds south, and falls off the edge.
    let is_stream = (x - 46.0 - 5.0 * (y / 8.0).sin()).abs() < 3.5 && y < 72.0;
    let is_waterfall = inland > -1.5 && inland < 0.0;
    let is_stream_bed = inland >= 0.0 && z > top - 3.0;

    if is_stream && z < top && (is_waterfall || is_stream_bed) {
        Material::Water
    } else if inland < 0.0 || z < bottom {
        Material::Air
    } else if z < top - 1.0 {
        Material::Rock
    } else if z <= top && !is_stream {
        Material::Grass
    } else {
        tower(cell)
    }
}

/// The material of a cell above the ground. The tower is a cylinder with windows, under a cone.
fn tower(cell: Cell) -> Material {
    const EAVES: f32 = 86.0;
    const TIP: f32 = 104.0;
    let east = cell[0] as f32 - TOWER[0];
    let north = cell[1] as f32 - TOWER[1];
    let z = cell[2] as f32;
    let from_axis = east.hypot(north);

    let is_window = cell[2] % 11 < 4 && (east.abs() < 1.5 || north.abs() < 1.5) && from_axis > 4.0;
    if z < EAVES && from_axis < 7.0 && !is_window {
        Material::Plaster
    } else if z >= EAVES && from_axis < (TIP - z) * 0.55 {
        Material::Tiles
    } else {
        Material::Air
    }
}

/// A cherry tree is a trunk up to this cell, and three balls of blossom.
fn add_cherry_tree(mut tree: Node, [x, y, top]: Cell) -> Node {
    const GROUND: usize = 54;
    for z in GROUND..top {
        tree = fill_sphere(tree, [x, y, z], 1, Material::Wood);
    }
    tree = fill_sphere(tree, [x, y, top + 2], 6, Material::Blossom);
    tree = fill_sphere(tree, [x - 5, y + 2, top], 4, Material::Blossom);
    fill_sphere(tree, [x + 5, y - 2, top - 1], 4, Material::Blossom)
}

/// The bridge is an arched deck between the islands, with a rail and slanting struts on each side.
fn add_bridge(mut tree: Node) -> Node {
    for x in 70..92_usize {
        let deck = 58 - x.abs_diff(81).pow(2) / 30;
        for y in 57..=61 {
            tree = set(tree, SIDE, [x, y, deck], Material::Wood);
        }
        let strut = deck + x % 3;
        let rail = deck + 3;
        for y in [57, 61] {
            tree = set(tree, SIDE, [x, y, strut], Material::Wood);
            tree = set(tree, SIDE, [x, y, rail], Material::Wood);
        }
    }
    tree
}

/// Sets every cell within a sphere that lies inside the world. Filling with air digs.
fn fill_sphere(mut tree: Node, centre: Cell, radius: usize, material: Material) -> Node {
    let around = |axis: usize| centre[axis] - radius..=centre[axis] + radius;
    let squared_offset = |coordinate: usize, axis: usize| coordinate.abs_diff(centre[axis]).pow(2);
    for z in around(2) {
        for y in around(1) {
            for x in around(0) {
                let squared_distance = squared_offset(x, 0) + squared_offset(y, 1) + squared_offset(z, 2);
                if squared_distance <= radius * (radius + 1) {
                    tree = set(tree, SIDE, [x, y, z], material);
                }
            }
        }
    }
    tree
}

/// A smooth pattern from -1 to 1.
fn waves(x: f32, y: f32) -> f32 {
    let along_x = (x + (0.7 * y).sin()).sin();
    let along_y = (y + 1.3 * (0.6 * x).cos()).cos();
    along_x * along_y
}

/// A number from 0 to 1 that looks random, but is always the same for one cell.
fn noise(cell: Cell) -> f32 {
    let mut hash: u32 = 1;
    for coordinate in cell {
        hash = (hash ^ (hash >> 13) ^ coordinate as u32).wrapping_mul(1_274_126_177);
    }
    (hash >> 16) as f32 / 65_536.0
}

/// The colour that is a fraction of the way from one colour to another.
fn mix(from: Vec3, to: Vec3, fraction: f32) -> Vec3 {
    let fraction = fraction.clamp(0.0, 1.0);
    [0, 1, 2].map(|channel| from[channel] + (to[channel] - from[channel]) * fraction)
}

// ---- The program ----

/// The flight goes once round the islands as `time` goes from 0 to 1.
pub fn flight(time: f32) -> Camera {
    let yaw = TAU * (time + 0.23);
    let eye = [64.0 - 108.0 * yaw.cos(), 62.0 - 84.0 * yaw.sin(), 78.0];
    Camera { eye, yaw, pitch: -0.22 }
}

/// The file for each frame that the command line asks for: `OUT.ppm` alone, or `OUT.0000.ppm` and so on.
fn output_paths() -> Result<Vec<PathBuf>, String> {
    let usage = "usage: octree OUT.ppm [FRAMES], where FRAMES is from 1 to 65535";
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
    let tree = world();
    for (frame, path) in paths.iter().enumerate() {
        let camera = flight(frame as f32 / paths.len() as f32);
        write_ppm(path, &render(&tree, &camera))?;
    }
    Ok(())
}
