//! Meshes that move. Start with [`plain`], which moves one vertex.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`plain`] | Morph targets and skinning: from the joints' matrices to a vertex |
//! | [`keys`], [`clip`] | From a time to the value of one property |
//! | [`skeleton`] | From those values to a matrix for each node |
//! | [`rig`] | All that a mesh needs in order to move |
//! | [`pose`] | The rig at one moment, with the mesh's BVH refitted around it |
//! | [`reach`] | One sphere that holds every pose |
//! | [`tuned`] | The same vertices, a packet of triangles at a time |
//!
//! The work is put off for as long as possible. A prop whose sphere is culled costs nothing. One that may be seen or hit
//! gets a pose. Vertices are skinned only for the clusters that are then drawn, and are never stored.

mod clip;
mod keys;
mod plain;
mod pose;
mod reach;
mod rig;
mod skeleton;
pub(super) mod tuned;

pub(crate) use clip::{Channel, Clip, ClipSample, FRAMES_PER_SECOND, Property};
pub(crate) use keys::{Interpolation, Keys};
pub(crate) use plain::{JointWeight, MeshVertex, MorphTarget, Skin};
pub(crate) use pose::{MeshPose, RiggedMesh};
pub(crate) use rig::{Joint, Rig};
pub(crate) use skeleton::{LocalTransform, Skeleton, SkeletonNode};
