//! Dividing some faces by the plane of one of them, which is the step that builds a BSP tree.

use std::ops::Range;

use glam::{U8Vec3, UVec3};

use super::cells::SIDE;
use super::faces::VoxelFace;

/// The number of planes along each axis of a chunk.
const PLANES: usize = SIDE + 1;

/// In choosing a dividing plane, cutting one face counts as much as this many faces of imbalance.
const CUT_COST: u32 = 3;

/// A plane at right angles to an axis.
#[derive(Clone, Copy)]
pub struct DividingPlane {
    axis: usize,
    /// The plane's coordinate along that axis.
    position: u8,
    /// The axis along which the faces in the plane are shared between its two sides.
    sharing_axis: usize,
}

impl DividingPlane {
    /// The plane of the face that best divides the others: evenly, with few cuts, and across their greatest size.
    pub fn best(faces: &[VoxelFace]) -> Self {
        let bounds = VoxelFace::around(faces);
        let size: UVec3 = (U8Vec3::from(bounds.high) - U8Vec3::from(bounds.low)).as_uvec3();
        let count = faces.len() as u32;
        let mut best = Self { axis: 0, position: 0, sharing_axis: size.max_position() };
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
            for position in usize::from(bounds.low[axis])..=usize::from(bounds.high[axis]) {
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
                        best = Self { axis, position: position as u8, ..best };
                    }
                }
                started += starting[position];
            }
        }
        best
    }

    /// The plane of a face that cuts no other, if there is one. It is much quicker to find than the best.
    pub fn without_cuts(faces: &[VoxelFace]) -> Option<Self> {
        // These have a bit for each plane along each axis.
        let mut has_face = [0u64; 3];
        let mut cuts_face = [0u64; 3];
        for face in faces {
            for axis in 0..3 {
                let low_plane = 1u64.wrapping_shl(face.low[axis].into());
                let high_plane = 1u64.wrapping_shl(face.high[axis].into());
                has_face[axis] |= low_plane & high_plane;
                cuts_face[axis] |= (high_plane - low_plane) & !low_plane;
            }
        }

        // Of the axis whose planes are spread most widely, take the first plane from the middle onwards.
        let planes = [0, 1, 2].map(|axis| has_face[axis] & !cuts_face[axis]);
        let axis = (0..3).min_by_key(|&axis| planes[axis].leading_zeros() + planes[axis].trailing_zeros())?;
        let middle = (planes[axis].trailing_zeros() + planes[axis].checked_ilog2()?) / 2;
        let position = middle + (planes[axis] >> middle).trailing_zeros();
        Some(Self { axis, position: position as u8, sharing_axis: axis })
    }
}

/// One face, and where the others are by their side of its plane.
pub struct DividedFaces {
    pub in_front: Range<usize>,
    pub divider: VoxelFace,
    pub behind: Range<usize>,
}

/// Sorts some `faces` of a `stack` by their side of a plane, into new lists on top of it. A face that crosses the plane is
/// cut in two. Each new list is followed by room for one more face.
pub fn divide(stack: &mut Vec<VoxelFace>, faces: Range<usize>, plane: DividingPlane) -> DividedFaces {
    let DividingPlane { axis, position, sharing_axis } = plane;
    let count = faces.len();
    let top = stack.len();
    stack.resize(top + 3 * count, VoxelFace::default());
    let (older, lists) = stack.split_at_mut(top);
    let (below, lists) = lists.split_at_mut(count);
    let (above, in_plane) = lists.split_at_mut(count);

    // Each face is stored in every list, and the next overwrites one that does not belong. A branch would be mispredicted.
    let mut below_count = 0;
    let mut above_count = 0;
    let mut in_plane_count = 0;
    for face in &older[faces] {
        let low = face.low[axis];
        let high = face.high[axis];
        below[below_count] = *face;
        below[below_count].high[axis] = high.min(position);
        below_count += usize::from(low < position);
        above[above_count] = *face;
        above[above_count].low[axis] = low.max(position);
        above_count += usize::from(high > position);
        in_plane[in_plane_count] = *face;
        in_plane_count += usize::from((low == position) & (high == position));
    }

    // The faces in the plane can go to either side, so they are used to balance the tree.
    let in_plane = &mut in_plane[..in_plane_count];
    let shortfall_below = (above_count + in_plane_count).saturating_sub(below_count);
    let going_below = (shortfall_below / 2).min(in_plane_count - 1);
    if sharing_axis != axis {
        in_plane.sort_unstable_by_key(|face| face.low[sharing_axis] + face.high[sharing_axis]);
    }
    for face in &in_plane[..going_below] {
        below[below_count] = *face;
        below_count += 1;
    }
    for face in &in_plane[going_below + 1..] {
        above[above_count] = *face;
        above_count += 1;
    }

    let below = top..top + below_count;
    let above = top + count..top + count + above_count;
    let divider = in_plane[going_below];
    if divider.faces_up() {
        DividedFaces { in_front: above, divider, behind: below }
    } else {
        DividedFaces { in_front: below, divider, behind: above }
    }
}
