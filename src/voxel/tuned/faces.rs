//! A volume's surface as rectangles, in one small BSP tree for each chunk of 32x32x32 cells.
//!
//! A ray can only hit a face that has an empty cell in front of it. Neighbouring faces of one colour are merged into a
//! rectangle, which is called greedy meshing. A binary space partition (BSP) then gives the rectangles from near to far
//! for any eye. None of this depends on the camera. A chunk is built when it is first seen, and again after an edit.

use std::sync::OnceLock;

use glam::{U8Vec3, UVec3};

use crate::voxel::edit::Effect;
use crate::voxel::octree::{Cube, Node, Octree};

/// A chunk's side in cells. A row of its cells is then one `u32`.
pub const CHUNK: u32 = 32;
const SIDE: usize = CHUNK as usize;

/// A subtree with up to this many faces is drawn whole, with no occlusion test of its parts.
pub const SMALL_SUBTREE: usize = 40;

/// A box within a chunk, in cells. It is a face if it has no thickness.
#[derive(Clone, Copy, Debug, Default, bytemuck::Pod, bytemuck::Zeroable)]
#[repr(C)]
pub struct Face {
    pub low: [u8; 3],
    /// The direction of its normal, numbered +x, -x, +y, -y, +z, -z.
    pub direction: u8,
    pub high: [u8; 3],
    /// Its colour number.
    pub number: u8,
}

impl Face {
    /// Its lowest corner and its direction, then its highest corner and its colour number, each from the low byte up.
    #[inline(always)]
    pub fn words(self) -> [u32; 2] {
        let [low, high] = bytemuck::cast::<_, [u32; 2]>(self);
        [u32::from_le(low), u32::from_le(high)]
    }

    /// The six faces of a cube of side 1.
    pub fn of_unit_cube(number: u8) -> [Self; 6] {
        std::array::from_fn(|direction| {
            let mut face = Self { low: [0; 3], direction: direction as u8, high: [1; 3], number };
            let plane = 1 - direction as u8 % 2;
            (face.low[direction / 2], face.high[direction / 2]) = (plane, plane);
            face
        })
    }
}

/// A face whose plane divides the other faces of its subtree. In a slice, each node is followed by the subtree below its
/// plane, and then by the one above.
#[derive(Clone, Copy, Debug)]
pub struct BspNode {
    /// Near the top of the tree, this is only a plane, with the colour number 0.
    pub face: Face,
    /// The bounding box of its whole subtree.
    pub bounds: Face,
    /// The number of nodes below its plane.
    pub below: u32,
}

/// The chunks that have been built so far. It has the shape of the octree's top levels.
#[derive(Clone, Debug, Default)]
pub struct FaceCache {
    children: OnceLock<Box<[Self; 8]>>,
    chunk: OnceLock<Box<[BspNode]>>,
}

impl FaceCache {
    pub fn child(&self, octant: usize) -> &Self {
        &self.children.get_or_init(Box::default)[octant]
    }

    /// The BSP tree of a `cube` that is no larger than a chunk.
    pub fn chunk(&self, tree: &Octree, node: Node, cube: Cube) -> &[BspNode] {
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
                (0..8).for_each(|octant| children[octant].invalidate(cube.child(octant), effect))
            }
            _ => *self = Self::default(),
        }
    }
}

/// The exposed faces of a chunk. Cells outside it count as empty, so a chunk never depends on its neighbours.
fn merged_faces(tree: &Octree, node: Node, chunk: Cube) -> Vec<Face> {
    // `solid[axis][layer + 1][row]` has a bit for each cell along the next axis. Rows run along the axis after that.
    let (mut numbers, mut solid) = (vec![[[0; SIDE]; SIDE]; SIDE], [[[0u32; SIDE]; SIDE + 2]; 3]);
    tree.each_solid_in(node, chunk, &mut |Cube { corner, side }, number| {
        let (corner, side) = ((corner - chunk.corner).as_usizevec3(), side as usize);
        for (i, j) in (0..side).flat_map(|i| (0..side).map(move |j| (i, j))) {
            numbers[corner.x + i][corner.y + j][corner.z..][..side].fill(number);
            for (axis, layers) in solid.iter_mut().enumerate() {
                let run = u32::MAX >> (SIDE - side) << corner[(axis + 1) % 3];
                layers[corner[axis] + i + 1][corner[(axis + 2) % 3] + j] |= run;
            }
        }
    });
    let mut faces = Vec::new();
    for (direction, layer) in (0..6).flat_map(|direction| (0..SIDE).map(move |layer| (direction, layer))) {
        let (axis, is_upper) = (direction / 2, usize::from(direction % 2 == 0));
        let point = |layer: usize, column: usize, row: usize| {
            [[layer, column, row], [row, layer, column], [column, row, layer]][axis]
        };
        let number_at = |column, row| {
            let [x, y, z] = point(layer, column, row);
            numbers[x][y][z]
        };
        let (own, in_front) = (&solid[axis][layer + 1], &solid[axis][layer + 2 * is_upper]);
        let mut exposed: [u32; SIDE] = std::array::from_fn(|row| own[row] & !in_front[row]);
        for top in 0..SIDE {
            // Take the first exposed cell, and grow a rectangle from it: along its row, and then by whole rows.
            while let left @ ..SIDE = exposed[top].trailing_zeros() as usize {
                let number = number_at(left, top);
                let fits = |column: usize, row: usize| {
                    exposed[row] >> column & 1 == 1 && number_at(column, row) == number
                };
                let right = (left..SIDE).find(|&column| !fits(column, top)).unwrap_or(SIDE);
                let bottom = (top + 1..SIDE).find(|&row| !(left..right).all(|column| fits(column, row)));
                let (bottom, run) = (bottom.unwrap_or(SIDE), u32::MAX >> (SIDE - (right - left)) << left);
                exposed[top..bottom].iter_mut().for_each(|row| *row &= !run);
                let [low, high] = [(left, top), (right, bottom)]
                    .map(|(column, row)| point(layer + is_upper, column, row).map(|at| at as u8));
                faces.push(Face { low, direction: direction as u8, high, number });
            }
        }
    }
    faces
}

/// Appends the BSP tree of `faces`. A face that crosses a dividing plane is cut in two.
fn partition(faces: Vec<Face>, nodes: &mut Vec<BspNode>) {
    let Some(low) = faces.iter().map(|face| U8Vec3::from(face.low)).reduce(U8Vec3::min) else { return };
    let high = faces.iter().map(|face| U8Vec3::from(face.high)).fold(low, U8Vec3::max);
    let bounds = Face { low: low.into(), high: high.into(), ..Face::default() };
    if let [face] = faces[..] {
        return nodes.push(BspNode { face, bounds, below: 0 });
    }
    let (count, (axis, plane)) = (faces.len(), dividing_plane(&faces, (high - low).as_uvec3()));
    let (mut below, mut on, mut above) = (Vec::new(), Vec::new(), Vec::new());
    for face in faces {
        let (mut lower, mut upper) = (face, face);
        (lower.high[axis], upper.low[axis]) = (face.high[axis].min(plane), face.low[axis].max(plane));
        below.extend((face.low[axis] < plane).then_some(lower));
        above.extend((face.high[axis] > plane).then_some(upper));
        on.extend((face.low[axis] == plane && face.high[axis] == plane).then_some(face));
    }
    // The other faces in the plane can go to either side, so they are used to balance the tree.
    let longest = (high - low).max_position();
    on.sort_unstable_by_key(|face| face.low[longest] + face.high[longest]);
    let middle = ((above.len() + on.len()).saturating_sub(below.len()) / 2).min(on.len());
    let mut face = on[middle.min(on.len() - 1)];
    if count > SMALL_SUBTREE && (below.len() + middle).max(above.len() + on.len() - middle) < count {
        face.number = 0;
    } else {
        on.remove(middle.min(on.len() - 1));
    }
    above.extend(on.split_off(middle.min(on.len())));
    below.extend(on);
    let index = nodes.len();
    nodes.push(BspNode { face, bounds, below: 0 });
    partition(below, nodes);
    nodes[index].below = (nodes.len() - index - 1) as u32;
    partition(above, nodes);
}

/// The axis and plane of the face that best divides the others: evenly, with few cuts, and across the greatest `size`.
fn dividing_plane(faces: &[Face], size: UVec3) -> (usize, u8) {
    let (count, mut best) = (faces.len() as u32, (u32::MAX, 0, 0));
    for axis in 0..3 {
        let [mut starts, mut ends, mut within] = [[0u32; SIDE + 1]; 3];
        for face in faces {
            let (low, high) = (usize::from(face.low[axis]), usize::from(face.high[axis]));
            (starts[low], ends[high]) = (starts[low] + 1, ends[high] + 1);
            within[low] += u32::from(low == high);
        }
        let (mut started, mut ended) = (0, 0);
        let for_shortness = count * (size.max_element() - size[axis]) / size.max_element();
        for plane in 0..=SIDE {
            ended += ends[plane];
            if within[plane] > 0 {
                let (below, above) = (ended - within[plane], count - started - within[plane]);
                let (imbalance, cuts) = (below.abs_diff(above), started - below);
                best = best.min((
                    imbalance.saturating_sub(within[plane]) + 3 * cuts + for_shortness,
                    axis,
                    plane,
                ));
            }
            started += starts[plane];
        }
    }
    (best.1, best.2 as u8)
}
