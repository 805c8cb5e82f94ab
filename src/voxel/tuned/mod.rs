//! The tuned version of `plain.rs`: one descent of the octree for all of a prop's rays. A first reading can skip it.
//!
//! All the rays start at the eye, so they agree on the order of any cube's children. The tree is therefore walked once,
//! from near to far, with a bit for each ray that is still **open**, which means that it has hit nothing yet. A cube is
//! skipped with all that is in it if its rectangle on the screen holds no open ray.
//!
//! The walk stops at chunks of 32x32x32 cells, and draws their faces. The rays that hit a face are a range of rows in each
//! column, so they are found without testing any of them. Only a ray that passes within rounding error of an edge is
//! traced alone, which keeps the picture equal to the plain one.
//!
//! On a model that fills a 320x200 frame, this is 100 times as fast as tracing every ray with [`single_ray`]. The price
//! is that a chunk's faces must be built when it is first seen and after an edit, and a model with few faces to merge
//! gains little.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`faces`], [`bsp`] | The surface of each chunk of cells, as rectangles in a BSP tree |
//! | [`traversal`], [`eye_cell`] | Walks the octree and the BSP trees from near to far |
//! | [`boxes`], [`rects`], [`edges`] | Which pixels a box or a face covers |
//! | [`small_faces`] | Tests rays against faces that cover too few pixels for that |
//! | [`rays`], [`hit`], [`true_colour`] | The bits of the open rays, and the shades of their hits |
//! | [`single_ray`], [`order`] | Traces one ray |

mod boxes;
mod bsp;
mod edges;
mod eye_cell;
mod faces;
mod hit;
mod order;
mod rays;
mod rects;
mod single_ray;
mod small_faces;
mod traversal;
mod true_colour;

use glam::{BVec3, Vec3};

pub use bsp::FaceCache;

use super::instance::VoxelInstance;
use super::octree::{Octree, UniformCube};
use crate::frame::Strip;
use crate::light::NearLights;
use crate::math::tuned::{SimdLevel, dispatch};
use crate::view::ScreenBounds;
use eye_cell::EyeCell;
use rays::OpenRays;
use small_faces::SmallFaces;
use traversal::Traversal;

/// One thread's working memory.
#[derive(Default)]
pub struct VoxelBuffers {
    rays: OpenRays,
    small_faces: Box<SmallFaces>,
    /// The lights that reach one block of rays.
    lights: NearLights,
}

/// Draws an instance within its `bounds` on the screen.
pub fn draw(
    level: SimdLevel,
    instance: &VoxelInstance,
    cache: &FaceCache,
    bounds: &ScreenBounds,
    buffers: &mut VoxelBuffers,
    strip: &mut Strip,
) {
    let VoxelBuffers { rays, small_faces, lights } = buffers;
    let tree = instance.tree;
    let eye = instance.eye;
    let window = &bounds.rect;
    let open_count = dispatch!(level, simd => rays.start(simd, instance, bounds, strip));
    strip.trace.work.rays += open_count;

    let mut traversal = Traversal { instance, window, rays, small_faces, eye: EyeCell::default(), strip };
    if let Some(UniformCube { cube, number }) = solid_cube_touching(tree, eye) {
        // The faces have only their outsides, so they are no use to an eye that is in or on a solid cell.
        let is_inside =
            eye.cmpgt(cube.corner.as_vec3()).all() && eye.cmplt(cube.upper_corner().as_vec3()).all();
        if is_inside {
            dispatch!(level, simd => traversal.draw_solid_cube(simd, cube, number, true));
        }
        dispatch!(level, simd => traversal.trace_all(simd, window));
    } else {
        dispatch!(level, simd => traversal.visit_cube(simd, tree.root, tree.cube(), cache));
    }

    // With no z-buffer, each pixel has got its colour as soon as its ray hit.
    if let Some(paint) = &instance.paint {
        dispatch!(level, simd => true_colour::shade(simd, rays, instance, paint, lights, strip));
    } else if !strip.z_buffer.is_empty() {
        dispatch!(level, simd => rays.shade(simd, instance, strip));
    }
}

/// A solid cube that the eye is inside or on the surface of.
fn solid_cube_touching(tree: &Octree, eye: Vec3) -> Option<UniformCube> {
    let is_within_model = eye.cmpge(Vec3::ZERO).all() && eye.cmple(tree.size.as_vec3()).all();
    if !is_within_model {
        return None;
    }
    // An eye on a plane of the grid touches the cells on both sides of it.
    for sides in 0..8 {
        let takes_lower = BVec3::new(sides & 1 != 0, sides & 2 != 0, sides & 4 != 0);
        let cell = Vec3::select(takes_lower, eye.ceil() - 1.0, eye).as_uvec3();
        let leaf = tree.leaf(cell);
        if leaf.number != 0 {
            return Some(leaf);
        }
    }
    None
}
