//! One small BSP tree of faces for each chunk.
//!
//! A binary space partition (BSP) gives the faces from near to far for any eye, so it does not depend on the camera. A
//! chunk's tree is built when the chunk is first seen, and again after an edit.

use std::sync::OnceLock;

use glam::{U8Vec3, UVec3};

use super::faces::{CHUNK_SIDE, VoxelFace, merged_faces};
use crate::voxel::edit::Effect;
use crate::voxel::octree::{Cube, Octree, OctreeNode};

/// A subtree with up to this many faces is drawn whole, with no occlusion test of its parts.
pub const SMALL_SUBTREE: usize = 40;

/// The number of planes along each axis of a chunk.
const PLANES: usize = CHUNK_SIDE as usize + 1;

/// In choosing a dividing plane, cutting one face counts as much as this many faces of imbalance.
const CUT_COST: u32 = 3;

/// A face whose plane divides the other faces of its subtree. In a slice, each node is followed by the subtree below its
/// plane, and then by the one above.
#[derive(Clone, Copy, Debug)]
pub struct BspNode {
    /// The dividing face. Near the top of the tree it is only a plane, with the colour number 0.
    pub face: VoxelFace,
    /// The bounding box of the whole subtree.
    pub bounds: VoxelFace,
    /// The number of nodes below the plane.
    pub below: u32,
}

/// The chunks that have been built so far. It has the shape of the octree's top levels.
#[derive(Clone, Debug, Default)]
pub struct FaceCache {
    children: OnceLock<Box<[Self; 8]>>,
    chunk: OnceLock<Box<[BspNode]>>,
}

impl FaceCache {
    #[inline]
    pub fn child(&self, octant: usize) -> &Self {
        &self.children.get_or_init(Box::default)[octant]
    }

    /// The BSP tree of a `cube` that is no larger than a chunk.
    pub fn chunk(&self, tree: &Octree, node: OctreeNode, cube: Cube) -> &[BspNode] {
        self.chunk.get_or_init(|| {
            let mut nodes = Vec::new();
            partition(merged_faces(tree, node, cube), &mut nodes);
            nodes.into()
        })
    }

    /// Drops the chunks within `cube` that an edit changes.
    pub fn invalidate(&mut self, cube: Cube, effect: &impl Fn(Cube) -> Effect) {
        match (effect(cube), self.children.get_mut()) {
            (Effect::Nothing, _) => {}
            (Effect::Varies, Some(children)) => {
                for (octant, child) in children.iter_mut().enumerate() {
                    child.invalidate(cube.child(octant), effect);
                }
            }
            _ => *self = Self::default(),
        }
    }
}

/// Appends the BSP tree of `faces`.
fn partition(faces: Vec<VoxelFace>, nodes: &mut Vec<BspNode>) {
    if faces.is_empty() {
        return;
    }
    let bounds = bounds_of(&faces);
    if let [face] = faces[..] {
        nodes.push(BspNode { face, bounds, below: 0 });
        return;
    }
    let count = faces.len();
    let size = (U8Vec3::from(bounds.high) - U8Vec3::from(bounds.low)).as_uvec3();
    let plane = dividing_plane(&faces, size);
    let DividedFaces { mut below, mut in_plane, mut above } = divide(faces, plane);

    // The faces in the plane can go to either side, so they are used to balance the tree.
    let longest = size.max_position();
    in_plane.sort_unstable_by_key(|face| face.low[longest] + face.high[longest]);
    let shortfall_below = (above.len() + in_plane.len()).saturating_sub(below.len());
    let going_below = (shortfall_below / 2).min(in_plane.len());
    let larger_side = (below.len() + going_below).max(above.len() + in_plane.len() - going_below);

    // A large tree keeps its faces in the subtrees, where an occlusion test can skip them, as long as both are smaller.
    let divider = going_below.min(in_plane.len() - 1);
    let face = if count > SMALL_SUBTREE && larger_side < count {
        VoxelFace { number: 0, ..in_plane[divider] }
    } else {
        in_plane.remove(divider)
    };
    let (lower_part, upper_part) = in_plane.split_at(going_below.min(in_plane.len()));
    below.extend_from_slice(lower_part);
    above.extend_from_slice(upper_part);

    let index = nodes.len();
    nodes.push(BspNode { face, bounds, below: 0 });
    partition(below, nodes);
    nodes[index].below = (nodes.len() - index - 1) as u32;
    partition(above, nodes);
}

fn bounds_of(faces: &[VoxelFace]) -> VoxelFace {
    let mut low = U8Vec3::MAX;
    let mut high = U8Vec3::MIN;
    for face in faces {
        low = low.min(face.low.into());
        high = high.max(face.high.into());
    }
    VoxelFace { low: low.into(), high: high.into(), ..VoxelFace::default() }
}

/// A plane at right angles to an axis.
#[derive(Clone, Copy)]
struct DividingPlane {
    axis: usize,
    /// The plane's coordinate along that axis.
    position: u8,
}

/// Some faces, by their side of a plane.
#[derive(Default)]
struct DividedFaces {
    below: Vec<VoxelFace>,
    in_plane: Vec<VoxelFace>,
    above: Vec<VoxelFace>,
}

/// Sorts faces by their side of a plane. A face that crosses the plane is cut in two.
fn divide(faces: Vec<VoxelFace>, DividingPlane { axis, position }: DividingPlane) -> DividedFaces {
    let mut divided = DividedFaces::default();
    for face in faces {
        let low = face.low[axis];
        let high = face.high[axis];
        if low < position {
            let mut lower_part = face;
            lower_part.high[axis] = high.min(position);
            divided.below.push(lower_part);
        }
        if high > position {
            let mut upper_part = face;
            upper_part.low[axis] = low.max(position);
            divided.above.push(upper_part);
        }
        if low == position && high == position {
            divided.in_plane.push(face);
        }
    }
    divided
}

/// The plane of the face that best divides the others: evenly, with few cuts, and across the greatest `size`.
fn dividing_plane(faces: &[VoxelFace], size: UVec3) -> DividingPlane {
    let count = faces.len() as u32;
    let mut best = DividingPlane { axis: 0, position: 0 };
    let mut least_cost = u32::MAX;
    for axis in 0..3 {
        // Count the faces that start at each plane, those that end there, and those that lie in it.
        let mut starting = [0u32; PLANES];
        let mut ending = [0u32; PLANES];
        let mut lying = [0u32; PLANES];
        for face in faces {
            let low = usize::from(face.low[axis]);
            let high = usize::from(face.high[axis]);
            starting[low] += 1;
            ending[high] += 1;
            lying[low] += u32::from(low == high);
        }

        let short_axis_cost = count * (size.max_element() - size[axis]) / size.max_element();
        let mut started = 0;
        let mut ended = 0;
        for position in 0..PLANES {
            ended += ending[position];
            let in_plane = lying[position];
            if in_plane > 0 {
                let below = ended - in_plane;
                let above = count - started - in_plane;
                let cuts = started - below;
                let imbalance = below.abs_diff(above).saturating_sub(in_plane);
                let cost = imbalance + CUT_COST * cuts + short_axis_cost;
                if cost < least_cost {
                    least_cost = cost;
                    best = DividingPlane { axis, position: position as u8 };
                }
            }
            started += starting[position];
        }
    }
    best
}
