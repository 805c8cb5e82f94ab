//! BVH queries, for ray casts and collision detection.

use glam::Vec3;

use super::model::{BvhKind, Cluster, Mesh};
use crate::math::Aabb;

impl Mesh {
    /// Walks the BVH, skipping each node for whose box `enters` is false, and visits the triangles of the clusters that
    /// remain.
    pub fn search(&self, enters: &mut impl FnMut(Aabb) -> bool, visit: &mut impl FnMut([Vec3; 3])) {
        self.search_clusters(enters, &mut |_, corners| visit(corners));
    }

    fn search_clusters(
        &self,
        enters: &mut impl FnMut(Aabb) -> bool,
        visit: &mut impl FnMut(&Cluster, [Vec3; 3]),
    ) {
        let mut stack = vec![0];
        while let Some(node) = stack.pop().map(|index: u32| &self.nodes[index as usize]) {
            match &node.kind {
                _ if !enters(node.bounds) => {}
                BvhKind::Split(children) => stack.extend(children),
                BvhKind::Cluster(cluster) => {
                    for index in cluster.triangles.clone() {
                        visit(cluster, [0, 1, 2].map(|corner| self.position(index, corner)));
                    }
                }
            }
        }
    }

    /// The nearest triangle that shows on a ray in model space: its distance, in lengths of `direction`, and its unit
    /// normal. The back of a triangle shows if its material is two-sided, or the whole mesh `is_two_sided`.
    pub fn cast(&self, origin: Vec3, direction: Vec3, is_two_sided: bool) -> Option<(f32, Vec3)> {
        let mut nearest: Option<(f32, Vec3)> = None;
        let (eye, ray) = (origin.as_dvec3(), direction.as_dvec3());
        self.search_clusters(
            &mut |bounds| bounds.intersects_ray(origin, direction),
            &mut |cluster, corners| {
                let [a, mut b, mut c] = corners.map(|corner| corner.as_dvec3() - eye);
                if (is_two_sided || cluster.finish.is_two_sided) && (b - a).cross(c - a).dot(ray) > 0.0 {
                    (b, c) = (c, b);
                }
                // The ray must pass on the inner side of each edge. Two triangles compute the same product for a shared
                // edge, so the test is watertight.
                let normal = (b - a).cross(c - a);
                let is_inside =
                    [(a, b), (b, c), (c, a)].iter().all(|(from, to)| from.cross(*to).dot(ray) <= 0.0);
                let distance = (normal.dot(a) / normal.dot(ray)) as f32;
                let is_nearest = distance >= 0.0 && nearest.is_none_or(|hit| distance < hit.0);
                if is_inside && normal.dot(ray) < 0.0 && is_nearest {
                    nearest = Some((distance, normal.normalize().as_vec3()));
                }
            },
        );
        nearest
    }
}
