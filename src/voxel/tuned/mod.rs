//! The tuned version of `plain.rs`: one descent of the octree for all of a prop's rays. A first reading can skip it.
//!
//! All the rays start at the eye, so they agree on the order of any cube's children. The tree is therefore walked once,
//! from near to far, with a bit for each ray that is still **open**, which means that it has hit nothing yet. A cube is
//! skipped with all that is in it if its rectangle on the screen holds no open ray.
//!
//! The rays that hit a face are a range of rows in each column, so they are found without testing any of them. Only a
//! ray that passes within rounding error of an edge is traced alone, which keeps the picture equal to the plain one.
//!
//! On a model that fills a 320x200 frame, this is 100 times as fast as tracing every ray with [`single_ray`].
//!
//! | Module | Job |
//! | --- | --- |
//! | [`faces`] | The surface of each chunk of cells, as rectangles in a BSP tree |
//! | [`project`] | Which pixels a box or a face covers |
//! | [`small_faces`] | Tests rays against faces that cover too few pixels for that |
//! | [`rays`] | The bits of the open rays, and shading |
//! | [`single_ray`], [`order`] | Traces one ray |

mod faces;
mod order;
mod project;
mod rays;
mod single_ray;
mod small_faces;

use std::hint::select_unpredictable;

use fearless_simd::{f32x8, prelude::*, u32x8};
use fearless_simd_macros::simd;
use glam::{BVec3, Vec3};

pub use faces::FaceCache;

use super::instance::Instance;
use super::octree::{Cube, Kind, Node};
use crate::frame::Strip;
use crate::math::Rect;
use crate::math::set_bits;
use crate::view::ScreenBounds;
use faces::{BspNode, CHUNK, Face, SMALL_SUBTREE};
use order::near_to_far;
use project::{Edges, Faces, Rects};
use rays::{Rays, bits_between, blocks_of};
use small_faces::{MAX_FACES, MAX_RAYS, SmallFaces};

/// A subtree with this many faces for each open ray is so far away that tracing those rays singly is faster.
const FACES_PER_RAY: usize = 400;
/// Up to this many pairs of a ray and a face, testing them all is faster than finding the faces' edges.
const MAX_TESTS: usize = 2000;

/// One thread's working memory.
#[derive(Default)]
pub struct Buffers {
    rays: Rays,
    small: Box<SmallFaces>,
}

#[simd]
#[inline(never)]
pub fn draw<S: Simd>(
    simd: S,
    instance: &Instance,
    cache: &FaceCache,
    ScreenBounds { rect: window, inv_depth }: &ScreenBounds,
    Buffers { rays, small }: &mut Buffers,
    strip: &mut Strip,
) {
    let (tree, eye) = (instance.tree, instance.eye);
    strip.trace.work.rays += rays.start(simd, instance, window, *inv_depth, strip);
    let mut walk = Traversal { instance, window, rays, small, strip, eye: EyeCell::default() };
    // An eye on a plane of the grid touches more than one cell.
    let is_within = eye.cmpge(Vec3::ZERO).all() && eye.cmple(tree.size.as_vec3()).all();
    let touched = (0..if is_within { 8 } else { 0 }).map(|sides| {
        let is_lower = BVec3::new(sides & 1 > 0, sides & 2 > 0, sides & 4 > 0);
        tree.leaf(Vec3::select(is_lower, eye.ceil() - 1.0, eye).as_uvec3())
    });
    match touched.into_iter().find(|&(_, number)| number != 0) {
        None => walk.visit_cube(simd, tree.root, tree.cube(), cache),
        Some((cube, number)) => {
            if eye.cmpgt(cube.corner.as_vec3()).all() && eye.cmplt((cube.corner + cube.side).as_vec3()).all()
            {
                walk.draw_solid_cube(simd, cube, number, true);
            }
            walk.trace_all(simd, window);
        }
    }
    if !strip.z_buffer.is_empty() {
        rays.shade(simd, instance, strip);
    }
}

/// Up to eight faces and BSP subtrees, from near to far.
struct Batch<'a> {
    /// Each [`Face`] as two words. A subtree has its bounding box here.
    words: [[u32; 8]; 2],
    /// Empty for a face.
    subtrees: [&'a [BspNode]; 8],
    count: usize,
    /// Where the faces' coordinates start, and the number of cells in one of their units.
    origin: Cube,
    /// Whether the faces are seen from behind, by an eye inside their cube.
    is_inside: bool,
}

impl<'a> Batch<'a> {
    fn new(origin: Cube, is_inside: bool) -> Self {
        Self { words: [[0; 8]; 2], subtrees: [&[]; 8], count: 0, origin, is_inside }
    }

    /// Adds a face or a subtree if it `is_wanted`. A branch on that would often be mispredicted.
    #[inline(always)]
    fn push(&mut self, face: Face, subtree: &'a [BspNode], is_wanted: bool) {
        let (lane, words) = (self.count % 8, face.words());
        (self.words[0][lane], self.words[1][lane], self.subtrees[lane]) = (words[0], words[1], subtree);
        self.count += usize::from(is_wanted);
    }
}

struct Traversal<'a, 'b> {
    instance: &'a Instance<'a>,
    window: &'a Rect,
    rays: &'a mut Rays,
    small: &'a mut SmallFaces,
    /// For the chunk that is being drawn.
    eye: EyeCell,
    strip: &'a mut Strip<'b>,
}

impl<'a> Traversal<'a, '_> {
    #[simd]
    #[inline(never)]
    fn visit_cube<S: Simd>(&mut self, simd: S, node: Node, cube: Cube, cache: &'a FaceCache) {
        let tree = self.instance.tree;
        match node.kind() {
            Kind::Uniform(0) => return,
            Kind::Uniform(number) => return self.draw_solid_cube(simd, cube, number, false),
            _ if cube.side <= CHUNK => {
                self.eye = EyeCell::new(self.instance.eye, Cube { side: 1, ..cube });
                return self.visit_bsp(simd, cache.chunk(tree, node, cube), cube);
            }
            _ => {}
        }
        let corners =
            u32x8::from_fn(simd, |octant| (octant & 1 | (octant & 2) << 7 | (octant & 4) << 14) as u32);
        let children = Faces::new([corners, corners + 0x01_01_01], cube.child(0), self.instance.eye).boxes;
        let rects = Rects::new(simd, self.instance, children, self.window);
        for octant in near_to_far(cube, self.instance.eye, rects.any & tree.occupied(node)) {
            let rect = rects.of(octant);
            self.strip.trace.work.nodes += 1;
            // So that a huge, distant model is not turned into faces, a chunk must cover several pixels.
            if rect.columns.len().max(rect.rows.len()) <= 4 {
                self.trace_all(simd, &rect);
            } else if self.rays.count_open(simd, &rect, 0) > 0 {
                self.visit_cube(
                    simd,
                    tree.child(node, cube, octant),
                    cube.child(octant),
                    cache.child(octant),
                );
            }
        }
    }

    /// From inside a cube, a ray hits the face that it would have entered by. That is always shaded as the lower one.
    #[inline(always)]
    fn draw_solid_cube<S: Simd>(&mut self, simd: S, cube: Cube, number: u8, is_inside: bool) {
        let (mut batch, eye) = (Batch::new(cube, is_inside), EyeCell::new(self.instance.eye, cube));
        for face in Face::of_unit_cube(number) {
            let direction = face.direction | u8::from(is_inside);
            batch.push(Face { direction, ..face }, &[], is_inside || eye.side_of(&face).1);
        }
        self.draw_batch(simd, &mut batch);
    }

    /// Cuts a BSP tree into its top faces and some subtrees, and draws those from near to far.
    #[simd]
    #[inline(never)]
    fn visit_bsp<S: Simd>(&mut self, simd: S, nodes: &'a [BspNode], chunk: Cube) {
        let mut batch = Batch::new(Cube { side: 1, ..chunk }, false);
        let limit = if nodes.len() <= SMALL_SUBTREE { 0 } else { (nodes.len() / 8).max(SMALL_SUBTREE) };
        self.list_top(simd, nodes, limit, &mut batch);
        if batch.count > 0 {
            self.draw_batch(simd, &mut batch);
        }
    }

    /// Adds a tree to `batch` from near to far, with each subtree of up to `limit` faces as one entry.
    fn list_top<S: Simd>(&mut self, simd: S, nodes: &'a [BspNode], limit: usize, batch: &mut Batch<'a>) {
        let Some((BspNode { face, bounds, below }, rest)) = nodes.split_first() else { return };
        let mut far: &[BspNode] = &[];
        if nodes.len() <= limit {
            batch.push(*bounds, nodes, true);
        } else {
            let ((below, above), (is_above, is_front)) =
                (rest.split_at(*below as usize), self.eye.side_of(face));
            far = select_unpredictable(is_above, below, above);
            self.list_top(simd, select_unpredictable(is_above, above, below), limit, batch);
            batch.push(*face, &[], is_front);
        }
        if batch.count == 8 {
            self.draw_batch(simd, batch);
        }
        self.list_top(simd, far, limit, batch);
    }

    /// Draws a batch, and empties it.
    #[simd]
    #[inline(never)]
    fn draw_batch<S: Simd>(&mut self, simd: S, batch: &mut Batch<'a>) {
        let words = [u32x8::load_array(simd, batch.words[0]), u32x8::load_array(simd, batch.words[1])];
        let Faces { mut boxes, axes, codes } = Faces::new(words, batch.origin, self.instance.eye);
        if batch.is_inside {
            boxes = [boxes[1] * f32x8::splat(simd, -1.0), boxes[0] * f32x8::splat(simd, -1.0)];
        }
        let rects = Rects::new(simd, self.instance, boxes, self.window);
        let lanes = u64::from(rects.any) & ((1 << std::mem::take(&mut batch.count)) - 1);
        if lanes == 0 {
            return;
        }
        let mut edges = None;
        for lane in set_bits(lanes).map(|lane| lane % 8) {
            let (rect, subtree) = (rects.of(lane), batch.subtrees[lane]);
            if subtree.is_empty() {
                if edges.is_none() {
                    edges = Some(Edges::new(simd, self.instance, boxes, axes, self.window));
                }
                let Some(edges) = &edges else { continue };
                self.draw_face(simd, edges, lane, &rect, codes[lane]);
                continue;
            }
            self.strip.trace.work.nodes += 1;
            let few = match subtree.len() {
                faces if faces <= MAX_FACES => (MAX_TESTS / faces).min(MAX_RAYS),
                faces => faces / FACES_PER_RAY,
            };
            match self.rays.count_open(simd, &rect, few) {
                0 => {}
                count if count > few => self.visit_bsp(simd, subtree, batch.origin),
                _ if subtree.len() <= MAX_FACES => self.draw_small_faces(simd, subtree, batch.origin, &rect),
                _ => self.trace_all(simd, &rect),
            }
        }
    }

    /// Closes the open rays that hit the face in one `lane` of `edges`.
    #[inline(always)]
    fn draw_face<S: Simd>(&mut self, simd: S, edges: &Edges, lane: usize, rect: &Rect, code: u32) {
        self.strip.trace.work.leaves += 1;
        let [across, down] = blocks_of(rect);
        for x in across {
            let [first, top, bottom, last] = edges.rows(simd, lane, 8 * x, rect);
            let has_doubt = ((first.simd_ne(top) | bottom.simd_ne(last)) & first.simd_lt(last)).any_true();
            for y in down.clone() {
                let index = self.rays.index([x, y]);
                let open = u32x8::load_array(simd, self.rays.open[index]);
                let hits = open & bits_between(top, bottom, y);
                (open ^ hits).store_array(&mut self.rays.open[index]);
                if hits.simd_ne(0).any_true() {
                    self.rays.record(self.instance, [x, y], hits, code, self.strip);
                }
                if has_doubt {
                    let doubtful = (open ^ hits) & bits_between(first, last, y);
                    if doubtful.simd_ne(0).any_true() {
                        self.trace(simd, [x, y], *doubtful);
                    }
                }
            }
        }
    }

    #[simd]
    #[inline(never)]
    fn trace_all<S: Simd>(&mut self, simd: S, rect: &Rect) {
        let [across, down] = blocks_of(rect);
        for (x, y) in across.flat_map(|x| down.clone().map(move |y| (x, y))) {
            self.trace(simd, [x, y], *self.rays.open_in(simd, rect, [x, y]));
        }
    }

    /// Traces some rays of a block one at a time, through the whole octree, and closes them.
    #[simd]
    #[inline(never)]
    fn trace<S: Simd>(&mut self, simd: S, block: [usize; 2], rays: [u32; 8]) {
        for column in set_bits(u32x8::load_array(simd, rays).simd_ne(0).to_bitmask()) {
            for row in set_bits(rays[column].into()) {
                self.rays.close(
                    simd,
                    self.instance,
                    [8 * block[0] + column, 32 * block[1] + row],
                    0,
                    self.strip,
                );
            }
        }
    }
}

/// The planes of the grid that are nearest to the eye, below it and above it, in the coordinates of some faces.
#[derive(Clone, Copy, Default)]
struct EyeCell([[i32; 2]; 4]);

impl EyeCell {
    #[inline(always)]
    fn new(eye: Vec3, Cube { corner, side }: Cube) -> Self {
        let eye = eye.clamp(Vec3::splat(-1e6), Vec3::splat(1e6));
        let [below, above] =
            [eye.ceil() - 1.0, eye.floor() + 1.0].map(|planes| planes.as_ivec3() - corner.as_ivec3());
        let (below, above) = (below >> side.ilog2(), -(-above >> side.ilog2()));
        Self([[below.x, above.x], [below.y, above.y], [below.z, above.z], [0; 2]])
    }

    /// Whether the eye is above a face's plane, and whether it is in front of the face.
    #[inline(always)]
    fn side_of(&self, face: &Face) -> (bool, bool) {
        let (axis, word) = (usize::from(face.direction / 2 % 4), face.words()[0]);
        let ([below, above], plane) = (self.0[axis], (word >> (8 * axis) & 255) as i32);
        let is_front = select_unpredictable(face.direction.is_multiple_of(2), plane <= below, plane >= above);
        (plane <= below, is_front & (face.number != 0))
    }
}
