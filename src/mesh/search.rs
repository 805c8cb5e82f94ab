//! BVH queries, for ray casts and collision detection.

use glam::{DVec3, Vec3};

use super::model::{BvhKind, Cluster};
use super::posed::PosedMesh;
use crate::math::Aabb;

impl PosedMesh<'_> {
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
        while let Some(index) = stack.pop() {
            let node = self.node(index);
            if !enters(node.bounds) {
                continue;
            }
            match &node.kind {
                BvhKind::Split(children) => stack.extend(children),
                BvhKind::Cluster(cluster) => {
                    for triangle in cluster.triangles.clone() {
                        let [a, b, c] = self.corners(triangle);
                        // A pose hides a triangle by shrinking it to a point.
                        let is_hidden = self.pose.is_some() && a == b && b == c;
                        if !is_hidden {
                            visit(cluster, [a, b, c]);
                        }
                    }
                }
            }
        }
    }

    /// The nearest triangle that shows on a ray in model space: its distance, in lengths of `direction`, and its unit
    /// normal. The back of a triangle shows if its material is two-sided, or the whole mesh `is_two_sided`.
    pub fn cast(&self, origin: Vec3, direction: Vec3, is_two_sided: bool) -> Option<(f32, Vec3)> {
        let mut nearest: Option<TriangleHit> = None;
        let mut enters = |bounds: Aabb| bounds.intersects_ray(origin, direction);
        self.search_clusters(&mut enters, &mut |cluster, corners| {
            let from_origin = corners.map(|corner| corner.as_dvec3() - origin.as_dvec3());
            let has_back = is_two_sided || cluster.flags.is_two_sided;
            if let Some(hit) = hit_triangle(from_origin, direction.as_dvec3(), has_back)
                && nearest.is_none_or(|nearest| hit.distance < nearest.distance)
            {
                nearest = Some(hit);
            }
        });
        nearest.map(|hit| (hit.distance, hit.normal))
    }
}

/// Where a ray meets a triangle.
#[derive(Clone, Copy)]
struct TriangleHit {
    /// How far along the ray, in lengths of its direction.
    distance: f32,
    /// The unit normal of the side that was hit.
    normal: Vec3,
}

/// Casts a ray from the origin at one triangle.
fn hit_triangle([a, mut b, mut c]: [DVec3; 3], direction: DVec3, has_back: bool) -> Option<TriangleHit> {
    let faces_away = (b - a).cross(c - a).dot(direction) > 0.0;
    if faces_away && has_back {
        std::mem::swap(&mut b, &mut c);
    }
    let normal = (b - a).cross(c - a);
    let faces_ray = normal.dot(direction) < 0.0;

    // The ray must pass on the inner side of each edge. Two triangles compute the same product for a shared edge, so the
    // test is watertight.
    let passes_inside = |from: DVec3, to: DVec3| from.cross(to).dot(direction) <= 0.0;
    let is_inside = passes_inside(a, b) && passes_inside(b, c) && passes_inside(c, a);

    let distance = (normal.dot(a) / normal.dot(direction)) as f32;
    if faces_ray && is_inside && distance >= 0.0 {
        Some(TriangleHit { distance, normal: normal.normalize().as_vec3() })
    } else {
        None
    }
}
