//! Walks a mesh's bounding volume hierarchy (BVH) from near to far.
//!
//! The walk rejects what is outside the frustum or faces away, before any vertex is transformed. Drawing the nearest
//! triangles first lets the z-buffer reject most pixels of the others.

use super::instance::MeshInstance;
use super::model::{BvhKind, BvhNode};
use crate::view::Frustum;

/// A split leaves at least a quarter of the triangles on each side, so no BVH is deeper than this.
const MAX_DEPTH: usize = 96;

/// The state of a walk. It enters a node's children only when it is asked to [`descend`](Self::descend).
pub struct BvhWalk<'a> {
    instance: &'a MeshInstance<'a>,
    /// The frustum to test the nodes' spheres against, if they are to be tested.
    frustum: Option<&'a Frustum>,
    /// The indices of the nodes that are still to be visited. The nearest is on top.
    stack: [u32; MAX_DEPTH],
    /// The number of nodes on the stack.
    count: usize,
}

impl<'a> BvhWalk<'a> {
    /// Starts at the root, which is node 0.
    #[inline]
    pub fn new(instance: &'a MeshInstance<'a>, frustum: Option<&'a Frustum>) -> Self {
        Self { instance, frustum, stack: [0; MAX_DEPTH], count: 1 }
    }

    /// The next node that is not culled.
    #[inline(always)]
    pub fn next_node(&mut self) -> Option<&'a BvhNode> {
        while self.count > 0 {
            self.count -= 1;
            let node = self.instance.posed.node(self.stack[self.count]);
            if !self.is_culled(node) {
                return Some(node);
            }
        }
        None
    }

    #[inline(always)]
    fn is_culled(&self, node: &BvhNode) -> bool {
        let instance = self.instance;
        if let BvhKind::Cluster(cluster) = &node.kind {
            if !instance.pass.draws(cluster.flags) {
                return true;
            }
            if cluster.cone.is_backfacing(node.sphere, instance.eye_in_model, instance.pass.is_back) {
                return true;
            }
        }
        let Some(frustum) = self.frustum else { return false };
        frustum.rejects(node.sphere.placed(&instance.to_world, instance.max_scale))
    }

    /// Makes a node's two children the next to be visited, the nearer first.
    #[inline(always)]
    pub fn descend(&mut self, [first, second]: [u32; 2]) {
        let is_first_nearer = self.depth_of(first) <= self.depth_of(second);
        let far_then_near = if is_first_nearer { [second, first] } else { [first, second] };
        self.stack[self.count..self.count + 2].copy_from_slice(&far_then_near);
        self.count += 2;
    }

    #[inline]
    fn depth_of(&self, index: u32) -> f32 {
        let centre = self.instance.posed.node(index).bounds.centre();
        self.instance.projection.depth(centre)
    }
}
