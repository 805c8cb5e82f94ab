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
    fn store(node: &Node, index: usize, words: &mut Vec<u32>) {
        match node {
            Node::Uniform(colour) => words[index] = u32::from(*colour),
            Node::Split(children) => {
                let first = words.len();
                words[index] = SPLIT | first as u32;
                words.extend([0; 8]);
                for (octant, child) in children.iter().enumerate() {
                    store(child, first + octant, words);
                }
            }
        }
    }
    let mut words = vec![0];
    store(tree, 0, &mut words);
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
    let ([origin, direction], [low, high]) = (ray, cube(corner, side));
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
    for ((pixel, depth), (&new_pixel, &new_depth)) in
        pixels.iter_mut().zip(depths).zip(new_pixels.iter().zip(new_depths))
    {
        let is_nearer = new_depth < *depth;
        *pixel = if is_nearer { new_pixel } else { *pixel };
        *depth = if is_nearer { new_depth } else { *depth };
    }
}

/// Calls `draw_row` once for every row of the screen, sharing the rows among so many threads. That is at least 1, and
/// can be more than there are rows.
pub fn for_each_row(screen: &mut Screen, threads: usize, draw_row: DrawRow) {
    let rows_each = screen.height.div_ceil(threads);
    let width = screen.width;
    let bands = screen.pixels.chunks_mut(rows_each * width).zip(screen.depths.chunks_mut(rows_each * width));
    std::thread::scope(|scope| {
        for (band, (pixels, depths)) in bands.enumerate() {
            scope.spawn(move || {
                let rows = pixels.chunks_mut(width).zip(depths.chunks_mut(width));
                for (row, (pixels, depths)) in rows.enumerate() {
                    draw_row(band * rows_each + row, pixels, depths);
                }
            });
        }
    });
}

/// Week 11's `draw`, by the four functions above, on all the cores.
pub fn draw(screen: &mut Screen, world: &World, camera: &Camera) {
    let (view, words) = (view(camera, screen.width, screen.height), flatten(&dug_tree(&world.voxels)));
    let threads = std::thread::available_parallelism().map_or(1, usize::from);
    for_each_row(screen, threads, &|y, pixels, depths| {
        let (mut new_pixels, mut new_depths) = (vec![0; pixels.len()], vec![f32::INFINITY; pixels.len()]);
        for x in 0..pixels.len() {
            let ray = ray_in_cells(&world.voxels, &view, x, y);
            if let Some(hit) = cast_flat(&words, 0, [0; 3], world.voxels.side, ray, &mut 0) {
                (new_pixels[x], new_depths[x]) = (lit_colour(world, &hit), hit.distance);
            }
        }
        keep_nearer(pixels, depths, &new_pixels, &new_depths);
    });
}
