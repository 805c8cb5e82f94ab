//! Week 11: octrees. Positions are in cells, unless they say otherwise.

use given::{Camera, Node, Screen, Vec3, View, VoxelHit, Voxels, World, vec3};

use crate::week02::{pixel_ray, view};
use crate::week09::lambert;

/// The lowest corner of child number `octant` of the cube that has this lowest corner and this side.
pub fn child_corner(corner: [usize; 3], side: usize, octant: usize) -> [usize; 3] {
    [0, 1, 2].map(|axis| corner[axis] + (octant >> axis & 1) * side / 2)
}

/// The node that has these children. If they are all uniform and of one colour, it is uniform too.
pub fn join(children: [Node; 8]) -> Node {
    match children[0] {
        Node::Uniform(colour) if children.iter().all(|child| *child == children[0]) => Node::Uniform(colour),
        _ => Node::Split(Box::new(children)),
    }
}

/// The smallest tree for the cube of voxels that has this lowest corner and this side.
pub fn build(voxels: &Voxels, corner: [usize; 3], side: usize) -> Node {
    if side == 1 {
        return Node::Uniform(voxels.colour(corner));
    }
    join(std::array::from_fn(|octant| build(voxels, child_corner(corner, side, octant), side / 2)))
}

/// The tree with one cell changed, and still as small as it can be. `cell` is counted from the node's own lowest corner.
pub fn set(node: Node, side: usize, cell: [usize; 3], colour: u8) -> Node {
    if side == 1 {
        return Node::Uniform(colour);
    }
    let mut children = match node {
        Node::Uniform(old_colour) => std::array::from_fn(|_| Node::Uniform(old_colour)),
        Node::Split(children) => *children,
    };
    let half = side / 2;
    let [x, y, z] = cell;
    let octant = x / half + 2 * (y / half) + 4 * (z / half);
    let cell_in_child = [x % half, y % half, z % half];

    let child = std::mem::replace(&mut children[octant], Node::Uniform(0));
    children[octant] = set(child, half, cell_in_child, colour);
    join(children)
}

/// The slab test. Returns the distance at which a ray enters a box, and the axis of the face that it enters by.
/// The distance is 0 if the ray starts inside, and the axis then does not matter. Any part of the direction can be zero.
pub fn ray_box(low: Vec3, high: Vec3, origin: Vec3, direction: Vec3) -> Option<(f32, usize)> {
    let mut entry = 0.0;
    let mut entry_axis = 0;
    let mut exit = f32::INFINITY;
    for axis in 0..3 {
        // A tiny direction in place of zero avoids 0 / 0.
        let step = if direction[axis] == 0.0 { 1e-20 } else { direction[axis] };
        let to_low = (low[axis] - origin[axis]) / step;
        let to_high = (high[axis] - origin[axis]) / step;
        let slab_entry = to_low.min(to_high);
        let slab_exit = to_low.max(to_high);
        if slab_entry > entry {
            entry = slab_entry;
            entry_axis = axis;
        }
        exit = exit.min(slab_exit);
    }
    if entry < exit { Some((entry, entry_axis)) } else { None }
}

/// The unit normal of the face that a ray enters by, for an axis from `ray_box`.
pub fn face_normal(direction: Vec3, axis: usize) -> Vec3 {
    let mut normal = Vec3::default();
    normal[axis] = -direction[axis].signum();
    normal
}

/// The octants of a cube, in an order that takes every ray from `origin` through them from near to far.
pub fn near_to_far(corner: [usize; 3], side: usize, origin: Vec3) -> [usize; 8] {
    let mut nearest = 0;
    for axis in 0..3 {
        let middle = corner[axis] + side / 2;
        if origin[axis] >= middle as f32 {
            nearest |= 1 << axis;
        }
    }
    std::array::from_fn(|rank| rank ^ nearest)
}

/// The first solid voxel on a ray, within the cube of a node. `ray` is its origin and its direction.
/// Add one to `tests` for every call of `ray_box`.
pub fn cast(
    node: &Node,
    corner: [usize; 3],
    side: usize,
    ray: [Vec3; 2],
    tests: &mut usize,
) -> Option<VoxelHit> {
    if *node == Node::Uniform(0) {
        return None;
    }
    *tests += 1;
    let [origin, direction] = ray;
    let [low, high] = cube(corner, side);
    let (distance, axis) = ray_box(low, high, origin, direction)?;
    match node {
        Node::Uniform(colour) => {
            Some(VoxelHit { distance, normal: face_normal(direction, axis), colour: *colour })
        }
        Node::Split(children) => near_to_far(corner, side, origin).into_iter().find_map(|octant| {
            cast(&children[octant], child_corner(corner, side, octant), side / 2, ray, tests)
        }),
    }
}

/// The origin and the direction of a pixel's ray in the voxels' own space. Distances along it are still the world's depths.
pub fn ray_in_cells(voxels: &Voxels, view: &View, x: usize, y: usize) -> [Vec3; 2] {
    let origin = (view.eye - voxels.corner) / voxels.cell_size;
    let direction = pixel_ray(view, x, y) / voxels.cell_size;
    [origin, direction]
}

/// Casts a ray into the tree of the world's voxels for each pixel, and draws its hit with a depth test.
pub fn draw_tree(screen: &mut Screen, world: &World, view: &View, tree: &Node) {
    for y in 0..screen.height {
        for x in 0..screen.width {
            let ray = ray_in_cells(&world.voxels, view, x, y);
            let Some(hit) = cast(tree, [0; 3], world.voxels.side, ray, &mut 0) else { continue };
            if hit.distance < screen.depth(x, y) {
                screen.set(x, y, lit_colour(world, &hit), hit.distance);
            }
        }
    }
}

/// Given: the lowest and the highest corner of a cube, as vectors.
pub fn cube(corner: [usize; 3], side: usize) -> [Vec3; 2] {
    let [x, y, z] = corner;
    let low = vec3(x as f32, y as f32, z as f32);
    let high = vec3((x + side) as f32, (y + side) as f32, (z + side) as f32);
    [low, high]
}

/// Given: a hit's colour in the sun.
pub fn lit_colour(world: &World, hit: &VoxelHit) -> u8 {
    let shade = lambert(hit.normal, world.sun).round() as usize;
    world.colormap[shade][usize::from(hit.colour)]
}

/// Given: the tree of the world's voxels, with a tunnel dug through it.
pub fn dug_tree(voxels: &Voxels) -> Node {
    let side = voxels.side;
    let mut tree = build(voxels, [0; 3], side);
    for y in 0..side {
        for x in side * 7 / 16..side * 9 / 16 {
            for z in side / 16..side * 3 / 16 {
                tree = set(tree, side, [x, y, z], 0);
            }
        }
    }
    tree
}

/// Given.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let view = view(camera, screen.width, screen.height);
    let tree = dug_tree(&world.voxels);
    draw_tree(screen, world, &view, &tree);
}
