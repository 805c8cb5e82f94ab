//! The SIMD version of `skin` in `plain.rs`. It skins one cluster just before that is drawn, into a buffer that stays in
//! the nearest cache.
//!
//! Fetching other matrices for each lane would be slow. So a packet of eight triangles lists the few joints that pull on any
//! of its corners, and each of those joints is applied to all lanes, with a weight of zero where it has no pull. The joints
//! are in order, so the sums have the same bits as the plain ones.

use fearless_simd::{f32x8, mask32x8, prelude::*};
use fearless_simd_macros::simd;
use glam::Vec3;

use super::plain::{MeshVertex, Skin};
use super::rig::Deformation;
use crate::math::tuned::Vec3x8;
use crate::mesh::model::{Cluster, MAX_CLUSTER_SIZE, Packet};

/// The vertices of eight triangles.
#[derive(Clone, Default)]
struct VertexPacket {
    positions: Packet<3>,
    normals: Packet<3>,
}

impl VertexPacket {
    fn gather(triangles: &[[u32; 3]], vertex_of: impl Fn(usize) -> MeshVertex) -> Self {
        let mut packet = Self::default();
        for (lane, corners) in triangles.iter().take(8).enumerate() {
            for (corner, &number) in corners.iter().enumerate() {
                let vertex = vertex_of(number as usize);
                for axis in 0..3 {
                    packet.positions[corner][axis][lane] = vertex.position[axis];
                    packet.normals[corner][axis][lane] = vertex.normal[axis];
                }
            }
        }
        packet
    }
}

/// One joint's weight on each corner of eight triangles.
struct PacketWeights {
    joint: u32,
    /// The weights, as `[corner][triangle]`.
    weights: [[f32; 8]; 3],
}

/// A skin, in the order of its mesh's packets.
pub struct SkinPackets {
    bind_pose: Vec<VertexPacket>,
    weights: Vec<Vec<PacketWeights>>,
    /// For each packet, a bit for each of its triangles that is flat shaded.
    flat_lanes: Vec<u8>,
}

impl SkinPackets {
    /// `corners` has the numbers of the vertices of each of the mesh's triangles.
    pub fn new(skin: &Skin, corners: &[[u32; 3]]) -> Self {
        let mut packets = Self { bind_pose: Vec::new(), weights: Vec::new(), flat_lanes: Vec::new() };
        for triangles in corners.chunks(8) {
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
                    joints.insert(place, PacketWeights { joint: weight.joint, weights: [[0.0; 8]; 3] });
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
        let triangles = &self.corners[8 * packet..];
        VertexPacket::gather(triangles, |vertex| self.deformation.morphed_vertex(self.skin, vertex))
    }
}

/// The packets of one cluster, in model space.
#[derive(Default)]
pub struct SkinnedCluster {
    pub positions: [Packet<3>; MAX_CLUSTER_SIZE / 8],
    pub normals: [Packet<3>; MAX_CLUSTER_SIZE / 8],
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

        let joints = &job.packets.weights[packet];
        for corner in 0..3 {
            let unskinned_position = Vec3x8::load(simd, &unskinned.positions[corner]);
            let unskinned_normal = Vec3x8::load(simd, &unskinned.normals[corner]);
            let mut position = Vec3x8::splat(simd, Vec3::ZERO);
            let mut normal = Vec3x8::splat(simd, Vec3::ZERO);
            if let [only] = &joints[..] {
                // Every weight is 1. Leaving them out saves a tenth of the time.
                let matrices = &job.deformation.joints[only.joint as usize];
                position = unskinned_position.transformed(&matrices.for_positions);
                normal = unskinned_normal.transformed(&matrices.for_normals);
            } else {
                for joint in joints {
                    let matrices = &job.deformation.joints[joint.joint as usize];
                    let weight = f32x8::load_array_ref(simd, &joint.weights[corner]);
                    position = position + unskinned_position.transformed(&matrices.for_positions) * weight;
                    normal = normal + unskinned_normal.transformed(&matrices.for_normals) * weight;
                }
            }
            position.store(&mut skinned.positions[place][corner]);
            normal.store(&mut skinned.normals[place][corner]);
        }

        let flat_lanes = job.packets.flat_lanes[packet];
        if flat_lanes != 0 {
            use_face_normals(simd, flat_lanes, &skinned.positions[place], &mut skinned.normals[place]);
        }
    }
}

/// Replaces the normals of those triangles of a packet that have a bit in `lanes`.
#[inline(always)]
fn use_face_normals<S: Simd>(simd: S, lanes: u8, positions: &Packet<3>, normals: &mut Packet<3>) {
    let is_flat = mask32x8::from_bitmask(simd, lanes.into());
    let first_corner = Vec3x8::load(simd, &positions[0]);
    let to_second = Vec3x8::load(simd, &positions[1]) - first_corner;
    let to_third = Vec3x8::load(simd, &positions[2]) - first_corner;
    let face_normal = to_second.cross(to_third);
    for corner in normals {
        let smooth = Vec3x8::load(simd, corner);
        let chosen = Vec3x8 {
            x: is_flat.select(face_normal.x, smooth.x),
            y: is_flat.select(face_normal.y, smooth.y),
            z: is_flat.select(face_normal.z, smooth.z),
        };
        chosen.store(corner);
    }
}
