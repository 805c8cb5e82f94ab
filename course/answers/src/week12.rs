//! Week 12: speed. It draws exactly the picture of week 11.

use given::{Camera, Node, Screen, Vec3, VoxelHit, World};

use crate::week02::view;
use crate::week11::{
    child_corner, cube, dug_tree, face_normal, lit_colour, near_to_far, ray_box, ray_in_cells,
};

/// The bit that marks a word of a flat tree as a split node.
pub const SPLIT: u32 = 1 << 31;

/// Draws one row: it takes the row's number, its pixels and its depths.
pub type DrawRow<'a> = &'a (dyn Fn(usize, &mut [u8], &mut [f32]) + Sync);

/// A tree as one array, with a word for each node and the root first. A uniform node's word is its colour. A split
/// node's is `SPLIT` plus the index of its first child, and its other seven children follow that one.
pub fn flatten(tree: &Node) -> Vec<u32> {
    // The list of nodes is also the queue of those whose children are still to be added.
    let mut nodes = vec![tree];
    let mut words = Vec::new();
    while let Some(&node) = nodes.get(words.len()) {
        match node {
            Node::Uniform(colour) => words.push(u32::from(*colour)),
            Node::Split(children) => {
                words.push(SPLIT + nodes.len() as u32);
                nodes.extend(children.iter());
            }
        }
    }
    words
}

/// Week 11's `cast` for the node whose word is `words[index]`. It gives the same hit, with no more `tests`.
pub fn cast_flat(
    words: &[u32],
    index: usize,
    corner: [usize; 3],
    side: usize,
    ray: [Vec3; 2],
    tests: &mut usize,
) -> Option<VoxelHit> {
    let word = words[index];
    if word == 0 {
        return None;
    }
    *tests += 1;
    let [origin, direction] = ray;
    let [low, high] = cube(corner, side);
    let (distance, axis) = ray_box(low, high, origin, direction)?;
    if word < SPLIT {
        return Some(VoxelHit { distance, normal: face_normal(direction, axis), colour: word as u8 });
    }
    let first = (word - SPLIT) as usize;
    near_to_far(corner, side, origin).into_iter().find_map(|octant| {
        cast_flat(words, first + octant, child_corner(corner, side, octant), side / 2, ray, tests)
    })
}

/// The depth test for a whole row: a pixel takes its new colour and depth if the new depth is less. All four slices
/// have the same length, which can be any. Write it so that the compiler can use SIMD instructions.
pub fn keep_nearer(pixels: &mut [u8], depths: &mut [f32], new_pixels: &[u8], new_depths: &[f32]) {
    // Zipped slices need no bounds checks, and writing both outcomes needs no branch.
    let old_row = pixels.iter_mut().zip(depths);
    let new_row = new_pixels.iter().zip(new_depths);
    for ((pixel, depth), (&new_pixel, &new_depth)) in old_row.zip(new_row) {
        let is_nearer = new_depth < *depth;
        *pixel = if is_nearer { new_pixel } else { *pixel };
        *depth = if is_nearer { new_depth } else { *depth };
    }
}

/// Calls `draw_row` once for every row of the screen, sharing the rows among so many threads. That is at least 1, and
/// can be more than there are rows.
pub fn for_each_row(screen: &mut Screen, threads: usize, draw_row: DrawRow) {
    // Dealing the rows out in turn gives each thread a share of the slow ones.
    let mut shares: Vec<Vec<_>> = (0..threads).map(|_| Vec::new()).collect();
    let pixel_rows = screen.pixels.chunks_mut(screen.width);
    let depth_rows = screen.depths.chunks_mut(screen.width);
    for (y, (pixels, depths)) in pixel_rows.zip(depth_rows).enumerate() {
        shares[y % threads].push((y, pixels, depths));
    }

    std::thread::scope(|scope| {
        for share in shares {
            scope.spawn(move || {
                for (y, pixels, depths) in share {
                    draw_row(y, pixels, depths);
                }
            });
        }
    });
}

/// Week 11's `draw`, by the four functions above, on all the cores.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let view = view(camera, screen.width, screen.height);
    let words = flatten(&dug_tree(&world.voxels));
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    for_each_row(screen, threads, &|y, pixels, depths| {
        let mut new_pixels = vec![0; pixels.len()];
        let mut new_depths = vec![f32::INFINITY; pixels.len()];
        for x in 0..pixels.len() {
            let ray = ray_in_cells(&world.voxels, &view, x, y);
            if let Some(hit) = cast_flat(&words, 0, [0; 3], world.voxels.side, ray, &mut 0) {
                new_pixels[x] = lit_colour(world, &hit);
                new_depths[x] = hit.distance;
            }
        }
        keep_nearer(pixels, depths, &new_pixels, &new_depths);
    });
}
