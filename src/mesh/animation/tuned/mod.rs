//! The SIMD version of `skin` in `plain.rs`. It skins one cluster just before that is drawn, into a buffer that stays in
//! the nearest cache.
//!
//! Fetching other matrices for each lane would be slow. So a packet of triangles lists the few joints that pull on any
//! of its corners, and each of those joints is applied to all lanes, with a weight of zero where it has no pull. The joints
//! are in order, so the sums have the same bits as the plain ones.

use fearless_simd::prelude::*;
use fearless_simd_macros::simd;
use glam::Vec3;

use super::plain::{MeshVertex, Skin};
use super::rig::Deformation;
use crate::math::tuned::{Vec3s, load};
use crate::mesh::model::{Cluster, MAX_CLUSTER_SIZE, PACKET_SIZE, Packet};

/// The vertices of a packet's triangles.
#[derive(Clone, Default)]
struct VertexPacket {
    positions: Packet<3>,
    normals: Packet<3>,
}

impl VertexPacket {
    fn gather(triangles: &[[u32; 3]], vertex_of: impl Fn(usize) -> MeshVertex) -> Self {
        let mut packet = Self::default();
        for (lane, corners) in triangles.iter().take(PACKET_SIZE).enumerate() {
            for (corner, &number) in corners.iter().enumerate() {
                let vertex = vertex_of(number as usize);
                for axis in 0..3 {
                    packet.positions.0[corner][axis][lane] = vertex.position[axis];
                    packet.normals.0[corner][axis][lane] = vertex.normal[axis];
                }
            }
        }
        packet
    }
}

/// One joint's weight on each corner of a packet's triangles.
#[repr(C, align(64))]
struct PacketWeights {
    /// The weights, as `[corner][triangle]`.
    weights: [[f32; PACKET_SIZE]; 3],
    joint: u32,
}

/// A skin, in the order of its mesh's packets.
pub struct SkinPackets {
    bind_pose: Vec<VertexPacket>,
    weights: Vec<Vec<PacketWeights>>,
    /// For each packet, a bit for each of its triangles that is flat shaded.
    flat_lanes: Vec<u16>,
}

impl SkinPackets {
    /// `corners` has the numbers of the vertices of each of the mesh's triangles.
    pub fn new(skin: &Skin, corners: &[[u32; 3]]) -> Self {
        let mut packets = Self { bind_pose: Vec::new(), weights: Vec::new(), flat_lanes: Vec::new() };
        for triangles in corners.chunks(PACKET_SIZE) {
            packets.bind_pose.push(VertexPacket::gather(triangles, |vertex| skin.vertices[vertex]));
            packets.weights.push(gather_weights(skin, triangles));
            let flat_lanes = (0..triangles.len()).filter(|&lane| skin.is_flat(triangles[lane]));
            packets.flat_lanes.push(flat_lanes.map(|lane| 1 << lane).sum());
        }
        packets
    }
}

fn gather_weights(skin: &Skin, triangles: &[[u32; 3]]) -> Vec<PacketWeights> {
    let mut joints: Vec<PacketWeights> = Vec::with_capacity(1);
    for (lane, corners) in triangles.iter().enumerate() {
        for (corner, &vertex) in corners.iter().enumerate() {
            for weight in skin.weights_of(vertex as usize) {
                let place = joints.partition_point(|known| known.joint < weight.joint);
                if joints.get(place).is_none_or(|known| known.joint != weight.joint) {
                    joints.insert(place, PacketWeights { joint: weight.joint, weights: [[0.0; _]; 3] });
                }
                joints[place].weights[corner][lane] = weight.weight;
            }
        }
    }
    joints
}

/// One cluster to skin.
pub struct SkinJob<'a> {
    pub cluster: &'a Cluster,
    pub skin: &'a Skin,
    pub corners: &'a [[u32; 3]],
    pub packets: &'a SkinPackets,
    pub deformation: &'a Deformation,
}

impl SkinJob<'_> {
    #[inline(never)]
    fn morphed_packet(&self, packet: usize) -> VertexPacket {
        let triangles = &self.corners[PACKET_SIZE * packet..];
        VertexPacket::gather(triangles, |vertex| self.deformation.morphed_vertex(self.skin, vertex))
    }
}

/// The packets of one cluster, in model space.
#[derive(Default)]
pub struct SkinnedCluster {
    pub positions: [Packet<3>; MAX_CLUSTER_SIZE / PACKET_SIZE],
    pub normals: [Packet<3>; MAX_CLUSTER_SIZE / PACKET_SIZE],
}

#[simd]
#[inline(never)]
pub fn skin_cluster<S: Simd>(simd: S, job: &SkinJob, skinned: &mut SkinnedCluster) {
    for (place, packet) in job.cluster.packets().enumerate() {
        let morphed;
        let mut unskinned = &job.packets.bind_pose[packet];
        if job.cluster.is_morphed {
            morphed = job.morphed_packet(packet);
            unskinned = &morphed;
        }

        let positions = &mut skinned.positions[place];
        let normals = &mut skinned.normals[place];
        let joints = &job.packets.weights[packet];
        for first in (0..PACKET_SIZE).step_by(S::f32s::LEN) {
            for corner in 0..3 {
                let unskinned_position = Vec3s::<S>::load(simd, &unskinned.positions.0[corner], first);
                let unskinned_normal = Vec3s::<S>::load(simd, &unskinned.normals.0[corner], first);
                let mut position = Vec3s::<S>::splat(simd, Vec3::ZERO);
                let mut normal = Vec3s::<S>::splat(simd, Vec3::ZERO);
                if let [only] = &joints[..] {
                    // Every weight is 1. Leaving them out saves a tenth of the time.
                    let matrices = &job.deformation.joints[only.joint as usize];
                    position = unskinned_position.transformed(&matrices.for_positions);
                    normal = unskinned_normal.transformed(&matrices.for_normals);
                } else {
                    for joint in joints {
                        let matrices = &job.deformation.joints[joint.joint as usize];
                        let weight: S::f32s = load(simd, &joint.weights[corner], first);
                        position =
                            position + unskinned_position.transformed(&matrices.for_positions) * weight;
                        normal = normal + unskinned_normal.transformed(&matrices.for_normals) * weight;
                    }
                }
                position.store(&mut positions.0[corner], first);
                normal.store(&mut normals.0[corner], first);
            }

            let flat_lanes = job.packets.flat_lanes[packet];
            if flat_lanes != 0 {
                let is_flat = S::mask32s::from_bitmask(simd, u64::from(flat_lanes >> first));
                use_face_normals(simd, is_flat, positions, normals, first);
            }
        }
    }
}

/// Replaces the normals of the triangles that are flat shaded, in one vector from index `first` of a packet.
#[inline(always)]
fn use_face_normals<S: Simd>(
    simd: S,
    is_flat: S::mask32s,
    positions: &Packet<3>,
    normals: &mut Packet<3>,
    first: usize,
) {
    let first_corner = Vec3s::<S>::load(simd, &positions.0[0], first);
    let to_second = Vec3s::<S>::load(simd, &positions.0[1], first) - first_corner;
    let to_third = Vec3s::<S>::load(simd, &positions.0[2], first) - first_corner;
    let face_normal = to_second.cross(to_third);
    for corner in &mut normals.0 {
        let smooth = Vec3s::<S>::load(simd, corner, first);
        let chosen = Vec3s::<S> {
            x: is_flat.select(face_normal.x, smooth.x),
            y: is_flat.select(face_normal.y, smooth.y),
            z: is_flat.select(face_normal.z, smooth.z),
        };
        chosen.store(corner, first);
    }
}
