//! The tuned version of `plain.rs`: one descent of the octree for all of a prop's rays. A first reading can skip it.
//!
//! All the rays start at the eye, so they agree on the order of any cube's children. The tree is therefore walked once,
//! from near to far, with a bit for each ray that is still **open**, which means that it has hit nothing yet. A cube is
//! skipped with all that is in it if its rectangle on the screen holds no open ray.
//!
//! The walk stops at **chunks** of 32x32x32 cells, and draws each in one of two ways. Usually it draws the chunk's faces.
//! The rays that hit a face are a range of rows in each column, so they are found without testing any of them. But if the
//! chunk has far more faces than open rays, those rays are marched through its cells. Either way, a ray that passes
//! within rounding error of an edge is traced alone, which keeps the picture equal to the plain one.
//!
//! On a model that fills a 320x200 frame, this is over 100 times as fast as tracing every ray with [`single_ray`]. The
//! price is that a chunk must be unpacked when it is first seen and after an edit.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`traversal`], [`order`], [`eye_cell`] | Walks the octree and the BSP trees from near to far |
//! | [`chunk`], [`cells`] | What is kept about each chunk, and the cells that it is made from |
//! | [`faces`], [`bsp`], [`divide`] | A chunk's surface, as rectangles in a BSP tree |
//! | [`leaf`] | Draws faces |
//! | [`boxes`], [`rects`], [`edges`] | Which pixels a box or a face covers |
//! | [`march`], [`rows`] | Marches rays through a chunk |
//! | [`single_ray`] | Traces one ray |
//! | [`rays`], [`runs`], [`hit`] | The bits of the open rays, and what the others have hit |
//! | [`shade`] | Lights the hits |

mod boxes;
mod bsp;
mod cells;
mod chunk;
mod divide;
mod edges;
mod eye_cell;
mod faces;
mod hit;
mod leaf;
mod march;
mod order;
mod rays;
mod rects;
mod rows;
mod runs;
mod shade;
mod single_ray;
mod traversal;

use glam::{BVec3, Vec3};

pub use chunk::ChunkCache;
pub use single_ray::cast;

use super::instance::VoxelInstance;
use super::octree::{Octree, UniformCube};
use crate::frame::Strip;
use crate::math::tuned::{SimdLevel, dispatch};
use crate::view::ScreenBounds;
use leaf::FaceDrawer;
use march::Marcher;
use rays::OpenRays;
use shade::HitShader;
use traversal::Traversal;

/// One thread's working memory.
#[derive(Default)]
pub struct VoxelBuffers {
    rays: OpenRays,
    face_drawer: Box<FaceDrawer>,
    marcher: Box<Marcher>,
    shader: Box<HitShader>,
}

/// Draws an instance within its `bounds` on the screen.
pub fn draw(
    level: SimdLevel,
    instance: &VoxelInstance,
    cache: &ChunkCache,
    bounds: &ScreenBounds,
    buffers: &mut VoxelBuffers,
    strip: &mut Strip,
) {
    let VoxelBuffers { rays, face_drawer, marcher, shader } = buffers;
    let tree = instance.tree;
    let eye = instance.eye;
    let window = &dispatch!(level, simd => rays.start(simd, instance, bounds, strip));
    if window.is_empty() {
        return;
    }

    let mut traversal = Traversal { instance, window, rays, face_drawer, marcher, strip };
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

    // With no z-buffer, this gives the last pixels their colours.
    dispatch!(level, simd => rays.write_runs(simd, strip));
    if !strip.z_buffer.is_empty() {
        dispatch!(level, simd => shader.shade(simd, rays, window, instance, strip));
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
